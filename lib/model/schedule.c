/* Lists what a step goes through, so that it has nothing to look for. */
#include "model/compiler.h"

static void list_calls(dg_compiler *c, const dg_part *part, int query)
{
    const dg_component_type *type = part->type;
    const bool has[DG_TURNS] = {type->probe,  type->pace,    type->prepare, type->describe,
                                type->review, type->advance, type->publish};
    const int settles = type->probe || type->is_joint;
    const bool led = type->is_led && type->is_led(c->model->values + part->offset);
    for (int turn = 0; turn < (led ? DG_PACE : DG_TURNS); turn++)
        for (int settling = 0; has[turn] && settling <= settles; settling++)
            *DG_PUSH(c->pool, c->model->calls[settling][turn]) =
                (dg_call){type, (uint32_t)part->offset, query};
}

static int by_offset(const void *a, const void *b)
{
    const dg_span *first = a, *second = b;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

static void list_outputs(dg_compiler *c)
{
    dg_model *model = c->model;
    DG_EACH (dg_part *, part, model->physical)
        DG_EACH (dg_field *, field, (*part)->group.fields)
            if ((*field)->info.role == DG_OUTPUT && !dg_is_indirect((*field)->info.type))
                *DG_PUSH(c->pool, model->outputs) =
                    (dg_span){(*field)->offset, dg_field_width(*field)};
    dg_span *spans = model->outputs.items;
    dg_sort(spans, model->outputs.count, sizeof *spans, by_offset);
    size_t kept = 0;
    for (size_t i = 0; i < model->outputs.count; i++)
        if (kept &&
            spans[kept - 1].offset + spans[kept - 1].count * sizeof(double) == spans[i].offset)
            spans[kept - 1].count += spans[i].count;
        else
            spans[kept++] = spans[i];
    model->outputs.count = kept;
}

/* What passes between things, as against where they are and how fast they go. */
static bool is_mean(const dg_field *field)
{
    static const char *const UNITS[] = {"N", "N*m", "W", "m/s^2", "rad/s^2", "kg/s", "A"};
    for (size_t i = 0; i < DG_COUNT(UNITS); i++)
        if (strcmp(field->info.unit, UNITS[i]) == 0)
            return field->info.role == DG_OUTPUT &&
                   (field->info.type == DG_REAL || field->info.type == DG_VECTOR);
    return false;
}

static void list_means(dg_compiler *c)
{
    DG_EACH (dg_part *, part, c->model->physical)
        DG_EACH (dg_field *, field, (*part)->group.fields)
            for (size_t i = 0; is_mean(*field) && i < dg_field_width(*field); i++)
                *DG_PUSH(c->pool, c->model->means) = (*field)->offset + i * sizeof(double);
}

void dg_schedule_calls(dg_compiler *c)
{
    int queries = 0;
    DG_EACH (dg_part *, part, c->model->physical)
        list_calls(c, *part, (*part)->type->probe ? queries++ : -1);
    for (int i = 0; i < 2 * DG_TURNS; i++)
        DG_PUSH(c->pool, c->model->calls[i % 2][i / 2]);
    list_outputs(c);
    list_means(c);
}
