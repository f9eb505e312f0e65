/* Reads columns of numbers as people and spreadsheets save them. Where a file could mean two
 * things, it says so rather than guess. */
#include <stdlib.h>
#include <strings.h>

#include "base/number.h"
#include "base/table.h"

#define DIGITS "0123456789"
#define MAX_GLUED 5

typedef struct row {
    const char *text;
    int line;
    dg_words cells;
    size_t width; /* with the empty cells at its end */
} row;

typedef struct sheet {
    dg_reader *reader;
    const char *path;
    DG_LIST_OF(row) rows;
    char delimiter;    /* ' ' for any run of spaces and tabs */
    size_t first_data; /* rows before it are titles and headings */
    bool decimal_comma;
} sheet;

static dg_where at(const sheet *s, const row *r)
{
    return (dg_where){s->path, r->line};
}

static const char *cell(const row *r, size_t column)
{
    return column < r->cells.count ? r->cells.items[column] : "";
}

/* A spreadsheet's error, such as #N/A, is a bad cell and not a comment. */
static bool is_comment(const char *line)
{
    static const char *const errors[] = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                         "#NUM!",   "#REF!", "#VALUE!"};
    for (size_t i = 0; i < DG_COUNT(errors); i++)
        if (dg_starts_with(line, errors[i]))
            return false;
    return strspn(line, "#%!") || dg_starts_with(line, "//");
}

static bool holds_nothing(const char *line)
{
    line = dg_skip_space(line);
    return !line[strspn(line, ",;|\" \t")] || is_comment(line);
}

static void split_lines(sheet *s, const char *text)
{
    dg_pool *pool = s->reader->pool;
    for (int line = 1; *text; line++) {
        const size_t length = strcspn(text, "\r\n");
        const char *content = dg_copy_part(pool, text, length);
        if (!holds_nothing(content))
            *DG_PUSH(pool, s->rows) = (row){.text = content, .line = line};
        text += length;
        text += dg_starts_with(text, "\r\n") ? 2 : *text != '\0';
    }
}

static char find_delimiter(const char *line)
{
    for (const char *candidate = ";|\t,"; *candidate; candidate++) {
        bool quoted = false;
        for (const char *c = line; *c; c++) {
            quoted ^= *c == '"';
            if (*c == *candidate && !quoted)
                return *c;
        }
    }
    return ' ';
}

/* Between spaces, a bracket belongs to the heading before it: "Speed (km/h)". */
static size_t cell_length(const char *text, char delimiter)
{
    bool quoted = false;
    int brackets = 0;
    size_t length = 0;
    for (char c; (c = text[length]); length++) {
        quoted ^= c == '"';
        brackets += (c == '(' || c == '[') - (c == ')' || c == ']');
        const bool ends = delimiter != ' ' ? c == delimiter
                                           : strchr(" \t", c) && brackets <= 0 &&
                                                 !strspn(dg_skip_space(text + length), "([");
        if (ends && !quoted)
            break;
    }
    return length;
}

static void split_cells(dg_pool *pool, row *r, char delimiter)
{
    r->cells.count = 0;
    for (const char *text = r->text; *(text = delimiter == ' ' ? dg_skip_space(text) : text);) {
        const size_t length = cell_length(text, delimiter);
        const char *content = dg_trimmed(pool, text, length);
        const size_t size = strlen(content);
        if (size >= 2 && content[0] == '"' && content[size - 1] == '"')
            content = dg_trimmed(pool, content + 1, size - 2);
        *DG_PUSH(pool, r->cells) = content;
        text += length + (text[length] != '\0');
    }
    r->width = r->cells.count + (delimiter != ' ' && r->text[strlen(r->text) - 1] == delimiter);
    while (r->cells.count && !*r->cells.items[r->cells.count - 1])
        r->cells.count--;
}

static bool looks_numeric(const char *text)
{
    return strpbrk(text, DIGITS) && !text[strspn(text, DIGITS "+-.,eE")];
}

static bool holds_a_number(const row *r)
{
    DG_EACH (const char *, text, r->cells)
        if (looks_numeric(*text))
            return true;
    return false;
}

/* In "1,234" the comma may as well group thousands. */
static bool proves_decimal_comma(const char *text)
{
    const char *comma = strchr(text, ',');
    if (!comma || !looks_numeric(text) || strchr(text, '.') || strchr(comma + 1, ','))
        return false;
    text += strspn(text, "+-");
    return strlen(comma) != 4 || *text == '0' || comma - text > 3;
}

/* Headings may be set apart by spaces over data that is not. */
static void split_heading(sheet *s)
{
    row *heading = &s->rows.items[s->first_data - 1],
        spaced = {.text = heading->text, .line = heading->line};
    split_cells(s->reader->pool, &spaced, ' ');
    if (s->delimiter == '\t' && heading->cells.count == 1 &&
        spaced.cells.count == heading[1].cells.count)
        *heading = spaced;
}

