#include "apps/cli/summary.h"

#include <math.h>
#include <string.h>

#include "apps/cli/encounters.h"
#include "apps/common/fields.h"
#include "apps/common/messages.h"

#define MAX_STORIES 4
#define MAX_MOMENTS 30
#define MAX_COLUMNS 60
#define KMH 3.6
#define DEGREES (180 / G_PI)

/* Each pair of thresholds has a gap, so that a value near one does not fill the story. */
#define MOVING 0.3 /* m/s */
#define STILL 0.02
#define TURNING 0.05 /* rad/s */
#define STRAIGHT 0.02
#define SLOWING (-1.5) /* m/s^2 */
#define STEADY (-0.5)
#define OVERTURNED 1.3 /* rad */

enum {
    SPEED,
    VX,
    AX,
    YAW_RATE,
    ROLL,
    GEAR,
    X, /* from here on, they are read only for a moment that is told */
    Y,
    YAW,
    RPM,
    READINGS
};

static const char *const FIELDS[READINGS] = {"speed", "vx", "ax", "yaw_rate", "roll",
                                             "gear",  "x",  "y",  "yaw",      "rpm"};

typedef struct moment {
    double time, readings[READINGS];
    const char *what;
} moment;

typedef struct story {
    const dg_entrant *entrant;
    const dg_field *fields[READINGS];
    const char *drive; /* the heading over its speed */
    moment now, moments[MAX_MOMENTS];
    size_t count; /* including those that did not fit */
    double began, distance, top_speed;
    bool moving, turning, slowing, overturned;
} story;

typedef struct extent {
    double first, least, most, last;
} extent;

struct cli_summary {
    dg_scene *scene;
    const dg_scene_info *info;
    double began; /* after 0 if the scene was restored */
    story stories[MAX_STORIES];
    size_t story_count;
    extent *extents;
    cli_encounters *encounters;
};

static void find_readings(cli_pool *pool, story *s)
{
    const dg_model *model = s->entrant->model;
    const dg_group *chassis = cli_component(model, "chassis");
    const dg_group *gearbox = cli_find_drive(pool, model, "transmission");
    const dg_group *engine = cli_find_drive(pool, model, "engine");
    const dg_group *drive = engine ? engine : cli_find_drive(pool, model, "electric_motor");
    s->drive = engine ? "     engine" : drive ? "      motor" : "";
    for (int k = 0; k < READINGS; k++)
        s->fields[k] = cli_field(k == GEAR ? gearbox : k == RPM ? drive : chassis, FIELDS[k]);
}

cli_summary *cli_summary_new(cli_pool *pool, dg_scene *scene)
{
    cli_summary *summary = CLI_NEW(pool, cli_summary, 1);
    summary->scene = scene;
    summary->info = dg_scene_describe(scene);
    summary->began = summary->info->time;
    summary->encounters = cli_encounters_new(pool, dg_scene_world(scene));
    summary->extents = CLI_NEW(pool, extent, summary->info->column_count);
    for (size_t i = 0; i < summary->info->vehicle_count && summary->story_count < MAX_STORIES;
         i++) {
        story *s = &summary->stories[summary->story_count];
        s->entrant = dg_scene_entrant(scene, i);
        s->began = s->now.time = summary->began;
        find_readings(pool, s);
        summary->story_count += s->fields[SPEED] != NULL;
    }
    return summary;
}

static moment present(const story *s, const char *what)
{
    moment m = s->now;
    m.what = what;
    for (int k = X; k < READINGS; k++)
        dg_get(s->entrant->vehicle, s->fields[k], &m.readings[k]);
    return m;
}

static void note(story *s, const char *what)
{
    if (s->count < MAX_MOMENTS)
        s->moments[s->count] = present(s, what);
    s->count++;
}

/* Follows a state that begins and ends on separate conditions. */
static inline void follow(story *s, bool *state, bool begins, bool ends, const char *began,
                          const char *ended)
{
    if (*state ? !ends : !begins)
        return;
    *state = !*state;
    if (s->now.time > s->began && (*state || ended))
        note(s, *state ? began : ended);
}

static const char *describe_shift(double from, double to)
{
    if (to <= 0)
        return to < 0 ? "selects reverse" : "selects neutral";
    return from <= 0 ? "engages a gear" : to > from ? "shifts up" : "shifts down";
}

static void observe_story(story *s, double time)
{
    const double *now = s->now.readings, elapsed = time - s->now.time, gear = now[GEAR];
    s->now.time = time;
    for (int k = 0; k < X; k++)
        dg_get(s->entrant->vehicle, s->fields[k], &s->now.readings[k]);
    s->distance += now[SPEED] * elapsed;
    s->top_speed = MAX(s->top_speed, now[SPEED]);

    const double gaining = now[VX] < 0 ? -now[AX] : now[AX];
    if (time == s->began)
        note(s, time > 0 ? "resumes" : "starts");
    else if (now[GEAR] != gear)
        note(s, describe_shift(gear, now[GEAR]));
    follow(s, &s->moving, now[SPEED] > MOVING, now[SPEED] < STILL, "moves off", "stops");
    follow(s, &s->turning, fabs(now[YAW_RATE]) > TURNING, fabs(now[YAW_RATE]) < STRAIGHT,
           now[YAW_RATE] > 0 ? "turns left" : "turns right", "straightens");
    follow(s, &s->slowing, gaining < SLOWING && now[SPEED] > 2, gaining > STEADY, "slows", NULL);
    follow(s, &s->overturned, fabs(now[ROLL]) > OVERTURNED, false, "rolls over", NULL);
}

