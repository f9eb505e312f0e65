/* What an FMU calls its files. It holds no absolute path, which would tell of its author's machine.
 */
#include "apps/fmi/export.h"
#include "apps/fmi/manifest.h"

static size_t folder_length(const char *path)
{
    return (size_t)(dg_base_name(path) - path);
}

/* `path` is within the folder of `file`. An absolute folder is called after its first file. */
static const char *within_folder(const fmu_export *export, const cli_recorded *file,
                                 const char *path)
{
    const size_t length = folder_length(file->path);
    const cli_recorded *first = export->files->files;
    while (folder_length(first->path) != length || strncmp(first->path, file->path, length) != 0)
        first++;
    return dg_format(export->pool, "folder-%td/%s", first - export->files->files + 1,
                     path + length);
}

const char *fmu_path_of(const fmu_export *export, const cli_recorded *file)
{
    return *file->path == '/' ? within_folder(export, file, file->path) : file->path;
}

static bool ends_another(const cli_recording *files, const char *path, const char *end)
{
    for (size_t i = 0; i < files->count; i++) {
        const char *other = files->files[i].path;
        if (*other == '/' && strlen(other) >= strlen(end) && !dg_same(other, path) &&
            dg_same(other + strlen(other) - strlen(end), end))
            return true;
    }
    return false;
}

/* As little of an absolute path's end as tells it from the others. */
static const char *shorten(const fmu_export *export, const char *path)
{
    const char *end = strrchr(path, '/');
    while (end > path && (*end != '/' || ends_another(export->files, path, end)))
        end--;
    return dg_format(export->pool, FMU_ELSEWHERE "%s", end);
}

/* The recording does not tell which file named this one, so it may be any that came before. */
dg_words fmu_places_of(const fmu_export *export, const cli_recorded *file)
{
    dg_words places = {0};
    dg_map folders = {0};
    if (*file->sought != '/' || dg_same(file->sought, file->path))
        *DG_PUSH(export->pool, places) =
            *file->sought == '/' ? shorten(export, file->path) : file->sought;
    for (const cli_recorded *by = export->files->files; by < file; by++) {
        const size_t length = folder_length(by->path);
        if (*by->path != '/' || strncmp(by->path, file->sought, length) != 0)
            continue;
        const char *folder = dg_copy_part(export->pool, by->path, length);
        if (!dg_map_get(&folders, folder))
            *DG_PUSH(export->pool, places) = within_folder(export, by, file->sought);
        dg_map_put(export->pool, &folders, folder, &folders);
    }
    return places;
}

const char *fmu_setting_of(const fmu_export *export, const char *value)
{
    const char *name = dg_trimmed(export->pool, value, strlen(value));
    for (size_t i = 0; i < export->files->count && *name == '/'; i++) {
        const char *path = export->files->files[i].path;
        const size_t length = strlen(path);
        if (dg_starts_with(name, path) && (!name[length] || name[length] == '#'))
            return dg_format(export->pool, "%s%s", shorten(export, path), name + length);
    }
    return value;
}
