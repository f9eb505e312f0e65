/* What `run` tells a person: the story of each vehicle, and the range of each logged value. */
#ifndef DG_APPS_CLI_SUMMARY_H
#define DG_APPS_CLI_SUMMARY_H

#include "apps/common/pool.h"

typedef struct cli_summary cli_summary;

cli_summary *cli_summary_new(cli_pool *pool, dg_scene *scene);
/* Call at time 0 and after every step. */
void cli_summary_observe(cli_summary *summary);
void cli_summary_print(const cli_summary *summary, double wall_seconds);

#endif
