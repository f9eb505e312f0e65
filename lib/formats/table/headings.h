/* The units in a table's headings, which people spell as they please: "Torque [lb-ft]",
 * "speed_km_h", "Drehzahl (1/min)", "TargetSpeedMph". */
#ifndef DG_FORMATS_TABLE_HEADINGS_H
#define DG_FORMATS_TABLE_HEADINGS_H

#include "base/units.h"

typedef enum dg_verdict {
    DG_SILENT, /* it names no unit */
    DG_FITS,
    DG_MISFITS,
    DG_UNKNOWN /* it names something that is not known as a unit */
} dg_verdict;

/* Sets `scale`, from the heading's unit to `wanted`, only if that fits. */
dg_verdict dg_heading_unit(const char *heading, dg_unit wanted, double *scale);
/* Of text that should be a unit, and does not fit: DG_MISFITS or DG_UNKNOWN. */
dg_verdict dg_other_unit(const char *text, size_t length);
/* Whether a word spells out a unit, as "secs" does. */
bool dg_spells_unit(const char *name);
/* As dg_heading_unit, for text that is all unit. */
bool dg_loose_unit(const char *text, size_t length, dg_unit wanted, double *scale);

#endif
