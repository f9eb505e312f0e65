/* Fields in words, for the commands that list them. */
#include <math.h>

#include "apps/cli/cli.h"
#include "fields/value.h"

const dg_field *cli_field(const dg_group *group, const char *name)
{
    const dg_field *field;
    for (size_t i = 0; (field = dg_group_field(group, i)); i++)
        if (dg_same(dg_field_describe(field)->name, name))
            break;
    return field;
}

const dg_group *cli_component(const dg_model *model, const char *type)
{
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(model, i)); i++)
        if (dg_same(dg_group_describe(group)->type, type))
            break;
    return group;
}

const char *cli_role_name(dg_role role)
{
    return dg_role_names[role];
}

const char *cli_type_name(dg_type type)
{
    return dg_type_names[type];
}

const char *cli_range(dg_pool *pool, const dg_field_info *info)
{
    char text[256] = "";
    dg_writer writer = {text, sizeof text, 0};
    dg_range_write(&writer, info);
    for (const char *const *choice = info->choices; choice && *choice; choice++)
        dg_write(&writer, "%s%s", writer.length ? ", " : "", *choice);
    return dg_copy(pool, text);
}

const char *cli_text_of(dg_pool *pool, const dg_vehicle *vehicle, const dg_field *field)
{
    size_t length = 0;
    dg_get_text(vehicle, field, NULL, 0, &length);
    char *text = DG_NEW(pool, char, length + 1);
    dg_get_text(vehicle, field, text, length + 1, NULL);
    return text;
}

bool cli_is_mixed(dg_pool *pool, const dg_vehicle *vehicle, const dg_field *field)
{
    const char *first = cli_text_of(pool, vehicle, field);
    double scale = 1, own = 0, theirs = 0;
    const dg_field *target;
    for (size_t i = 1; (target = dg_field_target(field, i, &scale)); i++) {
        const bool converted = scale != 1 && dg_get(vehicle, field, &own) == DG_OK &&
                               dg_get(vehicle, target, &theirs) == DG_OK;
        if (converted ? fabs(own * scale - theirs) > 1e-14 * fabs(theirs)
                      : !dg_same(first, cli_text_of(pool, vehicle, target)))
            return true;
    }
    return false;
}

static void destroy_model(void *model)
{
    dg_model_destroy(model);
}

int cli_load_model(const cli_call *call, const char *file, const dg_model **model)
{
    dg_model *loaded = NULL;
    void **owned = dg_pool_adopt(call->pool, destroy_model);
    const dg_status status = dg_model_load(call->context, file, &loaded, call->errors);
    *model = *owned = loaded;
    return cli_report(call, status);
}

dg_sources cli_sources(const cli_call *call)
{
    const dg_context_def *def = &call->context_def;
    return (dg_sources){def->search_path, def->data_directory, def->read, def->user, def->note};
}
