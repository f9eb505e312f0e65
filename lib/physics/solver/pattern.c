/* Finds where the matrix has entries, when a graph is compiled. */
#include <stdlib.h>

#include "physics/solver/batch.h"
#include "physics/solver/order.h"

/* Of the matrix in one elimination. With more, it could not run in real time. */
#define MAX_UPDATES ((size_t)8 * DG_MAX_UNKNOWNS * DG_MAX_UNKNOWNS)

typedef struct pattern {
    dg_layout *layout;
    const dg_pivot **nodes; /* of each coordinate */
} pattern;

/* Returns, for each coordinate, whether its batch eliminates it. */
static bool *condense_batches(dg_layout *layout, dg_pool *scratch)
{
    int *uses = DG_NEW(scratch, int, layout->coordinates.count);
    bool *condensed = DG_NEW(scratch, bool, layout->coordinates.count);
    DG_EACH (dg_element *, element, layout->elements)
        for (int i = 0; i < (*element)->count; i++)
            uses[(*element)->coordinates[i]]++;
    DG_EACH (dg_batch_shape, shape, layout->batches) {
        const int *first = shape->own[0];
        shape->condensed = shape->size == DG_BATCH_SIZE - 1;
        for (int lane = 0; lane < 4; lane++)
            shape->condensed &=
                uses[first[lane]] == 1 && !layout->coordinates.items[first[lane]].owner;
        for (int lane = 0; lane < 4; lane++)
            condensed[first[lane]] = shape->condensed;
    }
    return condensed;
}

/* Returns how many updates the elimination makes. */
static size_t place_nodes(const pattern *p)
{
    dg_layout *layout = p->layout;
    size_t updates = 0;
    DG_EACH (dg_pivot, node, layout->scalars) {
        const size_t width = (size_t)node->count + (size_t)node->body_count;
        p->nodes[node->coordinate] = node;
        node->at = layout->matrix_length;
        node->first_gain = layout->gain_count;
        node->diagonal = node->at + 12 * node->body_count;
        layout->matrix_length = (node->diagonal + 1 + 2 * node->count + 3) / 4 * 4;
        layout->gain_count += node->mesh < 0 ? 0 : node->count + 1;
        updates += width * width;
    }
    DG_EACH (dg_pivot, node, layout->blocks) {
        for (int i = 0; i < 6; i++)
            p->nodes[node->coordinate + i] = node;
        node->at = node->diagonal = layout->matrix_length;
        layout->matrix_length += 36 * (1 + 2 * node->body_count);
        updates += (size_t)node->body_count * (size_t)node->body_count;
    }
    return updates;
}

static int by_value(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static int index_in(const int *rising, int count, int member)
{
    const int *found = bsearch(&member, rising, (size_t)count, sizeof member, by_value);
    DG_ASSERT(found);
    return (int)(found - rising);
}

/* Of one entry of the matrix. The node that is eliminated first has it. */
static int slot_of(const pattern *p, int row, int column)
{
    const dg_pivot *a = p->nodes[row], *b = p->nodes[column];
    const bool on_body[] = {p->layout->coordinates.items[row].body != DG_NO_BODY,
                            p->layout->coordinates.items[column].body != DG_NO_BODY};
    const int i = row - a->coordinate, j = column - b->coordinate;
    if (a == b)
        return a->diagonal + 6 * i + j;
    const bool below = a->at > b->at;
    const dg_pivot *own = below ? b : a;
    const int other = (below ? a : b)->coordinate;
    if (!on_body[0] && !on_body[1])
        return own->diagonal + 1 + below * own->count + index_in(own->later, own->count, other);
    const int body = index_in(own->later + own->count, own->body_count, other);
    if (on_body[0] && on_body[1])
        return own->at + 36 * (1 + 2 * body + below) + 6 * i + j;
    return own->at + 6 * (2 * body + below) + i + j;
}

/* Each pair of its later scalars; then for each body, its border with each of those, and its block
 * with each body. */
static void find_targets(const pattern *p, dg_pivot *node)
{
    const int count = node->count, all = count + node->body_count;
    int *target = DG_NEW(p->layout->pool, int, count *count + all * node->body_count);
    node->targets = target;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            *target++ = slot_of(p, node->later[i], node->later[j]);
    for (int j = count; j < all; j++)
        for (int i = 0; i < all; i++)
            *target++ = slot_of(p, node->later[i], node->later[j]);
}

static void place_element(const pattern *p, dg_element *element)
{
    const int count = element->count;
    int *slots = DG_NEW(p->layout->pool, int, count *count);
    for (int i = 0; i < count * count; i++)
        slots[i] = slot_of(p, element->coordinates[i / count], element->coordinates[i % count]);
    element->slots = slots;
}

static void place_batch(const pattern *p, dg_batch_shape *shape)
{
    shape->offset = (int)p->layout->batches_size;
    p->layout->batches_size += sizeof(dg_batch) + (size_t)shape->row_count * sizeof(dg_batch_row);
    shape->block = slot_of(p, shape->body, shape->body);
    for (int lane = 0; lane < 4; lane++)
        for (int i = shape->condensed; i < shape->size - 6; i++) {
            shape->borders[i][lane] = slot_of(p, shape->own[i][lane], shape->body);
            for (int j = shape->condensed; j < shape->size - 6; j++)
                shape->slots[i][j][lane] = slot_of(p, shape->own[i][lane], shape->own[j][lane]);
        }
}

static void place_all(const pattern *p)
{
    dg_layout *layout = p->layout;
    DG_EACH (dg_pivot, node, layout->scalars)
        find_targets(p, node);
    DG_EACH (dg_pivot, node, layout->blocks)
        find_targets(p, node);
    for (size_t i = layout->scalars.count; i-- > 0;)
        if (layout->scalars.items[i].mesh >= 0)
            *DG_PUSH(layout->pool, layout->followers) =
                layout->meshes.items[layout->scalars.items[i].mesh].follower =
                    &layout->scalars.items[i];
    DG_EACH (dg_element *, element, layout->elements)
        if (!(*element)->is_lane)
            place_element(p, *element);
    DG_EACH (dg_batch_shape, shape, layout->batches)
        place_batch(p, shape);
    DG_EACH (dg_rotor_shape, rotor, layout->rotors) {
        rotor->diagonal = slot_of(p, rotor->shaft, rotor->shaft);
        if (rotor->body != DG_NO_BODY)
            rotor->border = slot_of(p, rotor->shaft, layout->bodies.items[rotor->body].first);
    }
}

static bool analyse(dg_layout *layout, dg_pool *scratch)
{
    dg_peel_meshes(layout, scratch);
    if (layout->coordinates.count - layout->peeled.count > DG_MAX_UNKNOWNS)
        return false;
    dg_order_nodes(layout, condense_batches(layout, scratch), scratch);
    const pattern p = {layout, DG_NEW(scratch, const dg_pivot *, layout->coordinates.count)};
    if (place_nodes(&p) > MAX_UPDATES)
        return false;
    place_all(&p);
    return true;
}

bool dg_layout_finish(dg_layout *layout)
{
    if (layout->coordinates.count > DG_MAX_COORDINATES || layout->meshes.count > DG_MAX_COORDINATES)
        return false;
    dg_pool *scratch = dg_pool_child(layout->pool);
    const bool fits = analyse(layout, scratch);
    dg_pool_free(scratch);
    return fits;
}
