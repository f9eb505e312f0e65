/* Snapshots of vehicles: what they carry, and what they refuse. */
#include "rig.h"

static dg_snapshot *snapshot;

static void destroy_snapshot(void *each)
{
    dg_snapshot_destroy(each);
}

static void destroy_model(void *each)
{
    dg_model_destroy(each);
}

static void save(void)
{
    if (!snapshot) {
        assert_ok(dg_snapshot_create(&snapshot, rig.errors));
        *dg_pool_adopt(test_pool(), destroy_snapshot) = snapshot;
    }
    assert_ok(dg_vehicle_save(rig.vehicle, snapshot, rig.errors));
}

typedef struct file {
    unsigned char *bytes;
    size_t size;
} file;

/* All that there is to the vehicle now. */
static file present_state(void)
{
    dg_snapshot *own = NULL;
    const void *bytes;
    size_t size;
    assert_ok(dg_snapshot_create(&own, rig.errors));
    assert_ok(dg_vehicle_save(rig.vehicle, own, rig.errors));
    assert_ok(dg_snapshot_encode(own, &bytes, &size, rig.errors));
    const file copy = {memcpy(DG_NEW(test_pool(), unsigned char, size), bytes, size), size};
    dg_snapshot_destroy(own);
    return copy;
}

static void assert_state(file wanted)
{
    const file got = present_state();
    ck_assert(got.size == wanted.size && memcmp(got.bytes, wanted.bytes, got.size) == 0);
}

/* The ways from a snapshot to a vehicle. */
enum {
    SAME_VEHICLE,
    NEW_VEHICLE,
    NEW_MODEL,
    THROUGH_BYTES,
    WAYS
};

static void restore(int way)
{
    const void *bytes;
    size_t size;
    if (way == THROUGH_BYTES) {
        assert_ok(dg_snapshot_encode(snapshot, &bytes, &size, rig.errors));
        assert_ok(dg_snapshot_decode(snapshot, bytes, size, rig.errors));
    }
    if (way != SAME_VEHICLE)
        dg_vehicle_destroy(rig.vehicle);
    if (way == NEW_MODEL) {
        *dg_pool_adopt(test_pool(), destroy_model) = rig.model;
        assert_ok(dg_model_load(rig.context, dg_model_file(rig.model, 0), &rig.model, rig.errors));
    }
    if (way != SAME_VEHICLE)
        assert_ok(dg_vehicle_create(rig.model, &rig.vehicle, rig.errors));
    assert_ok(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors));
}

static void drive_into_a_shift(void)
{
    load_file("awd_8x8.xml");
    set("vehicle_control.gear_selection", 9);
    set("vehicle_control.throttle", 1);
    set("vehicle_control.steering_input", 0.2);
    while (get("transmission.gear") < 3 || get("transmission.shift_progress") < 0.3)
        step();
    ck_assert(get("transmission.shifting"));
}

START_TEST(the_8x8_goes_on_from_mid_shift_bit_for_bit)
{
    drive_into_a_shift();
    set_text("engine.braking_torque_table", "0 20; 2000 90");
    assert_ok(dg_vehicle_push(rig.vehicle, (const double[]){0, 3e4, 0}, NULL, NULL, rig.errors));
    save();
    run(3);
    const file wanted = present_state();

    /* Another future, in which all that tuning derives is different. */
    set("chassis.mass", 9000);
    set("steering.max_steering_angle", 0.3);
    set_text("engine.braking_torque_table", "0 5");
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 3));
    run(1);
    restore(_i);
    ck_assert(get("transmission.shifting"));
    run(3);
    assert_state(wanted);
}

START_TEST(a_vehicle_can_be_saved_before_its_start_and_after_its_stop)
{
    load_file("awd_4x4.xml");
    set("vehicle_control.throttle", 0.5);
    save();
    run(0.5);
    const file wanted = present_state();
    restore(_i);
    ck_assert_double_eq(dg_vehicle_statistics(rig.vehicle)->time, 0);
    start(0, 0);
    run(0.5);
    assert_state(wanted);

    assert_ok(dg_vehicle_stop(rig.vehicle, rig.errors));
    save();
    assert_ok(dg_vehicle_reset(rig.vehicle));
    restore(_i);
    assert_near(dg_vehicle_statistics(rig.vehicle)->time, 0.5, 1e-12);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_MISUSE);
}

