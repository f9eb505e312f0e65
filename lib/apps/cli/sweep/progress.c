#include "apps/cli/sweep/progress.h"

#include <unistd.h>

#define BAR_DELAY 0.5 /* a sweep that is shorter than this shows no bar unasked, s */
#define BAR_PERIOD 0.1

static double seconds(void)
{
    return 1e-6 * (double)g_get_monotonic_time();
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

static void write_time(GString *line, double time)
{
    if (time < 100)
        g_string_append_printf(line, "%.0f s", time);
    else if (time < 6000)
        g_string_append_printf(line, "%.0f min", time / 60);
    else
        g_string_append_printf(line, "%.1f h", time / 3600);
}

void sweep_progress_show(sweep_progress *bar, const sweep_results *results)
{
    static const char full[] = "########################";
    const double elapsed = bar->wanted ? seconds() - bar->began : 0;
    if (!bar->wanted || elapsed < bar->due)
        return;
    const size_t width = sizeof full - 1, runs = results->runs;
    const size_t fresh = results->done - bar->inherited;
    g_autoptr(GString) line = g_string_new("");
    g_string_append_printf(line, "[%-*.*s] %zu of %zu runs", (int)width,
                           (int)(width * results->done / runs), full, results->done, runs);
    if (results->failed)
        g_string_append_printf(line, ", %zu failed", results->failed);
    if (fresh) {
        g_string_append_printf(line, ", ");
        write_time(line, elapsed * (double)(runs - results->done) / (double)fresh);
        g_string_append_printf(line, " to go");
    }
    fprintf(stderr, "\r%s\033[K", line->str);
    bar->due = elapsed + BAR_PERIOD;
    bar->shown = true;
}

void sweep_progress_hide(const sweep_progress *bar)
{
    if (bar->shown)
        fputs("\r\033[K", stderr);
}
