#include "formats/table/survey.h"

#include <strings.h>

#include "formats/table/quantities.h"

#define HEADING_ROWS 2 /* names, and units under them */

/* A spreadsheet's row of totals has a label where the data have numbers. */
static bool is_summary(const dg_survey *s, const dg_row *row)
{
    static const char *const labels[] = {"total",   "totals", "sum", "summe", "mean",
                                         "average", "avg",    "min", "max"};
    const char *cell = dg_cell(row, 0);
    const size_t length = dg_is_letter(*cell) ? strcspn(cell, ":") : 0;
    for (size_t i = 0; i < DG_COUNT(labels) && length; i++)
        if (length == strlen(labels[i]) && strncasecmp(cell, labels[i], length) == 0)
            return row->line > s->first.line &&
                   dg_looks_numeric(&s->notation, dg_cell(&s->first, 0));
    return false;
}

bool dg_next_cells(const dg_survey *s, dg_rows *rows, dg_row *row)
{
    while (dg_next_row(rows, row))
        if (!row->is_comment) {
            dg_split_row(s->reader->pool, row, s->notation.delimiter);
            if (!is_summary(s, row))
                return true;
        }
    return false;
}

static size_t count_numbers(const dg_notation *notation, const dg_row *row)
{
    size_t count = 0;
    DG_EACH (const char *, cell, row->cells)
        count += dg_looks_numeric(notation, *cell);
    return count;
}

/* Of those that cut two or more numbers out of a row, the one that leaves the fewest other cells.
 * Failing that, the first that cuts it at all. */
static char find_delimiter(dg_pool *pool, dg_row *row)
{
    char best = '\0', cutting = '\0';
    size_t fewest = SIZE_MAX;
    for (const char *candidate = ";|\t, "; *candidate; candidate++) {
        dg_split_row(pool, row, *candidate);
        const size_t numbers = count_numbers(&(dg_notation){.delimiter = *candidate}, row);
        if (!cutting && (row->width > 1 || *candidate == ' '))
            cutting = *candidate;
        size_t others = 0;
        DG_EACH (const char *, cell, row->cells)
            others += **cell != '\0';
        others -= numbers;
        if (numbers >= 2 && others < fewest && (*candidate != ' ' || !strchr(";|\t", cutting))) {
            best = *candidate;
            fewest = others;
        }
    }
    return (char)(best ? best : cutting);
}

static bool has_digit(const dg_row *row)
{
    for (size_t i = 0; i < row->length; i++)
        if (dg_is_digit(row->text[i]))
            return true;
    return false;
}

/* The last row with a digit is the surest to be data. */
static bool survey_delimiter(dg_survey *s, dg_rows rows)
{
    dg_row row = {0}, last = {0};
    for (size_t count = 0; dg_next_row(&rows, &row);) {
        if (!row.is_comment && (!last.text || has_digit(&row)))
            last = row;
        if (++count > DG_MAX_TABLE_ROWS)
            return DG_FAIL(s->reader->errors, dg_row_where(s, &row),
                           "the table has more than %d rows; thin it out", DG_MAX_TABLE_ROWS);
    }
    if (!last.text)
        return DG_FAIL(s->reader->errors, ((dg_where){s->path, 1}), "the file has no rows");
    s->notation.delimiter = find_delimiter(s->reader->pool, &last);
    return true;
}

/* The data begin with the first row of two numbers, or with any rows of one just above it, which
 * are data with a fault. One number further up is part of a title: "Sample rate,100". */
static bool find_data(dg_survey *s, dg_rows rows)
{
    dg_row row = {0};
    bool follows_number = false;
    for (dg_rows before = rows; dg_next_cells(s, &rows, &row); before = rows) {
        const size_t numbers = count_numbers(&s->notation, &row);
        if (numbers && !follows_number)
            s->data = before;
        follows_number = numbers > 0;
        if (numbers >= 2)
            break;
    }
    dg_rows data = s->data;
    return (data.next && dg_next_cells(s, &data, &s->first)) ||
           DG_FAIL(s->reader->errors, dg_row_where(s, &row),
                   "found no row of numbers; expected two or more columns of them");
}

/* Headings may be set apart by spaces over data that are not. */
static void add_heading(dg_survey *s, dg_row row)
{
    dg_pool *pool = s->reader->pool;
    dg_row spaced = row;
    dg_split_row(pool, &row, s->notation.delimiter);
    dg_split_row(pool, &spaced, ' ');
    const bool is_spaced = s->notation.delimiter == '\t' && row.cells.count == 1 &&
                           spaced.cells.count == s->first.cells.count;
    *DG_PUSH(pool, s->headings) = is_spaced ? spaced : row;
}

static void find_headings(dg_survey *s, dg_rows rows)
{
    dg_row row = {0}, comment = {0}, above[HEADING_ROWS] = {{0}};
    while (dg_next_row(&rows, &row) && row.line < s->first.line) {
        if (row.is_comment) {
            comment = row;
        } else {
            above[0] = above[1];
            above[1] = row;
        }
    }
    for (size_t i = 0; i < HEADING_ROWS; i++)
        if (above[i].text)
            add_heading(s, above[i]);
    if (comment.text &&
        (!s->headings.count ||
         (comment.line > above[1].line && s->headings.items[s->headings.count - 1].width < 2)))
        add_heading(s, comment);
}

