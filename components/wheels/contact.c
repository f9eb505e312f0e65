/* The rows that act where a wheel meets the ground. */
#include "wheels/tread_rows.h"
#include "wheels/wheel.h"

/* Unless it is given, the rim meets the ground at this share of the radius. */
#define RIM_DEPTH 0.5
/* However soft the ground, the hub stays above it: a share of the radius. */
#define MAX_DEPTH 0.9
/* The rim's row is left out while it is further than this beyond the step's motion, in metres. */
#define RIM_MARGIN 0.03
/* The damping of soil, over its stiffness, in seconds. */
#define SOIL_LAG 0.05

/* The speed along `direction` of the tread at `point`. */
static void tread_jacobian(const dg_wheel *wheel, const dg_contact *contact, dg_vec point,
                           dg_vec direction, double *jacobian)
{
    dg_store(jacobian, direction);
    dg_store(jacobian + 3, dg_cross(point, direction));
    jacobian[DG_TRAVEL] = dg_dot(wheel->guide.tread_line, direction);
    jacobian[DG_SPIN] = -contact->arm * dg_dot(contact->forward, direction);
    if (wheel->opposite)
        jacobian[DG_OPPOSITE] = dg_dot(wheel->guide.cross_line, direction);
}

/* N = force - damping r1, and never negative, where r is the speed away from the ground. */
static dg_row_law pressing(double force, double damping)
{
    return (dg_row_law){.max = INFINITY, .target = force / damping, .compliance = 1 / damping};
}

/* The spring acts at depth - h (r1 - r0) / 4, like the suspension's, which adds no damping. In the
 * step in which it lands it acts at depth - h r1, which cannot add energy; from the air, only once
 * the gap has closed. */
static dg_row_law spring_law(const dg_wheel *wheel, const dg_contact *contact, const dg_step *step,
                             double rate)
{
    const dg_rut *rut = &contact->rut;
    const bool soft = rut->stiffness > 0;
    const double h = step->h, k = soft ? rut->stiffness : wheel->tire_stiffness;
    const double c = step->settling ? 0 : soft ? SOIL_LAG * k : wheel->tire_damping;
    if (contact->depth <= 0)
        return pressing(contact->depth / h * (h * k + c), h * k + c);
    if (soft || step->settling || contact->depth + h * rate <= 0)
        return pressing(soft ? rut->load : k * contact->depth, h * k + c);
    return pressing(k * (contact->depth + h * rate / 4), h * k / 4 + c);
}

static void describe_normal(const dg_wheel *wheel, const dg_contact *contact, const dg_step *step,
                            dg_element *element)
{
    double *jacobian = dg_jacobian_at(element, DG_NORMAL);
    tread_jacobian(wheel, contact, contact->point, contact->normal, jacobian);
    const double *body = dg_body_speeds(step->system, wheel->mount);
    const double rising = step->settling ? 0 : dg_dot(contact->ground_velocity, contact->normal);
    const double rate =
        dg_dot(dg_load(jacobian), dg_load(body)) +
        dg_dot(dg_load(jacobian + 3), dg_load(body + 3)) +
        jacobian[DG_TRAVEL] * step->system->speeds[wheel->rate] +
        (wheel->opposite ? jacobian[DG_OPPOSITE] * step->system->speeds[wheel->opposite] : 0) -
        rising;
    dg_row_law law = spring_law(wheel, contact, step, rate);
    law.target += rising;
    dg_set_law(element, DG_NORMAL, law);

    const double travel =
        isnan(wheel->tire_travel) ? RIM_DEPTH * wheel->radius : wheel->tire_travel;
    const double gap =
        dg_min(travel + contact->rut.sinkage, MAX_DEPTH * wheel->radius) - contact->depth;
    if (step->settling || gap + step->h * rate < RIM_MARGIN) {
        law = dg_barrier(gap, step);
        law.target += rising;
        dg_set_row(element, DG_RIM, jacobian, law);
    }
}

