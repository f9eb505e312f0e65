#include "web/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_NAME 200

const char *const web_yaml_endings[] = {".yaml", ".yml", NULL};
const char *const web_terrain_endings[] = {".bin", ".asc", ".tif", ".tiff", ".png", ".obj", NULL};

bool web_check_name(const char *name, const char *const *endings, dg_errors *errors)
{
    bool plain = *name != '.' && strlen(name) <= MAX_NAME && !strpbrk(name, "/\\");
    for (const char *c = name; *c; c++)
        plain &= (unsigned char)*c >= ' ';
    if (!plain)
        return DG_FAIL(errors, DG_NOWHERE,
                       "'%.*s' is not the plain name of a file in the scene's folder", MAX_NAME,
                       name);
    char expected[80] = "";
    dg_writer writer = {expected, sizeof expected, 0};
    for (const char *const *ending = endings; *ending; ending++) {
        if (dg_has_extension(name, *ending))
            return true;
        dg_write(&writer, "%s%s", ending == endings ? "" : ending[1] ? ", " : " or ", *ending);
    }
    return DG_FAIL(errors, DG_NOWHERE, "got '%s'; expected a name that ends in %s", name, expected);
}

/* With the permissions of `like`, if that is a file. */
static bool write_new(const char *path, web_bytes content, const char *like)
{
    struct stat old;
    FILE *stream = fopen(path, "wbx");
    if (!stream)
        return false;
    const bool has_mode = lstat(like, &old) != 0 || !S_ISREG(old.st_mode) ||
                          fchmod(fileno(stream), old.st_mode & 0777) == 0;
    const bool whole = fwrite(content.bytes, 1, content.size, stream) == content.size;
    return fclose(stream) == 0 && whole && has_mode;
}

/* Takes a name that is free, even of a link that leads nowhere. */
static bool claim(const char *path)
{
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    return descriptor >= 0 && close(descriptor) == 0;
}

web_written web_write_file(dg_pool *pool, const char *folder, const char *name, web_bytes content,
                           bool overwrite, dg_errors *errors)
{
    const char *path = dg_format(pool, "%s%s", folder, name);
    const char *temporary = dg_format(pool, "%s.%s.%ld", folder, name, (long)getpid());
    const bool ready = write_new(temporary, content, path);
    if (ready && (overwrite || claim(path)) && rename(temporary, path) == 0)
        return WEB_WRITTEN;
    const int cause = errno;
    unlink(temporary);
    if (ready && !overwrite && cause == EEXIST)
        return WEB_EXISTS;
    dg_report(errors, DG_NOWHERE, "cannot write %s: %s", path, strerror(cause));
    return WEB_NOT_WRITTEN;
}

json_t *web_list_files(const char *folder, const char *const *endings)
{
    json_t *names = json_array();
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing)
        return names;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (web_check_name(entry->d_name, endings, NULL))
            json_array_append_new(names, json_string(entry->d_name));
    closedir(listing);
    return names;
}
