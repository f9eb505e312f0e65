/* Resolves the entries of interfaces, which may refer to each other in any order. */
#include "model/compiler/compiler.h"

typedef struct entry_kind {
    const char *tag, *path_attribute, *attributes;
    dg_role role;
} entry_kind;

static const entry_kind KINDS[] = {
    {"input", "to", "name to value min max replace", DG_INPUT},
    {"parameter", "to", "name to value min max replace", DG_PARAMETER},
    {"output", "from", "name from replace", DG_OUTPUT},
    {"port", "to", "name to replace", DG_PORT},
    {"expose", "from", "from role except", DG_PARAMETER},
};

static const entry_kind *kind_of(const dg_node *node)
{
    for (size_t i = 0; i < DG_COUNT(KINDS); i++)
        if (dg_same(KINDS[i].tag, node->tag))
            return &KINDS[i];
    return NULL;
}

static bool is_expose(const dg_statement *entry)
{
    return dg_same(entry->node->tag, "expose");
}

static bool check_entry(dg_compiler *c, dg_statement *entry)
{
    const entry_kind *kind = kind_of(entry->node);
    if (!kind) {
        dg_refuse_element(c, entry->node, "input parameter output port expose");
        return false;
    }
    dg_check_attributes(c, entry->node, kind->attributes);
    dg_check_childless(c, entry->node);
    const bool named = is_expose(entry) || dg_require_name(c, entry->node);
    return dg_require(c, entry->node, kind->path_attribute) && named;
}

/* An alias is hidden with its entry, or with all that it stands for. */
static const dg_sheet *hider_of(const dg_statement *entry, const dg_fields *targets)
{
    const dg_sheet *by = entry->member->altered_by;
    DG_EACH (dg_field *, target, *targets)
        by = by && dg_is_hidden(*target) ? by : NULL;
    return entry->hidden_by ? entry->hidden_by : by;
}

static void publish(dg_compiler *c, dg_statement *entry, dg_field *alias, const dg_sheet *hidden_by)
{
    dg_group *group = entry->member->group;
    dg_spend(c->pool, entry->node->where, DG_SCAN_COST(group->fields));
    if (!alias) {
        entry->member->broken |= !entry->hidden_by;
    } else if (hidden_by) {
        *DG_PUSH(c->pool, entry->member->hidden) = (dg_hidden){alias, hidden_by};
    } else if (dg_group_find(group, alias->info.name)) {
        dg_report(
            c->errors, entry->node->where, "%s is given twice%s", alias->info.path,
            entry->node->where.file == group->info.file ? "" : "; add replace=\"true\" to mean it");
    } else {
        *DG_PUSH(c->pool, group->fields) = alias;
        *DG_PUSH(c->pool, entry->fields) = alias;
    }
}

static void make_field(dg_compiler *c, dg_statement *entry, const dg_fields *targets)
{
    const dg_node *node = entry->node;
    dg_field *alias =
        dg_make_alias(c, entry, dg_text_of(node, "name"), kind_of(node)->role, targets);
    if (alias) {
        alias->info.label =
            dg_text_of(node, "label") ? dg_text_of(node, "label") : alias->info.label;
        alias->info.doc = dg_text_of(node, "doc") ? dg_text_of(node, "doc") : alias->info.doc;
        dg_limit_alias(c, node, alias, "min");
        dg_limit_alias(c, node, alias, "max");
    }
    entry->alias = alias;
    publish(c, entry, alias, hider_of(entry, targets));
}

/* A bit for each role that <expose> takes: those it lists, or else all but ports. */
static unsigned exposed_roles(dg_compiler *c, const dg_node *node)
{
    const dg_attribute *role = dg_attribute_of(node, "role");
    if (!role)
        return ~(1U << DG_PORT);
    const dg_words words = dg_split(c->pool, role->value, DG_SPACE);
    unsigned roles = 0;
    DG_EACH (const char *, word, words) {
        const int index = dg_word_index(dg_role_names, *word);
        dg_hint hint = {.word = *word};
        dg_hint_offer_all(&hint, dg_role_names);
        if (index < 0)
            dg_report(c->errors, role->where, "'%s' is not a role%s", *word, dg_hint_text(&hint));
        else
            roles |= 1U << index;
    }
    return roles;
}

