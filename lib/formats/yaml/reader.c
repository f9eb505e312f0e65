#include "formats/yaml/reader.h"

#include <yaml.h>

#include "base/quota.h"

#define MAX_DEPTH 32
#define MAX_NODES 2000000
#define MERGE_KEY "<<"

typedef struct builder {
    dg_reader *reader;
    const char *path, *text;
    yaml_parser_t parser;
    yaml_event_t event; /* the latest */
    dg_map anchors;
} builder;

bool dg_yaml_expect(dg_reader *reader, const dg_yaml *node, dg_yaml_kind kind, const char *what)
{
    static const char *const names[] = {"a single value", "a list", "a mapping of keys to values"};
    if (node->kind == kind || (node->kind == DG_SCALAR && !*node->text))
        return true;
    const char *found = node->kind == DG_SCALAR ? dg_format(reader->pool, "'%.60s'", node->text)
                                                : names[node->kind];
    return DG_FAIL(reader->errors, node->where, "%s: got %s; expected %s", what, found,
                   names[kind]);
}

const dg_yaml *dg_yaml_get(const dg_yaml *mapping, const char *key)
{
    DG_EACH (dg_yaml_item, item, mapping->items)
        if (item->key && dg_same(item->key, key))
            return item->value;
    return NULL;
}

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

static const char *line_of(const builder *b, size_t line)
{
    const char *text = b->text;
    for (; line > 0 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    return dg_copy_part(b->reader->pool, text, strcspn(text, "\n"));
}

/* The mistakes that people make in scenes, in words that say how to mend them. */
static const char *advice(const builder *b, size_t line)
{
    const char *content = line_of(b, line);
    if (content[strspn(content, " ")] == '\t')
        return "; indent with spaces, not tabs";
    if (dg_starts_with(dg_skip_space(content), "```"))
        return "; remove this line, which is the fence around code in Markdown";
    for (size_t back = 0; back <= 1 && back <= line; back++)
        if (strstr(line_of(b, line - back), "\xc2\xa0"))
            return dg_format(b->reader->pool,
                             "; line %zu has a no-break space, which is not a space in YAML",
                             line - back + 1);
    if (b->parser.context && strstr(b->parser.context, "alias"))
        return "; put quotes around a pattern that begins with '*'";
    if (b->parser.context && strstr(b->parser.context, "quoted") && strchr(content, '\\'))
        return "; between double quotes \\ is an escape, so write / in a file's name";
    return "";
}

/* A character that YAML forbids is found ahead of the parser, and has only an offset. */
static size_t line_of_problem(const builder *b)
{
    size_t line = 0;
    for (size_t i = 0; i < b->parser.problem_offset; i++)
        line += b->text[i] == '\n';
    return b->parser.error == YAML_READER_ERROR ? line : b->parser.problem_mark.line;
}

static bool next(builder *b)
{
    yaml_event_delete(&b->event);
    if (yaml_parser_parse(&b->parser, &b->event))
        return true;
    if (b->parser.error == YAML_MEMORY_ERROR)
        dg_pool_exhausted(b->reader->pool);
    const size_t line = line_of_problem(b);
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

static bool weigh(const builder *b, dg_yaml *node, const dg_yaml_item *item)
{
    node->nodes += item->value->nodes;
    node->characters += item->value->characters + (item->key ? strlen(item->key) : 0);
    return (node->nodes <= MAX_NODES && node->characters <= DG_MAX_FILE_SIZE) ||
           DG_FAIL(b->reader->errors, item->where,
                   "too large: with any aliases expanded, it has more than %d values or %zu MiB",
                   MAX_NODES, DG_MAX_FILE_SIZE >> 20);
}

/* `<<: *base`, or a list of such, gives a mapping the keys that it lacks. */
static bool merge(builder *b, dg_yaml *node, dg_map *seen)
{
    dg_pool *pool = b->reader->pool;
    const dg_yaml *bases = dg_yaml_get(node, MERGE_KEY);
    size_t kept = 0;
    DG_EACH (dg_yaml_item, item, node->items)
        if (!dg_same(item->key, MERGE_KEY))
            node->items.items[kept++] = *item;
    node->items.count = kept;
    for (size_t i = 0; i < (bases->kind == DG_SEQUENCE ? bases->items.count : 1); i++) {
        const dg_yaml *base = bases->kind == DG_SEQUENCE ? bases->items.items[i].value : bases;
        if (!dg_yaml_expect(b->reader, base, DG_MAPPING, MERGE_KEY))
            return false;
        DG_EACH (dg_yaml_item, item, base->items)
            if (!dg_map_get(seen, item->key)) {
                dg_map_put(pool, seen, item->key, item);
                *DG_PUSH(pool, node->items) = *item;
            }
    }
    return true;
}

static bool read_items(builder *b, dg_yaml *node, int depth)
{
    dg_map seen = {0};
    if (depth == MAX_DEPTH)
        return DG_FAIL(b->reader->errors, node->where, "nested more than %d deep", MAX_DEPTH);
    while (next(b)) {
        if (b->event.type == YAML_MAPPING_END_EVENT || b->event.type == YAML_SEQUENCE_END_EVENT)
            return !dg_map_get(&seen, MERGE_KEY) || merge(b, node, &seen);
        dg_yaml_item item = {.where = here(b)};
        if (node->kind == DG_MAPPING && !read_key(b, &seen, &item, depth + 1))
            return false;
        item.value = read_node(b, depth + 1);
        if (!item.value)
            return false;
        *DG_PUSH(b->reader->pool, node->items) = item;
        if (!weigh(b, node, &item))
            return false;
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
    dg_spend(pool, here(b), 0);
    dg_yaml *node = DG_NEW(pool, dg_yaml, 1);
    *node = (dg_yaml){.where = here(b), .text = "", .nodes = 1};
    const yaml_char_t *anchor;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        node->text = dg_copy(pool, (const char *)event->data.scalar.value);
        node->characters = event->data.scalar.length;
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
