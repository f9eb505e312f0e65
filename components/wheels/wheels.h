/* A batch of up to four wheels on one body, a lane each; see sdk/lanes.h. What few wheels have,
 * such as tables, an axle or soil, is done a lane at a time.
 *
 * Vectors are in the body's axes, and points are measured from the body's centre. */
#ifndef DG_COMPONENTS_WHEELS_H
#define DG_COMPONENTS_WHEELS_H

#include "sdk/library.h"
#include "sdk/roller.h"

/* On an axle a wheel has one more coordinate: the other wheel's travel, which counts if that is
 * solid. */
enum {
    DG_OPPOSITE = DG_SPIN + 1
};
/* The rows of a contact. */
enum {
    DG_NORMAL,
    DG_ALONG,
    DG_ACROSS,
    DG_ROLLING_RESISTANCE,
    DG_RIM,
    DG_COMPACTION,
    DG_CONTACT_ROWS
};
/* Those that follow the contacts'. */
enum {
    DG_BUMP = DG_WHEEL_TOUCHES * DG_CONTACT_ROWS,
    DG_DROOP,
    DG_BRAKE,
    DG_BULLDOZING,
    DG_WHEEL_ROWS
};
enum {
    DG_ROLLING_ARM,
    DG_LOADED_ARM
};

/* What one contact of each wheel keeps from step to step. Where there is none, it is all zero, and
 * its tread is released. */
typedef struct dg_contacts {
    dg_mask found;
    dg_quad depth;              /* negative in the air */
    dg_quad excess;             /* more depth, that came from nowhere and is taken up slowly */
    dg_quad last_depth, last_h; /* before two contacts share it; the step that began there */
    dg_vec4 world_normal;
    dg_quad sinkage; /* as in dg_soil_contact */
    dg_quad climb;   /* what is left of the rut that it came from, onto rigid ground */
    dg_treads tread;
} dg_contacts;

typedef struct dg_wheel_details {
    size_t count;
    dg_quad toe, camber, bump_steer, anti_squat_angle, anti_dive_angle;
    dg_quad tire_side, tire_travel, rolling_radius_loss, torque_arm, carcass_ratio;
} dg_wheel_details;

typedef struct dg_wheels {
    dg_lanes lanes;
    int shaft[4], mount[4], rate[4], rotor[4];
    int suspension[4]; /* the distance from its own `self` to its axle's; 0 without one */
    int opposite[4];   /* on an axle, the other wheel's `rate`; else its own */
    /* Each has a bit for the lanes that have it. */
    unsigned on_axles, with_tables, with_steer_tables, with_files, with_flattening;

    dg_pose transform[4];
    dg_quad width, mass, inertia, spin_damping, handbrake_torque;
    dg_quad suspension_stiffness, suspension_damping, suspension_preload, bump_travel, droop_travel;
    const dg_array *spring_table[4], *damper_table[4], *bump_steer_table[4], *tire_file[4];
    dg_quad tire_type, tire_damping, friction, rolling_resistance;
    dg_tires tire;
    const dg_wheel_details *details;
    dg_pose *placements; /* the model's, of each lane */
    int batch, scratch;

    dg_mask live;         /* the lanes that have a wheel */
    dg_vec4 left, up;     /* of `rest_transform`: its y, and the steering axis */
    dg_vec4 path;         /* of the hub, for a unit of travel */
    dg_quad caliper_turn; /* the brake's spin for a unit of travel, rad/m */
    dg_quad half_width;
    dg_quad carcass_give; /* m/N */
    dg_quad tuned_radius; /* 0 until it has been tuned */

    dg_pose rest_transform[4], pose[4];
    dg_quad power, load, fy, slip_angle, contact, sinkage, x, y, z;

    dg_quad steering_angle, braking_torque, handbrake, suspension_force;
    dg_quad speed, torque, brake_power, fx, mz, slip_ratio, steering_torque, road_wheel_angle;
    dg_quad travel;
    dg_vec contact_point[4], contact_normal[4];
    dg_quad side_slip, lean; /* for `derive`: the tangent of the slip angle; as in dg_guides */
    dg_quad angle;           /* of spin */
    /* Its last move in settling, m. In a step, how much further than h v0 it is likely to go. */
    dg_quad settled_by;
    dg_quad skipping; /* how much longer it counts as skipping over rough ground, s */
    struct {
        dg_quad pressed, dug; /* as in dg_bed */
        dg_quad x, y;         /* where the last piece of its rut ended */
    } bed;
    dg_contacts contacts[DG_WHEEL_TOUCHES];
    bool is_prepared; /* its scratch holds its patches: from `prepare` until `publish` */
} dg_wheels;

_Static_assert((offsetof(dg_wheels, transform) | offsetof(dg_wheels, live)) % sizeof(dg_quad) == 0,
               "quads would straddle lines");

/* How their suspensions hold them. The last three vectors are set only for wheels on axles. */
typedef struct dg_guides {
    dg_quad steer, lean;      /* to the left, and about the forward axis */
    dg_vec4 line, tread_line; /* the hub's velocity and the tread's, for a unit rate of travel */
    dg_vec4 cross_line;       /* the tread's, for a unit rate of the other wheel on a solid axle */
    dg_vec4 swing;            /* what those two lose and gain for each metre above the tread */
    dg_vec4 shift;            /* of the hub, from its path */
} dg_guides;

