/* The ground as the page draws it: its own triangles, a cylinder, or a quadtree of tiles that are
 * sampled from it. page/world/terrain.ts is the other half. */
#ifndef DG_APPS_WEB_TERRAIN_H
#define DG_APPS_WEB_TERRAIN_H

#include "apps/web/channels.h"
#include "apps/web/json.h"

#define WEB_LARGEST_TILE 1024 /* m */
#define WEB_SMALLEST_TILE 4

typedef struct web_place {
    double x, y;
} web_place;

/* The square from (column, row) * size. */
typedef struct web_tile {
    int size, column, row;
} web_tile;

/* A mesh of more than `max_triangles` is left to be drawn in tiles. */
json_t *web_describe_ground(cli_pool *pool, const dg_scene *scene, size_t max_triangles);
/* Its heights, and whether its quarters would show more ("split"). */
json_t *web_sample_tile(const dg_ground *ground, web_tile tile);
/* The tiles around an array of web_place, as fine as they can be within `budget` bytes once
 * deflated. */
json_t *web_sample_around(cli_pool *pool, const dg_ground *ground, const GArray *places,
                          size_t budget);

#endif
