#include "model/preset.h"

#include "model/seal.h"

static bool is_offered(const dg_preset *preset, const dg_sheet *to)
{
    return (!to || dg_is_older(preset->sheet, to)) &&
           (!preset->hidden_by || dg_is_older(to, preset->hidden_by)) &&
           dg_is_open(dg_seal_on_offers(preset->sheet), to);
}

static void refuse(const dg_lookup *lookup, const dg_scope *scope, const char *path,
                   const char *name)
{
    dg_hint hint = {.word = name};
    dg_map offered = {0};
    dg_spend(lookup->pool, lookup->where, DG_HINT_COST * scope->presets.count);
    DG_EACH (dg_preset *, each, scope->presets) {
        const dg_preset *preset = *each;
        if (dg_same(preset->name, name) && !preset->hidden_by) {
            dg_report(lookup->errors, lookup->where, "the preset '%s' %s", path,
                      preset->sheet == lookup->sheet
                          ? "is this graph's own; it can choose only those of the graphs inside it"
                          : "is inside a sealed graph, which does not offer it");
            return;
        }
        if (is_offered(preset, lookup->sheet) && !dg_map_get(&offered, preset->name))
            dg_hint_offer(&hint, preset->name);
        dg_map_put(lookup->pool, &offered, preset->name, *each);
    }
    dg_report(lookup->errors, lookup->where, "there is no preset '%s'%s", path,
              hint.listed ? dg_hint_text(&hint) : "; the graph has none");
}

static void add_values(dg_assignments *all, const dg_lookup *lookup, const dg_preset *preset)
{
    DG_EACH (dg_assignment, given, preset->values) {
        const dg_assignment chosen = {.field = given->field,
                                      .value = given->value,
                                      .where = lookup->where,
                                      .path = DG_PRESET,
                                      .from_preset = true,
                                      .order = all->count};
        *DG_PUSH(lookup->pool, *all) = chosen;
    }
}

static bool add_preset(dg_assignments *all, dg_lookup *lookup, const char *path)
{
    const char *dot = strrchr(path, '.'), *name = dot ? dot + 1 : path;
    const dg_member *owner =
        dot ? dg_find_member(lookup, dg_copy_part(lookup->pool, path, (size_t)(dot - path))) : NULL;
    if (dot && (!owner || owner->broken))
        return false;
    const dg_scope *scope = !owner ? lookup->scope : owner->inner ? owner->inner : &(dg_scope){0};
    bool found = owner && dg_is_older(lookup->sheet, owner->altered_by);
    dg_spend(lookup->pool, lookup->where, 1 + scope->presets.count);
    DG_EACH (dg_preset *, preset, scope->presets)
        if (dg_same((*preset)->name, name) && is_offered(*preset, lookup->sheet)) {
            add_values(all, lookup, *preset);
            found = true;
        }
    if (!found)
        refuse(lookup, scope, path, name);
    return found;
}

bool dg_choose_presets(dg_assignments *all, dg_lookup *lookup, const char *names)
{
    const dg_words words = dg_split(lookup->pool, names, DG_SPACE ",");
    bool found = true;
    DG_EACH (const char *, name, words)
        if (!dg_same(*name, DG_NO_PRESET))
            found &= add_preset(all, lookup, *name);
    return found;
}
