/* `drivegraph manoeuvre`. */
#include "analysis/manoeuvre/tests.h"
#include "fields/value.h"

#define HANDLING (NEEDS_DRIVE | NEEDS_STEERING)

typedef struct manoeuvre {
    const char *name, *title;
    void (*test)(track *site, sheet *page);
    unsigned needs;
    const char *options; /* those of its own that it takes */
} manoeuvre;

static const manoeuvre MANOEUVRES[] = {
    {"acceleration", "Acceleration", test_acceleration, NEEDS_DRIVE, ""},
    {"top-speed", "Top speed", test_top_speed, NEEDS_DRIVE, ""},
    {"braking", "Braking", test_braking, NEEDS_BRAKES, "--speed"},
    {"coast-down", "Coast-down", test_coast_down, NEEDS_NEUTRAL, "--speed"},
    {"grade", "Steepest grade", test_grade, NEEDS_DRIVE, ""},
    {"tilt-table", "Tilt table", test_tilt_table, 0, ""},
    {"turning-circle", "Turning circle", test_turning_circle, HANDLING, ""},
    {"steady-circle", "Steady circle, ISO 4138", test_steady_circle, HANDLING, "--radius"},
    {"step-steer", "Step steer, ISO 7401", test_step_steer, HANDLING, "--speed --lateral"},
    {"lane-change", "Lane change, ISO 3888-2", test_lane_change, HANDLING | NEEDS_BOX, "--speed"},
};

static const char *name_at(size_t index)
{
    const size_t count = DG_COUNT(MANOEUVRES);
    return index < count ? MANOEUVRES[index].name : index == count ? "all" : NULL;
}

/* Stores NULL for "all". */
static bool find_manoeuvre(const char *name, const manoeuvre **chosen)
{
    dg_hint hint = {.word = name};
    *chosen = NULL;
    for (size_t i = 0; i < DG_COUNT(MANOEUVRES); i++) {
        if (dg_same(MANOEUVRES[i].name, name))
            *chosen = &MANOEUVRES[i];
        dg_hint_offer(&hint, MANOEUVRES[i].name);
    }
    dg_hint_offer(&hint, "all");
    if (*chosen || dg_same(name, "all"))
        return true;
    cli_complain(EXIT_BAD_INPUT, "there is no manoeuvre '%s'%s", name, dg_hint_text(&hint));
    return false;
}

static bool read_quantity(const cli_call *call, const char *option, const char *unit, double least,
                          double most, double *value)
{
    const char *text = cli_value(call, option);
    dg_reader reader = {.pool = call->pool, .errors = call->errors};
    if (!text)
        return true;
    if (!dg_quantity_parse(&reader, option, unit, text, DG_NOWHERE, value))
        cli_report(call, DG_BAD_INPUT);
    else if (*value < least || *value > most)
        cli_complain(EXIT_BAD_INPUT, "%s: got '%s'; expected %g to %g%s%s", option, text, least,
                     most, *unit ? " " : "", unit);
    else
        return true;
    return false;
}

static bool read_options(const cli_call *call, const manoeuvre *chosen, track *site)
{
    DG_EACH (const cli_given, given, call->options) {
        const char *name = given->option->name;
        const bool misplaced =
            chosen ? strstr("--speed --radius --lateral", name) && !strstr(chosen->options, name)
                   : dg_same(name, "--output");
        if (misplaced) {
            cli_complain(EXIT_BAD_INPUT, "%s does not apply to %s", name, call->operand);
            return false;
        }
        if (dg_same(name, "--set") &&
            !cli_read_setting(call, given, DG_PUSH(call->pool, site->settings)))
            return false;
    }
    site->tuning = cli_value(call, "--tuning");
    return read_quantity(call, "--rate", "Hz", 30, 10000, &site->rate) &&
           read_quantity(call, "--mu", "", 0.05, 5, &site->mu) &&
           read_quantity(call, "--speed", "m/s", 1, 150, &site->speed) &&
           read_quantity(call, "--radius", "m", 3, 1000, &site->radius) &&
           read_quantity(call, "--lateral", "m/s^2", 0.1, 50, &site->lateral);
}

/* The path of a control that was given a value, though every test works it; or NULL. */
static const char *find_overruled(const track *site)
{
    const char *path = NULL;
    dg_vehicle *plain = NULL;
    dg_vehicle_create(site->car.model, &plain, NULL);
    for (control which = THROTTLE; which <= CLUTCH && plain; which++) {
        const dg_field *field = site->car.controls[which];
        if (field && subject_read(site->vehicle, field) != subject_read(plain, field))
            path = dg_field_describe(field)->path;
    }
    dg_vehicle_destroy(plain);
    return path;
}

/* Loads the graph, refuses one that lacks what is needed, and measures it at rest. A data sheet
 * needs only that it is a vehicle with controls. */