static bool is_full(const dg_survey *s, const dg_row *row)
{
    return row->cells.count == s->first.cells.count ||
           (row->cells.count == s->first.width && row->width == s->first.width);
}

/* Under a full row of names, a row in which half or more of the cells are units holds only units.
 */
static bool holds_units(const dg_survey *s, const dg_row *row)
{
    const dg_row *names = s->headings.items;
    if (row == names || row->is_comment || !is_full(s, names))
        return false;
    size_t units = 0, others = 0;
    DG_EACH (const char *, cell, row->cells) {
        dg_unit unit;
        if (**cell && !dg_same(*cell, "t") && !dg_same(*cell, "-"))
            ++*(dg_unit_parse(*cell, &unit, NULL) || dg_spells_unit(*cell) ? &units : &others);
    }
    return units > 0 && units >= others;
}

/* As in "Launch to 100 km/h". */
static bool has_number(const char *cell)
{
    for (const char *c = cell; (c = strchr(c, ' '));) {
        const size_t digits = strspn(++c, "0123456789.");
        if (digits && c[digits] == ' ')
            return true;
    }
    return false;
}

/* A row of headings spans the data's columns; any other is a title. */
static bool spans_columns(const dg_survey *s, const dg_row *row)
{
    if (s->notation.delimiter == ' ' || row->is_comment)
        return row->cells.count == s->first.cells.count;
    const bool is_last = row + 1 == s->headings.items + s->headings.count;
    const bool is_prose = !is_last && !row[1].holds_units;
    DG_EACH (const char *, cell, row->cells)
        if (dg_looks_numeric(&s->notation, *cell) || (is_prose && has_number(*cell)))
            return false;
    return row->cells.count > 1;
}

static size_t count_known_names(const dg_survey *s, const dg_row *row)
{
    dg_pool *pool = s->reader->pool;
    size_t count = 0;
    for (size_t i = 0; i < row->cells.count && i < DG_MAX_SEARCHED_COLUMNS; i++)
        count +=
            dg_names_any_quantity(pool, dg_cell(row, i)) || dg_names_counter(pool, dg_cell(row, i));
    return count;
}

/* A comment, or a row that spaces divide, may have a word for each column by chance. */
static bool may_be_prose(const dg_survey *s, const dg_row *row)
{
    static const char *const prose[] = {"vs",   "versus", "against", "over",    "and",     "of",
                                        "test", "map",    "curve",   "profile", "history", NULL};
    if (!row->is_comment && s->notation.delimiter != ' ')
        return false;
    const dg_words words =
        dg_heading_words(s->reader->pool, dg_copy_part(s->reader->pool, row->text, row->length));
    DG_EACH (const char *, word, words)
        if (dg_word_index(prose, *word) >= 0)
            return true;
    return count_known_names(s, row) < 2 && s->notation.delimiter == ' ';
}

/* The last row, unless it holds units, or only the one above it names a quantity. */
static void find_names(dg_survey *s)
{
    dg_row *names = NULL;
    DG_EACH (dg_row, row, s->headings) {
        const bool is_last = row + 1 == s->headings.items + s->headings.count;
        if (row->is_aligned && (is_last || is_full(s, row)) && !may_be_prose(s, row) &&
            (!names ||
             (!row->holds_units && (count_known_names(s, row) || !count_known_names(s, names)))))
            names = row;
    }
    if (names)
        names->holds_names = true;
}

static void classify_headings(dg_survey *s)
{
    DG_EACH (dg_row, row, s->headings)
        row->holds_units = holds_units(s, row);
    DG_EACH (dg_row, row, s->headings)
        row->is_aligned = spans_columns(s, row);
    find_names(s);
}

static bool survey_data(dg_survey *s)
{
    dg_row row = {0};
    for (dg_rows rows = s->data; dg_next_cells(s, &rows, &row); s->count++) {
        if (row.width > DG_MAX_COLUMNS)
            return DG_FAIL(s->reader->errors, dg_row_where(s, &row),
                           "the row has more than %d columns", DG_MAX_COLUMNS);
        DG_EACH (const char *, cell, row.cells)
            dg_learn_notation(&s->notation, *cell);
    }
    return true;
}

bool dg_survey_file(dg_reader *reader, const char *name, dg_where named_at, dg_survey *s)
{
    dg_file file;
    char *text = dg_file_load(reader, name, named_at, &file) ? dg_file_text(reader, &file) : NULL;
    if (!text)
        return false;
    const dg_rows rows = {dg_make_plain(text), 1};
    *s = (dg_survey){.reader = reader, .path = file.path, .top = rows};
    if (!survey_delimiter(s, rows) || !find_data(s, rows))
        return false;
    find_headings(s, rows);
    classify_headings(s);
    return survey_data(s);
}
