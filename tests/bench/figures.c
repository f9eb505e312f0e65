/* `make figures`: what the shipped vehicles can do, beside what is published for the real ones.
 * It fails if a figure is more than 10 % out, or short of a rating. All runs are at 200 Hz with
 * friction 0.9. */
#include <drivegraph.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define RATE 200
#define FRICTION 0.9
#define PI 3.14159265358979323846
#define CONTROL "vehicle_control."

typedef struct subject {
    const char *graph;
    const char *outer_wheel; /* in a left turn; NULL if it has tracks */
    double published[6];     /* in the order of TESTS; 0 where there is none, and NaN for no test */
} subject;

static dg_model *model;
static dg_vehicle *vehicle;
static dg_ground *ground;
static dg_errors *errors;

static void require(dg_status status)
{
    if (status == DG_OK)
        return;
    fputs(dg_errors_text(errors), stderr);
    exit(1);
}

static const dg_field *field(const char *path)
{
    const dg_field *found;
    require(dg_model_find(model, path, &found, errors));
    return found;
}

static double get(const char *path)
{
    double value = 0;
    require(dg_get(vehicle, field(path), &value));
    return value;
}

static void set(const char *path, double value)
{
    require(dg_set(vehicle, field(path), value, errors));
}

static void run(double seconds)
{
    for (long i = lround(seconds * RATE); i > 0; i--)
        require(dg_vehicle_step(vehicle, 1.0 / RATE, errors));
}

/* A new vehicle that has stood on its brakes for three seconds, in gear. */
static void line_up(double grade, double gear, double throttle)
{
    dg_vehicle_destroy(vehicle);
    dg_ground_destroy(ground);
    require(dg_vehicle_create(model, &vehicle, errors));
    require(dg_ground_create_plane(atan(grade), 0, FRICTION, &ground, errors));
    require(dg_vehicle_set_ground(vehicle, ground));
    set(CONTROL "lock_torque", grade > 0 ? 1e5 : 0);
    set(CONTROL "gear_selection", gear);
    set(CONTROL "brake_input", 1);
    set(CONTROL "handbrake", 1);
    set(CONTROL "throttle", throttle);
    run(3);
    set(CONTROL "brake_input", 0);
    set(CONTROL "handbrake", 0);
}

static double top_speed(const subject *s)
{
    (void)s;
    line_up(0, 9, 1);
    run(240);
    return 3.6 * get("chassis.vx");
}

static double time_to_100(const subject *s)
{
    (void)s;
    line_up(0, 9, 0);
    set(CONTROL "throttle", 1);
    int steps = 0;
    for (; 3.6 * get("chassis.vx") < 100 && steps < 300 * RATE; steps++)
        run(1.0 / RATE);
    return (double)steps / RATE;
}

/* With the inner track braked: the circle of the hull's outer corners. */
static double pivot_circle(void)
{
    double size[3], center[3], mass_center[3];
    line_up(0, 1, 1);
    set(CONTROL "pivot", 1);
    set(CONTROL "steering_input", 1);
    run(10);
    require(dg_get_numbers(vehicle, field("chassis.size"), size, 3, NULL));
    require(dg_get_numbers(vehicle, field("chassis.size_center"), center, 3, NULL));
    require(dg_get_numbers(vehicle, field("chassis.center_of_mass"), mass_center, 3, NULL));
    const double yaw_rate = get("chassis.yaw_rate");
    const double ahead = center[0] - mass_center[0] + get("chassis.vy") / yaw_rate;
    return 2 * hypot(fabs(ahead) + size[0] / 2, get("chassis.vx") / yaw_rate + size[1] / 2);
}

/* Of the outer front hub, creeping at idle. */
static double turning_circle(const subject *s)
{
    if (!s->outer_wheel)
        return pivot_circle();
    double least = INFINITY, most = -INFINITY;
    line_up(0, 1, 0);
    set(CONTROL "steering_input", 1);
    run(10);
    for (const double yaw = get("chassis.yaw"); get("chassis.yaw") < yaw + 2 * PI; run(0.05)) {
        least = fmin(least, get(s->outer_wheel));
        most = fmax(most, get(s->outer_wheel));
    }
    return most - least;
}

