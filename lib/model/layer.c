#include "model/layer.h"

#include <math.h>

#include "model/model.h"
#include "model/seal.h"

bool dg_check_writable(const dg_field *field, dg_where where, dg_errors *errors)
{
    const dg_role role = field->info.role;
    return (role != DG_OUTPUT && role != DG_PORT) ||
           DG_FAIL(errors, where, "%s is %s, and cannot be given a value", field->info.path,
                   role == DG_OUTPUT ? "an output" : "a port, which <connect> joins");
}

bool dg_layer_add(dg_layer *layer, const dg_field *field, const char *path, const char *text,
                  dg_where where)
{
    dg_pool *pool = layer->reader->pool;
    dg_value value;
    if (!dg_check_writable(field, where, layer->reader->errors) ||
        !dg_value_parse(layer->reader, field, text, where, &value))
        return false;
    DG_EACH (dg_target, target, field->targets) {
        const dg_assignment assignment = {.field = target->field,
                                          .value =
                                              dg_value_convert(pool, field, target->field, value),
                                          .where = where,
                                          .path = path,
                                          .literal = !dg_is_pattern(path),
                                          .order = layer->assignments.count};
        *DG_PUSH(pool, layer->assignments) = assignment;
    }
    return true;
}

void dg_layer_set(dg_layer *layer, dg_lookup *lookup, const char *path, const char *text)
{
    dg_fields fields = {0};
    if (dg_same(path, DG_PRESET))
        dg_choose_presets(&layer->assignments, lookup, text);
    else
        dg_resolve_all(lookup, path, &fields);
    /* One bad value for eight wheels is one mistake. */
    DG_EACH (dg_field *, field, fields)
        if (!dg_check_open(lookup, *field) ||
            !dg_layer_add(layer, *field, path, text, lookup->where))
            return;
}

static int by_field_then_strength(const void *left, const void *right)
{
    const dg_assignment *a = left, *b = right;
    if (a->field != b->field)
        return a->field->index < b->field->index ? -1 : 1;
    if (a->from_preset || b->from_preset) /* of two, the later */
        return a->from_preset && (!b->from_preset || a->order < b->order) ? 1 : -1;
    if (a->literal != b->literal)
        return a->literal ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* "550 mm" and "0.55" agree, though their last bits may not. */
static bool agree(const dg_assignment *a, const dg_assignment *b)
{
    if (a->field->info.type == DG_STRING || a->value.count != b->value.count)
        return dg_values_equal(a->value, b->value);
    for (size_t i = 0; i < a->value.count; i++) {
        const double x = a->value.numbers[i], y = b->value.numbers[i];
        if (isnan(x) != isnan(y) || fabs(x - y) > 1e-14 * fabs(x))
            return false;
    }
    return true;
}

void dg_layer_settle(dg_layer *layer)
{
    dg_assignment *all = layer->assignments.items;
    dg_sort(all, layer->assignments.count, sizeof *all, by_field_then_strength);
    size_t kept = 0;
    DG_EACH (dg_assignment, next, layer->assignments) {
        const dg_assignment *first = kept ? &all[kept - 1] : NULL;
        if (!first || first->field != next->field) {
            all[kept++] = *next;
        } else if (!next->from_preset && first->literal == next->literal && !agree(first, next)) {
            const char *line =
                first->where.line ? dg_format(layer->reader->pool, " on line %d", first->where.line)
                                  : "";
            dg_report(layer->reader->errors, next->where,
                      "'%s' and '%s'%s give %s different values", next->path, first->path, line,
                      next->field->info.path);
        }
    }
    layer->assignments.count = kept;
}

dg_assignments dg_preset_values(dg_pool *pool, const dg_model *model, const char *names)
{
    dg_layer layer = {.reader = &(dg_reader){.pool = pool}};
    dg_choose_presets(&layer.assignments, &(dg_lookup){.pool = pool, .scope = model->root}, names);
    dg_layer_settle(&layer);
    return layer.assignments;
}
