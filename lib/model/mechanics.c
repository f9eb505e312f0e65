/* Joins connected ports into shafts and bodies, and lets each component declare its mechanics. */
#include "model/compiler.h"

typedef struct joiner {
    dg_compiler *c;
    size_t *leaders; /* union-find, over the model's fields */
    int *numbers;    /* for a leader: its shaft or body, plus one */
    const dg_part **bodies;
    bool *exposed; /* for a leader: the outermost graph has a <port> to it */
} joiner;

static size_t leader_of(const joiner *j, const dg_field *port)
{
    size_t at = port->index;
    while (j->leaders[at] != at)
        at = j->leaders[at] = j->leaders[j->leaders[at]];
    return at;
}

static void join_nets(const joiner *j)
{
    for (size_t i = 0; i < j->c->model->fields.count; i++)
        j->leaders[i] = i;
    DG_EACH (dg_net, net, j->c->nets) {
        const dg_field *first = NULL;
        DG_EACH (dg_field *, port, net->ports) {
            first = first ? first : *port;
            if (*port)
                j->leaders[leader_of(j, *port)] = leader_of(j, first);
        }
    }
}

static void mark_exposed(const joiner *j, const dg_group *interface)
{
    DG_EACH (dg_field *, field, interface->fields)
        DG_EACH (dg_target, target, (*field)->targets)
            if ((*field)->info.role == DG_PORT)
                j->c->model->exposes_ports = j->exposed[leader_of(j, target->field)] = true;
}

static void add_body(const joiner *j, dg_part *part)
{
    dg_model *model = j->c->model;
    if (part->type == &dg_chassis_type && model->chassis)
        dg_report(j->c->errors, dg_group_where(&part->group),
                  "%s is a second chassis, after %s; a graph has at most one",
                  part->group.info.path, model->chassis->group.info.path);
    else if (part->type == &dg_chassis_type)
        model->chassis = part;
    const size_t leader = leader_of(j, dg_group_find(&part->group, "body"));
    if (j->bodies[leader] && part->type != &dg_chassis_type)
        dg_report(j->c->errors, dg_group_where(&part->group),
                  "%s is connected straight to %s; put a joint between two bodies",
                  part->group.info.path, j->bodies[leader]->group.info.path);
    *DG_PUSH(j->c->pool, model->bodies) = part;
    j->numbers[leader] = dg_declare_body(&model->layout) + 1;
    j->bodies[leader] = part;
}

/* Returns the component's placement relative to the body that carries it. */
static dg_pose number_ports(const joiner *j, dg_part *part, bool report_unmounted)
{
    dg_model *model = j->c->model;
    dg_pose placement = part->placement;
    part->body = DG_NO_BODY;
    DG_EACH (dg_field *, each, part->group.fields) {
        const dg_field *port = *each;
        if (port->info.role != DG_PORT || port->info.type == DG_SUSPENSION)
            continue;
        const size_t leader = leader_of(j, port);
        if (port->info.type == DG_SHAFT && !j->numbers[leader])
            j->numbers[leader] = dg_declare_shaft(&model->layout, port) + 1;
        if (j->bodies[leader]) {
            placement = dg_pose_between(j->bodies[leader]->placement, part->placement);
            part->body = j->numbers[leader] - 1;
        }
        if (!j->numbers[leader] && port->info.required && j->exposed[leader])
            model->loose_mount = port;
        else if (!j->numbers[leader] && port->info.required && report_unmounted)
            dg_report(j->c->errors, dg_group_where(&part->group),
                      "%s is not connected to a body; add <connect from=\"%s.body\" to=\"%s\"/>",
                      port->info.path, model->chassis ? model->chassis->group.info.path : "chassis",
                      port->info.path);
        *(int *)(void *)(model->values + port->offset) = j->numbers[leader] - 1;
    }
    return placement;
}

/* The suspension ports that are connected together. An axle's is required, and a wheel's is not. */
typedef struct coupling {
    int wheels, axles;
    const dg_part *wheel, *axle; /* the last of each */
} coupling;

/* A suspension joins one axle's port to one wheel's. Each then holds the distance in bytes from its
 * own struct to the other's. */
static void pair_suspension(const joiner *j, const dg_part *part, const dg_field *port,
                            const coupling *ends)
{
    dg_model *model = j->c->model;
    const size_t leader = leader_of(j, port);
    const int wheels = ends->wheels, axles = ends->axles;
    const dg_part *other = port->info.required ? ends->wheel : ends->axle;
    if (other)
        *(int *)(void *)(model->values + port->offset) = (int)other->offset - (int)part->offset;
    const dg_where where = dg_group_where(&part->group);
    if (!port->info.required) {
        if (wheels > 1 && axles == 0)
            dg_report(j->c->errors, where,
                      "%s is connected to another wheel's; put an <axle> between them",
                      port->info.path);
    } else if (wheels == 0 && j->exposed[leader]) {
        model->loose_mount = port;
    } else if (wheels != 1 && !j->c->lost_connection) {
        dg_report(j->c->errors, where,
                  "%s is connected to %d wheels; expected the `suspension` of one", port->info.path,
                  wheels);
    } else if (axles > 1) {
        dg_report(j->c->errors, where,
                  "%s shares its wheel with another axle's port; a wheel is one end of one axle",
                  port->info.path);
    }
}

