#include "apps/web/folder.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "formats/file/save.h"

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

bool web_is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool web_same_file(const char *a, const char *b)
{
    struct stat one, other;
    return dg_same(a, b) || (stat(a, &one) == 0 && stat(b, &other) == 0 &&
                             one.st_dev == other.st_dev && one.st_ino == other.st_ino);
}

static void abandon(void *saving)
{
    dg_save_abandon(saving);
}

static bool cannot_write(const web_file *file, dg_errors *errors)
{
    return DG_FAIL(errors, DG_NOWHERE, "cannot write %s: %s", file->path, strerror(errno));
}

/* Only the first is the one that was asked for by name; the others go with it. */
bool web_write_files(dg_pool *pool, const web_files *files, bool overwrite, dg_errors *errors)
{
    dg_saving *savings = DG_NEW(pool, dg_saving, files->count);
    for (size_t i = 0; i < files->count; i++) {
        const web_file *file = &files->items[i];
        *dg_pool_adopt(pool, abandon) = &savings[i];
        if (!dg_save_begin(&savings[i], file->path, overwrite || i ? DG_SAVE_OVER : DG_SAVE_NEW))
            return cannot_write(file, errors);
        fwrite(file->content.bytes, 1, file->content.size, savings[i].stream);
        if (!dg_flush(savings[i].stream))
            return cannot_write(file, errors);
    }
    for (size_t i = 0; i < files->count; i++)
        if (!dg_save_commit(&savings[i]))
            return cannot_write(&files->items[i], errors);
    return true;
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
