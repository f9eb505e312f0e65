/* A vehicle's mechanical energy, summed part by part from its state, and not from the solver's
 * matrix or its forces. Only how deep each tyre is in the ground is the library's own answer.
 *
 * Positions lead speeds by half a step. With springs that act at the mean of three positions, what
 * the integrator conserves is T(v) + V(x - h v / 2), so all is read half a step back. */
#include <stdlib.h>

#include "hydraulics/line.h"
#include "joints/joint.h"
#include "wheels/axle.h"

#include "trial.h"
#include "vehicle/mechanics.h"
#include "vehicle/outputs.h"
#include "vehicle/scratch.h"

static bool is(const dg_part *part, const char *type)
{
    return dg_same(part->type->name, type);
}

static dg_vec spin_of(const dg_system *system, int body)
{
    return dg_load(dg_body_speeds(system, body) + 3);
}

static dg_wheel wheel_of(const dg_vehicle *vehicle, const dg_part *part)
{
    return (dg_wheel){dg_batched(dg_self(vehicle, part)), part->lane};
}

static double track_of(const dg_axle *axle)
{
    return DG_OWN(dg_axle_end(axle, 0), transform).position.y -
           DG_OWN(dg_axle_end(axle, 1), transform).position.y;
}

static double roll_rate_of(const dg_axle *axle, const dg_system *system)
{
    return (system->speeds[DG_OWN(dg_axle_end(axle, 0), rate)] -
            system->speeds[DG_OWN(dg_axle_end(axle, 1), rate)]) /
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

static const dg_axle *beam_of(dg_wheel wheel)
{
    return DG_OWN(wheel, suspension) && dg_axle_of(wheel.batch, wheel.lane)->kind == DG_SOLID
               ? dg_axle_of(wheel.batch, wheel.lane)
               : NULL;
}

/* A solid axle swings about its roll centre. */
static dg_vec velocity_of(dg_wheel wheel, const dg_system *system)
{
    const dg_axle *axle = beam_of(wheel);
    const dg_vec hub = dg_lane(&dg_stance_of(wheel.batch, system)->velocity, wheel.lane);
    if (!axle)
        return hub;
    const dg_wheel left = dg_axle_end(axle, 0), right = dg_axle_end(axle, 1);
    const double radii = dg_loaded_radius(left) + dg_loaded_radius(right);
    return dg_add_scaled(
        hub, (axle->roll_center_height - radii / 2) * roll_rate_of(axle, system),
        (dg_vec){0, 1, (DG_OWN(left, travel) - DG_OWN(right, travel)) / track_of(axle)});
}

/* Its spin relative to the body is among the shafts. */
static double of_wheel(dg_wheel wheel, const dg_system *system)
{
    const dg_vec velocity = velocity_of(wheel, system);
    const double carried = dg_dot(spin_of(system, DG_OWN(wheel, mount)),
                                  dg_lane(&dg_stance_of(wheel.batch, system)->axle, wheel.lane));
    return DG_OWN(wheel, mass) * dg_dot(velocity, velocity) / 2 +
           DG_OWN(wheel, inertia) * carried * (system->speeds[DG_OWN(wheel, shaft)] + carried / 2);
}

static double of_beam(const dg_axle *axle, const dg_system *system)
{
    if (axle->kind != DG_SOLID || isnan(axle->roll_inertia))
        return 0;
    const dg_wheel left = dg_axle_end(axle, 0);
    const double of_wheels =
        (DG_OWN(left, mass) + DG_OWN(dg_axle_end(axle, 1), mass)) * pow(track_of(axle) / 2, 2);
    return (axle->roll_inertia - of_wheels) / 2 *
           pow(roll_rate_of(axle, system) + spin_of(system, DG_OWN(left, mount)).x, 2);
}

static double kinetic(const dg_vehicle *vehicle)
{
    double sum = of_bodies_and_shafts(&vehicle->system);
    DG_EACH (dg_part *, part, vehicle->model->physical) {
        if (is(*part, "wheel"))
            sum += of_wheel(wheel_of(vehicle, *part), &vehicle->system);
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

static double stroke_of(const dg_axle *axle, int end)
{
    const double heave =
        (DG_OWN(dg_axle_end(axle, 0), travel) + DG_OWN(dg_axle_end(axle, 1), travel)) / 2;
    return dg_lerp(heave, DG_OWN(dg_axle_end(axle, end), travel),
                   axle->spring_spacing / track_of(axle));
}

static double number_of(const dg_vehicle *vehicle, const dg_part *part, const char *field)
{
    return *dg_value_of(vehicle->state, dg_group_find(&part->group, field)).numbers;
}

static const dg_axle *axle_at(const dg_vehicle *vehicle, const dg_part *tandem, const char *port)
{
    const int *distance =
        (const int *)(void *)(vehicle->state + dg_group_find(&tandem->group, port)->offset);
    return (const dg_axle *)(void *)(vehicle->state + tandem->offset + *distance);
}

static double in_spring(dg_wheel wheel, double x)
{
    const double k = DG_OWN(wheel, suspension_stiffness);
    const dg_array *table = DG_OWN(wheel, spring_table);
    return DG_OWN(wheel, suspension_preload) * x +
           (table->count ? area_to(table, k, x) - area_to(table, k, 0) : k * x * x / 2);
}

/* Of what goes into soil, only its spring in series with the tyre's comes back. */
static double in_contact(dg_wheel wheel, int which, const dg_stance *stance)
{
    const dg_tire_shape foot = {DG_OWN(wheel, tire.radius), DG_OWN(wheel, width),
                                DG_OWN(wheel, tire.stiffness)};
    const double load = foot.stiffness * (DG_OWN(wheel, contacts[which].depth) -
                                          DG_OWN(wheel, contacts[which].sinkage));
    if (load <= 0)
        return 0;
    const bool is_soft = stance->patches[which].touch.soil[wheel.lane];
    return load * load / (2 * (is_soft ? dg_reloading_stiffness(&foot) : foot.stiffness));
}

/* A rigid one is never deflected. */
static double in_carcass(dg_wheel wheel)
{
    double sum = 0;
    for (int k = 0; k < DG_WHEEL_TOUCHES; k++)
        sum += pow(DG_OWN(wheel, contacts[k].tread.deflection.x), 2) +
               pow(DG_OWN(wheel, contacts[k].tread.deflection.y), 2);
    return DG_OWN(wheel, details->carcass_ratio) * DG_OWN(wheel, tire.stiffness) * sum / 2;
}

static double in_tandem(const dg_vehicle *vehicle, const dg_part *tandem)
{
    const dg_axle *front = axle_at(vehicle, tandem, "front"),
                  *rear = axle_at(vehicle, tandem, "rear");
    double sum = 0;
    for (int end = 0; end < 2; end++) {
        const dg_wheel a = dg_axle_end(front, end), b = dg_axle_end(rear, end);
        const double x = dg_lerp(stroke_of(rear, end), stroke_of(front, end),
                                 number_of(vehicle, tandem, "split"));
        sum += in_spring(a, x) + in_spring(b, x) +
               number_of(vehicle, tandem, "stiffness") *
                   pow(DG_OWN(a, travel) - DG_OWN(b, travel), 2) / 2;
    }
    return sum;
}

/* Its twist keeps pace with the speeds. */
static double in_shaft(const dg_vehicle *vehicle, const dg_part *shaft)
{
    const double pressed =
        fabs(number_of(vehicle, shaft, "twist")) - number_of(vehicle, shaft, "backlash") / 2;
    return number_of(vehicle, shaft, "stiffness") * pow(dg_max(pressed, 0), 2) / 2;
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
            const dg_wheel wheel = wheel_of(vehicle, *part);
            DG_OWN(wheel, travel) -= time * system->speeds[DG_OWN(wheel, rate)];
        } else if (is(*part, "track")) {
            move_track_back(dg_self(vehicle, *part), system, time);
        }
    const dg_step step = {.system = system, .h = 1e-9};
    dg_find_contacts(vehicle, &vehicle->model->stepping, &step, 0, NULL);
    dg_prepare(vehicle, &vehicle->model->stepping, &step);
}

static void add_potential(const dg_vehicle *vehicle, const dg_part *part, reading *sum)
{
    if (is(part, "wheel")) {
        const dg_wheel wheel = wheel_of(vehicle, part);
        const dg_stance *stance = dg_stance_of(wheel.batch, &vehicle->system);
        sum->potential +=
            DG_OWN(wheel, mass) * GRAVITY * stance->center.z[wheel.lane] +
            (DG_OWN(wheel, suspension) ? 0 : in_spring(wheel, DG_OWN(wheel, travel))) +
            in_carcass(wheel);
        for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
            sum->in_tires += in_contact(wheel, i, stance);
    } else if (is(part, "axle")) {
        const dg_axle *axle = dg_self(vehicle, part);
        const double twist =
            DG_OWN(dg_axle_end(axle, 0), travel) - DG_OWN(dg_axle_end(axle, 1), travel);
        sum->potential += axle->anti_roll_stiffness * pow(twist / track_of(axle), 2) / 2;
        for (int end = 0; end < 2 && !axle->tandem; end++)
            sum->potential += in_spring(dg_axle_end(axle, end), stroke_of(axle, end));
    } else if (is(part, "tandem")) {
        sum->potential += in_tandem(vehicle, part);
    } else if (is(part, "spring_shaft")) {
        sum->potential += in_shaft(vehicle, part);
    } else if (is(part, "track")) {
        add_track(dg_self(vehicle, part), &vehicle->system, sum);
    } else if (is(part, "ball") || is(part, "hinge") || is(part, "ram_hinge")) {
        const dg_joint_part *hitch = dg_self(vehicle, part);
        const double weight = dg_twist_weight(dg_alignment(hitch, &vehicle->system));
        sum->potential +=
            hitch->twist.stiffness * pow(weight * hitch->joint.values[DG_TWIST], 2) / 2;
    }
}

static double read_number(const dg_vehicle *vehicle, const dg_part *part, const char *field)
{
    return *dg_read_value(vehicle, dg_group_find(&part->group, field)).numbers;
}

/* What a hose or an accumulator held `time` ago. It acts at x + h (v1 - v0), and not at a quarter
 * of that, so the integrator also keeps 3/4 of the energy of a step's oil on its stiffness. */
static double in_vessel(const dg_vehicle *vehicle, const dg_part *part, double time)
{
    const double volume = read_number(vehicle, part, "volume");
    const double flow = read_number(vehicle, part, "flow");
    const double oil = read_number(vehicle, part, "oil") - time * flow;
    const double moving = 0.75 * pow(vehicle->system.h * flow, 2);
    if (is(part, "hose"))
        return read_number(vehicle, part, "bulk_modulus") * (oil * oil + moving) / (2 * volume);
    const double first = read_number(vehicle, part, "precharge") + DG_ATMOSPHERE;
    const double n = read_number(vehicle, part, "exponent"), gas = 1 - oil / volume;
    return first * volume * (pow(gas, 1 - n) - 1) / (n - 1) - DG_ATMOSPHERE * oil +
           n * first * pow(gas, -n - 1) * moving / (2 * volume);
}

/* A cavity was made against the air. */
static double in_oil(const dg_vehicle *vehicle, const dg_part *part, double time)
{
    double sum = is(part, "hose") || is(part, "accumulator") ? in_vessel(vehicle, part, time) : 0;
    DG_EACH (dg_field *, field, part->group.fields) {
        const dg_fluid_port *port = (const void *)(vehicle->state + (*field)->offset);
        if ((*field)->info.type == DG_FLUID && port->describes)
            sum += DG_ATMOSPHERE * port->cavity * DG_LITRE;
    }
    return sum;
}

/* Returns what `put_back` needs. */
static unsigned char *set_aside(dg_vehicle *vehicle)
{
    unsigned char *saved = malloc(vehicle->state_size + DG_CACHE_LINE + vehicle->scratch_size);
    if (!saved)
        abort();
    memcpy(saved, vehicle->state, vehicle->state_size);
    dg_scratch_lend(vehicle, dg_next_line(saved + vehicle->state_size));
    return saved;
}

static void put_back(dg_vehicle *vehicle, unsigned char *saved)
{
    memcpy(vehicle->state, saved, vehicle->state_size);
    dg_scratch_take_back(vehicle);
    free(saved);
}

/* Leaves the vehicle as it was. */
static reading read_before(dg_vehicle *vehicle, double time)
{
    const dg_system *system = &vehicle->system;
    reading sum = {0};
    DG_EACH (dg_part *, part, vehicle->model->physical)
        sum.potential += in_oil(vehicle, *part, time);
    unsigned char *saved = set_aside(vehicle);
    move_back(vehicle, time);
    sum.kinetic = kinetic(vehicle);
    for (size_t i = 0; i < system->layout->bodies.count; i++)
        sum.potential += system->bodies[i].mass * GRAVITY * system->bodies[i].position.z;
    DG_EACH (dg_part *, part, vehicle->model->physical)
        add_potential(vehicle, *part, &sum);
    put_back(vehicle, saved);
    return sum;
}

/* A hub's momentum relative to its body is turned, by the body or a beam, to first order, and the
 * error does work at the hub's whole speed. */
static void add_doubts(dg_wheel wheel, const dg_system *system, energy *e)
{
    const dg_vec velocity = velocity_of(wheel, system);
    const dg_vec relative = dg_sub(velocity, dg_load(dg_body_speeds(system, DG_OWN(wheel, mount))));
    const double tramp = beam_of(wheel) ? fabs(roll_rate_of(beam_of(wheel), system)) : 0;
    const double turn = system->h * (dg_length(spin_of(system, DG_OWN(wheel, mount))) + tramp);
    e->unrest += DG_OWN(wheel, mass) * pow(system->speeds[DG_OWN(wheel, rate)], 2) / 2;
    e->turning += turn * DG_OWN(wheel, mass) * dg_length(relative) * dg_length(velocity);
    const dg_vec in_world = dg_from_axes(&system->bodies[DG_OWN(wheel, mount)].axes, velocity);
    for (int k = 0; k < DG_WHEEL_TOUCHES; k++)
        e->pressing += system->h * DG_OWN(wheel, contacts[k].tread.load) *
                       fabs(dg_dot(in_world, DG_OWN_VEC(wheel, contacts[k].world_normal)));
}

static void add_all_doubts(dg_vehicle *vehicle, energy *e)
{
    dg_system *system = &vehicle->system;
    unsigned char *saved = set_aside(vehicle);
    dg_aim_probes(vehicle, &vehicle->model->stepping, &(dg_step){.system = system});
    for (int i = 0; i < (int)system->layout->bodies.count; i++) {
        e->unrest += of_turning(system, i);
        e->turning += system->h * dg_length(spin_of(system, i)) * of_turning(system, i);
    }
    DG_EACH (dg_part *, part, vehicle->model->physical) {
        if (is(*part, "wheel"))
            add_doubts(wheel_of(vehicle, *part), system, e);
        if (is(*part, "track"))
            add_track_doubts(dg_self(vehicle, *part), system, e);
        if (is(*part, "chassis") || is(*part, "body"))
            e->box_loads +=
                *dg_read_value(vehicle, dg_group_find(&(*part)->group, "box_load")).numbers;
        if (is(*part, "shape"))
            e->box_loads += *dg_read_value(vehicle, dg_group_find(&(*part)->group, "load")).numbers;
    }
    put_back(vehicle, saved);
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
