#include "scene/reader.h"

#include "base/number.h"
#include "vehicle/vehicle.h"

#define KEY_HINT_COST ((size_t)30 * DG_HINT_COST)

dg_status dg_run_reader(dg_scene_reader *r, void (*job)(void *), void *argument, dg_errors *errors)
{
    r->reader =
        (dg_reader){.pool = r->pool, .errors = r->errors, .sources = dg_sources_of(r->context)};
    dg_status status = dg_run_on_quota(r->pool, job, argument, r->errors);
    if (status == DG_OK && r->errors->raised)
        status = DG_BAD_INPUT;
    dg_errors_move(errors, r->errors, DG_NOWHERE);
    return status;
}

dg_setting *dg_copy_settings(dg_pool *pool, const dg_setting *settings, size_t count)
{
    dg_setting *copy = DG_NEW(pool, dg_setting, count);
    for (size_t i = 0; i < count; i++)
        copy[i] = (dg_setting){dg_copy(pool, settings[i].path), dg_copy(pool, settings[i].value),
                               dg_copy(pool, settings[i].file), settings[i].line};
    return copy;
}

dg_lookup dg_lookup_in(dg_scene_reader *r, const dg_model *model, dg_where where)
{
    return (dg_lookup){.pool = r->pool, .errors = r->errors, .scope = model->root, .where = where};
}

bool dg_check_adjustable(dg_scene_reader *r, const dg_field *field, dg_where where)
{
    if (field->info.wired || field->info.role == DG_CONSTANT)
        return DG_FAIL(r->errors, where, "%s is %s, so it cannot change here", field->info.path,
                       field->info.wired ? "written by a wire" : "a constant");
    return dg_check_writable(field, where, r->errors);
}

bool dg_check_keys(dg_scene_reader *r, const dg_yaml *node, const char *what,
                   const char *const *known)
{
    if (!node || !dg_yaml_expect(&r->reader, node, DG_MAPPING, what))
        return false;
    DG_EACH (dg_yaml_item, item, node->items) {
        if (dg_word_index(known, item->key) >= 0)
            continue;
        dg_spend(r->pool, item->where, KEY_HINT_COST);
        dg_hint hint = {.word = item->key};
        dg_hint_offer_all(&hint, known);
        dg_report(r->errors, item->where, "%s has no key '%s'%s", what, item->key,
                  dg_hint_text(&hint));
    }
    return true;
}

const dg_yaml *dg_scalar_key(dg_scene_reader *r, const dg_yaml *mapping, const char *key)
{
    const dg_yaml *node = mapping ? dg_yaml_get(mapping, key) : NULL;
    return node && dg_yaml_expect(&r->reader, node, DG_SCALAR, key) ? node : NULL;
}

dg_yaml *dg_new_node(dg_pool *pool, dg_yaml_kind kind, const char *text, dg_where where)
{
    dg_yaml *node = DG_NEW(pool, dg_yaml, 1);
    *node = (dg_yaml){.kind = kind, .text = dg_copy(pool, text), .where = where};
    return node;
}

const dg_yaml *dg_with_key(dg_pool *pool, const dg_yaml *mapping, const char *key,
                           const dg_yaml *value)
{
    dg_yaml *copy = dg_new_node(pool, DG_MAPPING, "", mapping->where);
    DG_EACH (dg_yaml_item, item, mapping->items)
        if (!dg_same(item->key, key))
            *DG_PUSH(pool, copy->items) = *item;
    *DG_PUSH(pool, copy->items) = (dg_yaml_item){key, value->where, value};
    return copy;
}

dg_field *dg_field_of_key(dg_scene_reader *r, const dg_spec *spec)
{
    static const dg_group none = {.info.path = ""};
    dg_group group = none;
    dg_field *field = dg_field_add(r->pool, &group, spec);
    field->info.path = spec->name;
    field->group = &none;
    return field;
}

static bool is_bare(const dg_yaml_item *item, double *number)
{
    return dg_parse_number(item->value->text, number);
}

static bool read_parts(dg_scene_reader *r, const dg_field *field, const dg_yaml *node,
                       dg_value *value)
{
    double *numbers = DG_NEW(r->pool, double, 3);
    *value = (dg_value){numbers, 3};
    DG_EACH (dg_yaml_item, item, node->items)
        if (!dg_quantity_parse(&r->reader, field->info.path, field->info.unit, item->value->text,
                               item->where, numbers++))
            return false;
    return dg_value_check(field, *value, node->where, r->errors);
}

bool dg_read_node(dg_scene_reader *r, const dg_field *field, const dg_yaml *node, dg_value *value)
{
    const char *text = dg_yaml_value_text(&r->reader, node, field->info.path);
    const dg_yaml_item *items = node->items.items;
    double x, y, z;
    if (!text)
        return false;
    if (field->info.type == DG_VECTOR && node->items.count == 3 && !strchr(text, ';')) {
        if (!is_bare(&items[0], &x) || !is_bare(&items[1], &y))
            return read_parts(r, field, node, value);
        /* Stored scenes give a component's field one unit for all three. */
        const char *unit = dg_scan_number(items[2].value->text, &z);
        if (unit && *unit && (x != 0 || y != 0) && !field->group->model)
            return DG_FAIL(r->errors, node->where,
                           "%s: '%s' may be the unit of the last number, or of all; give each "
                           "number a unit, or write %s without brackets",
                           field->info.path, dg_skip_space(unit), text);
    }
    return dg_value_parse(&r->reader, field, text, node->where, value);
}

bool dg_read_text(dg_scene_reader *r, const char *text, dg_where where, dg_spec spec, double *value)
{
    dg_value read;
    if (!text || !dg_value_parse(&r->reader, dg_field_of_key(r, &spec), text, where, &read))
        return false;
    *value = read.numbers[0];
    return true;
}

bool dg_read_key(dg_scene_reader *r, const dg_yaml *mapping, dg_spec spec, double *value)
{
    const dg_yaml *node = dg_scalar_key(r, mapping, spec.name);
    return node && dg_read_text(r, node->text, node->where, spec, value);
}

bool dg_read_pair(dg_scene_reader *r, const dg_yaml *mapping, dg_spec spec, double pair[2])
{
    const dg_yaml *node = mapping ? dg_yaml_get(mapping, spec.name) : NULL;
    if (!node)
        return false;
    if (node->kind != DG_SEQUENCE || node->items.count != 2)
        return DG_FAIL(r->errors, node->where, "%s: expected two numbers, as in [10, 20]",
                       spec.name);
    double read[2];
    for (size_t i = 0; i < 2; i++) {
        const dg_yaml *item = node->items.items[i].value;
        if (!dg_yaml_expect(&r->reader, item, DG_SCALAR, spec.name) ||
            !dg_read_text(r, item->text, item->where, spec, &read[i]))
            return false;
    }
    memcpy(pair, read, sizeof read);
    return true;
}
