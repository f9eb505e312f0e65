/* Runs every suite. CK_RUN_SUITE=tires picks one, and CK_FORK=no keeps it in one process. */
#include "rig.h"

int main(void)
{
    Suite *(*const suites[])(void) = {
        api_suite,           chassis_suite,       contact_suite,
        driveline_suite,     driver_suite,        driving_suite,
        engine_suite,        graph_suite,         grounds_suite,
        joints_suite,        mistakes_suite,      networks_suite,
        off_road_suite,      postures_suite,      powertrain_suite,
        sandbox_suite,       scenes_suite,        scripts_suite,
        shafts_suite,        terrain_files_suite, terrain_meshes_suite,
        terrain_png_suite,   terrain_tiff_suite,  tire_files_suite,
        tire_mistakes_suite, tire_models_suite,   tire_secant_suite,
        tires_suite,         values_suite,        vehicles_suite};
    SRunner *runner = srunner_create(NULL);
    for (size_t i = 0; i < DG_COUNT(suites); i++)
        srunner_add_suite(runner, suites[i]());
    srunner_run_all(runner, CK_ENV);
    const int total = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    printf("%d passed, %d failed\n", total - failed, failed);
    srunner_free(runner);
    return failed || !total;
}
