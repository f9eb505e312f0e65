#include "workloads.h"

#include <math.h>
#include <string.h>

#include "raft.h"

/* Goes on while all is well. */
#define THEN(call) (status = status == DG_OK ? (call) : status)

static const char *const FILES[][2] = {
    {"cart.xml",
     "<graph name='cart' doc='a &amp; b' extends='frame.xml'>"
     "<assembly name='drive' file='drive.xml'><set field='pull.gain' value='2'/></assembly>"
     "<wheel name='wheel' radius='0.3' width='0.2' mass='9' inertia='1' tire_stiffness='2e5'"
     " suspension_stiffness='3e4' suspension_damping='3e3'/>"
     "<connections name='c'><connect from='chassis.body' to='*.mount'/>"
     "<connect from='drive.ports.out' to='wheel.shaft'/></connections>"
     "<preset name='wide'><set field='wheel.width' value='0.3'/></preset></graph>"},
    {"frame.xml", "<?xml version='1.0' encoding='ISO-8859-1'?><graph><chassis name='chassis' "
                  "file='chassis.xml'/></graph>"},
    {"chassis.xml", "<chassis mass='0.1 t' inertia='90 90 90'/>"},
    {"drive.xml", "<graph><torque_source name='motor'/>"
                  "<script name='pull' file='pull.lua' curve='curve.csv'/>"
                  "<connections name='c'><connect from='pull.torque' to='motor.torque'/>"
                  "</connections><interface name='ports'><port name='out' to='motor.shaft'/>"
                  "<expose from='pull' role='parameter'/></interface></graph>"},
    {"pull.lua", "-- caf\xc3\xa9\nparameter('gain', {min = 0}) parameter('curve', {type = 'table'})"
                 "output('torque', {unit = 'N*m'}) function pre_step(self)"
                 " self.outputs.torque = self.parameters.gain * self.parameters.curve(1) end;"},
    {"curve.csv", "x,y\n0,10\n2,30\n"},
    {"bench.xml", "<graph><shaft name='s' inertia='2' initial_speed='3'/></graph>"},
    {"arm.xml", "<graph><chassis name='a' mass='1' inertia='1 1 1'/><hinge name='h' axis='0 1 0'/>"
                "<body name='b' mass='1' inertia='1 1 1'/><connections name='c'>"
                "<connect from='a.body' to='h.parent'/><connect from='b.body' to='h.child'/>"
                "</connections></graph>"},
    {"wrong.xml", "<graph><shaft name='s' inertai='2'/><gear name='g' file='torn.xml'/></graph>"},
    {"torn.xml", "<gear ratio='2'><a></gear>"},
    {"scene.yaml", "duration: 0.02\nroad: {surface: x / 9, patches: [{x: [1, 2], mu: 0.5}]}\n"
                   "fleet:\n- {id: a, blueprint: bench.xml, tuning: tuning.yaml,\n"
                   "   inputs: {s.shaft_mass: [[0, 1], [1, 2]]},\n"
                   "   events: [{when: s.speed > 9, stop: true}]}\nlog: [s.speed]\n"},
    {"crate.xml", "<graph><chassis name='c' mass='9' inertia='1 1 1' size='1 1 1'/></graph>"},
    {"world.yaml",
     "fleet: [{blueprint: crate.xml, z0: 2}, {blueprint: crate.xml, z0: 3}]\n"
     "world: {objects: [{box: [4, 4, 1]}], ropes: [{from: {body: 0}, to: {body: 1}}]}\n"
     "log: [contact_force]\n"},
    {"tuning.yaml", "s: {initial_speed: 60 rpm}\n"},
    {"ground.obj", "v 0 0 1\nv 4 0 1\nv 4 4 2\nv 0 4 2\nf 1 2 3 4\n"},
    {"ground.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n"},
};

/* The heights 10 20; 30 40. There is no TIFF, as libtiff 4.5 itself crashes in this test. */
static const unsigned char PNG[] = {
    137, 80,  78,  71, 13,  10,  26,  10, 0,   0,  0,  13,  73,  72,  68,  82, 0,   0,
    0,   2,   0,   0,  0,   2,   8,   0,  0,   0,  0,  87,  221, 82,  248, 0,  0,   0,
    14,  73,  68,  65, 84,  120, 156, 99, 224, 18, 97, 144, 211, 0,   0,   0,  236, 0,
    101, 224, 248, 92, 211, 0,   0,   0,  0,   73, 69, 78,  68,  174, 66,  96, 130};

static dg_context *context;
static dg_model *cart;
static bool script_is_edited; /* by the loss of its last character */

