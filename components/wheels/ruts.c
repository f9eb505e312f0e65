/* Wheels in soft ground, and on their way out of it.
 *
 * A wheel carries its own bed, which changes with its load and with the distance that it goes, and
 * never with time. It reads ruts ahead of itself and presses them behind, so it meets its own only
 * when it comes back. */
#include "wheels/stages.h"

/* In m/s: a wheel that is slower than the first heads where it points; slower than the second along
 * its rut, it has come to the end. */
#define AT_REST 1e-3
#define STOPPING 0.02
/* In radii: a piece of rut's usual and least length, and the steps in which a pit is recorded. */
#define STRIDE 1.0
#define SHORT_STRIDE 0.25
#define PIT_STEP 0.02

/* One wheel, at the contact that its bed is under. Vectors are in the world. */
typedef struct site {
    const dg_soil *soil;
    dg_tire_shape tire;
    dg_rutting *rutting; /* NULL on soil that moves, which keeps no ruts */
    dg_vec point, normal, forward, left;
    double along, across; /* over the ground: the hub's speed, and the patch's to the left */
} site;

static dg_tire_shape shape_of(const dg_wheels *w, int i)
{
    return (dg_tire_shape){w->tire.radius[i], w->width[i], w->tire.stiffness[i]};
}

/* Of a patch, but for what its spin adds. A hub that only sways over it goes nowhere. */
static dg_vec velocity_of(const dg_wheels *w, const dg_stance *s, const dg_step *step, int k, int i)
{
    const dg_vec turning = dg_cross(dg_lane(&s->body_spin, i), dg_lane(&s->patches[k].point, i));
    const dg_vec own = dg_add_scaled(dg_add(dg_lane(&s->body_velocity, i), turning), s->rate[i],
                                     dg_lane(&s->guides.tread_line, i));
    return w->on_axles ? dg_add_scaled(own, step->system->speeds[w->opposite[i]],
                                       dg_lane(&s->guides.cross_line, i))
                       : own;
}

static site site_of(const dg_wheels *w, const dg_stance *s, const dg_step *step, int k, int i)
{
    const dg_patches *p = &s->patches[k];
    const dg_vec ground = dg_lane(&p->ground_velocity, i), forward = dg_lane(&p->forward, i);
    const dg_vec left = dg_cross(dg_lane(&p->normal, i), forward);
    return (site){.soil = p->touch.soil[i],
                  .tire = shape_of(w, i),
                  .rutting = dg_dot(ground, ground) > 0 ? NULL : step->rutting,
                  .point = dg_lane(&p->touch.point, i),
                  .normal = dg_lane(&p->touch.normal, i),
                  .forward = dg_from_axes(&s->body->axes, forward),
                  .left = dg_from_axes(&s->body->axes, left),
                  .along = p->speed[i],
                  .across = dg_dot(dg_sub(velocity_of(w, s, step, k, i), ground), left)};
}

static dg_vec in_plane(const site *at, double along, double across)
{
    return dg_add_scaled(dg_scale(at->forward, along), across, at->left);
}

/* What it sweeps along a unit heading, with a patch about one radius long. */
static double swept_width(const site *at, dg_vec heading)
{
    return at->tire.width * fabs(dg_dot(heading, at->forward)) +
           at->tire.radius * fabs(dg_dot(heading, at->left));
}

/* How far ahead it reads: about at the front of its patch. */
static double lead_of(const site *at)
{
    return dg_max(0.5 * at->tire.radius, 0.75 * at->tire.width);
}

/* ---- The rut that it leaves ---- */

static dg_vec start_of_rut(const dg_wheels *w, int i, const site *at)
{
    const double x = w->bed.x[i] - at->point.x, y = w->bed.y[i] - at->point.y;
    const double z = -(at->normal.x * x + at->normal.y * y) / dg_max(at->normal.z, 0.1);
    return (dg_vec){w->bed.x[i], w->bed.y[i], at->point.z + z};
}

