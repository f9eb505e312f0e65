/* `drivegraph tire`: a tyre file's steady forces, at given points or along a sweep. */
#include "apps/common/command.h"
#include "apps/common/output.h"
#include "apps/common/text.h"

#define INPUTS 4
#define FORCES 3
#define SWEEP_STEPS 50 /* on each side of zero */

/* Nothing is written until every point has its forces. */
typedef struct table {
    const dg_tire *tire;
    const cli_call *call;
    GString *text;
    bool noted;
} table;

static void add_point(void *user, const double *point, const char *file, int line)
{
    table *t = user;
    double forces[FORCES] = {0};
    if (dg_tire_forces(t->tire, point[0], point[1], point[2], point[3], forces, t->call->errors) !=
        DG_OK) {
        const dg_error *error = cli_allocated((void *)dg_errors_at(t->call->errors, 0));
        const char *why = cli_copy(t->call->pool, error->message);
        dg_errors_clear(t->call->errors);
        dg_errors_add(t->call->errors, file, line, why);
        cli_require(t->call, DG_BAD_INPUT);
    }
    if (point[0] < 0 && !t->noted)
        cli_print(stderr, "%s: note: a negative Fz, as on line %d, gives no force\n", file, line);
    t->noted |= point[0] < 0;
    for (size_t i = 0; i < INPUTS + FORCES; i++)
        g_string_append_printf(t->text, "%s%c",
                               cli_number(i < INPUTS ? point[i] : forces[i - INPUTS]).text,
                               i + 1 < INPUTS + FORCES ? ',' : '\n');
}

/* Pure slip at the nominal load: kappa from -1 to 1, then alpha from -0.5 to 0.5 rad. */
static void add_sweep(table *t)
{
    for (int axis = 1; axis <= 2; axis++)
        for (int step = -SWEEP_STEPS; step <= SWEEP_STEPS; step++) {
            double point[INPUTS] = {dg_tire_describe(t->tire)->nominal_load};
            point[axis] = (double)step / (axis * SWEEP_STEPS);
            add_point(t, point, NULL, 0);
        }
}

static int print_forces(cli_call *call)
{
    dg_tire *tire = NULL;
    cli_require(call, dg_tire_load(call->context, call->operand, &tire, call->errors));
    CLI_ENUMERATE (note, dg_tire_note, tire)
        cli_note(NULL, note);
    g_autoptr(GString) text = g_string_new("Fz,kappa,alpha,gamma,Fx,Fy,Mz\n");
    table t = {CLI_OWN(call->pool, tire, dg_tire_destroy), call, text, false};
    const dg_csv_def def = {.size = sizeof def,
                            .file = cli_value(call, "--points"),
                            .column_count = INPUTS,
                            .columns = (const char *const[]){"Fz", "kappa", "alpha", "gamma"},
                            .units = (const char *const[]){"N", "", "rad", "rad"},
                            .row = add_point,
                            .user = &t};
    if (def.file)
        cli_require(call, dg_csv_read(call->context, &def, call->errors));
    else
        add_sweep(&t);
    cli_output output;
    cli_proceed(cli_open(call->pool, &output, cli_value(call, "--output")));
    fputs(text->str, output.stream);
    return cli_close(&output);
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
