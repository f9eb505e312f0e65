/* What components declare of a layout. */
#include <string.h>

#include "physics/solver/layout.h"

int dg_declare_shaft(dg_layout *layout, const void *owner)
{
    DG_PUSH(layout->pool, layout->coordinates)->owner = owner;
    return (int)layout->coordinates.count - 1;
}

int dg_declare_coordinate(dg_layout *layout)
{
    return dg_declare_shaft(layout, NULL);
}

int dg_declare_scratch(dg_layout *layout, size_t size)
{
    const size_t offset = layout->scratch_size, quad = 4 * sizeof(double);
    layout->scratch_size += (size + quad - 1) / quad * quad;
    return (int)offset;
}

void dg_keep_shaft(dg_layout *layout, int shaft)
{
    layout->coordinates.items[shaft].kept = true;
}

int dg_declare_element(dg_layout *layout, dg_element_kind kind, const int *coordinates, int count,
                       int rows)
{
    int *copy = DG_NEW(layout->pool, int, count);
    memcpy(copy, coordinates, (size_t)count * sizeof *copy);
    *DG_PUSH(layout->pool, layout->elements) = (dg_shape){.kind = kind,
                                                          .count = count,
                                                          .coordinates = copy,
                                                          .row_count = rows,
                                                          .first_row = layout->row_count};
    layout->row_count += rows;
    return (int)layout->elements.count - 1;
}

int dg_declare_gang(dg_layout *layout, void *leader)
{
    DG_PUSH(layout->pool, layout->gangs)->leader = leader;
    return (int)layout->gangs.count - 1;
}

void dg_declare_ganged(dg_layout *layout, int gang, const int *coordinates, int count)
{
    dg_gang_shape *shape = &layout->gangs.items[gang];
    const int first_row = layout->row_count;
    const int element = dg_declare_element(layout, DG_GANGED, coordinates, count, DG_GANG_ROWS);
    shape->size = count;
    shape->body = coordinates[0];
    for (int lane = shape->lanes++; lane < 4; lane++) {
        shape->elements[lane] = element;
        shape->first_rows[lane] = first_row;
        for (int i = 6; i < count; i++)
            shape->own[i - 6][lane] = coordinates[i];
    }
}

void *dg_gang_with_room(const dg_layout *layout, const int *coordinates, int count)
{
    DG_EACH (dg_gang_shape, gang, layout->gangs)
        if (gang->leader && gang->lanes < 4 && gang->size == count && gang->body == coordinates[0])
            return gang->leader;
    return NULL;
}

int dg_declare_body(dg_layout *layout)
{
    int six[6];
    for (int i = 0; i < 6; i++)
        six[i] = dg_declare_coordinate(layout);
    dg_body_shape *body = DG_PUSH(layout->pool, layout->bodies);
    body->first = six[0];
    body->inertia = dg_declare_element(layout, DG_INERTIA, six, 6, 0);
    body->forces = dg_declare_element(layout, DG_FORCES, six, 6, 0);
    return (int)layout->bodies.count - 1;
}

void dg_body_coordinates(const dg_layout *layout, int body, int *coordinates)
{
    for (int i = 0; i < 6; i++)
        coordinates[i] = layout->bodies.items[body].first + i;
}

int dg_declare_mesh(dg_layout *layout, const int *shafts, int count)
{
    dg_mesh *mesh = DG_PUSH(layout->pool, layout->meshes);
    *mesh = (dg_mesh){.count = count, .follower = -1, .element = -1};
    memcpy(mesh->shafts, shafts, (size_t)count * sizeof *shafts);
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

int dg_declare_rotor(dg_layout *layout, int shaft, int body)
{
    const int spin = body == DG_NO_BODY ? 0 : layout->bodies.items[body].first + 3;
    const int coordinates[] = {shaft, spin, spin + 1, spin + 2};
    const int element =
        dg_declare_element(layout, DG_INERTIA, coordinates, body == DG_NO_BODY ? 1 : 4, 0);
    *DG_PUSH(layout->pool, layout->rotors) = (dg_rotor_shape){shaft, body, element};
    return (int)layout->rotors.count - 1;
}

int dg_declare_joint(dg_layout *layout, int parent, int child, int rows)
{
    int coordinates[DG_JOINT_SPEEDS];
    dg_body_coordinates(layout, parent, coordinates);
    dg_body_coordinates(layout, child, coordinates + 6);
    *DG_PUSH(layout->pool, layout->joints) = (dg_joint_shape){.parent = parent, .child = child};
    const int element =
        dg_declare_element(layout, DG_ROWS_ONLY, coordinates, DG_JOINT_SPEEDS, rows);
    layout->elements.items[element].joins = true;
    return element;
}
