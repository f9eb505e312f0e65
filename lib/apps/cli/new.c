/* `drivegraph new`: a folder with a copy of a graph and of every file that it uses, a scene that
 * drives it, and the schema. */
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "apps/cli/cli.h"
#include "formats/file/files.h"

#define SCHEMA "drivegraph.xsd"
#define SCENE "drive.yaml"

typedef struct project {
    const cli_call *call;
    const char *folder, *name;
    const dg_model *source;
    dg_words written;
    bool is_whole;
} project;

static bool create(project *p, const char *name, cli_output *output)
{
    const char *path = dg_format(p->call->pool, "%s/%s", p->folder, name);
    if (cli_interrupted()) {
        cli_complain(EXIT_FAILED, "interrupted");
        return false;
    }
    if (access(path, F_OK) == 0) {
        cli_complain(EXIT_FAILED, "two files would be named %s", path);
        return false;
    }
    *DG_PUSH(p->call->pool, p->written) = path;
    return cli_open(p->call->pool, output, path) == EXIT_OK;
}

/* The `<` of the root element, past any declaration and comments. */
static const char *find_root(const char *text)
{
    while ((text = strchr(text, '<')) && (text[1] == '?' || text[1] == '!'))
        if (!(text = strstr(text, text[1] == '?' ? "?>" : "-->")))
            return NULL;
    return text;
}

/* Gives the root element a new name and the schema. Its other attributes stay, but for its label.
 */
static void write_graph(const project *p, FILE *stream, const char *text, const char *root)
{
    static const char *const replaced[] = {"name", "label", "xmlns:xsi",
                                           "xsi:noNamespaceSchemaLocation", NULL};
    const char *at = root + strlen("<graph");
    fprintf(stream, "%.*s name=\"%s\"", (int)(at - text), text, p->name);
    while (!strchr("/>", *dg_skip_space(at))) {
        const char *open = at + strcspn(at, "\"'"), *end = strchr(open + 1, *open) + 1;
        if (dg_word_index(replaced, dg_trimmed(p->call->pool, at, strcspn(at, "="))) < 0)
            fprintf(stream, "%.*s", (int)(end - at), at);
        at = end;
    }
    fprintf(stream,
            "\n       xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\""
            "\n       xsi:noNamespaceSchemaLocation=\"" SCHEMA "\"%s",
            at);
}

static bool copy_file(project *p, const char *path, bool is_graph)
{
    dg_reader reader = {
        .pool = p->call->pool, .errors = p->call->errors, .sources = &(dg_sources){0}};
    dg_file file;
    cli_output output;
    if (!dg_file_load(&reader, path, DG_NOWHERE, &file) ||
        !create(p, is_graph ? dg_format(p->call->pool, "%s.xml", p->name) : dg_base_name(path),
                &output))
        return false;
    const char *root = is_graph && strlen(file.bytes) == file.size ? find_root(file.bytes) : NULL;
    if (root && dg_starts_with(root, "<graph"))
        write_graph(p, output.stream, file.bytes, root);
    else
        fwrite(file.bytes, 1, file.size, output.stream);
    return cli_close(&output) == EXIT_OK;
}

static bool has_control(const project *p, const char *name)
{
    const dg_field *field;
    const char *path = dg_format(p->call->pool, "vehicle_control.%s", name);
    return dg_model_find(p->source, path, &field, NULL) == DG_OK &&
           !dg_field_describe(field)->wired;
}

static bool write_scene(project *p)
{
    const char *const inputs[][2] = {
        {"throttle", "[[0, 0], [1, 0.8], [8, 0.8], [9, 0.2], [16, 0.2], [16, 0]]  # [time, value]"},
        {"steering_input", "[[10, 0], [11, 0.06], [14, 0.06], [15, 0]]"},
        {"brake_input", "[[16, 0], [17, 0.5]]"},
        {"clutch", "[[0.5, 0], [3, 0.6], [4, 1], [16, 1], [16, 0]]"},
        {"gear_selection",
         has_control(p, "clutch") ? "2" : "9  # more gears than it has means all"}};
    cli_output output;
    if (!create(p, SCENE, &output))
        return false;
    fprintf(output.stream,
            "version: 1\nduration: 25 s\nfleet:\n- id: %s\n  blueprint: %s.xml\n  inputs:\n",
            p->name, p->name);
    for (size_t i = 0; i < DG_COUNT(inputs); i++)
        if (has_control(p, inputs[i][0]))
            fprintf(output.stream, "    vehicle_control.%s: %s\n", inputs[i][0], inputs[i][1]);
    return cli_close(&output) == EXIT_OK;
}

static bool fill(project *p)
{
    const char *file;
    cli_output output;
    for (size_t i = 0; (file = dg_model_file(p->source, i)); i++)
        if (!copy_file(p, file, i == 0))
            return false;
    if (!write_scene(p) || !create(p, SCHEMA, &output))
        return false;
    cli_write_schema(p->call, output.stream);
    if (cli_close(&output) != EXIT_OK)
        return false;
    const dg_model *copy;
    if (cli_load_model(p->call, p->written.items[0], &copy) == EXIT_OK)
        return true;
    cli_complain(EXIT_FAILED,
                 "this graph names files in other folders, so it cannot be copied into one");
    return false;
}

/* The pool calls this, so that it is also done when memory runs out. */
static void remove_unless_whole(void *argument)
{
    const project *p = argument;
    if (p->is_whole)
        return;
    DG_EACH (const char *, path, p->written)
        unlink(*path);
    rmdir(p->folder);
}

static int new_project(cli_call *call)
{
    const char *from = cli_value(call, "--from");
    project *p = DG_NEW(call->pool, project, 1);
    *p = (project){.call = call, .folder = call->operand, .name = dg_base_name(call->operand)};
    if (!dg_is_name(p->name))
        return cli_complain(EXIT_BAD_INPUT, "'%s' is not a name; " DG_NAME_RULE, p->name);
    const int exit_status = cli_load_model(call, from ? from : "awd_4x4", &p->source);
    if (exit_status != EXIT_OK)
        return exit_status;
    void **owned = dg_pool_adopt(call->pool, remove_unless_whole);
    cli_defer_interrupts();
    if (mkdir(p->folder, 0777) != 0)
        return errno == EEXIST ? cli_complain(EXIT_BAD_INPUT,
                                              "'%s' exists already; choose another name", p->folder)
                               : cli_complain(EXIT_FAILED, "cannot create '%s': %s", p->folder,
                                              strerror(errno));
    *owned = p;
    if (!(p->is_whole = fill(p)))
        return cli_report(call, DG_FAILED);
    DG_EACH (const char *, path, p->written)
        cli_print(stdout, "created %s\n", *path);
    cli_print(stdout,
              "\nEdit %s/%s.xml and the parts beside it, then:\n  drivegraph run %s/" SCENE "\n",
              p->folder, p->name, p->folder);
    return EXIT_OK;
}

const cli_command cli_new = {
    .name = "new",
    .operand = "NAME",
    .summary = "Starts a vehicle of your own, in a new folder",
    .options = (const cli_option[]){{"--from", "GRAPH", "The graph to copy [awd_4x4]", NULL}, {0}},
    .examples = "  drivegraph new my_truck --from awd_6x6\n",
    .run = new_project};
