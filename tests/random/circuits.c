/* Parts of hydraulic circuits. `ends` are the two lines of a pump, a motor or a ram. */
#include "trial.h"

name draw_valve(trial *t, double flow, const name ends[2])
{
    const name valve = begin(t, "valve");
    number(t, "rated_flow", flow * spread(t, 0.2, 5));
    perhaps(t, "rated_flow_b", 0.5 * flow, flow);
    perhaps(t, "overlap", 0, 0.2);
    number(t, "spool", uniform(t, -1, 1));
    choice(t, "load_check", "false true");
    choice(t, "compensated", "false true");
    end(t);
    join(t, port(valve, "a"), ends[0]);
    join(t, port(valve, "b"), ends[1]);
    return valve;
}

static void draw_vessel(trial *t, double pressure, double flow, name line)
{
    const bool has_gas = chance(t, 0.5);
    const name vessel = begin(t, has_gas ? "accumulator" : "hose");
    number(t, "volume", flow * spread(t, 0.05, 5));
    if (has_gas)
        number(t, "precharge", pressure * spread(t, 0.01, 0.7));
    perhaps(t, "initial_pressure", 0, pressure);
    end(t);
    join(t, port(vessel, "a"), line);
}

void draw_cross_reliefs(trial *t, double pressure, const name ends[2])
{
    for (int i = 0; i < 2; i++) {
        const name relief = begin(t, "relief_valve");
        number(t, "pressure", pressure);
        end(t);
        join(t, port(relief, "a"), ends[i]);
        join(t, port(relief, "b"), ends[!i]);
    }
}

void draw_protection(trial *t, double pressure, double flow, const name ends[2])
{
    const name tank = begin(t, "tank");
    end(t);
    for (int i = 0; i < 2; i++) {
        const name relief = begin(t, "relief_valve");
        number(t, "pressure", pressure);
        loss(t, "resistance", 0, 0.1 * pressure / flow);
        end(t);
        join(t, port(relief, "a"), ends[i]);
        join(t, port(relief, "b"), i && chance(t, 0.5) ? ends[0] : port(tank, "a"));
        if (chance(t, 0.5))
            draw_vessel(t, pressure, flow, ends[i]);
        if (chance(t, 0.2))
            continue;
        const name check = begin(t, "check_valve");
        perhaps(t, "pressure", 0, 5e4);
        end(t);
        join(t, port(check, "a"), port(tank, "a"));
        join(t, port(check, "b"), ends[i]);
    }
}

/* Ends the element of a hinge that is `x` along the vehicle, and makes its ram a damper. */
void draw_ram(trial *t, name hinge, double x)
{
    const double pressure = 2e7, area = t->mass * GRAVITY / pressure * spread(t, 0.1, 2);
    const name ends[] = {port(hinge, "a"), port(hinge, "b")};
    vector(t, "foot", (dg_vec){x + 1, 0.4, t->radius + 0.4});
    vector(t, "eye", (dg_vec){x - 0.1, 0.4, t->radius + 0.4});
    number(t, "area_a", area);
    number(t, "area_b", area * uniform(t, 0.4, 1));
    end(t);
    const name valve = draw_valve(t, area, ends);
    join(t, port(valve, "p"), port(valve, "t"));
    draw_protection(t, pressure, area, ends);
}
