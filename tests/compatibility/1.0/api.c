/* The API of release 1.0. This compiles and links only while all of it is still there. */
#include <drivegraph.h>

/* Offsets and sizes are those of 64-bit machines. */
#define IS_AT(got, wanted) (sizeof(void *) != 8 || (got) == (wanted))
#define SIZE(type, bytes) _Static_assert(IS_AT(sizeof(type), bytes), #type)
#define MEMBER(type, name, offset, pointer)                                    \
    _Static_assert(IS_AT(offsetof(type, name), offset) &&                      \
                       _Generic(&((type *)0)->name, pointer : 1, default : 0), \
                   #type "." #name)
#define VALUE(name, value) _Static_assert((name) == (value), #name)

VALUE(DG_OK, 0);
VALUE(DG_BAD_INPUT, 1);
VALUE(DG_FAILED, 2);
VALUE(DG_MISUSE, 3);
VALUE(DG_NO_MEMORY, 4);
VALUE(DG_WHEEL_PROBE, 0);
VALUE(DG_BOX_PROBE, 1);
VALUE(DG_PLUMB_PROBE, 2);
VALUE(DG_INPUT, 0);
VALUE(DG_PARAMETER, 1);
VALUE(DG_CONSTANT, 2);
VALUE(DG_OUTPUT, 3);
VALUE(DG_PORT, 4);
VALUE(DG_REAL, 0);
VALUE(DG_INTEGER, 1);
VALUE(DG_BOOL, 2);
VALUE(DG_ENUM, 3);
VALUE(DG_VECTOR, 4);
VALUE(DG_TRANSFORM, 5);
VALUE(DG_LIST, 6);
VALUE(DG_TABLE, 7);
VALUE(DG_STRING, 8);
VALUE(DG_SHAFT, 9);
VALUE(DG_BODY, 10);
VALUE(DG_SUSPENSION, 11);
VALUE(DG_KEEP_VELOCITIES, 1);
VALUE(DG_DO_NOT_SETTLE, 2);

MEMBER(dg_field_def, name, 0, const char **);
MEMBER(dg_field_def, role, 8, dg_role *);
MEMBER(dg_field_def, type, 12, dg_type *);
MEMBER(dg_field_def, doc, 16, const char **);
MEMBER(dg_field_def, unit, 24, const char **);
MEMBER(dg_field_def, default_text, 32, const char **);
MEMBER(dg_field_def, min, 40, const char **);
MEMBER(dg_field_def, max, 48, const char **);
MEMBER(dg_field_def, choices, 56, const char *const **);
MEMBER(dg_field_def, label, 64, const char **);
MEMBER(dg_field_def, min_excluded, 72, bool *);
MEMBER(dg_field_def, max_excluded, 73, bool *);
MEMBER(dg_field_def, required, 74, bool *);
MEMBER(dg_type_def, size, 0, size_t *);
MEMBER(dg_type_def, name, 8, const char **);
MEMBER(dg_type_def, doc, 16, const char **);
MEMBER(dg_type_def, fields, 24, const dg_field_def **);
MEMBER(dg_type_def, field_count, 32, size_t *);
MEMBER(dg_type_def, field_size, 40, size_t *);
MEMBER(dg_type_def, hold_count, 48, size_t *);
MEMBER(dg_type_def, user, 56, void **);
MEMBER(dg_type_def, tune, 64, void (**)(dg_component *self, void *user));
MEMBER(dg_type_def, reset, 72, void (**)(dg_component *self, void *user));
MEMBER(dg_type_def, describe, 80, void (**)(dg_component *self, double dt, void *user));
MEMBER(dg_type_def, advance, 88, void (**)(dg_component *self, double dt, void *user));
MEMBER(dg_type_def, publish, 96, void (**)(dg_component *self, void *user));
MEMBER(dg_context_def, size, 0, size_t *);
MEMBER(dg_context_def, search_path, 8, const char **);
MEMBER(dg_context_def, data_directory, 16, const char **);
MEMBER(dg_context_def, read, 24, dg_read_fn **);
MEMBER(dg_context_def, print, 32, dg_print_fn **);
MEMBER(dg_context_def, user, 40, void **);
MEMBER(dg_context_def, script_instructions, 48, uint32_t *);
MEMBER(dg_context_def, script_memory, 56, size_t *);
MEMBER(dg_error, file, 0, const char **);
MEMBER(dg_error, line, 8, int *);
MEMBER(dg_error, message, 16, const char **);
MEMBER(dg_fleet_def, size, 0, size_t *);
MEMBER(dg_fleet_def, vehicles, 8, dg_vehicle *const **);
MEMBER(dg_fleet_def, vehicle_count, 16, size_t *);
MEMBER(dg_fleet_def, inputs, 24, const dg_field *const **);
MEMBER(dg_fleet_def, input_count, 32, size_t *);
MEMBER(dg_fleet_def, outputs, 40, const dg_field *const **);
MEMBER(dg_fleet_def, output_count, 48, size_t *);
MEMBER(dg_fleet_def, threads, 56, size_t *);
MEMBER(dg_fleet_info, vehicle_count, 0, size_t *);
MEMBER(dg_fleet_info, input_width, 8, size_t *);
MEMBER(dg_fleet_info, output_width, 16, size_t *);
MEMBER(dg_fleet_info, threads, 24, size_t *);
MEMBER(dg_soil, size, 0, size_t *);
MEMBER(dg_soil, kc, 8, double *);
MEMBER(dg_soil, kphi, 16, double *);
MEMBER(dg_soil, n, 24, double *);
MEMBER(dg_soil, cohesion, 32, double *);
MEMBER(dg_soil, friction_angle, 40, double *);
MEMBER(dg_soil, shear_modulus, 48, double *);
MEMBER(dg_soil, depth, 56, double *);
MEMBER(dg_touch, point, 0, double (*)[3]);
MEMBER(dg_touch, normal, 24, double (*)[3]);
MEMBER(dg_touch, depth, 48, double *);
MEMBER(dg_touch, velocity, 56, double (*)[3]);
MEMBER(dg_touch, friction, 80, double *);
MEMBER(dg_touch, soil, 88, const dg_soil **);
MEMBER(dg_ground_query, probe, 0, dg_probe *);
MEMBER(dg_ground_query, center, 8, double (*)[3]);
MEMBER(dg_ground_query, axes, 32, double (*)[3][3]);
MEMBER(dg_ground_query, extent, 104, double (*)[3]);
MEMBER(dg_ground_query, reach, 128, double *);
MEMBER(dg_ground_query, touches, 136, dg_touch **);
MEMBER(dg_ground_query, capacity, 144, size_t *);
MEMBER(dg_ground_query, count, 152, size_t *);
MEMBER(dg_ground_def, size, 0, size_t *);
MEMBER(dg_ground_def, file, 8, const char **);
MEMBER(dg_ground_def, road, 16, const char **);
MEMBER(dg_ground_info, kind, 0, const char **);
MEMBER(dg_ground_info, bounded, 8, bool *);
MEMBER(dg_ground_info, min, 16, double (*)[3]);
MEMBER(dg_ground_info, max, 40, double (*)[3]);
MEMBER(dg_ground_info, cell, 64, double (*)[2]);
MEMBER(dg_ground_area, size, 0, size_t *);
MEMBER(dg_ground_area, x, 8, double (*)[2]);
MEMBER(dg_ground_area, y, 24, double (*)[2]);
MEMBER(dg_ground_area, friction, 40, double *);
MEMBER(dg_ground_area, soil, 48, const dg_soil **);
MEMBER(dg_field_info, path, 0, const char **);
MEMBER(dg_field_info, name, 8, const char **);
MEMBER(dg_field_info, label, 16, const char **);
MEMBER(dg_field_info, doc, 24, const char **);
MEMBER(dg_field_info, unit, 32, const char **);
MEMBER(dg_field_info, role, 40, dg_role *);
MEMBER(dg_field_info, type, 44, dg_type *);
MEMBER(dg_field_info, min, 48, double *);
MEMBER(dg_field_info, max, 56, double *);
MEMBER(dg_field_info, min_excluded, 64, bool *);
MEMBER(dg_field_info, max_excluded, 65, bool *);
MEMBER(dg_field_info, required, 66, bool *);
MEMBER(dg_field_info, optional, 67, bool *);
MEMBER(dg_field_info, wired, 68, bool *);
MEMBER(dg_field_info, array, 69, bool *);
MEMBER(dg_field_info, length, 72, size_t *);
MEMBER(dg_field_info, default_text, 80, const char **);
MEMBER(dg_field_info, choices, 88, const char *const **);
MEMBER(dg_group_info, path, 0, const char **);
MEMBER(dg_group_info, type, 8, const char **);
MEMBER(dg_group_info, label, 16, const char **);
MEMBER(dg_group_info, doc, 24, const char **);
MEMBER(dg_group_info, file, 32, const char **);
MEMBER(dg_group_info, line, 40, int *);
MEMBER(dg_connection, container, 0, const char **);
MEMBER(dg_connection, from, 8, const dg_field **);
MEMBER(dg_connection, to, 16, const dg_field **);
MEMBER(dg_connection, delayed, 24, bool *);
MEMBER(dg_model_info, name, 0, const char **);
MEMBER(dg_model_info, label, 8, const char **);
MEMBER(dg_model_info, doc, 16, const char **);
MEMBER(dg_joint_target, joint, 0, const char **);
MEMBER(dg_joint_target, coordinate, 8, int *);
MEMBER(dg_joint_target, value, 16, double *);
MEMBER(dg_posture_def, size, 0, size_t *);
MEMBER(dg_posture_def, reference, 8, const char **);
MEMBER(dg_posture_def, targets, 16, const dg_joint_target **);
MEMBER(dg_posture_def, target_count, 24, size_t *);
MEMBER(dg_posture_def, extra_iterations, 32, uint32_t *);
MEMBER(dg_posture_def, respect_ground, 36, bool *);
MEMBER(dg_posture_info, max_violation, 0, double *);
MEMBER(dg_body_place, body, 0, const char **);
MEMBER(dg_body_place, pose, 8, double (*)[7]);
MEMBER(dg_scene_def, size, 0, size_t *);
MEMBER(dg_scene_def, file, 8, const char **);
MEMBER(dg_scene_def, rate, 16, const char **);
MEMBER(dg_scene_def, duration, 24, const char **);
MEMBER(dg_scene_def, every, 32, const char **);
MEMBER(dg_scene_def, log, 40, const char **);
MEMBER(dg_scene_def, settings, 48, const dg_setting **);
MEMBER(dg_scene_def, setting_count, 56, size_t *);
MEMBER(dg_scene_info, label, 0, const char **);
MEMBER(dg_scene_info, is_graph, 8, bool *);
MEMBER(dg_scene_info, rate, 16, double *);
MEMBER(dg_scene_info, duration, 24, double *);
MEMBER(dg_scene_info, time, 32, double *);
MEMBER(dg_scene_info, row_due, 40, bool *);
MEMBER(dg_scene_info, finished, 41, bool *);
MEMBER(dg_scene_info, vehicle_count, 48, size_t *);
MEMBER(dg_scene_info, column_count, 56, size_t *);
MEMBER(dg_entrant, id, 0, const char **);
MEMBER(dg_entrant, model, 8, const dg_model **);
MEMBER(dg_entrant, vehicle, 16, dg_vehicle **);
MEMBER(dg_column, name, 0, const char **);
MEMBER(dg_column, unit, 8, const char **);
MEMBER(dg_column, field, 16, const dg_field **);
MEMBER(dg_column, entrant, 24, size_t *);
MEMBER(dg_tire_info, nominal_load, 0, double *);
MEMBER(dg_setting, path, 0, const char **);
MEMBER(dg_setting, value, 8, const char **);
MEMBER(dg_setting, file, 16, const char **);
MEMBER(dg_setting, line, 24, int *);
MEMBER(dg_placement, size, 0, size_t *);
MEMBER(dg_placement, x, 8, double *);
MEMBER(dg_placement, y, 16, double *);
MEMBER(dg_placement, z, 24, double *);
MEMBER(dg_placement, yaw, 32, double *);
MEMBER(dg_placement, speed, 40, double *);
MEMBER(dg_placement, has_z, 48, bool *);
MEMBER(dg_placement, unsettled, 49, bool *);
MEMBER(dg_placement, roll, 56, double *);
MEMBER(dg_placement, pitch, 64, double *);
MEMBER(dg_statistics, time, 0, double *);
MEMBER(dg_statistics, steps, 8, uint64_t *);
MEMBER(dg_statistics, substeps, 16, uint64_t *);
MEMBER(dg_statistics, factorizations, 24, uint64_t *);
MEMBER(dg_statistics, unconverged, 32, uint64_t *);
MEMBER(dg_statistics, saturations, 40, uint64_t *);
MEMBER(dg_statistics, last_saturated, 48, const dg_field **);
MEMBER(dg_statistics, memory, 56, size_t *);

SIZE(dg_setting, 32);
SIZE(dg_joint_target, 24);
SIZE(dg_touch, 96);

/* To declare one again with another type is an error. */
typedef bool dg_read_fn(void *user, const char *path, const void **bytes, size_t *size);
typedef void dg_print_fn(void *user, const char *path, const char *line);
typedef void dg_ground_fn(void *user, dg_ground_query *const *queries, size_t count);
typedef double dg_height_fn(void *user, double x, double y);
dg_status dg_context_add_type(dg_context *context, const dg_type_def *def, dg_errors *errors);
void dg_component_fail(dg_component *self, const char *message);
double dg_component_get(dg_component *self, size_t field);
size_t dg_component_get_numbers(dg_component *self, size_t field, double *numbers, size_t capacity);
double dg_component_look_up(dg_component *self, size_t field, double x, double *slope);
void dg_component_get_pose(dg_component *self, size_t port, double pose[7]);
void dg_component_set(dg_component *self, size_t field, double value);
void dg_component_set_numbers(dg_component *self, size_t field, const double *numbers,
                              size_t count);
void dg_component_add_inertia(dg_component *self, size_t port, double inertia);
void dg_component_add_mass(dg_component *self, size_t port, double mass, const double at[3]);
void dg_component_add_force(dg_component *self, const double *along, double force, double damping);
void dg_component_hold(dg_component *self, size_t hold, const double *along, double target,
                       double min, double max);
double dg_component_held(dg_component *self, size_t hold);
dg_status dg_context_create(const dg_context_def *def, dg_context **context, dg_errors *errors);
void dg_context_destroy(dg_context *context);
dg_errors *dg_errors_create(void);
void dg_errors_destroy(dg_errors *errors);
void dg_errors_clear(dg_errors *errors);
const dg_error *dg_errors_at(const dg_errors *errors, size_t index);
const char *dg_errors_text(dg_errors *errors);
dg_status dg_fleet_create(const dg_fleet_def *def, dg_fleet **fleet, dg_errors *errors);
void dg_fleet_destroy(dg_fleet *fleet);
const dg_fleet_info *dg_fleet_describe(const dg_fleet *fleet);
dg_status dg_fleet_step(dg_fleet *fleet, double dt, size_t steps, const double *inputs,
                        double *outputs, dg_errors *errors);
const dg_status *dg_fleet_statuses(const dg_fleet *fleet);
dg_status dg_graph_create(const char *name, dg_graph **graph, dg_errors *errors);
void dg_graph_destroy(dg_graph *graph);
dg_status dg_graph_add(dg_graph *graph, dg_node *parent, const char *tag, const char *name,
                       dg_node **node, dg_errors *errors);
dg_status dg_graph_connect(dg_graph *graph, const char *container, const char *from, const char *to,
                           dg_node **node, dg_errors *errors);
dg_status dg_graph_set(dg_graph *graph, dg_node *node, const char *attribute, const char *text,
                       dg_errors *errors);
dg_status dg_graph_set_numbers(dg_graph *graph, dg_node *node, const char *attribute, dg_type type,
                               const double *numbers, size_t count, dg_errors *errors);
dg_status dg_graph_get_xml(const dg_graph *graph, char *text, size_t capacity, size_t *length,
                           dg_errors *errors);
dg_status dg_graph_save(const dg_graph *graph, const char *file, dg_errors *errors);
dg_status dg_graph_compile(const dg_graph *graph, const dg_context *context, const char *file,
                           dg_model **model, dg_errors *errors);
const dg_soil *dg_soil_named(const char *name);
dg_status dg_ground_load(const dg_context *context, const dg_ground_def *def, dg_ground **ground,
                         dg_errors *errors);
dg_status dg_ground_create_plane(double grade, double bank, double friction, dg_ground **ground,
                                 dg_errors *errors);
dg_status dg_ground_create_surface(dg_height_fn *height, void *user, double detail, double friction,
                                   dg_ground **ground, dg_errors *errors);
dg_status dg_ground_create_custom(dg_ground_fn *answer, void *user, dg_ground **ground,
                                  dg_errors *errors);
void dg_ground_destroy(dg_ground *ground);
const dg_ground_info *dg_ground_describe(const dg_ground *ground);
const dg_error *dg_ground_note(const dg_ground *ground, size_t index);
dg_status dg_ground_sample(const dg_ground *ground, double x, double y, double z, dg_touch *touch,
                           bool *found, dg_errors *errors);
bool dg_ground_get_area(const dg_ground *ground, size_t index, dg_ground_area *area);
bool dg_ground_get_triangle(const dg_ground *ground, size_t index, double corners[3][3]);
const char *dg_version(void);
dg_status dg_model_load(const dg_context *context, const char *file, dg_model **model,
                        dg_errors *errors);
void dg_model_destroy(dg_model *model);
const dg_model_info *dg_model_describe(const dg_model *model);
const dg_group *dg_model_component(const dg_model *model, size_t index);
const dg_group *dg_model_interface(const dg_model *model, size_t index);
const dg_connection *dg_model_connection(const dg_model *model, size_t index);
const char *dg_model_file(const dg_model *model, size_t index);
const dg_group *dg_context_type(const dg_context *context, size_t index);
const dg_group_info *dg_group_describe(const dg_group *group);
const dg_field *dg_group_field(const dg_group *group, size_t index);
const dg_field_info *dg_field_describe(const dg_field *field);
const dg_field *dg_field_target(const dg_field *field, size_t index, double *scale);
dg_status dg_model_find(const dg_model *model, const char *path, const dg_field **field,
                        dg_errors *errors);
dg_status dg_model_match(const dg_model *model, const char *pattern, const dg_field **fields,
                         size_t capacity, size_t *count, dg_errors *errors);
dg_status dg_joint_target_parse(const dg_model *model, const dg_setting *setting,
                                dg_joint_target *target, dg_errors *errors);
dg_status dg_posture_compute(const dg_vehicle *vehicle, const dg_posture_def *def,
                             dg_posture **posture, dg_errors *errors);
void dg_posture_destroy(dg_posture *posture);
const dg_posture_info *dg_posture_describe(const dg_posture *posture);
const dg_body_place *dg_posture_body(const dg_posture *posture, size_t index);
const dg_joint_target *dg_posture_coordinate(const dg_posture *posture, size_t index);
dg_status dg_posture_apply(const dg_posture *posture, dg_vehicle *vehicle, unsigned flags,
                           dg_errors *errors);
dg_status dg_scene_load(const dg_context *context, const dg_scene_def *def, dg_scene **scene,
                        dg_errors *errors);
void dg_scene_destroy(dg_scene *scene);
const dg_scene_info *dg_scene_describe(const dg_scene *scene);
const dg_ground *dg_scene_ground(const dg_scene *scene);
const dg_entrant *dg_scene_entrant(const dg_scene *scene, size_t index);
const dg_column *dg_scene_column(const dg_scene *scene, size_t index);
dg_status dg_scene_start(dg_scene *scene, dg_errors *errors);
dg_status dg_scene_step(dg_scene *scene, dg_errors *errors);
dg_status dg_scene_stop(dg_scene *scene, dg_errors *errors);
dg_status dg_scene_release(dg_scene *scene, size_t entrant, const dg_field *field);
const double *dg_scene_row(dg_scene *scene);
dg_status dg_snapshot_create(dg_snapshot **snapshot, dg_errors *errors);
void dg_snapshot_destroy(dg_snapshot *snapshot);
dg_status dg_vehicle_save(dg_vehicle *vehicle, dg_snapshot *snapshot, dg_errors *errors);
dg_status dg_vehicle_restore(dg_vehicle *vehicle, const dg_snapshot *snapshot, dg_errors *errors);
dg_status dg_scene_save(dg_scene *scene, dg_snapshot *snapshot, dg_errors *errors);
dg_status dg_scene_restore(dg_scene *scene, const dg_snapshot *snapshot, dg_errors *errors);
dg_status dg_snapshot_encode(dg_snapshot *snapshot, const void **bytes, size_t *size,
                             dg_errors *errors);
dg_status dg_snapshot_decode(dg_snapshot *snapshot, const void *bytes, size_t size,
                             dg_errors *errors);
dg_status dg_snapshot_write(dg_snapshot *snapshot, const char *file, dg_errors *errors);
dg_status dg_snapshot_read(dg_snapshot *snapshot, const char *file, dg_errors *errors);
dg_status dg_tire_load(const dg_context *context, const char *file, dg_tire **tire,
                       dg_errors *errors);
void dg_tire_destroy(dg_tire *tire);
const dg_tire_info *dg_tire_describe(const dg_tire *tire);
const dg_error *dg_tire_note(const dg_tire *tire, size_t index);
dg_status dg_tire_forces(const dg_tire *tire, double load, double slip_ratio, double slip_angle,
                         double camber, double forces[3], dg_errors *errors);
dg_status dg_get(const dg_vehicle *vehicle, const dg_field *field, double *value);
dg_status dg_set(dg_vehicle *vehicle, const dg_field *field, double value, dg_errors *errors);
dg_status dg_get_numbers(const dg_vehicle *vehicle, const dg_field *field, double *numbers,
                         size_t capacity, size_t *count);
dg_status dg_set_numbers(dg_vehicle *vehicle, const dg_field *field, const double *numbers,
                         size_t count, dg_errors *errors);
dg_status dg_get_text(const dg_vehicle *vehicle, const dg_field *field, char *text, size_t capacity,
                      size_t *length);
dg_status dg_set_text(dg_vehicle *vehicle, const dg_field *field, const char *text,
                      dg_errors *errors);
dg_status dg_vehicle_apply(dg_vehicle *vehicle, const dg_setting *settings, size_t count,
                           dg_errors *errors);
dg_status dg_vehicle_load_tuning(dg_vehicle *vehicle, const char *file, dg_errors *errors);
dg_status dg_vehicle_set_tuning(dg_vehicle *vehicle, const char *text, dg_errors *errors);
dg_status dg_vehicle_save_tuning(const dg_vehicle *vehicle, const char *file, dg_errors *errors);
dg_status dg_vehicle_get_tuning(const dg_vehicle *vehicle, char *text, size_t capacity,
                                size_t *length, dg_errors *errors);
dg_status dg_vehicle_create(const dg_model *model, dg_vehicle **vehicle, dg_errors *errors);
void dg_vehicle_destroy(dg_vehicle *vehicle);
dg_status dg_vehicle_set_ground(dg_vehicle *vehicle, const dg_ground *ground);
dg_status dg_vehicle_set_gravity(dg_vehicle *vehicle, double gravity);
dg_status dg_vehicle_set_seed(dg_vehicle *vehicle, uint64_t seed);
dg_status dg_vehicle_check(dg_vehicle *vehicle, dg_errors *errors);
dg_status dg_vehicle_start(dg_vehicle *vehicle, const dg_placement *placement, dg_errors *errors);
dg_status dg_vehicle_step(dg_vehicle *vehicle, double dt, dg_errors *errors);
dg_status dg_vehicle_stop(dg_vehicle *vehicle, dg_errors *errors);
dg_status dg_vehicle_reset(dg_vehicle *vehicle);
dg_status dg_vehicle_place(dg_vehicle *vehicle, const dg_placement *placement, dg_errors *errors);
dg_status dg_vehicle_push(dg_vehicle *vehicle, const double force[3], const double point[3],
                          const double torque[3], dg_errors *errors);
const dg_statistics *dg_vehicle_statistics(dg_vehicle *vehicle);
dg_status dg_vehicle_reload_scripts(dg_vehicle *vehicle, size_t *reloaded, dg_errors *errors);

typedef void (*any)(void);
any volatile functions[] = {(any)dg_context_add_type,
                            (any)dg_component_fail,
                            (any)dg_component_get,
                            (any)dg_component_get_numbers,
                            (any)dg_component_look_up,
                            (any)dg_component_get_pose,
                            (any)dg_component_set,
                            (any)dg_component_set_numbers,
                            (any)dg_component_add_inertia,
                            (any)dg_component_add_mass,
                            (any)dg_component_add_force,
                            (any)dg_component_hold,
                            (any)dg_component_held,
                            (any)dg_context_create,
                            (any)dg_context_destroy,
                            (any)dg_errors_create,
                            (any)dg_errors_destroy,
                            (any)dg_errors_clear,
                            (any)dg_errors_at,
                            (any)dg_errors_text,
                            (any)dg_fleet_create,
                            (any)dg_fleet_destroy,
                            (any)dg_fleet_describe,
                            (any)dg_fleet_step,
                            (any)dg_fleet_statuses,
                            (any)dg_graph_create,
                            (any)dg_graph_destroy,
                            (any)dg_graph_add,
                            (any)dg_graph_connect,
                            (any)dg_graph_set,
                            (any)dg_graph_set_numbers,
                            (any)dg_graph_get_xml,
                            (any)dg_graph_save,
                            (any)dg_graph_compile,
                            (any)dg_soil_named,
                            (any)dg_ground_load,
                            (any)dg_ground_create_plane,
                            (any)dg_ground_create_surface,
                            (any)dg_ground_create_custom,
                            (any)dg_ground_destroy,
                            (any)dg_ground_describe,
                            (any)dg_ground_note,
                            (any)dg_ground_sample,
                            (any)dg_ground_get_area,
                            (any)dg_ground_get_triangle,
                            (any)dg_version,
                            (any)dg_model_load,
                            (any)dg_model_destroy,
                            (any)dg_model_describe,
                            (any)dg_model_component,
                            (any)dg_model_interface,
                            (any)dg_model_connection,
                            (any)dg_model_file,
                            (any)dg_context_type,
                            (any)dg_group_describe,
                            (any)dg_group_field,
                            (any)dg_field_describe,
                            (any)dg_field_target,
                            (any)dg_model_find,
                            (any)dg_model_match,
                            (any)dg_joint_target_parse,
                            (any)dg_posture_compute,
                            (any)dg_posture_destroy,
                            (any)dg_posture_describe,
                            (any)dg_posture_body,
                            (any)dg_posture_coordinate,
                            (any)dg_posture_apply,
                            (any)dg_scene_load,
                            (any)dg_scene_destroy,
                            (any)dg_scene_describe,
                            (any)dg_scene_ground,
                            (any)dg_scene_entrant,
                            (any)dg_scene_column,
                            (any)dg_scene_start,
                            (any)dg_scene_step,
                            (any)dg_scene_stop,
                            (any)dg_scene_release,
                            (any)dg_scene_row,
                            (any)dg_snapshot_create,
                            (any)dg_snapshot_destroy,
                            (any)dg_vehicle_save,
                            (any)dg_vehicle_restore,
                            (any)dg_scene_save,
                            (any)dg_scene_restore,
                            (any)dg_snapshot_encode,
                            (any)dg_snapshot_decode,
                            (any)dg_snapshot_write,
                            (any)dg_snapshot_read,
                            (any)dg_tire_load,
                            (any)dg_tire_destroy,
                            (any)dg_tire_describe,
                            (any)dg_tire_note,
                            (any)dg_tire_forces,
                            (any)dg_get,
                            (any)dg_set,
                            (any)dg_get_numbers,
                            (any)dg_set_numbers,
                            (any)dg_get_text,
                            (any)dg_set_text,
                            (any)dg_vehicle_apply,
                            (any)dg_vehicle_load_tuning,
                            (any)dg_vehicle_set_tuning,
                            (any)dg_vehicle_save_tuning,
                            (any)dg_vehicle_get_tuning,
                            (any)dg_vehicle_create,
                            (any)dg_vehicle_destroy,
                            (any)dg_vehicle_set_ground,
                            (any)dg_vehicle_set_gravity,
                            (any)dg_vehicle_set_seed,
                            (any)dg_vehicle_check,
                            (any)dg_vehicle_start,
                            (any)dg_vehicle_step,
                            (any)dg_vehicle_stop,
                            (any)dg_vehicle_reset,
                            (any)dg_vehicle_place,
                            (any)dg_vehicle_push,
                            (any)dg_vehicle_statistics,
                            (any)dg_vehicle_reload_scripts};
