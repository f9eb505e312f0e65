/* Runs a scene as a test of its expectations. */
#include <stdlib.h>

#include "scene/expect.h"
#include "scene/scene.h"

#define MAX_TEXT 700

/* Both sides of a claim, at one time. */
typedef struct reading {
    double time, left, right;
} reading;

/* What a run has shown of one expectation. */
typedef struct record {
    bool checked;    /* at least once */
    bool decided;    /* `ever` has held, or any other has failed */
    reading first;   /* that decided it */
    reading extreme; /* the nearest to deciding it, or the furthest past that */
    double excess;   /* in the step before, if it was checked then; else 0 */
} record;

static reading read_claim(const dg_scene *scene, const dg_claim *claim)
{
    return (reading){scene->info.time, dg_read_gauge(scene, &claim->gauge),
                     claim->number * (claim->other ? dg_read_gauge(scene, claim->other) : 1)};
}

static double excess_of(const dg_claim *claim, reading now)
{
    const double excess = now.left - now.right;
    const double margin = claim->margin + claim->share * fabs(now.right);
    return fabs(excess) <= margin ? 0 : excess - copysign(margin, excess);
}

/* Grows as the claim gets further from holding. */
static double shortfall(const dg_claim *claim, reading now)
{
    const double excess = now.left - now.right;
    const double by[] = {
        [DG_AT_OR_ABOVE] = -excess,   [DG_AT_OR_BELOW] = excess, [DG_EQUAL] = fabs(excess),
        [DG_UNEQUAL] = -fabs(excess), [DG_ABOVE] = -excess,      [DG_BELOW] = excess};
    return by[claim->comparison];
}

/* `at` is the first step that is not before it. */
static bool applies(const dg_scene *scene, const dg_expectation *e, const record *so_far)
{
    const dg_scene_info *info = &scene->info;
    if (isinf(e->from) ? !info->finished : info->time < e->from - DG_SAME_TIME)
        return false;
    if (e->quantifier == DG_AT)
        return !so_far->checked;
    if (info->time > e->until + DG_SAME_TIME)
        return false;
    return !e->guard ||
           dg_compare(e->guard->comparison, excess_of(e->guard, read_claim(scene, e->guard)), 0);
}

/* `ever` and `never` look for a step in which the claim holds, the others for one in which it does
 * not. What is unset satisfies none. */
static void observe(const dg_scene *scene, const dg_expectation *e, record *so_far)
{
    if (!applies(scene, e, so_far)) {
        so_far->excess = 0;
        return;
    }
    const dg_claim *claim = &e->claim;
    const dg_field *field = claim->gauge.column.field;
    const reading now = read_claim(scene, claim);
    const bool seeks = e->quantifier == DG_EVER || e->quantifier == DG_NEVER;
    const bool may_pass = seeks && (!field || field->info.type == DG_REAL);
    const double excess = excess_of(claim, now), way = seeks ? -1 : 1;
    const bool holds = dg_compare(claim->comparison, excess, may_pass ? so_far->excess : 0);
    if (!so_far->decided && (isnan(excess) ? e->quantifier != DG_EVER : holds == seeks)) {
        so_far->decided = true;
        so_far->first = now;
    }
    if (!so_far->checked || way * shortfall(claim, now) > way * shortfall(claim, so_far->extreme))
        so_far->extreme = now;
    so_far->checked = true;
    so_far->excess = excess;
}

static void write_side(dg_writer *text, const dg_gauge *gauge, double value, const char *unit)
{
    const dg_field_info *info = gauge->column.field ? &gauge->column.field->info : NULL;
    dg_write(text, "%s is ", gauge->column.name);
    if (isnan(value))
        dg_write(text, "unset");
    else if (info && info->type == DG_BOOL)
        dg_write(text, "%s", value != 0 ? "true" : "false");
    else if (info && info->type == DG_ENUM)
        dg_write(text, "%s", info->choices[(size_t)value]);
    else
        dg_write(text, "%.7g%s%s", value, *unit ? " " : "", unit);
}

static void write_reading(dg_writer *text, const char *what, const dg_claim *claim, reading seen)
{
    dg_write(text, "%sat %.10g s, ", what, seen.time);
    write_side(text, &claim->gauge, seen.left / claim->scale, claim->unit);
    if (claim->other && claim->number != 0) {
        dg_write(text, " and ");
        write_side(text, claim->other, seen.right / claim->number, claim->other->column.unit);
    }
}

/* Writes nothing if it held. A run that has ended cannot vouch for a later time. */
static void write_fault(dg_writer *text, const dg_expectation *e, const record *seen, double end)
{
    const bool is_ever = e->quantifier == DG_EVER;
    const double needed = isinf(e->until) ? e->from : e->until;
    if (seen->decided && !is_ever) {
        write_reading(text, "", &e->claim, seen->first);
        if (seen->extreme.time > seen->first.time)
            write_reading(text, "; worst ", &e->claim, seen->extreme);
    } else if (seen->checked && !seen->decided && is_ever) {
        write_reading(text, "nearest ", &e->claim, seen->extreme);
    } else if (!seen->decided && isfinite(needed) && needed > end + DG_SAME_TIME) {
        dg_write(text, "the run ended at %.10g s, before %.10g s", end, needed);
    } else if (!seen->checked) {
        dg_write(text, "it was never checked, since %s",
                 e->guard ? "its 'while' never held" : "no step lies in its times");
    }
}

/* After a run that failed, only what is already known to be broken is told. */
static bool judge(const dg_scene *scene, const record *records, dg_errors *errors)
{
    static const char *const words[] = {"", "always ", "ever ", "never "};
    bool held = true;
    for (size_t i = 0; i < scene->info.expectation_count; i++) {
        const dg_expectation *e = &scene->expectations[i];
        char fault[MAX_TEXT] = "";
        if (!scene->failed || records[i].decided)
            write_fault(&(dg_writer){fault, sizeof fault, 0}, e, &records[i], scene->info.time);
        if (*fault)
            held = DG_FAIL(errors, e->where, "expected %s%s: %s", words[e->quantifier],
                           e->claim.text, fault);
    }
    return held;
}

static dg_status run(dg_scene *scene, record *records, dg_errors *errors)
{
    dg_status status = dg_scene_start(scene, errors);
    if (status != DG_OK)
        return status;
    for (; status == DG_OK; status = dg_scene_step(scene, errors)) {
        for (size_t i = 0; i < scene->info.expectation_count; i++)
            observe(scene, &scene->expectations[i], &records[i]);
        if (scene->info.finished)
            break;
    }
    const dg_status stopped = dg_scene_stop(scene, errors);
    const dg_locale outer = dg_locale_enter();
    const bool held = judge(scene, records, errors);
    dg_locale_leave(outer);
    return status == DG_OK && stopped == DG_OK && held ? DG_OK : DG_FAILED;
}

dg_status dg_scene_test(dg_scene *scene, dg_errors *errors)
{
    if (!scene || scene->phase != DG_UNSTARTED)
        return DG_REFUSE(errors, DG_MISUSE, "expected a scene that has not started");
    if (!scene->info.expectation_count)
        return DG_REFUSE(errors, DG_BAD_INPUT,
                         "'%s' expects nothing; a test needs a scene with a list such as "
                         "'expect: [{always: chassis.speed < 30}]'",
                         scene->info.label);
    record *records = calloc(scene->info.expectation_count, sizeof *records);
    const dg_status status = records ? run(scene, records, errors) : DG_OUT_OF_MEMORY(errors);
    free(records);
    return status;
}
