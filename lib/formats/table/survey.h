/* How a table file is laid out: its delimiter, its notation, its headings and where its data are.
 */
#ifndef DG_FORMATS_TABLE_SURVEY_H
#define DG_FORMATS_TABLE_SURVEY_H

#include "formats/file/files.h"
#include "formats/table/cells.h"
#include "formats/table/rows.h"

#define DG_MAX_TABLE_ROWS 4000000
#define DG_MAX_SEARCHED_COLUMNS 256 /* the rest have to be asked for */

typedef struct dg_survey {
    dg_reader *reader;
    const char *path;
    dg_notation notation;
    dg_rows top;                 /* at the file's first row */
    dg_rows data;                /* at the first row of the data */
    size_t count;                /* of those rows */
    dg_row first;                /* of them */
    DG_LIST_OF(dg_row) headings; /* the last two rows above them, or else the comment above them */
} dg_survey;

bool dg_survey_file(dg_reader *reader, const char *name, dg_where named_at, dg_survey *survey);
/* Reads and splits the next row that is neither a comment nor a summary. */
bool dg_next_cells(const dg_survey *survey, dg_rows *rows, dg_row *row);

static inline dg_where dg_row_where(const dg_survey *survey, const dg_row *row)
{
    return (dg_where){survey->path, row->line};
}

#endif
