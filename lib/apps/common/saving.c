#include "apps/common/saving.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "apps/common/signals.h"
#include "apps/common/text.h"

#define MAX_LINKS 40
#define MAX_STEM 100 /* of a temporary's name, which must fit wherever the real one does */

static const char *beside(cli_pool *pool, const char *path, const char *name)
{
    return cli_format(pool, "%.*s%s", (int)(cli_base_name(path) - path), path, name);
}

/* A name for something that a process has open, which a rename would take from under it. */
static bool is_descriptor(const char *path)
{
    return g_pattern_match_simple("/dev/fd/*", path) ||
           g_pattern_match_simple("/proc/*/fd/*", path);
}

/* Unlike realpath, this follows a link to a file that is not there yet. */
static const char *follow_links(cli_pool *pool, const char *path)
{
    for (int i = 0; i < MAX_LINKS && !is_descriptor(path); i++) {
        const char *target = cli_own(pool, g_file_read_link(path, NULL), g_free);
        if (!target)
            break;
        path = g_path_is_absolute(target) ? target : beside(pool, path, target);
    }
    return path;
}

bool cli_is_stream(const char *path)
{
    g_autoptr(cli_pool) pool = cli_pool_new();
    struct stat status;
    return (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) ||
           is_descriptor(follow_links(pool, path));
}

/* A folder above it may be closed to this user, and it then stays as it was spelled. */
static const char *with_real_folder(cli_pool *pool, const char *path)
{
    const char *folder = cli_own(pool, realpath(beside(pool, path, "."), NULL), free);
    return folder ? cli_format(pool, "%s/%s", folder[1] ? folder : "", cli_base_name(path)) : path;
}

/* It takes the owner and the mode of the file that it replaces, as far as this user may. */
static int open_temporary(cli_pool *pool, cli_saving *saving)
{
    struct stat old;
    const bool exists = (saving->mode == CLI_SAVE_THROUGH ? stat : lstat)(saving->path, &old) == 0;
    const bool replaces = exists && S_ISREG(old.st_mode) && saving->mode != CLI_SAVE_NEW;
    if (exists ? replaces && access(saving->path, W_OK) != 0 : errno != ENOENT)
        return -1;
    const char *name = cli_base_name(saving->path), *end;
    g_utf8_validate_len(name, strnlen(name, MAX_STEM), &end); /* so as not to halve a character */
    char *temporary = cli_format(pool, "%.*s.XXXXXX.part", (int)(end - saving->path), saving->path);
    const int mode = replaces ? (int)old.st_mode & 0777 : 0666;
    const int file = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, mode);
    if (file < 0)
        return -1;
    cli_guard(saving->temporary = temporary);
    if (replaces && fchown(file, old.st_uid, old.st_gid) != 0)
        (void)!fchown(file, (uid_t)-1, old.st_gid);
    if (replaces)
        (void)fchmod(file, (mode_t)mode);
    return file;
}

cli_saving *cli_save_begin(cli_pool *pool, const char *path, cli_save_mode mode)
{
    cli_saving *saving = CLI_NEW(pool, cli_saving, 1);
    const bool through = mode == CLI_SAVE_THROUGH;
    saving->mode = mode;
    saving->path = with_real_folder(pool, through ? follow_links(pool, path) : path);
    const int file = through && (!*path || cli_is_stream(path))
                         ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC)
                         : open_temporary(pool, saving);
    if (file < 0)
        return NULL;
    saving->stream = cli_allocated(fdopen(file, "w"));
    return CLI_OWN(pool, saving, cli_save_abandon);
}

bool cli_flush(FILE *stream)
{
    errno = errno ? errno : EIO; /* stays, if it was an earlier write that failed */
    return fflush(stream) == 0 && !ferror(stream);
}

/* Some file systems report a full disk only now, and some cannot sync. */
static bool sync_file(int file)
{
    return fsync(file) == 0 || errno == EINVAL || errno == ENOSYS || errno == ENOTSUP;
}

/* Only link refuses a name that is taken. Where there are no hard links, a look must do. */
static bool take_place(const cli_saving *saving)
{
    struct stat status;
    if (saving->mode == CLI_SAVE_NEW && link(saving->temporary, saving->path) == 0)
        return true;
    if (saving->mode == CLI_SAVE_NEW && lstat(saving->path, &status) == 0) {
        errno = EEXIST;
        return false;
    }
    return rename(saving->temporary, saving->path) == 0;
}

/* So that the new name survives a power cut. The file is in place whatever comes of this. */
static void sync_folder(const char *path)
{
    g_autofree char *name = g_path_get_dirname(path);
    const int folder = open(name, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
}

bool cli_save_commit(cli_saving *saving)
{
    const bool in_place = !saving->temporary;
    const bool saved =
        cli_flush(saving->stream) && (in_place || sync_file(fileno(saving->stream))) &&
        fclose(g_steal_pointer(&saving->stream)) == 0 && (in_place || take_place(saving));
    if (saved && !in_place)
        sync_folder(saving->path);
    cli_save_abandon(saving);
    return saved;
}

void cli_save_abandon(cli_saving *saving)
{
    const int cause = errno;
    if (saving->stream)
        fclose(g_steal_pointer(&saving->stream));
    if (saving->temporary)
        unlink(saving->temporary);
    cli_unguard(saving->temporary);
    saving->temporary = NULL;
    errno = cause;
}
