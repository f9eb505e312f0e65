/* What the words around a map say of its units, and of which axis is which. */
#ifndef DG_FORMATS_TABLE_LABELS_H
#define DG_FORMATS_TABLE_LABELS_H

#include "base/chart.h"
#include "formats/table/table.h"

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
