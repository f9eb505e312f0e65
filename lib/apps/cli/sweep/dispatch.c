/* Each thread of each rank has one run at a time, and gets the next when it hands in the last, so
 * that slow runs and slow machines hold nothing up. The messages are text:
 *
 *     to rank 0:    "" to ask for a first run, "RUN,ROW" to hand one in and ask again,
 *                   "." when all of the rank's threads are done
 *     from rank 0:  "RUN", or "" when there are no more */
#include <math.h>
#include <stdlib.h>

#include "apps/cli/sweep/sweep.h"
#include "apps/common/progress.h"
#include "apps/common/signals.h"

#define PATIENCE 0.05        /* between looks at the clock and for signals, s */
#define PATIENCE_RANKS 0.001 /* between looks for messages; MPI's own waits would spin, s */

typedef struct leader {
    const sweep_transport *transport;
    sweep_results *results;
    size_t next;   /* no run before this one is left to hand out */
    int followers; /* ranks that are not done */
} leader;

static bool has_next(leader *l)
{
    while (l->next < l->results->runs && l->results->rows[l->next])
        l->next++;
    return l->next < l->results->runs;
}

static int answer(leader *l, int rank, const char *message)
{
    if (*message == '.') {
        l->followers--;
        return EXIT_OK;
    }
    g_autofree char *reply = has_next(l) ? g_strdup_printf("%zu", l->next++) : g_strdup("");
    l->transport->send(rank, reply);
    char *comma = NULL;
    const size_t run = strtoull(message, &comma, 10);
    return *comma == ',' ? sweep_results_add(l->results, run, comma + 1) : EXIT_OK;
}

/* Stores the number and the line of a run that ends within `patience`; the line is NULL if none
 * does. With none under way, it waits all the same. */
static int collect(dg_sweep *sweep, double patience, size_t *run, char **line)
{
    const dg_sweep_row *row = NULL;
    if (!dg_sweep_describe(sweep)->pending)
        g_usleep((gulong)(patience * G_USEC_PER_SEC));
    if (dg_sweep_collect(sweep, patience, &row, NULL) != DG_OK)
        return cli_complain(EXIT_FAILED, "out of memory; try fewer --jobs");
    *run = row ? row->run : 0;
    *line = row ? sweep_line_of(sweep, row) : NULL;
    return EXIT_OK;
}

static int take_in(leader *l, dg_sweep *sweep)
{
    g_autofree char *message = NULL;
    g_autofree char *line = NULL;
    size_t run = 0;
    int rank;
    const bool asked = l->followers && l->transport->receive(&rank, &message);
    int status = asked ? answer(l, rank, message) : EXIT_OK;
    if (status == EXIT_OK)
        status = collect(sweep, asked ? 0 : l->followers ? PATIENCE_RANKS : PATIENCE, &run, &line);
    return line ? sweep_results_add(l->results, run, line) : status;
}

static double share_done(const sweep_results *results)
{
    return (double)results->done / (double)results->runs;
}

int sweep_lead(const cli_call *call, const sweep_ranks *ranks, dg_sweep *sweep,
               sweep_results *results)
{
    const dg_sweep_info *info = dg_sweep_describe(sweep);
    leader l = {ranks->transport, results, 0, ranks->count - 1};
    cli_progress bar = cli_progress_begin(cli_value(call, "--progress"), results->output.stream,
                                          share_done(results));
    int status = EXIT_OK;
    cli_defer_interrupts();
    while (status == EXIT_OK && !cli_interrupted() &&
           (results->done < results->runs || l.followers)) {
        while (info->pending < info->threads && has_next(&l))
            dg_sweep_submit(sweep, l.next++, 1, NULL);
        status = take_in(&l, sweep);
        g_autofree char *failed = g_strdup_printf(", %zu failed", results->failed);
        cli_progress_show(&bar, share_done(results), "%zu of %zu runs%s", results->done,
                          results->runs, results->failed ? failed : "");
    }
    cli_progress_hide(&bar);
    if (!cli_interrupted())
        return status;
    return cli_complain(EXIT_FAILED, "interrupted after %zu of %zu runs%s", results->done,
                        results->runs,
                        results->journal ? "; the same command goes on from there" : "");
}

/* One question is open at a time, so that two ranks never both wait for a send to be received. */
static void ask(const sweep_transport *transport, dg_sweep *sweep, const char *question)
{
    g_autofree char *reply = NULL;
    int rank;
    transport->send(0, question);
    while (!transport->receive(&rank, &reply))
        g_usleep((gulong)(PATIENCE_RANKS / 4 * G_USEC_PER_SEC));
    if (*reply)
        dg_sweep_submit(sweep, strtoull(reply, NULL, 10), 1, NULL);
}

int sweep_follow(const sweep_ranks *ranks, dg_sweep *sweep)
{
    const dg_sweep_info *info = dg_sweep_describe(sweep);
    for (size_t i = 0; i < info->threads; i++)
        ask(ranks->transport, sweep, "");
    while (info->pending) {
        g_autofree char *line = NULL;
        size_t run = 0;
        if (collect(sweep, INFINITY, &run, &line) != EXIT_OK)
            return EXIT_FAILED;
        g_autofree char *message = g_strdup_printf("%zu,%s", run, line);
        ask(ranks->transport, sweep, message);
    }
    ranks->transport->send(0, ".");
    return EXIT_OK;
}
