/* ISO 3888-2: the highest entry speed at which it passes without touching a lane's edge.
 *
 * Like a test driver, it learns the steering over many runs, and raises the speed after each clean
 * one. Learning is Levenberg-Marquardt on how far the margins fall short of a small allowance. The
 * margins' slopes are measured on the vehicle itself, so any kind of steering will do. */
#include "analysis/manoeuvre/fit.h"
#include "analysis/manoeuvre/lanes.h"
#include "analysis/manoeuvre/procedure.h"

#define FIRST_SPEED (40 * KMH)
#define FIRST_RISE (8 * KMH)
#define LAST_RISE (0.9 * KMH)
#define PRACTICE_RATE 50.0   /* Hz; the run that counts is at the site's */
#define ALLOWANCE 0.04       /* m */
#define JACOBIANS 4          /* how often the slopes are measured at one speed */
#define NUDGE 0.01           /* of a choice's scale */
#define LEAST_DAMPING 0.01   /* m of margin for a change of one scale */
#define USUAL_CURVATURE 0.05 /* 1/m */

typedef struct optimiser {
    test_site *site;
    lane lanes[LANES];
    double rate;
    double scales[CHOICES];
    double slopes[MARGINS][CHOICES]; /* for a change of one scale */
    bool has_slopes;
} optimiser;

static double shortfall(const passage *run)
{
    double sum = 0;
    for (int i = 0; i < MARGINS; i++)
        sum += pow(dg_max(ALLOWANCE - run->margins[i], 0), 2);
    return run->finished ? sum : INFINITY;
}

static passage try_plan(const optimiser *search, const plan *line)
{
    return dg_lanes_drive(search->site, search->lanes, line, search->rate, false);
}

static void measure_slopes(optimiser *search, const plan *line, const passage *run)
{
    for (int k = 0; k < CHOICES; k++) {
        plan nudged = *line;
        const double nudge = line->choices[k] > 0 ? -NUDGE : NUDGE; /* away from full lock */
        nudged.choices[k] += nudge * search->scales[k];
        const passage other = try_plan(search, &nudged);
        for (int i = 0; i < MARGINS; i++)
            search->slopes[i][k] =
                other.finished ? (other.margins[i] - run->margins[i]) / nudge : 0;
    }
    search->has_slopes = true;
}

static double foreseen_margin(const optimiser *search, const passage *run, int i,
                              const double *change)
{
    double margin = run->margins[i];
    for (int k = 0; k < CHOICES; k++)
        margin += search->slopes[i][k] * change[k];
    return margin;
}

/* Which margins fall short depends on the change, so the change is approached in short steps. */
static plan improve(const optimiser *search, const plan *line, const passage *run, double damping)
{
    double change[CHOICES] = {0}, aim[CHOICES];
    for (int pass = 0; pass < 100; pass++) {
        fit problem = {.terms = CHOICES};
        for (int i = 0; i < MARGINS; i++)
            if (foreseen_margin(search, run, i, change) < ALLOWANCE)
                dg_fit_add(&problem, search->slopes[i], ALLOWANCE - run->margins[i]);
        for (int k = 0; k < CHOICES; k++)
            problem.matrix[k][k] += damping * damping;
        if (!dg_fit_solve(&problem, aim))
            break;
        for (int k = 0; k < CHOICES; k++)
            change[k] = dg_lerp(change[k], aim[k], 3.0 / (pass + 6));
    }
    plan better = *line;
    for (int k = 0; k < CHOICES; k++)
        better.choices[k] = dg_clamp(line->choices[k] + change[k] * search->scales[k], -1, 1);
    return better;
}

/* Practises at the plan's speed until a run is clean, or it stops getting better. Old slopes serve
 * for as long as they lead somewhere. */
static passage practise(optimiser *search, plan *line, int jacobians)
{
    passage run = try_plan(search, line);
    double damping = 10 * LEAST_DAMPING;
    bool stale = !search->has_slopes;
    for (int misses = 0; run.finished && !run.clean && misses < 4;) {
        if (stale && jacobians-- == 0)
            break;
        if (stale)
            measure_slopes(search, line, &run);
        const bool fresh = stale || misses > 0;
        const plan tried = improve(search, line, &run, damping);
        const passage result = try_plan(search, &tried);
        const double gain = shortfall(&result) / shortfall(&run);
        if (gain < 1 || result.clean) {
            *line = tried;
            run = result;
            damping = dg_max(damping / 2, LEAST_DAMPING);
            misses = 0;
            stale = gain > 0.8;
        } else {
            damping *= fresh ? 4 : 1;
            misses += fresh;
            stale = !fresh;
        }
    }
    return run;
}

/* The steering input for a unit of curvature at a speed; not positive if it does not turn left. */
static double input_for_curvature(test_site *site, double speed)
{
    const double input = 0.1;
    robot self = dg_robot_start(site, &(run_start){.speed = speed});
    self.steering = input;
    do
        dg_robot_hold_speed(&self, speed);
    while (dg_robot_step(&self) && site->now.time < 2);
    return site->now.yaw_rate > 1e-4 * speed ? input * site->now.speed / site->now.yaw_rate : 0;
}

