/* A wheel against the ground: the disc's lowest point, and the rows that act there. */
#include "wheels/wheel.h"

/* While settling, a tyre gives way by this much for a side force equal to its load, in metres. */
#define SETTLING_GIVE 1e-4

/* The ground is a plane through the point that it reported. The wheel is a disc, so that with
 * camber c it reaches radius cos c towards that plane. */
static void find_patch(dg_wheel *wheel, const dg_body *body, const dg_ground_query *ground)
{
    dg_contact *patch = &wheel->patch;
    patch->normal = dg_into_axes(&body->axes, dg_load(ground->normal));
    const dg_vec across = dg_cross(wheel->axle, patch->normal);
    const double upright = dg_length(across);
    patch->forward =
        upright > 1e-6 ? dg_scale(across, 1 / upright) : dg_cross(wheel->axle, wheel->rest_axes.z);
    patch->left = dg_cross(patch->normal, patch->forward);

    const double height =
        dg_dot(dg_sub(dg_load(ground->hub), dg_load(ground->point)), dg_load(ground->normal));
    const dg_vec rim =
        dg_add_scaled(wheel->hub, wheel->radius, dg_cross(wheel->axle, patch->forward));
    patch->depth = wheel->radius * upright - height;
    patch->point = dg_add_scaled(rim, patch->depth, patch->normal);
    patch->ground_velocity = dg_into_axes(&body->axes, dg_load(ground->velocity));
}

void dg_contact_locate(dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground)
{
    dg_contact *patch = &wheel->patch;
    dg_tread *tire = &wheel->tire;
    tire->model = (int)wheel->tire_type;
    tire->slip_stiffness = wheel->slip_stiffness;
    tire->carcass_stiffness = wheel->carcass_ratio * wheel->tire_stiffness;
    tire->friction = wheel->friction * ground->friction;
    *patch = (dg_contact){.found = ground->found};
    if (!ground->found)
        return;
    find_patch(wheel, &step->system->bodies[wheel->mount], ground);

    const dg_vec velocity = dg_sub(dg_hub_velocity(wheel, step->system), patch->ground_velocity);
    tire->speed = dg_dot(velocity, patch->forward);
    patch->trail = wheel->pneumatic_trail * dg_tread_adhesion(tire) *
                   dg_clamp(tire->speed / DG_CRAWL_SPEED, -1, 1);
    wheel->contact_point =
        dg_add(step->system->bodies[wheel->mount].position,
               dg_from_axes(&step->system->bodies[wheel->mount].axes, patch->point));
    wheel->contact_normal = dg_load(ground->normal);
}

/* The speed along `direction` of the tread at `point`. */
static void tread_jacobian(const dg_wheel *wheel, dg_vec point, dg_vec direction, double *jacobian)
{
    dg_store(jacobian, direction);
    dg_store(jacobian + 3, dg_cross(point, direction));
    jacobian[DG_TRAVEL] = dg_dot(wheel->rest_axes.z, direction);
    jacobian[DG_SPIN] = -wheel->radius * dg_dot(wheel->patch.forward, direction);
}

/* N = k (depth - h v1) - c v1, and never negative. From the air it acts only once the gap closes.
 */
static void describe_normal(const dg_wheel *wheel, const dg_step *step, dg_element *element)
{
    const dg_contact *patch = &wheel->patch;
    const double k = wheel->tire_stiffness;
    const double compliance = 1 / (k * step->h + (step->settling ? 0 : wheel->tire_damping));
    const double rebound = patch->depth * (patch->depth > 0 ? k * compliance : 1 / step->h);
    const double rising = step->settling ? 0 : dg_dot(patch->ground_velocity, patch->normal);
    double jacobian[DG_WHEEL_COORDINATES];
    tread_jacobian(wheel, patch->point, patch->normal, jacobian);
    dg_set_row(element, DG_NORMAL, jacobian,
               (dg_row_law){.max = INFINITY, .target = rebound + rising, .compliance = compliance});
}

/* Positions lead velocities by half a step, so the body's axes have turned by h w / 2 less than
 * its new velocity has. Without allowing for that, cornering would cost energy. */
static dg_vec matching_velocity(const dg_wheel *wheel, const dg_step *step)
{
    const double *body = dg_body_speeds(step->system, wheel->mount);
    const dg_vec ground = wheel->patch.ground_velocity;
    const dg_vec turn =
        dg_scale(wheel->patch.normal, dg_dot(dg_load(body + 3), wheel->patch.normal));
    return dg_add_scaled(ground, step->h / 2, dg_cross(turn, dg_sub(dg_load(body), ground)));
}

