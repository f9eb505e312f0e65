/* The library's threads: one kind of pool, for fleets and sweeps alike. */
#ifndef DG_BASE_THREADS_H
#define DG_BASE_THREADS_H

#include "drivegraph.h"

#define DG_MAX_THREADS 4096

/* One thread at a time gives a pool its work. */
typedef struct dg_thread_pool dg_thread_pool;

/* Put one at the start of a struct that has its data. */
typedef struct dg_job {
    void (*run)(struct dg_job *job);
    struct dg_job *next; /* the pool's */
} dg_job;

/* Starts as many of `threads` as the system allows, which may be none. NULL if memory runs out. */
dg_thread_pool *dg_thread_pool_create(size_t threads);
/* Waits for the jobs that have begun, and drops the others. */
void dg_thread_pool_destroy(dg_thread_pool *pool);
size_t dg_thread_pool_size(const dg_thread_pool *pool);

/* Jobs begin in the order in which they are submitted. */
void dg_thread_pool_submit(dg_thread_pool *pool, dg_job *job);
/* A job that has finished, or NULL if none does within `timeout` seconds, which may be infinite. */
dg_job *dg_thread_pool_collect(dg_thread_pool *pool, double timeout);

/* Calls `body` once for each index below `count`, on the threads of an idle pool and on this one,
 * and returns after the last. */
void dg_parallel_for(dg_thread_pool *pool, size_t count, void (*body)(void *user, size_t index),
                     void *user);

#endif
