/* Tells a graph's author what a test needs, in lines that can be pasted into the graph. */
#include "analysis/manoeuvre/procedure.h"

/* What to build where no component has an input for a control to lead to. */
static const struct {
    const char *target, *remedy;
} MISSING_PARTS[] = {
    [DG_THROTTLE] = {"engine.throttle",
                     "an <engine> or an <electric_motor> that drives the wheels"},
    [DG_BRAKE] = {"brakes.brake_input",
                  "<script name=\"brakes\" file=\"brake_bias.lua\"/>, wired to "
                  "each wheel's braking_torque"},
    [DG_STEERING] = {"steering.steering_input",
                     "<script name=\"steering\" file=\"ackermann.lua\"/>, "
                     "wired to the steered wheels"},
    [DG_GEAR] = {"transmission.gear_selection", "a <transmission> that no wire works"},
};

/* The paths of the free inputs that have a control's name, separated by spaces. */
static const char *free_inputs(const vehicle_parts *car, dg_pool *pool, dg_control which)
{
    const char *paths = "";
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(car->model, i)); i++) {
        const dg_field *field = dg_field_in(group, dg_control_names[which]);
        const dg_field_info *info = field ? &field->info : NULL;
        if (info && info->role == DG_INPUT && !info->wired)
            paths = dg_format(pool, "%s%s%s", paths, *paths ? " " : "", info->path);
    }
    return paths;
}

static bool is_needed(const vehicle_parts *car, dg_control which, unsigned needs)
{
    if (which == DG_GEAR)
        return car->cockpit.gearbox.gear_selection &&
               ((needs & NEEDS_NEUTRAL) || ((needs & NEEDS_DRIVE) && !car->in_gear));
    return needs & (which == DG_THROTTLE ? NEEDS_DRIVE
                    : which == DG_BRAKE  ? NEEDS_BRAKES
                                         : NEEDS_STEERING);
}

static const char *advise_on_controls(const vehicle_parts *car, dg_pool *pool, unsigned needs)
{
    const char *names = "", *inputs = "", *parts = "";
    for (dg_control which = DG_THROTTLE; which <= DG_GEAR; which++) {
        if (car->cockpit.controls[which] || !is_needed(car, which, needs))
            continue;
        const char *targets = free_inputs(car, pool, which), *name = dg_control_names[which];
        names = dg_format(pool, "%s%s%s", names, *names ? ", " : "", name);
        inputs = dg_format(pool, "%s\n    <input name=\"%s\" to=\"%s\"/>", inputs, name,
                           *targets ? targets : MISSING_PARTS[which].target);
        if (!*targets)
            parts = dg_format(pool, "%s\nFor %s, first add %s, as in awd_4x4.xml.", parts, name,
                              MISSING_PARTS[which].remedy);
    }
    if (!*names)
        return NULL;
    if (car->cockpit.interface)
        return dg_format(pool, "vehicle_control has no free input for %s; add to it:%s%s", names,
                         inputs, parts);
    return dg_format(pool,
                     "the graph has no interface vehicle_control; add:\n"
                     "  <interface name=\"vehicle_control\">%s\n  </interface>%s",
                     inputs, parts);
}

advice dg_advise(const vehicle_parts *car, dg_pool *pool, unsigned needs)
{
    const char *file = dg_model_file(car->model, 0);
    if (!car->chassis)
        return (advice){"the graph is not a vehicle; add a <chassis>, with wheels mounted on it",
                        {file, 1}};
    const dg_group_info *chassis = car->chassis->info;
    if (!car->wheels.count)
        return (advice){
            dg_format(pool,
                      "the graph has no wheels; add each as a <wheel> or a <track>, and "
                      "connect %s.body to its mount",
                      chassis->path),
            {chassis->file, chassis->line}};
    const dg_group *interface = car->cockpit.interface;
    const char *text = advise_on_controls(car, pool, needs);
    if (text)
        return interface ? (advice){text, {interface->info.file, interface->info.line}}
                         : (advice){text, {file, 1}};
    if ((needs & NEEDS_BOX) && !car->chassis->has_box)
        text = dg_format(pool,
                         "%s has no box to check against the lanes; add to it, in metres:\n"
                         "    size=\"LENGTH WIDTH HEIGHT\" size_center=\"X Y Z\"",
                         chassis->path);
    return (advice){text, {chassis->file, chassis->line}};
}