static void start_rut(dg_wheels *w, int i, dg_vec point)
{
    w->bed.x[i] = point.x;
    w->bed.y[i] = point.y;
}

/* Up to `end`, if that is at least `stride` radii on. */
static void press_rut(dg_wheels *w, int i, const site *at, dg_vec end, double stride,
                      double pressed)
{
    const dg_vec start = start_of_rut(w, i, at), along = dg_sub(end, start);
    if (dg_length(along) < stride * at->tire.radius)
        return;
    if (pressed > 0)
        dg_press_rut(at->rutting, start, end, swept_width(at, dg_normalized(along)), pressed,
                     w->bed.dug[i]);
    start_rut(w, i, end);
}

/* A wheel that digs on the spot leaves a pit, which ends short of where it reads. */
static void press_pit(const site *at, double pressed, double dug, double dug_before)
{
    const double notch = PIT_STEP * at->tire.radius;
    if (dg_hypot(at->along, at->across) > DG_CRAWL_SPEED ||
        floor(dug / notch) <= floor(dug_before / notch))
        return;
    const dg_vec half = dg_scale(at->forward, lead_of(at) / 2);
    dg_press_rut(at->rutting, dg_sub(at->point, half), dg_add(at->point, half), at->tire.width,
                 pressed, dug);
}

static void extend_rut(dg_wheels *w, const dg_stance *s, const dg_step *step, int k, int i)
{
    const site at = site_of(w, s, step, k, i);
    const dg_vec velocity = in_plane(&at, at.along, at.across);
    const dg_vec rut = dg_sub(at.point, start_of_rut(w, i, &at));
    const bool ends = dg_dot(velocity, rut) < STOPPING * dg_length(rut);
    press_rut(w, i, &at, dg_add_scaled(at.point, step->h, velocity), ends ? SHORT_STRIDE : STRIDE,
              s->patches[k].soil_contacts[i].imprint);
}

/* ---- Its bed ---- */

/* The contact on soil that is most nearly under it, of those that it is in; or -1. */
static int bedded_contact(const dg_wheels *w, const dg_stance *s, int i)
{
    int best = -1;
    double most = -INFINITY;
    for (int k = 0; k < s->patch_count; k++) {
        const dg_contacts *c = &w->contacts[k];
        const double merit = c->world_normal.z[i] + (c->depth[i] > 0 ? 2 : 0);
        if (c->found[i] && s->patches[k].touch.soil[i] && merit > most) {
            best = k;
            most = merit;
        }
    }
    return best;
}

/* It is set down on the highest of what is under it. */
static void lower_bed(dg_wheels *w, int i, const site *at)
{
    dg_rut_section under;
    dg_read_ruts(at->rutting, at->point, at->forward, at->tire.width, &under);
    const dg_bed bed = dg_bed_on(&at->tire, &under);
    w->bed.pressed[i] = dg_max(bed.pressed, w->bed.pressed[i]);
    w->bed.dug[i] = dg_max(bed.dug, w->bed.dug[i]);
    start_rut(w, i, at->point);
}

/* For a time `h`, and forwards if `way` is 1 or backwards if it is -1. Returns the slope. */
static double roll_on(dg_wheels *w, int i, const site *at, int k, double way, double h)
{
    const dg_vec heading =
        dg_normalized(in_plane(at, way * dg_max(fabs(at->along), AT_REST), at->across));
    dg_rut_section ahead;
    dg_read_ruts(at->rutting, dg_add_scaled(at->point, lead_of(at), heading), heading,
                 dg_max(swept_width(at, heading), 1e-6), &ahead);
    const dg_treads *tread = &w->contacts[k].tread;
    const double slip = dg_min(dg_hypot(tread->slip.x[i], tread->slip.y[i]), 1);
    dg_bed bed = {w->bed.pressed[i], w->bed.dug[i]};
    const dg_stride stride = {
        .sinkage = dg_max(w->contacts[k].sinkage[i], bed.pressed + bed.dug),
        .load = tread->load[i],
        .distance = h * dg_hypot(at->along, at->across),
        .slid = tread->load[i] > 0 ? h * (fabs(at->along) * slip + tread->sliding[i]) : 0};
    const double slope = dg_roll_on(at->soil, &at->tire, stride, &ahead, &bed);
    w->bed.pressed[i] = bed.pressed;
    w->bed.dug[i] = bed.dug;
    return slope;
}

