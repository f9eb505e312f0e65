/* Checks a host's definition of a type, and copies it. */
#include "custom/custom.h"
#include "sdk/library.h"

typedef struct definer {
    dg_reader reader;
    dg_custom_type *custom;
    dg_spec *specs;
    int speeds;
} definer;

#define REFUSE(d, def, format, ...)                                                                \
    DG_FAIL((d)->reader.errors, DG_NOWHERE, "%s.%s: " format, (d)->custom->type.name, (def)->name, \
            __VA_ARGS__)

static bool check_name(definer *d, const dg_field_def *def)
{
    if (!def->name)
        return DG_FAIL(d->reader.errors, DG_NOWHERE, "%s: a field has no name",
                       d->custom->type.name);
    if (!dg_is_name(def->name) || dg_is_reserved(def->name))
        return REFUSE(d, def, "%s", dg_is_name(def->name) ? "this name is reserved" : DG_NAME_RULE);
    return !dg_group_find(&d->custom->group, def->name) || REFUSE(d, def, "%s", "declared twice");
}

static bool check_kind(definer *d, const dg_field_def *def)
{
    if ((unsigned)def->role > DG_PORT || ((unsigned)def->type > DG_BODY && def->type != DG_MAP))
        return REFUSE(d, def, "%s", "its role or its type is not one that a host's field can have");
    if ((def->role == DG_PORT) != (def->type == DG_SHAFT || def->type == DG_BODY))
        return REFUSE(d, def, "%s", "a port, and nothing else, is a shaft or a body");
    if (def->type == DG_STRING || (def->role == DG_OUTPUT && dg_is_indirect(def->type)))
        return REFUSE(d, def, "this %s cannot be a %s", dg_role_names[def->role],
                      dg_type_names[def->type]);
    if ((def->type == DG_ENUM) != (def->choices && def->choices[0]))
        return REFUSE(d, def, "%s", "an enum, and nothing else, has choices");
    const bool has_magnitude = def->type != DG_BOOL && def->type != DG_ENUM &&
                               def->type != DG_TRANSFORM && def->role != DG_PORT;
    if (!has_magnitude && ((def->unit && *def->unit) || def->min || def->max))
        return REFUSE(d, def, "its type, %s, takes no unit or limit", dg_type_names[def->type]);
    return !def->default_text || (def->role != DG_PORT && !def->required) ||
           REFUSE(d, def, "%s", "a port or a required field has no default");
}

static bool copy_choices(definer *d, const dg_field_def *def, dg_spec *spec)
{
    dg_words words = {0};
    if (def->type != DG_ENUM)
        return true;
    for (const char *const *choice = def->choices; *choice; choice++) {
        if (!dg_is_name(*choice) || dg_word_index(choice + 1, *choice) >= 0)
            return REFUSE(d, def, "the choice '%s' is not a name, or is given twice", *choice);
        const char *copy = dg_copy(d->reader.pool, *choice);
        *DG_PUSH(d->reader.pool, words) = copy;
    }
    *DG_PUSH(d->reader.pool, words) = NULL;
    spec->choices = words.items;
    return true;
}

static bool read_range(definer *d, const dg_field_def *def, dg_spec *spec)
{
    dg_unit units[3];
    dg_hint hint;
    const char *unit = spec->unit ? spec->unit : "";
    if (!dg_units_parse(d->reader.pool, unit, def->type, units, &hint))
        return REFUSE(d, def, "'%s' is not a known unit%s", unit, dg_hint_text(&hint));
    unit = dg_unit_of_values(unit);

    const char *what = dg_format(d->reader.pool, "%s.%s", d->custom->type.name, def->name);
    dg_range *range = &spec->range;
    range->flags = (def->min ? DG_HAS_MIN | (def->min_excluded ? DG_MIN_EXCLUDED : 0) : 0) |
                   (def->max ? DG_HAS_MAX | (def->max_excluded ? DG_MAX_EXCLUDED : 0) : 0);
    if ((def->min &&
         !dg_quantity_parse(&d->reader, what, unit, def->min, DG_NOWHERE, &range->min)) ||
        (def->max && !dg_quantity_parse(&d->reader, what, unit, def->max, DG_NOWHERE, &range->max)))
        return false;
    if (def->type == DG_INTEGER &&
        (range->min != floor(range->min) || range->max != floor(range->max) ||
         range->flags & (DG_MIN_EXCLUDED | DG_MAX_EXCLUDED)))
        return REFUSE(d, def, "%s", "an integer's limits are whole, and included");
    return !def->min || !def->max || range->min <= range->max ||
           REFUSE(d, def, "its min, %g, is above its max", range->min);
}

