/* The text of each type of value. */
#include <strings.h>

#include "base/geometry.h"
#include "base/number.h"
#include "base/quota.h"
#include "fields/crosstab_value.h"
#include "formats/table/columns.h"
#include "formats/table/headings.h"

typedef struct parser {
    dg_reader *reader;
    const char *what;
    dg_where where;
    DG_LIST_OF(double) numbers;
} parser;

#define REJECT(p, format, ...) \
    DG_FAIL((p)->reader->errors, (p)->where, "%s: " format, (p)->what, __VA_ARGS__)

static void append(parser *p, double number)
{
    *DG_PUSH(p->reader->pool, p->numbers) = number;
}

/* Numbers are often pasted from a data sheet, with its typography. */
static const char *tidy(dg_pool *pool, const char *text)
{
    const char *plain = dg_make_plain(dg_copy(pool, text));
    return dg_trimmed(pool, plain, strlen(plain));
}

/* The factor from the unit `given` to the unit `declared`; nothing given means the same. */
static bool find_scale(parser *p, const char *given, const char *declared, double *scale)
{
    dg_unit from, to;
    dg_hint hint;
    *scale = 1;
    dg_unit_parse(declared, &to, NULL);
    if (!*given || dg_loose_unit(given, strlen(given), to, scale))
        return true;
    if (!dg_unit_parse(given, &from, &hint))
        return REJECT(p, "'%s' is not a known unit%s", given,
                      hint.nearest
                          ? dg_hint_text(&hint)
                          : dg_format(p->reader->pool, "; expected %s%s", dg_unit_name(declared),
                                      *declared ? " or the like" : ""));
    return REJECT(p, "the unit '%s' does not fit; expected %s%s", given, dg_unit_name(declared),
                  *declared ? " or another of its dimension" : "");
}

/* Appends the numbers at the start of `text`, and returns the rest: their unit, if any. */
static const char *scan_numbers(parser *p, const char *text)
{
    for (const size_t first = p->numbers.count;;) {
        double number;
        text = dg_skip_space(text);
        const char *end = dg_scan_number(text, &number);
        const bool is_unit = end && p->numbers.count > first && dg_starts_with(text, "1/");
        if (!end || is_unit ||
            (*end == '/' && !dg_is_letter(end[1]))) /* "2 1/rad", but "1500/min" */
            return text;
        append(p, number);
        if (dg_starts_with(end, ", "))
            end++;
        else if (!strspn(end, DG_SPACE))
            return end;
        text = end;
    }
}

/* Reads `count` numbers (0: any number of them) and their unit. */
static bool read_numbers(parser *p, const char *text, const char *unit, size_t count)
{
    const size_t first = p->numbers.count;
    const char *rest = scan_numbers(p, text);
    const size_t found = p->numbers.count - first;
    if (*rest == ',' && strspn(rest + 1, "0123456789"))
        return REJECT(
            p, "'%s' is ambiguous; write decimals with a point, and spaces between numbers", text);
    if ((count ? found != count : !found && *rest) || strspn(rest, ".+-"))
        return count == 1 ? REJECT(p, "'%s' is not a finite number", text)
               : count
                   ? REJECT(p, "got '%s'; expected %zu numbers, then a unit if any", text, count)
                   : REJECT(p, "got '%s'; expected numbers, then a unit if any", text);
    double scale;
    if (!find_scale(p, rest, unit, &scale))
        return false;
    for (size_t i = first; i < p->numbers.count; i++)
        p->numbers.items[i] *= scale;
    return true;
}

/* "x y z [unit]", then if it is turned ", roll pitch yaw [unit]". */
static bool read_transform(parser *p, const char *text)
{
    const char *comma = strchr(text, ',');
    if (comma && strchr(comma + 1, ','))
        return REJECT(p, "got '%s'; expected 'x y z' or 'x y z, roll pitch yaw'", text);
    const char *position = comma ? dg_trimmed(p->reader->pool, text, (size_t)(comma - text)) : text;
    const size_t turn = p->numbers.count + 3;
    if (!read_numbers(p, position, "m", 3) ||
        !read_numbers(p, comma ? dg_skip_space(comma + 1) : "0 0 0", "rad", 3))
        return false;
    const dg_quat q = dg_quat_from_angles(dg_load(&p->numbers.items[turn]));
    dg_store(&p->numbers.items[turn], (dg_vec){q.x, q.y, q.z});
    append(p, q.w);
    return true;
}

/* What stands between a list's commas, up to `end`. A list that is too short lacks its first. */
static bool split_units(dg_pool *pool, const char *text, const char *end, const char **units,
                        size_t count)
{
    size_t lacking = 0;
    for (const char *start; count-- > 0; end = start > text ? start - 1 : NULL) {
        for (start = end ? end : text; start > text && start[-1] != ',';)
            start--;
        units[count] = end ? dg_trimmed(pool, start, (size_t)(end - start)) : "";
        lacking += !end;
    }
    return !lacking && !end;
}

