/* `drivegraph diagram`: a graph's components and connections, as Graphviz DOT. */
#include "apps/common/command.h"
#include "apps/common/fields.h"
#include "apps/common/output.h"
#include "apps/common/text.h"

typedef struct drawing {
    const cli_call *call;
    const dg_model *model;
    FILE *stream;
    GHashTable *scripts; /* by path */
    GHashTable *edges;   /* those drawn, by their text */
} drawing;

static void write_quoted(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (; *text; text++)
        fprintf(stream, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
    fputc('"', stream);
}

static const char *style_of(const char *type)
{
    static const char *const styles[][2] = {
        {"script", "shape=note, style=filled, fillcolor=\"#dbeafe\""},
        {"wheel", "fillcolor=\"#e5e7eb\""},
        {"track", "fillcolor=\"#e5e7eb\""},
        {"chassis", "fillcolor=\"#dcfce7\""},
        {"body", "fillcolor=\"#dcfce7\""},
        {"interface", "shape=component, style=filled, fillcolor=\"#f3e8ff\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(styles); i++)
        if (g_str_equal(styles[i][0], type))
            return styles[i][1];
    return "fillcolor=\"#fef3c7\"";
}

static void list_signals(const drawing *d, const dg_group *script)
{
    CLI_ENUMERATE (field, dg_group_field, script) {
        const dg_field_info *info = dg_field_describe(field);
        if (info->wired || info->role != DG_PARAMETER)
            fprintf(d->stream, "<br/><font point-size=\"9\">%s: %s</font>",
                    info->role == DG_OUTPUT ? "out" : "in", info->name);
    }
}

/* A node is opened inside one cluster for each assembly on its path; clusters of one name merge. */
static void draw_node(const drawing *d, const dg_group *group)
{
    const dg_group_info *info = dg_group_describe(group);
    const char *name = info->path;
    int depth = 0;
    fputs("  ", d->stream);
    for (const char *dot; (dot = strchr(name, '.')); name = dot + 1, depth++)
        fprintf(d->stream, "subgraph \"cluster_%.*s\" { label=\"%.*s\"; color=\"#9ca3af\"; ",
                (int)(dot - info->path), info->path, (int)(dot - name), name);
    fprintf(d->stream, "\"%s\" [label=<<b>%s</b>", info->path, name);
    if (g_str_equal(info->type, "script"))
        list_signals(d, group);
    else if (!g_str_equal(name, info->type))
        fprintf(d->stream, "<br/><font point-size=\"9\">%s</font>", info->type);
    fprintf(d->stream, ">, %s];", style_of(info->type));
    while (depth-- > 0)
        fputs(" }", d->stream);
    fputc('\n', d->stream);
}

static void draw_edge(drawing *d, const char *from, const char *to, const char *style)
{
    char *edge = cli_format(d->call->pool, "  \"%s\" -> \"%s\" [%s];\n", from, to, style);
    if (g_hash_table_add(d->edges, edge))
        fputs(edge, d->stream);
}

static bool is_script(const drawing *d, const char *path)
{
    return g_hash_table_contains(d->scripts, path);
}

/* An edge from a script is laid out backwards, which puts the scripts in a column of their own
 * and keeps their wires out of the driveline. Labels would bury them, so names go in tooltips. */
static void draw_signal(drawing *d, const dg_connection *connection)
{
    const char *from = cli_owner_of(d->call->pool, connection->from),
               *to = cli_owner_of(d->call->pool, connection->to);
    const bool backwards = is_script(d, from) && !is_script(d, to);
    const char *style = cli_format(
        d->call->pool,
        "color=\"#2563eb99\", minlen=3, tailport=e, headport=w, tooltip=\"%s to %s\"%s%s",
        dg_field_describe(connection->from)->path, dg_field_describe(connection->to)->path,
        backwards ? ", dir=back" : "", connection->delayed ? ", style=dashed" : "");
    draw_edge(d, backwards ? to : from, backwards ? from : to, style);
}

static bool is_named(const dg_connection *connection, const char *port)
{
    return g_str_equal(dg_field_describe(connection->from)->name, port) ||
           g_str_equal(dg_field_describe(connection->to)->name, port);
}

/* From a joint's parent, through the joint, to its child. */
static void draw_joint(drawing *d, const dg_connection *connection)
{
    const bool from_body = g_str_equal(dg_field_describe(connection->from)->name, "body");
    const char *body = cli_owner_of(d->call->pool, from_body ? connection->from : connection->to);
    const char *joint = cli_owner_of(d->call->pool, from_body ? connection->to : connection->from);
    const bool is_parent = is_named(connection, "parent");
    draw_edge(d, is_parent ? body : joint, is_parent ? joint : body,
              "dir=none, penwidth=2, weight=5, color=\"#15803d\"");
}

/* Which way round a part is plumbed matters, so each end has the name of its port. */
static void draw_line(drawing *d, const dg_connection *connection, const char *from, const char *to)
{
    draw_edge(d, from, to,
              cli_format(d->call->pool,
                         "dir=none, penwidth=2, weight=5, color=\"#dc2626\", taillabel=\"%s\", "
                         "headlabel=\"%s\"",
                         dg_field_describe(connection->from)->name,
                         dg_field_describe(connection->to)->name));
}

static void draw_connection(drawing *d, const dg_connection *connection)
{
    const dg_type type = dg_field_describe(connection->from)->type;
    const char *from = cli_owner_of(d->call->pool, connection->from),
               *to = cli_owner_of(d->call->pool, connection->to);
    if (type != DG_SHAFT && type != DG_FLUID && cli_value(d->call, "--shafts"))
        return;
    if (type == DG_SHAFT)
        draw_edge(d, from, to, "dir=none, penwidth=2.5, weight=10, color=\"#92400e\"");
    else if (type == DG_FLUID)
        draw_line(d, connection, from, to);
    else if (type == DG_BODY && (is_named(connection, "parent") || is_named(connection, "child")))
        draw_joint(d, connection);
    else if (type == DG_SUSPENSION || (type == DG_BODY && cli_value(d->call, "--mounts")))
        draw_edge(d, from, to, "dir=none, style=dotted, color=\"#15803d\"");
    else if (type != DG_BODY)
        draw_signal(d, connection);
}

/* A script, a body or a joint: nothing that power goes through. */
static bool is_structural(const dg_group *group)
{
    static const char *const types[] = {"script",    "chassis",     "body", "hinge",
                                        "prismatic", "cylindrical", "ball", "axle",
                                        "tandem",    "fixed",       NULL};
    return g_strv_contains(types, dg_group_describe(group)->type);
}

static void draw_component(drawing *d, const dg_group *group)
{
    const dg_group_info *info = dg_group_describe(group);
    if (g_str_equal(info->type, "script"))
        g_hash_table_add(d->scripts, (char *)info->path);
    if (!is_structural(group) || !cli_value(d->call, "--shafts"))
        draw_node(d, group);
}

static void draw_interface(drawing *d, const dg_group *interface)
{
    const dg_field *field, *target;
    draw_node(d, interface);
    for (size_t i = 0; (field = dg_group_field(interface, i)); i++)
        for (size_t k = 0; (target = dg_field_target(field, k, NULL)); k++)
            draw_edge(d, dg_group_describe(interface)->path, cli_owner_of(d->call->pool, target),
                      "dir=none, color=\"#c4b5fd\"");
}

static void draw(drawing *d)
{
    fputs("digraph ", d->stream);
    write_quoted(d->stream, cli_make_printable(
                                cli_copy(d->call->pool, dg_model_describe(d->model)->name), ""));
    fputs(" {\n  graph [rankdir=LR, fontname=Helvetica, nodesep=0.2, ranksep=0.35, splines=line];\n"
          "  node [shape=box, style=\"filled,rounded\", fontname=Helvetica, fontsize=11];\n"
          "  edge [fontname=Helvetica, fontsize=9, arrowsize=0.7];\n",
          d->stream);
    CLI_ENUMERATE (group, dg_model_component, d->model)
        draw_component(d, group);
    CLI_ENUMERATE (connection, dg_model_connection, d->model)
        draw_connection(d, connection);
    if (cli_value(d->call, "--interfaces"))
        CLI_ENUMERATE (group, dg_model_interface, d->model)
            draw_interface(d, group);
    fputs("}\n", d->stream);
}

static int diagram(cli_call *call)
{
    drawing d = {.call = call, .scripts = cli_table(call->pool), .edges = cli_table(call->pool)};
    cli_output output;
    d.model = cli_load_model(call, call->operand);
    cli_proceed(cli_open(call->pool, &output, cli_value(call, "--output")));
    d.stream = output.stream;
    draw(&d);
    return cli_close(&output);
}

const cli_command cli_diagram = {
    .name = "diagram",
    .operand = "GRAPH",
    .summary = "Draws a graph's shafts, lines, joints and signals, as Graphviz DOT",
    .options = (const cli_option[]){{"--output", "FILE", "Instead of standard output", "-o"},
                                    {"--shafts", NULL, "Draws only the driveline", NULL},
                                    {"--mounts", NULL, "Adds what each body carries", NULL},
                                    {"--interfaces", NULL, "Adds the interfaces", NULL},
                                    {0}},
    .examples = "  drivegraph diagram awd_8x8.xml | dot -Tsvg -o awd_8x8.svg\n",
    .run = diagram};
