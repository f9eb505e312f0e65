/* Checks what a host asks for, and runs the tests. */
#include <stdlib.h>

#include "analysis/manoeuvre/instability.h"
#include "analysis/manoeuvre/procedure.h"
#include "base/assert.h"
#include "scene/reader.h"

extern const procedure dg_acceleration_procedure, dg_top_speed_procedure, dg_braking_procedure,
    dg_coast_down_procedure, dg_grade_procedure, dg_tilt_table_procedure,
    dg_turning_circle_procedure, dg_steady_circle_procedure, dg_step_steer_procedure,
    dg_lane_change_procedure;

static const procedure *const PROCEDURES[] = {
    &dg_acceleration_procedure,   &dg_top_speed_procedure,     &dg_braking_procedure,
    &dg_coast_down_procedure,     &dg_grade_procedure,         &dg_tilt_table_procedure,
    &dg_turning_circle_procedure, &dg_steady_circle_procedure, &dg_step_steer_procedure,
    &dg_lane_change_procedure};

struct dg_manoeuvre {
    dg_pool pool;
    dg_manoeuvre_info info;
    test_site site;
    const procedure *chosen; /* NULL for all */
    dg_status status;        /* of the call that is under way */
    dg_test_result vehicle, results[DG_COUNT(PROCEDURES)];
    size_t result_count;
};

const char *dg_manoeuvre_name(size_t index)
{
    return index < DG_COUNT(PROCEDURES) ? PROCEDURES[index]->name : NULL;
}

static bool choose(dg_manoeuvre *m, const char *name)
{
    dg_hint hint = {.word = name};
    for (size_t i = 0; i < DG_COUNT(PROCEDURES); i++) {
        if (dg_same(PROCEDURES[i]->name, name))
            m->chosen = PROCEDURES[i];
        dg_hint_offer(&hint, PROCEDURES[i]->name);
    }
    dg_hint_offer(&hint, "all");
    return m->chosen || dg_same(name, "all") ||
           DG_FAIL(m->site.errors, DG_NOWHERE, "there is no manoeuvre '%s'%s", name,
                   dg_hint_text(&hint));
}

static bool read_options(dg_manoeuvre *m)
{
    test_site *site = &m->site;
    const struct {
        const char *text;
        double *value;
        bool is_for_all;
        dg_spec spec;
    } options[] = {
        {site->def.rate, &site->rate, true, {"rate", .unit = "Hz", .range = DG_BETWEEN(30, 10000)}},
        {site->def.mu, &site->mu, true, {"mu", .range = DG_BETWEEN(0.05, 5)}},
        {site->def.speed,
         &site->speed,
         false,
         {"speed", .unit = "m/s", .range = DG_BETWEEN(1, 150)}},
        {site->def.radius,
         &site->radius,
         false,
         {"radius", .unit = "m", .range = DG_BETWEEN(3, 1000)}},
        {site->def.lateral,
         &site->lateral,
         false,
         {"lateral", .unit = "m/s^2", .range = DG_BETWEEN(0.1, 50)}}};
    dg_scene_reader r = {.pool = site->pool,
                         .reader = {.pool = site->pool, .errors = site->errors}};
    for (size_t i = 0; i < DG_COUNT(options); i++) {
        const char *name = options[i].spec.name;
        if (!options[i].text)
            continue;
        if (m->chosen && !options[i].is_for_all && !strstr(m->chosen->options, name))
            return DG_FAIL(site->errors, DG_NOWHERE, "%s does not apply to %s", name,
                           m->chosen->name);
        if (!dg_read_text(&r, options[i].text, DG_NOWHERE, options[i].spec, options[i].value))
            return false;
    }
    return true;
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

/* A data sheet needs only a vehicle with controls. Each line of the advice is an error of its own.
 */
static bool check_needs(const dg_manoeuvre *m)
{
    const test_site *site = &m->site;
    const unsigned basics = site->car.cockpit.interface ? 0 : NEEDS_HANDLING | NEEDS_BRAKES;
    const advice lack = dg_advise(&site->car, site->pool, m->chosen ? m->chosen->needs : basics);
    if (!lack.text)
        return true;
    const char *line = dg_format(site->pool, "cannot run %s: %s", site->def.name, lack.text);
    for (dg_where where = {lack.file, lack.line}; *line; where = DG_NOWHERE) {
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

static dg_status receive_vehicle(dg_manoeuvre *m)
{
    test_site *site = &m->site;
    if (!choose(m, site->def.name) || !read_options(m))
        return DG_BAD_INPUT;
    if (!dg_site_prepare(site, &(run_start){0}))
        return site->status;
    dg_find_parts(&site->car, site->pool, site->vehicle);
    dg_find_hitches(&site->car, site->pool, site->vehicle);
    if (!check_controls(site) || !check_needs(m))
        return DG_BAD_INPUT;
    if (!dg_site_start(site, &(run_start){0}))
        return site->status;
    dg_measure_at_rest(&site->car, site->vehicle);
    describe_vehicle(m);
    return DG_OK;
}

static void set_up(void *argument)
{
    dg_manoeuvre *m = argument;
    dg_manoeuvre_def *def = &m->site.def;
    def->tuning = dg_copy(&m->pool, def->tuning);
    def->settings = dg_copy_settings(&m->pool, def->settings, def->setting_count);
    m->status = receive_vehicle(m);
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
    const dg_status status =
        dg_pool_run(&m->pool, set_up, m) ? m->status : DG_OUT_OF_MEMORY(errors);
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
        if (!m->chosen || m->chosen == PROCEDURES[i])
            run_test(m, PROCEDURES[i]);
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
