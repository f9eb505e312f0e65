/* Hands what a scene controls over to its host. */
#include "scene/scene.h"

static bool is_of(const dg_model *model, const dg_field *field)
{
    DG_EACH (dg_field *, own, model->fields)
        if (field->targets.count && *own == field->targets.items[0].field)
            return true;
    return false;
}

dg_status dg_scene_release(dg_scene *scene, size_t entrant, const dg_field *field)
{
    if (!scene || entrant >= scene->fleet.count)
        return DG_MISUSE;
    dg_actor *actor = &scene->fleet.items[entrant];
    if (field && !is_of(actor->entrant.model, field))
        return DG_MISUSE;
    if (field) {
        DG_EACH (dg_target, target, field->targets)
            dg_take_over(actor, target->field);
        return DG_OK;
    }
    DG_EACH (dg_field *, each, actor->entrant.model->fields)
        dg_take_over(actor, *each);
    actor->fired = actor->applied = actor->events.count;
    return DG_OK;
}
