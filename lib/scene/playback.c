/* Plays timelines into their vehicle. */
#include "scene/scene.h"

/* How many points are not after `time`, given that the one at `reached` is not. A recording passes
 * about as many in each step, so the search begins that far on. It then doubles and halves. */
static size_t count_past(const dg_track *track, double time)
{
    const dg_point *points = track->points.items;
    const size_t count = track->points.count;
    size_t past = track->reached, leap = 1;
    if (track->stride > 2 && past + track->stride - 2 < count &&
        points[past + track->stride - 2].time <= time)
        past += track->stride - 2;
    for (; past + leap < count && points[past + leap].time <= time; leap *= 2)
        past += leap;
    while ((leap /= 2))
        if (past + leap < count && points[past + leap].time <= time)
            past += leap;
    return past + 1;
}

static void move_on(dg_track *track, double time)
{
    const dg_point *points = track->points.items;
    if (track->reached < track->points.count && points[track->reached].time <= time) {
        const size_t reached = count_past(track, time);
        track->stride = reached - track->reached;
        track->reached = reached;
        if (reached + track->stride < track->points.count) {
            __builtin_prefetch(&points[reached + track->stride - 2]);
            __builtin_prefetch(&points[reached + track->stride]);
        }
    }
    track->ended = track->reached == track->points.count;
}

/* Reals are linear between two points, unless one of those is unset. */
static double blend(const dg_field *field, const dg_point *before, double time)
{
    const dg_point *after = before + 1;
    const double share = dg_max(time - before->time, 0) / (after->time - before->time);
    const double number = dg_lerp(before->number, after->number, share);
    return isnan(number) ? before->number : dg_within(field, number);
}

static bool play(dg_values *values, dg_track *track, double time)
{
    const dg_field *field = track->field;
    move_on(track, time + DG_SAME_TIME);
    const dg_point *before = &track->points.items[track->reached ? track->reached - 1 : 0];
    if (field->info.type == DG_REAL && track->reached && !track->ended)
        dg_write_number(values, field, blend(field, before, time));
    else if (dg_is_scalar(field->info.type) && !field->info.array)
        dg_write_number(values, field, before->number);
    else
        return dg_values_write(values, field, before->value);
    return true;
}

bool dg_play_timelines(dg_actor *actor, double time)
{
    DG_EACH (dg_track, track, actor->tracks)
        if (!track->ended && !play(&actor->entrant.vehicle->values, track, time))
            return false;
    return true;
}

void dg_rewind_track(dg_track *track, bool ended)
{
    track->reached = 0;
    track->ended = ended;
}

dg_track *dg_track_of(const dg_actor *actor, const dg_field *field)
{
    DG_EACH (dg_track, track, actor->tracks)
        if (track->field == field)
            return track;
    return NULL;
}

void dg_take_over(dg_actor *actor, const dg_field *field)
{
    dg_track *track = dg_track_of(actor, field);
    if (track)
        track->ended = true;
    dg_relieve_driver(&actor->driver, field);
}
