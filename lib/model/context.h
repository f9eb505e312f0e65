/* What a context holds. It may be NULL, for the defaults. */
#ifndef DG_MODEL_CONTEXT_H
#define DG_MODEL_CONTEXT_H

#include "model/model.h"

const dg_sources *dg_sources_of(const dg_context *context);
void dg_set_store(dg_context *context, const dg_file_store *store);
const dg_script_options *dg_script_options_of(const dg_context *context);
/* The types that a context's graphs may use, ending in NULL. */
const dg_component_type *const *dg_types_of(const dg_context *context);
/* Copies a struct that begins with its size, which may be that of an earlier or a later release. */
bool dg_copy_sized(void *to, size_t size, const void *from, dg_errors *errors);

#endif
