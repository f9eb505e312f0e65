/* Tells each battery its motors, and each gearbox what drives it and what it drives. They must
 * agree within a step, which a wire is too late for. */
#include "electric/circuit.h"
#include "model/compiler/compiler.h"

static bool is_field(const dg_model *model, const dg_field *field, const char *type,
                     const char *name)
{
    return dg_is_a(dg_part_of(model, field), type) && dg_same(field->info.name, name);
}

static void *struct_of(const dg_model *model, const dg_part *part)
{
    return model->values + part->offset;
}

/* The battery that a part's power goes to. */
typedef struct outlet {
    const dg_part *battery;
    bool direct, several;
} outlet;

/* They agree within the step, so a delay on the wire has no meaning. */
static void join_motors(dg_compiler *c, outlet *outlets)
{
    const dg_model *model = c->model;
    DG_EACH (dg_wire, wire, c->wires) {
        outlet *own = &outlets[wire->from->group->index];
        if (own->direct || !is_field(model, wire->from, "electric_motor", "electric_power") ||
            !is_field(model, wire->to, "battery", "power") ||
            (wire->combine != DG_SOLE && wire->combine != DG_SUM))
            continue;
        *own = (outlet){dg_part_of(model, wire->to), .direct = true};
        wire->delayed = false;
        dg_battery_add_motor(struct_of(model, own->battery),
                             struct_of(model, dg_part_of(model, wire->from)));
    }
}

/* It works on signals alone, as a script does. */
static bool is_controller(const dg_part *part)
{
    DG_EACH (dg_field *, field, part->group.fields)
        if ((*field)->info.role == DG_PORT)
            return false;
    return !dg_is_a(part, "battery");
}

/* Passes what is known of a wire's target back to its source. True if that was news. */
static bool trace(const dg_model *model, const dg_wire *wire, outlet *outlets)
{
    const dg_part *source = dg_part_of(model, wire->from), *target = dg_part_of(model, wire->to);
    const outlet onward = is_field(model, wire->to, "battery", "power")
                              ? (outlet){.battery = target}
                          : is_controller(target) ? outlets[target->group.index]
                                                  : (outlet){0};
    outlet *own = &outlets[source->group.index];
    if (!onward.battery || own->direct || own->several ||
        (own->battery == onward.battery && !onward.several))
        return false;
    if (!is_controller(source) && !is_field(model, wire->from, "electric_motor", "power") &&
        !is_field(model, wire->from, "electric_motor", "electric_power"))
        return false;
    *own = (outlet){onward.battery, .several = own->battery || onward.several};
    return true;
}

/* Only the script that divides a motor's power between batteries knows which should limit it. */
static void join_circuits(dg_compiler *c)
{
    const dg_model *model = c->model;
    outlet *outlets = DG_NEW(c->pool, outlet, model->parts.count);
    join_motors(c, outlets);
    for (bool news = true; news;) {
        news = false;
        dg_spend(c->pool, DG_NOWHERE, DG_SCAN_COST(c->wires));
        DG_EACH (dg_wire, wire, c->wires)
            news |= trace(model, wire, outlets);
    }
    DG_EACH (dg_part *, part, model->physical) {
        const outlet *own = &outlets[(*part)->group.index];
        if (dg_is_a(*part, "electric_motor") && own->battery && !own->direct && !own->several)
            dg_battery_add_follower(struct_of(model, own->battery), struct_of(model, *part));
    }
}

/* One number for a shaft, on whichever body. */
static int shaft_at(dg_compiler *c, const dg_field *port)
{
    const int shaft = *dg_port_at(c->model, port);
    dg_spend(c->pool, dg_group_where(port->group), DG_SCAN_COST(c->crossings));
    DG_EACH (dg_planned_crossing, planned, c->crossings)
        if (planned->crossing.shafts[0] == shaft)
            return planned->crossing.shafts[1];
    return shaft;
}

static bool is_mover(const dg_part *part)
{
    return part->type->prime_mover != 0;
}

/* NULL unless it passes a drive on. */
static const dg_field *input_of(const dg_part *part)
{
    return part->type->passes_drive ? dg_group_find(&part->group, "input") : NULL;
}

typedef struct shaft_feed {
    dg_parts parts;         /* that drive it */
    const dg_part *visitor; /* the last gearbox whose search came here */
} shaft_feed;

/* Goes upstream from a part's input. */
static void add_supplies(dg_compiler *c, const dg_part *gearbox, shaft_feed *feeds,
                         const dg_part *from, const dg_reduction *reductions)
{
    shaft_feed *feed = &feeds[shaft_at(c, input_of(from))];
    if (feed->visitor == gearbox)
        return;
    feed->visitor = gearbox;
    dg_spend(c->pool, dg_group_where(&gearbox->group), feed->parts.count);
    DG_EACH (dg_part *, part, feed->parts) {
        const dg_field *ratio =
            dg_group_find(&(*part)->group, dg_is_a(*part, "cvt") ? "actual_ratio" : "ratio");
        if (is_mover(*part)) {
            dg_supply *supply = DG_NEW(c->pool, dg_supply, 1);
            *supply = (dg_supply){(int)((*part)->offset + (*part)->type->prime_mover) -
                                      (int)gearbox->offset,
                                  .reductions = reductions};
            dg_transmission_add_supply(struct_of(c->model, gearbox), supply);
        } else if (ratio) {
            dg_reduction *reduction = DG_NEW(c->pool, dg_reduction, 1);
            *reduction = (dg_reduction){(int)ratio->offset - (int)gearbox->offset, reductions};
            add_supplies(c, gearbox, feeds, *part, reduction);
        } else {
            add_supplies(c, gearbox, feeds, *part, reductions);
        }
    }
}

static void add_running_gear(dg_compiler *c, const dg_part *gearbox)
{
    dg_spend(c->pool, dg_group_where(&gearbox->group), DG_SCAN_COST(c->model->probing));
    DG_EACH (dg_part *, part, c->model->probing) {
        const bool is_repeat = part > c->model->probing.items && part[-1] == *part;
        if (!dg_is_running_gear(*part) || (*part)->lane || is_repeat)
            continue;
        dg_running_gear *gear = DG_NEW(c->pool, dg_running_gear, 1);
        *gear =
            (dg_running_gear){(int)(*part)->offset - (int)gearbox->offset, .type = (*part)->type};
        dg_transmission_add_running_gear(struct_of(c->model, gearbox), gear);
    }
}

static void join_gearboxes(dg_compiler *c)
{
    const dg_model *model = c->model;
    shaft_feed *feeds = DG_NEW(c->pool, shaft_feed, model->layout.coordinates.count);
    DG_EACH (dg_part *, part, model->physical)
        DG_EACH_SHAFT_PORT (port, *part)
            if (is_mover(*part) || (input_of(*part) && *port != input_of(*part))) {
                shaft_feed *feed = &feeds[shaft_at(c, *port)];
                *DG_PUSH(c->pool, feed->parts) = *part;
            }
    DG_EACH (dg_part *, part, model->physical)
        if (dg_is_a(*part, "transmission")) {
            add_supplies(c, *part, feeds, *part, NULL);
            add_running_gear(c, *part);
        }
}

void dg_find_supplies(dg_compiler *c)
{
    if (c->errors->raised)
        return;
    join_circuits(c);
    join_gearboxes(c);
}