/* A slow wheel may go either way within the step, and its own rut is only on one side. */
static void move_bed(dg_wheels *w, dg_stance *s, const site *at, int k, int i, double h)
{
    const bool reverses = at->along < 0, is_slow = fabs(at->along) < DG_CRAWL_SPEED;
    const double way = reverses ? -1 : 1;
    const double other = is_slow ? roll_on(w, i, at, k, -way, 0) : 0;
    const double slope = roll_on(w, i, at, k, way, h);
    for (int each = 0; each < s->patch_count; each++)
        if (w->contacts[each].found[i] && s->patches[each].touch.soil[i]) {
            s->patches[each].slopes[reverses][i] = slope;
            s->patches[each].slopes[!reverses][i] = is_slow ? other : slope;
            s->side.slopes[each][i] = dg_max(slope, other);
        }
}

/* Another contact on soil has as much of the bed as faces its way. */
static void stand_on_bed(dg_wheels *w, dg_stance *s, const site *at, int i)
{
    for (int k = 0; k < s->patch_count; k++) {
        dg_contacts *c = &w->contacts[k];
        dg_patches *p = &s->patches[k];
        if (!c->found[i] || !p->touch.soil[i])
            continue;
        const double share =
            k == s->bedded[i] ? 1 : dg_max(dg_dot(at->normal, dg_lane(&c->world_normal, i)), 0);
        const dg_bed bed = {share * w->bed.pressed[i], share * w->bed.dug[i]};
        p->soil_contacts[i] = dg_soil_contact_of(p->touch.soil[i], &at->tire, bed, c->depth[i]);
        c->sinkage[i] = p->soil_contacts[i].sinkage;
    }
}

static void aim_side(const dg_wheels *w, dg_stance *s, const site *at, int k, int i)
{
    const dg_patches *p = &s->patches[k];
    const dg_contacts *c = &w->contacts[k];
    const dg_vec left = dg_cross(dg_lane(&p->normal, i), dg_lane(&p->forward, i));
    dg_set_lane(&s->side.point, i, dg_lane(&p->point, i));
    dg_set_lane(&s->side.left, i, left);
    s->side.ground_speed[i] = dg_dot(dg_lane(&p->ground_velocity, i), left);
    s->side.speed[i] = dg_hypot(at->along, at->across);
    s->side.drift[i] = fabs(at->across);
    s->side.wall[i] = dg_bulldozing(at->soil, &at->tire, dg_clamp(c->depth[i], 0, c->sinkage[i]));
}

/* ---- The way out ---- */

/* On rigid ground, the depth that was sinkage would suddenly carry far more. It is instead a ramp,
 * which costs the work of lifting the load. */
static void take_ramps(dg_contacts *c, dg_patches *p)
{
    for (int i = 0; i < 4; i++) {
        if (!c->found[i] || !p->touch.soil[i]) {
            c->climb[i] += dg_clamp(c->depth[i] - c->climb[i], 0, c->sinkage[i]);
            c->sinkage[i] = 0;
        }
        c->depth[i] -= c->climb[i];
        p->slopes[0][i] = p->slopes[1][i] = 0;
        p->soil_contacts[i] = (dg_soil_contact){0};
    }
}

static double rise_of(const dg_contacts *c, const dg_patches *p, int lane, double h)
{
    return dg_min(DG_EXIT_SLOPE * h * fabs(p->speed[lane]), c->climb[lane]);
}