/* "[rpm, lbf*ft]" ahead of the rows. Returns the rest, or NULL. */
static const char *read_units(parser *p, const char *text, const char *declared, double *scales,
                              size_t count)
{
    const char *close = strchr(text, ']'), *given[3], *wanted[3];
    if (!close || !split_units(p->reader->pool, text + 1, close, given, count)) {
        (void)REJECT(p, "expected the units of %s",
                     count == 2 ? "both columns, as in [rpm, N*m]"
                                : "both axes and the values, as in [rpm, %, N*m]");
        return NULL;
    }
    split_units(p->reader->pool, declared, declared + strlen(declared), wanted, count);
    for (size_t i = 0; i < count; i++)
        if (!find_scale(p, given[i], wanted[i], &scales[i]))
            return NULL;
    return close + 1;
}

static bool read_table_rows(parser *p, const dg_field *field, const char *text)
{
    double scale[2] = {1, 1};
    if (*text == '[' && !(text = read_units(p, text, field->info.unit, scale, 2)))
        return false;
    const dg_words rows = dg_split(p->reader->pool, text, ";");
    for (size_t i = 0; i < rows.count; i++) {
        if (*scan_numbers(p, rows.items[i]) || p->numbers.count != 2 * i + 2)
            return REJECT(p, "row %zu is '%s'; expected two numbers, and ';' between rows", i + 1,
                          rows.items[i]);
        p->numbers.items[2 * i] *= scale[0];
        p->numbers.items[2 * i + 1] *= scale[1];
    }
    return true;
}

static bool read_table_file(parser *p, const dg_field *field, const char *source)
{
    dg_columns columns;
    const dg_column_choice wanted = {2, (const char *[]){"", field->info.name}, field->units};
    if (!dg_columns_read(p->reader, source, p->where, &wanted, &columns))
        return false;
    const double *numbers = columns.rows->numbers;
    for (size_t i = 0; i < columns.rows->count; i += 2) {
        /* Checking each row with the one before it puts a fault on its own line. */
        const dg_value rows = i ? (dg_value){numbers + i - 2, 4} : (dg_value){numbers, 2};
        const dg_where where = {columns.path, columns.lines[i / 2]};
        if (!dg_value_check(field, rows, where, p->reader->errors))
            return false;
        append(p, numbers[i]);
        append(p, numbers[i + 1]);
    }
    return true;
}

static bool read_table(parser *p, const dg_field *field, const char *text)
{
    double first;
    const char *plain = tidy(p->reader->pool, text);
    const char *end = dg_scan_number(plain, &first);
    const bool is_inline = !*plain || *plain == '[' || (end && strchr(DG_SPACE ",;", *end));
    return is_inline && !dg_names_a_file(text) ? read_table_rows(p, field, plain)
                                               : read_table_file(p, field, text);
}

/* Returns its width. The first row's corner may be a word, a number or left out. */
static size_t read_map_heading(parser *p, const char *row, const char *next)
{
    scan_numbers(p, next);
    const size_t width = p->numbers.count;
    p->numbers.count = 0;
    append(p, 0);
    const bool has_word = dg_is_letter(*row) || *row == '~';
    if (*scan_numbers(p, row + (has_word ? strcspn(row, DG_SPACE) : 0)) || p->numbers.count < 2) {
        (void)REJECT(p, "row 1 is '%s'; expected the numbers that head its columns", row);
        return 0;
    }
    const double first = p->numbers.items[1];
    if (!has_word && width > 2 && p->numbers.count == width + 1 &&
        (first == 0 || first == (double)width - 1)) {
        p->numbers.items++;
        p->numbers.capacity--;
        p->numbers.count--;
    }
    p->numbers.items[0] = (double)p->numbers.count - 1;
    return p->numbers.count;
}

static bool read_map_rows(parser *p, const dg_field *field, const char *text, dg_crosstab *map)
{
    double given[3] = {1, 1, 1};
    if (*text == '[' && !(text = read_units(p, text, field->info.unit, given, 3)))
        return false;
    const dg_words rows = dg_split(p->reader->pool, text, strchr(text, ';') ? ";" : "\n");
    if (rows.count < 2)
        return REJECT(p, "expected a file, or rows as in %s", "'0 1; 1000 -20 200; 3000 -40 400'");
    const size_t width = read_map_heading(p, rows.items[0], rows.items[1]);
    if (width * rows.count > DG_MAX_CHART_NUMBERS)
        return REJECT(p, "the map has more than %d numbers; thin it out", DG_MAX_CHART_NUMBERS);
    for (size_t i = 0; width && i < rows.count; i++) {
        *DG_PUSH(p->reader->pool, map->lines) = p->where.line;
        if (i && (*scan_numbers(p, rows.items[i]) || p->numbers.count != (i + 1) * width))
            return REJECT(p, "the map is ragged: row %zu is '%s'; expected a number and %zu values",
                          i + 1, rows.items[i], width - 1);
    }
    const double scales[] = {given[0], given[2], given[1], 1};
    for (size_t i = 0; width && i < p->numbers.count; i++)
        *DG_PUSH(p->reader->pool, map->numbers) =
            p->numbers.items[i] * scales[dg_chart_part_at(p->numbers.items, i)];
    return width > 0;
}

