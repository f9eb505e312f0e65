/* XML as a tree of elements and attributes, each with its own line. */
#ifndef DG_FORMATS_XML_READER_H
#define DG_FORMATS_XML_READER_H

#include "formats/file/files.h"

#define DG_MAX_XML_DEPTH 64
#define DG_MAX_XML_ITEMS 1000000 /* elements and attributes */

typedef struct dg_attribute {
    const char *name, *value;
    dg_where where;
} dg_attribute;

struct dg_node {
    const char *tag;
    dg_where where;
    struct dg_node *parent;
    DG_LIST_OF(dg_attribute) attributes;
    DG_LIST_OF(struct dg_node *) children;
};

/* The root, or NULL if the file is not well formed. A document type is refused, so there are no
 * entities to expand or fetch. Attributes in a namespace, such as a schema's location, are left
 * out. */
const dg_node *dg_xml_read(dg_reader *reader, const dg_file *file);

const dg_attribute *dg_attribute_of(const dg_node *node, const char *name);
/* The attribute's value, or NULL. */
const char *dg_text_of(const dg_node *node, const char *name);

#endif
