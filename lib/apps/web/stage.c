#include "apps/web/stage.h"

#include <math.h>
#include <stdlib.h>

#include "base/errors.h"

#define FRAME_RATE 60
#define ENDLESS "1e9" /* s: the longest that a scene can be */

static void prepare(void *argument)
{
    web_stage *stage = argument;
    stage->channels = web_channels_of(&stage->pool, stage->scene);
    stage->frames = DG_NEW(&stage->pool, double, WEB_KEPT_FRAMES * stage->channels.list.count);
}

web_stage *web_stage_load(const dg_context *context, const char *file, dg_errors *errors)
{
    const dg_scene_def def = {.size = sizeof def, .file = file, .duration = ENDLESS};
    web_stage *stage = calloc(1, sizeof *stage);
    const bool refused = stage && dg_scene_load(context, &def, &stage->scene, errors) != DG_OK;
    if (stage && !refused && dg_pool_run(&stage->pool, prepare, stage))
        return stage;
    if (!refused)
        dg_report(errors, DG_NOWHERE, "out of memory");
    web_stage_destroy(stage);
    return NULL;
}

void web_stage_destroy(web_stage *stage)
{
    if (!stage)
        return;
    dg_scene_stop(stage->scene, NULL);
    dg_scene_destroy(stage->scene);
    json_decref(stage->document);
    json_decref(stage->edits);
    json_decref(stage->originals);
    dg_pool_free(&stage->pool);
    free(stage);
}

const double *web_stage_frame(const web_stage *stage, uint64_t index)
{
    return stage->frames + index % WEB_KEPT_FRAMES * stage->channels.list.count;
}

void web_stage_keep_frame(web_stage *stage)
{
    web_read_frame(&stage->channels, (double)stage->steps / dg_scene_describe(stage->scene)->rate,
                   (double *)web_stage_frame(stage, stage->frame_count++));
}

bool web_stage_start(web_stage *stage, dg_errors *errors)
{
    return dg_scene_start(stage->scene, errors) == DG_OK;
}

/* After an event has ended the scene, its vehicles go on with the inputs that they have. */
bool web_stage_step(web_stage *stage, dg_errors *errors)
{
    const dg_scene_info *info = dg_scene_describe(stage->scene);
    const dg_entrant *entrant;
    if (!info->finished)
        stage->failed = dg_scene_step(stage->scene, errors) != DG_OK;
    else
        for (size_t i = 0; !stage->failed && (entrant = dg_scene_entrant(stage->scene, i)); i++)
            stage->failed = dg_vehicle_step(entrant->vehicle, 1 / info->rate, errors) != DG_OK;
    if (!stage->failed && ++stage->steps % (uint64_t)fmax(info->rate / FRAME_RATE, 1) == 0)
        web_stage_keep_frame(stage);
    return !stage->failed;
}

static const dg_group *controls_of(const dg_model *model)
{
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_interface(model, i)); i++)
        if (dg_same(dg_group_describe(group)->path, WEB_CONTROLS))
            return group;
    return NULL;
}

static void take_over(web_stage *stage, size_t vehicle)
{
    if (!stage->driven[vehicle])
        dg_scene_release(stage->scene, vehicle, NULL);
    stage->driven[vehicle] = true;
}

void web_stage_drive(web_stage *stage, size_t vehicle, const char *control, double value)
{
    const dg_entrant *entrant = web_entrant(stage->scene, vehicle);
    const dg_field *field = entrant ? web_field_in(controls_of(entrant->model), control) : NULL;
    if (!field || dg_field_describe(field)->role != DG_INPUT)
        return;
    take_over(stage, vehicle);
    dg_set(entrant->vehicle, field, value, NULL);
}

static double chassis_value(const dg_entrant *entrant, const char *name)
{
    double value = 0;
    dg_get(entrant->vehicle, web_field_in(web_chassis_of(entrant->model), name), &value);
    return value;
}

static void copy_controls(const dg_entrant *to, const dg_entrant *from)
{
    const dg_field *field;
    for (size_t i = 0; (field = dg_group_field(controls_of(from->model), i)); i++) {
        const dg_field_info *info = dg_field_describe(field);
        double value;
        if (info->role == DG_INPUT && dg_get(from->vehicle, field, &value) == DG_OK)
            dg_set(to->vehicle, web_field_in(controls_of(to->model), info->name), value, NULL);
    }
}

void web_stage_follow(web_stage *stage, const web_stage *old)
{
    const dg_entrant *to, *from;
    for (size_t i = 0; (to = web_entrant(stage->scene, i)) && (from = web_entrant(old->scene, i));
         i++) {
        if (!old->driven[i] || !dg_same(to->id, from->id))
            continue;
        const dg_placement there = {.size = sizeof there,
                                    .x = chassis_value(from, "x"),
                                    .y = chassis_value(from, "y"),
                                    .z = chassis_value(from, "z"),
                                    .has_z = true,
                                    .yaw = chassis_value(from, "yaw"),
                                    .speed = chassis_value(from, "vx")};
        take_over(stage, i);
        copy_controls(to, from);
        dg_vehicle_place(to->vehicle, &there, NULL);
    }
}
