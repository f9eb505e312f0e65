/* `drivegraph curves`. Every figure is measured on the model itself: engines and converters on a
 * dynamometer, and the whole vehicle on a rolling road. */
#include "apps/cli/curves.h"

#include <math.h>

#include "base/geometry.h"
#include "base/map.h"

#define RATE 60
#define MAX_GEARS 24
#define PRINTED_ROWS 25
/* On the rolling road the chassis is this much heavier, and gravity this much weaker. */
#define BALLAST 1e6

typedef struct bench {
    const cli_call *call;
    const char *graph;
    dg_context *context;
    dg_model *model;
    dg_vehicle *vehicle;
} bench;

static double get(const dg_model *model, const dg_vehicle *vehicle, const char *path)
{
    const dg_field *field = NULL;
    double value = NAN;
    dg_model_find(model, path, &field, NULL);
    dg_get(vehicle, field, &value);
    return value;
}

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

static bool offer_graph(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)path;
    const bench *b = user;
    *bytes = b->graph;
    *size = strlen(b->graph);
    return true;
}

static void close_bench(void *object)
{
    bench *b = object;
    dg_vehicle_destroy(b->vehicle);
    dg_model_destroy(b->model);
    dg_context_destroy(b->context);
}

/* A copy of the component named `part`, with a dynamometer named after each of its shafts. */
static bench *open_bench(const cli_call *call, const dg_vehicle *vehicle, const dg_group *group)
{
    const char *values = "", *rigs = "";
    const dg_field *field;
    for (size_t i = 0; (field = dg_group_field(group, i)); i++) {
        const dg_field_info *info = dg_field_describe(field);
        if (info->role == DG_PARAMETER)
            values = dg_format(call->pool, "%s %s='%s'", values, info->name,
                               cli_text_of(call->pool, vehicle, field));
        if (info->type == DG_SHAFT)
            rigs = dg_format(
                call->pool,
                "%s<dynamometer name='%s'/><connections name='c'><connect from='%s.shaft' "
                "to='part.%s'/></connections>",
                rigs, info->name, info->name, info->name);
    }
    bench *b = DG_NEW(call->pool, bench, 1);
    *dg_pool_adopt(call->pool, close_bench) = b;
    b->call = call;
    b->graph = dg_format(call->pool, "<graph><%s name='part'%s/>%s</graph>",
                         dg_group_describe(group)->type, values, rigs);
    const dg_context_def def = {.size = sizeof def, .read = offer_graph, .user = b};
    const bool made = dg_context_create(&def, &b->context, call->errors) == DG_OK &&
                      dg_model_load(b->context, "bench.xml", &b->model, call->errors) == DG_OK &&
                      dg_vehicle_create(b->model, &b->vehicle, call->errors) == DG_OK;
    return made ? b : NULL;
}

static double read_bench(const bench *b, const char *path)
{
    return get(b->model, b->vehicle, path);
}

static void set_bench(const bench *b, const char *path, double value, const char *unit)
{
    set(b->vehicle, path, dg_format(b->call->pool, "%.17g %s", value, unit));
}

static double torque_at(const bench *b, double rpm, double throttle)
{
    dg_vehicle_reset(b->vehicle);
    set_bench(b, "shaft.speed", rpm, "rpm");
    set_bench(b, "part.throttle", throttle, "");
    return run_for(b->call, b->vehicle, 1.0 / RATE) ? read_bench(b, "part.torque") : NAN;
}

/* 1, 2 or 5 times a power of ten, that divides `span` into at most so many rows. */
static double round_step(double span, double rows)
{
    const double rough = span / rows, decade = pow(10, floor(log10(rough)));
    return decade * (rough / decade > 5 ? 10 : rough / decade > 2 ? 5 : 2);
}

/* Where the drive ends; for a curve that never does, a speed that covers what varies. */
static double top_rpm(const bench *b)
{
    double rpm = 500;
    const double flat = torque_at(b, 1e5, 1);
    while (rpm < 20000 && torque_at(b, rpm, 1) > 0 && fabs(torque_at(b, rpm, 1) - flat) > 1e-6)
        rpm += 100;
    return dg_max(rpm, 1000);
}

static cli_curve measure_source(const bench *b, bool electric, double rows)
{
    const double top = top_rpm(b), step = round_step(top, rows);
    const double first = electric ? 0 : floor(read_bench(b, "part.idle_rpm") / step + 1) * step;
    cli_curve curve = {0};
    for (int row = 0; row < 2 * rows && first + (row - 1) * step < top; row++) {
        const double rpm = first + row * step, torque = torque_at(b, rpm, 1);
        *DG_PUSH(b->call->pool, curve) = (cli_curve_point){
            rpm, torque, torque * rpm * DG_RPM + 0.0, 0 - torque_at(b, rpm, electric ? -1 : 0)};
    }
    return curve;
}

cli_curve cli_measure_curve(const cli_call *call, const dg_vehicle *vehicle, const dg_group *group,
                            int rows)
{
    const char *type = dg_group_describe(group)->type;
    const bool electric = dg_same(type, "electric_motor");
    const bench *b = electric || dg_same(type, "engine") ? open_bench(call, vehicle, group) : NULL;
    return b ? measure_source(b, electric, rows) : (cli_curve){0};
}

