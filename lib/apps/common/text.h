/* Names and numbers, and text from files and scripts made fit for the formats that are written. The
 * command sets no locale, so the C library's formats are the same everywhere. */
#ifndef DG_APPS_COMMON_TEXT_H
#define DG_APPS_COMMON_TEXT_H

#include <jansson.h>
#include <string.h>

#include "apps/common/pool.h"

#define CLI_SPACE " \t\r\n"

static inline const char *cli_skip_space(const char *text)
{
    return text + strspn(text, CLI_SPACE);
}

/* What follows the last '/'. */
const char *cli_base_name(const char *path);
/* That, without its extension. */
const char *cli_stem(cli_pool *pool, const char *path);
/* In any case. */
bool cli_has_extension(const char *name, const char *extension);
/* Whether it may name a graph or a component. */
bool cli_is_name(const char *text);

typedef struct cli_digits {
    char text[DG_NUMBER_SIZE];
} cli_digits;

/* Digits that read back exactly. */
cli_digits cli_number(double value);
/* "1 wheel", "2 wheels". */
const char *cli_counted(cli_pool *pool, size_t count, const char *noun);
/* A finite decimal number, and nothing else. */
bool cli_parse_number(const char *text, double *value);

/* A script's texts and files' names may be any bytes. */
const char *cli_utf8(cli_pool *pool, const char *text);
/* dg_sanitize_text, which returns the text. */
char *cli_make_printable(char *text, const char *allowed);
/* On one line, quoted if need be, and after a ' if a spreadsheet would take it for a formula. */
const char *cli_csv_cell(cli_pool *pool, const char *text);
/* For the text or an attribute of XML or HTML. */
const char *cli_markup(cli_pool *pool, const char *text);

/* These two give null for a number that is not finite, and for NULL. */
json_t *cli_json_number(double number);
json_t *cli_json_text(cli_pool *pool, const char *text);
/* To standard output. Takes `root` over; if it is NULL, memory has run out. */
void cli_dump_json(cli_pool *pool, json_t *root, int digits);

#endif
