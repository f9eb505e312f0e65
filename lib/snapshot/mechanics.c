/* The solver's state in a file. Each part of it goes under the component that declared it, so that
 * the order of coordinates and of rows may change from one release to the next. */
#include "snapshot/snapshot.h"

#define BODY_SPEEDS 6

typedef dg_body self_type;

/* Tuning derives the mass and the inertia, and moves `position` from the old `center`. */
static const dg_saved BODY[] = {
    DG_SAVED(position),
    DG_SAVED(rotation),
    DG_SAVED(axes),
    DG_SAVED(yaw),
    DG_SAVED(center),
    DG_SAVED(own_center),
    DG_SAVED(push_force),
    DG_SAVED(push_torque),
    DG_SAVED(mean_velocity),
    DG_SAVED(acceleration),
    DG_SAVED(angular_acceleration),
    DG_SAVED(wheel_power),
    DG_SAVED(rolling_power),
    {0},
};

static void archive_body(dg_archive *archive, dg_system *system, int body)
{
    dg_archive group = dg_enter_group(archive, "body");
    dg_archive_struct(&group, BODY, &system->bodies[body]);
    dg_archive_reals(&group, "speeds", dg_body_speeds(system, body), BODY_SPEEDS);
    dg_leave_group(&group);
}

/* A shaft has a speed at each of its ports. */
static void archive_speeds(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part)
{
    double *speeds = vehicle->system.speeds;
    dg_archive group = dg_enter_group(archive, "speeds");
    DG_EACH (dg_field *, port, part->group.fields)
        if ((*port)->info.role == DG_PORT && (*port)->info.type == DG_SHAFT)
            dg_archive_reals(&group, (*port)->info.name,
                             &speeds[*(const int *)(void *)(vehicle->state + (*port)->offset)], 1);
    if (part->end.coordinates > part->first.coordinates)
        dg_archive_reals(&group, "(own)", &speeds[part->first.coordinates],
                         (size_t)(part->end.coordinates - part->first.coordinates));
    dg_leave_group(&group);
}

/* The warm start. A row that is off, as most are, is left out. */
static void archive_rows(dg_archive *archive, const dg_system *system, int index, size_t *number)
{
    const dg_shape *shape = &system->layout->elements.items[index];
    for (int i = shape->first_row; i < shape->first_row + shape->row_count; i++, ++*number) {
        size_t state = system->row_states[i];
        if (!dg_is_reading(archive) && state == DG_OFF && system->row_forces[i] == 0)
            continue;
        dg_archive row = dg_enter_numbered(archive, *number);
        dg_archive_reals(&row, "force", &system->row_forces[i], 1);
        dg_archive_index(&row, "state", &state, DG_AT_MAX);
        system->row_states[i] = (uint16_t)state;
        dg_leave_group(&row);
    }
}

void dg_archive_mechanics(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part)
{
    dg_system *system = &vehicle->system;
    if (vehicle->model->loose_mount)
        return;
    if (part->type->is_body)
        archive_body(archive, system, part->body);
    archive_speeds(archive, vehicle, part);

    dg_archive rows = dg_enter_group(archive, "rows");
    size_t number = 0;
    for (int i = part->first.elements; i < part->end.elements; i++)
        archive_rows(&rows, system, i, &number);
    for (int i = part->first.meshes; i < part->end.meshes; i++)
        if (system->layout->meshes.items[i].follower < 0)
            archive_rows(&rows, system, system->layout->meshes.items[i].element, &number);
    dg_leave_group(&rows);
}
