#include "apps/common/loading.h"

bool cli_read_scene_options(const cli_call *call, dg_scene_def *def)
{
    dg_setting *settings = CLI_NEW(call->pool, dg_setting, call->options.count);
    size_t count = 0;
    const char *log = NULL;
    CLI_EACH_OPTION (given, call) {
        if (g_str_equal(given->option->name, "--log"))
            log = cli_format(call->pool, "%s,%s", log ? log : "", given->value);
        if (g_str_equal(given->option->name, "--set") &&
            !cli_read_setting(call, given, &settings[count++]))
            return false;
    }
    *def = (dg_scene_def){.size = sizeof *def,
                          .file = call->operand,
                          .rate = cli_value(call, "--rate"),
                          .duration = cli_value(call, "--duration"),
                          .log = log,
                          .settings = settings,
                          .setting_count = count};
    return true;
}

int cli_load_scene(const cli_call *call, dg_scene **scene)
{
    dg_scene_def def;
    if (!cli_read_scene_options(call, &def))
        return EXIT_BAD_INPUT;
    def.every = cli_value(call, "--every");
    const dg_status status = dg_scene_load(call->context, &def, scene, call->errors);
    CLI_OWN(call->pool, *scene, dg_scene_destroy);
    cli_note_ground(dg_scene_ground(*scene));
    return cli_report(call, status);
}

int cli_load_model(const cli_call *call, const char *file, const dg_model **model)
{
    dg_model *loaded = NULL;
    const dg_status status = dg_model_load(call->context, file, &loaded, call->errors);
    *model = CLI_OWN(call->pool, loaded, dg_model_destroy);
    return cli_report(call, status);
}
