/* The scene's folder: the only place where the page can name a file, or have one written. */
#ifndef DG_WEB_FOLDER_H
#define DG_WEB_FOLDER_H

#include "base/errors.h"
#include "web/json.h"

/* Lists of extensions, ending in NULL. */
extern const char *const web_yaml_endings[], *const web_terrain_endings[];

typedef enum web_written {
    WEB_WRITTEN,
    WEB_EXISTS,
    WEB_NOT_WRITTEN /* with an error */
} web_written;

/* False and an error unless it is a plain name, not hidden, with one of the endings. */
bool web_check_name(const char *name, const char *const *endings, dg_errors *errors);
/* `folder` is empty or ends in '/'. All of it is written or none; a link is never followed. */
web_written web_write_file(dg_pool *pool, const char *folder, const char *name, web_bytes content,
                           bool overwrite, dg_errors *errors);
json_t *web_list_files(const char *folder, const char *const *endings);

#endif
