#include "scene/gauges.h"

#include <stdlib.h>

#include "scene/readings.h"
#include "scene/sections.h"

typedef struct search {
    dg_scene_reader *r;
    dg_gauges found;
    const dg_actor *first;  /* of the vehicles that were searched */
    const dg_field *misfit; /* that has the path, but not such a number */
} search;

static void add(search *s, const dg_actor *actor, const dg_field *field, const char *part,
                size_t index)
{
    const dg_scene *scene = s->r->scene;
    const bool has_id = scene->fleet.count > 1;
    const char *name = dg_format(s->r->pool, "%s%s%s%s%s", has_id ? actor->entrant.id : "",
                                 has_id ? "/" : "", field->info.path, *part ? "." : "", part);
    *DG_PUSH(s->r->pool, s->found) =
        (dg_gauge){{name, field->info.unit, field, (size_t)(actor - scene->fleet.items)}, index};
}

static void add_whole(search *s, const dg_actor *actor, const dg_field *field)
{
    if (!dg_is_scalar(field->info.type)) {
        s->misfit = field;
        return;
    }
    for (size_t i = 0; i < field->info.length; i++)
        add(s, actor, field, field->info.array ? dg_format(s->r->pool, "%zu", i + 1) : "", i);
}

static void add_part(search *s, const dg_actor *actor, const dg_field *field, const char *part)
{
    const dg_field_info *info = &field->info;
    size_t index = SIZE_MAX, count = 0;
    if ((info->type == DG_VECTOR || info->type == DG_TRANSFORM) && !info->array) {
        index = (size_t)dg_word_index(DG_KEYS("x", "y", "z"), part);
        count = 3;
    } else if (info->type == DG_LIST || (info->array && dg_is_scalar(info->type))) {
        index = part[strspn(part, "0123456789")] ? SIZE_MAX : strtoul(part, NULL, 10) - 1;
        count = dg_read_value(actor->entrant.vehicle, field->targets.items[0].field).count;
    }
    if (index < count)
        add(s, actor, field, part, index);
    else if (count)
        s->misfit = field;
}

static void search_vehicle(search *s, const dg_actor *actor, const char *path, dg_where where)
{
    dg_fields fields = {0};
    dg_lookup lookup = {.pool = s->r->pool, .scope = actor->entrant.model->root, .where = where};
    const char *dot = strrchr(path, '.');
    const bool is_whole = dg_resolve(&lookup, path, &fields);
    if (!is_whole && dot)
        dg_resolve(&lookup, dg_copy_part(s->r->pool, path, (size_t)(dot - path)), &fields);
    DG_EACH (dg_field *, field, fields)
        if (is_whole || !dot)
            add_whole(s, actor, *field);
        else
            add_part(s, actor, *field, dot + 1);
    s->first = s->first ? s->first : actor;
}

static void explain(const search *s, const char *path, dg_where where)
{
    const dg_field *field = s->misfit;
    const dg_type type = field ? field->info.type : DG_REAL;
    const char *slash = strchr(path, '/');
    if (!s->first) {
        dg_refuse_id(s->r, path, where);
    } else if (!field) {
        dg_lookup lookup = dg_lookup_in(s->r, s->first->entrant.model, where);
        dg_resolve(&lookup, slash ? slash + 1 : path, &(dg_fields){0});
    } else {
        dg_report(s->r->errors, where, "'%s' is not one number: %s is %s%s", path, field->info.path,
                  dg_field_kind(s->r->pool, field),
                  type == DG_VECTOR || type == DG_TRANSFORM ? "; its parts are .x, .y and .z"
                  : type == DG_LIST || field->info.array    ? "; its parts are .1 to its length"
                                                            : "");
    }
}

dg_gauges dg_find_gauges(dg_scene_reader *r, const char *path, dg_where where)
{
    search s = {.r = r};
    if (dg_names_reading(r, path)) {
        const dg_readings found = dg_find_readings(r, path, where);
        DG_EACH (dg_column, column, found)
            *DG_PUSH(r->pool, s.found) = (dg_gauge){*column, 0};
        return s.found;
    }
    dg_spend(r->pool, where, DG_SCAN_COST(r->scene->fleet));
    DG_EACH (dg_actor, actor, r->scene->fleet) {
        const char *own = dg_path_within(actor, path);
        if (own)
            search_vehicle(&s, actor, own, where);
    }
    if (!s.found.count)
        explain(&s, path, where);
    return s.found;
}

double dg_read_gauge(const dg_scene *scene, const dg_gauge *gauge)
{
    const dg_field *field = gauge->column.field;
    if (!field)
        return scene->info.time;
    if (dg_is_reading_field(field))
        return dg_read_reading(scene->world, field);
    const dg_value value =
        dg_read_value(scene->vehicles.items[gauge->column.entrant], field->targets.items[0].field);
    return gauge->index < value.count ? value.numbers[gauge->index] : NAN;
}
