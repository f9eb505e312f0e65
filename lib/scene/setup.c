#include "scene/setup.h"

#include "model/layer.h"

/* In the scene's file, and on the command line. */
enum {
    OWN,
    OVERRIDES,
    LAYERS
};

typedef struct dg_setup {
    dg_settings keys[LAYERS];
    /* What they came to. */
    double gravity;
    uint64_t seed;
    dg_placement placement;
    DG_LIST_OF(dg_assignment) values; /* that differ from the graph's */
} dg_setup;

/* Each of these acts only at the start. */
static const dg_saved PLACEMENT[] = {
    DG_SAVED_IN(dg_placement, x0, x),
    DG_SAVED_IN(dg_placement, y0, y),
    DG_SAVED_IN(dg_placement, z0, z),
    DG_SAVED_IN(dg_placement, yaw0, yaw),
    DG_SAVED_IN(dg_placement, vx0, speed),
    DG_SAVED_IN(dg_placement, settle, unsettled),
    {0},
};

/* ---- At the loading ---- */

static void note_key(dg_scene_reader *r, const dg_actor *actor, const dg_yaml *mapping,
                     const char *key)
{
    dg_settings *keys = actor->setup->keys;
    const dg_yaml *node = dg_yaml_get(mapping, key);
    if (node && node->kind == DG_SCALAR)
        *DG_PUSH(r->pool, keys[OWN]) =
            (dg_setting){key, node->text, node->where.file, node->where.line};
    const dg_setting *last = NULL;
    DG_EACH (dg_setting, setting, r->keys) {
        const char *own = dg_path_within(actor, setting->path);
        last = own && dg_same(own, key) ? setting : last;
    }
    if (last)
        *DG_PUSH(r->pool, keys[OVERRIDES]) =
            (dg_setting){key, dg_copy(r->pool, last->value), NULL, 0};
}

static void note_keys(dg_scene_reader *r, const dg_actor *actor, const dg_yaml *root,
                      const dg_yaml *entry)
{
    note_key(r, actor, root, "gravity");
    note_key(r, actor, root, "seed");
    for (const dg_saved *key = PLACEMENT; key->name; key++)
        note_key(r, actor, entry, key->name);
    const dg_settings joints = dg_yaml_settings(&r->reader, dg_yaml_get(entry, "joints"), "joints");
    DG_EACH (dg_setting, joint, joints)
        *DG_PUSH(r->pool, actor->setup->keys[OWN]) = (dg_setting){
            dg_format(r->pool, "joints: %s", joint->path), joint->value, joint->file, joint->line};
}

static void note_values(dg_scene_reader *r, const dg_actor *actor)
{
    const dg_model *model = actor->entrant.model;
    for (size_t i = 0; actor->settings.count && i < model->fields.count; i++) {
        dg_field *field = model->fields.items[i];
        if (field->info.role == DG_OUTPUT || field->info.role == DG_PORT || field->info.wired)
            continue;
        const dg_value value = dg_read_value(actor->entrant.vehicle, field);
        if (dg_values_equal(value, dg_value_of(model->values, field)))
            continue;
        double *copy = DG_NEW(r->pool, double, value.count + 1);
        memcpy(copy, value.numbers, value.count * sizeof(double));
        *DG_PUSH(r->pool, actor->setup->values) =
            (dg_assignment){.field = field, .value = {copy, value.count}};
    }
}

void dg_note_setup(dg_scene_reader *r, const dg_yaml *root)
{
    const dg_yaml *fleet = dg_yaml_get(root, "fleet");
    for (size_t i = 0; !r->errors->raised && i < r->scene->fleet.count; i++) {
        dg_actor *actor = &r->scene->fleet.items[i];
        const dg_vehicle *vehicle = actor->entrant.vehicle;
        actor->setup = DG_NEW(r->pool, dg_setup, 1);
        *actor->setup = (dg_setup){.gravity = -vehicle->system.gravity.z,
                                   .seed = vehicle->seed,
                                   .placement = actor->placement};
        note_keys(r, actor, root, fleet->items.items[i].value);
        note_values(r, actor);
    }
}

/* ---- In a snapshot ---- */

static const char *const KEY_GROUPS[LAYERS] = {"keys", "key_overrides"};
static const char *const SETTING_GROUPS[LAYERS] = {"settings", "overrides"};

static dg_settings settings_in(const dg_actor *actor, int layer)
{
    DG_ASSERT(actor->first_override <= actor->settings.count);
    const size_t first = layer == OWN ? 0 : actor->first_override;
    const size_t end = layer == OWN ? actor->first_override : actor->settings.count;
    return (dg_settings){.items = end ? actor->settings.items + first : NULL, .count = end - first};
}

