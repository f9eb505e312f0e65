#include "web/folder.h"

#include <dirent.h>
#include <errno.h>

#include "base/save.h"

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

web_written web_write_file(dg_pool *pool, const char *folder, const char *name, web_bytes content,
                           bool overwrite, dg_errors *errors)
{
    const char *path = dg_format(pool, "%s%s", folder, name);
    dg_saving saving;
    if (dg_save_begin(&saving, path, overwrite ? DG_SAVE_OVER : DG_SAVE_NEW)) {
        fwrite(content.bytes, 1, content.size, saving.stream);
        if (dg_save_commit(&saving))
            return WEB_WRITTEN;
        if (!overwrite && errno == EEXIST)
            return WEB_EXISTS;
    }
    dg_report(errors, DG_NOWHERE, "cannot write %s: %s", path, strerror(errno));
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
