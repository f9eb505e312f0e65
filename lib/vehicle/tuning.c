/* Writes what has been tuned as YAML, under the names that the graph's interfaces give it. */
#include "base/number.h"
#include "formats/file/save.h"
#include "model/layer.h"
#include "vehicle/vehicle.h"

/* What the interfaces make of a component's field. The greater wins. */
typedef enum exposure {
    HIDDEN,
    AS_CONTROL,
    AS_TUNING
} exposure;

typedef struct tuning {
    const dg_vehicle *vehicle;
    const char *after; /* the presets that it is to follow, or NULL */
    dg_errors *errors;
    bool refused;
    dg_pool pool;
    bool *pending;    /* for each component field: it has changed, and no line covers it yet */
    dg_fields lines;  /* aliases and component fields */
    dg_value *base;   /* for each component field: what the graph and the presets give it */
    dg_words presets; /* the one that wins comes first */
    dg_writer text;
} tuning;

static dg_value value_of(const tuning *t, const dg_field *field)
{
    return dg_value_of(t->vehicle->state, field->targets.items[0].field);
}

static bool is_tunable(const dg_field *field)
{
    return (field->info.role == DG_PARAMETER || field->info.role == DG_CONSTANT) &&
           !field->info.wired;
}

static dg_fields list_aliases(tuning *t)
{
    dg_fields aliases = {0};
    DG_EACH (const dg_group *, interface, t->vehicle->model->interfaces)
        DG_EACH (dg_field *, alias, (*interface)->fields)
            if (!(*alias)->seal)
                *DG_PUSH(&t->pool, aliases) = *alias;
    return aliases;
}

/* A parameter that an interface offers as an input is a control, and the other way about. */
static bool *find_tuned(tuning *t, const dg_fields *aliases)
{
    const dg_model *model = t->vehicle->model;
    exposure *exposures = DG_NEW(&t->pool, exposure, model->fields.count);
    DG_EACH (dg_field *, alias, *aliases) {
        const exposure as = is_tunable(*alias)                ? AS_TUNING
                            : (*alias)->info.role == DG_INPUT ? AS_CONTROL
                                                              : HIDDEN;
        DG_EACH (dg_target, target, (*alias)->targets)
            if (as > exposures[target->field->index])
                exposures[target->field->index] = as;
    }
    bool *tuned = DG_NEW(&t->pool, bool, model->fields.count);
    DG_EACH (dg_field *, field, model->fields) {
        const exposure as = exposures[(*field)->index];
        tuned[(*field)->index] = as == AS_TUNING || (as == HIDDEN && is_tunable(*field));
    }
    return tuned;
}

/* True if writing the value that an alias reads back would leave all its targets as they are. */
static bool speaks_for_all(tuning *t, const dg_field *alias)
{
    const dg_value value = value_of(t, alias);
    DG_EACH (dg_target, target, alias->targets)
        if (!dg_values_equal(dg_value_convert(&t->pool, alias, target->field, value),
                             value_of(t, target->field)))
            return false;
    return dg_value_check(alias, value, DG_NOWHERE, NULL);
}

static void offer(tuning *t, dg_field *field)
{
    bool needed = false;
    DG_EACH (dg_target, target, field->targets)
        needed |= t->pending[target->field->index];
    if (!needed)
        return;
    DG_EACH (dg_target, target, field->targets)
        t->pending[target->field->index] = false;
    *DG_PUSH(&t->pool, t->lines) = field;
}

static int depth_of(const dg_field *field)
{
    int depth = 0;
    for (const char *c = field->info.path; *c; c++)
        depth += *c == '.';
    return depth;
}

/* The outermost first, then the one that stands for most. */
static int by_preference(const void *left, const void *right)
{
    const dg_field *a = *(dg_field *const *)left, *b = *(dg_field *const *)right;
    if (depth_of(a) != depth_of(b))
        return depth_of(a) - depth_of(b);
    if (a->targets.count != b->targets.count)
        return a->targets.count > b->targets.count ? -1 : 1;
    return dg_by_path(left, right);
}

/* The sealed fields whose present values no alias can give. */
static bool *find_closed(tuning *t, const dg_fields *aliases, const bool *tuned)
{
    const dg_fields *fields = &t->vehicle->model->fields;
    bool *closed = DG_NEW(&t->pool, bool, fields->count);
    DG_EACH (dg_field *, field, *fields)
        closed[(*field)->index] = (*field)->seal && tuned[(*field)->index];
    DG_EACH (dg_field *, alias, *aliases)
        if ((*alias)->targets.items[0].field->seal && is_tunable(*alias) &&
            speaks_for_all(t, *alias))
            DG_EACH (dg_target, target, (*alias)->targets)
                closed[target->field->index] = false;
    return closed;
}

