/* A track on soft ground, after Bekker. Each wheel presses its share of the run into the soil as a
 * plate, which carries N = b l k z^n with k = kc / b + kphi. Soil that has been pressed before does
 * not yield until the load passes that. */
#include "tracks/stages.h"

#define MAX_ITERATIONS 20
/* Shares of a wheel's radius: it sinks no deeper than the first, and the soil's stiffness is taken
 * no shallower than the second. */
#define MAX_SINKAGE 0.7
#define SHALLOW 0.01
/* The damping of soil, over its stiffness, in seconds. */
#define SOIL_LAG 0.05
/* In widths: a piece of rut, and how far behind the last wheel it ends, so that none runs in it. */
#define RUT_PIECE 1.5
#define TRAILING 0.5

/* A wheel's plate, in series with its pad. */
typedef struct plate {
    const dg_soil *soil;
    double modulus, firmness; /* k, and b l k */
    double pad, deepest;
} plate;

static plate plate_of(const dg_track *t, const dg_soil *soil, int wheel)
{
    if (!soil)
        return (plate){0};
    const double modulus = soil->kc / t->width + soil->kphi;
    return (plate){soil, modulus, modulus * t->width * t->patch_length, t->pad_stiffness,
                   dg_min(soil->depth, MAX_SINKAGE * t->radii[wheel])};
}

static double sinkage_under(const plate *p, double load)
{
    return p->soil ? dg_min(pow(load / p->firmness, 1 / p->soil->n), p->deepest) : 0;
}

/* In fresh soil. The logarithm of the depth is convex in that of the load, so Newton's method comes
 * straight down from a load that is too great. */
static double sinkage_at(const plate *p, double depth)
{
    if (!(depth > 1e-9))
        return 0;
    const double n = p->soil->n;
    double load = dg_min(p->pad * depth, p->firmness * pow(depth, n));
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        const double flattening = load / p->pad, sinkage = pow(load / p->firmness, 1 / n);
        const double whole = flattening + sinkage;
        load *= pow(depth / whole, whole / (flattening + sinkage / n));
        if (whole < depth * (1 + 1e-5))
            break;
    }
    return dg_min(depth - load / p->pad, p->deepest);
}

/* What the soil has come to under one wheel. */
typedef struct hollow {
    double sinkage; /* that fresh soil would have */
    double surface; /* how far down the soil is, in all */
    dg_quad pressed;
} hollow;

static dg_vec in_world(const dg_track_stance *s, dg_vec point)
{
    return dg_add(s->body->position, dg_from_axes(&s->body->axes, point));
}

static bool is_at_rest(const dg_band_patches *p, int lane)
{
    return dg_length(dg_lane(&p->touch.velocity, lane)) == 0;
}

/* Each strip of its width bears for itself. */
static hollow bear(const dg_track *t, const dg_track_stance *s, const dg_step *step,
                   const plate *own, dg_band_patches *p, int i)
{
    dg_rut_section rut;
    dg_read_ruts(is_at_rest(p, i) ? step->rutting : NULL, in_world(s, dg_lane(&p->point, i)),
                 dg_from_axes(&s->body->axes, t->axes.x), t->width, &rut);
    const dg_quad before = dg_at_most(DG_QUAD(rut.pressed), own->deepest);
    const double dug = dg_min(dg_quad_sum(DG_QUAD(rut.dug)) / DG_STRIPS, own->deepest / 4);
    const double depth = p->depth[i] - dug, sinkage = sinkage_at(own, depth), n = own->soil->n;
    const dg_quad surface = dg_at_least(before, sinkage);
    const double highest = dg_min(dg_min(surface[0], surface[1]), dg_min(surface[2], surface[3]));
    const double shallow = dg_max(sinkage, SHALLOW * t->radii[1]);
    const double soft = 1 / (1 / own->pad + 1 / (n * own->firmness * pow(shallow, n - 1)));
    const dg_mask yields = (before <= sinkage) & (dg_splat(sinkage) < own->deepest);
    const dg_mask bears = (surface < depth) | (surface == highest);
    const dg_quad stiffness = dg_pick(yields, dg_splat(soft), dg_keep(bears, dg_splat(own->pad)));

    p->spring.flattening[i] = depth - highest;
    p->rim_gap[i] += dug + highest;
    p->spring.load[i] = own->pad * dg_quad_sum(dg_at_least(depth - surface, 0)) / DG_STRIPS;
    p->spring.stiffness[i] = dg_quad_sum(stiffness) / DG_STRIPS;
    p->spring.damping[i] = SOIL_LAG * soft;
    p->spring.soft[i] = -1;
    return (hollow){sinkage, dug + highest, before};
}

