/* Checks what a host asks for, and runs the tests. */
#include <stdlib.h>

#include "analysis/manoeuvre/procedure.h"
#include "model/preset.h"
#include "scene/reader.h"

typedef struct procedure {
    const char *name, *title;
    test_fn *run;
    unsigned needs;
    const char *options; /* those of "speed", "radius" and "lateral" that it takes */
} procedure;

static const procedure PROCEDURES[] = {
    {"acceleration", "Acceleration", dg_test_acceleration, NEEDS_DRIVE, ""},
    {"top-speed", "Top speed", dg_test_top_speed, NEEDS_DRIVE, ""},
    {"braking", "Braking", dg_test_braking, NEEDS_BRAKES, "speed"},
    {"coast-down", "Coast-down", dg_test_coast_down, NEEDS_NEUTRAL, "speed"},
    {"grade", "Steepest grade", dg_test_grade, NEEDS_DRIVE, ""},
    {"tilt-table", "Tilt table", dg_test_tilt_table, 0, ""},
    {"turning-circle", "Turning circle", dg_test_turning_circle, NEEDS_HANDLING, ""},
    {"steady-circle", "Steady circle, ISO 4138", dg_test_steady_circle, NEEDS_HANDLING, "radius"},
    {"step-steer", "Step steer, ISO 7401", dg_test_step_steer, NEEDS_HANDLING, "speed lateral"},
    {"lane-change", "Lane change, ISO 3888-2", dg_test_lane_change, NEEDS_HANDLING | NEEDS_BOX,
     "speed"}};

struct dg_manoeuvre {
    dg_pool pool;
    dg_manoeuvre_info info;
    test_site site;
    const procedure *chosen; /* NULL for all */
    dg_status status;        /* of the run that is under way */
    dg_test_result vehicle, results[DG_COUNT(PROCEDURES)];
    size_t result_count;
};

const char *dg_manoeuvre_name(size_t index)
{
    return index < DG_COUNT(PROCEDURES) ? PROCEDURES[index].name : NULL;
}

static bool choose(dg_manoeuvre *m, const char *name)
{
    dg_hint hint = {.word = name};
    for (size_t i = 0; i < DG_COUNT(PROCEDURES); i++) {
        if (dg_same(PROCEDURES[i].name, name))
            m->chosen = &PROCEDURES[i];
        dg_hint_offer(&hint, PROCEDURES[i].name);
    }
    dg_hint_offer(&hint, "all");
    return m->chosen || dg_same(name, "all") ||
           DG_FAIL(m->site.errors, DG_NOWHERE, "there is no manoeuvre '%s'%s", name,
                   dg_hint_text(&hint));
}

static bool read_option(dg_manoeuvre *m, const char *text, dg_spec spec, double *value)
{
    dg_errors *errors = m->site.errors;
    dg_scene_reader r = {.pool = &m->pool, .reader = {.pool = &m->pool, .errors = errors}};
    const bool is_for_all = dg_same(spec.name, "rate") || dg_same(spec.name, "mu");
    if (text && m->chosen && !is_for_all && !strstr(m->chosen->options, spec.name))
        return DG_FAIL(errors, DG_NOWHERE, "%s does not apply to %s", spec.name, m->chosen->name);
    return !text || dg_read_text(&r, text, DG_NOWHERE, spec, value);
}

