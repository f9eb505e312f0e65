#include "gearing/shift_schedule.h"

/* A downshift must land this share below the upshift point, so that one shift never calls for the
 * opposite one, however wide the step between the gears. */
#define MARGIN 0.1

static double input_speed(const dg_schedule *schedule, int gear, double speed)
{
    return schedule->ratios->numbers[gear - 1] * speed;
}

static bool should_rise(const dg_schedule *schedule, int gear, double speed)
{
    return gear < schedule->highest && input_speed(schedule, gear, speed) > schedule->up;
}

static bool should_fall(const dg_schedule *schedule, int gear, double speed)
{
    return gear > schedule->lowest && input_speed(schedule, gear, speed) < schedule->down &&
           input_speed(schedule, gear - 1, speed) < schedule->up * (1 - MARGIN);
}

/* In gear it rises one at a time, and may fall by several: that is the kick-down. */
int dg_scheduled_gear(const dg_schedule *schedule, int gear, double speed)
{
    if (gear == 0) {
        for (gear = schedule->lowest; should_rise(schedule, gear, speed);)
            gear++;
        return gear;
    }
    if (gear < schedule->lowest || gear > schedule->highest)
        return gear < schedule->lowest ? schedule->lowest : schedule->highest;
    if (should_rise(schedule, gear, speed))
        return gear + 1;
    while (should_fall(schedule, gear, speed))
        gear--;
    return gear;
}
