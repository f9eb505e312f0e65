/* Which of a table's columns are meant, and in what units, by all that stands above the data. */
#ifndef DG_FORMATS_TABLE_CHOICE_H
#define DG_FORMATS_TABLE_CHOICE_H

#include "formats/table/headings.h"
#include "formats/table/survey.h"

typedef struct dg_chosen {
    dg_unit unit;     /* that is wanted */
    const char *name; /* of what is wanted, such as "brake_input" */
    size_t index;
    double scale; /* from the file's unit to that */
} dg_chosen;

/* choice.c */

/* Sets `index`: the first two, unless the headings say otherwise. False and an error in doubt. */
bool dg_choose_columns(const dg_survey *s, dg_chosen columns[2]);

/* scales.c */

/* What one row of headings says of a column's unit. It sets `scale` only if that fits. */
dg_verdict dg_row_unit(const dg_survey *s, const dg_row *row, size_t index, dg_unit wanted,
                       double *scale);
/* Sets `scale`. False and an error if the unit does not fit, or is in doubt. */
bool dg_find_scale(const dg_survey *s, dg_chosen *column);

#endif
