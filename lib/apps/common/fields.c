#include "apps/common/fields.h"

#include <math.h>
#include <string.h>

const dg_field *cli_field(const dg_group *group, const char *name)
{
    const dg_field *field;
    for (size_t i = 0; (field = dg_group_field(group, i)); i++)
        if (g_str_equal(dg_field_describe(field)->name, name))
            break;
    return field;
}

const dg_group *cli_component(const dg_model *model, const char *type)
{
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(model, i)); i++)
        if (g_str_equal(dg_group_describe(group)->type, type))
            break;
    return group;
}

const char *cli_owner_of(cli_pool *pool, const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    return cli_copy_part(pool, info->path, strlen(info->path) - strlen(info->name) - 1);
}

/* The components that shafts and oil join are a set, which one of them stands for (union-find). */
static const char *leader_of(GHashTable *leaders, const char *path)
{
    for (const char *next; (next = g_hash_table_lookup(leaders, path));)
        path = next;
    return path;
}

const dg_group *cli_find_drive(cli_pool *pool, const dg_model *model, const char *type)
{
    GHashTable *leaders = cli_table(pool), *driven = cli_table(pool);
    const dg_group *group;
    CLI_ENUMERATE (link, dg_model_connection, model) {
        const dg_type kind = dg_field_describe(link->from)->type;
        if (kind != DG_SHAFT && kind != DG_FLUID)
            continue;
        const char *from = leader_of(leaders, cli_owner_of(pool, link->from));
        const char *to = leader_of(leaders, cli_owner_of(pool, link->to));
        if (!g_str_equal(from, to))
            g_hash_table_insert(leaders, (char *)to, (char *)from);
    }
    for (size_t i = 0; (group = dg_model_component(model, i)); i++)
        if (g_str_equal(dg_group_describe(group)->type, "wheel") ||
            g_str_equal(dg_group_describe(group)->type, "track"))
            g_hash_table_add(driven, (char *)leader_of(leaders, dg_group_describe(group)->path));
    for (size_t i = 0; (group = dg_model_component(model, i)); i++)
        if (g_str_equal(dg_group_describe(group)->type, type) &&
            g_hash_table_contains(driven, leader_of(leaders, dg_group_describe(group)->path)))
            break;
    return group;
}

double cli_get(const dg_model *model, const dg_vehicle *vehicle, const char *path)
{
    const dg_field *field = NULL;
    double value = NAN;
    dg_model_find(model, path, &field, NULL);
    dg_get(vehicle, field, &value);
    return value;
}

const char *cli_range(cli_pool *pool, const dg_field *field)
{
    char text[256] = "";
    dg_range_text(field, text, sizeof text, NULL);
    return cli_copy(pool, text);
}

const double *cli_numbers_of(cli_pool *pool, const dg_vehicle *vehicle, const dg_field *field,
                             size_t *count)
{
    *count = 0;
    dg_get_numbers(vehicle, field, NULL, 0, count);
    double *numbers = CLI_NEW(pool, double, *count);
    dg_get_numbers(vehicle, field, numbers, *count, NULL);
    return numbers;
}

const char *cli_text_of(cli_pool *pool, const dg_vehicle *vehicle, const dg_field *field)
{
    size_t length = 0;
    dg_get_text(vehicle, field, NULL, 0, &length);
    char *text = CLI_NEW(pool, char, length + 1);
    dg_get_text(vehicle, field, text, length + 1, NULL);
    return text;
}

bool cli_is_mixed(cli_pool *pool, const dg_vehicle *vehicle, const dg_field *field)
{
    const char *first = cli_text_of(pool, vehicle, field);
    double scale = 1, own = 0, theirs = 0;
    const dg_field *target;
    for (size_t i = 1; (target = dg_field_target(field, i, &scale)); i++) {
        const bool converted = scale != 1 && dg_get(vehicle, field, &own) == DG_OK &&
                               dg_get(vehicle, target, &theirs) == DG_OK;
        if (converted ? fabs(own * scale - theirs) > 1e-14 * fabs(theirs)
                      : !g_str_equal(first, cli_text_of(pool, vehicle, target)))
            return true;
    }
    return false;
}
