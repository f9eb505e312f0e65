/* From a map as it was written to a field's value, whose axes rise. */
#include "fields/crosstab_value.h"

#include <math.h>

typedef struct axis {
    const double *numbers; /* the first is at `stride` */
    size_t stride, count;
} axis;

static bool falls(axis a)
{
    return a.count > 1 && a.numbers[2 * a.stride] < a.numbers[a.stride];
}

/* The place, from 1, of the first number that is out of order; or 0. */
static size_t find_disorder(axis a)
{
    for (size_t i = 2; i <= a.count; i++) {
        const double rise = a.numbers[i * a.stride] - a.numbers[(i - 1) * a.stride];
        if (!(falls(a) ? rise < 0 : rise > 0))
            return i;
    }
    return 0;
}

static size_t offset_of(axis a, size_t place)
{
    return a.stride * (place && falls(a) ? a.count + 1 - place : place);
}

/* Efficiencies such as 92, under no unit, can only be percentages. */
static double value_scale(const dg_field *field, const dg_crosstab *sheet)
{
    bool is_percent = !sheet->has_value_unit && field->info.max == 1 &&
                      field->units[1].scale == 1 &&
                      dg_same_dimension(field->units[1], (dg_unit){0}),
         any = false;
    for (size_t i = 0; is_percent && i < sheet->numbers.count; i++) {
        const double number = sheet->numbers.items[i];
        if (dg_chart_part_at(sheet->numbers.items, i) == DG_CHART_VALUE && number != 0)
            any = is_percent = fabs(number) > 1 && fabs(number) <= 100;
    }
    return any ? 0.01 : 1;
}

bool dg_crosstab_value(dg_reader *reader, const dg_field *field, const dg_crosstab *sheet,
                       dg_value *value)
{
    const double *given = sheet->numbers.items, scale = value_scale(field, sheet);
    const size_t width = dg_chart_width(given), count = sheet->numbers.count;
    const axis axes[] = {{given, width, count / width - 1}, {given, 1, width - 1}};
    for (int k = 0; k < 2; k++) {
        const size_t at = find_disorder(axes[k]) * axes[k].stride;
        if (at)
            return DG_FAIL(
                reader->errors, ((dg_where){sheet->path, sheet->lines.items[at / width]}),
                "%s: %.10g follows %.10g; expected the first %s to rise or to fall "
                "throughout",
                field->info.path, given[at], given[at - axes[k].stride], k ? "row" : "column");
    }
    const axis x = axes[sheet->is_swapped], y = axes[!sheet->is_swapped];
    double *numbers = DG_NEW(reader->pool, double, count);
    for (size_t i = 1; i < count; i++) {
        const size_t row = i / (y.count + 1), column = i % (y.count + 1);
        const size_t at = offset_of(x, row) + offset_of(y, column);
        const dg_where where = {sheet->path, sheet->lines.items[at / width]};
        numbers[i] = given[at] * (row && column ? scale : 1);
        if (row && column &&
            !dg_check_range(field, DG_CHART_VALUE, numbers[i], where, reader->errors))
            return false;
    }
    numbers[0] = (double)y.count;
    *value = (dg_value){numbers, count};
    return true;
}
