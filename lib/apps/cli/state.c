#include "apps/cli/state.h"

static bool check_name(const cli_call *call, const char *option)
{
    const char *file = cli_value(call, option);
    const bool is_piped = file && g_str_equal(file, "-");
    if (is_piped)
        cli_complain(EXIT_BAD_INPUT, "%s needs a file of its own, as in run.state", option);
    return !is_piped;
}

static void print_notes(const dg_scene *scene, const char *file)
{
    const bool is_fleet = dg_scene_describe(scene)->vehicle_count > 1;
    const dg_entrant *entrant;
    const dg_error *note;
    for (size_t i = 0; (entrant = dg_scene_entrant(scene, i)); i++)
        for (size_t k = 0; (note = dg_restore_note(entrant->vehicle, k)); k++)
            cli_print(stderr, "%s: note: %s%s%s\n", file, is_fleet ? entrant->id : "",
                      is_fleet ? ": " : "", note->message);
}

int cli_begin_scene(const cli_call *call, dg_scene *scene)
{
    const char *file = cli_value(call, "--load-state");
    if (!check_name(call, "--load-state") || !check_name(call, "--save-state"))
        return EXIT_BAD_INPUT;
    if (!file)
        return cli_report(call, dg_scene_start(scene, call->errors));
    g_autoptr(dg_snapshot) snapshot = NULL;
    dg_status status = dg_snapshot_create(&snapshot, call->errors);
    if (status == DG_OK)
        status = dg_snapshot_read(snapshot, file, call->errors);
    if (status == DG_OK)
        status = dg_scene_restore(scene, snapshot, call->errors);
    const dg_scene_info *info = dg_scene_describe(scene);
    if (status == DG_OK)
        print_notes(scene, file);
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
