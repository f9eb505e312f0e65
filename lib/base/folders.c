#include "base/folders.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/text.h"

const char *dg_folder_as_built(dg_folder which)
{
    static const char *const folders[] = {[DG_COMMAND_FOLDER] = DG_COMMAND_DIRECTORY,
                                          [DG_LIBRARY_FOLDER] = DG_LIBRARY_DIRECTORY,
                                          [DG_MODULE_FOLDER] = DG_MODULE_DIRECTORY,
                                          [DG_DATA_FOLDER] = DG_DATA_DIRECTORY};
    return folders[which];
}

/* Moves to the next name in a path, and returns its length. */
static size_t next_name(const char **path)
{
    *path += strspn(*path, "/");
    return strcspn(*path, "/");
}

bool dg_folder_find(dg_folder wanted, dg_folder known, const char *path, char found[PATH_MAX])
{
    const char *from = dg_folder_as_built(known), *to = dg_folder_as_built(wanted);
    size_t length;
    while ((length = next_name(&from)) && length == next_name(&to) && !strncmp(from, to, length))
        from += length, to += length;

    char route[PATH_MAX];
    dg_writer writer = {route, sizeof route, 0};
    dg_write(&writer, "%s", path);
    for (; (length = next_name(&from)); from += length)
        dg_write(&writer, "/..");
    dg_write(&writer, "/%s", to);
    struct stat status;
    return writer.length < sizeof route && realpath(route, found) && stat(found, &status) == 0 &&
           S_ISDIR(status.st_mode);
}
