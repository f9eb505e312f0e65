#include "vehicle/hosts.h"

#include <stdlib.h>

#include "vehicle/decks.h"

bool dg_provide_hosting(dg_vehicle *vehicle)
{
    if (vehicle->hosting)
        return true;
    dg_hosting *own = vehicle->hosting = calloc(1, sizeof *own);
    if (own)
        own->for_step.pool = own->for_substep.pool = &own->pool;
    dg_forget_hosts(vehicle);
    return own != NULL;
}

void dg_hosting_destroy(dg_hosting *hosting)
{
    if (!hosting)
        return;
    dg_bytes_free(&hosting->reactions);
    dg_pool_free(&hosting->pool);
    free(hosting);
}

const dg_reaction *dg_vehicle_reaction(const dg_vehicle *vehicle, size_t index)
{
    const dg_bytes *all = vehicle && vehicle->hosting ? &vehicle->hosting->reactions : NULL;
    if (!all || index >= all->size / sizeof(dg_host_reaction))
        return NULL;
    return &((const dg_host_reaction *)(void *)all->data)[index].reaction;
}

/* ---- The bodies ---- */

static const dg_host_body *body_under(const dg_ground_query *query, const dg_touch *touch)
{
    const dg_host_body *body = query->bodies[touch - query->touches];
    return body == &dg_not_the_hosts ? NULL : body;
}

bool dg_touches_hosts(const dg_vehicle *vehicle)
{
    DG_EACH_TOUCH (query, touch, vehicle)
        if (body_under(query, touch))
            return true;
    return false;
}

static dg_host *find_host(const dg_hosts *hosts, const dg_host_body *body)
{
    dg_host *host = body ? hosts->first : NULL;
    while (host && host->tag != body->tag)
        host = host->next;
    return host;
}

/* By the rule that vehicles follow: the new velocity moves it. */
static void advance(dg_host *host, double h)
{
    dg_loose_body *own = &host->loose;
    double yielded[6];
    dg_loose_columns(own, host->force, host->moment, yielded);
    const dg_vec linear = {own->give.x * yielded[0], own->give.y * yielded[1],
                           own->give.z * yielded[2]};
    const dg_vec angular = dg_from_axes(&own->swing, dg_load(yielded + 3));
    host->velocity = dg_add_scaled(host->velocity, h, dg_add(own->acceleration, linear));
    own->spin = dg_add_scaled(own->spin, h, dg_add(own->angular_acceleration, angular));
    own->center = dg_add_scaled(own->center, h, host->velocity);
    host->shift = dg_add_scaled(host->shift, h, host->velocity);
    host->turn = dg_add_scaled(host->turn, h, own->spin);
    host->force = host->moment = DG_ZERO;
    host->member = NULL;
}

static dg_host *add_host(dg_hosts *hosts, const dg_host_body *body)
{
    dg_host *host = DG_TAKE(hosts->arena, dg_host, 1);
    *host = (dg_host){
        .loose = {.center = dg_load(body->center), .spin = dg_load(body->angular_velocity)},
        .next = hosts->first,
        .tag = body->tag,
        .is_loose = dg_is_loose(body),
        .velocity = dg_load(body->velocity)};
    if (host->is_loose) {
        const double give = sqrt(body->inverse_mass);
        const bool *locked = body->is_locked;
        host->loose.give = dg_scale((dg_vec){!locked[0], !locked[1], !locked[2]}, give);
        dg_matrix_root(body->inverse_inertia, &host->loose.swing);
        host->loose.acceleration = dg_load(body->acceleration);
        host->loose.angular_acceleration = dg_load(body->angular_acceleration);
    }
    advance(host, hosts->elapsed);
    return hosts->first = host;
}

void dg_advance_hosts(dg_hosts *hosts, double h)
{
    for (dg_host *host = hosts->first; host; host = host->next)
        advance(host, h);
    hosts->elapsed += h;
}

/* ---- Their touches ---- */

