/* LuGre, tyre files and soft ground, on a wheel. */
#include "tir_rig.h"

static const struct {
    double slip_ratio, slip_angle, camber;
} STATES[] = {{0, 0, 0},       {0.01, 0, 0},       {-0.05, 0, 0},      {0, 0.03, 0},
              {0, -0.25, 0},   {0.04, 0.05, 0.05}, {-0.1, -0.1, -0.1}, {0.5, 0.2, 0},
              {-1, 0.1, 0.03}, {-0.02, 0.4, 0},    {0, 0, 0.1}};

static void load_state(size_t index, double load_on_it)
{
    load_belt(load_on_it, (dg_vec){15, 15 * tan(STATES[index].slip_angle), 0},
              STATES[index].slip_ratio, NULL);
}

/* With dz/dt = 0: F / N = v / (|v| / g + |tread speed| / K) + viscous v. */
START_TEST(lugre_has_its_steady_state)
{
    load_state((size_t)_i, 5000);
    set_text("w.tire_type", "lugre");
    set("w.viscous_friction", 0.003);
    run(5);
    const double kappa = STATES[_i].slip_ratio, vx = 15 * kappa,
                 vy = -15 * tan(STATES[_i].slip_angle);
    const double v = hypot(vx, vy), g = BELT_FRICTION * (0.8 + 0.2 * exp(-sqrt(v / 6)));
    const double per_speed = 5000 * (1 / (v / g + 15 * (1 + kappa) / 15) + 0.003);
    assert_near(get("w.fx"), per_speed * vx, 2);
    assert_near(get("w.fy"), per_speed * vy, 2);
}

START_TEST(a_wheel_gives_the_forces_of_its_file)
{
    const size_t state = (size_t)_i / 2;
    const double side = _i % 2 ? -1 : 1, camber = STATES[state].camber;
    load_tir(TIR_COMBINED TIR_LOPSIDED);
    load_state(state, 5000 * cos(camber));
    set_text("w.tire_file", "t.tir");
    set_text("w.transform", text("0 %g 0, %g 0 0", side, camber));
    set("w.width", 0.02);
    set("w.friction", 1 / BELT_FRICTION);
    run(5);
    const tir_forces wanted = forces_at(get("w.load"), STATES[state].slip_ratio,
                                        side * STATES[state].slip_angle, side * camber);
    assert_near(get("w.fx"), wanted.x, 3);
    assert_near(get("w.fy"), side * wanted.y, 3);
    assert_near(get("w.mz"), side * wanted.moment, 0.2);
}

/* At full slip, these weights leave it far less stiff across than along. */
START_TEST(a_locked_lopsided_tyre_is_steady)
{
    load_tir(text("%s RBY1=%d RBY2=0", TIR_COMBINED, _i % 2 ? 400 : 50));
    load_belt(4000, (dg_vec){15, 0.3, 0}, -1, NULL);
    set_text("w.tire_file", "t.tir");
    set("w.friction", 1 / BELT_FRICTION);
    rig.rate = _i < 2 ? 60 : 1000;
    run(3);
    for (int i = 0; i < 4; i++) {
        step();
        assert_near(get("w.fy"), forces_at(4000, -1, atan(0.02), 0).y, 3);
    }
}

static const truck CAR = {.axles = 2, .tire = "magic_formula"};

static void load_car(int kind)
{
    load_truck(CAR);
    add_file("t.tir", tir_text(TIR_COMBINED TIR_LOPSIDED));
    set_text(kind ? "wheel_*.tire_file" : "wheel_*.tire_type", kind ? "t.tir" : "lugre");
}

START_TEST(a_mirrored_pair_runs_straight)
{
    load_car(1);
    start(20, 0);
    run(10);
    assert_near(get("chassis.y"), 0, 1e-6);
    ck_assert_double_gt(fabs(get("wheel_0l.fy")), 10);
    set_text("wheel_*.tire_side", "left");
    run(10);
    ck_assert_double_gt(fabs(get("chassis.y")), 0.01);
}

START_TEST(every_model_stops_and_parks_without_creep)
{
    load_car(_i % 2);
    use_road(_i < 2 ? "{grade: 30 %, bank: 25 %}" : "{grade: 15 %, bank: 10 %, material: sand}");
    set("wheel_*.braking_torque", 2e4);
    start(-5, 0.3);
    run(15);
    const double x = get("chassis.x"), y = get("chassis.y");
    run(120);
    assert_near(hypot(get("chassis.x") - x, get("chassis.y") - y), 0, 1e-5);
}

START_TEST(a_bad_tyre_file_is_refused_by_name)
{
    load_truck(CAR);
    add_file("t.tir", tir_text("PDX1=soft"));
    ck_assert_int_eq(try_set("wheel_0l.tire_file", "t.tir"), DG_BAD_INPUT);
    assert_errors("t.tir:|PDX1");
    ck_assert_int_eq(try_set("wheel_0l.tire_file", "absent.tir"), DG_BAD_INPUT);
    assert_errors("cannot find the file 'absent.tir'");
    set_text("wheel_0l.tire_file", "sedan_205_55r16.tir");
    ck_assert_str_eq(get_text("wheel_0l.tire_file"), "sedan_205_55r16.tir");
}

