#include <stdarg.h>

#include "cli/cli.h"

int cli_complain(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("drivegraph: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return status;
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
