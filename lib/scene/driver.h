/* A scene's driver, who follows a cycle of speeds and a path. */
#ifndef DG_SCENE_DRIVER_H
#define DG_SCENE_DRIVER_H

#include "scene/cockpit.h"
#include "scene/speed_controller.h"

typedef struct dg_driver {
    /* NULL where the graph has none, or something else has taken it over. */
    const dg_field *controls[DG_CONTROLS];
    const dg_cockpit *cockpit;
    bool has_gears;
    const dg_array *cycle; /* time and speed; NULL if it does not work the pedals */
    const dg_array *path;  /* x y, x y, ...; NULL if it does not steer */
    bool closed;           /* the path ends where it begins */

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
