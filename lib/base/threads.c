#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "base/threads.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/assert.h"

/* What a main thread commonly has; loading and Lua recurse. */
#define STACK_SIZE ((size_t)8 << 20)
/* A longer timeout is none, s. */
#define FOREVER 1e8

typedef struct queue {
    dg_job *first, *last;
} queue;

typedef struct loop {
    void (*body)(void *user, size_t index);
    void *user;
    size_t count, threads;
    atomic_size_t next;
} loop;

typedef struct loop_job {
    dg_job job;
    loop *loop;
} loop_job;

struct dg_thread_pool {
    pthread_mutex_t lock; /* over the queues and `closing` */
    pthread_cond_t has_waiting, has_finished;
    queue waiting, finished;
    bool closing;
    size_t size;
    struct {
        pthread_t thread;
        loop_job share;
    } workers[];
};

size_t dg_cpu_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

static void push(queue *jobs, dg_job *job)
{
    job->next = NULL;
    *(jobs->first ? &jobs->last->next : &jobs->first) = job;
    jobs->last = job;
}

static dg_job *pop(queue *jobs)
{
    dg_job *job = jobs->first;
    if (job)
        jobs->first = job->next;
    return job;
}

static void *work(void *argument)
{
    dg_thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        dg_job *job = pop(&pool->waiting);
        if (!job) {
            pthread_cond_wait(&pool->has_waiting, &pool->lock);
            continue;
        }
        pthread_mutex_unlock(&pool->lock);
        job->run(job);
        pthread_mutex_lock(&pool->lock);
        push(&pool->finished, job);
        pthread_cond_signal(&pool->has_finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* The threads block every signal, which leaves those to the host's own. */
dg_thread_pool *dg_thread_pool_create(size_t threads)
{
    DG_ASSERT(threads <= DG_MAX_THREADS);
    dg_thread_pool *pool = malloc(sizeof *pool + threads * sizeof *pool->workers);
    if (!pool)
        return NULL;
    *pool = (dg_thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                             .has_waiting = PTHREAD_COND_INITIALIZER,
                             .has_finished = PTHREAD_COND_INITIALIZER};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t all, outer;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &outer);
    while (pool->size < threads &&
           pthread_create(&pool->workers[pool->size].thread, &attributes, work, pool) == 0)
        pool->size++;
    pthread_sigmask(SIG_SETMASK, &outer, NULL);
    pthread_attr_destroy(&attributes);
    return pool;
}

void dg_thread_pool_destroy(dg_thread_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->has_waiting);
    for (size_t i = 0; i < pool->size; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->has_finished);
    pthread_cond_destroy(&pool->has_waiting);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t dg_thread_pool_size(const dg_thread_pool *pool)
{
    return pool->size;
}

void dg_thread_pool_submit(dg_thread_pool *pool, dg_job *job)
{
    DG_ASSERT(pool->size > 0);
    pthread_mutex_lock(&pool->lock);
    push(&pool->waiting, job);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->has_waiting);
}

static struct timespec from_now(double seconds)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    seconds += 1e-9 * (double)now.tv_nsec;
    return (struct timespec){now.tv_sec + (time_t)seconds, (long)(1e9 * fmod(seconds, 1))};
}

dg_job *dg_thread_pool_collect(dg_thread_pool *pool, double timeout)
{
    DG_ASSERT(timeout >= 0);
    const bool is_timed = timeout < FOREVER;
    const struct timespec deadline = is_timed ? from_now(timeout) : (struct timespec){0};
    int expired = 0;
    pthread_mutex_lock(&pool->lock);
    while (!pool->finished.first && !expired)
        expired = is_timed ? pthread_cond_timedwait(&pool->has_finished, &pool->lock, &deadline)
                           : pthread_cond_wait(&pool->has_finished, &pool->lock);
    dg_job *job = pop(&pool->finished);
    pthread_mutex_unlock(&pool->lock);
    return job;
}

/* Chunks shrink as the indices run out, so that they are few and all threads end together. */
static void take_chunks(dg_job *job)
{
    loop *l = ((loop_job *)job)->loop;
    size_t first = atomic_load(&l->next);
    while (first < l->count) {
        const size_t end = first + 1 + (l->count - first) / (4 * l->threads);
        if (atomic_compare_exchange_weak(&l->next, &first, end))
            for (; first < end; first++)
                l->body(l->user, first);
    }
}

void dg_parallel_for(dg_thread_pool *pool, size_t count, void (*body)(void *user, size_t index),
                     void *user)
{
    if (!pool->size) {
        for (size_t i = 0; i < count; i++)
            body(user, i);
        return;
    }
    loop_job own = {{.run = take_chunks}, &(loop){body, user, count, pool->size + 1, 0}};
    for (size_t i = 0; i < pool->size; i++) {
        pool->workers[i].share = own;
        dg_thread_pool_submit(pool, &pool->workers[i].share.job);
    }
    take_chunks(&own.job);
    for (size_t i = 0; i < pool->size; i++)
        dg_thread_pool_collect(pool, INFINITY);
}
