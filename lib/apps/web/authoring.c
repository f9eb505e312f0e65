/* Changing the ground, and copying in a terrain. */
#include <unistd.h>

#include "apps/web/draft.h"
#include "apps/web/layout.h"
#include "apps/web/requests.h"
#include "formats/file/files.h"

/* A terrain that does not hold the start is entered at its middle. */
static bool find_footing(const web_request *r, web_version version, web_start *at)
{
    dg_ground *ground = web_load_ground(&r->session->loader, r->pool, version, r->errors);
    if (!ground)
        return false;
    const dg_ground_info *info = dg_ground_describe(ground);
    if (info->bounded && !(at->x > info->min[0] && at->x < info->max[0] && at->y > info->min[1] &&
                           at->y < info->max[1])) {
        at->x = (info->min[0] + info->max[0]) / 2;
        at->y = (info->min[1] + info->max[1]) / 2;
    }
    dg_ground_destroy(ground);
    return true;
}

static bool plan_ground(const web_request *r, json_t *road, web_start at, web_version *version)
{
    version->layout = web_layout_of(r->pool, road, version->layout, r->errors);
    if (!version->layout || !find_footing(r, *version, &at))
        return false;
    web_line_up(version->layout, r->session->stage->scene, at);
    return true;
}

/* Without a road, it goes back to the ground of the scene's file. */
json_t *web_change_ground(const web_request *r)
{
    web_session *s = r->session;
    json_t *road = NULL;
    web_start at = {0};
    if (!web_unpack(r, "{s?o s?F s?F s?F s?F}", "road", &road, "x", &at.x, "y", &at.y, "yaw",
                    &at.yaw, "speed", &at.speed))
        return NULL;
    web_version version = web_session_version(s, r->pool, r->errors);
    version.layout = road ? version.layout : NULL;
    if (!version.text || (road && !plan_ground(r, road, at, &version)) ||
        !web_session_restart(s, r->pool, version, r->errors))
        return NULL;
    s->paused = false;
    return json_object();
}

/* ---- Terrain files ---- */

json_t *web_list_terrains(const web_request *r)
{
    return json_pack("{so}", "names", web_list_files(r->session->folder, web_terrain_endings));
}

static bool reads_with(const web_request *r, const web_files *files, const char *name,
                       const char *keys, dg_errors *errors)
{
    const char *text =
        dg_format(r->pool, "road: {terrain: %s, %s}",
                  web_yaml_of(r->pool, web_keep(r->pool, web_text(r->pool, name))), keys);
    dg_ground *ground = web_load_ground(&r->session->loader, r->pool,
                                        (web_version){.text = text, .files = files}, errors);
    const bool read = ground != NULL;
    dg_ground_destroy(ground);
    return read;
}

/* A terrain may need keys beside it, which the scene has yet to give. */
static bool check_readable(const web_request *r, const web_files *files, const char *name)
{
    static const char extent[] = "size: [100, 100], height: [0, 1]";
    if (dg_has_extension(name, ".png"))
        return reads_with(r, files, name, extent, r->errors);
    const char *keys = dg_has_extension(name, ".obj")                                      ? "up: y"
                       : dg_has_extension(name, ".tif") || dg_has_extension(name, ".tiff") ? extent
                                                                                           : NULL;
    return (keys && reads_with(r, files, name, keys, NULL)) ||
           reads_with(r, files, name, "", r->errors);
}

/* One that the scene stands on must also do for that. */
static bool check_terrain(const web_request *r, const web_files *files, const char *name)
{
    web_session *s = r->session;
    if (!web_watch_uses(&s->loader.watch, files->items[0].path))
        return check_readable(r, files, name);
    json_object_clear(s->loader.watch.sought);
    return web_rehearse(&s->loader, r->pool,
                        (web_version){s->text, s->layout, s->stage->edits, files}, r->errors);
}

/* The body ends with the .prj of an .asc, if `projection` gives that a length. */
json_t *web_upload_terrain(const web_request *r)
{
    const char *name = NULL;
    json_int_t length = 0;
    if (!web_unpack(r, "{ss sI}", "name", &name, "projection", &length) ||
        !web_check_name(name, web_terrain_endings, r->errors))
        return NULL;
    const bool is_grid = dg_has_extension(name, ".asc");
    if ((size_t)length >= r->body.size || (length && !is_grid)) {
        dg_report(r->errors, DG_NOWHERE,
                  is_grid || !length ? "the terrain file is empty" : "only an .asc has a .prj");
        return NULL;
    }
    const web_bytes terrain = {r->body.bytes, r->body.size - (size_t)length};
    const char *path = dg_format(r->pool, "%s%s", r->session->folder, name);
    const char *beside = dg_format(r->pool, "%.*sprj", (int)(strlen(path) - strlen("asc")), path);
    json_t *notes = web_keep(r->pool, json_array());
    web_files files = {0};
    *DG_PUSH(r->pool, files) = (web_file){path, terrain};
    if (length)
        *DG_PUSH(r->pool, files) =
            (web_file){beside, {terrain.bytes + terrain.size, (size_t)length}};
    if (is_grid && access(beside, F_OK) == 0)
        json_array_append_new(
            notes, json_sprintf(length ? "%s is replaced." : "%s stays, and is read with it.",
                                dg_base_name(beside)));
    if (!check_terrain(r, &files, name)) {
        dg_report(r->errors, DG_NOWHERE, "%s was not copied", name);
        return NULL;
    }
    return web_save_files(r, &files, notes);
}