START_TEST(a_tyre_file_that_was_set_is_loaded_again)
{
    load_file("awd_4x4.xml");
    set_text("wheel_fl.tire_file", "sedan_205_55r16.tir");
    set("vehicle_control.steering_input", 0.3);
    start(15, 0);
    run(0.3);
    save();
    run(0.3);
    const file wanted = present_state();
    restore(_i);
    run(0.3);
    assert_state(wanted);
}

static void load_script(const char *top, const char *body)
{
    add_file("s.lua", text("output('y') output('text', { type = 'string' })\n"
                           "parameter('curve', { type = 'table', default = '0 0; 1 2' })\n"
                           "%s\nfunction pre_step(self)\nlocal s, y = self.state, 0\n%s\n"
                           "self.outputs.y = y end",
                           top, body));
    load("<script name='s' file='s.lua'/>");
}

/* A top level, a step, and y after the fifth step. */
static const struct {
    const char *top, *body;
    double y;
} SCRIPTS[] = {
    {"", "s.n = (s.n or 0) + 1 y = s.n", 5},
    {"", "self.state = { n = (s.n or 0) + 1 } y = self.state.n", 5},
    {"", "n = (n or 0) + 2 y = _G.n", 10},
    {"local n = 0 local function bump() n = n + 1 end", "bump() n = 2 * n y = n", 62},
    {"local function counter(by) local n = 0 return function() n = n + by return n end end\n"
     "local all = { a = counter(1), b = counter(100) }",
     "y = all.a() + all.b()", 505},
    {"local idle, busy function idle() mode = busy return 1 end\n"
     "function busy() mode = idle return 2 end mode = idle",
     "s.n = 10 * (s.n or 0) + mode() y = s.n", 12121},
    {"local Sum = {} Sum.__index = Sum function Sum:add(x) self.n = self.n + x return self.n end",
     "s.sum = s.sum or setmetatable({ n = 0 }, Sum) y = s.sum:add(3)", 15},
    {"local t = { n = 0 } t.again = t local u = { [t] = t }", "u[t].again.n = t.n + 1 y = t.n", 5},
    {"local list",
     "for _ = 1, 2000 do list = { list } end\n"
     "local at = list while at do y, at = y + 1, at[1] end",
     10000},
    {"local mt = {} local t = setmetatable({}, mt) mt.__gc = error",
     "y = mt.__gc == error and getmetatable(t) == mt and 1", 1},
    {"local v = vector() local w = v", "v.x = v.x + 1 y = w.x", 5},
    {"local t = translation()", "t = t * translation(0, 2, 0) y = t.y", 10},
    {"local i, r = 0, 0.0", "i, r = i + 1, r + 1 y = #(i .. r)", 4},
    {"local n = math.maxinteger - 9", "n = n + 1 y = math.maxinteger - n", 4},
    {"local t = { 1, nil, 3, [2.5] = 1, [true] = 1, [1 << 40] = 1 }",
     "y = #t + t[2.5] + t[1 << 40]", 5},
    {"local t = {} for i = 0, 24 do t[1 << i] = i end", "y = t[1 << 24]", 24},
    {"local word = ''", "word = word .. '\\0a' y = #word", 10},
    {"", "self.outputs.text = self.outputs.text .. 'abc' y = #self.outputs.text", 15},
    {"", "math.n = (math.n or 0) + 1 y = math.n + math.floor(1.5)", 6},
    {"local f = math.min", "y = f(1, 2) + f(10, 20) f = math.max", 22},
    {"local me, p, curve",
     "me, p, curve = me or self, p or self.parameters, curve or self.parameters.curve\n"
     "y = curve(0.5) + p.curve(1) + 60 * me.dt",
     4},
};

START_TEST(a_script_keeps_its_data)
{
    const int script = _i / WAYS;
    load_script(SCRIPTS[script].top, SCRIPTS[script].body);
    run(3.0 / 60);
    save();
    run(4.0 / 60);
    restore(_i % WAYS);
    run(2.0 / 60);
    assert_near(get("s.y"), SCRIPTS[script].y, 1e-12);
}

