/* Introduces the parts that must agree within a step, which a wire is too late for: a battery and
 * its motors, and a gearbox and what drives it. */
#include "electric/circuit.h"
#include "graph/compiler.h"

static bool is_field(const dg_model *model, const dg_field *field, const char *type,
                     const char *name)
{
    return dg_is_a(model->parts.items[field->group->index], type) &&
           dg_same(field->info.name, name);
}

static void *struct_of(const dg_model *model, const dg_field *field)
{
    return model->values + model->parts.items[field->group->index]->offset;
}

static void join_circuits(dg_compiler *c)
{
    const dg_model *model = c->model;
    bool *joined = DG_NEW(c->pool, bool, model->parts.count);
    DG_EACH (dg_wire, wire, c->wires)
        if (is_field(model, wire->from, "electric_motor", "electric_power") &&
            is_field(model, wire->to, "battery", "power") && !wire->delayed &&
            (wire->combine == DG_SOLE || wire->combine == DG_SUM) &&
            !joined[wire->from->group->index]) {
            joined[wire->from->group->index] = true;
            dg_battery_add_motor(struct_of(model, wire->to), struct_of(model, wire->from));
        }
}

/* One number for a shaft, on whichever body. */
static int shaft_at(dg_compiler *c, const dg_part *part, const char *port)
{
    const int shaft = *dg_port_at(c->model, dg_group_find(&part->group, port));
    dg_spend(c->pool, dg_group_where(&part->group), DG_SCAN_COST(c->crossings));
    DG_EACH (dg_planned_crossing, planned, c->crossings)
        if (planned->crossing.shafts[0] == shaft)
            return planned->crossing.shafts[1];
    return shaft;
}

static bool is_mover(const dg_part *part)
{
    return dg_is_a(part, "engine") || dg_is_a(part, "electric_motor");
}

/* Goes upstream from a shaft. `feeders` has the parts that drive each, until they are visited. */
static void add_movers(dg_compiler *c, void *gearbox, dg_parts *feeders, int shaft, bool geared)
{
    const dg_parts parts = feeders[shaft];
    feeders[shaft].count = 0;
    DG_EACH (dg_part *, each, parts) {
        const dg_part *part = *each;
        if (is_mover(part))
            dg_transmission_add_mover(gearbox, (void *)(c->model->values + part->offset), geared);
        else
            add_movers(c, gearbox, feeders, shaft_at(c, part, "input"),
                       geared || dg_is_a(part, "gear"));
    }
}

static void join_gearboxes(dg_compiler *c)
{
    const dg_model *model = c->model;
    dg_parts *feeders = DG_NEW(c->pool, dg_parts, model->layout.coordinates.count);
    DG_EACH (dg_part *, each, model->physical) {
        dg_part *part = *each;
        if (!is_mover(part) && !dg_is_a(part, "clutch") && !dg_is_a(part, "torque_converter") &&
            !dg_is_a(part, "gear"))
            continue;
        dg_parts *on_shaft = &feeders[shaft_at(c, part, is_mover(part) ? "shaft" : "output")];
        *DG_PUSH(c->pool, *on_shaft) = part;
    }
    DG_EACH (dg_part *, part, model->physical)
        if (dg_is_a(*part, "transmission"))
            add_movers(c, model->values + (*part)->offset, feeders, shaft_at(c, *part, "input"),
                       false);
}

void dg_introduce_partners(dg_compiler *c)
{
    if (c->errors->raised)
        return;
    join_circuits(c);
    join_gearboxes(c);
}
