/* The structure of a mechanical system, fixed when a graph is compiled and shared by its vehicles.
 *
 * A coordinate is a speed that components can name: one of a body's six, a suspension's rate or a
 * shaft's speed. An element is a force law over a few coordinates, and a mesh ties shafts rigidly.
 * Components declare these, and pattern.c works out the rest. */
#ifndef DG_PHYSICS_SOLVER_LAYOUT_H
#define DG_PHYSICS_SOLVER_LAYOUT_H

#include "base/pool.h"

#define DG_NO_BODY (-1)
#define DG_MAX_UNKNOWNS 1024
#define DG_MAX_COORDINATES 4096
#define DG_JOINT_SPEEDS 12   /* the parent's six, then the child's */
#define DG_CROSSING_SPEEDS 8 /* the two shafts, then each body's angular velocity */
#define DG_BATCH_ROWS 32
#define DG_BATCH_SIZE 9 /* the most coordinates of a lane; see batch.h */

typedef DG_LIST_OF(int) dg_indices;

typedef struct dg_coordinate {
    const void *owner; /* of a shaft, for messages; NULL for any other coordinate */
    int body;          /* that it is one of the six of, or DG_NO_BODY */
} dg_coordinate;

typedef struct dg_element {
    int count;
    const int *coordinates;
    int row_count, first_row; /* among all the system's rows */
    bool is_lane;             /* of a batch: its rows are four apart, and it has nothing below */

    bool on_bodies;     /* its coordinates are all those of one body, or of two */
    int first_jacobian; /* in the workspace */
    const int *slots;   /* of each pair of its coordinates, in the matrix */
} dg_element;

/* Spare lanes repeat the last one. */
typedef struct dg_batch_shape {
    int lanes, size, row_count, first_row;
    int body;                      /* the first of its coordinates */
    int own[DG_BATCH_SIZE - 6][4]; /* the others, for each lane */

    bool condensed; /* each lane's first own coordinate is private, and eliminated in the lane */
    int offset;     /* of its dg_batch among the workspace's, in bytes */
    int block, borders[DG_BATCH_SIZE - 6][4];           /* in the matrix */
    int slots[DG_BATCH_SIZE - 6][DG_BATCH_SIZE - 6][4]; /* of each pair of own coordinates */
} dg_batch_shape;

/* One shaft on two bodies, whose two coordinates are each relative to their own. With n its axis
 * and w a body's angular velocity, speed + w . n is the same on both. */
typedef struct dg_crossing {
    int shafts[2], bodies[2];
    int rotor, rotor_side; /* n is this rotor's axis, in that body; -1 for no rotor */
} dg_crossing;

/* sum(coefficient * speed) = 0 over its shafts. */
typedef struct dg_mesh {
    int count, first_coefficient;
    const int *shafts;
    dg_crossing *crossing;     /* or NULL */
    const dg_element *element; /* of a crossing, or a mesh that closes a loop: its rigid row */
    const struct dg_pivot *follower; /* of any other */
    int upstream;                    /* likewise: an index into `shafts`; see `peeled` */
} dg_mesh;

/* Inertia on a shaft, turning relative to a body or to the world. */
typedef struct dg_rotor_shape {
    int shaft, body;
    int diagonal, border; /* in the matrix */
} dg_rotor_shape;

typedef struct dg_body_shape {
    int first; /* of six coordinates: its velocity and angular velocity, in its own axes */
    int mass;  /* its own, among the `masses` */
    int joint; /* that it hangs by in the tree, unless it is the first */
    bool has_running_gear;
    const dg_element *element; /* for forces on it alone */
} dg_body_shape;

typedef struct dg_joint_shape {
    int parent, child;
    bool in_tree;              /* or else it closes a loop */
    bool carries_running_gear; /* below it in the tree */
    int loop;                  /* from 1; 0 if it is on none */
} dg_joint_shape;