static bool has_changed(const tuning *t, const dg_field *field)
{
    return !dg_values_equal(value_of(t, field), t->base[field->index]);
}

/* A preset that agrees with some closed fields and contradicts none, while any of them has changed.
 * One that only restates their values comes last: it may have undone a part of another. */
static const char *find_preset(tuning *t, const bool *closed)
{
    const dg_model *model = t->vehicle->model;
    const char *restating = NULL;
    bool needed = false;
    DG_EACH (dg_field *, field, model->fields)
        needed |= closed[(*field)->index] && has_changed(t, *field);
    for (size_t i = 0; needed && i < model->presets.count; i++) {
        const char *name = model->presets.items[i].name;
        const dg_assignments values = dg_preset_values(&t->pool, model, name);
        bool agrees = true, touches = false, changes = false;
        DG_EACH (dg_assignment, given, values)
            if (closed[given->field->index]) {
                agrees &= dg_values_equal(given->value, value_of(t, given->field));
                changes |= has_changed(t, given->field);
                touches = true;
            }
        if (agrees && changes)
            return name;
        restating = agrees && touches ? name : restating;
    }
    return restating;
}

/* A vehicle does not know which presets it was given. The last of them shows in all its closed
 * fields; once those are set aside, so does the one before. */
static void infer_presets(tuning *t, bool *closed)
{
    const dg_model *model = t->vehicle->model;
    bool *taken = DG_NEW(&t->pool, bool, model->fields.count);
    for (const char *name; (name = find_preset(t, closed));) {
        const dg_assignments values = dg_preset_values(&t->pool, model, name);
        DG_EACH (dg_assignment, given, values) {
            const size_t index = given->field->index;
            t->base[index] = taken[index] ? t->base[index] : given->value;
            taken[index] = true;
            closed[index] = false;
        }
        *DG_PUSH(&t->pool, t->presets) = name;
    }
}

static void find_changes(tuning *t, const dg_fields *aliases)
{
    const dg_model *model = t->vehicle->model;
    t->pending = find_tuned(t, aliases);
    t->base = DG_NEW(&t->pool, dg_value, model->fields.count);
    DG_EACH (dg_field *, field, model->fields)
        if (t->pending[(*field)->index])
            t->base[(*field)->index] = dg_value_of(model->values, *field);
    dg_assignments earlier = {0};
    dg_lookup lookup = {.pool = &t->pool, .errors = t->errors, .scope = model->root};
    t->refused = !dg_choose_presets(&earlier, &lookup, t->after ? t->after : "");
    DG_EACH (dg_assignment, given, earlier)
        t->base[given->field->index] = given->value;
    infer_presets(t, find_closed(t, aliases, t->pending));
    DG_EACH (dg_field *, field, model->fields)
        t->pending[(*field)->index] = t->pending[(*field)->index] && has_changed(t, *field);
}

static void choose_lines(tuning *t)
{
    const dg_fields aliases = list_aliases(t);
    find_changes(t, &aliases);
    dg_sort(aliases.items, aliases.count, sizeof *aliases.items, by_preference);
    DG_EACH (dg_field *, alias, aliases)
        if (is_tunable(*alias) && speaks_for_all(t, *alias))
            offer(t, *alias);
    DG_EACH (dg_field *, field, t->vehicle->model->fields)
        offer(t, *field);
    dg_sort(t->lines.items, t->lines.count, sizeof *t->lines.items, dg_by_path);
}

/* YAML allows no control characters, and takes U+0085, U+2028 and U+2029 for line breaks. */
static bool needs_escape(unsigned code)
{
    return code < ' ' || (code >= 0x7f && code < 0xa0) || code == '"' || code == '\\' ||
           code == 0x2028 || code == 0x2029 || code == 0xfeff || code == 0xfffe || code == 0xffff;
}

static void write_escaped(dg_writer *writer, const char *text)
{
    for (size_t size; *text; text += size) {
        const unsigned code = dg_character_code(text);
        size = dg_character_size(text);
        if (needs_escape(code) || (size == 1 && code >= 0x80))
            dg_write(writer, code < 0x100 ? "\\x%02x" : "\\u%04x", code);
        else
            dg_write(writer, "%.*s", (int)size, text);
    }
}

static void write_quoted(dg_writer *writer, const char *text)
{
    dg_write(writer, "\"");
    write_escaped(writer, text);
    dg_write(writer, "\"");
}

