#include "physics/collision/face.h"

/* A cylinder's end is a square once it tilts by this many radians. Corners beside the lowest would
 * hinder it in rolling on its rim. */
#define TILTED 0.02
/* A rim that rises by less than this is level, in metres. */
#define LEVEL 1e-6
/* Half the width of a cylinder's strip, in radii. */
#define STRIP 0.01
/* A corner that is outside an edge by less than this is not cut off, in metres. */
#define SLACK 1e-7
/* The cosine between a face and the normal, below which it is too steep to measure gaps from. */
#define STEEPEST 0.3

static dg_vec in_place(const dg_convex *shape, dg_vec own)
{
    return dg_add(shape->center, dg_from_axes(&shape->axes, own));
}

static void of_box(const dg_convex *box, dg_vec own, dg_face *face)
{
    const double along[] = {own.x, own.y, own.z}, half[] = {box->half.x, box->half.y, box->half.z};
    int axis = fabs(own.x) > fabs(own.y) ? 0 : 1;
    axis = fabs(along[axis]) > fabs(own.z) ? axis : 2;
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const double side = along[axis] < 0 ? -1 : 1;
    double at[3] = {0};
    at[axis] = side;
    face->normal = dg_from_axes(&box->axes, dg_load(at));
    face->id = 2 * (unsigned)axis + (side > 0);
    face->count = 4;
    at[axis] *= half[axis];
    for (int i = 0; i < 4; i++) {
        at[u] = i == 0 || i == 3 ? half[u] : -half[u];
        at[v] = side * (i < 2 ? half[v] : -half[v]);
        face->corners[i] = in_place(box, dg_load(at));
    }
}

void dg_cylinder_end(const dg_convex *cylinder, double side, dg_vec first, int count, dg_face *face)
{
    face->normal = dg_scale(cylinder->axes.z, side);
    face->id = side > 0;
    face->count = count;
    const double c = cos(2 * DG_PI / count), s = side * sin(2 * DG_PI / count);
    dg_vec at = dg_scale(dg_normalized(first), cylinder->half.x);
    for (int i = 0; i < count; i++) {
        face->corners[i] = in_place(cylinder, (dg_vec){at.x, at.y, side * cylinder->half.z});
        at = (dg_vec){c * at.x - s * at.y, s * at.x + c * at.y, 0};
    }
}

/* Its first corner goes furthest along `own`; if none does, it is downhill. */
static void of_end(const dg_convex *cylinder, dg_vec own, dg_face *face)
{
    const double tilt = dg_hypot(own.x, own.y);
    const dg_vec down = {-cylinder->axes.x.z, -cylinder->axes.y.z, 0};
    const dg_vec first = tilt * cylinder->half.x > LEVEL ? (dg_vec){own.x, own.y, 0}
                         : dg_length(down) > TILTED      ? down
                                                         : (dg_vec){1, 0, 0};
    dg_cylinder_end(cylinder, copysign(1, own.z), first, tilt > TILTED ? 4 : DG_RIM_CORNERS, face);
}

static void of_side(const dg_convex *cylinder, dg_vec own, dg_face *face)
{
    face->normal = dg_from_axes(&cylinder->axes, dg_normalized((dg_vec){own.x, own.y, 0}));
    face->aside = dg_scale(dg_cross(cylinder->axes.z, face->normal), STRIP * cylinder->half.x);
    face->id = 2;
    face->count = 2;
    const dg_vec middle = dg_add_scaled(cylinder->center, cylinder->half.x, face->normal);
    face->corners[0] = dg_add_scaled(middle, -cylinder->half.z, cylinder->axes.z);
    face->corners[1] = dg_add_scaled(middle, cylinder->half.z, cylinder->axes.z);
}

/* The best aligned of those that hold its two furthest vertices, which an edge always joins. */
static int hull_face_towards(const dg_hull *hull, dg_vec own)
{
    int top[2] = {0, 0};
    double heights[2] = {-INFINITY, -INFINITY}, best = -INFINITY;
    for (int i = 0; i < hull->vertex_count; i++) {
        const double height = dg_dot(hull->vertices[i], own);
        const int place = height > heights[0] ? 0 : 1;
        if (height <= heights[1])
            continue;
        top[1] = top[0];
        heights[1] = heights[0];
        top[place] = i;
        heights[place] = height;
    }
    const struct dg_hull_face *found = hull->faces;
    for (const struct dg_hull_face *f = found; f < hull->faces + hull->face_count; f++) {
        double score = dg_dot(f->normal, own);
        for (int i = f->first; i < f->first + f->count; i++)
            score += 4 * (hull->corners[i] == top[0]) + 2 * (hull->corners[i] == top[1]);
        if (score > best) {
            best = score;
            found = f;
        }
    }
    return (int)(found - hull->faces);
}

/* Of too many corners, it takes some at even steps. */
void dg_hull_face(const dg_convex *shape, int index, dg_face *face)
{
    const dg_hull *hull = shape->hull;
    const struct dg_hull_face *f = &hull->faces[index];
    face->normal = dg_from_axes(&shape->axes, f->normal);
    face->id = (unsigned)index;
    face->count = f->count < DG_FACE_CORNERS ? f->count : DG_FACE_CORNERS;
    for (int i = 0; i < face->count; i++) {
        const dg_vec vertex = hull->vertices[hull->corners[f->first + i * f->count / face->count]];
        face->corners[i] = in_place(shape, dg_scale(vertex, shape->scale));
    }
}

