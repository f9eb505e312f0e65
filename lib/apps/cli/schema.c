/* `drivegraph schema`: an XSD of graph and part files, from the field tables. It is for completion
 * in editors, and accepts whatever `check` does: values carry units, so most are just strings. */
#include "apps/cli/reference.h"

#include <string.h>

#include "apps/common/command.h"
#include "apps/common/fields.h"
#include "apps/common/output.h"

/* Each element is its name, its children, then its attributes; '!' marks a required one. */
static const struct element {
    const char *name, *children, *attributes, *doc;
    bool is_item; /* it may stand in a graph or a folder */
} ELEMENTS[] = {
    {"folder", NULL, "name!", "Groups elements for people; it does not enter paths.", true},
    {"assembly", "set", "name! file! transform preset was", "An instance of another graph.", true},
    {"connections", "connect", "name!", "A named container of connections.", true},
    {"interface", "input parameter output port expose", "name!", "Exposes fields under new names.",
     true},
    {"set", "", "field! value!", "Gives a value to a path or a pattern.", true},
    {"preset", "set", "name!", "A named set of values, which users may choose.", true},
    {"remove", "", "name!", "Takes something out of the graph that this one extends.", true},
    {"connect", "", "from! to! combine delay replace", "Joins ports, or wires a signal.", false},
    {"input", "", "name! to! value min max replace", "May change each step; saturates.", false},
    {"parameter", "", "name! to! value min max replace", "May be retuned while running.", false},
    {"output", "", "name! from! replace", "Reads one field.", false},
    {"port", "", "name! to! replace", "Exposes ports, of any one kind.", false},
    {"expose", "", "from! role except", "Takes many fields of a component at once.", false},
};

static void write_documentation(FILE *stream, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    fprintf(stream, "<xs:annotation><xs:documentation>%s</xs:documentation></xs:annotation>",
            escaped);
}

/* With `open`, the choices are only suggestions. */
static void write_choices(FILE *stream, const char *const *choices, bool open)
{
    fputs(open ? "<xs:simpleType><xs:union memberTypes=\"xs:string\">" : "", stream);
    fputs("<xs:simpleType><xs:restriction base=\"xs:token\">", stream);
    for (; *choices; choices++)
        fprintf(stream, "<xs:enumeration value=\"%s\"/>", *choices);
    fputs("</xs:restriction></xs:simpleType>", stream);
    fputs(open ? "</xs:union></xs:simpleType>" : "", stream);
}

static const char *const BOOLS[] = {"true", "false", NULL};

static void write_attributes(const cli_call *call, FILE *stream, const char *attributes)
{
    static const char *const combinations[] = {"sum", "min", "max", NULL};
    g_auto(GStrv) words = g_strsplit(cli_format(call->pool, "%s label doc", attributes), " ", 0);
    for (char **word = words; *word; word++) {
        fprintf(stream, "      <xs:attribute name=\"%.*s\"%s>", (int)strcspn(*word, "!"), *word,
                strchr(*word, '!') ? " use=\"required\"" : "");
        if (g_str_equal(*word, "combine"))
            write_choices(stream, combinations, false);
        else if (g_str_equal(*word, "delay") || g_str_equal(*word, "replace") ||
                 g_str_equal(*word, "sealed"))
            write_choices(stream, BOOLS, true);
        fputs("</xs:attribute>\n", stream);
    }
}

/* NULL children are whatever a graph can hold. */
static void open_element(FILE *stream, const char *name, const char *doc, const char *children)
{
    fprintf(stream, "  <xs:element name=\"%s\">\n    ", name);
    write_documentation(stream, doc);
    fputs("\n    <xs:complexType>\n", stream);
    if (!children) {
        fputs("      <xs:group ref=\"item\" minOccurs=\"0\" maxOccurs=\"unbounded\"/>\n", stream);
        return;
    }
    g_auto(GStrv) words = g_strsplit(children, " ", 0);
    fputs(*words ? "      <xs:choice minOccurs=\"0\" maxOccurs=\"unbounded\">" : "", stream);
    for (char **word = words; *word; word++)
        fprintf(stream, "<xs:element ref=\"%s\"/>", *word);
    fputs(*words ? "</xs:choice>\n" : "", stream);
}

static void close_element(FILE *stream)
{
    fputs("    </xs:complexType>\n  </xs:element>\n", stream);
}

