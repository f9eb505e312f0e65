/* A continuous band round a sprocket, an idler and road wheels. doc/reference/tracks.md has the
 * equations.
 *
 * Its wheels are numbered from the front: one end, the road wheels, and the other end. Span i is
 * the straight of the lower run from wheel i to the next. Each four wheels are a bogie, which is a
 * batch of the solver; all its lanes share the sprocket's shaft.
 *
 * x and z alone are in the track's frame. Other vectors are in the body's axes, and points are
 * measured from the body's centre. */
#ifndef DG_COMPONENTS_TRACKS_H
#define DG_COMPONENTS_TRACKS_H

#include "sdk/library.h"
#include "sdk/roller.h"

#define DG_MOST_ROAD_WHEELS 10
#define DG_BOGIES ((DG_MOST_ROAD_WHEELS + 2) / DG_LANES)
/* Of an array over the wheels. A quad can be read from it one wheel further on. */
#define DG_WHEEL_SLOTS (DG_BOGIES * DG_LANES + 1)
#define DG_OF_BOGIE(array, b) DG_QUAD((array) + (ptrdiff_t)DG_LANES * (b))
#define DG_OF_NEXT(array, b) DG_QUAD((array) + (ptrdiff_t)DG_LANES * (b) + 1)

/* Ground may come this far into a span before it dents it, in radii of a road wheel. */
#define DG_BAND_PLAY 0.03

/* The contacts of a wheel: up to two of its own, and its share of a dent in the span on each side.
 */
enum {
    DG_DENT_AHEAD = DG_WHEEL_TOUCHES,
    DG_DENT_BEHIND,
    DG_BAND_CONTACTS
};
/* The rows of a contact. A dent has the first three. */
enum {
    DG_BAND_NORMAL,
    DG_BAND_ALONG,
    DG_BAND_ACROSS,
    DG_DENT_ROWS,
    DG_BAND_RIM = DG_DENT_ROWS,
    DG_BAND_COMPACTION,
    DG_PAD_ROWS
};
/* Those that follow the contacts'. */
enum {
    DG_BOGIE_BUMP = DG_WHEEL_TOUCHES * DG_PAD_ROWS + 2 * DG_DENT_ROWS,
    DG_BOGIE_DROOP,
    DG_BOGIE_ROWS
};

static inline int dg_first_row_of(int contact)
{
    return contact <= DG_DENT_AHEAD ? contact * DG_PAD_ROWS
                                    : DG_DENT_AHEAD * DG_PAD_ROWS + DG_DENT_ROWS;
}

static inline int dg_rows_of(int contact)
{
    return contact < DG_DENT_AHEAD ? DG_PAD_ROWS : DG_DENT_ROWS;
}

/* Where there is no contact, the tread is released. */
typedef struct dg_band_contacts {
    dg_mask found;
    dg_treads tread;
} dg_band_contacts;

/* What four wheels keep from step to step. Lengths are in metres. */
typedef struct dg_bogie {
    dg_quad depth;            /* that each feels, at its deeper touch; 0 in the air */
    dg_quad excess;           /* more depth, that came from nowhere and is taken up slowly */
    dg_quad climb;            /* what is left of the rut that it came from, onto firmer ground */
    dg_quad modulus, sinkage; /* of the soil under it: Bekker's k, which tells one from another */
    dg_quad dent;             /* how far the ground is into each one's span */
    dg_vec4 normals[DG_WHEEL_TOUCHES];
    dg_band_contacts contacts[DG_BAND_CONTACTS];
} dg_bogie;

typedef struct dg_bogie_shape {
    dg_mask live, sprung, spanned; /* the lanes that have a wheel, a road wheel, and a span */
    int rate[4];                   /* the coordinates of travel; an end's stays at rest */
    int batch;
} dg_bogie_shape;

