/* `drivegraph new`: a folder with a copy of a graph and of every file that it uses, a scene that
 * drives it, and what editors need to complete graphs and scripts. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "apps/cli/reference.h"
#include "apps/common/command.h"
#include "apps/common/output.h"
#include "apps/common/signals.h"
#include "apps/common/text.h"

#define SCHEMA "drivegraph.xsd"
#define LIBRARY "control" /* the folder of the shipped modules */
#define SCENE "drive.yaml"

typedef struct project {
    const cli_call *call;
    const char *folder, *name;
    const dg_model *source;
    GPtrArray *written;
} project;

static bool create(project *p, const char *name, cli_output *output)
{
    char *path = cli_format(p->call->pool, "%s/%s", p->folder, name);
    if (cli_interrupted()) {
        cli_complain(EXIT_FAILED, "interrupted");
        return false;
    }
    if (access(path, F_OK) == 0) {
        cli_complain(EXIT_FAILED, "two files would be named %s", path);
        return false;
    }
    g_ptr_array_add(p->written, path);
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
    while (!strchr("/>", *cli_skip_space(at))) {
        const char *open = at + strcspn(at, "\"'"), *end = strchr(open + 1, *open) + 1;
        if (!g_strv_contains(replaced,
                             g_strstrip(cli_copy_part(p->call->pool, at, strcspn(at, "=")))))
            fprintf(stream, "%.*s", (int)(end - at), at);
        at = end;
    }
    fprintf(stream,
            "\n       xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\""
            "\n       xsi:noNamespaceSchemaLocation=\"" SCHEMA "\"%s",
            at);
}

static const char *library_of(const project *p)
{
    return cli_format(p->call->pool, "%s/" LIBRARY, p->folder);
}

/* The library's modules keep their folder, which is a part of their names. */
static const char *name_of_copy(const project *p, const char *path)
{
    const char *name = cli_format(p->call->pool, "/" LIBRARY "/%s", cli_base_name(path));
    const bool is_module = cli_has_extension(path, ".lua") &&
                           g_str_has_suffix(cli_format(p->call->pool, "/%s", path), name);
    return is_module ? name + 1 : cli_base_name(path);
}

static bool copy_file(project *p, const char *path, bool is_graph)
{
    g_autofree char *bytes = NULL;
    g_autoptr(GError) error = NULL;
    size_t size = 0;
    cli_output output;
    if (!g_file_get_contents(path, &bytes, &size, &error))
        return cli_fail(p->call->errors, "%s", error->message);
    if (!create(p, is_graph ? cli_format(p->call->pool, "%s.xml", p->name) : name_of_copy(p, path),
                &output))
        return false;
    const char *root = is_graph && strlen(bytes) == size ? find_root(bytes) : NULL;
    if (root && g_str_has_prefix(root, "<graph"))
        write_graph(p, output.stream, bytes, root);
    else
        fwrite(bytes, 1, size, output.stream);
    return cli_close(&output) == EXIT_OK;
}

static bool has_control(const project *p, const char *name)
{
    const dg_field *field;
    const char *path = cli_format(p->call->pool, "vehicle_control.%s", name);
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
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        if (has_control(p, inputs[i][0]))
            fprintf(output.stream, "    vehicle_control.%s: %s\n", inputs[i][0], inputs[i][1]);
    return cli_close(&output) == EXIT_OK;
}

/* All of it, so that an editor knows the modules that are not used yet. */
static bool copy_library(project *p)
{
    cli_pool *pool = p->call->pool;
    const char *data = p->call->context_def.data_directory;
    data = data ? data : g_getenv("DRIVEGRAPH_DATA");
    const char *shipped = cli_format(pool, "%s/scripts/" LIBRARY, data ? data : "");
    struct dirent **entries = NULL;
    const int count = data ? scandir(shipped, &entries, NULL, alphasort) : 0;
    bool copied = true;
    cli_own(pool, entries, free);
    for (int i = 0; i < count; free(entries[i++])) {
        const char *name = entries[i]->d_name;
        if (copied && cli_has_extension(name, ".lua") &&
            access(cli_format(pool, "%s/%s", library_of(p), name), F_OK) != 0)
            copied = copy_file(p, cli_format(pool, "%s/%s", shipped, name), false);
    }
    return copied;
}

/* For lua-language-server, which reads every file in the folder. */
static bool set_up_lua(project *p)
{
    cli_output output;
    if (!copy_library(p) || !create(p, "drivegraph.d.lua", &output))
        return false;
    cli_write_annotations(p->call, output.stream);
    if (cli_close(&output) != EXIT_OK || !create(p, ".luarc.json", &output))
        return false;
    fputs("{\n"
          "  \"runtime.version\": \"Lua 5.4\",\n"
          "  \"runtime.builtin\": {\n"
          "    \"coroutine\": \"disable\", \"debug\": \"disable\", \"io\": \"disable\",\n"
          "    \"os\": \"disable\", \"package\": \"disable\", \"utf8\": \"disable\"\n"
          "  },\n"
          "  \"diagnostics.disable\": [\"lowercase-global\"]\n"
          "}\n",
          output.stream);
    return cli_close(&output) == EXIT_OK;
}

static bool fill(project *p)
{
    const char *file;
    cli_output output;
    if (mkdir(library_of(p), 0777) != 0)
        return cli_fail(p->call->errors, "cannot create '%s': %s", library_of(p), strerror(errno));
    for (size_t i = 0; (file = dg_model_file(p->source, i)); i++)
        if (!copy_file(p, file, i == 0))
            return false;
    if (!write_scene(p) || !create(p, SCHEMA, &output))
        return false;
    cli_write_schema(p->call, output.stream);
    if (cli_close(&output) != EXIT_OK || !set_up_lua(p))
        return false;
    dg_model *copy = NULL;
    cli_report(p->call,
               dg_model_load(p->call->context, p->written->pdata[0], &copy, p->call->errors));
    if (CLI_OWN(p->call->pool, copy, dg_model_destroy))
        return true;
    cli_complain(EXIT_FAILED,
                 "this graph names files in other folders, so it cannot be copied into one");
    return false;
}

static void remove_project(const project *p)
{
    for (size_t i = 0; i < p->written->len; i++)
        unlink(p->written->pdata[i]);
    rmdir(library_of(p));
    rmdir(p->folder);
}

static int new_project(cli_call *call)
{
    const char *from = cli_value(call, "--from");
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    project *p = &(project){call, call->operand, cli_base_name(call->operand), NULL, written};
    if (!cli_is_name(p->name))
        cli_refuse("'%s' is not a name; a name is letters, digits and '_', and does not "
                   "begin with a digit",
                   p->name);
    p->source = cli_load_model(call, from ? from : "awd_4x4");
    cli_defer_interrupts();
    if (mkdir(p->folder, 0777) != 0)
        return errno == EEXIST ? cli_complain(EXIT_BAD_INPUT,
                                              "'%s' exists already; choose another name", p->folder)
                               : cli_complain(EXIT_FAILED, "cannot create '%s': %s", p->folder,
                                              strerror(errno));
    if (!fill(p)) {
        remove_project(p);
        return cli_report(call, DG_FAILED);
    }
    for (size_t i = 0; i < written->len; i++)
        cli_print(stdout, "created %s\n", (char *)written->pdata[i]);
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
