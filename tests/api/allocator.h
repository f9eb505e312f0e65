/* Stands in for malloc in the whole process, and so in libxml2, libyaml and the C library too. */
#ifndef DG_TESTS_ALLOCATOR_H
#define DG_TESTS_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

typedef struct allocation_report {
    size_t asked;  /* for, since watching began */
    size_t leaked; /* of those: not freed */
} allocation_report;

/* Fails the allocation of this number, counted from 1; and if `for_good`, all after it. */
void watch_allocations(size_t failing, bool for_good);
allocation_report stop_watching(void);

#endif
