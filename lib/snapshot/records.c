/* Between an image and its records. Both ways lead through a spare vehicle, whose scripts never
 * start, so that nothing here knows how a block of state is laid out. */
#include "snapshot/snapshot.h"

#define ANOTHER_GRAPH "the snapshot is of another graph: "

typedef dg_vitals self_type;

static const dg_saved VITALS[] = {
    DG_SAVED(seed),
    DG_SAVED(gravity),
    DG_SAVED_AS(time, statistics.time),
    DG_SAVED(time_error),
    DG_SAVED(dt),
    DG_SAVED_AS(steps, statistics.steps),
    DG_SAVED_AS(substeps, statistics.substeps),
    DG_SAVED_AS(factorizations, statistics.factorizations),
    DG_SAVED_AS(unconverged, statistics.unconverged),
    DG_SAVED_AS(saturations, statistics.saturations),
    {0},
};

static void archive_vitals(dg_archive *archive, const dg_model *model, dg_vitals *vitals)
{
    dg_statistics *counts = &vitals->statistics;
    size_t phase = vitals->phase;
    dg_archive_index(archive, "phase", &phase, DG_STOPPED);
    vitals->phase = (dg_phase)phase;
    dg_archive_struct(archive, VITALS, vitals);
    if (!isfinite(counts->time + vitals->time_error + vitals->dt + vitals->gravity.z))
        dg_refuse_record(archive, "time");

    const dg_cursor path = dg_archive_text(
        archive, "last_saturated", counts->last_saturated ? counts->last_saturated->info.path : "");
    char text[256] = "";
    dg_write(&(dg_writer){text, sizeof text, 0}, "%.*s", DG_SPELT(path));
    if (dg_is_reading(archive) && counts->saturations &&
        dg_model_find(model, text, &counts->last_saturated, NULL) != DG_OK)
        counts->saturations = 0;
}

/* A sum, so that the order of the connections does not count. */
static uint64_t wiring_of(const dg_model *model)
{
    uint64_t sum = 0;
    DG_EACH (dg_connection, each, model->connections) {
        const char *from = each->from->info.path, *to = each->to->info.path;
        const uint64_t start = dg_hash_bytes(DG_FIRST_HASH + each->delayed, from, strlen(from) + 1);
        sum += dg_hash_bytes(start, to, strlen(to));
    }
    return sum;
}

static bool has_part(const dg_model *model, dg_cursor path)
{
    DG_EACH (dg_part *, part, model->parts)
        if (dg_cursor_spells(path, (*part)->group.info.path))
            return true;
    return false;
}

static bool check_components(dg_archive components, const dg_model *model)
{
    dg_cursor path, block;
    while (dg_next_record(&components, &path, &block))
        if (!has_part(model, path))
            return DG_FAIL(components.errors, DG_NOWHERE,
                           ANOTHER_GRAPH "it has a component %.*s, and this has none",
                           DG_SPELT(path));
    DG_EACH (dg_part *, part, model->parts) {
        const dg_group_info *info = &(*part)->group.info;
        dg_archive group = dg_enter_group(&components, info->path);
        if (!dg_cursor_spells(dg_archive_text(&group, "type", ""), info->type))
            return DG_FAIL(components.errors, DG_NOWHERE, ANOTHER_GRAPH "it has no %s named %s",
                           info->type, info->path);
    }
    return true;
}

static bool archive_identity(dg_archive *archive, const dg_model *model)
{
    const dg_cursor name = dg_archive_text(archive, "graph", model->info.name);
    uint64_t wiring = wiring_of(model);
    dg_archive_word(archive, "wiring", &wiring);
    if (!dg_is_reading(archive))
        return true;
    if (!dg_cursor_spells(name, model->info.name))
        return DG_FAIL(archive->errors, DG_NOWHERE, ANOTHER_GRAPH "%.*s, and not %s",
                       DG_SPELT(name), model->info.name);
    return check_components(dg_enter_group(archive, "components"), model) &&
           (wiring == wiring_of(model) ||
            DG_FAIL(archive->errors, DG_NOWHERE, ANOTHER_GRAPH "its connections differ"));
}

