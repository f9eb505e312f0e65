#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

static const cli_command *const COMMANDS[] = {
#define COMMAND(name) &cli_##name,
#include "cli/commands.h"
};

typedef struct program {
    dg_pool pool;
    cli_call call;
    const char *name;
    char **words;
    int status;
} program;

static void print_usage(FILE *stream)
{
    fputs("Usage: drivegraph COMMAND [OPTION]...\n"
          "Simulates vehicles that are composed in XML graphs and controlled from Lua.\n\n",
          stream);
    for (size_t i = 0; i < DG_COUNT(COMMANDS); i++)
        fprintf(stream, "  %-12s%-15s%s\n", COMMANDS[i]->name, COMMANDS[i]->operand,
                COMMANDS[i]->summary);
    fputs("\nTry:\n"
          "  drivegraph new my_truck --from awd_4x4\n"
          "  drivegraph run my_truck/drive.yaml\n"
          "  drivegraph COMMAND --help\n\n"
          "Exit status: 0 success, 1 the simulation or request failed, 2 bad input or usage.\n",
          stream);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Where there is no /proc, the name that it was called by will usually do. */
static bool find_executable(dg_pool *pool, const char *name, char *path)
{
    if (realpath("/proc/self/exe", path))
        return true;
    if (strchr(name, '/'))
        return realpath(name, path) != NULL;
    const char *search = getenv("PATH");
    const dg_words folders = dg_split(pool, search ? search : "", ":");
    DG_EACH (const char *, folder, folders)
        if (realpath(dg_format(pool, "%s/%s", *folder, name), path) && !is_folder(path))
            return true;
    return false;
}

/* The shipped files go with the executable: in the source tree that its build folder names, or
 * under its own prefix. NULL leaves the choice to the library. */
static const char *find_data_directory(dg_pool *pool, const char *name)
{
    char folder[PATH_MAX], source[PATH_MAX] = "";
    if (getenv("DRIVEGRAPH_DATA") || !find_executable(pool, name, folder))
        return NULL;
    folder[strlen(folder) - strlen(strrchr(folder, '/'))] = '\0';
    FILE *marker = fopen(dg_format(pool, "%s/source-tree", folder), "r");
    if (marker) {
        const bool read = fgets(source, sizeof source, marker) != NULL;
        fclose(marker);
        source[strcspn(source, "\n")] = '\0';
        if (read && is_folder(source))
            return dg_copy(pool, source);
    }
    const char *installed = dg_format(pool, "%s/../share/drivegraph", folder);
    return realpath(installed, source) && is_folder(source) ? dg_copy(pool, source) : NULL;
}

static void print_script_line(void *user, const char *path, const char *line)
{
    (void)user;
    fprintf(stderr, "%s: %s\n", path, line);
}

static void destroy_context(void *context)
{
    dg_context_destroy(context);
}

static void destroy_errors(void *errors)
{
    dg_errors_destroy(errors);
}

static int run_command(program *p, const cli_command *command)
{
    cli_call *call = &p->call;
    for (char **word = p->words + 1; *word && !dg_same(*word, "--"); word++)
        if (dg_same(*word, "--help") || dg_same(*word, "-h")) {
            cli_print_help(command);
            return EXIT_OK;
        }
    if (!cli_parse(command, p->words + 1, call))
        return EXIT_BAD_INPUT;

    const dg_context_def def = {.size = sizeof def,
                                .data_directory = find_data_directory(call->pool, p->name),
                                .print = print_script_line};
    void **errors = dg_pool_adopt(call->pool, destroy_errors);
    void **context = dg_pool_adopt(call->pool, destroy_context);
    *errors = call->errors = dg_errors_create();
    if (!call->errors || dg_context_create(&def, &call->context, NULL) != DG_OK)
        dg_pool_exhausted(call->pool);
    *context = call->context;
    return command->run(call);
}

static int dispatch(program *p)
{
    const char *name = p->words[0];
    if (!name || dg_same(name, "--help") || dg_same(name, "-h") || dg_same(name, "help")) {
        print_usage(name ? stdout : stderr);
        return name ? EXIT_OK : EXIT_BAD_INPUT;
    }
    if (dg_same(name, "--version")) {
        printf("drivegraph %s\n", dg_version());
        return EXIT_OK;
    }
    dg_hint hint = {.word = name};
    for (size_t i = 0; i < DG_COUNT(COMMANDS); i++) {
        if (dg_same(COMMANDS[i]->name, name))
            return run_command(p, COMMANDS[i]);
        dg_hint_offer(&hint, COMMANDS[i]->name);
    }
    return cli_complain(EXIT_BAD_INPUT, "there is no command '%s'%s", name, dg_hint_text(&hint));
}

static void run(void *argument)
{
    program *p = argument;
    p->status = dispatch(p);
}

int main(int count, char **words)
{
    program p = {.name = count > 0 ? words[0] : "", .words = words + (count > 0)};
    p.call.pool = &p.pool;
    signal(SIGPIPE, SIG_IGN);
    if (!dg_pool_run(&p.pool, run, &p))
        p.status = cli_complain(EXIT_FAILED, "out of memory");
    dg_pool_free(&p.pool);
    if (p.status == EXIT_OK && !cli_close(&(cli_output){.stream = stdout}))
        return EXIT_FAILED;
    return p.status;
}
