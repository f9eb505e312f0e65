#include "world/supports.h"

#include "vehicle/decks.h"
#include "world/impulses.h"

/* A shape counts once it is this near, in radii. */
#define NEAR 0.1
/* It is under the wheel if its normal has more than this along the wheel's travel. */
#define UNDER 0.7
#define MAX_ADVANCES 8

/* The plane through the closest point would stop a wheel that is about to pass a corner. So the
 * wheel is moved up to that plane, again and again, until it is near or its travel has run out. */
static bool find_touch(const dg_island *island, dg_collider_pair pair, dg_touch *touch)
{
    const dg_ground_query *wheel = pair.a->wheel;
    const dg_vec velocity = dg_sub(pair.a->velocity, dg_velocity_at(pair.b, pair.a->shape.center));
    const dg_vec travel = dg_scale(velocity, island->h);
    const double near = NEAR * wheel->extent[0], reach = wheel->reach + dg_length(travel);
    double share = 0;
    for (int i = 0; i < MAX_ADVANCES; i++) {
        const dg_vec shift = dg_scale(travel, share);
        const double gap = dg_wheel_meets(wheel, &pair.b->shape, shift, reach, touch);
        const dg_vec normal = dg_load(touch->normal);
        const double closing = -dg_dot(travel, normal);
        const bool is_under = i == 0 && dg_dot(normal, dg_load(wheel->axes[2])) > UNDER;
        if (gap < (is_under ? wheel->reach : near))
            return true;
        if (!(closing * (1 - share) > gap - near / 2))
            return false;
        share += (gap - near / 2) / closing;
    }
    return true;
}

static void offer(dg_collider_pair pair, const dg_touch *touch)
{
    dg_ground_query *wheel = pair.a->wheel;
    const dg_islander *own = dg_islander_at(pair.a->end);
    dg_collider_pair *under = own->under + (wheel->touches - own->contact_rows.touches);
    dg_collider_pair all[DG_WHEEL_TOUCHES + 1];
    int sources[DG_WHEEL_TOUCHES];
    memcpy(all, under, wheel->count * sizeof *all);
    all[wheel->count] = pair;
    const dg_host_body *bodies[DG_WHEEL_TOUCHES + 1];
    memcpy(bodies, wheel->bodies, sizeof bodies);
    bodies[wheel->count] = &dg_not_the_hosts;
    dg_offer_to_wheel(wheel, touch, sources);
    for (size_t i = 0; i < wheel->count; i++) {
        under[i] = all[sources[i]];
        wheel->bodies[i] = bodies[sources[i]];
    }
}

void dg_answer_wheels(dg_island *island)
{
    DG_EACH (dg_islander, own, island->islanders) {
        const size_t count = own->vehicle->model->touch_count;
        memset(own->under, 0, count * sizeof *own->under);
        own->contact_rows.count = 0;
    }
    dg_touch touch;
    DG_EACH (dg_collider_pair, pair, island->worker->pairs) {
        if (!pair->a->wheel || !find_touch(island, *pair, &touch))
            continue;
        touch.friction = dg_friction_on(pair->b);
        dg_store(touch.velocity, dg_velocity_at(pair->b, dg_load(touch.point)));
        offer(*pair, &touch);
    }
}

void dg_ride_colliders(const dg_island *island, dg_islander *islander)
{
    for (size_t i = 0; i < islander->vehicle->model->touch_count; i++) {
        const dg_collider_pair pair = islander->under[i];
        if (!pair.a)
            continue;
        dg_touch *touch = &islander->vehicle->scratch.touches[i];
        if (!pair.b->vehicle)
            dg_spin_to_contact(pair.a->wheel, touch, pair.b->spin);
        dg_ride_round(touch, DG_WHEEL_PROBE, &islander->step, pair.a->end.body,
                      dg_pivot_of(island, pair.b), pair.b->spin);
    }
}

void dg_find_supports(dg_islander *islander)
{
    islander->supports.count = 0;
    DG_ASSERT(islander->contact_rows.count <=
              DG_RANGES_A_TOUCH * islander->vehicle->model->touch_count);
    DG_EACH (dg_touch_rows, foot, islander->contact_rows) {
        const dg_touch *touch = foot->touch;
        const dg_collider_pair pair = islander->under[touch - islander->contact_rows.touches];
        if (pair.a)
            islander->supports.items[islander->supports.count++] = (dg_support){
                {&islander->member, foot->rows, pair.b->end, .point = dg_load(touch->point)},
                pair,
                dg_load(touch->normal)};
    }
}

void dg_sum_supports(dg_island *island, const dg_islander *islander)
{
    DG_EACH (dg_support, hold, islander->supports)
        dg_sum_force(island, hold->colliders, hold->bearing.point, hold->normal,
                     hold->bearing.force);
}
