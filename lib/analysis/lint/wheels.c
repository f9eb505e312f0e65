/* Where the wheels are, and whether they lose anything. */
#include "analysis/lint/rules.h"
#include "vehicle/signals.h"
#include "vehicle/transaction.h"

#define FEWEST_WHEELS 3 /* of a vehicle; with fewer it is a rig, such as a quarter car */

typedef struct hub {
    const dg_part *part;
    const dg_field *transform, *width;
    dg_vec position; /* in the graph's frame */
    double reach;    /* half its width */
    bool is_known;
} hub;

typedef DG_LIST_OF(hub) hubs;

/* A wire that has left a wheel at the origin has not acted yet. */
static void locate(const dg_vehicle *vehicle, const hubs *all)
{
    DG_EACH (hub, h, *all) {
        const dg_field *sprocket = dg_group_find(&h->part->group, "sprocket");
        dg_vec own = dg_load(dg_value_of(vehicle->state, h->transform).numbers);
        if (sprocket)
            own = dg_add(own, dg_load(dg_value_of(vehicle->state, sprocket).numbers));
        h->position = dg_pose_apply(h->part->placement, own);
        h->reach = *dg_value_of(vehicle->state, h->width).numbers / 2;
        h->is_known = !h->transform->info.wired || dg_length(own) > 0;
    }
}

typedef struct dry_run {
    const hubs *all;
    dg_script_options options;
} dry_run;

/* It always fails, so that it leaves no trace. */
static bool run_dry(dg_vehicle *vehicle, const void *argument, dg_errors *warnings)
{
    const dry_run *r = argument;
    dg_latch_signals(vehicle);
    if (dg_runtime_open(&vehicle->runtime, &r->options, vehicle->seed, warnings) &&
        dg_run_signals(vehicle, DG_ON_START, warnings) &&
        dg_run_signals(vehicle, DG_PAUSED_UPDATE, warnings))
        locate(vehicle, r->all);
    return false;
}

/* Scripts place wheels as they start. */
static void locate_at_start(const dg_linter *l, dg_vehicle *vehicle, const hubs *all)
{
    dry_run r = {all, *l->model->script_options};
    r.options.print = NULL;
    const dg_status status = dg_transact(vehicle, run_dry, &r, l->warnings);
    dg_runtime_close(&vehicle->runtime);
    if (status == DG_NO_MEMORY)
        dg_pool_exhausted(l->pool);
}

/* Twin tyres stand a width apart. */
static void check_places(const dg_linter *l, const hubs *all)
{
    DG_EACH (hub, b, *all)
        for (const hub *a = all->items; b->is_known && a < b; a++) {
            if (!a->is_known || a->part->body != b->part->body ||
                dg_length(dg_sub(a->position, b->position)) >= dg_min(a->reach, b->reach))
                continue;
            DG_WARN(l, b->part, " is in the same place as %s, at %.3g %.3g %.3g",
                    a->part->group.info.path, b->position.x, b->position.y, b->position.z);
            break;
        }
}

static void lint_places(const dg_linter *l, dg_vehicle *vehicle)
{
    hubs all = {0};
    bool is_scripted = false;
    DG_EACH (dg_part *, part, l->model->physical) {
        const hub h = {*part, dg_group_find(&(*part)->group, "transform"),
                       .width = dg_group_find(&(*part)->group, "width")};
        if (!dg_is_running_gear(*part) || !h.transform || !h.width || h.part->body == DG_NO_BODY)
            continue;
        *DG_PUSH(l->pool, all) = h;
        is_scripted |= h.transform->info.wired;
    }
    locate(vehicle, &all);
    if (is_scripted && vehicle->phase == DG_UNSTARTED && !l->model->loose_mount)
        locate_at_start(l, vehicle, &all);
    check_places(l, &all);
}

static bool is_zero(const dg_vehicle *vehicle, const dg_field *field)
{
    return field && !field->info.wired && *dg_value_of(vehicle->state, field).numbers == 0;
}

static void lint_losses(const dg_linter *l, const dg_vehicle *vehicle)
{
    const dg_part *first = NULL;
    size_t count = 0;
    DG_EACH (dg_part *, part, l->model->physical) {
        if (!dg_is_running_gear(*part))
            continue;
        if (!is_zero(vehicle, dg_group_find(&(*part)->group, "rolling_resistance")))
            return;
        first = count++ ? first : *part;
    }
    if (count >= FEWEST_WHEELS && l->model->chassis)
        DG_WARN(l, first,
                " and the other %zu wheels have no rolling resistance; a tyre's "
                "rolling_resistance on a road is about 0.01",
                count - 1);
}

void dg_lint_wheels(const dg_linter *l, dg_vehicle *vehicle)
{
    lint_places(l, vehicle);
    lint_losses(l, vehicle);
}
