#include "yaml/reader.h"

#include <yaml.h>

#include "base/map.h"

#define MAX_DEPTH 32
#define MAX_WEIGHT ((size_t)512 << 20)

typedef struct builder {
    dg_reader *reader;
    const char *path, *text;
    yaml_parser_t parser;
    yaml_event_t event; /* the latest */
    dg_map anchors;
} builder;

static void release(void *object)
{
    builder *b = object;
    yaml_event_delete(&b->event);
    yaml_parser_delete(&b->parser);
}

static dg_where here(const builder *b)
{
    return (dg_where){b->path, (int)b->event.start_mark.line + 1};
}

/* The mistakes that people make in scenes, in words that say how to mend them. */
static const char *advice(const builder *b, size_t line)
{
    const char *text = b->text;
    for (; line > 0 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    const char *content = dg_copy_part(b->reader->pool, text, strcspn(text, "\n"));
    if (content[strspn(content, " ")] == '\t')
        return "; indent with spaces, not tabs";
    if (strstr(content, "\xc2\xa0"))
        return "; the line has a no-break space, which is not a space in YAML";
    if (b->parser.context && strstr(b->parser.context, "alias"))
        return "; put quotes around a pattern that begins with '*'";
    return "";
}

static bool next(builder *b)
{
    yaml_event_delete(&b->event);
    if (yaml_parser_parse(&b->parser, &b->event))
        return true;
    if (b->parser.error == YAML_MEMORY_ERROR)
        dg_pool_exhausted(b->reader->pool);
    const size_t line = b->parser.problem_mark.line;
    const char *context = b->parser.context
                              ? dg_format(b->reader->pool, " %s that began on line %zu",
                                          b->parser.context, b->parser.context_mark.line + 1)
                              : "";
    return DG_FAIL(b->reader->errors, ((dg_where){b->path, (int)line + 1}),
                   "not valid YAML: %s%s%s", b->parser.problem, context, advice(b, line));
}

static const dg_yaml *read_node(builder *b, int depth);

static bool read_key(builder *b, dg_map *seen, dg_yaml_item *item, int depth)
{
    const dg_yaml *key = read_node(b, depth);
    if (!key || !dg_yaml_expect(b->reader, key, DG_SCALAR, "a key"))
        return false;
    const dg_yaml *earlier = dg_map_get(seen, key->text);
    if (earlier)
        dg_report(b->reader->errors, item->where, "'%s' is given twice; line %d has it too",
                  key->text, earlier->where.line);
    dg_map_put(b->reader->pool, seen, key->text, (void *)key);
    item->key = key->text;
    return next(b);
}

static bool read_items(builder *b, dg_yaml *node, int depth)
{
    dg_map seen = {0};
    if (depth == MAX_DEPTH)
        return DG_FAIL(b->reader->errors, node->where, "nested more than %d deep", MAX_DEPTH);
    while (next(b)) {
        if (b->event.type == YAML_MAPPING_END_EVENT || b->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        dg_yaml_item item = {.where = here(b)};
        if (node->kind == DG_MAPPING && !read_key(b, &seen, &item, depth + 1))
            return false;
        item.value = read_node(b, depth + 1);
        if (!item.value)
            return false;
        *DG_PUSH(b->reader->pool, node->items) = item;
        node->weight += item.value->weight;
        if (node->weight > MAX_WEIGHT)
            return DG_FAIL(b->reader->errors, item.where, "too large once aliases are expanded");
    }
    return false;
}

static const dg_yaml *read_alias(builder *b)
{
    const char *name = (const char *)b->event.data.alias.anchor;
    const dg_yaml *node = dg_map_get(&b->anchors, name);
    if (!node)
        dg_report(b->reader->errors, here(b),
                  "no anchor is named '%s'; put quotes around a pattern that begins with '*'",
                  name);
    return node;
}

/* Reads the node that the latest event begins. */
static const dg_yaml *read_node(builder *b, int depth)
{
    dg_pool *pool = b->reader->pool;
    const yaml_event_t *event = &b->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(b);
    dg_yaml *node = DG_NEW(pool, dg_yaml, 1);
    *node = (dg_yaml){.where = here(b), .text = "", .weight = sizeof *node};
    const yaml_char_t *anchor;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        node->text = dg_copy(pool, (const char *)event->data.scalar.value);
        node->weight += event->data.scalar.length;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        anchor = event->data.mapping_start.anchor;
        node->kind = DG_MAPPING;
    } else {
        anchor = event->data.sequence_start.anchor;
        node->kind = DG_SEQUENCE;
    }
    const char *name = dg_copy(pool, (const char *)anchor);
    if (node->kind != DG_SCALAR && !read_items(b, node, depth))
        return NULL;
    if (name)
        dg_map_put(pool, &b->anchors, name, node);
    return node;
}

static bool skip(builder *b, int events)
{
    while (events-- > 0)
        if (!next(b))
            return false;
    return true;
}

static const dg_yaml *read_document(builder *b)
{
    if (!skip(b, 2))
        return NULL;
    if (b->event.type == YAML_STREAM_END_EVENT) {
        dg_yaml *empty = DG_NEW(b->reader->pool, dg_yaml, 1);
        *empty = (dg_yaml){.where = {b->path, 1}, .text = ""};
        return empty;
    }
    const dg_yaml *root = next(b) ? read_node(b, 0) : NULL;
    if (!root || !skip(b, 2))
        return NULL;
    if (b->event.type == YAML_STREAM_END_EVENT)
        return root;
    dg_report(b->reader->errors, here(b), "a second document begins here; expected one");
    return NULL;
}

const dg_yaml *dg_yaml_read(dg_reader *reader, const dg_file *file)
{
    builder *b = DG_NEW(reader->pool, builder, 1);
    *b = (builder){.reader = reader, .path = file->path, .text = dg_file_text(reader, file)};
    if (!b->text)
        return NULL;
    *dg_pool_adopt(reader->pool, release) = b;
    if (!yaml_parser_initialize(&b->parser))
        dg_pool_exhausted(reader->pool);
    yaml_parser_set_input_string(&b->parser, (const unsigned char *)b->text, strlen(b->text));
    return read_document(b);
}