/* Positions lead velocities by half a step, so the body's axes have turned by h w / 2 less than
 * its new velocity has. Without allowing for that, cornering would cost energy. The rows turn the
 * wheel at its torque arm, so what a longer rolling radius adds to the tread's speed is here too.
 */
static dg_vec matching_velocity(const dg_wheel *wheel, const dg_contact *contact,
                                const dg_step *step)
{
    const double *body = dg_body_speeds(step->system, wheel->mount);
    const dg_vec ground = contact->ground_velocity;
    const dg_vec turn = dg_scale(contact->normal, dg_dot(dg_load(body + 3), contact->normal));
    const double extra = (contact->lever - contact->arm) * step->system->speeds[wheel->shaft];
    return dg_add_scaled(dg_add_scaled(ground, extra, contact->forward), step->h / 2,
                         dg_cross(turn, dg_sub(dg_load(body), ground)));
}

static void describe_grip(const dg_wheel *wheel, dg_contact *contact, const dg_step *step,
                          dg_element *element)
{
    const dg_tread *tread = &contact->tread;
    dg_row_law laws[2];
    dg_tread_describe(tread, step, laws);

    const dg_vec point = dg_add_scaled(contact->point, -contact->trail, contact->forward);
    const dg_vec ground = step->settling ? DG_ZERO : matching_velocity(wheel, contact, step);
    dg_planar n = tread->direction;
    DG_UNROLL
    for (int i = 0; i < 2; i++, n = (dg_planar){-n.y, n.x}) {
        const dg_vec direction = dg_add_scaled(dg_scale(contact->forward, n.x), n.y, contact->left);
        double *jacobian = dg_jacobian_at(element, DG_ALONG + i);
        tread_jacobian(wheel, contact, point, direction, jacobian);
        if (step->settling) { /* see describe_jacking */
            jacobian[DG_TRAVEL] = dg_dot(wheel->rest_axes.z, direction);
            if (wheel->opposite)
                jacobian[DG_OPPOSITE] = 0;
        }
        laws[i].target += dg_dot(ground, direction);
        dg_set_law(element, DG_ALONG + i, laws[i]);
        dg_guess_force(element, DG_ALONG + i, tread->force.x * n.x + tread->force.y * n.y);
    }
    if (contact->moment != 0) {
        double *torque = dg_element_at(step->system, wheel->force_element)->force + 3;
        dg_store(torque, dg_add_scaled(dg_load(torque), contact->moment, contact->normal));
    }
}

/* Held treads that scrub would stop the suspension from settling. Their rows then leave the scrub
 * out, and the links' share of the last force acts instead, as with the brake on. */
static void describe_jacking(const dg_wheel *wheel, const dg_contact *contact, const dg_step *step)
{
    const dg_vec scrub = dg_sub(wheel->guide.tread_line, wheel->rest_axes.z);
    dg_element_at(step->system, wheel->force_element)->force[DG_TRAVEL] +=
        dg_dot(scrub, dg_traction(contact)) -
        contact->tread.force.x * contact->arm * wheel->caliper_turn;
}

/* The tyre's own is dry friction on the wheel's whole spin, since it acts against the ground and
 * not the body. The soil's is dry friction on the hub's advance. */
static void describe_resistance(const dg_wheel *wheel, const dg_contact *contact,
                                dg_element *element)
{
    double *jacobian = dg_jacobian_at(element, DG_ROLLING_RESISTANCE);
    dg_store(jacobian, DG_ZERO);
    dg_store(jacobian + 3, wheel->axle);
    jacobian[DG_TRAVEL] = 0;
    jacobian[DG_SPIN] = 1;
    if (wheel->opposite)
        jacobian[DG_OPPOSITE] = 0;
    dg_set_law(element, DG_ROLLING_RESISTANCE,
               dg_friction(wheel->rolling_resistance * contact->tread.load * wheel->radius));
    if (contact->rut.resistance > 0) {
        dg_row_law law = dg_friction(contact->rut.resistance);
        law.target = dg_dot(contact->ground_velocity, contact->forward);
        jacobian = dg_jacobian_at(element, DG_COMPACTION);
        tread_jacobian(wheel, contact, wheel->hub, contact->forward, jacobian);
        jacobian[DG_SPIN] = 0;
        dg_set_law(element, DG_COMPACTION, law);
    }
}