/* Where the ground turns firmer, the same depth would suddenly carry far more. The excess is
 * instead a ramp, which costs the work of lifting the load. */
static void meet_firmer(dg_bogie *bogie, dg_bogie_stance *own, const plate *now, int i)
{
    if (now->modulus != bogie->modulus[i] && bogie->modulus[i] > 0) {
        const double excess =
            dg_max(bogie->sinkage[i] - sinkage_under(now, bogie->contacts[0].tread.load[i]), 0);
        bogie->climb[i] += excess;
        DG_EACH_LANE (k, own->contacts & 3) {
            dg_band_patches *p = &own->patches[k];
            p->depth[i] -= excess;
            p->rim_gap[i] += excess;
            p->spring.flattening[i] = p->depth[i];
            p->spring.load[i] = p->spring.stiffness[i] * p->depth[i];
        }
    }
    bogie->modulus[i] = now->modulus;
}

/* Of all the wheels: the deepest that fresh soil would sink, and the rut ahead of each end. */
typedef struct furrow {
    plate plate;
    double sinkage, load;
    dg_quad pressed[2];
    bool is_begun;
} furrow;

static void sink_wheel(dg_track *t, dg_track_stance *s, const dg_step *step, int wheel, furrow *f)
{
    const int i = wheel % DG_LANES;
    dg_bogie *bogie = &t->bogies[wheel / DG_LANES];
    dg_bogie_stance *own = &s->bogies[wheel / DG_LANES];
    const dg_band_touches *first = &own->patches[0].touch;
    const plate nearest = plate_of(t, first->found[i] ? first->soil[i] : NULL, wheel);
    meet_firmer(bogie, own, &nearest, i);
    bogie->sinkage[i] = 0;
    DG_EACH_LANE (k, own->contacts) {
        dg_band_patches *p = &own->patches[k];
        const dg_soil *soil = p->touch.found[i] ? p->touch.soil[i] : NULL;
        if (!soil)
            continue;
        p->on_soil |= 1U << i;
        p->soil_contacts[i] = (dg_soil_contact){
            .cohesion = k < DG_DENT_AHEAD ? soil->cohesion * t->width * t->patch_length : 0,
            .friction = tan(soil->friction_angle),
            .shear_length = t->patch_length * (t->ends[1] - t->ends[0] + 1) / soil->shear_modulus};
        if (k >= DG_DENT_AHEAD)
            continue;
        const plate under = plate_of(t, soil, wheel);
        const hollow h = bear(t, s, step, &under, p, i);
        if (p->spring.flattening[i] <= 0)
            continue;
        bogie->sinkage[i] = dg_max(h.surface, bogie->sinkage[i]);
        f->load += p->spring.load[i];
        f->pressed[0] = f->is_begun ? f->pressed[0] : h.pressed;
        f->pressed[1] = h.pressed;
        f->is_begun = true;
        if (h.sinkage > f->sinkage) {
            f->sinkage = h.sinkage;
            f->plate = under;
        }
    }
}

/* The work of each metre of rut, where the soil ahead had been pressed to z0, is
 * b k (z^(n+1) - z0^(n+1)) / (n + 1). */
static double compaction_of(const dg_track *t, const furrow *f, dg_quad ahead)
{
    const double power = f->plate.soil->n + 1;
    double sum = 0;
    for (int k = 0; k < DG_STRIPS; k++)
        sum += ahead[k] <= 0 ? 1 : 1 - pow(dg_min(ahead[k] / f->sinkage, 1), power);
    return t->width * f->plate.modulus * pow(f->sinkage, power) / power * sum / DG_STRIPS;
}

