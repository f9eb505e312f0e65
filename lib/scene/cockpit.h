/* What a driver works and what it goes by: the inputs of `vehicle_control`, and the fields of the
 * chassis and the powertrain. Those that a graph lacks are NULL, and read as NaN. */
#ifndef DG_SCENE_COCKPIT_H
#define DG_SCENE_COCKPIT_H

#include "vehicle/access.h"

/* A selection that leaves the choice to an automatic gearbox. */
#define DG_ANY_GEAR 99

typedef enum dg_control {
    DG_THROTTLE,
    DG_BRAKE,
    DG_STEERING,
    DG_GEAR,
    DG_CLUTCH,
    DG_HANDBRAKE,
    DG_LOW_RANGE,
    DG_LOCKS,
    DG_CONTROLS
} dg_control;

extern const char *const dg_control_names[DG_CONTROLS];

typedef struct dg_chassis_gauges {
    const dg_field *x, *y, *z, *roll, *pitch, *yaw, *yaw_rate, *vx, *vy, *vz, *ax, *ay, *az;
} dg_chassis_gauges;

typedef struct dg_engine_gauges {
    const dg_field *rpm, *torque, *limiting, *firing, *idle_rpm;
} dg_engine_gauges;

typedef struct dg_gearbox_gauges {
    const dg_field *mode, *gear_selection, *gear, *shifting, *speed, *input_speed;
    const dg_field *gear_ratios, *reverse_ratios;
    const dg_field *light_upshift_rpm, *full_upshift_rpm, *light_downshift_rpm, *full_downshift_rpm;
    unsigned manual_modes; /* a bit for each value of `mode` in which it is shifted by hand */
} dg_gearbox_gauges;

/* Its powertrain is what shafts join to a wheel or a track, which a generator set is not. */
typedef struct dg_cockpit {
    const dg_group *interface;
    const dg_field *controls[DG_CONTROLS]; /* each is one number that a host may write */
    dg_chassis_gauges chassis;
    dg_engine_gauges engine;
    dg_gearbox_gauges gearbox;
    const dg_field *clutch_speed, *motor_power;
    dg_fields slip_ratios;
} dg_cockpit;

dg_cockpit dg_find_cockpit(dg_pool *pool, const dg_model *model);
/* Whether a control, which may be NULL, leads straight to a component's field. */
bool dg_leads_to(const dg_field *control, const dg_field *field);
/* Whether its gearbox is, at present. */
bool dg_is_shifted_by_hand(const dg_cockpit *cockpit, const dg_vehicle *vehicle);

/* By component: whether ports of one type join it to a component of the type `from`, or if that is
 * NULL to running gear, but not by way of `barrier`, which may be NULL. Oil counts as a shaft. */
const bool *dg_find_joined(dg_pool *pool, const dg_model *model, dg_type port, const char *from,
                           const dg_group *barrier);

/* NULL if there is no such field, or no group. */
static inline const dg_field *dg_field_in(const dg_group *group, const char *name)
{
    return group ? dg_group_find(group, name) : NULL;
}

#endif
