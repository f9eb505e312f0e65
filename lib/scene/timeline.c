#include "scene/timeline.h"

#include "vehicle/access.h"

/* How many points are not after `time`, given that the one at `reached` is not. A recording passes
 * about as many in each step, so the search begins that far on. It then doubles and halves. */
static size_t count_past(const dg_timeline *timeline, double time)
{
    const dg_point *points = timeline->points.items;
    const size_t count = timeline->points.count;
    size_t past = timeline->reached, leap = 1;
    if (timeline->stride > 2 && past + timeline->stride - 2 < count &&
        points[past + timeline->stride - 2].time <= time)
        past += timeline->stride - 2;
    for (; past + leap < count && points[past + leap].time <= time; leap *= 2)
        past += leap;
    while ((leap /= 2))
        if (past + leap < count && points[past + leap].time <= time)
            past += leap;
    return past + 1;
}

static void move_on(dg_timeline *timeline, double time)
{
    const dg_point *points = timeline->points.items;
    if (timeline->reached < timeline->points.count && points[timeline->reached].time <= time) {
        const size_t reached = count_past(timeline, time);
        timeline->stride = reached - timeline->reached;
        timeline->reached = reached;
        if (timeline->stride > 2 && reached + timeline->stride < timeline->points.count) {
            __builtin_prefetch(&points[reached + timeline->stride - 2]);
            __builtin_prefetch(&points[reached + timeline->stride]);
        }
    }
    timeline->ended = timeline->reached == timeline->points.count;
}

/* Reals are linear between two points, unless one of those is unset. */
static double blend(const dg_point *before, double time)
{
    const dg_point *after = before + 1;
    DG_ASSERT(after->time > before->time);
    const double share = dg_max(time - before->time, 0) / (after->time - before->time);
    const double number = dg_lerp(before->number, after->number, share);
    return isnan(number) ? before->number : number;
}

static bool play(dg_timeline *timeline, dg_vehicle *vehicle, double time)
{
    const dg_field *field = timeline->field;
    DG_ASSERT(timeline->reached <= timeline->points.count && timeline->points.count);
    move_on(timeline, time + DG_SAME_TIME);
    const dg_point *before = &timeline->points.items[timeline->reached ? timeline->reached - 1 : 0];
    if (!dg_is_scalar(field->info.type) || field->info.array)
        return dg_write_value(vehicle, field, before->value, NULL) == DG_OK;
    const bool blends = field->info.type == DG_REAL && timeline->reached && !timeline->ended;
    const double number = blends ? blend(before, time) : before->number;
    if (!dg_store_input(vehicle, field, number))
        dg_write_number(vehicle, field, number);
    return true;
}

bool dg_play_timelines(const dg_timelines *timelines, dg_vehicle *vehicle, double time)
{
    DG_EACH (dg_timeline, timeline, *timelines)
        if (!timeline->ended && !play(timeline, vehicle, time))
            return false;
    return true;
}

dg_timeline *dg_timeline_of(const dg_timelines *timelines, const dg_field *field)
{
    DG_EACH (dg_timeline, timeline, *timelines)
        if (timeline->field == field)
            return timeline;
    return NULL;
}
