#include "apps/cli/manoeuvre/print.h"

#include <math.h>

#include "apps/common/messages.h"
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

void manoeuvre_print(cli_pool *pool, const dg_model *model, const dg_manoeuvre *manoeuvre)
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
    const dg_test_result *test;
    for (size_t i = 0; (test = dg_manoeuvre_result(manoeuvre, i)); i++)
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

void manoeuvre_print_json(cli_pool *pool, const dg_model *model, const dg_manoeuvre *manoeuvre)
{
    const dg_model_info *graph = dg_model_describe(model);
    const dg_manoeuvre_info *info = dg_manoeuvre_describe(manoeuvre);
    json_t *tests = json_object();
    const dg_test_result *test;
    for (size_t i = 0; (test = dg_manoeuvre_result(manoeuvre, i)); i++)
        json_object_set_new(tests, test->name, json_of_test(pool, test));
    json_t *root = json_pack(
        "{si ss ss sf sf so so}", "format", JSON_FORMAT, "graph", cli_utf8(pool, graph->name),
        "label", cli_utf8(pool, graph->label ? graph->label : ""), "rate", info->rate, "mu",
        info->mu, "vehicle", json_of_figures(info->vehicle), "tests", tests);
    cli_dump_json(pool, root, 8);
}