/* One step of the elimination: a scalar coordinate, or a body's six. Its entries of the matrix lie
 * together, and are those that couple it to itself and to later nodes:
 *
 *     a scalar  for each body a border, which is six numbers of the row and six of the column; the
 *               diagonal; the row over `count` scalars; and the column over them
 *     a body    the 6 x 6 diagonal block; and for each body, a block of the row and one of the
 * column
 */
typedef struct dg_pivot {
    int coordinate, at, diagonal;
    int count, body_count;
    const int *later;   /* the scalars' coordinates, rising, and then the bodies' first ones */
    const int *targets; /* where those nodes meet each other in the matrix */
    int mesh;           /* that it follows; -1 for an unknown */
    int first_gain;     /* of a follower: one for each later scalar, and then 1 / coefficient */
} dg_pivot;

typedef DG_LIST_OF(dg_pivot) dg_pivots;

typedef struct dg_layout {
    dg_pool *pool;
    DG_LIST_OF(dg_coordinate) coordinates;
    DG_LIST_OF(dg_element *) elements;
    DG_LIST_OF(dg_batch_shape) batches;
    DG_LIST_OF(dg_mesh) meshes;
    DG_LIST_OF(dg_rotor_shape) rotors;
    DG_LIST_OF(dg_body_shape) bodies;
    DG_LIST_OF(dg_joint_shape) joints;
    dg_indices masses, point_masses; /* the body that carries each */
    int row_count, single_rows, jacobian_count, coefficient_count;
    size_t scratch_size;

    dg_indices descent; /* the bodies, each after the one that it hangs from */
    int loop_count;

    dg_indices peeled;         /* meshes; each one's upstream shaft appears in no later one */
    dg_indices row_meshes;     /* the others */
    dg_pivots scalars, blocks; /* in the order of elimination: the bodies come last */
    DG_LIST_OF(const dg_pivot *) followers; /* the last to be eliminated comes first */
    int matrix_length, gain_count;
    size_t batches_size;
} dg_layout;

/* As DG_EACH, for the loops of a step: the list is read once. */
#define DG_SWEEP(type, item, list)                                                               \
    for (const type *item = (list).items, *const item##_end = item ? item + (list).count : item; \
         item < item##_end; item++)

/* Each returns the number by which the system knows the new thing. */
int dg_declare_body(dg_layout *layout);
int dg_declare_shaft(dg_layout *layout, const void *owner);
int dg_declare_coordinate(dg_layout *layout);
int dg_declare_mass(dg_layout *layout, int body);
int dg_declare_point_mass(dg_layout *layout, int body);
int dg_declare_rotor(dg_layout *layout, int shaft, int body);
int dg_declare_mesh(dg_layout *layout, const int *shafts, int count);
/* Returns a mesh. It has no rotor yet. */
int dg_declare_crossing(dg_layout *layout, dg_crossing crossing);
int dg_declare_batch(dg_layout *layout, int body, int size, int rows);

const dg_element *dg_declare_element(dg_layout *layout, const int *coordinates, int count,
                                     int rows);
/* Its element is over the parent's six coordinates and the child's. */
const dg_element *dg_declare_joint(dg_layout *layout, int parent, int child, int rows);
/* Fills the batch's next lane. `own` are its coordinates after the body's. */
void dg_declare_lane(dg_layout *layout, int batch, const int *own);
/* Room for what a component needs only within a step. Returns its offset in the system's `scratch`,
 * which is not zeroed. */
int dg_declare_scratch(dg_layout *layout, size_t size);

/* Stores the body's six coordinates. */
void dg_body_coordinates(const dg_layout *layout, int body, int *coordinates);

/* Finds the tree and the loops. Returns a body that no joints lead to, or DG_NO_BODY. */
int dg_layout_tree(dg_layout *layout);
/* Once all is declared, finds the matrix's pattern. False if the system is past the limits. */
bool dg_layout_finish(dg_layout *layout);

#endif
