#include "formats/file/save.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/file/files.h"

#define MAX_ATTEMPTS 1000
#define MAX_LINKS 40
#define MAX_STEM 100 /* of a temporary's name, which must fit wherever the real one does */

struct dg_saving {
    dg_saving_info info;
    dg_save_mode mode;
    char path[PATH_MAX], temporary[PATH_MAX];
};

static bool failed(int cause)
{
    errno = cause;
    return false;
}

/* Writes a path in the same folder as `path`. */
static bool put_beside(char *to, const char *path, const char *name)
{
    return snprintf(to, PATH_MAX, "%.*s%s", (int)(dg_base_name(path) - path), path, name) <
               PATH_MAX ||
           failed(ENAMETOOLONG);
}

/* A name for something that a process has open, which a rename would take from under it. */
static bool is_descriptor(const char *path)
{
    return dg_starts_with(path, "/dev/fd/") ||
           (dg_starts_with(path, "/proc/") && strstr(path, "/fd/"));
}

/* Unlike realpath, this follows a link to a file that is not there yet. */
static bool follow_links(char *path)
{
    char target[PATH_MAX], next[PATH_MAX];
    for (int i = 0; i < MAX_LINKS; i++) {
        const ssize_t length = is_descriptor(path) ? -1 : readlink(path, target, sizeof target - 1);
        if (length < 0)
            return true;
        target[length] = '\0';
        if (!put_beside(next, *target == '/' ? "" : path, target))
            return false;
        memcpy(path, next, strlen(next) + 1);
    }
    return failed(ELOOP);
}

static bool is_stream(const char *path)
{
    struct stat status;
    char end[PATH_MAX];
    return (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) ||
           (put_beside(end, "", path) && follow_links(end) && is_descriptor(end));
}

/* The folder is made absolute, so that two spellings of one place compare equal. */
static bool find_place(dg_saving *saving, const char *path)
{
    char end[PATH_MAX], folder[PATH_MAX], real[PATH_MAX];
    if (!*path)
        return failed(ENOENT);
    if (!put_beside(end, "", path) || (saving->mode == DG_SAVE_THROUGH && !follow_links(end)) ||
        !put_beside(folder, end, "."))
        return false;
    if (!realpath(folder, real)) /* a folder above it may be closed to this user */
        return put_beside(saving->path, "", end);
    return snprintf(saving->path, PATH_MAX, "%s/%s", real[1] ? real : "", dg_base_name(end)) <
               PATH_MAX ||
           failed(ENAMETOOLONG);
}

