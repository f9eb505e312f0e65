/* What a scene adds to the library's step, when it logs once a second. The scene runs once to have
 * its controls recorded. It is then timed in turns with a host that writes the same controls. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "course.h"

#define REPEATS 21
#define TURN RATE /* steps */

typedef struct text {
    char *bytes;
    size_t size;
} text;

static bool offer(void *user, const char *path, const void **bytes, size_t *size)
{
    const text *scene = user;
    *bytes = scene->bytes;
    *size = scene->size;
    return strcmp(path, "scene.yaml") == 0;
}

/* With no points, a driver does the work. */
static text write_scene(int points)
{
    static const char *const names[] = {"throttle", "brake_input", "steering_input"};
    text scene = {0};
    FILE *stream = open_memstream(&scene.bytes, &scene.size);
    if (!stream)
        exit(1);
    fprintf(stream, "rate: %d\nduration: %d\nfleet:\n- blueprint: awd_8x8\n", RATE, STEPS / RATE);
    fputs(points ? "  inputs:\n    vehicle_control.gear_selection: 9\n"
                 : "  driver: {speed: [[0, 0], [30, 15], [50, 5]], "
                   "path: [[0, 0], [150, 0], [150, 150], [0, 150], [0, 0]]}\n",
          stream);
    for (int k = 0; points && k < 3; k++) {
        fprintf(stream, "    vehicle_control.%s:\n", names[k]);
        for (int i = 0; i <= points; i++) {
            const double t = (double)i * STEPS / RATE / points;
            const double values[] = {t < 48 ? 0.7 : 0, t < 48 ? 0 : 0.6, 0.04 * cos(0.8 * t)};
            fprintf(stream, "    - [%.9g, %.6g]\n", t, values[k]);
        }
    }
    fclose(stream);
    return scene;
}

static void step_scene(dg_scene *scene)
{
    require(dg_scene_step(scene, errors));
    if (dg_scene_describe(scene)->row_due)
        dg_scene_row(scene);
}

static double controls[STEPS][CONTROLS];

/* A host writes only what has changed. Its time includes those writes. */
static double compare(dg_scene *scene, dg_vehicle *bare, const cockpit *c)
{
    double times[2] = {0};
    for (int first = 0; first < STEPS; first += TURN) {
        const double began = microseconds();
        for (int i = first; i < first + TURN; i++)
            step_scene(scene);
        const double middle = microseconds();
        for (int i = first; i < first + TURN; i++) {
            for (int k = 0; k < CONTROLS; k++)
                if (!i || controls[i][k] != controls[i - 1][k])
                    require(dg_set(bare, c->controls[k], controls[i][k], errors));
            require(dg_vehicle_step(bare, 1.0 / RATE, errors));
        }
        times[0] += middle - began;
        times[1] += microseconds() - middle;
    }
    return times[0] / times[1];
}

static void measure(const char *what, int points)
{
    text file = write_scene(points);
    const dg_context_def sources = {.size = sizeof sources, .read = offer, .user = &file};
    const dg_scene_def def = {.size = sizeof def, .file = "scene.yaml", .every = "1"};
    dg_context *context;
    dg_scene *scene;
    dg_snapshot *start;
    dg_vehicle *bare;
    require(dg_context_create(&sources, &context, errors));
    require(dg_scene_load(context, &def, &scene, errors));
    const dg_entrant *entrant = dg_scene_entrant(scene, 0);
    const cockpit c = find_cockpit(entrant->model);
    require(dg_vehicle_create(entrant->model, &bare, errors));
    require(dg_vehicle_set_ground(bare, dg_scene_ground(scene)));
    require(dg_snapshot_create(&start, errors));
    require(dg_scene_start(scene, errors));
    require(dg_scene_save(scene, start, errors));
    for (int i = 0; i < STEPS; i++) {
        step_scene(scene);
        for (int k = 0; k < CONTROLS; k++)
            require(dg_get(entrant->vehicle, c.controls[k], &controls[i][k]));
    }
    double ratios[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        require(dg_scene_restore(scene, start, errors));
        require(dg_vehicle_restore(bare, start, errors));
        ratios[i] = compare(scene, bare, &c);
    }
    printf("%-36s %+6.1f %%\n", what, 100 * (median(ratios, REPEATS) - 1));
    dg_snapshot_destroy(start);
    dg_vehicle_destroy(bare);
    dg_scene_destroy(scene);
    dg_context_destroy(context);
    free(file.bytes);
}

int main(void)
{
    errors = dg_errors_create();
    puts("\nthe 8x8 in a scene, over the same drive by a host");
    measure("three timelines of 60 points", 60);
    measure("three timelines of 60,000 points", 60000);
    measure("a driver, on a cycle and a path", 0);
    dg_errors_destroy(errors);
    return 0;
}
