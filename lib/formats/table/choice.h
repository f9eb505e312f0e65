/* Which of a table's columns are meant, by all that stands above the data. */
#ifndef DG_FORMATS_TABLE_CHOICE_H
#define DG_FORMATS_TABLE_CHOICE_H

#include "formats/table/scales.h"

/* Sets `index`: the first two, unless the headings say otherwise. False and an error in doubt. */
bool dg_choose_columns(const dg_table *table, dg_chosen columns[2]);

#endif
