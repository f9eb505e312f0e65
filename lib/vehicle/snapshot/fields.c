/* The values of fields in a file. Those that are read are checked like any that a host writes.
 *
 * Where a run has set an input, a parameter or a constant, the file also has the graph's own value.
 * Any other that differs from the graph's has therefore been edited there, and the edit acts. */
#include "model/preset.h"
#include "vehicle/access.h"
#include "vehicle/snapshot/restoring.h"

static bool is_text(const dg_field *field)
{
    return field->info.type == DG_STRING;
}

static dg_record_kind kind_of(const dg_field *field)
{
    return is_text(field) ? DG_TEXT_RECORD : DG_REALS_RECORD;
}

static dg_value value_at(const unsigned char *block, const dg_field *field, size_t offset)
{
    return dg_value_of((unsigned char *)block + offset - field->offset, field);
}

/* A snapshot holds the name of a file, and not what the file holds. */
static const char *text_of(dg_value string)
{
    return string.count ? (const char *)string.numbers : "";
}

static bool is_given(const dg_field *field)
{
    return field->info.role != DG_OUTPUT && !field->info.wired;
}

/* A built-in type never changes what its numbers mean, but a script or a host may. */
static uint64_t form_of(const dg_field *field)
{
    const dg_field_info *info = &field->info;
    uint64_t hash = dg_hash_bytes(DG_FIRST_HASH + info->type, info->unit, strlen(info->unit));
    for (const char *const *choice = info->choices; choice && *choice; choice++)
        hash = dg_hash_bytes(hash, *choice, strlen(*choice) + 1);
    return hash;
}

/* ---- Writing ---- */

static void write_value(dg_archive *archive, const char *name, const dg_field *field,
                        dg_value value)
{
    if (is_text(field))
        dg_archive_text(archive, name, text_of(value));
    else
        dg_archive_reals(archive, name, (double *)value.numbers, value.count);
}

static bool is_same(const dg_field *field, dg_value a, dg_value b)
{
    if (is_text(field))
        return dg_same(text_of(a), text_of(b));
    return a.count == b.count && memcmp(a.numbers, b.numbers, a.count * sizeof(double)) == 0;
}

void dg_write_fields(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part)
{
    dg_archive group = dg_enter_group(archive, "fields");
    DG_EACH (dg_field *, field, part->group.fields)
        if ((*field)->info.role != DG_PORT)
            write_value(&group, (*field)->info.name, *field, dg_value_of(vehicle->state, *field));
    dg_leave_group(&group);

    group = dg_enter_group(archive, "in_graph");
    DG_EACH (dg_field *, each, part->group.fields) {
        const dg_field *field = *each;
        if (field->info.role == DG_PORT || !is_given(field))
            continue;
        const dg_value own = dg_value_of(vehicle->model->values, field);
        if (!is_same(field, own, dg_value_of(vehicle->state, field)))
            write_value(&group, field->info.name, field, own);
    }
    dg_leave_group(&group);
    if (part->type && !part->type->is_unversioned)
        return;
    group = dg_enter_group(archive, "forms");
    DG_EACH (dg_field *, field, part->group.fields)
        dg_archive_word(&group, (*field)->info.name, &(uint64_t){form_of(*field)});
    dg_leave_group(&group);
}

/* What delayed wires keep goes under the path of their source. */
void dg_write_latches(dg_archive *archive, dg_vehicle *vehicle)
{
    dg_archive group = dg_enter_group(archive, "delayed");
    DG_EACH (dg_latch, latch, vehicle->model->latches) {
        const dg_field *field = latch->field;
        if (latch->size)
            write_value(&group, field->info.path, field,
                        value_at(vehicle->state, field, latch->to));
    }
    dg_leave_group(&group);
}

/* ---- Reading ---- */

static bool holds(const dg_field *field, dg_cursor record, dg_value value)
{
    if (is_text(field))
        return dg_cursor_spells(record, text_of(value));
    bool same = record.left == value.count * sizeof(double);
    for (size_t i = 0; same && i < value.count; i++)
        same = dg_cursor_equals((dg_cursor){(const void *)&value.numbers[i], sizeof(double), false},
                                &(uint64_t){dg_take_word(&record)}, sizeof(double));
    return same;
}

static bool fits(const dg_field *field, dg_cursor record)
{
    return dg_is_indirect(field->info.type) ||
           record.left == dg_field_width(field) * sizeof(double);
}

static double *replace_array(dg_restoring *r, const dg_field *field, size_t offset, size_t count)
{
    dg_array *array = dg_values_add_array(&r->spare->values, count);
    if (!array) {
        dg_report(r->errors, DG_NOWHERE, "%s: there is no room for it", field->info.path);
        return NULL;
    }
    *dg_array_at(r->spare->state, offset) = array;
    return array->numbers;
}

static double *own_numbers(dg_restoring *r, const dg_field *field, size_t offset)
{
    if (!field->detail || dg_values_unshare(&r->spare->values, offset))
        return dg_numbers_of(r->spare->state, offset, field->detail);
    dg_report(r->errors, DG_NOWHERE, "%s: there is no room for it", field->info.path);
    return NULL;
}

