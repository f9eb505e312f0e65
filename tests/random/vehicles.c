/* Bodies, wheels and axles, from a quad bike's size to a heavy truck's. */
#include "trial.h"

/* What the two wheels of an axle share. */
typedef struct corner {
    double x, track, mass; /* the last is what each carries */
    double stiffness;
    uint64_t dice;
} corner;

/* At a corner of the belly, where it is soon scraped. */
static void draw_shape(trial *t, name body, dg_vec size)
{
    const name shape = begin(t, "shape");
    const dg_shape_kind kind = (dg_shape_kind)choice(t, "kind", "box sphere cylinder hull");
    const double radius = t->radius * uniform(t, 0.3, 0.8), x = uniform(t, -0.6, 0.6) * size.x;
    const double roll = uniform(t, -3, 3), pitch = uniform(t, -1, 1);
    dg_write(&t->graph, " transform='%g %g 0, %g %g 0'", x, copysign(size.y, roll) / 2, roll,
             pitch);
    if (kind == DG_BOX_SHAPE)
        vector(t, "size", (dg_vec){2 * radius, radius, radius});
    else
        number(t, kind == DG_HULL_SHAPE ? "scale" : "radius", radius);
    if (kind == DG_CYLINDER_SHAPE)
        number(t, "length", 2 * radius);
    if (kind == DG_HULL_SHAPE)
        choice(t, "mesh", "hull.obj");
    perhaps(t, "friction", 0, 1);
    end(t);
    join(t, port(body, "body"), port(shape, "mount"));
}

static name draw_body(trial *t, const char *type, double mass, dg_vec size, double x)
{
    const name body = begin(t, type);
    const dg_vec s = {size.x * size.x, size.y * size.y, size.z * size.z};
    const dg_vec inertia =
        dg_scale((dg_vec){s.y + s.z, s.x + s.z, s.x + s.y}, mass / 12 * uniform(t, 0.5, 1.3));
    number(t, "mass", mass);
    vector(t, "inertia", inertia);
    if (chance(t, 0.3))
        vector(t, "products_of_inertia", (dg_vec){0, uniform(t, -0.2, 0.2) * inertia.x, 0});
    vector(t, "position", (dg_vec){x, 0, 0});
    dg_vec center = {uniform(t, -0.1, 0.1) * size.x, 0, 0};
    center.y = uniform(t, -0.05, 0.05) * size.y;
    center.z = uniform(t, 0, 0.4) * size.z;
    vector(t, "center_of_mass", center);
    if (chance(t, 0.8)) {
        vector(t, "size", size);
        vector(t, "size_center", (dg_vec){0, 0, size.z / 2});
        perhaps(t, "box_friction", 0, 1);
    }
    loss(t, "drag_area", 0, size.y * size.z);
    end(t);
    const uint64_t dice = t->dice; /* so that a seed's other draws do not depend on these */
    for (int i = 0; i < 3 && chance(t, 0.25); i++)
        draw_shape(t, body, size);
    t->dice = dice;
    return body;
}

static void draw_springs(trial *t, const corner *c)
{
    const double k = c->stiffness, weight = c->mass * GRAVITY, sag = weight / k;
    const double damping = t->lossless ? 0 : 2 * sqrt(k * c->mass) * spread(t, 0.05, 1);
    const bool preloaded = chance(t, 0.7);
    number(t, "suspension_stiffness", k);
    number(t, "suspension_damping", damping);
    number(t, "suspension_preload", preloaded ? weight : 0);
    if (chance(t, 0.8)) {
        number(t, "bump_travel", uniform(t, 0.1, 0.5) * t->radius + (preloaded ? 0 : sag));
        number(t, "droop_travel", uniform(t, 0.1, 0.5) * t->radius);
    }
    if (chance(t, 0.3)) {
        const double knee = uniform(t, 0.1, 0.3) * t->radius;
        dg_write(&t->graph, " spring_table='%g %g; 0 0; %g %g; %g %g'", -knee, -k * knee, knee,
                 k * knee, 1.5 * knee, k * knee * (1 + spread(t, 0.5, 10)));
    }
    if (damping > 0 && chance(t, 0.3))
        dg_write(&t->graph, " damper_table='-1 %g; -0.1 %g; 0 0; 0.1 %g; 1 %g'", -1.5 * damping,
                 -0.4 * damping, 0.2 * damping, damping * uniform(t, 0.2, 1));
    if (chance(t, 0.4)) {
        perhaps(t, "toe", -0.01, 0.01);
        perhaps(t, "camber", -0.05, 0.05);
        perhaps(t, "bump_steer", -0.1, 0.1);
        perhaps(t, "anti_squat_angle", -0.2, 0.2);
        perhaps(t, "anti_dive_angle", -0.2, 0.2);
    }
}