typedef struct dg_track {
    int shaft, mount, rotor, fixed_mass, scratch;
    int count, bogie_count; /* of all its wheels */
    const dg_element *element;
    dg_pose placement;
    dg_bogie_shape shapes[DG_BOGIES];

    const dg_array *road_wheels;
    dg_pose transform;
    dg_vec sprocket, idler;
    double sprocket_radius, idler_radius, road_wheel_radius, width, thickness;
    double band_mass, road_wheel_mass, end_wheel_mass, wheel_inertia;
    double pretension, band_stiffness, pad_stiffness, pad_damping;
    double suspension_stiffness, suspension_damping, suspension_preload, bump_travel, droop_travel;
    double friction, slip_stiffness, rolling_resistance, speed_resistance, tension_resistance;
    double handbrake_torque;

    dg_pose frame; /* in the body's, with its origin in the plane of the wheels */
    dg_axes axes;
    double wheel_x[DG_WHEEL_SLOTS], wheel_z[DG_WHEEL_SLOTS]; /* at zero travel */
    double radii[DG_WHEEL_SLOTS];                            /* to the outside of the band */
    double length;                                           /* of the whole band, within it */
    double rest_length;  /* as dg_lower_run measures it, at zero travel */
    double inertia;      /* on the shaft, of the band and all the wheels */
    double coupling;     /* their angular momentum, for a unit speed of the shaft */
    int sprocket_at;     /* which wheel that is */
    int ends[2];         /* the first and the last wheel that stand on level ground */
    double patch_length; /* each one's share of that run */

    dg_pose pose;
    double x, y, z, power, band_length, ground_length, sinkage;
    double sprocket_load, idler_load, loads[DG_MOST_ROAD_WHEELS];

    double braking_torque, handbrake;
    double speed, band_speed, torque, brake_power, loss_power, distance, tension;
    double load, fx, fy, mz, slip_ratio;
    dg_vec dent_point;
    double dent_depth;
    double travel[DG_WHEEL_SLOTS];
    double last_h;
    dg_vec rut_ends[2]; /* where the ends of its run were at the last piece of rut, in the world */
    unsigned on_soil;   /* a bit for each of those */
    bool is_prepared;   /* its scratch holds its patches: from `prepare` until `publish` */
    dg_bogie bogies[DG_BOGIES];
} dg_track;

/* ---- Within a step ---- */

/* Straights that each run from one circle to another, with the circles on their right as x and z
 * are drawn. So the lower run goes rearwards, and (z, -x) points into the loop. */
typedef struct dg_straights {
    dg_quad x, z; /* unit */
    dg_quad length;
} dg_straights;

/* One touch of each of four probes. Without one, the directions are zero. */
typedef struct dg_band_touches {
    dg_mask found;
    dg_vec4 point, normal, velocity;
    dg_quad friction;
    const dg_soil *soil[4];
    const dg_touch *answers[4]; /* NULL where the ground answered by its short cut */
} dg_band_touches;

/* One contact of each of four wheels. */
typedef struct dg_band_patches {
    dg_band_touches touch;
    dg_vec4 point, forward, left;
    dg_quad depth;      /* negative in the air */
    dg_quad rim_gap;    /* of a wheel's own */
    dg_vec4 push;       /* of a dent: the direction of its load on this wheel */
    dg_quad bend;       /* of a dent: the band that it takes up, for each metre of depth */
    dg_quad arm;        /* the band's speed along `forward`, over the shaft's */
    dg_quad resistance; /* of the soil, to its advance, N */
    dg_quad drag;       /* the force along it that that, and any ramp, came to */
    dg_springs spring;
    dg_sliders sliders;
    unsigned on_soil; /* a bit for each lane that has a soil contact */
    dg_soil_contact soil_contacts[4];
} dg_band_patches;

typedef struct dg_bogie_stance {
    dg_vec4 hub, line;  /* that is its velocity, for a unit rate of travel */
    dg_quad rate, pace; /* of travel; the size of the hub's velocity */
    dg_quad slope;      /* the band that it takes up, for each metre of travel */
    dg_quad sag;     /* the most that its spans' stiffness can be across them, over the tension */
    dg_quad advance; /* with soil: its speed over the ground, along the track */
    dg_straights spans;
    dg_wheel_touches short_cuts[2]; /* for the wheels, and for the spans */
    dg_band_touches span_touches[DG_WHEEL_TOUCHES];
    dg_band_patches patches[DG_BAND_CONTACTS];
    unsigned contacts; /* a bit for each that any lane has; the other patches are not set */
    dg_batch *batch;
} dg_bogie_stance;

