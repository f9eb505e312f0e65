/* Cliffs, fences and kerbs in heights. A section or a lattice of samples would miss one that is
 * thin, or take one that is met at a slant to be square on. So near them the heights are cut into
 * triangles, with a true wall at each jump, and met as a mesh is. */
#include "physics/ground/heights.h"
#include "physics/ground/mesh.h"

/* Triangles are at most this wide, in metres, unless there would be more than this many a side. */
#define WIDEST_CELL 0.25
#define MOST_CELLS 256
/* A jump is at least this high, and is found to within this, in metres. */
#define LEAST_JUMP 0.02
#define JUMP_PRECISION 1e-6
/* A shorter piece of wall has no direction to speak of, in metres. */
#define LEAST_WALL 1e-3

/* The same lattice serves every search of a query. Points are measured from the search's centre. */
typedef struct tiling {
    dg_survey survey;
    double spacing[2];
    dg_search *search;
} tiling;

/* One place, at the height of each side. */
typedef struct jump {
    dg_vec before, after;
} jump;

static dg_vec point_at(tiling *t, double x, double y)
{
    const dg_vec center = t->search->center;
    return (dg_vec){x, y, dg_survey_at(&t->survey, center.x + x, center.y + y) - center.z};
}

static bool find_jump(tiling *t, dg_vec a, dg_vec b, jump *found)
{
    while (fabs(b.z - a.z) > LEAST_JUMP) {
        if (fabs(b.x - a.x) + fabs(b.y - a.y) < JUMP_PRECISION) {
            *found = (jump){a, {a.x, a.y, b.z}};
            return true;
        }
        const dg_vec middle = point_at(t, (a.x + b.x) / 2, (a.y + b.y) / 2);
        *(fabs(middle.z - a.z) > fabs(b.z - middle.z) ? &b : &a) = middle;
    }
    return false;
}

static void visit_quad(dg_search *search, dg_vec a, dg_vec b, dg_vec c, dg_vec d)
{
    dg_search_triangle(search, (dg_vec[]){a, b, c});
    dg_search_triangle(search, (dg_vec[]){a, c, d});
}

/* Jumps on two edges cut off the corner between them. */
static void visit_triangle(tiling *t, const dg_vec corners[3])
{
    jump jumps[3];
    bool cut[3] = {false};
    for (int i = 0; i < 3 && !t->survey.heights->is_continuous; i++)
        cut[i] = find_jump(t, corners[i], corners[(i + 1) % 3], &jumps[i]);
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3, last = (i + 2) % 3;
        if (!cut[i] || cut[next] || !cut[last])
            continue;
        const jump out = jumps[i], back = jumps[last];
        dg_search_triangle(t->search, (dg_vec[]){corners[i], out.before, back.after});
        visit_quad(t->search, out.after, corners[next], corners[last], back.before);
        if (dg_hypot(out.after.x - back.after.x, out.after.y - back.after.y) > LEAST_WALL)
            visit_quad(t->search, out.before, out.after, back.before, back.after);
        return;
    }
    dg_search_triangle(t->search, corners);
}

/* The corners go round it, from the south-west to the north-east at [2]. */
static void visit_cell(tiling *t, const dg_vec c[4])
{
    const dg_vec extent = t->search->extent;
    if (dg_max(dg_max(c[0].z, c[1].z), dg_max(c[2].z, c[3].z)) < -extent.z ||
        dg_min(dg_min(c[0].z, c[1].z), dg_min(c[2].z, c[3].z)) > extent.z || c[0].x > extent.x ||
        c[0].y > extent.y || c[2].x < -extent.x || c[2].y < -extent.y)
        return;
    visit_triangle(t, c);
    visit_triangle(t, (dg_vec[]){c[0], c[2], c[3]});
}

static void search_cells(void *source, dg_search *search)
{
    tiling *t = source;
    const double *origin = t->survey.heights->origin;
    const double center[] = {search->center.x - origin[0], search->center.y - origin[1]};
    const double extent[] = {search->extent.x, search->extent.y};
    double first[2];
    int cells[2];
    for (int k = 0; k < 2; k++) {
        first[k] = floor((center[k] - extent[k]) / t->spacing[k]) * t->spacing[k] - center[k];
        cells[k] = (int)dg_min((extent[k] - first[k]) / t->spacing[k] + 1, MOST_CELLS + 2);
    }
    t->search = search;
    dg_vec rows[2][MOST_CELLS + 3];
    for (int j = 0; j <= cells[1]; j++) {
        dg_vec *north = rows[j % 2], *south = rows[1 - j % 2];
        for (int i = 0; i <= cells[0]; i++) {
            north[i] = point_at(t, first[0] + i * t->spacing[0], first[1] + j * t->spacing[1]);
            if (i && j)
                visit_cell(t, (dg_vec[]){south[i - 1], south[i], north[i], north[i - 1]});
        }
    }
}

/* A whole fraction of the heights' own cell, or a whole multiple. */
static double spacing_for(double cell, double width)
{
    const double spacing = cell / ceil(cell / WIDEST_CELL);
    return spacing * ceil(width / (MOST_CELLS * spacing));
}

bool dg_meet_cliffs(const dg_heights *heights, dg_ground_query *query)
{
    tiling t = {.survey = {heights, 0}};
    const dg_vec middle = dg_probe_start(query), region = dg_probe_region(query);
    if (!heights->has_cliff || !heights->has_cliff(&t.survey, query) ||
        !(middle.z > dg_survey_at(&t.survey, middle.x, middle.y)))
        return false;
    t.spacing[0] = spacing_for(heights->cell[0], 2 * region.x);
    t.spacing[1] = spacing_for(heights->cell[1], 2 * region.y);
    const dg_facets facets = {search_cells, &t};
    if (query->probe == DG_WHEEL_PROBE)
        dg_facets_meet_wheel(facets, query);
    else
        dg_facets_meet_box(facets, query);
    dg_survey_end(&t.survey, query);
    return true;
}
