#include "analysis/manoeuvre/lanes.h"

#define APPROACH 1.0     /* from the nose to the entry, m */
#define RELEASE 2.0      /* how far into the first lane the throttle is released, m */
#define TIME_LIMIT 90.0  /* s */
#define LOAD_AS_ROOM 0.5 /* m of margin for a side's whole load */
#define LEAST_LOAD 0.02  /* below which a side counts as lifted */

/* The side lane is 1 m clear of the first, and the last is in line with the first's right edge. */
void dg_lanes_lay_out(lane lanes[LANES], double vehicle_width)
{
    const double first = 1.1 * vehicle_width + 0.25;
    lanes[0] = (lane){0, 12, -first / 2, first};
    lanes[1] = (lane){12 + 13.5, 11, first / 2 + 1, vehicle_width + 1};
    lanes[2] = (lane){12 + 13.5 + 11 + 12.5, 12, -first / 2, dg_max(1.3 * vehicle_width + 0.25, 3)};
}

/* Narrows the margins of each gate that a line of the vehicle crosses. */
static void mark(const lane lanes[LANES], dg_vec a, dg_vec b, double *margins)
{
    const double from = dg_min(a.x, b.x), to = dg_max(a.x, b.x);
    for (int i = 0; i < LANES && from < to; i++) {
        const lane *each = &lanes[i];
        const double spacing = each->length / (GATES_PER_LANE - 1);
        for (int gate = (int)dg_clamp(ceil((from - each->start) / spacing), 0, GATES_PER_LANE);
             gate < GATES_PER_LANE && each->start + gate * spacing <= to; gate++) {
            const double y = dg_lerp(a.y, b.y, (each->start + gate * spacing - a.x) / (b.x - a.x));
            double *pair = margins + 2 * (i * GATES_PER_LANE + gate);
            pair[0] = dg_min(pair[0], each->right + each->width - y);
            pair[1] = dg_min(pair[1], y - each->right);
        }
    }
}

/* Marks each outline's edges, and the way that its corners have come since the last step, so that
 * nothing slips between two steps. Returns the x of the rearmost corner. */
static double sweep(const test_site *site, const lane lanes[LANES], dg_vec (*last)[4],
                    double *margins)
{
    double tail = INFINITY;
    dg_vec corners[4];
    for (size_t i = 0; dg_outline(&site->car, site->vehicle, i, corners); i++)
        for (int k = 0; k < 4; k++) {
            mark(lanes, corners[k], corners[(k + 1) % 4], margins);
            if (site->now.time > 0)
                mark(lanes, last[i][k], corners[k], margins);
            last[i][k] = corners[k];
            tail = dg_min(tail, corners[k].x);
        }
    return tail;
}

/* Linear between the knots, from straight ahead one spacing before the first. */
static double steering_at(const plan *line, double x)
{
    const double place = dg_clamp(x / KNOT_SPACING, -1, KNOTS - 1);
    const int knot = (int)dg_min(floor(place), KNOTS - 2);
    DG_ASSERT(knot >= -1 && knot + 1 < KNOTS);
    return dg_lerp(knot < 0 ? 0 : line->choices[knot], line->choices[knot + 1], place - knot);
}

static void watch(const test_site *site, passage *run)
{
    const double load = dg_min(dg_site_side_load(site, 1), dg_site_side_load(site, -1));
    double *margin = &run->margins[MARGINS - 1];
    *margin = dg_min(*margin, LOAD_AS_ROOM * (load - LEAST_LOAD));
    run->peak_ay = dg_max(run->peak_ay, fabs(site->now.ay));
    run->peak_roll = dg_max(run->peak_roll, fabs(site->now.roll));
    run->exit_speed = site->now.speed;
}

passage dg_lanes_drive(test_site *site, const lane lanes[LANES], const plan *line, double rate,
                       bool traced)
{
    const vehicle_parts *car = &site->car;
    const motion *now = &site->now;
    const run_start start = {.x = -car->nose - APPROACH,
                             .y = line->choices[KNOTS],
                             .speed = line->speed,
                             .rate = rate,
                             .traced = traced};
    dg_pool *pool = dg_pool_child(site->pool);
    dg_vec(*last)[4] = dg_alloc(pool, car->wheels.count + car->bodies.count, sizeof *last);
    robot self = dg_robot_start(site, &start);
    passage run = {.clearance = INFINITY, .entry_speed = line->speed};
    for (int i = 0; i < MARGINS; i++)
        run.margins[i] = INFINITY;
    while (site->status == DG_OK && now->time < TIME_LIMIT && now->speed > 0.1 &&
           !site->instability && fabs(now->yaw) < 1.2 && fabs(now->roll) < 0.6) {
        run.finished = sweep(site, lanes, last, run.margins) > lanes[2].start + lanes[2].length;
        if (run.finished)
            break;
        self.throttle = self.brake = 0;
        if (now->x + car->nose < RELEASE) {
            dg_robot_hold_speed(&self, line->speed);
            run.entry_speed = now->speed;
        }
        self.steering = steering_at(line, now->x + now->speed * site->h / 2);
        if (dg_robot_step(&self))
            watch(site, &run);
    }
    dg_pool_free(pool);
    for (int i = 0; i < 2 * GATES; i++)
        run.clearance = dg_min(run.clearance, run.margins[i]);
    run.clean = run.finished && run.clearance >= 0 && run.margins[MARGINS - 1] >= 0;
    return run;
}
