/* The files that a command writes, none of which may be one that it reads, or be written twice. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "apps/cli/cli.h"

typedef struct identity {
    dev_t device;
    ino_t node;
} identity;

/* The library reports them from within its own calls, so they are not in a pool. */
static struct {
    pthread_mutex_t lock;
    identity *files;
    size_t count;
} inputs = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_listed(const struct stat *file)
{
    for (size_t i = 0; i < inputs.count; i++)
        if (inputs.files[i].device == file->st_dev && inputs.files[i].node == file->st_ino)
            return true;
    return false;
}

void cli_note_input(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    pthread_mutex_lock(&inputs.lock);
    identity *files =
        is_listed(&file) ? NULL : realloc(inputs.files, (inputs.count + 1) * sizeof *files);
    if (files) {
        inputs.files = files;
        files[inputs.count++] = (identity){file.st_dev, file.st_ino};
    }
    pthread_mutex_unlock(&inputs.lock);
}

int cli_check_output(const char *path)
{
    struct stat file;
    pthread_mutex_lock(&inputs.lock);
    const bool is_input = stat(path, &file) == 0 && is_listed(&file);
    pthread_mutex_unlock(&inputs.lock);
    return is_input ? cli_complain(EXIT_BAD_INPUT,
                                   "%s is an input; the output needs a file of its own", path)
                    : EXIT_OK;
}

int cli_cannot_write(const char *path)
{
    return cli_complain(EXIT_FAILED, "cannot write %s: %s", path ? path : "the output",
                        strerror(errno ? errno : EIO));
}

/* Also when memory runs out, and the command is unwound. */
static void release(void *saving)
{
    dg_save_abandon(saving);
    cli_unguard(saving);
}

int cli_open(dg_pool *pool, cli_output *output, const char *path)
{
    *output = (cli_output){0};
    if (!path || dg_same(path, "-")) {
        output->stream = stdout;
        return EXIT_OK;
    }
    if (cli_check_output(path) != EXIT_OK)
        return EXIT_BAD_INPUT;
    dg_saving *saving = DG_NEW(pool, dg_saving, 1);
    *dg_pool_adopt(pool, release) = saving;
    if (!dg_save_begin(saving, path, DG_SAVE_THROUGH))
        return cli_cannot_write(path);
    if (!cli_guard(saving)) {
        release(saving);
        return cli_complain(EXIT_BAD_INPUT,
                            "%s is named twice; each output needs a file of its own", path);
    }
    *output = (cli_output){saving->stream, path, saving};
    return EXIT_OK;
}

int cli_open_binary(dg_pool *pool, cli_output *output, const char *path)
{
    const int exit_status = cli_open(pool, output, path);
    if (exit_status != EXIT_OK || !isatty(fileno(output->stream)))
        return exit_status;
    cli_discard(output);
    return cli_complain(EXIT_BAD_INPUT, "the output is not text; send it to a file or a pipe");
}

int cli_close(cli_output *output)
{
    const bool written = output->saving ? dg_save_commit(output->saving) : dg_flush(stdout);
    const int exit_status = written ? EXIT_OK : cli_cannot_write(output->path);
    cli_discard(output);
    return exit_status;
}

/* "run.csv" becomes "run.incomplete.csv", so that it opens in the same program. */
static const char *name_beside(dg_pool *pool, const char *path)
{
    const char *name = dg_base_name(path), *dot = strrchr(name, '.');
    const char *end = dot && dot > name ? dot : name + strlen(name);
    return dg_format(pool, "%.*s.incomplete%s", (int)(end - path), path, end);
}

int cli_close_incomplete(dg_pool *pool, cli_output *output)
{
    dg_saving *saving = output->saving;
    struct stat earlier;
    if (!saving || !*saving->temporary || stat(saving->path, &earlier) != 0 || !earlier.st_size)
        return cli_close(output);
    const char *kept = output->path, *beside = name_beside(pool, saving->path);
    output->path = beside;
    int exit_status = cli_check_output(beside);
    if (exit_status == EXIT_OK && !dg_save_redirect(saving, beside))
        exit_status = cli_cannot_write(beside);
    if (exit_status == EXIT_OK)
        exit_status = cli_close(output);
    cli_discard(output);
    if (exit_status == EXIT_OK)
        cli_complain(0, "%s stays as it was; what there is of this run is in %s", kept,
                     dg_base_name(beside));
    return exit_status;
}

void cli_discard(cli_output *output)
{
    if (output->saving)
        release(output->saving);
    *output = (cli_output){0};
}