static bool read_map(parser *p, const dg_field *field, const char *text, dg_value *value)
{
    const char *plain = tidy(p->reader->pool, text);
    dg_crosstab map = {.path = p->where.file, .has_value_unit = true};
    const bool is_inline = (!*plain || strpbrk(plain, " ;\n")) && !dg_names_a_file(text);
    return (is_inline ? read_map_rows(p, field, plain, &map)
                      : dg_crosstab_read(p->reader, text, p->where, p->what, field->units, &map)) &&
           dg_crosstab_value(p->reader, field, &map, value) &&
           dg_value_check_form(field, *value, p->where, p->reader->errors);
}

bool dg_bool_parse(const char *text, bool *value)
{
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes", "off", "on"};
    for (size_t i = 0; i < DG_COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    return false;
}

static bool read_bool(parser *p, const char *text)
{
    bool value;
    if (!dg_bool_parse(text, &value))
        return REJECT(p, "got '%s'; expected true or false", text);
    append(p, value);
    return true;
}

static bool read_choice(parser *p, const char *const *choices, const char *text)
{
    const int index = dg_word_index(choices, text);
    if (index < 0) {
        dg_hint hint = {.word = text};
        dg_hint_offer_all(&hint, choices);
        return REJECT(p, "'%s' is not one of its choices%s", text, dg_hint_text(&hint));
    }
    append(p, index);
    return true;
}

static bool read_value(parser *p, const dg_field *field, const char *text)
{
    const dg_field_info *info = &field->info;
    if (dg_same(text, "none") && (info->optional || info->type == DG_LIST)) {
        for (size_t i = 0; !dg_is_indirect(info->type) && i < dg_type_width(info->type); i++)
            append(p, NAN);
        return true;
    }
    switch (info->type) {
    case DG_BOOL:
        return read_bool(p, text);
    case DG_ENUM:
        return read_choice(p, info->choices, text);
    case DG_TRANSFORM:
        return read_transform(p, text);
    case DG_TABLE:
        return read_table(p, field, text);
    case DG_LIST:
        return read_numbers(p, text, info->unit, 0);
    default:
        return read_numbers(p, text, info->unit, dg_type_width(info->type));
    }
}

/* An array takes one value for all its elements, or one for each, with ';' between. */
static bool read_elements(parser *p, const dg_field *field, const char *text)
{
    if (!field->info.array || !strchr(text, ';'))
        return read_value(p, field, text);
    const dg_words elements = dg_split(p->reader->pool, text, ";");
    if (elements.count != field->info.length)
        return REJECT(p, "got %zu values; expected one, or %zu", elements.count,
                      field->info.length);
    DG_EACH (const char *, element, elements)
        if (!read_value(p, field, *element))
            return false;
    return true;
}

static bool read_string(dg_reader *reader, const dg_field *field, const char *text, dg_where where,
                        dg_value *value)
{
    dg_file file;
    const void *content = "";
    size_t size = 0;
    if (field->load && *text && !dg_same(text, "none") &&
        !(dg_file_load(reader, text, where, &file) && field->load(reader, &file, &content, &size)))
        return false;
    const size_t padded = strlen(text) / sizeof(double) + 1;
    const size_t count = padded + (size + sizeof(double) - 1) / sizeof(double);
    double *numbers = memcpy(DG_NEW(reader->pool, double, count), text, strlen(text) + 1);
    memcpy(numbers + padded, content, size);
    *value = (dg_value){numbers, count};
    return true;
}

bool dg_value_parse(dg_reader *reader, const dg_field *field, const char *text, dg_where where,
                    dg_value *value)
{
    dg_spend(reader->pool, where, 0);
    if (field->info.type == DG_STRING)
        return read_string(reader, field, text, where, value);
    parser p = {reader, field->info.path, where, {0}};
    const bool may_be_a_name = dg_has_rows(field->info.type) || field->info.type == DG_ENUM;
    text = may_be_a_name ? dg_trimmed(reader->pool, text, strlen(text)) : tidy(reader->pool, text);
    if (field->info.type == DG_MAP && !(field->info.optional && dg_same(text, "none")))
        return read_map(&p, field, text, value);
    if (!read_elements(&p, field, text))
        return false;
    *value = (dg_value){p.numbers.items, p.numbers.count};
    return dg_value_check(field, *value, where, reader->errors);
}

bool dg_quantity_parse(dg_reader *reader, const char *what, const char *unit, const char *text,
                       dg_where where, double *value)
{
    parser p = {reader, what, where, {0}};
    if (!read_numbers(&p, tidy(reader->pool, text), unit, 1))
        return false;
    *value = p.numbers.items[0];
    return isfinite(*value) || REJECT(&p, "'%s' is not a finite number", text);
}
