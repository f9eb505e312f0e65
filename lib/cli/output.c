#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

static bool refuse(const cli_output *output)
{
    cli_complain(EXIT_FAILED, "cannot write %s: %s", output->path ? output->path : "the output",
                 strerror(errno ? errno : EIO));
    return false;
}

static mode_t usual_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_beside(dg_pool *pool, cli_output *output, mode_t mode)
{
    char *temporary = dg_format(pool, "%s.XXXXXX", output->path);
    const int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return refuse(output);
    output->temporary = temporary;
    output->stream = fchmod(descriptor, mode) == 0 ? fdopen(descriptor, "w") : NULL;
    if (output->stream)
        return true;
    refuse(output);
    close(descriptor);
    unlink(temporary);
    return false;
}

/* Devices and pipes are written in place, and a link is followed rather than replaced. */
bool cli_open(dg_pool *pool, cli_output *output, const char *path)
{
    struct stat status;
    char real[PATH_MAX];
    *output = (cli_output){.stream = stdout};
    if (!path || dg_same(path, "-"))
        return true;
    output->path = path;
    if (stat(path, &status) != 0)
        return open_beside(pool, output, usual_mode());
    if (!S_ISREG(status.st_mode) || dg_starts_with(path, "/dev/")) {
        output->stream = fopen(path, "a");
        return output->stream || refuse(output);
    }
    if (access(path, W_OK) != 0 || !realpath(path, real))
        return refuse(output);
    output->path = dg_copy(pool, real);
    return open_beside(pool, output, status.st_mode & 0777);
}

bool cli_close(cli_output *output)
{
    bool written = fflush(output->stream) == 0 && !ferror(output->stream);
    if (output->stream != stdout)
        written = fclose(output->stream) == 0 && written;
    if (written && (!output->temporary || rename(output->temporary, output->path) == 0))
        return true;
    refuse(output);
    if (output->temporary)
        unlink(output->temporary);
    return false;
}

void cli_discard(cli_output *output)
{
    if (output->stream != stdout)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
}
