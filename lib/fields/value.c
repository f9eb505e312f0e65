#include "fields/value.h"

#include "base/geometry.h"
#include "base/number.h"

#define MAX_INTEGER 9007199254740992.0 /* 2^53 */

/* Ranges apply to magnitudes: not to the axes of a table or a map, a transform or text. */
static bool is_ranged(dg_type type, size_t index)
{
    if (type == DG_MAP)
        return index == DG_CHART_VALUE;
    return type == DG_TABLE ? index % 2 == 1 : type != DG_TRANSFORM && type != DG_STRING;
}

static bool in_range(const dg_field_info *info, double number)
{
    return (info->min_excluded ? number > info->min : number >= info->min) &&
           (info->max_excluded ? number < info->max : number <= info->max);
}

double dg_value_limit(const dg_field *field, size_t index, double number)
{
    const dg_field_info *info = &field->info;
    if (in_range(info, number) || !is_ranged(info->type, index) || isnan(number))
        return number;
    if (number <= info->min)
        return info->min_excluded ? nextafter(info->min, INFINITY) : info->min;
    return info->max_excluded ? nextafter(info->max, -INFINITY) : info->max;
}

void dg_range_write(dg_writer *writer, const dg_field_info *info)
{
    const bool low = isfinite(info->min), high = isfinite(info->max);
    if (low && high && !info->min_excluded && !info->max_excluded) {
        dg_write(writer, "%.10g to %.10g", info->min, info->max);
        return;
    }
    if (low)
        dg_write(writer, "%s %.10g", info->min_excluded ? "above" : "at least", info->min);
    if (high)
        dg_write(writer, "%s%s %.10g", low ? " and " : "", info->max_excluded ? "below" : "at most",
                 info->max);
}

static size_t count_choices(const char *const *choices)
{
    size_t count = 0;
    while (choices[count])
        count++;
    return count;
}

/* What was expected of the number at `index`, or NULL if it will do. */
static const char *number_fault(const dg_field_info *info, const double *numbers, size_t index)
{
    const double number = numbers[index];
    if (!isfinite(number))
        return info->optional && !dg_has_rows(info->type) && isnan(number) && isnan(numbers[0])
                   ? NULL
                   : "a finite number";
    switch (info->type) {
    case DG_INTEGER:
        return number == floor(number) && fabs(number) <= MAX_INTEGER ? NULL : "a whole number";
    case DG_BOOL:
        return number == 0 || number == 1 ? NULL : "0 or 1";
    case DG_ENUM:
        return number == floor(number) && number >= 0 &&
                       number < (double)count_choices(info->choices)
                   ? NULL
                   : "the index of one of its choices";
    case DG_TABLE:
        return index < 2 || index % 2 || number > numbers[index - 2]
                   ? NULL
                   : "the first column to rise from row to row";
    case DG_MAP: {
        const dg_chart_part part = dg_chart_part_at(numbers, index);
        const size_t stride = part == DG_CHART_X ? dg_chart_width(numbers) : 1;
        return part == DG_CHART_VALUE || index <= stride || number > numbers[index - stride]
                   ? NULL
                   : "each axis to rise";
    }
    case DG_TRANSFORM: {
        if (index % 7 < 6)
            return NULL;
        const dg_vec axis = dg_load(&numbers[index - 3]);
        return fabs(dg_dot(axis, axis) + number * number - 1) < 1e-4 ? NULL : "a unit quaternion";
    }
    default:
        return NULL;
    }
}

static bool is_chart(dg_value value)
{
    const double columns = value.count ? value.numbers[0] : 0;
    return value.count <= DG_MAX_CHART_NUMBERS && columns >= 1 && columns == floor(columns) &&
           2 * (columns + 1) <= (double)value.count &&
           value.count % dg_chart_width(value.numbers) == 0;
}

bool dg_value_check_form(const dg_field *field, dg_value value, dg_where where, dg_errors *errors)
{
    const dg_field_info *info = &field->info;
    if (info->type == DG_STRING)
        return true;
    if (info->type == DG_TABLE && ((value.count == 0 && !info->optional) || value.count % 2))
        return DG_FAIL(errors, where, "%s: expected one or more rows of two numbers", info->path);
    if (info->type == DG_MAP && (value.count || !info->optional) && !is_chart(value))
        return DG_FAIL(errors, where,
                       "%s: expected the number of its columns, their axis, and whole rows of an x "
                       "and its values; at most %d numbers",
                       info->path, DG_MAX_CHART_NUMBERS);
    for (size_t i = 0; i < value.count; i++) {
        const char *expected = number_fault(info, value.numbers, i);
        if (expected)
            return DG_FAIL(errors, where, "%s: got %.10g; expected %s", info->path,
                           isnan(value.numbers[i]) ? (double)NAN : value.numbers[i], expected);
    }
    return true;
}

