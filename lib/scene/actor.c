#include "scene/actor.h"

#include "vehicle/access.h"

void dg_take_over(dg_actor *actor, const dg_field *field)
{
    dg_timeline *timeline = dg_timeline_of(&actor->timelines, field);
    if (timeline)
        timeline->ended = true;
    for (dg_control control = 0; control < DG_CONTROLS; control++)
        dg_relieve_driver(&actor->driver, control, field);
}

/* What those that have fired since the last step set. */
static bool apply_events(dg_actor *actor)
{
    dg_events *events = &actor->events;
    for (; events->applied < events->fired; events->applied++)
        DG_EACH (dg_assignment, change, events->list.items[events->applied].changes.assignments) {
            dg_take_over(actor, change->field);
            if (dg_write_value(actor->entrant.vehicle, change->field, change->value, NULL) != DG_OK)
                return false;
        }
    return true;
}

bool dg_actor_write_inputs(dg_actor *actor, double time, double h)
{
    dg_vehicle *vehicle = actor->entrant.vehicle;
    DG_ASSERT(actor->events.applied <= actor->events.fired);
    if (actor->events.applied < actor->events.list.count) {
        dg_watch_event(&actor->events, vehicle, time);
        if (!apply_events(actor))
            return false;
    }
    if (!dg_play_timelines(&actor->timelines, vehicle, time))
        return false;
    if (actor->driver.cycle || actor->driver.path)
        dg_drive(&actor->driver, vehicle, time, h);
    return true;
}
