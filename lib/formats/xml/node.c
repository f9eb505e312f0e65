#include "formats/xml/reader.h"

const dg_attribute *dg_attribute_of(const dg_node *node, const char *name)
{
    DG_EACH (dg_attribute, attribute, node->attributes)
        if (dg_same(attribute->name, name))
            return attribute;
    return NULL;
}

const char *dg_text_of(const dg_node *node, const char *name)
{
    const dg_attribute *attribute = dg_attribute_of(node, name);
    return attribute ? attribute->value : NULL;
}
