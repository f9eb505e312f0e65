/* The rows of a table file, one at a time, and the cells in them. */
#ifndef DG_FORMATS_TABLE_ROWS_H
#define DG_FORMATS_TABLE_ROWS_H

#include "base/text.h"

#define DG_MAX_COLUMNS 100000

/* A place in the text. Start from `(dg_rows){text, 1}`. */
typedef struct dg_rows {
    const char *next;
    int line;
} dg_rows;

/* All zero is an empty one. Reading into it again reuses its memory. */
typedef struct dg_row {
    const char *text; /* in the file, and not terminated; without the mark of a comment */
    size_t length;
    int line;
    bool is_comment;

    /* Of a row of headings. */
    bool is_aligned;  /* with the columns */
    bool holds_units; /* under their names */
    bool holds_names; /* at most one row does */

    dg_words cells; /* trimmed and unquoted; it stops at one more than DG_MAX_COLUMNS */
    size_t width;   /* with the empty cells at its end */
    char *room;     /* for the cells' text */
    size_t capacity;
} dg_row;

/* Passes over rows that are empty or only a rule. False past the last. */
bool dg_next_row(dg_rows *rows, dg_row *row);
/* Fills in its cells. The delimiter ' ' stands for any run of spaces and tabs. */
void dg_split_row(dg_pool *pool, dg_row *row, char delimiter);

static inline const char *dg_cell(const dg_row *row, size_t column)
{
    return column < row->cells.count ? row->cells.items[column] : "";
}

/* ---- cells.c: their numbers, with the decimal mark that the table as a whole shows ---- */

/* What has been seen of how a table writes its numbers. Start from its delimiter alone. */
typedef struct dg_notation {
    char delimiter;
    bool decimal_comma, decimal_point;
    bool grouped; /* the other mark stands between thousands, as in 1,790.75 */
} dg_notation;

/* Loosely, so that a mistyped number is not taken for a heading. It may carry a unit. */
bool dg_looks_numeric(const dg_notation *notation, const char *cell);
void dg_learn_notation(dg_notation *notation, const char *cell);

typedef enum dg_reading {
    DG_A_NUMBER,
    DG_AMBIGUOUS,
    DG_NOT_A_NUMBER
} dg_reading;

/* `unit` is whatever follows the number. */
dg_reading dg_read_cell(const dg_notation *notation, const char *cell, double *number,
                        const char **unit);

#endif