/* From each lane's middle to the next, over four spacings: one way for a knot, then the other. */
static plan first_plan(optimiser *search, double speed, double input_per_curvature)
{
    const vehicle_parts *car = &search->site->car;
    plan line = {.speed = speed, .choices[KNOTS] = -(car->left + car->right) / 2};
    for (int i = 0; i + 1 < LANES; i++) {
        const lane *from = &search->lanes[i], *to = from + 1;
        const double shift = to->right + to->width / 2 - from->right - from->width / 2;
        const int knot = (int)rint((from->start + from->length + to->start) / 2 / KNOT_SPACING);
        const double input = input_per_curvature * shift / (6 * KNOT_SPACING * KNOT_SPACING);
        DG_ASSERT(knot >= 2 && knot + 2 < KNOTS);
        for (int k = 1; k <= 2; k++) {
            line.choices[knot - k] += input;
            line.choices[knot + k] -= input;
        }
    }
    for (int k = 0; k < CHOICES; k++)
        search->scales[k] = k < KNOTS ? dg_min(USUAL_CURVATURE * input_per_curvature, 1) : 1;
    return line;
}

/* Raises the speed of a clean plan, by less after each failure. */
static void go_faster(optimiser *search, plan *best, double most)
{
    for (double rise = FIRST_RISE; rise > LAST_RISE && best->speed < most;) {
        plan line = *best;
        line.speed = dg_min(best->speed + rise, most);
        if (practise(search, &line, JACOBIANS).clean)
            *best = line;
        else
            rise /= 2;
    }
}

/* Learning needs a run that reaches the exit, so a plan that does not is toned down. */
static passage learn_from_scratch(optimiser *search, plan *line)
{
    for (int i = 0; i < 4 && !try_plan(search, line).finished; i++)
        for (int k = 0; k < KNOTS; k++)
            line->choices[k] /= 2;
    search->has_slopes = false;
    return practise(search, line, 3 * JACOBIANS);
}

/* The first clean run at a few falling speeds, or else the nearest miss. */
static passage find_way_through(optimiser *search, double speed, double input_per_curvature,
                                plan *best)
{
    passage nearest = {0};
    for (int i = 0; i < 3 && !nearest.clean; i++) {
        plan line = first_plan(search, speed * pow(0.7, i), input_per_curvature);
        const passage run = learn_from_scratch(search, &line);
        if (i == 0 || run.clean || shortfall(&run) < shortfall(&nearest)) {
            nearest = run;
            *best = line;
        }
    }
    return nearest;
}

/* Repeats a clean plan at the site's own rate, a little slower if need be. */
static passage confirm(optimiser *search, plan *line)
{
    search->rate = search->site->rate;
    passage run = practise(search, line, 1);
    for (int i = 0; i < 10 && !run.clean; i++) {
        line->speed *= 0.99 - 0.005 * i;
        run = practise(search, line, 1);
    }
    return run;
}

static void report(sheet *page, const optimiser *search, const passage *run)
{
    dg_sheet_add(page, "entry_speed", "Highest clean entry speed", AS_SPEED, run->entry_speed);
    dg_sheet_add(page, "exit_speed", "Exit speed", AS_SPEED, run->exit_speed);
    dg_sheet_add(page, "peak_lateral_acceleration", "Peak lateral acceleration", AS_ACCELERATION,
                 run->peak_ay);
    dg_sheet_add(page, "peak_roll", "Peak roll", AS_ANGLE, run->peak_roll);
    for (int i = 0; i < LANES; i++) {
        const lane *each = &search->lanes[i];
        dg_sheet_add_cell(page, "start", "Lane from", AS_LENGTH, each->start);
        dg_sheet_add_cell(page, "end", "To", AS_LENGTH, each->start + each->length);
        dg_sheet_add_cell(page, "right", "Right edge", AS_LENGTH, each->right);
        dg_sheet_add_cell(page, "left", "Left edge", AS_LENGTH, each->right + each->width);
    }
    if (run->margins[MARGINS - 1] < ALLOWANCE)
        SHEET_NOTE(page, "It is close to lifting the wheels of one side.");
}

void dg_test_lane_change(test_site *site, sheet *page)
{
    const double reach = dg_reachable_speed(site, page);
    if (reach <= 0)
        return;
    const double most = site->speed > 0 ? dg_min(site->speed, reach) : reach;
    const double speed = dg_min(FIRST_SPEED * dg_min(sqrt(site->mu), 1), most);
    const double input_per_curvature = input_for_curvature(site, speed);
    if (input_per_curvature <= 0) {
        SHEET_REFUSE(page, "a positive steering_input does not turn it left; see that it reaches "
                           "the wheels' steering_angle");
        return;
    }
    optimiser search = {.site = site, .rate = dg_min(PRACTICE_RATE, site->rate)};
    dg_lanes_lay_out(search.lanes, site->car.left - site->car.right);
    plan line;
    passage run = find_way_through(&search, speed, input_per_curvature, &line);
    if (run.clean) {
        go_faster(&search, &line, most);
        run = confirm(&search, &line);
    }
    if (site->def.trace)
        dg_lanes_drive(site, search.lanes, &line, search.rate, true);
    if (!run.clean) {
        SHEET_REFUSE(
            page, "no clean run was found; in the nearest, from %.0f km/h, %s", line.speed / KMH,
            !run.finished       ? "it stops, spins, jack-knifes or overturns before the exit"
            : run.clearance < 0 ? dg_format(page->pool, "it is %.2f m over an edge", -run.clearance)
                                : "it lifts the wheels of one side");
        return;
    }
    report(page, &search, &run);
    if (line.speed >= most)
        SHEET_NOTE(page, "That is %s.",
                   most < reach ? "the speed that was asked for" : "its top speed");
}
