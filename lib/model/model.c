/* Looking into a model. */
#include "model/model.h"

#define ITEM_OR_NULL(owner, list, index) \
    ((owner) && (index) < (owner)->list.count ? (owner)->list.items[index] : NULL)

const dg_model_info *dg_model_describe(const dg_model *model)
{
    return model ? &model->info : NULL;
}

const dg_group *dg_model_component(const dg_model *model, size_t index)
{
    const dg_part *part = ITEM_OR_NULL(model, parts, index);
    return part ? &part->group : NULL;
}

const dg_group *dg_model_interface(const dg_model *model, size_t index)
{
    return ITEM_OR_NULL(model, interfaces, index);
}

const dg_connection *dg_model_connection(const dg_model *model, size_t index)
{
    return model && index < model->connections.count ? &model->connections.items[index] : NULL;
}

const dg_preset_info *dg_model_preset(const dg_model *model, size_t index)
{
    return model && index < model->presets.count ? &model->presets.items[index] : NULL;
}

const char *dg_model_file(const dg_model *model, size_t index)
{
    return ITEM_OR_NULL(model, files, index);
}

const dg_group_info *dg_group_describe(const dg_group *group)
{
    return group ? &group->info : NULL;
}

const dg_field *dg_group_field(const dg_group *group, size_t index)
{
    return ITEM_OR_NULL(group, fields, index);
}

const dg_field_info *dg_field_describe(const dg_field *field)
{
    return field ? &field->info : NULL;
}

const dg_field *dg_field_target(const dg_field *field, size_t index, double *scale)
{
    if (!field || index >= field->targets.count)
        return NULL;
    if (scale)
        *scale = field->targets.items[index].scale;
    return field->targets.items[index].field;
}

typedef struct matching {
    dg_lookup lookup;
    const char *pattern;
    dg_fields found;
} matching;

static void match(void *argument)
{
    matching *m = argument;
    dg_resolve(&m->lookup, m->pattern, &m->found);
}

dg_status dg_model_match(const dg_model *model, const char *pattern, const dg_field **fields,
                         size_t capacity, size_t *count, dg_errors *errors)
{
    if (!model || !pattern || !count || (capacity && !fields))
        return DG_REFUSE(errors, DG_MISUSE,
                         "finding a field needs a model, a path and a place for it");
    dg_pool pool = {0};
    matching m = {{.pool = &pool, .errors = errors, .scope = model->root}, pattern, {0}};
    const dg_status status = !dg_pool_run(&pool, match, &m) ? DG_OUT_OF_MEMORY(errors)
                             : m.found.count                ? DG_OK
                                                            : DG_BAD_INPUT;
    *count = status == DG_OK ? m.found.count : 0;
    for (size_t i = 0; i < *count && i < capacity; i++)
        fields[i] = m.found.items[i];
    dg_pool_free(&pool);
    return status;
}

dg_status dg_model_find(const dg_model *model, const char *path, const dg_field **field,
                        dg_errors *errors)
{
    size_t count = 0;
    if (field)
        *field = NULL;
    if (path && dg_is_pattern(path))
        return DG_REFUSE(errors, DG_BAD_INPUT, "'%s' is a pattern; expected the path of one field",
                         path);
    return dg_model_match(model, path, field, 1, &count, errors);
}

void dg_describe_type(dg_pool *pool, const dg_component_type *type, dg_group *group)
{
    if (!group->info.path)
        group->info = (dg_group_info){type->name, type->name, type->name, type->doc, NULL, 0};
    DG_ASSERT(type->state_from <= type->size);
    for (const dg_spec *spec = type->fields; spec < type->fields + type->field_count; spec++) {
        DG_ASSERT(spec->offset < type->size && !dg_group_find(group, spec->name));
        DG_ASSERT(!spec->derived || type->derive);
        dg_field_add(pool, group, spec);
    }
}
