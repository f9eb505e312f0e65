#include "vehicle/snapshot/restore.h"

#include "vehicle/snapshot/file.h"
#include "vehicle/snapshot/records.h"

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

dg_status dg_snapshot_adapt(const dg_snapshot *snapshot, dg_vehicle *const *vehicles, size_t count,
                            dg_snapshot *made, const dg_snapshot **adapted, dg_errors *errors)
{
    if (!snapshot->count && !snapshot->file.size)
        return DG_REFUSE(errors, DG_MISUSE, "the snapshot is empty");
    *adapted = matches(snapshot, vehicles, count) ? snapshot : made;
    if (*adapted == snapshot)
        return DG_OK;
    const dg_bytes *file = snapshot->file.size ? &snapshot->file : &made->file;
    dg_status status = file->size ? DG_OK : dg_write_file(snapshot, &made->file, errors);
    dg_errors raised = {0};
    if (status == DG_OK)
        status = read_images(dg_records_of(file), vehicles, count, made, &raised);
    dg_errors_move(errors, &raised, dg_snapshot_where(snapshot));
    return status;
}

dg_status dg_vehicle_restore(dg_vehicle *vehicle, const dg_snapshot *snapshot, dg_errors *errors)
{
    if (!vehicle || !snapshot)
        return DG_REFUSE(errors, DG_MISUSE, "restoring needs a vehicle and a snapshot");
    dg_snapshot made = {0};
    const dg_snapshot *adapted = NULL;
    dg_errors raised = {0};
    dg_status status = dg_snapshot_adapt(snapshot, &vehicle, 1, &made, &adapted, errors);
    if (status == DG_OK)
        status = dg_restore_image(adapted->images, vehicle, dg_snapshot_where(snapshot), &raised);
    if (raised.raised)
        dg_errors_move(errors, &raised, dg_snapshot_where(snapshot));
    dg_snapshot_release(&made);
    return status;
}

const dg_error *dg_restore_note(const dg_vehicle *vehicle, size_t index)
{
    return vehicle ? dg_errors_at(&vehicle->notes, index) : NULL;
}
