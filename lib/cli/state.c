#include "cli/state.h"

/* The state that is loaded may be replaced by the one that is saved, but by nothing else. */
static bool check_names(const cli_call *call)
{
    static const char *const states[] = {"--load-state", "--save-state"};
    static const char *const others[] = {"--output", "--report"};
    for (size_t i = 0; i < DG_COUNT(states); i++)
        for (size_t k = 0; k < DG_COUNT(others); k++) {
            const char *state = cli_value(call, states[i]), *other = cli_value(call, others[k]);
            if (state && (dg_same(state, "-") || (other && dg_same(state, other)))) {
                cli_complain(EXIT_BAD_INPUT, "%s needs a file of its own, as in run.state",
                             states[i]);
                return false;
            }
        }
    return true;
}

int cli_begin_scene(const cli_call *call, dg_scene *scene)
{
    const char *file = cli_value(call, "--load-state");
    if (!check_names(call))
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

bool cli_open_state(const cli_call *call, cli_output *output)
{
    const char *file = cli_value(call, "--save-state");
    *output = (cli_output){0};
    if (!file || cli_open(call->pool, output, file))
        return true;
    output->stream = NULL;
    return false;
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
    else
        cli_discard(output);
    dg_snapshot_destroy(snapshot);
    return encoded ? cli_close(output) : !scene;
}
