/* The solver's state in a file. Each part of it goes under the component that declared it, so that
 * the order of coordinates and of rows may change from one release to the next. */
#include "vehicle/snapshot/restoring.h"
#include "wheels/axle.h"

#define BODY_SPEEDS 6

/* Tuning derives the mass and the inertia, and moves `position` from the old `center`. */
static const dg_saved BODY[] = {
    DG_SAVED_OF(dg_body, position),
    DG_SAVED_OF(dg_body, rotation),
    DG_SAVED_OF(dg_body, axes),
    DG_SAVED_OF(dg_body, yaw),
    DG_SAVED_OF(dg_body, center),
    DG_SAVED_OF(dg_body, own_center),
    DG_SAVED_OF(dg_body, push_force),
    DG_SAVED_OF(dg_body, push_torque),
    DG_SAVED_OF(dg_body, mean_velocity),
    DG_SAVED_OF(dg_body, acceleration),
    DG_SAVED_OF(dg_body, angular_acceleration),
    DG_SAVED_OF(dg_body, gyration),
    DG_SAVED_OF(dg_body, deck.velocity),
    DG_SAVED_OF(dg_body, deck.spin),
    DG_SAVED_OF(dg_body, deck.dt),
    {0},
};

static void archive_body(dg_archive *archive, dg_system *system, int body)
{
    dg_archive group = dg_enter_group(archive, "body");
    dg_archive_struct(&group, BODY, &system->bodies[body]);
    dg_archive_reals(&group, "speeds", dg_body_speeds(system, body), BODY_SPEEDS);
    dg_leave_group(&group);
}

static int shaft_at(const dg_vehicle *vehicle, const dg_field *field)
{
    const bool is_shaft = field->info.role == DG_PORT && field->info.type == DG_SHAFT;
    return is_shaft ? *(const int *)(void *)(vehicle->state + field->offset) : -1;
}

/* The speed of a wheel's suspension, or NULL. Its axle or its mate may have declared it. */
static double *travel_of(const dg_vehicle *vehicle, const dg_part *part)
{
    if (!dg_same(part->type->name, "wheel"))
        return NULL;
    const dg_wheels *batch = dg_self(vehicle, part->leader);
    return &vehicle->system.speeds[batch->rate[part->lane]];
}

/* An axle that came between its wheels declared the travel of the second. */
static double *later_travel_of(const dg_vehicle *vehicle, const dg_part *part)
{
    const dg_axle *axle = dg_self(vehicle, part);
    const int left = DG_OWN(dg_axle_end(axle, 0), rate), right = DG_OWN(dg_axle_end(axle, 1), rate);
    return &vehicle->system.speeds[left > right ? left : right];
}

/* Release 1.0 has them under whichever declared them: a wheel, with its own first, or an axle. */
static void read_travels_of_1_0(dg_archive *speeds, dg_vehicle *vehicle, const dg_part *part)
{
    const int declared = part->end.coordinates - part->first.coordinates;
    double *travel = dg_same(part->type->name, "axle") ? later_travel_of(vehicle, part)
                                                       : travel_of(vehicle, part);
    dg_cursor saved;
    if (!dg_archive_block(speeds, "(own)", DG_REALS_RECORD, &saved))
        return;
    if (travel && saved.left == sizeof(double))
        *travel = dg_take_real(&saved);
    else
        dg_archive_reals(speeds, "(own)", &vehicle->system.speeds[part->first.coordinates],
                         (size_t)declared);
}

/* A track has a travel for each of its wheels. */
static void archive_travels(dg_archive *speeds, dg_vehicle *vehicle, const dg_part *part)
{
    dg_archive travels = dg_enter_group(speeds, "travels");
    for (int i = part->first.coordinates; i < part->end.coordinates; i++) {
        dg_archive wheel = dg_enter_numbered(&travels, (size_t)(i - part->first.coordinates));
        dg_archive_reals(&wheel, "rate", &vehicle->system.speeds[i], 1);
        dg_leave_group(&wheel);
    }
    dg_leave_group(&travels);
}

/* The coordinates that a part with fluid ports declares are the flows through it. */
static void archive_flows(dg_archive *speeds, dg_vehicle *vehicle, const dg_part *part)
{
    const int count = part->end.coordinates - part->first.coordinates;
    bool has_fluid = false;
    DG_EACH (dg_field *, port, part->group.fields)
        has_fluid |= (*port)->info.type == DG_FLUID;
    if (has_fluid && count)
        dg_archive_reals(speeds, "flows", &vehicle->system.speeds[part->first.coordinates],
                         (size_t)count);
}

