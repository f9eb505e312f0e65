#include "apps/web/entries.h"

#include "apps/common/messages.h"
#include "apps/web/draft.h"

/* One value of a mapping, which may be nested. */
typedef struct line {
    const char *path, *key;
    json_t *parent;
} line;

static void collect(cli_pool *pool, json_t *mapping, const char *prefix, GArray *found)
{
    const char *key;
    json_t *value;
    json_object_foreach (mapping, key, value) {
        const char *path = cli_format(pool, "%s%s%s", prefix, *prefix ? "." : "", key);
        if (json_is_object(value))
            collect(pool, value, path, found);
        else
            *CLI_PUSH(found, line) = (line){path, cli_copy(pool, key), mapping};
    }
}

static GArray *lines_of(cli_pool *pool, json_t *mapping)
{
    GArray *found = CLI_ARRAY(pool, line);
    collect(pool, mapping, "", found);
    return found;
}

GArray *web_paths_in(cli_pool *pool, json_t *mapping)
{
    const GArray *all = lines_of(pool, mapping);
    GArray *paths = CLI_ARRAY(pool, const char *);
    CLI_EACH (line, each, all)
        g_array_append_val(paths, each->path);
    return paths;
}

GArray *web_fields_named(cli_pool *pool, const dg_model *model, const char *paths)
{
    g_auto(GStrv) words = g_strsplit_set(paths, CLI_SPACE, 0);
    GArray *fields = CLI_ARRAY(pool, const dg_field *);
    for (char **word = words; *word; word++) {
        size_t count = 0;
        dg_model_match(model, *word, NULL, 0, &count, NULL);
        const dg_field **found = CLI_NEW(pool, const dg_field *, count);
        dg_model_match(model, *word, found, count, &count, NULL);
        g_array_append_vals(fields, found, (guint)count);
    }
    return fields;
}

/* ---- Sets of targets, as the keys of an object ---- */

static const dg_model *model_of(const web_editor *e)
{
    return dg_scene_entrant(e->sim->scene, e->vehicle)->model;
}

static json_t *targets_of(const web_editor *e, const char *paths)
{
    const GArray *fields = web_fields_named(e->pool, model_of(e), paths);
    json_t *targets = web_keep(e->pool, json_object());
    const dg_field *target;
    CLI_EACH (const dg_field *, field, fields)
        for (size_t i = 0; (target = dg_field_target(*field, i, NULL)); i++)
            json_object_set_new(targets, dg_field_describe(target)->path, json_true());
    return targets;
}

static json_t *targets_in(const web_editor *e, json_t *mapping)
{
    const GArray *all = lines_of(e->pool, mapping);
    json_t *targets = web_keep(e->pool, json_object());
    CLI_EACH (line, each, all)
        json_object_update(targets, targets_of(e, each->path));
    return targets;
}

static size_t count_shared(json_t *some, const json_t *others)
{
    size_t count = 0;
    const char *path;
    json_t *unused;
    json_object_foreach (some, path, unused)
        count += json_object_get(others, path) != NULL;
    return count;
}

static json_t *entry_of(const web_editor *e)
{
    return web_fleet_entry(e->sim->document, e->vehicle);
}

/* Those of the interfaces. */
static json_t *parameters_of(const web_editor *e)
{
    json_t *parameters = web_keep(e->pool, json_object());
    CLI_ENUMERATE (group, dg_model_interface, model_of(e))
        CLI_ENUMERATE (field, dg_group_field, group)
            if (dg_field_describe(field)->role == DG_PARAMETER)
                json_object_set_new(parameters, dg_field_describe(field)->path, json_true());
    return parameters;
}

json_t *web_timed_parameters(const web_editor *e)
{
    const json_t *targets = targets_in(e, json_object_get(entry_of(e), "inputs"));
    json_t *parameters = parameters_of(e), *timed = web_keep(e->pool, json_object()), *value;
    const char *path;
    json_object_foreach (parameters, path, value)
        if (json_object_size(targets) && count_shared(targets_of(e, path), targets))
            json_object_set(timed, path, value);
    return timed;
}

/* ---- Making way for an edit ---- */

/* An interface's field that writes a sealed target, and besides only what the old line did and the
 * edit does not; or NULL. */
static const dg_field_info *way_to(const web_editor *e, const char *target, const line *old,
                                   const json_t *edited)
{
    const json_t *before = targets_of(e, old->path);
    CLI_ENUMERATE (group, dg_model_interface, model_of(e))
        CLI_ENUMERATE (field, dg_group_field, group) {
            const dg_field_info *info = dg_field_describe(field);
            json_t *targets = targets_of(e, info->path);
            if (!info->sealed && info->role != DG_OUTPUT && json_object_get(targets, target) &&
                !count_shared(targets, edited) &&
                count_shared(targets, before) == json_object_size(targets))
                return info;
        }
    return NULL;
}

