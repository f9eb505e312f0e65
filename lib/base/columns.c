#include "base/columns.h"

#include <stdlib.h>
#include <strings.h>

#include "base/headings.h"
#include "base/number.h"
#include "base/survey.h"

#define NO_COLUMN SIZE_MAX
#define MAX_SEARCHED 100 /* columns; among more, the user has to choose */

typedef struct column {
    size_t index;
    dg_unit unit;
    double scale; /* from its heading's unit to that */
} column;

/* A row of headings spans the data's columns; any other is a title. */
static bool is_aligned(const dg_survey *s, const dg_row *row)
{
    if (s->notation.delimiter == ' ' || row->is_comment)
        return row->cells.count == s->first.cells.count;
    DG_EACH (const char *, cell, row->cells)
        if (dg_looks_numeric(&s->notation, *cell))
            return false;
    return row->cells.count > 1;
}

static bool find_by_name(const dg_survey *s, const char *name, dg_where named_at, size_t *index)
{
    if (!name[strspn(name, "0123456789")]) {
        *index = strtoul(name, NULL, 10) - 1;
        return *index != NO_COLUMN ||
               DG_FAIL(s->reader->errors, named_at, "columns are counted from 1");
    }
    dg_hint hint = {.word = name};
    for (size_t i = s->headings.count; i-- > 0;) {
        const dg_row *row = &s->headings.items[i];
        for (*index = 0; *index < row->cells.count; ++*index) {
            const char *text = dg_cell(row, *index);
            const char *bare = dg_trimmed(s->reader->pool, text, strcspn(text, "([{<"));
            if (strcasecmp(bare, name) == 0 || strcasecmp(text, name) == 0)
                return true;
            dg_hint_offer(&hint, bare);
        }
    }
    return DG_FAIL(s->reader->errors, named_at, "'%s' has no column '%s'%s", s->path, name,
                   dg_hint_text(&hint));
}

/* What a column's headings say of a unit. "Time" will do for one of time. */
static dg_verdict judge(const dg_survey *s, size_t index, dg_unit unit)
{
    dg_verdict verdict = DG_SILENT;
    DG_EACH (dg_row, row, s->headings) {
        double scale;
        const char *heading = is_aligned(s, row) ? dg_cell(row, index) : "";
        const dg_verdict own =
            dg_heading_unit(strcasecmp(heading, "time") ? heading : "(s)", unit, &scale);
        verdict = own == DG_SILENT ? verdict : own;
    }
    return verdict;
}

/* Empty columns are passed over, and so is one without a heading among others that have them,
 * which is how pandas and R write the row's number. */
static size_t next_column(const dg_survey *s, size_t index)
{
    const dg_row *names = s->headings.count ? &s->headings.items[s->headings.count - 1] : NULL;
    const bool is_numbered = names && is_aligned(s, names) && !*dg_cell(names, 0) &&
                             !*dg_cell(s->headings.items, 0) && names->cells.count > 2;
    for (index += index == 0 && is_numbered; index < s->first.cells.count; index++)
        if (*dg_cell(&s->first, index) || (names && *dg_cell(names, index)))
            break;
    return index;
}

static size_t find_by_unit(const dg_survey *s, dg_unit unit, const dg_unit *but_not)
{
    size_t found = NO_COLUMN;
    if (s->first.cells.count > MAX_SEARCHED)
        return NO_COLUMN;
    for (size_t i = 0; i < s->first.cells.count; i++) {
        if (judge(s, i, unit) != DG_FITS || (but_not && judge(s, i, *but_not) == DG_FITS))
            continue;
        if (found != NO_COLUMN)
            return NO_COLUMN;
        found = i;
    }
    return found;
}

/* The first two, unless the headings show that they are others and leave no doubt which. */
static void pick_usual(const dg_survey *s, column columns[2])
{
    const size_t first = columns[0].index = next_column(s, 0);
    const size_t second = columns[1].index = next_column(s, first + 1);
    const dg_unit x = columns[0].unit, y = columns[1].unit;
    if (dg_same_dimension(x, y) || dg_same_dimension(x, (dg_unit){0}))
        return;
    const size_t named[2] = {find_by_unit(s, x, &y), find_by_unit(s, y, NULL)};
    const bool is_pair = next_column(s, second + 1) >= s->first.cells.count;
    const bool is_amiss = judge(s, first, x) == DG_MISFITS || judge(s, first, y) == DG_FITS ||
                          judge(s, second, y) == DG_MISFITS ||
                          !dg_looks_numeric(&s->notation, dg_cell(&s->first, first)) ||
                          !dg_looks_numeric(&s->notation, dg_cell(&s->first, second));
    if (is_pair && named[0] == second) {
        columns[0].index = second;
        columns[1].index = first;
    } else if (is_amiss && named[0] != NO_COLUMN && named[1] != NO_COLUMN) {
        columns[0].index = named[0];
        columns[1].index = named[1];
    }
}

