#include "cli/state.h"

static bool check_name(const cli_call *call, const char *option)
{
    const char *file = cli_value(call, option);
    const bool is_piped = file && dg_same(file, "-");
    if (is_piped)
        cli_complain(EXIT_BAD_INPUT, "%s needs a file of its own, as in run.state", option);
    return !is_piped;
}

int cli_begin_scene(const cli_call *call, dg_scene *scene)
{
    const char *file = cli_value(call, "--load-state");
    if (!check_name(call, "--load-state") || !check_name(call, "--save-state"))
        return EXIT_BAD_INPUT;
    if (!file)
        return cli_report(call, dg_scene_start(scene, call->errors));
    dg_snapshot *snapshot = NULL;
    dg_status status = dg_snapshot_create(&snapshot, call->errors);
    if (status == DG_OK)
        status = dg_snapshot_read(snapshot, file, call->errors);
    if (status == DG_OK)
        status = dg_scene_restore(scene, snapshot, call->errors);
    dg_snapshot_destroy(snapshot);
    const dg_scene_info *info = dg_scene_describe(scene);
    if (status == DG_OK && info->finished)
        cli_complain(0, "warning: %s is from %g s, where the scene ends; --duration counts from 0",
                     file, info->time);
    return cli_report(call, status);
}

int cli_open_state(const cli_call *call, cli_output *output)
{
    const char *file = cli_value(call, "--save-state"), *loaded = cli_value(call, "--load-state");
    *output = (cli_output){0};
    const int exit_status = file ? cli_open(call->pool, output, file) : EXIT_OK;
    if (loaded)
        cli_note_input(loaded);
    return exit_status;
}

bool cli_close_state(const cli_call *call, cli_output *output, dg_scene *scene)
{
    dg_snapshot *snapshot = NULL;
    const void *bytes = NULL;
    size_t size = 0;
    if (!output->stream)
        return true;
    const bool encoded = scene && dg_snapshot_create(&snapshot, call->errors) == DG_OK &&
                         dg_scene_save(scene, snapshot, call->errors) == DG_OK &&
                         dg_snapshot_encode(snapshot, &bytes, &size, call->errors) == DG_OK;
    if (encoded)
        fwrite(bytes, 1, size, output->stream);
    const bool done = encoded ? cli_close(output) == EXIT_OK : !scene;
    cli_discard(output);
    dg_snapshot_destroy(snapshot);
    return done;
}
