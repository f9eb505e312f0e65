#include "apps/web/watch.h"

#include <sys/stat.h>

#include "apps/web/folder.h"

/* The time of its status, unlike that of its content, also shows a move there and back. */
static json_t *stamp_of(const char *path)
{
    struct stat s;
    if (stat(path, &s) != 0 || S_ISDIR(s.st_mode))
        return json_null();
    return json_pack("[IIII]", (json_int_t)s.st_ctim.tv_sec, (json_int_t)s.st_ctim.tv_nsec,
                     (json_int_t)s.st_size, (json_int_t)s.st_ino);
}

static bool has_stamp(const char *path, const json_t *stamp)
{
    json_t *now = stamp_of(path);
    const bool same = json_equal(now, stamp);
    json_decref(now);
    return same;
}

static bool refuse(dg_errors *errors, const char *path, const char *why)
{
    dg_errors_add(errors, path, 0, why);
    return false;
}

void web_watch_seek(web_watch *watch, const char *path)
{
    if (!json_object_get(watch->sought, path))
        json_object_set_new_nocheck(watch->sought, path, stamp_of(path));
    if (!json_object_get(watch->watched, path))
        json_object_set_nocheck(watch->watched, path, json_object_get(watch->sought, path));
}

const char *web_watch_first_found(const web_watch *watch)
{
    const char *path;
    json_t *stamp;
    json_object_foreach (watch->sought, path, stamp)
        if (!json_is_null(stamp))
            return path;
    return "";
}

bool web_watch_check_steady(const web_watch *watch, dg_errors *errors)
{
    const char *path;
    json_t *stamp;
    json_object_foreach (watch->sought, path, stamp)
        if (!has_stamp(path, stamp))
            return refuse(errors, path, "it changed while it was being read");
    return true;
}

bool web_watch_check_present(const web_watch *watch, dg_errors *errors)
{
    const char *path;
    json_t *stamp;
    json_object_foreach (watch->sought, path, stamp)
        if (json_is_null(stamp) && json_is_array(json_object_get(watch->used, path)))
            return refuse(errors, path, "the file has gone; nothing is loaded in its place");
    return true;
}

web_change web_watch_compare(const web_watch *watch, const char *except)
{
    web_change change = WEB_UNCHANGED;
    const char *path;
    json_t *stamp;
    json_object_foreach (watch->sought, path, stamp) {
        const json_t *old = json_object_get(watch->used, path);
        if (json_equal(stamp, old) || g_str_equal(path, except))
            continue;
        /* One that was not sought before is a module that a script has begun to require. */
        if (!cli_has_extension(path, ".lua") ||
            (old && (!json_is_array(stamp) || !json_is_array(old))))
            return WEB_FILES_CHANGED;
        change = WEB_SCRIPTS_CHANGED;
    }
    return change;
}

void web_watch_commit(web_watch *watch)
{
    json_object_clear(watch->used);
    json_object_clear(watch->watched);
    json_object_update(watch->used, watch->sought);
    json_object_update(watch->watched, watch->sought);
}

void web_watch_accept(web_watch *watch, const char *path)
{
    json_object_set_new_nocheck(watch->used, path, stamp_of(path));
    json_object_set_nocheck(watch->watched, path, json_object_get(watch->used, path));
}

bool web_watch_uses(const web_watch *watch, const char *path)
{
    const char *used;
    json_t *unused;
    json_object_foreach (watch->used, used, unused)
        if (web_same_file(used, path))
            return true;
    return false;
}

bool web_watch_look(web_watch *watch)
{
    bool quiet = true;
    for (void *at = json_object_iter(watch->watched); at;
         at = json_object_iter_next(watch->watched, at)) {
        json_t *stamp = stamp_of(json_object_iter_key(at));
        quiet &= json_equal(stamp, json_object_iter_value(at));
        json_object_iter_set_new(watch->watched, at, stamp);
    }
    const bool settled = quiet && watch->pending;
    watch->pending = !quiet;
    return settled;
}