/* Converting a unit may carry a value at the limit past it by a rounding error. */
static bool is_acceptable(const dg_field *field, size_t index, double number)
{
    const dg_field_info *info = &field->info;
    const double limited = dg_value_limit(field, index, number);
    const bool excluded = number <= info->min ? info->min_excluded : info->max_excluded;
    return isnan(number) || limited == number ||
           (!excluded && fabs(limited - number) <= 1e-14 * fabs(number));
}

bool dg_check_range(const dg_field *field, size_t index, double number, dg_where where,
                    dg_errors *errors)
{
    if (is_acceptable(field, index, number))
        return true;
    char range[96] = "";
    dg_range_write(&(dg_writer){range, sizeof range, 0}, &field->info);
    const char *unit = dg_unit_of_values(field->info.unit);
    return DG_FAIL(errors, where, "%s: %.10g is out of range; expected %s%s%s", field->info.path,
                   number, range, *unit ? " " : "", unit);
}

bool dg_value_check(const dg_field *field, dg_value value, dg_where where, dg_errors *errors)
{
    if (!dg_value_check_form(field, value, where, errors))
        return false;
    for (size_t i = 0; i < value.count && field->info.type != DG_STRING; i++)
        if (!dg_check_range(field, dg_place_in(field, value, i), value.numbers[i], where, errors))
            return false;
    return true;
}

double dg_value_scale(const dg_field *from, const dg_field *to, size_t index)
{
    const dg_type type = from->info.type;
    const size_t column = type == DG_TABLE ? index % 2 : type == DG_MAP ? index : 1;
    return column == DG_CHART_CORNER ? 1 : from->units[column].scale / to->units[column].scale;
}

dg_value dg_value_convert(dg_pool *pool, const dg_field *from, const dg_field *to, dg_value value)
{
    DG_ASSERT(from->info.type == to->info.type);
    if (from->info.type == DG_STRING)
        return value;
    double *numbers = DG_NEW(pool, double, value.count);
    for (size_t i = 0; i < value.count; i++) {
        const size_t place = dg_place_in(from, value, i);
        numbers[i] = dg_value_limit(to, place, value.numbers[i] * dg_value_scale(from, to, place));
    }
    return (dg_value){numbers, value.count};
}

bool dg_values_equal(dg_value a, dg_value b)
{
    return a.count == b.count &&
           (!a.count || memcmp(a.numbers, b.numbers, a.count * sizeof(double)) == 0);
}

static void write_numbers(dg_writer *writer, const double *numbers, size_t count, size_t per_row)
{
    for (size_t i = 0; i < count; i++)
        dg_write(writer, "%s%s", !i ? "" : i % per_row ? " " : "; ", dg_exact(numbers[i]).text);
}

/* Without its corner. */
static void write_chart(dg_writer *writer, dg_value chart)
{
    const size_t width = dg_chart_width(chart.numbers);
    write_numbers(writer, chart.numbers + 1, width - 1, width);
    dg_write(writer, "; ");
    write_numbers(writer, chart.numbers + width, chart.count - width, width);
}

static void write_transform(dg_writer *writer, const double *numbers)
{
    const dg_axes axes = dg_axes_of((dg_quat){numbers[3], numbers[4], numbers[5], numbers[6]});
    double angles[3];
    dg_store(angles, dg_angles_of(&axes));
    write_numbers(writer, numbers, 3, 3);
    if (angles[0] != 0 || angles[1] != 0 || angles[2] != 0) {
        dg_write(writer, ", ");
        write_numbers(writer, angles, 3, 3);
    }
}

static void write_element(dg_writer *writer, const dg_field_info *info, const double *numbers)
{
    if (isnan(numbers[0]))
        dg_write(writer, "none");
    else if (info->type == DG_BOOL)
        dg_write(writer, "%s", numbers[0] != 0 ? "true" : "false");
    else if (info->type == DG_ENUM)
        dg_write(writer, "%s", info->choices[(size_t)numbers[0]]);
    else if (info->type == DG_TRANSFORM)
        write_transform(writer, numbers);
    else
        write_numbers(writer, numbers, dg_type_width(info->type), 3);
}

void dg_value_write(dg_writer *writer, const dg_field *field, dg_value value)
{
    const dg_type type = field->info.type;
    dg_write(writer, "%s",
             type == DG_STRING                   ? (const char *)value.numbers
             : dg_has_rows(type) && !value.count ? "none"
                                                 : "");
    if (type == DG_MAP && value.count)
        write_chart(writer, value);
    if (type == DG_LIST || type == DG_TABLE)
        write_numbers(writer, value.numbers, value.count, type == DG_TABLE ? 2 : SIZE_MAX);
    for (size_t i = 0; i < value.count && !dg_is_indirect(type); i += dg_type_width(type)) {
        dg_write(writer, "%s", i ? "; " : "");
        write_element(writer, &field->info, value.numbers + i);
    }
}

const char *dg_value_text(dg_pool *pool, const dg_field *field, dg_value value)
{
    dg_writer writer = {0};
    dg_value_write(&writer, field, value);
    writer = (dg_writer){DG_NEW(pool, char, writer.length + 1), writer.length + 1, 0};
    dg_value_write(&writer, field, value);
    return writer.text;
}
