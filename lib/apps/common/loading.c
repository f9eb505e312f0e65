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

dg_scene *cli_load_scene(const cli_call *call)
{
    dg_scene_def def = {0};
    dg_scene *scene = NULL;
    cli_proceed(cli_read_scene_options(call, &def) ? EXIT_OK : EXIT_BAD_INPUT);
    def.every = cli_value(call, "--every");
    cli_require(call, dg_scene_load(call->context, &def, &scene, call->errors));
    cli_note_ground(dg_scene_ground(scene));
    return CLI_OWN(call->pool, scene, dg_scene_destroy);
}

const dg_model *cli_load_model(const cli_call *call, const char *file)
{
    dg_model *model = NULL;
    cli_require(call, dg_model_load(call->context, file, &model, call->errors));
    return CLI_OWN(call->pool, model, dg_model_destroy);
}
