/* Text from files and scripts, made fit for the formats that the command writes. */
#include <jansson.h>
#include <stdlib.h>

#include "apps/cli/cli.h"
#include "base/number.h"
#include "formats/xml/writer.h"

const char *cli_utf8(dg_pool *pool, const char *text)
{
    const char *decoded = dg_decode(pool, text, strlen(text));
    if (decoded && !dg_is_beyond_unicode(decoded))
        return decoded;
    char *plain = dg_copy(pool, text);
    for (char *c = plain; *c; c++)
        if ((unsigned char)*c >= 0x80)
            *c = '?';
    return plain;
}

static bool is_formula(const char *text)
{
    double number;
    const char first = *dg_skip_space(text);
    return first && strchr("=+-@", first) && !dg_parse_number(text, &number);
}

/* Spreadsheets in some countries split at ';', so that is quoted too. */
const char *cli_csv_cell(dg_pool *pool, const char *text)
{
    text = dg_make_printable(dg_copy(pool, cli_utf8(pool, text)), DG_SPACE);
    if (is_formula(text))
        text = dg_format(pool, "'%s", text);
    if (!strpbrk(text, ",;\"\t\r\n"))
        return text;
    char *cell = DG_NEW(pool, char, 2 * strlen(text) + 3), *end = cell;
    *end++ = '"';
    for (; *text; text++) {
        if (*text == '"')
            *end++ = '"';
        *end++ = (char)(*text == '\r' || *text == '\n' ? ' ' : *text);
    }
    *end = '"';
    return cell;
}

/* Jansson escapes only the controls below a space. The others can stand only in a string. */
void cli_dump_json(dg_pool *pool, json_t *root, int digits)
{
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(digits));
    json_decref(root);
    if (!text)
        dg_pool_exhausted(pool);
    for (const char *c = text; *c; c += dg_character_size(c)) {
        const unsigned code = dg_character_code(c);
        if (code >= 0x7f && code < 0xa0)
            printf("\\u%04x", code);
        else
            fwrite(c, 1, dg_character_size(c), stdout);
    }
    putchar('\n');
    free(text);
}
