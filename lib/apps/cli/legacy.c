/* What is joined to what: by shafts, or by joints and mounts. */
#include "apps/cli/cli.h"

static const char *owner_of(dg_pool *pool, const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    return dg_copy_part(pool, info->path, strlen(info->path) - strlen(info->name) - 1);
}

dg_map cli_reach(dg_pool *pool, const dg_model *model, dg_type port, const char *from,
                 const char *barrier)
{
    dg_map neighbours = {0}, reached = {0};
    dg_words waiting = {0};
    const dg_connection *link;
    for (size_t i = 0; (link = dg_model_connection(model, i)); i++) {
        if (dg_field_describe(link->from)->type != port)
            continue;
        const char *ends[] = {owner_of(pool, link->from), owner_of(pool, link->to)};
        for (int k = 0; k < 2; k++) {
            dg_words *others = dg_map_get(&neighbours, ends[k]);
            if (!others)
                dg_map_put(pool, &neighbours, ends[k], others = DG_NEW(pool, dg_words, 1));
            *DG_PUSH(pool, *others) = ends[!k];
        }
    }
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(model, i)); i++)
        if (dg_same(dg_group_describe(group)->type, from))
            *DG_PUSH(pool, waiting) = dg_group_describe(group)->path;
    while (waiting.count) {
        const char *path = waiting.items[--waiting.count];
        const dg_words *others = dg_same(path, barrier) ? NULL : dg_map_get(&neighbours, path);
        for (size_t i = 0; others && i < others->count && !dg_map_get(&reached, path); i++)
            *DG_PUSH(pool, waiting) = others->items[i];
        dg_map_put(pool, &reached, path, pool);
    }
    return reached;
}

cli_groups cli_find_drives(dg_pool *pool, const dg_model *model, const char *type)
{
    const dg_map driveline = cli_reach(pool, model, DG_SHAFT, "wheel", "");
    cli_groups found = {0};
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(model, i)); i++) {
        const dg_group_info *info = dg_group_describe(group);
        if (dg_same(info->type, type) && dg_map_get(&driveline, info->path))
            *DG_PUSH(pool, found) = group;
    }
    return found;
}

/* FNV-1a, closed by the size, so that pieces do not run together. */
uint64_t cli_digest(uint64_t hash, const void *bytes, size_t size)
{
    const uint64_t basis = 0xcbf29ce484222325, prime = 0x100000001b3;
    hash ^= basis;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * prime;
    return (hash ^ size) * prime;
}
