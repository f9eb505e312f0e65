#include "apps/cli/state.h"

static const char *file_of(const cli_call *call, const char *option)
{
    const char *file = cli_value(call, option);
    if (file && g_str_equal(file, "-"))
        cli_refuse("%s needs a file of its own, as in run.state", option);
    return file;
}

static dg_snapshot *new_snapshot(void)
{
    dg_snapshot *snapshot = NULL;
    dg_snapshot_create(&snapshot, NULL);
    return cli_allocated(snapshot);
}

static void print_notes(const dg_scene *scene, const char *file)
{
    const bool is_fleet = dg_scene_describe(scene)->vehicle_count > 1;
    CLI_ENUMERATE (entrant, dg_scene_entrant, scene)
        CLI_ENUMERATE (note, dg_restore_note, entrant->vehicle)
            cli_print(stderr, "%s: note: %s%s%s\n", file, is_fleet ? entrant->id : "",
                      is_fleet ? ": " : "", note->message);
}

static void restore(const cli_call *call, dg_scene *scene, const char *file)
{
    g_autoptr(dg_snapshot) snapshot = new_snapshot();
    const dg_scene_info *info = dg_scene_describe(scene);
    cli_require(call, dg_snapshot_read(snapshot, file, call->errors));
    cli_require(call, dg_scene_restore(scene, snapshot, call->errors));
    print_notes(scene, file);
    if (info->finished)
        cli_complain(0, "warning: %s is from %g s, where the scene ends; --duration counts from 0",
                     file, info->time);
}

void cli_begin_scene(const cli_call *call, dg_scene *scene, cli_output *state)
{
    const char *loaded = file_of(call, "--load-state"), *saved = file_of(call, "--save-state");
    if (loaded)
        restore(call, scene, loaded);
    else
        cli_require(call, dg_scene_start(scene, call->errors));
    if (saved)
        cli_proceed(cli_open(call->pool, state, saved));
    if (loaded)
        cli_note_input(loaded);
}

dg_status cli_write_state(const cli_call *call, FILE *stream, dg_scene *scene)
{
    g_autoptr(dg_snapshot) snapshot = new_snapshot();
    const void *bytes = NULL;
    size_t size = 0;
    dg_status status = dg_scene_save(scene, snapshot, call->errors);
    if (status == DG_OK)
        status = dg_snapshot_encode(snapshot, &bytes, &size, call->errors);
    if (status == DG_OK)
        fwrite(bytes, 1, size, stream);
    return status;
}
