#include "apps/web/channels.h"

#include <string.h>

#define LENGTH_RESOLUTION 5e-4 /* m */
#define TURN_RESOLUTION 1e-4   /* of a quaternion or a unit vector */
#define TIME_RESOLUTION 1e-6   /* s */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct chooser {
    cli_pool *pool;
    web_channels *channels;
    size_t index;
    const dg_entrant *entrant;
} chooser;

const dg_entrant *web_entrant(const dg_scene *scene, size_t index)
{
    return index < WEB_MAX_VEHICLES ? dg_scene_entrant(scene, index) : NULL;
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
    *CLI_PUSH(c->channels->sources, web_source) = (web_source){c->entrant->vehicle, field, NULL};
    *CLI_PUSH(c->channels->list, web_channel) = (web_channel){
        .name = info->path, .unit = info->unit, .vehicle = c->index, .discrete = is_discrete(info)};
}

static void add_numbers(const chooser *c, const dg_group *group, const char *const *names)
{
    for (; *names; names++)
        add_number(c, cli_field(group, *names));
}

/* A wheel turns too far between frames for its pose to be interpolated. So it gives its hub and its
 * axle in the chassis's frame, and the page spins it by its speed. */
static void add_pose(const chooser *c, const dg_group *group, bool is_wheel)
{
    const dg_field *pose = cli_field(group, "pose");
    const dg_field *chassis = cli_field(cli_component(c->entrant->model, "chassis"), "pose");
    const char *const *parts = is_wheel ? NAMES("x", "y", "z", "axle_x", "axle_y", "axle_z")
                                        : NAMES("x", "y", "z", "qx", "qy", "qz", "qw");
    *CLI_PUSH(c->channels->sources, web_source) =
        (web_source){c->entrant->vehicle, pose, is_wheel ? chassis : NULL};
    for (int i = 0; parts[i]; i++)
        *CLI_PUSH(c->channels->list, web_channel) = (web_channel){
            .name = cli_format(c->pool, "%s.%s", dg_field_describe(pose)->path, parts[i]),
            .unit = i < 3 ? "m" : "",
            .vehicle = c->index,
            .resolution = i < 3 ? LENGTH_RESOLUTION : TURN_RESOLUTION};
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
    if (is_wheel || is_chassis || g_str_equal(type, "body"))
        add_pose(c, group, is_wheel);
    if (is_chassis)
        add_numbers(c, group, NAMES("vx", "ax", "ay"));
    if (is_wheel)
        add_numbers(c, group, NAMES("load", "slip_ratio", "slip_angle", "travel"));
    if (has_port(group, DG_SHAFT))
        add_numbers(c, group, NAMES("speed", "torque", "rpm", "gear"));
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

web_channels web_channels_of(cli_pool *pool, dg_scene *scene)
{
    web_channels channels = {scene, CLI_ARRAY(pool, web_channel), CLI_ARRAY(pool, web_source)};
    *CLI_PUSH(channels.list, web_channel) =
        (web_channel){.name = "time", .unit = "s", .resolution = TIME_RESOLUTION};
    for (size_t i = 0; web_entrant(scene, i); i++)
        add_vehicle(&(chooser){pool, &channels, i, web_entrant(scene, i)});
    const dg_column *column;
    for (size_t i = 0; (column = dg_scene_column(scene, i)); i++)
        *CLI_PUSH(channels.list, web_channel) =
            (web_channel){.name = column->name,
                          .unit = column->unit,
                          .vehicle = column->entrant,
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

/* Returns how many numbers it gave. */
static size_t read_source(const web_source *source, double *numbers)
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
        frame += read_source(source, frame);
    if (columns)
        memcpy(frame, dg_scene_row(channels->scene), columns * sizeof *frame);
}
