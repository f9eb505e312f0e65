#include "formats/table/table.h"

#include <stdio.h>

#define HEADING_ROWS 2 /* names, and units under them */

/* A spreadsheet's row of totals has a label where the data have numbers. */
static bool is_summary(const dg_table *table, const dg_row *row)
{
    const char *cell = dg_cell(row, 0);
    char label[16] = "";
    if (dg_is_letter(*cell))
        sscanf(cell, "%15[^:]", label);
    return *label && dg_is_among(label, "total totals sum summe mean average avg min max") &&
           row->line > table->first.line &&
           dg_looks_numeric(&table->notation, dg_cell(&table->first, 0));
}

bool dg_next_cells(const dg_table *table, dg_rows *rows, dg_row *row)
{
    while (dg_next_row(rows, row))
        if (!row->is_comment) {
            dg_split_row(table->reader->pool, row, table->notation.delimiter);
            if (!is_summary(table, row))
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
static bool sniff_delimiter(dg_table *table, dg_rows rows)
{
    dg_row row = {0}, last = {0};
    for (size_t count = 0; dg_next_row(&rows, &row);) {
        if (!row.is_comment && (!last.text || has_digit(&row)))
            last = row;
        if (++count > DG_MAX_TABLE_ROWS)
            return DG_FAIL(table->reader->errors, dg_row_where(table, &row),
                           "the table has more than %d rows; thin it out", DG_MAX_TABLE_ROWS);
    }
    if (!last.text)
        return DG_FAIL(table->reader->errors, ((dg_where){table->path, 1}), "the file has no rows");
    table->notation.delimiter = find_delimiter(table->reader->pool, &last);
    return true;
}

/* As "14:03:07" and "2024-02-28 14:03" are. */
static bool has_time_of_day(const dg_row *row)
{
    DG_EACH (const char *, cell, row->cells) {
        const char *colon = strchr(*cell, ':');
        if (dg_is_digit(**cell) && colon && dg_is_digit(colon[-1]) && dg_is_digit(colon[1]))
            return true;
    }
    return false;
}

/* The data begin with the first row of two numbers, or with any rows of one just above it, which
 * are data with a fault. One number further up is part of a title: "Sample rate,100". */
static bool find_data(dg_table *table, dg_rows rows)
{
    dg_row row = {0};
    bool follows_number = false;
    for (dg_rows before = rows; dg_next_cells(table, &rows, &row); before = rows) {
        const size_t numbers = count_numbers(&table->notation, &row);
        const bool is_data = numbers || (table->is_log && has_time_of_day(&row));
        if (is_data && !follows_number)
            table->data = before;
        follows_number = is_data;
        if (numbers >= 2)
            break;
    }
    dg_rows data = table->data;
    return (data.next && dg_next_cells(table, &data, &table->first)) ||
           DG_FAIL(table->reader->errors, dg_row_where(table, &row),
                   "found no row of numbers; expected two or more columns of them");
}

/* Headings may be set apart by spaces over data that are not. */
static void add_heading(dg_table *table, dg_row row)
{
    dg_pool *pool = table->reader->pool;
    dg_row spaced = row;
    dg_split_row(pool, &row, table->notation.delimiter);
    dg_split_row(pool, &spaced, ' ');
    const bool is_spaced = table->notation.delimiter == '\t' && row.cells.count == 1 &&
                           spaced.cells.count == table->first.cells.count;
    *DG_PUSH(pool, table->headings) = is_spaced ? spaced : row;
}

static void find_headings(dg_table *table, dg_rows rows)
{
    dg_row row = {0}, comment = {0}, above[HEADING_ROWS] = {{0}};
    while (dg_next_row(&rows, &row) && row.line < table->first.line) {
        if (row.is_comment) {
            comment = row;
        } else {
            above[0] = above[1];
            above[1] = row;
        }
    }
    for (size_t i = 0; i < HEADING_ROWS; i++)
        if (above[i].text)
            add_heading(table, above[i]);
    if (comment.text && (!table->headings.count ||
                         (comment.line > above[1].line && dg_last_heading(table)->width < 2)))
        add_heading(table, comment);
}

static bool is_full(const dg_table *table, const dg_row *row)
{
    return row->cells.count == table->first.cells.count ||
           (row->cells.count == table->first.width && row->width == table->first.width);
}

/* Under a full row of names, a row holds only units if half or more of its cells do. */
static bool holds_units(const dg_table *table, const dg_row *row)
{
    const dg_row *names = table->headings.items;
    if (row == names || row->is_comment || !is_full(table, names))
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
static bool spans_columns(const dg_table *table, const dg_row *row)
{
    if (table->notation.delimiter == ' ' || row->is_comment)
        return row->cells.count == table->first.cells.count;
    const bool is_prose = row != dg_last_heading(table) && !row[1].holds_units;
    DG_EACH (const char *, cell, row->cells)
        if (dg_looks_numeric(&table->notation, *cell) || (is_prose && has_number(*cell)))
            return false;
    return row->cells.count > 1;
}

static size_t count_known_names(const dg_table *table, const dg_row *row)
{
    dg_pool *pool = table->reader->pool;
    size_t count = 0;
    for (size_t i = 0; i < row->cells.count && i < DG_MAX_SEARCHED_COLUMNS; i++)
        count +=
            dg_names_any_quantity(pool, dg_cell(row, i)) || dg_names_counter(pool, dg_cell(row, i));
    return count;
}

/* A comment, or a row that spaces divide, may have a word for each column by chance. */
static bool may_be_prose(const dg_table *table, const dg_row *row)
{
    if (!row->is_comment && table->notation.delimiter != ' ')
        return false;
    const dg_words words = dg_heading_words(
        table->reader->pool, dg_copy_part(table->reader->pool, row->text, row->length));
    DG_EACH (const char *, word, words)
        if (dg_is_among(*word, "vs versus against over and of test map curve profile history"))
            return true;
    return count_known_names(table, row) < 2 && table->notation.delimiter == ' ';
}

/* The last row, unless it holds units, or only the one above it names a quantity. */
static void find_names(dg_table *table)
{
    dg_row *names = NULL;
    DG_EACH (dg_row, row, table->headings) {
        if (row->is_aligned && (row == dg_last_heading(table) || is_full(table, row)) &&
            !may_be_prose(table, row) &&
            (!names || (!row->holds_units &&
                        (count_known_names(table, row) || !count_known_names(table, names)))))
            names = row;
    }
    if (names)
        names->holds_names = true;
}

static void classify_headings(dg_table *table)
{
    DG_EACH (dg_row, row, table->headings)
        row->holds_units = holds_units(table, row);
    DG_EACH (dg_row, row, table->headings)
        row->is_aligned = spans_columns(table, row);
    find_names(table);
}

static bool sniff_notation(dg_table *table)
{
    dg_row row = {0};
    for (dg_rows rows = table->data; dg_next_cells(table, &rows, &row); table->count++) {
        if (row.width > DG_MAX_COLUMNS)
            return DG_FAIL(table->reader->errors, dg_row_where(table, &row),
                           "the row has more than %d columns", DG_MAX_COLUMNS);
        DG_EACH (const char *, cell, row.cells)
            dg_learn_notation(&table->notation, *cell);
    }
    return true;
}

bool dg_table_lay_out(dg_table *table, dg_rows rows)
{
    *table = (dg_table){table->reader,
                        table->path,
                        {.delimiter = table->notation.delimiter},
                        .top = rows,
                        .is_log = table->is_log};
    if (!find_data(table, rows))
        return false;
    find_headings(table, rows);
    classify_headings(table);
    return sniff_notation(table);
}

bool dg_table_open(dg_reader *reader, const char *name, dg_where named_at, bool is_log,
                   dg_table *table)
{
    dg_file file;
    char *text = dg_file_load(reader, name, named_at, &file) ? dg_file_text(reader, &file) : NULL;
    if (!text)
        return false;
    const dg_rows rows = {dg_make_plain(text), 1};
    *table = (dg_table){.reader = reader, .path = file.path, .is_log = is_log};
    return sniff_delimiter(table, rows) && dg_table_lay_out(table, rows);
}
