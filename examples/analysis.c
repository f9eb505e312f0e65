/* How far the pickup takes to stop: by the standard test, and by a sweep over the road's friction.
 *
 *     cc analysis.c $(pkg-config --cflags --libs drivegraph) -o analysis && ./analysis
 */
#include <drivegraph.h>
#include <math.h>
#include <stdio.h>

static void print_result(const dg_test_result *test)
{
    printf("%s\n", test->refusal ? test->refusal : test->title);
    for (const dg_figure *f = test->figures; f != test->figures + test->figure_count; f++)
        printf("  %s: %.*f %s\n", f->label, f->decimals, f->value / f->shown_scale, f->shown_unit);
}

static bool test_brakes(dg_errors *errors)
{
    const dg_manoeuvre_def def = {.size = sizeof def, .name = "braking", .speed = "80 km/h"};
    dg_model *model = NULL;
    dg_manoeuvre *braking = NULL;
    const bool ok = dg_model_load(NULL, "awd_4x4.xml", &model, errors) == DG_OK &&
                    dg_manoeuvre_create(model, &def, &braking, errors) == DG_OK &&
                    dg_manoeuvre_run(braking, errors) == DG_OK;
    if (ok)
        print_result(dg_manoeuvre_result(braking, 0));
    dg_manoeuvre_destroy(braking);
    dg_model_destroy(model);
    return ok;
}

/* Rows arrive as their runs end. Each has the axes, then what is logged, then the time. */
static bool sweep_friction(dg_errors *errors)
{
    const dg_setting stop[] = {{.path = "vx0", .value = "80 km/h"},
                               {.path = "vehicle_control.brake_input", .value = "1"}};
    const dg_scene_def scene = {.size = sizeof scene,
                                .file = "awd_4x4.xml",
                                .duration = "15 s",
                                .log = "chassis.x",
                                .settings = stop,
                                .setting_count = 2};
    const dg_sweep_axis friction = {.path = "mu", .values = "0.2..0.8:4"};
    const dg_sweep_def def = {
        .size = sizeof def, .scene = &scene, .axes = &friction, .axis_count = 1};
    dg_sweep *sweep = NULL;
    bool ok = dg_sweep_load(NULL, &def, &sweep, errors) == DG_OK &&
              dg_sweep_submit(sweep, 0, dg_sweep_describe(sweep)->run_count, errors) == DG_OK;
    const dg_sweep_row *row = NULL;
    while (ok && (ok = dg_sweep_collect(sweep, INFINITY, &row, errors) == DG_OK) && row)
        if (row->error)
            printf("On %.1f it fails: %s\n", row->values[0], row->error);
        else
            printf("On %.1f it slides for %.1f m\n", row->values[0], row->values[1]);
    dg_sweep_destroy(sweep);
    return ok;
}

int main(void)
{
    dg_errors *errors = dg_errors_create();
    const bool ok = test_brakes(errors) && sweep_friction(errors);
    fputs(dg_errors_text(errors), stderr);
    dg_errors_destroy(errors);
    return ok ? 0 : 1;
}
