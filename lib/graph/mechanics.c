/* Joins connected ports into shafts and bodies, and lets each component declare its mechanics. */
#include "graph/compiler.h"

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

static void add_body(const joiner *j, const dg_part *part)
{
    dg_model *model = j->c->model;
    if (part->type == &dg_chassis_type && model->chassis)
        dg_report(j->c->errors, dg_group_where(&part->group),
                  "%s is a second chassis, after %s; a graph has at most one",
                  part->group.info.path, model->chassis->group.info.path);
    else if (part->type == &dg_chassis_type)
        model->chassis = part;
    const size_t leader = leader_of(j, dg_group_find(&part->group, "body"));
    j->numbers[leader] = dg_declare_body(&model->layout) + 1;
    j->bodies[leader] = part;
}

/* Returns the component's placement relative to the body that carries it. */
static dg_pose number_ports(const joiner *j, const dg_part *part, bool report_unmounted)
{
    dg_model *model = j->c->model;
    dg_pose placement = part->placement;
    DG_EACH (dg_field *, each, part->group.fields) {
        const dg_field *port = *each;
        if (port->info.role != DG_PORT)
            continue;
        const size_t leader = leader_of(j, port);
        if (port->info.type == DG_SHAFT && !j->numbers[leader])
            j->numbers[leader] = dg_declare_shaft(&model->layout, port) + 1;
        if (j->bodies[leader])
            placement =
                dg_pose_times(dg_pose_inverse(j->bodies[leader]->placement), part->placement);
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
    if (c->errors->raised)
        return;
    for (size_t i = 0; i < model->physical.count && !model->loose_mount; i++) {
        const dg_part *part = model->physical.items[i];
        if (part->type->declare)
            part->type->declare(model->values + part->offset,
                                &(dg_declaration){&model->layout, placements[i]});
        if (part->type->probe)
            *DG_PUSH(c->pool, model->probing) = model->physical.items[i];
    }
    if (!dg_layout_finish(&model->layout))
        dg_report(c->errors, (dg_where){c->reader.files.items[0], 1},
                  "the mechanics are too large: the limits are %d shafts and %d degrees of freedom",
                  DG_MAX_COORDINATES, DG_MAX_UNKNOWNS);
}
