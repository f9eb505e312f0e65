/* How a table file is laid out: its delimiter, its notation, its headings and its data. */
#ifndef DG_FORMATS_TABLE_TABLE_H
#define DG_FORMATS_TABLE_TABLE_H

#include "formats/file/files.h"
#include "formats/table/headings.h"
#include "formats/table/rows.h"

#define DG_MAX_TABLE_ROWS 4000000
#define DG_MAX_SEARCHED_COLUMNS 256 /* the rest have to be asked for */

typedef struct dg_table {
    dg_reader *reader;
    const char *path;
    dg_notation notation;
    dg_rows top;                 /* at the file's first row */
    dg_rows data;                /* at the first row of the data */
    size_t count;                /* of those rows */
    dg_row first;                /* of them */
    DG_LIST_OF(dg_row) headings; /* the last two rows above them, or else the comment above them */
    bool is_log;                 /* a row may have a time of day, and no number */
} dg_table;

bool dg_table_open(dg_reader *reader, const char *name, dg_where named_at, bool is_log,
                   dg_table *table);
/* Finds its headings and its data again, leaving out all that is above `rows`. */
bool dg_table_lay_out(dg_table *table, dg_rows rows);
/* Reads and splits the next row that is neither a comment nor a summary. */
bool dg_next_cells(const dg_table *table, dg_rows *rows, dg_row *row);

static inline dg_where dg_row_where(const dg_table *table, const dg_row *row)
{
    return (dg_where){table->path, row->line};
}

/* Or NULL. */
static inline const dg_row *dg_last_heading(const dg_table *table)
{
    return table->headings.count ? &table->headings.items[table->headings.count - 1] : NULL;
}

typedef struct dg_chosen {
    dg_unit unit;     /* that is wanted */
    const char *name; /* of what is wanted, such as "brake_input" */
    size_t index;
    double scale; /* from the file's unit to that */
} dg_chosen;

/* Sets `index`: the first two, unless the headings say otherwise. False and an error in doubt. */
bool dg_choose_columns(const dg_table *table, dg_chosen columns[2]);
/* What one row of headings says of a column's unit. It sets `scale` only if that fits. */
dg_verdict dg_row_unit(const dg_table *table, const dg_row *row, size_t index, dg_unit wanted,
                       double *scale);
/* Sets `scale`. False and an error if the unit does not fit, or is in doubt. */
bool dg_find_scale(const dg_table *table, dg_chosen *column);
/* By its heading, with or without the unit, or by its number from 1. */
bool dg_find_column(const dg_table *table, const char *name, dg_where named_at, size_t *index);
/* In the column's unit. False and an error if the cell has no such number. */
bool dg_read_number_in(const dg_table *table, const dg_row *row, const dg_chosen *c, double *value);

#endif
