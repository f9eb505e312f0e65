#include "analysis/sweep/axes.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/geometry.h"
#include "base/random.h"
#include "fields/value.h"
#include "formats/table/headings.h"

#define DIGITS "0123456789"

typedef struct axis_reader {
    dg_reader reader;
    dg_pool *pool;
    sweep_axis *axis;
    const char *shared_unit; /* of the last value, if no other has one */
} axis_reader;

#define REJECT(r, format, ...) \
    DG_FAIL((r)->reader.errors, (r)->axis->where, "%s: " format, (r)->axis->path, __VA_ARGS__)

/* A key of the scene has no field to tell, so it goes by its values. */
bool dg_axis_is_numeric(const sweep_axis *axis)
{
    const dg_field_info *field = axis->field ? &axis->field->info : NULL;
    return field ? field->type <= DG_INTEGER && !field->array : axis->unit != NULL;
}

static bool is_whole(const sweep_axis *axis)
{
    return axis->field ? axis->field->info.type == DG_INTEGER : dg_same(axis->path, "seed");
}

/* To 15 digits, so that a tenth of the way from 0 to 3 is 0.3. */
static double rounded(double number)
{
    char text[32];
    snprintf(text, sizeof text, "%.15g", number);
    dg_parse_number(text, &number);
    return number;
}

static sweep_value value_of(dg_pool *pool, const sweep_axis *axis, double number)
{
    const bool is_slope = !axis->field && dg_same(axis->unit, "%") &&
                          (dg_same(axis->path, "grade") || dg_same(axis->path, "bank"));
    const double declared = is_slope ? atan(number * axis->scale) : number * axis->scale;
    return (sweep_value){dg_format(pool, "%s %s", dg_exact(number).text, axis->unit), declared};
}

/* Splits at the commas that are outside of double quotes, and drops the quotes. */
static bool split(axis_reader *r, const char *text, dg_words *items)
{
    for (;; text++) {
        text = dg_skip_space(text);
        const bool quoted = *text == '"';
        const size_t length = strcspn(text + quoted, quoted ? "\"" : ",");
        const char *item = *DG_PUSH(r->pool, *items) = dg_trimmed(r->pool, text + quoted, length);
        text += quoted + length;
        if (quoted && !*text)
            return REJECT(r, "the quote before '%s' is not closed", item);
        text = dg_skip_space(text + quoted);
        if (!*item && !quoted)
            return REJECT(r, "value %zu is empty; expected A,B,...", items->count);
        if (*text != ',')
            return !*text || REJECT(r, "got '%s' after a quote; expected a comma", text);
    }
}

/* Whether the comma between two bare numbers could be within one, as in 1,500 or 2,05. A list such
 * as 50,100 has the first form too, but seldom leaps by more than ten times, and is nearer to
 * `usual` than 50100 is. */
static bool may_be_one_number(const char *before, const char *after, double usual)
{
    before += strspn(before, "+-");
    const size_t left = strspn(before, DIGITS), right = strspn(after, DIGITS);
    if (!left || before[left] || right < 2)
        return false;
    const double whole = (double)strtol(before, NULL, 10), rest = (double)strtol(after, NULL, 10);
    const double middle = sqrt(fmax(whole, rest) * (1000 * whole + rest));
    return *after == '0' ||
           (right == 3 && whole > 0 && (rest > 10 * whole || (left <= 3 && fabs(usual) > middle)));
}

/* As in 0,85 for a friction: the decimal is near `usual`, and its digits alone are far above it. */
static bool may_be_decimal(dg_pool *pool, const char *before, const char *after, double usual)
{
    const char *digits = dg_copy_part(pool, after, strspn(after, DIGITS));
    double decimal;
    return dg_parse_number(dg_format(pool, "%s.%s", before, digits), &decimal) &&
           decimal / usual > 0.5 && decimal / usual < 2 && strtod(digits, NULL) > 5 * fabs(usual);
}

