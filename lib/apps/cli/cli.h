/* For what has yet to leave the library's private headers. */
#ifndef DG_APPS_CLI_CLI_H
#define DG_APPS_CLI_CLI_H

#include "apps/common/command.h"
#include "apps/common/fields.h"
#include "apps/common/layout.h"
#include "apps/common/loading.h"
#include "apps/common/output.h"
#include "apps/common/recording.h"
#include "apps/common/signals.h"
#include "apps/common/text.h"
#include "base/text.h"
#include "formats/file/files.h"
#include "formats/file/save.h"

extern const cli_command cli_manoeuvre, cli_sweep;

/* Continues a hash, which begins as 0, over some bytes. */
uint64_t cli_digest(uint64_t hash, const void *bytes, size_t size);

typedef DG_LIST_OF(const dg_group *) cli_groups;

/* The paths of all that ports of one type join to a component of the type `from`, but not by way
 * of the component at `barrier`. */
dg_map cli_reach(dg_pool *pool, const dg_model *model, dg_type port, const char *from,
                 const char *barrier);
/* The components of a type that shafts join to a wheel, which those of a generator set are not. */
cli_groups cli_find_drives(dg_pool *pool, const dg_model *model, const char *type);

#endif
