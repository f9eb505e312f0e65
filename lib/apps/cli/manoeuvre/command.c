/* `drivegraph manoeuvre`. */
#include "apps/cli/manoeuvre/print.h"
#include "apps/common/loading.h"
#include "apps/common/output.h"
#include "apps/common/signals.h"
#include "apps/common/text.h"

typedef struct tracer {
    cli_output output;
    const char *const *columns;
    bool has_rows;
} tracer;

static const char *name_at(size_t index)
{
    const char *name = dg_manoeuvre_name(index);
    return !name && dg_manoeuvre_name(index - 1) ? "all" : name;
}

static void write_row(void *user, const double *row)
{
    tracer *trace = user;
    for (const char *const *name = trace->columns; *name && !trace->has_rows; name++)
        fprintf(trace->output.stream, "%s%c", *name, name[1] ? ',' : '\n');
    for (const char *const *name = trace->columns; *name; name++)
        fprintf(trace->output.stream, "%.8g%c", *row++ + 0.0, name[1] ? ',' : '\n');
    trace->has_rows = true;
}

static bool must_stop(void *user)
{
    FILE *stream = ((tracer *)user)->output.stream;
    return cli_interrupted() || (stream && ferror(stream));
}

/* The library names an option as its definition does, without the dashes. */
static int report_refusal(const cli_call *call, dg_status status)
{
    const dg_error *first = dg_errors_at(call->errors, 0);
    if (status != DG_BAD_INPUT || !first)
        return cli_report(call, status);
    if (first->file) {
        fputs(dg_errors_text(call->errors), stderr); /* what follows may be lines to copy */
        return EXIT_BAD_INPUT;
    }
    const char *word = cli_copy_part(call->pool, first->message, strcspn(first->message, ": "));
    return cli_value(call, cli_format(call->pool, "--%s", word))
               ? cli_complain(EXIT_BAD_INPUT, "--%s", first->message)
               : cli_report(call, status);
}

static int create(const cli_call *call, tracer *trace, const dg_model **model,
                  dg_manoeuvre **manoeuvre)
{
    dg_setting *settings = CLI_NEW(call->pool, dg_setting, call->options.count);
    dg_manoeuvre_def def = {.size = sizeof def,
                            .name = call->operand,
                            .tuning = cli_value(call, "--tuning"),
                            .settings = settings,
                            .rate = cli_value(call, "--rate"),
                            .mu = cli_value(call, "--mu"),
                            .speed = cli_value(call, "--speed"),
                            .radius = cli_value(call, "--radius"),
                            .lateral = cli_value(call, "--lateral"),
                            .trace = cli_value(call, "--output") ? write_row : NULL,
                            .cancel = must_stop,
                            .user = trace};
    if (def.trace && g_str_equal(def.name, "all"))
        return cli_complain(EXIT_BAD_INPUT, "--output does not apply to all");
    CLI_EACH_OPTION (given, call)
        if (g_str_equal(given->option->name, "--set") &&
            !cli_read_setting(call, given, &settings[def.setting_count++]))
            return EXIT_BAD_INPUT;
    *model = cli_load_model(call, call->second_operand);
    const dg_status status = dg_manoeuvre_create(*model, &def, manoeuvre, call->errors);
    CLI_OWN(call->pool, *manoeuvre, dg_manoeuvre_destroy);
    return report_refusal(call, status);
}

static int run_manoeuvre(cli_call *call)
{
    tracer trace = {0};
    const dg_model *model = NULL;
    dg_manoeuvre *manoeuvre = NULL;
    const char *path = cli_value(call, "--output");
    cli_proceed(create(call, &trace, &model, &manoeuvre));
    if (path)
        cli_proceed(cli_open(call->pool, &trace.output, path));

    const bool is_piped = trace.output.stream == stdout, is_all = g_str_equal(call->operand, "all");
    trace.columns = dg_manoeuvre_describe(manoeuvre)->trace_columns;
    cli_defer_interrupts();
    int exit_status = cli_report(call, dg_manoeuvre_run(manoeuvre, call->errors));
    const dg_test_result *first = dg_manoeuvre_result(manoeuvre, 0);
    if (!is_all && first && first->refusal)
        exit_status = cli_complain(EXIT_FAILED, "%s: %s", first->name, first->refusal);
    if (exit_status != EXIT_OK && !trace.has_rows)
        cli_discard(&trace.output);
    if (trace.output.stream &&
        (exit_status == EXIT_OK ? cli_close(&trace.output)
                                : cli_close_incomplete(call->pool, &trace.output)) != EXIT_OK)
        return EXIT_FAILED;
    if (!is_piped && cli_value(call, "--json"))
        manoeuvre_print_json(call->pool, model, manoeuvre);
    else if (!is_piped && (is_all || exit_status == EXIT_OK))
        manoeuvre_print(call->pool, model, manoeuvre);
    return exit_status;
}

const cli_command cli_manoeuvre = {
    .name = "manoeuvre",
    .operand = "NAME GRAPH",
    .summary = "Runs a standard test, or all of them as a data sheet",
    .options =
        (const cli_option[]){
            {"--json", NULL, "Prints JSON, in SI units", NULL},
            {"--output", "FILE", "Writes one test's runs as CSV; '-' is standard output", "-o"},
            CLI_SET_OPTION,
            {"--tuning", "FILE", "Applies a tuning first", NULL},
            {"--mu", "FRICTION", "Of the ground [1]", NULL},
            CLI_RATE_OPTION,
            {"--speed", "SPEED", "To brake, coast or step from [100 km/h]; a lane change's most",
             NULL},
            {"--radius", "LENGTH", "Of the steady circle [100 m]", NULL},
            {"--lateral", "ACCEL", "That the step steer leads to [4 m/s^2]", NULL},
            {0}},
    .examples = "  drivegraph manoeuvre all awd_4x4.xml\n"
                "  drivegraph manoeuvre braking awd_8x8.xml --speed 60km/h --json\n",
    .run = run_manoeuvre,
    .choices = {"NAME", name_at}};
