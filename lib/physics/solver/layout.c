#include "physics/solver/layout.h"

#include <string.h>

#include "base/assert.h"

static const int *copy_of(dg_layout *layout, const int *coordinates, int count)
{
    for (int i = 0; i < count; i++)
        DG_ASSERT(coordinates[i] >= 0 && coordinates[i] < (int)layout->coordinates.count);
    return memcpy(DG_NEW(layout->pool, int, count), coordinates, (size_t)count * sizeof(int));
}

int dg_declare_shaft(dg_layout *layout, const void *owner)
{
    *DG_PUSH(layout->pool, layout->coordinates) = (dg_coordinate){owner, DG_NO_BODY};
    return (int)layout->coordinates.count - 1;
}

int dg_declare_coordinate(dg_layout *layout)
{
    return dg_declare_shaft(layout, NULL);
}

int dg_declare_body(dg_layout *layout)
{
    const int body = (int)layout->bodies.count;
    int six[6];
    for (int i = 0; i < 6; i++) {
        six[i] = dg_declare_coordinate(layout);
        layout->coordinates.items[six[i]].body = body;
    }
    const dg_body_shape shape = {.first = six[0],
                                 .mass = dg_declare_mass(layout, body),
                                 .element = dg_declare_element(layout, six, 6, 0)};
    *DG_PUSH(layout->pool, layout->bodies) = shape;
    return body;
}

void dg_body_coordinates(const dg_layout *layout, int body, int *coordinates)
{
    for (int i = 0; i < 6; i++)
        coordinates[i] = layout->bodies.items[body].first + i;
}

int dg_declare_mass(dg_layout *layout, int body)
{
    DG_ASSERT(body != DG_NO_BODY);
    *DG_PUSH(layout->pool, layout->masses) = body;
    return (int)layout->masses.count - 1;
}

int dg_declare_point_mass(dg_layout *layout, int body)
{
    DG_ASSERT(body != DG_NO_BODY);
    *DG_PUSH(layout->pool, layout->point_masses) = body;
    return (int)layout->point_masses.count - 1;
}

int dg_declare_rotor(dg_layout *layout, int shaft, int body)
{
    DG_ASSERT(layout->coordinates.items[shaft].owner);
    *DG_PUSH(layout->pool, layout->rotors) = (dg_rotor_shape){.shaft = shaft, .body = body};
    return (int)layout->rotors.count - 1;
}

int dg_declare_mesh(dg_layout *layout, const int *shafts, int count)
{
    const dg_mesh mesh = {count, layout->coefficient_count,
                          .shafts = copy_of(layout, shafts, count)};
    *DG_PUSH(layout->pool, layout->meshes) = mesh;
    layout->coefficient_count += count;
    return (int)layout->meshes.count - 1;
}

int dg_declare_crossing(dg_layout *layout, dg_crossing crossing)
{
    const int mesh = dg_declare_mesh(layout, crossing.shafts, 2);
    dg_crossing *own = layout->meshes.items[mesh].crossing = DG_NEW(layout->pool, dg_crossing, 1);
    *own = crossing;
    own->rotor = -1;
    return mesh;
}

static dg_element *new_element(dg_layout *layout, const int *coordinates, int count, int rows)
{
    dg_element *element = DG_NEW(layout->pool, dg_element, 1);
    *element = (dg_element){count, copy_of(layout, coordinates, count), .row_count = rows};
    return *DG_PUSH(layout->pool, layout->elements) = element;
}

static bool are_whole_bodies(const dg_layout *layout, const int *coordinates, int count)
{
    for (int i = 0; i < count; i++) {
        const int body = layout->coordinates.items[coordinates[i - i % 6]].body;
        if (body == DG_NO_BODY || layout->coordinates.items[coordinates[i]].body != body ||
            coordinates[i] != coordinates[i - i % 6] + i % 6)
            return false;
    }
    return count == 6 || (count == DG_JOINT_SPEEDS && coordinates[0] != coordinates[6]);
}

const dg_element *dg_declare_element(dg_layout *layout, const int *coordinates, int count, int rows)
{
    dg_element *element = new_element(layout, coordinates, count, rows);
    element->on_bodies = are_whole_bodies(layout, coordinates, count);
    element->first_row = layout->row_count;
    element->first_jacobian = layout->jacobian_count;
    layout->row_count += rows;
    layout->single_rows += rows;
    layout->jacobian_count += rows * count;
    return element;
}

const dg_element *dg_declare_joint(dg_layout *layout, int parent, int child, int rows)
{
    int coordinates[DG_JOINT_SPEEDS];
    dg_body_coordinates(layout, parent, coordinates);
    dg_body_coordinates(layout, child, coordinates + 6);
    *DG_PUSH(layout->pool, layout->joints) = (dg_joint_shape){.parent = parent, .child = child};
    return dg_declare_element(layout, coordinates, DG_JOINT_SPEEDS, rows);
}

int dg_declare_batch(dg_layout *layout, int body, int size, int rows)
{
    DG_ASSERT(size == DG_BATCH_SIZE || size == DG_BATCH_SIZE - 1);
    DG_ASSERT(rows <= DG_BATCH_ROWS);
    *DG_PUSH(layout->pool, layout->batches) =
        (dg_batch_shape){.size = size,
                         .row_count = rows,
                         .first_row = layout->row_count,
                         .body = layout->bodies.items[body].first};
    layout->row_count += 4 * rows;
    return (int)layout->batches.count - 1;
}

void dg_declare_lane(dg_layout *layout, int batch, const int *own)
{
    dg_batch_shape *shape = &layout->batches.items[batch];
    DG_ASSERT(shape->lanes < 4);
    int coordinates[DG_BATCH_SIZE] = {shape->body};
    for (int i = 0; i < shape->size - 6; i++)
        for (int lane = shape->lanes; lane < 4; lane++)
            shape->own[i][lane] = coordinates[1 + i] = own[i];
    dg_element *element = new_element(layout, coordinates, shape->size - 5, shape->row_count);
    element->is_lane = true;
    element->first_row = shape->first_row + shape->lanes++;
}

int dg_declare_scratch(dg_layout *layout, size_t size)
{
    const size_t offset = layout->scratch_size, quad = 4 * sizeof(double);
    layout->scratch_size += (size + quad - 1) / quad * quad;
    return (int)offset;
}
