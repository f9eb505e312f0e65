/* What follows from a track's parameters: where its wheels are, and the inertia of its band. */
#include "tracks/stages.h"

#define OUT_OF_PLANE 1e-3 /* m */
/* The band may bend the wrong way under a road wheel by this much at zero travel, in radians. */
#define HOLLOW 0.25
/* An end stands on the ground if it is less than this above its road wheel, in that one's radii. */
#define GROUNDED 0.1

typedef struct circle {
    dg_vec at;
    double radius;
} circle;

static size_t road_wheel_count(const dg_track *t)
{
    return t->road_wheels->count / 3;
}

static int sprocket_place(const dg_track *t)
{
    return t->sprocket.x > t->idler.x ? 0 : (int)road_wheel_count(t) + 1;
}

static bool is_end(const dg_track *t, int i)
{
    return i == 0 || i > (int)road_wheel_count(t);
}

/* Within the band. */
static circle wheel_at(const dg_track *t, int i)
{
    if (!is_end(t, i))
        return (circle){dg_load(t->road_wheels->numbers + (ptrdiff_t)3 * (i - 1)),
                        t->road_wheel_radius};
    return i == sprocket_place(t) ? (circle){t->sprocket, t->sprocket_radius}
                                  : (circle){t->idler, t->idler_radius};
}

/* The direction in which the band leaves a wheel, to go round by the lower run. */
static dg_vec leaving(const dg_track *t, int i)
{
    const int count = (int)road_wheel_count(t) + 2;
    const circle from = wheel_at(t, i % count), to = wheel_at(t, (i + 1) % count);
    const dg_straights straight =
        dg_straights_between(dg_splat(to.at.x - from.at.x), dg_splat(to.at.z - from.at.z),
                             dg_splat(to.radius - from.radius));
    return (dg_vec){straight.x[0], 0, straight.z[0]};
}

static dg_vec arriving(const dg_track *t, int i)
{
    return leaving(t, i + (int)road_wheel_count(t) + 1);
}

/* The angle of a wheel that the band covers. */
static double wrap_of(const dg_track *t, int i)
{
    const dg_vec in = arriving(t, i), out = leaving(t, i);
    return dg_unwrapped(atan2(dg_cross(in, out).y, dg_dot(in, out)), is_end(t, i) ? DG_PI : 0);
}

/* ---- Checking ---- */

static void name_wheel(const dg_track *t, int i, dg_writer *fault)
{
    if (is_end(t, i))
        dg_write(fault, "the %s", i == sprocket_place(t) ? "sprocket" : "idler");
    else
        dg_write(fault, "road wheel %d", i);
}

static bool check_plane(const dg_track *t, int i, dg_writer *fault)
{
    const double y = wheel_at(t, i).at.y;
    if (fabs(y - t->sprocket.y) <= OUT_OF_PLANE)
        return true;
    dg_write(fault, "its wheels do not lie in one plane: ");
    name_wheel(t, i, fault);
    dg_write(fault, " is at y = %g, and the sprocket at y = %g; to turn the track, use transform",
             y, t->sprocket.y);
    return false;
}

/* Wheels may overlap, as interleaved ones do, but the band must run rearwards between them. */
static bool check_order(const dg_track *t, int i, dg_writer *fault)
{
    if (i == 0)
        return true;
    const circle ahead = wheel_at(t, i - 1), own = wheel_at(t, i);
    const double limit = ahead.at.x - fabs(own.radius - ahead.radius) - OUT_OF_PLANE;
    if (own.at.x < limit)
        return true;
    name_wheel(t, i, fault);
    dg_write(fault, " is at x = %g; expected it behind ", own.at.x);
    name_wheel(t, i - 1, fault);
    dg_write(
        fault,
        ", below x = %g. Road wheels go from front to back, between the sprocket and the idler",
        limit);
    return false;
}

static bool check_wrap(const dg_track *t, int i, dg_writer *fault)
{
    if (wrap_of(t, i) > -HOLLOW)
        return true;
    name_wheel(t, i, fault);
    dg_write(
        fault,
        " is at z = %g, so far above its neighbours that a taut band would not reach it; lower "
        "it, or raise them",
        wheel_at(t, i).at.z);
    return false;
}

void dg_track_check(const void *self, dg_writer *fault)
{
    const dg_track *t = self;
    const size_t count = road_wheel_count(t);
    if (t->road_wheels->count % 3 || count < 2 || count > DG_MOST_ROAD_WHEELS) {
        dg_write(fault, "road_wheels has %zu numbers; expected x y z for each of 2 to %d wheels",
                 t->road_wheels->count, DG_MOST_ROAD_WHEELS);
        return;
    }
    if (t->count && (int)count != t->count - 2) {
        dg_write(fault,
                 "road_wheels is set to %zu wheels, but the graph has %d; add or remove wheels in "
                 "the graph",
                 count, t->count - 2);
        return;
    }
    bool (*const checks[])(const dg_track *, int, dg_writer *) = {check_plane, check_order,
                                                                  check_wrap};
    for (size_t k = 0; k < DG_COUNT(checks); k++)
        for (int i = 0; i < (int)count + 2; i++)
            if (!checks[k](t, i, fault))
                return;
}

/* ---- Tuning ---- */

