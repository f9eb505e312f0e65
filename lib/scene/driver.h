/* A scene's driver, who follows a cycle of speeds and a path. */
#ifndef DG_SCENE_DRIVER_H
#define DG_SCENE_DRIVER_H

#include "model/names.h"
#include "scene/speed_controller.h"

/* The inputs of `vehicle_control` that it works. */
typedef enum dg_control {
    DG_THROTTLE,
    DG_BRAKE,
    DG_GEAR,
    DG_STEERING,
    DG_CLUTCH,
    DG_CONTROLS
} dg_control;

/* What it goes by to change gears by hand. */
typedef struct dg_gear_gauges {
    const dg_field *mode, *gear, *shifting, *speed, *input_speed;
    const dg_field *ratios[2];                 /* forward, and in reverse */
    const dg_field *upshift[2], *downshift[2]; /* at a light throttle, and at full */
    const dg_field *rpm, *idle_rpm;            /* of the engine, if there is one */
    dg_fields slip_ratios;
    unsigned manual_modes; /* a bit for each value of `mode` in which it shifts by hand */
} dg_gear_gauges;

typedef struct dg_driver {
    /* NULL where the graph has none, or something else has taken it over. */
    const dg_field *controls[DG_CONTROLS];
    const dg_field *x, *y, *yaw, *vx, *vy, *yaw_rate; /* of the chassis */
    bool has_gears;
    const dg_gear_gauges *gauges; /* NULL without a gearbox */
    const dg_array *cycle;        /* time and speed; NULL if it does not work the pedals */
    const dg_array *path;         /* x y, x y, ...; NULL if it does not steer */
    bool closed;                  /* the path ends where it begins */

    int way; /* 1 forward, -1 in reverse */
    dg_speed_controller speed;
    double felt_input;                        /* the steering, as late as the vehicle follows it */
    double input_squared, input_by_curvature; /* running means, to fit that response */
    size_t leg;                               /* of the path: the one that it is on */
} dg_driver;

/* Selects the gear that the vehicle is to start in: by hand, neutral. */
void dg_seat_driver(const dg_driver *driver, dg_vehicle *vehicle);
/* Sets the controls for a step of `h`. */
void dg_drive(dg_driver *driver, dg_vehicle *vehicle, double time, double h);
/* It lets go of a control if that leads to a component's `field`. */
void dg_relieve_driver(dg_driver *driver, dg_control control, const dg_field *field);

#endif