static const struct {
    const char *soil;
    double load, slip;
} RUTS[] = {{"sand", 5000, 0.05},
            {"sand", 15000, 0.3},
            {"clay", 8000, 0.02},
            {"clay", 20000, 0.7},
            {"snow", 1000, 0.2}};

/* Wong's rigid wheel: z = (3 W / (b (3 - n) k sqrt D))^(2 / (2 n + 1)); the resistance is
 * b k z^(n + 1) / (n + 1); the thrust at slip i is (A c + W tan phi) (1 - K (1 - exp(-i l / K)) /
 * (i l)). Slip digs it in by a further e, where K i / (1 - i) (1 - e / (deepest - z)) = e, and it
 * climbs that over the hollow's length. */
START_TEST(a_rigid_wheel_in_soil_has_the_closed_form)
{
    const dg_soil *soil = dg_soil_named(RUTS[_i].soil);
    const double w = RUTS[_i].load, i = RUTS[_i].slip, b = 0.3, d = 2 * BELT_RADIUS, n = soil->n;
    load_belt(w, (dg_vec){2, 0, 0}, i / (1 - i), soil);
    set("w.width", b);
    set("w.tire_stiffness", 1e13);
    run(10);
    const double k = soil->kc / b + soil->kphi;
    const double z = pow(3 * w / (b * (3 - n) * k * sqrt(d)), 2 / (2 * n + 1)), l = sqrt(d * z);
    const double x = i * l / soil->shear_modulus;
    const double thrust =
        (b * l * soil->cohesion + w * tan(soil->friction_angle)) * (1 - (1 - exp(-x)) / x);
    const double room = dg_min(soil->depth, 0.7 * BELT_RADIUS) - z;
    const double dug = 1 / ((1 - i) / (i * soil->shear_modulus) + 1 / room);
    assert_close(get("w.sinkage"), z + dug, 2e-3);
    assert_close(BELT_RADIUS - get("w.z"), z + dug, 2e-3);
    assert_close(get("w.torque") / BELT_RADIUS, thrust, 2e-3);
    assert_close(thrust - get("w.fx"),
                 b * k * pow(z, n + 1) / (n + 1) + w * dug / (2 * sqrt(d * (z + dug))), 5e-3);
}

/* Bekker's substitute circle: sqrt(D' / D) = sqrt(1 + d / z) + sqrt(d / z). */
START_TEST(a_soft_tyre_sinks_as_a_larger_wheel)
{
    const dg_soil *sand = dg_soil_named("sand");
    load_belt(10000, (dg_vec){2, 0, 0}, 0, sand);
    set("w.tire_stiffness", 2e5);
    run(10);
    const double z = get("w.sinkage"), share = 0.05 / z, n = sand->n;
    const double root = sqrt(2 * BELT_RADIUS) * (sqrt(1 + share) + sqrt(share));
    const double k = sand->kc + 0.25 * sand->kphi;
    assert_close(z, pow(3 * 10000 / ((3 - n) * k * root), 2 / (2 * n + 1)), 1e-4);
    assert_near(BELT_RADIUS - get("w.z"), z + 0.05, 1e-5);
}

START_TEST(snow_is_no_deeper_than_its_depth)
{
    load_truck(CAR);
    use_road("material: {like: snow, depth: 0.12}");
    start(0, 0);
    assert_near(get("wheel_0l.z"), WHEEL_RADIUS - 0.12 - total_mass(CAR) * G / 4 / TRUCK_TIRE,
                1e-6);
}

START_TEST(leaving_a_rut_costs_its_climb_and_gives_no_jolt)
{
    load_truck(CAR);
    use_road("patches: [{x: [-99, 2.5], material: {like: sand, kphi: 4e6}}]");
    rig.rate = 500;
    start(5, 0);
    const double speed = get("chassis.speed"), z = get("chassis.z");
    for (int i = 0; i < 2000; i++) {
        step();
        ck_assert_double_lt(get("wheel_0l.load"), 2 * total_mass(CAR) * G);
    }
    ck_assert_double_gt(get("chassis.x"), 8);
    const double lost = rolling_mass(CAR) * (speed * speed - pow(get("chassis.speed"), 2)) / 2;
    ck_assert_double_gt(lost, total_mass(CAR) * G * (get("chassis.z") - z));
}

SUITE(tire_models)
{
    ADD_LOOP(tests, lugre_has_its_steady_state, STATES);
    tcase_add_loop_test(tests, a_wheel_gives_the_forces_of_its_file, 0, 2 * DG_COUNT(STATES));
    tcase_add_loop_test(tests, a_locked_lopsided_tyre_is_steady, 0, 4);
    tcase_add_test(tests, a_mirrored_pair_runs_straight);
    tcase_add_loop_test(tests, every_model_stops_and_parks_without_creep, 0, 3);
    tcase_add_test(tests, a_bad_tyre_file_is_refused_by_name);
    ADD_LOOP(tests, a_rigid_wheel_in_soil_has_the_closed_form, RUTS);
    tcase_add_test(tests, a_soft_tyre_sinks_as_a_larger_wheel);
    tcase_add_test(tests, snow_is_no_deeper_than_its_depth);
    tcase_add_test(tests, leaving_a_rut_costs_its_climb_and_gives_no_jolt);
}