START_TEST(random_numbers_go_on_from_where_they_were)
{
    load_script("", "y = math.random()");
    assert_ok(dg_vehicle_set_seed(rig.vehicle, 7));
    step();
    save();
    step();
    const double wanted = get("s.y");
    step();
    ck_assert_double_ne(get("s.y"), wanted);
    restore(_i);
    step();
    ck_assert_double_eq(get("s.y"), wanted);
}

static const char *const UNSAVEABLE[][2] = {
    {"s.filters = { low = function() return y end }", "self.state.filters.low cannot be saved"},
    {"later = { 1, function() return y end }", " later[2] cannot be saved"},
    {"kept = ('a b'):gmatch('%a')", " kept cannot be saved|of s)"},
};

START_TEST(a_function_made_while_running_is_named)
{
    load_script("local kept", UNSAVEABLE[_i][0]);
    save();
    step();
    ck_assert_int_eq(dg_vehicle_save(rig.vehicle, snapshot, rig.errors), DG_FAILED);
    assert_errors(text("s.lua|%s", UNSAVEABLE[_i][1]));
    ck_assert_int_eq(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors), DG_MISUSE);
    assert_errors("empty");
    step();
}

START_TEST(rewinding_for_ever_takes_no_more_memory)
{
    load_script("", "s[#s + 1] = { vector() } self.outputs.text = tostring(#s)");
    run(0.2);
    save();
    for (int i = 0; i < 3000; i++)
        if (dg_vehicle_restore(rig.vehicle, snapshot, NULL) != DG_OK ||
            dg_vehicle_step(rig.vehicle, 0.01, NULL) != DG_OK)
            ck_abort_msg("round %d failed", i);
    ck_assert_str_eq(get_text("s.text"), "13");
    ck_assert_uint_lt(dg_vehicle_statistics(rig.vehicle)->memory, 100000);
}

#define BENCH "<shaft name='a' inertia='1'/><shaft name='b' inertia='1'/><torque_source name='t'/>"

static const char *const OTHERS[][2] = {
    {BENCH, "state of s would be lost|no such component"},
    {BENCH "<shaft name='s' inertia='1'/>", "state of s would be lost|was a <script>"},
    {BENCH "<script name='s' file='other.lua'/>", "state of s.n would be lost"},
};

START_TEST(another_graph_is_refused_and_left_as_it_was)
{
    add_file("s.lua", "local n = 1 function pre_step() n = n + 1 end");
    add_file("other.lua", "local m = 1 function pre_step() m = m + 1 end");
    load(text(BENCH "<script name='s' file='s.lua'/>%s", links("t.shaft a.shaft")));
    step();
    save();
    const file saved = present_state();
    assert_ok(dg_snapshot_decode(snapshot, saved.bytes, saved.size, rig.errors));
    load(text("%s%s", OTHERS[_i][0], links("t.shaft a.shaft")));
    run(0.1);
    const file before = present_state();
    ck_assert_int_eq(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors), DG_BAD_INPUT);
    assert_errors(OTHERS[_i][1]);
    assert_state(before);
}

START_TEST(any_damage_to_a_file_is_noticed)
{
    load_script("local n = 0", "n = n + 1 y = n");
    step();
    save();
    const file f = present_state();
    size_t accepted = 0;
    for (size_t i = 0; i < f.size; i++) {
        accepted += dg_snapshot_decode(snapshot, f.bytes, i, NULL) != DG_BAD_INPUT;
        f.bytes[i] ^= 1 << i % 8;
        accepted += dg_snapshot_decode(snapshot, f.bytes, f.size, NULL) != DG_BAD_INPUT;
        f.bytes[i] ^= 1 << i % 8;
    }
    ck_assert_uint_eq(accepted, 0);
    restore(SAME_VEHICLE);
    assert_state(f);
}

/* The test's own FNV-1a, as the manual gives it. */
static void seal(file f)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < f.size - 8; i++)
        hash = (hash ^ f.bytes[i]) * 0x100000001b3;
    for (size_t i = 0; i < 8; i++)
        f.bytes[f.size - 8 + i] = (unsigned char)(hash >> 8 * i);
}

