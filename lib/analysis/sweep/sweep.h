/* `drivegraph sweep`. Runs are numbered, and a run's row depends on nothing but the plan and its
 * number. So threads, ranks and a resumed sweep need only agree on who takes which numbers. */
#ifndef DG_ANALYSIS_SWEEP_SWEEP_H
#define DG_ANALYSIS_SWEEP_SWEEP_H

#include "analysis/sweep/transport.h"
#include "apps/cli/cli.h"

#define SWEEP_MAX_RUNS 10000000

/* axes.c: what is varied. */

typedef enum sweep_spread {
    SWEEP_LISTED,
    SWEEP_UNIFORM, /* from a to b */
    SWEEP_NORMAL   /* mean a, deviation b */
} sweep_spread;

typedef struct sweep_value {
    const char *text; /* for the scene */
    const char *cell; /* for the row */
} sweep_value;

typedef struct sweep_axis {
    const char *option, *path;
    const dg_field_info *field; /* the first that the path means; NULL for a key of the scene */
    double usual;               /* that field's value in its graph, if it is a number; or 0 */
    bool is_sampled;
    sweep_spread spread;
    DG_LIST_OF(sweep_value) values;
    double a, b;      /* in `unit` */
    const char *unit; /* as it was written */
    double scale;     /* from that to the field's */
    size_t stride;    /* of a grid: runs from one value to the next */
} sweep_axis;

/* Fills in an axis that has its option, path and field. False, with errors, if the text is bad. */
bool sweep_read_axis(const cli_call *call, sweep_axis *axis, const char *text);
bool sweep_is_numeric(const sweep_axis *axis);
/* The axis's value in one sample. */
sweep_value sweep_draw(dg_pool *pool, const sweep_axis *axis, uint64_t seed, size_t sample);

/* plan.c */

typedef enum sweep_statistic {
    SWEEP_LAST,
    SWEEP_MIN,
    SWEEP_MAX,
    SWEEP_MEAN,
    SWEEP_STATISTICS
} sweep_statistic;

/* NULL past the last. */
const char *sweep_statistic_name(size_t index);

typedef struct sweep_plan {
    const dg_context *context;
    dg_scene_def scene; /* with the settings that all runs share */
    DG_LIST_OF(sweep_axis) axes;
    DG_LIST_OF(sweep_statistic) statistics;
    size_t samples, runs, columns; /* of the scene's log */
    uint64_t seed;
    const char *header;
    uint64_t fingerprint; /* of all that the rows depend on */
} sweep_plan;

/* Checks all that can be checked before a run, and returns an exit status. */
int sweep_make_plan(cli_call *call, sweep_plan *plan);
/* Leaves `value` alone if the option is absent. False, with a message, if it is out of range. */
bool sweep_read_count(const cli_call *call, const char *option, uint64_t least, uint64_t most,
                      uint64_t *value);

/* simulate.c */

/* One line of CSV, without its end, for the caller to free. NULL if memory ran out, or if it was
 * told to stop. */
char *sweep_simulate(const sweep_plan *plan, size_t run, const _Atomic bool *stop);

/* The last cell is the error. */
static inline bool sweep_row_failed(const char *row)
{
    return !*row || row[strlen(row) - 1] != ',';
}

/* crew.c: threads that simulate. */

typedef struct sweep_crew sweep_crew;

typedef struct sweep_outcome {
    size_t run;
    char *row;
} sweep_outcome;

/* The pool stops it. NULL, with a message, if not one thread can start. */
sweep_crew *sweep_crew_start(dg_pool *pool, const sweep_plan *plan, size_t threads);
size_t sweep_crew_size(const sweep_crew *crew);
/* False if every thread is busy. */
bool sweep_crew_give(sweep_crew *crew, size_t run);
/* False if no run has ended within `patience` seconds. */
bool sweep_crew_take(sweep_crew *crew, double patience, sweep_outcome *outcome);
size_t sweep_count_cores(void);

/* results.c: the rows so far, kept in a journal until all are there. */

typedef struct sweep_results {
    const sweep_plan *plan;
    char **rows; /* by run; NULL until it is done */
    size_t done, failed, printed;
    const char *path, *journal_path;
    FILE *journal; /* or else rows go straight to `output`, as soon as they are in order */
    cli_output output;
} sweep_results;

/* Takes over the rows of an earlier attempt. These three return an exit status. */
int sweep_results_open(const cli_call *call, const sweep_plan *plan, sweep_results *results);
/* Takes the row over. */
int sweep_results_add(sweep_results *results, sweep_outcome outcome);
int sweep_results_finish(const cli_call *call, sweep_results *results);

/* progress.c */

typedef struct sweep_progress {
    bool wanted, shown;
    double began, due;
    size_t inherited; /* runs that were done before it began */
} sweep_progress;

sweep_progress sweep_progress_begin(const cli_call *call, const sweep_results *results);
void sweep_progress_show(sweep_progress *bar, const sweep_results *results);
void sweep_progress_hide(sweep_progress *bar);

/* ranks.c: the processes that mpirun started. Alone, this one is rank 0 of 1. */

typedef struct sweep_ranks {
    const sweep_transport *transport; /* NULL when alone */
    int rank, count, neighbours;      /* the last, on this machine and with this one */
} sweep_ranks;

int sweep_ranks_join(const cli_call *call, sweep_ranks *ranks);
/* Every rank calls these two together. The worst of their exit statuses: */
int sweep_ranks_agree(const sweep_ranks *ranks, int status);
bool sweep_ranks_match(const sweep_ranks *ranks, uint64_t fingerprint);

/* dispatch.c. Rank 0 hands out runs and takes in rows; the others ask for runs. */

int sweep_lead(const cli_call *call, const sweep_ranks *ranks, sweep_crew *crew,
               sweep_results *results);
int sweep_follow(const sweep_ranks *ranks, sweep_crew *crew);

#endif
