/* A vehicle's mechanical energy, summed part by part from its state, and not from the solver's
 * matrix or its forces. Only how deep each tyre is in the ground is the library's own answer.
 *
 * Positions lead speeds by half a step. With springs that act at the mean of three positions, what
 * the integrator conserves is T(v) + V(x - h v / 2), so all is read half a step back. */
#include <stdlib.h>

#include "joints/joint.h"
#include "wheels/axle.h"

#include "trial.h"
#include "vehicle/mechanics.h"
#include "vehicle/outputs.h"
#include "vehicle/scratch.h"

#define SOIL_SLICES 16

static bool is(const dg_part *part, const char *type)
{
    return dg_same(part->type->name, type);
}

static dg_vec spin_of(const dg_system *system, int body)
{
    return dg_load(dg_body_speeds(system, body) + 3);
}

static double track_of(const dg_axle *axle)
{
    return dg_axle_end(axle, 0)->transform.position.y - dg_axle_end(axle, 1)->transform.position.y;
}

static double roll_rate_of(const dg_axle *axle, const dg_system *system)
{
    return (system->speeds[dg_axle_end(axle, 0)->rate] -
            system->speeds[dg_axle_end(axle, 1)->rate]) /
           track_of(axle);
}

/* ---- Kinetic ---- */

static double of_turning(const dg_system *system, int body)
{
    double twice = 0;
    for (int k = 0; k < 3; k++)
        twice += dg_body_speeds(system, body)[3 + k] *
                 dg_dot(dg_load(system->bodies[body].inertia[k]), spin_of(system, body));
    return twice / 2;
}

static double of_bodies_and_shafts(const dg_system *system)
{
    double twice = 0;
    for (int i = 0; i < (int)system->layout->bodies.count; i++) {
        const dg_vec velocity = dg_load(dg_body_speeds(system, i));
        twice += system->bodies[i].mass * dg_dot(velocity, velocity) + 2 * of_turning(system, i);
    }
    const dg_rotor *rotor = system->rotors;
    DG_EACH (dg_rotor_shape, shape, system->layout->rotors) {
        const double carried =
            shape->body == DG_NO_BODY ? 0 : dg_dot(spin_of(system, shape->body), rotor->axis);
        twice += rotor++->inertia * pow(system->speeds[shape->shaft] + carried, 2);
    }
    return twice / 2;
}

static const dg_axle *beam_of(const dg_wheel *wheel)
{
    return wheel->suspension && dg_axle_of(wheel)->kind == DG_SOLID ? dg_axle_of(wheel) : NULL;
}

/* A solid axle swings about its roll centre. */
static dg_vec velocity_of(const dg_wheel *wheel, const dg_system *system)
{
    const dg_axle *axle = beam_of(wheel);
    if (!axle)
        return dg_hub_velocity(wheel, system);
    const dg_wheel *left = dg_axle_end(axle, 0), *right = dg_axle_end(axle, 1);
    const double radii = dg_loaded_radius(left, dg_main_contact(left)) +
                         dg_loaded_radius(right, dg_main_contact(right));
    return dg_add_scaled(dg_hub_velocity(wheel, system),
                         (axle->roll_center_height - radii / 2) * roll_rate_of(axle, system),
                         (dg_vec){0, 1, (left->travel - right->travel) / track_of(axle)});
}

/* Its spin relative to the body is among the shafts. */
static double of_wheel(const dg_wheel *wheel, const dg_system *system)
{
    const dg_vec velocity = velocity_of(wheel, system);
    const double carried = dg_dot(spin_of(system, wheel->mount), wheel->axle);
    return wheel->mass * dg_dot(velocity, velocity) / 2 +
           wheel->inertia * carried * (system->speeds[wheel->shaft] + carried / 2);
}

static double of_beam(const dg_axle *axle, const dg_system *system)
{
    if (axle->kind != DG_SOLID || isnan(axle->roll_inertia))
        return 0;
    const dg_wheel *left = dg_axle_end(axle, 0);
    const double of_wheels = (left->mass + dg_axle_end(axle, 1)->mass) * pow(track_of(axle) / 2, 2);
    return (axle->roll_inertia - of_wheels) / 2 *
           pow(roll_rate_of(axle, system) + spin_of(system, left->mount).x, 2);
}

