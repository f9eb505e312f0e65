#include "formats/xml/reader.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <strings.h>

/* libxml2 compares each of an element's attributes with every other. */
#define MAX_ATTRIBUTES 2000

#if LIBXML_VERSION >= 21200
typedef const xmlError *xml_error;
#else
typedef xmlError *xml_error;
#endif

typedef struct builder {
    dg_reader *reader;
    const char *path;
    xmlParserCtxt *parser;
    dg_node *root, *open;
    int depth, items, stray_line;
    bool failed, exhausted;
} builder;

/* What the parser has just met. */
typedef struct event {
    builder *builder;
    const char *text; /* a tag's name, or characters */
    int count;        /* of its attributes, or of the characters */
    const xmlChar **attributes;
} event;

/* Running out of memory must not unwind through libxml2, which would lose what it holds. */
static void handle(void (*job)(void *), event e)
{
    builder *b = e.builder;
    if (b->exhausted || !dg_pool_run(b->reader->pool, job, &e)) {
        b->exhausted = true;
        xmlStopParser(b->parser);
    }
}

static void refuse(builder *b, int line, const char *why)
{
    if (!b->failed) /* whatever follows the first fault is its echo */
        dg_report(b->reader->errors, (dg_where){b->path, line}, "%s", why);
    b->failed = true;
}

static void on_error(void *context, xml_error error)
{
    builder *b = context;
    b->exhausted |= error->code == XML_ERR_NO_MEMORY || !error->message;
    if (b->exhausted || error->level < XML_ERR_ERROR)
        return;
    char why[400];
    snprintf(why, sizeof why, "not well-formed XML: %.*s", (int)strcspn(error->message, "\n"),
             error->message);
    refuse(b, error->line > 0 ? error->line : 1, why);
}

static int count_lines(const char *from, const char *to)
{
    int lines = 0;
    for (; from < to; from++)
        lines += *from == '\n';
    return lines;
}

/* Where an attribute stands in the rest of a start tag, or that rest's start if it is not found. */
static const char *find_attribute(const char *tag, const char *end, const char *name)
{
    const size_t length = strlen(name);
    char quote = 0;
    for (const char *c = tag + 1; c + length < end; c++) {
        if (quote ? *c == quote : *c == '"' || *c == '\'')
            quote = (char)(quote ? 0 : *c);
        else if (!quote && strchr(DG_SPACE, c[-1]) && strncmp(c, name, length) == 0 &&
                 strchr("=" DG_SPACE, c[length]))
            return c;
    }
    return tag;
}

/* The parser stands at the end of the start tag, so lines are counted back from there. */
static void read_start_tag(builder *b, dg_node *node, int count, const xmlChar **attributes)
{
    dg_pool *pool = b->reader->pool;
    const xmlParserInput *input = b->parser->input;
    const char *end = (const char *)input->cur, *tag = end;
    while (tag > (const char *)input->base && *tag != '<')
        tag--;
    int line = input->line - count_lines(tag, end);
    node->where = (dg_where){b->path, line};

    enum {
        NAME,
        PREFIX,
        URI,
        VALUE,
        VALUE_END,
        PARTS
    };
    for (; count > 0; count--, attributes += PARTS) {
        if (attributes[PREFIX])
            continue;
        const char *name = dg_copy(pool, (const char *)attributes[NAME]);
        const char *value = dg_copy_part(pool, (const char *)attributes[VALUE],
                                         (size_t)(attributes[VALUE_END] - attributes[VALUE]));
        const char *found = find_attribute(tag, end, name);
        line += count_lines(tag, found);
        tag = found;
        *DG_PUSH(pool, node->attributes) = (dg_attribute){name, value, {b->path, line}};
    }
}

static void open_element(void *argument)
{
    const event *e = argument;
    builder *b = e->builder;
    dg_node *node = DG_NEW(b->reader->pool, dg_node, 1);
    node->tag = dg_copy(b->reader->pool, e->text);
    node->parent = b->open;
    read_start_tag(b, node, e->count, e->attributes);
    *(b->open ? DG_PUSH(b->reader->pool, b->open->children) : &b->root) = node;
    b->open = node;
    if (++b->depth > DG_MAX_XML_DEPTH) {
        refuse(b, node->where.line, "elements are nested more than 64 deep");
        xmlStopParser(b->parser);
    }
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespaces, (void)defaulted;
    builder *b = context;
    b->items += 1 + namespace_count + attribute_count;
    if (b->items > DG_MAX_XML_ITEMS) {
        refuse(b, b->parser->input->line,
               "the file has more than a million elements and attributes");
        xmlStopParser(b->parser);
        return;
    }
    handle(open_element, (event){b, (const char *)name, attribute_count, attributes});
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    builder *b = context;
    b->open = b->open ? b->open->parent : NULL;
    b->depth--;
}

