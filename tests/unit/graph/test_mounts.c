/* Which body carries a powertrain part, and takes its reaction. */
#include "rig.h"

#define SPRING 1e4 /* of the cradle, N m/rad */

/* A sprung cradle on a chassis that stays still. */
static const char *cradle(const char *axis)
{
    return text(MACHINE_BASE "%s%s", body_at("cradle", "0 0 0", 100, 20),
                joint("hinge", "pivot", "base cradle",
                      text("axis='%s' stiffness='%g' damping='900'", axis, SPRING)));
}

#define SOURCE "<torque_source name='drive' torque='100'/>"
#define HOLD "<brake name='hold' max_torque='5000' engagement='1' inertia='1'/>"
#define THROUGH "drive.shaft part.input; part.output hold.shaft"

/* `part` is on the cradle and all else on the chassis. A housing takes the difference between the
 * torque that enters it and the torque that leaves. */
static const struct {
    const char *parts, *shafts;
    double reaction;
} HOUSINGS[] = {
    {"<torque_source name='part' torque='300'/>" HOLD, "part.shaft hold.shaft", -300},
    {"<torque_source name='part' torque='300'/><dynamometer name='hold' speed='40'/>",
     "part.shaft hold.shaft", -300},
    {"<dynamometer name='part' speed='40'/>" SOURCE, "part.shaft drive.shaft", 100},
    {"<engine name='part' torque_table='0 250' inertia='0.3' idle_rpm='0' throttle='1'/>" HOLD,
     "part.shaft hold.shaft", -250},
    {"<electric_motor name='part' max_torque='200' max_power='1 MW' inertia='0.1' "
     "throttle='-1'/>" HOLD,
     "part.shaft hold.shaft", 200},
    {"<brake name='part' max_torque='500' engagement='1' inertia='1'/>" SOURCE,
     "part.shaft drive.shaft", 100},
    {"<gear name='part' ratio='4' inertia='0.1'/>" SOURCE HOLD, THROUGH, 100 - 400},
    {"<gear name='part' ratio='-2' inertia='0.1'/>" SOURCE HOLD, THROUGH, 100 + 200},
    {"<transmission name='part' gear_ratios='3 1' gear_selection='1'/>" SOURCE HOLD, THROUGH,
     100 - 300},
    {"<clutch name='part' max_torque='500' inertia='0.1'/>" SOURCE HOLD, THROUGH, 0},
    {"<torque_converter name='part' stall_rpm='1000' stall_torque='100' inertia='0.1' "
     "torque_multiplication='2.5'/>" SOURCE HOLD,
     THROUGH, 100 - 250},
    {"<differential name='part' ratio='5' inertia='0.1'/><dynamometer name='other'/>" SOURCE HOLD,
     "drive.shaft part.input; part.output_a hold.shaft; part.output_b other.shaft", 100 - 500},
};

START_TEST(a_housing_takes_the_torque_that_its_shafts_do_not_balance)
{
    static const char *const axes[] = {"1 0 0", "0 1 0"};
    const int which = _i / 2;
    rig.rate = _i % 2 ? 30 : 500;
    load(text("%s%s%s", cradle(axes[_i % 2]), HOUSINGS[which].parts,
              links(text("cradle.body part.mount; %s", HOUSINGS[which].shafts))));
    set_text("*.shaft_axis", axes[_i % 2]);
    run(4);
    assert_near(SPRING * get("pivot.position"), HOUSINGS[which].reaction, 0.05);
}

/* Two free bodies on one hinge, about x. A flywheel on each is joined by a gear on the second. */
static void load_floating(void)
{
    load(text("<chassis name='a' mass='100' inertia='20 20 20'/>%s%s"
              "<torque_source name='drive'/><shaft name='first' inertia='2'/>"
              "<gear name='gear' ratio='3'/><shaft name='second' inertia='5'/>%s",
              body_at("b", "0 0 0", 50, 8), joint("hinge", "pivot", "a b", "axis='1 0 0'"),
              links("a.body drive.mount first.mount; b.body gear.mount second.mount;"
                    "drive.shaft first.shaft gear.input; gear.output second.shaft")));
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
}

