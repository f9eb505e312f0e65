/* The shipped Lua library against closed forms, at a low rate and a high one. */
#include "rig.h"

#define BLOCKS "low_pass second_order rate_limit hysteresis on_delay off_delay pi pid"

static const double RATES[] = {30, 1000};

/* The body has the input x, the outputs y and z, and `pid`. Its variables a and b start as nil. */
static void load_block(int rate, const char *gains, const char *body)
{
    rig.rate = RATES[rate];
    add_file("s.lua",
             text("input('x') output('y') output('z')\n"
                  "local c = {} for name in ('%s'):gmatch('%%S+') do\n"
                  "c[name] = require('control.' .. name) end local pid, a, b = c.pid({ %s })\n"
                  "function pre_step(self) local x, dt, t, y, z = self.inputs.x, self.dt, "
                  "self.time\n%s\nself.outputs.y, self.outputs.z = y, z or 0 end",
                  BLOCKS, gains, body));
    load("<script name='s' file='s.lua'/>");
}

static double after(double seconds, double x)
{
    set("s.x", x);
    run(seconds);
    return get("s.y");
}

START_TEST(a_low_pass_decays_exponentially)
{
    load_block(_i, "", "a = c.low_pass(a, x, 0.02, dt) y, z = a, c.low_pass(7, x, 0, dt)");
    assert_near(after(0.1, 2), 2, 1e-12);
    assert_near(after(0.1, 5), 5 - 3 * exp(-5), 1e-12);
    ck_assert(get("s.z") == 5);
}

/* Its poles are p and q, or else a pair of them at -zeta w +- i b. */
START_TEST(a_second_order_lag_has_its_step_response)
{
    const double zeta = (double[]){0.3, 1, 2.5}[_i / 2], w = 2 * M_PI * 1.5, t = 0.3;
    const double b = w * sqrt(fabs(1 - zeta * zeta)), p = b - zeta * w, q = -b - zeta * w;
    load_block(_i % 2, "", text("a, b = c.second_order(a, b, x, 1.5, %g, dt) y, z = a, b", zeta));
    after(0.1, 0);
    const double left = zeta < 1   ? exp(-zeta * w * t) * sin(b * t + acos(zeta)) * w / b
                        : zeta > 1 ? (p * exp(q * t) - q * exp(p * t)) / (p - q)
                                   : (1 + w * t) * exp(-w * t);
    const double slope = zeta < 1 ? sin(b * t) / b : zeta > 1 ? sinh(b * t) / b : t;
    assert_near(after(t, 1), 1 - left, 1e-10);
    assert_near(get("s.z"), w * w * exp(-zeta * w * t) * slope, 1e-10);
}

START_TEST(a_rate_limit_ramps_and_arrives)
{
    load_block(_i, "", "a = c.rate_limit(a, x, 2, 5, dt) y = a");
    ck_assert(after(0.1, 1) == 1);
    assert_near(after(0.5, 3), 2, 1e-12);
    assert_near(after(0.2, -1), 1, 1e-12);
    ck_assert(after(0.5, -1) == -1);
}

START_TEST(hysteresis_holds_between_its_levels)
{
    static const double steps[][2] = {{1.5, 0}, {2.1, 1}, {1, 1}, {0.9, 0}, {2, 0}};
    load_block(0, "", "a = c.hysteresis(a, x, 1, 2) y = a and 1 or 0");
    for (size_t i = 0; i < DG_COUNT(steps); i++)
        ck_assert(after(0.1, steps[i][0]) == steps[i][1]);
}

/* y and z are the time for which each has been on. */
START_TEST(timers_delay_one_edge_each)
{
    load_block(_i, "",
               "local on, off a, on = c.on_delay(a, x > 0, 0.3, dt)\n"
               "b, off = c.off_delay(b, x > 0, 0.4, dt)\n"
               "y, z = self.outputs.y + (on and dt or 0), self.outputs.z + (off and dt or 0)");
    after(0.1, 0);
    after(0.2, 1);
    after(0.1, 0);
    after(0.5, 1);
    assert_near(after(0.6, 0), 0.5 - 0.3, 1e-9);
    assert_near(get("s.z"), 0.2 + 0.1 + 0.5 + 0.4, 1e-9);
}

/* The integral stops at the limit less kp x, so the output leaves the limit at once. */
START_TEST(a_pid_does_not_wind_up)
{
    const double way = _i < 2 ? 1 : -1;
    load_block(_i % 2, "kp = 0.25, ki = 0.7, min = -1, max = 1",
               "y = pid:update(x, 0, dt) a, z = c.pi(a or 0, x, 0.25, 0.7, -1, 1, dt)\n"
               "assert(math.abs(y - z) < 1e-12)");
    assert_near(after(0.5, way), way * (0.25 + 0.35), 1e-12);
    assert_near(after(1, way), way, 1e-12);
    assert_near(after(0.1, 100 * way), way, 1e-12);
    assert_near(after(0.1, -way), way * (0.75 - 0.25 - 0.07), 1e-12);
}

/* What is measured begins to rise by 3 each second, and the target jumps. */
START_TEST(a_pid_differentiates_what_is_measured)
{
    load_block(_i, "kd = 2, lag = 0.2", "y = pid:update(x, 5 + 3 * t, dt, 10)");
    after(0.1, 0);
    assert_near(after(0.2 + 1 / rig.rate, 50), 10 - 2 * 3 * (1 - exp(-1.5)), 1e-9);
}

START_TEST(a_pid_takes_over_and_follows_its_limits)
{
    load_block(_i, "ki = 1",
               "if t == 0 then pid:reset(4) end pid.max = x y = pid:update(-1, 0, dt)");
    assert_near(after(0.5, 9), 3.5, 1e-12);
    assert_near(after(1 / rig.rate, 2), 2, 1e-12);
    assert_near(after(0.5, 2), 1.5, 1e-12);
}

SUITE(control)
{
    ADD_LOOP(tests, a_low_pass_decays_exponentially, RATES);
    tcase_add_loop_test(tests, a_second_order_lag_has_its_step_response, 0, 6);
    ADD_LOOP(tests, a_rate_limit_ramps_and_arrives, RATES);
    tcase_add_test(tests, hysteresis_holds_between_its_levels);
    ADD_LOOP(tests, timers_delay_one_edge_each, RATES);
    tcase_add_loop_test(tests, a_pid_does_not_wind_up, 0, 4);
    ADD_LOOP(tests, a_pid_differentiates_what_is_measured, RATES);
    ADD_LOOP(tests, a_pid_takes_over_and_follows_its_limits, RATES);
}