/* A comment may be the heading, or may be anything, so only a unit that fits counts there. */
static bool find_scale(const dg_survey *s, column *c)
{
    c->scale = 1;
    DG_EACH (dg_row, row, s->headings) {
        const char *heading = dg_cell(row, c->index);
        const bool is_last = row == &s->headings.items[s->headings.count - 1];
        if (is_aligned(s, row) && dg_heading_unit(heading, c->unit, &c->scale) == DG_MISFITS &&
            !row->is_comment)
            return DG_FAIL(s->reader->errors, dg_row_where(s, row),
                           "the heading '%s' has no unit that column %zu can have; mend it, or "
                           "pick other columns, as in FILE#1,3",
                           heading, c->index + 1);
        const bool has_brackets =
            memchr(row->text, '(', row->length) || memchr(row->text, '[', row->length);
        if (!is_aligned(s, row) && is_last && !row->is_comment && row->cells.count > 1 &&
            has_brackets)
            return DG_FAIL(s->reader->errors, dg_row_where(s, row),
                           "cannot tell which column each unit belongs to; quote the headings, "
                           "or separate the columns with commas");
    }
    return true;
}

static bool read_cell(const dg_survey *s, const dg_row *row, const column *c, double *value)
{
    dg_errors *errors = s->reader->errors;
    const dg_where where = dg_row_where(s, row);
    const char *text = dg_cell(row, c->index), *unit = "";
    if (!*text)
        return DG_FAIL(errors, where, "column %zu is empty; expected a number", c->index + 1);
    const dg_reading reading = dg_read_cell(&s->notation, text, value, &unit);
    if (reading == DG_AMBIGUOUS)
        return DG_FAIL(errors, where,
                       "'%s' is ambiguous; use one decimal mark, and none between thousands", text);
    double scale = c->scale;
    if (reading != DG_A_NUMBER || (*unit && !dg_loose_unit(unit, strlen(unit), c->unit, &scale)))
        return DG_FAIL(errors, where, "'%s' in column %zu %s", text, c->index + 1,
                       reading == DG_A_NUMBER && dg_looks_numeric(&s->notation, text)
                           ? "has a unit that does not fit"
                           : "is not a number");
    *value *= scale;
    return true;
}

/* Empty cells at a row's end count only if they are marked off. */
static bool check_width(const dg_survey *s, const dg_row *row)
{
    return row->cells.count == s->first.cells.count || row->width == s->first.width ||
           DG_FAIL(s->reader->errors, dg_row_where(s, row),
                   "this row has %zu columns, and line %d has %zu", row->cells.count, s->first.line,
                   s->first.cells.count);
}

static bool read_rows(const dg_survey *s, column *picked, size_t width, dg_columns *columns)
{
    for (size_t k = 0; k < width; k++)
        if (!find_scale(s, &picked[k]))
            return false;
    dg_pool *pool = s->reader->pool;
    *columns =
        (dg_columns){s->path, dg_array_new(pool, width * s->count), DG_NEW(pool, int, s->count)};
    dg_rows rows = s->data;
    dg_row row = {0};
    for (size_t i = 0; dg_next_cells(s, &rows, &row); i++) {
        columns->lines[i] = row.line;
        for (size_t k = 0; k < width; k++)
            if (!read_cell(s, &row, &picked[k], &columns->rows->numbers[width * i + k]))
                return false;
        if (!check_width(s, &row))
            return false;
    }
    return true;
}

/* Without names, there are two. `chosen_at` is NULL if the names are not the user's. */
static bool read_choice(const dg_survey *s, const dg_column_choice *choice,
                        const dg_where *chosen_at, dg_columns *columns)
{
    const dg_row *top = s->headings.count ? &s->headings.items[s->headings.count - 1] : &s->first;
    column *picked = DG_NEW(s->reader->pool, column, choice->count);
    for (size_t k = 0; k < choice->count; k++) {
        picked[k].unit = choice->units[k];
        if (choice->names &&
            !find_by_name(s, choice->names[k], chosen_at ? *chosen_at : dg_row_where(s, top),
                          &picked[k].index))
            return false;
    }
    if (!choice->names)
        pick_usual(s, picked);
    return read_rows(s, picked, choice->count, columns);
}

bool dg_columns_pick(dg_reader *reader, const char *name, dg_where named_at,
                     const dg_column_choice *choice, dg_columns *columns)
{
    dg_survey s;
    return dg_survey_file(reader, name, named_at, &s) && read_choice(&s, choice, NULL, columns);
}

static bool has_extension(const char *text)
{
    const char *dot = strrchr(text, '.');
    return dot && dg_is_name((char[]){dot[1], '\0'});
}

/* No number, with or without a unit, has a letter after its last dot. */
bool dg_names_a_file(const char *text)
{
    double number;
    return has_extension(text) && !dg_parse_number(text, &number);
}

bool dg_columns_read(dg_reader *reader, const char *source, dg_where named_at,
                     const dg_unit units[2], dg_columns *columns)
{
    const char *hash = strrchr(source, '#');
    if (hash && !strchr(hash, ',') && has_extension(hash)) /* "run #2.csv" */
        hash = NULL;
    const dg_words names = dg_split(reader->pool, hash ? hash + 1 : "", ",");
    if (hash && names.count != 2)
        return DG_FAIL(reader->errors, named_at, "'%s': expected two columns, as in FILE#1,3",
                       source);
    const size_t length = hash ? (size_t)(hash - source) : strlen(source);
    dg_survey s;
    return dg_survey_file(reader, dg_trimmed(reader->pool, source, length), named_at, &s) &&
           read_choice(&s, &(dg_column_choice){2, names.items, units}, &named_at, columns);
}
