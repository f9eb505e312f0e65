/* A column's unit: in its heading, in a row of units under that, or in a title. */
#ifndef DG_FORMATS_TABLE_SCALES_H
#define DG_FORMATS_TABLE_SCALES_H

#include "formats/table/headings.h"
#include "formats/table/table.h"

typedef struct dg_chosen {
    dg_unit unit;     /* that is wanted */
    const char *name; /* of what is wanted, such as "brake_input" */
    size_t index;
    double scale; /* from the file's unit to that */
} dg_chosen;

/* What one row of headings says of a column's unit. It sets `scale` only if that fits. */
dg_verdict dg_row_unit(const dg_table *table, const dg_row *row, size_t index, dg_unit wanted,
                       double *scale);
/* Sets `scale`. False and an error if the unit does not fit, or is in doubt. */
bool dg_find_scale(const dg_table *table, dg_chosen *column);

#endif