static void write_sequence(dg_writer *writer, const double *numbers, size_t count)
{
    dg_write(writer, "[");
    for (size_t i = 0; i < count; i++)
        dg_write(writer, "%s%s", i ? ", " : "", dg_exact(numbers[i]).text);
    dg_write(writer, "]");
}

/* A map goes without its corner. */
static void write_rows(dg_writer *writer, dg_value table, bool is_map)
{
    const size_t width = is_map ? dg_chart_width(table.numbers) : 2;
    for (size_t i = 0; i < table.count; i += width) {
        const size_t corner = is_map && !i;
        dg_write(writer, "%s", i ? ", " : "[");
        write_sequence(writer, table.numbers + i + corner, width - corner);
    }
    dg_write(writer, "]");
}

static void write_value(tuning *t, const dg_field *field)
{
    const dg_value value = value_of(t, field);
    const dg_type type = field->info.type;
    if (dg_has_rows(type) && value.count) {
        write_rows(&t->text, value, type == DG_MAP);
    } else if (type == DG_LIST ||
               (type == DG_VECTOR && !field->info.array && !isnan(value.numbers[0]))) {
        write_sequence(&t->text, value.numbers, value.count);
    } else {
        const char *word = dg_value_text(&t->pool, field, value);
        if (type == DG_STRING || (type == DG_ENUM && !dg_is_name(word)))
            write_quoted(&t->text, word);
        else
            dg_write(&t->text, "%s", word);
    }
}

static void write_lines(tuning *t)
{
    dg_write(&t->text, "%s", t->lines.count || t->presets.count ? "" : "{}\n");
    for (size_t i = t->presets.count; i-- > 0;)
        dg_write(&t->text, "%s%s%s", i + 1 == t->presets.count ? DG_PRESET ": " : "",
                 t->presets.items[i], i ? " " : "\n");
    DG_EACH (dg_field *, line, t->lines) {
        const dg_field_info *info = &(*line)->info;
        dg_write(&t->text, "%s: ", info->path);
        write_value(t, *line);
        dg_write(&t->text, "%s", *info->unit ? "  # " : "");
        write_escaped(&t->text, info->unit);
        dg_write(&t->text, "\n");
    }
}

/* The first pass only measures. */
static void compose(void *argument)
{
    tuning *t = argument;
    choose_lines(t);
    write_lines(t);
    t->text = (dg_writer){DG_NEW(&t->pool, char, t->text.length + 1), t->text.length + 1, 0};
    write_lines(t);
}

/* Interfaces that overlap can be written in turn, to an end that no one layer reaches. */
static dg_status make(tuning *t, dg_errors *errors)
{
    t->errors = errors;
    if (!dg_pool_run(&t->pool, compose, t))
        return DG_OUT_OF_MEMORY(errors);
    if (t->refused)
        return DG_BAD_INPUT;
    DG_EACH (dg_field *, line, t->lines)
        if ((*line)->seal)
            return DG_REFUSE(errors, DG_FAILED,
                             "no tuning can give the sealed %s its value: an interface that writes "
                             "it has been overwritten in part",
                             (*line)->info.path);
    return DG_OK;
}

dg_status dg_vehicle_get_tuning_after(const dg_vehicle *vehicle, const char *presets, char *text,
                                      size_t capacity, size_t *length, dg_errors *errors)
{
    if (!vehicle || (capacity && !text))
        return DG_REFUSE(errors, DG_MISUSE, "expected a vehicle, and a place for its tuning");
    tuning t = {.vehicle = vehicle, .after = presets};
    const dg_status status = make(&t, errors);
    if (status == DG_OK)
        dg_write(&(dg_writer){text, capacity, 0}, "%s", t.text.text);
    if (status == DG_OK && length)
        *length = t.text.length;
    dg_pool_free(&t.pool);
    return status;
}

dg_status dg_vehicle_get_tuning(const dg_vehicle *vehicle, char *text, size_t capacity,
                                size_t *length, dg_errors *errors)
{
    return dg_vehicle_get_tuning_after(vehicle, NULL, text, capacity, length, errors);
}

dg_status dg_vehicle_save_tuning(const dg_vehicle *vehicle, const char *file, dg_errors *errors)
{
    if (!vehicle || !file)
        return DG_REFUSE(errors, DG_MISUSE, "expected a vehicle and the name of a file");
    tuning t = {.vehicle = vehicle};
    dg_status status = make(&t, errors);
    if (status == DG_OK && !dg_file_save(file, t.text.text, t.text.length, errors))
        status = DG_FAILED;
    dg_pool_free(&t.pool);
    return status;
}
