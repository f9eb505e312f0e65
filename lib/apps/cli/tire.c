/* `drivegraph tire`: a tyre file's steady forces, at given points or along a sweep. */
#include "apps/common/command.h"
#include "apps/common/output.h"
#include "apps/common/text.h"

#define INPUTS 4
#define FORCES 3
#define SWEEP_STEPS 50 /* on each side of zero */

static dg_csv_info read_points(const cli_call *call, const char *file)
{
    const dg_csv_def def = {.size = sizeof def,
                            .file = file,
                            .column_count = INPUTS,
                            .columns = (const char *const[]){"Fz", "kappa", "alpha", "gamma"},
                            .units = (const char *const[]){"N", "", "rad", "rad"}};
    dg_csv *csv = NULL;
    cli_require(call, dg_csv_load(call->context, &def, &csv, call->errors));
    return *dg_csv_describe(CLI_OWN(call->pool, csv, dg_csv_destroy));
}

/* Pure slip at the nominal load: kappa from -1 to 1, then alpha from -0.5 to 0.5 rad. */
static dg_csv_info sweep(cli_pool *pool, double load)
{
    const size_t count = 2 * (2 * (size_t)SWEEP_STEPS + 1);
    double *point = CLI_NEW(pool, double, count *INPUTS);
    const dg_csv_info points = {NULL, count, point, CLI_NEW(pool, int, count)};
    for (int axis = 1; axis <= 2; axis++)
        for (int step = -SWEEP_STEPS; step <= SWEEP_STEPS; step++, point += INPUTS) {
            point[0] = load;
            point[axis] = (double)step / (axis * SWEEP_STEPS);
        }
    return points;
}

/* NULL, with an error at the point's line, if the formula fails at one. */
static const double *evaluate(const cli_call *call, const dg_tire *tire, const dg_csv_info *points)
{
    const size_t count = points->row_count;
    double *forces = CLI_NEW(call->pool, double, count *FORCES);
    g_autoptr(dg_errors) errors = cli_allocated(dg_errors_create());
    bool noted = false;
    for (size_t i = 0; i < count; i++) {
        const double *p = &points->numbers[INPUTS * i];
        if (dg_tire_forces(tire, p[0], p[1], p[2], p[3], &forces[FORCES * i], errors) != DG_OK) {
            const dg_error *error = cli_allocated((void *)dg_errors_at(errors, 0));
            dg_errors_add(call->errors, points->file, points->lines[i], error->message);
            return NULL;
        }
        if (p[0] < 0 && !noted)
            cli_print(stderr, "%s: note: a negative Fz, as on line %d, gives no force\n",
                      points->file, points->lines[i]);
        noted |= p[0] < 0;
    }
    return forces;
}

static int print_rows(const cli_call *call, const dg_csv_info *points, const double *forces)
{
    cli_output output;
    cli_proceed(cli_open(call->pool, &output, cli_value(call, "--output")));
    fputs("Fz,kappa,alpha,gamma,Fx,Fy,Mz\n", output.stream);
    for (size_t i = 0; i < points->row_count; i++) {
        for (size_t k = 0; k < INPUTS; k++)
            fprintf(output.stream, "%s,", cli_number(points->numbers[INPUTS * i + k]).text);
        for (size_t k = 0; k < FORCES; k++)
            fprintf(output.stream, "%s%c", cli_number(forces[FORCES * i + k]).text,
                    k + 1 < FORCES ? ',' : '\n');
    }
    return cli_close(&output);
}

static int print_forces(cli_call *call)
{
    dg_tire *tire = NULL;
    cli_require(call, dg_tire_load(call->context, call->operand, &tire, call->errors));
    CLI_OWN(call->pool, tire, dg_tire_destroy);
    CLI_ENUMERATE (note, dg_tire_note, tire)
        cli_note(NULL, note);

    const char *file = cli_value(call, "--points");
    const dg_csv_info points =
        file ? read_points(call, file) : sweep(call->pool, dg_tire_describe(tire)->nominal_load);
    const double *forces = evaluate(call, tire, &points);
    return forces ? print_rows(call, &points, forces) : cli_report(call, DG_BAD_INPUT);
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
