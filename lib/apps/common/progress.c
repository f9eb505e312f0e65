#include "apps/common/progress.h"

#include <unistd.h>

#define DELAY 0.5 /* work that is shorter than this shows no bar unasked, s */
#define PERIOD 0.1

cli_progress cli_progress_begin(bool asked, FILE *output, double share)
{
    const bool is_free = isatty(STDERR_FILENO) && !(output && isatty(fileno(output)));
    return (cli_progress){asked || is_free, false, g_get_monotonic_time(), asked ? 0 : DELAY,
                          share};
}

double cli_progress_seconds(const cli_progress *bar)
{
    return (double)(g_get_monotonic_time() - bar->began) / G_USEC_PER_SEC;
}

void cli_progress_show(cli_progress *bar, double share, const char *format, ...)
{
    static const char full[] = "########################";
    const double elapsed = bar->wanted ? cli_progress_seconds(bar) : -1;
    if (elapsed < bar->due)
        return;
    const int width = sizeof full - 1;
    g_autoptr(GString) line = g_string_new("");
    g_string_append_printf(line, "[%-*.*s] ", width, (int)(width * share), full);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(line, format, arguments);
    va_end(arguments);
    if (share > bar->first_share) {
        const double left = elapsed * (1 - share) / (share - bar->first_share);
        if (left < 6000)
            g_string_append_printf(line, ", %.0f %s to go", left < 100 ? left : left / 60,
                                   left < 100 ? "s" : "min");
        else
            g_string_append_printf(line, ", %.1f h to go", left / 3600);
    }
    fprintf(stderr, "\r%s\033[K", line->str);
    bar->due = elapsed + PERIOD;
    bar->shown = true;
}

void cli_progress_hide(const cli_progress *bar)
{
    if (bar->shown)
        fputs("\r\033[K", stderr);
}
