/* What the words of a heading say that a column holds. */
#ifndef DG_FORMATS_TABLE_QUANTITIES_H
#define DG_FORMATS_TABLE_QUANTITIES_H

#include "formats/table/headings.h"

/* In lower case, and parted at capitals too: "TargetSpeed_2" has "target" and "speed". */
dg_words dg_heading_words(dg_pool *pool, const char *heading);

/* Whether a word, such as "torque", names a quantity of that dimension, of another, or none. */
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
