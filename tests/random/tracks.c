/* A pair of tracks in place of the axles, and their share of the energy. */
#include "tracks/tracks.h"
#include "trial.h"

static void draw_wheels(trial *t, double length, int count)
{
    const double radius = t->radius * uniform(t, 0.4, 1), way = chance(t, 0.5) ? 1 : -1;
    dg_write(&t->graph, " road_wheels='");
    for (int i = 0; i < count; i++)
        dg_write(&t->graph, "%s%g 0 %g", i ? ", " : "", length * (0.5 - i / (count - 1.0)),
                 radius - t->radius);
    dg_write(&t->graph, "'");
    number(t, "road_wheel_radius", radius);
    number(t, "sprocket_radius", t->radius);
    number(t, "idler_radius", t->radius);
    for (int side = -1; side <= 1; side += 2) {
        const double x = side * way * (length / 2 + t->radius * uniform(t, 1.5, 2.5));
        const double z = chance(t, 0.2) ? 0 : t->radius * uniform(t, 0.2, 1.5);
        vector(t, side > 0 ? "sprocket" : "idler", (dg_vec){x, 0, z});
    }
    perhaps(t, "thickness", 0, 0.2 * radius);
}

static name draw_track(trial *t, double length, double y)
{
    const int count = 2 + pick(t, DG_MOST_ROAD_WHEELS - 1);
    const double carried = t->mass / (2 * count), weight = carried * GRAVITY;
    const double k = carried * pow(2 * DG_PI * spread(t, 1.2, 4), 2);
    const double pad = weight / (t->radius * spread(t, 0.005, 0.04));
    const name track = begin(t, "track");
    vector(t, "transform", (dg_vec){0, y, 0});
    draw_wheels(t, length, count);
    number(t, "width", t->radius * uniform(t, 0.6, 1.6));
    number(t, "band_mass", t->mass * spread(t, 0.02, 0.15));
    number(t, "road_wheel_mass", carried * spread(t, 0.03, 0.15));
    perhaps(t, "end_wheel_mass", 0, 0.01 * t->mass);
    perhaps(t, "wheel_inertia", 0, 0.02 * carried * t->radius * t->radius);
    number(t, "pretension", t->mass * GRAVITY * spread(t, 0.01, 0.2));
    number(t, "band_stiffness", k * spread(t, 0.2, 10));
    number(t, "pad_stiffness", pad);
    loss(t, "pad_damping", 0, 0.1 * sqrt(pad * carried));
    number(t, "suspension_stiffness", k);
    number(t, "suspension_damping", t->lossless ? 0 : 2 * sqrt(k * carried) * spread(t, 0.05, 1));
    number(t, "suspension_preload", weight);
    number(t, "bump_travel", uniform(t, 0.1, 0.6) * t->radius);
    perhaps(t, "droop_travel", 0.1 * t->radius, 0.5 * t->radius);
    perhaps(t, "friction", 0.5, 1.4);
    perhaps(t, "slip_stiffness", 5, 60);
    loss(t, "rolling_resistance", 0, 0.05);
    loss(t, "speed_resistance", 0, 0.002);
    loss(t, "tension_resistance", 0, 0.05);
    number(t, "handbrake_torque", t->torque);
    end(t);
    return track;
}

void draw_tracks(trial *t, name chassis, dg_vec size, name tracks[2])
{
    const uint64_t dice = t->dice;
    for (int i = 0; i < 2; i++) {
        t->dice = dice;
        tracks[i] = draw_track(t, 0.7 * size.x, (0.5 - i) * size.y);
        join(t, port(chassis, "body"), port(tracks[i], "mount"));
    }
}

/* ---- Energy ---- */

void move_track_back(void *track, const dg_system *system, double time)
{
    dg_track *t = track;
    for (int i = 1; i < t->count - 1; i++)
        t->travel[i] -= time * system->speeds[t->shapes[i / DG_LANES].rate[i % DG_LANES]];
}

