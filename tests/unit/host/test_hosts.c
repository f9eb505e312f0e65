/* A host with one rigid body of its own, whose surface is a plane. */
#include "base/pool.h"
#include "rig.h"

#define TAG 77
#define TRUCK ((truck){2, 2, NULL})

/* 15 Hz is taken in substeps. */
static const double RATES[] = {15, 30, 60, 500};

static struct {
    dg_host_body body; /* its inertia is the same about every axis that it can turn on */
    dg_quat rotation;
    dg_vec normal; /* in its own axes */
    double offset; /* of the surface from its centre */
    const dg_soil *soil;
    bool gives_body;
    bool is_held;              /* by something else of the host's */
    double stiffness, damping; /* of a spring under it */
    dg_ground_query latest;
} host;

static void add_touch(dg_ground_query *query, dg_vec near)
{
    const dg_vec normal = dg_rotate(host.rotation, host.normal), center = dg_load(host.body.center);
    const double depth = host.offset - dg_dot(dg_sub(near, center), normal);
    const dg_vec point = dg_add_scaled(near, depth, normal);
    const dg_vec swing = dg_cross(dg_load(host.body.angular_velocity), dg_sub(point, center));
    query->bodies[query->count] = host.gives_body ? &host.body : NULL;
    dg_touch *touch = &query->touches[query->count++];
    *touch = (dg_touch){.depth = depth, .friction = 1, .soil = host.soil};
    dg_store(touch->point, point);
    dg_store(touch->normal, normal);
    if (!host.gives_body)
        dg_store(touch->velocity, dg_add(dg_load(host.body.velocity), swing));
}

static void answer(void *user, dg_ground_query *const *queries, size_t count)
{
    (void)user;
    for (dg_ground_query *const *each = queries; each < queries + count; each++) {
        dg_ground_query *query = *each;
        host.latest = *query;
        for (int i = 0; i < (query->probe == DG_BOX_PROBE ? 8 : 1); i++) {
            dg_vec at = dg_load(query->center);
            for (int k = 0; k < 3 && query->probe == DG_BOX_PROBE; k++)
                at = dg_add_scaled(at, (i >> k & 1 ? 1 : -1) * query->extent[k],
                                   dg_load(query->axes[k]));
            add_touch(query, at);
        }
    }
}

/* A level deck at rest. With a mass it floats: it slides freely, but does not sink or turn. */
static void make_deck(double mass)
{
    memset(&host, 0, sizeof host);
    host.body = (dg_host_body){sizeof host.body, TAG, .inverse_mass = mass > 0 ? 1 / mass : 0,
                               .is_locked[2] = true};
    host.rotation = DG_IDENTITY.rotation;
    host.normal = DG_UP;
    host.gives_body = mass > 0;
    if (!rig.ground)
        assert_ok(dg_ground_create_custom(answer, NULL, &rig.ground, rig.errors));
    assert_ok(dg_vehicle_set_ground(rig.vehicle, rig.ground));
}

static void take_reactions(const dg_vehicle *vehicle)
{
    dg_host_body *body = &host.body;
    const dg_reaction *reaction = dg_vehicle_reaction(vehicle, 0);
    ck_assert_ptr_null(dg_vehicle_reaction(vehicle, 1));
    for (int k = 0; reaction && k < 3; k++) {
        ck_assert_uint_eq(reaction->tag, TAG);
        body->velocity[k] += body->is_locked[k] ? 0 : body->inverse_mass * reaction->impulse[k];
        body->angular_velocity[k] += body->inverse_inertia[k][k] * reaction->angular_impulse[k];
    }
}

/* Symplectic Euler, as game engines have it. The spring's force is known beforehand, and what holds
 * the body only afterwards. */
static void step_host(void)
{
    const double dt = 1 / rig.rate;
    dg_host_body *body = &host.body;
    for (int k = 0; k < 3; k++) {
        if (host.is_held)
            body->acceleration[k] = -body->velocity[k] / dt;
        body->velocity[k] += dt * body->acceleration[k];
        body->center[k] += dt * body->velocity[k];
    }
    if (host.stiffness > 0)
        body->acceleration[2] = -body->inverse_mass * (host.stiffness * body->center[2] +
                                                       host.damping * body->velocity[2]);
    const dg_quat turn = dg_quat_from_turn(dg_scale(dg_load(body->angular_velocity), dt));
    host.rotation = dg_quat_normalized(dg_quat_times(turn, host.rotation));
}

