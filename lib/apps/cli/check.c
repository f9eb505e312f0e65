/* `drivegraph check`. */
#include "apps/common/command.h"
#include "apps/common/text.h"

/* With --strict, any of them ends the command. */
static void print_warnings(const cli_call *call, dg_errors *warnings)
{
    const bool strict = cli_value(call, "--strict");
    CLI_ENUMERATE (warning, dg_errors_at, warnings)
        dg_errors_add(call->errors, warning->file, warning->line,
                      cli_format(call->pool, "%s%s", strict ? "" : "warning: ", warning->message));
    cli_require(call, strict && dg_errors_at(warnings, 0) ? DG_BAD_INPUT : DG_OK);
}

static void print_valid_graph(const cli_call *call, const dg_model *model)
{
    size_t components = 0, interfaces = 0;
    while (dg_model_component(model, components))
        components++;
    while (dg_model_interface(model, interfaces))
        interfaces++;
    cli_print(stdout, "%s: a valid graph, with %s and %s\n", call->operand,
              cli_counted(call->pool, components, "component"),
              cli_counted(call->pool, interfaces, "interface"));
}

/* A graph by itself need not be able to run: it may be an assembly. */
static int check(cli_call *call)
{
    dg_errors *warnings = CLI_OWN(call->pool, cli_allocated(dg_errors_create()), dg_errors_destroy);
    const bool is_alone = cli_has_extension(call->operand, ".xml") && !cli_value(call, "--set");
    dg_scene *scene = is_alone ? NULL : cli_load_scene(call);
    const dg_model *model =
        is_alone ? cli_load_model(call, call->operand) : dg_scene_entrant(scene, 0)->model;
    cli_require(call, is_alone ? dg_model_lint(model, warnings, call->errors)
                               : dg_scene_lint(scene, warnings, call->errors));
    if (dg_scene_world(scene)) /* whether things start inside each other is known only then */
        cli_require(call, dg_scene_start(scene, call->errors));
    print_warnings(call, warnings);
    const dg_scene_info *info = dg_scene_describe(scene);
    if (is_alone || info->is_graph)
        print_valid_graph(call, model);
    else
        cli_print(stdout, "%s: a valid scene, with %s for %g s at %g Hz\n", call->operand,
                  cli_counted(call->pool, info->vehicle_count, "vehicle"), info->duration,
                  info->rate);
    return EXIT_OK;
}

const cli_command cli_check = {
    .name = "check",
    .operand = "SCENE|GRAPH",
    .summary = "Reports every mistake in a file, and warns of likely ones",
    .options = (const cli_option[]){{"--strict", NULL, "Makes a warning an error", NULL},
                                    CLI_SET_OPTION,
                                    {0}},
    .examples = "  drivegraph check awd_8x8.xml --strict\n"
                "  drivegraph new my_truck\n"
                "  drivegraph check my_truck/drive.yaml\n",
    .run = check};
