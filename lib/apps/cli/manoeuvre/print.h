/* A manoeuvre's results, on standard output. */
#ifndef DG_APPS_CLI_MANOEUVRE_PRINT_H
#define DG_APPS_CLI_MANOEUVRE_PRINT_H

#include "apps/common/pool.h"

/* One test in full, or several as a data sheet. */
void manoeuvre_print(cli_pool *pool, const dg_model *model, const dg_manoeuvre *manoeuvre);
void manoeuvre_print_json(cli_pool *pool, const dg_model *model, const dg_manoeuvre *manoeuvre);

#endif