typedef struct dg_track_stance {
    double z[DG_WHEEL_SLOTS];      /* of each hub */
    double depths[DG_WHEEL_SLOTS]; /* of each wheel in the ground, felt or not; 0 in the air */
    dg_vec4 velocity, spin;        /* the body's, in every lane */
    dg_vec origin;                 /* of the track's frame */
    dg_body *body;
    double stretch;   /* of the band, from its length at zero travel */
    double gearing;   /* the sum of the sizes of all its slopes and bends */
    double loss;      /* the friction within it, at the shaft, N m */
    double pressed;   /* the depth of the rut that it makes, if it has soil */
    bool is_answered; /* the ground is smooth and at rest, and has answered by its short cut */
    bool has_soil;    /* under any wheel, or has just had */
    bool near_stop;
    dg_bogie_stance bogies[]; /* as many as it has */
} dg_track_stance;

DG_INLINE dg_track_stance *dg_track_stance_of(const dg_track *t, const dg_system *system)
{
    DG_ASSERT(system->work);
    return (dg_track_stance *)(void *)(system->scratch + t->scratch);
}

/* The tangents, where the second circle is at (x, z) from the first and larger by `growth`. */
DG_INLINE dg_straights dg_straights_between(dg_quad x, dg_quad z, dg_quad growth)
{
    const dg_quad squared = x * x + z * z;
    const dg_quad length = dg_sqrt4(dg_at_least(squared - growth * growth, 0));
    const dg_quad scale = 1 / dg_sqrt4(squared * dg_max4(squared, growth * growth));
    return (dg_straights){(length * x - growth * z) * scale, (length * z + growth * x) * scale,
                          length};
}

/* Stores the spans of one bogie, whose hubs are at `z`, and returns their part of the band's length
 * but for a constant. A span that turns wraps more of one wheel and less of the other. */
DG_INLINE double dg_lower_run(const dg_track *t, int b, const double *z, dg_straights *spans)
{
    const dg_mask spanned = t->shapes[b].spanned;
    const dg_quad growth = dg_keep(spanned, DG_OF_NEXT(t->radii, b) - DG_OF_BOGIE(t->radii, b));
    const dg_quad run = DG_OF_NEXT(t->wheel_x, b) - DG_OF_BOGIE(t->wheel_x, b);
    *spans = dg_straights_between(dg_pick(spanned, run, dg_splat(-1)),
                                  dg_keep(spanned, DG_OF_NEXT(z, b) - DG_OF_BOGIE(z, b)), growth);
    const dg_quad rise = dg_atan4(dg_keep(growth != 0, spans->z), -spans->x);
    return dg_quad_sum(dg_keep(spanned, spans->length - growth * rise));
}

/* A direction in the plane of the wheels, in the body's axes. */
DG_INLINE dg_vec4 dg_from_plane(const dg_track *t, dg_quad x, dg_quad z)
{
    return dg_add_scaled4(dg_scale4(dg_splat_vec(t->axes.x), x), z, dg_splat_vec(t->axes.z));
}

/* Of the ellipsoid that stands for a wheel and its band. */
DG_INLINE dg_quad dg_half_widths(const dg_track *t, dg_quad radius)
{
    return dg_min4(dg_at_least(0.02 * radius, t->width / 2), radius);
}

/* In the body's frame: midway between the ends of its run, on level ground at zero travel. */
static inline dg_vec dg_middle_of_run(const dg_track *t)
{
    const int a = t->ends[0], b = t->ends[1];
    const dg_vec twice = {t->wheel_x[a] + t->wheel_x[b], 0,
                          t->wheel_z[a] - t->radii[a] + t->wheel_z[b] - t->radii[b]};
    return dg_add_scaled(t->frame.position, 0.5, dg_from_axes(&t->axes, twice));
}

static inline double dg_brake_of(const dg_track *t)
{
    return t->braking_torque + t->handbrake * t->handbrake_torque;
}

#endif