static void archive_parts(dg_archive *archive, dg_vehicle *spare, const dg_vehicle *target)
{
    dg_archive components = dg_enter_group(archive, "components");
    DG_EACH (dg_part *, each, spare->model->parts) {
        const dg_part *part = *each;
        dg_archive group = dg_enter_group(&components, part->group.info.path);
        dg_archive_text(&group, "type", part->group.info.type);
        dg_archive_fields(&group, spare, part, target);
        if (part->type) {
            dg_archive state = dg_enter_group(&group, "state");
            dg_archive_struct(&state, part->type->saved, dg_self(spare, part));
            dg_leave_group(&state);
            dg_archive_mechanics(&group, spare, part);
        } else {
            dg_archive_flag(&group, "retuned", &spare->values.retuned[part->group.index]);
        }
        dg_leave_group(&group);
    }
    dg_leave_group(&components);
    dg_archive_latches(archive, spare);
}

static void archive_script(dg_archive *scripts, const dg_part *part, uint64_t *source,
                           dg_cursor *data)
{
    dg_archive group = dg_enter_group(scripts, part->group.info.path);
    dg_archive_word(&group, "source", source);
    dg_archive_block(&group, "data", DG_SCRIPT_RECORD, data);
    dg_leave_group(&group);
}

static void write_scripts(dg_archive *archive, const dg_image *image)
{
    dg_cursor sources = dg_cursor_over(&image->sources), blocks = dg_cursor_over(&image->scripts);
    dg_archive scripts = dg_enter_group(archive, "scripts");
    DG_EACH (dg_part *, part, image->model->scripts) {
        dg_cursor data = dg_take_block(&blocks);
        archive_script(&scripts, *part, &(uint64_t){dg_take_word(&sources)}, &data);
    }
    dg_leave_group(&scripts);
}

static void read_scripts(dg_archive *archive, dg_image *image)
{
    dg_archive scripts = dg_enter_group(archive, "scripts");
    DG_EACH (dg_part *, part, image->model->scripts) {
        uint64_t source = 0;
        dg_cursor data = {0};
        archive_script(&scripts, *part, &source, &data);
        dg_put_word(&image->sources, source);
        dg_put_word(&image->scripts, data.left);
        dg_put(&image->scripts, data.at, data.left);
    }
}

dg_status dg_write_image(dg_archive *archive, const dg_image *image)
{
    dg_vehicle *spare = NULL;
    dg_vitals vitals = image->vitals;
    dg_status status = dg_vehicle_create(image->model, &spare, archive->errors);
    if (status == DG_OK && !dg_impose_mechanics(image, spare))
        status = DG_OUT_OF_MEMORY(archive->errors);
    if (status == DG_OK) {
        archive_identity(archive, image->model);
        archive_vitals(archive, image->model, &vitals);
        archive_parts(archive, spare, NULL);
        write_scripts(archive, image);
    }
    dg_vehicle_destroy(spare);
    return status;
}

dg_status dg_read_image(dg_archive *archive, const dg_vehicle *target, dg_image *image)
{
    dg_vehicle *spare = NULL;
    if (!archive_identity(archive, target->model))
        return DG_BAD_INPUT;
    const dg_status status = dg_vehicle_create(target->model, &spare, archive->errors);
    if (status != DG_OK)
        return status;
    archive_parts(archive, spare, target);
    dg_capture_mechanics(image, spare);
    dg_vehicle_destroy(spare);
    archive_vitals(archive, target->model, &image->vitals);
    read_scripts(archive, image);
    return !dg_image_is_whole(image) ? DG_OUT_OF_MEMORY(archive->errors)
           : archive->errors->raised ? DG_BAD_INPUT
                                     : DG_OK;
}
