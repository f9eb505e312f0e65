/* Scripts' inputs that nothing feeds. */
#include "analysis/lint/rules.h"
#include "model/preset.h"

static void feed(bool *fed, const dg_field *field)
{
    DG_EACH (dg_target, target, field->targets)
        fed[target->field->index] = true;
}

static void feed_all(bool *fed, const dg_assignments *values)
{
    DG_EACH (dg_assignment, given, *values)
        feed(fed, given->field);
}

static void feed_from_graph(const dg_model *model, bool *fed)
{
    DG_EACH (const dg_group *, interface, model->interfaces)
        DG_EACH (dg_field *, alias, (*interface)->fields)
            if ((*alias)->info.role != DG_OUTPUT && !(*alias)->seal)
                feed(fed, *alias);
    DG_EACH (dg_preset_info, preset, model->presets)
        for (size_t i = 0; i < preset->field_count; i++)
            feed(fed, preset->fields[i]);
}

static void feed_from_scene(dg_pool *pool, const dg_actor *actor, bool *fed)
{
    dg_fields set = {0};
    DG_EACH (dg_setting, setting, actor->settings)
        dg_resolve_all(&(dg_lookup){.pool = pool, .scope = actor->entrant.model->root},
                       setting->path, &set);
    DG_EACH (dg_field *, field, set)
        feed(fed, *field);
    DG_EACH (dg_timeline, timeline, actor->timelines)
        feed(fed, timeline->field);
    DG_EACH (dg_event, event, actor->events.list)
        feed_all(fed, &event->changes.assignments);
}

void dg_lint_inputs(const dg_linter *l, const dg_actor *actor)
{
    bool *fed = DG_NEW(l->pool, bool, l->model->fields.count);
    feed_from_graph(l->model, fed);
    if (actor)
        feed_from_scene(l->pool, actor, fed);
    DG_EACH (dg_part *, script, l->model->scripts)
        DG_EACH (dg_field *, each, (*script)->group.fields) {
            const dg_field *field = *each;
            if (field->info.role == DG_INPUT && !field->info.wired && !field->is_given &&
                !fed[field->index])
                DG_WARN(l, *script, ".%s is an input that nothing feeds; wire it%s",
                        field->info.name,
                        field->info.array ? "" : ", put it in an interface, or give it a value");
        }
}
