/* The callbacks of a built-in type, which call the host's. */
#include <string.h>

#include "custom/custom.h"

/* What `describe` is told before the first step, in s. */
#define USUAL_STEP 0.005

static dg_component enter(void *self, dg_moment moment, const dg_system *system, double h)
{
    dg_custom *instance = self;
    return (dg_component){instance,
                          moment,
                          (dg_system *)system,
                          h,
                          {instance->fault, sizeof instance->fault, *instance->fault != '\0'},
                          NULL};
}

static const dg_type_def *def_of(const void *self)
{
    return &((const dg_custom *)self)->type->def;
}

static void create(void *self, const dg_component_type *type)
{
    ((dg_custom *)self)->type = (const dg_custom_type *)type;
}

static void declare(void *self, const dg_declaration *declaration)
{
    dg_custom *instance = self;
    dg_layout *layout = declaration->layout;
    int coordinates[DG_MAX_CUSTOM_SPEEDS], count = 0;
    DG_EACH (dg_field *, field, instance->type->group.fields) {
        if ((*field)->info.role != DG_PORT)
            continue;
        dg_custom_port *port = dg_custom_at(instance, *field);
        port->frame = declaration->in_graph;
        if ((*field)->info.type == DG_SHAFT) {
            port->load = dg_declare_rotor(layout, port->index, DG_NO_BODY);
            coordinates[count++] = port->index;
        } else if (port->index != DG_NO_BODY) {
            port->load = dg_declare_mass(layout, port->index);
            port->frame = dg_pose_between(declaration->bodies[port->index], port->frame);
            dg_body_coordinates(layout, port->index, coordinates + count);
            count += 6;
        } else {
            port->load = layout->bodies.count ? dg_declare_mass(layout, 0) : -1;
        }
    }
    instance->element =
        count ? dg_declare_element(layout, coordinates, count, (int)def_of(self)->hold_count)
              : NULL;
}

/* Nothing can be written in `tune`, so the instance stays as it is. */
static void check(const void *self, dg_writer *fault)
{
    const dg_type_def *def = def_of(self);
    if (def->tune)
        def->tune(&(dg_component){(dg_custom *)self, DG_IN_TUNE, .fault = *fault}, def->user);
}

static void tune(void *self, dg_system *system)
{
    dg_component component = enter(self, DG_IN_TUNE, system, 0);
    DG_EACH (dg_field *, field, component.instance->type->group.fields) {
        const dg_custom_port *port = dg_custom_at(self, *field);
        if ((*field)->info.type == DG_SHAFT)
            dg_set_rotor(system, port->load, (dg_rotor){0});
        else if ((*field)->info.type == DG_BODY && port->load >= 0)
            dg_set_mass(system, port->load, (dg_mass){0});
    }
    if (def_of(self)->tune)
        def_of(self)->tune(&component, def_of(self)->user);
}

static void reset(void *self)
{
    dg_component component = enter(self, DG_IN_RESET, NULL, 0);
    if (def_of(self)->reset)
        def_of(self)->reset(&component, def_of(self)->user);
}

static void describe(void *self, const dg_step *step)
{
    dg_component component = enter(self, DG_IN_DESCRIBE, step->system, step->h);
    if (def_of(self)->describe)
        def_of(self)->describe(&component, step->h, def_of(self)->user);
}

static void advance(void *self, const dg_step *step)
{
    dg_component component = enter(self, DG_IN_ADVANCE, step->system, step->h);
    if (def_of(self)->advance)
        def_of(self)->advance(&component, step->h, def_of(self)->user);
}

static void publish(void *self, const dg_system *system)
{
    dg_component component = enter(self, DG_IN_PUBLISH, system, 0);
    if (def_of(self)->publish)
        def_of(self)->publish(&component, def_of(self)->user);
}

/* Its rigid holds are gearing. They may follow from its outputs, so those come first. The speeds
 * are not yet those of any step, so what it finds wrong with them is forgotten. */
static bool start(void *self, dg_start *start)
{
    dg_custom *instance = self;
    const dg_type_def *def = def_of(self);
    if (start->stage != DG_GEARED || !def->describe || !def->hold_count || *instance->fault)
        return true;
    publish(self, start->conditions.system);
    dg_component component = enter(self, DG_IN_DESCRIBE, start->conditions.system, USUAL_STEP);
    component.conditions = &start->conditions;
    def->describe(&component, USUAL_STEP, def->user);
    memset(instance->fault, 0, sizeof instance->fault);
    return true;
}

static const char *fault(const void *self)
{
    return ((const dg_custom *)self)->fault;
}

void dg_custom_bind(dg_component_type *type)
{
    type->create = create;
    type->fault = fault;
    type->declare = declare;
    type->check = check;
    type->tune = tune;
    type->reset = reset;
    type->start = start;
    type->describe = describe;
    type->advance = advance;
    type->publish = publish;
}
