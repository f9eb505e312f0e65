/* Each thread has a desk, on which the main thread puts a run and later finds its row. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "analysis/sweep/sweep.h"

/* What a main thread commonly has; loading and Lua recurse. */
#define STACK_SIZE ((size_t)8 << 20)

typedef struct desk {
    sweep_crew *crew;
    pthread_t thread;
    pthread_cond_t given;
    enum {
        IDLE,
        BUSY,
        DONE
    } state;
    sweep_outcome outcome;
} desk;

struct sweep_crew {
    const sweep_plan *plan;
    pthread_mutex_t lock;
    pthread_cond_t done;
    _Atomic bool stopping;
    desk *desks;
    size_t size;
};

static void *work(void *argument)
{
    desk *d = argument;
    sweep_crew *crew = d->crew;
    pthread_mutex_lock(&crew->lock);
    while (!crew->stopping) {
        if (d->state != BUSY) {
            pthread_cond_wait(&d->given, &crew->lock);
            continue;
        }
        pthread_mutex_unlock(&crew->lock);
        d->outcome.row = sweep_simulate(crew->plan, d->outcome.run, &crew->stopping);
        pthread_mutex_lock(&crew->lock);
        d->state = DONE;
        pthread_cond_signal(&crew->done);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void stop(void *argument)
{
    sweep_crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    crew->stopping = true;
    for (size_t i = 0; i < crew->size; i++)
        pthread_cond_signal(&crew->desks[i].given);
    pthread_mutex_unlock(&crew->lock);
    for (desk *d = crew->desks; d < crew->desks + crew->size; d++) {
        pthread_join(d->thread, NULL);
        pthread_cond_destroy(&d->given);
        free(d->outcome.row);
    }
    pthread_cond_destroy(&crew->done);
    pthread_mutex_destroy(&crew->lock);
}

sweep_crew *sweep_crew_start(dg_pool *pool, const sweep_plan *plan, size_t threads)
{
    sweep_crew *crew = DG_NEW(pool, sweep_crew, 1);
    *crew = (sweep_crew){.plan = plan,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .done = PTHREAD_COND_INITIALIZER,
                         .desks = DG_NEW(pool, desk, threads)};
    *dg_pool_adopt(pool, stop) = crew;
    pthread_attr_t attributes;
    int error = 0;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (desk *d = crew->desks; d < crew->desks + threads && !error; d++) {
        *d = (desk){.crew = crew, .given = PTHREAD_COND_INITIALIZER};
        error = pthread_create(&d->thread, &attributes, work, d);
        crew->size += !error;
    }
    pthread_attr_destroy(&attributes);
    if (error)
        cli_complain(EXIT_FAILED, "%scould start only %zu of %zu threads: %s",
                     crew->size ? "warning: " : "", crew->size, threads, strerror(error));
    return crew->size ? crew : NULL;
}

size_t sweep_crew_size(const sweep_crew *crew)
{
    return crew->size;
}

static desk *find_desk(const sweep_crew *crew, unsigned state)
{
    for (desk *d = crew->desks; d < crew->desks + crew->size; d++)
        if (d->state == state)
            return d;
    return NULL;
}

bool sweep_crew_give(sweep_crew *crew, size_t run)
{
    pthread_mutex_lock(&crew->lock);
    desk *d = find_desk(crew, IDLE);
    if (d) {
        d->state = BUSY;
        d->outcome.run = run;
        pthread_cond_signal(&d->given);
    }
    pthread_mutex_unlock(&crew->lock);
    return d != NULL;
}

bool sweep_crew_take(sweep_crew *crew, double patience, sweep_outcome *outcome)
{
    const long second = 1000000000;
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    const long nanoseconds = limit.tv_nsec + lround(patience * (double)second);
    limit = (struct timespec){limit.tv_sec + nanoseconds / second, nanoseconds % second};

    desk *d;
    pthread_mutex_lock(&crew->lock);
    while (!(d = find_desk(crew, DONE)) &&
           !pthread_cond_timedwait(&crew->done, &crew->lock, &limit))
        continue;
    if (d) {
        *outcome = d->outcome;
        d->outcome.row = NULL;
        d->state = IDLE;
    }
    pthread_mutex_unlock(&crew->lock);
    return d != NULL;
}

/* Those that this process may use: mpirun, taskset or a scheduler may have narrowed them. */
size_t sweep_count_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}