static DG_WIDE void describe_contacts(dg_wheel *wheel, const dg_step *step)
{
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++) {
        dg_contact *contact = &wheel->contacts[i];
        if (!contact->found)
            continue;
        dg_element *element = dg_element_at(step->system, wheel->elements[i]);
        describe_normal(wheel, contact, step, element);
        describe_grip(wheel, contact, step, element);
        if (step->settling)
            describe_jacking(wheel, contact, step);
        else
            describe_resistance(wheel, contact, element);
    }
}

void dg_contacts_describe(dg_wheel *wheel, const dg_step *step)
{
    describe_contacts(wheel, step);
}

static DG_WIDE bool review_contacts(dg_wheel *wheel, const dg_step *step)
{
    bool repeat = false;
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++) {
        if (!wheel->contacts[i].found)
            continue;
        const dg_element *element = dg_element_at(step->system, wheel->elements[i]);
        const double load = dg_row_force(element, DG_NORMAL) + dg_row_force(element, DG_RIM);
        repeat |= dg_tread_review(&wheel->contacts[i].tread, step, element, DG_ALONG, load);
    }
    return repeat;
}

bool dg_contacts_review(dg_wheel *wheel, const dg_step *step)
{
    return review_contacts(wheel, step);
}

static void publish_slip(dg_wheel *wheel, const dg_system *system)
{
    const dg_contact *contact = dg_main_contact(wheel);
    const dg_body *body = &system->bodies[wheel->mount];
    const dg_vec spin = dg_load(dg_body_speeds(system, wheel->mount) + 3);
    const dg_vec scrub = dg_add_scaled(
        dg_scale(dg_sub(wheel->guide.tread_line, wheel->rest_axes.z), system->speeds[wheel->rate]),
        system->speeds[wheel->opposite], wheel->guide.cross_line);
    const dg_vec velocity = dg_add(dg_add(body->mean_velocity, dg_cross(spin, contact->point)),
                                   dg_sub(scrub, contact->ground_velocity));
    const double along = dg_dot(velocity, contact->forward);
    const double reference = dg_max(fabs(along), DG_CRAWL_SPEED);
    wheel->slip_ratio = wheel->contact ? (wheel->speed * contact->lever - along) / reference : 0;
    wheel->slip_angle = wheel->contact ? dg_atan(dg_dot(velocity, contact->left) / reference) : 0;
    wheel->sinkage = contact->rut.sinkage;
}

static void add_forces(dg_wheel *wheel, const dg_contact *contact, const dg_element *element)
{
    const dg_tread *tread = &contact->tread;
    const double mz = contact->moment - contact->trail * tread->force.y;
    wheel->load += tread->load;
    wheel->fx += tread->force.x + dg_row_force(element, DG_COMPACTION);
    wheel->fy += tread->force.y;
    wheel->mz += mz;

    const dg_vec force = dg_add_scaled(dg_traction(contact), tread->load, contact->normal);
    const dg_vec moment =
        dg_add_scaled(dg_cross(dg_sub(contact->point, wheel->hub), force), mz, contact->normal);
    wheel->steering_torque += dg_dot(moment, wheel->rest_axes.z);
}

static DG_WIDE void publish_contacts(dg_wheel *wheel, const dg_system *system)
{
    wheel->load = wheel->fx = wheel->fy = wheel->mz = wheel->steering_torque = 0;
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
        if (wheel->contacts[i].found)
            add_forces(wheel, &wheel->contacts[i], dg_element_at(system, wheel->elements[i]));
    wheel->contact = wheel->load > 0;
    publish_slip(wheel, system);
}

void dg_contacts_publish(dg_wheel *wheel, const dg_system *system)
{
    publish_contacts(wheel, system);
}
