/* Finishes a layout: numbers the unknowns, and finds where each element goes in the matrix. */
#include "physics/solver/layout.h"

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

/* The unknowns that each element depends on. NULL if those are so many that the matrix could not be
 * assembled in real time. */
static dg_indices *find_supports(dg_layout *layout, dg_couplings *couplings)
{
    dg_indices *supports = DG_NEW(layout->pool, dg_indices, layout->elements.count + 1);
    int *seen = DG_NEW(layout->pool, int, couplings->size);
    size_t entries = 0;
    for (size_t e = 0; e < layout->elements.count; e++) {
        const dg_shape *shape = &layout->elements.items[e];
        for (int i = 0; i < shape->count; i++)
            add_terms(layout, &supports[e], shape->coordinates[i], seen, (int)e + 1);
        entries += supports[e].count * supports[e].count;
        if (entries > (size_t)8 * DG_MAX_UNKNOWNS * DG_MAX_UNKNOWNS)
            return NULL;
        dg_couple(couplings, supports[e].items, (int)supports[e].count);
    }
    return supports;
}

/* Wheels' travels come first and their spins next, so that a gang has two bands to itself. */
static dg_indices find_leading(dg_layout *layout, int unknown_count)
{
    dg_indices leading = {0};
    int *seen = DG_NEW(layout->pool, int, unknown_count);
    for (int i = 0; i < 2; i++)
        DG_EACH (dg_gang_shape, gang, layout->gangs)
            for (int lane = 0; lane < gang->lanes; lane++)
                add_terms(layout, &leading, gang->own[i][lane], seen, 1);
    return leading;
}

static void renumber(dg_layout *layout, int count, const int *renumbered)
{
    for (int i = 0; i < count; i++)
        DG_PUSH(layout->pool, layout->unknowns);
    DG_EACH (dg_coordinate, coordinate, layout->coordinates) {
        DG_EACH (int, term, coordinate->terms)
            *term = renumbered[*term];
        if (coordinate->unknown >= 0) {
            coordinate->unknown = renumbered[coordinate->unknown];
            layout->unknowns.items[coordinate->unknown] =
                (int)(coordinate - layout->coordinates.items);
        }
    }
}

static void find_slots(dg_layout *layout, dg_shape *shape)
{
    const dg_coordinate *all = layout->coordinates.items;
    const int count = shape->count;
    shape->direct = true;
    for (int i = 0; i < count; i++)
        shape->direct &= all[shape->coordinates[i]].unknown >= 0;
    int *slots = shape->direct ? DG_NEW(layout->pool, int, count *count) : NULL;
    for (int i = 0; slots && i < count * count; i++)
        slots[i] = dg_pattern_slot(&layout->pattern, all[shape->coordinates[i / count]].unknown,
                                   all[shape->coordinates[i % count]].unknown);
    shape->slots = slots;
}

static void find_tiles(dg_layout *layout, dg_shape *shape, dg_indices support,
                       const int *renumbered)
{
    bool used[DG_MAX_UNKNOWNS / 4] = {false};
    DG_EACH (int, unknown, support)
        used[renumbered[*unknown] / 4] = true;
    for (int band = 0; band < layout->pattern.band_count; band++)
        if (used[band])
            *DG_PUSH(layout->pool, shape->bands) = band;
    const int *bands = shape->bands.items;
    const size_t count = shape->bands.count;
    int *tile = DG_NEW(layout->pool, int, count *(count + 1) / 2);
    shape->tiles = tile;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i; j < count; j++)
            *tile++ = dg_pattern_tile(&layout->pattern, bands[i], bands[j]);
}

static void reserve_description(dg_layout *layout, dg_shape *shape)
{
    const int index = (int)(shape - layout->elements.items);
    if (shape->kind == DG_INERTIA || shape->kind == DG_GANGED)
        return;
    *DG_PUSH(layout->pool, layout->singles) = (dg_single){index, shape->kind == DG_FORCES};
    shape->stride = 4 + shape->count;
    shape->rows_at = layout->rows_length;
    layout->rows_length += shape->row_count * shape->stride;
    layout->single_rows += shape->row_count;
    if (shape->kind == DG_FORCES) {
        shape->forces_at = layout->forces_length;
        layout->forces_length += shape->count * (shape->count + 1);
        if (!shape->direct)
            *DG_PUSH(layout->pool, layout->indirect) = index;
    }
}

static void find_direct_gangs(dg_layout *layout)
{
    DG_EACH (dg_gang_shape, gang, layout->gangs) {
        gang->direct = true;
        for (int lane = 0; lane < 4; lane++)
            gang->direct &= layout->elements.items[gang->elements[lane]].direct;
        layout->has_indirect_gang |= !gang->direct;
    }
}

static void find_inertia(dg_layout *layout)
{
    int first = layout->pattern.band_count - 1;
    DG_EACH (dg_shape, shape, layout->elements)
        if (shape->kind == DG_INERTIA && shape->bands.count && *shape->bands.items < first)
            first = *shape->bands.items;
    layout->inertia_from = first < 0 ? 0 : layout->pattern.bands[first].offset;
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
    const dg_indices *supports = find_supports(layout, &couplings);
    if (!supports)
        return false;
    const dg_indices leading = find_leading(layout, count);
    int *renumbered = DG_NEW(layout->pool, int, count);
    layout->pattern =
        dg_pattern_build(layout->pool, &couplings, leading.items, (int)leading.count, renumbered);
    renumber(layout, count, renumbered);
    DG_EACH (dg_shape, shape, layout->elements) {
        find_slots(layout, shape);
        find_tiles(layout, shape, *supports++, renumbered);
        reserve_description(layout, shape);
    }
    find_direct_gangs(layout);
    find_inertia(layout);
    return true;
}
