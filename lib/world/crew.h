/* Threads that wait for a job, and share out its items. */
#ifndef DG_WORLD_CREW_H
#define DG_WORLD_CREW_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef void dg_task_fn(void *user, size_t item);

/* It must not move once it has started. */
typedef struct dg_crew {
    dg_task_fn *task;
    void *user;
    size_t items;
    atomic_size_t next;

    pthread_t *threads;
    size_t count;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t begun, ended;
    size_t round, busy;
    bool dismissed;
} dg_crew;

/* Starts up to `count` threads in `threads`: as many as the system allows. */
void dg_crew_start(dg_crew *crew, pthread_t *threads, size_t count);
/* Calls `task` once for each item, on the crew and on this thread, and waits for the last. */
void dg_crew_run(dg_crew *crew, dg_task_fn *task, void *user, size_t items);
void dg_crew_dismiss(dg_crew *crew);

#endif