static bool read_file(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++)
        if (strcmp(FILES[i][0], path) == 0) {
            *size = strlen(*bytes = FILES[i][1]) - script_is_edited;
            return true;
        }
    *bytes = PNG;
    *size = sizeof PNG;
    return strcmp(path, "ground.png") == 0;
}

/* Steps a vehicle of the model once, and reads a field. */
static dg_status try_out(const dg_model *model, const char *path, double *result, dg_errors *errors)
{
    dg_vehicle *vehicle = NULL;
    const dg_field *field = NULL;
    dg_status status = dg_vehicle_create(model, &vehicle, errors);
    THEN(dg_model_find(model, path, &field, errors));
    THEN(dg_vehicle_step(vehicle, 0.01, errors));
    THEN(dg_get(vehicle, field, result));
    dg_vehicle_destroy(vehicle);
    return status;
}

static dg_status load(const char *file, const char *path, double *result, dg_errors *errors)
{
    dg_model *model = NULL;
    dg_status status = dg_model_load(context, file, &model, errors);
    THEN(try_out(model, path, result, errors));
    dg_model_destroy(model);
    return status;
}

static dg_status load_a_vehicle(double *result, dg_errors *errors)
{
    return load("cart.xml", "wheel.speed", result, errors);
}

static dg_status load_mistakes(double *result, dg_errors *errors)
{
    return load("wrong.xml", "s.speed", result, errors);
}

static dg_status lint_a_model(double *result, dg_errors *errors)
{
    dg_errors *warnings = dg_errors_create();
    const dg_status status = warnings ? dg_model_lint(cart, warnings, errors) : DG_NO_MEMORY;
    *result = dg_errors_at(warnings, 0) == NULL;
    dg_errors_destroy(warnings);
    return status;
}

static void push(dg_component *self, double dt, void *user)
{
    (void)dt, (void)user;
    dg_component_add_force(self, (double[]){1}, dg_component_get(self, 1), 0);
}

/* Its part file is a shipped one, to be found on the disk. */
static dg_status build_a_graph(double *result, dg_errors *errors)
{
    const dg_field_def fields[] = {{"shaft", DG_PORT, DG_SHAFT, .doc = ""},
                                   {"torque", DG_INPUT, DG_REAL, .unit = "N*m", .max = "9"}};
    const dg_type_def type = {sizeof type, "a-b", "", fields, 2, sizeof *fields, .describe = push};
    dg_context *own = NULL;
    dg_graph *graph = NULL;
    dg_node *node = NULL;
    dg_model *model = NULL;
    dg_status status = dg_context_create(NULL, &own, errors);
    THEN(dg_context_add_type(own, &type, errors));
    THEN(dg_graph_create("built", &graph, errors));
    THEN(dg_graph_add(graph, NULL, "a-b", "m", &node, errors));
    THEN(dg_graph_set_numbers(graph, node, "torque", DG_REAL, (double[]){5}, 1, errors));
    THEN(dg_graph_add(graph, NULL, "differential", "d", &node, errors));
    THEN(dg_graph_set(graph, node, "file", "pickup_differential.xml", errors));
    THEN(dg_graph_connect(graph, "c", "m.shaft", "d.input d.output_a", NULL, errors));
    THEN(dg_graph_compile(graph, own, NULL, &model, errors));
    THEN(try_out(model, "d.input_speed", result, errors));
    dg_model_destroy(model);
    dg_graph_destroy(graph);
    dg_context_destroy(own);
    return status;
}

static dg_status tune_a_fleet(double *result, dg_errors *errors)
{
    char tuning[256];
    dg_vehicle *vehicles[2] = {NULL};
    dg_fleet *fleet = NULL;
    const dg_field *speed = NULL;
    double speeds[2] = {0};
    const dg_fleet_def def = {sizeof def, vehicles, 2, NULL, 0, &speed, 1, .threads = 1};
    dg_status status = dg_vehicle_create(cart, &vehicles[0], errors);
    THEN(dg_vehicle_create(cart, &vehicles[1], errors));
    THEN(dg_vehicle_set_tuning(vehicles[0], "drive.pull.curve: [[0, 7]]\n'*.mass': 50", errors));
    THEN(dg_vehicle_get_tuning(vehicles[0], tuning, sizeof tuning, NULL, errors));
    THEN(dg_vehicle_set_tuning(vehicles[1], tuning, errors));
    THEN(dg_model_find(cart, "wheel.speed", &speed, errors));
    THEN(dg_fleet_create(&def, &fleet, errors));
    THEN(dg_fleet_step(fleet, 0.01, 1, NULL, speeds, errors));
    *result = speeds[1];
    dg_fleet_destroy(fleet);
    dg_vehicle_destroy(vehicles[0]);
    dg_vehicle_destroy(vehicles[1]);
    return status;
}

