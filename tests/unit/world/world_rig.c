#include "world_rig.h"

void add_crate_and_truck(const char *more)
{
    const double inertia = CRATE_MASS / 6;
    add_graph("crate.xml",
              text("<chassis name='chassis' mass='%g' inertia='%.17g %.17g %.17g' size='1 1 1'/>",
                   CRATE_MASS, inertia, inertia, inertia));
    add_graph("truck.xml", text("%s%s", truck_graph(WORLD_TRUCK), more));
}

dg_status try_world(double rate, const char *keys)
{
    static int count;
    const char *file = count++ ? text("world_%d.yaml", count) : "world.yaml";
    add_file(file, text("{rate: %g, duration: 1000,\n%s}", rate, keys));
    dg_scene_destroy(rig.scene);
    rig.scene = NULL;
    rig.rate = rate;
    const dg_scene_def def = {.size = sizeof def, .file = file};
    const dg_status status = dg_scene_load(rig.context, &def, &rig.scene, rig.errors);
    return status == DG_OK ? dg_scene_start(rig.scene, rig.errors) : status;
}

void start_world(double rate, const char *keys)
{
    assert_ok(try_world(rate, keys));
}

void step_world(void)
{
    if (dg_scene_step(rig.scene, rig.errors) != DG_OK)
        ck_abort_msg("%s", dg_errors_text(rig.errors));
}

void run_world(double seconds)
{
    for (long steps = lround(seconds * rig.rate); steps > 0; steps--)
        step_world();
}

dg_world *world(void)
{
    return dg_scene_world(rig.scene);
}

double of(const char *path)
{
    const size_t length = strcspn(path, "/");
    const dg_entrant *entrant;
    const dg_field *found;
    double value = NAN;
    for (size_t i = 0; (entrant = dg_scene_entrant(rig.scene, i)); i++)
        if (strlen(entrant->id) == length && !strncmp(entrant->id, path, length) &&
            dg_model_find(entrant->model, path + length + 1, &found, NULL) == DG_OK &&
            dg_get(entrant->vehicle, found, &value) == DG_OK)
            return value;
    ck_abort_msg("the scene has no %s", path);
    return value;
}
