/* A custom ground for these tests: a level raft of 500 kg that floats freely, and is put back after
 * each step. */
#ifndef DG_TESTS_RAFT_H
#define DG_TESTS_RAFT_H

#include <drivegraph.h>

static inline void answer_with_raft(void *user, dg_ground_query *const *queries, size_t count)
{
    static const dg_host_body raft = {sizeof raft, 1, .inverse_mass = 1 / 500.0,
                                      .is_locked[2] = true};
    (void)user;
    for (dg_ground_query *const *each = queries; each < queries + count; each++) {
        dg_ground_query *query = *each;
        if (query->probe == DG_BOX_PROBE)
            continue;
        query->bodies[0] = &raft;
        query->touches[query->count++] =
            (dg_touch){{query->center[0], query->center[1], 0}, {0, 0, 1}, .friction = 1};
    }
}

#endif
