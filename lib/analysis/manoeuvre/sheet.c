#include "analysis/manoeuvre/sheet.h"

#include <jansson.h>

#include "apps/cli/cli.h"

#define PAGE_WIDTH 96
#define LABEL_WIDTH 29
#define UNIT_WIDTH 8
#define JSON_FORMAT 1

static const struct {
    const char *unit, *shown_unit;
    double shown_scale; /* one shown unit, in SI */
    int decimals;
} QUANTITIES[] = {
    [AS_COUNT] = {"", "", 1, 0},
    [AS_COEFFICIENT] = {"", "", 1, 4},
    [AS_PERCENT] = {"", "%", 0.01, 1},
    [AS_TIME] = {"s", "s", 1, 2},
    [AS_SHORT_TIME] = {"s", "s", 1, 3},
    [AS_DISTANCE] = {"m", "m", 1, 1},
    [AS_LENGTH] = {"m", "m", 1, 2},
    [AS_AREA] = {"m^2", "m^2", 1, 2},
    [AS_MASS] = {"kg", "kg", 1, 0},
    [AS_SPEED] = {"m/s", "km/h", KMH, 1},
    [AS_RPM] = {"rpm", "rpm", 1, 0},
    [AS_ACCELERATION] = {"m/s^2", "m/s^2", 1, 2},
    [AS_ANGLE] = {"rad", "deg", DEGREE, 1},
    [AS_SMALL_ANGLE] = {"rad", "deg", DEGREE, 3},
    [AS_GRADIENT] = {"rad*s^2/m", "deg/g", DEGREE / GRAVITY, 2},
    [AS_GAIN] = {"1/s", "1/s", 1, 2},
    [AS_TURN_RATE] = {"rad/s", "deg/s", DEGREE, 2},
    [AS_FORCE] = {"N", "N", 1, 1},
    [AS_FORCE_BY_SPEED] = {"N*s/m", "N/(m/s)", 1, 2},
    [AS_FORCE_BY_SPEED_SQUARED] = {"N*s^2/m^2", "N/(m/s)^2", 1, 3},
};

void sheet_add(sheet *page, const char *key, const char *label, quantity kind, double value)
{
    *DG_PUSH(page->pool, page->figures) = (figure){key, label, kind, value};
}

void sheet_add_row(sheet *page, const figure *cells, size_t count)
{
    page->columns = count;
    for (size_t i = 0; i < count; i++)
        *DG_PUSH(page->pool, page->cells) = cells[i];
}

/* ---- Text ---- */

/* Rounded first, so that nothing shows as -0.00. */
static void print_value(const figure *shown, int width)
{
    const int decimals = QUANTITIES[shown->kind].decimals;
    const double steps = pow(10, decimals);
    const double value = rint(shown->value / QUANTITIES[shown->kind].shown_scale * steps) / steps;
    if (isfinite(value))
        printf("%*.*f", width, decimals, value + 0.0);
    else
        printf("%*s", width, "-");
}

static void print_figures(const sheet *page, size_t abreast)
{
    size_t printed = 0;
    int padding = 0;
    DG_EACH (const figure, each, page->figures) {
        if (!isfinite(each->value))
            continue;
        const char *unit = QUANTITIES[each->kind].shown_unit;
        printf("%*s  %-*s", padding, "", LABEL_WIDTH, each->label);
        print_value(each, 8);
        const int used = *unit ? printf(" %s", unit) : 0;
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

static void print_table(const sheet *page)
{
    const int width = 13;
    putchar('\n');
    for (size_t i = 0; i < page->columns; i++)
        printf("%*s", width, page->cells.items[i].label);
    putchar('\n');
    for (size_t i = 0; i < page->columns; i++)
        printf("%*s", width, QUANTITIES[page->cells.items[i].kind].shown_unit);
    for (size_t row = 0; row < page->cells.count; row += page->columns) {
        putchar('\n');
        for (size_t i = 0; i < page->columns; i++)
            print_value(&page->cells.items[row + i], width);
    }
    putchar('\n');
}

static void print_sheet(const sheet *page, bool alone)
{
    printf("%s%s\n", alone ? "\n" : "", page->title);
    if (page->refusal) {
        print_wrapped(dg_format(page->pool, "Not measured: %s", page->refusal));
        return;
    }
    print_figures(page, alone ? 1 : 2);
    DG_EACH (const char *, note, page->notes)
        print_wrapped(*note);
    if (alone && page->columns)
        print_table(page);
}

void booklet_print(const booklet *book)
{
    const bool alone = book->tests.count == 1;
    if (*book->label && !dg_same(book->label, book->graph))
        cli_print(stdout, "%s: ", book->label);
    cli_print(stdout, "%s, on friction %g at %g Hz\n", book->graph, book->mu, book->rate);
    if (!alone) {
        putchar('\n');
        print_sheet(&book->vehicle, false);
    }
    DG_EACH (const sheet, page, book->tests)
        print_sheet(page, alone);
}

/* ---- JSON ---- */

static json_t *json_of_value(const figure *each)
{
    return isfinite(each->value) ? json_real(each->value + 0.0) : json_null();
}

static json_t *json_of_figures(const sheet *page)
{
    json_t *figures = json_object();
    DG_EACH (const figure, each, page->figures)
        json_object_set_new(figures, each->key,
                            json_pack("{so ss}", "value", json_of_value(each), "unit",
                                      QUANTITIES[each->kind].unit));
    return figures;
}

static json_t *json_of_table(const sheet *page)
{
    json_t *table = json_object();
    for (size_t column = 0; column < page->columns; column++) {
        const figure *head = &page->cells.items[column];
        json_t *values = json_array();
        for (size_t i = column; i < page->cells.count; i += page->columns)
            json_array_append_new(values, json_of_value(&page->cells.items[i]));
        json_object_set_new(
            table, head->key,
            json_pack("{so ss}", "values", values, "unit", QUANTITIES[head->kind].unit));
    }
    return table;
}

static json_t *json_of_sheet(const sheet *page)
{
    if (page->refusal)
        return json_pack("{ss ss}", "title", page->title, "refused",
                         cli_utf8(page->pool, page->refusal));
    json_t *notes = json_array();
    DG_EACH (const char *, note, page->notes)
        json_array_append_new(notes, json_string(cli_utf8(page->pool, *note)));
    return json_pack("{ss so so so*}", "title", page->title, "figures", json_of_figures(page),
                     "notes", notes, "table", page->columns ? json_of_table(page) : NULL);
}

void booklet_print_json(const booklet *book)
{
    dg_pool *pool = book->vehicle.pool;
    json_t *tests = json_object();
    DG_EACH (const sheet, page, book->tests)
        json_object_set_new(tests, page->name, json_of_sheet(page));
    json_t *root = json_pack("{si ss ss sf sf so so}", "format", JSON_FORMAT, "graph",
                             cli_utf8(pool, book->graph), "label", cli_utf8(pool, book->label),
                             "rate", book->rate, "mu", book->mu, "vehicle",
                             json_of_figures(&book->vehicle), "tests", tests);
    cli_dump_json(pool, root, 8);
}
