/* The vehicle under test: the controls and parts that its graph has, and what it lacks. */
#ifndef DG_ANALYSIS_MANOEUVRE_SUBJECT_H
#define DG_ANALYSIS_MANOEUVRE_SUBJECT_H

#include "apps/cli/cli.h"
#include "base/geometry.h"

/* The inputs of `vehicle_control` that a test works. */
typedef enum control {
    THROTTLE,
    BRAKE,
    STEERING,
    GEAR,
    CLUTCH,
    HANDBRAKE,
    LOW_RANGE,
    LOCKS,
    CONTROLS
} control;

typedef struct subject_body {
    const dg_group_info *info;
    const dg_field *pose, *roll, *box_load;
    bool has_box;
    dg_vec size, center;
} subject_body;

/* A joint that a trailer swings about: upright, and worked by nothing. */
typedef struct subject_hitch {
    const char *mishap;
    const dg_field *angle;
    double min, max; /* at which it has jack-knifed */
} subject_hitch;

typedef struct subject_wheel {
    const char *path;
    const dg_field *pose, *load, *slip_ratio, *steering_angle;
    double width;
    dg_vec hub; /* at rest, from the ground below the chassis's centre of mass */
} subject_wheel;

/* The handles of a part that it lacks are NULL, and read as NaN. */
typedef struct subject {
    const dg_model *model;
    const dg_group_info *interface; /* `vehicle_control`, or NULL */
    const dg_field *controls[CONTROLS];
    DG_LIST_OF(subject_body) bodies;
    DG_LIST_OF(subject_wheel) wheels;
    DG_LIST_OF(subject_hitch) hitches;
    const subject_body *chassis;
    const dg_field *x, *y, *z, *yaw, *pitch, *velocity[3], *acceleration[3];
    struct {
        const dg_field *rpm, *torque, *limiting, *firing;
        double idle_rpm;
    } engine;
    struct {
        const dg_field *gear, *shifting, *selection;
        bool by_hand;
        bool in_gear; /* without the driver's help */
        double *ratios;
        size_t count;
    } gearbox;
    const dg_field *clutch_speed, *motor_power;

    /* At rest on level ground. Lengths are along the road from the chassis's centre of mass. */
    double mass, front_axle, rear_axle, nose, tail, left, right;
} subject;

/* What a test asks of a graph. */
enum {
    NEEDS_DRIVE = 1,
    NEEDS_BRAKES = 2,
    NEEDS_STEERING = 4,
    NEEDS_NEUTRAL = 8,
    NEEDS_BOX = 16
};

/* subject.c */

/* `vehicle` supplies the values, and need not have started. */
void subject_find_parts(subject *car, dg_pool *pool, const dg_vehicle *vehicle);
/* `vehicle` stands at the origin. */
void subject_measure(subject *car, const dg_vehicle *vehicle);
double subject_read(const dg_vehicle *vehicle, const dg_field *field);
dg_pose subject_pose(const dg_vehicle *vehicle, const dg_field *field);

static inline bool is_on_axle(const subject_wheel *wheel, double axle)
{
    return fabs(wheel->hub.x - axle) < 0.1;
}

/* 1 on the left, -1 on the right and 0 on the centre line. */
static inline int side_of(const subject_wheel *wheel)
{
    return (wheel->hub.y > 0.05) - (wheel->hub.y < -0.05);
}

/* The four corners, in the world and in order around it, of each tyre's tread across the road and
 * then of each box's floor. False past the last. */
bool subject_outline(const subject *car, const dg_vehicle *vehicle, size_t index,
                     dg_vec corners[4]);

/* mishaps.c */

void subject_find_hitches(subject *car, dg_pool *pool, const dg_vehicle *vehicle);
/* What has spoilt a run, to follow "it", as in "overturns"; or NULL. */
const char *subject_mishap(const subject *car, const dg_vehicle *vehicle, double grade);

/* advice.c */

extern const char *const CONTROL_NAMES[CONTROLS];

typedef struct advice {
    const char *text; /* what to add; NULL if nothing is lacking */
    const char *file;
    int line;
} advice;

advice subject_advise(const subject *car, dg_pool *pool, unsigned needs);

#endif
