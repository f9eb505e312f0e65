/* The structure of a mechanical system, fixed when a graph is compiled and shared by its vehicles.
 *
 * A coordinate is a speed that components can name: one of a body's six, a suspension's rate or a
 * shaft's speed. A mesh ties shafts rigidly, and makes one of them follow the others. The
 * coordinates that are left are the unknowns. An element is a force law over a few coordinates. */
#ifndef DG_PHYSICS_SOLVER_LAYOUT_H
#define DG_PHYSICS_SOLVER_LAYOUT_H

#include "physics/solver/pattern.h"

#define DG_NO_BODY (-1)
#define DG_MAX_UNKNOWNS 1024
#define DG_MAX_COORDINATES 4096
#define DG_MAX_MESH 3
#define DG_JOINT_SPEEDS 12 /* the parent's six, then the child's */
#define DG_MAX_ROWS 64     /* of one element */
/* The most coordinates and rows of an element in a gang; see gang.h. */
#define DG_GANG_SIZE 9
#define DG_GANG_ROWS 6

typedef DG_LIST_OF(int) dg_indices;

typedef struct dg_coordinate {
    const void *owner; /* of a shaft, for messages; NULL for any other coordinate */
    bool kept;         /* better an unknown than a follower */
    int unknown;       /* -1 for a follower */
    dg_indices terms;  /* the unknowns that it is a weighted sum of */
    int first_weight;
} dg_coordinate;

typedef enum dg_element_kind {
    DG_ROWS_ONLY,
    DG_FORCES,  /* also has a matrix and forces, described anew for each solve */
    DG_INERTIA, /* only says what a body or a rotor couples */
    DG_GANGED   /* is described with its gang */
} dg_element_kind;

typedef struct dg_shape {
    dg_element_kind kind;
    int count;
    const int *coordinates;
    int row_count;

    int first_row;
    int rows_at, forces_at; /* in the workspace, counted in numbers */
    int stride;             /* of its rows there: a law, and a Jacobian */
    bool direct;            /* its coordinates are all unknowns */
    bool joins;             /* they are a joint's, for which the solver has loops of its own */
    const int *slots;       /* if it is direct: of each pair of its coordinates, in the matrix */
    dg_indices bands;       /* those of the unknowns that it depends on, rising */
    const int *tiles;       /* of each of those bands with itself, and with each later one */
} dg_shape;

/* An element that is described by itself. */
typedef struct dg_single {
    int element;
    bool forceful;
} dg_single;

typedef struct dg_gang_shape {
    int lanes, size;
    int elements[4], first_rows[4];
    int body;                     /* the first of its coordinates */
    int own[DG_GANG_SIZE - 6][4]; /* the others, for each lane */
    bool direct;                  /* in every lane */
    void *leader;                 /* for whoever declares it; see dg_gang_with_room */
} dg_gang_shape;

/* One shaft on two bodies, whose two coordinates are each relative to their own. With n its axis
 * and w a body's angular velocity, speed + w . n is the same on both. */
typedef struct dg_crossing {
    int shafts[2], bodies[2];
    int rotor, rotor_side; /* n is this rotor's axis, in that body; -1 for no rotor */
} dg_crossing;

#define DG_CROSSING_SPEEDS 8 /* the two shafts, then each body's angular velocity */

/* sum(coefficient * speed) = 0 over its shafts. */
typedef struct dg_mesh {
    int count;
    int shafts[DG_MAX_MESH];
    int follower; /* an index into `shafts`, or -1 if it closes a loop and is kept as a row */
    int element;  /* holds that row */
    dg_crossing *crossing; /* or NULL. A crossing is always a row, with its bodies' terms too. */
} dg_mesh;

/* Inertia on a shaft, turning relative to a body or to the world. */
typedef struct dg_rotor_shape {
    int shaft, body, element;
} dg_rotor_shape;

typedef struct dg_body_shape {
    int first; /* of six coordinates: its velocity and angular velocity, in its own axes */
    int inertia, forces;
    int joint; /* that it hangs by in the tree, unless it is the first */
    bool has_wheels;
} dg_body_shape;

typedef struct dg_joint_shape {
    int parent, child;
    bool in_tree;        /* or else it closes a loop */
    bool carries_wheels; /* below it in the tree */
    int loop;            /* from 1; 0 if it is on none */
} dg_joint_shape;

typedef struct dg_layout {
    dg_pool *pool;
    DG_LIST_OF(dg_coordinate) coordinates;
    DG_LIST_OF(dg_shape) elements;
    DG_LIST_OF(dg_gang_shape) gangs;
    DG_LIST_OF(dg_mesh) meshes;
    DG_LIST_OF(dg_rotor_shape) rotors;
    DG_LIST_OF(dg_body_shape) bodies;
    DG_LIST_OF(dg_joint_shape) joints;

    dg_indices descent; /* the bodies, each after the one that it hangs from */
    int loop_count;

    dg_indices eliminated; /* meshes; each one's follower appears only in earlier ones */
    dg_indices unknowns;   /* the coordinate that each one is */
    DG_LIST_OF(dg_single) singles;
    dg_indices indirect; /* the elements of DG_FORCES that are not direct */
    bool has_indirect_gang;
    int shaft_unknowns, weight_count, row_count, single_rows;
    int inertia_from;               /* bodies and rotors have nothing in the matrix before this */
    int rows_length, forces_length; /* of all elements' descriptions */
    size_t scratch_size;
    dg_pattern pattern;
} dg_layout;

/* Each returns the number by which the system knows the new thing. */
int dg_declare_body(dg_layout *layout);
int dg_declare_shaft(dg_layout *layout, const void *owner);
int dg_declare_coordinate(dg_layout *layout);
int dg_declare_element(dg_layout *layout, dg_element_kind kind, const int *coordinates, int count,
                       int rows);
int dg_declare_gang(dg_layout *layout, void *leader);
/* Declares an element in the gang's next lane. */
void dg_declare_ganged(dg_layout *layout, int gang, const int *coordinates, int count);
/* The leader of a gang that has a lane left for such an element, or NULL. */
void *dg_gang_with_room(const dg_layout *layout, const int *coordinates, int count);
int dg_declare_mesh(dg_layout *layout, const int *shafts, int count);
/* Returns a mesh. It has no rotor yet. */
int dg_declare_crossing(dg_layout *layout, dg_crossing crossing);
int dg_declare_rotor(dg_layout *layout, int shaft, int body);
/* Returns an element over the parent's six coordinates and the child's. */
int dg_declare_joint(dg_layout *layout, int parent, int child, int rows);

/* Room for what a component needs only within a step. Returns its offset in the system's `scratch`,
 * which is not zeroed. */
int dg_declare_scratch(dg_layout *layout, size_t size);
/* Asks that a shaft stay an unknown, which makes the elements on it cheaper. */
void dg_keep_shaft(dg_layout *layout, int shaft);
/* Stores the body's six coordinates. */
void dg_body_coordinates(const dg_layout *layout, int body, int *coordinates);

/* Finds the tree and the loops. Returns a body that no joints lead to, or DG_NO_BODY. */
int dg_layout_tree(dg_layout *layout);
/* Eliminates the meshes and analyses the matrix. False if the system is past the limits above. */
bool dg_layout_finish(dg_layout *layout);

/* The first half of that. */
void dg_eliminate_meshes(dg_layout *layout);

#endif