static void describe_grip(dg_wheel *wheel, const dg_step *step, dg_element *element)
{
    const dg_contact *patch = &wheel->patch;
    dg_tread *tire = &wheel->tire;
    dg_row_law laws[2];
    dg_tread_describe(tire, step, laws);
    if (step->settling && tire->load > 0) {
        laws[0] = laws[1] = dg_friction(INFINITY);
        laws[0].compliance = laws[1].compliance = SETTLING_GIVE / (step->h * tire->load);
    }

    const dg_vec point = dg_add_scaled(patch->point, -patch->trail, patch->forward);
    const dg_vec ground = step->settling ? DG_ZERO : matching_velocity(wheel, step);
    dg_planar n = tire->direction;
    for (int i = 0; i < 2; i++, n = (dg_planar){-n.y, n.x}) {
        const dg_vec direction = dg_add_scaled(dg_scale(patch->forward, n.x), n.y, patch->left);
        double jacobian[DG_WHEEL_COORDINATES];
        tread_jacobian(wheel, point, direction, jacobian);
        laws[i].target += dg_dot(ground, direction);
        dg_set_row(element, DG_ALONG + i, jacobian, laws[i]);
        element->rows[DG_ALONG + i].memory->force = tire->force.x * n.x + tire->force.y * n.y;
    }
}

/* Dry friction on the wheel's whole spin, since it acts against the ground and not the body. */
static void describe_rolling_resistance(const dg_wheel *wheel, dg_element *element)
{
    const dg_vec axle = wheel->axle;
    const double jacobian[DG_WHEEL_COORDINATES] = {0, 0, 0, axle.x, axle.y, axle.z, 0, 1};
    dg_set_row(element, DG_ROLLING_RESISTANCE, jacobian,
               dg_friction(wheel->rolling_resistance * wheel->tire.load * wheel->radius));
}

void dg_contact_describe(dg_wheel *wheel, const dg_step *step)
{
    if (!wheel->patch.found)
        return;
    dg_element *element = dg_element_at(step->system, wheel->element);
    describe_normal(wheel, step, element);
    describe_grip(wheel, step, element);
    if (!step->settling)
        describe_rolling_resistance(wheel, element);
}

bool dg_contact_review(dg_wheel *wheel, const dg_step *step)
{
    const dg_element *element = dg_element_at(step->system, wheel->element);
    const double force[] = {dg_row_force(element, DG_ALONG), dg_row_force(element, DG_ACROSS)};
    const double slip[] = {dg_row_slip(element, DG_ALONG), dg_row_slip(element, DG_ACROSS)};
    const double load = dg_row_force(element, DG_NORMAL);
    const bool repeat = dg_tread_review(&wheel->tire, force, slip, load, step->h);
    if (step->settling)
        dg_tread_hold(&wheel->tire, wheel->tire.force, load);
    return repeat && !step->settling;
}

static void publish_slip(dg_wheel *wheel, const dg_system *system)
{
    const dg_contact *patch = &wheel->patch;
    const dg_body *body = &system->bodies[wheel->mount];
    const dg_vec spin = dg_load(dg_body_speeds(system, wheel->mount) + 3);
    const dg_vec velocity =
        dg_sub(dg_add(body->mean_velocity, dg_cross(spin, patch->point)), patch->ground_velocity);
    const double along = dg_dot(velocity, patch->forward);
    const double reference = dg_max(fabs(along), DG_CRAWL_SPEED);
    wheel->slip_ratio = wheel->contact ? (wheel->speed * wheel->radius - along) / reference : 0;
    wheel->slip_angle = wheel->contact ? atan(dg_dot(velocity, patch->left) / reference) : 0;
}

void dg_contact_publish(dg_wheel *wheel, const dg_system *system)
{
    const dg_contact *patch = &wheel->patch;
    wheel->load = wheel->tire.load;
    wheel->contact = wheel->load > 0;
    wheel->fx = wheel->tire.force.x;
    wheel->fy = wheel->tire.force.y;
    wheel->mz = -patch->trail * wheel->fy;
    publish_slip(wheel, system);

    const dg_vec force = dg_from_axes(&(dg_axes){patch->forward, patch->left, patch->normal},
                                      (dg_vec){wheel->fx, wheel->fy, wheel->load});
    const dg_vec moment =
        dg_add_scaled(dg_cross(dg_sub(patch->point, wheel->hub), force), wheel->mz, patch->normal);
    wheel->steering_torque = dg_dot(moment, wheel->rest_axes.z);
}