/* A shaft has a speed at each of its ports. `known` may be NULL. */
static void archive_speeds(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part,
                           bool *known)
{
    dg_archive group = dg_enter_group(archive, "speeds");
    DG_EACH (dg_field *, port, part->group.fields) {
        const int shaft = shaft_at(vehicle, *port);
        if (shaft >= 0 &&
            dg_archive_reals(&group, (*port)->info.name, &vehicle->system.speeds[shaft], 1) &&
            known)
            known[shaft] = true;
    }
    archive_flows(&group, vehicle, part);
    double *travel = travel_of(vehicle, part);
    if (travel)
        dg_archive_reals(&group, "travel", travel, 1);
    if (dg_same(part->type->name, "track"))
        archive_travels(&group, vehicle, part);
    if (dg_is_reading(archive) && !part->type->is_body)
        read_travels_of_1_0(&group, vehicle, part);
    dg_leave_group(&group);
}

static void archive_mechanics(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part,
                              bool *known)
{
    dg_system *system = &vehicle->system;
    if (vehicle->model->loose_mount)
        return;
    if (part->type->is_body)
        archive_body(archive, system, part->body);
    archive_speeds(archive, vehicle, part, known);
    dg_archive_rows(archive, system, part);
}

/* Where its assemblies put a body or a joint. False if a snapshot has it elsewhere. */
static bool archive_placement(dg_archive *archive, const dg_part *part)
{
    double own[7], saved[7];
    memcpy(saved, memcpy(own, &part->placement, sizeof own), sizeof saved);
    if (part->type->is_body || part->type->is_joint)
        dg_archive_reals(archive, "placement", saved, DG_COUNT(saved));
    return dg_values_equal((dg_value){own, DG_COUNT(own)}, (dg_value){saved, DG_COUNT(saved)});
}

void dg_write_mechanics(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part)
{
    dg_archive state = dg_enter_group(archive, "state");
    dg_archive_struct(&state, part->type->saved, dg_self(vehicle, part));
    dg_leave_group(&state);
    archive_mechanics(archive, vehicle, part, NULL);
    archive_placement(archive, part);
}

/* State that the type has gained since is as it would be in a vehicle that is placed. */
void dg_read_mechanics(dg_restoring *r, const dg_part *part)
{
    dg_archive *records = &dg_match_of(r, part)->records, state = dg_enter_group(records, "state");
    void *self = dg_self(r->spare, part);
    const dg_saved *lacking = dg_archive_struct(&state, part->type->saved, self);
    if (lacking && part->type->reset) {
        part->type->reset(self);
        dg_reread_outputs(r, part);
        dg_archive_struct(&state, part->type->saved, self);
    }
    if (lacking)
        dg_list_gain(r, part, lacking->name);
    archive_mechanics(records, r->spare, part, r->known);
    if (!archive_placement(records, part)) {
        r->reshaped = true;
        dg_list(r, DG_EDITED, dg_path_of(part), (dg_cursor){0});
    }
}

/* What a component itself puts on a shaft. */
static double inertia_on(const dg_system *system, const dg_part *part, int shaft)
{
    double inertia = 0;
    for (int i = part->first.rotors; i < part->end.rotors; i++)
        if (system->layout->rotors.items[i].shaft == shaft)
            inertia += system->rotors[i].inertia;
    return inertia;
}

static void join_shaft(dg_restoring *r, int shaft)
{
    dg_system *system = &r->spare->system;
    const double first = system->speeds[shaft];
    double inertia = 0, excess = 0;
    DG_EACH (dg_part *, part, r->spare->model->physical)
        DG_EACH (dg_field *, port, (*part)->group.fields) {
            dg_archive *records = &dg_match_of(r, *part)->records;
            if (!records->found || shaft_at(r->spare, *port) != shaft)
                continue;
            dg_archive speeds = dg_enter_group(records, "speeds");
            const double own = inertia_on(system, *part, shaft);
            double speed = first;
            inertia += dg_archive_reals(&speeds, (*port)->info.name, &speed, 1) ? own : 0;
            excess += own * (speed - first);
        }
    if (inertia > 0)
        system->speeds[shaft] += excess / inertia;
}

void dg_join_shafts(dg_restoring *r)
{
    for (int i = 0; r->rewired && i < (int)r->spare->model->layout.coordinates.count; i++)
        if (r->known[i])
            join_shaft(r, i);
}