/* Decimal commas, as in 0,4,0,9, also show by making a grid repeat a value. */
static bool check_commas(axis_reader *r, const char *text, dg_words items)
{
    dg_map seen = {0};
    double scale = 1;
    if (strstr(text, ", ") || strchr(text, '"'))
        return true;
    dg_unit unit;
    if (r->axis->field && dg_unit_parse(r->axis->field->info.unit, &unit, NULL))
        dg_loose_unit(r->shared_unit, strlen(r->shared_unit), unit, &scale);
    for (size_t i = 1; i < items.count; i++) {
        const char *before = items.items[i - 1], *item = items.items[i];
        dg_map_put(r->pool, &seen, before, r);
        const bool repeats = !r->axis->is_sampled && items.count % 2 == 0 && items.count > 2 &&
                             !item[strspn(item, DIGITS)] && dg_map_get(&seen, item);
        const double usual = r->axis->usual / scale;
        if (repeats || may_be_one_number(before, item, usual) ||
            (items.count == 2 && !is_whole(r->axis) &&
             may_be_decimal(r->pool, before, item, usual)))
            return REJECT(r,
                          "'%s,%s' could be one number or two; write a number with a decimal point "
                          "and no comma, or put a space after each comma of a list",
                          items.items[repeats ? 0 : i - 1], items.items[repeats ? 1 : i]);
    }
    return true;
}

/* What follows the number that `text` begins with, or NULL if there is no number. */
static const char *unit_in(const char *text, double *number)
{
    const char *end = dg_scan_number(text, number);
    return end ? dg_skip_space(end) : NULL;
}

/* Reads "NUMBER [UNIT]", and makes that unit the axis's. */
static bool read_number(axis_reader *r, const char *text, const char *usual_unit, double *number)
{
    sweep_axis *axis = r->axis;
    const char *unit = unit_in(text, number);
    if (!unit || strspn(unit, ".:+-"))
        return REJECT(r, "'%s' is not a finite number", text);
    axis->unit = *unit ? unit : usual_unit;
    if (axis->field)
        return dg_quantity_parse(&r->reader, axis->path, axis->field->info.unit,
                                 dg_format(r->pool, "1 %s", axis->unit), axis->where, &axis->scale);
    dg_unit parsed;
    if (!dg_unit_parse(axis->unit, &parsed, NULL))
        return REJECT(r, "'%s' is not a known unit", axis->unit);
    axis->scale = parsed.scale;
    return true;
}

/* Reads the numbers on both sides of `separator` into a and b, in the unit of the second. */
static bool read_pair(axis_reader *r, const char *text, const char *separator)
{
    sweep_axis *axis = r->axis;
    const char *at = strstr(text, separator), *rest = at + strlen(separator);
    const char *first = dg_trimmed(r->pool, text, (size_t)(at - text));
    const char *second = dg_trimmed(r->pool, rest, strlen(rest));
    if (!read_number(r, second, r->shared_unit, &axis->b) ||
        !read_number(r, first, axis->unit, &axis->a))
        return false;
    const double first_scale = axis->scale;
    read_number(r, second, axis->unit, &axis->b);
    if (first_scale != axis->scale)
        axis->a = rounded(axis->a * first_scale / axis->scale);
    return isfinite(axis->b - axis->a) || REJECT(r, "'%s' is too wide", text);
}

/* FROM..TO:COUNT, or for whole numbers FROM..TO. */
static bool add_range(axis_reader *r, const char *text)
{
    sweep_axis *axis = r->axis;
    const char *colon = strrchr(text, ':');
    const char *ends = colon ? dg_copy_part(r->pool, text, (size_t)(colon - text)) : text;
    if (!strstr(ends, "..") || (!colon && !is_whole(axis)))
        return REJECT(r, "got '%s'; expected FROM..TO:COUNT, as in 0..1:11", text);
    if (!read_pair(r, ends, ".."))
        return false;
    double count = fabs(axis->b - axis->a) + 1;
    if ((colon && !dg_parse_number(dg_skip_space(colon + 1), &count)) || count != floor(count) ||
        count < (colon ? 2 : 1) || count > SWEEP_MAX_RUNS)
        return REJECT(r, "'%s' should have a whole number of values, from 2 to %d", text,
                      SWEEP_MAX_RUNS);
    for (size_t i = 0, last = (size_t)count - 1; i <= last; i++) {
        const double before = (double)(last - i) * axis->a, after = (double)i * axis->b;
        const bool is_zero = fabs(before + after) < 1e-15 * fabs(before);
        const double between = is_zero ? 0 : rounded((before + after) / (double)last);
        const double number = i == 0 ? axis->a : i == last ? axis->b : between;
        if (is_whole(axis) && number != floor(number))
            return REJECT(r, "'%s' includes %g; expected whole numbers", text, number);
        *DG_PUSH(r->pool, axis->values) = value_of(r->pool, axis, number);
    }
    return true;
}