START_TEST(a_shaft_between_bodies_keeps_momentum_and_energy)
{
    rig.rate = _i ? 60 : 1000;
    load_floating();
    set("drive.torque", 10);
    double work = 0, speed = 0;
    for (int i = 0; i < rig.rate; i++) {
        step();
        work += 10 * (speed + get("first.speed")) / 2 / rig.rate;
        speed = get("first.speed");
    }
    const double a = get("a.roll_rate"), b = get("b.roll_rate");
    const double first = a + get("first.speed"), second = b + get("second.speed");
    assert_close(a, -10.0 / 20, 1e-6);
    assert_close(first - b, 3 * (second - b), 1e-6);
    assert_near(20 * a + 8 * b + 2 * first + 5 * second, 0, 1e-6);
    assert_close((20 * a * a + 8 * b * b + 2 * first * first + 5 * second * second) / 2, work,
                 1e-6);
}

/* The propeller shaft twists the rocking axle, and only the tyres hold it. */
START_TEST(the_loader_s_propeller_shaft_loads_one_rear_wheel)
{
    load_file("loader");
    set("vehicle_control.gear_selection", 1);
    set("vehicle_control.throttle", 0.3);
    use_ground(0.15, 0, 1);
    run(15);
    ck_assert_double_gt(get("diff_axle_r.input_torque"), 200);
    assert_close((get("wheel_rl.load") - get("wheel_rr.load")) * 1.08,
                 -get("diff_axle_r.input_torque"), 0.03);
}

/* A wheel on a swinging arm, in the air and braked. Its half shaft reacts on the chassis. */
START_TEST(a_half_shaft_turns_about_its_wheel_s_axle)
{
    load(text("%s" SOURCE "<wheel name='w' file='truck_wheel.xml' braking_torque='500'/>%s",
              cradle("0 1 0"),
              links("cradle.body w.mount; base.body drive.mount; drive.shaft w.shaft")));
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    run(4);
    assert_close(SPRING * get("pivot.position"), 100, 1e-3);
}

static double acceleration_under(double force)
{
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    start(0, 0);
    assert_ok(dg_vehicle_push(rig.vehicle, (double[]){force, 0, 0}, NULL, NULL, rig.errors));
    step();
    return get("c.ax");
}

START_TEST(the_chassis_carries_a_part_that_has_no_mount)
{
    load(text("<chassis name='c' mass='100' inertia='20 30 40'/><shaft name='s' inertia='2' "
              "shaft_mass='25'/><torque_source name='t' torque='5' shaft_mass='75'/>%s",
              links("s.shaft t.shaft")));
    assert_close(acceleration_under(400), 400.0 / 200, 1e-9);
    assert_close(get("c.roll_rate"), -5.0 / 20 / rig.rate, 1e-9);
}

/* In its assembly, or by the wheel that it drives. */
START_TEST(a_trailer_carries_its_own_part_that_has_no_mount)
{
    static const char part[] = "<shaft name='spare' inertia='1' shaft_mass='100'/>";
    add_file("laden.xml", text("<graph extends='trailer.xml'>%s</graph>", _i ? "" : part));
    add_file("rig.xml",
             text("<graph extends='awd_4x4.xml'><assembly name='trailer' file='laden.xml' "
                  "transform='-2.6 0 0.11'/>%s%s</graph>",
                  _i ? part : "",
                  links(_i ? "chassis.body trailer.ports.hitch; spare.shaft trailer.wheel_l.shaft"
                           : "chassis.body trailer.ports.hitch")));
    load_file("towing_4x4");
    start(0, 0);
    const double before = get("trailer.wheel_l.load") + get("trailer.wheel_r.load");
    load_file("rig.xml");
    start(0, 0);
    /* It is at the centre of mass, 2.4 m behind the ball, and the axle is 2.6 m behind. */
    assert_close(get("trailer.wheel_l.load") + get("trailer.wheel_r.load") - before,
                 100 * G * 2.4 / 2.6, 0.01);
}

SUITE(mounts)
{
    tcase_add_loop_test(tests, a_housing_takes_the_torque_that_its_shafts_do_not_balance, 0,
                        2 * DG_COUNT(HOUSINGS));
    tcase_add_loop_test(tests, a_shaft_between_bodies_keeps_momentum_and_energy, 0, 2);
    tcase_add_test(tests, the_loader_s_propeller_shaft_loads_one_rear_wheel);
    tcase_add_test(tests, a_half_shaft_turns_about_its_wheel_s_axle);
    tcase_add_test(tests, the_chassis_carries_a_part_that_has_no_mount);
    tcase_add_loop_test(tests, a_trailer_carries_its_own_part_that_has_no_mount, 0, 2);
}