/* Unlike mkstemp, this leaves the mode to the umask, which threads cannot safely read. */
static int create_temporary(dg_saving *saving, mode_t mode)
{
    const char *own = dg_base_name(saving->path);
    int stem = (int)strnlen(own, MAX_STEM);
    while (stem && (own[stem] & 0xc0) == 0x80) /* some file systems refuse half a character */
        stem--;
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        char name[MAX_STEM + 48];
        snprintf(name, sizeof name, "%.*s.%ld-%d.part", stem, own, (long)getpid(), attempt);
        if (!put_beside(saving->temporary, saving->path, name))
            break;
        const int file = open(saving->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0)
            saving->info.temporary = saving->temporary;
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

/* As far as the user and the file system allow. */
static bool inherit(int file, const struct stat *old)
{
    const bool owned =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    return fchmod(file, old->st_mode & 0777) == 0 && owned;
}

static int open_beside(dg_saving *saving, const char *path)
{
    struct stat old;
    if (!find_place(saving, path))
        return -1;
    const bool exists = lstat(saving->path, &old) == 0;
    if (!exists && errno != ENOENT)
        return -1;
    const bool replaces = exists && S_ISREG(old.st_mode) && saving->mode != DG_SAVE_NEW;
    if (replaces && access(saving->path, W_OK) != 0)
        return -1;
    const int file = create_temporary(saving, replaces ? old.st_mode & 0777 : 0666);
    if (file >= 0 && replaces)
        (void)inherit(file, &old);
    return file;
}

dg_status dg_saving_begin(const char *path, dg_save_mode mode, dg_saving **saving)
{
    if (!path || !saving)
        return DG_MISUSE;
    dg_saving *s = *saving = calloc(1, sizeof *s);
    if (!s)
        return DG_NO_MEMORY;
    s->mode = mode;
    const bool in_place = mode == DG_SAVE_THROUGH && is_stream(path);
    const int file = in_place ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : open_beside(s, path);
    s->info.path = s->path;
    if (in_place)
        put_beside(s->path, "", path);
    if (file >= 0 && (s->info.stream = fdopen(file, "w")))
        return DG_OK;
    if (file >= 0)
        close(file);
    dg_saving_destroy(s);
    *saving = NULL;
    return file >= 0 ? DG_NO_MEMORY : DG_FAILED;
}

/* If it was an earlier write that failed, errno is left as that set it. */
static bool flush(FILE *stream)
{
    const int earlier = errno;
    return fflush(stream) == 0 && (!ferror(stream) || failed(earlier ? earlier : EIO));
}

/* Some file systems report a full disk only now, and some cannot sync. */
static bool sync_file(int file)
{
    return fsync(file) == 0 || errno == EINVAL || errno == ENOSYS || errno == ENOTSUP;
}

/* So that the new name survives a power cut. The file is in place whatever comes of this. */
static void sync_folder(const char *path)
{
    char name[PATH_MAX];
    const int folder = put_beside(name, path, ".") ? open(name, O_RDONLY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        (void)fsync(folder);
        close(folder);
    }
}

/* Only link refuses a name that is taken. Where there are no hard links, a look must do. */
static bool put_in_place(const dg_saving *saving)
{
    struct stat status;
    if (saving->mode == DG_SAVE_NEW && link(saving->temporary, saving->path) == 0) {
        unlink(saving->temporary);
        return true;
    }
    if (saving->mode == DG_SAVE_NEW && lstat(saving->path, &status) == 0)
        return failed(EEXIST);
    return rename(saving->temporary, saving->path) == 0;
}

dg_status dg_saving_commit(dg_saving *saving, const char *instead)
{
    if (!saving || !saving->info.stream)
        return DG_MISUSE;
    FILE *stream = saving->info.stream;
    const bool is_beside = saving->info.temporary;
    if (!flush(stream) || (is_beside && !sync_file(fileno(stream))) ||
        (instead && !put_beside(saving->path, "", instead)))
        return DG_FAILED;
    saving->info.stream = NULL;
    if (fclose(stream) != 0 || (is_beside && !put_in_place(saving)))
        return DG_FAILED;
    saving->info.temporary = NULL;
    if (is_beside)
        sync_folder(saving->path);
    return DG_OK;
}

void dg_saving_destroy(dg_saving *saving)
{
    const int cause = errno;
    if (saving && saving->info.stream)
        fclose(saving->info.stream);
    if (saving && saving->info.temporary)
        unlink(saving->temporary);
    free(saving);
    errno = cause;
}

const dg_saving_info *dg_saving_describe(const dg_saving *saving)
{
    return saving ? &saving->info : NULL;
}

static bool save(const char *path, const void *bytes, size_t size)
{
    dg_saving *saving = NULL;
    if (dg_saving_begin(path, DG_SAVE_THROUGH, &saving) != DG_OK)
        return false;
    fwrite(bytes, 1, size, saving->info.stream);
    const bool saved = dg_saving_commit(saving, NULL) == DG_OK;
    dg_saving_destroy(saving);
    return saved;
}

/* Takes a signal that the write raised on this thread, unless the host blocks it for itself. */
static void swallow(int number, const sigset_t *blocked)
{
    sigset_t pending, one;
    sigemptyset(&one);
    sigaddset(&one, number);
    if (!sigismember(blocked, number) && sigpending(&pending) == 0 && sigismember(&pending, number))
        sigwait(&one, &number);
}

bool dg_file_save(const char *path, const void *bytes, size_t size, dg_errors *errors)
{
    sigset_t fatal, blocked;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &fatal, &blocked);
    const bool saved = save(path, bytes, size);
    const int cause = errno;
    if (!saved && (cause == EPIPE || cause == EFBIG))
        swallow(cause == EPIPE ? SIGPIPE : SIGXFSZ, &blocked);
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    return saved || DG_FAIL(errors, DG_NOWHERE, "cannot write '%s': %s", path, strerror(cause));
}
