/* `drivegraph diagram`: a graph's components and connections, as Graphviz DOT. */
#include "base/map.h"
#include "cli/cli.h"

typedef struct drawing {
    const cli_call *call;
    const dg_model *model;
    FILE *stream;
    dg_map edges; /* those drawn, by their text */
} drawing;

static const char *owner_of(const drawing *d, const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    return dg_copy_part(d->call->pool, info->path, strlen(info->path) - strlen(info->name) - 1);
}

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
        {"chassis", "fillcolor=\"#dcfce7\""},
        {"interface", "shape=component, style=filled, fillcolor=\"#f3e8ff\""}};
    for (size_t i = 0; i < DG_COUNT(styles); i++)
        if (dg_same(styles[i][0], type))
            return styles[i][1];
    return "fillcolor=\"#fef3c7\"";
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
    if (!dg_same(name, info->type))
        fprintf(d->stream, "<br/><font point-size=\"9\">%s</font>", info->type);
    fprintf(d->stream, ">, %s];", style_of(info->type));
    while (depth-- > 0)
        fputs(" }", d->stream);
    fputc('\n', d->stream);
}

static void draw_edge(drawing *d, const char *from, const char *to, const char *style)
{
    const char *edge = dg_format(d->call->pool, "  \"%s\" -> \"%s\" [%s];\n", from, to, style);
    if (!dg_map_get(&d->edges, edge))
        fputs(edge, d->stream);
    dg_map_put(d->call->pool, &d->edges, edge, d);
}

static void draw_connection(drawing *d, const dg_connection *connection)
{
    const dg_field_info *from = dg_field_describe(connection->from);
    const dg_field_info *to = dg_field_describe(connection->to);
    const char *style = "dir=none, penwidth=2.5, color=\"#92400e\"";
    if (from->role != DG_PORT)
        style = dg_format(d->call->pool, "color=\"#2563eb\", fontcolor=\"#2563eb\", label=\"%s\"%s",
                          to->name, connection->delayed ? ", style=dashed" : "");
    else if (from->type == DG_BODY)
        style = "dir=none, style=dotted, color=\"#15803d\"";
    if (from->type != DG_BODY || cli_value(d->call, "--mounts"))
        draw_edge(d, owner_of(d, connection->from), owner_of(d, connection->to), style);
}

static void draw_interface(drawing *d, const dg_group *interface)
{
    const dg_field *field, *target;
    draw_node(d, interface);
    for (size_t i = 0; (field = dg_group_field(interface, i)); i++)
        for (size_t k = 0; (target = dg_field_target(field, k, NULL)); k++)
            draw_edge(d, dg_group_describe(interface)->path, owner_of(d, target),
                      "dir=none, color=\"#c4b5fd\"");
}

static void draw(drawing *d)
{
    const dg_group *group;
    const dg_connection *connection;
    fputs("digraph ", d->stream);
    write_quoted(d->stream, dg_model_describe(d->model)->name);
    fputs(" {\n  graph [rankdir=LR, fontname=Helvetica, nodesep=0.2, ranksep=0.35];\n"
          "  node [shape=box, style=\"filled,rounded\", fontname=Helvetica, fontsize=11];\n"
          "  edge [fontname=Helvetica, fontsize=9, arrowsize=0.7];\n",
          d->stream);
    for (size_t i = 0; (group = dg_model_component(d->model, i)); i++)
        if (!cli_value(d->call, "--shafts") || !dg_same(dg_group_describe(group)->type, "script"))
            draw_node(d, group);
    for (size_t i = 0; (connection = dg_model_connection(d->model, i)); i++)
        if (!cli_value(d->call, "--shafts") || dg_field_describe(connection->from)->role == DG_PORT)
            draw_connection(d, connection);
    for (size_t i = 0;
         cli_value(d->call, "--interfaces") && (group = dg_model_interface(d->model, i)); i++)
        draw_interface(d, group);
    fputs("}\n", d->stream);
}

static int diagram(cli_call *call)
{
    drawing d = {.call = call};
    cli_output output;
    const int exit_status = cli_load_model(call, call->operand, &d.model);
    if (exit_status != EXIT_OK)
        return exit_status;
    if (!cli_open(call->pool, &output, cli_value(call, "--output")))
        return EXIT_FAILED;
    d.stream = output.stream;
    draw(&d);
    return cli_close(&output) ? EXIT_OK : EXIT_FAILED;
}

const cli_command cli_diagram = {
    "diagram",
    "GRAPH",
    "Draws a graph's shafts and signals, as Graphviz DOT",
    (const cli_option[]){{"--output", "FILE", "Instead of standard output", "-o"},
                         {"--shafts", NULL, "Leaves out scripts and signals", NULL},
                         {"--mounts", NULL, "Adds what each body carries", NULL},
                         {"--interfaces", NULL, "Adds the interfaces", NULL},
                         {0}},
    "  drivegraph diagram awd_8x8.xml | dot -Tsvg -o awd_8x8.svg\n",
    diagram};
