/* `make bench`: what large terrain costs. One landscape, with samples a metre apart, is written as
 * a heightmap and as a mesh. Each is loaded once and shared by all the 8x8s that drive on it, in
 * turns with level ground so that the ratios hold on a busy machine. */
#include <stdio.h>
#include <stdlib.h>

#include "course.h"

#define REPEATS 21
#define GRID_SIDE 4096
#define MESH_X 1000 /* cells, of two triangles each */
#define MESH_Y 500
#define RUN_UP 20 /* from the mesh's edge to the start, m */

typedef struct venue {
    const char *name, *file;
    void (*write)(const char *file);
    dg_ground *ground;
    double load, steps[REPEATS], ratios[REPEATS], substeps;
} venue;

static void write_grid(const char *file)
{
    write_landscape(file, GRID_SIDE);
}

static void write_triangles(FILE *stream)
{
    for (int y = -MESH_Y / 2; y <= MESH_Y / 2; y++)
        for (int x = -RUN_UP; x <= MESH_X - RUN_UP; x++)
            fprintf(stream, "v %d %d %.6f\n", x, y, landscape(x, y));
    for (int j = 0; j < MESH_Y; j++)
        for (int a = j * (MESH_X + 1) + 1; a < (j + 1) * (MESH_X + 1); a++)
            fprintf(stream, "f %d %d %d\nf %d %d %d\n", a, a + 1, a + MESH_X + 2, a, a + MESH_X + 2,
                    a + MESH_X + 1);
}

static void write_mesh(const char *file)
{
    FILE *stream = fopen(file, "wb");
    if (stream)
        write_triangles(stream);
    if (!stream || fclose(stream) != 0) {
        perror(file);
        exit(1);
    }
}

static void build(venue *v)
{
    v->write(v->file);
    const dg_ground_def def = {.size = sizeof def, .file = v->file};
    const double began = microseconds();
    const dg_status status = dg_ground_load(NULL, &def, &v->ground, errors);
    v->load = (microseconds() - began) / 1e6;
    remove(v->file);
    require(status);
}

/* A vehicle that left the ground would be cheap to step, so that is an error. */
static double drive_on(const dg_model *model, venue *v)
{
    dg_vehicle *vehicle;
    const dg_field *field;
    double contact = 0;
    require(dg_vehicle_create(model, &vehicle, errors));
    require(dg_vehicle_set_ground(vehicle, v->ground));
    require(dg_vehicle_start(vehicle, NULL, errors));
    const double step = drive(model, vehicle);
    v->substeps = (double)dg_vehicle_statistics(vehicle)->substeps / STEPS;
    require(dg_model_find(model, "wheel_fl.contact", &field, errors));
    require(dg_get(vehicle, field, &contact));
    dg_vehicle_destroy(vehicle);
    if (contact == 0) {
        fprintf(stderr, "the vehicle has left the %s\n", v->name);
        exit(1);
    }
    return step;
}

/* Microseconds a step, over that many more seconds of circling. */
static double circle(dg_vehicle *vehicle, int seconds)
{
    const double began = microseconds();
    for (int i = 0; i < seconds * RATE; i++)
        require(dg_vehicle_step(vehicle, 1.0 / RATE, errors));
    return (microseconds() - began) / (seconds * RATE);
}

/* Its circle wanders, so it churns a band some metres wide. The first lap takes 15 s. */
static void circle_on_sand(const dg_model *model)
{
    static const double controls[CONTROLS] = {[THROTTLE] = 0.6, [STEERING] = 0.6, [GEAR] = 9};
    const dg_ground_def def = {.size = sizeof def, .road = "{material: sand}"};
    const cockpit c = find_cockpit(model);
    dg_ground *sand;
    require(dg_ground_load(NULL, &def, &sand, errors));
    dg_vehicle *vehicle = enter_lap(model, sand, 0);
    for (int k = 0; k < CONTROLS; k++)
        require(dg_set(vehicle, c.controls[k], controls[k], errors));
    puts("\nawd_8x8 circling on sand           step (us)");
    printf("%-34s %9.2f\n", "first lap", circle(vehicle, 15));
    for (int minutes = 5; minutes <= 20; minutes += 5)
        printf("in its ruts, minutes %2d to %2d %14.2f\n", minutes - 5, minutes,
               circle(vehicle, 300));
    dg_vehicle_destroy(vehicle);
    dg_ground_destroy(sand);
}

int main(void)
{
    venue venues[] = {{.name = "level ground"},
                      {.name = "4096 x 4096 heightmap", .file = "bench.bin", .write = write_grid},
                      {.name = "million triangles", .file = "bench.obj", .write = write_mesh}};
    const size_t count = sizeof venues / sizeof *venues;
    dg_model *model;
    errors = dg_errors_create();
    require(dg_model_load(NULL, "awd_8x8", &model, errors));
    for (size_t k = 1; k < count; k++)
        build(&venues[k]);
    for (int i = 0; i < REPEATS; i++)
        for (size_t k = 0; k < count; k++) {
            venues[k].steps[i] = drive_on(model, &venues[k]);
            venues[k].ratios[i] = venues[k].steps[i] / venues[0].steps[i];
        }
    puts("\nawd_8x8 on              load (s)  step (us)  over level  substeps");
    for (venue *v = venues; v < venues + count; v++) {
        printf("%-22s %9.2f %10.2f %11.2f %9.2f\n", v->name, v->load, median(v->steps, REPEATS),
               median(v->ratios, REPEATS), v->substeps);
        dg_ground_destroy(v->ground);
    }
    circle_on_sand(model);
    dg_model_destroy(model);
    dg_errors_destroy(errors);
    return 0;
}
