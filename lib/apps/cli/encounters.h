/* The part of a summary that tells what met what in a world, and which ropes broke. */
#ifndef DG_APPS_CLI_ENCOUNTERS_H
#define DG_APPS_CLI_ENCOUNTERS_H

#include "apps/common/command.h"

typedef struct cli_encounters cli_encounters;

/* `world` may be NULL. */
cli_encounters *cli_encounters_new(cli_pool *pool, const dg_world *world);
void cli_encounters_observe(cli_encounters *all, double time);
void cli_encounters_print(const cli_encounters *all);

#endif
