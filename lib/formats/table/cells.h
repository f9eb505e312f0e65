/* Numbers in the cells of a table, with the decimal mark that the table as a whole shows. */
#ifndef DG_FORMATS_TABLE_CELLS_H
#define DG_FORMATS_TABLE_CELLS_H

#include "base/text.h"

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
