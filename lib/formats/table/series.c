#include "formats/table/series.h"

#include <math.h>

#include "formats/table/table.h"

#define GAPS "nan -nan na n/a #n/a #nv null none - --"
#define MAX_PREAMBLE 200 /* rows */
#define DAY 86400
#define UNIX_TIMES 1e9 /* s: no run is as long */

static bool is_gap(const char *cell)
{
    return !*cell || dg_is_among(cell, GAPS);
}

/* A logger's list of its settings may have rows of numbers, and pass for the data. But those have
 * no times under the row of headings that follows them. */
static bool skip_preamble(dg_table *table, dg_unit second)
{
    dg_rows rows = table->data, before = rows, headings = {0};
    dg_row row = {0};
    for (int count = 0; count < MAX_PREAMBLE && dg_next_cells(table, &rows, &row);
         count++, before = rows) {
        bool has_number = false, has_clock = false;
        for (size_t i = 0; i < row.cells.count && !has_number; i++) {
            has_number = dg_is_digit(*dg_cell(&row, i)) ||
                         dg_looks_numeric(&table->notation, dg_cell(&row, i));
            has_clock |=
                !has_number && i < DG_MAX_SEARCHED_COLUMNS &&
                !strpbrk(dg_cell(&table->first, i), "0123456789") &&
                dg_heading_naming(table->reader->pool, dg_cell(&row, i), second) == DG_NAMED;
        }
        headings = has_clock && !has_number ? before : headings;
    }
    return !headings.next || dg_table_lay_out(table, headings);
}

static void find_names(dg_series *series)
{
    const dg_table *table = series->table;
    const dg_row *names = NULL;
    DG_EACH (dg_row, row, table->headings)
        if (row->is_aligned && !row->holds_units && !(names && names->holds_names))
            names = row;
    series->names = names ? names->cells : (dg_words){0};
    series->where = dg_row_where(table, names ? names : &table->first);
}

/* "time", "t_s" or "Zeit [ms]" is surer than "lap time", and that than the first column. */
static bool find_clock(dg_series *series, dg_unit second)
{
    dg_pool *pool = series->table->reader->pool;
    int best = 0;
    for (size_t i = 0; i < series->names.count && i < DG_MAX_SEARCHED_COLUMNS; i++) {
        const char *heading = series->names.items[i];
        const dg_words words = dg_heading_words(pool, heading);
        int rank = i == 0 && dg_heading_unit(heading, second, &(double){0}) == DG_FITS;
        DG_EACH (const char *, word, words)
            rank = dg_word_quantity(*word, second) == DG_FITS ? 2 : rank;
        rank = dg_heading_naming(pool, heading, second) == DG_NAMED ? 3 : rank;
        series->clock = rank > best ? i : series->clock;
        best = rank > best ? rank : best;
    }
    return best || !series->names.count ||
           DG_FAIL(series->table->reader->errors, series->where,
                   "no column is headed 'time'; say which one has the times, as with --time");
}

/* "14:03:07.25" or "3:07,25", after any date, and before any "PM" or time zone. */
static bool read_time_of_day(dg_pool *pool, const char *cell, double *seconds)
{
    char *text = dg_copy(pool, cell), *colon = strchr(text, ':');
    for (char *comma = text; (comma = strchr(comma, ','));)
        *comma = '.';
    const char *at = colon;
    while (at && at > text && dg_is_digit(at[-1]))
        at--;
    *seconds = 0;
    int parts = 0;
    for (double part; at && dg_is_digit(*at) && (at = dg_scan_number(at, &part));) {
        *seconds = 60 * *seconds + part;
        if (++parts == 3 || *at != ':')
            break;
        at++;
    }
    if (!at || parts < 2)
        return false;
    *seconds *= parts == 2 && colon - text > 4 ? 60 : 1; /* after a date: hours and minutes */
    if (dg_is_among(dg_skip_space(at), "am pm"))
        *seconds = fmod(*seconds, DAY / 2.0) + DAY / 2.0 * dg_is_among(dg_skip_space(at), "pm");
    return true;
}