/* A file that the target has loaded is taken from it. */
static void load_text(dg_restoring *r, const dg_field *field, size_t offset, dg_cursor text)
{
    const dg_value loaded = value_at(r->target->state, field, offset);
    const bool is_loaded = holds(field, text, loaded);
    double *copy =
        replace_array(r, field, offset, is_loaded ? loaded.count : text.left / sizeof(double) + 1);
    if (!copy)
        return;
    memcpy(copy, is_loaded ? (const void *)loaded.numbers : text.at,
           is_loaded ? loaded.count * sizeof(double) : strnlen((const char *)text.at, text.left));
    if (!is_loaded && field->load && offset == field->offset)
        dg_write_text(r->spare, field, (const char *)copy, r->errors);
}

/* A value that nothing has written yet need not be a valid one. A wire's is soon replaced. */
static void load(dg_restoring *r, const dg_field *field, size_t offset, dg_cursor record)
{
    DG_ASSERT(fits(field, record));
    if (holds(field, record, value_at(r->spare->state, field, offset)))
        return;
    if (is_text(field)) {
        load_text(r, field, offset, record);
        return;
    }
    const size_t count = record.left / sizeof(double);
    const bool is_initial = holds(field, record, value_at(r->spare->model->values, field, offset));
    double *numbers = dg_is_indirect(field->info.type) ? replace_array(r, field, offset, count)
                                                       : own_numbers(r, field, offset);
    for (size_t i = 0; numbers && i < count; i++)
        numbers[i] = dg_take_real(&record);
    if (!numbers || is_initial)
        return;
    if (is_given(field))
        dg_value_check(field, (dg_value){numbers, count}, DG_NOWHERE, r->errors);
    else if (dg_value_check_form(field, (dg_value){numbers, count}, DG_NOWHERE, r->errors))
        for (size_t i = 0; field->info.wired && i < count; i++)
            numbers[i] =
                isnan(numbers[i])
                    ? numbers[i]
                    : dg_value_limit(field, dg_place_in(field, (dg_value){numbers, count}, i),
                                     numbers[i]);
}

/* The three groups of a component's records that tell of its fields. */
typedef struct reading {
    dg_restoring *r;
    const dg_part *part;
    dg_archive fields, in_graph, forms;
} reading;

static reading begin_reading(dg_restoring *r, const dg_part *part)
{
    dg_archive *records = &dg_match_of(r, part)->records;
    reading g = {r, part, .fields = dg_enter_group(records, "fields")};
    g.in_graph = dg_enter_group(records, "in_graph");
    if (!part->type || part->type->is_unversioned)
        g.forms = dg_enter_group(records, "forms");
    return g;
}

static bool find_value(reading *g, const dg_field *field, dg_cursor *record)
{
    uint64_t form = g->forms.found ? form_of(field) : 0, saved_form = form;
    dg_archive_word(&g->forms, field->info.name, &saved_form);
    return dg_archive_block(&g->fields, field->info.name, kind_of(field), record) &&
           fits(field, *record) && form == saved_form;
}

static void list(const reading *g, dg_topic topic, const dg_field *field)
{
    dg_list(g->r, topic, dg_path_of(g->part), dg_spelling(field->info.name));
}

/* The spare has the graph's value already. */
static void leave_to_graph(const reading *g, const dg_field *field, bool retunes)
{
    g->r->spare->values.retuned[g->part->group.index] |= retunes;
    dg_put_count(&g->r->image->unsaved, field->index);
}

static void take_edit(const reading *g, const dg_field *field)
{
    const dg_component_type *type = g->part->type;
    const bool is_constant = field->info.role == DG_CONSTANT && g->r->has_started;
    if (is_constant && dg_starts_with(field->info.name, "initial_"))
        dg_report(g->r->errors, dg_group_where(&g->part->group),
                  "%s has been edited since the snapshot, but acts only at the start",
                  field->info.path);
    g->r->reshaped |= is_constant && (type->is_body || type->is_joint);
    list(g, DG_EDITED, field);
    leave_to_graph(g, field, field->info.role == DG_PARAMETER);
}

static bool is_in_range(const dg_field *alias, const dg_field *field, dg_value value)
{
    for (size_t i = 0; !is_text(field) && i < value.count; i++) {
        const size_t place = dg_place_in(field, value, i);
        const double number = value.numbers[i] * dg_value_scale(field, alias, place);
        if (!dg_check_range(alias, place, number, DG_NOWHERE, NULL))
            return false;
    }
    return true;
}

static bool is_preset(const dg_scope *scope, const dg_field *field, dg_value saved)
{
    DG_EACH (dg_preset *, preset, scope->presets)
        DG_EACH (dg_assignment, given, (*preset)->values)
            if (given->field == field && is_same(field, saved, given->value))
                return true;
    DG_EACH (dg_member *, member, scope->members)
        if ((*member)->inner && is_preset((*member)->inner, field, saved))
            return true;
    return false;
}

