/* One vehicle's mechanical system. Over a step of length h, its elements together satisfy
 *
 *     matrix (v1 - v0) = h (force + sum of row Jacobian * row force)
 *
 * where `matrix` is mass, plus h times the slopes of the forces that are taken implicitly.
 * doc/explanation/solver.md derives the rest. */
#ifndef DG_PHYSICS_SOLVER_SYSTEM_H
#define DG_PHYSICS_SOLVER_SYSTEM_H

#include "base/geometry.h"
#include "base/quads.h"
#include "physics/solver/layout.h"

/* A force F between `min` and `max` that holds J v1 = target - compliance F for as long as it can.
 * With no compliance it is dry friction, a stop or a rigid link. Bounds that are equal switch it
 * off, and so does leaving it undescribed. */
typedef struct dg_row_law {
    double min, max;
    double target;
    double compliance;
} dg_row_law;

typedef enum dg_row_state {
    DG_OFF,
    DG_HOLDING,
    DG_AT_MIN,
    DG_AT_MAX
} dg_row_state;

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
    dg_vec first_moment;  /* about the frame's origin */
    double inertia[3][3]; /* about `center` once tuning has ended */

    dg_vec push_force, push_torque; /* from the host, in the world, for one step */
    dg_vec momentum;                /* angular: what it carries besides its own, in this solve */

    /* How stiffly its joints' forces pull it into line, in this solve. */
    double turning_stiffness, moving_stiffness;

    /* Over the last step, in its own axes. */
    dg_vec mean_velocity, acceleration, angular_acceleration;
    /* The power into its wheels in that step, and what it would have been without wheelspin. */
    double wheel_power, rolling_power;
} dg_body;

typedef struct dg_rotor {
    double inertia;
    dg_vec axis;  /* unit, in its body's frame */
    bool imposed; /* something dictates its speed, so it needs no inertia */
} dg_rotor;

/* follower = the sum of two shafts' speeds, each times its gain */
typedef struct dg_gearing {
    int follower, shafts[2], mesh;
    double gains[2];
    double per_torque; /* the mesh's force, for each N m that it takes from the follower */
} dg_gearing;

/* What lasts no longer than a step. A fleet's vehicles take turns in the same memory. */
typedef struct dg_workspace {
    /* The description. */
    double *laws;        /* each row's, followed by its Jacobian */
    double *forces;      /* each DG_FORCES element's matrix, followed by its forces */
    uint64_t *described; /* for each element, a bit for each row */
    struct dg_gang *gangs;

    /* The solve. */
    struct dg_live *live, *live_end;
    struct dg_bundle *bundles;               /* the rows of the live elements, one after another */
    const double **jacobians;                /* of each of those */
    struct dg_bundle **active, **active_end; /* those bundles, and the gangs' */
    double *factors;
    double *unknowns, *spread[2]; /* over the unknowns; `spread` is zero between uses */
    double *change, *impulse;     /* over the coordinates */
    const double *meshed;         /* T u0 */
    double *slips;                /* of each row that took part */
    double *mesh_forces;
    bool recovered; /* those belong to the latest solve */
    double *basis;  /* see start.c */
} dg_workspace;

typedef struct dg_system {
    const dg_layout *layout;
    dg_vec gravity;
    double h;
    bool shafts_held; /* while a vehicle settles */

    /* The state. */
    double *speeds; /* v0, for each coordinate */
    dg_body *bodies;
    double *row_forces; /* these two start the next solve */
    uint16_t *row_states;

    /* What holds until the next retuning. */
    dg_rotor *rotors;
    double (*coefficients)[DG_MAX_MESH];
    dg_gearing *gearings; /* in the order of elimination */
    double *weights;      /* of each coordinate's terms */
    double *inertia;      /* the matrix of the bodies and the rotors, from `inertia_from` on */
    /* Roughly 1 / inertia, for each coordinate. Who declares a plain one gives this too. */
    double *mobilities;
    bool remeshed; /* `speeds` may not suit the new ratios */

    dg_workspace *work;     /* NULL between steps */
    double *solved;         /* v1, for each coordinate; in the workspace */
    unsigned char *scratch; /* likewise; see dg_declare_scratch */
    uint64_t factorizations, unconverged;
} dg_system;