/* The loaded torque arm is there to match other simulators, and is a source of energy. */
static void draw_tire(trial *t, const corner *c)
{
    const double k = c->mass * GRAVITY / (t->radius * spread(t, 0.02, 0.12));
    number(t, "tire_stiffness", k);
    loss(t, "tire_damping", 0, 0.1 * sqrt(k * c->mass));
    loss(t, "rolling_resistance", 0, 0.03);
    const int type = choice(t, "tire_type", "coulomb magic_formula lugre tmeasy");
    if (type == 1 && c->mass < 800 && chance(t, 0.5))
        choice(t, "tire_file", "sedan_205_55r16.tir");
    number(t, "tmeasy_load", c->mass * GRAVITY);
    perhaps(t, "tire_travel", 0.2 * t->radius, 0.5 * t->radius);
    perhaps(t, "rolling_radius_loss", 0, 0.5);
    perhaps(t, "friction", 0.5, 1.4);
    perhaps(t, "slip_stiffness", 5, 30);
    perhaps(t, "carcass_ratio", 0.4, 1.5);
    perhaps(t, "pneumatic_trail", 0, 0.1 * t->radius);
    if (t->driven)
        choice(t, "torque_arm", "rolling loaded");
}

static name draw_wheel(trial *t, name body, const corner *c, double side)
{
    const name wheel = begin(t, "wheel");
    t->dice = c->dice;
    const double mass = c->mass * spread(t, 0.03, 0.2);
    vector(t, "transform", (dg_vec){c->x, side * c->track / 2, 0});
    number(t, "radius", t->radius);
    number(t, "width", t->radius * uniform(t, 0.4, 1));
    number(t, "mass", mass);
    number(t, "inertia", mass * t->radius * t->radius * uniform(t, 0.2, 0.6));
    number(t, "handbrake_torque", t->torque);
    loss(t, "spin_damping", 0, t->torque / 2000);
    draw_springs(t, c);
    draw_tire(t, c);
    end(t);
    join(t, port(body, "body"), port(wheel, "mount"));
    return wheel;
}

/* Returns an empty name unless the wheels are on an axle that may be in a tandem. */
static name draw_axle(trial *t, name body, corner c, name wheels[2])
{
    c.stiffness = c.mass * pow(2 * DG_PI * spread(t, 0.9, 3), 2);
    c.dice = t->dice;
    wheels[0] = draw_wheel(t, body, &c, 1);
    wheels[1] = draw_wheel(t, body, &c, -1);
    if (chance(t, 0.4))
        return (name){""};
    const name axle = begin(t, "axle");
    const bool solid = choice(t, "kind", "independent solid");
    const double spacing = c.track * (chance(t, 0.5) ? uniform(t, 0.6, 1) : 1);
    const double roll_stiffness = c.stiffness * spacing * spacing / 2;
    number(t, "spring_spacing", spacing);
    perhaps(t, "damper_spacing", 0.5 * c.track, c.track);
    const double bar = chance(t, 0.5) ? uniform(t, -0.5, 2) * roll_stiffness : 0;
    number(t, "anti_roll_stiffness", bar);
    loss(t, "anti_roll_damping", 0, 0.05 * roll_stiffness);
    perhaps(t, "roll_center_height", -0.1 * t->radius, (solid ? 1.4 : 0.5) * t->radius);
    perhaps(t, "roll_steer", -0.1, 0.1);
    if (solid)
        perhaps(t, "roll_inertia", 0.01 * c.mass * c.track * c.track,
                0.1 * c.mass * c.track * c.track);
    end(t);
    join(t, port(axle, "left"), port(wheels[0], "suspension"));
    join(t, port(axle, "right"), port(wheels[1], "suspension"));
    return bar < 0 ? (name){""} : axle;
}

