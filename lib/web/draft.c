#include "web/draft.h"

#include <ctype.h>
#include <yaml.h>

#include "base/files.h"
#include "base/number.h"

#define MAX_DEPTH 64

/* A node of the document, by where it lies in the text. A mapping's children are its keys and its
 * values in turn. */
typedef struct node {
    yaml_event_type_t type;
    const char *scalar; /* "" for any other */
    size_t start, end, column;
    bool flow;
    DG_LIST_OF(struct node *) children;
} node;

typedef struct outliner {
    dg_pool *pool;
    const char *text;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t characters, bytes; /* libyaml counts the first, and a text is cut by the second */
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

static node *begin_node(outliner *o)
{
    const yaml_event_t *e = &o->event;
    node *n = DG_NEW(o->pool, node, 1);
    *n = (node){.type = e->type, .scalar = "", .column = e->start_mark.column};
    n->start = byte_at(o, e->start_mark);
    n->end = byte_at(o, e->end_mark);
    while (n->end > n->start && strchr(DG_SPACE, o->text[n->end - 1]))
        n->end--;
    if (e->type == YAML_SCALAR_EVENT)
        n->scalar = dg_copy(o->pool, (const char *)e->data.scalar.value);
    if (e->type == YAML_MAPPING_START_EVENT)
        n->flow = e->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    if (e->type == YAML_SEQUENCE_START_EVENT)
        n->flow = e->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    return n;
}

/* Reads the node that begins with the present event. One in block style ends with its last child.
 */
static node *read_node(outliner *o, int depth)
{
    node *n = begin_node(o);
    if (n->type != YAML_MAPPING_START_EVENT && n->type != YAML_SEQUENCE_START_EVENT)
        return n;
    while (depth < MAX_DEPTH && advance(o)) {
        if (o->event.type == YAML_MAPPING_END_EVENT || o->event.type == YAML_SEQUENCE_END_EVENT) {
            n->end = n->flow ? byte_at(o, o->event.end_mark) : n->end;
            return n;
        }
        node *child = read_node(o, depth + 1);
        if (!child)
            break;
        *DG_PUSH(o->pool, n->children) = child;
        n->end = child->end;
    }
    return NULL;
}

static void close_outliner(void *object)
{
    outliner *o = object;
    yaml_event_delete(&o->event);
    yaml_parser_delete(&o->parser);
}

static const node *outline(dg_pool *pool, const char *text)
{
    outliner *o = DG_NEW(pool, outliner, 1);
    *o = (outliner){.pool = pool, .text = text};
    *dg_pool_adopt(pool, close_outliner) = o;
    if (!yaml_parser_initialize(&o->parser))
        dg_pool_exhausted(pool);
    yaml_parser_set_input_string(&o->parser, (const unsigned char *)text, strlen(text));
    while (advance(o))
        if (o->event.type == YAML_MAPPING_START_EVENT)
            return read_node(o, 0);
    return NULL;
}

/* The key's node, which its value's follows; or NULL. */
static node *const *find_key(const node *mapping, const char *key)
{
    for (size_t i = 0; mapping->type == YAML_MAPPING_START_EVENT && i < mapping->children.count;
         i += 2)
        if (dg_same(mapping->children.items[i]->scalar, key))
            return &mapping->children.items[i];
    return NULL;
}

static const node *follow(dg_pool *pool, const node *n, const char *path)
{
    const dg_words steps = dg_split(pool, path, "/");
    for (size_t i = 0; n && i < steps.count; i++) {
        node *const *pair = find_key(n, steps.items[i]);
        const size_t position = strtoul(steps.items[i], NULL, 10);
        if (n->type == YAML_SEQUENCE_START_EVENT)
            n = position < n->children.count ? n->children.items[position] : NULL;
        else
            n = pair ? pair[1] : NULL;
    }
    return n;
}

static const char *splice(dg_pool *pool, const char *text, size_t from, size_t to, const char *with)
{
    return dg_format(pool, "%.*s%s%s", (int)from, text, with, text + to);
}

static const char *remove_pair(dg_pool *pool, const char *text, const node *mapping,
                               node *const *pair)
{
    size_t from = pair[0]->start, to = pair[1]->end;
    const char *next = dg_skip_space(text + to);
    if (mapping->flow && *next == ',')
        return splice(pool, text, from, (size_t)(dg_skip_space(next + 1) - text), "");
    if (mapping->flow)
        return splice(pool, text, from, to, "");
    const size_t line = from - pair[0]->column;
    const bool is_last = pair + 2 == mapping->children.items + mapping->children.count;
    to += strcspn(text + to, "\n");
    if (strspn(text + line, " ") == pair[0]->column) {
        from = line;
        to += text[to] == '\n';
    } else if (!is_last && text + pair[2]->start == dg_skip_space(text + to)) {
        to = pair[2]->start; /* which moves up beside the '-' of a sequence */
    }
    return splice(pool, text, from, to, "");
}

static const char *append_pair(dg_pool *pool, const char *text, const node *mapping,
                               const char *pair)
{
    const size_t count = mapping->children.count;
    size_t at = count ? mapping->children.items[count - 1]->end : mapping->end - 1;
    if (mapping->flow || !count)
        return splice(pool, text, at, at, dg_format(pool, "%s%s", count ? ", " : "", pair));
    at += strcspn(text + at, "\r\n");
    return splice(pool, text, at, at,
                  dg_format(pool, "%s\n%*s%s", text[at] == '\r' ? "\r" : "",
                            (int)mapping->children.items[0]->column, "", pair));
}

const char *web_draft_put(dg_pool *pool, const char *text, const char *path, const char *key,
                          const char *value)
{
    const node *root = text ? outline(pool, text) : NULL, *mapping = follow(pool, root, path);
    if (!root)
        return NULL;
    const char *pair = value ? dg_format(pool, "%s: %s", key, value) : NULL;
    if (!mapping || (mapping->type == YAML_SCALAR_EVENT && !*mapping->scalar)) {
        const char *last = dg_base_name(path);
        const char *outer = dg_copy_part(pool, path, (size_t)(last - path) - (last > path));
        return pair ? web_draft_put(pool, text, outer, last, dg_format(pool, "{%s}", pair)) : text;
    }
    if (mapping->type != YAML_MAPPING_START_EVENT)
        return NULL;
    node *const *old = find_key(mapping, key);
    if (old)
        return pair ? splice(pool, text, old[0]->start, old[1]->end, pair)
                    : remove_pair(pool, text, mapping, old);
    return pair ? append_pair(pool, text, mapping, pair) : text;
}

static const char *scalar_of(dg_pool *pool, const char *text)
{
    const size_t length = strlen(text);
    bool plain = length > 0 && isalnum((unsigned char)*text) && text[length - 1] != ' ';
    for (const char *c = text; *c; c++)
        plain &= isalnum((unsigned char)*c) || strchr(" ._-+*/^;%", *c);
    return plain ? text : web_dump(pool, web_text(pool, text));
}

const char *web_yaml_of(dg_pool *pool, json_t *value)
{
    const char *items = "", *key;
    size_t index;
    json_t *item;
    if (json_is_number(value))
        return dg_copy(pool, dg_exact(json_number_value(value)).text);
    if (json_is_string(value))
        return scalar_of(pool, json_string_value(value));
    json_array_foreach (value, index, item)
        items = dg_format(pool, "%s%s%s", items, *items ? ", " : "", web_yaml_of(pool, item));
    json_object_foreach (value, key, item)
        items = dg_format(pool, "%s%s%s: %s", items, *items ? ", " : "", scalar_of(pool, key),
                          web_yaml_of(pool, item));
    return json_is_array(value)    ? dg_format(pool, "[%s]", items)
           : json_is_object(value) ? dg_format(pool, "{%s}", items)
                                   : web_dump(pool, json_incref(value));
}
