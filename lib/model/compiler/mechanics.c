/* Joins the ports, and lets each component declare its mechanics. */
#include "model/compiler/compiler.h"

/* Notes the body that carries it, and returns its placement on that. */
static dg_pose find_placement(const dg_model *model, dg_part *part)
{
    part->body = DG_NO_BODY;
    DG_EACH (dg_field *, port, part->group.fields)
        if ((*port)->info.type == DG_BODY && *dg_port_at(model, *port) != DG_NO_BODY)
            part->body = *dg_port_at(model, *port);
    return part->body == DG_NO_BODY
               ? part->placement
               : dg_pose_between(model->bodies.items[part->body]->placement, part->placement);
}

static dg_layout_mark mark_of(const dg_layout *layout)
{
    return (dg_layout_mark){(int)layout->coordinates.count, (int)layout->elements.count,
                            (int)layout->meshes.count, (int)layout->rotors.count};
}

static void declare(dg_compiler *c, dg_part *part, dg_pose placement, const dg_pose *bodies)
{
    dg_model *model = c->model;
    part->first = mark_of(&model->layout);
    if (part->type->declare)
        part->type->declare(model->values + part->offset,
                            &(dg_declaration){&model->layout, placement, part->placement, bodies});
    dg_declare_crossings(c, part);
    part->end = mark_of(&model->layout);
    model->touch_count += part->type->touches * dg_queries_of(model, part);
    for (dg_part *lane = part; part->type->probe && !part->lane && lane; lane = lane->next_lane)
        for (size_t i = dg_queries_of(model, lane); i > 0; i--)
            *DG_PUSH(c->pool, model->probing) = lane;
    if (part->type->is_joint)
        *DG_PUSH(c->pool, model->joints) = part;
    if (part->type->solid)
        *DG_PUSH(c->pool, model->solids) = part;
    if (part->type->is_dependent)
        *DG_PUSH(c->pool, model->dependent) = part;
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
    model->layout.pool = c->pool;
    dg_join_ports(c);
    if (c->errors->raised)
        return;
    dg_pose *placements = DG_NEW(c->pool, dg_pose, model->physical.count);
    for (size_t i = 0; i < model->physical.count; i++)
        placements[i] = find_placement(model, model->physical.items[i]);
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
