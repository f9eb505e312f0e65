#include "apps/web/channels.h"

#include <math.h>
#include <string.h>

#define LENGTH_RESOLUTION 5e-4 /* m */
#define TURN_RESOLUTION 1e-4   /* of a quaternion or a unit vector */
#define TIME_RESOLUTION 1e-6   /* s */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define POSE NAMES("x", "y", "z", "qx", "qy", "qz", "qw")

typedef struct chooser {
    cli_pool *pool;
    web_channels *channels;
    ptrdiff_t index;
    const dg_entrant *entrant;
} chooser;

const dg_entrant *web_entrant(const dg_scene *scene, size_t index)
{
    const size_t most = dg_scene_world(scene) ? WEB_MAX_VEHICLES : WEB_PLOTTED_VEHICLES;
    return index < most ? dg_scene_entrant(scene, index) : NULL;
}

const dg_object *web_object(const dg_scene *scene, size_t index)
{
    return index < WEB_MAX_THINGS ? dg_world_object(dg_scene_world(scene), index) : NULL;
}

const dg_rope *web_rope(const dg_scene *scene, size_t index)
{
    return index < WEB_MAX_THINGS ? dg_world_rope(dg_scene_world(scene), index) : NULL;
}

const dg_group *web_controls_of(const dg_model *model)
{
    CLI_ENUMERATE (group, dg_model_interface, model)
        if (g_str_equal(dg_group_describe(group)->path, "vehicle_control"))
            return group;
    return NULL;
}

static bool is_discrete(const dg_field_info *info)
{
    return info->type == DG_INTEGER || info->type == DG_BOOL || info->type == DG_ENUM;
}

static void add_number(const chooser *c, const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    if (!info || info->array || !(info->type == DG_REAL || is_discrete(info)))
        return;
    *CLI_PUSH(c->channels->sources, web_source) = (web_source){c->entrant->vehicle, .field = field};
    *CLI_PUSH(c->channels->list, web_channel) = (web_channel){
        .name = info->path, .unit = info->unit, .vehicle = c->index, .discrete = is_discrete(info)};
}

static void add_numbers(const chooser *c, const dg_group *group, const char *const *names)
{
    for (; *names; names++)
        add_number(c, cli_field(group, *names));
}

/* Those of a source: its first `lengths` parts are in metres, and the rest have no unit. */
static void add_parts(const chooser *c, web_source source, const char *owner,
                      const char *const *parts, int lengths)
{
    *CLI_PUSH(c->channels->sources, web_source) = source;
    for (int i = 0; parts[i]; i++)
        *CLI_PUSH(c->channels->list, web_channel) =
            (web_channel){.name = cli_format(c->pool, "%s.%s", owner, parts[i]),
                          .unit = i < lengths ? "m" : "",
                          .vehicle = c->index,
                          .resolution = i < lengths ? LENGTH_RESOLUTION : TURN_RESOLUTION};
}

/* A wheel turns too far between frames for its pose to be interpolated. So it gives its hub and its
 * axle in the chassis's frame, and the page spins it by its speed. */
static void add_pose(const chooser *c, const dg_group *group, bool is_wheel)
{
    const dg_field *pose = cli_field(group, "pose");
    const dg_field *chassis = cli_field(cli_component(c->entrant->model, "chassis"), "pose");
    add_parts(c, (web_source){c->entrant->vehicle, pose, .chassis_pose = is_wheel ? chassis : NULL},
              dg_field_describe(pose)->path,
              is_wheel ? NAMES("x", "y", "z", "axle_x", "axle_y", "axle_z") : POSE, 3);
}

static void add_lengths(const chooser *c, const dg_group *group, const char *name,
                        const char *const *parts)
{
    add_parts(c, (web_source){c->entrant->vehicle, .field = cli_field(group, name)},
              dg_group_describe(group)->path, parts ? parts : NAMES(name), 3);
}

static void add_band(const chooser *c, const dg_group *track)
{
    size_t numbers = 0;
    cli_numbers_of(c->pool, c->entrant->vehicle, cli_field(track, "road_wheels"), &numbers);
    for (size_t i = 1; i <= numbers / 3; i++)
        add_lengths(c, track, cli_format(c->pool, "travel_%zu", i), NULL);
    add_lengths(c, track, "distance", NULL);
    add_lengths(c, track, "dent_depth", NULL);
    add_lengths(c, track, "dent_point", NAMES("dent_point.x", "dent_point.y", "dent_point.z"));
}

static bool has_port(const dg_group *group, dg_type kind)
{
    CLI_ENUMERATE (field, dg_group_field, group)
        if (dg_field_describe(field)->type == kind)
            return true;
    return false;
}

static void add_component(const chooser *c, const dg_group *group)
{
    const char *type = dg_group_describe(group)->type;
    const bool is_wheel = g_str_equal(type, "wheel"), is_chassis = g_str_equal(type, "chassis");
    const bool is_track = g_str_equal(type, "track");
    if (is_wheel || is_chassis || g_str_equal(type, "body"))
        add_pose(c, group, is_wheel);
    if (is_track)
        add_band(c, group);
    if (is_wheel || g_str_equal(type, "ram") || g_str_equal(type, "ram_hinge"))
        add_number(c, cli_field(group, is_wheel ? "speed" : "position"));
    if (is_chassis)
        add_numbers(c, group, NAMES("vx", "ax", "ay"));
    if (c->index >= WEB_PLOTTED_VEHICLES)
        return;
    if (is_wheel || is_track)
        add_numbers(c, group, NAMES("load", "slip_ratio", "slip_angle", "travel"));
    if (has_port(group, DG_SHAFT))
        add_numbers(c, group, is_wheel ? NAMES("torque") : NAMES("speed", "torque", "rpm", "gear"));
    if (has_port(group, DG_FLUID))
        add_numbers(c, group, NAMES("pressure_a", "pressure_b"));
}

