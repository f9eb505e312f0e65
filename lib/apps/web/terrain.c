#include "apps/web/terrain.h"

#include <math.h>
#include <stdlib.h>

#define CELLS 32
#define SIDE (CELLS + 3) /* samples, with a border for the normals */
#define RESOLUTION 1e-3  /* m */
/* A tile whose samples bend by less than this, in metres, has nothing more to show; unless it is
 * so large that something may hide between them. */
#define SMOOTH 4e-3
#define TRUSTED_SIZE 32
#define MAX_SAMPLED 12000 /* tiles of one size */

static double bend_of(const double *heights)
{
    double bend = 0;
    for (int i = SIDE; i < SIDE * (SIDE - 1); i++) {
        const double *h = &heights[i];
        if (i % SIDE == 0 || i % SIDE == SIDE - 1)
            continue;
        if (isnan(h[0]) != isnan(h[-1]) || isnan(h[0]) != isnan(h[-SIDE]))
            return INFINITY; /* the edge of the ground */
        bend = fmax(bend, fmax(fabs(h[-1] - 2 * h[0] + h[1]), fabs(h[-SIDE] - 2 * h[0] + h[SIDE])));
    }
    return bend;
}

json_t *web_sample_tile(const dg_ground *ground, web_tile tile)
{
    double heights[SIDE * SIDE];
    const double cell = (double)tile.size / CELLS;
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++) {
            dg_touch touch;
            bool found = false;
            dg_ground_sample(ground, (double)tile.column * tile.size + (i - 1) * cell,
                             (double)tile.row * tile.size + (j - 1) * cell, INFINITY, &touch,
                             &found, NULL);
            heights[j * SIDE + i] = found ? touch.point[2] : NAN;
        }
    const bool split = tile.size > WEB_SMALLEST_TILE &&
                       !g_str_equal(dg_ground_describe(ground)->kind, "plane") &&
                       (tile.size > TRUSTED_SIZE || bend_of(heights) > SMOOTH);
    return json_pack("{s[iii] sb so}", "at", tile.size, tile.column, tile.row, "split", split,
                     "heights", web_pack(heights, G_N_ELEMENTS(heights), 1, RESOLUTION));
}

/* ---- Tiles along a path ---- */

static int by_place(const void *a, const void *b)
{
    const web_tile *p = a, *q = b;
    return p->row != q->row ? (p->row > q->row) - (p->row < q->row)
                            : (p->column > q->column) - (p->column < q->column);
}

/* Those of one size that hold a place, and their neighbours: sorted, and each once. */
static GArray *tiles_around(cli_pool *pool, const GArray *places, int size)
{
    GArray *all = CLI_ARRAY(pool, web_tile), *unique = CLI_ARRAY(pool, web_tile);
    web_tile last = {0};
    CLI_EACH (web_place, place, places) {
        if (!(fabs(place->x) + fabs(place->y) < 1e9))
            continue;
        const web_tile at = {size, (int)floor(place->x / size), (int)floor(place->y / size)};
        for (int k = 0; k < 9 && (!last.size || by_place(&at, &last)); k++)
            *CLI_PUSH(all, web_tile) = (web_tile){size, at.column + k % 3 - 1, at.row + k / 3 - 1};
        last = at;
    }
    g_array_sort(all, by_place);
    CLI_EACH (web_tile, tile, all)
        if (!unique->len || by_place(tile, tile - 1))
            *CLI_PUSH(unique, web_tile) = *tile;
    return unique;
}

/* The quarters of those that are among the sorted `near`. */
static GArray *quarters_of(cli_pool *pool, GArray *parents, GArray *near)
{
    GArray *quarters = CLI_ARRAY(pool, web_tile);
    CLI_EACH (web_tile, p, parents)
        if (g_array_binary_search(near, p, by_place, NULL))
            for (int k = 0; k < 4; k++)
                *CLI_PUSH(quarters, web_tile) =
                    (web_tile){p->size / 2, 2 * p->column + k % 2, 2 * p->row + k / 2};
    return quarters;
}

