/* A vehicle's `joints`: the posture that it starts in. */
#include "scene/scene.h"
#include "vehicle/targets.h"

static void destroy_posture(void *posture)
{
    dg_posture_destroy(posture);
}

void dg_read_joints(dg_scene_reader *r, dg_actor *actor, const dg_yaml *joints)
{
    const size_t raised = r->errors->raised;
    const dg_settings settings = dg_yaml_settings(&r->reader, joints, "joints");
    dg_joint_target *targets = DG_NEW(r->pool, dg_joint_target, settings.count);
    for (size_t i = 0; i < settings.count; i++)
        dg_read_target(&r->reader, actor->entrant.model, &settings.items[i], &targets[i]);
    if (!settings.count || r->errors->raised != raised)
        return;

    const dg_posture_def def = {
        .size = sizeof def, .targets = targets, .target_count = settings.count};
    void **owned = dg_pool_adopt(r->pool, destroy_posture);
    dg_posture *posture = NULL;
    dg_errors found = {0};
    const dg_status status = dg_posture_compute(actor->entrant.vehicle, &def, &posture, &found);
    *owned = posture;
    if (status == DG_OK)
        dg_posture_apply(posture, actor->entrant.vehicle, 0, &found);
    dg_errors_move(r->errors, &found, joints->where);
    if (status == DG_NO_MEMORY)
        dg_pool_exhausted(r->pool);
}
