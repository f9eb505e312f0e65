#include "base/errors.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

#define MAX_MESSAGE 1024

dg_errors *dg_errors_create(void)
{
    return calloc(1, sizeof(dg_errors));
}

void dg_errors_clear(dg_errors *errors)
{
    if (!errors)
        return;
    for (size_t i = 0; i < errors->count; i++)
        free((void *)errors->items[i].message);
    free(errors->items);
    free(errors->text);
    *errors = (dg_errors){0};
}

void dg_errors_destroy(dg_errors *errors)
{
    dg_errors_clear(errors);
    free(errors);
}

const dg_error *dg_errors_at(const dg_errors *errors, size_t index)
{
    return errors && index < errors->count ? &errors->items[index] : NULL;
}

const char *dg_errors_text(dg_errors *errors)
{
    if (!errors)
        return "";
    free(errors->text);
    errors->text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&errors->text, &size);
    if (!stream)
        return "out of memory\n";
    for (size_t i = 0; i < errors->count; i++) {
        const dg_error *error = &errors->items[i];
        char file[PATH_MAX];
        snprintf(file, sizeof file, "%s", error->file ? error->file : "");
        dg_make_printable(file, "");
        if (error->file && error->line > 0)
            fprintf(stream, "%s:%d: ", file, error->line);
        else if (error->file)
            fprintf(stream, "%s: ", file);
        fprintf(stream, "%s\n", error->message);
    }
    if (errors->truncated)
        fputs("further errors are not listed\n", stream);
    return fclose(stream) == 0 && errors->text ? errors->text : "out of memory\n";
}

static bool same_file(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_listed(const dg_errors *errors, dg_where where, const char *message)
{
    for (size_t i = 0; i < errors->count; i++) {
        const dg_error *error = &errors->items[i];
        if (error->line == where.line && same_file(error->file, where.file) &&
            strcmp(error->message, message) == 0)
            return true;
    }
    return false;
}

/* The message and the file's name share one allocation. */
static bool append(dg_errors *errors, dg_where where, const char *message)
{
    if (!errors->items)
        errors->items = calloc(DG_MAX_ERRORS, sizeof *errors->items);
    if (!errors->items || errors->count == DG_MAX_ERRORS)
        return false;
    const size_t message_size = strlen(message) + 1;
    const size_t file_size = where.file ? strlen(where.file) + 1 : 0;
    char *text = malloc(message_size + file_size);
    if (!text)
        return false;
    memcpy(text, message, message_size);
    const char *file = where.file ? memcpy(text + message_size, where.file, file_size) : NULL;
    errors->items[errors->count++] = (dg_error){file, where.line, text};
    return true;
}

void dg_report(dg_errors *errors, dg_where where, const char *format, ...)
{
    if (!errors)
        return;
    char message[MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    const dg_locale outer = dg_locale_enter();
    vsnprintf(message, sizeof message, format, arguments);
    dg_locale_leave(outer);
    va_end(arguments);

    /* Messages quote their input, perhaps cut short. They must stay one line of harmless UTF-8. */
    for (char *c = message; (c = strpbrk(c, "\t\r\n"));)
        *c = ' ';
    dg_make_printable(message, "");
    errors->raised++;
    if (!is_listed(errors, where, message) && !append(errors, where, message))
        errors->truncated = true;
}

void dg_errors_add(dg_errors *errors, const char *file, int line, const char *message)
{
    if (message)
        dg_report(errors, (dg_where){file, line}, "%s", message);
}

/* Of the errors not yet taken: the earliest in the first file that has one. */
static size_t next_in_order(const dg_errors *errors, const bool *taken)
{
    size_t best = 0;
    while (taken[best])
        best++;
    for (size_t i = best + 1; i < errors->count; i++)
        if (!taken[i] && same_file(errors->items[i].file, errors->items[best].file) &&
            errors->items[i].line < errors->items[best].line)
            best = i;
    return best;
}

void dg_errors_move(dg_errors *to, dg_errors *from, dg_where where)
{
    bool taken[DG_MAX_ERRORS] = {false};
    for (size_t i = 0; i < from->count; i++) {
        const size_t next = next_in_order(from, taken);
        const dg_error *error = &from->items[next];
        taken[next] = true;
        dg_report(to, error->file ? (dg_where){error->file, error->line} : where, "%s",
                  error->message);
    }
    if (to && from->truncated) {
        to->truncated = true;
        to->raised++;
    }
    dg_errors_clear(from);
}