static void run_both(double seconds)
{
    for (long i = lround(seconds * rig.rate); i > 0; i--) {
        step();
        take_reactions(rig.vehicle);
        step_host();
    }
}

static dg_body_info body_of(const dg_vehicle *vehicle, size_t index)
{
    dg_body_info body = {.size = sizeof body};
    ck_assert(dg_vehicle_get_body(vehicle, index, &body));
    return body;
}

static double speed_of(const dg_vehicle *vehicle, int axis)
{
    return body_of(vehicle, 0).velocity[axis];
}

/* Of the vehicle, in the deck's frame. */
static dg_vec place_on_deck(void)
{
    const dg_body_info body = body_of(rig.vehicle, 0);
    return dg_rotate(dg_quat_inverse(host.rotation),
                     dg_sub(dg_load(body.pose), dg_load(host.body.center)));
}

static void park(double x, double y)
{
    set("wheel_*.braking_torque", 2e4);
    start_at((dg_placement){.x = x, .y = y});
}

/* ---- Decks that move as they are told ---- */

/* Each starts from rest. They give the centre, and the turn about a fixed axis. */
typedef void motion_fn(double t, dg_vec *center, dg_vec *turn);

static void accelerates(double t, dg_vec *center, dg_vec *turn)
{
    *center = (dg_vec){0.6 * t * t, 0.4 * t * t, 0};
    *turn = DG_ZERO;
}

static void turns(double t, dg_vec *center, dg_vec *turn)
{
    *center = DG_ZERO;
    *turn = (dg_vec){0, 0, 0.3 * (t - 2 * tanh(t / 2))};
}

/* A ship's: it yaws, and surges a quarter of a period out of step. */
static void swings(double t, dg_vec *center, dg_vec *turn)
{
    const double swell = tanh(t / 2) * tanh(t / 2);
    *center = (dg_vec){swell * cos(t), 0, 0};
    *turn = dg_scale((dg_vec){0.05, 0, 0.2}, swell * sin(t));
}

static void move_deck(motion_fn *motion, double t)
{
    dg_vec centers[3], angles[3];
    for (int i = 0; i < 3; i++)
        motion(t + (i - 1) * 1e-5, &centers[i], &angles[i]);
    dg_store(host.body.center, centers[1]);
    host.rotation = dg_quat_from_turn(angles[1]);
    dg_store(host.body.velocity, dg_scale(dg_sub(centers[2], centers[0]), 0.5e5));
    dg_store(host.body.angular_velocity, dg_scale(dg_sub(angles[2], angles[0]), 0.5e5));
}

/* Over two periods of the swing, at 16, 32 and 64 Hz. Going by the present velocity would cost
 * a dt / 2 in each second, which on the turntable is 5.7 m/s times dt. */
START_TEST(what_is_parked_keeps_its_place_on_a_deck)
{
    motion_fn *const motions[] = {accelerates, turns, swings};
    const int period = _i < 9 ? 100 << _i / 3 : 200;
    const double dt = 2 * DG_PI / period;
    load_file(_i < 9 ? "awd_4x4.xml" : _i < 12 ? "crate.xml" : "barrel.xml");
    make_deck(0);
    host.gives_body = _i % 2;
    if (_i < 9)
        set("vehicle_control.brake_input", 1);
    start_at((dg_placement){.x = 6, .y = 8});
    dg_vec first = DG_ZERO;
    for (int i = 0; i < 4 * period; i++) {
        move_deck(motions[_i % 3], i * dt);
        first = i == 2 * period ? place_on_deck() : first;
        assert_ok(dg_vehicle_step(rig.vehicle, dt, rig.errors));
    }
    move_deck(motions[_i % 3], 4 * period * dt);
    ck_assert_double_lt(dg_length(dg_sub(place_on_deck(), first)), 0.15 * dt);
}
END_TEST