static bool survey(sheet *s)
{
    if (!s->rows.count)
        return DG_FAIL(s->reader->errors, ((dg_where){s->path, 1}), "the file has no rows");
    DG_EACH (row, r, s->rows)
        if (!s->delimiter || strpbrk(r->text, DIGITS))
            s->delimiter = find_delimiter(r->text);
    DG_EACH (row, r, s->rows) {
        split_cells(s->reader->pool, r, s->delimiter);
        DG_EACH (const char *, text, r->cells)
            s->decimal_comma |= proves_decimal_comma(*text);
    }
    while (s->first_data < s->rows.count && !holds_a_number(&s->rows.items[s->first_data]))
        s->first_data++;
    if (s->first_data && s->first_data < s->rows.count)
        split_heading(s);
    return s->first_data < s->rows.count ||
           DG_FAIL(s->reader->errors, at(s, &s->rows.items[s->rows.count - 1]),
                   "found no row of numbers; expected two or more columns of them");
}

static bool find_column(const sheet *s, const char *name, dg_where named_at, size_t *column)
{
    if (!name[strspn(name, DIGITS)]) {
        *column = strtoul(name, NULL, 10) - 1;
        return *column != SIZE_MAX ||
               DG_FAIL(s->reader->errors, named_at, "columns are counted from 1");
    }
    dg_hint hint = {.word = name};
    for (size_t i = s->first_data; i-- > 0;) {
        const row *r = &s->rows.items[i];
        for (*column = 0; *column < r->cells.count; ++*column) {
            const char *text = cell(r, *column);
            const char *heading = dg_trimmed(s->reader->pool, text, strcspn(text, "(["));
            if (strcasecmp(heading, name) == 0)
                return true;
            dg_hint_offer(&hint, heading);
        }
    }
    return DG_FAIL(s->reader->errors, named_at, "'%s' has no column '%s'%s", s->path, name,
                   dg_hint_text(&hint));
}

/* Headings spell units in any case, and may run one of three letters or more into a word, as in
 * "TargetSpeedMph". Returns the word itself if it holds no unit that fits. */
static const char *loose_unit(dg_pool *pool, const char *word, dg_unit wanted, bool may_be_glued)
{
    char *lower = dg_copy(pool, word);
    for (char *c = lower; *c; c++)
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    const size_t length = strlen(word);
    for (size_t start = 0; start < length; start++) {
        dg_unit unit;
        const bool is_ending = may_be_glued && length - start >= 3 && length - start <= MAX_GLUED;
        if ((start == 0 || is_ending) && dg_unit_parse(lower + start, &unit, NULL) &&
            dg_same_dimension(unit, wanted))
            return lower + start;
    }
    return word;
}

/* A unit in brackets must fit the field. A last word ("speed_mph") counts only where it does. */
static bool apply_heading(const sheet *s, const row *r, size_t column, dg_unit wanted,
                          double *scale)
{
    const char *heading = cell(r, column), *open = strpbrk(heading, "([");
    const char *word = heading + strlen(heading);
    while (word > heading && !strchr(" _,", word[-1]))
        word--;
    if (open)
        word = dg_trimmed(s->reader->pool, open + 1, strcspn(open + 1, *open == '(' ? ")" : "]"));

    dg_unit unit;
    if (!dg_unit_parse(word, &unit, NULL))
        word = loose_unit(s->reader->pool, word, wanted, !open);
    if (!*word || dg_same(word, "-"))
        return true;
    if (dg_unit_parse(word, &unit, NULL) && dg_same_dimension(unit, wanted))
        *scale = unit.scale / wanted.scale;
    else if (open)
        return DG_FAIL(s->reader->errors, at(s, r),
                       "'%s' in the heading '%s' is not a unit that this column can have", word,
                       heading);
    return true;
}

/* Headings are the rows just above the data that span its columns; the rest are titles. */
static bool find_scale(const sheet *s, size_t column, dg_unit wanted, double *scale)
{
    const size_t width = s->rows.items[s->first_data].cells.count;
    *scale = 1;
    for (size_t i = s->first_data > 2 ? s->first_data - 2 : 0; i < s->first_data; i++) {
        const row *r = &s->rows.items[i];
        const bool aligned = s->delimiter == ' ' ? r->cells.count == width : r->cells.count > 1;
        if (aligned && !apply_heading(s, r, column, wanted, scale))
            return false;
        if (!aligned && i + 1 == s->first_data && r->cells.count > 1 && strpbrk(r->text, "(["))
            return DG_FAIL(s->reader->errors, at(s, r),
                           "cannot tell which column each unit belongs to; quote the headings, "
                           "or separate the columns with commas");
    }
    return true;
}