/* Lays the system out over zeroed memory: what a failed step must restore in `state`, the rest in
 * `tuned`. With carvers that only measure, the system cannot be used. */
void dg_system_carve(dg_system *system, const dg_layout *layout, dg_carver *state,
                     dg_carver *tuned);
/* Tuning, starting and stepping need a workspace. This makes one of `memory`, which need not be
 * zeroed, and returns its size; with NULL it takes the workspace away. */
size_t dg_system_lend(dg_system *system, void *memory);
/* Forgets all motion and all forces. */
void dg_system_rest(dg_system *system);
void dg_end_pushes(dg_system *system);

/* ---- Tuning: between begin and end, components give every mass and ratio again. -------------- */

void dg_tuning_begin(dg_system *system);
/* `at` is in the body's frame; `inertia` (Ixx Iyy Izz) is about that point. */
void dg_add_mass(dg_system *system, int index, double mass, dg_vec at, dg_vec inertia);
void dg_set_mesh(dg_system *system, int mesh, const double *coefficients);
/* Returns -1, or a shaft that can move without moving any inertia. */
int dg_tuning_end(dg_system *system);

/* ---- Stepping: begin, describe and solve, once or more; then commit. ------------------------- */

void dg_describe_begin(dg_system *system, double h);

/* A view of one element, while the system has a workspace. */
typedef struct dg_element {
    const dg_shape *shape;
    double *matrix, *force; /* over its coordinates, row by row; zero until they are described */
    double *laws, *slips;
    ptrdiff_t stride;
    uint64_t *described;
    double *row_forces;
    uint16_t *row_states; /* each a dg_row_state */
} dg_element;

DG_INLINE dg_element dg_element_of(const dg_system *system, int index)
{
    const dg_shape *shape = &system->layout->elements.items[index];
    const dg_workspace *work = system->work;
    double *matrix = work->forces + shape->forces_at;
    return (dg_element){.shape = shape,
                        .matrix = matrix,
                        .force = matrix + shape->count * shape->count,
                        .laws = work->laws + shape->rows_at,
                        .slips = work->slips + shape->first_row,
                        .stride = shape->stride,
                        .described = work->described + index,
                        .row_forces = system->row_forces + shape->first_row,
                        .row_states = system->row_states + shape->first_row};
}

/* The view lasts to the end of the caller's block. */
#define dg_element_at(system, index) ((dg_element[]){dg_element_of(system, index)})

static inline dg_row_law *dg_row_law_at(const dg_element *element, int row)
{
    return (dg_row_law *)(void *)(element->laws + row * element->stride);
}

/* One number for each of the element's coordinates. */
static inline double *dg_jacobian_at(const dg_element *element, int row)
{
    return (double *)(void *)(dg_row_law_at(element, row) + 1);
}

/* For a row whose Jacobian is written in place. */
static inline void dg_set_law(const dg_element *element, int row, dg_row_law law)
{
    *element->described |= (uint64_t)(law.min < law.max) << row;
    *dg_row_law_at(element, row) = law;
}

static inline void dg_set_row(const dg_element *element, int row, const double *jacobian,
                              dg_row_law law)
{
    if (!(law.min < law.max))
        return;
    dg_set_law(element, row, law);
    double *place = dg_jacobian_at(element, row);
    for (int i = 0; i < element->shape->count; i++)
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it cannot know `count` */
        place[i] = jacobian[i];
}

/* Holds a speed at zero with up to `limit`. */
static inline dg_row_law dg_friction(double limit)
{
    return (dg_row_law){.min = -limit, .max = limit};
}

/* Opposes a speed with `viscosity` times it, up to `limit`. */
static inline dg_row_law dg_viscous(double viscosity, double limit)
{
    return viscosity > 0 ? (dg_row_law){.min = -limit, .max = limit, .compliance = 1 / viscosity}
                         : dg_friction(0);
}

/* False if the matrix is singular or not finite. */
bool dg_solve(dg_system *system);

/* Gives the next solve a better start than the last one's force. */
static inline void dg_guess_force(const dg_element *element, int row, double force)
{
    element->row_forces[row] = force;
}

