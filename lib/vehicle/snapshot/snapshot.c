#include "vehicle/snapshot/snapshot.h"

#include <stdlib.h>

dg_status dg_snapshot_create(dg_snapshot **snapshot, dg_errors *errors)
{
    if (!snapshot)
        return DG_REFUSE(errors, DG_MISUSE, "a snapshot needs a place to be stored");
    *snapshot = calloc(1, sizeof **snapshot);
    return *snapshot ? DG_OK : DG_OUT_OF_MEMORY(errors);
}

void dg_snapshot_release(dg_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->capacity; i++)
        dg_image_free(&snapshot->images[i]);
    free(snapshot->images);
    free(snapshot->path);
    dg_bytes_free(&snapshot->scene);
    dg_bytes_free(&snapshot->file);
}

void dg_snapshot_destroy(dg_snapshot *snapshot)
{
    if (snapshot)
        dg_snapshot_release(snapshot);
    free(snapshot);
}

void dg_snapshot_clear(dg_snapshot *snapshot)
{
    snapshot->count = 0;
    dg_bytes_clear(&snapshot->scene);
    dg_bytes_clear(&snapshot->file);
    free(snapshot->path);
    snapshot->path = NULL;
}

dg_image *dg_snapshot_next_image(dg_snapshot *snapshot)
{
    if (snapshot->count == snapshot->capacity) {
        const size_t capacity = 2 * snapshot->capacity + 1;
        dg_image *images = realloc(snapshot->images, capacity * sizeof *images);
        if (!images)
            return NULL;
        memset(images + snapshot->count, 0, (capacity - snapshot->count) * sizeof *images);
        snapshot->images = images;
        snapshot->capacity = capacity;
    }
    return &snapshot->images[snapshot->count++];
}

dg_status dg_snapshot_add(dg_snapshot *snapshot, dg_vehicle *vehicle, dg_errors *errors)
{
    dg_image *image = dg_snapshot_next_image(snapshot);
    const dg_status status = image ? dg_capture(image, vehicle, errors) : DG_OUT_OF_MEMORY(errors);
    if (status != DG_OK)
        dg_snapshot_clear(snapshot);
    return status;
}

dg_status dg_vehicle_save(dg_vehicle *vehicle, dg_snapshot *snapshot, dg_errors *errors)
{
    if (!vehicle || !snapshot)
        return DG_REFUSE(errors, DG_MISUSE, "saving needs a vehicle and a snapshot");
    dg_snapshot_clear(snapshot);
    return dg_snapshot_add(snapshot, vehicle, errors);
}