/* Sets to NULL the fields that `except` names. */
static void leave_out(dg_compiler *c, const dg_statement *entry, dg_fields *fields)
{
    const dg_attribute *except = dg_attribute_of(entry->node, "except");
    if (!except)
        return;
    const dg_words words = dg_split(c->pool, except->value, DG_SPACE);
    bool *excepted = DG_NEW(c->pool, bool, fields->count);
    DG_EACH (const char *, word, words) {
        dg_spend(c->pool, except->where, DG_HINT_COST * fields->count);
        dg_hint hint = {.word = *word};
        bool matched = entry->member->altered_by != NULL;
        for (size_t i = 0; i < fields->count; i++) {
            dg_hint_offer(&hint, fields->items[i]->info.name);
            if (dg_pattern_matches(*word, fields->items[i]->info.name))
                matched = excepted[i] = true;
        }
        if (!matched)
            dg_report(c->errors, except->where, "except: there is no field '%s'%s", *word,
                      dg_hint_text(&hint));
    }
    for (size_t i = 0; i < fields->count; i++)
        fields->items[i] = excepted[i] ? NULL : fields->items[i];
}

/* Fields of one name, from several components, become one alias. */
static void expose(dg_compiler *c, dg_statement *entry, dg_fields *fields)
{
    const unsigned roles = exposed_roles(c, entry->node);
    leave_out(c, entry, fields);
    for (size_t i = 0; i < fields->count; i++) {
        const dg_field *first = fields->items[i];
        if (!first || !(roles & 1U << first->info.role))
            continue;
        const dg_lookup from = dg_lookup_at(c, entry, entry->node->where);
        if (!dg_check_open(&from, first)) { /* one mistake, and not one for each field */
            entry->member->broken = true;
            return;
        }
        dg_fields alike = {0};
        dg_spend(c->pool, entry->node->where, DG_SCAN_COST(*fields));
        for (size_t k = i; k < fields->count; k++)
            if (fields->items[k] && dg_same(fields->items[k]->info.name, first->info.name)) {
                *DG_PUSH(c->pool, alike) = fields->items[k];
                fields->items[k] = NULL;
            }
        publish(c, entry, dg_make_alias(c, entry, first->info.name, first->info.role, &alike),
                hider_of(entry, &alike));
    }
}

/* Every field of the components or interfaces that `owners` names, in their own order. */
static bool resolve_owners(dg_lookup *lookup, const char *owners, dg_fields *fields)
{
    const dg_words words = dg_split(lookup->pool, owners, DG_SPACE);
    const dg_group *latest = NULL;
    DG_EACH (const char *, word, words) {
        dg_fields sorted = {0};
        if (dg_is_pattern(*word) || dg_find_member(lookup, *word) || lookup->lapsed_by)
            dg_resolve(lookup, dg_format(lookup->pool, "%s.*", *word), &sorted);
        DG_EACH (dg_field *, match, sorted) {
            const bool hidden = lookup->lapsed_by && dg_is_hidden(*match);
            if (hidden)
                *DG_PUSH(lookup->pool, *fields) = *match;
            if (hidden || (*match)->group == latest)
                continue;
            latest = (*match)->group;
            DG_EACH (dg_field *, field, latest->fields)
                *DG_PUSH(lookup->pool, *fields) = *field;
        }
    }
    return fields->count > 0;
}

