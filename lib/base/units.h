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

/* The pieces of that, for looser spellings. */
bool dg_unit_in_any_case(const char *symbol, dg_unit *unit);
/* Reads "^-2", "2" or "²", or else gives 1. Returns 0 for a power that makes no sense. */
int dg_unit_power(const char **text);
/* False if the product makes no sense. */
bool dg_unit_multiply(dg_unit *product, dg_unit factor, int power);

/* "N*m", or "no unit", for messages. */
static inline const char *dg_unit_name(const char *text)
{
    return *text ? text : "no unit";
}

#endif