static void pair_suspensions(const joiner *j)
{
    const dg_model *model = j->c->model;
    coupling **couplings = DG_NEW(j->c->pool, coupling *, model->fields.count); /* for a leader */
    DG_EACH (dg_part *, part, model->physical)
        DG_EACH (dg_field *, port, (*part)->group.fields) {
            if ((*port)->info.type != DG_SUSPENSION)
                continue;
            coupling **ends = &couplings[leader_of(j, *port)];
            *ends = *ends ? *ends : DG_NEW(j->c->pool, coupling, 1);
            ++*((*port)->info.required ? &(*ends)->axles : &(*ends)->wheels);
            *((*port)->info.required ? &(*ends)->axle : &(*ends)->wheel) = *part;
        }
    DG_EACH (dg_part *, part, model->physical)
        DG_EACH (dg_field *, port, (*part)->group.fields)
            if ((*port)->info.type == DG_SUSPENSION)
                pair_suspension(j, *part, *port, couplings[leader_of(j, *port)]);
}

static void check_joint(const joiner *j, const dg_part *part)
{
    const dg_part *parent = j->bodies[leader_of(j, dg_group_find(&part->group, "parent"))];
    if (parent && parent == j->bodies[leader_of(j, dg_group_find(&part->group, "child"))])
        dg_report(j->c->errors, dg_group_where(&part->group),
                  "%s joins %s to itself; expected two bodies", part->group.info.path,
                  parent->group.info.path);
}

static dg_layout_mark mark_of(const dg_layout *layout)
{
    return (dg_layout_mark){(int)layout->coordinates.count, (int)layout->elements.count,
                            (int)layout->meshes.count};
}

static void declare(dg_compiler *c, dg_part *part, dg_pose placement, const dg_pose *bodies)
{
    dg_model *model = c->model;
    part->first = mark_of(&model->layout);
    if (part->type->declare)
        part->type->declare(model->values + part->offset,
                            &(dg_declaration){&model->layout, placement, part->placement, bodies,
                                              (int)model->probing.count});
    dg_declare_crossings(c, part);
    part->end = mark_of(&model->layout);
    model->touch_count += part->type->touches;
    if (part->type->probe)
        *DG_PUSH(c->pool, model->probing) = part;
    if (part->type->is_joint)
        *DG_PUSH(c->pool, model->joints) = part;
}

/* In an assembly, a body may wait for the graph that uses it. */
static void check_tree(dg_compiler *c)
{
    dg_model *model = c->model;
    const int loose = model->chassis && !model->loose_mount ? dg_layout_tree(&model->layout) : 0;
    if (!model->bodies.count || loose == DG_NO_BODY || model->loose_mount)
        return;
    const dg_group *body = &model->bodies.items[loose]->group;
    if (model->exposes_ports)
        model->loose_mount = dg_group_find(body, "body");
    else
        dg_report(c->errors, dg_group_where(body), "%s does not hang from %s", body->info.path,
                  model->chassis ? "the chassis; join them with a hinge or another joint"
                                 : "a chassis; make one body the <chassis>");
}

void dg_build_mechanics(dg_compiler *c)
{
    dg_model *model = c->model;
    const size_t count = model->fields.count;
    const joiner j = {c, DG_NEW(c->pool, size_t, count), DG_NEW(c->pool, int, count),
                      DG_NEW(c->pool, const dg_part *, count), DG_NEW(c->pool, bool, count)};
    model->layout.pool = c->pool;
    join_nets(&j);
    DG_EACH (const dg_group *, interface, model->interfaces)
        if (!strchr((*interface)->info.path, '.'))
            mark_exposed(&j, *interface);
    DG_EACH (dg_part *, part, model->physical)
        if ((*part)->type->is_body)
            add_body(&j, *part);

    dg_pose *placements = DG_NEW(c->pool, dg_pose, model->physical.count);
    for (size_t i = 0; i < model->physical.count; i++)
        placements[i] = number_ports(&j, model->physical.items[i], !c->lost_connection);
    DG_EACH (dg_part *, part, model->physical)
        if ((*part)->type->is_joint)
            check_joint(&j, *part);
    pair_suspensions(&j);
    if (c->errors->raised)
        return;
    dg_mount_parts(c, placements);
    dg_pose *bodies = DG_NEW(c->pool, dg_pose, model->bodies.count);
    for (size_t i = 0; i < model->bodies.count; i++)
        bodies[i] = model->bodies.items[i]->placement;
    for (size_t i = 0; i < model->physical.count && !model->loose_mount; i++)
        declare(c, model->physical.items[i], placements[i], bodies);
    check_tree(c);
    if (!dg_layout_finish(&model->layout))
        dg_report(c->errors, (dg_where){c->reader.files.items[0], 1},
                  "the mechanics are too large: the limits are %d shafts and %d degrees of freedom",
                  DG_MAX_COORDINATES, DG_MAX_UNKNOWNS);
}