START_TEST(a_later_format_is_refused_by_its_number)
{
    load_script("", "");
    save();
    const file f = present_state();
    f.bytes[16] = 2;
    seal(f);
    ck_assert_int_eq(dg_snapshot_decode(snapshot, f.bytes, f.size, rig.errors), DG_BAD_INPUT);
    assert_errors("has format 2|reads 1");
}

/* Wrong contents behind a right checksum are either refused, or are a state like any other. */
START_TEST(a_file_that_is_whole_but_wrong_does_no_harm)
{
    static const char top[] = "local Class = { __index = math } local n, v = 0, vector()";
    static const char body[] =
        "n = n + 1 s.t = setmetatable({ 1, v, 'x', self.inputs, math.sin }, Class) y = n";
    load_script(top, body);
    step();
    save();
    const file f = present_state(), wrong = present_state();
    load_script(text("%s%s", top, _i ? " -- edited" : ""), body);
    size_t refused = 0;
    for (size_t i = 32; i < f.size - 8; i++) {
        memcpy(wrong.bytes, f.bytes, f.size);
        wrong.bytes[i] += i % 3 ? 1 : 0x80;
        seal(wrong);
        assert_ok(dg_snapshot_decode(snapshot, wrong.bytes, wrong.size, rig.errors));
        if (dg_vehicle_restore(rig.vehicle, snapshot, NULL) == DG_OK)
            dg_vehicle_step(rig.vehicle, 0.01, NULL);
        else
            refused++;
    }
    ck_assert_uint_gt(refused, f.size / 4);
    assert_ok(dg_snapshot_decode(snapshot, f.bytes, f.size, rig.errors));
    restore(SAME_VEHICLE);
    if (!_i)
        assert_state(f);
    step();
    ck_assert_double_eq(get("s.y"), 2);
}

START_TEST(misuse_is_an_error)
{
    const void *bytes;
    size_t size;
    dg_snapshot *empty = NULL;
    load_script("", "");
    ck_assert_int_eq(dg_snapshot_create(NULL, NULL), DG_MISUSE);
    assert_ok(dg_snapshot_create(&empty, rig.errors));
    ck_assert_int_eq(dg_vehicle_save(NULL, empty, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_vehicle_save(rig.vehicle, NULL, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_vehicle_restore(rig.vehicle, empty, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_vehicle_restore(rig.vehicle, NULL, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_scene_save(NULL, empty, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_scene_restore(NULL, empty, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_snapshot_encode(empty, &bytes, &size, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_snapshot_decode(empty, NULL, 1, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_snapshot_write(empty, NULL, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_snapshot_read(empty, NULL, NULL), DG_MISUSE);
    dg_snapshot_destroy(empty);
    dg_snapshot_destroy(NULL);
    step();
}

SUITE(snapshots)
{
    tcase_add_loop_test(tests, the_8x8_goes_on_from_mid_shift_bit_for_bit, 0, WAYS);
    tcase_add_loop_test(tests, a_vehicle_can_be_saved_before_its_start_and_after_its_stop, 0, WAYS);
    tcase_add_loop_test(tests, a_tyre_file_that_was_set_is_loaded_again, 0, WAYS);
    tcase_add_loop_test(tests, a_script_keeps_its_data, 0, WAYS * (int)DG_COUNT(SCRIPTS));
    tcase_add_loop_test(tests, random_numbers_go_on_from_where_they_were, 0, WAYS);
    ADD_LOOP(tests, a_function_made_while_running_is_named, UNSAVEABLE);
    tcase_add_test(tests, rewinding_for_ever_takes_no_more_memory);
    ADD_LOOP(tests, another_graph_is_refused_and_left_as_it_was, OTHERS);
    tcase_add_test(tests, any_damage_to_a_file_is_noticed);
    tcase_add_test(tests, a_later_format_is_refused_by_its_number);
    tcase_add_loop_test(tests, a_file_that_is_whole_but_wrong_does_no_harm, 0, 2);
    tcase_add_test(tests, misuse_is_an_error);
}
