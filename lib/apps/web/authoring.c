/* The requests that change the ground, and copy in a terrain. */
#include <unistd.h>

#include "apps/web/draft.h"
#include "apps/web/layout.h"
#include "apps/web/request.h"

/* A terrain that does not hold the start is entered at its middle. */
static void find_start(const dg_ground *ground, web_start *at)
{
    const dg_ground_info *info = dg_ground_describe(ground);
    if (info->bounded && !(at->x > info->min[0] && at->x < info->max[0] && at->y > info->min[1] &&
                           at->y < info->max[1])) {
        at->x = (info->min[0] + info->max[0]) / 2;
        at->y = (info->min[1] + info->max[1]) / 2;
    }
}

static bool plan_ground(const web_request *r, json_t *road, web_start at, web_version *version)
{
    version->layout = web_layout_of(r->pool, road, version->layout, r->errors);
    g_autoptr(dg_ground) ground =
        version->layout ? web_load_ground(&r->session->loader, r->pool, *version, r->errors) : NULL;
    if (!ground)
        return false;
    find_start(ground, &at);
    web_line_up(version->layout, r->session->sim->scene, ground, at);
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
        cli_format(r->pool, "road: {terrain: %s, %s}", web_yaml_scalar(r->pool, name), keys);
    g_autoptr(dg_ground) ground = web_load_ground(
        &r->session->loader, r->pool, (web_version){.text = text, .files = files}, errors);
    return ground != NULL;
}

/* A terrain may need keys beside it, which the scene has yet to give. */
static bool check_readable(const web_request *r, const web_files *files, const char *name)
{
    static const char extent[] = "size: [100, 100], height: [0, 1]";
    if (cli_has_extension(name, ".png"))
        return reads_with(r, files, name, extent, r->errors);
    const char *keys = cli_has_extension(name, ".obj") ? "up: y"
                       : cli_has_extension(name, ".tif") || cli_has_extension(name, ".tiff")
                           ? extent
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
    return web_load_version(&s->loader, r->pool,
                            (web_version){s->text, s->layout, s->sim->edits, files}, r->errors);
}

/* The body ends with the .prj of an .asc, if `projection` gives that a length. */
json_t *web_upload_terrain(const web_request *r)
{
    const char *name = NULL;
    json_int_t length = 0;
    if (!web_unpack(r, "{ss sI}", "name", &name, "projection", &length) ||
        !web_check_name(name, web_terrain_endings, r->errors))
        return NULL;
    const bool is_grid = cli_has_extension(name, ".asc");
    if ((size_t)length >= r->body.size || (length && !is_grid)) {
        cli_fail(r->errors,
                 is_grid || !length ? "the terrain file is empty" : "only an .asc has a .prj");
        return NULL;
    }
    const web_bytes terrain = {r->body.bytes, r->body.size - (size_t)length};
    const char *path = cli_format(r->pool, "%s%s", r->session->folder, name);
    const char *beside = cli_format(r->pool, "%.*sprj", (int)(strlen(path) - strlen("asc")), path);
    json_t *notes = web_keep(r->pool, json_array());
    const web_files files = {
        {{path, terrain}, {beside, {terrain.bytes + terrain.size, (size_t)length}}},
        length ? 2 : 1};
    if (is_grid && access(beside, F_OK) == 0)
        json_array_append_new(
            notes, json_sprintf(length ? "%s is replaced." : "%s stays, and is read with it.",
                                cli_base_name(beside)));
    if (!check_terrain(r, &files, name)) {
        cli_fail(r->errors, "%s was not copied", name);
        return NULL;
    }
    return web_save_files(r, &files, notes);
}
