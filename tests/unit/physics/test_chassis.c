/* The body and its suspension, against statics and linear vibration. */
#include "rig.h"

static const truck CAR = {.axles = 2};

static void drop_from(double z)
{
    const dg_placement high = {.size = sizeof high, .z = z, .has_z = true, .unsettled = true};
    assert_ok(dg_vehicle_start(rig.vehicle, &high, rig.errors));
}

START_TEST(it_starts_in_equilibrium_and_stays_there)
{
    const truck t = {.axles = 2 + _i};
    const double load = total_mass(t) * G / (2 * t.axles), spring = load - WHEEL_MASS * G;
    load_truck(t);
    start(0, 1);
    const double height = WHEEL_RADIUS - load / TRUCK_TIRE - spring / TRUCK_SPRING + TRUCK_CENTER;
    for (int i = 0; i < 2; i++, run(3)) {
        assert_close(get("wheel_1r.load"), load, 1e-7);
        assert_close(get("wheel_0l.travel"), spring / TRUCK_SPRING, 1e-7);
        assert_close(get("chassis.z"), height, 1e-7);
        assert_close(get("chassis.yaw"), 1, 1e-9);
    }
}

/* Moments about the rear contact points, with every mass where the outputs say that it is. */
START_TEST(a_slope_moves_load_downhill)
{
    const double angle = atan(0.4);
    load_truck(CAR);
    use_ground(angle, 0, 1);
    set("wheel_*.braking_torque", 1e5);
    start(0, 0);
    const double rear = get("wheel_1l.x") + WHEEL_RADIUS * sin(angle);
    const double base = (get("wheel_0l.x") - get("wheel_1l.x")) / cos(angle);
    const double moment = G * (TRUCK_MASS * (get("chassis.x") - rear) +
                               2 * WHEEL_MASS * (get("wheel_0l.x") + get("wheel_1l.x") - 2 * rear));
    assert_close(2 * get("wheel_0l.load"), moment / base, 2e-3);
    assert_close(get("wheel_0l.fx") + get("wheel_1l.fx"), total_mass(CAR) * G * sin(angle) / 2,
                 1e-4);
    run(2);
    assert_near(get("chassis.x"), 0, 1e-4);
}

/* On a rigid tyre it is a mass on a spring, with period 2 pi / wd and envelope exp(-c t / 2 m). */
START_TEST(heave_has_the_right_period_and_decay)
{
    const double damper = 600, decay = 4 * damper / (2 * TRUCK_MASS);
    const double frequency = sqrt(4 * TRUCK_SPRING / TRUCK_MASS - decay * decay);
    rig.rate = 200;
    load_truck(CAR);
    set("wheel_*.suspension_damping", damper);
    set("wheel_*.tire_stiffness", 1e10);
    start(0, 0);
    const double rest = get("chassis.z"), speed = 0.2;
    assert_ok(dg_vehicle_push(rig.vehicle, (double[]){0, 0, TRUCK_MASS * speed * rig.rate}, NULL,
                              NULL, rig.errors));
    for (int i = 1; i <= 600; i++) {
        step();
        const double t = i / rig.rate, envelope = speed / frequency * exp(-decay * t);
        assert_near(get("chassis.z") - rest, envelope * sin(frequency * t), 0.05 * envelope);
    }
}

START_TEST(stiff_springs_and_massless_wheels_land_at_30_hz)
{
    rig.rate = 30;
    load_truck(CAR);
    set("wheel_*.suspension_stiffness", 3e6);
    set("wheel_*.mass", _i ? WHEEL_MASS : 0);
    drop_from(1.5);
    for (int i = 0; i < 600; i++) {
        step();
        ck_assert_double_lt(get("chassis.z"), 1.5);
    }
    assert_close(get("wheel_0l.load"), (TRUCK_MASS / 4 + _i * WHEEL_MASS) * G, 1e-4);
}

START_TEST(stops_bound_the_travel)
{
    load_truck(CAR);
    set("wheel_*.suspension_preload", 2e4);
    drop_from(8);
    double least = 0, most = 0;
    for (int i = 0; i < 200; i++) {
        step();
        least = fmin(least, get("wheel_0l.travel"));
        most = fmax(most, get("wheel_0l.travel"));
    }
    assert_near(least, -0.1, 1e-7);
    assert_near(most, 0.4, 1e-7);
}

START_TEST(a_controller_s_force_adds_to_the_spring)
{
    load_truck(CAR);
    start(0, 0);
    const double before = get("wheel_0l.travel");
    set("wheel_*.suspension_force", 2000);
    run(8);
    assert_close(before - get("wheel_0l.travel"), 2000 / TRUCK_SPRING, 1e-6);
}

