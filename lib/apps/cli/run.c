/* `drivegraph run` and `drivegraph check`. */
#include <math.h>

#include "apps/cli/state.h"
#include "apps/cli/summary.h"
#include "apps/common/command.h"
#include "apps/common/progress.h"
#include "apps/common/signals.h"
#include "apps/common/text.h"
#include "apps/web/web.h"

#define STEPS_BETWEEN_LOOKS 64 /* at the clock, counting each vehicle's */

static void write_header(cli_pool *pool, FILE *stream, const dg_scene *scene)
{
    fputs("time", stream);
    CLI_ENUMERATE (column, dg_scene_column, scene)
        fprintf(stream, ",%s", cli_csv_cell(pool, column->name));
    fputc('\n', stream);
}

/* `line` has room for a number in each column, and for the time. */
static void write_row(FILE *stream, dg_scene *scene, const dg_scene_info *info, char *line)
{
    const double *row = dg_scene_row(scene), *last = row + info->column_count;
    dg_number_text(info->time, line);
    char *end = line + strlen(line);
    for (; row < last; row++) {
        *end++ = ',';
        if (!isnan(*row) && dg_number_text(*row, end) == DG_OK)
            end += strlen(end);
    }
    *end++ = '\n';
    fwrite(line, 1, (size_t)(end - line), stream);
}

/* Runs a started scene to its end. Without `csv` it prints a summary. `report` may be NULL. */
static dg_status simulate(const cli_call *call, dg_scene *scene, FILE *csv, web_report *report)
{
    cli_summary *summary = csv ? NULL : cli_summary_new(call->pool, scene);
    const dg_scene_info *info = dg_scene_describe(scene);
    char *line = CLI_NEW(call->pool, char, (info->column_count + 1) * DG_NUMBER_SIZE);
    cli_progress bar = cli_progress_begin(false, csv, info->time / info->duration);
    dg_status status = DG_OK;
    for (size_t steps = 0; status == DG_OK; steps += info->vehicle_count) {
        if (report)
            web_report_observe(report);
        if (summary)
            cli_summary_observe(summary);
        else if (info->row_due)
            write_row(csv, scene, info, line);
        if (info->finished || cli_interrupted() || (csv && info->row_due && ferror(csv)))
            break;
        if (steps % STEPS_BETWEEN_LOOKS < info->vehicle_count)
            cli_progress_show(&bar, info->time / info->duration, "%3.0f %%  %.0f of %.0f s",
                              100 * info->time / info->duration, info->time, info->duration);
        status = dg_scene_step(scene, call->errors);
    }
    cli_progress_hide(&bar);
    if (summary && status == DG_OK)
        cli_summary_print(summary, cli_progress_seconds(&bar));
    return status;
}

static void warn(const dg_scene *scene)
{
    CLI_ENUMERATE (entrant, dg_scene_entrant, scene) {
        const dg_statistics *counts = dg_vehicle_statistics(entrant->vehicle);
        if (counts->saturations)
            cli_complain(
                0, "warning: %s: %llu values were out of range and were limited, the last for %s",
                entrant->id, (unsigned long long)counts->saturations,
                dg_field_describe(counts->last_saturated)->path);
        if (counts->unconverged)
            cli_complain(0, "warning: %s: the solver stopped short of the exact answer %llu times",
                         entrant->id, (unsigned long long)counts->unconverged);
    }
}

typedef struct outputs {
    cli_output state, log, page;
    web_report *report; /* or NULL */
} outputs;

static bool close_output(const cli_call *call, cli_output *output, bool complete)
{
    return !output->stream ||
           (complete ? cli_close(output) : cli_close_incomplete(call->pool, output)) == EXIT_OK;
}

/* A state is not saved without its log, since a run that resumed from it would leave a gap. */
static bool close_outputs(const cli_call *call, outputs *o, dg_status status, bool finished)
{
    const bool complete = status == DG_OK && finished;
    bool written = close_output(call, &o->log, complete);
    if (o->state.stream && written && status == DG_OK)
        written = cli_close(&o->state) == EXIT_OK;
    if (o->report)
        web_report_write(o->report, o->page.stream,
                         complete || status != DG_OK ? dg_errors_text(call->errors)
                         : cli_interrupted()
                             ? "The run was interrupted."
                             : "The run stopped, since its log could not be written.");
    return close_output(call, &o->page, complete) && written;
}

/* A run that fails or is interrupted keeps its log so far; one that never starts writes none. */
static int run(cli_call *call)
{
    const char *log = cli_value(call, "--output"), *page = cli_value(call, "--report");
    if (page && g_str_equal(page, "-"))
        cli_refuse("--report needs a file of its own, as in run.html");
    dg_scene *scene = cli_load_scene(call);
    outputs o = {0};
    cli_begin_scene(call, scene, &o.state);
    if (log)
        cli_proceed(cli_open(call->pool, &o.log, log));
    if (page) {
        cli_proceed(cli_open(call->pool, &o.page, page));
        o.report = web_report_open(call, scene);
    }

    cli_defer_interrupts();
    if (o.log.stream)
        write_header(call->pool, o.log.stream, scene);
    dg_status status = simulate(call, scene, o.log.stream, o.report);
    const bool finished = dg_scene_describe(scene)->finished;
    if (status == DG_OK && o.state.stream)
        status = cli_write_state(call, o.state.stream, scene);
    const dg_status stopped = dg_scene_stop(scene, call->errors);
    status = status == DG_OK ? stopped : status;
    const bool written = close_outputs(call, &o, status, finished);
    warn(scene);
    const int exit_status = cli_report(call, status);
    if (cli_interrupted())
        return cli_complain(EXIT_FAILED, "interrupted at %g s", dg_scene_describe(scene)->time);
    return written ? exit_status : EXIT_FAILED;
}

const cli_command cli_run = {
    .name = "run",
    .operand = "SCENE|GRAPH",
    .summary = "Simulates, and prints a summary or writes a log",
    .options =
        (const cli_option[]){
            {"--output", "FILE", "Writes the log as CSV; '-' is standard output", "-o"},
            {"--report", "FILE", "Writes a web page with a replay and plots", NULL},
            CLI_SET_OPTION,
            CLI_LOG_OPTION,
            CLI_RATE_OPTION,
            CLI_DURATION_OPTION,
            {"--every", "SECONDS", "The time between rows of the log [one step]", NULL},
            {"--save-state", "FILE", "Saves all state at the end, or when interrupted", NULL},
            {"--load-state", "FILE", "Resumes from there, until the duration", NULL},
            {0}},
    .examples = "  drivegraph run awd_8x8.xml --set vehicle_control.throttle=1 \\\n"
                "      --set vehicle_control.gear_selection=5\n"
                "  drivegraph new my_truck\n"
                "  drivegraph run my_truck/drive.yaml --report run.html\n"
                "  drivegraph run my_truck/drive.yaml --every 0.1 -o run.csv \\\n"
                "      --log 'chassis.speed,wheel_*.load'\n",
    .run = run};
