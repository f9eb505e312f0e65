/* Where a vehicle starts on a terrain, whose file may put it anywhere on the map. */
#include "scene/road_keys.h"

#define BESIDE 100.0  /* m from a grid, whose edge goes on: an obstacle is entered from outside */
#define RUN_UP 2000.0 /* m, where it heads for the terrain, or is put there on purpose */
#define STRADDLE 30   /* samples each way from its middle, in which a vehicle's wheels may stand */
#define ROOM 2.0      /* m ahead and behind, on a mesh that a vehicle is moved to */
#define SPACING 0.1   /* m between those */

static bool has_ground(const dg_ground *ground, double x, double y)
{
    dg_touch touch;
    return dg_ground_plumb(ground, NULL, (dg_vec){x, y, INFINITY}, &touch, NULL) &&
           dg_is_found(&touch);
}

/* On all sides of its middle, near it or as on two rails. An edge or a corner will not do. */
static bool stands_on_mesh(const dg_ground *ground, const dg_placement *at)
{
    if (has_ground(ground, at->x - SPACING, at->y - SPACING) &&
        has_ground(ground, at->x + SPACING, at->y + SPACING))
        return true;
    int sides = 0;
    for (int j = -STRADDLE; j <= STRADDLE; j++)
        for (int i = -STRADDLE; i <= STRADDLE; i++)
            if (has_ground(ground, at->x + i * SPACING, at->y + j * SPACING))
                sides |= (i < 0) | (i > 0) << 1 | (j < 0) << 2 | (j > 0) << 3;
    return sides == 15;
}

static double distance_outside(const dg_ground_info *info, const dg_placement *at)
{
    return fmax(fmax(info->min[0] - at->x, at->x - info->max[0]),
                fmax(info->min[1] - at->y, at->y - info->max[1]));
}

/* Whether the terrain is beside it, or straight ahead. */
static bool is_within_reach(const dg_ground_info *info, const dg_placement *at)
{
    const double place[] = {at->x, at->y}, way[] = {cos(at->yaw), sin(at->yaw)};
    double enters = 0, leaves = RUN_UP;
    for (int i = 0; i < 2; i++) {
        const double to_min = info->min[i] - place[i], to_max = info->max[i] - place[i];
        enters = fmax(enters, fmin(to_min / way[i], to_max / way[i]));
        leaves = fmin(leaves, fmax(to_min / way[i], to_max / way[i]));
    }
    return distance_outside(info, at) <= BESIDE || enters <= leaves;
}

/* Beyond a mesh there is no ground, but a vehicle may be thrown at it. */
static bool is_on_terrain(const dg_ground *ground, const dg_placement *at)
{
    const bool is_grid = ground->info.cell[0] > 0, is_thrown = at->has_z && at->speed != 0;
    return ((is_grid || is_thrown) && is_within_reach(&ground->info, at)) ||
           (!is_grid && stands_on_mesh(ground, at));
}

static bool has_room(const dg_ground *ground, const dg_placement *at)
{
    const double x = ROOM * cos(at->yaw), y = ROOM * sin(at->yaw);
    return has_ground(ground, at->x + x, at->y + y) && has_ground(ground, at->x - x, at->y - y);
}

void dg_start_on_terrain(dg_scene_reader *r, const dg_yaml *entry, const char *id, dg_placement *at)
{
    const char *terrain = r->assets.terrain.path;
    const dg_ground_info *info = &r->ground->info;
    if (!terrain || !info->bounded || is_on_terrain(r->ground, at))
        return;
    const dg_yaml *x = dg_yaml_get(entry, "x0"), *y = dg_yaml_get(entry, "y0");
    dg_placement moved = *at;
    moved.x = x ? at->x : (info->min[0] + info->max[0]) / 2;
    moved.y = y ? at->y : (info->min[1] + info->max[1]) / 2;
    const dg_yaml *driver = dg_yaml_get(entry, "driver");
    const bool can_move = is_on_terrain(r->ground, &moved) && has_room(r->ground, &moved);
    const bool has_path = driver && driver->kind == DG_MAPPING && dg_yaml_get(driver, "path");
    if (info->cell[0] > 0 && distance_outside(info, at) <= RUN_UP && (has_path || !can_move)) {
        dg_report(r->ground->notes, entry->where,
                  "'%s' starts %.0f m off %s, on ground that keeps the height of its edge", id,
                  distance_outside(info, at), terrain);
        return;
    }
    if (can_move) {
        dg_report(r->ground->notes, entry->where,
                  "(%.10g, %.10g) is off %s, so '%s' starts at x0: %.10g, y0: %.10g", at->x, at->y,
                  terrain, id, moved.x, moved.y);
        *at = moved;
        return;
    }
    const dg_yaml *given = x ? x : y;
    dg_report(r->errors, given ? given->where : entry->where,
              "'%s' would start at (%.10g, %.10g), where %s has no ground; give x0 and y0 on it, "
              "within x from %.10g to %.10g and y from %.10g to %.10g",
              id, at->x, at->y, terrain, info->min[0], info->max[0], info->min[1], info->max[1]);
}
