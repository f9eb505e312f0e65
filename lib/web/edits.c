#include "web/edits.h"

#include "base/errors.h"
#include "web/draft.h"

static json_t *edits_of(const web_editor *e, const dg_entrant *entrant)
{
    if (!json_object_get(e->edits, entrant->id))
        json_object_set_new(e->edits, entrant->id, json_object());
    return json_object_get(e->edits, entrant->id);
}

static json_t *target_texts(const web_editor *e, const dg_vehicle *vehicle, const dg_field *field)
{
    json_t *texts = json_object();
    const dg_field *target;
    for (size_t i = 0; (target = dg_field_target(field, i, NULL)); i++)
        json_object_set_new(texts, dg_field_describe(target)->path,
                            web_text(e->pool, cli_text_of(e->pool, vehicle, target)));
    return web_keep(e->pool, texts);
}

/* The text of a table or a string could name a file, anywhere. */
static bool check_editable(const dg_field_info *info, const char *text, dg_errors *errors)
{
    if ((info->role != DG_INPUT && info->role != DG_PARAMETER) || info->type == DG_STRING)
        return DG_FAIL(errors, DG_NOWHERE, "%s cannot be changed while it runs", info->path);
    if (info->type == DG_TABLE && text[strspn(text, "0123456789.eE+-; ")] && !dg_same(text, "none"))
        return DG_FAIL(errors, DG_NOWHERE,
                       "%s: expected rows of numbers, as in '800 600; 1500 900'", info->path);
    return true;
}

static bool restore(const web_editor *e, const dg_entrant *entrant, json_t *texts)
{
    DG_LIST_OF(dg_setting) settings = {0};
    const char *path;
    json_t *text;
    json_object_foreach (texts, path, text)
        *DG_PUSH(e->pool, settings) = (dg_setting){.path = path, .value = json_string_value(text)};
    return dg_vehicle_apply(entrant->vehicle, settings.items, settings.count, e->errors) == DG_OK;
}

bool web_edit(const web_editor *e, size_t vehicle, const char *path, const char *text)
{
    const dg_entrant *entrant = dg_scene_entrant(e->scene, vehicle);
    const dg_field *field = NULL;
    if (dg_model_find(entrant->model, path, &field, e->errors) != DG_OK ||
        !check_editable(dg_field_describe(field), text, e->errors))
        return false;
    json_t *before = target_texts(e, entrant->vehicle, field), *edits = edits_of(e, entrant);
    if (dg_set_text(entrant->vehicle, field, text, e->errors) != DG_OK)
        return false;
    if (dg_vehicle_check(entrant->vehicle, e->errors) != DG_OK) {
        restore(e, entrant, before);
        return false;
    }
    dg_scene_release(e->scene, vehicle, field);
    if (dg_field_describe(field)->role == DG_INPUT)
        return true;
    json_t *earlier = json_object_get(json_object_get(edits, path), "before");
    json_t *edit = json_pack("{ss sO}", "text", text, "before", earlier ? earlier : before);
    json_object_del(edits, path);
    json_object_set_new(edits, path, edit);
    return true;
}

bool web_revert(const web_editor *e, size_t vehicle, const char *path)
{
    const dg_entrant *entrant = dg_scene_entrant(e->scene, vehicle);
    json_t *edits = edits_of(e, entrant);
    if (!restore(e, entrant, json_object_get(json_object_get(edits, path), "before")))
        return false;
    json_object_del(edits, path);
    return true;
}

static const char *text_of(const json_t *edit)
{
    return json_string_value(json_object_get(edit, "text"));
}

void web_replay_edits(const web_editor *e)
{
    const dg_entrant *entrant;
    const char *path;
    json_t *edit;
    for (size_t i = 0; (entrant = web_entrant(e->scene, i)); i++) {
        json_t *old = web_keep(e->pool, json_copy(edits_of(e, entrant)));
        json_object_clear(edits_of(e, entrant));
        json_object_foreach (old, path, edit)
            web_edit(e, i, path, text_of(edit));
    }
}

/* Two paths to one field would disagree, so the paths of an edit's targets make way for it. */
const char *web_draft_edits(const web_editor *e, const char *text)
{
    const dg_entrant *entrant;
    const char *path, *target;
    json_t *edit, *unused;
    for (size_t i = 0; (entrant = web_entrant(e->scene, i)); i++) {
        const char *set = dg_format(e->pool, "fleet/%zu/set", i);
        json_object_foreach (edits_of(e, entrant), path, edit) {
            text = web_draft_put(e->pool, text, set, path,
                                 web_yaml_of(e->pool, json_object_get(edit, "text")));
            json_object_foreach (json_object_get(edit, "before"), target, unused)
                text =
                    dg_same(target, path) ? text : web_draft_put(e->pool, text, set, target, NULL);
        }
    }
    return text;
}