/* False if it must wait for another interface. */
static bool resolve_entry(dg_compiler *c, dg_statement *entry)
{
    const dg_attribute *paths = dg_attribute_of(entry->node, kind_of(entry->node)->path_attribute);
    dg_lookup lookup = dg_lookup_at(c, entry, paths->where);
    dg_fields targets = {0};
    const bool found = is_expose(entry) ? resolve_owners(&lookup, paths->value, &targets)
                                        : dg_resolve_all(&lookup, paths->value, &targets);
    if (lookup.waiting)
        return false;
    if (lookup.lapsed_by)
        entry->member->altered_by = lookup.lapsed_by;
    if (!found)
        entry->member->broken |= !lookup.lapsed_by && !entry->hidden_by;
    else if (is_expose(entry))
        expose(c, entry, &targets);
    else
        make_field(c, entry, &targets);
    return true;
}

static void hide_replaced(dg_compiler *c, const dg_statement *entry)
{
    const char *name = dg_text_of(entry->node, "name");
    dg_spend(c->pool, entry->node->where, c->entries.count);
    DG_EACH (dg_statement *, older, c->entries) {
        const char *other = dg_text_of((*older)->node, "name");
        if ((*older)->member == entry->member && (*older)->sheet->rank < entry->sheet->rank &&
            other && dg_same(name, other) && !(*older)->hidden_by &&
            dg_may_undo(c, entry->node, entry->sheet, (*older)->sheet->seal,
                        dg_format(c->pool, "%s.%s", entry->member->name, name)))
            (*older)->hidden_by = entry->sheet;
    }
}

/* A hidden entry may no longer fit what has taken its targets' place, and then lapses. */
static bool quietly_if_hidden(dg_compiler *c, bool (*work)(dg_compiler *, dg_statement *),
                              dg_statement *entry)
{
    dg_errors *errors = c->errors;
    c->errors = c->reader.errors = entry->hidden_by ? NULL : errors;
    const bool result = work(c, entry);
    c->errors = c->reader.errors = errors;
    return result;
}

static void check_entries(dg_compiler *c)
{
    DG_EACH (dg_statement *, each, c->entries) {
        dg_statement *entry = *each;
        entry->dropped = !quietly_if_hidden(c, check_entry, entry);
        entry->member->broken |= entry->dropped && !entry->hidden_by;
        if (!entry->dropped && !is_expose(entry) && dg_flag(c, entry->node, "replace"))
            hide_replaced(c, entry);
    }
    DG_EACH (dg_statement *, each, c->entries) {
        (*each)->resolved = (*each)->dropped;
        (*each)->member->unresolved += !(*each)->dropped;
    }
}

static bool resolve_some(dg_compiler *c)
{
    bool progress = false;
    dg_spend(c->pool, DG_NOWHERE, DG_SCAN_COST(c->entries));
    DG_EACH (dg_statement *, each, c->entries) {
        dg_statement *entry = *each;
        if (entry->resolved)
            continue;
        entry->member->unresolved--;
        entry->resolved = quietly_if_hidden(c, resolve_entry, entry);
        entry->member->unresolved += !entry->resolved;
        progress |= entry->resolved;
    }
    return progress;
}

void dg_resolve_interfaces(dg_compiler *c)
{
    check_entries(c);
    while (resolve_some(c))
        continue;
    DG_EACH (dg_statement *, each, c->entries) {
        dg_statement *entry = *each;
        if (!entry->resolved && !entry->hidden_by) {
            dg_report(c->errors, entry->node->where,
                      "'%s' never leads to a component: it is misspelt, or interfaces refer to "
                      "each other in a circle",
                      dg_text_of(entry->node, kind_of(entry->node)->path_attribute));
            entry->member->broken = true;
        }
        entry->member->unresolved = 0;
        entry->member->group->fields.count = 0;
    }
    /* Fields were added as they could be resolved; list them as they were written. */
    DG_EACH (dg_statement *, entry, c->entries)
        DG_EACH (dg_field *, field, (*entry)->fields)
            *DG_PUSH(c->pool, (*entry)->member->group->fields) = *field;
}