/* Gives a line's value to each of its targets that is not edited, by that one's own path. */
static bool spell_out(const web_editor *e, const line *old, const json_t *edited, json_t *mapping)
{
    const GArray *fields = web_fields_named(e->pool, model_of(e), old->path);
    const dg_field *target;
    double scale;
    CLI_EACH (const dg_field *, field, fields)
        for (size_t i = 0; (target = dg_field_target(*field, i, &scale)); i++) {
            const dg_field_info *info = dg_field_describe(target);
            if (json_object_get(edited, info->path))
                continue;
            if (info->sealed && !(info = way_to(e, info->path, old, edited)))
                return cli_fail(e->errors,
                                "the scene's '%s' stands for a changed field, and for the sealed "
                                "%s, which no interface sets apart; change that line instead",
                                old->path, dg_field_describe(target)->path);
            if (scale != 1 || !g_str_equal(info->unit, dg_field_describe(*field)->unit))
                return cli_fail(
                    e->errors,
                    "the scene's '%s' stands for a changed field, and for %s in another "
                    "unit; give each its own line first",
                    old->path, info->path);
            json_object_set_new(mapping, info->path,
                                json_deep_copy(json_object_get(old->parent, old->key)));
        }
    return true;
}

/* Removes the mappings that have nothing left in them. */
static void prune(json_t *parent, const char *key)
{
    json_t *mapping = json_object_get(parent, key);
    for (void *at = json_object_iter(mapping), *next; at; at = next) {
        next = json_object_iter_next(mapping, at);
        prune(mapping, json_object_iter_key(at));
    }
    if (json_is_object(mapping) && !json_object_size(mapping))
        json_object_del(parent, key);
}

/* Takes an edit's targets out of the entry's `set` or `inputs`. A pattern that has others too
 * stays, and is beaten by the edit's own path. */
static bool make_way(const web_editor *e, const char *key, const char *path, json_t *text)
{
    json_t *mapping = json_object_get(entry_of(e), key);
    const json_t *edited = targets_of(e, path);
    const GArray *all = lines_of(e->pool, mapping);
    bool under_pattern = false, removed = false;
    CLI_EACH (line, old, all) {
        json_t *targets = targets_of(e, old->path);
        const size_t shared = count_shared(targets, edited);
        if (shared && shared < json_object_size(targets) && strchr(old->path, '*')) {
            under_pattern = true;
        } else if (shared) {
            if (!spell_out(e, old, edited, mapping))
                return false;
            json_object_del(old->parent, old->key);
            removed = true;
        }
    }
    if (under_pattern)
        json_object_set(mapping, path, text);
    if (removed)
        prune(entry_of(e), key);
    return true;
}

/* As the log names it. */
static const char *full_name(const web_editor *e, const char *path)
{
    const char *id = dg_scene_entrant(e->sim->scene, e->vehicle)->id;
    const bool is_alone = dg_scene_describe(e->sim->scene)->vehicle_count == 1;
    return is_alone ? path : cli_format(e->pool, "%s/%s", id, path);
}

static void take_notes(const web_editor *e, const char *path, json_t *notes)
{
    const char *name = full_name(e, path);
    json_t *entry = entry_of(e), *edited = targets_of(e, path), *event;
    size_t index;
    if (count_shared(edited, targets_in(e, json_object_get(entry, "inputs"))))
        json_array_append_new(notes, json_sprintf("The scene loses its timeline of %s.", name));
    json_array_foreach (json_object_get(entry, "events"), index, event)
        if (count_shared(edited, targets_in(e, json_object_get(event, "set"))))
            json_array_append_new(
                notes, json_sprintf("The scene's event %zu still changes %s.", index + 1, name));
}

/* No number, with or without a unit, has a letter after its last dot; but for "1.e3". */
static bool names_a_file(const char *text)
{
    const char *dot = strrchr(text, '.');
    return dot && g_ascii_isalpha(dot[1]) && !cli_parse_number(text, &(double){0});
}

/* The lines of `set` that the panel could have written go too, or they would beat whatever the
 * tuning later says. One that names a file stays, since the tuning has only a copy of that. */
static bool leave_to_tuning(const web_editor *e)
{
    json_t *set = web_keep(e->pool, json_copy(json_object_get(entry_of(e), "set"))), *value;
    const json_t *parameters = parameters_of(e);
    const char *path;
    json_object_foreach (set, path, value)
        if (json_object_get(parameters, path) && json_is_string(value) &&
            !names_a_file(json_string_value(value)) && !make_way(e, "set", path, value))
            return false;
    return true;
}

static void note_losses(const web_editor *e, const GArray *old_paths, json_t *notes)
{
    const GArray *left = web_paths_in(e->pool, json_object_get(entry_of(e), "set"));
    CLI_EACH (const char *, path, old_paths)
        if (!g_strv_contains((const char *const *)left->data, *path))
            json_array_append_new(
                notes, json_sprintf("The scene leaves %s to the tuning.", full_name(e, *path)));
}

bool web_enter_edits(const web_editor *e, bool in_tuning, json_t *notes)
{
    const GArray *old_paths = web_paths_in(e->pool, json_object_get(entry_of(e), "set"));
    const char *path;
    json_t *text;
    json_object_foreach (web_edits_of(e), path, text)
        take_notes(e, path, notes);
    if (in_tuning && old_paths->len && !leave_to_tuning(e))
        return false;
    json_object_foreach (web_edits_of(e), path, text) {
        if (!make_way(e, "inputs", path, text) || !make_way(e, "set", path, text))
            return false;
        if (g_str_equal(path, WEB_PRESET))
            json_object_set(entry_of(e), path, text);
        else if (!in_tuning)
            json_object_set(web_mapping_at(entry_of(e), "set"), path, text);
    }
    if (in_tuning)
        note_losses(e, old_paths, notes);
    return true;
}
