#include "apps/web/edits.h"

#include "apps/common/messages.h"
#include "apps/web/draft.h"

static const dg_entrant *entrant_of(const web_editor *e)
{
    return dg_scene_entrant(e->sim->scene, e->vehicle);
}

const char *web_preset_of(const web_editor *e)
{
    const json_t *names = json_object_get(web_edits_of(e), WEB_PRESET), *name;
    names =
        names ? names : json_object_get(web_fleet_entry(e->sim->document, e->vehicle), WEB_PRESET);
    const char *text = json_string_value(names);
    size_t index;
    json_array_foreach (names, index, name)
        text = cli_format(e->pool, "%s%s%s", index ? text : "", index ? " " : "",
                          json_string_value(name));
    return text && *text ? text : "none";
}

json_t *web_edits_of(const web_editor *e)
{
    return web_mapping_at(e->sim->edits, entrant_of(e)->id);
}

static json_t *originals_of(const web_editor *e)
{
    return web_mapping_at(e->sim->originals, entrant_of(e)->id);
}

static json_t *target_texts(const web_editor *e, const dg_field *field)
{
    json_t *texts = web_keep(e->pool, json_object());
    const dg_field *target;
    for (size_t i = 0; (target = dg_field_target(field, i, NULL)); i++)
        json_object_set_new(
            texts, dg_field_describe(target)->path,
            cli_json_text(e->pool, cli_text_of(e->pool, entrant_of(e)->vehicle, target)));
    return texts;
}

/* The text of a table or a string could name a file, anywhere. */
static bool check_editable(const dg_field_info *info, const char *text, dg_errors *errors)
{
    if ((info->role != DG_INPUT && info->role != DG_PARAMETER) || info->type == DG_STRING)
        return cli_fail(errors, "%s cannot be changed while it runs", info->path);
    if ((info->type == DG_TABLE || info->type == DG_MAP) &&
        text[strspn(text, "0123456789.eE+-; ")] && !g_str_equal(text, "none"))
        return cli_fail(errors, "%s: expected rows of numbers, as in '800 600; 1500 900'",
                        info->path);
    return true;
}

static const dg_field *find_editable(const web_editor *e, const char *path, const char *text)
{
    const dg_field *field = NULL;
    const bool found = dg_model_find(entrant_of(e)->model, path, &field, e->errors) == DG_OK;
    return found && check_editable(dg_field_describe(field), text, e->errors) ? field : NULL;
}

/* Sealed targets are reached only through the field, which gives them all one value. */
static bool restore_sealed(const web_editor *e, const dg_field *field, json_t *texts)
{
    const char *first = json_string_value(json_object_iter_value(json_object_iter(texts)));
    e->sim->astray |= dg_set_text(entrant_of(e)->vehicle, field, first, NULL) != DG_OK ||
                      !json_equal(texts, target_texts(e, field));
    return !e->sim->astray;
}

static bool restore(const web_editor *e, const dg_field *field, json_t *texts)
{
    const dg_field *target;
    for (size_t i = 0; (target = dg_field_target(field, i, NULL)); i++)
        if (dg_field_describe(target)->sealed)
            return restore_sealed(e, field, texts);
    dg_setting *settings = CLI_NEW(e->pool, dg_setting, json_object_size(texts));
    size_t count = 0;
    const char *path;
    json_t *text;
    json_object_foreach (texts, path, text)
        settings[count++] = (dg_setting){.path = path, .value = json_string_value(text)};
    return dg_vehicle_apply(entrant_of(e)->vehicle, settings, count, e->errors) == DG_OK;
}

static bool check_vehicle(const web_editor *e)
{
    return dg_vehicle_check(entrant_of(e)->vehicle, e->errors) == DG_OK;
}

/* Edits that are made again are checked together, since one may hold only beside a later one. */
static bool make(const web_editor *e, const char *path, const char *text, bool checked)
{
    const dg_field *field = find_editable(e, path, text);
    json_t *before = field ? target_texts(e, field) : NULL;
    if (!field || dg_set_text(entrant_of(e)->vehicle, field, text, e->errors) != DG_OK)
        return false;
    if (checked && !check_vehicle(e)) {
        restore(e, field, before);
        return false;
    }
    dg_scene_release(e->sim->scene, e->vehicle, field);
    if (dg_field_describe(field)->role == DG_INPUT)
        return true;
    json_object_update_missing(originals_of(e), before);
    json_object_del(web_edits_of(e), path);
    json_object_set_new(web_edits_of(e), path, json_string(text));
    return true;
}

bool web_edit(const web_editor *e, const char *path, const char *text)
{
    return make(e, path, text, true);
}

bool web_replay_edits(const web_editor *e, dg_errors *dropped)
{
    const web_editor quietly = {e->pool, e->sim, e->vehicle, NULL};
    json_t *old = web_keep(e->pool, json_copy(web_edits_of(e))), *text;
    const char *path;
    json_object_clear(web_edits_of(e));
    json_object_foreach (old, path, text)
        if (g_str_equal(path, WEB_PRESET))
            json_object_set(web_edits_of(e), path, text);
        else if (!make(&quietly, path, json_string_value(text), false))
            cli_fail(dropped,
                     "the change of %s to %s is dropped, since the graph no longer takes it", path,
                     json_string_value(text));
    return check_vehicle(e);
}

/* Another edit may share some of its targets, so the others are made again. */
bool web_revert(const web_editor *e, const char *path)
{
    const char *text = cli_copy(e->pool, json_string_value(json_object_get(web_edits_of(e), path)));
    const dg_field *field = text ? find_editable(e, path, text) : NULL;
    if (!field)
        return !text;
    json_t *texts = target_texts(e, field), *unused;
    const char *target;
    json_object_update_existing(texts, originals_of(e));
    if (!restore(e, field, texts))
        return false;
    json_object_foreach (texts, target, unused)
        json_object_del(originals_of(e), target);
    json_object_del(web_edits_of(e), path);
    if (web_replay_edits(e, NULL))
        return true;
    make(e, path, text, false);
    return false;
}

void web_forget_edits(const web_editor *e)
{
    json_object_clear(web_edits_of(e));
    json_object_clear(originals_of(e));
}
