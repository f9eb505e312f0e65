#include "physics/solver/border.h"

#include "physics/solver/batch.h"
#include "physics/solver/element.h"
#include "physics/solver/six.h"

typedef struct borne_row {
    struct borne_row *next;
    dg_bundle *bundle;
    int lane, count;
    const int *coordinates;
    const double *jacobian;
    double ground[6]; /* the rest of its Jacobian */
    /* Of a lane, those two point here. */
    int lane_coordinates[DG_BATCH_SIZE];
    double lane_jacobian[DG_BATCH_SIZE];
} borne_row;

/* Where one coordinate meets the ground's six: in its own row of the matrix, and in its column. */
typedef struct edge {
    double row[6], column[6];
} edge;

typedef struct dg_border {
    struct dg_border *next;
    int node;
    borne_row *rows;
    edge edges[]; /* for each coordinate */
} dg_border;

#define EACH_BORDER(border, member) \
    for (dg_border *border = (member)->borders; border; border = border->next)

/* ---- The rows ---- */

static bool find_lane_row(const dg_system *system, dg_rows rows, int number, borne_row *row)
{
    const dg_batch_shape *shape = &system->layout->batches.items[rows.batch];
    dg_batch *batch = dg_batch_of(system, shape);
    if (!(batch->described >> number & 1))
        return false;
    *row = (borne_row){.bundle = &batch->rows[number].bundle,
                       .lane = rows.lane,
                       .count = shape->size,
                       .coordinates = row->lane_coordinates,
                       .jacobian = row->lane_jacobian};
    for (int i = 0; i < shape->size; i++) {
        row->lane_coordinates[i] = i < 6 ? shape->body + i : shape->own[i - 6][rows.lane];
        row->lane_jacobian[i] = batch->rows[number].jacobian[i][rows.lane];
    }
    return row->bundle->law.min[rows.lane] < row->bundle->law.max[rows.lane];
}

/* False if it is not in this solve. */
static bool find_row(const dg_bearing *bearing, int index, borne_row *row)
{
    const dg_system *system = bearing->member->system;
    const dg_element *element = bearing->rows.element;
    const int number = bearing->rows.first + index;
    if (!element)
        return find_lane_row(system, bearing->rows, number, row);
    const int place = system->work->places[element->first_row + number];
    if (!place)
        return false;
    const dg_row *entry = &system->work->rows[place - 1];
    *row = (borne_row){.bundle = entry->bundle,
                       .lane = entry->lane,
                       .count = element->count,
                       .coordinates = element->coordinates,
                       .jacobian = entry->jacobian};
    return true;
}

typedef struct wrench {
    dg_vec force, moment;
} wrench;

/* What a unit of its force gives its own system, in the world's frame and about `point`. */
static wrench wrench_of(const dg_system *system, const borne_row *row, dg_vec point)
{
    wrench sum = {DG_ZERO, DG_ZERO};
    for (int i = 0; i < row->count; i++) {
        const int index = system->layout->coordinates.items[row->coordinates[i]].body;
        if (index == DG_NO_BODY)
            continue;
        const dg_body *body = &system->bodies[index];
        const int k = row->coordinates[i] - system->layout->bodies.items[index].first;
        const dg_vec axis = k % 3 == 0 ? body->axes.x : k % 3 == 1 ? body->axes.y : body->axes.z;
        const dg_vec part = dg_scale(axis, row->jacobian[i]);
        if (k < 3)
            sum.force = dg_add(sum.force, part);
        sum.moment =
            dg_add(sum.moment, k < 3 ? dg_cross(dg_sub(body->position, point), part) : part);
    }
    return sum;
}

static int node_under(const dg_bearing *bearing)
{
    return bearing->loose ? bearing->loose->node : dg_node_of(bearing->ground);
}

static dg_border *border_of(const dg_bearing *bearing)
{
    EACH_BORDER(border, bearing->member)
    if (border->node == node_under(bearing))
        return border;
    return NULL;
}

static size_t edges_size(const dg_joined *member)
{
    return member->system->layout->coordinates.count * sizeof(edge);
}

void dg_border_add(const dg_bearing *bearing, dg_arena *arena)
{
    if (border_of(bearing))
        return;
    dg_border *border = dg_arena_take(arena, sizeof *border + edges_size(bearing->member));
    *border = (dg_border){bearing->member->borders, node_under(bearing), NULL};
    bearing->member->borders = border;
}

void dg_borders_couple(const dg_joined *member, const dg_sparse *sparse)
{
    EACH_BORDER(border, member)
    {
        for (int i = 0; i < (int)member->system->layout->bodies.count; i++)
            dg_sparse_couple(sparse, border->node, member->first_node + i);
        EACH_BORDER(other, member)
        dg_sparse_couple(sparse, border->node, other->node);
    }
}

