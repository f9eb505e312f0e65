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

/* ---- quantities.c: what the words of a heading say that a column holds ---- */

/* Up to any bracket. */
const char *dg_without_unit(dg_pool *pool, const char *heading);
/* In lower case, and parted at capitals too: "TargetSpeed_2" has "target" and "speed". */
dg_words dg_heading_words(dg_pool *pool, const char *heading);

/* Whether such a word, as "torque", names a quantity of that dimension, of another, or none. */
dg_verdict dg_word_quantity(const char *word, dg_unit wanted);

/* How surely a heading, before any bracket, is that of a quantity. */
typedef enum dg_naming {
    DG_UNNAMED,
    DG_HINTED, /* "full load" for a torque, or "v_front" for a speed */
    DG_AIMED,  /* "target": whatever the table is for */
    DG_NAMED   /* "torque", "M" or "engine torque", and no more */
} dg_naming;

dg_naming dg_heading_naming(dg_pool *pool, const char *heading, dg_unit wanted);
bool dg_names_any_quantity(dg_pool *pool, const char *heading);
/* Whether a heading is that of the rows' numbers. */
bool dg_names_counter(dg_pool *pool, const char *heading);

#endif
