/* `drivegraph curves`. Every figure is measured on the model itself: engines and converters on a
 * dynamometer, and the whole vehicle on a rolling road. */
#include <math.h>

#include "apps/common/command.h"
#include "apps/common/dynamometer.h"
#include "apps/common/fields.h"

#define RATE 60
#define MAX_GEARS 24
#define PRINTED_ROWS 25
/* On the rolling road the chassis is this much heavier, and gravity this much weaker. */
#define BALLAST 1e6

static bool set(dg_vehicle *vehicle, const char *path, const char *value)
{
    return dg_vehicle_apply(vehicle, &(dg_setting){path, value, NULL, 0}, 1, NULL) == DG_OK;
}

static bool run_for(const cli_call *call, dg_vehicle *vehicle, double seconds)
{
    for (int i = 0; i < seconds * RATE; i++)
        if (dg_vehicle_step(vehicle, 1.0 / RATE, call->errors) != DG_OK)
            return false;
    return true;
}

/* ---- One component, between dynamometers ---- */

static void print_source(const cli_bench *b, const char *path, bool electric)
{
    const GArray *curve = cli_measure_curve(b, PRINTED_ROWS);
    printf("\n%s, at full and at %s throttle\n%10s %14s %12s %14s\n", path,
           electric ? "reversed" : "closed", "rpm", "torque, N*m", "power, kW", "braking, N*m");
    CLI_EACH (cli_curve_point, point, curve)
        printf("%10.0f %14.1f %12.1f %14.1f\n", point->rpm, point->torque, point->power / 1000,
               point->braking);
}

static void print_converter(const cli_bench *b, const char *path)
{
    static const double ratios[] = {0,   0.1, 0.2,  0.3, 0.4,  0.5, 0.6,
                                    0.7, 0.8, 0.85, 0.9, 0.95, 0.98};
    const double rpm = cli_read_bench(b, "part.stall_rpm");
    printf("\n%s, with its input at %g rpm\n%12s %14s %13s %11s\n", path, rpm, "speed ratio",
           "absorbed, N*m", "torque ratio", "efficiency");
    for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++) {
        cli_set_bench(b, "input.speed", rpm, "rpm");
        cli_set_bench(b, "output.speed", ratios[i] * rpm, "rpm");
        cli_run_bench(b);
        const double absorbed = cli_read_bench(b, "part.input_torque");
        const double gain = absorbed > 0 ? cli_read_bench(b, "part.torque") / absorbed : 1;
        printf("%12.2f %14.1f %13.2f %11.2f\n", ratios[i], absorbed, gain, gain * ratios[i]);
    }
}

/* ---- The whole vehicle, on a rolling road ---- */

typedef struct road {
    const cli_call *call;
    const dg_model *model;
    dg_vehicle *vehicle;
    const char *chassis, *gearbox;
    size_t gears;
    GHashTable *benches; /* the first component to have had each, by its graph */
} road;

static const char *path_in(const road *r, const char *component, const char *field)
{
    return cli_format(r->call->pool, "%s.%s", component, field);
}

/* Makes it too heavy to change speed, on tyres that cannot spin, in the gear that is selected. */
static bool strap_down(road *r)
{
    const dg_field *ratios = NULL;
    const char *mass = path_in(r, r->chassis, "mass");
    if (r->gearbox) {
        dg_model_find(r->model, path_in(r, r->gearbox, "gear_ratios"), &ratios, NULL);
        dg_get_numbers(r->vehicle, ratios, NULL, 0, &r->gears);
        r->gears = r->gears < MAX_GEARS ? r->gears : MAX_GEARS;
    }
    dg_vehicle_set_gravity(r->vehicle, 9.81 / BALLAST);
    return set(r->vehicle, mass,
               cli_format(r->call->pool, "%.17g", BALLAST * cli_get(r->model, r->vehicle, mass))) &&
           set(r->vehicle, path_in(r, r->chassis, "inertia"), "1e15 1e15 1e15") &&
           set(r->vehicle, path_in(r, r->chassis, "drag_area"), "0") &&
           set(r->vehicle, "**.rolling_resistance", "0") &&
           set(r->vehicle, "**.tire_type", "coulomb") && set(r->vehicle, "**.friction", "1000") &&
           set(r->vehicle, "vehicle_control.throttle", "1") &&
           (!r->gearbox || set(r->vehicle, path_in(r, r->gearbox, "mode"), "manual"));
}

