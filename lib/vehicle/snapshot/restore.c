/* Restores a snapshot: from its images if they match the vehicles, and else by way of its file. */
#include "vehicle/snapshot/restoring.h"
#include "vehicle/snapshot/snapshot.h"

static dg_status read_images(dg_cursor records, dg_vehicle *const *vehicles, size_t count,
                             dg_snapshot *made, dg_errors *errors)
{
    dg_archive root = dg_archive_to_read(records, errors);
    dg_cursor scene = {0}, name, block;
    dg_archive_block(&root, "scene", DG_GROUP_RECORD, &scene);
    dg_put(&made->scene, scene.at, scene.left);
    dg_archive group = dg_enter_group(&root, "vehicles");
    size_t held = 0;
    while (dg_next_record(&group, &name, &block))
        held++;
    if (held != count)
        return DG_REFUSE(errors, DG_BAD_INPUT, "the snapshot holds %zu vehicle%s; expected %zu",
                         held, held == 1 ? "" : "s", count);
    dg_status status = made->scene.failed ? DG_OUT_OF_MEMORY(errors) : DG_OK;
    for (size_t i = 0; status == DG_OK && i < count; i++) {
        dg_archive vehicle = dg_enter_numbered(&group, i);
        dg_image *image = dg_snapshot_next_image(made);
        status = image ? dg_read_image(&vehicle, vehicles[i], image) : DG_OUT_OF_MEMORY(errors);
    }
    return status;
}

static bool matches(const dg_snapshot *snapshot, dg_vehicle *const *vehicles, size_t count)
{
    for (size_t i = 0; snapshot->count == count && i < count; i++)
        if (!dg_image_matches(&snapshot->images[i], vehicles[i]))
            return false;
    return snapshot->count == count;
}

/* Fills the empty `made` with images for these vehicles, and with any records of a scene. */
static dg_status adapt(const dg_snapshot *snapshot, dg_vehicle *const *vehicles, size_t count,
                       dg_snapshot *made, dg_errors *errors)
{
    const dg_bytes *file = snapshot->file.size ? &snapshot->file : &made->file;
    const dg_status status = file->size ? DG_OK : dg_write_file(snapshot, &made->file, errors);
    return status == DG_OK ? read_images(dg_records_of(file), vehicles, count, made, errors)
                           : status;
}

dg_status dg_restore(const dg_snapshot *snapshot, dg_vehicle *const *vehicles, size_t count,
                     dg_restore_fn *put, void *target, dg_errors *errors)
{
    if (!snapshot->count && !snapshot->file.size)
        return DG_REFUSE(errors, DG_MISUSE, "the snapshot is empty");
    const dg_where where = {snapshot->path, 0};
    const bool suits = matches(snapshot, vehicles, count);
    dg_snapshot made = {0};
    dg_errors raised = {0};
    dg_status status = suits ? DG_OK : adapt(snapshot, vehicles, count, &made, &raised);
    if (status == DG_OK)
        status = put(target, suits ? snapshot : &made, where, &raised);
    if (raised.raised)
        dg_errors_move(errors, &raised, where);
    dg_snapshot_release(&made);
    return status;
}

static dg_status put_vehicle(void *vehicle, const dg_snapshot *suited, dg_where where,
                             dg_errors *errors)
{
    return dg_restore_image(suited->images, vehicle, where, errors);
}

dg_status dg_vehicle_restore(dg_vehicle *vehicle, const dg_snapshot *snapshot, dg_errors *errors)
{
    if (!vehicle || !snapshot)
        return DG_REFUSE(errors, DG_MISUSE, "restoring needs a vehicle and a snapshot");
    return dg_restore(snapshot, &vehicle, 1, put_vehicle, vehicle, errors);
}

const dg_error *dg_restore_note(const dg_vehicle *vehicle, size_t index)
{
    return vehicle ? dg_errors_at(&vehicle->notes, index) : NULL;
}