static void find_advance(const dg_track *t, const dg_track_stance *s, dg_bogie_stance *own)
{
    dg_vec4 velocity = dg_add4(s->velocity, dg_cross4(s->spin, own->hub));
    if (own->contacts & 1)
        velocity = dg_sub4(velocity, own->patches[0].touch.velocity);
    own->advance = dg_dot4(velocity, dg_splat_vec(t->axes.x));
}

/* The wheels share the resistance as they do the load. */
void dg_track_sink(dg_track *t, dg_track_stance *s, const dg_step *step)
{
    furrow f = {0};
    for (int wheel = 0; wheel < t->count; wheel++)
        sink_wheel(t, s, step, wheel, &f);
    for (int b = 0; b < t->bogie_count; b++)
        find_advance(t, s, &s->bogies[b]);
    const bool reverses = s->bogies[0].advance[1] < 0;
    const double share =
        f.plate.soil && f.load > 0 ? compaction_of(t, &f, f.pressed[reverses]) / f.load : 0;
    s->pressed = f.sinkage;
    for (int b = 0; b < t->bogie_count; b++)
        DG_EACH_LANE (k, s->bogies[b].contacts & 3) {
            dg_band_patches *p = &s->bogies[b].patches[k];
            const dg_bogie *bogie = &t->bogies[b];
            const dg_mask walks = dg_abs4(s->bogies[b].advance) < DG_WALKING_SPEED;
            p->resistance =
                dg_keep(dg_mask_of(p->on_soil), share * p->spring.load) +
                dg_keep(walks & (bogie->climb > 0), DG_EXIT_SLOPE * bogie->contacts[k].tread.load);
        }
}

static void press_rut(dg_track *t, const dg_track_stance *s, const dg_step *step)
{
    const dg_vec heading = dg_from_axes(&s->body->axes, t->axes.x);
    dg_vec ends[2];
    unsigned on_soil = 0;
    double moved = 0, advance = 0;
    for (int e = 0; e < 2; e++) {
        const int i = t->ends[e] % DG_LANES;
        const dg_bogie_stance *own = &s->bogies[t->ends[e] / DG_LANES];
        const dg_band_patches *p = own->patches;
        if (!(own->contacts & 1) || !(p->on_soil >> i & 1) || !is_at_rest(p, i) ||
            !(t->bogies[t->ends[e] / DG_LANES].sinkage[i] > 0))
            continue;
        on_soil |= 1U << e;
        ends[e] = dg_add_scaled(in_world(s, dg_lane(&p->point, i)),
                                (e ? -TRAILING : TRAILING) * t->width, heading);
        if (!(t->on_soil >> e & 1))
            t->rut_ends[e] = ends[e];
        moved = dg_max(dg_length(dg_sub(ends[e], t->rut_ends[e])), moved);
        advance += dg_dot(dg_sub(ends[e], t->rut_ends[e]), heading);
    }
    t->on_soil = on_soil;
    if (moved < RUT_PIECE * t->width)
        return;
    const int trailing = advance > 0;
    if (on_soil >> trailing & 1)
        dg_press_rut(step->rutting, t->rut_ends[trailing], ends[trailing], t->width, s->pressed, 0);
    DG_EACH_LANE (e, on_soil)
        t->rut_ends[e] = ends[e];
}

DG_INLINE dg_quad rise_of(const dg_bogie *bogie, const dg_bogie_stance *own, double h)
{
    return dg_min4(DG_EXIT_SLOPE * h * dg_abs4(own->advance), bogie->climb);
}

void dg_find_ramps(const dg_bogie *bogie, const dg_bogie_stance *own, double h, dg_quad *slopes)
{
    *slopes = dg_keep(dg_abs4(own->advance) >= DG_WALKING_SPEED,
                      rise_of(bogie, own, h) / (h * own->advance));
}

void dg_track_move_on(dg_track *t, const dg_track_stance *s, const dg_step *step)
{
    for (int b = 0; b < t->bogie_count; b++)
        t->bogies[b].climb -= rise_of(&t->bogies[b], &s->bogies[b], step->h);
    press_rut(t, s, step);
}