static void write_field(const cli_call *call, FILE *stream, const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    const char *range = cli_range(call->pool, field);
    const char *initial = info->required ? "Required"
                          : *info->default_text
                              ? cli_format(call->pool, "Default: %s", info->default_text)
                              : "Empty by default";
    fprintf(stream, "      <xs:attribute name=\"%s\">", info->name);
    write_documentation(stream, cli_format(call->pool, "%s. (%s%s%s%s%s) %s.", info->doc,
                                           dg_type_name(info->type), *info->unit ? " in " : "",
                                           info->unit, *range ? ": " : "", range, initial));
    if (info->choices || info->type == DG_BOOL)
        write_choices(stream, info->choices ? info->choices : BOOLS, !info->choices);
    fputs("</xs:attribute>\n", stream);
}

static void write_type(const cli_call *call, FILE *stream, const dg_group *type)
{
    open_element(stream, dg_group_describe(type)->type, dg_group_describe(type)->doc, "");
    write_attributes(call, stream, "name file was");
    CLI_ENUMERATE (field, dg_group_field, type) {
        const dg_field_info *info = dg_field_describe(field);
        if (info->role != DG_OUTPUT && info->role != DG_PORT)
            write_field(call, stream, field);
    }
    close_element(stream);
}

static void write_items(const cli_call *call, FILE *stream)
{
    const dg_group *type;
    fputs("  <xs:group name=\"item\"><xs:choice>\n    <xs:element ref=\"script\"/>\n", stream);
    for (size_t i = 0; (type = dg_context_type(call->context, i)); i++)
        fprintf(stream, "    <xs:element ref=\"%s\"/>\n", dg_group_describe(type)->type);
    for (size_t i = 0; i < G_N_ELEMENTS(ELEMENTS); i++)
        if (ELEMENTS[i].is_item)
            fprintf(stream, "    <xs:element ref=\"%s\"/>\n", ELEMENTS[i].name);
    fputs("  </xs:choice></xs:group>\n", stream);
}

void cli_write_schema(const cli_call *call, FILE *stream)
{
    const dg_group *type;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Made by `drivegraph schema`. -->\n"
          "<xs:schema xmlns:xs=\"http://www.w3.org/2001/XMLSchema\">\n",
          stream);
    write_items(call, stream);
    open_element(stream, "graph", "A vehicle, an assembly or a test bench.", NULL);
    write_attributes(call, stream, "name format extends sealed preset drops");
    close_element(stream);

    open_element(stream, "script", "A Lua controller. Other attributes set its fields.", "");
    write_attributes(call, stream, "name file! was");
    fputs("      <xs:attribute name=\"dg_period\">", stream);
    write_documentation(stream, "Between its calls. (real in s: 0 or more) Default: every step.");
    fputs("</xs:attribute>\n", stream);
    fputs("      <xs:anyAttribute processContents=\"skip\"/>\n", stream);
    close_element(stream);

    for (size_t i = 0; i < G_N_ELEMENTS(ELEMENTS); i++) {
        open_element(stream, ELEMENTS[i].name, ELEMENTS[i].doc, ELEMENTS[i].children);
        write_attributes(call, stream, ELEMENTS[i].attributes);
        close_element(stream);
    }
    for (size_t i = 0; (type = dg_context_type(call->context, i)); i++)
        write_type(call, stream, type);
    fputs("</xs:schema>\n", stream);
}

void cli_write_annotations(const cli_call *call, FILE *stream)
{
    size_t length = 0;
    const bool measured = dg_lua_annotations(NULL, 0, &length) == DG_OK;
    char *text = cli_own(call->pool, g_malloc(length + 1), g_free);
    if (!measured || dg_lua_annotations(text, length + 1, NULL) != DG_OK)
        cli_proceed(cli_complain(EXIT_FAILED, "out of memory"));
    fputs(text, stream);
}

static int schema(cli_call *call)
{
    cli_output output;
    cli_proceed(cli_open(call->pool, &output, cli_value(call, "--output")));
    if (cli_value(call, "--lua"))
        cli_write_annotations(call, output.stream);
    else
        cli_write_schema(call, output.stream);
    return cli_close(&output);
}

const cli_command cli_schema = {
    .name = "schema",
    .operand = "",
    .summary = "Writes an XSD with which editors complete graph files",
    .options =
        (const cli_option[]){{"--output", "FILE", "Instead of standard output", "-o"},
                             {"--lua", NULL,
                              "Writes annotations of the Lua API instead, for lua-language-server",
                              NULL},
                             {0}},
    .examples = "  drivegraph schema -o drivegraph.xsd\n"
                "  drivegraph schema --lua -o drivegraph.d.lua\n",
    .run = schema};
