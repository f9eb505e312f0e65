#include "apps/common/dynamometer.h"

#include <math.h>

#include "apps/common/fields.h"

#define STEP (1.0 / 60)
#define RPM (G_PI / 30)

static void add_field(const cli_bench *b, dg_graph *graph, dg_node *part, const dg_vehicle *vehicle,
                      const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    if (info->role == DG_PARAMETER)
        dg_graph_set(graph, part, info->name, cli_text_of(b->pool, vehicle, field), b->errors);
    if (info->type != DG_SHAFT)
        return;
    dg_graph_add(graph, NULL, "dynamometer", info->name, NULL, b->errors);
    dg_graph_connect(graph, "shafts", cli_format(b->pool, "%s.shaft", info->name),
                     cli_format(b->pool, "part.%s", info->name), NULL, b->errors);
}

cli_bench *cli_open_bench(cli_pool *pool, const dg_vehicle *vehicle, const dg_group *group,
                          dg_errors *errors)
{
    cli_bench *b = CLI_NEW(pool, cli_bench, 1);
    *b = (cli_bench){.pool = pool, .errors = errors};
    dg_graph *graph = NULL;
    dg_node *part = NULL;
    size_t length = 0;
    dg_graph_create("bench", &graph, errors);
    CLI_OWN(pool, cli_allocated(graph), dg_graph_destroy);
    dg_graph_add(graph, NULL, dg_group_describe(group)->type, "part", &part, errors);
    CLI_ENUMERATE (field, dg_group_field, group)
        add_field(b, graph, part, vehicle, field);

    dg_graph_get_xml(graph, NULL, 0, &length, errors);
    char *xml = CLI_NEW(pool, char, length + 1);
    dg_graph_get_xml(graph, xml, length + 1, NULL, errors);
    b->graph = xml;
    if (dg_graph_compile(graph, NULL, NULL, &b->model, errors) != DG_OK)
        return NULL;
    CLI_OWN(pool, b->model, dg_model_destroy);
    dg_vehicle_create(b->model, &b->vehicle, errors);
    return CLI_OWN(pool, b->vehicle, dg_vehicle_destroy) ? b : NULL;
}

void cli_set_bench(const cli_bench *b, const char *path, double value, const char *unit)
{
    const dg_setting setting = {path, cli_format(b->pool, "%.17g %s", value, unit), NULL, 0};
    dg_vehicle_reset(b->vehicle);
    dg_vehicle_apply(b->vehicle, &setting, 1, NULL);
}

bool cli_run_bench(const cli_bench *b)
{
    return dg_vehicle_step(b->vehicle, STEP, b->errors) == DG_OK;
}

double cli_read_bench(const cli_bench *b, const char *path)
{
    return cli_get(b->model, b->vehicle, path);
}

static double torque_at(const cli_bench *b, double rpm, double throttle)
{
    cli_set_bench(b, "shaft.speed", rpm, "rpm");
    cli_set_bench(b, "part.throttle", throttle, "");
    return cli_run_bench(b) ? cli_read_bench(b, "part.torque") : NAN;
}

/* 1, 2 or 5 times a power of ten, that divides `span` into at most so many rows. */
static double round_step(double span, double rows)
{
    const double rough = span / rows, decade = pow(10, floor(log10(rough)));
    return decade * (rough / decade > 5 ? 10 : rough / decade > 2 ? 5 : 2);
}

/* Where the drive ends; for a curve that never does, a speed that covers what varies. */
static double top_rpm(const cli_bench *b)
{
    double rpm = 500;
    const double flat = torque_at(b, 1e5, 1);
    while (rpm < 20000 && torque_at(b, rpm, 1) > 0 && fabs(torque_at(b, rpm, 1) - flat) > 1e-6)
        rpm += 100;
    return MAX(rpm, 1000);
}

bool cli_has_curve(const dg_group *group)
{
    const char *type = dg_group_describe(group)->type;
    return g_str_equal(type, "engine") || g_str_equal(type, "electric_motor");
}

GArray *cli_measure_curve(const cli_bench *b, double rows)
{
    const bool electric = cli_component(b->model, "electric_motor");
    const double top = top_rpm(b), step = round_step(top, rows);
    const double first = electric ? 0 : floor(cli_read_bench(b, "part.idle_rpm") / step + 1) * step;
    GArray *curve = CLI_ARRAY(b->pool, cli_curve_point);
    for (int row = 0; row < 2 * rows && first + (row - 1) * step < top; row++) {
        const double rpm = first + row * step, torque = torque_at(b, rpm, 1);
        *CLI_PUSH(curve, cli_curve_point) = (cli_curve_point){
            rpm, torque, torque * rpm * RPM + 0.0, 0 - torque_at(b, rpm, electric ? -1 : 0)};
    }
    return curve;
}
