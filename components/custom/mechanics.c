/* A host's component takes part in the solve. It speaks of its own frame, where the system speaks
 * of each body's centre of mass. */
#include "custom/custom.h"

#define AFTER_SOLVING (DG_IN_ADVANCE | DG_IN_PUBLISH)

static const dg_custom_port *port_of(const dg_component *self, const dg_field *field)
{
    return dg_custom_at(self->instance, field);
}

/* From the body's centre to the component's frame. */
static dg_vec arm_of(const dg_component *self, const dg_custom_port *port)
{
    return dg_sub(port->frame.position, self->system->bodies[port->index].center);
}

size_t dg_custom_speeds(const dg_component *self, const dg_field *port, double *speeds)
{
    const dg_custom_port *at = port_of(self, port);
    if (port->info.type == DG_SHAFT) {
        *speeds = self->system->speeds[at->index];
        return 1;
    }
    dg_vec velocity = DG_ZERO, spin = DG_ZERO;
    if (at->index != DG_NO_BODY) {
        const double *own = dg_body_speeds(self->system, at->index);
        spin = dg_load(own + 3);
        velocity = dg_add(dg_load(own), dg_cross(spin, arm_of(self, at)));
    }
    const dg_quat inverse = dg_quat_inverse(at->frame.rotation);
    dg_store(speeds, dg_rotate(inverse, velocity));
    dg_store(speeds + 3, dg_rotate(inverse, spin));
    return 6;
}

void dg_component_get_pose(dg_component *self, size_t port, double pose[7])
{
    const dg_field *field = dg_custom_field(self, __func__, port, 1U << DG_BODY);
    dg_pose frame = DG_IDENTITY;
    if (field && dg_custom_allows(self, __func__, DG_IN_DESCRIBE | AFTER_SOLVING)) {
        const dg_custom_port *at = port_of(self, field);
        frame =
            at->index == DG_NO_BODY
                ? at->frame
                : dg_pose_times(dg_body_pose(&self->system->bodies[at->index], DG_ZERO), at->frame);
    }
    if (pose)
        memcpy(pose, &frame, sizeof frame);
    else if (self)
        DG_CUSTOM_FAIL(self, "%s: the pose is null", __func__);
}

/* NULL if it is not to be added: by mistake, or because `tune` is only checking. */
static const dg_custom_port *port_to_load(dg_component *self, const char *call, size_t index,
                                          dg_type type, double amount)
{
    const dg_field *field = dg_custom_field(self, call, index, 1U << type);
    if (!field || !dg_custom_allows(self, call, DG_IN_TUNE))
        return NULL;
    if (amount >= 0 && isfinite(amount))
        return self->system ? port_of(self, field) : NULL;
    DG_CUSTOM_FAIL(self, "%s: got %g; expected a finite amount of at least 0", call, amount);
    return NULL;
}

void dg_component_add_inertia(dg_component *self, size_t port, double inertia)
{
    const dg_custom_port *shaft = port_to_load(self, __func__, port, DG_SHAFT, inertia);
    if (shaft)
        dg_set_rotor(self->system, shaft->load,
                     (dg_rotor){.inertia = self->system->rotors[shaft->load].inertia + inertia});
}

/* The chassis carries the mass of a port that is not connected. */
static void add_mass(dg_system *system, const dg_custom_port *port, double mass, dg_vec point)
{
    if (port->load < 0)
        return;
    dg_mass added = {mass, .at = dg_pose_apply(port->frame, point)};
    if (port->index == DG_NO_BODY)
        added.at = dg_pose_apply(dg_pose_inverse(system->bodies->home), added.at);
    dg_set_mass(system, port->load, dg_join_masses(system->masses[port->load], added));
}

void dg_component_add_mass(dg_component *self, size_t port, double mass, const double at[3])
{
    const dg_custom_port *body = port_to_load(self, __func__, port, DG_BODY, mass);
    const dg_vec point = at ? dg_load(at) : DG_ZERO;
    if (self && !isfinite(dg_dot(point, point)))
        DG_CUSTOM_FAIL(self, "%s: its point is not finite", __func__);
    else if (body)
        add_mass(self->system, body, mass, point);
}