static double kinetic(const dg_vehicle *vehicle)
{
    double sum = of_bodies_and_shafts(&vehicle->system);
    DG_EACH (dg_part *, part, vehicle->model->physical) {
        if (is(*part, "wheel"))
            sum += of_wheel(dg_self(vehicle, *part), &vehicle->system);
        if (is(*part, "axle"))
            sum += of_beam(dg_self(vehicle, *part), &vehicle->system);
    }
    return sum;
}

/* ---- Potential ---- */

/* The area under a table from its first row to x, which goes on at `slope` beyond its ends. */
static double area_to(const dg_array *table, double slope, double x)
{
    const double *row = table->numbers, *const last = row + table->count - 2;
    double area = 0;
    for (; row < last && row[2] < x; row += 2)
        area += (row[2] - row[0]) * (row[1] + row[3]) / 2;
    if (row < last && x > row[0])
        slope = (row[3] - row[1]) / (row[2] - row[0]);
    return area + (x - row[0]) * (row[1] + slope * (x - row[0]) / 2);
}

static double in_spring(const dg_wheel *wheel)
{
    const double k = wheel->suspension_stiffness;
    double x = wheel->travel;
    if (wheel->suspension) {
        const dg_axle *axle = dg_axle_of(wheel);
        const double heave = (dg_axle_end(axle, 0)->travel + dg_axle_end(axle, 1)->travel) / 2;
        x = dg_lerp(heave, x, axle->spring_spacing / track_of(axle));
    }
    const dg_array *table = wheel->spring_table;
    return wheel->suspension_preload * x +
           (table->count ? area_to(table, k, x) - area_to(table, k, 0) : k * x * x / 2);
}

/* Soil keeps no ruts, so it is a spring too. Simpson's rule, in the root of the depth. */
static double in_soil(const dg_wheel *wheel, const dg_soil *soil, double depth)
{
    double sum = 0;
    for (int i = 1; i <= SOIL_SLICES; i++) {
        const double root = (double)i / SOIL_SLICES;
        dg_contact contact = {.depth = depth * root * root};
        dg_sink(wheel, &(dg_step){.settling = true}, soil, &contact);
        sum += (i == SOIL_SLICES ? 1 : i % 2 ? 4 : 2) * contact.rut.load * 2 * root;
    }
    return sum * depth / (3 * SOIL_SLICES);
}

static double in_contact(const dg_wheel *wheel, const dg_contact *contact,
                         const dg_ground_query *ground)
{
    if (contact->depth <= 0)
        return 0;
    for (const dg_touch *t = ground->touches; t < ground->touches + ground->count; t++)
        if (t->soil && dg_dot(dg_load(t->normal), contact->world_normal) > 1 - 1e-12)
            return in_soil(wheel, t->soil, contact->depth);
    return wheel->tire_stiffness * contact->depth * contact->depth / 2;
}

static double in_carcass(const dg_wheel *wheel)
{
    double sum = 0;
    for (const dg_contact *c = wheel->contacts; c < wheel->contacts + DG_WHEEL_TOUCHES; c++)
        sum += c->tread.carcass_stiffness * pow(dg_planar_length(c->tread.deflection), 2) / 2;
    return sum;
}

static void move_back(dg_vehicle *vehicle, double time)
{
    dg_system *system = &vehicle->system;
    for (int i = 0; i < (int)system->layout->bodies.count; i++) {
        dg_body *body = &system->bodies[i];
        const dg_vec velocity = dg_from_axes(&body->axes, dg_load(dg_body_speeds(system, i)));
        dg_body_put(body, dg_body_ahead(system, i, system->speeds, -time, DG_ZERO), body->yaw);
        dg_store(dg_body_speeds(system, i), dg_into_axes(&body->axes, velocity));
    }
    DG_EACH (dg_part *, part, vehicle->model->physical)
        if (is(*part, "wheel")) {
            dg_wheel *wheel = dg_self(vehicle, *part);
            wheel->travel -= time * system->speeds[wheel->rate];
        }
    const dg_step step = {.system = system, .h = 1e-9};
    dg_find_contacts(vehicle, &step, 0, NULL);
    dg_prepare(vehicle, &vehicle->model->stepping, &step);
}

typedef struct reading {
    double kinetic, potential, in_tires;
} reading;