typedef struct hub {
    double mass, rate, height;
    dg_vec velocity, relative; /* the second to its body's centre */
} hub;

static hub hub_of(const dg_track *t, const dg_system *system, int i)
{
    const dg_body *body = &system->bodies[t->mount];
    const double *speeds = dg_body_speeds(system, t->mount);
    const double rate = system->speeds[t->shapes[i / DG_LANES].rate[i % DG_LANES]];
    const dg_vec at =
        dg_pose_apply(t->frame, (dg_vec){t->wheel_x[i], 0, t->wheel_z[i] + t->travel[i]});
    const dg_vec relative =
        dg_add_scaled(dg_cross(dg_load(speeds + 3), dg_sub(at, body->center)), rate, t->axes.z);
    return (hub){i == 0 || i == t->count - 1 ? t->end_wheel_mass : t->road_wheel_mass, rate,
                 dg_body_point(body, at).z, dg_add(dg_load(speeds), relative), relative};
}

/* The soil under a track is a spring too. */
static double in_pad(const dg_track *t, const dg_band_patches *p, int lane, double sinkage)
{
    const dg_soil *soil = p->touch.soil[lane];
    const double load = dg_max(p->spring.load[lane], 0), own = load * load / (2 * t->pad_stiffness);
    if (!soil)
        return own;
    const double firmness = (soil->kc + soil->kphi * t->width) * t->patch_length;
    const double z = dg_min(pow(load / firmness, 1 / soil->n), sinkage);
    return own + firmness * pow(z, soil->n + 1) / (soil->n + 1);
}

/* The band's own mass is among its body's, and its running among the shafts. */
void add_track(const void *track, const dg_system *system, reading *sum)
{
    const dg_track *t = track;
    const double carried = dg_dot(dg_load(dg_body_speeds(system, t->mount) + 3), t->axes.y);
    sum->kinetic += t->coupling * carried * (system->speeds[t->shaft] + carried / 2);
    sum->potential += t->tension * t->tension / (2 * t->band_stiffness);
    for (int i = 0; i < t->count; i++) {
        const hub own = hub_of(t, system, i);
        const dg_bogie *bogie = &t->bogies[i / DG_LANES];
        const dg_band_patches *p = dg_track_stance_of(t, system)->bogies[i / DG_LANES].patches;
        const double x = t->travel[i];
        const int lane = i % DG_LANES;
        sum->kinetic += own.mass * dg_dot(own.velocity, own.velocity) / 2;
        sum->potential += own.mass * GRAVITY * own.height +
                          x * (t->suspension_preload + t->suspension_stiffness * x / 2);
        for (int k = 0; k < DG_BAND_CONTACTS; k++) {
            const dg_planar4 *shear = &bogie->contacts[k].tread.deflection;
            sum->potential +=
                t->pad_stiffness * (pow(shear->x[lane], 2) + pow(shear->y[lane], 2)) / 2;
            if (k < DG_WHEEL_TOUCHES && p[k].touch.found[lane])
                sum->in_tires += in_pad(t, &p[k], lane, bogie->sinkage[lane]);
        }
    }
}

/* As for wheels. */
void add_track_doubts(const void *track, const dg_system *system, energy *e)
{
    const dg_track *t = track;
    const double turn = system->h * dg_length(dg_load(dg_body_speeds(system, t->mount) + 3));
    for (int i = 0; i < t->count; i++) {
        const hub own = hub_of(t, system, i);
        const dg_bogie *bogie = &t->bogies[i / DG_LANES];
        e->unrest += own.mass * own.rate * own.rate / 2;
        e->turning += turn * own.mass * dg_length(own.relative) * dg_length(own.velocity);
        for (int k = 0; k < DG_WHEEL_TOUCHES; k++)
            e->pressing += system->h * bogie->contacts[k].tread.load[i % DG_LANES] *
                           fabs(dg_dot(own.velocity, dg_lane(&bogie->normals[k], i % DG_LANES)));
    }
}