START_TEST(in_the_air_it_falls_freely_and_carries_no_load)
{
    load_truck(CAR);
    drop_from(100);
    run(2);
    assert_close(get("chassis.vz"), -2 * G, 1e-9);
    assert_close(get("chassis.az"), -G, 1e-9);
    ck_assert(get("wheel_0l.load") == 0 && !get("wheel_0l.contact"));
}

START_TEST(drag_gives_the_terminal_velocity)
{
    load("<chassis name='c' mass='80' inertia='1 1 1' drag_area='0.7'/>");
    run(60);
    assert_close(get("c.speed"), sqrt(2 * 80 * G / (1.225 * 0.7)), 1e-6);
}

static double spin_energy(const double inertia[3])
{
    const double x = get("c.roll_rate"), y = get("c.pitch_rate"), z = get("c.yaw_rate");
    return (inertia[0] * x * x + inertia[1] * y * y + inertia[2] * z * z) / 2;
}

static void spin_up(const double inertia[3], const double spin[3])
{
    load(text("<chassis name='c' mass='1' inertia='%g %g %g'/>", inertia[0], inertia[1],
              inertia[2]));
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    start(0, 0);
    double torque[3];
    for (int i = 0; i < 3; i++)
        torque[i] = inertia[i] * spin[i] * rig.rate;
    assert_ok(dg_vehicle_push(rig.vehicle, NULL, NULL, torque, rig.errors));
    step();
}

START_TEST(tumbling_keeps_its_energy_at_30_hz)
{
    const double inertia[] = {1, 2, 2.8};
    rig.rate = 30;
    spin_up(inertia, (double[]){0.3, 8, 0.2});
    const double energy = spin_energy(inertia);
    run(60);
    assert_close(spin_energy(inertia), energy, 1e-10);
}

/* Euler's equations: a symmetric top's cross rates turn at (Iz / Ix - 1) wz. Yaw does not wrap. */
START_TEST(a_symmetric_top_precesses)
{
    rig.rate = 2000;
    spin_up((double[]){2, 2, 3}, (double[]){0.01, 0, 4});
    run(2);
    assert_near(get("c.roll_rate"), 0.01 * cos(0.5 * 4 * 2), 5e-5);
    assert_near(get("c.pitch_rate"), 0.01 * sin(0.5 * 4 * 2), 5e-5);
    assert_close(get("c.yaw"), 8, 1e-3);
}

/* The wheels' spin, less what they keep by turning with the body, passes to the whole. */
START_TEST(braking_in_the_air_pitches_the_nose_down)
{
    const double lever = TRUCK_LENGTH / 2, wheels = 4 * WHEEL_MASS;
    const double inertia = 5000 + wheels * lever * lever + 4 * WHEEL_INERTIA +
                           TRUCK_CENTER * TRUCK_CENTER * wheels * TRUCK_MASS / total_mass(CAR);
    const dg_placement flying = {
        .size = sizeof flying, .z = 50, .has_z = true, .unsettled = true, .speed = 20};
    load_truck(CAR);
    set("wheel_*.braking_torque", 500);
    assert_ok(dg_vehicle_start(rig.vehicle, &flying, rig.errors));
    run(1);
    assert_close(get("chassis.pitch_rate"), 4 * WHEEL_INERTIA * 20 / WHEEL_RADIUS / inertia, 1e-3);
}

START_TEST(moving_the_centre_of_mass_leaves_the_body_where_it_is)
{
    double before[7], after[7];
    load_truck(CAR);
    start(0, 0);
    assert_ok(dg_get_numbers(rig.vehicle, field("chassis.pose"), before, 7, NULL));
    set_text("chassis.center_of_mass", "0.6 0 0");
    rig.rate = 1000;
    step();
    assert_ok(dg_get_numbers(rig.vehicle, field("chassis.pose"), after, 7, NULL));
    assert_near(after[0], before[0], 1e-5);
    assert_near(get("chassis.x"), 0.6, 1e-5);
}

SUITE(chassis)
{
    tcase_add_loop_test(tests, it_starts_in_equilibrium_and_stays_there, 0, 3);
    tcase_add_test(tests, a_slope_moves_load_downhill);
    tcase_add_test(tests, heave_has_the_right_period_and_decay);
    tcase_add_loop_test(tests, stiff_springs_and_massless_wheels_land_at_30_hz, 0, 2);
    tcase_add_test(tests, stops_bound_the_travel);
    tcase_add_test(tests, a_controller_s_force_adds_to_the_spring);
    tcase_add_test(tests, in_the_air_it_falls_freely_and_carries_no_load);
    tcase_add_test(tests, drag_gives_the_terminal_velocity);
    tcase_add_test(tests, tumbling_keeps_its_energy_at_30_hz);
    tcase_add_test(tests, a_symmetric_top_precesses);
    tcase_add_test(tests, braking_in_the_air_pitches_the_nose_down);
    tcase_add_test(tests, moving_the_centre_of_mass_leaves_the_body_where_it_is);
}
