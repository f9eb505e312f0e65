/* Text from files and scripts, made fit for the formats that the command writes. */
#include "base/number.h"
#include "cli/cli.h"
#include "xml/writer.h"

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
