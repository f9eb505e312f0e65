/* A graph file's bytes, made fit for the parser. */
#include <strings.h>

#include "formats/xml/reader.h"

/* libxml2 compares each of an element's attributes with every other. */
#define MAX_ATTRIBUTES 2000

/* The encoding that the declaration names, unless that is one of Unicode's. */
static bool declares_code_page(const char *text)
{
    const char *end = dg_starts_with(text, "<?xml") ? strstr(text, "?>") : NULL;
    const char *name = end ? strstr(text, "encoding") : NULL;
    if (!name || name > end)
        return false;
    name += strlen("encoding");
    name += strspn(name, "=\"'" DG_SPACE);
    return strncasecmp(name, "utf", 3) != 0 && strncasecmp(name, "unicode", 7) != 0;
}

static bool is_utf_8(const char *text)
{
    while (*text && (!(*text & 0x80) || dg_character_size(text) > 1))
        text += dg_character_size(text);
    return !*text;
}

/* Editors change a file's encoding and leave its declaration, or put blank lines before that. The
 * parser counts only LF as a line's end. */
static void tidy(char *text)
{
    char *start = text + strspn(text, DG_SPACE);
    const bool declares = dg_starts_with(start, "<?xml") && strspn(start + 5, DG_SPACE);
    const char *end = declares ? strstr(start, "?>") : NULL;
    for (; end && start < end + 2; start++)
        *start = (char)(strchr("\r\n", *start) ? *start : ' ');
    for (char *c = text; (c = strchr(c, '\r')); c++)
        *c = c[1] == '\n' ? '\r' : '\n';
}

static bool check_attribute_counts(dg_reader *reader, const char *path, const char *text)
{
    int line = 1, quotes = 0;
    for (const char *c = text; *c; c++) {
        line += *c == '\n';
        quotes = *c == '<' ? 0 : quotes + (*c == '"' || *c == '\'');
        if (quotes > 2 * MAX_ATTRIBUTES)
            return DG_FAIL(reader->errors, ((dg_where){path, line}),
                           "the element has more than %d attributes", MAX_ATTRIBUTES);
    }
    return true;
}

const char *dg_xml_source(dg_reader *reader, const dg_file *file)
{
    const char *text = file->bytes;
    if (!declares_code_page(text) || is_utf_8(text)) {
        char *decoded = dg_file_text(reader, file);
        if (!decoded)
            return NULL;
        tidy(decoded);
        text = decoded;
    }
    if (!*dg_skip_space(text)) {
        dg_report(reader->errors, (dg_where){file->path, 1}, "the file is empty; expected XML");
        return NULL;
    }
    return check_attribute_counts(reader, file->path, text) ? text : NULL;
}