static void write_settings(dg_archive *archive, const char *name, dg_settings settings)
{
    dg_archive group = dg_enter_group(archive, name);
    DG_EACH (dg_setting, setting, settings)
        dg_archive_text(&group, setting->path, setting->value);
    dg_leave_group(&group);
}

static uint64_t hash_of(dg_value value)
{
    return dg_hash_bytes(DG_FIRST_HASH, value.numbers, value.count * sizeof(double));
}

static bool may_be_from_a_file(const dg_field *field)
{
    return dg_has_rows(field->info.type) || field->info.type == DG_LIST;
}

/* A setting may name a file, and so mean something new in the same words. */
void dg_write_setup(dg_archive *archive, const dg_actor *actor)
{
    for (int layer = 0; layer < LAYERS; layer++) {
        write_settings(archive, KEY_GROUPS[layer], actor->setup->keys[layer]);
        write_settings(archive, SETTING_GROUPS[layer], settings_in(actor, layer));
    }
    dg_archive group = dg_enter_group(archive, "placement");
    dg_archive_struct(&group, PLACEMENT, (dg_placement[]){actor->placement});
    dg_leave_group(&group);
    group = dg_enter_group(archive, "tables");
    DG_EACH (dg_assignment, given, actor->setup->values)
        if (may_be_from_a_file(given->field))
            dg_archive_word(&group, given->field->info.path, &(uint64_t){hash_of(given->value)});
    dg_leave_group(&group);
}

/* ---- At a restore ---- */

static bool is_saved(const dg_archive *group, const dg_setting *setting)
{
    dg_cursor name, value;
    for (dg_archive all = dg_archive_to_read(group->records, group->errors);
         dg_next_record(&all, &name, &value);)
        if (dg_cursor_spells(name, setting->path) && dg_cursor_spells(value, setting->value))
            return true;
    return false;
}

static const dg_setting *find_key(const dg_settings *keys, const char *name)
{
    DG_EACH (dg_setting, key, *keys)
        if (dg_same(key->path, name))
            return key;
    return NULL;
}

/* The key as it acts, if the saved run did not have it so. Release 1.0 saved no keys, and there
 * only an override counts as new. */
static const dg_setting *find_new_key(dg_archive *archive, const dg_setup *setup, const char *name)
{
    const int layer = find_key(&setup->keys[OVERRIDES], name) ? OVERRIDES : OWN;
    const dg_setting *key = find_key(&setup->keys[layer], name);
    const dg_archive group = dg_enter_group(archive, KEY_GROUPS[layer]);
    return key && (group.found ? !is_saved(&group, key) : layer == OVERRIDES) ? key : NULL;
}

static void refuse_key(const dg_archive *archive, const dg_actor *actor, const dg_setting *key)
{
    if (key)
        dg_report(archive->errors, (dg_where){key->file, key->line},
                  "%s acts only at the start, and '%s' was not started with %s; leave it out, or "
                  "run from the start",
                  key->path, actor->entrant.id, key->value);
}

void dg_check_setup(dg_archive *archive, const dg_actor *actor, const dg_image *image)
{
    const dg_setup *setup = actor->setup;
    if (setup->seed != image->run_state.seed)
        refuse_key(archive, actor, find_new_key(archive, setup, "seed"));
    dg_placement saved = setup->placement;
    dg_archive group = dg_enter_group(archive, "placement");
    dg_archive_struct(&group, PLACEMENT, &saved);
    for (const dg_saved *key = PLACEMENT; key->name; key++)
        if (memcmp((const char *)&saved + key->offset,
                   (const char *)&setup->placement + key->offset, key->size) != 0)
            refuse_key(archive, actor, find_new_key(archive, setup, key->name));
    DG_EACH (dg_setting, key, setup->keys[OWN])
        if (dg_starts_with(key->path, "joints: "))
            refuse_key(archive, actor, find_new_key(archive, setup, key->path));
}

static void apply_keys(dg_archive *archive, dg_actor *actor, dg_where where)
{
    const dg_setup *setup = actor->setup;
    dg_vehicle *vehicle = actor->entrant.vehicle;
    if (find_new_key(archive, setup, "gravity"))
        dg_vehicle_set_gravity(vehicle, setup->gravity);
    else if (setup->gravity != -vehicle->system.gravity.z)
        dg_report(&vehicle->notes, where, "gravity stays as saved, at %g m/s^2",
                  -vehicle->system.gravity.z);
    dg_archive group = dg_enter_group(archive, "placement");
    dg_archive_struct(&group, PLACEMENT, &actor->placement);
    for (const dg_saved *key = PLACEMENT; !group.found && key->name; key++)
        if (find_key(&setup->keys[OVERRIDES], key->name))
            dg_report(&vehicle->notes, where, "%s acts only at the start, which is past",
                      key->name);
}