#define READ_OPTION(m, name, its_unit, min, max)                                   \
    read_option(m, (m)->site.def.name,                                             \
                (dg_spec){#name, .unit = its_unit, .range = DG_BETWEEN(min, max)}, \
                &(m)->site.name)

static bool read_options(dg_manoeuvre *m)
{
    return READ_OPTION(m, rate, "Hz", 30, 10000) && READ_OPTION(m, mu, "", 0.05, 5) &&
           READ_OPTION(m, speed, "m/s", 1, 150) && READ_OPTION(m, radius, "m", 3, 1000) &&
           READ_OPTION(m, lateral, "m/s^2", 0.1, 50);
}

/* A value for a control that every test works would have no effect. */
static bool check_controls(const test_site *site)
{
    for (dg_control which = DG_THROTTLE; which <= DG_CLUTCH; which++) {
        const dg_field *field = site->car.cockpit.controls[which];
        if (field &&
            dg_read_number(site->vehicle, field) !=
                *dg_value_of(site->car.model->values, field->targets.items[0].field).numbers)
            return DG_FAIL(site->errors, DG_NOWHERE,
                           "the test's driver works %s, so a value for it would have no effect; "
                           "set a parameter instead",
                           field->info.path);
    }
    return true;
}

/* A data sheet needs only a vehicle with controls. Each line of advice is an error of its own. */
static bool check_needs(const dg_manoeuvre *m)
{
    const test_site *site = &m->site;
    const unsigned basics = site->car.cockpit.interface ? 0 : NEEDS_HANDLING | NEEDS_BRAKES;
    const advice lack = dg_advise(&site->car, site->pool, m->chosen ? m->chosen->needs : basics);
    if (!lack.text)
        return true;
    const char *line = dg_format(site->pool, "cannot run %s: %s", site->def.name, lack.text);
    for (dg_where where = lack.where; *line; where = DG_NOWHERE) {
        const size_t length = strcspn(line, "\n");
        dg_report(site->errors, where, "%.*s", (int)length, line);
        line += length + (line[length] != '\0');
    }
    return false;
}

static void describe_vehicle(dg_manoeuvre *m)
{
    const vehicle_parts *car = &m->site.car;
    sheet page = {.pool = &m->pool};
    dg_sheet_add(&page, "mass", "Mass", AS_MASS, car->mass);
    dg_sheet_add(&page, "axle_span", "First to last axle", AS_LENGTH,
                 car->front_axle - car->rear_axle);
    dg_sheet_add(&page, "length", "Length", AS_LENGTH,
                 car->chassis->has_box ? car->nose - car->tail : NAN);
    dg_sheet_add(&page, "width", "Width", AS_LENGTH, car->left - car->right);
    m->vehicle = dg_sheet_result(&page, "vehicle", "Vehicle");
    m->info = (dg_manoeuvre_info){m->site.rate, m->site.mu, &m->vehicle, dg_trace_columns};
}

/* Those that choose presets go first. */
static void copy_settings(dg_pool *pool, test_site *site)
{
    const size_t count = site->def.setting_count;
    const dg_setting *given = dg_copy_settings(pool, site->def.settings, count);
    dg_setting *next = DG_NEW(pool, dg_setting, count);
    site->def.settings = next;
    for (size_t i = 0; i < count; i++)
        if (dg_same(given[i].path, DG_PRESET))
            next[site->preset_count++] = given[i];
    next += site->preset_count;
    for (size_t i = 0; i < count; i++)
        if (!dg_same(given[i].path, DG_PRESET))
            *next++ = given[i];
}

/* It has succeeded if the vehicle is described. */
static void set_up(void *argument)
{
    dg_manoeuvre *m = argument;
    test_site *site = &m->site;
    site->def.tuning = dg_copy(&m->pool, site->def.tuning);
    copy_settings(&m->pool, site);
    if (!choose(m, site->def.name) || !read_options(m) || !dg_site_prepare(site, &(run_start){0}))
        return;
    dg_find_parts(&site->car, site->pool, site->vehicle);
    if (!check_controls(site) || !check_needs(m) || !dg_site_start(site, &(run_start){0}))
        return;
    dg_measure_at_rest(&site->car, site->vehicle);
    describe_vehicle(m);
}

dg_status dg_manoeuvre_create(const dg_model *model, const dg_manoeuvre_def *def,
                              dg_manoeuvre **manoeuvre, dg_errors *errors)
{
    test_site site = {.errors = errors, .car.model = model, .rate = 200, .mu = 1};
    if (!dg_copy_sized(&site.def, sizeof site.def, def, errors))
        return DG_MISUSE;
    if (!model || !manoeuvre || !site.def.name ||
        !dg_settings_are_complete(site.def.settings, site.def.setting_count))
        return DG_REFUSE(
            errors, DG_MISUSE,
            "a manoeuvre needs a model, a name, whole settings and a place to be stored");
    *manoeuvre = NULL;
    dg_manoeuvre *m = calloc(1, sizeof *m);
    if (!m)
        return DG_OUT_OF_MEMORY(errors);
    m->site = site;
    m->site.pool = &m->pool;
    const dg_status status = !dg_pool_run(&m->pool, set_up, m) ? DG_OUT_OF_MEMORY(errors)
                             : m->site.status == DG_OK && !m->info.vehicle ? DG_BAD_INPUT
                                                                           : m->site.status;
    if (status == DG_OK)
        *manoeuvre = m;
    else
        dg_manoeuvre_destroy(m);
    return status;
}

void dg_manoeuvre_destroy(dg_manoeuvre *manoeuvre)
{
    if (!manoeuvre)
        return;
    dg_site_clear(&manoeuvre->site);
    dg_pool_free(&manoeuvre->pool);
    free(manoeuvre);
}

const dg_manoeuvre_info *dg_manoeuvre_describe(const dg_manoeuvre *manoeuvre)
{
    return manoeuvre ? &manoeuvre->info : NULL;
}

const dg_test_result *dg_manoeuvre_result(const dg_manoeuvre *manoeuvre, size_t index)
{
    return manoeuvre && index < manoeuvre->result_count ? &manoeuvre->results[index] : NULL;
}

/* What a failed test has learnt of the vehicle's performance is not kept. */
static void run_test(dg_manoeuvre *m, const procedure *test)
{
    test_site *site = &m->site;
    sheet page = {.pool = site->pool,
                  .refusal = dg_advise(&site->car, site->pool, test->needs).text};
    if (!page.refusal)
        test->run(site, &page);
    if (site->status == DG_NO_MEMORY)
        dg_pool_exhausted(site->pool);
    if (site->status != DG_OK) {
        page.refusal = site->cancelled ? "interrupted" : "the simulation failed";
        m->status = DG_FAILED;
        site->status = DG_OK;
        site->flat_out = NULL;
    }
    DG_ASSERT(m->result_count < DG_COUNT(m->results));
    m->results[m->result_count++] = dg_sheet_result(&page, test->name, test->title);
}

static void run_tests(void *argument)
{
    dg_manoeuvre *m = argument;
    test_site *site = &m->site;
    m->status = site->status = DG_OK;
    m->result_count = 0;
    site->cancelled = false;
    site->traced_runs = 0;
    site->flat_out = NULL;
    site->upshift_speeds = DG_NEW(site->pool, double, site->car.gear_count + 2);
    for (size_t i = 0; i < DG_COUNT(PROCEDURES); i++)
        if (!m->chosen || m->chosen == &PROCEDURES[i])
            run_test(m, &PROCEDURES[i]);
}

dg_status dg_manoeuvre_run(dg_manoeuvre *manoeuvre, dg_errors *errors)
{
    if (!manoeuvre)
        return DG_REFUSE(errors, DG_MISUSE, "the manoeuvre is null");
    manoeuvre->site.errors = errors;
    if (!dg_pool_run(&manoeuvre->pool, run_tests, manoeuvre))
        return DG_OUT_OF_MEMORY(errors);
    return manoeuvre->site.cancelled ? DG_REFUSE(errors, DG_FAILED, "the manoeuvre was interrupted")
                                     : manoeuvre->status;
}
