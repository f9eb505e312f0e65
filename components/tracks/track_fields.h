/* The track's table of fields, for track.c alone. */
#ifndef DG_COMPONENTS_TRACKS_TRACK_FIELDS_H
#define DG_COMPONENTS_TRACKS_TRACK_FIELDS_H

#include "tracks/tracks.h"

typedef dg_track self_type;

/* clang-format off */
#define EACH_ROAD_WHEEL(X) X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), X(9), X(10)
#define TRAVEL(n) \
    {DG_MEMBER(travel_##n, travel[n], DG_OUTPUT, DG_REAL, "Of road wheel " #n "; up is positive"), \
     .unit = "m"}
#define LOAD(n) \
    {DG_MEMBER(load_##n, loads[(n) - 1], DG_OUTPUT, DG_REAL, "On road wheel " #n), \
     .unit = "N", .derived = true}

static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "Turns with the sprocket; positive drives forward")},
    {DG_FIELD(mount, DG_PORT, DG_BODY, "The body that it carries"), .required = true},
    {DG_FIELD(braking_torque, DG_INPUT, DG_REAL, "Dry friction between sprocket and body"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(handbrake, DG_INPUT, DG_REAL, "The lever: a share of handbrake_torque"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(transform, DG_PARAMETER, DG_TRANSFORM, "The track's frame, in the body's. Its axles lie "
              "along this frame's y, and its road wheels travel along its z")},
    {DG_FIELD(sprocket, DG_PARAMETER, DG_VECTOR, "Its hub, in the track's frame; at the front or the back"),
     .unit = "m", .required = true},
    {DG_FIELD(idler, DG_PARAMETER, DG_VECTOR, "Likewise, at the other end"), .unit = "m", .required = true},
    {DG_FIELD(road_wheels, DG_CONSTANT, DG_LIST, "Likewise, at zero travel: `x y z, x y z, ...` for 2 to "
              "10 wheels, from front to back"),
     .unit = "m", .required = true},
    {DG_FIELD(sprocket_radius, DG_PARAMETER, DG_REAL, "Of its pitch circle: the band's speed over the shaft's"),
     .unit = "m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(idler_radius, DG_PARAMETER, DG_REAL, "Within the band"),
     .unit = "m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(road_wheel_radius, DG_PARAMETER, DG_REAL, "Within the band"),
     .unit = "m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(width, DG_PARAMETER, DG_REAL, "Of the band"),
     .unit = "m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(thickness, DG_PARAMETER, DG_REAL, "What the band adds to each radius"),
     .unit = "m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(band_mass, DG_PARAMETER, DG_REAL, "Of the whole band"),
     .unit = "kg", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(road_wheel_mass, DG_PARAMETER, DG_REAL, "Of each, with all that is unsprung"),
     .unit = "kg", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(end_wheel_mass, DG_PARAMETER, DG_REAL, "Of the sprocket, and of the idler"),
     .unit = "kg", .range = DG_AT_LEAST(0)},
    {DG_FIELD(wheel_inertia, DG_PARAMETER, DG_REAL, "Of each wheel, about its axle"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    {DG_FIELD(pretension, DG_PARAMETER, DG_REAL, "The band's tension at zero travel"),
     .unit = "N", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(band_stiffness, DG_PARAMETER, DG_REAL, "Tension gained as its path grows longer: that of "
              "the band and its tensioner together"),
     .unit = "N/m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(pad_stiffness, DG_PARAMETER, DG_REAL, "Of the rubber between each wheel and the ground, "
              "in all directions"),
     .unit = "N/m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(pad_damping, DG_PARAMETER, DG_REAL, "Along the ground's normal"),
     .unit = "N*s/m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(suspension_stiffness, DG_PARAMETER, DG_REAL, "At each road wheel"),
     .unit = "N/m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(suspension_damping, DG_PARAMETER, DG_REAL, "At each road wheel"),
     .unit = "N*s/m", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(suspension_preload, DG_PARAMETER, DG_REAL, "Each spring's force at zero travel"), .unit = "N"},
    {DG_FIELD(bump_travel, DG_PARAMETER, DG_REAL, "Up to a rigid stop; unset, there is none"),
     .unit = "m", .range = DG_AT_LEAST(0), .optional = true},
    {DG_FIELD(droop_travel, DG_PARAMETER, DG_REAL, "Down to a rigid stop; unset, there is none"),
     .unit = "m", .range = DG_AT_LEAST(0), .optional = true},
    {DG_FIELD(friction, DG_PARAMETER, DG_REAL, "Multiplies the ground's friction"),
     .range = DG_AT_LEAST(0), .initial = "1"},
    {DG_FIELD(slip_stiffness, DG_PARAMETER, DG_REAL, "On firm ground: force over load for each unit of slip"),
     .range = DG_POSITIVE, .initial = "15"},
    {DG_FIELD(rolling_resistance, DG_PARAMETER, DG_REAL, "Friction within it, over its load"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(speed_resistance, DG_PARAMETER, DG_REAL, "What each m/s of the band adds to that"),
     .unit = "s/m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(tension_resistance, DG_PARAMETER, DG_REAL, "More friction, over its tension"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(handbrake_torque, DG_PARAMETER, DG_REAL, "Adds to braking_torque, with the lever full on"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(speed, DG_OUTPUT, DG_REAL, "Of the sprocket, relative to the body"), .unit = "rad/s"},
    {DG_FIELD(torque, DG_OUTPUT, DG_REAL, "From its shaft"), .unit = "N*m"},
    {DG_FIELD(power, DG_OUTPUT, DG_REAL, "That torque's power"), .unit = "W", .derived = true},
    {DG_FIELD(brake_power, DG_OUTPUT, DG_REAL, "Turned to heat by its brakes"), .unit = "W"},
    {DG_FIELD(loss_power, DG_OUTPUT, DG_REAL, "Turned to heat by the friction within it"), .unit = "W"},
    {DG_FIELD(band_speed, DG_OUTPUT, DG_REAL, "Round its wheels"), .unit = "m/s"},
    {DG_FIELD(distance, DG_OUTPUT, DG_REAL, "That the band has run; reversing takes from it"), .unit = "m"},
    {DG_FIELD(tension, DG_OUTPUT, DG_REAL, "Of the band, but for what the sprocket's pull adds"), .unit = "N"},
    {DG_FIELD(load, DG_OUTPUT, DG_REAL, "From the ground, along its normal"), .unit = "N"},
    {DG_FIELD(fx, DG_OUTPUT, DG_REAL, "From the ground, along the band"), .unit = "N"},
    {DG_FIELD(fy, DG_OUTPUT, DG_REAL, "From the ground, to its left"), .unit = "N"},
    {DG_FIELD(mz, DG_OUTPUT, DG_REAL, "The moment of that, about the middle of its run"), .unit = "N*m"},
    {DG_FIELD(slip_ratio, DG_OUTPUT, DG_REAL,
              "Band less ground speed, over the ground speed or 0.5 m/s if that is more")},
    {DG_FIELD(sinkage, DG_OUTPUT, DG_REAL, "Of its deepest wheel, in soft ground"), .unit = "m", .derived = true},
    {DG_FIELD(band_length, DG_OUTPUT, DG_REAL, "Round its wheels, at zero travel"), .unit = "m", .derived = true},
    {DG_FIELD(ground_length, DG_OUTPUT, DG_REAL, "Of its run: from the first to the last wheel that stands "
              "on level ground"), .unit = "m", .derived = true},
    {DG_FIELD(x, DG_OUTPUT, DG_REAL, "The middle of that run at zero travel, in the world"), .unit = "m", .derived = true},
    {DG_FIELD(y, DG_OUTPUT, DG_REAL, "Likewise"), .unit = "m", .derived = true},
    {DG_FIELD(z, DG_OUTPUT, DG_REAL, "Likewise"), .unit = "m", .derived = true},
    {DG_FIELD(pose, DG_OUTPUT, DG_TRANSFORM, "The track's frame, in the world"), .derived = true},
    {DG_FIELD(dent_depth, DG_OUTPUT, DG_REAL, "The furthest that the ground presses the band in between "
              "two wheels"), .unit = "m"},
    {DG_FIELD(dent_point, DG_OUTPUT, DG_VECTOR, "Where it last did, in the track's frame"), .unit = "m"},
    {DG_FIELD(sprocket_load, DG_OUTPUT, DG_REAL, "From the ground, and the band that it presses in"),
     .unit = "N", .derived = true},
    {DG_FIELD(idler_load, DG_OUTPUT, DG_REAL, "Likewise"), .unit = "N", .derived = true},
    EACH_ROAD_WHEEL(LOAD),
    EACH_ROAD_WHEEL(TRAVEL),
};
/* clang-format on */

#endif
