#include "web/watch.h"

#include <sys/stat.h>

#include "base/text.h"

static json_t *stamp_of(const char *path)
{
    struct stat s;
    if (stat(path, &s) != 0)
        return json_null();
    return json_pack("[IIII]", (json_int_t)s.st_mtim.tv_sec, (json_int_t)s.st_mtim.tv_nsec,
                     (json_int_t)s.st_size, (json_int_t)s.st_ino);
}

void web_watch_file(web_watch *watch, const char *path)
{
    json_object_set_new_nocheck(watch->stamps, path, stamp_of(path));
}

web_change web_watch_look(web_watch *watch, const char *scene)
{
    bool quiet = true;
    for (void *at = json_object_iter(watch->stamps); at;
         at = json_object_iter_next(watch->stamps, at)) {
        const char *path = json_object_iter_key(at);
        json_t *stamp = stamp_of(path);
        if (!json_equal(stamp, json_object_iter_value(at))) {
            const web_change change = dg_same(path, scene)             ? WEB_SCENE_CHANGED
                                      : dg_has_extension(path, ".lua") ? WEB_SCRIPTS_CHANGED
                                                                       : WEB_FILES_CHANGED;
            watch->pending = change > watch->pending ? change : watch->pending;
            quiet = false;
        }
        json_object_iter_set_new(watch->stamps, at, stamp);
    }
    const web_change settled = quiet ? watch->pending : WEB_UNCHANGED;
    watch->pending = quiet ? WEB_UNCHANGED : watch->pending;
    return settled;
}