void cli_summary_observe(cli_summary *summary)
{
    const double *row = dg_scene_row(summary->scene);
    const size_t count = summary->info->column_count;
    extent *e = summary->extents;
    for (size_t i = 0; summary->info->time == summary->began && i < count; i++)
        e[i].first = e[i].least = e[i].most = row[i];
    for (size_t i = 0; i < count; i++) {
        e[i].last = row[i];
        e[i].least = MIN(e[i].least, e[i].last);
        e[i].most = MAX(e[i].most, e[i].last);
    }
    for (size_t i = 0; i < summary->story_count; i++)
        observe_story(&summary->stories[i], summary->info->time);
    cli_encounters_observe(summary->encounters, summary->info->time);
}

/* Rounds to a multiple of `unit`, with no "-0". */
static double tidy(double value, double unit)
{
    return rint(value / unit) * unit + 0.0;
}

static void print_moment(const story *s, const moment *m)
{
    printf("  %7.2f s %7.1f km/h %7.0f deg", m->time, tidy(m->readings[VX] * KMH, 0.1),
           tidy(m->readings[YAW] * DEGREES, 1));
    if (s->fields[RPM])
        printf(" %6.0f rpm", tidy(m->readings[RPM], 1));
    if (s->fields[GEAR])
        printf(" %5.0f", m->readings[GEAR]);
    printf("   %s\n", m->what);
}

static void print_story(const story *s)
{
    const moment last = present(s, "ends");
    const double *end = last.readings;
    const char *label = dg_model_describe(s->entrant->model)->label;
    cli_print(stdout, "\n%s", s->entrant->id);
    if (!g_str_equal(label, s->entrant->id))
        cli_print(stdout, " (%s)", label);
    printf(" covered %.1f m, reached %.1f km/h, and ended at x = %.1f m, y = %.1f m.\n\n",
           s->distance, s->top_speed * KMH, tidy(end[X], 0.1), tidy(end[Y], 0.1));
    printf("  %9s %12s %11s%s%s\n", "time", "speed", "heading", s->drive,
           s->fields[GEAR] ? "  gear" : "");
    for (size_t i = 0; i < s->count && i < MAX_MOMENTS; i++)
        print_moment(s, &s->moments[i]);
    if (s->count > MAX_MOMENTS)
        printf("  ... and %zu more\n", s->count - MAX_MOMENTS);
    print_moment(s, &last);
}

/* To five figures of the largest value in its row, so that rounding noise shows as 0. */
static void print_number(double value, const extent *e)
{
    const double largest = MAX(MAX(fabs(e->least), fabs(e->most)), 1e-4);
    if (isnan(value))
        printf(" %11s", "none");
    else
        printf(" %11.6g", tidy(value, pow(10, floor(log10(largest)) - 4)));
}

static void print_extents(const cli_summary *summary)
{
    const size_t count = summary->info->column_count;
    int width = (int)strlen("logged");
    for (size_t i = 0; i < count && i < MAX_COLUMNS; i++)
        width = MAX(width, (int)strlen(dg_scene_column(summary->scene, i)->name));
    if (count)
        printf("\n  %-*s %11s %11s %11s %11s\n", width, "logged", "first", "least", "most", "last");
    for (size_t i = 0; i < count && i < MAX_COLUMNS; i++) {
        const dg_column *column = dg_scene_column(summary->scene, i);
        const extent *e = &summary->extents[i];
        cli_print(stdout, "  %-*s", width, column->name);
        print_number(e->first, e);
        print_number(e->least, e);
        print_number(e->most, e);
        print_number(e->last, e);
        cli_print(stdout, "%s%s\n", *column->unit ? "  " : "", column->unit);
    }
    if (count > MAX_COLUMNS)
        printf("  ... and %zu more\n", count - MAX_COLUMNS);
}

void cli_summary_print(const cli_summary *summary, double wall_seconds)
{
    const dg_scene_info *info = summary->info;
    cli_print(stdout, "%s: %g s at %g Hz, simulated in %.2f s.\n", info->label, info->time,
              info->rate, wall_seconds);
    for (size_t i = 0; i < summary->story_count; i++)
        print_story(&summary->stories[i]);
    cli_encounters_print(summary->encounters);
    print_extents(summary);
    printf("\nAdd -o FILE.csv for every step, --log PATHS for other values, "
           "or --report FILE.html to watch it.\n");
}
