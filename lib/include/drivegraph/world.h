/* Worlds: vehicles that touch each other, objects and ropes. Vectors are in the world's frame. */
#ifndef DRIVEGRAPH_WORLD_H
#define DRIVEGRAPH_WORLD_H

#include "snapshot.h"
#include "vehicle.h"

DG_BEGIN_API

typedef struct dg_world_def {
    size_t size;
    size_t threads; /* the caller's included [dg_cpu_count] */
} dg_world_def;

typedef struct dg_world_info {
    size_t vehicle_count, object_count, rope_count, contact_count;
    size_t threads;
} dg_world_info;

/* What messages and snapshots call a thing, and where it was written. The texts are copied, and may
 * be NULL. */
typedef struct dg_name {
    const char *id, *file;
    int line;
} dg_name;

/* ---- Vehicles ---- */

typedef struct dg_resident_def {
    size_t size;
    dg_name name;
    dg_vehicle *vehicle;
    /* If it has not started; may be NULL. With a z, it settles on objects and vehicles too. */
    const dg_placement *placement;
} dg_resident_def;

typedef struct dg_resident {
    const char *id;
    dg_vehicle *vehicle;
    dg_status status;     /* of the latest step */
    double contact_force; /* the sum of its contacts' loads */
} dg_resident;

/* ---- Objects: fixed, or moving as told. No force moves one. ---- */

typedef struct dg_motion {
    double position[3];
    double rotation[4]; /* a quaternion, x y z w; all zero for none */
    double velocity[3], spin[3];
} dg_motion;

/* It has one shape: a box, a sphere, a cylinder or a hull. */
typedef struct dg_object_def {
    size_t size;
    dg_name name;
    double box[3];        /* full sizes, about its position */
    double radius;        /* of a sphere, or with a length, of a cylinder */
    double length;        /* along its own z */
    const double *points; /* x y z of each, in its own frame; they are copied */
    size_t point_count;
    dg_motion motion;
    bool has_friction;
    double friction; /* as a ground's [1] */
} dg_object_def;

typedef struct dg_object {
    const dg_object_def *def; /* its points are those of the hull's corners */
    dg_motion motion;
    double contact_force;
} dg_object;

/* ---- Ropes ---- */

/* On a vehicle, on an object, or with neither, fixed in the world. */
typedef struct dg_rope_end {
    dg_vehicle *vehicle;
    const char *component; /* the path of a body or a winch [the chassis] */
    const dg_object *object;
    double at[3]; /* in the frame of that body or object; a winch has its own `position` */
} dg_rope_end;

/* Zero is the default of each number. */
typedef struct dg_rope_def {
    size_t size;
    dg_name name;
    dg_rope_end from, to;
    double length;    /* [the distance at its start] */
    double stiffness; /* N/m [it does not stretch] */
    double damping;   /* N s/m, while it is stretched */
    double strength;  /* the tension at which it breaks [it never does] */
} dg_rope_def;

typedef struct dg_rope {
    const dg_rope_def *def;
    double from[3], to[3];
    double distance; /* between those */
    double length;   /* unstretched, and off the drum */
    double tension;  /* the mean over the latest step */
    bool broken;
} dg_rope;

/* ---- Contacts ---- */

/* A vehicle's body, shape or wheel, or else an object. */
typedef struct dg_party {
    dg_vehicle *vehicle;
    const dg_group *component;
    const dg_object *object;
} dg_party;

/* Two things that pressed on each other in the latest step. The numbers are means over it. */
typedef struct dg_contact {
    dg_party parties[2]; /* the first is a vehicle's */
    double point[3];     /* the centre of pressure */
    double normal[3];    /* unit, towards the first */
    double force[3];     /* on the first, friction included */
    double load;         /* along the normal */
} dg_contact;

/* `def` may be NULL. Its threads do not survive a fork. */
DG_API dg_status dg_world_create(const dg_world_def *def, dg_world **world, dg_errors *errors);
DG_API void dg_world_destroy(dg_world *world);
/* Kept up to date. */
DG_API const dg_world_info *dg_world_describe(const dg_world *world);

/* Things may come and go between any two steps. A vehicle stays the caller's, and keeps its own
 * ground and gravity. It is in one world at most, and leaves that if it is destroyed. The world
 * owns objects and ropes; the places for them may be NULL. */
DG_API dg_status dg_world_add_vehicle(dg_world *world, const dg_resident_def *def,
                                      dg_errors *errors);
DG_API dg_status dg_world_add_object(dg_world *world, const dg_object_def *def,
                                     const dg_object **object, dg_errors *errors);
DG_API dg_status dg_world_add_rope(dg_world *world, const dg_rope_def *def, const dg_rope **rope,
                                   dg_errors *errors);
/* The ropes that were tied to a vehicle or an object stay, as broken ones. */
DG_API dg_status dg_world_remove_vehicle(dg_world *world, dg_vehicle *vehicle);
DG_API dg_status dg_world_remove_object(dg_world *world, const dg_object *object);
DG_API dg_status dg_world_remove_rope(dg_world *world, const dg_rope *rope);
/* Each step moves it on by its velocity and its spin. A jump in position pushes nothing aside. */
DG_API dg_status dg_world_move_object(dg_world *world, const dg_object *object,
                                      const dg_motion *motion, dg_errors *errors);

/* Starts the vehicles that have not started, and checks all that is new. DG_BAD_INPUT, with those
 * vehicles left started, if things are inside each other or a rope is too short. */
DG_API dg_status dg_world_start(dg_world *world, dg_errors *errors);
/* Does that if need be, and advances everything by `dt`, from 1 us to 0.1 s. Results do not depend
 * on the threads, which call the host's ground and print callbacks. If a vehicle fails, it and
 * those near it keep their last good state, and the others go on; the first failure is returned. */
DG_API dg_status dg_world_step(dg_world *world, double dt, dg_errors *errors);

/* These enumerate, and return NULL past the last. A resident is valid until a vehicle comes or
 * goes, and a contact until anything does, or the next step. */
DG_API const dg_resident *dg_world_resident(const dg_world *world, size_t index);
DG_API const dg_object *dg_world_object(const dg_world *world, size_t index);
DG_API const dg_rope *dg_world_rope(const dg_world *world, size_t index);
DG_API const dg_contact *dg_world_contact(const dg_world *world, size_t index);

/* As for a vehicle: all of a started world's state. It is restored into one that has the same
 * vehicles in the same order, started or not. Objects and ropes go by their ids, and one that is
 * new or edited starts afresh. */
DG_API dg_status dg_world_save(dg_world *world, dg_snapshot *snapshot, dg_errors *errors);
DG_API dg_status dg_world_restore(dg_world *world, const dg_snapshot *snapshot, dg_errors *errors);

DG_END_API

#endif
