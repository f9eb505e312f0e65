/* Lays out the block of values, and fills it. Values resolve from the innermost graph outwards,
 * and within a graph later wins: preset, part file, attribute, an interface's value, <set>. */
#include "model/compiler/compiler.h"
#include "model/layer.h"
#include "script/binding/period.h"

/* Where a field's present value came from. */
typedef struct origin {
    bool given;
    int rank; /* 0 for a default or a part file, which any wire overrides */
    dg_where where;
} origin;

typedef struct assigner {
    dg_compiler *c;
    origin *origins;
    dg_map faulty; /* the elements whose mistakes have been reported, by address */
    dg_statements components, choices, entries, sets; /* those still to be assigned */
} assigner;

static size_t reserve(dg_model *model, size_t size)
{
    const size_t offset = model->values_size;
    model->values_size += (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    return offset;
}

static void lay_out_part(dg_compiler *c, dg_part *part)
{
    dg_model *model = c->model;
    const size_t lane = (size_t)part->lane;
    if (part->type && part->type->is_batched && !lane)
        reserve(model, -model->values_size % DG_CACHE_LINE);
    part->offset = lane ? part->leader->offset + lane * sizeof(double)
                        : reserve(model, part->type ? part->type->size : 0);
    DG_EACH (dg_field *, each, part->group.fields) {
        dg_field *field = *each;
        const size_t size =
            field->info.role == DG_PORT ? sizeof(int) : dg_field_width(field) * sizeof(double);
        const size_t along = field->detail ? 0 : lane * size;
        field->detail += field->detail ? lane * size : 0;
        field->offset =
            part->type ? part->leader->offset + field->offset + along : reserve(model, size);
        if (dg_is_indirect(field->info.type))
            *DG_PUSH(c->pool, model->indirect) = field->offset;
    }
}

static void add_details(dg_compiler *c, const dg_part *part)
{
    const dg_component_type *type = part->type;
    for (const dg_spec *spec = type->fields; spec < type->fields + type->field_count; spec++) {
        const size_t offset = part->leader->offset + spec->offset;
        if (!spec->detail || *dg_array_at(c->model->values, offset))
            continue;
        *dg_array_at(c->model->values, offset) =
            dg_array_new(c->pool, (spec->details_size - sizeof(dg_array)) / sizeof(double));
        *DG_PUSH(c->pool, c->model->indirect) = offset;
    }
}

static void create(dg_compiler *c, const dg_part *part)
{
    dg_model *model = c->model;
    add_details(c, part);
    if (part->type->is_batched) {
        dg_lanes *lanes = (dg_lanes *)(void *)(model->values + part->leader->offset);
        lanes->numbers[lanes->count++] = part->lane;
    }
    if (part->type->create)
        part->type->create(model->values + part->offset, part->type);
}

static void lay_out(dg_compiler *c)
{
    dg_model *model = c->model;
    DG_EACH (dg_part *, part, model->parts)
        lay_out_part(c, *part);
    DG_EACH (dg_wire, wire, c->wires) {
        if (!wire->delayed)
            continue;
        const size_t size = dg_field_size(wire->from);
        wire->latch = reserve(model, size);
        *DG_PUSH(c->pool, model->latches) =
            (dg_latch){wire->from, wire->from->offset, wire->latch, size};
        if (dg_is_indirect(wire->from->info.type) || wire->from->detail)
            *DG_PUSH(c->pool, model->indirect) = wire->latch;
    }
    reserve(model, -model->values_size % DG_CACHE_LINE);
    model->values = DG_NEW(c->pool, unsigned char, model->values_size);
    DG_EACH (dg_part *, part, model->physical)
        create(c, *part);
}

static void store(dg_compiler *c, const dg_field *field, dg_value value)
{
    if (dg_is_indirect(field->info.type)) {
        dg_array *array = dg_array_new(c->pool, value.count);
        if (value.count)
            memcpy(array->numbers, value.numbers, value.count * sizeof(double));
        *dg_array_at(c->model->values, field->offset) = array;
        return;
    }
    double *numbers = dg_numbers_of(c->model->values, field->offset, field->detail);
    for (size_t i = 0; i < dg_field_width(field); i++)
        numbers[i] = value.numbers[i % value.count];
}

static void store_default(dg_compiler *c, const dg_field *field)
{
    static const double blank[] = {0, 0, 0, 0, 0, 0, 1}, blank_map[] = {1, 0, 0, 0};
    const dg_field_info *info = &field->info;
    dg_value value = {blank, info->type == DG_TABLE  ? 2
                             : info->type == DG_LIST ? 0
                                                     : dg_type_width(info->type)};
    if (info->type == DG_MAP)
        value = (dg_value){blank_map, 4};
    if (info->role != DG_PORT &&
        (!info->default_text || dg_value_parse(&c->reader, field, info->default_text,
                                               dg_group_where(field->group), &value)))
        store(c, field, value);
}

static void commit(assigner *a, dg_layer *layer, int rank)
{
    dg_layer_settle(layer);
    DG_EACH (dg_assignment, assignment, layer->assignments) {
        store(a->c, assignment->field, assignment->value);
        a->origins[assignment->field->index] = (origin){true, rank, assignment->where};
        assignment->field->is_given = true;
    }
}

static void refuse_attribute(dg_reader *reader, const dg_part *part, const dg_attribute *attribute)
{
    dg_hint hint = {.word = attribute->name};
    dg_spend(reader->pool, attribute->where, DG_HINT_COST * part->group.fields.count);
    DG_EACH (dg_field *, field, part->group.fields)
        if ((*field)->info.role != DG_OUTPUT && (*field)->info.role != DG_PORT)
            dg_hint_offer(&hint, (*field)->info.name);
    if (!part->type && !dg_group_find(&part->group, dg_period_spec.name) &&
        strstr(attribute->name, "period"))
        dg_hint_offer(&hint, dg_period_spec.name);
    dg_report(reader->errors, attribute->where, "%s has no field '%s'%s",
              part->type ? dg_format(reader->pool, "<%s>", part->type->name)
                         : dg_base_name(part->program->path),
              attribute->name, dg_hint_text(&hint));

    /* Do not also complain that the field which was meant is missing. */
    dg_field *meant = hint.nearest ? dg_group_find(&part->group, hint.nearest) : NULL;
    if (meant)
        meant->info.required = false;
}

/* A mistake in a file that eight wheels use is reported for the first of them. */
static void assign_attributes(assigner *a, const dg_part *part, const dg_node *node, int rank)
{
    static const char *const general[] = {"name", "file", "label", "doc", "was", NULL};
    dg_compiler *c = a->c;
    const char *key = dg_format(c->pool, "%p", (const void *)node);
    const size_t raised = c->errors->raised;
    dg_layer layer = {.reader = &c->reader};
    c->reader.errors = dg_map_get(&a->faulty, key) ? NULL : c->errors;
    DG_EACH (dg_attribute, attribute, node->attributes) {
        const dg_field *field = dg_group_find(&part->group, attribute->name);
        if (field) {
            a->origins[field->index].given = true;
            dg_layer_add(&layer, field, attribute->name, attribute->value, attribute->where);
        } else if (dg_word_index(general, attribute->name) < 0) {
            refuse_attribute(&c->reader, part, attribute);
        }
    }
    c->reader.errors = c->errors;
    if (c->errors->raised > raised)
        dg_map_put(c->pool, &a->faulty, key, a);
    commit(a, &layer, rank);
}

/* Takes the next statement of this rank that still stands off the front of a list, or NULL. */
static const dg_statement *take(dg_statements *list, int rank)
{
    while (list->count && list->items[0]->sheet->rank == rank) {
        const dg_statement *statement = *list->items++;
        list->count--;
        if (!statement->dropped)
            return statement;
    }
    return NULL;
}

static void assign_components(assigner *a, int rank)
{
    for (const dg_statement *s; (s = take(&a->components, rank));) {
        if (!s->part)
            continue;
        for (size_t i = s->part_files.count; i-- > 0;)
            assign_attributes(a, s->part, s->part_files.items[i], 0);
        assign_attributes(a, s->part, s->node, rank);
    }
}

static void assign_presets(assigner *a, int rank)
{
    dg_layer layer = {.reader = &a->c->reader};
    for (const dg_statement *s; (s = take(&a->choices, rank));) {
        const dg_attribute *names = dg_attribute_of(s->node, DG_PRESET);
        dg_lookup lookup = dg_lookup_at(a->c, s, names->where);
        dg_choose_presets(&layer.assignments, &lookup, names->value);
    }
    commit(a, &layer, rank);
}

static void assign_interface_values(assigner *a, int rank)
{
    dg_layer layer = {.reader = &a->c->reader};
    for (const dg_statement *s; (s = take(&a->entries, rank));) {
        const dg_attribute *value = dg_attribute_of(s->node, "value");
        const char *to = value ? dg_text_of(s->node, "to") : NULL;
        a->c->reader.errors = s->hidden_by ? NULL : a->c->errors;
        if (to && s->alias)
            dg_layer_add(&layer, s->alias, to, value->value, value->where);
    }
    a->c->reader.errors = a->c->errors;
    commit(a, &layer, rank);
}

static void assign_sets(assigner *a, int rank)
{
    dg_layer layer = {.reader = &a->c->reader};
    for (const dg_statement *s; (s = take(&a->sets, rank));) {
        dg_lookup lookup = dg_lookup_at(a->c, s, s->node->where);
        dg_layer_set(&layer, &lookup, dg_text_of(s->node, "field"), dg_text_of(s->node, "value"));
    }
    commit(a, &layer, rank);
}

bool dg_refuse_overwritten(dg_compiler *c, const dg_wire *wire, dg_where given)
{
    const dg_where wired = wire->statement->node->where;
    return DG_FAIL(c->errors, given,
                   "%s is given a value here, but the wire at %s:%d would overwrite it",
                   wire->to->info.path, wired.file, wired.line);
}

static void check_wires(assigner *a)
{
    DG_EACH (dg_wire, wire, a->c->wires) {
        origin *value = &a->origins[wire->to->index];
        if (value->rank >= wire->statement->sheet->rank)
            dg_refuse_overwritten(a->c, wire, value->where);
        value->given = true;
    }
}

static void check_required(assigner *a, const dg_statement *s)
{
    char missing[400] = "";
    dg_writer writer = {missing, sizeof missing, 0};
    DG_EACH (dg_field *, field, s->part->group.fields) {
        const dg_field_info *info = &(*field)->info;
        if (info->required && info->role != DG_PORT && !a->origins[(*field)->index].given)
            dg_write(&writer, "%s%s", writer.length ? ", " : "", info->name);
    }
    if (writer.length)
        dg_report(a->c->errors, s->node->where, "%s needs a value for %s", s->part->group.info.path,
                  missing);
}

/* An interface may allow less than its targets do, and they must start within that. */
static void check_interface_ranges(assigner *a, const dg_statement *entry)
{
    if (!dg_text_of(entry->node, "min") && !dg_text_of(entry->node, "max"))
        return;
    DG_EACH (dg_field *, alias, entry->fields)
        DG_EACH (dg_target, target, (*alias)->targets) {
            const origin *from = &a->origins[target->field->index];
            dg_field unlimited = **alias;
            unlimited.info.min = -INFINITY;
            unlimited.info.max = INFINITY;
            const dg_value value =
                dg_value_convert(a->c->pool, target->field, &unlimited,
                                 dg_value_of(a->c->model->values, target->field));
            if (!target->field->info.wired && from->where.file &&
                from->rank <= entry->sheet->rank &&
                !dg_value_check(*alias, value, entry->node->where, a->c->errors))
                return;
        }
}

void dg_assign_values(dg_compiler *c)
{
    assigner a = {c,          DG_NEW(c->pool, origin, c->model->fields.count),
                  {0},        c->components,
                  c->choices, c->entries,
                  c->sets};
    lay_out(c);
    DG_EACH (dg_field *, field, c->model->fields)
        store_default(c, *field);
    for (int rank = 1; rank <= c->rank; rank++) {
        assign_presets(&a, rank);
        assign_components(&a, rank);
        assign_interface_values(&a, rank);
        assign_sets(&a, rank);
    }
    check_wires(&a);
    DG_EACH (dg_statement *, s, c->components)
        if (!(*s)->dropped && (*s)->resolved)
            check_required(&a, *s);
    DG_EACH (dg_statement *, entry, c->entries)
        check_interface_ranges(&a, *entry);
    DG_EACH (dg_latch, latch, c->model->latches)
        memcpy(c->model->values + latch->to, c->model->values + latch->from, latch->size);
}
