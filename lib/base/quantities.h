/* What the words of a heading say that a column holds. */
#ifndef DG_BASE_QUANTITIES_H
#define DG_BASE_QUANTITIES_H

#include "base/headings.h"

/* In lower case, and parted at capitals too: "TargetSpeed_2" has "target" and "speed". */
dg_words dg_heading_words(dg_pool *pool, const char *heading);

/* Whether a word, such as "torque", names a quantity of that dimension, of another, or none. */
dg_verdict dg_word_quantity(const char *word, dg_unit wanted);
/* Whether a heading is only such a word or its symbol, such as "M", before any bracket. */
bool dg_names_quantity(dg_pool *pool, const char *heading, dg_unit wanted);
/* Whether it is that of the rows' numbers. */
bool dg_names_counter(dg_pool *pool, const char *heading);

#endif
