#include "formats/xml/writer.h"

#define COLUMNS 100
#define INDENT 2

bool dg_xml_can_hold(const char *text)
{
    for (const char *c = text; *c; c += dg_character_size(c)) {
        const unsigned code = dg_character_code(c);
        if ((code < ' ' && !strchr(DG_SPACE, *c)) || code == 0xfffe || code == 0xffff)
            return false;
    }
    return dg_is_utf_8(text);
}

/* A parser would turn a tab or a line's end into a space, so they are escaped too. */
static void write_attribute(dg_writer *writer, const dg_attribute *attribute)
{
    static const char special[] = "&<\"\t\n\r";
    static const char *const escapes[] = {"&amp;", "&lt;", "&quot;", "&#9;", "&#10;", "&#13;", ""};
    dg_write(writer, " %s=\"", attribute->name);
    for (const char *text = attribute->value; *text;) {
        const size_t plain = strcspn(text, special);
        dg_write(writer, "%.*s%s", (int)plain, text,
                 escapes[strchr(special, text[plain]) - special]);
        text += plain + (text[plain] != '\0');
    }
    dg_write(writer, "\"");
}

/* Attributes that would pass the last column go on below the first. */
static void write_start_tag(dg_writer *writer, const dg_node *node, int indent)
{
    size_t line = writer->length;
    dg_write(writer, "%*s<%s", indent, "", node->tag);
    const int margin = (int)(writer->length - line);
    DG_EACH (dg_attribute, attribute, node->attributes) {
        dg_writer size = {0};
        write_attribute(&size, attribute);
        if (attribute != node->attributes.items &&
            writer->length - line + size.length + strlen("/>") > COLUMNS) {
            line = writer->length + 1;
            dg_write(writer, "\n%*s", margin, "");
        }
        write_attribute(writer, attribute);
    }
}

static void write_element(dg_writer *writer, const dg_node *node, int indent)
{
    write_start_tag(writer, node, indent);
    dg_write(writer, "%s\n", node->children.count ? ">" : "/>");
    DG_EACH (dg_node *, child, node->children)
        write_element(writer, *child, indent + INDENT);
    if (node->children.count)
        dg_write(writer, "%*s</%s>\n", indent, "", node->tag);
}

void dg_xml_write(dg_writer *writer, const dg_node *root)
{
    write_element(writer, root, 0);
}