static void draw_tandem(trial *t, name front, name rear, double mass)
{
    if (!*front.text || !*rear.text || chance(t, 0.3))
        return;
    const name tandem = begin(t, "tandem");
    perhaps(t, "split", 0.4, 0.6);
    perhaps(t, "stiffness", 0, 10 * mass);
    loss(t, "damping", 0, mass);
    end(t);
    join(t, port(tandem, "front"), port(front, "tandem"));
    join(t, port(tandem, "rear"), port(rear, "tandem"));
}

static void draw_cargo(trial *t, name chassis, dg_vec size)
{
    const name cargo = draw_body(t, "body", 0.1 * t->mass, dg_scale(size, 0.4), 0.2 * size.x);
    const name straps = begin(t, "fixed");
    end(t);
    join(t, port(chassis, "body"), port(straps, "parent"));
    join(t, port(cargo, "body"), port(straps, "child"));
}

static name draw_hitch(trial *t, double x, double inertia)
{
    const bool is_ball = chance(t, 0.6);
    const bool has_ram = !is_ball && chance(t, 0.5);
    const name hitch = begin(t, is_ball ? "ball" : has_ram ? "ram_hinge" : "hinge");
    vector(t, "anchor", (dg_vec){x, 0, uniform(t, 0, t->radius)});
    if (!is_ball)
        vector(t, "axis", chance(t, 0.5) ? (dg_vec){0, 0, 1} : (dg_vec){0, 1, 0});
    else
        perhaps(t, "max_swing", 0.3, 1);
    if (chance(t, 0.6)) {
        number(t, "min", -uniform(t, 0.5, 1.5));
        number(t, "max", uniform(t, 0.5, 1.5));
    }
    perhaps(t, "stiffness", 0, 20 * inertia);
    loss(t, "damping", 0, 2 * inertia);
    if (has_ram)
        draw_ram(t, hitch, x);
    else
        end(t);
    return hitch;
}

static void draw_trailer(trial *t, name chassis, dg_vec size)
{
    const double mass = t->mass * spread(t, 0.1, 1.5), hitch_x = -0.55 * size.x;
    const int axles = 1 + pick(t, 2);
    size.x *= uniform(t, 0.5, 1.2);
    const name trailer = draw_body(t, "body", mass, size, hitch_x - 0.7 * size.x);
    for (int i = 0; i < axles; i++) {
        name wheels[2];
        const double x = -0.1 * size.x - 2.2 * t->radius * i;
        draw_axle(t, trailer, (corner){.x = x, .track = size.y, .mass = mass / (2 * axles)},
                  wheels);
    }
    const name hitch = draw_hitch(t, hitch_x, mass * size.x * size.x / 2);
    join(t, port(chassis, "body"), port(hitch, "parent"));
    join(t, port(trailer, "body"), port(hitch, "child"));
}

void draw_vehicle(trial *t)
{
    name wheels[2 * MOST_AXLES], axles[MOST_AXLES] = {0};
    t->lossless = chance(t, 0.3);
    t->axles = 2 + pick(t, MOST_AXLES - 1);
    t->mass = spread(t, 300, 40000);
    const double scale = pow(t->mass / 1500, 0.2), carried = t->mass / (2 * t->axles);
    t->radius = scale * uniform(t, 0.27, 0.42);
    t->torque = carried * GRAVITY * t->radius;
    const double wheelbase = scale * uniform(t, 2.2, 3.2) * (0.5 + 0.25 * t->axles);
    dg_vec size = {1.3 * wheelbase, scale * uniform(t, 1.3, 1.8), 0};
    size.z = scale * uniform(t, 0.8, 1.6);

    dg_write(&t->graph, "<graph name='random' format='1'>\n");
    const name chassis = draw_body(t, "chassis", t->mass, size, 0);
    if (t->tracked) {
        t->axles = 1;
        draw_tracks(t, chassis, size, wheels);
    }
    for (ptrdiff_t i = 0; i < t->axles && !t->tracked; i++) {
        const double x = wheelbase * (0.5 - (double)i / (t->axles - 1));
        axles[i] = draw_axle(t, chassis, (corner){.x = x, .track = size.y, .mass = carried},
                             &wheels[2 * i]);
    }
    if (t->axles > 2)
        draw_tandem(t, axles[t->axles - 2], axles[t->axles - 1], carried);
    draw_driveline(t, chassis, wheels);
    if (chance(t, 0.15))
        draw_cargo(t, chassis, size);
    if (chance(t, 0.3))
        draw_trailer(t, chassis, size);
    dg_write(&t->graph, "</graph>\n");
}
