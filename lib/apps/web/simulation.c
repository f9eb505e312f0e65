#include "apps/web/simulation.h"

#include <math.h>

#define FRAME_RATE 60
#define ENDLESS "1e9" /* s: the longest that a scene can be */

web_simulation *web_simulation_load(const dg_context *context, const char *file,
                                    const GArray *settings, dg_errors *errors)
{
    const dg_scene_def def = {.size = sizeof def,
                              .file = file,
                              .duration = ENDLESS,
                              .settings = (const dg_setting *)settings->data,
                              .setting_count = settings->len};
    dg_scene *scene = NULL;
    if (dg_scene_load(context, &def, &scene, errors) != DG_OK)
        return NULL;
    web_simulation *sim = g_rc_box_new0(web_simulation);
    sim->pool = cli_pool_new();
    sim->scene = CLI_OWN(sim->pool, scene, dg_scene_destroy);
    sim->channels = web_channels_of(sim->pool, scene);
    sim->ruts = web_ruts_of(sim->pool, scene);
    sim->frames = CLI_NEW(sim->pool, double, WEB_KEPT_FRAMES * sim->channels.list->len);
    return sim;
}

static void clear(void *object)
{
    web_simulation *sim = object;
    dg_scene_stop(sim->scene, NULL);
    json_decref(sim->document);
    json_decref(sim->edits);
    json_decref(sim->originals);
    cli_pool_free(sim->pool);
}

void web_simulation_release(web_simulation *sim)
{
    if (sim)
        g_rc_box_release_full(sim, clear);
}

const double *web_simulation_frame(const web_simulation *sim, uint64_t index)
{
    return sim->frames + index % WEB_KEPT_FRAMES * sim->channels.list->len;
}

void web_simulation_keep_frame(web_simulation *sim)
{
    const double time = (double)sim->steps / dg_scene_describe(sim->scene)->rate;
    web_read_frame(&sim->channels, time, (double *)web_simulation_frame(sim, sim->frame_count++));
    web_gather_ruts(sim->ruts, time);
}

/* After an event has ended the scene, its vehicles go on with the inputs that they have, and its
 * objects at the speeds that they have. */
bool web_simulation_step(web_simulation *sim, dg_errors *errors)
{
    const dg_scene_info *info = dg_scene_describe(sim->scene);
    const dg_entrant *entrant;
    if (!info->finished)
        sim->failed = dg_scene_step(sim->scene, errors) != DG_OK;
    else if (dg_scene_world(sim->scene))
        sim->failed = dg_world_step(dg_scene_world(sim->scene), 1 / info->rate, errors) != DG_OK;
    else
        for (size_t i = 0; !sim->failed && (entrant = dg_scene_entrant(sim->scene, i)); i++)
            sim->failed = dg_vehicle_step(entrant->vehicle, 1 / info->rate, errors) != DG_OK;
    if (!sim->failed && ++sim->steps % (uint64_t)fmax(info->rate / FRAME_RATE, 1) == 0)
        web_simulation_keep_frame(sim);
    return !sim->failed;
}

static void take_over(web_simulation *sim, size_t vehicle)
{
    if (!sim->driven[vehicle])
        dg_scene_release(sim->scene, vehicle, NULL);
    sim->driven[vehicle] = true;
}

void web_simulation_drive(web_simulation *sim, size_t vehicle, const char *control, double value)
{
    const dg_entrant *entrant = web_entrant(sim->scene, vehicle);
    const dg_field *field = entrant ? cli_field(web_controls_of(entrant->model), control) : NULL;
    if (!field || dg_field_describe(field)->role != DG_INPUT)
        return;
    take_over(sim, vehicle);
    dg_set(entrant->vehicle, field, value, NULL);
}

static double chassis_value(const dg_entrant *entrant, const char *name)
{
    double value = 0;
    dg_get(entrant->vehicle, cli_field(cli_component(entrant->model, "chassis"), name), &value);
    return value;
}

static void copy_controls(const dg_entrant *to, const dg_entrant *from)
{
    CLI_ENUMERATE (field, dg_group_field, web_controls_of(from->model)) {
        const dg_field_info *info = dg_field_describe(field);
        double value;
        if (info->role == DG_INPUT && dg_get(from->vehicle, field, &value) == DG_OK)
            dg_set(to->vehicle, cli_field(web_controls_of(to->model), info->name), value, NULL);
    }
}

void web_simulation_follow(web_simulation *sim, const web_simulation *old)
{
    const dg_entrant *to, *from;
    if (dg_scene_world(sim->scene))
        return;
    for (size_t i = 0; (to = web_entrant(sim->scene, i)) && (from = web_entrant(old->scene, i));
         i++) {
        if (!old->driven[i] || !g_str_equal(to->id, from->id))
            continue;
        const dg_placement there = {.size = sizeof there,
                                    .x = chassis_value(from, "x"),
                                    .y = chassis_value(from, "y"),
                                    .z = chassis_value(from, "z"),
                                    .has_z = true,
                                    .yaw = chassis_value(from, "yaw"),
                                    .speed = chassis_value(from, "vx")};
        take_over(sim, i);
        copy_controls(to, from);
        dg_vehicle_place(to->vehicle, &there, NULL);
    }
}
