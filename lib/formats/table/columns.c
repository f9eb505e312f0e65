#include "formats/table/columns.h"

#include <stdlib.h>
#include <strings.h>

#include "formats/table/table.h"

bool dg_find_column(const dg_table *table, const char *name, dg_where named_at, size_t *index)
{
    if (!name[strspn(name, "0123456789")]) {
        *index = strtoul(name, NULL, 10) - 1;
        return *index != SIZE_MAX ||
               DG_FAIL(table->reader->errors, named_at, "columns are counted from 1");
    }
    dg_hint hint = {.word = name};
    for (size_t i = table->headings.count; i-- > 0;) {
        const dg_row *row = &table->headings.items[i];
        for (*index = 0; *index < row->cells.count; ++*index) {
            const char *text = dg_cell(row, *index);
            const char *bare = dg_without_unit(table->reader->pool, text);
            if (strcasecmp(bare, name) == 0 || strcasecmp(text, name) == 0)
                return true;
            dg_hint_offer(&hint, bare);
        }
    }
    return DG_FAIL(table->reader->errors, named_at, "'%s' has no column '%s'%s", table->path, name,
                   dg_hint_text(&hint));
}

bool dg_read_number_in(const dg_table *table, const dg_row *row, const dg_chosen *c, double *value)
{
    dg_errors *errors = table->reader->errors;
    const dg_where where = dg_row_where(table, row);
    const char *text = dg_cell(row, c->index), *unit = "";
    if (!*text)
        return DG_FAIL(errors, where, "column %zu is empty; expected a number", c->index + 1);
    const dg_reading reading = dg_read_cell(&table->notation, text, value, &unit);
    if (reading == DG_AMBIGUOUS)
        return DG_FAIL(errors, where,
                       "'%s' is ambiguous; use one decimal mark, and none between thousands", text);
    double scale = c->scale;
    if (reading != DG_A_NUMBER || (*unit && !dg_loose_unit(unit, strlen(unit), c->unit, &scale)))
        return DG_FAIL(errors, where, "'%s' in column %zu %s", text, c->index + 1,
                       reading == DG_A_NUMBER && dg_looks_numeric(&table->notation, text)
                           ? "has a unit that does not fit"
                           : "is not a number");
    *value *= scale;
    return true;
}

/* Empty cells at a row's end count only if they are marked off. */
static bool check_width(const dg_table *table, const dg_row *row)
{
    return row->cells.count == table->first.cells.count || row->width == table->first.width ||
           DG_FAIL(table->reader->errors, dg_row_where(table, row),
                   "this row has %zu columns, and line %d has %zu", row->cells.count,
                   table->first.line, table->first.cells.count);
}

static bool read_rows(const dg_table *table, dg_chosen *picked, size_t width, dg_columns *columns)
{
    for (size_t k = 0; k < width; k++)
        if (!dg_find_scale(table, &picked[k]))
            return false;
    dg_pool *pool = table->reader->pool;
    *columns = (dg_columns){table->path, dg_array_new(pool, width * table->count),
                            DG_NEW(pool, int, table->count)};
    dg_rows rows = table->data;
    dg_row row = {0};
    for (size_t i = 0; dg_next_cells(table, &rows, &row); i++) {
        columns->lines[i] = row.line;
        for (size_t k = 0; k < width; k++)
            if (!dg_read_number_in(table, &row, &picked[k], &columns->rows->numbers[width * i + k]))
                return false;
        if (!check_width(table, &row))
            return false;
    }
    return true;
}

/* `chosen_at` is NULL if the names are not the user's. */
static bool read_named(const dg_table *table, const dg_column_choice *choice,
                       const dg_where *chosen_at, dg_columns *columns)
{
    const dg_row *top = table->headings.count ? dg_last_heading(table) : &table->first;
    dg_chosen *picked = DG_NEW(table->reader->pool, dg_chosen, choice->count);
    for (size_t k = 0; k < choice->count; k++) {
        picked[k].unit = choice->units[k];
        if (!dg_find_column(table, choice->names[k],
                            chosen_at ? *chosen_at : dg_row_where(table, top), &picked[k].index))
            return false;
    }
    return read_rows(table, picked, choice->count, columns);
}

bool dg_columns_pick(dg_reader *reader, const char *name, dg_where named_at,
                     const dg_column_choice *choice, dg_columns *columns)
{
    dg_table table;
    return dg_table_open(reader, name, named_at, false, &table) &&
           read_named(&table, choice, NULL, columns);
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
                     const dg_column_choice *wanted, dg_columns *columns)
{
    const char *hash = strrchr(source, '#');
    if (hash && !strchr(hash, ',') && has_extension(hash)) /* "run #2.csv" */
        hash = NULL;
    const dg_words names = dg_split(reader->pool, hash ? hash + 1 : "", ",");
    if (hash && names.count != 2)
        return DG_FAIL(reader->errors, named_at, "'%s': expected two columns, as in FILE#1,3",
                       source);
    const size_t length = hash ? (size_t)(hash - source) : strlen(source);
    dg_table table;
    if (!dg_table_open(reader, dg_trimmed(reader->pool, source, length), named_at, false, &table))
        return false;
    if (hash)
        return read_named(&table, &(dg_column_choice){2, names.items, wanted->units}, &named_at,
                          columns);
    dg_chosen picked[2] = {{.unit = wanted->units[0], .name = wanted->names[0]},
                           {.unit = wanted->units[1], .name = wanted->names[1]}};
    return dg_choose_columns(&table, picked) && read_rows(&table, picked, 2, columns);
}
