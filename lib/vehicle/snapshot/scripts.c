/* Scripts in a file. Beside its data, each has what a fresh start would give it, by which a later
 * version of the script tells its state from its constants. */
#include "script/state/merge.h"
#include "script/state/state.h"
#include "vehicle/signals.h"
#include "vehicle/snapshot/restoring.h"

/* Files of release 1.0 lack that. These variables of the scripts that it shipped are no state. */
static const struct {
    uint64_t source;
    const char *derived;
} SHIPPED_IN_1_0[] = {
    {0x82fe72a5760c1ad2, " ahead left reach max_angle "}, /* ackermann.lua */
    {0x40d98bf302c35b5b, " front rear "},                 /* brake_bias.lua */
    {0xd91903f6a59a72a9, " left right "},                 /* steering_table.lua */
    {0x4922415573ef84b8, " SMOOTHING "},                  /* traction_control.lua */
    {0xfd642abae7830850, " STANDING ARRIVED "},           /* waist_steering.lua */
};

/* A spare's scripts print nothing. */
static bool open_quietly(dg_vehicle *spare, dg_errors *errors)
{
    spare->runtime.muted = true;
    return dg_runtime_open(&spare->runtime, spare->model->script_options, spare->seed, errors);
}

static bool start(dg_runtime *runtime, size_t index, dg_errors *errors)
{
    return dg_runtime_call(runtime, index, DG_ON_START, errors) &&
           dg_runtime_call(runtime, index, DG_PAUSED_UPDATE, errors);
}

/* A script may be unable to start from its present inputs. It then goes as far as it can. */
static void write_start(dg_archive *group, dg_runtime *runtime, size_t index)
{
    dg_bytes bytes = {0};
    start(runtime, index, NULL);
    if (!dg_dump_data(&runtime->sandbox, &runtime->instances[index], dg_place_of_self(index),
                      &bytes, NULL))
        bytes.size = 0;
    dg_archive_block(group, "start", DG_SCRIPT_RECORD, (dg_cursor[]){dg_cursor_over(&bytes)});
    bytes.size = 0;
    dg_put_words(&bytes, dg_code_of(&runtime->instances[index]));
    dg_archive_block(group, "words", DG_TEXT_RECORD, (dg_cursor[]){dg_cursor_over(&bytes)});
    group->out->failed |= bytes.failed;
    dg_bytes_free(&bytes);
}

void dg_write_scripts(dg_archive *archive, dg_vehicle *spare, const dg_image *image)
{
    dg_runtime *runtime = &spare->runtime;
    dg_cursor sources = dg_cursor_over(&image->sources), blocks = dg_cursor_over(&image->scripts);
    for (size_t i = 0; i < runtime->count; i++)
        runtime->instances[i].reloaded = dg_take_source(&sources);
    const bool is_open = image->run_state.phase != DG_UNSTARTED && open_quietly(spare, NULL);
    dg_archive scripts = dg_enter_group(archive, "scripts");
    for (size_t i = 0; i < runtime->count; i++) {
        const dg_instance *instance = &runtime->instances[i];
        dg_archive group = dg_enter_group(&scripts, instance->group->info.path);
        dg_archive_word(&group, "source", &(uint64_t){dg_code_of(instance)->hash});
        dg_archive_block(&group, "data", DG_SCRIPT_RECORD, (dg_cursor[]){dg_take_block(&blocks)});
        if (is_open)
            write_start(&group, runtime, i);
        dg_leave_group(&group);
    }
    dg_leave_group(&scripts);
}

/* What a file has of one script. */
typedef struct saved_script {
    dg_restoring *r;
    const dg_part *part;
    bool found, is_same;
    dg_old_script old;
} saved_script;

static saved_script find_script(dg_restoring *r, dg_archive *scripts, size_t index)
{
    saved_script saved = {.r = r, .part = r->spare->model->scripts.items[index]};
    const dg_match *match = dg_match_of(r, saved.part);
    if (!match->records.found)
        return saved;
    dg_archive group = dg_enter_spelt(scripts, match->path);
    uint64_t source = 0;
    dg_archive_word(&group, "source", &source);
    dg_archive_block(&group, "data", DG_SCRIPT_RECORD, &saved.old.data);
    dg_archive_block(&group, "start", DG_SCRIPT_RECORD, &saved.old.start);
    dg_archive_block(&group, "words", DG_TEXT_RECORD, &saved.old.words);
    for (size_t i = 0; i < DG_COUNT(SHIPPED_IN_1_0); i++)
        if (SHIPPED_IN_1_0[i].source == source)
            saved.old.derived = SHIPPED_IN_1_0[i].derived;
    saved.found = true;
    saved.is_same = source == dg_code_of(&r->spare->runtime.instances[index])->hash;
    return saved;
}

bool dg_copy_scripts(dg_restoring *r, dg_archive *archive)
{
    dg_archive scripts = dg_enter_group(archive, "scripts");
    for (size_t i = 0; r->has_started && i < r->spare->runtime.count; i++) {
        const saved_script saved = find_script(r, &scripts, i);
        if (!saved.is_same)
            return false;
        dg_put_word(&r->image->scripts, saved.old.data.left);
        dg_put(&r->image->scripts, saved.old.data.at, saved.old.data.left);
    }
    return true;
}

static void take_note(void *listener, dg_merge_note note, const char *variable)
{
    const saved_script *saved = listener;
    const dg_cursor path = dg_path_of(saved->part), name = dg_spelling(variable);
    if (note == DG_WOULD_BE_LOST)
        dg_lose(saved->r, path, name, "the script no longer has that variable, or a part of it");
    else
        dg_list(saved->r, note == DG_STARTED_AFRESH ? DG_AFRESH : DG_UNSURE, path, name);
}

/* As after a reload, an edited script has its paused_update before the next step. */
static bool adapt(dg_restoring *r, saved_script *saved, size_t index)
{
    dg_runtime *runtime = &r->spare->runtime;
    if (saved->is_same)
        return dg_runtime_restore_one(runtime, index, saved->old.data, r->errors);
    if ((r->rewired && !dg_update_links(r->spare, r->errors)) || !start(runtime, index, r->errors))
        return false;
    r->spare->values.retuned[saved->part->group.index] = saved->found;
    if (!saved->found)
        return true;
    dg_list(r, DG_REWRITTEN, dg_path_of(saved->part), (dg_cursor){0});
    dg_reread_outputs(r, saved->part);
    saved->old.tell = take_note;
    saved->old.listener = saved;
    return dg_merge(&runtime->sandbox, &runtime->instances[index], dg_place_of_self(index),
                    &saved->old, r->errors);
}

bool dg_adapt_scripts(dg_restoring *r, dg_archive *archive)
{
    dg_archive scripts = dg_enter_group(archive, "scripts");
    bool adapted = open_quietly(r->spare, r->errors);
    for (size_t i = 0; adapted && i < r->spare->runtime.count; i++)
        adapted = adapt(r, (saved_script[]){find_script(r, &scripts, i)}, i);
    return adapted && (!r->rewired || dg_update_links(r->spare, r->errors));
}
