#include "model/graph.h"

#include <stdlib.h>

#include "fields/value.h"
#include "formats/file/save.h"
#include "formats/xml/writer.h"

/* The arguments of one change. Each makes all that it needs before it touches the tree, so that
 * running out of memory changes nothing. */
typedef struct edit {
    dg_graph *graph;
    dg_node *node;
    dg_errors *errors;
    const char *tag, *name, *text, *from, *to;
    dg_type type;
    dg_value value;

    dg_node *made;
    bool done;
} edit;

static int depth_in(const dg_graph *graph, const dg_node *node)
{
    int depth = 1;
    for (; node->parent; node = node->parent)
        depth++;
    return node == &graph->root ? depth : 0;
}

static dg_status run(edit *e, void (*job)(void *), dg_node **made)
{
    if (!e->graph || (e->node && !depth_in(e->graph, e->node)))
        return DG_REFUSE(e->errors, DG_MISUSE, "expected a graph, and one of its own elements");
    e->node = e->node ? e->node : &e->graph->root;
    if (!dg_pool_run(&e->graph->pool, job, e))
        return DG_OUT_OF_MEMORY(e->errors);
    if (e->done && made)
        *made = e->made;
    return e->done ? DG_OK : DG_BAD_INPUT;
}

static bool put(const edit *e, dg_node *node, const char *name, const char *text)
{
    dg_pool *pool = &e->graph->pool;
    if (!dg_xml_can_hold(text))
        return DG_FAIL(e->errors, DG_NOWHERE,
                       "%s of <%s>: expected UTF-8 text without control characters", name,
                       node->tag);
    const dg_attribute attribute = {dg_copy(pool, name), dg_copy(pool, text), DG_NOWHERE};
    dg_attribute *place = (dg_attribute *)dg_attribute_of(node, name);
    *(place ? place : DG_PUSH(pool, node->attributes)) = attribute;
    return true;
}

/* Not yet among its parent's children. NULL and an error if `name` cannot be written. */
static dg_node *make_node(const edit *e, dg_node *parent, const char *tag, const char *name)
{
    dg_node *node = DG_NEW(&e->graph->pool, dg_node, 1);
    *node = (dg_node){.tag = dg_copy(&e->graph->pool, tag), .parent = parent};
    return !name || put(e, node, "name", name) ? node : NULL;
}

static void attach(const edit *e, dg_node *node)
{
    *DG_PUSH(&e->graph->pool, node->parent->children) = node;
}

static void name_graph(void *argument)
{
    edit *e = argument;
    e->node->tag = "graph";
    e->done = put(e, e->node, "name", e->name) && put(e, e->node, "format", "1");
}

dg_status dg_graph_create(const char *name, dg_graph **graph, dg_errors *errors)
{
    if (!name || !graph)
        return DG_REFUSE(errors, DG_MISUSE, "a graph needs a name, and a place to be stored");
    *graph = NULL;
    edit e = {.graph = calloc(1, sizeof(dg_graph)), .errors = errors, .name = name};
    const dg_status status = e.graph ? run(&e, name_graph, NULL) : DG_OUT_OF_MEMORY(errors);
    if (status == DG_OK)
        *graph = e.graph;
    else
        dg_graph_destroy(e.graph);
    return status;
}

void dg_graph_destroy(dg_graph *graph)
{
    if (graph)
        dg_pool_free(&graph->pool);
    free(graph);
}

static void add(void *argument)
{
    edit *e = argument;
    if (!dg_is_tag(e->tag))
        dg_report(e->errors, DG_NOWHERE, "'%s' cannot be an element; " DG_TAG_RULE, e->tag);
    else if (depth_in(e->graph, e->node) == DG_MAX_XML_DEPTH)
        dg_report(e->errors, DG_NOWHERE, "elements are nested more than %d deep", DG_MAX_XML_DEPTH);
    else
        e->made = make_node(e, e->node, e->tag, e->name);
    if (e->made)
        attach(e, e->made);
    e->done = e->made != NULL;
}

dg_status dg_graph_add(dg_graph *graph, dg_node *parent, const char *tag, const char *name,
                       dg_node **node, dg_errors *errors)
{
    if (!tag)
        return DG_REFUSE(errors, DG_MISUSE, "an element needs a tag");
    return run(&(edit){graph, parent, errors, .tag = tag, .name = name}, add, node);
}