/* Through memory, and then through bytes. */
static dg_status rewind_a_vehicle(double *result, dg_errors *errors)
{
    dg_vehicle *vehicle = NULL;
    dg_snapshot *saved = NULL, *decoded = NULL;
    const void *bytes = NULL;
    size_t size = 0;
    dg_status status = dg_vehicle_create(cart, &vehicle, errors);
    THEN(dg_snapshot_create(&saved, errors));
    THEN(dg_snapshot_create(&decoded, errors));
    THEN(dg_vehicle_step(vehicle, 0.01, errors));
    THEN(dg_vehicle_save(vehicle, saved, errors));
    THEN(dg_vehicle_restore(vehicle, saved, errors));
    THEN(dg_snapshot_encode(saved, &bytes, &size, errors));
    THEN(dg_snapshot_decode(decoded, bytes, size, errors));
    THEN(dg_vehicle_reset(vehicle));
    THEN(dg_vehicle_restore(vehicle, decoded, errors));
    *result = status == DG_OK ? dg_vehicle_statistics(vehicle)->time : 0;
    dg_snapshot_destroy(saved);
    dg_snapshot_destroy(decoded);
    dg_vehicle_destroy(vehicle);
    return status;
}

static dg_status reload_a_script(double *result, dg_errors *errors)
{
    dg_vehicle *vehicle = NULL;
    size_t reloaded = 0;
    dg_status status = dg_vehicle_create(cart, &vehicle, errors);
    THEN(dg_vehicle_step(vehicle, 0.01, errors));
    script_is_edited = true;
    THEN(dg_vehicle_reload_scripts(vehicle, &reloaded, errors));
    script_is_edited = false;
    THEN(dg_vehicle_step(vehicle, 0.01, errors));
    *result = (double)reloaded;
    dg_vehicle_destroy(vehicle);
    return status;
}

static dg_status run(const char *file, double *result, dg_errors *errors)
{
    dg_scene *scene = NULL;
    const dg_scene_def def = {.size = sizeof def, .file = file};
    dg_status status = dg_scene_load(context, &def, &scene, errors);
    THEN(dg_scene_start(scene, errors));
    THEN(dg_scene_step(scene, errors));
    *result = status == DG_OK ? *dg_scene_row(scene) : 0;
    dg_scene_destroy(scene);
    return status;
}

static dg_status run_a_scene(double *result, dg_errors *errors)
{
    return run("scene.yaml", result, errors);
}

static dg_status run_a_world(double *result, dg_errors *errors)
{
    return run("world.yaml", result, errors);
}

/* By itself, and then in a world, where a rope makes an island of it. */
static dg_status ride_a_hosts_body(double *result, dg_errors *errors)
{
    dg_ground *raft = NULL;
    dg_vehicle *vehicles[2] = {NULL};
    dg_world *world = NULL;
    dg_status status = dg_ground_create_custom(answer_with_raft, NULL, &raft, errors);
    for (int i = 0; i < 2; i++) {
        THEN(dg_vehicle_create(cart, &vehicles[i], errors));
        THEN(dg_vehicle_set_ground(vehicles[i], raft));
    }
    const dg_resident_def resident = {sizeof resident, .vehicle = vehicles[1]};
    const dg_rope_def rope = {sizeof rope, .from.vehicle = vehicles[1], .length = 9};
    THEN(dg_vehicle_step(vehicles[0], 0.01, errors));
    THEN(dg_world_create(&(dg_world_def){sizeof(dg_world_def), 1}, &world, errors));
    THEN(dg_world_add_vehicle(world, &resident, errors));
    THEN(dg_world_add_rope(world, &rope, NULL, errors));
    THEN(dg_world_step(world, 0.01, errors));
    dg_world_destroy(world);
    for (int i = 0; i < 2; i++) {
        *result += status == DG_OK ? dg_vehicle_reaction(vehicles[i], 0)->impulse[2] : 0;
        dg_vehicle_destroy(vehicles[i]);
    }
    dg_ground_destroy(raft);
    return status;
}

static dg_status sweep_a_scene(double *result, dg_errors *errors)
{
    const dg_scene_def scene = {.size = sizeof scene, .file = "scene.yaml"};
    const dg_sweep_axis axis = {.path = "s.inertia", .values = "3"};
    const dg_sweep_def def = {.size = sizeof def, .scene = &scene, .axes = &axis, .axis_count = 1};
    const dg_sweep_row *row = NULL;
    dg_sweep *sweep = NULL;
    dg_status status = dg_sweep_load(context, &def, &sweep, errors);
    THEN(dg_sweep_submit(sweep, 0, 1, errors));
    THEN(dg_sweep_collect(sweep, INFINITY, &row, errors));
    *result = row ? row->values[1] : 0;
    dg_sweep_destroy(sweep);
    return status;
}