/* Where no columns were picked, a second one headed as the first should be is a sign of a swap. */
static bool check_order(const sheet *s, const dg_unit units[2])
{
    if (!s->first_data || dg_same_dimension(units[0], units[1]))
        return true;
    const row *r = &s->rows.items[s->first_data - 1];
    const char *heading = cell(r, 1);
    dg_unit unit;
    if (!*heading || !dg_unit_parse(strcasecmp(heading, "time") ? heading : "s", &unit, NULL) ||
        !dg_same_dimension(unit, units[0]))
        return true;
    return DG_FAIL(s->reader->errors, at(s, r),
                   "expected '%s' in the first column; add #2,1 to the file's name to swap them",
                   heading);
}

static bool read_cell(const sheet *s, const row *r, size_t column, double *value)
{
    dg_errors *errors = s->reader->errors;
    const char *text = cell(r, column);
    if (!*text)
        return DG_FAIL(errors, at(s, r), "column %zu is empty; expected a number", column + 1);
    char *plain = dg_copy(s->reader->pool, text), *comma = strchr(plain, ',');
    if (looks_numeric(text) && (s->decimal_comma ? strchr(text, '.') : comma))
        return DG_FAIL(errors, at(s, r),
                       "'%s' is ambiguous; use one decimal mark, and none between thousands", text);
    if (comma)
        *comma = '.';
    return dg_parse_number(plain, value) ||
           DG_FAIL(errors, at(s, r), "'%s' in column %zu is not a number", text, column + 1);
}

/* Empty cells at a row's end count only if they are marked off. */
static bool check_width(const sheet *s, const row *r, const row *first)
{
    return r->cells.count == first->cells.count || r->width == first->width ||
           DG_FAIL(s->reader->errors, at(s, r), "this row has %zu columns, and line %d has %zu",
                   r->cells.count, first->line, first->cells.count);
}

static bool read_rows(const sheet *s, size_t width, const size_t *picked, const double *scale,
                      dg_columns *columns)
{
    const row *data = &s->rows.items[s->first_data];
    const size_t count = s->rows.count - s->first_data;
    *columns = (dg_columns){s->path, dg_array_new(s->reader->pool, width * count),
                            DG_NEW(s->reader->pool, int, count)};
    for (size_t i = 0; i < count; i++) {
        columns->lines[i] = data[i].line;
        for (size_t k = 0; k < width; k++) {
            double *value = &columns->rows->numbers[width * i + k];
            if (!read_cell(s, &data[i], picked[k], value))
                return false;
            *value *= scale[k];
        }
        if (!check_width(s, &data[i], data))
            return false;
    }
    return true;
}

static bool open_sheet(sheet *s, const char *name, dg_where named_at)
{
    dg_file file;
    if (!dg_file_load(s->reader, name, named_at, &file))
        return false;
    const char *text = dg_file_text(s->reader, &file);
    if (!text)
        return false;
    s->path = file.path;
    split_lines(s, text);
    return survey(s);
}

static bool read_choice(const sheet *s, const dg_column_choice *choice, dg_where named_at,
                        dg_columns *columns)
{
    size_t *picked = DG_NEW(s->reader->pool, size_t, choice->count);
    double *scale = DG_NEW(s->reader->pool, double, choice->count);
    for (size_t k = 0; k < choice->count; k++)
        if (!find_column(s, choice->names[k], named_at, &picked[k]) ||
            !find_scale(s, picked[k], choice->units[k], &scale[k]))
            return false;
    return read_rows(s, choice->count, picked, scale, columns);
}

bool dg_columns_pick(dg_reader *reader, const char *name, dg_where named_at,
                     const dg_column_choice *choice, dg_columns *columns)
{
    sheet s = {.reader = reader};
    if (!open_sheet(&s, name, named_at))
        return false;
    const row *heading = &s.rows.items[s.first_data ? s.first_data - 1 : 0];
    return read_choice(&s, choice, at(&s, heading), columns);
}

bool dg_columns_read(dg_reader *reader, const char *source, dg_where named_at,
                     const dg_unit units[2], dg_columns *columns)
{
    const char *hash = strrchr(source, '#');
    const dg_words names = dg_split(reader->pool, hash ? hash + 1 : "1,2", ",");
    if (names.count != 2)
        return DG_FAIL(reader->errors, named_at, "'%s': expected two columns, as in FILE#1,3",
                       source);
    const size_t length = hash ? (size_t)(hash - source) : strlen(source);
    sheet s = {.reader = reader};
    return open_sheet(&s, dg_trimmed(reader->pool, source, length), named_at) &&
           (hash || check_order(&s, units)) &&
           read_choice(&s, &(dg_column_choice){2, names.items, units}, named_at, columns);
}
