/* The command, by the processor time of its whole process: `run` beside Bullet's raycast vehicle,
 * a sweep on a large terrain, and a fit. With an argument, it only leaves the scene of that graph's
 * laps.
 */
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "course.h"
#include "rival.h"

#define LAPS 20
#define ALL_STEPS (LAPS * LAP_STEPS)
#define REPEATS 11
#define SWEEPS 5
#define LARGE_SIDE 4096
#define SCENE "bench-scene.yaml"
#define TERRAIN "bench-terrain.bin"
#define LOG "bench-log.csv"
#define TIME(...) time_command((const char *[]){"./drivegraph", __VA_ARGS__, NULL})

extern char **environ;

static void expect(bool held, const char *what)
{
    if (!held) {
        fprintf(stderr, "%s\n", what);
        exit(1);
    }
}

static double childrens_microseconds(void)
{
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
    return 1e6 * (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

static double time_command(const char **words)
{
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&quiet, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const double before = childrens_microseconds();
    pid_t child;
    int status;
    expect(posix_spawn(&child, *words, &quiet, NULL, (char **)words, environ) == 0 &&
               waitpid(child, &status, 0) == child && status == 0,
           "./drivegraph failed on " SCENE);
    posix_spawn_file_actions_destroy(&quiet);
    return childrens_microseconds() - before;
}

/* A point is left out if it lies on the line between its neighbours. */
static void write_timeline(FILE *stream, const dg_field *field, const double *values)
{
    fprintf(stream, "    %s:\n", dg_field_describe(field)->path);
    for (int i = 0; i < ALL_STEPS; i++)
        if (i == 0 || i == ALL_STEPS - 1 ||
            fabs(values[i - 1] - 2 * values[i] + values[i + 1]) > 1e-12)
            fprintf(stream, "    - [%.17g, %.17g]\n", (double)i / RATE, values[i]);
}

/* A scene gives a vehicle its first inputs before it starts. */
static dg_vehicle *start_in_gear(const dg_model *model, const dg_ground *field, const cockpit *c)
{
    dg_vehicle *vehicle;
    double first[CONTROLS];
    lap_controls(0, 0, first);
    require(dg_vehicle_create(model, &vehicle, errors));
    require(dg_vehicle_set_ground(vehicle, field));
    for (int k = 0; k < CONTROLS; k++)
        require(dg_set(vehicle, c->controls[k], first[k], errors));
    require(dg_vehicle_start(vehicle, NULL, errors));
    return vehicle;
}

/* Drives the laps as a host, and writes its controls as a scene's timelines. Returns the x at which
 * the first ends. */
static double write_laps(const char *graph)
{
    static double controls[CONTROLS][ALL_STEPS];
    dg_ground *field = load_field();
    dg_model *model;
    const dg_field *x;
    double end = NAN;
    require(dg_model_load(NULL, graph, &model, errors));
    require(dg_model_find(model, "chassis.x", &x, errors));
    const cockpit c = find_cockpit(model);
    dg_vehicle *vehicle = start_in_gear(model, field, &c);
    for (int i = 0; i < ALL_STEPS; i++) {
        step_lap(&c, vehicle, i % LAP_STEPS);
        for (int k = 0; k < CONTROLS; k++)
            require(dg_get(vehicle, c.controls[k], &controls[k][i]));
        if (i == LAP_STEPS - 1)
            require(dg_get(vehicle, x, &end));
    }

    write_landscape(TERRAIN, FIELD_SIDE);
    FILE *stream = fopen(SCENE, "w");
    expect(stream, "cannot write " SCENE);
    fprintf(stream, "rate: %d\nduration: %d\nterrain: " TERRAIN "\nfleet:\n", RATE,
            ALL_STEPS / RATE);
    fprintf(stream, "- blueprint: %s\n  inputs:\n    vehicle_control.gear_selection: %g\n", graph,
            *controls[GEAR]);
    for (int k = 0; k < GEAR; k++)
        write_timeline(stream, c.controls[k], controls[k]);
    fclose(stream);
    dg_vehicle_destroy(vehicle);
    dg_model_destroy(model);
    dg_ground_destroy(field);
    return end;
}

/* Rounding grows over the laps, so only the first ends just where the host's did. */
static void expect_laps(double first_x)
{
    char line[1000];
    FILE *stream = fopen(LOG, "r");
    expect(stream && fgets(line, sizeof line, stream), "cannot read " LOG);
    for (int step = 0; fgets(line, sizeof line, stream); step++) {
        double row[5]; /* time, x, y, yaw and speed */
        char *end = line;
        for (int k = 0; k < 5; k++, end++)
            row[k] = strtod(end, &end);
        expect(step != LAP_STEPS || fabs(row[1] - first_x) < 0.01, "the lap is not the host's");
        expect(fmax(fabs(row[1]), fabs(row[2])) < FIELD_SIDE / 2.0, "the scene leaves the field");
        expect(step % LAP_STEPS != 10 * RATE || row[4] > 2, "the scene is not driving its lap");
    }
    fclose(stream);
}

static double time_rival(int wheels)
{
    rival *r = rival_create(wheels, 1);
    const double began = microseconds();
    for (int i = 0; i < ALL_STEPS; i++) {
        rival_step(r, i % LAP_STEPS);
        expect(i % LAP_STEPS != 10 * RATE || rival_is_driving(r), "Bullet is not driving its lap");
    }
    const double time = r ? microseconds() - began : NAN;
    rival_destroy(r);
    return time;
}

/* What a run of no length takes is not the steps'. */
static void compare(const char *graph, int wheels)
{
    double steps[REPEATS], ratios[3][REPEATS];
    const double first_x = write_laps(graph);
    for (int i = 0; i < REPEATS; i++) {
        const double loading = TIME("run", SCENE, "--duration", "0");
        const double summary = TIME("run", SCENE) - loading, theirs = time_rival(wheels);
        steps[i] = summary / ALL_STEPS;
        ratios[0][i] = summary / theirs;
        ratios[1][i] = (TIME("run", SCENE, "-o", LOG, "--every", "0.1") - loading) / theirs;
        ratios[2][i] = (TIME("run", SCENE, "-o", LOG) - loading) / theirs;
    }
    expect_laps(first_x);
    printf("%-9s %12.2f %23.2f %13.2f %11.2f\n", graph, median(steps, REPEATS),
           median(ratios[0], REPEATS), median(ratios[1], REPEATS), median(ratios[2], REPEATS));
}

static double time_sweep(const char *values)
{
    const char *const ground = "--set=terrain=" TERRAIN;
    return TIME("sweep", "awd_8x8", ground, "--duration=1", "--vary", values);
}

static void sweep_on_large_terrain(void)
{
    double all[SWEEPS], one[SWEEPS];
    write_landscape(TERRAIN, LARGE_SIDE);
    for (int i = 0; i < SWEEPS; i++) {
        all[i] = time_sweep("mu=0.5..1:20") / 1e6;
        one[i] = time_sweep("mu=1") / 1e6;
    }
    printf("\na sweep on %d x %d heights: %.2f s for one run, and %.2f s for 20\n", LARGE_SIDE,
           LARGE_SIDE, median(one, SWEEPS), median(all, SWEEPS));
}

/* From the 8x8's own values to those of a log that it made with others. */
static void fit_a_coast_down(void)
{
    double times[SWEEPS];
    TIME("run", "awd_8x8", "--duration=40", "--set=vx0=25", "--set=chassis.drag_area=6",
         "--set=wheel_*.rolling_resistance=0.012", "--log=chassis.vx", "--every=0.1", "-o", LOG);
    for (int i = 0; i < SWEEPS; i++)
        times[i] =
            TIME("fit", "awd_8x8", "--set=vx0=25", "--data", LOG, "--vary=chassis.drag_area=1..10",
                 "--vary=wheel_*.rolling_resistance=0.002..0.05") /
            1e6;
    printf("a fit of two values to a coast-down of 40 s: %.2f s (target: under 2)\n",
           median(times, SWEEPS));
}

int main(int count, char **words)
{
    errors = dg_errors_create();
    if (count > 1) {
        write_laps(words[1]);
    } else {
        puts("\ndrivegraph run  a step (us)  over Bullet: summary  CSV at 10 Hz  every step");
        compare("awd_8x8", 8);
        compare("awd_4x4", 4);
        sweep_on_large_terrain();
        fit_a_coast_down();
        remove(SCENE);
        remove(TERRAIN);
        remove(LOG);
    }
    dg_errors_destroy(errors);
    return 0;
}
