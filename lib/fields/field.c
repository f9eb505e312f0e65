#include "fields/field.h"

#include <math.h>

const char *const dg_role_names[] = {"input", "parameter", "constant", "output", "port", NULL};
const char *const dg_type_names[] = {"real",      "integer",    "bool",  "enum",   "vector",
                                     "transform", "list",       "table", "string", "shaft",
                                     "body",      "suspension", "map",   "fluid",  NULL};

bool dg_is_reserved(const char *name)
{
    static const char *const reserved[] = {"name", "file", "label", "doc", "extends", NULL};
    return dg_word_index(reserved, name) >= 0 || dg_starts_with(name, "dg_");
}

bool dg_units_parse(dg_pool *pool, const char *text, dg_type type, dg_unit *units, dg_hint *hint)
{
    if (type == DG_MAP) {
        const char *comma = strchr(text, ','), *last = strrchr(text, ',');
        const char *axes = comma != last ? dg_trimmed(pool, text, (size_t)(last - text)) : "";
        const bool valid = dg_units_parse(pool, axes, DG_TABLE, units, hint);
        units[DG_CHART_Y] = units[1];
        return valid &&
               dg_unit_parse(comma != last ? dg_skip_space(last + 1) : text, &units[1], hint);
    }
    const char *comma = type == DG_TABLE ? strchr(text, ',') : NULL;
    const char *first = comma ? dg_trimmed(pool, text, (size_t)(comma - text)) : "";
    return dg_unit_parse(first, &units[0], hint) &&
           dg_unit_parse(comma ? dg_skip_space(comma + 1) : text, &units[1], hint);
}

const char *dg_unit_of_values(const char *units)
{
    const char *comma = strrchr(units, ','), *last = comma ? dg_skip_space(comma + 1) : units;
    return comma && dg_same(last, "1") ? "" : last;
}

static const char *default_text(const dg_spec *spec)
{
    if (spec->required || spec->role == DG_OUTPUT || spec->role == DG_PORT)
        return spec->initial;
    if (spec->initial || spec->optional)
        return spec->initial ? spec->initial : "none";
    static const char *const zero[DG_COUNT(dg_type_names)] = {
        [DG_REAL] = "0",       [DG_INTEGER] = "0",       [DG_BOOL] = "false",
        [DG_VECTOR] = "0 0 0", [DG_TRANSFORM] = "0 0 0", [DG_LIST] = "",
        [DG_TABLE] = "0 0",    [DG_STRING] = "",         [DG_MAP] = "0; 0 0"};
    return spec->type == DG_ENUM ? spec->choices[0] : zero[spec->type];
}

/* "torque_scale" becomes "Torque scale". */
static const char *label_for(dg_pool *pool, const char *name)
{
    char *label = dg_copy(pool, name);
    for (char *c = label; (c = strchr(c, '_'));)
        *c = ' ';
    if (*label >= 'a' && *label <= 'z')
        *label = (char)(*label - 'a' + 'A');
    return label;
}

dg_field *dg_field_add(dg_pool *pool, dg_group *group, const dg_spec *spec)
{
    DG_ASSERT(spec->name && spec->role <= DG_PORT && spec->type < DG_COUNT(dg_type_names) - 1);
    DG_ASSERT((spec->role == DG_PORT) == dg_is_port_type(spec->type));
    DG_ASSERT(!spec->derived || spec->role == DG_OUTPUT);
    DG_ASSERT(spec->type != DG_ENUM || spec->choices);
    dg_field *field = DG_NEW(pool, dg_field, 1);
    field->info = (dg_field_info){
        .path = dg_format(pool, "%s.%s", group->info.path, spec->name),
        .name = spec->name,
        .label = spec->label ? spec->label : label_for(pool, spec->name),
        .doc = spec->doc ? spec->doc : "",
        .unit = spec->unit                   ? spec->unit
                : spec->type == DG_TRANSFORM ? "m"
                                             : "",
        .role = spec->role,
        .type = spec->type,
        .min = spec->range.flags & DG_HAS_MIN ? spec->range.min : -INFINITY,
        .max = spec->range.flags & DG_HAS_MAX ? spec->range.max : INFINITY,
        .min_excluded = spec->range.flags & DG_MIN_EXCLUDED,
        .max_excluded = spec->range.flags & DG_MAX_EXCLUDED,
        .required = spec->required,
        .optional = spec->optional,
        .array = spec->array,
        .length = spec->array ? 0 : 1,
        .default_text = default_text(spec),
        .choices = spec->choices,
    };
    field->load = spec->load;
    field->derived = spec->derived;
    field->is_mount = spec->is_mount;
    dg_units_parse(pool, field->info.unit, spec->type, field->units, NULL);
    field->group = group;
    field->offset = spec->offset;
    field->detail = spec->detail;
    field->targets.items = DG_NEW(pool, dg_target, 1);
    field->targets.items[0] = (dg_target){field, 1};
    field->targets.count = field->targets.capacity = 1;
    *DG_PUSH(pool, group->fields) = field;
    return field;
}

dg_field *dg_group_find(const dg_group *group, const char *name)
{
    DG_EACH (dg_field *, field, group->fields)
        if (dg_same((*field)->info.name, name))
            return *field;
    return NULL;
}

static bool same_choices(const char *const *a, const char *const *b)
{
    for (; *a && *b; a++, b++)
        if (!dg_same(*a, *b))
            return false;
    return !*a && !*b;
}

bool dg_fields_agree(const dg_field *from, const dg_field *to, double *scale)
{
    const dg_type type = from->info.type;
    *scale = from->units[1].scale / to->units[1].scale;
    if (type != to->info.type || !dg_same_dimension(from->units[0], to->units[0]) ||
        !dg_same_dimension(from->units[1], to->units[1]) ||
        !dg_same_dimension(from->units[2], to->units[2]))
        return false;
    if (type == DG_ENUM)
        return same_choices(from->info.choices, to->info.choices);
    return type != DG_INTEGER || *scale == 1;
}

const char *dg_field_kind(dg_pool *pool, const dg_field *field)
{
    const dg_field_info *info = &field->info;
    const char *type = dg_type_names[info->type];
    const char *article = strchr("aeiou", *type) ? "an" : "a";
    if (info->role == DG_PORT)
        return dg_format(pool, "a %s port", type);
    if (*info->unit)
        return dg_format(pool, "%s %s in %s", article, type, info->unit);
    return dg_format(pool, "%s %s%s", article, type, info->type == DG_REAL ? " with no unit" : "");
}
