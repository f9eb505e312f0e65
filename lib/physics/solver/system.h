/* One vehicle's mechanical system. Over a step of length h, its elements together satisfy
 *
 *     matrix a = force + the sum of Jacobian * force over the rows and meshes,   v1 = v0 + h a
 *
 * where `matrix` is mass, plus h times the slopes of the forces that are taken implicitly.
 * doc/explanation/solver.md derives the rest. */
#ifndef DG_PHYSICS_SOLVER_SYSTEM_H
#define DG_PHYSICS_SOLVER_SYSTEM_H

#include "base/assert.h"
#include "base/prefetch.h"
#include "base/quads.h"
#include "physics/solver/layout.h"

/* How a host's ground moved at a body's centre, in the world, as a step of length dt began. */
typedef struct dg_deck {
    dg_vec velocity, spin;
    double dt; /* 0 if that is not known */
} dg_deck;

typedef struct dg_body {
    dg_vec position; /* of `center`, in the world */
    dg_quat rotation;
    dg_axes axes;
    double yaw;        /* counted through whole turns */
    dg_vec own_center; /* of its own mass, in its frame: the point that it is placed by */

    dg_pose home; /* its frame in the graph's, with every joint at zero */

    /* Of the body and all that is fixed to it, in its frame. */
    double mass;
    dg_vec center;
    double inertia[3][3]; /* about `center` */

    dg_vec push_force, push_torque; /* from the host, in the world, for one step */
    dg_vec momentum;                /* angular: what it carries besides its own, in this solve */

    dg_vec gyration; /* of a jointed one: the gyroscopic impulse that its last turn is still due */

    /* How stiffly its joints' forces pull it into line, in this solve. */
    double turning_stiffness, moving_stiffness;

    /* Over the last step, in its own axes. */
    dg_vec mean_velocity, acceleration, angular_acceleration;
    dg_deck deck; /* of that step */
} dg_body;

/* Something that is fixed to a body, in that body's frame. */
typedef struct dg_mass {
    double mass;
    dg_vec at;                /* NaN for the body's own centre */
    dg_vec moments, products; /* Ixx Iyy Izz and Ixy Ixz Iyz, about that point */
} dg_mass;

typedef struct dg_point_mass {
    double mass;
    dg_vec at; /* likewise */
} dg_point_mass;

typedef struct dg_rotor {
    double inertia;
    dg_vec axis;  /* unit, in its body's frame */
    bool imposed; /* something dictates its speed, so it needs no inertia */
} dg_rotor;

/* A linear system. The forces, one for each coordinate, follow the matrix in memory. */
typedef struct dg_equations {
    double *matrix, *forces;
} dg_equations;

/* What lasts no longer than a step. A fleet's vehicles take turns in the same memory. */
typedef struct dg_workspace {
    dg_equations smooth; /* as they are described, without the rows */
    int *places;         /* of each row among `rows`, from 1; 0 if it is off. */
    struct dg_row *rows; /* those outside the batches, in the order in which they were added */
    int row_count;
    double *jacobians;
    struct dg_bundle *bundles; /* of those rows */
    unsigned char *batches;

    struct dg_bundle **active, **active_end; /* all the bundles that are in use */
    dg_equations whole; /* with the rows. Solving leaves the factors, and the accelerations. */
} dg_workspace;

typedef struct dg_system {
    const dg_layout *layout;
    dg_vec gravity;
    double h;

    /* The state. */
    double *speeds; /* v0, for each coordinate */
    dg_body *bodies;
    double *row_forces; /* these two start the next solve */
    uint8_t *row_states;
    double *mesh_forces;

    /* What only tuning changes. */
    dg_mass *masses;
    dg_point_mass *point_masses;
    dg_rotor *rotors;
    double (*rotor_inertias)[3][3]; /* for each body: the sum of I n n' over its rotors */
    double *coefficients, *gains;   /* of the meshes, and of their followers */
    /* Roughly 1 / inertia, for each coordinate. Who declares a plain one gives this too. */
    double *mobilities;
    bool masses_changed, rotors_changed, meshes_changed; /* since tuning last ended */

    dg_workspace *work;     /* NULL between steps */
    double *solved;         /* v1, for each coordinate; in the workspace */
    unsigned char *scratch; /* likewise; see dg_declare_scratch */
    dg_prefetch *upcoming;  /* what is left to fetch of the next to be solved; or NULL */
    uint64_t factorizations, unconverged;
} dg_system;

/* The velocity of its centre, then its angular velocity, in its own axes. */
static inline double *dg_body_speeds(const dg_system *system, int body)
{
    return system->speeds + system->layout->bodies.items[body].first;
}

/* Of a dg_equations, in whole cache lines. */
static inline size_t dg_equations_size(const dg_layout *layout)
{
    return ((size_t)layout->matrix_length + layout->coordinates.count + 7) / 8 * 64;
}

#endif
