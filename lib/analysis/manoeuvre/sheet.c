#include "analysis/manoeuvre/sheet.h"

#include "base/assert.h"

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

static dg_figure figure_of(cell given)
{
    return (dg_figure){.key = given.key,
                       .label = given.label,
                       .value = isfinite(given.value) ? given.value + 0.0 : NAN, /* never -0 */
                       .unit = QUANTITIES[given.kind].unit,
                       .shown_unit = QUANTITIES[given.kind].shown_unit,
                       .shown_scale = QUANTITIES[given.kind].shown_scale,
                       .decimals = QUANTITIES[given.kind].decimals};
}

void dg_sheet_add(sheet *page, const char *key, const char *label, quantity kind, double value)
{
    *DG_PUSH(page->pool, page->figures) = figure_of((cell){key, label, kind, value});
}

void dg_sheet_add_row(sheet *page, const cell *cells, size_t count)
{
    DG_ASSERT(!page->columns || page->columns == count);
    page->columns = count;
    for (size_t i = 0; i < count; i++)
        *DG_PUSH(page->pool, page->cells) = figure_of(cells[i]);
}

dg_test_result dg_sheet_result(const sheet *page, const char *name, const char *title)
{
    if (page->refusal)
        return (dg_test_result){.name = name, .title = title, .refusal = page->refusal};
    return (dg_test_result){.name = name,
                            .title = title,
                            .figures = page->figures.items,
                            .figure_count = page->figures.count,
                            .notes = page->notes.items,
                            .note_count = page->notes.count,
                            .table = page->cells.items,
                            .row_count = page->columns ? page->cells.count / page->columns : 0,
                            .column_count = page->columns};
}
