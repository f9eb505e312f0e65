/* Units of measure: "kN*m", "km/h", "kg*m^2". */
#ifndef DG_BASE_UNITS_H
#define DG_BASE_UNITS_H

#include "base/text.h"

enum {
    DG_MASS,
    DG_LENGTH,
    DG_TIME,
    DG_ANGLE,
    DG_CURRENT,
    DG_DIMENSIONS
};

typedef struct dg_unit {
    double scale; /* to SI */
    int power[DG_DIMENSIONS];
} dg_unit;

/* "" is the unit of a plain number. On failure, `hint` (may be NULL) has the nearest symbol. */
bool dg_unit_parse(const char *text, dg_unit *unit, dg_hint *hint);
bool dg_same_dimension(dg_unit a, dg_unit b);

/* "N*m", or "no unit", for messages. */
static inline const char *dg_unit_name(const char *text)
{
    return *text ? text : "no unit";
}

#endif