static inline double dg_row_force(const dg_element *element, int row)
{
    return element->row_forces[row];
}

static inline bool dg_row_is_saturated(const dg_element *element, int row)
{
    return element->row_states[row] >= DG_AT_MIN;
}

/* The speed that a saturated row gave way by: J v1 - target + compliance F. */
static inline double dg_row_slip(const dg_element *element, int row)
{
    return dg_row_is_saturated(element, row) ? element->slips[row] : 0;
}

/* What its rows together apply to one of its coordinates. */
static inline double dg_rows_on(const dg_element *element, int coordinate)
{
    double force = 0;
    for (uint64_t rows = *element->described; rows; rows &= rows - 1) {
        const int row = __builtin_ctzll(rows);
        force += dg_jacobian_at(element, row)[coordinate] * dg_row_force(element, row);
    }
    return force;
}

/* The mesh gave each of its shafts this, times the shaft's coefficient. */
double dg_mesh_force(dg_system *system, int index);

/* Takes the solved speeds, and moves the bodies. */
void dg_commit(dg_system *system);

/* J v, and the sum of its terms' sizes. */
typedef struct dg_product {
    double sum, size;
} dg_product;

DG_INLINE dg_product dg_joint_times(const dg_shape *shape, const double *jacobian,
                                    const double *vector)
{
    const double *a = vector + shape->coordinates[0], *b = vector + shape->coordinates[6];
    const dg_quad first = DG_QUAD(jacobian) * DG_QUAD(a),
                  last = DG_QUAD(jacobian + 8) * DG_QUAD(b + 2);
    const dg_quad middle = DG_QUAD(jacobian + 4) * dg_quad_of(a[4], a[5], b[0], b[1]);
    return (dg_product){dg_quad_sum(first + middle + last),
                        dg_quad_sum(dg_abs4(first) + dg_abs4(middle) + dg_abs4(last))};
}

/* For a row of an element, and a vector over all the coordinates. */
DG_INLINE dg_product dg_row_times(const dg_shape *shape, const double *jacobian,
                                  const double *vector)
{
    if (shape->joins)
        return dg_joint_times(shape, jacobian, vector);
    dg_product product = {0, 0};
    for (int i = 0; i < shape->count; i++) {
        const double term = jacobian[i] * vector[shape->coordinates[i]];
        product.sum += term;
        product.size += fabs(term);
    }
    return product;
}

/* ---- Bodies ---------------------------------------------------------------------------------- */

/* The velocity of its centre, then its angular velocity, in its own axes. */
static inline double *dg_body_speeds(const dg_system *system, int body)
{
    return system->speeds + system->layout->bodies.items[body].first;
}

#define dg_body_forces(system, body) \
    dg_element_at(system, (system)->layout->bodies.items[body].forces)

/* 1 / (1 + x^4): flat at 1 well below x = 1, and 0 well above. */
static inline double dg_fade(double x)
{
    return 1 / (1 + x * x * x * x);
}

/* Where a point of the body's frame is in the world. */
static inline dg_vec dg_body_point(const dg_body *body, dg_vec point)
{
    return dg_add(body->position, dg_from_axes(&body->axes, dg_sub(point, body->center)));
}

/* Its frame, measured from `origin`: one nearby keeps the digits that map coordinates would lose.
 */
dg_pose dg_body_pose(const dg_body *body, dg_vec origin);
/* The same after a step of length h, for the system's `speeds` or its `solved`. */
dg_pose dg_body_ahead(const dg_system *system, int index, const double *speeds, double h,
                      dg_vec origin);
/* Sets all bodies moving as one, with `velocity` at `point`. All is in the world's frame. */
void dg_bodies_carry(dg_system *system, dg_vec point, dg_vec velocity, dg_vec spin);
/* Puts its frame at `pose`, with the yaw that is nearest to `near`. */
void dg_body_put(dg_body *body, dg_pose pose, double near);
/* Turns the body to `rotation`, with `point` of its frame at `position`. */
void dg_body_move(dg_body *body, dg_quat rotation, dg_vec point, dg_vec position);

#endif