START_TEST(a_snapshot_holds_how_the_deck_moved)
{
    load_truck(TRUCK);
    make_deck(0);
    park(6, 8);
    dg_snapshot *saved, *decoded;
    const void *bytes;
    size_t size;
    assert_ok(dg_snapshot_create(&saved, rig.errors));
    assert_ok(dg_snapshot_create(&decoded, rig.errors));
    for (int i = 0; i < 60; i++) {
        move_deck(swings, i / rig.rate);
        assert_ok(dg_vehicle_save(rig.vehicle, saved, rig.errors));
        step();
    }
    const double speed = speed_of(rig.vehicle, 0);
    assert_ok(dg_snapshot_encode(saved, &bytes, &size, rig.errors));
    assert_ok(dg_snapshot_decode(decoded, bytes, size, rig.errors));
    assert_ok(dg_vehicle_reset(rig.vehicle));
    assert_ok(dg_vehicle_restore(rig.vehicle, decoded, rig.errors));
    step();
    ck_assert_double_eq(speed_of(rig.vehicle, 0), speed);
    dg_snapshot_destroy(saved);
    dg_snapshot_destroy(decoded);
}
END_TEST

START_TEST(a_deck_that_nothing_moves_feels_the_weight_where_it_is)
{
    load_truck(TRUCK);
    make_deck(0);
    host.gives_body = true;
    rig.rate = RATES[_i];
    park(5, -2);
    step();
    const dg_reaction *reaction = dg_vehicle_reaction(rig.vehicle, 0);
    const double impulse = total_mass(TRUCK) * G / rig.rate;
    assert_close(reaction->impulse[2], -impulse, 1e-6);
    assert_close(reaction->angular_impulse[0], 2 * impulse, 1e-6);
    assert_close(reaction->angular_impulse[1], 5 * impulse, 1e-6);
}
END_TEST

/* ---- Blows ---- */

/* 1,000 kg flies at 5 m/s towards a face that is 0.3 m ahead of it. */
static void throw_at_host(const char *shape, double mass)
{
    load(text("<chassis name='chassis' mass='1000' inertia='400 400 400'/>"
              "<shape name='s' %s/>%s",
              shape, links("chassis.body s.mount")));
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    make_deck(mass);
    host.normal = (dg_vec){-1, 0, 0};
    host.body.center[0] = 0.8;
    start_at((dg_placement){.speed = 5, .has_z = true, .unsettled = true});
}

START_TEST(a_blow_leaves_both_with_one_speed)
{
    const char *const shapes[] = {"kind='box' size='1 1 1'", "kind='sphere' radius='0.5'",
                                  "kind='cylinder' radius='0.5' length='1'"};
    const double masses[] = {0.001, 20, 1000, 200, 1e6}, mass = masses[_i % 5];
    rig.rate = RATES[_i % 4];
    throw_at_host(shapes[_i % 3], mass);
    run_both(0.4);
    assert_close(speed_of(rig.vehicle, 0), 5 * 1000 / (1000 + mass), 1e-5);
    assert_close(host.body.velocity[0], 5 * 1000 / (1000 + mass), 1e-5);
    assert_near(place_on_deck().x, -0.5, 0.3 * (rig.rate < 30) + 1e-4);
}
END_TEST

/* P = v / (1 / M + 1 / m + r^2 / I), without friction. */
START_TEST(a_blow_off_the_centre_turns_the_body)
{
    rig.rate = 2000;
    throw_at_host("kind='sphere' radius='0.5' friction='0'", 200);
    host.body.center[1] = 1.5;
    host.body.inverse_inertia[2][2] = 1 / 300.0;
    run_both(0.061);
    const double impulse = 5 / (1 / 1000.0 + 1 / 200.0 + 1.5 * 1.5 / 300);
    assert_close(speed_of(rig.vehicle, 0), 5 - impulse / 1000, 1e-3);
    assert_close(host.body.velocity[0], impulse / 200, 5e-3);
    assert_close(host.body.angular_velocity[2], impulse * 1.5 / 300, 5e-3);
}
END_TEST

/* ---- Decks that yield ---- */

#define TORQUE 400.0
#define SPIN_MASS (4 * WHEEL_INERTIA / (WHEEL_RADIUS * WHEEL_RADIUS))

