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

/* ---- labels.c: what the words around a map say of its units, and of which axis is which ---- */

typedef struct dg_map_labels {
    const dg_table *table;
    const char *what;
    const dg_unit *units;
    int count;
    double scales[DG_CHART_CORNER]; /* that are stated; else 0 */
    bool straight, swapped;         /* some label says so */
    const char *doubt, *misfit;     /* a corner that could name either axis; a unit of none */
    int line, misfit_line;          /* the first is of the last label that told of an axis */
} dg_map_labels;

/* `place` is DG_CHART_X beside the rows, DG_CHART_Y over the columns, DG_CHART_CORNER, or
 * DG_CHART_VALUE for a title. False and an error if it contradicts another. */
bool dg_read_label(dg_map_labels *labels, const char *text, dg_chart_part place, int line);
/* Of the unit in a cell of an axis, which holds for that cell alone. */
void dg_note_axis_unit(dg_map_labels *labels, const char *unit, dg_chart_part place, int line);
/* False and an error if they leave the map in doubt. */
bool dg_labels_agree(const dg_map_labels *labels);

#endif
