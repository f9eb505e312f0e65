#include "gearing/shift_schedule.h"

/* A downshift must land this share below the upshift point, so that one shift never calls for the
 * opposite one, however wide the step between the gears. */
#define MARGIN 0.1
#define USUAL_SLIP 0.08
/* A doubtful gear is taken only with the load below this share of the torque that it gives. */
#define EASED 0.85
/* A change of throttle that counts as deliberate. */
#define DELIBERATE 0.15
/* A throttle that stays within this is being held, and will not rise to make up for a shift. */
#define HELD 0.02
#define MEMORY 1.0 /* s */
#define TRIAL 10.0 /* s */

static double input_speed(const dg_schedule *schedule, int gear)
{
    return schedule->ratios->numbers[gear - 1] * schedule->speed;
}

void dg_schedule_observe(const dg_schedule *schedule, dg_shift_memory *memory, int gear, double h)
{
    const double throttle = schedule->throttle;
    memory->usual_throttle = dg_lerp(memory->usual_throttle, throttle, h / (h + MEMORY));
    memory->usual_torque = dg_lerp(memory->usual_torque, schedule->torque, h / (h + MEMORY));
    memory->trial = dg_max(memory->trial - h, 0);
    if (memory->usual_throttle > memory->failed_throttle + DELIBERATE)
        memory->failed_gear = 0;
    if (fabs(throttle - memory->foreseen_throttle) > HELD)
        memory->foreseen_gear = 0;
    if (gear == 0 || gear >= schedule->highest)
        return;
    const double step = schedule->ratios->numbers[gear] / schedule->ratios->numbers[gear - 1];
    const bool unseen =
        memory->foreseen_gear != gear + 1 && fabs(throttle - memory->usual_throttle) < HELD;
    if (input_speed(schedule, gear) < schedule->up * (unseen ? 1 : step)) {
        memory->foreseen_gear = gear + 1;
        memory->foreseen_torque = step * schedule->torque;
        memory->foreseen_throttle = throttle;
    }
}

/* Wheelspin, beyond the slip of ordinary traction, is no reason to shift up. */
static bool should_rise(const dg_schedule *schedule, int gear)
{
    const double real = schedule->fixed ? 1 : dg_min(schedule->traction * (1 + USUAL_SLIP), 1);
    return gear < schedule->highest && input_speed(schedule, gear) * real > schedule->up;
}

static bool should_fall(const dg_schedule *schedule, int gear)
{
    return gear > schedule->lowest && input_speed(schedule, gear) < schedule->down &&
           input_speed(schedule, gear - 1) < schedule->up * (schedule->fixed ? 1 : 1 - MARGIN);
}

static bool next_would_fail(const dg_schedule *schedule, const dg_shift_memory *memory, int gear)
{
    const bool foreseen =
        gear + 1 == memory->foreseen_gear && schedule->load > EASED * memory->foreseen_torque;
    const bool again =
        gear + 1 == memory->failed_gear && memory->usual_torque > EASED * memory->failed_torque;
    return (again || (foreseen && schedule->torque > 0 && schedule->throttle > DELIBERATE)) &&
           input_speed(schedule, gear) < schedule->overspeed;
}

/* Falling under a steady throttle, or soon after rising, means that the gear could not hold the
 * speed. Any other kick-down, or a coast, means no such thing. */
static void note_fall(const dg_schedule *schedule, dg_shift_memory *memory, int to)
{
    const bool steady = fabs(schedule->throttle - memory->usual_throttle) < DELIBERATE;
    const bool failed = (steady || memory->trial > 0) && schedule->throttle > DELIBERATE &&
                        memory->usual_torque > 0;
    memory->failed_gear = failed ? to + 1 : 0;
    memory->failed_torque = memory->usual_torque;
    memory->failed_throttle = memory->usual_throttle;
}

/* In gear it rises one at a time, and may fall by several: that is the kick-down. */
int dg_scheduled_gear(const dg_schedule *schedule, dg_shift_memory *memory, int gear)
{
    if (gear == 0) {
        memory->failed_gear = 0;
        for (gear = schedule->lowest; should_rise(schedule, gear);)
            gear++;
        return gear;
    }
    if (gear < schedule->lowest || gear > schedule->highest)
        return gear < schedule->lowest ? schedule->lowest : schedule->highest;
    if (should_rise(schedule, gear) &&
        (schedule->fixed || !next_would_fail(schedule, memory, gear))) {
        memory->trial = TRIAL;
        return gear + 1;
    }
    int lower = gear;
    while (should_fall(schedule, lower))
        lower--;
    if (lower < gear)
        note_fall(schedule, memory, lower);
    return lower;
}
