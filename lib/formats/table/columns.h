/* Columns of numbers, from files as people and spreadsheets save them. Where a file could mean two
 * things, the reader says so rather than guess. */
#ifndef DG_FORMATS_TABLE_COLUMNS_H
#define DG_FORMATS_TABLE_COLUMNS_H

#include "base/array.h"
#include "base/units.h"
#include "formats/file/files.h"

/* In the units asked for. */
typedef struct dg_columns {
    const char *path;
    dg_array *rows; /* row after row, in the file's order */
    int *lines;     /* where each row stands */
} dg_columns;

/* Tells "run 2.csv" and "log.txt#1,3" from numbers and their units. */
bool dg_names_a_file(const char *text);

typedef struct dg_column_choice {
    size_t count;
    const char *const *names; /* headings, or numbers from 1 */
    const dg_unit *units;
} dg_column_choice;

/* Two columns. `source` is "FILE#X,Y", which picks them by number or heading; or "FILE", where the
 * names of what is `wanted`, such as "" and "brake_input", help to tell them from others. */
bool dg_columns_read(dg_reader *reader, const char *source, dg_where named_at,
                     const dg_column_choice *wanted, dg_columns *columns);

/* Any number of columns. The file's others may hold anything. */
bool dg_columns_pick(dg_reader *reader, const char *name, dg_where named_at,
                     const dg_column_choice *choice, dg_columns *columns);

#endif
