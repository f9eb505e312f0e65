#include "world/crew.h"

#include <signal.h>

/* Shares shrink as the items run out, so that there are few of them and all threads end together.
 */
static void work(dg_crew *crew)
{
    size_t first = atomic_load(&crew->next);
    while (first < crew->items) {
        const size_t end = first + 1 + (crew->items - first) / (4 * (crew->count + 1));
        if (!atomic_compare_exchange_weak(&crew->next, &first, end))
            continue;
        for (; first < end; first++)
            crew->task(crew->user, first);
    }
}

static void *serve(void *argument)
{
    dg_crew *crew = argument;
    pthread_mutex_lock(&crew->lock);
    for (size_t served = 0; !crew->dismissed;) {
        if (served == crew->round) {
            pthread_cond_wait(&crew->begun, &crew->lock);
            continue;
        }
        served = crew->round;
        pthread_mutex_unlock(&crew->lock);
        work(crew);
        pthread_mutex_lock(&crew->lock);
        if (--crew->busy == 0)
            pthread_cond_signal(&crew->ended);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* The threads block every signal, which leaves those to the host's own. */
void dg_crew_start(dg_crew *crew, pthread_t *threads, size_t count)
{
    *crew = (dg_crew){.threads = threads,
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .begun = PTHREAD_COND_INITIALIZER,
                      .ended = PTHREAD_COND_INITIALIZER};
    sigset_t all, outer;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &outer);
    while (crew->count < count && pthread_create(&threads[crew->count], NULL, serve, crew) == 0)
        crew->count++;
    pthread_sigmask(SIG_SETMASK, &outer, NULL);
}

void dg_crew_run(dg_crew *crew, dg_task_fn *task, void *user, size_t items)
{
    if (!crew->count) {
        for (size_t i = 0; i < items; i++)
            task(user, i);
        return;
    }
    pthread_mutex_lock(&crew->lock);
    crew->task = task;
    crew->user = user;
    crew->items = items;
    atomic_store(&crew->next, 0);
    crew->busy = crew->count;
    crew->round++;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->begun);

    work(crew);

    pthread_mutex_lock(&crew->lock);
    while (crew->busy)
        pthread_cond_wait(&crew->ended, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

void dg_crew_dismiss(dg_crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->dismissed = true;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_broadcast(&crew->begun);
    for (size_t i = 0; i < crew->count; i++)
        pthread_join(crew->threads[i], NULL);
    pthread_cond_destroy(&crew->ended);
    pthread_cond_destroy(&crew->begun);
    pthread_mutex_destroy(&crew->lock);
}
