#include "apps/web/folder.h"

#include <errno.h>
#include <sys/stat.h>

#include "apps/common/messages.h"
#include "apps/common/output.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_NAME 200
#define MAX_TEXT (64 << 20) /* bytes, as for any scene */

const char *const web_yaml_endings[] = {".yaml", ".yml", NULL};
const char *const web_terrain_endings[] = {".bin", ".asc", ".tif", ".tiff", ".png", ".obj", NULL};

bool web_check_name(const char *name, const char *const *endings, dg_errors *errors)
{
    bool plain = *name != '.' && strlen(name) <= MAX_NAME && !strpbrk(name, "/\\");
    for (const char *c = name; *c; c++)
        plain &= (unsigned char)*c >= ' ';
    if (!plain)
        return cli_fail(errors, "'%.*s' is not the plain name of a file in the scene's folder",
                        MAX_NAME, name);
    g_autoptr(GString) expected = g_string_new("");
    for (const char *const *ending = endings; *ending; ending++) {
        if (cli_has_extension(name, *ending))
            return true;
        g_string_append_printf(expected, "%s%s",
                               ending == endings ? ""
                               : ending[1]       ? ", "
                                                 : " or ",
                               *ending);
    }
    return cli_fail(errors, "got '%s'; expected a name that ends in %s", name, expected->str);
}

bool web_is_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool web_same_file(const char *a, const char *b)
{
    struct stat one, other;
    return g_str_equal(a, b) || (stat(a, &one) == 0 && stat(b, &other) == 0 &&
                                 one.st_dev == other.st_dev && one.st_ino == other.st_ino);
}

const char *web_read_text(cli_pool *pool, const char *path)
{
    struct stat status;
    char *text = NULL;
    size_t size = 0;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MAX_TEXT ||
        !g_file_get_contents(path, &text, &size, NULL))
        return NULL;
    cli_own(pool, text, g_free);
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))
        text = cli_own(pool, g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL),
                       g_free);
    if (!text || strlen(text) != size)
        return NULL;
    return cli_utf8(pool,
                    text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
}

static bool cannot_write(const web_file *file, dg_errors *errors)
{
    return cli_fail(errors, "cannot write %s: %s", file->path, strerror(errno));
}

bool web_write_files(cli_pool *pool, const web_files *files, bool overwrite, dg_errors *errors)
{
    dg_saving *savings[G_N_ELEMENTS(files->items)] = {NULL};
    for (size_t i = 0; i < files->count; i++) {
        const web_file *file = &files->items[i];
        const dg_save_mode mode = overwrite || i ? DG_SAVE_OVER : DG_SAVE_NEW;
        if (dg_saving_begin(file->path, mode, &savings[i]) != DG_OK)
            return cannot_write(file, errors);
        FILE *stream = dg_saving_describe(CLI_OWN(pool, savings[i], dg_saving_destroy))->stream;
        fwrite(file->content.bytes, 1, file->content.size, stream);
        if (!cli_flush(stream))
            return cannot_write(file, errors);
    }
    for (size_t i = 0; i < files->count; i++)
        if (dg_saving_commit(savings[i], NULL) != DG_OK)
            return cannot_write(&files->items[i], errors);
    return true;
}

json_t *web_list_files(const char *folder, const char *const *endings)
{
    json_t *names = json_array();
    g_autoptr(GDir) listing = g_dir_open(*folder ? folder : ".", 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (web_check_name(name, endings, NULL))
            json_array_append_new(names, json_string(name));
    return names;
}