static void place_wheels(dg_track *t)
{
    const dg_pose frame = dg_pose_times(t->placement, t->transform);
    t->frame = (dg_pose){dg_pose_apply(frame, (dg_vec){0, t->sprocket.y, 0}),
                         dg_quat_normalized(frame.rotation)};
    t->axes = dg_axes_of(t->frame.rotation);
    t->sprocket_at = sprocket_place(t);
    for (int i = 0; i < DG_WHEEL_SLOTS; i++) {
        const circle wheel = wheel_at(t, i < t->count ? i : t->count - 1);
        t->wheel_x[i] = wheel.at.x;
        t->wheel_z[i] = wheel.at.z;
        t->radii[i] = wheel.radius + t->thickness;
        if (is_end(t, i)) /* a snapshot may be of a track that had more road wheels */
            t->travel[i] = 0;
    }
    t->rest_length = 0;
    for (int b = 0; b < t->bogie_count; b++)
        t->rest_length += dg_lower_run(t, b, t->wheel_z, &(dg_straights){{0}, {0}, {0}});
}

static int grounded(const dg_track *t, int end, int road_wheel)
{
    const double rise =
        t->wheel_z[end] - t->radii[end] - (t->wheel_z[road_wheel] - t->radii[road_wheel]);
    return rise < GROUNDED * t->radii[road_wheel] ? end : road_wheel;
}

/* The band at zero travel, in the track's frame. As a mass it has a kilogram in each metre. */
typedef struct loop {
    dg_mass mass;
    double area;
} loop;

/* Where a band that runs along `way` is on a wheel. */
static dg_vec tangent_point(circle wheel, dg_vec way)
{
    return (dg_vec){wheel.at.x - wheel.radius * way.z, 0, wheel.at.z + wheel.radius * way.x};
}

/* Each straight is a rod, and each arc is spread round its wheel. */
static loop loop_of(const dg_track *t)
{
    loop l = {0};
    for (int i = 0; i < t->count; i++) {
        const circle wheel = wheel_at(t, i);
        const dg_vec on = tangent_point(wheel, arriving(t, i));
        const dg_vec off = tangent_point(wheel, leaving(t, i));
        const dg_vec next = tangent_point(wheel_at(t, (i + 1) % t->count), leaving(t, i));
        const dg_vec d = dg_sub(next, off);
        const double wrap = wrap_of(t, i), arc = wheel.radius * dg_max(wrap, 0);
        const double length = dg_length(d), squared = wheel.radius * wheel.radius;
        const dg_mass rod = {length,
                             dg_add_scaled(off, 0.5, d),
                             dg_scale((dg_vec){d.z * d.z, length * length, d.x * d.x}, length / 12),
                             {0, -d.x * d.z * length / 12, 0}};
        const dg_mass ring = {arc,
                              {wheel.at.x, 0, wheel.at.z},
                              dg_scale((dg_vec){1, 2, 1}, arc * squared / 2),
                              DG_ZERO};
        l.mass = dg_join_masses(dg_join_masses(l.mass, rod), ring);
        l.area += (dg_cross(on, off).y + dg_cross(off, next).y + squared * (wrap - sin(wrap))) / 2;
    }
    return l;
}

/* From the track's frame to the body's. It has no products about y. */
static dg_mass on_body(const dg_track *t, dg_mass m)
{
    const dg_axes *a = &t->axes;
    const dg_vec columns[] = {dg_add_scaled(dg_scale(a->x, m.moments.x), m.products.y, a->z),
                              dg_scale(a->y, m.moments.y),
                              dg_add_scaled(dg_scale(a->z, m.moments.z), m.products.y, a->x)};
    const dg_axes half = {columns[0], columns[1], columns[2]};
    const dg_vec x = dg_from_axes(&half, (dg_vec){a->x.x, a->y.x, a->z.x});
    const dg_vec y = dg_from_axes(&half, (dg_vec){a->x.y, a->y.y, a->z.y});
    const dg_vec z = dg_from_axes(&half, (dg_vec){a->x.z, a->y.z, a->z.z});
    return (dg_mass){m.mass, dg_pose_apply(t->frame, m.at), {x.x, y.y, z.z}, {x.y, x.z, y.z}};
}

/* A band that runs at u has no momentum of its own, but the energy m u^2 / 2 and the angular
 * momentum 2 A u m / L, where A is the area within it. The bogies put that coupling into the body's
 * inertia too, so it is left out of the band's. */
static void weigh(dg_track *t, dg_system *system)
{
    const loop l = loop_of(t);
    const double density = t->band_mass / l.mass.mass, r = t->sprocket_radius;
    const double across = t->band_mass * t->width * t->width / 12;
    t->length = l.mass.mass;
    t->inertia = t->band_mass * r * r;
    t->coupling = 2 * l.area * density * r;
    const dg_mass band = {
        t->band_mass, l.mass.at,
        dg_add_scaled((dg_vec){across, -t->coupling, across}, density, l.mass.moments),
        dg_scale(l.mass.products, density)};
    for (int i = 0; i < t->count; i++) {
        const double ratio = r / wheel_at(t, i).radius;
        t->inertia += t->wheel_inertia * ratio * ratio;
        t->coupling += t->wheel_inertia * ratio;
    }
    dg_set_mass(system, t->fixed_mass, on_body(t, band));
    dg_set_rotor(system, t->rotor, (dg_rotor){.inertia = t->inertia, .axis = t->axes.y});
}

void dg_track_tune(void *self, dg_system *system)
{
    dg_track *t = self;
    DG_ASSERT(t->count == (int)road_wheel_count(t) + 2);
    place_wheels(t);
    t->ends[0] = grounded(t, 0, 1);
    t->ends[1] = grounded(t, t->count - 1, t->count - 2);
    t->patch_length =
        (t->wheel_x[t->ends[0]] - t->wheel_x[t->ends[1]]) / (t->ends[1] - t->ends[0] + 1);
    weigh(t, system);
}