typedef struct applying {
    dg_archive *archive;
    const dg_actor *actor;
    dg_pool pool;
    const dg_setting *setting;
    const dg_archive *saved; /* the settings of its layer */
} applying;

/* What all the layers together gave it when the scene was loaded. */
static dg_value loaded_value(const dg_actor *actor, const dg_field *field)
{
    DG_EACH (dg_assignment, given, actor->setup->values)
        if (given->field == field)
            return given->value;
    return dg_value_of(actor->entrant.model->values, field);
}

/* As in any run, a timeline beats all but an override. */
static void give(const applying *a, const dg_field *field)
{
    const dg_timeline *timeline = dg_timeline_of(&a->actor->timelines, field);
    if (!timeline || timeline->overridden)
        dg_write_value(a->actor->entrant.vehicle, field, loaded_value(a->actor, field),
                       a->archive->errors);
}

static void add_presets(applying *a, const char *names, dg_fields *fields)
{
    const dg_assignments values = dg_preset_values(&a->pool, a->actor->entrant.model, names);
    DG_EACH (dg_assignment, given, values)
        *DG_PUSH(&a->pool, *fields) = given->field;
}

/* Another preset takes the saved one's place, and does not go on top of it. */
static void find_preset_fields(applying *a, dg_fields *fields)
{
    dg_cursor name, value;
    add_presets(a, a->setting->value, fields);
    for (dg_archive all = dg_archive_to_read(a->saved->records, a->saved->errors);
         dg_next_record(&all, &name, &value);)
        if (dg_cursor_spells(name, DG_PRESET))
            add_presets(a, dg_copy_part(&a->pool, (const char *)value.at, value.left), fields);
}

static void apply_setting(void *argument)
{
    applying *a = argument;
    const dg_vehicle *vehicle = a->actor->entrant.vehicle;
    const dg_where where = {a->setting->file, a->setting->line};
    dg_errors *errors = a->archive->errors;
    dg_lookup lookup = {
        .pool = &a->pool, .errors = errors, .scope = vehicle->model->root, .where = where};
    dg_fields fields = {0};
    if (dg_same(a->setting->path, DG_PRESET))
        find_preset_fields(a, &fields);
    else
        dg_resolve_all(&lookup, a->setting->path, &fields);
    DG_EACH (dg_field *, named, fields)
        DG_EACH (dg_target, target, (*named)->targets) {
            const dg_field *field = target->field;
            if (!dg_values_equal(loaded_value(a->actor, field),
                                 dg_value_of(vehicle->state, field)) &&
                dg_may_write(vehicle, field, where, errors))
                give(a, field);
        }
}

/* Settings that are not new still beat what the snapshot had no say in, and follow their files. */
static void renew_values(applying *a, const dg_image *image)
{
    const dg_model *model = a->actor->entrant.model;
    for (dg_cursor unsaved = dg_cursor_over(&image->unsaved); unsaved.left;) {
        const dg_field *field = model->fields.items[dg_take_count(&unsaved)];
        DG_EACH (dg_assignment, given, a->actor->setup->values)
            if (given->field == field)
                give(a, field);
    }
    dg_archive tables = dg_enter_group(a->archive, "tables");
    DG_EACH (dg_assignment, given, a->actor->setup->values) {
        uint64_t hash;
        if (dg_archive_word(&tables, given->field->info.path, &hash) &&
            hash != hash_of(given->value))
            give(a, given->field);
    }
}

dg_status dg_apply_setup(dg_archive *archive, dg_actor *actor, const dg_image *image,
                         dg_where where)
{
    applying a = {.archive = archive, .actor = actor};
    bool had_room = true;
    apply_keys(archive, actor, where);
    renew_values(&a, image);
    for (int layer = 0; layer < LAYERS; layer++) {
        const dg_archive group = dg_enter_group(archive, SETTING_GROUPS[layer]);
        const dg_settings settings = settings_in(actor, layer);
        DG_EACH (dg_setting, setting, settings) {
            a.setting = setting;
            a.saved = &group;
            had_room &= is_saved(&group, setting) || dg_pool_run(&a.pool, apply_setting, &a);
        }
    }
    dg_pool_free(&a.pool);
    return had_room ? DG_OK : DG_OUT_OF_MEMORY(archive->errors);
}
