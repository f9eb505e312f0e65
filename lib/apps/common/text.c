#include "apps/common/text.h"

#include <math.h>
#include <stdlib.h>

const char *cli_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *cli_stem(cli_pool *pool, const char *path)
{
    const char *name = cli_base_name(path), *dot = strrchr(name, '.');
    return dot ? cli_copy_part(pool, name, (size_t)(dot - name)) : name;
}

bool cli_has_extension(const char *name, const char *extension)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_str_has_suffix(lower, extension);
}

bool cli_is_name(const char *text)
{
    return *text && !g_ascii_isdigit(*text) &&
           !text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")];
}

cli_digits cli_number(double value)
{
    cli_digits digits;
    dg_number_text(value, digits.text);
    return digits;
}

const char *cli_counted(cli_pool *pool, size_t count, const char *noun)
{
    return cli_format(pool, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

bool cli_parse_number(const char *text, double *value)
{
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return *text && !*end && isfinite(*value) && !text[strspn(text, G_CSET_DIGITS "+-.eE")];
}

const char *cli_utf8(cli_pool *pool, const char *text)
{
    if (g_utf8_validate(text, -1, NULL))
        return text;
    char *decoded = g_convert(text, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    char *valid = cli_own(pool, decoded ? decoded : g_strdup(text), g_free);
    for (const char *bad = valid; !g_utf8_validate(bad, -1, &bad);)
        valid[bad - valid] = '?';
    return valid;
}

char *cli_make_printable(char *text, const char *allowed)
{
    dg_sanitize_text(text, allowed);
    return text;
}

static bool is_formula(const char *text)
{
    double number;
    const char first = *cli_skip_space(text);
    return first && strchr("=+-@", first) && !cli_parse_number(text, &number);
}

/* Spreadsheets in some countries split at ';', so that is quoted too. */
const char *cli_csv_cell(cli_pool *pool, const char *text)
{
    text = cli_make_printable(cli_copy(pool, cli_utf8(pool, text)), CLI_SPACE);
    if (is_formula(text))
        text = cli_format(pool, "'%s", text);
    if (!strpbrk(text, ",;\"\t\r\n"))
        return text;
    GString *cell = g_string_new(text);
    g_string_replace(cell, "\"", "\"\"", 0);
    text = cli_format(pool, "\"%s\"", g_strdelimit(cell->str, "\r\n", ' '));
    g_string_free(cell, TRUE);
    return text;
}

/* XML has no U+FFFE or U+FFFF, even as a reference. */
const char *cli_markup(cli_pool *pool, const char *text)
{
    g_autoptr(GString) plain =
        g_string_new(cli_make_printable(cli_copy(pool, cli_utf8(pool, text)), "\t\n"));
    g_string_replace(plain, "\xef\xbf\xbe", "?", 0);
    g_string_replace(plain, "\xef\xbf\xbf", "?", 0);
    return cli_own(pool, g_markup_escape_text(plain->str, -1), g_free);
}

json_t *cli_json_number(double number)
{
    return isfinite(number) ? json_real(number + 0.0) : json_null();
}

json_t *cli_json_text(cli_pool *pool, const char *text)
{
    return text ? json_string(cli_utf8(pool, text)) : json_null();
}

/* Jansson escapes only the controls below a space. The others can stand only in a string. */
void cli_dump_json(cli_pool *pool, json_t *root, int digits)
{
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(digits));
    json_decref(root);
    cli_own(pool, cli_allocated(text), free);
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        const gunichar code = g_utf8_get_char(c);
        if (code >= 0x7f && code < 0xa0)
            printf("\\u%04x", code);
        else
            fwrite(c, 1, (size_t)(g_utf8_next_char(c) - c), stdout);
    }
    putchar('\n');
}