/* Turns `along` into weights over the element's coordinates. Returns how many: none on a mistake,
 * or if nothing that it acts on can move. */
static int find_jacobian(dg_component *self, const char *call, const double *along,
                         double *jacobian)
{
    int count = 0;
    DG_EACH (dg_field *, field, self->instance->type->group.fields) {
        if ((*field)->info.role != DG_PORT || !along)
            continue;
        const dg_custom_port *port = port_of(self, *field);
        if ((*field)->info.type == DG_SHAFT) {
            jacobian[count++] = *along++;
            continue;
        }
        if (port->index != DG_NO_BODY) {
            const dg_vec force = dg_rotate(port->frame.rotation, dg_load(along));
            const dg_vec torque = dg_rotate(port->frame.rotation, dg_load(along + 3));
            dg_store(jacobian + count, force);
            dg_store(jacobian + count + 3, dg_add(torque, dg_cross(arm_of(self, port), force)));
            count += 6;
        }
        along += 6;
    }
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += jacobian[i];
    if (along && isfinite(sum))
        return count;
    DG_CUSTOM_FAIL(self, "%s: expected a finite weight for each speed", call);
    return 0;
}

void dg_component_add_force(dg_component *self, const double *along, double force, double damping)
{
    double jacobian[DG_MAX_CUSTOM_SPEEDS];
    if (!dg_custom_allows(self, __func__, DG_IN_DESCRIBE))
        return;
    if (!isfinite(force + damping) || damping < 0) {
        DG_CUSTOM_FAIL(self, "%s: expected a finite force, and a finite damping of at least 0",
                       __func__);
        return;
    }
    const int count = find_jacobian(self, __func__, along, jacobian);
    for (int i = 0; i < count && !self->conditions; i++) {
        const dg_element *element = self->instance->element;
        dg_add_force(self->system, element, i, jacobian[i] * force);
        for (int k = 0; k < count; k++)
            dg_add_matrix(self->system, element, i, k,
                          self->h * damping * jacobian[i] * jacobian[k]);
    }
}

static bool has_hold(dg_component *self, const char *call, size_t hold, unsigned moments)
{
    if (!dg_custom_allows(self, call, moments))
        return false;
    if (hold >= self->instance->type->def.hold_count)
        DG_CUSTOM_FAIL(self, "%s: there is no hold %zu; see hold_count", call, hold);
    return hold < self->instance->type->def.hold_count;
}

/* Bodies have their speeds already, so only a hold among shafts is a condition. */
static void prescribe(const dg_component *self, const double *jacobian, double target)
{
    int shafts[DG_MAX_CUSTOM_SPEEDS], count = 0;
    double weights[DG_MAX_CUSTOM_SPEEDS];
    DG_EACH (dg_field *, field, self->instance->type->group.fields) {
        if ((*field)->info.type == DG_SHAFT) {
            shafts[count] = port_of(self, *field)->index;
            weights[count++] = *jacobian++;
        } else if ((*field)->info.type == DG_BODY && port_of(self, *field)->index != DG_NO_BODY) {
            for (int i = 0; i < 6; i++)
                if (*jacobian++ != 0)
                    return;
        }
    }
    dg_prescribe(self->conditions, shafts, weights, count, target);
}

void dg_component_hold(dg_component *self, size_t hold, const double *along, double target,
                       double min, double max)
{
    double jacobian[DG_MAX_CUSTOM_SPEEDS] = {0};
    if (!has_hold(self, __func__, hold, DG_IN_DESCRIBE))
        return;
    if (!isfinite(target) || !(min <= 0 && max >= 0))
        DG_CUSTOM_FAIL(self, "%s: expected a finite target, and min <= 0 <= max", __func__);
    if (self->fault.length || !find_jacobian(self, __func__, along, jacobian))
        return;
    if (!self->conditions)
        dg_add_row(self->system, self->instance->element, (int)hold, jacobian,
                   (dg_row_law){.min = min, .max = max, .target = target});
    else if (isinf(min) && isinf(max))
        prescribe(self, jacobian, target);
}

double dg_component_held(dg_component *self, size_t hold)
{
    return has_hold(self, __func__, hold, AFTER_SOLVING) && self->instance->element
               ? dg_row_force(self->system, self->instance->element, (int)hold)
               : 0;
}