double dg_ramp_of(const dg_contacts *c, const dg_patches *p, int lane, double h)
{
    const double speed = p->speed[lane];
    return fabs(speed) < DG_WALKING_SPEED ? 0 : rise_of(c, p, lane, h) / (h * speed);
}

static void add_slow_ramps(const dg_contacts *c, dg_patches *p)
{
    for (int i = 0; i < 4; i++)
        if (c->climb[i] > 0 && fabs(p->speed[i]) < DG_WALKING_SPEED) {
            p->slopes[0][i] += DG_EXIT_SLOPE;
            p->slopes[1][i] += DG_EXIT_SLOPE;
        }
}

static void leave_bed(dg_wheels *w, const dg_stance *s, const dg_step *step, int i)
{
    if (w->contacts[0].found[i] && w->bed.pressed[i] > 0) {
        const site at = site_of(w, s, step, 0, i);
        press_rut(w, i, &at, at.point, SHORT_STRIDE, w->bed.pressed[i]);
    }
    w->bed.pressed[i] = w->bed.dug[i] = 0;
}

/* ---- In a step, and in settling ---- */

static void sink_wheel(dg_wheels *w, dg_stance *s, const dg_step *step, int i)
{
    const int k = s->bedded[i] = bedded_contact(w, s, i);
    if (k < 0) {
        leave_bed(w, s, step, i);
        return;
    }
    const site at = site_of(w, s, step, k, i);
    if (w->bed.pressed[i] + w->bed.dug[i] == 0)
        lower_bed(w, i, &at);
    const double dug = w->bed.dug[i];
    move_bed(w, s, &at, k, i, step->h);
    stand_on_bed(w, s, &at, i);
    w->bed.pressed[i] = s->patches[k].soil_contacts[i].pressed;
    press_pit(&at, s->patches[k].soil_contacts[i].imprint, w->bed.dug[i], dug);
    aim_side(w, s, &at, k, i);
}

void dg_sink(dg_wheels *w, dg_stance *s, const dg_step *step)
{
    /* A wheel that has been clear of the ground has left its bed behind. */
    for (int i = 0; i < w->lanes.count; i++)
        if (w->contacts[0].sinkage[i] + w->contacts[1].sinkage[i] == 0)
            w->bed.pressed[i] = w->bed.dug[i] = 0;
    memset(&s->side, 0, sizeof s->side);
    for (int k = 0; k < s->patch_count; k++)
        take_ramps(&w->contacts[k], &s->patches[k]);
    for (int i = 0; i < w->lanes.count; i++)
        sink_wheel(w, s, step, i);
    for (int k = 0; k < s->patch_count; k++)
        add_slow_ramps(&w->contacts[k], &s->patches[k]);
}

/* The way to equilibrium presses nothing. */
void dg_sink_settling(dg_wheels *w, dg_stance *s, const dg_step *step)
{
    for (int k = 0; k < s->patch_count; k++)
        take_ramps(&w->contacts[k], &s->patches[k]);
    for (int i = 0; i < w->lanes.count; i++)
        if ((s->bedded[i] = bedded_contact(w, s, i)) >= 0) {
            const site at = site_of(w, s, step, s->bedded[i], i);
            lower_bed(w, i, &at);
            stand_on_bed(w, s, &at, i);
        }
}

void dg_leave_ruts(dg_wheels *w, dg_stance *s, const dg_step *step)
{
    DG_ASSERT(s->has_ruts);
    for (int k = 0; k < s->patch_count; k++) {
        dg_contacts *c = &w->contacts[k];
        dg_patches *p = &s->patches[k];
        for (int i = 0; i < w->lanes.count; i++) {
            p->compaction[i] -= dg_ramp_of(c, p, i, step->h) * c->tread.load[i];
            c->climb[i] -= rise_of(c, p, i, step->h);
            if (k == s->bedded[i])
                extend_rut(w, s, step, k, i);
        }
    }
}
