#include "solver/layout.h"

#include <string.h>

int dg_declare_shaft(dg_layout *layout, const void *owner)
{
    DG_PUSH(layout->pool, layout->coordinates)->owner = owner;
    return (int)layout->coordinates.count - 1;
}

int dg_declare_coordinate(dg_layout *layout)
{
    return dg_declare_shaft(layout, NULL);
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
    *DG_PUSH(layout->pool, layout->elements) =
        (dg_shape){.kind = kind, .count = count, .coordinates = copy, .row_count = rows};
    layout->row_count += rows;
    return (int)layout->elements.count - 1;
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
    int coordinates[12];
    dg_body_coordinates(layout, parent, coordinates);
    dg_body_coordinates(layout, child, coordinates + 6);
    *DG_PUSH(layout->pool, layout->joints) = (dg_joint_shape){.parent = parent, .child = child};
    return dg_declare_element(layout, DG_ROWS_ONLY, coordinates, 12, rows);
}

/* Adds a coordinate's terms to a list, once each. `seen` marks the list's members by `stamp`. */
static void add_terms(dg_layout *layout, dg_indices *list, int coordinate, int *seen, int stamp)
{
    DG_EACH (int, term, layout->coordinates.items[coordinate].terms)
        if (seen[*term] != stamp) {
            seen[*term] = stamp;
            *DG_PUSH(layout->pool, *list) = *term;
        }
}

static int number_unknowns(dg_layout *layout)
{
    int count = 0;
    DG_EACH (dg_coordinate, coordinate, layout->coordinates)
        if (coordinate->unknown >= 0) {
            *DG_PUSH(layout->pool, coordinate->terms) = coordinate->unknown = count++;
            layout->shaft_unknowns += coordinate->owner != NULL;
        }
    return count;
}

static void find_terms(dg_layout *layout, int unknown_count)
{
    int *seen = DG_NEW(layout->pool, int, unknown_count);
    for (size_t i = layout->eliminated.count; i-- > 0;) {
        const dg_mesh *mesh = &layout->meshes.items[layout->eliminated.items[i]];
        dg_indices *terms = &layout->coordinates.items[mesh->shafts[mesh->follower]].terms;
        for (int k = 0; k < mesh->count; k++)
            if (k != mesh->follower)
                add_terms(layout, terms, mesh->shafts[k], seen, (int)i + 1);
    }
    DG_EACH (dg_coordinate, coordinate, layout->coordinates) {
        coordinate->first_weight = layout->weight_count;
        layout->weight_count += (int)coordinate->terms.count;
    }
}

/* False if the supports are so wide that the matrix could not be assembled in real time. */
static bool find_supports(dg_layout *layout, dg_couplings *couplings)
{
    size_t slots = 0;
    int *seen = DG_NEW(layout->pool, int, couplings->size), stamp = 0;
    DG_EACH (dg_shape, shape, layout->elements) {
        dg_indices support = {0};
        stamp++;
        shape->direct = true;
        for (int i = 0; i < shape->count; i++) {
            add_terms(layout, &support, shape->coordinates[i], seen, stamp);
            shape->direct &= layout->coordinates.items[shape->coordinates[i]].unknown >= 0;
        }
        shape->support = support.items;
        shape->width = (int)support.count;
        shape->direct &= shape->width == shape->count;
        slots += support.count * support.count;
        if (slots > (size_t)8 * DG_MAX_UNKNOWNS * DG_MAX_UNKNOWNS)
            return false;
        dg_couple(couplings, shape->support, shape->width);
    }
    return true;
}

static void renumber(dg_layout *layout, const int *renumbered)
{
    layout->unknowns = DG_NEW(layout->pool, int, layout->pattern.size);
    DG_EACH (dg_coordinate, coordinate, layout->coordinates) {
        DG_EACH (int, term, coordinate->terms)
            *term = renumbered[*term];
        if (coordinate->unknown >= 0) {
            coordinate->unknown = renumbered[coordinate->unknown];
            layout->unknowns[coordinate->unknown] = (int)(coordinate - layout->coordinates.items);
        }
    }
    DG_EACH (dg_shape, shape, layout->elements)
        for (int i = 0; i < shape->width; i++)
            shape->support[i] = renumbered[shape->support[i]];
}

static void find_slots(dg_layout *layout, dg_shape *shape)
{
    const int width = shape->width;
    shape->slots = DG_NEW(layout->pool, int, (size_t)width *(size_t)width);
    for (int i = 0; i < width; i++)
        for (int j = 0; j < width; j++)
            shape->slots[i * width + j] =
                dg_pattern_slot(&layout->pattern, shape->support[i], shape->support[j]);
}

bool dg_layout_finish(dg_layout *layout)
{
    if (layout->coordinates.count > DG_MAX_COORDINATES || layout->meshes.count > DG_MAX_COORDINATES)
        return false;
    dg_eliminate_meshes(layout);
    const int count = number_unknowns(layout);
    if (count > DG_MAX_UNKNOWNS)
        return false;
    find_terms(layout, count);

    dg_couplings couplings = dg_couplings_new(layout->pool, count);
    if (!find_supports(layout, &couplings))
        return false;
    int *renumbered = DG_NEW(layout->pool, int, count);
    layout->pattern = dg_pattern_build(layout->pool, &couplings, renumbered);
    renumber(layout, renumbered);
    DG_EACH (dg_shape, shape, layout->elements)
        find_slots(layout, shape);
    return true;
}
