#include "apps/common/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "apps/common/messages.h"
#include "apps/common/signals.h"
#include "apps/common/text.h"

/* The library tells of inputs on any thread. */
static GMutex lock;
static GHashTable *inputs;
static GSList *unfinished; /* of dg_saving */

/* The same for every path to one file. NULL unless it is a regular one. */
static char *identity_of(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode)
               ? g_strdup_printf("%ju:%ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino)
               : NULL;
}

void cli_note_input(const char *path)
{
    char *identity = identity_of(path);
    g_mutex_lock(&lock);
    if (!inputs)
        inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (identity)
        g_hash_table_add(inputs, identity);
    g_mutex_unlock(&lock);
}

int cli_check_output(const char *path)
{
    g_autofree char *identity = identity_of(path);
    g_mutex_lock(&lock);
    const bool is_input = identity && inputs && g_hash_table_contains(inputs, identity);
    g_mutex_unlock(&lock);
    return is_input ? cli_complain(EXIT_BAD_INPUT,
                                   "%s is an input; the output needs a file of its own", path)
                    : EXIT_OK;
}

int cli_cannot_write(const char *path)
{
    return cli_complain(EXIT_FAILED, "cannot write %s: %s", path ? path : "the output",
                        strerror(errno ? errno : EIO));
}

bool cli_flush(FILE *stream)
{
    errno = errno ? errno : EIO; /* stays, if it was an earlier write that failed */
    return fflush(stream) == 0 && !ferror(stream);
}

static bool is_under_way(const char *path)
{
    for (const GSList *link = unfinished; link; link = link->next)
        if (g_str_equal(dg_saving_describe(link->data)->path, path))
            return true;
    return false;
}

static void release(dg_saving **saving)
{
    unfinished = g_slist_remove(unfinished, *saving);
    cli_unguard(*saving);
    dg_saving_destroy(g_steal_pointer(saving));
}

int cli_open(cli_pool *pool, cli_output *output, const char *path)
{
    *output = (cli_output){0};
    if (!path || g_str_equal(path, "-")) {
        output->stream = stdout;
        return EXIT_OK;
    }
    if (cli_check_output(path) != EXIT_OK)
        return EXIT_BAD_INPUT;
    dg_saving **saving = CLI_OWN(pool, CLI_NEW(pool, dg_saving *, 1), release);
    if (dg_saving_begin(path, DG_SAVE_THROUGH, saving) != DG_OK)
        return cli_cannot_write(path);
    const dg_saving_info *info = dg_saving_describe(*saving);
    cli_guard(*saving);
    if (info->temporary && is_under_way(info->path))
        return cli_complain(EXIT_BAD_INPUT,
                            "%s is named twice; each output needs a file of its own", path);
    unfinished = g_slist_prepend(unfinished, *saving);
    *output = (cli_output){info->stream, path, saving};
    return EXIT_OK;
}

bool cli_is_stream(const cli_output *output)
{
    return output->stream && (!output->saving || !dg_saving_describe(*output->saving)->temporary);
}

int cli_write_binary(cli_pool *pool, const char *path, const void *bytes, size_t size)
{
    cli_output output;
    const int exit_status = cli_open(pool, &output, path);
    if (!output.stream)
        return exit_status;
    if (isatty(fileno(output.stream)))
        return cli_complain(EXIT_BAD_INPUT, "the output is not text; send it to a file or a pipe");
    fwrite(bytes, 1, size, output.stream);
    return cli_close(&output);
}

static int close_as(cli_output *output, const char *instead)
{
    const bool written =
        output->saving ? dg_saving_commit(*output->saving, instead) == DG_OK : cli_flush(stdout);
    const int exit_status = written ? EXIT_OK : cli_cannot_write(instead ? instead : output->path);
    cli_discard(output);
    return exit_status;
}

int cli_close(cli_output *output)
{
    return close_as(output, NULL);
}

/* "run.csv" becomes "run.incomplete.csv", so that it opens in the same program. */
static const char *name_beside(cli_pool *pool, const char *path)
{
    const char *name = cli_base_name(path), *dot = strrchr(name, '.');
    const char *end = dot && dot > name ? dot : name + strlen(name);
    return cli_format(pool, "%.*s.incomplete%s", (int)(end - path), path, end);
}

int cli_close_incomplete(cli_pool *pool, cli_output *output)
{
    const char *path = cli_is_stream(output) ? NULL : dg_saving_describe(*output->saving)->path;
    struct stat earlier;
    const int cause = errno; /* of a write that has failed, which closing will report */
    const bool has_earlier = path && stat(path, &earlier) == 0 && earlier.st_size;
    errno = cause;
    if (!has_earlier)
        return cli_close(output);
    const char *kept = output->path, *beside = name_beside(pool, path);
    int exit_status = cli_check_output(beside);
    errno = cause;
    if (exit_status == EXIT_OK)
        exit_status = close_as(output, beside);
    cli_discard(output);
    if (exit_status == EXIT_OK)
        cli_complain(0, "%s stays as it was; what there is of this run is in %s", kept,
                     cli_base_name(beside));
    return exit_status;
}

void cli_discard(cli_output *output)
{
    if (output->saving)
        release(output->saving);
    *output = (cli_output){0};
}
