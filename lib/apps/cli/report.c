/* What the command tells its user. */
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>

#include "apps/cli/cli.h"

#define USUAL_LENGTH 1024

/* Without memory for a long text, it is cut short. */
static DG_PRINTF(3, 0) void print_harmless(FILE *stream, const char *const around[2],
                                           const char *format, va_list arguments)
{
    char usual[USUAL_LENGTH] = "";
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(usual, sizeof usual, format, arguments);
    char *whole = length >= USUAL_LENGTH ? malloc((size_t)length + 1) : NULL;
    if (whole)
        vsnprintf(whole, (size_t)length + 1, format, again);
    va_end(again);
    fprintf(stream, "%s%s%s", around[0], dg_make_printable(whole ? whole : usual, "\t\n"),
            around[1]);
    free(whole);
}

void cli_print(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_harmless(stream, (const char *[]){"", ""}, format, arguments);
    va_end(arguments);
}

int cli_complain(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_harmless(stderr, (const char *[]){"drivegraph: ", "\n"}, format, arguments);
    va_end(arguments);
    return status;
}

/* A file is read again for each wheel that names it, and for each run of a sweep. */
void cli_note(void *unused, const dg_error *note)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static dg_errors told;
    (void)unused;
    pthread_mutex_lock(&lock);
    const size_t count = told.count;
    const bool was_full = told.truncated;
    dg_report(&told, (dg_where){note->file, note->line}, "%s", note->message);
    if (told.count > count && note->line > 0)
        cli_print(stderr, "%s:%d: note: %s\n", note->file, note->line, note->message);
    else if (told.count > count)
        cli_print(stderr, "%s: note: %s\n", note->file ? note->file : "drivegraph", note->message);
    else if (told.truncated && !was_full)
        cli_complain(0, "further notes are not listed");
    pthread_mutex_unlock(&lock);
}

void cli_note_ground(const dg_ground *ground)
{
    const dg_error *note;
    for (size_t i = 0; (note = dg_ground_note(ground, i)); i++)
        cli_note(NULL, note);
}

int cli_report(const cli_call *call, dg_status status)
{
    const char *line = dg_errors_text(call->errors);
    for (size_t i = 0; *line; i++) {
        const dg_error *error = dg_errors_at(call->errors, i);
        const size_t length = strcspn(line, "\n");
        fprintf(stderr, "%s%.*s\n", error && error->file ? "" : "drivegraph: ", (int)length, line);
        line += length + (line[length] != '\0');
    }
    dg_errors_clear(call->errors);
    return status == DG_OK ? EXIT_OK : status == DG_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED;
}