/* The steepest on which it climbs 20 m in 20 s from rest, with its differentials locked. */
static double steepest_grade(const subject *s)
{
    (void)s;
    double low = 0.1, high = 1.1;
    while (high - low > 0.002) {
        const double grade = (low + high) / 2;
        line_up(grade, 1, 1);
        run(20);
        *(get("chassis.x") > 20 * cos(atan(grade)) ? &low : &high) = grade;
    }
    return 100 * low;
}

/* The largest that it gets over at walking pace, to within 3 cm. It starts 3 m short of it. */
static double largest(const char *shape, const char *key, double low, double high)
{
    while (high - low > 0.03) {
        const double size = (low + high) / 2;
        char road[100];
        snprintf(road, sizeof road, "{mu: %g, %s: {x: 3, %s: %g}}", FRICTION, shape, key, size);
        line_up(0, 1, 0);
        dg_ground *plane = ground;
        require(dg_ground_load(NULL, &(dg_ground_def){sizeof(dg_ground_def), .road = road}, &ground,
                               errors));
        require(dg_vehicle_set_ground(vehicle, ground));
        dg_ground_destroy(plane);
        for (int i = 0; i < 12 * RATE && get("chassis.x") < 7; i++) {
            const double lack = 1 - get("chassis.vx");
            set(CONTROL "throttle", fmin(fmax(2 * lack, 0), 1));
            set(CONTROL "brake_input", fmin(fmax(-lack, 0), 1));
            run(1.0 / RATE);
        }
        *(get("chassis.x") >= 7 ? &low : &high) = size;
    }
    return low;
}

static double widest_trench(const subject *s)
{
    (void)s;
    return largest("trench", "width", 1.2, 2.8);
}

static double highest_step(const subject *s)
{
    (void)s;
    return largest("step", "height", 0.4, 1.2);
}

static const struct {
    const char *name;
    double (*measure)(const subject *);
    bool is_rating; /* what is published is the least that it must do */
} TESTS[] = {
    {"top speed, km/h", top_speed, false},        {"0-100 km/h, s", time_to_100, false},
    {"turning circle, m", turning_circle, false}, {"steepest grade, %", steepest_grade, false},
    {"widest trench, m", widest_trench, true},    {"highest step, m", highest_step, true}};

static const subject SUBJECTS[] = {{"awd_8x8", "wheel_fr.x", {100, 0, 15.5, 60, NAN, NAN}},
                                   {"awd_4x4", "wheel_fr.x", {179, 10.4, 11.8, 0, NAN, NAN}},
                                   {"awd_6x6", "front.wheel_r.x", {0, 0, 0, 0, NAN, NAN}},
                                   {"tracked_apc", NULL, {64, NAN, 7.9, 60, 1.68, 0.61}}};

int main(void)
{
    int counts[2] = {0};
    errors = dg_errors_create();
    for (size_t i = 0; i < sizeof SUBJECTS / sizeof *SUBJECTS; i++) {
        const subject *s = &SUBJECTS[i];
        require(dg_model_load(NULL, s->graph, &model, errors));
        for (size_t k = 0; k < sizeof TESTS / sizeof *TESTS; k++) {
            if (isnan(s->published[k]))
                continue;
            const double figure = TESTS[k].measure(s), published = s->published[k];
            printf("%-11s %-18s %7.2f", s->graph, TESTS[k].name, figure);
            if (published > 0) {
                printf("   published %6.2f  %+5.1f %%", published, 100 * (figure / published - 1));
                counts[TESTS[k].is_rating ? figure >= published
                                          : fabs(figure / published - 1) <= 0.1]++;
            }
            putchar('\n');
        }
        dg_vehicle_destroy(vehicle);
        vehicle = NULL;
        dg_model_destroy(model);
    }
    dg_ground_destroy(ground);
    dg_errors_destroy(errors);
    printf("%d passed, %d failed\n", counts[1], counts[0]);
    return counts[0] > 0;
}
