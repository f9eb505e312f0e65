/* The steepest grade on which it can move off: in its lowest gear, with differentials locked. */
#include "analysis/manoeuvre/procedure.h"

#define STEEPEST (70 * DEGREE)
#define GRADE_HALVINGS 10
#define THROTTLE_HALVINGS 8
#define HOLD_TIME 2.0   /* on the brakes, while the torque builds, s */
#define TIME_LIMIT 20.0 /* s */
#define PATIENCE 3.0    /* before standing still counts as failing, s */
#define CLIMB 1.0       /* m */
#define SPINNING 0.5    /* slip ratio */
#define REARING 0.35    /* rad */

typedef enum outcome {
    CLIMBS,
    LACKS_TORQUE,
    SPINS,
    TIPS
} outcome;

static outcome attempt(test_site *site, double grade, double throttle, bool traced)
{
    robot self =
        dg_robot_start(site, &(run_start){.grade = grade, .crawling = true, .traced = traced});
    const motion *now = &site->now;
    double start = 0;
    bool spins = false;
    self.throttle = throttle;
    while (now->time < HOLD_TIME + TIME_LIMIT) {
        const bool holding = now->time < HOLD_TIME;
        self.brake = holding;
        dg_site_work(site, DG_HANDBRAKE, holding);
        dg_robot_hold_heading(&self);
        if (!dg_robot_step(&self))
            break;
        start = holding ? dg_min(now->x, 0) : start;
        const double climbed = (now->x - start) / cos(grade);
        spins = fabs(now->speed) < 3 && dg_site_wheelspin(site) > SPINNING;
        if (fabs(now->pitch + grade) > REARING)
            return TIPS;
        if (site->instability) /* as when it slides back onto its trailer */
            return SPINS;
        if (!holding && climbed > CLIMB && now->speed > 0)
            return CLIMBS;
        if (climbed < -CLIMB || (now->time > HOLD_TIME + PATIENCE && now->speed < 0.01))
            break;
        if (now->x < -3 * CLIMB) /* not even the brakes hold it */
            return SPINS;
    }
    return spins ? SPINS : LACKS_TORQUE;
}

/* Where full throttle is too much, it looks for one between too much and too little. `least` is a
 * throttle known to be too little; `used` gets the one that climbs. */
static outcome attempt_with_care(test_site *site, double grade, double *least, double *used)
{
    const outcome flat_out = attempt(site, grade, 1, false);
    double low = *least, high = 1, throttle = 1;
    outcome result = flat_out;
    for (int i = 0; i < THROTTLE_HALVINGS && result != CLIMBS && flat_out != LACKS_TORQUE; i++) {
        throttle = (low + high) / 2;
        result = attempt(site, grade, throttle, false);
        if (result != CLIMBS)
            *(result == LACKS_TORQUE ? &low : &high) = throttle;
    }
    if (result != CLIMBS)
        return flat_out;
    *least = low;
    *used = throttle;
    return CLIMBS;
}

void dg_test_grade(test_site *site, sheet *page)
{
    static const char *const LIMITS[] = {[CLIMBS] = "No steeper grade is tried.",
                                         [LACKS_TORQUE] = "Torque is the limit.",
                                         [SPINS] = "Grip is the limit.",
                                         [TIPS] = "On a steeper one it tips over backwards."};
    double low = 0, high = STEEPEST, least = 0, throttle = 1;
    outcome limit = CLIMBS;
    for (int i = 0; i < GRADE_HALVINGS; i++) {
        const double grade = (low + high) / 2;
        const outcome result = attempt_with_care(site, grade, &least, &throttle);
        *(result == CLIMBS ? &low : &high) = grade;
        limit = result == CLIMBS ? limit : result;
    }
    if (low == 0 && dg_reachable_speed(site, page) <= 0)
        return;
    if (site->def.trace)
        attempt(site, low, throttle, true);
    dg_sheet_add(page, "grade", "Steepest grade", AS_PERCENT, tan(low));
    dg_sheet_add(page, "angle", "Angle", AS_ANGLE, low);
    SHEET_NOTE(page, "%s", LIMITS[limit]);
}
