#include "apps/web/outline.h"

/* Both lie beyond what a scene may have. */
#define MAX_DEPTH 64
#define MAX_WEIGHT 6000000
#define BYTES_PER_WEIGHT 32

typedef struct outliner {
    cli_pool *pool;
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t characters, bytes; /* libyaml counts the first, and a text is cut by the second */
    GHashTable *anchors;
} outliner;

static size_t byte_at(outliner *o, yaml_mark_t mark)
{
    if (mark.index < o->characters)
        o->characters = o->bytes = 0;
    for (; o->characters < mark.index && o->text[o->bytes]; o->characters++)
        do
            o->bytes++;
        while ((o->text[o->bytes] & 0xc0) == 0x80);
    return o->bytes;
}

static bool advance(outliner *o)
{
    yaml_event_delete(&o->event);
    return yaml_parser_parse(&o->parser, &o->event) && o->event.type != YAML_STREAM_END_EVENT;
}

/* Gives the name of its anchor too, or NULL. */
static web_node *begin_node(outliner *o, const char **name)
{
    const yaml_event_t *e = &o->event;
    const yaml_char_t *anchor = NULL;
    web_node *n = CLI_NEW(o->pool, web_node, 1);
    *n = (web_node){.type = e->type, .scalar = "", .column = e->start_mark.column, .weight = 1};
    n->start = byte_at(o, e->start_mark);
    n->end = byte_at(o, e->end_mark);
    while (n->end > n->start && strchr(CLI_SPACE, o->text[n->end - 1]))
        n->end--;
    if (e->type == YAML_SCALAR_EVENT) {
        n->scalar = cli_copy(o->pool, (const char *)e->data.scalar.value);
        n->weight += e->data.scalar.length / BYTES_PER_WEIGHT;
        anchor = e->data.scalar.anchor;
    } else if (e->type == YAML_MAPPING_START_EVENT) {
        n->flow = e->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        anchor = e->data.mapping_start.anchor;
    } else if (e->type == YAML_SEQUENCE_START_EVENT) {
        n->flow = e->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        anchor = e->data.sequence_start.anchor;
    }
    *name = cli_copy(o->pool, (const char *)anchor);
    return n;
}

static bool find_anchor(const outliner *o, web_node *alias)
{
    alias->anchor = g_hash_table_lookup(o->anchors, o->event.data.alias.anchor);
    if (!alias->anchor)
        return false;
    alias->scalar = alias->anchor->scalar;
    alias->weight = alias->anchor->weight;
    return true;
}

static web_node *read_node(outliner *o, int depth);

/* A collection in block style ends with its last child. */
static bool read_children(outliner *o, web_node *n, int depth)
{
    GPtrArray *children = CLI_OWN(o->pool, g_ptr_array_new(), g_ptr_array_unref);
    while (depth < MAX_DEPTH && n->weight <= MAX_WEIGHT && advance(o)) {
        if (o->event.type == YAML_MAPPING_END_EVENT || o->event.type == YAML_SEQUENCE_END_EVENT) {
            n->end = n->flow ? byte_at(o, o->event.end_mark) : n->end;
            return true;
        }
        web_node *child = read_node(o, depth + 1);
        if (!child)
            break;
        g_ptr_array_add(children, child);
        n->children = (web_node **)children->pdata;
        n->count++;
        n->end = child->end;
        n->weight += child->weight;
    }
    return false;
}

/* Reads the node that begins with the present event. */
static web_node *read_node(outliner *o, int depth)
{
    const char *name;
    web_node *n = begin_node(o, &name);
    if (n->type == YAML_ALIAS_EVENT)
        return find_anchor(o, n) ? n : NULL;
    if (n->type != YAML_SCALAR_EVENT && !read_children(o, n, depth))
        return NULL;
    if (name)
        g_hash_table_insert(o->anchors, (char *)name, n);
    return n;
}

static void close_outliner(void *object)
{
    outliner *o = object;
    yaml_event_delete(&o->event);
    yaml_parser_delete(&o->parser);
}

web_node *web_outline(cli_pool *pool, const char *text)
{
    outliner *o = CLI_NEW(pool, outliner, 1);
    *o = (outliner){.pool = pool, .text = text, .anchors = cli_table(pool)};
    cli_own(pool, o, close_outliner);
    if (!yaml_parser_initialize(&o->parser))
        cli_out_of_memory();
    yaml_parser_set_input_string(&o->parser, (const unsigned char *)text, strlen(text));
    while (o->event.type != YAML_DOCUMENT_START_EVENT)
        if (!advance(o))
            return NULL;
    return advance(o) && o->event.type == YAML_MAPPING_START_EVENT ? read_node(o, 0) : NULL;
}

/* ---- Values ---- */

/* Of several bases, the first that has a key gives it. */
json_t *web_merged_keys(cli_pool *pool, web_node *bases)
{
    json_t *value = web_value_of(pool, bases), *keys = web_keep(pool, json_object()), *base;
    size_t index;
    json_object_update(keys, value);
    json_array_foreach (value, index, base)
        json_object_update_missing(keys, base);
    return value ? keys : NULL;
}

static json_t *value_of_mapping(cli_pool *pool, const web_node *mapping)
{
    json_t *own = web_keep(pool, json_object()), *merged = NULL;
    for (size_t i = 0; i < mapping->count; i += 2) {
        const char *key = mapping->children[i]->scalar;
        web_node *node = mapping->children[i + 1];
        if (g_str_equal(key, WEB_MERGE_KEY)
                ? !(merged = web_merged_keys(pool, node))
                : json_object_set(own, key, web_value_of(pool, node)) != 0)
            return NULL;
    }
    json_object_update_missing(own, merged);
    return own;
}

static json_t *value_of_sequence(cli_pool *pool, const web_node *sequence)
{
    json_t *items = web_keep(pool, json_array());
    for (size_t i = 0; i < sequence->count; i++)
        if (json_array_append(items, web_value_of(pool, sequence->children[i])) != 0)
            return NULL;
    return items;
}

json_t *web_value_of(cli_pool *pool, web_node *node)
{
    if (node->cut)
        return NULL;
    if (node->anchor)
        return web_value_of(pool, node->anchor);
    if (!node->value)
        node->value = node->type == YAML_MAPPING_START_EVENT ? value_of_mapping(pool, node)
                      : node->type == YAML_SEQUENCE_START_EVENT
                          ? value_of_sequence(pool, node)
                          : web_keep(pool, cli_json_text(pool, node->scalar));
    return node->value;
}
