/* Between an image and its records. Both ways lead through a spare vehicle, so that nothing here
 * knows how a block of state is laid out. */
#include <stdlib.h>

#include "vehicle/snapshot/restoring.h"

typedef dg_run_state self_type;

static const dg_saved RUN_STATE[] = {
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

static void archive_run_state(dg_archive *archive, const dg_model *model, dg_run_state *run_state)
{
    dg_statistics *counts = &run_state->statistics;
    size_t phase = run_state->phase;
    dg_archive_index(archive, "phase", &phase, DG_STOPPED);
    run_state->phase = (dg_phase)phase;
    dg_archive_struct(archive, RUN_STATE, run_state);
    if (!isfinite(counts->time + run_state->time_error + run_state->dt + run_state->gravity.z))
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

static void write_parts(dg_archive *archive, dg_vehicle *spare)
{
    dg_archive components = dg_enter_group(archive, "components");
    DG_EACH (dg_part *, each, spare->model->parts) {
        const dg_part *part = *each;
        dg_archive group = dg_enter_group(&components, part->group.info.path);
        dg_archive_text(&group, "type", part->group.info.type);
        dg_write_fields(&group, spare, part);
        if (part->type)
            dg_write_mechanics(&group, spare, part);
        else
            dg_archive_flag(&group, "retuned", &spare->values.retuned[part->group.index]);
        dg_leave_group(&group);
    }
    dg_leave_group(&components);
}

dg_status dg_write_image(dg_archive *archive, const dg_image *image)
{
    dg_vehicle *spare = NULL;
    dg_run_state run_state = image->run_state;
    dg_status status = dg_vehicle_create(image->model, &spare, archive->errors);
    if (status == DG_OK && !dg_restore_mechanics(image, spare))
        status = DG_OUT_OF_MEMORY(archive->errors);
    if (status == DG_OK) {
        dg_archive_text(archive, "graph", image->model->info.name);
        dg_archive_word(archive, "wiring", &(uint64_t){wiring_of(image->model)});
        archive_run_state(archive, image->model, &run_state);
        write_parts(archive, spare);
        dg_write_latches(archive, spare);
        dg_archive_ruts(archive, &(dg_cursor){image->ruts.data, image->ruts.size, false});
        dg_write_scripts(archive, spare, image);
    }
    dg_vehicle_destroy(spare);
    return status;
}

/* A graph of another name will do if it has a place for everything, as one that extends it has. */
static bool match_components(dg_restoring *r, dg_archive *archive)
{
    const char *own = r->spare->model->info.name;
    const dg_cursor name = dg_archive_text(archive, "graph", own);
    dg_errors *const errors = r->errors, found = {0};
    dg_archive components = dg_enter_group(archive, "components");
    r->errors = &found;
    dg_match_components(r, &components);
    r->errors = errors;
    DG_EACH (dg_part *, part, r->spare->model->parts)
        dg_match_of(r, *part)->records.errors = errors;
    if (found.raised && !dg_cursor_spells(name, own))
        dg_report(errors, DG_NOWHERE, "the snapshot is of another graph: %.*s, and not %s",
                  DG_SPELT(name), own);
    for (size_t i = 0; i < found.count && (!i || dg_cursor_spells(name, own)); i++)
        dg_report(errors, (dg_where){found.items[i].file, found.items[i].line}, "%s",
                  found.items[i].message);
    dg_errors_clear(&found);
    return !errors->raised;
}

static void read_part(dg_restoring *r, const dg_part *part)
{
    dg_archive *records = &dg_match_of(r, part)->records;
    if (!records->found) {
        DG_EACH (dg_field *, field, part->group.fields)
            dg_put_count(&r->image->unsaved, (*field)->index);
        return;
    }
    if (!part->type)
        dg_archive_flag(records, "retuned", &r->spare->values.retuned[part->group.index]);
    dg_read_fields(r, part);
    if (part->type)
        dg_read_mechanics(r, part);
}

/* The spare stays unstarted meanwhile, so that its wires may wait for scripts that have yet to. */
static bool adapt(dg_restoring *r, dg_archive *archive, dg_run_state run_state)
{
    dg_vehicle *spare = r->spare;
    run_state.phase = DG_UNSTARTED;
    dg_put_run_state(spare, &run_state);
    spare->ground = r->target->ground;
    if (!dg_adapt_scripts(r, archive) || r->errors->raised || !dg_start_additions(r))
        return false;
    spare->phase = DG_RUNNING;
    return dg_capture(r->image, spare, r->errors) == DG_OK;
}

static bool read_vehicle(dg_restoring *r, dg_archive *archive)
{
    const dg_model *model = r->spare->model;
    dg_run_state run_state = {.gravity = r->spare->system.gravity};
    uint64_t wiring = 0;
    dg_archive_word(archive, "wiring", &wiring);
    archive_run_state(archive, model, &run_state);
    r->rewired = wiring != wiring_of(model);
    r->has_started = run_state.phase != DG_UNSTARTED;
    if (!match_components(r, archive))
        return false;
    DG_EACH (dg_part *, part, model->parts)
        read_part(r, *part);
    dg_read_latches(r, archive);
    dg_cursor ruts = {0};
    dg_archive_ruts(archive, &ruts);
    if (r->errors->raised)
        return false;
    if (dg_copy_scripts(r, archive) && !(r->has_started && dg_has_notes(r)))
        dg_capture_mechanics(r->image, r->spare);
    else if (!adapt(r, archive, run_state))
        return false;
    r->image->run_state = run_state;
    dg_put(&r->image->ruts, ruts.at, ruts.left);
    dg_write_notes(r, &r->image->notes);
    return !r->errors->raised;
}

dg_status dg_read_image(dg_archive *archive, const dg_vehicle *target, dg_image *image)
{
    const dg_model *model = target->model;
    dg_restoring r = {.target = target,
                      .image = image,
                      .errors = archive->errors,
                      .matches = calloc(model->parts.count + 1, sizeof(dg_match)),
                      .known = calloc(model->layout.coordinates.count + 1, sizeof(bool))};
    dg_status status = r.matches && r.known ? dg_vehicle_create(model, &r.spare, r.errors)
                                            : DG_OUT_OF_MEMORY(r.errors);
    for (size_t i = 0; status == DG_OK && i < model->scripts.count; i++)
        r.spare->runtime.instances[i].reloaded = target->runtime.instances[i].reloaded;
    if (status == DG_OK && !read_vehicle(&r, archive))
        status = r.lacks_memory ? DG_NO_MEMORY : DG_BAD_INPUT;
    dg_vehicle_destroy(r.spare);
    free(r.matches);
    free(r.known);
    return dg_image_is_whole(image) ? status : DG_OUT_OF_MEMORY(r.errors);
}
