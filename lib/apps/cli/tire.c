/* `drivegraph tire`: a tyre file's steady forces, at given points or along a sweep. */
#include "apps/cli/cli.h"
#include "base/number.h"
#include "formats/table/columns.h"

#define INPUTS 4
#define FORCES 3
#define SWEEP_STEPS 50 /* on each side of zero */

static bool read_points(const cli_call *call, const char *file, dg_columns *points)
{
    static const char *const headings[INPUTS] = {"Fz", "kappa", "alpha", "gamma"};
    static const char *const symbols[INPUTS] = {"N", "", "rad", "rad"};
    dg_unit units[INPUTS];
    for (size_t i = 0; i < INPUTS; i++)
        dg_unit_parse(symbols[i], &units[i], NULL);
    const dg_sources sources = cli_sources(call);
    dg_reader reader = {.pool = call->pool, .errors = call->errors, .sources = &sources};
    const dg_column_choice choice = {INPUTS, headings, units};
    return dg_columns_pick(&reader, file, DG_NOWHERE, &choice, points);
}

/* Pure slip at the nominal load: kappa from -1 to 1, then alpha from -0.5 to 0.5 rad. */
static dg_columns sweep(dg_pool *pool, double load)
{
    const size_t count = 2 * (2 * (size_t)SWEEP_STEPS + 1);
    const dg_columns points = {NULL, dg_array_new(pool, INPUTS * count), DG_NEW(pool, int, count)};
    double *point = points.rows->numbers;
    for (int axis = 1; axis <= 2; axis++)
        for (int step = -SWEEP_STEPS; step <= SWEEP_STEPS; step++, point += INPUTS) {
            point[0] = load;
            point[axis] = (double)step / (axis * SWEEP_STEPS);
        }
    return points;
}

/* NULL, with an error at the point's line, if the formula fails at one. */
static const double *evaluate(const cli_call *call, const dg_tire *tire, const dg_columns *points)
{
    const size_t count = points->rows->count / INPUTS;
    double *forces = DG_NEW(call->pool, double, FORCES *count);
    bool noted = false;
    for (size_t i = 0; i < count; i++) {
        const double *p = &points->rows->numbers[INPUTS * i];
        dg_errors errors = {0};
        if (dg_tire_forces(tire, p[0], p[1], p[2], p[3], &forces[FORCES * i], &errors) != DG_OK) {
            dg_errors_move(call->errors, &errors, (dg_where){points->path, points->lines[i]});
            return NULL;
        }
        if (p[0] < 0 && !noted)
            cli_print(stderr, "%s: note: a negative Fz, as on line %d, gives no force\n",
                      points->path, points->lines[i]);
        noted |= p[0] < 0;
    }
    return forces;
}

static int print_rows(const cli_call *call, const dg_array *points, const double *forces)
{
    cli_output output;
    const int opened = cli_open(call->pool, &output, cli_value(call, "--output"));
    if (opened != EXIT_OK)
        return opened;
    fputs("Fz,kappa,alpha,gamma,Fx,Fy,Mz\n", output.stream);
    for (size_t i = 0; i < points->count / INPUTS; i++) {
        for (size_t k = 0; k < INPUTS; k++)
            fprintf(output.stream, "%s,", dg_exact(points->numbers[INPUTS * i + k]).text);
        for (size_t k = 0; k < FORCES; k++)
            fprintf(output.stream, "%s%c", dg_exact(forces[FORCES * i + k]).text,
                    k + 1 < FORCES ? ',' : '\n');
    }
    return cli_close(&output);
}

static void destroy_tire(void *tire)
{
    dg_tire_destroy(tire);
}

static int print_forces(cli_call *call)
{
    dg_tire *tire = NULL;
    void **owned = dg_pool_adopt(call->pool, destroy_tire);
    const dg_status status = dg_tire_load(call->context, call->operand, &tire, call->errors);
    *owned = tire;
    if (status != DG_OK)
        return cli_report(call, status);
    const dg_error *note;
    for (size_t i = 0; (note = dg_tire_note(tire, i)); i++)
        cli_note(NULL, note);

    const char *file = cli_value(call, "--points");
    dg_columns points;
    if (!file)
        points = sweep(call->pool, dg_tire_describe(tire)->nominal_load);
    else if (!read_points(call, file, &points))
        return cli_report(call, DG_BAD_INPUT);
    const double *forces = evaluate(call, tire, &points);
    return forces ? print_rows(call, points.rows, forces) : cli_report(call, DG_BAD_INPUT);
}

const cli_command cli_tire = {
    .name = "tire",
    .operand = "FILE.tir",
    .summary = "Prints a Magic Formula tyre's steady forces as CSV",
    .options =
        (const cli_option[]){
            {"--points", "CSV", "Columns Fz,kappa,alpha,gamma; without it, a sweep of each slip",
             NULL},
            {"--output", "FILE", "Writes there instead of to standard output", "-o"},
            {0}},
    .examples = "  drivegraph tire sedan_205_55r16.tir\n"
                "  printf 'Fz,kappa,alpha,gamma\\n4000,0.1,0,0\\n' >points.csv\n"
                "  drivegraph tire sedan_205_55r16.tir --points points.csv\n",
    .run = print_forces};
