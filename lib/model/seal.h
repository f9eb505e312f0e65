/* From outside a sealed graph, only the fields of its own interfaces can be written.
 *
 * Every write begins by naming a field, so that is where it is checked, once. What follows goes to
 * the field's targets, whether they are sealed or not. */
#ifndef DG_MODEL_SEAL_H
#define DG_MODEL_SEAL_H

#include "model/names.h"

/* Whether `seal`, which may be NULL, lets a graph through. A host is the NULL sheet. */
bool dg_is_open(const dg_seal *seal, const dg_sheet *to);
/* The seal on what a graph offers: its interfaces' fields and its presets. */
const dg_seal *dg_seal_on_offers(const dg_sheet *sheet);
void dg_seal_field(dg_field *field, const dg_seal *seal);

/* False, and an error with the interface's field to use, if a field is sealed against the place
 * that it was looked up from. */
bool dg_check_open(const dg_lookup *from, const dg_field *field);
/* The same for a host's handle. */
bool dg_check_open_to_hosts(const dg_field *field, dg_errors *errors);

#endif