static void refuse_text(void *argument)
{
    const event *e = argument;
    builder *b = e->builder;
    const char *text = e->text, *end = text + e->count;
    while (text < end && strchr(DG_SPACE, *text))
        text++;
    if (text == end || b->failed || !b->open)
        return;
    const int line = b->parser->input->line - count_lines(text, end);
    if (line == b->stray_line) /* the parser hands over one text in pieces */
        return;
    b->stray_line = line;
    const char *stray = dg_trimmed(b->reader->pool, text, (size_t)(end - text));
    dg_report(b->reader->errors, (dg_where){b->path, line},
              "unexpected text '%.40s' in <%s>; values go in attributes, notes in <!-- -->", stray,
              b->open->tag);
}

static void on_text(void *context, const xmlChar *characters, int length)
{
    handle(refuse_text, (event){context, (const char *)characters, length, NULL});
}

static void on_document_type(void *context, const xmlChar *name, const xmlChar *external,
                             const xmlChar *system)
{
    (void)name, (void)external, (void)system;
    builder *b = context;
    refuse(b, b->parser->input->line, "<!DOCTYPE> is not allowed; remove it");
    xmlStopParser(b->parser);
}

static void parse(builder *b, const char *text)
{
    b->parser = xmlCreateMemoryParserCtxt(text, (int)strlen(text));
    if (!b->parser) {
        b->exhausted = true;
        return;
    }
    xmlCtxtUseOptions(b->parser, XML_PARSE_NONET | XML_PARSE_NOENT);
    *b->parser->sax = (xmlSAXHandler){.initialized = XML_SAX2_MAGIC,
                                      .startElementNs = on_start,
                                      .endElementNs = on_end,
                                      .characters = on_text,
                                      .internalSubset = on_document_type,
                                      .serror = on_error};
    b->parser->userData = b;
    if ((xmlParseDocument(b->parser) != 0 || !b->root) && !b->exhausted)
        refuse(b, 1, "not well-formed XML");
    xmlFreeParserCtxt(b->parser);
}

/* The encoding that the declaration names, unless that is one of Unicode's. */
static bool declares_code_page(const char *text)
{
    const char *end = dg_starts_with(text, "<?xml") ? strstr(text, "?>") : NULL;
    const char *name = end ? strstr(text, "encoding") : NULL;
    if (!name || name > end)
        return false;
    name += strlen("encoding");
    name += strspn(name, "=\"'" DG_SPACE);
    return strncasecmp(name, "utf", 3) != 0 && strncasecmp(name, "unicode", 7) != 0;
}

/* Editors change a file's encoding and leave its declaration, or put blank lines before that. The
 * parser counts only LF as a line's end. */
static void tidy(char *text)
{
    char *start = text + strspn(text, DG_SPACE);
    const bool declares = dg_starts_with(start, "<?xml") && strspn(start + 5, DG_SPACE);
    const char *end = declares ? strstr(start, "?>") : NULL;
    for (; end && start < end + 2; start++)
        *start = (char)(strchr("\r\n", *start) ? *start : ' ');
    for (char *c = text; (c = strchr(c, '\r')); c++)
        *c = c[1] == '\n' ? '\r' : '\n';
}

static bool check_attribute_counts(dg_reader *reader, const char *path, const char *text)
{
    int line = 1, quotes = 0;
    for (const char *c = text; *c; c++) {
        line += *c == '\n';
        quotes = *c == '<' ? 0 : quotes + (*c == '"' || *c == '\'');
        if (quotes > 2 * MAX_ATTRIBUTES)
            return DG_FAIL(reader->errors, ((dg_where){path, line}),
                           "the element has more than %d attributes", MAX_ATTRIBUTES);
    }
    return true;
}

/* The file as UTF-8, unless it declares a code page. Or NULL and an error. */
static const char *source_of(dg_reader *reader, const dg_file *file)
{
    const char *text = file->bytes;
    if (!declares_code_page(text) || dg_is_utf_8(text)) {
        char *decoded = dg_file_text(reader, file);
        if (!decoded)
            return NULL;
        tidy(decoded);
        text = decoded;
    }
    if (!*dg_skip_space(text)) {
        dg_report(reader->errors, (dg_where){file->path, 1}, "the file is empty; expected XML");
        return NULL;
    }
    return check_attribute_counts(reader, file->path, text) ? text : NULL;
}

/* Faults of memory and of encoding go to the thread's handler, which by default prints them. */
const dg_node *dg_xml_read(dg_reader *reader, const dg_file *file)
{
    builder b = {.reader = reader, .path = file->path};
    const char *text = source_of(reader, file);
    if (!text)
        return NULL;
    xmlInitParser();
    const xmlStructuredErrorFunc hosts = xmlStructuredError;
    void *const hosts_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(&b, on_error);
    parse(&b, text);
    xmlSetStructuredErrorFunc(hosts_context, hosts);
    xmlResetLastError();
    if (b.exhausted)
        dg_pool_exhausted(reader->pool);
    return b.failed ? NULL : b.root;
}