/* Where one contact of each wheel meets the ground. Without one, the directions are zero. */
typedef struct dg_patches {
    dg_wheel_touches touch; /* in the world */
    dg_vec4 point, normal, forward, ground_velocity;
    dg_quad girth;  /* from the hub to the unloaded tyre's furthest point along the normal */
    dg_quad height; /* on an axle: of that point, above the unloaded tyre's lowest */
    dg_quad lever;  /* the rolling radius: the tread's speed over the spin */
    dg_quad arm;    /* the torque on the spin over the force along the tread */
    dg_quad speed;  /* of the hub over the ground, along the wheel */

    dg_sliders sliders;
    dg_quad trail, moment; /* as in dg_slip_curves */
    dg_quad compaction;    /* the soil's force on the hub, N */
    dg_quad slopes[2];     /* the most of that for a unit of load: going forwards, and backwards */
    dg_soil_contact soil_contacts[4];
} dg_patches;

/* How soil resists each wheel's moving sideways. All zero for one that is not on any. */
typedef struct dg_sides {
    dg_vec4 point, left;
    dg_quad ground_speed; /* to the left */
    dg_quad speed, drift; /* over the ground: in all, and sideways either way */
    dg_quad wall;         /* the most: in newtons, and for each unit of each contact's load */
    dg_quad slopes[DG_WHEEL_TOUCHES];
} dg_sides;

/* What lives only within a step: where they are as it starts, and what they touch. */
typedef struct dg_stance {
    dg_guides guides;
    dg_vec4 hub, axle, velocity;
    dg_vec4 center; /* the hub, in the world */
    dg_quad rate, spin;
    dg_vec4 body_velocity, body_spin; /* the same in every lane */
    dg_patches patches[DG_WHEEL_TOUCHES];
    dg_sides side;
    int bedded[4];    /* the contact that each one's bed is under; or -1 */
    unsigned swapped; /* the lanes whose touches came the other way round from their contacts */
    dg_body *body;
    dg_batch *batch;
    int patch_count;  /* those after it have no contact */
    bool is_answered; /* each has one touch, on ground at rest, and it is in the first patches */
    bool near_stop;
    bool has_ruts; /* or else no lane is on soil or climbs, and what concerns that is not set */
} dg_stance;

DG_INLINE dg_stance *dg_stance_of(const dg_wheels *w, const dg_system *system)
{
    DG_ASSERT(system->work);
    return (dg_stance *)(void *)(system->scratch + w->scratch);
}

/* Unrolled, or else the compiler would spill much of what the turns have in common. */
#define DG_EACH_PATCH(k, stance)               \
    DG_UNROLL                                  \
    for (int k = 0; k < DG_WHEEL_TOUCHES; k++) \
        if (k < (stance)->patch_count)

/* Their own `coordinates`, from the system's `speeds` or its `solved`. */
DG_INLINE dg_quad dg_own_speeds(const dg_wheels *w, const double *speeds, const int coordinates[4])
{
    return dg_keep(w->live, dg_gather_at(speeds, coordinates));
}

/* But for their guides' `shift`. */
DG_INLINE dg_vec4 dg_hubs_of(const dg_wheels *w, const dg_body *body)
{
    const dg_pose *at = w->rest_transform;
    const dg_vec4 rest = dg_vec4_of(at[0].position, at[1].position, at[2].position, at[3].position);
    return dg_sub4(dg_add_scaled4(rest, w->travel, w->path), dg_splat_vec(body->center));
}

/* A wheel's main contact is the one that carries more; in the air, the one that there is. */
DG_INLINE dg_mask dg_second_is_main(const dg_wheels *w)
{
    const dg_contacts *both = w->contacts;
    return both[1].found & (~both[0].found | (both[1].tread.load > both[0].tread.load));
}

static inline int dg_main_contact(const dg_wheels *w, int lane)
{
    const dg_contacts *both = w->contacts;
    return both[1].found[lane] &&
           (!both[0].found[lane] || both[1].tread.load[lane] > both[0].tread.load[lane]);
}

/* Of its main contact. */
static inline double dg_flattening(const dg_wheels *w, int lane)
{
    const dg_contacts *c = &w->contacts[dg_main_contact(w, lane)];
    return dg_clamp(c->depth[lane] - c->sinkage[lane], 0, w->tire.radius[lane] / 2);
}

/* Whether any would, if it rose or fell so far. */
DG_INLINE bool dg_passes_stop(const dg_wheels *w, dg_quad rise, dg_quad fall)
{
    return dg_any(w->live &
                  ((w->travel + rise > w->bump_travel) | (fall - w->travel > w->droop_travel)));
}

/* Within 2 pi of zero, by the quaternion's period of 4 pi. */
DG_INLINE dg_quad dg_quaternion_angle(dg_quad angle)
{
    if (dg_any(dg_abs4(angle) > 2 * DG_PI))
        for (int i = 0; i < 4; i++)
            angle[i] = 2 * dg_unwrapped(angle[i] / 2, 0);
    return angle;
}

/* The coordinate of a wheel's travel, for whichever of it and its axle is declared first. */
static inline int dg_declare_travel(dg_wheels *w, int lane, dg_layout *layout)
{
    if (!w->rate[lane])
        w->rate[lane] = dg_declare_coordinate(layout);
    return w->rate[lane];
}

#endif