static dg_status prepare_a_manoeuvre(double *result, dg_errors *errors)
{
    const dg_manoeuvre_def def = {.size = sizeof def, .name = "tilt-table", .mu = "0.5"};
    dg_manoeuvre *manoeuvre = NULL;
    const dg_status status = dg_manoeuvre_create(cart, &def, &manoeuvre, errors);
    *result = manoeuvre ? dg_manoeuvre_describe(manoeuvre)->vehicle->figures->value : 0;
    dg_manoeuvre_destroy(manoeuvre);
    return status;
}

static dg_status load_terrain(double *result, dg_errors *errors)
{
    static const char *const roads[] = {"terrain: ground.obj", "terrain: ground.asc",
                                        "{terrain: ground.png, size: [2, 2], height: [0, 9]}"};
    dg_status status = DG_OK;
    for (size_t i = 0; i < sizeof roads / sizeof *roads; i++) {
        dg_ground *ground = NULL;
        dg_touch touch = {0};
        bool found;
        const dg_ground_def def = {.size = sizeof def, .road = roads[i]};
        THEN(dg_ground_load(context, &def, &ground, errors));
        THEN(dg_ground_sample(ground, 1, 1, INFINITY, &touch, &found, errors));
        *result += touch.point[2];
        dg_ground_destroy(ground);
    }
    return status;
}

static dg_status package_a_scene(double *result, dg_errors *errors)
{
    dg_package *package = NULL;
    const dg_scene_def def = {.size = sizeof def, .file = "scene.yaml"};
    const dg_status status = dg_package_create(context, &def, &package, errors);
    *result = package ? (double)dg_package_entry_at(package, 0)->size : 0;
    dg_package_destroy(package);
    return status;
}

static dg_status load_a_tire(double *result, dg_errors *errors)
{
    dg_tire *tire = NULL;
    const dg_status status = dg_tire_load(context, "sedan_205_55r16.tir", &tire, errors);
    *result = tire ? dg_tire_describe(tire)->nominal_load : 0;
    dg_tire_destroy(tire);
    return status;
}

static dg_status pose_a_joint(double *result, dg_errors *errors)
{
    dg_model *model = NULL;
    dg_vehicle *vehicle = NULL;
    dg_posture *posture = NULL;
    dg_joint_target target;
    const dg_posture_def def = {.size = sizeof def, .targets = &target, .target_count = 1};
    dg_status status = dg_model_load(context, "arm.xml", &model, errors);
    THEN(dg_vehicle_create(model, &vehicle, errors));
    THEN(dg_joint_target_parse(model, &(dg_setting){"h", "9 deg", NULL, 0}, &target, errors));
    THEN(dg_posture_compute(vehicle, &def, &posture, errors));
    *result = status == DG_OK ? dg_posture_coordinate(posture, 0)->value : 0;
    dg_posture_destroy(posture);
    dg_vehicle_destroy(vehicle);
    dg_model_destroy(model);
    return status;
}

bool workloads_begin(dg_errors *errors)
{
    const dg_context_def def = {.size = sizeof def, .read = read_file, .script_memory = 1 << 17};
    return dg_context_create(&def, &context, errors) == DG_OK &&
           dg_model_load(context, "cart.xml", &cart, errors) == DG_OK;
}

void workloads_end(void)
{
    dg_model_destroy(cart);
    dg_context_destroy(context);
}

const workload workloads[] = {
    {"loading and starting a vehicle", load_a_vehicle, DG_OK},
    {"loading a graph with mistakes", load_mistakes, DG_BAD_INPUT},
    {"looking for likely mistakes", lint_a_model, DG_OK},
    {"adding a type and building a graph", build_a_graph, DG_OK},
    {"tuning a fleet", tune_a_fleet, DG_OK},
    {"rewinding a vehicle", rewind_a_vehicle, DG_OK},
    {"reloading a script", reload_a_script, DG_OK},
    {"running a scene", run_a_scene, DG_OK},
    {"running a world", run_a_world, DG_OK},
    {"riding a host's body", ride_a_hosts_body, DG_OK},
    {"sweeping a scene", sweep_a_scene, DG_OK},
    {"preparing a manoeuvre", prepare_a_manoeuvre, DG_OK},
    {"packaging a scene", package_a_scene, DG_OK},
    {"loading terrain", load_terrain, DG_OK},
    {"loading a tyre", load_a_tire, DG_OK},
    {"posing a joint", pose_a_joint, DG_OK},
    {0},
};
