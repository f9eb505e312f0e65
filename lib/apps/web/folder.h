/* The scene's folder: the only place where the page can name a file, or have one written. */
#ifndef DG_APPS_WEB_FOLDER_H
#define DG_APPS_WEB_FOLDER_H

#include "apps/web/json.h"
#include "base/errors.h"

/* Lists of extensions, ending in NULL. */
extern const char *const web_yaml_endings[], *const web_terrain_endings[];

typedef struct web_file {
    const char *path;
    web_bytes content;
} web_file;

typedef DG_LIST_OF(web_file) web_files;

/* False and an error unless it is a plain name, not hidden, with one of the endings. */
bool web_check_name(const char *name, const char *const *endings, dg_errors *errors);
/* Whether anything has that name, even a link to nothing. */
bool web_is_taken(const char *path);
/* They are spelled alike, or lead to one file. */
bool web_same_file(const char *a, const char *b);
/* None takes its place until all are written; a link is never followed. */
bool web_write_files(dg_pool *pool, const web_files *files, bool overwrite, dg_errors *errors);
/* `folder` is empty or ends in '/'. */
json_t *web_list_files(const char *folder, const char *const *endings);

#endif
