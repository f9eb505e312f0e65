/* `drivegraph fit`. */
#include <math.h>

#include "apps/cli/fit/report.h"
#include "apps/common/output.h"
#include "apps/common/progress.h"
#include "apps/common/recording.h"
#include "apps/common/signals.h"

#define MAX_JOBS 4096
#define MAX_REPEATS 100000

enum {
    TUNING,
    PAGE,
    TRACE,
    OUTPUTS
};

static const char *const OUTPUT_OPTIONS[OUTPUTS] = {"--output", "--report", "--trace"};

static const dg_setting *read_settings(const cli_call *call, const char *option, size_t *count)
{
    dg_setting *settings = CLI_NEW(call->pool, dg_setting, call->options.count);
    CLI_EACH_OPTION (given, call)
        if (g_str_equal(given->option->name, option) &&
            !cli_read_setting(call, given, &settings[(*count)++]))
            cli_proceed(EXIT_BAD_INPUT);
    return settings;
}

/* 0 if it is absent. */
static size_t read_count(const cli_call *call, const char *option, uint64_t most)
{
    uint64_t count = 0;
    cli_proceed(cli_read_count(call, option, 1, most, &count) ? EXIT_OK : EXIT_BAD_INPUT);
    return (size_t)count;
}

static bool show_progress(void *bar, const dg_fit_info *info)
{
    cli_progress_show(bar, info->share, "iteration %zu, %zu runs, error %.4g %%", info->iterations,
                      info->runs, isnan(info->error) ? 100 : 100 * info->error);
    return !cli_interrupted();
}

/* The runs are given copies of the files, so that editing those does not disturb them. */
static dg_fit *load(cli_call *call, cli_progress *bar)
{
    dg_scene_def scene;
    cli_proceed(cli_read_scene_options(call, &scene) ? EXIT_OK : EXIT_BAD_INPUT);
    dg_fit_def def = {.size = sizeof def,
                      .scene = &scene,
                      .data = cli_value(call, "--data"),
                      .time = cli_value(call, "--time"),
                      .start = cli_value(call, "--start"),
                      .span = cli_value(call, "--span"),
                      .validation = cli_value(call, "--validate"),
                      .starts = read_count(call, "--starts", MAX_REPEATS),
                      .iterations = read_count(call, "--iterations", MAX_REPEATS),
                      .threads = read_count(call, "--jobs", MAX_JOBS),
                      .progress = show_progress,
                      .user = bar};
    def.varied = read_settings(call, "--vary", &def.varied_count);
    def.matched = read_settings(call, "--match", &def.matched_count);
    def.driven = read_settings(call, "--drive", &def.driven_count);
    def.weights = read_settings(call, "--weight", &def.weight_count);
    if (!def.data)
        cli_refuse("fit needs --data CSV; see drivegraph fit --help");
    if (!def.varied_count && cli_value(call, "--output"))
        cli_refuse("there is no tuning to write without --vary; leave -o out to only compare");
    cli_recording *files = cli_record(call);
    dg_fit *fit = NULL;
    cli_require(call, dg_fit_load(call->context, &def, &fit, call->errors));
    files->ended = true;
    return CLI_OWN(call->pool, fit, dg_fit_destroy);
}

/* Returns the stream that is left for the summary. */
static FILE *open_outputs(const cli_call *call, cli_output outputs[OUTPUTS])
{
    FILE *summary = stdout;
    for (int i = 0; i < OUTPUTS; i++) {
        const char *path = cli_value(call, OUTPUT_OPTIONS[i]);
        if (path)
            cli_proceed(cli_open(call->pool, &outputs[i], path));
        if (outputs[i].stream == stdout && summary != stdout)
            cli_refuse("only one output can go to '-'");
        summary = outputs[i].stream == stdout ? stderr : summary;
    }
    return summary;
}

/* What a fit that fails or is interrupted has found goes beside earlier results. */
static int fit_scene(cli_call *call)
{
    cli_progress bar;
    cli_output outputs[OUTPUTS] = {0};
    dg_fit *fit = load(call, &bar);
    const dg_fit_info *info = dg_fit_describe(fit);
    FILE *stream = open_outputs(call, outputs);
    bar = cli_progress_begin(cli_value(call, "--progress") != NULL, NULL, 1); /* no end is known */
    cli_defer_interrupts();
    const dg_status status = dg_fit_run(fit, call->errors);
    cli_progress_hide(&bar);
    if (status == DG_NO_MEMORY || (dg_fit_value_at(fit, 0) && !info->tuning))
        return cli_report(call, status);

    const fit_summary summary = fit_summarise(call->pool, fit);
    fit_print_summary(stream, &summary);
    fflush(stream);
    if (outputs[TUNING].stream)
        fputs(info->tuning, outputs[TUNING].stream);
    if (outputs[PAGE].stream)
        fit_write_page(call, outputs[PAGE].stream, fit, &summary);
    if (outputs[TRACE].stream)
        fit_write_trace(call->pool, outputs[TRACE].stream, fit);
    int exit_status = cli_report(call, status);
    for (int i = 0; i < OUTPUTS; i++)
        if (outputs[i].stream &&
            (status == DG_OK ? cli_close(&outputs[i])
                             : cli_close_incomplete(call->pool, &outputs[i])) != EXIT_OK)
            exit_status = EXIT_FAILED;
    return exit_status;
}

const cli_command cli_fit = {
    .name = "fit",
    .operand = "SCENE|GRAPH",
    .summary = "Finds the values that make it match a measured log",
    .options =
        (const cli_option[]){
            {"--data", "CSV", "The log; a column that is named after a path needs no option", NULL},
            {"--vary", "PATH=RANGE", "Fits a value within LOW..HIGH; repeats", NULL},
            {"--match", "PATH=COLUMN", "Compares a field with a column; repeats", NULL},
            {"--drive", "PATH=COLUMN", "Feeds an input, driver.speed or vx0; repeats", NULL},
            {"--weight", "PATH=N", "How much a matched signal counts [1]; repeats", NULL},
            {"--time", "COLUMN", "The column of times [by the headings]", NULL},
            {"--start", "TIME", "The data's time as the run starts, or 'first' [0]", NULL},
            {"--span", "FROM..TO", "The data's times to fit [all]", NULL},
            {"--validate", "FROM..TO", "Times that are held out, and only reported on", NULL},
            {"--output", "FILE", "Writes the tuning", "-o"},
            {"--report", "FILE", "Writes a web page with measured over simulated", NULL},
            {"--trace", "FILE", "Writes those as CSV", NULL},
            {"--starts", "N", "Searches from that many points, and keeps the best [1]", NULL},
            {"--iterations", "N", "At most, from each [100]", NULL},
            {"--jobs", "N", "Runs at a time [the cores]", "-j"},
            {"--progress", NULL, "Shows the bar even without a terminal", NULL},
            CLI_SET_OPTION,
            CLI_RATE_OPTION,
            {"--duration", "SECONDS", "At most [the scene's, or else the data's]", NULL},
            {0}},
    .examples = "  drivegraph run awd_4x4 --set vx0=30 --set chassis.drag_area=1.5 \\\n"
                "      --log chassis.vx --every 0.5 -o coast.csv\n"
                "  drivegraph fit awd_4x4 --set vx0=30 --data coast.csv \\\n"
                "      --vary chassis.drag_area=0.5..3 -o fitted.yaml\n",
    .run = fit_scene};
