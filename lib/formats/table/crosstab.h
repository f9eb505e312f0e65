/* A map as a spreadsheet has it: one axis down a column, the other along a row, values between. */
#ifndef DG_FORMATS_TABLE_CROSSTAB_H
#define DG_FORMATS_TABLE_CROSSTAB_H

#include "base/chart.h"
#include "formats/table/table.h"

/* As it was written: its axes may yet fall, or be swapped. */
typedef struct dg_crosstab {
    const char *path;
    DG_LIST_OF(double) numbers; /* laid out as a chart's, in the units asked for */
    DG_LIST_OF(int) lines;      /* of each row */
    bool is_swapped;            /* its y runs down the column */
    bool has_value_unit;
} dg_crosstab;

/* `units` are by dg_chart_part, and `what` begins any message. */
bool dg_crosstab_read(dg_reader *reader, const char *name, dg_where named_at, const char *what,
                      const dg_unit *units, dg_crosstab *sheet);

#endif
