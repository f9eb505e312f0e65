#include "vehicle/posture/targets.h"
#include "vehicle/access.h"
#include "vehicle/vehicle.h"

/* The output that `path` stands for in one joint, or NULL. */
static const dg_field *coordinate_named(const dg_part *joint, const char *path)
{
    const dg_field *position = dg_group_find(&joint->group, "position");
    const dg_field *angle = dg_group_find(&joint->group, "angle");
    if (dg_same(path, joint->group.info.path) || dg_same(path, position->info.path))
        return position;
    return angle && dg_same(path, angle->info.path) ? angle : NULL;
}

bool dg_read_target(dg_reader *reader, const dg_model *model, const dg_setting *setting,
                    dg_joint_target *target)
{
    const dg_where where = {setting->file, setting->line};
    dg_hint hint = {.word = setting->path};
    DG_EACH (dg_part *, joint, model->joints) {
        if (!dg_group_find(&(*joint)->group, "position")) {
            if (dg_same(setting->path, (*joint)->group.info.path))
                return DG_FAIL(reader->errors, where, "%s is fixed, and cannot be posed",
                               setting->path);
            continue;
        }
        const dg_field *field = coordinate_named(*joint, setting->path);
        const dg_field *angle = dg_group_find(&(*joint)->group, "angle");
        if (field) {
            *target = (dg_joint_target){(*joint)->group.info.path, field == angle, 0};
            return dg_quantity_parse(reader, setting->path, field->info.unit, setting->value, where,
                                     &target->value);
        }
        dg_hint_offer(&hint, (*joint)->group.info.path);
        if (angle)
            dg_hint_offer(&hint, angle->info.path);
    }
    return DG_FAIL(reader->errors, where, "there is no joint '%s'%s", setting->path,
                   model->joints.count ? dg_hint_text(&hint) : "; the graph has none");
}

typedef struct parsing {
    dg_reader reader;
    const dg_model *model;
    const dg_setting *setting;
    dg_joint_target target;
    bool parsed;
} parsing;

static void parse(void *argument)
{
    parsing *p = argument;
    p->parsed = dg_read_target(&p->reader, p->model, p->setting, &p->target);
}

dg_status dg_joint_target_parse(const dg_model *model, const dg_setting *setting,
                                dg_joint_target *target, dg_errors *errors)
{
    if (!model || !target || !dg_settings_are_complete(setting, 1))
        return DG_REFUSE(errors, DG_MISUSE, "parsing needs a model, a whole setting and a target");
    dg_pool pool = {0};
    parsing p = {{.pool = &pool, .errors = errors}, model, setting, {0}, false};
    const bool completed = dg_pool_run(&pool, parse, &p);
    dg_pool_free(&pool);
    if (p.parsed)
        *target = p.target;
    return !completed ? DG_OUT_OF_MEMORY(errors) : p.parsed ? DG_OK : DG_BAD_INPUT;
}
