#include "base/save.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

#define MAX_ATTEMPTS 1000

static bool write_and_close(int descriptor, const char *bytes, size_t size)
{
    if (descriptor < 0)
        return false;
    while (size) {
        const ssize_t written = write(descriptor, bytes, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            break;
        bytes += written;
        size -= (size_t)written;
    }
    return close(descriptor) == 0 && !size;
}

/* Unlike mkstemp, this leaves the mode to the umask, which threads cannot safely read. */
static int create_beside(const char *path, char *temporary, size_t capacity)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        snprintf(temporary, capacity, "%s.%d.part", path, attempt);
        const int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

/* `old` describes the file that is there, if one is. */
static bool replace(const char *path, const struct stat *old, const void *bytes, size_t size)
{
    char temporary[PATH_MAX + 16];
    const int descriptor = create_beside(path, temporary, sizeof temporary);
    if (descriptor < 0)
        return false;
    if (old)
        (void)fchmod(descriptor, old->st_mode & 0777); /* some file systems have no modes */
    if (write_and_close(descriptor, bytes, size) && rename(temporary, path) == 0)
        return true;
    const int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

static bool save(const char *path, const void *bytes, size_t size)
{
    struct stat status;
    char real[PATH_MAX];
    if (stat(path, &status) != 0)
        return errno == ENOENT && replace(path, NULL, bytes, size);
    if (!S_ISREG(status.st_mode) || dg_starts_with(path, "/dev/std"))
        return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes, size);
    return access(path, W_OK) == 0 && realpath(path, real) && replace(real, &status, bytes, size);
}

bool dg_file_save(const char *path, const void *bytes, size_t size, dg_errors *errors)
{
    return save(path, bytes, size) ||
           DG_FAIL(errors, DG_NOWHERE, "cannot write '%s': %s", path, strerror(errno));
}
