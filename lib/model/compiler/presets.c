/* Reads the values of each <preset>, and lists those that hosts may choose. */
#include "model/compiler/compiler.h"
#include "model/layer.h"

/* A wire from further out overrides a preset's value, as it does any other. */
static bool takes_effect(dg_compiler *c, const dg_statement *s, const dg_assignment *given)
{
    if (!given->field->info.wired)
        return true;
    dg_spend(c->pool, given->where, DG_SCAN_COST(c->wires));
    DG_EACH (dg_wire, wire, c->wires)
        if (wire->to == given->field && !given->from_preset &&
            wire->statement->sheet->rank <= s->sheet->rank)
            return dg_refuse_overwritten(c, wire, given->where);
    return false;
}

/* What has taken the place of a removed component may not suit a value, which then lapses. So a
 * graph can gain presets without harm to those that extend it. */
static dg_assignments read_values(dg_compiler *c, const dg_statement *s)
{
    dg_layer layer = {.reader = &c->reader};
    c->reader.errors = dg_is_older(s->sheet, c->last_remover) ? NULL : c->errors;
    DG_EACH (dg_node *, set, s->node->children) {
        const char *path = dg_text_of(*set, "field"), *text = dg_text_of(*set, "value");
        dg_lookup lookup = dg_lookup_at(c, s, (*set)->where);
        lookup.errors = c->reader.errors;
        if (path && text)
            dg_layer_set(&layer, &lookup, path, text);
    }
    dg_layer_settle(&layer);
    c->reader.errors = c->errors;
    size_t kept = 0;
    DG_EACH (dg_assignment, given, layer.assignments)
        if (takes_effect(c, s, given))
            layer.assignments.items[kept++] = *given;
    layer.assignments.count = kept;
    return layer.assignments;
}

static void define(dg_compiler *c, const dg_statement *s)
{
    dg_scope *scope = s->sheet->scope;
    const char *name = dg_text_of(s->node, "name");
    dg_spend(c->pool, s->node->where, scope->presets.count);
    DG_EACH (dg_preset *, earlier, scope->presets)
        if ((*earlier)->sheet == s->sheet && dg_same((*earlier)->name, name))
            dg_report(c->errors, s->node->where, "the preset '%s' is given twice", name);
    dg_preset *preset = DG_NEW(c->pool, dg_preset, 1);
    *preset = (dg_preset){name, s->sheet, s->hidden_by, read_values(c, s)};
    *DG_PUSH(c->pool, scope->presets) = preset;
}

static void list_fields(dg_compiler *c, dg_preset_info *info)
{
    const dg_assignments values = dg_preset_values(c->pool, c->model, info->name);
    const dg_field **fields = DG_NEW(c->pool, const dg_field *, values.count);
    DG_EACH (dg_assignment, given, values)
        fields[info->field_count++] = given->field;
    info->fields = fields;
}

static void list(dg_compiler *c, const dg_statement *s)
{
    const char *name = dg_text_of(s->node, "name");
    const char *label = dg_text_of(s->node, "label"), *doc = dg_text_of(s->node, "doc");
    const char *path = dg_format(c->pool, "%s%s", s->scope->prefix, name);
    dg_preset_info *info = NULL;
    dg_spend(c->pool, s->node->where, c->model->presets.count);
    DG_EACH (dg_preset_info, earlier, c->model->presets)
        info = dg_same(earlier->name, path) ? earlier : info;
    if (!info) {
        info = DG_PUSH(c->pool, c->model->presets);
        *info = (dg_preset_info){path, name, "", s->node->where.file, .line = s->node->where.line};
        list_fields(c, info);
    }
    info->label = label ? label : info->label;
    info->doc = doc ? doc : info->doc;
}

void dg_define_presets(dg_compiler *c)
{
    DG_EACH (dg_statement *, s, c->presets)
        define(c, *s);
    DG_EACH (dg_statement *, s, c->presets)
        if (!(*s)->hidden_by && !dg_seal_on_offers((*s)->sheet))
            list(c, *s);
}