/* Whether a host could have given a sealed field this value, by an interface or a preset. */
static bool is_offered(const dg_model *model, const dg_field *field, dg_value saved)
{
    DG_EACH (const dg_group *, interface, model->interfaces)
        DG_EACH (dg_field *, alias, (*interface)->fields)
            DG_EACH (dg_target, target, (*alias)->targets)
                if (target->field == field && (*alias)->info.role != DG_OUTPUT && !(*alias)->seal &&
                    is_in_range(*alias, field, saved))
                    return true;
    return is_preset(model->root, field, saved);
}

/* Takes back a value that has been loaded, unless the seal lets it through. */
static bool keeps_seal(const reading *g, const dg_field *field, bool was_set)
{
    dg_vehicle *spare = g->r->spare;
    const dg_value loaded = dg_value_of(spare->state, field);
    if (!field->seal || !dg_value_check_form(field, loaded, DG_NOWHERE, NULL) ||
        is_offered(spare->model, field, loaded))
        return true;
    if (was_set)
        dg_lose(g->r, dg_path_of(g->part), dg_spelling(field->info.name),
                "it is sealed, and no interface or preset gives the value that the run had set");
    dg_write_value(spare, field, dg_value_of(spare->model->values, field), g->r->errors);
    take_edit(g, field);
    return false;
}

static void read_field(reading *g, const dg_field *field)
{
    const dg_value own = dg_value_of(g->r->spare->model->values, field);
    dg_cursor saved, earlier;
    const bool was_set = dg_has_record(&g->in_graph, field->info.name, &earlier);
    if (!find_value(g, field, &saved)) {
        if (was_set && is_given(field))
            dg_lose(g->r, dg_path_of(g->part), dg_spelling(field->info.name),
                    "the run had set it, and it now has another type, unit or length");
        dg_list_gain(g->r, g->part, field->info.name);
        leave_to_graph(g, field, true);
        return;
    }
    const bool differs = is_given(field) && !holds(field, saved, own);
    if (differs && g->in_graph.found && !was_set) {
        take_edit(g, field);
        return;
    }
    load(g->r, field, field->offset, saved);
    if (differs && !keeps_seal(g, field, was_set))
        return;
    if (differs && was_set && !holds(field, earlier, own))
        list(g, DG_OVERRULED, field);
    if (differs && !g->in_graph.found && field->info.role != DG_INPUT &&
        !holds(field, saved, dg_value_of(g->r->target->state, field)))
        list(g, DG_UNSURE, field);
}

static bool has_field(const dg_part *part, dg_cursor name, size_t *next)
{
    for (size_t i = 0; i < part->group.fields.count; i++) {
        const dg_field *field = part->group.fields.items[(*next)++ % part->group.fields.count];
        if (dg_cursor_spells(name, field->info.name))
            return true;
    }
    return false;
}

void dg_read_fields(dg_restoring *r, const dg_part *part)
{
    reading g = begin_reading(r, part);
    DG_EACH (dg_field *, field, part->group.fields)
        if ((*field)->info.role != DG_PORT)
            read_field(&g, *field);

    dg_cursor name, block;
    size_t next = 0;
    for (dg_archive all = dg_archive_to_read(g.in_graph.records, r->errors);
         dg_next_record(&all, &name, &block);)
        if (!has_field(part, name, &next))
            dg_lose(r, dg_path_of(part), name,
                    "the run had set it, and there is no such field now");
    for (dg_archive all = dg_archive_to_read(g.fields.records, r->errors);
         dg_next_record(&all, &name, &block);)
        if (!has_field(part, name, &next))
            dg_list(r, DG_LEFT_OUT, dg_path_of(part), name);
}

void dg_reread_outputs(dg_restoring *r, const dg_part *part)
{
    reading g = begin_reading(r, part);
    dg_cursor saved;
    DG_EACH (dg_field *, field, part->group.fields)
        if ((*field)->info.role == DG_OUTPUT && find_value(&g, *field, &saved))
            load(r, *field, (*field)->offset, saved);
}

/* A wire that was not delayed then begins with what its source has now. */
void dg_read_latches(dg_restoring *r, dg_archive *archive)
{
    const dg_model *model = r->spare->model;
    dg_archive group = dg_enter_group(archive, "delayed");
    DG_EACH (dg_latch, latch, model->latches) {
        const dg_field *field = latch->field;
        if (!latch->size)
            continue;
        const dg_match *match = &r->matches[field->group->index];
        char path[4096] = "";
        dg_write(&(dg_writer){path, sizeof path, 0}, "%.*s.%s", (int)match->path.left,
                 match->path.left ? (const char *)match->path.at : "", field->info.name);
        dg_cursor saved;
        if (match->records.found && dg_archive_block(&group, path, kind_of(field), &saved) &&
            fits(field, saved))
            load(r, field, latch->to, saved);
        else
            memcpy(r->spare->state + latch->to, r->spare->state + latch->from, latch->size);
    }
}