static double pull_at(const road *r, size_t gear, double speed)
{
    const dg_placement rolling = {.size = sizeof rolling, .speed = speed};
    dg_vehicle_reset(r->vehicle);
    set(r->vehicle, "vehicle_control.gear_selection", cli_format(r->call->pool, "%zu", gear));
    if (dg_vehicle_start(r->vehicle, &rolling, r->call->errors) != DG_OK ||
        !run_for(r->call, r->vehicle, 3))
        return NAN;
    return cli_get(r->model, r->vehicle, path_in(r, r->chassis, "ax")) *
           cli_get(r->model, r->vehicle, path_in(r, r->chassis, "mass"));
}

static void print_tractive_force(road *r)
{
    if (!strap_down(r)) {
        printf("\nFor tractive force, the graph needs wheels, vehicle_control.throttle, no seal, "
               "and no wires to the chassis's mass or the gearbox's mode.\n");
        return;
    }
    printf("\nTractive force at full throttle, kN, before drag and the limit of grip\n%8s", "km/h");
    for (size_t gear = 1; gear <= r->gears; gear++)
        printf(" %8s", r->gearbox ? cli_format(r->call->pool, "gear %zu", gear) : "force");
    bool pulls = true;
    for (int kmh = 0; kmh <= 300 && (pulls || kmh < 30); kmh += kmh < 20 ? 5 : 10) {
        pulls = false;
        printf("\n%8d", kmh);
        for (size_t gear = 1; gear <= r->gears; gear++) {
            const double force = pull_at(r, gear, kmh / 3.6) / 1000;
            printf(" %8s", force > 0.005 ? cli_format(r->call->pool, "%.2f", force) : "-");
            pulls |= force > 0.005;
        }
    }
    putchar('\n');
}

static void print_component(road *r, const dg_group *group)
{
    const dg_group_info *info = dg_group_describe(group);
    const bool electric = g_str_equal(info->type, "electric_motor"),
               converter = g_str_equal(info->type, "torque_converter");
    if (g_str_equal(info->type, "chassis"))
        r->chassis = info->path;
    const cli_bench *b = converter || cli_has_curve(group)
                             ? cli_open_bench(r->call->pool, r->vehicle, group, r->call->errors)
                             : NULL;
    if (!b)
        return;
    const char *twin = g_hash_table_lookup(r->benches, b->graph);
    if (twin)
        printf("%s is the same as %s\n", info->path, twin);
    else if (converter)
        print_converter(b, info->path);
    else
        print_source(b, info->path, electric);
    g_hash_table_insert(r->benches, (char *)b->graph, (char *)(twin ? twin : info->path));
}

static int curves(cli_call *call)
{
    dg_scene *scene = cli_load_scene(call);
    if (!dg_scene_describe(scene)->is_graph)
        cli_refuse("'%s' is a scene; expected a graph", call->operand);
    cli_require(call, dg_scene_start(scene, call->errors));

    const dg_entrant *entrant = dg_scene_entrant(scene, 0);
    road r = {.call = call, .model = entrant->model, .vehicle = entrant->vehicle, .gears = 1};
    const dg_group *gearbox = cli_find_drive(call->pool, r.model, "transmission");
    r.gearbox = gearbox ? dg_group_describe(gearbox)->path : NULL;
    r.benches = cli_table(call->pool);
    cli_print(stdout, "%s\n", dg_model_describe(r.model)->label);
    CLI_ENUMERATE (group, dg_model_component, r.model)
        print_component(&r, group);
    if (!g_hash_table_size(r.benches) && !dg_errors_at(call->errors, 0))
        return cli_complain(EXIT_FAILED, "the graph has no engine, motor or torque converter");
    if (r.chassis)
        print_tractive_force(&r);
    return cli_report(call, dg_errors_at(call->errors, 0) ? DG_FAILED : DG_OK);
}

const cli_command cli_curves = {.name = "curves",
                                .operand = "GRAPH",
                                .summary =
                                    "Prints engine and converter curves, and the pull in each gear",
                                .options = (const cli_option[]){CLI_SET_OPTION, {0}},
                                .examples = "  drivegraph curves awd_8x8.xml \\\n"
                                            "      --set differentials_tuning.gear_ratio=8\n",
                                .run = curves};
