/* Bullet's raycast vehicles, on the field and the laps of course.h. */
#ifndef DG_BENCH_RIVAL_H
#define DG_BENCH_RIVAL_H

#include <stdbool.h>

typedef struct rival rival;

/* `wheels` is 4 or 8. The vehicles are left to come to rest on their springs. */
rival *rival_create(int wheels, int count);
void rival_step(rival *r, int step);
/* Whether all are upright, on the field and moving. */
bool rival_is_driving(const rival *r);
void rival_destroy(rival *r);

#ifndef HAVE_BULLET
#define rival_create(wheels, count) NULL
#define rival_step(r, step) (void)(r)
#define rival_is_driving(r) true
#define rival_destroy(r) (void)(r)
#endif

#endif