json_t *web_sample_around(cli_pool *pool, const dg_ground *ground, const GArray *places,
                          size_t budget)
{
    json_t *kept = json_array();
    GArray *level = tiles_around(pool, places, WEB_LARGEST_TILE);
    for (int size = WEB_LARGEST_TILE; level->len && level->len <= MAX_SAMPLED; size /= 2) {
        json_t *sampled = json_array();
        GArray *parents = CLI_ARRAY(pool, web_tile);
        CLI_EACH (web_tile, tile, level) {
            json_t *json = web_sample_tile(ground, *tile);
            if (json_is_true(json_object_get(json, "split")))
                *CLI_PUSH(parents, web_tile) = *tile;
            json_array_append_new(sampled, json);
        }
        const size_t cost = web_deflate(pool, web_dump(pool, sampled)).size;
        if (cost > budget)
            break;
        budget -= cost;
        json_array_extend(kept, sampled);
        level = quarters_of(pool, parents, tiles_around(pool, places, size));
    }
    return kept;
}

/* ---- The rest of a ground ---- */

/* Sand, clay or snow: the one that a soil is most like, for its colour. */
static const char *soil_name(const dg_soil *soil)
{
    static const char *const names[] = {"sand", "clay", "snow"};
    const char *best = "rigid";
    double least = INFINITY;
    for (size_t i = 0; soil && i < G_N_ELEMENTS(names); i++) {
        const dg_soil *known = dg_soil_named(names[i]);
        const double distance =
            fabs(known->n - soil->n) + fabs(known->friction_angle - soil->friction_angle);
        best = distance < least ? names[i] : best;
        least = MIN(least, distance);
    }
    return best;
}

static json_t *describe_areas(const dg_ground *ground)
{
    json_t *areas = json_array();
    dg_ground_area area = {.size = sizeof area};
    for (size_t i = 0; dg_ground_get_area(ground, i, &area); i++)
        json_array_append_new(areas, json_pack("{so so sf ss}", "x", web_numbers(area.x, 2), "y",
                                               web_numbers(area.y, 2), "mu", area.friction,
                                               "material", soil_name(area.soil)));
    return areas;
}

static json_t *describe_notes(cli_pool *pool, const dg_ground *ground)
{
    json_t *notes = json_array();
    CLI_ENUMERATE (note, dg_ground_note, ground)
        json_array_append_new(notes, cli_json_text(pool, note->message));
    return notes;
}

/* Nine series: x, y and z of each corner. */
static json_t *describe_triangles(cli_pool *pool, const dg_ground *ground, size_t most)
{
    double corners[3][3];
    if (!dg_ground_get_triangle(ground, 0, corners) ||
        dg_ground_get_triangle(ground, most, corners))
        return json_null();
    double *numbers = CLI_NEW(pool, double, 9 * most);
    size_t count = 0;
    for (; dg_ground_get_triangle(ground, count, corners); count++)
        memcpy(numbers + 9 * count, corners, sizeof corners);
    json_t *series = json_array();
    for (int k = 0; k < 9; k++)
        json_array_append_new(series, web_pack(numbers + k, count, 9, RESOLUTION));
    return series;
}

/* The normals at two of its points meet on its axis. */
static json_t *describe_loop(const dg_ground *ground, double x_inside)
{
    dg_touch at[2];
    bool found[2] = {false, false};
    dg_ground_sample(ground, x_inside, 0, INFINITY, &at[0], &found[0], NULL);
    dg_ground_sample(ground, x_inside + copysign(1e-3, at[0].normal[0]), 0, INFINITY, &at[1],
                     &found[1], NULL);
    if (!found[0] || !found[1])
        return json_null();
    const double radius = (at[1].point[0] - at[0].point[0]) / (at[0].normal[0] - at[1].normal[0]);
    return json_pack("{sf sf sf}", "x", at[0].point[0] + radius * at[0].normal[0], "z",
                     at[0].point[2] + radius * at[0].normal[2], "radius", radius);
}

json_t *web_describe_ground(cli_pool *pool, const dg_scene *scene, size_t max_triangles)
{
    const dg_ground *ground = dg_scene_ground(scene);
    const char *kind = dg_ground_describe(ground)->kind;
    const dg_entrant *first = dg_scene_entrant(scene, 0);
    double start[3] = {0};
    dg_get_numbers(first->vehicle, cli_field(cli_component(first->model, "chassis"), "pose"), start,
                   G_N_ELEMENTS(start), NULL);
    return json_pack("{ss so so so so so}", "kind", kind, "notes", describe_notes(pool, ground),
                     "start", web_numbers(start, 3), "areas", describe_areas(ground), "triangles",
                     describe_triangles(pool, ground, max_triangles), "loop",
                     g_str_equal(kind, "loop") ? describe_loop(ground, start[0]) : json_null());
}
