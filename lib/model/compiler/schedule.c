/* Lists what a step goes through, so that it has nothing to look for. */
#include "model/compiler/compiler.h"
#include "physics/solver/solve.h"

#define ADD_CALL(list, callbacks, name)                                     \
    if ((callbacks)->name)                                                  \
        *DG_PUSH(c->pool, list) = (dg_call)                                 \
        {                                                                   \
            .name = (callbacks)->name, (uint32_t)part->offset, query, lanes \
        }

static void add_solve_calls(dg_compiler *c, dg_solve_calls *calls, const dg_settling *callbacks,
                            const dg_part *part, int16_t query, int16_t lanes)
{
    ADD_CALL(calls->probe, callbacks, probe);
    ADD_CALL(calls->prepare, callbacks, prepare);
    ADD_CALL(calls->describe, callbacks, describe);
    ADD_CALL(calls->review, callbacks, review);
    ADD_CALL(calls->advance, callbacks, advance);
}

static void add_calls(dg_compiler *c, dg_part *part, int16_t query, int16_t lanes)
{
    dg_model *model = c->model;
    const dg_component_type *type = part->type;
    const dg_settling ordinary = {type->probe, type->prepare, type->describe, type->review,
                                  type->advance};
    if (type->fault)
        *DG_PUSH(c->pool, model->fallible) = part;
    ADD_CALL(model->pace, type, pace);
    ADD_CALL(model->publish, type, publish);
    add_solve_calls(c, &model->stepping, &ordinary, part, query, lanes);
    DG_ASSERT(type->settling || (!type->probe && !type->is_joint));
    if (type->settling)
        add_solve_calls(c, &model->settling, type->settling, part, query, lanes);
}

static void end_calls(dg_compiler *c, dg_solve_calls *calls)
{
    DG_PUSH(c->pool, calls->probe);
    DG_PUSH(c->pool, calls->prepare);
    DG_PUSH(c->pool, calls->describe);
    DG_PUSH(c->pool, calls->review);
    DG_PUSH(c->pool, calls->advance);
}

static void list_calls(dg_compiler *c)
{
    dg_model *model = c->model;
    int queries = 0;
    DG_EACH (dg_part *, part, model->physical) {
        if ((*part)->lane)
            continue;
        int16_t lanes = 0;
        for (const dg_part *lane = *part; lane; lane = lane->next_lane)
            lanes++;
        add_calls(c, *part, (int16_t)((*part)->type->probe ? queries : -1), lanes);
        queries += (*part)->type->probe ? lanes : 0;
    }
    DG_PUSH(c->pool, model->pace);
    DG_PUSH(c->pool, model->publish);
    end_calls(c, &model->stepping);
    end_calls(c, &model->settling);
    model->stepping.solve = dg_solve;
    model->settling.solve = dg_solve_held;
}

/* Returns, for each part, whether a wire reads what it derives. */
static bool *list_deriving(dg_compiler *c)
{
    dg_model *model = c->model;
    bool *wired = DG_NEW(c->pool, bool, model->parts.count);
    DG_EACH (dg_wire, wire, c->wires)
        wired[dg_part_of(model, wire->from)->leader->group.index] |= wire->from->derived;
    DG_EACH (dg_part *, part, model->physical) {
        if ((*part)->type->derive && (*part)->leader == *part)
            *DG_PUSH(c->pool, model->deriving) = *part;
        if (wired[(*part)->group.index])
            *DG_PUSH(c->pool, model->always_derived) = *part;
    }
    return wired;
}

static void mark(bool *lines, size_t from, size_t size)
{
    for (size_t at = from; at < from + size; at += sizeof(double))
        lines[at / DG_CACHE_LINE] = true;
}

static bool changes_in_steps(const dg_field *field, bool is_always_derived)
{
    return field->info.role == DG_INPUT ||
           (field->info.role == DG_OUTPUT && (!field->derived || is_always_derived));
}

/* A step that writes a parameter backs up the other lines first, so they need not be here. */
static void list_lines(dg_compiler *c, const bool *always_derived)
{
    dg_model *model = c->model;
    const size_t count = model->values_size / DG_CACHE_LINE;
    bool *changes = DG_NEW(c->pool, bool, count);
    DG_EACH (dg_part *, part, model->physical) {
        const dg_component_type *type = (*part)->type;
        mark(changes, (*part)->leader->offset + type->state_from, type->size - type->state_from);
    }
    DG_EACH (dg_field *, field, model->fields)
        if (changes_in_steps(*field,
                             always_derived[dg_part_of(model, *field)->leader->group.index]))
            mark(changes, (*field)->offset, dg_field_width(*field) * sizeof(double));
    DG_EACH (dg_latch, latch, model->latches)
        mark(changes, latch->to, latch->size);
    for (size_t i = 0; i < count; i++) {
        dg_lines *lines = changes[i] ? &model->state_lines : &model->other_lines;
        *DG_PUSH(c->pool, *lines) = (uint32_t)(i * DG_CACHE_LINE);
    }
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
            if ((*field)->info.role == DG_OUTPUT && !(*field)->derived &&
                !dg_is_indirect((*field)->info.type))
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
    if (c->errors->raised)
        return;
    list_calls(c);
    list_lines(c, list_deriving(c));
    list_outputs(c);
    list_means(c);
}