/* The wheels spin up with the relative motion: F = T / r - I / r^2 (F / M + F / m). */
START_TEST(a_truck_drives_a_raft_backwards)
{
    const double raft = _i < 4 ? 50 : 5000, mass = total_mass(TRUCK);
    load_truck(TRUCK);
    make_deck(raft);
    rig.rate = RATES[_i % 4];
    start(0, 0);
    set("drive.torque", TORQUE);
    run_both(2);
    const double force = TORQUE / WHEEL_RADIUS / (1 + SPIN_MASS / mass + SPIN_MASS / raft);
    assert_close(speed_of(rig.vehicle, 0), 2 * force / mass, 5e-3);
    assert_close(host.body.velocity[0], -2 * force / raft, 5e-3);
}
END_TEST

/* What a push gives the two of them, they have. */
START_TEST(soil_that_is_bulldozed_takes_the_reaction)
{
    load_truck(TRUCK);
    make_deck(2000);
    host.soil = dg_soil_named("sand");
    park(0, 0);
    const double force[] = {0, 8e4, 0}, point[] = {0, 0, 0.1};
    for (int i = 0; i < 12; i++) {
        assert_ok(dg_vehicle_push(rig.vehicle, force, point, NULL, rig.errors));
        run_both(1 / rig.rate);
    }
    ck_assert_double_gt(speed_of(rig.vehicle, 1), host.body.velocity[1] + 1);
    assert_close(total_mass(TRUCK) * speed_of(rig.vehicle, 1) + 2000 * host.body.velocity[1],
                 8e4 * 0.2, 5e-3);
}
END_TEST

/* A couple spins up the turntable and the truck as one, and the truck stays where it is. */
START_TEST(a_turntable_turns_with_the_truck)
{
    load_truck(TRUCK);
    make_deck(0);
    host.gives_body = true;
    host.body.inverse_inertia[2][2] = 1 / 2e4;
    rig.rate = RATES[_i];
    park(0, 5);
    for (int i = 0; i < 4 * rig.rate; i++) {
        assert_ok(dg_vehicle_push(rig.vehicle, NULL, NULL, (double[]){0, 0, 1e4}, rig.errors));
        run_both(1 / rig.rate);
    }
    run_both(2);
    const double wheels = WHEEL_MASS * (TRUCK_LENGTH * TRUCK_LENGTH + TRUCK_TRACK * TRUCK_TRACK);
    assert_close(host.body.angular_velocity[2],
                 4e4 / (2e4 + 5500 + wheels + 25 * total_mass(TRUCK)), 0.015);
    const dg_vec first = place_on_deck();
    run_both(8);
    ck_assert_double_lt(dg_length(dg_sub(place_on_deck(), first)), 0.002);
}
END_TEST

/* A load that is let go on a spring and a damper is never more than doubled. */
START_TEST(a_light_sprung_deck_sinks_under_the_weight)
{
    const double weight = total_mass(TRUCK) * G;
    load_truck(TRUCK);
    make_deck(300);
    host.body.is_locked[2] = false;
    host.stiffness = 2e5;
    host.damping = 5e3;
    rig.rate = _i ? 500 : 60;
    park(0, 0);
    for (int i = 0; i < 12 * rig.rate; i++) {
        run_both(1 / rig.rate);
        ck_assert_double_lt(wheel_sum(TRUCK, "load"), 2 * weight);
    }
    assert_close(wheel_sum(TRUCK, "load"), weight, 0.01);
    assert_close(host.body.center[2], -weight / 2e5, 0.01);
}
END_TEST

/* Its acceleration tells of what holds it. */
START_TEST(a_plank_that_the_host_holds_gives_no_way)
{
    load_truck(TRUCK);
    make_deck(300);
    park(0, 0);
    const double height = place_on_deck().z;
    host.body.is_locked[2] = false;
    host.is_held = true;
    double first = 0;
    for (int i = 0; i < 600; i++) {
        first = i == 300 ? place_on_deck().x : first;
        assert_ok(dg_vehicle_push(rig.vehicle, (double[]){3000, 0, 0}, NULL, NULL, rig.errors));
        run_both(1 / rig.rate);
    }
    assert_near(place_on_deck().x, first, 1e-3);
    assert_near(place_on_deck().z, height, 1e-3);
}
END_TEST

/* ---- Fleets and worlds ---- */