static void add_vehicle(const chooser *c)
{
    CLI_ENUMERATE (group, dg_model_component, c->entrant->model)
        add_component(c, group);
    CLI_ENUMERATE (group, dg_model_interface, c->entrant->model)
        CLI_ENUMERATE (field, dg_group_field, group) {
            const dg_field_info *info = dg_field_describe(field);
            if (info->role == DG_INPUT || info->role == DG_OUTPUT)
                add_number(c, field);
        }
}

/* A rope's `floor` is the ground below its middle, on which it lies when it is slack. */
static void add_things(const chooser *c)
{
    const dg_scene *scene = c->channels->scene;
    CLI_ENUMERATE (object, web_object, scene)
        if (dg_scene_object_moves(scene, object_index))
            add_parts(c, (web_source){.object = object},
                      cli_format(c->pool, "%s.pose", object->def->name.id), POSE, 3);
    CLI_ENUMERATE (rope, web_rope, scene)
        add_parts(c, (web_source){.rope = rope}, rope->def->name.id,
                  NAMES("from.x", "from.y", "from.z", "to.x", "to.y", "to.z", "length", "floor",
                        "broken"),
                  8);
}

web_channels web_channels_of(cli_pool *pool, dg_scene *scene)
{
    web_channels channels = {scene, CLI_ARRAY(pool, web_channel), CLI_ARRAY(pool, web_source)};
    *CLI_PUSH(channels.list, web_channel) =
        (web_channel){.name = "time", .unit = "s", .resolution = TIME_RESOLUTION};
    for (size_t i = 0; web_entrant(scene, i); i++)
        add_vehicle(&(chooser){pool, &channels, (ptrdiff_t)i, web_entrant(scene, i)});
    add_things(&(chooser){pool, &channels, -1, NULL});
    const dg_column *column;
    for (size_t i = 0; (column = dg_scene_column(scene, i)); i++)
        *CLI_PUSH(channels.list, web_channel) =
            (web_channel){.name = column->name,
                          .unit = column->unit,
                          .vehicle = (ptrdiff_t)column->entrant,
                          .logged = true,
                          .discrete = is_discrete(dg_field_describe(column->field))};
    return channels;
}

/* Turns a vector by a quaternion (u, w), or by its inverse if `sense` is -1:
 * v + 2 w (u x v) + 2 u x (u x v). */
static void rotate(const double quaternion[4], double sense, double v[3])
{
    const double *u = quaternion, w = sense * quaternion[3];
    double t[3];
    for (int i = 0, j = 1, k = 2; i < 3; j = k, k = i++)
        t[i] = 2 * (u[j] * v[k] - u[k] * v[j]);
    for (int i = 0, j = 1, k = 2; i < 3; j = k, k = i++)
        v[i] += w * t[i] + u[j] * t[k] - u[k] * t[j];
}

/* These return how many numbers they gave. */

static size_t read_object(const dg_motion *motion, double *numbers)
{
    memcpy(numbers, motion->position, sizeof motion->position);
    memcpy(numbers + 3, motion->rotation, sizeof motion->rotation);
    return 7;
}

static size_t read_rope(const dg_rope *rope, const dg_ground *ground, double *numbers)
{
    const double *from = rope->from, *to = rope->to;
    dg_touch floor;
    bool found = false;
    dg_ground_sample(ground, (from[0] + to[0]) / 2, (from[1] + to[1]) / 2, MAX(from[2], to[2]),
                     &floor, &found, NULL);
    memcpy(numbers, from, sizeof rope->from);
    memcpy(numbers + 3, to, sizeof rope->to);
    numbers[6] = rope->length;
    numbers[7] = found ? floor.point[2] : NAN;
    numbers[8] = rope->broken;
    return 9;
}

static size_t read_field(const web_source *source, double *numbers)
{
    size_t count = 0;
    if (!source->chassis_pose) {
        dg_get_numbers(source->vehicle, source->field, numbers, 7, &count);
        return count;
    }
    double chassis[7] = {0}, wheel[7] = {0}, *hub = numbers, *axle = numbers + 3;
    dg_get_numbers(source->vehicle, source->chassis_pose, chassis, 7, NULL);
    dg_get_numbers(source->vehicle, source->field, wheel, 7, NULL);
    for (int i = 0; i < 3; i++) {
        hub[i] = wheel[i] - chassis[i];
        axle[i] = i == 1;
    }
    rotate(chassis + 3, -1, hub);
    rotate(wheel + 3, 1, axle);
    rotate(chassis + 3, -1, axle);
    return 6;
}

void web_read_frame(const web_channels *channels, double time, double *frame)
{
    const size_t columns = dg_scene_describe(channels->scene)->column_count;
    *frame++ = time;
    CLI_EACH (web_source, source, channels->sources)
        frame += source->object ? read_object(&source->object->motion, frame)
                 : source->rope ? read_rope(source->rope, dg_scene_ground(channels->scene), frame)
                                : read_field(source, frame);
    if (columns)
        memcpy(frame, dg_scene_row(channels->scene), columns * sizeof *frame);
}
