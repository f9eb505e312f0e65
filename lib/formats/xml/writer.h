/* A tree of elements as XML, laid out as a person would. */
#ifndef DG_FORMATS_XML_WRITER_H
#define DG_FORMATS_XML_WRITER_H

#include "formats/xml/reader.h"

/* iconv takes UTF-8 for numbers past the last character, which XML and JSON refuse. */
static inline bool dg_is_beyond_unicode(const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c > 0xf4 || (*c == 0xf4 && c[1] >= 0x90))
            return true;
    return false;
}

/* The length of the character that `text` begins with if XML cannot hold it, or else 0. */
static inline size_t dg_xml_forbidden(const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    if (dg_starts_with(text, "\xef\xbf\xbe") || dg_starts_with(text, "\xef\xbf\xbf"))
        return 3;
    return *c < ' ' && !strchr(DG_SPACE, *c);
}

/* True for UTF-8 without the characters that XML cannot hold. */
bool dg_xml_can_hold(dg_pool *pool, const char *text);
void dg_xml_write(dg_writer *writer, const dg_node *root);

#endif
