#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "apps/cli/cli.h"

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
    for (size_t i = 0; cli_commands[i]; i++)
        fprintf(stream, "  %-12s%-15s%s\n", cli_commands[i]->name, cli_commands[i]->operand,
                cli_commands[i]->summary);
    fputs("\nTry:\n"
          "  drivegraph new my_truck --from awd_4x4\n"
          "  drivegraph run my_truck/drive.yaml\n"
          "  drivegraph run --help\n"
          "  drivegraph --version\n\n"
          "Exit status: 0 success, 1 the simulation or request failed, 2 bad input or usage.\n",
          stream);
}

static void print_script_line(void *user, const char *path, const char *line)
{
    (void)user;
    cli_print(stderr, "%s: %s\n", path, line);
}

static bool note_input(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user, (void)bytes, (void)size;
    cli_note_input(path);
    return false;
}

static void destroy_context(void *context)
{
    dg_context_destroy(context);
}

static void destroy_errors(void *errors)
{
    dg_errors_destroy(errors);
}

static int explain(const cli_command *command)
{
    cli_print_help(command);
    return EXIT_OK;
}

static int run_command(program *p, const cli_command *command)
{
    cli_call *call = &p->call;
    for (char **word = p->words + 1; *word && !dg_same(*word, "--"); word++)
        if (dg_same(*word, "--help") || dg_same(*word, "-h"))
            return explain(command);
    if (!cli_parse(command, p->words + 1, call))
        return EXIT_BAD_INPUT;

    call->folder = cli_find_folder(call->pool, p->name);
    call->context_def = (dg_context_def){.size = sizeof call->context_def,
                                         .data_directory = cli_find_data(call->pool, call->folder),
                                         .read = note_input,
                                         .print = print_script_line,
                                         .note = cli_note};
    void **errors = dg_pool_adopt(call->pool, destroy_errors);
    void **context = dg_pool_adopt(call->pool, destroy_context);
    *errors = call->errors = dg_errors_create();
    if (!call->errors || dg_context_create(&call->context_def, &call->context, NULL) != DG_OK)
        dg_pool_exhausted(call->pool);
    *context = call->context;
    return command->run(call);
}

static int dispatch(program *p)
{
    const bool explains =
        p->words[0] && dg_same(p->words[0], "help") && p->words[1] && *p->words[1] != '-';
    const char *name = p->words[explains];
    if (!name || dg_same(name, "--help") || dg_same(name, "-h") || dg_same(name, "help")) {
        print_usage(name ? stdout : stderr);
        return name ? EXIT_OK : EXIT_BAD_INPUT;
    }
    if (dg_same(name, "--version")) {
        printf("drivegraph %s\n", dg_version());
        return EXIT_OK;
    }
    dg_hint hint = {.word = name};
    for (size_t i = 0; cli_commands[i]; i++) {
        if (dg_same(cli_commands[i]->name, name))
            return explains ? explain(cli_commands[i]) : run_command(p, cli_commands[i]);
        dg_hint_offer(&hint, cli_commands[i]->name);
    }
    return cli_complain(EXIT_BAD_INPUT, "there is no command '%s'%s", name, dg_hint_text(&hint));
}

static void run(void *argument)
{
    program *p = argument;
    p->status = dispatch(p);
}

/* A file that took the number of a closed standard stream would receive what is printed. These
 * stand-ins cannot be written, so printing still fails. */
static void reserve_standard_streams(void)
{
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
        if (fcntl(number, F_GETFD) < 0 && errno == EBADF)
            (void)open("/dev/null", O_RDONLY);
}

int main(int count, char **words)
{
    program p = {.name = count > 0 ? words[0] : "", .words = words + (count > 0)};
    p.call.pool = &p.pool;
    reserve_standard_streams();
    cli_handle_signals();
    if (!dg_pool_run(&p.pool, run, &p))
        p.status = cli_complain(EXIT_FAILED, "out of memory");
    dg_pool_free(&p.pool);
    if (p.status == EXIT_OK && (!dg_flush(stdout) || fclose(stdout) != 0))
        return cli_cannot_write(NULL);
    return p.status;
}
