#include "scene/events.h"

#include "scene/readings.h"
#include "scene/timeline.h"
#include "vehicle/access.h"

static bool read_watched_field(dg_scene_reader *r, const dg_model *model, const char *path,
                               dg_where where, dg_event *event)
{
    if (dg_same(path, "time"))
        return true;
    dg_fields fields = {0};
    dg_lookup lookup = dg_lookup_in(r, model, where);
    if (!dg_resolve(&lookup, path, &fields))
        return false;
    event->field = fields.items[0];
    const dg_field_info *info = &event->field->info;
    return (fields.count == 1 && dg_is_scalar(info->type) && !info->array) ||
           DG_FAIL(r->errors, where,
                   "when: '%s' is not one number; expected a single real, integer, bool or enum",
                   path);
}

static void read_comparison(dg_scene_reader *r, dg_phrase phrase, const dg_yaml *when,
                            dg_event *event)
{
    const dg_field *field = event->field;
    const dg_column column = {field ? field->info.path : "time", field ? field->info.unit : "s",
                              field, 0};
    event->comparison = phrase.comparison;
    if (phrase.value)
        dg_read_threshold(r, &column, phrase.value, when->where, &event->threshold);
    else if (!field || field->info.type != DG_BOOL)
        dg_refuse_condition(r, "when", when);
}

static void read_condition(dg_scene_reader *r, const dg_model *model, const dg_yaml *when,
                           dg_event *event)
{
    const dg_phrase phrase = dg_split_condition(r->pool, when->text);
    if (phrase.path && dg_names_reading(r, phrase.path))
        event->pending = when;
    else if (!phrase.path || read_watched_field(r, model, phrase.path, when->where, event))
        read_comparison(r, phrase, when, event);
}

void dg_read_world_events(dg_scene_reader *r, dg_events *events, const char *id)
{
    DG_EACH (dg_event, event, events->list) {
        if (!event->pending)
            continue;
        const dg_phrase phrase = dg_split_condition(r->pool, event->pending->text);
        const char *path =
            strchr(phrase.path, '/') ? phrase.path : dg_format(r->pool, "%s/%s", id, phrase.path);
        const dg_readings found = dg_find_readings(r, path, event->pending->where);
        if (found.count > 1)
            dg_report(r->errors, event->pending->where, "when: '%s' is %zu numbers; expected one",
                      phrase.path, found.count);
        if (found.count != 1)
            continue;
        event->field = found.items[0].field;
        event->world = r->world;
        read_comparison(r, phrase, event->pending, event);
    }
}

static void read_changes(dg_scene_reader *r, const dg_model *model, const dg_yaml *set,
                         dg_layer *changes)
{
    const dg_settings settings = dg_yaml_settings(&r->reader, set, "set");
    changes->reader = &r->reader;
    DG_EACH (dg_setting, setting, settings) {
        dg_lookup lookup = dg_lookup_in(r, model, (dg_where){setting->file, setting->line});
        dg_layer_set(changes, &lookup, setting->path, setting->value);
    }
    dg_layer_settle(changes);
    changes->reader = NULL;
    DG_EACH (dg_assignment, assignment, changes->assignments)
        dg_check_adjustable(r, assignment->field, assignment->where);
}

static dg_event read_event(dg_scene_reader *r, const dg_model *model, const dg_yaml *node)
{
    dg_event event = {0};
    double stops = 0;
    const dg_yaml *when = dg_scalar_key(r, node, "when");
    if (when)
        read_condition(r, model, when, &event);
    else if (!dg_yaml_get(node, "when"))
        dg_report(r->errors, node->where,
                  "an event needs a condition, as in 'when: chassis.speed >= 20'");
    read_changes(r, model, dg_yaml_get(node, "set"), &event.changes);
    dg_read_key(r, node, (dg_spec){.name = "stop", .type = DG_BOOL}, &stops);
    event.stops = stops != 0;
    return event;
}

dg_events dg_read_events(dg_scene_reader *r, const dg_model *model, const dg_yaml *node)
{
    dg_events events = {0};
    if (node && dg_yaml_expect(&r->reader, node, DG_SEQUENCE, "events"))
        DG_EACH (dg_yaml_item, item, node->items)
            if (dg_check_keys(r, item->value, "an event", DG_KEYS("when", "set", "stop")))
                *DG_PUSH(r->pool, events.list) = read_event(r, model, item->value);
    return events;
}

/* How far the value that it watches is above the threshold. */
static double excess(const dg_event *event, const dg_vehicle *vehicle, double time)
{
    if (event->world)
        return dg_read_reading(event->world, event->field) - event->threshold;
    if (event->field)
        return dg_read_number(vehicle, event->field) - event->threshold;
    return fabs(time - event->threshold) < DG_SAME_TIME ? 0 : time - event->threshold;
}

void dg_watch_event(dg_events *events, const dg_vehicle *vehicle, double time)
{
    const dg_event *armed =
        events->fired < events->list.count ? &events->list.items[events->fired] : NULL;
    if (armed && armed->comparison == DG_EQUAL &&
        (!armed->field || armed->field->info.type == DG_REAL))
        events->excess = excess(armed, vehicle, time);
}

static bool is_due(dg_events *events, const dg_vehicle *vehicle, double time)
{
    DG_ASSERT(events->fired < events->list.count);
    const dg_event *event = &events->list.items[events->fired];
    const double before = events->excess, now = excess(event, vehicle, time);
    events->excess = 0;
    return dg_compare(event->comparison, now, before);
}

bool dg_fire_events(dg_events *events, const dg_vehicle *vehicle, double time)
{
    bool stop = false;
    while (events->fired < events->list.count && is_due(events, vehicle, time))
        stop |= events->list.items[events->fired++].stops;
    return stop;
}
