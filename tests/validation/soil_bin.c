/* Compares a rigid wheel in soil with Catherine Pavlov's measurements at Carnegie Mellon
 * University, which are not shipped. doc/explanation/validation.md has the method and the file's
 * columns.
 *
 *     soil_bin FILE.csv
 */
#include <drivegraph.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define DEGREE (3.14159265358979323846 / 180)
#define RADIUS 0.058
#define CARRIAGE_SPEED 10.0 /* mm/s, which is run as 1 m/s */
#define MOST_POINTS 256
#define HEADING                                                                                  \
    "slip_angle_deg,rim_speed_set_mmps,trial,slip,carriage_speed_mmps,rim_speed_mmps,fx_N,fy_N," \
    "load_N,sinkage_mm"

static const char GRAPH[] =
    "<graph><chassis name='chassis' mass='1e12' inertia='1e15 1e15 1e15'/><dynamometer name='d'/>"
    "<wheel name='w' radius='0.058' width='0.05' mass='0' inertia='1e-3' tire_stiffness='1e9' "
    "suspension_stiffness='1e-6' suspension_damping='1'/><connections name='c'>"
    "<connect from='chassis.body' to='w.mount'/><connect from='d.shaft' to='w.shaft'/>"
    "</connections></graph>";
static const dg_soil SAND = {sizeof SAND, 0, 8e6, 1.46, 1000, 29 * DEGREE, 0.021, INFINITY};

enum {
    PULL,
    SIDE_FORCE,
    SINKAGE,
    FIGURES
};

/* The mean of the trials at one slip angle and rim speed. */
typedef struct point {
    double angle, setting, trials, rim_speed, load;
    double measured[FIGURES], model[FIGURES];
} point;

static point *point_at(point *points, int *count, double angle, double setting)
{
    for (int i = 0; i < *count; i++)
        if (points[i].angle == angle && points[i].setting == setting)
            return &points[i];
    if (*count == MOST_POINTS)
        return NULL;
    points[*count] = (point){.angle = angle, .setting = setting};
    return &points[(*count)++];
}

static bool add_trial(const char *line, point *points, int *count)
{
    double angle, setting, rim_speed, load, got[FIGURES];
    /* NOLINTNEXTLINE(cert-err34-c): the sum is checked */
    if (sscanf(line, "%lf,%lf,%*f,%*f,%*f,%lf,%lf,%lf,%lf,%lf", &angle, &setting, &rim_speed,
               &got[PULL], &got[SIDE_FORCE], &load, &got[SINKAGE]) != 7 ||
        !isfinite(angle + rim_speed + load + got[PULL] + got[SIDE_FORCE] + got[SINKAGE]))
        return false;
    point *p = point_at(points, count, angle, setting);
    if (!p)
        return false;
    p->load += (load - p->load) / ++p->trials;
    p->rim_speed += (rim_speed - p->rim_speed) / p->trials;
    for (int k = 0; k < FIGURES; k++)
        p->measured[k] += (got[k] - p->measured[k]) / p->trials;
    return true;
}

/* Returns how many points it has; 0 after a message. */
static int read_points(const char *file, point *points)
{
    FILE *stream = fopen(file, "r");
    if (!stream) {
        perror(file);
        return 0;
    }
    char line[512];
    int count = 0, number = 1;
    bool is_sound = fgets(line, sizeof line, stream) && strstr(line, HEADING);
    for (; is_sound && fgets(line, sizeof line, stream); number++)
        is_sound = !line[strspn(line, " \r\n")] || add_trial(line, points, &count);
    fclose(stream);
    if (!is_sound || !count)
        fprintf(stderr, "%s:%d: expected rows of numbers under %s\n", file, number, HEADING);
    return is_sound ? count : 0;
}

static bool read_graph(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user, (void)path;
    *bytes = GRAPH;
    *size = strlen(GRAPH);
    return true;
}

/* Fresh soil passes under the wheel. */
static void answer(void *user, dg_ground_query *const *queries, size_t count)
{
    const double angle = ((const point *)user)->angle * DEGREE;
    for (size_t i = 0; i < count; i++)
        queries[i]->touches[queries[i]->count++] =
            (dg_touch){.point = {queries[i]->center[0], queries[i]->center[1], 0},
                       .normal = {0, 0, 1},
                       .velocity = {-cos(angle), sin(angle), 0},
                       .friction = 1,
                       .soil = &SAND};
}

static const dg_field *field(const dg_model *model, const char *path)
{
    const dg_field *found = NULL;
    dg_model_find(model, path, &found, NULL);
    return found;
}

static bool run(const dg_model *model, point *p, dg_errors *errors)
{
    static const char *const paths[FIGURES] = {"w.fx", "w.fy", "w.sinkage"};
    dg_vehicle *rig = NULL;
    dg_ground *bin = NULL;
    bool going =
        dg_vehicle_create(model, &rig, errors) == DG_OK &&
        dg_ground_create_custom(answer, p, &bin, errors) == DG_OK &&
        dg_vehicle_set_ground(rig, bin) == DG_OK && dg_vehicle_set_gravity(rig, 0) == DG_OK &&
        dg_set(rig, field(model, "w.suspension_preload"), p->load, errors) == DG_OK &&
        dg_set(rig, field(model, "d.speed"), p->rim_speed / CARRIAGE_SPEED / RADIUS, errors) ==
            DG_OK;
    for (int i = 0; going && i < 1000; i++)
        going = dg_vehicle_step(rig, 0.002, errors) == DG_OK;
    for (int k = 0; going && k < FIGURES; k++)
        going = dg_get(rig, field(model, paths[k]), &p->model[k]) == DG_OK;
    p->model[SINKAGE] *= 1000;
    dg_vehicle_destroy(rig);
    dg_ground_destroy(bin);
    return going;
}

static void print(const point *p)
{
    printf("| %g° | %.2f |", p->angle,
           (p->rim_speed - CARRIAGE_SPEED) / fmax(p->rim_speed, CARRIAGE_SPEED));
    for (int k = 0; k < FIGURES; k++)
        printf(" %.1f | %.1f |", p->measured[k], p->model[k]);
    printf("\n");
}

int main(int count, char **words)
{
    static point points[MOST_POINTS];
    if (count != 2) {
        fputs("usage: soil_bin FILE.csv\n", stderr);
        return 2;
    }
    const int found = read_points(words[1], points);
    const dg_context_def def = {.size = sizeof def, .read = read_graph};
    dg_errors *errors = dg_errors_create();
    dg_context *context = NULL;
    dg_model *model = NULL;
    bool going = found && dg_context_create(&def, &context, errors) == DG_OK &&
                 dg_model_load(context, "rig.xml", &model, errors) == DG_OK;
    if (going)
        puts("| Slip angle | Slip | Pull, N | Model | Side force, N | Model | Sinkage, mm | Model "
             "|\n"
             "|---|---|---|---|---|---|---|---|");
    for (int i = 0; going && i < found; i++)
        if ((going = run(model, &points[i], errors)))
            print(&points[i]);
    fputs(dg_errors_text(errors), stderr);
    dg_model_destroy(model);
    dg_context_destroy(context);
    dg_errors_destroy(errors);
    return going ? 0 : 1;
}