/* A row that has a moment about the point also feels the ground's spin. */
static void bear_on_member(const dg_bearing *bearing, wrench own, borne_row *row)
{
    const dg_body *ground = dg_body_of(bearing->ground);
    const double *speeds = dg_body_speeds(bearing->ground.member->system, bearing->ground.body);
    const dg_vec moment =
        dg_add(own.moment, dg_cross(dg_sub(bearing->point, ground->position), own.force));
    dg_store(row->ground, dg_into_axes(&ground->axes, dg_scale(own.force, -1)));
    dg_store(row->ground + 3, dg_into_axes(&ground->axes, dg_scale(moment, -1)));
    row->bundle->law.target[row->lane] +=
        dg_dot(dg_from_axes(&ground->axes, dg_load(speeds + 3)), own.moment);
}

/* The body may be far lighter than the system, by whose mass a rigid row is softened. */
static void bear_on_loose(const dg_bearing *bearing, wrench own, borne_row *row)
{
    const dg_loose_body *ground = bearing->loose;
    const double h = bearing->member->system->h;
    const dg_vec moment =
        dg_add(own.moment, dg_cross(dg_sub(bearing->point, ground->center), own.force));
    dg_loose_columns(ground, dg_scale(own.force, -1), dg_scale(moment, -1), row->ground);
    dg_laws *law = &row->bundle->law;
    law->target[row->lane] +=
        dg_dot(ground->spin, own.moment) + h * (dg_dot(ground->acceleration, own.force) +
                                                dg_dot(ground->angular_acceleration, moment));
    law->compliance[row->lane] = dg_max(
        law->compliance[row->lane], DG_RIGID_COMPLIANCE * h * dg_dot6(row->ground, row->ground));
}

void dg_bearing_begin(const dg_bearing *bearing, dg_arena *arena)
{
    dg_border *border = border_of(bearing);
    borne_row *row = DG_TAKE(arena, borne_row, bearing->rows.count);
    for (int i = 0; i < bearing->rows.count; i++, row++) {
        if (!find_row(bearing, i, row))
            continue;
        const wrench own = wrench_of(bearing->member->system, row, bearing->point);
        (bearing->loose ? bear_on_loose : bear_on_member)(bearing, own, row);
        row->next = border->rows;
        border->rows = row;
    }
}

void dg_borders_end(const dg_joined *member)
{
    EACH_BORDER(border, member)
    border->rows = NULL;
}

void dg_bearing_end(dg_bearing *bearing)
{
    bearing->force = bearing->moment = DG_ZERO;
    borne_row row;
    for (int i = 0; i < bearing->rows.count; i++) {
        if (!find_row(bearing, i, &row) || row.bundle->force[row.lane] == 0)
            continue;
        const wrench own = wrench_of(bearing->member->system, &row, bearing->point);
        bearing->force = dg_add_scaled(bearing->force, row.bundle->force[row.lane], own.force);
        bearing->moment = dg_add_scaled(bearing->moment, row.bundle->force[row.lane], own.moment);
    }
}

/* ---- Elimination, as in scalars.c and batch.c ---- */

DG_INLINE void add_scaled(double *six, double factor, const double *term)
{
    dg_add_to6(six, dg_scale6(dg_load6(term), factor));
}

DG_INLINE void add_edge(edge *to, const edge *from, double to_row, double to_column)
{
    add_scaled(to->row, to_row, from->row);
    add_scaled(to->column, to_column, from->column);
}

DG_INLINE void add_product(double *block, double factor, const double *column, const double *row)
{
    for (ptrdiff_t k = 0; k < 6; k++)
        add_scaled(block + 6 * k, factor * column[k], row);
}

DG_INLINE void add_rows(const dg_joined *member, dg_border *border, const dg_sparse *sparse)
{
    memset(border->edges, 0, edges_size(member));
    for (const borne_row *row = border->rows; row; row = row->next) {
        const double inertia = row->bundle->inertia[row->lane];
        add_scaled(dg_sparse_forces(sparse, border->node), row->bundle->applied[row->lane],
                   row->ground);
        if (inertia == 0)
            continue;
        add_product(dg_sparse_block(sparse, border->node, border->node), inertia, row->ground,
                    row->ground);
        for (int i = 0; i < row->count; i++) {
            edge *e = &border->edges[row->coordinates[i]];
            add_scaled(e->row, inertia * row->jacobian[i], row->ground);
            add_scaled(e->column, inertia * row->jacobian[i], row->ground);
        }
    }
}

/* What eliminating an unknown leaves on a border's own body. `free` is its force over its pivot. */
DG_INLINE void charge_ground(const dg_joined *member, const dg_border *border, int coordinate,
                             double reciprocal, double free, const dg_sparse *sparse)
{
    const double *column = border->edges[coordinate].column;
    add_scaled(dg_sparse_forces(sparse, border->node), -free, column);
    EACH_BORDER(other, member)
    add_product(dg_sparse_block(sparse, border->node, other->node), -reciprocal, column,
                other->edges[coordinate].row);
}

