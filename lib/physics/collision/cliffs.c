/* Cliffs, fences and kerbs in a heightfield. A section or a lattice of samples would miss a cliff
 * that is thin, or take one that is met at a slant to be square on. So near one the heights are cut
 * into triangles, with a true wall at each jump, and met as a mesh is. */
#include "physics/collision/heightfield.h"
#include "physics/collision/triangles.h"

/* Triangles are at most this wide, in metres, unless there would be more than this many a side. */
#define WIDEST_CELL 0.25
#define MOST_CELLS 256
/* A jump is at least this high, and is found to within this, in metres. */
#define LEAST_JUMP 0.02
#define JUMP_PRECISION 1e-6
/* A shorter piece of wall has no direction to speak of, in metres. */
#define LEAST_WALL 1e-3

/* The same lattice serves every search of a query. */
typedef struct lattice {
    dg_sampler *sampler;
    double spacing[2];
} lattice;

/* One search. Points are measured from its centre. */
typedef struct tiling {
    dg_sampler *sampler;
    dg_triangle_search *search;
    dg_triangle4 waiting;
} tiling;

/* One place, at the height of each side. */
typedef struct jump {
    dg_vec before, after;
} jump;

static dg_vec point_at(tiling *t, double x, double y)
{
    const dg_vec center = t->search->center;
    return (dg_vec){x, y, dg_sample_height(t->sampler, center.x + x, center.y + y) - center.z};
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

static void flush(tiling *t)
{
    if (t->waiting.count)
        t->search->visit(t->search, &t->waiting);
    t->waiting.count = 0;
}

static void emit_triangle(tiling *t, const dg_vec corners[3])
{
    for (int k = 0; k < 3; k++)
        if (t->waiting.count)
            dg_set_lane(&t->waiting.corners[k], t->waiting.count, corners[k]);
        else
            t->waiting.corners[k] = dg_splat_vec(corners[k]);
    if (++t->waiting.count == 4)
        flush(t);
}

static void emit_quad(tiling *t, dg_vec a, dg_vec b, dg_vec c, dg_vec d)
{
    emit_triangle(t, (dg_vec[]){a, b, c});
    emit_triangle(t, (dg_vec[]){a, c, d});
}

/* Jumps on two edges cut off the corner between them. */
static void visit_triangle(tiling *t, const dg_vec corners[3])
{
    jump jumps[3];
    bool cut[3] = {false};
    for (int i = 0; i < 3 && !t->sampler->field->is_continuous; i++)
        cut[i] = find_jump(t, corners[i], corners[(i + 1) % 3], &jumps[i]);
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3, last = (i + 2) % 3;
        if (!cut[i] || cut[next] || !cut[last])
            continue;
        const jump out = jumps[i], back = jumps[last];
        emit_triangle(t, (dg_vec[]){corners[i], out.before, back.after});
        emit_quad(t, out.after, corners[next], corners[last], back.before);
        if (dg_hypot(out.after.x - back.after.x, out.after.y - back.after.y) > LEAST_WALL)
            emit_quad(t, out.before, out.after, back.before, back.after);
        return;
    }
    emit_triangle(t, corners);
}

/* The corners go round it, from the south-west to the north-east at [2]. */
static void visit_cell(tiling *t, const dg_vec c[4])
{
    const dg_vec extent = t->search->extent, normal = t->search->half_space.normal;
    const double high = dg_max(dg_max(c[0].z, c[1].z), dg_max(c[2].z, c[3].z));
    const double low = dg_min(dg_min(c[0].z, c[1].z), dg_min(c[2].z, c[3].z));
    const dg_vec peak = {c[normal.x > 0 ? 2 : 0].x, c[normal.y > 0 ? 2 : 0].y,
                         normal.z > 0 ? high : low};
    if (high < -extent.z || low > extent.z || c[0].x > extent.x || c[0].y > extent.y ||
        c[2].x < -extent.x || c[2].y < -extent.y ||
        dg_dot(peak, normal) < t->search->half_space.offset)
        return;
    visit_triangle(t, c);
    visit_triangle(t, (dg_vec[]){c[0], c[2], c[3]});
}

static void search_cells(const void *source, dg_triangle_search *search)
{
    const lattice *l = source;
    const double *origin = l->sampler->field->origin;
    const double center[] = {search->center.x - origin[0], search->center.y - origin[1]};
    const double extent[] = {search->extent.x, search->extent.y};
    double first[2];
    int cells[2];
    for (int k = 0; k < 2; k++) {
        first[k] = floor((center[k] - extent[k]) / l->spacing[k]) * l->spacing[k] - center[k];
        cells[k] = (int)dg_min((extent[k] - first[k]) / l->spacing[k] + 1, MOST_CELLS + 2);
    }
    DG_ASSERT(cells[0] >= 0 && cells[0] <= MOST_CELLS + 2);
    tiling t = {l->sampler, search, {.slope = DG_ANY_SLOPE}};
    dg_vec rows[2][MOST_CELLS + 3];
    for (int j = 0; j <= cells[1]; j++) {
        dg_vec *north = rows[j % 2], *south = rows[1 - j % 2];
        for (int i = 0; i <= cells[0]; i++) {
            north[i] = point_at(&t, first[0] + i * l->spacing[0], first[1] + j * l->spacing[1]);
            if (i && j)
                visit_cell(&t, (dg_vec[]){south[i - 1], south[i], north[i], north[i - 1]});
        }
    }
    flush(&t);
}

/* A whole fraction of the field's own cell, or a whole multiple. */
static double spacing_for(const dg_heightfield *field, int axis, double width)
{
    const double cell = field->cell[axis] > 0 ? field->cell[axis] : dg_min(field->detail, 1);
    const double spacing = cell / ceil(cell / WIDEST_CELL);
    return spacing * ceil(width / (MOST_CELLS * spacing));
}

bool dg_collide_cliffs(const dg_heightfield *field, dg_ground_query *query)
{
    if (!field->has_cliff || !field->has_cliff(field, query))
        return false;
    dg_sampler sampler = {field, 0};
    const dg_vec middle = dg_probe_start(query), region = dg_probe_region(query);
    if (!(middle.z > dg_sample_height(&sampler, middle.x, middle.y)))
        return false;
    const lattice l = {&sampler,
                       {spacing_for(field, 0, 2 * region.x), spacing_for(field, 1, 2 * region.y)}};
    const dg_triangle_source source = {search_cells, &l};
    if (query->probe == DG_WHEEL_PROBE)
        dg_collide_wheel_triangles(source, query);
    else if (query->probe == DG_BOX_PROBE)
        dg_collide_box_triangles(source, query);
    else
        dg_collide_convex_triangles(source, query);
    dg_sampler_finish(&sampler, query);
    return true;
}
