/* Each thread of each rank has one run at a time, and gets the next when it hands in the last, so
 * that slow runs and slow machines hold nothing up. The messages are text:
 *
 *     to rank 0:    "" to ask for a first run, "RUN,ROW" to hand one in and ask again,
 *                   "." when all of the rank's threads are done
 *     from rank 0:  "RUN", or "" when there are no more */
#include <stdlib.h>
#include <time.h>

#include "analysis/sweep/sweep.h"

#define PATIENCE 0.05        /* between looks at the clock and for signals, s */
#define PATIENCE_RANKS 0.001 /* between looks for messages; MPI's own waits would spin, s */
#define NUMBER_SIZE 24

typedef struct leader {
    const sweep_transport *transport;
    sweep_results *results;
    size_t next;   /* no run before this one is left to hand out */
    int followers; /* ranks that are not done */
} leader;

static bool has_next(leader *l)
{
    while (l->next < l->results->plan->runs && l->results->rows[l->next])
        l->next++;
    return l->next < l->results->plan->runs;
}

/* Takes the message over. */
static int answer(leader *l, int rank, char *message)
{
    char reply[NUMBER_SIZE] = "";
    if (*message == '.') {
        l->followers--;
    } else {
        if (has_next(l))
            snprintf(reply, sizeof reply, "%zu", l->next++);
        l->transport->send(rank, reply);
    }
    char *comma = NULL;
    const size_t run = strtoull(message, &comma, 10);
    if (*comma != ',') {
        free(message);
        return EXIT_OK;
    }
    const char *row = comma + 1;
    memmove(message, row, strlen(row) + 1);
    return sweep_results_add(l->results, (sweep_outcome){run, message});
}

static int report_interruption(const sweep_results *results)
{
    return cli_complain(EXIT_FAILED, "interrupted after %zu of %zu runs%s", results->done,
                        results->plan->runs,
                        results->journal ? "; the same command goes on from there" : "");
}

int sweep_lead(const cli_call *call, const sweep_ranks *ranks, sweep_crew *crew,
               sweep_results *results)
{
    leader l = {ranks->transport, results, 0, ranks->count - 1};
    sweep_progress bar = sweep_progress_begin(call, results);
    int status = EXIT_OK, rank;
    char *message;
    cli_defer_interrupts();
    while (status == EXIT_OK && !cli_interrupted() &&
           (results->done < results->plan->runs || l.followers)) {
        sweep_outcome outcome;
        while (has_next(&l) && sweep_crew_give(crew, l.next))
            l.next++;
        const bool asked = l.followers && l.transport->receive(&rank, &message);
        const double patience = asked ? 0 : l.followers ? PATIENCE_RANKS : PATIENCE;
        if (asked)
            status = answer(&l, rank, message);
        if (status == EXIT_OK && sweep_crew_take(crew, patience, &outcome))
            status = sweep_results_add(results, outcome);
        sweep_progress_show(&bar, results);
    }
    sweep_progress_hide(&bar);
    return cli_interrupted() ? report_interruption(results) : status;
}

static bool hand_in(const sweep_transport *transport, sweep_outcome outcome)
{
    const size_t size = NUMBER_SIZE + (outcome.row ? strlen(outcome.row) : 0);
    char *message = outcome.row ? malloc(size) : NULL;
    const bool is_whole = message != NULL;
    if (is_whole) {
        snprintf(message, size, "%zu,%s", outcome.run, outcome.row);
        transport->send(0, message);
    }
    free(message);
    free(outcome.row);
    return is_whole;
}

/* One question is open at a time, so that two ranks never both wait for a send to be received. */
int sweep_follow(const sweep_ranks *ranks, sweep_crew *crew)
{
    const sweep_transport *transport = ranks->transport;
    size_t unasked = sweep_crew_size(crew), working = unasked;
    for (bool waiting = false; working;) {
        sweep_outcome outcome;
        char *reply;
        int rank;
        if (waiting && transport->receive(&rank, &reply)) {
            waiting = false;
            if (*reply)
                sweep_crew_give(crew, strtoull(reply, NULL, 10));
            else
                working--;
            free(reply);
        } else if (waiting) {
            nanosleep(&(struct timespec){.tv_nsec = (long)(PATIENCE_RANKS / 4 * 1e9)}, NULL);
        } else if (unasked) {
            unasked--;
            transport->send(0, "");
            waiting = true;
        } else if (sweep_crew_take(crew, PATIENCE, &outcome)) {
            if (!hand_in(transport, outcome))
                return cli_complain(EXIT_FAILED, "rank %d is out of memory", ranks->rank);
            waiting = true;
        }
    }
    transport->send(0, ".");
    return EXIT_OK;
}
