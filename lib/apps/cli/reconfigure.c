/* `drivegraph reconfigure`. */
#include <math.h>

#include "apps/common/command.h"
#include "apps/common/text.h"

#define MAX_ITERATIONS 1000000000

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
    CLI_ENUMERATE (place, dg_posture_body, posture) {
        double angles[3];
        dg_rotation_to_angles(place->pose + 3, angles);
        json_object_set_new(
            bodies, place->body,
            json_pack("{so so}", "position", triple(place->pose), "rpy", triple(angles)));
    }
    CLI_ENUMERATE (at, dg_posture_coordinate, posture)
        json_object_set_new(
            joints, cli_format(call->pool, "%s%s", at->joint, at->coordinate ? ".angle" : ""),
            json_real(rounded(at->value)));
    json_t *root = json_pack("{so so sf}", "bodies", bodies, "joints", joints, "max_violation",
                             dg_posture_describe(posture)->max_violation);
    cli_dump_json(call->pool, root, 15);
}

static dg_posture_def read_request(const cli_call *call, const dg_model *model)
{
    dg_joint_target *targets = CLI_NEW(call->pool, dg_joint_target, call->options.count);
    uint64_t extra = 0;
    cli_proceed(cli_read_count(call, "--iterations", 0, MAX_ITERATIONS, &extra) ? EXIT_OK
                                                                                : EXIT_BAD_INPUT);
    dg_posture_def def = {.size = sizeof def,
                          .targets = targets,
                          .reference = cli_value(call, "--reference"),
                          .extra_iterations = (uint32_t)extra,
                          .respect_ground = cli_value(call, "--ground") != NULL};
    dg_status status = DG_OK;
    CLI_EACH_OPTION (given, call) {
        dg_setting setting;
        if (!g_str_equal(given->option->name, "--joint"))
            continue;
        cli_proceed(cli_read_setting(call, given, &setting) ? EXIT_OK : EXIT_BAD_INPUT);
        const dg_status read =
            dg_joint_target_parse(model, &setting, &targets[def.target_count++], call->errors);
        status = status == DG_OK ? read : status;
    }
    cli_require(call, status);
    return def;
}

/* A scene's vehicle is posed where it starts, and a graph's in the graph's own frame. */
static int reconfigure(cli_call *call)
{
    dg_scene *scene = cli_load_scene(call);
    const dg_entrant *first = dg_scene_entrant(scene, 0);
    const dg_posture_def def = read_request(call, first->model);
    dg_posture *posture = NULL;
    if (def.respect_ground || !dg_scene_describe(scene)->is_graph)
        cli_require(call, dg_scene_start(scene, call->errors));
    cli_require(call, dg_posture_compute(first->vehicle, &def, &posture, call->errors));
    print_posture(call, CLI_OWN(call->pool, posture, dg_posture_destroy));
    return EXIT_OK;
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