static dg_node *find_container(const dg_node *root, const char *name)
{
    DG_EACH (dg_node *, child, root->children) {
        const char *its_name = dg_text_of(*child, "name");
        if (dg_same((*child)->tag, "connections") && its_name && dg_same(its_name, name))
            return *child;
    }
    return NULL;
}

static void add_connection(void *argument)
{
    edit *e = argument;
    dg_node *known = find_container(e->node, e->name);
    dg_node *container = known ? known : make_node(e, e->node, "connections", e->name);
    e->made = make_node(e, container, "connect", NULL);
    if (!container || !put(e, e->made, "from", e->from) || !put(e, e->made, "to", e->to))
        return;
    attach(e, e->made);
    if (!known)
        attach(e, container);
    e->done = true;
}

dg_status dg_graph_connect(dg_graph *graph, const char *container, const char *from, const char *to,
                           dg_node **node, dg_errors *errors)
{
    if (!container || !from || !to)
        return DG_REFUSE(errors, DG_MISUSE, "a connection needs a container and both its ends");
    return run(&(edit){graph, NULL, errors, .name = container, .from = from, .to = to},
               add_connection, node);
}

static void take_away(dg_node *node, const char *name)
{
    size_t kept = 0;
    DG_EACH (dg_attribute, attribute, node->attributes)
        if (!dg_same(attribute->name, name))
            node->attributes.items[kept++] = *attribute;
    node->attributes.count = kept;
}

static void set_text(void *argument)
{
    edit *e = argument;
    if (!dg_is_name(e->name) || dg_same(e->name, "xmlns")) {
        dg_report(e->errors, DG_NOWHERE, "'%s' cannot be an attribute; " DG_NAME_RULE, e->name);
        return;
    }
    if (!e->text)
        take_away(e->node, e->name);
    e->done = !e->text || put(e, e->node, e->name, e->text);
}

dg_status dg_graph_set(dg_graph *graph, dg_node *node, const char *attribute, const char *text,
                       dg_errors *errors)
{
    if (!attribute)
        return DG_REFUSE(errors, DG_MISUSE, "the attribute's name is null");
    return run(&(edit){graph, node, errors, .name = attribute, .text = text}, set_text, NULL);
}

static void set_numbers(void *argument)
{
    edit *e = argument;
    const dg_field field = {.info = {.path = e->name, .type = e->type}};
    if (!dg_value_check_form(&field, e->value, DG_NOWHERE, e->errors))
        return;
    e->text = dg_value_text(&e->graph->pool, &field, e->value);
    set_text(e);
}

dg_status dg_graph_set_numbers(dg_graph *graph, dg_node *node, const char *attribute, dg_type type,
                               const double *numbers, size_t count, dg_errors *errors)
{
    if (!attribute || (count && !numbers) || ((unsigned)type >= DG_STRING && type != DG_MAP) ||
        type == DG_ENUM || (!dg_is_indirect(type) && count != dg_type_width(type)))
        return DG_REFUSE(errors, DG_MISUSE,
                         "expected an attribute, a type that is numbers, and as many as it takes");
    return run(
        &(edit){graph, node, errors, .name = attribute, .type = type, .value = {numbers, count}},
        set_numbers, NULL);
}

dg_status dg_graph_get_xml(const dg_graph *graph, char *text, size_t capacity, size_t *length,
                           dg_errors *errors)
{
    if (!graph || (capacity && !text))
        return DG_REFUSE(errors, DG_MISUSE, "expected a graph, and a place for its XML");
    dg_writer writer = {text, capacity, 0};
    dg_xml_write(&writer, &graph->root);
    if (length)
        *length = writer.length;
    return DG_OK;
}

char *dg_graph_xml(const dg_graph *graph)
{
    dg_writer size = {0};
    dg_xml_write(&size, &graph->root);
    char *text = malloc(size.length + 1);
    if (text)
        dg_xml_write(&(dg_writer){text, size.length + 1, 0}, &graph->root);
    return text;
}

dg_status dg_graph_save(const dg_graph *graph, const char *file, dg_errors *errors)
{
    if (!graph || !file)
        return DG_REFUSE(errors, DG_MISUSE, "expected a graph and the name of a file");
    char *xml = dg_graph_xml(graph);
    const dg_status status = !xml ? DG_OUT_OF_MEMORY(errors)
                             : dg_file_save(file, xml, strlen(xml), errors) ? DG_OK
                                                                            : DG_FAILED;
    free(xml);
    return status;
}
