/* How a table file is laid out: its delimiter, its notation, its headings and where its data are.
 */
#ifndef DG_FORMATS_TABLE_TABLE_H
#define DG_FORMATS_TABLE_TABLE_H

#include "formats/file/files.h"
#include "formats/table/cells.h"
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
} dg_table;

bool dg_table_open(dg_reader *reader, const char *name, dg_where named_at, dg_table *table);
/* Reads and splits the next row that is neither a comment nor a summary. */
bool dg_next_cells(const dg_table *table, dg_rows *rows, dg_row *row);

static inline dg_where dg_row_where(const dg_table *table, const dg_row *row)
{
    return (dg_where){table->path, row->line};
}

#endif