DG_INLINE void eliminate_lanes(const dg_joined *member, dg_border *border,
                               const dg_batch_shape *shape, const dg_sparse *sparse)
{
    const dg_batch *batch = dg_batch_of(member->system, shape);
    for (int lane = 0; lane < shape->lanes; lane++) {
        const int own = shape->own[0][lane];
        for (int j = 0; j < shape->size; j++)
            if (j != DG_PRIVATE)
                add_edge(&border->edges[j < 6 ? shape->body + j : shape->own[j - 6][lane]],
                         &border->edges[own], -batch->gains[j][lane], -batch->gains[j][lane]);
        charge_ground(member, border, own, batch->gains[DG_PRIVATE][lane], batch->free[lane],
                      sparse);
    }
}

DG_INLINE void eliminate_scalar(const dg_joined *member, dg_border *border, const dg_pivot *node,
                                const dg_sparse *sparse)
{
    const dg_system *system = member->system;
    const double *own = system->work->whole.matrix + node->diagonal, *row = own + 1;
    const double force = system->work->whole.forces[node->coordinate];
    const edge *e = &border->edges[node->coordinate];
    if (node->mesh >= 0) {
        const double *gains = system->gains + node->first_gain;
        for (int i = 0; i < node->count; i++)
            add_edge(&border->edges[node->later[i]], e, gains[i], gains[i]);
        add_scaled(dg_sparse_forces(sparse, border->node), -force, e->column); /* its jump */
        return;
    }
    for (int i = 0; i < node->count; i++)
        add_edge(&border->edges[node->later[i]], e, -*own * row[node->count + i], -*own * row[i]);
    const edge *bodies = (const edge *)(const void *)own - node->body_count;
    for (int b = 0; b < node->body_count; b++)
        for (int k = 0; k < 6; k++)
            add_edge(&border->edges[node->later[node->count + b] + k], e,
                     -*own * bodies[b].column[k], -*own * bodies[b].row[k]);
    charge_ground(member, border, node->coordinate, *own, *own * force, sparse);
}

DG_INLINE void add_to_bodies(const dg_joined *member, const dg_border *border,
                             const dg_sparse *sparse)
{
    int node = member->first_node;
    DG_SWEEP (dg_body_shape, body, member->system->layout->bodies) {
        double *right = dg_sparse_block(sparse, node, border->node);
        double *below = dg_sparse_block(sparse, border->node, node++);
        for (int i = 0; i < 6; i++)
            for (int j = 0; j < 6; j++) {
                right[6 * i + j] += border->edges[body->first + i].row[j];
                below[6 * j + i] += border->edges[body->first + i].column[j];
            }
    }
}

static DG_WIDE void reduce(const dg_joined *member, const dg_sparse *sparse)
{
    const dg_layout *layout = member->system->layout;
    EACH_BORDER(border, member)
    add_rows(member, border, sparse);
    DG_SWEEP (dg_batch_shape, shape, layout->batches)
        EACH_BORDER(border, member)
    if (shape->condensed)
        eliminate_lanes(member, border, shape, sparse);
    DG_SWEEP (dg_pivot, node, layout->scalars)
        EACH_BORDER(border, member)
    eliminate_scalar(member, border, node, sparse);
    EACH_BORDER(border, member)
    add_to_bodies(member, border, sparse);
}

void dg_borders_reduce(const dg_joined *member, const dg_sparse *sparse)
{
    if (member->borders)
        reduce(member, sparse);
}

/* The ground's acceleration is known, so its terms go over to the forces. */
void dg_borders_substitute(const dg_joined *member, const dg_sparse *sparse)
{
    const dg_system *system = member->system;
    EACH_BORDER(border, member)
    {
        const double *a = dg_sparse_forces(sparse, border->node);
        DG_SWEEP (dg_pivot, node, system->layout->scalars)
            *(node->mesh >= 0 ? &system->mesh_forces[node->mesh]
                              : &system->work->whole.forces[node->coordinate]) -=
                dg_dot6(border->edges[node->coordinate].row, a);
        DG_SWEEP (dg_batch_shape, shape, system->layout->batches) {
            dg_batch *batch = dg_batch_of(system, shape);
            for (int lane = 0; shape->condensed && lane < shape->lanes; lane++)
                batch->free[lane] -= batch->gains[DG_PRIVATE][lane] *
                                     dg_dot6(border->edges[shape->own[0][lane]].row, a);
        }
    }
}

void dg_borders_measure(const dg_joined *member, const dg_sparse *sparse)
{
    EACH_BORDER(border, member)
    for (const borne_row *row = border->rows; row; row = row->next) {
        dg_bundle *b = row->bundle;
        const dg_six terms =
            dg_times6(dg_load6(row->ground), dg_load6(dg_sparse_forces(sparse, border->node)));
        b->holding_force[row->lane] -= member->system->h * b->weight[row->lane] * dg_sum6(terms);
        b->size[row->lane] += dg_sum6(dg_abs6(terms));
    }
}
