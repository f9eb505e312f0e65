#include "model/compiler/frames.h"

#include "bodies/body.h"
#include "model/compiler/compiler.h"

/* The frames of the wheels that one component is wired from. */
typedef struct view {
    const dg_reframing *first;
    const dg_part *frame;
    bool mixed;
} view;

static bool is_wheel_field(const dg_model *model, const dg_field *field, const char *name)
{
    return dg_is_a(dg_part_of(model, field), "wheel") && dg_same(field->info.name, name);
}

/* For each field: the `transform` of the one wheel that it is wired to, or else itself. */
static const dg_field **find_placed(dg_compiler *c)
{
    const dg_model *model = c->model;
    const dg_field **placed = DG_NEW(c->pool, const dg_field *, model->fields.count);
    DG_EACH (dg_wire, wire, c->wires)
        if (is_wheel_field(model, wire->to, "transform") &&
            !is_wheel_field(model, wire->from, "transform"))
            placed[wire->from->index] = placed[wire->from->index] ? wire->from : wire->to;
    for (size_t i = 0; i < model->fields.count; i++)
        placed[i] = placed[i] ? placed[i] : model->fields.items[i];
    return placed;
}

/* NULL unless the field is where a wheel is. */
static dg_reframing *reframing_of(dg_compiler *c, const dg_field *field)
{
    const dg_part *wheel = dg_part_of(c->model, field);
    const bool local = is_wheel_field(c->model, field, "transform");
    if ((!local && !is_wheel_field(c->model, field, "rest_transform")) || wheel->body == DG_NO_BODY)
        return NULL;
    dg_reframing *reframing = DG_NEW(c->pool, dg_reframing, 1);
    reframing->body = c->model->bodies.items[wheel->body];
    reframing->placement =
        local ? dg_pose_between(reframing->body->placement, wheel->placement) : DG_IDENTITY;
    return reframing;
}

static bool same_frame(const dg_reframing *a, const dg_reframing *b)
{
    const dg_pose between = dg_pose_between(a->placement, b->placement);
    return a->body == b->body && dg_length(between.position) < 1e-12 &&
           dg_length((dg_vec){between.rotation.x, between.rotation.y, between.rotation.z}) < 1e-12;
}

void dg_reframe_wires(dg_compiler *c)
{
    if (c->errors->raised)
        return;
    const dg_field **placed = find_placed(c);
    view *views = DG_NEW(c->pool, view, c->model->parts.count);
    DG_EACH (dg_wire, wire, c->wires) {
        const dg_part *reader = dg_part_of(c->model, wire->to);
        if (dg_is_a(reader, "wheel"))
            continue;
        const dg_reframing *own = wire->reframing = reframing_of(c, placed[wire->from->index]);
        view *seen = &views[wire->to->group->index];
        if (!own)
            continue;
        seen->first = seen->first ? seen->first : own;
        seen->mixed |= !same_frame(seen->first, own);
        seen->frame = seen->frame && seen->frame->body < own->body->body ? seen->frame : own->body;
    }
    DG_EACH (dg_wire, wire, c->wires) {
        const view *seen = &views[wire->to->group->index];
        if (wire->reframing && seen->mixed)
            wire->reframing->frame = seen->frame;
        else
            wire->reframing = NULL;
    }
}

dg_pose dg_reframe(const dg_reframing *reframing, const unsigned char *block, dg_pose transform)
{
    DG_ASSERT(reframing->body->type->is_body && reframing->frame->type->is_body);
    const dg_pose on_body = dg_pose_times(reframing->placement, transform);
    if (reframing->body == reframing->frame)
        return on_body;
    return dg_pose_between(dg_home_of(block + reframing->frame->offset),
                           dg_pose_times(dg_home_of(block + reframing->body->offset), on_body));
}
