/* What the suites share: files held in memory, and one vehicle under test. Each test runs in a
 * process of its own. */
#ifndef DG_TESTS_RIG_H
#define DG_TESTS_RIG_H

#include <check.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/geometry.h"
#include "base/text.h"
#include "drivegraph.h"

#define G 9.81

typedef struct test_rig {
    dg_errors *errors;
    dg_context *context;
    dg_model *model;
    dg_vehicle *vehicle;
    dg_ground *ground;
    dg_scene *scene;
    double rate;       /* of run() [60] */
    char printed[512]; /* by scripts, a line each */
} test_rig;

extern test_rig rig;

#define assert_near(got, wanted, tolerance) ck_assert_double_eq_tol(got, wanted, tolerance)
/* To within a share of the wanted value. */
#define assert_close(got, wanted, share) assert_near(got, wanted, fabs((double)(wanted)) * (share))
#define assert_ok(status) ck_assert_msg((status) == DG_OK, "%s", dg_errors_text(rig.errors))

/* Text that lasts until the test ends. */
const char *text(const char *format, ...) DG_PRINTF(1, 2);
dg_pool *test_pool(void);

void add_bytes(const char *name, const char *bytes, size_t size);
void add_file(const char *name, const char *content);
/* The body's first line is line 2 of the file. */
void add_graph(const char *name, const char *body);
/* Each pair is "from to [to ...]", and ';' separates them. */
const char *links(const char *pairs);

/* Before anything is loaded; 0 is the default. */
void use_instruction_budget(uint32_t instructions);

/* These replace the model and the vehicle under test. */
dg_status try_file(const char *name);
dg_status try_graph(const char *body);
void load_file(const char *name);
void load(const char *body);

const dg_field *field(const char *path);
double get(const char *path);
const char *get_text(const char *path);
/* A path or a pattern. */
void set(const char *path, double value);
void set_text(const char *path, const char *value);
dg_status try_set(const char *path, const char *value);

void use_ground(double grade, double bank, double friction);
/* What would follow `road:` in a scene. The vehicle, if there is one, is put on that ground. */
dg_status try_road(const char *road);
void use_road(const char *road);
/* Of the topmost ground. */
dg_touch ground_at(double x, double y);
/* An OBJ file: "x z, x z, ..." drawn out from y = -20 to 20. */
const char *profile_mesh(const char *profile);

void start(double speed, double yaw);
void start_at(dg_placement placement);
void step(void);
void run(double seconds);
/* The mean rate of change of a field over the next `seconds`. */
double slope(const char *path, double seconds);

/* Asserts that the errors hold each of some fragments, separated by '|', and clears them. */
void assert_errors(const char *fragments);
size_t error_count(void);

/* Uniform, from a sequence that the seed fixes. */
void seed_random(unsigned seed);
double uniform(double low, double high);
int pick(int count);

/* A vehicle without losses, whose behaviour has closed forms. Wheels are wheel_0l, wheel_0r, ...
 * from the front, and `drive.torque` feeds the last `driven` through open differentials. */
typedef struct truck {
    int axles, driven;
    const char *tire;
} truck;

#define TRUCK_MASS 3000.0
#define TRUCK_LENGTH 3.6 /* from the first axle to the last */
#define TRUCK_TRACK 1.8
#define TRUCK_CENTER 0.2 /* above the hubs */
#define TRUCK_SPRING 80e3
#define TRUCK_DAMPER 6e3
#define TRUCK_TIRE 3e6
#define WHEEL_MASS 50.0
#define WHEEL_INERTIA 4.0
#define WHEEL_RADIUS 0.45

const char *truck_graph(truck t);
void load_truck(truck t);
double total_mass(truck t);
/* With the wheels' spin. */
double rolling_mass(truck t);
/* Of a field, over the truck's wheels. */
double wheel_sum(truck t, const char *name);

/* One wheel `w`, pressed with `load` on a belt that moves at -velocity, and spun by `dyno`. Its
 * chassis is too heavy to follow. */
#define BELT_RADIUS 0.5
#define BELT_FRICTION 0.9
void load_belt(double load, dg_vec velocity, double slip_ratio, const dg_soil *soil);

/* Elements of a jointed machine. `more` is further attributes. The base is a chassis so heavy that
 * it stays where it stands, with its frame 10 m up. */
#define MACHINE_BASE "<chassis name='base' mass='1e7' inertia='1e9 1e9 1e9' size='40 40 20'/>"
const char *body_at(const char *name, const char *position, double mass, double inertia);
/* `bodies` is "parent child". */
const char *joint(const char *type, const char *name, const char *bodies, const char *more);
/* A boom `lift`s about the origin, pushed at 4 0 0 by a `ram` from 0 0 -3. */
const char *boom_and_ram(void);

/* Targets are "joint=value", separated by commas. The posture lasts until the test ends. */
dg_status try_posture(const char *targets, dg_posture_def def, const dg_posture **posture);
/* Computes and applies one. */
void pose(const char *targets);

/* A suite of one case, with the rig set up around each test. */
Suite *make_suite(const char *name, void (*add_tests)(TCase *));
void register_suite(const char *name, void (*add_tests)(TCase *));

#define ADD_LOOP(tests, test, table) tcase_add_loop_test(tests, test, 0, (int)DG_COUNT(table))

/* Heads the block that adds a file's tests to `tests`. */
#define SUITE(name)                                                \
    static void add_tests(TCase *tests);                           \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        register_suite(#name, add_tests);                          \
    }                                                              \
    static void add_tests(TCase *tests)

#endif