static void add_field(definer *d, const dg_field_def *def, dg_spec *spec)
{
    dg_pool *pool = d->reader.pool;
    dg_component_type *type = &d->custom->type;
    if (!check_name(d, def) || !check_kind(d, def))
        return;
    *spec = (dg_spec){.name = dg_copy(pool, def->name),
                      .offset = type->size,
                      .role = def->role,
                      .type = def->type,
                      .doc = dg_copy(pool, def->doc),
                      .unit = def->unit && *def->unit ? dg_copy(pool, def->unit) : NULL,
                      .initial = dg_copy(pool, def->default_text),
                      .label = dg_copy(pool, def->label),
                      .required = def->required && def->role != DG_OUTPUT};
    if (!copy_choices(d, def, spec) || !read_range(d, def, spec))
        return;
    type->size +=
        def->role == DG_PORT ? sizeof(dg_custom_port) : dg_type_width(def->type) * sizeof(double);
    d->speeds += def->type == DG_SHAFT ? 1 : def->type == DG_BODY ? 6 : 0;

    const dg_field *field = dg_field_add(pool, &d->custom->group, spec);
    dg_value value;
    if (field->info.default_text &&
        !dg_value_parse(&d->reader, field, field->info.default_text, DG_NOWHERE, &value) &&
        !def->default_text)
        (void)REFUSE(d, def, "%s", "give it a default within its range, or make it required");
}

/* The host's array may be of an earlier or a later release's structs. */
static dg_field_def field_at(const dg_type_def *def, size_t index)
{
    dg_field_def field = {0};
    memcpy(&field, (const unsigned char *)def->fields + index * def->field_size,
           def->field_size < sizeof field ? def->field_size : sizeof field);
    return field;
}

const dg_custom_type *dg_custom_define(dg_pool *pool, const dg_type_def *def, dg_errors *errors)
{
    static const dg_sources usual = {0};
    const size_t raised = errors->raised;
    dg_custom_type *custom = DG_NEW(pool, dg_custom_type, 1);
    definer d = {{.pool = pool, .errors = errors, .sources = &usual},
                 custom,
                 DG_NEW(pool, dg_spec, def->field_count),
                 0};
    const char *name = dg_copy(pool, def->name), *doc = dg_copy(pool, def->doc ? def->doc : "");
    custom->def = *def;
    custom->group.info = (dg_group_info){name, name, name, doc, NULL, 0};
    custom->type = (dg_component_type){.name = name,
                                       .doc = doc,
                                       .size = sizeof(dg_custom),
                                       .fields = d.specs,
                                       .field_count = def->field_count,
                                       .is_unversioned = true};
    dg_custom_bind(&custom->type);
    for (size_t i = 0; i < def->field_count; i++) {
        const dg_field_def field = field_at(def, i);
        add_field(&d, &field, &d.specs[i]);
    }
    if (d.speeds > DG_MAX_CUSTOM_SPEEDS || def->hold_count > DG_MAX_CUSTOM_HOLDS)
        dg_report(errors, DG_NOWHERE, "%s: a type has at most %d speeds and %d holds", name,
                  DG_MAX_CUSTOM_SPEEDS, DG_MAX_CUSTOM_HOLDS);
    return errors->raised == raised ? custom : NULL;
}
