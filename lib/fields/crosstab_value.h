#ifndef DG_FIELDS_CROSSTAB_VALUE_H
#define DG_FIELDS_CROSSTAB_VALUE_H

#include "fields/value.h"
#include "formats/table/crosstab.h"

/* Puts a map's axes in order. False, and an error on its own line, for a number that is amiss. */
bool dg_crosstab_value(dg_reader *reader, const dg_field *field, const dg_crosstab *sheet,
                       dg_value *value);

#endif
