/* `drivegraph manoeuvre`. */
#include <math.h>

#include "apps/common/command.h"
#include "apps/common/output.h"
#include "apps/common/signals.h"
#include "apps/common/text.h"

#define PAGE_WIDTH 96
#define LABEL_WIDTH 29
#define UNIT_WIDTH 8
#define COLUMN_WIDTH 13
#define JSON_FORMAT 1

/* ---- Text ---- */

/* Rounded first, so that nothing shows as -0.00. */
static void print_value(const dg_figure *shown, int width)
{
    const double steps = pow(10, shown->decimals);
    const double value = rint(shown->value / shown->shown_scale * steps) / steps;
    if (isnan(value))
        printf("%*s", width, "-");
    else
        printf("%*.*f", width, shown->decimals, value + 0.0);
}

static void print_figures(const dg_test_result *test, size_t abreast)
{
    size_t printed = 0;
    int padding = 0;
    for (size_t i = 0; i < test->figure_count; i++) {
        const dg_figure *figure = &test->figures[i];
        if (isnan(figure->value))
            continue;
        printf("%*s  %-*s", padding, "", LABEL_WIDTH, figure->label);
        print_value(figure, 8);
        const int used = *figure->shown_unit ? printf(" %s", figure->shown_unit) : 0;
        padding = ++printed % abreast ? 2 + UNIT_WIDTH - used : 0;
        if (printed % abreast == 0)
            putchar('\n');
    }
    if (printed % abreast)
        putchar('\n');
}

/* Breaks at spaces. A line that is indented is something to copy, and stays whole. */
static void print_wrapped(const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        if (length > PAGE_WIDTH && *text != ' ')
            for (length = PAGE_WIDTH; length > 1 && text[length] != ' ';)
                length--;
        cli_print(stdout, "  %.*s\n", (int)length, text);
        text += length + (text[length] != '\0');
    }
}

static void print_table(const dg_test_result *test)
{
    putchar('\n');
    for (size_t i = 0; i < test->column_count; i++)
        printf("%*s", COLUMN_WIDTH, test->table[i].label);
    putchar('\n');
    for (size_t i = 0; i < test->column_count; i++)
        printf("%*s", COLUMN_WIDTH, test->table[i].shown_unit);
    for (size_t i = 0; i < test->row_count * test->column_count; i++) {
        if (i % test->column_count == 0)
            putchar('\n');
        print_value(&test->table[i], COLUMN_WIDTH);
    }
    putchar('\n');
}

static void print_test(cli_pool *pool, const dg_test_result *test, bool alone)
{
    printf("%s%s\n", alone ? "\n" : "", test->title);
    if (test->refusal)
        print_wrapped(cli_format(pool, "Not measured: %s", test->refusal));
    print_figures(test, alone ? 1 : 2);
    for (size_t i = 0; i < test->note_count; i++)
        print_wrapped(test->notes[i]);
    if (alone && test->column_count)
        print_table(test);
}

static void print_sheet(cli_pool *pool, const dg_model *model, const dg_manoeuvre *manoeuvre)
{
    const dg_model_info *graph = dg_model_describe(model);
    const dg_manoeuvre_info *info = dg_manoeuvre_describe(manoeuvre);
    const bool alone = !dg_manoeuvre_result(manoeuvre, 1);
    if (graph->label && *graph->label && !g_str_equal(graph->label, graph->name))
        cli_print(stdout, "%s: ", graph->label);
    cli_print(stdout, "%s, on friction %g at %g Hz\n", graph->name, info->mu, info->rate);
    if (!alone) {
        putchar('\n');
        print_test(pool, info->vehicle, false);
    }
    CLI_ENUMERATE (test, dg_manoeuvre_result, manoeuvre)
        print_test(pool, test, alone);
}

/* ---- JSON ---- */

static json_t *json_of_figures(const dg_test_result *test)
{
    json_t *figures = json_object();
    for (size_t i = 0; i < test->figure_count; i++) {
        const dg_figure *figure = &test->figures[i];
        json_object_set_new(
            figures, figure->key,
            json_pack("{so ss}", "value", cli_json_number(figure->value), "unit", figure->unit));
    }
    return figures;
}

static json_t *json_of_table(const dg_test_result *test)
{
    json_t *table = json_object();
    for (size_t column = 0; column < test->column_count; column++) {
        const dg_figure *head = &test->table[column];
        json_t *values = json_array();
        for (size_t row = 0; row < test->row_count; row++)
            json_array_append_new(values, cli_json_number(head[row * test->column_count].value));
        json_object_set_new(table, head->key,
                            json_pack("{so ss}", "values", values, "unit", head->unit));
    }
    return table;
}

static json_t *json_of_test(cli_pool *pool, const dg_test_result *test)
{
    if (test->refusal)
        return json_pack("{ss ss}", "title", test->title, "refused", cli_utf8(pool, test->refusal));
    json_t *notes = json_array();
    for (size_t i = 0; i < test->note_count; i++)
        json_array_append_new(notes, cli_json_text(pool, test->notes[i]));
    return json_pack("{ss so so so*}", "title", test->title, "figures", json_of_figures(test),
                     "notes", notes, "table", test->column_count ? json_of_table(test) : NULL);
}

static void print_json(cli_pool *pool, const dg_model *model, const dg_manoeuvre *manoeuvre)
{
    const dg_model_info *graph = dg_model_describe(model);
    const dg_manoeuvre_info *info = dg_manoeuvre_describe(manoeuvre);
    json_t *tests = json_object();
    CLI_ENUMERATE (test, dg_manoeuvre_result, manoeuvre)
        json_object_set_new(tests, test->name, json_of_test(pool, test));
    json_t *root = json_pack(
        "{si ss ss sf sf so so}", "format", JSON_FORMAT, "graph", cli_utf8(pool, graph->name),
        "label", cli_utf8(pool, graph->label ? graph->label : ""), "rate", info->rate, "mu",
        info->mu, "vehicle", json_of_figures(info->vehicle), "tests", tests);
    cli_dump_json(pool, root, 8);
}

/* ---- The command ---- */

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
        print_json(call->pool, model, manoeuvre);
    else if (!is_piped && (is_all || exit_status == EXIT_OK))
        print_sheet(call->pool, model, manoeuvre);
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