static dg_vehicle *another_truck(double y)
{
    dg_vehicle *vehicle;
    assert_ok(dg_vehicle_create(rig.model, &vehicle, rig.errors));
    assert_ok(dg_vehicle_set_ground(vehicle, rig.ground));
    assert_ok(dg_vehicle_start(vehicle, &(dg_placement){sizeof(dg_placement), .y = y}, rig.errors));
    return vehicle;
}

START_TEST(a_fleet_gives_the_bits_of_a_lone_step)
{
    load_truck(TRUCK);
    make_deck(50);
    dg_vehicle *twin = another_truck(0);
    dg_fleet *fleet;
    const dg_field *torque = field("drive.torque");
    const dg_fleet_def def = {sizeof def, &twin, 1, &torque, 1, .threads = 1};
    assert_ok(dg_fleet_create(&def, &fleet, rig.errors));
    set("drive.torque", TORQUE);
    for (int i = 0; i < 20; i++) {
        assert_ok(dg_fleet_step(fleet, 1 / rig.rate, 1, (double[]){TORQUE}, NULL, rig.errors));
        run_both(1 / rig.rate);
        ck_assert_mem_eq(dg_vehicle_reaction(twin, 0), dg_vehicle_reaction(rig.vehicle, 0),
                         sizeof(dg_reaction));
    }
    dg_fleet_destroy(fleet);
    dg_vehicle_destroy(twin);
}
END_TEST

static void run_world_and_host(dg_world *world, double seconds)
{
    for (long i = lround(seconds * rig.rate); i > 0; i--) {
        assert_ok(dg_world_step(world, 1 / rig.rate, rig.errors));
        for (size_t k = 0; dg_world_resident(world, k); k++)
            take_reactions(dg_world_resident(world, k)->vehicle);
        step_host();
    }
}

/* Three that are parked far apart make the raft heavier by their mass. Solved one by one, they
 * would each stop the raft, and so throw it back and forth. */
START_TEST(a_world_solves_all_that_share_a_body_together)
{
    load_truck(TRUCK);
    make_deck(5);
    rig.rate = RATES[_i];
    dg_world *world;
    dg_snapshot *saved;
    dg_vehicle *all[4];
    assert_ok(dg_world_create(&(dg_world_def){sizeof(dg_world_def), 1}, &world, rig.errors));
    assert_ok(dg_snapshot_create(&saved, rig.errors));
    for (int i = 0; i < 4; i++) {
        const dg_resident_def def = {sizeof def, .vehicle = all[i] = another_truck(50.0 * i)};
        assert_ok(dg_world_add_vehicle(world, &def, rig.errors));
        const dg_setting setting = {i ? "wheel_*.braking_torque" : "drive.torque", "400", NULL, 0};
        assert_ok(dg_vehicle_apply(all[i], &setting, 1, rig.errors));
    }
    run_world_and_host(world, 1.8);
    assert_ok(dg_world_save(world, saved, rig.errors));
    const dg_host_body before = host.body;
    run_world_and_host(world, 0.2);
    const double mass = total_mass(TRUCK), raft = 5 + 3 * mass, speed = speed_of(all[3], 0);
    const double force = TORQUE / WHEEL_RADIUS / (1 + SPIN_MASS / mass + SPIN_MASS / raft);
    assert_close(speed_of(all[0], 0), 2 * force / mass, 0.01);
    assert_close(speed, -2 * force / raft, 0.01);

    host.body = before;
    assert_ok(dg_world_restore(world, saved, rig.errors));
    run_world_and_host(world, 0.2);
    ck_assert_double_eq(speed_of(all[3], 0), speed);
    dg_snapshot_destroy(saved);
    dg_world_destroy(world);
    for (int i = 0; i < 4; i++)
        dg_vehicle_destroy(all[i]);
}
END_TEST

/* ---- Asking, refusing and pushing ---- */

static void load_two_bodies(void)
{
    load(text("<chassis name='chassis' mass='100' inertia='10 10 10'/>"
              "<body name='b' mass='50' inertia='5 5 5' size='1 1 1'/>%s",
              joint("prismatic", "j", "chassis b", "axis='1 0 0'")));
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
}

