/* What scripts can use, for lua-language-server. */
#ifndef DG_SCRIPT_LINT_ANNOTATIONS_H
#define DG_SCRIPT_LINT_ANNOTATIONS_H

#include "base/text.h"

void dg_write_annotations(dg_pool *pool, dg_writer *writer);

#endif