static int receive_vehicle(track *site, const manoeuvre *chosen)
{
    const cli_call *call = site->call;
    subject *car = &site->car;
    const int exit_status = cli_load_model(call, call->second_operand, &car->model);
    if (exit_status != EXIT_OK)
        return exit_status;
    *dg_pool_adopt(call->pool, track_clear) = site;
    if (!track_prepare(site, &(outset){0}))
        return cli_report(call, site->status);
    subject_find_parts(car, call->pool, site->vehicle);
    const char *overruled = find_overruled(site);
    if (overruled)
        return cli_complain(EXIT_BAD_INPUT,
                            "the test's driver works %s, so a value for it would have no effect; "
                            "set a parameter instead",
                            overruled);
    const unsigned needs = chosen ? chosen->needs : car->interface ? 0 : HANDLING | NEEDS_BRAKES;
    const advice lack = subject_advise(car, call->pool, needs);
    if (lack.text) {
        cli_print(stderr, "%s:%d: cannot run %s: %s\n", lack.file, lack.line, call->operand,
                  lack.text);
        return EXIT_BAD_INPUT;
    }
    if (!track_start(site, &(outset){0}))
        return cli_report(call, site->status);
    subject_measure(car, site->vehicle);
    site->upshift_speeds = DG_NEW(call->pool, double, car->gearbox.count + 2);
    return EXIT_OK;
}

static sheet describe_vehicle(const track *site)
{
    const subject *car = &site->car;
    const bool boxed = car->chassis->has_box;
    sheet page = {.pool = site->call->pool, .title = "Vehicle"};
    sheet_add(&page, "mass", "Mass", AS_MASS, car->mass);
    sheet_add(&page, "axle_span", "First to last axle", AS_LENGTH,
              car->front_axle - car->rear_axle);
    sheet_add(&page, "length", "Length", AS_LENGTH, boxed ? car->nose - car->tail : NAN);
    sheet_add(&page, "width", "Width", AS_LENGTH, car->left - car->right);
    return page;
}

/* False if the simulation failed. That is reported, and leaves the other tests to go on. */
static bool run_test(track *site, const manoeuvre *each, sheet *page)
{
    const cli_call *call = site->call;
    *page = (sheet){.pool = call->pool, .name = each->name, .title = each->title};
    page->refusal = subject_advise(&site->car, call->pool, each->needs).text;
    if (!page->refusal)
        each->test(site, page);
    if (site->status == DG_OK)
        return true;
    cli_report(call, site->status);
    page->refusal = cli_interrupted()       ? "interrupted"
                    : track_is_halted(site) ? "stopped"
                                            : "the simulation failed";
    site->status = DG_OK;
    site->flat_out = NULL;
    return false;
}

static int run_tests(track *site, const manoeuvre *chosen, booklet *book)
{
    const dg_model_info *info = dg_model_describe(site->car.model);
    *book = (booklet){.graph = info->name,
                      .label = info->label ? info->label : "",
                      .rate = site->rate,
                      .mu = site->mu,
                      .vehicle = describe_vehicle(site)};
    bool sound = true;
    for (const manoeuvre *each = MANOEUVRES; each < MANOEUVRES + DG_COUNT(MANOEUVRES); each++)
        if (!chosen || each == chosen)
            sound = run_test(site, each, DG_PUSH(site->call->pool, book->tests)) && sound;
    if (chosen && book->tests.items->refusal)
        return cli_complain(EXIT_FAILED, "%s: %s", chosen->name, book->tests.items->refusal);
    return sound ? EXIT_OK : EXIT_FAILED;
}

static int run_manoeuvre(cli_call *call)
{
    track *site = DG_NEW(call->pool, track, 1);
    const manoeuvre *chosen;
    *site = (track){.call = call, .rate = 200, .mu = 1};
    if (!find_manoeuvre(call->operand, &chosen) || !read_options(call, chosen, site))
        return EXIT_BAD_INPUT;
    int exit_status = receive_vehicle(site, chosen);
    if (exit_status != EXIT_OK)
        return exit_status;

    const char *path = cli_value(call, "--output");
    cli_output trace = {0};
    if (path && (exit_status = cli_open(call->pool, &trace, path)) != EXIT_OK)
        return exit_status;
    const bool is_piped = trace.stream == stdout;
    site->trace = trace.stream;
    cli_defer_interrupts();
    booklet book;
    exit_status = run_tests(site, chosen, &book);
    if (exit_status != EXIT_OK && !site->traced_runs)
        cli_discard(&trace);
    if (trace.stream &&
        (exit_status == EXIT_OK ? cli_close(&trace) : cli_close_incomplete(call->pool, &trace)) !=
            EXIT_OK)
        return EXIT_FAILED;
    if (is_piped)
        return exit_status;
    if (cli_value(call, "--json"))
        booklet_print_json(&book);
    else if (!chosen || exit_status == EXIT_OK)
        booklet_print(&book);
    return exit_status;
}

const cli_command cli_manoeuvre = {
    .name = "manoeuvre",
    .operand = "NAME GRAPH",
    .summary = "Runs a standard test, or all of them as a data sheet",
    .options =
        (const cli_option[]){
            {"--json", NULL, "Prints JSON, in SI units", NULL},
            {"--output", "FILE", "Writes one test's runs as CSV; '-' is standard output", "-o"},
            CLI_SET_OPTION,
            {"--tuning", "FILE", "Applies a tuning first", NULL},
            {"--mu", "FRICTION", "Of the ground [1]", NULL},
            CLI_RATE_OPTION,
            {"--speed", "SPEED", "To brake, coast or step from [100 km/h]; a lane change's most",
             NULL},
            {"--radius", "LENGTH", "Of the steady circle [100 m]", NULL},
            {"--lateral", "ACCEL", "That the step steer leads to [4 m/s^2]", NULL},
            {0}},
    .examples = "  drivegraph manoeuvre all awd_4x4.xml\n"
                "  drivegraph manoeuvre braking awd_8x8.xml --speed 60km/h --json\n",
    .run = run_manoeuvre,
    .choices = {"NAME", name_at}};
