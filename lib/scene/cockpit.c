#include "scene/cockpit.h"

#define GAUGE(group, name) .name = dg_field_in(group, #name)

const char *const dg_control_names[DG_CONTROLS] = {
    "throttle", "brake_input", "steering_input", "gear_selection",
    "clutch",   "handbrake",   "low_range",      "lock_torque"};

const bool *dg_find_joined(dg_pool *pool, const dg_model *model, dg_type port, const char *from,
                           const dg_group *barrier)
{
    bool *joined = DG_NEW(pool, bool, model->parts.count);
    DG_EACH (dg_part *, part, model->parts)
        joined[(*part)->group.index] =
            from ? dg_same((*part)->group.info.type, from) : dg_is_running_gear(*part);
    for (bool grew = true; grew;) {
        grew = false;
        DG_EACH (const dg_connection, link, model->connections) {
            const dg_group *a = link->from->group, *b = link->to->group;
            const dg_type kind = link->from->info.type;
            if ((kind == DG_FLUID ? DG_SHAFT : kind) == port &&
                joined[a->index] != joined[b->index] && (joined[a->index] ? a : b) != barrier)
                grew = joined[a->index] = joined[b->index] = true;
        }
    }
    return joined;
}

bool dg_leads_to(const dg_field *control, const dg_field *field)
{
    for (size_t i = 0; control && i < control->targets.count; i++)
        if (control->targets.items[i].field == field)
            return true;
    return false;
}

/* Of the components of a type that drive a wheel: the one that a control leads straight to, or else
 * the first. */
static const dg_group *find_drive(const dg_model *model, const bool *drives,
                                  const dg_field *control, const char *type)
{
    const dg_field *target;
    for (size_t i = 0; (target = dg_field_target(control, i, NULL)); i++)
        if (drives[target->group->index] && dg_same(target->group->info.type, type))
            return target->group;
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(model, i)); i++)
        if (drives[group->index] && dg_same(group->info.type, type))
            break;
    return group;
}

static void find_controls(dg_cockpit *cockpit, const dg_model *model)
{
    DG_EACH (const dg_group *, interface, model->interfaces)
        if (dg_same((*interface)->info.path, "vehicle_control"))
            cockpit->interface = *interface;
    for (int i = 0; i < DG_CONTROLS; i++) {
        const dg_field *field = dg_field_in(cockpit->interface, dg_control_names[i]);
        if (field && field->info.role <= DG_PARAMETER && field->info.type <= DG_BOOL &&
            !field->info.wired && !field->info.array)
            cockpit->controls[i] = field;
    }
}

static dg_gearbox_gauges gauges_of_gearbox(const dg_group *box)
{
    const char *const *modes = dg_group_find(box, "mode")->info.choices;
    return (dg_gearbox_gauges){GAUGE(box, mode),
                               GAUGE(box, gear_selection),
                               GAUGE(box, gear),
                               GAUGE(box, shifting),
                               GAUGE(box, speed),
                               GAUGE(box, input_speed),
                               GAUGE(box, gear_ratios),
                               GAUGE(box, reverse_ratios),
                               GAUGE(box, light_upshift_rpm),
                               GAUGE(box, full_upshift_rpm),
                               GAUGE(box, light_downshift_rpm),
                               GAUGE(box, full_downshift_rpm),
                               .manual_modes = 1U << dg_word_index(modes, "manual") |
                                               1U << dg_word_index(modes, "semi_automatic")};
}

static void find_powertrain(dg_cockpit *cockpit, dg_pool *pool, const dg_model *model)
{
    const bool *drives = dg_find_joined(pool, model, DG_SHAFT, NULL, NULL);
    const dg_field *const *controls = cockpit->controls;
    const dg_group *box = find_drive(model, drives, controls[DG_GEAR], "transmission");
    const dg_group *engine = find_drive(model, drives, controls[DG_THROTTLE], "engine");
    const dg_group *motor = find_drive(model, drives, controls[DG_THROTTLE], "electric_motor");
    const dg_group *clutch = find_drive(model, drives, controls[DG_CLUTCH], "clutch");
    if (box)
        cockpit->gearbox = gauges_of_gearbox(box);
    cockpit->engine =
        (dg_engine_gauges){GAUGE(engine, rpm), GAUGE(engine, torque), GAUGE(engine, limiting),
                           GAUGE(engine, firing), GAUGE(engine, idle_rpm)};
    cockpit->clutch_speed = dg_field_in(clutch, "speed");
    cockpit->motor_power = dg_field_in(motor, "power");
}

dg_cockpit dg_find_cockpit(dg_pool *pool, const dg_model *model)
{
    const dg_group *c = model->chassis ? &model->chassis->group : NULL;
    dg_cockpit cockpit = {.chassis = {GAUGE(c, x), GAUGE(c, y), GAUGE(c, z), GAUGE(c, roll),
                                      GAUGE(c, pitch), GAUGE(c, yaw), GAUGE(c, yaw_rate),
                                      GAUGE(c, vx), GAUGE(c, vy), GAUGE(c, vz), GAUGE(c, ax),
                                      GAUGE(c, ay), GAUGE(c, az)}};
    find_controls(&cockpit, model);
    find_powertrain(&cockpit, pool, model);
    DG_EACH (dg_part *, part, model->parts)
        if (dg_is_running_gear(*part))
            *DG_PUSH(pool, cockpit.slip_ratios) = dg_group_find(&(*part)->group, "slip_ratio");
    return cockpit;
}

bool dg_is_shifted_by_hand(const dg_cockpit *cockpit, const dg_vehicle *vehicle)
{
    const dg_gearbox_gauges *box = &cockpit->gearbox;
    return box->mode && box->manual_modes >> (int)dg_read_number(vehicle, box->mode) & 1;
}