static bool read_time(dg_series *series, const dg_row *row, const dg_chosen *clock, bool of_day)
{
    const dg_table *table = series->table;
    const dg_where where = dg_row_where(table, row);
    const char *cell = dg_cell(row, clock->index);
    double *time = &series->times[series->count];
    if (of_day && !read_time_of_day(table->reader->pool, cell, time))
        return DG_FAIL(table->reader->errors, where, "'%s' is not a time of day", cell);
    if (!of_day && !dg_read_number_in(table, row, clock, time))
        return false;
    if (of_day && series->count && time[-1] - *time > DAY / 2.0)
        *time += DAY * round((time[-1] - *time) / DAY);
    if (series->count && *time < time[-1])
        return DG_FAIL(table->reader->errors, where,
                       "the time '%s' is before that of line %d; expected times in order", cell,
                       series->lines[series->count - 1]);
    series->lines[series->count++] = row->line;
    return true;
}

/* Empty cells at a row's end may be left out, unless spaces divide them. A short last row may have
 * been cut within a number, so it is dropped. */
static bool read_times(dg_series *series, const dg_chosen *clock, bool of_day)
{
    const dg_table *table = series->table;
    const size_t named = series->names.count, first = table->first.cells.count;
    const size_t width = named > first ? named : first;
    dg_rows rows = table->data;
    dg_row row = {0};
    for (size_t i = 1, before = 0; dg_next_cells(table, &rows, &row); i++, before = row.width) {
        if (i == table->count && row.width < before && row.width < width)
            break;
        if (table->notation.delimiter == ' '
                ? row.cells.count != width
                : row.cells.count > width && row.width > table->first.width)
            return DG_FAIL(table->reader->errors, dg_row_where(table, &row),
                           "this row has %zu columns; expected %zu", row.cells.count, width);
        if (!is_gap(dg_cell(&row, clock->index)) && !read_time(series, &row, clock, of_day))
            return false;
    }
    return series->count || DG_FAIL(table->reader->errors, dg_row_where(table, &table->first),
                                    "column %zu has no times", clock->index + 1);
}

bool dg_series_open(dg_reader *reader, const char *name, const char *clock, dg_series *series)
{
    *series = (dg_series){.table = DG_NEW(reader->pool, dg_table, 1)};
    dg_table *table = series->table;
    dg_chosen column = {0};
    dg_unit_parse("s", &column.unit, NULL);
    if (!dg_table_open(reader, name, DG_NOWHERE, true, table) || !skip_preamble(table, column.unit))
        return false;
    find_names(series);
    if (clock ? !dg_find_column(table, clock, DG_NOWHERE, &series->clock)
              : !find_clock(series, column.unit))
        return false;
    column.index = series->clock;
    const bool of_day = strchr(dg_cell(&table->first, column.index), ':') != NULL;
    series->times = DG_NEW(reader->pool, double, table->count);
    series->lines = DG_NEW(reader->pool, int, table->count);
    if ((!of_day && !dg_find_scale(table, &column)) || !read_times(series, &column, of_day))
        return false;
    for (size_t i = series->count; (of_day || *series->times > UNIX_TIMES) && i--;)
        series->times[i] -= *series->times;
    return true;
}

bool dg_series_find(const dg_series *series, const char *name, dg_where named_at, size_t *index)
{
    return dg_find_column(series->table, name, named_at, index);
}

double *dg_series_read(const dg_series *series, size_t index, dg_unit unit, double factor)
{
    const dg_table *table = series->table;
    dg_chosen column = {.unit = unit, .index = index, .scale = factor};
    if (factor == 0 && !dg_find_scale(table, &column))
        return NULL;
    double *numbers = DG_NEW(table->reader->pool, double, series->count);
    dg_rows rows = table->data;
    dg_row row = {0};
    for (size_t i = 0; i < series->count && dg_next_cells(table, &rows, &row);) {
        if (row.line != series->lines[i])
            continue;
        const char *cell = dg_cell(&row, column.index);
        if (is_gap(cell) || dg_is_among(cell, "true false"))
            numbers[i] = is_gap(cell) ? NAN : (double)dg_is_among(cell, "true");
        else if (!dg_read_number_in(table, &row, &column, &numbers[i]))
            return NULL;
        i++;
    }
    return numbers;
}
