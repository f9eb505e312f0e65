#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "apps/common/layout.h"
#include "apps/common/output.h"
#include "apps/common/signals.h"

extern const cli_command cli_run, cli_serve, cli_check, cli_test, cli_describe, cli_curves,
    cli_diagram, cli_manoeuvre, cli_sweep, cli_fit, cli_ground, cli_bake, cli_tire, cli_reconfigure,
    cli_new, cli_fmu, cli_schema;

/* In the order of the help. */
static const cli_command *const COMMANDS[] = {
    &cli_run,     &cli_serve,       &cli_check, &cli_test, &cli_describe, &cli_curves,
    &cli_diagram, &cli_manoeuvre,   &cli_sweep, &cli_fit,  &cli_ground,   &cli_bake,
    &cli_tire,    &cli_reconfigure, &cli_new,   &cli_fmu,  &cli_schema,   NULL};

static void print_usage(FILE *stream)
{
    fputs("Usage: drivegraph COMMAND [OPTION]...\n"
          "Simulates vehicles that are composed in XML graphs and controlled from Lua.\n\n",
          stream);
    for (size_t i = 0; COMMANDS[i]; i++)
        fprintf(stream, "  %-12s%-15s%s\n", COMMANDS[i]->name, COMMANDS[i]->operand,
                COMMANDS[i]->summary);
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

static int explain(const cli_command *command)
{
    cli_print_help(command);
    return EXIT_OK;
}

static int run_command(cli_call *call, const cli_command *command, char **words)
{
    for (char **word = words; *word && !g_str_equal(*word, "--"); word++)
        if (g_str_equal(*word, "--help") || g_str_equal(*word, "-h"))
            return explain(command);
    cli_parse(command, words, call);

    call->context_def = (dg_context_def){.size = sizeof call->context_def,
                                         .data_directory = cli_find_data(call->pool, call->folder),
                                         .read = note_input,
                                         .print = print_script_line,
                                         .note = cli_note};
    call->errors = CLI_OWN(call->pool, cli_allocated(dg_errors_create()), dg_errors_destroy);
    dg_context_create(&call->context_def, &call->context, NULL);
    CLI_OWN(call->pool, cli_allocated(call->context), dg_context_destroy);
    return command->run(call);
}

static int dispatch(cli_call *call, char **words)
{
    const bool explains = words[0] && g_str_equal(words[0], "help") && words[1] && *words[1] != '-';
    const char *name = words[explains];
    if (!name || g_str_equal(name, "--help") || g_str_equal(name, "-h") ||
        g_str_equal(name, "help")) {
        print_usage(name ? stdout : stderr);
        return name ? EXIT_OK : EXIT_BAD_INPUT;
    }
    if (g_str_equal(name, "--version")) {
        printf("drivegraph %s\n", dg_version());
        return EXIT_OK;
    }
    GArray *known = CLI_ARRAY(call->pool, const char *);
    for (size_t i = 0; COMMANDS[i]; i++) {
        if (g_str_equal(COMMANDS[i]->name, name))
            return explains ? explain(COMMANDS[i]) : run_command(call, COMMANDS[i], words + 1);
        g_array_append_val(known, COMMANDS[i]->name);
    }
    return cli_complain(EXIT_BAD_INPUT, "there is no command '%s'%s", name,
                        cli_hint(call->pool, name, known));
}

/* A file that took the number of a closed standard stream would receive what is printed. These
 * stand-ins cannot be written, so printing still fails. */
static void reserve_standard_streams(void)
{
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
        if (fcntl(number, F_GETFD) < 0 && errno == EBADF)
            (void)open("/dev/null", O_RDONLY);
}

/* GLib's fatal errors are all for want of memory. It would abort, and leave unfinished files. */
static void end_for_glib(const char *domain, GLogLevelFlags level, const char *message, void *user)
{
    (void)domain, (void)level, (void)message, (void)user;
    cli_out_of_memory();
}

int main(int count, char **words)
{
    reserve_standard_streams();
    cli_handle_signals();
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, end_for_glib, NULL);
    cli_call call = {.pool = cli_pool_new()};
    call.folder = cli_find_folder(call.pool, count > 0 ? words[0] : "");
    const int status = dispatch(&call, words + (count > 0));
    cli_pool_free(call.pool);
    if (status == EXIT_OK && (!cli_flush(stdout) || fclose(stdout) != 0))
        return cli_cannot_write(NULL);
    return status;
}