static bool add_item(axis_reader *r, const char *text)
{
    sweep_axis *axis = r->axis;
    bool truth;
    double number;
    if (!dg_axis_is_numeric(axis) || dg_same(text, "none")) {
        const bool is_bool =
            axis->field && axis->field->info.type == DG_BOOL && dg_bool_parse(text, &truth);
        *DG_PUSH(r->pool, axis->values) = (sweep_value){text, is_bool ? (double)truth : NAN};
        return true;
    }
    if (strstr(text, "+-"))
        return REJECT(r, "'%s' is a distribution, so it is sampled by itself, as after --sample",
                      text);
    if (strstr(text, "..") || strchr(text, ':'))
        return add_range(r, text);
    if (!read_number(r, text, r->shared_unit, &number))
        return false;
    *DG_PUSH(r->pool, axis->values) = value_of(r->pool, axis, number);
    return true;
}

/* "10,12,14 t" means tonnes throughout, as "10 12 14 t" does in a list. */
static const char *find_shared_unit(dg_words items)
{
    double number;
    for (size_t i = 0; i + 1 < items.count; i++)
        if (!dg_parse_number(items.items[i], &number) && !dg_same(items.items[i], "none"))
            return "";
    const char *last = items.items[items.count - 1], *unit = unit_in(last, &number);
    return unit && !strstr(last, "..") && !strstr(last, "+-") ? unit : "";
}

/* Whether it begins as "5", "5 m" or "5..", and not as a name or a formula might. */
static bool looks_numeric(dg_pool *pool, const char *text)
{
    static const char *const separators[] = {"..", "+-"};
    for (size_t i = 0; i < DG_COUNT(separators); i++)
        if (strstr(text, separators[i]))
            text = dg_trimmed(pool, text, (size_t)(strstr(text, separators[i]) - text));
    double number;
    dg_unit unit;
    return unit_in(text, &number) && dg_unit_parse(unit_in(text, &number), &unit, NULL);
}

bool dg_axis_read(dg_pool *pool, sweep_axis *axis, const char *text, dg_errors *errors)
{
    axis_reader r = {{.pool = pool, .errors = errors}, pool, axis, ""};
    dg_words items = {0};
    if (!split(&r, text, &items) || !items.count)
        return false;
    const char *first = items.items[0];
    axis->unit = looks_numeric(r.pool, first) ? "" : NULL;
    r.shared_unit = find_shared_unit(items);
    if (dg_axis_is_numeric(axis) && !check_commas(&r, text, items))
        return false;
    if (axis->is_sampled && dg_axis_is_numeric(axis) && items.count == 1 && !strchr(first, ':'))
        axis->spread = strstr(first, "+-")   ? SWEEP_NORMAL
                       : strstr(first, "..") ? SWEEP_UNIFORM
                                             : SWEEP_LISTED;
    if (axis->spread == SWEEP_NORMAL)
        return read_pair(&r, first, "+-") &&
               (axis->b >= 0 || REJECT(&r, "'%s' has a negative deviation", first));
    if (axis->spread == SWEEP_UNIFORM)
        return read_pair(&r, first, "..") &&
               (axis->a <= axis->b || REJECT(&r, "'%s' should begin with its lower end", first)) &&
               (!is_whole(axis) || (axis->a == floor(axis->a) && axis->b == floor(axis->b)) ||
                REJECT(&r, "got '%s'; expected whole numbers", first));
    DG_EACH (const char *, item, items)
        if (!add_item(&r, *item))
            return false;
    return true;
}

/* A draw depends on the seed, the path and the sample's number alone, so that more samples or
 * other axes leave it as it was. */
sweep_value dg_axis_draw(dg_pool *pool, const sweep_axis *axis, uint64_t seed, size_t sample)
{
    DG_ASSERT(axis->is_sampled && (axis->spread != SWEEP_LISTED || axis->values.count));
    const size_t length = strlen(axis->path);
    uint64_t state = dg_hash_bytes(dg_random_bits(&seed) ^ DG_FIRST_HASH, axis->path, length);
    state = dg_hash_bytes(state, &(unsigned char){(unsigned char)length}, 1);
    state = dg_random_bits(&state) ^ sample;
    state = dg_random_bits(&state);
    const double u = dg_random_share(&state), v = dg_random_share(&state);
    if (axis->spread == SWEEP_LISTED)
        return axis->values.items[(size_t)(u * (double)axis->values.count)];
    if (axis->spread == SWEEP_UNIFORM)
        return value_of(pool, axis,
                        is_whole(axis) ? axis->a + floor(u * (axis->b - axis->a + 1))
                                       : fmin(axis->a + u * (axis->b - axis->a), axis->b));
    /* Box and Muller's transform. */
    const double number = axis->a + axis->b * sqrt(-2 * log(1 - u)) * cos(2 * DG_PI * v);
    return value_of(pool, axis, is_whole(axis) ? round(number) : number);
}