static void of_plate(const dg_convex *shape, dg_vec own, dg_face *face)
{
    const dg_plate *plate = shape->plate;
    const bool is_back = dg_dot(own, plate->normal) < 0;
    face->normal = dg_from_axes(&shape->axes, dg_scale(plate->normal, is_back ? -1 : 1));
    face->id = is_back;
    face->count = plate->count;
    for (int i = 0; i < face->count; i++)
        face->corners[i] = in_place(shape, plate->corners[is_back ? face->count - 1 - i : i]);
}

void dg_face_towards(const dg_convex *shape, dg_vec direction, dg_face *face)
{
    const dg_vec own = dg_into_axes(&shape->axes, direction);
    if (shape->kind == DG_BOX_SHAPE) {
        of_box(shape, own, face);
    } else if (shape->kind == DG_CYLINDER_SHAPE) {
        (own.z * own.z > 0.5 ? of_end : of_side)(shape, own, face);
    } else if (shape->plate) {
        of_plate(shape, own, face);
    } else if (shape->kind == DG_HULL_SHAPE) {
        dg_hull_face(shape, hull_face_towards(shape->hull, own), face);
    } else {
        face->normal = direction;
        face->id = 0;
        face->count = 1;
        face->corners[0] = dg_add_scaled(shape->center, shape->half.x, direction);
    }
}

/* ---- Overlap ---- */

/* Edges are numbered through both faces, so the two that make a corner name it. */
typedef struct outline {
    int count;
    struct corner {
        dg_vec at;
        unsigned in, out;
    } corners[2 * DG_FACE_CORNERS];
} outline;

/* Keeps the part that is behind the plane of an edge. */
static void cut(const outline *from, dg_vec on, dg_vec outwards, unsigned edge, outline *kept)
{
    kept->count = 0;
    for (int i = 0; i < from->count && kept->count < 2 * DG_FACE_CORNERS - 1; i++) {
        const struct corner *a = &from->corners[i],
                            *b = i + 1 < from->count ? a + 1 : from->corners;
        const double p = dg_dot(dg_sub(a->at, on), outwards),
                     q = dg_dot(dg_sub(b->at, on), outwards);
        if (p <= SLACK)
            kept->corners[kept->count++] = *a;
        if ((p <= SLACK) == (q <= SLACK))
            continue;
        const dg_vec at = dg_add_scaled(a->at, dg_clamp(p / (p - q), 0, 1), dg_sub(b->at, a->at));
        kept->corners[kept->count++] =
            p <= SLACK ? (struct corner){at, a->out, edge} : (struct corner){at, edge, a->out};
    }
}

/* `up` is out of the base. Returns one of the two outlines. */
static const outline *clip(const dg_face faces[2], int base, dg_vec up, outline outlines[2])
{
    const dg_face *f = &faces[base], *other = &faces[1 - base];
    const unsigned first = DG_FACE_CORNERS * (unsigned)(1 - base), n = (unsigned)other->count;
    outlines->count = other->count;
    for (unsigned i = 0; i < n; i++)
        outlines->corners[i] =
            (struct corner){other->corners[i], first + (i + n - 1) % n, first + i};
    dg_vec strip[4];
    for (int i = 0; i < 4 && f->count == 2; i++)
        strip[i] = dg_add_scaled(f->corners[i / 2], i == 1 || i == 2 ? 1 : -1, f->aside);
    const dg_vec *corners = f->count == 2 ? strip : f->corners;
    const int count = f->count == 2 ? 4 : f->count;
    for (int i = 0; i < count; i++) {
        const dg_vec edge = dg_sub(corners[i + 1 < count ? i + 1 : 0], corners[i]);
        const dg_vec outwards = dg_dot(edge, edge) > SLACK * SLACK ? dg_cross(edge, up) : DG_ZERO;
        cut(&outlines[i % 2], corners[i], dg_normalized(outwards),
            (unsigned)(DG_FACE_CORNERS * base + i), &outlines[1 - i % 2]);
    }
    return &outlines[count % 2];
}

/* The base is the face that is squarer to the normal, or on a tie the one with more to stand on. */
static double fitness(const dg_face *face, dg_vec up)
{
    return face->count == 1 ? 0 : dg_dot(face->normal, up) - (face->count == 2 ? 1e-9 : 0);
}

int dg_overlap_faces(const dg_face faces[2], dg_vec normal, dg_spot *spots)
{
    const dg_vec ups[] = {dg_scale(normal, -1), normal};
    const int base = fitness(&faces[0], ups[0]) > fitness(&faces[1], ups[1]) + 1e-12 ? 0 : 1;
    const dg_face *f = &faces[base];
    if (!(fitness(f, ups[base]) > STEEPEST))
        return 0;
    outline outlines[2];
    const outline *o = clip(faces, base, ups[base], outlines);
    for (int i = 0; i < o->count; i++) {
        const struct corner *c = &o->corners[i];
        const dg_vec arm = dg_sub(c->at, f->corners[0]);
        const double gap = dg_dot(arm, f->normal) / dg_dot(ups[base], f->normal);
        dg_vec point = base ? c->at : dg_add_scaled(c->at, gap, normal);
        if (f->count == 2)
            point =
                dg_add_scaled(point, -dg_dot(arm, f->aside) / dg_dot(f->aside, f->aside), f->aside);
        const unsigned edges = c->in < c->out ? c->in << 6 | c->out : c->out << 6 | c->in;
        spots[i] = (dg_spot){point, normal, gap, faces[0].id << 21 | faces[1].id << 12 | edges};
    }
    return o->count;
}