START_TEST(a_query_says_who_asks)
{
    load_two_bodies();
    make_deck(0);
    start_at((dg_placement){.z = 3, .has_z = true, .unsettled = true});
    ck_assert(host.latest.vehicle == rig.vehicle && host.latest.dt == 0);
    assert_ok(dg_vehicle_step(rig.vehicle, 0.25, rig.errors));
    ck_assert(host.latest.vehicle == rig.vehicle && host.latest.body == 1);
    ck_assert_double_eq(host.latest.dt, 0.25);
    ground_at(0, 0);
    ck_assert_ptr_null(host.latest.vehicle);
}
END_TEST

START_TEST(any_body_can_be_pushed)
{
    load_two_bodies();
    start_at((dg_placement){.z = 3, .has_z = true, .unsettled = true});
    const double force[] = {600, 0, 0};
    ck_assert_int_eq(dg_vehicle_push_body(rig.vehicle, 2, force, NULL, NULL, rig.errors),
                     DG_MISUSE);
    assert_errors("no body 2");
    assert_ok(dg_vehicle_push_body(rig.vehicle, 1, force, NULL, NULL, rig.errors));
    run(1);
    assert_close(body_of(rig.vehicle, 1).velocity[0], 600 / 60.0 / 50, 1e-6);
    assert_near(speed_of(rig.vehicle, 0), 0, 1e-9);
}
END_TEST

START_TEST(an_unusable_body_fails_the_step_and_gets_nothing)
{
    load_truck(TRUCK);
    make_deck(100);
    step();
    const dg_host_body sound = host.body;
    host.body.size = _i == 0 ? 0 : sound.size;
    host.body.inverse_mass = _i == 1 ? -1 : sound.inverse_mass;
    host.body.acceleration[1] = _i == 2 ? NAN : 0;
    host.body.inverse_inertia[0][0] = _i == 3 ? -1 : 1;
    host.body.inverse_inertia[0][1] = _i == 4;
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors(_i == 0 ? "its size" : _i < 3 ? "finite numbers" : "inverse inertia");
    ck_assert_ptr_null(dg_vehicle_reaction(rig.vehicle, 0));
    host.body = sound;
    step();
    ck_assert_ptr_nonnull(dg_vehicle_reaction(rig.vehicle, 0));
}
END_TEST

/* A hinge's, on a slanting axis and in single precision, has one column. */
START_TEST(a_singular_inverse_inertia_has_a_root)
{
    const double axis[] = {0.48, -0.6, 0.64};
    double matrix[3][3];
    for (int i = 0; i < 9; i++)
        matrix[i / 3][i % 3] = (float)(axis[i / 3] * axis[i % 3] / 25);
    dg_axes root;
    ck_assert(dg_matrix_root((const double(*)[3])matrix, &root));
    assert_close(dg_dot(root.x, dg_load(axis)), 0.2, 1e-6);
    ck_assert_double_lt(dg_length(root.y) + dg_length(root.z), 2e-4);
}
END_TEST

SUITE(hosts)
{
    tcase_add_loop_test(tests, what_is_parked_keeps_its_place_on_a_deck, 0, 15);
    tcase_add_test(tests, a_snapshot_holds_how_the_deck_moved);
    ADD_LOOP(tests, a_deck_that_nothing_moves_feels_the_weight_where_it_is, RATES);
    tcase_add_loop_test(tests, a_blow_leaves_both_with_one_speed, 0, 20);
    tcase_add_test(tests, a_blow_off_the_centre_turns_the_body);
    tcase_add_loop_test(tests, a_truck_drives_a_raft_backwards, 0, 8);
    tcase_add_test(tests, soil_that_is_bulldozed_takes_the_reaction);
    ADD_LOOP(tests, a_turntable_turns_with_the_truck, RATES);
    tcase_add_loop_test(tests, a_light_sprung_deck_sinks_under_the_weight, 0, 2);
    tcase_add_test(tests, a_plank_that_the_host_holds_gives_no_way);
    tcase_add_test(tests, a_fleet_gives_the_bits_of_a_lone_step);
    ADD_LOOP(tests, a_world_solves_all_that_share_a_body_together, RATES);
    tcase_add_test(tests, a_query_says_who_asks);
    tcase_add_test(tests, any_body_can_be_pushed);
    tcase_add_loop_test(tests, an_unusable_body_fails_the_step_and_gets_nothing, 0, 5);
    tcase_add_test(tests, a_singular_inverse_inertia_has_a_root);
}
