/* `drivegraph reconfigure`. */
#include <math.h>

#include "apps/common/command.h"
#include "apps/common/loading.h"
#include "apps/common/text.h"

/* To a nanometre, which is finer than it was solved to, and without a negative zero. */
static double rounded(double value)
{
    return rint(value * 1e9) / 1e9 + 0.0;
}

static json_t *triple(const double v[3])
{
    return json_pack("[fff]", rounded(v[0]), rounded(v[1]), rounded(v[2]));
}

static void print_posture(const cli_call *call, const dg_posture *posture)
{
    json_t *bodies = json_object(), *joints = json_object();
    const dg_body_place *place;
    const dg_joint_target *at;
    for (size_t i = 0; (place = dg_posture_body(posture, i)); i++) {
        double angles[3];
        dg_rotation_to_angles(place->pose + 3, angles);
        json_object_set_new(
            bodies, place->body,
            json_pack("{so so}", "position", triple(place->pose), "rpy", triple(angles)));
    }
    for (size_t i = 0; (at = dg_posture_coordinate(posture, i)); i++)
        json_object_set_new(
            joints, cli_format(call->pool, "%s%s", at->joint, at->coordinate ? ".angle" : ""),
            json_real(rounded(at->value)));
    json_t *root = json_pack("{so so sf}", "bodies", bodies, "joints", joints, "max_violation",
                             dg_posture_describe(posture)->max_violation);
    cli_dump_json(call->pool, root, 15);
}

static int read_targets(const cli_call *call, const dg_model *model, dg_posture_def *def)
{
    dg_joint_target *targets = CLI_NEW(call->pool, dg_joint_target, call->options.count);
    dg_status status = DG_OK;
    def->targets = targets;
    CLI_EACH_OPTION (given, call) {
        dg_setting setting;
        if (!g_str_equal(given->option->name, "--joint"))
            continue;
        if (!cli_read_setting(call, given, &setting))
            return EXIT_BAD_INPUT;
        const dg_status read =
            dg_joint_target_parse(model, &setting, &targets[def->target_count++], call->errors);
        status = status == DG_OK ? read : status;
    }
    return cli_report(call, status);
}

static int read_request(const cli_call *call, const dg_model *model, dg_posture_def *def)
{
    const char *text = cli_value(call, "--iterations");
    double extra = 0;
    if (text &&
        !(cli_parse_number(text, &extra) && extra >= 0 && extra <= 1e9 && extra == rint(extra)))
        return cli_complain(EXIT_BAD_INPUT, "--iterations: got '%s'; expected a count", text);
    *def = (dg_posture_def){.size = sizeof *def,
                            .reference = cli_value(call, "--reference"),
                            .extra_iterations = (uint32_t)extra,
                            .respect_ground = cli_value(call, "--ground") != NULL};
    return read_targets(call, model, def);
}

/* A scene's vehicle is posed where it starts, and a graph's in the graph's own frame. */
static int reconfigure(cli_call *call)
{
    dg_scene *scene = NULL;
    dg_posture_def def = {0};
    int exit_status = cli_load_scene(call, &scene);
    if (exit_status != EXIT_OK)
        return exit_status;
    const dg_entrant *first = dg_scene_entrant(scene, 0);
    if ((exit_status = read_request(call, first->model, &def)) != EXIT_OK)
        return exit_status;
    if ((def.respect_ground || !dg_scene_describe(scene)->is_graph) &&
        (exit_status = cli_report(call, dg_scene_start(scene, call->errors))) != EXIT_OK)
        return exit_status;

    dg_posture *posture = NULL;
    const dg_status status = dg_posture_compute(first->vehicle, &def, &posture, call->errors);
    CLI_OWN(call->pool, posture, dg_posture_destroy);
    if (status == DG_OK)
        print_posture(call, posture);
    return cli_report(call, status);
}

const cli_command cli_reconfigure = {
    .name = "reconfigure",
    .operand = "GRAPH|SCENE",
    .summary = "Poses jointed bodies without simulating, and prints them as JSON",
    .options =
        (const cli_option[]){
            {"--joint", "NAME=VALUE",
             "A target; NAME.angle is a cylindrical joint's second; repeats", NULL},
            {"--reference", "BODY", "The body that stays put [the chassis]", NULL},
            {"--ground", NULL, "Stands it on the ground first, and keeps it out of that", NULL},
            {"--iterations", "COUNT", "How many more it may take, for a long way", NULL},
            CLI_SET_OPTION,
            {0}},
    .examples = "  drivegraph reconfigure loader.xml --reference front \\\n"
                "      --joint waist=30deg --joint lift=0.4\n",
    .run = reconfigure};