static void print_source(const bench *b, const char *path, bool electric)
{
    const cli_curve curve = measure_source(b, electric, PRINTED_ROWS);
    printf("\n%s, at full and at %s throttle\n%10s %14s %12s %14s\n", path,
           electric ? "reversed" : "closed", "rpm", "torque, N*m", "power, kW", "braking, N*m");
    DG_EACH (cli_curve_point, point, curve)
        printf("%10.0f %14.1f %12.1f %14.1f\n", point->rpm, point->torque, point->power / 1000,
               point->braking);
}

static void print_converter(const bench *b, const char *path)
{
    static const double ratios[] = {0,   0.1, 0.2,  0.3, 0.4,  0.5, 0.6,
                                    0.7, 0.8, 0.85, 0.9, 0.95, 0.98};
    const double rpm = read_bench(b, "part.stall_rpm");
    printf("\n%s, with its input at %g rpm\n%12s %14s %13s %11s\n", path, rpm, "speed ratio",
           "absorbed, N*m", "torque ratio", "efficiency");
    for (size_t i = 0; i < DG_COUNT(ratios); i++) {
        dg_vehicle_reset(b->vehicle);
        set_bench(b, "input.speed", rpm, "rpm");
        set_bench(b, "output.speed", ratios[i] * rpm, "rpm");
        run_for(b->call, b->vehicle, 1.0 / RATE);
        const double absorbed = read_bench(b, "part.input_torque");
        const double gain = absorbed > 0 ? read_bench(b, "part.torque") / absorbed : 1;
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
    dg_map benches; /* the first component to have had each, by its graph */
} road;

static const char *path_in(const road *r, const char *component, const char *field)
{
    return dg_format(r->call->pool, "%s.%s", component, field);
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
               dg_format(r->call->pool, "%.17g", BALLAST * get(r->model, r->vehicle, mass))) &&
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
    set(r->vehicle, "vehicle_control.gear_selection", dg_format(r->call->pool, "%zu", gear));
    if (dg_vehicle_start(r->vehicle, &rolling, r->call->errors) != DG_OK ||
        !run_for(r->call, r->vehicle, 3))
        return NAN;
    return get(r->model, r->vehicle, path_in(r, r->chassis, "ax")) *
           get(r->model, r->vehicle, path_in(r, r->chassis, "mass"));
}

static void print_tractive_force(road *r)
{
    if (!strap_down(r)) {
        printf("\nFor tractive force, the graph needs wheels, vehicle_control.throttle, and no "
               "wires to the "
               "chassis's mass or the gearbox's mode.\n");
        return;
    }
    printf("\nTractive force at full throttle, kN, before drag and the limit of grip\n%8s", "km/h");
    for (size_t gear = 1; gear <= r->gears; gear++)
        printf(" %8s", r->gearbox ? dg_format(r->call->pool, "gear %zu", gear) : "force");
    bool pulls = true;
    for (int kmh = 0; kmh <= 300 && (pulls || kmh < 30); kmh += kmh < 20 ? 5 : 10) {
        pulls = false;
        printf("\n%8d", kmh);
        for (size_t gear = 1; gear <= r->gears; gear++) {
            const double force = pull_at(r, gear, kmh / 3.6) / 1000;
            printf(" %8s", force > 0.005 ? dg_format(r->call->pool, "%.2f", force) : "-");
            pulls |= force > 0.005;
        }
    }
    putchar('\n');
}

static void print_component(road *r, const dg_group *group, size_t *printed)
{
    const dg_group_info *info = dg_group_describe(group);
    const bool electric = dg_same(info->type, "electric_motor"),
               converter = dg_same(info->type, "torque_converter");
    if (dg_same(info->type, "chassis"))
        r->chassis = info->path;
    const bench *b = electric || converter || dg_same(info->type, "engine")
                         ? open_bench(r->call, r->vehicle, group)
                         : NULL;
    if (!b)
        return;
    const char *twin = dg_map_get(&r->benches, b->graph);
    if (twin)
        printf("%s is the same as %s\n", info->path, twin);
    else if (converter)
        print_converter(b, info->path);
    else
        print_source(b, info->path, electric);
    dg_map_put(r->call->pool, &r->benches, b->graph, (void *)(twin ? twin : info->path));
    ++*printed;
}

static int curves(cli_call *call)
{
    dg_scene *scene = NULL;
    int exit_status = cli_load_scene(call, &scene);
    if (exit_status == EXIT_OK && !dg_scene_describe(scene)->is_graph)
        return cli_complain(EXIT_BAD_INPUT, "'%s' is a scene; expected a graph", call->operand);
    if (exit_status == EXIT_OK)
        exit_status = cli_report(call, dg_scene_start(scene, call->errors));
    if (exit_status != EXIT_OK)
        return exit_status;

    const dg_entrant *entrant = dg_scene_entrant(scene, 0);
    road r = {.call = call, .model = entrant->model, .vehicle = entrant->vehicle, .gears = 1};
    const dg_group *group = cli_find_drive(call->pool, r.model, "transmission");
    r.gearbox = group ? dg_group_describe(group)->path : NULL;
    size_t printed = 0;
    cli_print(stdout, "%s\n", dg_model_describe(r.model)->label);
    for (size_t i = 0; (group = dg_model_component(r.model, i)); i++)
        print_component(&r, group, &printed);
    if (!printed && !dg_errors_at(call->errors, 0))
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
