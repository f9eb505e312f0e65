/* Reads a scene's `inputs`: a constant, [time, value] points or a file, for each path. */
#include "base/bytes.h"
#include "formats/table/columns.h"
#include "model/seal.h"
#include "scene/sections.h"

static bool append_point(dg_scene_reader *r, dg_points *points, const dg_field *field,
                         dg_point point, dg_where where)
{
    const double latest = points->count ? points->items[points->count - 1].time : -INFINITY;
    if (point.time < latest)
        return DG_FAIL(r->errors, where, "%s: the time %g comes after %g; expected times in order",
                       field->info.path, point.time, latest);
    point.number = point.value.count ? *point.value.numbers : 0;
    *DG_PUSH(r->pool, *points) = point;
    return true;
}

static bool read_points(dg_scene_reader *r, const dg_field *field, const dg_yaml *list,
                        dg_points *points)
{
    const char *what = dg_format(r->pool, "a time of %s", field->info.path);
    DG_EACH (dg_yaml_item, item, list->items) {
        const dg_yaml_item *pair = item->value->items.items;
        if (item->value->kind != DG_SEQUENCE || item->value->items.count != 2)
            return DG_FAIL(r->errors, item->where, "%s: expected a point, [time, value]",
                           field->info.path);
        dg_point point = {0};
        if (!dg_quantity_parse(&r->reader, what, "s", pair[0].value->text, pair[0].where,
                               &point.time) ||
            !dg_read_node(r, field, pair[1].value, &point.value) ||
            !append_point(r, points, field, point, item->where))
            return false;
    }
    return true;
}

static bool read_file(dg_scene_reader *r, const dg_field *field, const dg_yaml *name,
                      dg_points *points)
{
    dg_unit units[2] = {[1] = field->units[1]};
    dg_unit_parse("s", &units[0], NULL);
    dg_columns columns;
    const dg_column_choice wanted = {2, (const char *[]){"", field->info.name}, units};
    if (!dg_columns_read(&r->reader, name->text, name->where, &wanted, &columns))
        return false;
    const size_t count = columns.rows->count / 2;
    *points = (dg_points){DG_NEW(r->pool, dg_point, count), 0, count};
    for (size_t i = 0; i < columns.rows->count; i += 2) {
        const dg_point point = {.time = columns.rows->numbers[i],
                                .value = {&columns.rows->numbers[i + 1], 1}};
        const dg_where where = {columns.path, columns.lines[i / 2]};
        if (!dg_value_check(field, point.value, where, r->errors) ||
            !append_point(r, points, field, point, where))
            return false;
    }
    return true;
}

/* For a table, pairs of numbers are its rows and not points. */
static bool holds_points(const dg_field *field, const dg_yaml *node)
{
    if (node->kind != DG_SEQUENCE || !node->items.count)
        return false;
    const dg_yaml *first = node->items.items[0].value;
    double number;
    if (dg_has_rows(field->info.type) && first->items.count == 2)
        return !dg_parse_number(first->items.items[1].value->text, &number);
    return first->kind == DG_SEQUENCE || dg_is_scalar(field->info.type);
}

bool dg_read_timeline(dg_scene_reader *r, const dg_field *field, const dg_yaml *node,
                      dg_points *points)
{
    if (holds_points(field, node))
        return read_points(r, field, node, points);
    if (dg_is_scalar(field->info.type) && dg_names_a_file(node->text))
        return read_file(r, field, node, points);
    dg_point constant = {0};
    return dg_read_node(r, field, node, &constant.value) &&
           append_point(r, points, field, constant, node->where);
}

/* A recording may have millions, so they are copied only if they change. */
static dg_points convert_points(dg_pool *pool, const dg_field *from, const dg_field *to,
                                const dg_points *points)
{
    if (dg_is_scalar(to->info.type) && dg_value_scale(from, to, 0) == 1)
        return *points;
    dg_points converted = {DG_NEW(pool, dg_point, points->count), points->count, points->count};
    for (size_t i = 0; i < points->count; i++) {
        const dg_value value = dg_value_convert(pool, from, to, points->items[i].value);
        converted.items[i] =
            (dg_point){points->items[i].time, value, value.count ? *value.numbers : 0};
    }
    return converted;
}

static bool add_timeline(dg_scene_reader *r, dg_actor *actor, const dg_yaml_item *source,
                         const dg_field *named, const dg_field *field, const dg_points *points)
{
    dg_spend(r->pool, source->where, DG_SCAN_COST(actor->timelines));
    const dg_timeline *earlier = dg_timeline_of(&actor->timelines, field);
    if (earlier)
        return earlier->source == source ||
               dg_is_pattern(earlier->source->key) != dg_is_pattern(source->key) ||
               DG_FAIL(r->errors, source->where, "'%s' and '%s' on line %d both drive %s",
                       source->key, earlier->source->key, earlier->source->where.line,
                       field->info.path);
    dg_timeline timeline = {.field = field,
                            .points = convert_points(r->pool, named, field, points),
                            .hash = DG_FIRST_HASH,
                            .source = source};
    dg_spend(r->pool, source->where, DG_SCAN_COST(timeline.points));
    DG_EACH (dg_point, point, timeline.points) {
        const dg_value value = point->value;
        timeline.hash = dg_hash_bytes(timeline.hash, &point->time, sizeof point->time);
        timeline.hash = dg_hash_bytes(timeline.hash, value.numbers, value.count * sizeof(double));
    }
    *DG_PUSH(r->pool, actor->timelines) = timeline;
    return true;
}

static void read_input(dg_scene_reader *r, dg_actor *actor, const dg_yaml_item *item)
{
    dg_fields fields = {0};
    dg_lookup lookup = dg_lookup_in(r, actor->entrant.model, item->where);
    dg_resolve(&lookup, item->key, &fields);
    DG_EACH (dg_field *, field, fields) {
        dg_points points = {0};
        if (!dg_check_open(&lookup, *field) || !dg_check_adjustable(r, *field, item->where) ||
            !dg_read_timeline(r, *field, item->value, &points))
            return;
        DG_EACH (dg_target, target, (*field)->targets)
            if (!add_timeline(r, actor, item, *field, target->field, &points))
                return;
    }
}

/* Literal paths go first, since they beat patterns. */
void dg_read_timelines(dg_scene_reader *r, dg_actor *actor, const dg_yaml *inputs)
{
    if (!inputs || !dg_yaml_expect(&r->reader, inputs, DG_MAPPING, "inputs"))
        return;
    for (int patterns = 0; patterns < 2; patterns++)
        DG_EACH (dg_yaml_item, item, inputs->items)
            if (dg_is_pattern(item->key) == patterns)
                read_input(r, actor, item);
}
