/* Lists what a step goes through, so that it has nothing to look for. */
#include "model/compiler/compiler.h"
#include "physics/solver/solve.h"

/* `call` says for which component. */
#define ADD_CALL(list, callbacks, name)  \
    if ((call.name = (callbacks)->name)) \
    *DG_PUSH(c->pool, list) = call

static void add_solve_calls(dg_compiler *c, dg_solve_calls *calls, const dg_settling *callbacks,
                            dg_call call)
{
    ADD_CALL(calls->probe, callbacks, probe);
    ADD_CALL(calls->prepare, callbacks, prepare);
    ADD_CALL(calls->describe, callbacks, describe);
    ADD_CALL(calls->review, callbacks, review);
    ADD_CALL(calls->advance, callbacks, advance);
}

static void add_calls(dg_compiler *c, const dg_component_type *type, dg_call call)
{
    dg_model *model = c->model;
    const dg_settling stepping = {type->probe, type->prepare, type->describe, type->review,
                                  type->advance};
    DG_ASSERT(!type->probe || (type->settling && type->settling->probe));
    ADD_CALL(model->pace, type, pace);
    ADD_CALL(model->publish, type, publish);
    add_solve_calls(c, &model->stepping, &stepping, call);
    if (type->settling)
        add_solve_calls(c, &model->settling, type->settling, call);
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
        const dg_component_type *type = (*part)->type;
        dg_call call = {.offset = (uint32_t)(*part)->offset,
                        .query = (int16_t)(type->probe ? queries : -1),
                        .touches = (uint8_t)type->touches};
        for (const dg_part *lane = *part; lane; lane = lane->next_lane)
            call.lanes += (uint8_t)dg_queries_of(model, lane);
        add_calls(c, type, call);
        queries += type->probe ? call.lanes : 0;
        if (type->fault)
            *DG_PUSH(c->pool, model->fallible) = *part;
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

/* For each number in the block. */
static bool *find_published(dg_compiler *c, size_t count)
{
    bool *published = DG_NEW(c->pool, bool, count);
    DG_EACH (dg_field *, each, c->model->fields) {
        const dg_field *field = *each;
        if (dg_part_of(c->model, field)->type && field->info.role == DG_OUTPUT && !field->derived &&
            !dg_is_indirect(field->info.type))
            memset(published + field->offset / sizeof(double), true, dg_field_width(field));
    }
    return published;
}

/* A run of four or more is covered by quads, of which the last may overlap the one before. */
static void list_outputs(dg_compiler *c)
{
    dg_model *model = c->model;
    const size_t count = model->values_size / sizeof(double);
    const bool *published = find_published(c, count);
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && published[end])
            end++;
        const size_t width = end - first >= 4 ? 4 : 1;
        dg_offsets *list = width == 4 ? &model->output_quads : &model->output_numbers;
        for (size_t at = first; at < end; at += width)
            *DG_PUSH(c->pool, *list) = (at + width <= end ? at : end - width) * sizeof(double);
    }
}

/* What passes between things, as against where they are and how fast they go. */
static bool is_mean(const dg_field *field)
{
    static const char *const UNITS[] = {"N",    "N*m", "W",  "m/s^2", "rad/s^2",
                                        "kg/s", "A",   "Pa", "m^3/s"};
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