static void add_potential(const dg_vehicle *vehicle, const dg_part *part, reading *sum)
{
    if (is(part, "wheel")) {
        const dg_wheel *wheel = dg_self(vehicle, part);
        const dg_ground_query *ground = &vehicle->scratch.queries[wheel->query];
        sum->potential +=
            wheel->mass * GRAVITY * ground->center[2] + in_spring(wheel) + in_carcass(wheel);
        for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
            sum->in_tires += in_contact(wheel, &wheel->contacts[i], ground);
    } else if (is(part, "axle")) {
        const dg_axle *axle = dg_self(vehicle, part);
        const double twist = dg_axle_end(axle, 0)->travel - dg_axle_end(axle, 1)->travel;
        sum->potential += axle->anti_roll_stiffness * pow(twist / track_of(axle), 2) / 2;
    } else if (is(part, "ball") || is(part, "hinge")) {
        const dg_joint_part *hitch = dg_self(vehicle, part);
        sum->potential += hitch->twist.stiffness * pow(hitch->joint.values[DG_TWIST], 2) / 2;
    }
}

/* Leaves the vehicle as it was. */
static reading read_before(dg_vehicle *vehicle, double time)
{
    const dg_system *system = &vehicle->system;
    unsigned char *saved = malloc(vehicle->state_size + DG_CACHE_LINE + vehicle->scratch_size);
    if (!saved)
        abort();
    memcpy(saved, vehicle->state, vehicle->state_size);
    dg_scratch_lend(vehicle, dg_next_line(saved + vehicle->state_size));
    move_back(vehicle, time);
    reading sum = {.kinetic = kinetic(vehicle)};
    for (size_t i = 0; i < system->layout->bodies.count; i++)
        sum.potential += system->bodies[i].mass * GRAVITY * system->bodies[i].position.z;
    DG_EACH (dg_part *, part, vehicle->model->physical)
        add_potential(vehicle, *part, &sum);
    memcpy(vehicle->state, saved, vehicle->state_size);
    dg_scratch_take_back(vehicle);
    free(saved);
    return sum;
}

/* A hub's momentum relative to its body is turned, by the body or a beam, to first order, and the
 * error does work at the hub's whole speed. */
static void add_doubts(const dg_wheel *wheel, const dg_system *system, energy *e)
{
    const dg_vec velocity = velocity_of(wheel, system);
    const dg_vec relative = dg_sub(velocity, dg_load(dg_body_speeds(system, wheel->mount)));
    const double tramp = beam_of(wheel) ? fabs(roll_rate_of(beam_of(wheel), system)) : 0;
    const double turn = system->h * (dg_length(spin_of(system, wheel->mount)) + tramp);
    e->unrest += wheel->mass * pow(system->speeds[wheel->rate], 2) / 2;
    e->turning += turn * wheel->mass * dg_length(relative) * dg_length(velocity);
    for (const dg_contact *c = wheel->contacts; c < wheel->contacts + DG_WHEEL_TOUCHES; c++)
        e->pressing += system->h * c->tread.load * fabs(dg_dot(velocity, c->normal));
}

static void add_all_doubts(const dg_vehicle *vehicle, energy *e)
{
    const dg_system *system = &vehicle->system;
    for (int i = 0; i < (int)system->layout->bodies.count; i++) {
        e->unrest += of_turning(system, i);
        e->turning += system->h * dg_length(spin_of(system, i)) * of_turning(system, i);
    }
    DG_EACH (dg_part *, part, vehicle->model->physical) {
        if (is(*part, "wheel"))
            add_doubts(dg_self(vehicle, *part), system, e);
        if (is(*part, "chassis") || is(*part, "body"))
            e->box_loads +=
                *dg_read_value(vehicle, dg_group_find(&(*part)->group, "box_load")).numbers;
    }
}

/* A tyre that lands or leaves is taken by backward Euler, which keeps the mean of its energies at
 * the step's two ends instead. */
energy energy_of(dg_vehicle *vehicle, double dt)
{
    const double h = vehicle->system.h;
    const reading first = read_before(vehicle, h), middle = read_before(vehicle, h / 2),
                  last = read_before(vehicle, 0);
    const double rest = middle.kinetic + middle.potential;
    const double landing = (first.in_tires + last.in_tires) / 2;
    const double lead = fabs(last.kinetic - middle.kinetic) +
                        fabs(last.potential - middle.potential) +
                        fabs(last.in_tires - middle.in_tires);
    energy e = {.least = rest + dg_min(middle.in_tires, landing),
                .most = rest + dg_max(middle.in_tires, landing),
                .lead = lead * dt / h,
                .in_tires = dg_max(first.in_tires, last.in_tires)};
    add_all_doubts(vehicle, &e);
    return e;
}
