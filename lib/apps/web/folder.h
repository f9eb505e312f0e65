/* The scene's folder: the only place where the page can name a file, or have one written. */
#ifndef DG_APPS_WEB_FOLDER_H
#define DG_APPS_WEB_FOLDER_H

#include "apps/web/json.h"

/* Lists of extensions, ending in NULL. */
extern const char *const web_yaml_endings[], *const web_terrain_endings[];

typedef struct web_file {
    const char *path;
    web_bytes content;
} web_file;

/* The one that was asked for by name, and perhaps one that goes with it. */
typedef struct web_files {
    web_file items[2];
    size_t count;
} web_files;

/* False and an error unless it is a plain name, not hidden, with one of the endings. */
bool web_check_name(const char *name, const char *const *endings, dg_errors *errors);
/* Whether anything has that name, even a link to nothing. */
bool web_is_taken(const char *path);
/* They are spelled alike, or lead to one file. */
bool web_same_file(const char *a, const char *b);
/* In UTF-8, from any encoding that a scene may have. NULL unless it can be read, and is text. */
const char *web_read_text(cli_pool *pool, const char *path);
/* None takes its place until all are written; a link is never followed. */
bool web_write_files(cli_pool *pool, const web_files *files, bool overwrite, dg_errors *errors);
/* `folder` is empty or ends in '/'. */
json_t *web_list_files(const char *folder, const char *const *endings);

#endif
