/* The vehicle under test: the controls and parts that its graph has. */
#ifndef DG_ANALYSIS_MANOEUVRE_PARTS_H
#define DG_ANALYSIS_MANOEUVRE_PARTS_H

#include "analysis/manoeuvre/sheet.h"
#include "scene/cockpit.h"

typedef struct body_part {
    const dg_group_info *info;
    const dg_field *pose, *roll, *box_load;
    bool has_box;
    dg_vec size, center;
} body_part;

/* A joint that a trailer swings about: upright, and worked by nothing. */
typedef struct hitch_part {
    const char *instability;
    const dg_field *angle;
    double min, max; /* at which it has jack-knifed */
} hitch_part;

/* A wheel, or a track: that has no steering angle, and its hub is the middle of its run. */
typedef struct wheel_part {
    const char *path;
    const dg_field *pose, *load, *slip_ratio, *steering_angle;
    const dg_field *x, *y, *z, *ground_length;
    double width, length; /* of its tread on the ground; a tyre's has no length */
    dg_vec hub;           /* at rest, from the ground below the chassis's centre of mass */
} wheel_part;

typedef struct vehicle_parts {
    const dg_model *model;
    dg_cockpit cockpit;
    bool by_hand; /* the driver shifts its gears */
    bool in_gear; /* without the driver's help */
    size_t gear_count;
    DG_LIST_OF(body_part) bodies;
    DG_LIST_OF(wheel_part) wheels;
    DG_LIST_OF(hitch_part) hitches;
    const body_part *chassis;

    /* At rest on level ground. Lengths are along the road from the chassis's centre of mass. */
    double mass, front_axle, rear_axle, nose, tail, left, right;
} vehicle_parts;

/* `vehicle` supplies the values, and need not have started. */
void dg_find_parts(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle);
/* `vehicle` stands at the origin. */
void dg_measure_at_rest(vehicle_parts *car, const dg_vehicle *vehicle);

static inline dg_pose read_pose(const dg_vehicle *vehicle, const dg_field *field)
{
    const double *n = dg_read_value(vehicle, field).numbers;
    return (dg_pose){dg_load(n), {n[3], n[4], n[5], n[6]}};
}

static inline bool is_on_axle(const wheel_part *wheel, double axle)
{
    return wheel->steering_angle && fabs(wheel->hub.x - axle) < 0.1;
}

/* 1 on the left, -1 on the right and 0 on the centre line. */
static inline int side_of(const wheel_part *wheel)
{
    return (wheel->hub.y > 0.05) - (wheel->hub.y < -0.05);
}

/* The four corners, in the world and in order around it, of each tyre's tread across the road or
 * track's run, and then of each box's floor. False past the last. */
bool dg_outline(const vehicle_parts *car, const dg_vehicle *vehicle, size_t index,
                dg_vec corners[4]);

#endif
