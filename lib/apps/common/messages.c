#include "apps/common/messages.h"

#include <stdlib.h>

#include "apps/common/text.h"

#define MAX_NOTES 200

/* Declares `text`, from the `format` and the further arguments of the function that it is in. */
#define FORMAT_TEXT()                                                           \
    va_list arguments;                                                          \
    va_start(arguments, format);                                                \
    g_autofree char *text = cli_allocated(g_strdup_vprintf(format, arguments)); \
    va_end(arguments)

void cli_print(FILE *stream, const char *format, ...)
{
    FORMAT_TEXT();
    fputs(cli_make_printable(text, "\t\n"), stream);
}

int cli_complain(int status, const char *format, ...)
{
    FORMAT_TEXT();
    cli_print(stderr, "drivegraph: %s\n", text);
    return status;
}

void cli_refuse(const char *format, ...)
{
    FORMAT_TEXT();
    cli_complain(EXIT_BAD_INPUT, "%s", text);
    g_free(text);
    exit(EXIT_BAD_INPUT);
}

void cli_proceed(int exit_status)
{
    if (exit_status != EXIT_OK)
        exit(exit_status);
}

bool cli_fail(dg_errors *errors, const char *format, ...)
{
    FORMAT_TEXT();
    dg_errors_add(errors, NULL, 0, text);
    return false;
}

const char *cli_hint(cli_pool *pool, const char *word, const GArray *known)
{
    char text[400] = "";
    dg_suggest(word, (const char *const *)known->data, text, sizeof text, NULL);
    return cli_copy(pool, text);
}

/* A file is read again for each wheel that names it, and for each run of a sweep. */
void cli_note(void *unused, const dg_error *note)
{
    static GMutex lock;
    static GHashTable *told;
    (void)unused;
    const char *file = note->file ? note->file : "drivegraph";
    char *line = note->line > 0
                     ? g_strdup_printf("%s:%d: note: %s\n", file, note->line, note->message)
                     : g_strdup_printf("%s: note: %s\n", file, note->message);
    g_mutex_lock(&lock);
    if (!told)
        told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (g_hash_table_size(told) > MAX_NOTES)
        g_free(line);
    else if (g_hash_table_add(told, line))
        cli_print(stderr, "%s",
                  g_hash_table_size(told) > MAX_NOTES ? "drivegraph: further notes are not listed\n"
                                                      : line);
    g_mutex_unlock(&lock);
}

void cli_note_ground(const dg_ground *ground)
{
    CLI_ENUMERATE (note, dg_ground_note, ground)
        cli_note(NULL, note);
}
