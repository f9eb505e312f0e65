/* The lines of a .tir file: [SECTION], KEY = value, tables, and comments after '$' or '!'. */
#include "formats/tir/tir.h"

#include <strings.h>

#define DOS_END "\x1a"

typedef struct parser {
    dg_tir *tir;
    bool (*is_read)(const char *section);
    const char *section;
    bool is_strict; /* outside tables and the sections that nothing is read from */
} parser;

const char *dg_tir_capitals(const dg_tir *tir, const char *text)
{
    char *capitals = dg_copy(tir->pool, text);
    for (char *c = capitals; *c; c++)
        *c = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    return capitals;
}

static size_t length_before_comment(const char *line)
{
    char quote = '\0';
    size_t length = 0;
    for (char c; (c = line[length]) && (quote || !strchr("$!#", c)); length++)
        if (c == quote)
            quote = '\0';
        else if (!quote && strchr("'\"", c))
            quote = c;
    return length;
}

static const char *unquoted(dg_pool *pool, const char *text)
{
    const char *value = dg_trimmed(pool, text, strlen(text));
    const size_t length = strlen(value);
    const bool quoted = length >= 2 && strchr("'\"", *value) && value[length - 1] == *value;
    return quoted ? dg_trimmed(pool, value + 1, length - 2) : value;
}

static bool open_section(parser *p, const char *content)
{
    dg_tir *tir = p->tir;
    const size_t length = strcspn(content, "]");
    p->section = dg_tir_capitals(tir, dg_trimmed(tir->pool, content + 1, length - 1));
    p->is_strict = p->is_read(p->section);
    *DG_PUSH(tir->pool, tir->sections) = (dg_tir_section){p->section, tir->end};
    return (content[length] && !strchr(content, '=')) ||
           DG_FAIL(tir->errors, tir->end, "cannot read the heading '%.60s'; expected [SECTION]",
                   content);
}

static bool parse_line(parser *p, const char *line)
{
    dg_tir *tir = p->tir;
    const size_t length = length_before_comment(line);
    const char *content = dg_trimmed(tir->pool, line, length), *equals = strchr(content, '=');
    if (*content == '[')
        return open_section(p, content);
    if (*content == '{' || *content == '(')
        p->is_strict = false;
    const char *key = dg_trimmed(tir->pool, content, equals ? (size_t)(equals - content) : 0);
    if (!equals || !dg_is_name(key))
        return !*content || !p->is_strict ||
               DG_FAIL(tir->errors, tir->end,
                       "cannot read '%.60s' in [%s]; expected NAME = value, or a comment after '$'",
                       content, p->section);
    *DG_PUSH(tir->pool, tir->entries) =
        (dg_tir_entry){p->section, dg_tir_capitals(tir, key), unquoted(tir->pool, equals + 1),
                       tir->end, line[length] != '\0'};
    return true;
}

bool dg_tir_parse(dg_tir *tir, const char *text, bool (*is_read)(const char *section))
{
    parser p = {.tir = tir, .is_read = is_read, .section = ""};
    bool parsed = true;
    for (int line = 1; *text && !dg_same(text, DOS_END); line++) {
        const size_t length = strcspn(text, "\r\n"), before = tir->entries.count;
        tir->end.line = line;
        parsed &= parse_line(&p, dg_copy_part(tir->pool, text, length));
        text += length;
        tir->ends_in_value =
            !*text && tir->entries.count > before && !tir->entries.items[before].has_comment;
        text += dg_starts_with(text, "\r\n") ? 2 : *text != '\0';
    }
    return parsed;
}

static bool matches(const dg_tir_entry *entry, const char *section, const char *key)
{
    return *entry->value && dg_same(entry->key, key) &&
           (!section || dg_same(entry->section, section));
}

const dg_tir_entry *dg_tir_find(const dg_tir *tir, const char *section, const char *key)
{
    DG_EACH (const dg_tir_entry, entry, tir->entries)
        if (matches(entry, section, key))
            return entry;
    return NULL;
}

const dg_tir_section *dg_tir_section_named(const dg_tir *tir, const char *name)
{
    DG_EACH (const dg_tir_section, section, tir->sections)
        if (dg_same(section->name, name))
            return section;
    return NULL;
}

dg_where dg_tir_where(const dg_tir *tir, const char *section, const char *key)
{
    const dg_tir_entry *entry = dg_tir_find(tir, section, key);
    const dg_tir_section *heading = section ? dg_tir_section_named(tir, section) : NULL;
    return entry ? entry->where : heading ? heading->where : tir->end;
}

/* Fortran writes 1.5D-3. */
static bool parse_number(const dg_tir *tir, const char *text, double *value)
{
    char *plain = dg_copy(tir->pool, text), *exponent = strpbrk(plain, "dD");
    if (exponent)
        *exponent = 'e';
    return dg_parse_number(plain, value);
}

static bool same_value(const dg_tir *tir, const char *a, const char *b)
{
    double x, y;
    return strcasecmp(a, b) == 0 ||
           (parse_number(tir, a, &x) && parse_number(tir, b, &y) && x == y);
}

bool dg_tir_is_consistent(const dg_tir *tir, const dg_tir_entry *entry)
{
    DG_EACH (const dg_tir_entry, other, tir->entries)
        if (matches(other, entry->section, entry->key) &&
            !same_value(tir, entry->value, other->value))
            return DG_FAIL(tir->errors, other->where,
                           "%s is %.40s here and %.40s on line %d; expected one value", entry->key,
                           other->value, entry->value, entry->where.line);
    return true;
}

bool dg_tir_number(const dg_tir *tir, const dg_tir_entry *entry, double *value)
{
    if (!parse_number(tir, entry->value, value))
        return DG_FAIL(tir->errors, entry->where, "%s is '%.40s'; expected a number%s", entry->key,
                       entry->value, strchr(entry->value, ',') ? " with a decimal point" : "");
    return dg_tir_is_consistent(tir, entry);
}
