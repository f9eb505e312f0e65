#include "apps/web/channels.h"

#include "base/geometry.h"

#define LENGTH_RESOLUTION 5e-4 /* m */
#define TURN_RESOLUTION 1e-4   /* of a quaternion or a unit vector */
#define TIME_RESOLUTION 1e-6   /* s */
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct chooser {
    dg_pool *pool;
    web_channels *channels;
    size_t index;
    const dg_entrant *entrant;
} chooser;

const dg_field *web_field_in(const dg_group *group, const char *name)
{
    const dg_field *field;
    for (size_t i = 0; (field = dg_group_field(group, i)); i++)
        if (dg_same(dg_field_describe(field)->name, name))
            return field;
    return NULL;
}

const dg_group *web_chassis_of(const dg_model *model)
{
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(model, i)); i++)
        if (dg_same(dg_group_describe(group)->type, "chassis"))
            return group;
    return NULL;
}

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
    *DG_PUSH(c->pool, c->channels->sources) = (web_source){c->entrant->vehicle, field, NULL};
    *DG_PUSH(c->pool, c->channels->list) = (web_channel){
        .name = info->path, .unit = info->unit, .vehicle = c->index, .discrete = is_discrete(info)};
}

static void add_numbers(const chooser *c, const dg_group *group, const char *const *names)
{
    for (; *names; names++)
        add_number(c, web_field_in(group, *names));
}

/* A wheel turns too far between frames for its pose to be interpolated. So it gives its hub and its
 * axle in the chassis's frame, and the page spins it by its speed. */
static void add_pose(const chooser *c, const dg_group *group, bool is_wheel)
{
    const dg_field *pose = web_field_in(group, "pose");
    const dg_field *chassis = web_field_in(web_chassis_of(c->entrant->model), "pose");
    const char *const *parts = is_wheel ? NAMES("x", "y", "z", "axle_x", "axle_y", "axle_z")
                                        : NAMES("x", "y", "z", "qx", "qy", "qz", "qw");
    *DG_PUSH(c->pool, c->channels->sources) =
        (web_source){c->entrant->vehicle, pose, is_wheel ? chassis : NULL};
    for (int i = 0; parts[i]; i++)
        *DG_PUSH(c->pool, c->channels->list) = (web_channel){
            .name = dg_format(c->pool, "%s.%s", dg_field_describe(pose)->path, parts[i]),
            .unit = i < 3 ? "m" : "",
            .vehicle = c->index,
            .resolution = i < 3 ? LENGTH_RESOLUTION : TURN_RESOLUTION};
}

static bool has_shaft(const dg_group *group)
{
    const dg_field *field;
    for (size_t i = 0; (field = dg_group_field(group, i)); i++)
        if (dg_field_describe(field)->type == DG_SHAFT)
            return true;
    return false;
}

static void add_component(const chooser *c, const dg_group *group)
{
    const char *type = dg_group_describe(group)->type;
    const bool is_wheel = dg_same(type, "wheel"), is_chassis = dg_same(type, "chassis");
    if (is_wheel || is_chassis || dg_same(type, "body"))
        add_pose(c, group, is_wheel);
    if (is_chassis)
        add_numbers(c, group, NAMES("vx", "ax", "ay"));
    if (is_wheel)
        add_numbers(c, group, NAMES("load", "slip_ratio", "slip_angle", "travel"));
    if (has_shaft(group))
        add_numbers(c, group, NAMES("speed", "torque", "rpm", "gear"));
}

static void add_vehicle(const chooser *c)
{
    const dg_group *group;
    const dg_field *field;
    for (size_t i = 0; (group = dg_model_component(c->entrant->model, i)); i++)
        add_component(c, group);
    for (size_t i = 0; (group = dg_model_interface(c->entrant->model, i)); i++)
        for (size_t k = 0; (field = dg_group_field(group, k)); k++) {
            const dg_field_info *info = dg_field_describe(field);
            if (info->role == DG_INPUT || info->role == DG_OUTPUT)
                add_number(c, field);
        }
}

web_channels web_channels_of(dg_pool *pool, dg_scene *scene)
{
    web_channels channels = {.scene = scene};
    *DG_PUSH(pool, channels.list) =
        (web_channel){.name = "time", .unit = "s", .resolution = TIME_RESOLUTION};
    for (size_t i = 0; web_entrant(scene, i); i++)
        add_vehicle(&(chooser){pool, &channels, i, web_entrant(scene, i)});
    const dg_column *column;
    for (size_t i = 0; (column = dg_scene_column(scene, i)); i++)
        *DG_PUSH(pool, channels.list) =
            (web_channel){.name = column->name,
                          .unit = column->unit,
                          .vehicle = column->entrant,
                          .logged = true,
                          .discrete = is_discrete(dg_field_describe(column->field))};
    return channels;
}

static dg_pose pose_of(const dg_vehicle *vehicle, const dg_field *field)
{
    double n[7] = {0};
    dg_get_numbers(vehicle, field, n, DG_COUNT(n), NULL);
    return (dg_pose){dg_load(n), {n[3], n[4], n[5], n[6]}};
}

/* Returns how many numbers it gave. */
static size_t read_source(const web_source *source, double *numbers)
{
    size_t count = 0;
    if (!source->chassis_pose) {
        dg_get_numbers(source->vehicle, source->field, numbers, 7, &count);
        return count;
    }
    const dg_pose hub = dg_pose_between(pose_of(source->vehicle, source->chassis_pose),
                                        pose_of(source->vehicle, source->field));
    dg_store(numbers, hub.position);
    dg_store(numbers + 3, dg_rotate(hub.rotation, (dg_vec){0, 1, 0}));
    return 6;
}

void web_read_frame(const web_channels *channels, double time, double *frame)
{
    const size_t columns = dg_scene_describe(channels->scene)->column_count;
    *frame++ = time;
    DG_EACH (web_source, source, channels->sources)
        frame += read_source(source, frame);
    if (columns)
        memcpy(frame, dg_scene_row(channels->scene), columns * sizeof *frame);
}
