#include <time.h>
#include <unistd.h>

#include "analysis/sweep/sweep.h"

#define BAR_DELAY 0.5 /* a sweep that is shorter than this shows no bar unasked, s */
#define BAR_PERIOD 0.1

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

sweep_progress sweep_progress_begin(const cli_call *call, const sweep_results *results)
{
    const bool asked = cli_value(call, "--progress") != NULL;
    const bool rows_show = !results->journal && isatty(fileno(results->output.stream));
    return (sweep_progress){.wanted = asked || (isatty(STDERR_FILENO) && !rows_show),
                            .began = seconds(),
                            .due = asked ? 0 : BAR_DELAY,
                            .inherited = results->done};
}

static void write_time(dg_writer *line, double time)
{
    if (time < 100)
        dg_write(line, "%.0f s", time);
    else if (time < 6000)
        dg_write(line, "%.0f min", time / 60);
    else
        dg_write(line, "%.1f h", time / 3600);
}

void sweep_progress_show(sweep_progress *bar, const sweep_results *results)
{
    static const char full[] = "########################";
    const double elapsed = bar->wanted ? seconds() - bar->began : 0;
    if (!bar->wanted || elapsed < bar->due)
        return;
    const size_t width = sizeof full - 1, runs = results->plan->runs;
    const size_t fresh = results->done - bar->inherited;
    char text[128];
    dg_writer line = {text, sizeof text, 0};
    dg_write(&line, "[%-*.*s] %zu of %zu runs", (int)width, (int)(width * results->done / runs),
             full, results->done, runs);
    if (results->failed)
        dg_write(&line, ", %zu failed", results->failed);
    if (fresh) {
        dg_write(&line, ", ");
        write_time(&line, elapsed * (double)(runs - results->done) / (double)fresh);
        dg_write(&line, " to go");
    }
    fprintf(stderr, "\r%s\033[K", text);
    bar->due = elapsed + BAR_PERIOD;
    bar->shown = true;
}

void sweep_progress_hide(sweep_progress *bar)
{
    if (bar->shown)
        fputs("\r\033[K", stderr);
    bar->shown = false;
}
