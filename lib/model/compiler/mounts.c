/* Which body carries each powertrain part, and the shafts that run from one body to another.
 *
 * A shaft's speed is relative to the body that carries it, which is how torque reacts on that body.
 * So a shaft that reaches several bodies is a coordinate on each, and crossings tie those. */
#include "model/compiler/compiler.h"

#define SEVERAL_BODIES (-2)

/* What is known of a shaft. `leader` and what follows it are of its whole driveline. */
typedef struct shaft_facts {
    int wheel_body, first_body;
    int leader, driveline_body;
    bool has_wheels;
} shaft_facts;

static shaft_facts *driveline_of(shaft_facts *shafts, int shaft)
{
    while (shafts[shaft].leader != shaft)
        shaft = shafts[shaft].leader = shafts[shafts[shaft].leader].leader;
    return &shafts[shaft];
}

/* The one body that both name, where either may name none. */
static int agreed(int body, int other)
{
    return body == DG_NO_BODY || body == other ? other
           : other == DG_NO_BODY               ? body
                                               : SEVERAL_BODIES;
}

static shaft_facts *gather_facts(dg_compiler *c)
{
    const dg_model *model = c->model;
    shaft_facts *shafts = DG_NEW(c->pool, shaft_facts, model->layout.coordinates.count);
    for (int i = 0; i < (int)model->layout.coordinates.count; i++)
        shafts[i] = (shaft_facts){DG_NO_BODY, DG_NO_BODY, i, DG_NO_BODY, false};
    DG_EACH (dg_part *, part, model->physical) {
        int leader = -1;
        DG_EACH_SHAFT_PORT (port, *part) {
            shaft_facts *driveline = driveline_of(shafts, *dg_port_at(model, *port));
            driveline->leader = leader = leader < 0 ? driveline->leader : leader;
        }
    }
    DG_EACH (dg_part *, part, model->physical)
        DG_EACH_SHAFT_PORT (port, *part) {
            const int shaft = *dg_port_at(model, *port);
            shaft_facts *driveline = driveline_of(shafts, shaft);
            driveline->driveline_body = agreed(driveline->driveline_body, (*part)->body);
            driveline->has_wheels |= dg_is_running_gear(*part);
            if (dg_is_running_gear(*part))
                shafts[shaft].wheel_body = agreed(shafts[shaft].wheel_body, (*part)->body);
        }
    return shafts;
}

/* The only body of the innermost assembly around it that has any; or else the chassis. */
static int nearest_body(dg_compiler *c, const dg_part *part)
{
    int nearest = 0;
    size_t depth = 0;
    dg_spend(c->pool, dg_group_where(&part->group), c->model->bodies.count);
    DG_EACH (dg_part *, body, c->model->bodies) {
        const char *path = (*body)->group.info.path, *dot = strrchr(path, '.');
        const size_t prefix = dot ? (size_t)(dot - path) + 1 : 0;
        if (prefix >= depth && strncmp(path, part->group.info.path, prefix) == 0) {
            nearest = prefix > depth ? (*body)->body : 0;
            depth = prefix;
        }
    }
    return nearest;
}

/* A part that ends a driveline without wheels is what the rest of it pushes against. */
static int carrier_of(dg_compiler *c, shaft_facts *shafts, const dg_part *part)
{
    const shaft_facts *driveline = NULL;
    int wheel_body = DG_NO_BODY, ports = 0;
    DG_EACH_SHAFT_PORT (port, part) {
        const int shaft = *dg_port_at(c->model, *port);
        wheel_body = agreed(wheel_body, shafts[shaft].wheel_body);
        driveline = driveline_of(shafts, shaft);
        ports++;
    }
    if (!driveline || part->body != DG_NO_BODY)
        return part->body;
    if (wheel_body >= 0)
        return wheel_body;
    return driveline->driveline_body >= 0 && (driveline->has_wheels || ports > 1)
               ? driveline->driveline_body
               : nearest_body(c, part);
}