static void follow(dg_touch *touch, const dg_host *host)
{
    const dg_vec arm = dg_sub(dg_load(touch->point), host->loose.center);
    dg_raise_touch(touch, dg_add(host->shift, dg_cross(host->turn, arm)));
    const dg_vec moved = dg_sub(dg_load(touch->point), host->loose.center);
    dg_store(touch->velocity, dg_add(host->velocity, dg_cross(host->loose.spin, moved)));
}

void dg_meet_hosts(dg_hosts *hosts, dg_vehicle *vehicle)
{
    DG_EACH_TOUCH (query, touch, vehicle) {
        const dg_host_body *body = body_under(query, touch);
        const dg_host *host = find_host(hosts, body);
        if (body && !host)
            host = add_host(hosts, body);
        if (dg_is_loose(body))
            follow(touch, host);
    }
}

void dg_ride_hosts(const dg_hosts *hosts, dg_vehicle *vehicle, const dg_step *step)
{
    DG_EACH_TOUCH (query, touch, vehicle) {
        const dg_host *host = find_host(hosts, body_under(query, touch));
        if (host && host->is_loose)
            dg_ride_round(touch, query->probe, step, (int)query->body, host->loose.center,
                          host->loose.spin);
    }
}

dg_host_bearings dg_find_host_bearings(const dg_hosts *hosts, const dg_vehicle *vehicle,
                                       dg_joined *member, const dg_contact_rows *contact_rows,
                                       dg_arena *arena)
{
    dg_host **under = DG_TAKE(arena, dg_host *, vehicle->model->touch_count);
    DG_EACH_TOUCH (query, touch, vehicle)
        under[touch - contact_rows->touches] = find_host(hosts, body_under(query, touch));
    dg_host_bearings bearings = {.items = DG_TAKE(arena, dg_host_bearing, contact_rows->count)};
    DG_EACH (dg_touch_rows, foot, *contact_rows) {
        dg_host *host = under[foot->touch - contact_rows->touches];
        if (!host)
            continue;
        bearings.items[bearings.count++] =
            (dg_host_bearing){{member, foot->rows, .loose = host->is_loose ? &host->loose : NULL,
                               .point = dg_load(foot->touch->point)},
                              host};
        host->member = host->member ? host->member : member;
    }
    return bearings;
}

/* ---- Reactions ---- */

static dg_reaction *reaction_on(const dg_host *host, dg_vehicle *vehicle, dg_pool *pool)
{
    if (!dg_provide_hosting(vehicle))
        dg_pool_exhausted(pool);
    dg_bytes *all = &vehicle->hosting->reactions;
    DG_EACH_IN (dg_host_reaction, entry, *all)
        if (entry->reaction.tag == host->tag)
            return &entry->reaction;
    const dg_host_reaction fresh = {.reaction.tag = host->tag, .is_loose = host->is_loose};
    dg_put(all, &fresh, sizeof fresh);
    if (all->failed)
        dg_pool_exhausted(pool);
    return &((dg_host_reaction *)(void *)(all->data + all->size))[-1].reaction;
}

void dg_add_reactions(const dg_hosts *hosts, dg_vehicle *vehicle, dg_host_bearings bearings,
                      double h)
{
    DG_EACH (dg_host_bearing, each, bearings) {
        dg_host *host = each->host;
        const dg_bearing *own = &each->bearing;
        const dg_vec moment =
            dg_add(own->moment, dg_cross(dg_sub(own->point, host->loose.center), own->force));
        host->force = dg_sub(host->force, own->force);
        host->moment = dg_sub(host->moment, moment);
        dg_reaction *sum = reaction_on(host, vehicle, hosts->arena->pool);
        dg_store(sum->impulse, dg_add_scaled(dg_load(sum->impulse), -h, own->force));
        dg_store(sum->angular_impulse, dg_add_scaled(dg_load(sum->angular_impulse), -h, moment));
    }
}
