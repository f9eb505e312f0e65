/* A component type of the host's own: an eddy-current retarder that fades as it heats. A graph
 * that is built in code fits it to the 8x8, which then rolls down a long hill in neutral.
 *
 *     cc own_component.c $(pkg-config --cflags --libs drivegraph) -o own_component
 */
#include <drivegraph.h>
#include <stdio.h>

#define RATE 30

/* ---- The type ---- */

enum {
    SHAFT,
    CURRENT,
    DRAG,
    INERTIA,
    HEAT_CAPACITY,
    COOLING_TIME,
    FADE,
    WARMING,
    TORQUE,
    FIELDS
};

/* clang-format off */
static const dg_field_def RETARDER_FIELDS[FIELDS] = {
    [SHAFT] = {"shaft", DG_PORT, DG_SHAFT, .doc = "The shaft that it slows"},
    [CURRENT] = {"current", DG_INPUT, DG_REAL, "Share of its field", .min = "0", .max = "1"},
    [DRAG] = {"drag", DG_PARAMETER, DG_REAL, "Torque over speed, cold and at full current",
              .unit = "N*m*s/rad", .min = "0", .required = true},
    [INERTIA] = {"inertia", DG_PARAMETER, DG_REAL, "Of its discs",
                 .unit = "kg*m^2", .min = "0", .default_text = "1.5"},
    [HEAT_CAPACITY] = {"heat_capacity", DG_PARAMETER, DG_REAL, "Heat for each kelvin",
                       .unit = "J", .min = "0", .min_excluded = true, .default_text = "40 kJ"},
    [COOLING_TIME] = {"cooling_time", DG_PARAMETER, DG_REAL, "Its time constant",
                      .unit = "s", .min = "0", .min_excluded = true, .default_text = "100"},
    [FADE] = {"fade", DG_PARAMETER, DG_TABLE, "Share of its drag that is left, over warming",
              .min = "0", .default_text = "0 1; 600 0.5"},
    /* Its state is an output, so snapshots carry it and a failed step takes it back. */
    [WARMING] = {"warming", DG_OUTPUT, DG_REAL, .doc = "Kelvin above the air"},
    [TORQUE] = {"torque", DG_OUTPUT, DG_REAL, "Absorbed", .unit = "N*m"},
};
/* clang-format on */

static double drag_of(dg_component *self)
{
    const double left = dg_component_look_up(self, FADE, dg_component_get(self, WARMING), NULL);
    return dg_component_get(self, CURRENT) * dg_component_get(self, DRAG) * left;
}

static void tune(dg_component *self, void *user)
{
    (void)user;
    dg_component_add_inertia(self, SHAFT, dg_component_get(self, INERTIA));
}

/* T = -c w. Giving c as the damping too makes it stable at any rate, however strong it is. */
static void describe(dg_component *self, double dt, void *user)
{
    (void)dt, (void)user;
    const double along[] = {1}, drag = drag_of(self);
    dg_component_add_force(self, along, -drag * dg_component_get(self, SHAFT), drag);
}

/* warming' = power / heat_capacity - warming / cooling_time, by backward Euler. */
static void advance(dg_component *self, double dt, void *user)
{
    (void)user;
    const double speed = dg_component_get(self, SHAFT), torque = drag_of(self) * speed;
    const double gain = dt * torque * speed / dg_component_get(self, HEAT_CAPACITY);
    const double loss = dt / dg_component_get(self, COOLING_TIME);
    dg_component_set(self, TORQUE, torque);
    dg_component_set(self, WARMING, (dg_component_get(self, WARMING) + gain) / (1 + loss));
}

static const dg_type_def RETARDER = {.size = sizeof RETARDER,
                                     .name = "acme-retarder",
                                     .doc = "An eddy-current retarder that fades as it heats.",
                                     .fields = RETARDER_FIELDS,
                                     .field_count = FIELDS,
                                     .field_size = sizeof(dg_field_def),
                                     .tune = tune,
                                     .describe = describe,
                                     .advance = advance};

/* ---- A graph that uses it ---- */

static bool build(dg_graph *graph, dg_errors *errors)
{
    dg_node *retarder, *controls, *lever;
    return dg_graph_set(graph, NULL, "extends", "awd_8x8.xml", errors) == DG_OK &&
           dg_graph_add(graph, NULL, "acme-retarder", "eddy", &retarder, errors) == DG_OK &&
           dg_graph_set(graph, retarder, "drag", "4", errors) == DG_OK &&
           dg_graph_connect(graph, "retarding", "transmission.output", "eddy.shaft", NULL,
                            errors) == DG_OK &&
           dg_graph_add(graph, NULL, "interface", "vehicle_control", &controls, errors) == DG_OK &&
           dg_graph_add(graph, controls, "input", "eddy_lever", &lever, errors) == DG_OK &&
           dg_graph_set(graph, lever, "to", "eddy.current", errors) == DG_OK;
}

static bool print_xml(const dg_graph *graph, dg_errors *errors)
{
    char xml[1024];
    return dg_graph_get_xml(graph, xml, sizeof xml, NULL, errors) == DG_OK && puts(xml) >= 0;
}

static bool descend(const dg_model *model, dg_vehicle *vehicle, dg_errors *errors)
{
    const char *const paths[] = {"vehicle_control.speed", "eddy.torque", "eddy.warming"};
    const dg_field *shown[3];
    const dg_setting lever = {.path = "vehicle_control.eddy_lever", .value = "100 %"};
    for (int i = 0; i < 3; i++)
        if (dg_model_find(model, paths[i], &shown[i], errors) != DG_OK)
            return false;
    if (dg_vehicle_apply(vehicle, &lever, 1, errors) != DG_OK)
        return false;
    for (int frame = 1; frame <= 120 * RATE; frame++) {
        double values[3] = {0};
        if (dg_vehicle_step(vehicle, 1.0 / RATE, errors) != DG_OK)
            return false;
        for (int i = 0; i < 3; i++)
            dg_get(vehicle, shown[i], &values[i]);
        if (frame % (30 * RATE) == 0)
            printf("%3d s: %4.1f m/s, %4.0f N*m, %3.0f K\n", frame / RATE, values[0], values[1],
                   values[2]);
    }
    return true;
}

int main(void)
{
    dg_errors *errors = dg_errors_create();
    dg_context *context = NULL;
    dg_graph *graph = NULL;
    dg_model *model = NULL;
    dg_ground *hill = NULL;
    dg_vehicle *vehicle = NULL;
    const bool ok = dg_context_create(NULL, &context, errors) == DG_OK &&
                    dg_context_add_type(context, &RETARDER, errors) == DG_OK &&
                    dg_graph_create("eddy_8x8", &graph, errors) == DG_OK && build(graph, errors) &&
                    print_xml(graph, errors) &&
                    dg_graph_compile(graph, context, NULL, &model, errors) == DG_OK &&
                    dg_ground_create_plane(-0.08, 0, 1, &hill, errors) == DG_OK &&
                    dg_vehicle_create(model, &vehicle, errors) == DG_OK &&
                    dg_vehicle_set_ground(vehicle, hill) == DG_OK &&
                    descend(model, vehicle, errors);
    fputs(dg_errors_text(errors), stderr);
    dg_vehicle_destroy(vehicle);
    dg_ground_destroy(hill);
    dg_model_destroy(model);
    dg_graph_destroy(graph);
    dg_context_destroy(context);
    dg_errors_destroy(errors);
    return ok ? 0 : 1;
}