/* The coordinate of a shaft on a body other than its first. */
static int shaft_on(dg_compiler *c, const dg_part *part, const dg_field *port, dg_crossing wanted)
{
    dg_spend(c->pool, dg_group_where(&part->group), DG_SCAN_COST(c->crossings));
    DG_EACH (dg_planned_crossing, planned, c->crossings)
        if (planned->crossing.shafts[1] == wanted.shafts[1] &&
            planned->crossing.bodies[0] == wanted.bodies[0])
            return planned->crossing.shafts[0];
    wanted.shafts[0] = dg_declare_shaft(&c->model->layout, port);
    *DG_PUSH(c->pool, c->crossings) = (dg_planned_crossing){.part = part, .crossing = wanted};
    return wanted.shafts[0];
}

static void divide_shafts(dg_compiler *c, shaft_facts *shafts, const int *carriers)
{
    const dg_model *model = c->model;
    for (size_t i = 0; i < model->physical.count; i++)
        DG_EACH_SHAFT_PORT (port, model->physical.items[i]) {
            int *first = &shafts[*dg_port_at(model, *port)].first_body;
            *first = *first == DG_NO_BODY || carriers[i] < *first ? carriers[i] : *first;
        }
    for (size_t i = 0; i < model->physical.count; i++)
        DG_EACH_SHAFT_PORT (port, model->physical.items[i]) {
            int *shaft = dg_port_at(model, *port);
            const dg_crossing crossing = {.shafts[1] = *shaft,
                                          .bodies = {carriers[i], shafts[*shaft].first_body}};
            if (crossing.bodies[0] != crossing.bodies[1])
                *shaft = shaft_on(c, model->physical.items[i], *port, crossing);
        }
}

static const dg_field *mount_of(const dg_part *part)
{
    DG_EACH (dg_field *, field, part->group.fields)
        if ((*field)->is_mount)
            return *field;
    return NULL;
}

void dg_mount_parts(dg_compiler *c, dg_pose *placements)
{
    const dg_model *model = c->model;
    if (!model->chassis || model->loose_mount)
        return;
    shaft_facts *shafts = gather_facts(c);
    int *carriers = DG_NEW(c->pool, int, model->physical.count);
    for (size_t i = 0; i < model->physical.count; i++) {
        dg_part *part = model->physical.items[i];
        const dg_field *mount = mount_of(part);
        carriers[i] = carrier_of(c, shafts, part);
        if (!mount || part->body == carriers[i])
            continue;
        *dg_port_at(model, mount) = part->body = carriers[i];
        placements[i] =
            dg_pose_between(model->bodies.items[part->body]->placement, part->placement);
    }
    divide_shafts(c, shafts, carriers);
}

void dg_declare_crossings(dg_compiler *c, const dg_part *part)
{
    DG_EACH (dg_planned_crossing, planned, c->crossings)
        if (planned->part == part)
            planned->mesh = dg_declare_crossing(&c->model->layout, planned->crossing);
}

/* How much a part's rotor says of the way that a shaft points: a wheel's says most, then one that
 * turns on the shaft, and then that of any part which the shaft leaves. */
static int authority(const dg_model *model, const dg_part *part, const dg_rotor_shape *rotor,
                     int shaft)
{
    if (rotor->body == DG_NO_BODY)
        return dg_is_running_gear(part) && rotor->shaft == shaft ? 3 : 0;
    DG_EACH_SHAFT_PORT (port, part)
        if (*dg_port_at(model, *port) == shaft)
            return rotor->shaft == shaft ? 2 : 1;
    return 0;
}

static void aim(const dg_model *model, dg_crossing *crossing)
{
    const dg_layout *layout = &model->layout;
    int best = 0;
    for (int side = 0; side < 2; side++) {
        dg_part *const *part = model->physical.items;
        DG_EACH (dg_rotor_shape, rotor, layout->rotors) {
            while ((*part)->end.rotors <= rotor - layout->rotors.items)
                part++;
            const int rank = authority(model, *part, rotor, crossing->shafts[side]);
            if (rank <= best)
                continue;
            best = rank;
            crossing->rotor = (int)(rotor - layout->rotors.items);
            crossing->rotor_side = side;
        }
    }
}

void dg_aim_crossings(dg_compiler *c)
{
    DG_EACH (dg_planned_crossing, planned, c->crossings) {
        dg_spend(c->pool, dg_group_where(&planned->part->group), c->model->fields.count);
        aim(c->model, c->model->layout.meshes.items[planned->mesh].crossing);
    }
}
