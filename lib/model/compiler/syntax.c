/* Checks on single elements, whatever they mean. */
#include "model/compiler/compiler.h"

const dg_node *dg_load_document(dg_compiler *c, const dg_attribute *naming, const char **identity)
{
    static const dg_node faulty;
    dg_file file;
    if (c->xml) {
        file = (dg_file){.path = dg_copy(c->pool, naming->value),
                         .identity = "",
                         .bytes = c->xml,
                         .size = strlen(c->xml)};
        *DG_PUSH(c->pool, c->reader.files) = file.path;
        c->xml = NULL;
    } else if (!dg_file_load(&c->reader, naming->value, naming->where, &file)) {
        return NULL;
    }
    *identity = file.identity;
    const dg_node *root = dg_map_get(&c->documents, file.identity);
    if (!root) {
        root = file.root ? file.root : dg_xml_read(&c->reader, &file);
        dg_map_put(c->pool, &c->documents, file.identity, (void *)(root ? root : &faulty));
    }
    return root == &faulty ? NULL : root;
}

/* True if the hint's word is one of `allowed`. */
static bool is_among(dg_compiler *c, const char *allowed, dg_hint *hint)
{
    const size_t length = strlen(hint->word);
    for (const char *at = allowed; (at = strstr(at, hint->word)); at++)
        if ((at == allowed || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    const dg_words words = dg_split(c->pool, allowed, " ");
    dg_spend(c->pool, DG_NOWHERE, DG_HINT_COST * words.count);
    DG_EACH (const char *, word, words)
        dg_hint_offer(hint, *word);
    return false;
}

void dg_check_attributes(dg_compiler *c, const dg_node *node, const char *allowed)
{
    DG_EACH (dg_attribute, attribute, node->attributes) {
        dg_hint hint = {.word = attribute->name};
        if (!is_among(c, allowed, &hint) && !is_among(c, "label doc", &hint))
            dg_report(c->errors, attribute->where, "<%s> has no attribute '%s'%s", node->tag,
                      attribute->name, dg_hint_text(&hint));
    }
}

void dg_refuse_element(dg_compiler *c, const dg_node *node, const char *allowed)
{
    dg_hint hint = {.word = node->tag};
    is_among(c, allowed, &hint);
    dg_report(c->errors, node->where, "<%s> does not belong in <%s>%s", node->tag,
              node->parent->tag, *allowed ? dg_hint_text(&hint) : ", which holds no elements");
}

void dg_check_childless(dg_compiler *c, const dg_node *node)
{
    DG_EACH (dg_node *, child, node->children)
        dg_refuse_element(c, *child, "");
}

const dg_attribute *dg_require(dg_compiler *c, const dg_node *node, const char *name)
{
    const dg_attribute *attribute = dg_attribute_of(node, name);
    if (!attribute)
        dg_report(c->errors, node->where, "<%s> needs the attribute '%s'", node->tag, name);
    return attribute;
}

const char *dg_require_name(dg_compiler *c, const dg_node *node)
{
    const dg_attribute *name = dg_require(c, node, "name");
    if (name && !dg_is_name(name->value))
        dg_report(c->errors, name->where, "'%s' is not a name; " DG_NAME_RULE, name->value);
    else if (name && strlen(name->value) > DG_MAX_NAME)
        dg_report(c->errors, name->where, "'%.20s...' is longer than %d characters", name->value,
                  DG_MAX_NAME);
    return name ? name->value : NULL;
}

bool dg_flag(dg_compiler *c, const dg_node *node, const char *name)
{
    const dg_attribute *attribute = dg_attribute_of(node, name);
    bool value = false;
    if (attribute && !dg_bool_parse(attribute->value, &value))
        dg_report(c->errors, attribute->where, "%s: got '%s'; expected true or false", name,
                  attribute->value);
    return value;
}
