/* <remove name="...">: a component, an assembly, an interface or one of its fields, a preset, a
 * container of connections, or a folder with all that is in it. An interface is only hidden, since
 * the base may give values and make connections through it. */
#include "model/compiler/compiler.h"

typedef bool selector(const dg_statement *statement, const dg_scope *scope, const void *what);

static void remove_member(dg_compiler *c, dg_member *member, const dg_sheet *by);

bool dg_may_undo(dg_compiler *c, const dg_node *node, const dg_sheet *by, const dg_seal *seal,
                 const char *what)
{
    return dg_is_open(seal, by) ||
           DG_FAIL(c->errors, node->where, "%s is sealed, at %s:%d, so it cannot be %s", what,
                   seal->where.file, seal->where.line,
                   dg_same(node->tag, "remove") ? "removed" : "replaced");
}

static bool may_remove(dg_compiler *c, const dg_node *node, const dg_sheet *by, const dg_seal *seal)
{
    return dg_may_undo(c, node, by, seal, dg_text_of(node, "name"));
}

/* Drops the selected statements, and the members that they made. Returns how many there are. With
 * the `node` that asks for it, sealed ones stay; without, they go with what holds them. */
static size_t drop(dg_compiler *c, selector *selects, const dg_scope *scope, const void *what,
                   const dg_sheet *by, const dg_node *node)
{
    const dg_statements *lists[] = {&c->components, &c->assemblies, &c->entries, &c->connects,
                                    &c->sets,       &c->presets,    &c->choices};
    size_t count = 0;
    for (size_t i = 0; i < DG_COUNT(lists); i++)
        dg_spend(c->pool, DG_NOWHERE, DG_SCAN_COST(*lists[i]));
    for (size_t i = 0; i < DG_COUNT(lists); i++)
        DG_EACH (dg_statement *, each, *lists[i]) {
            dg_statement *statement = *each;
            if (statement->dropped || !selects(statement, scope, what))
                continue;
            count++;
            if (node && !may_remove(c, node, by, statement->sheet->seal))
                continue;
            if (lists[i] == &c->entries || lists[i] == &c->presets)
                statement->hidden_by = statement->hidden_by ? statement->hidden_by : by;
            else
                statement->dropped = true;
            if (statement->member)
                remove_member(c, statement->member, by);
        }
    return count;
}

static bool belongs_to_member(const dg_statement *statement, const dg_scope *scope,
                              const void *what)
{
    return statement->member == what || statement->scope == scope;
}

static void remove_member(dg_compiler *c, dg_member *member, const dg_sheet *by)
{
    if (member->removed_by)
        return;
    member->removed_by = by;
    drop(c, belongs_to_member, member->inner, member, by, NULL);
}

static bool is_in_container(const dg_statement *statement, const dg_scope *scope, const void *name)
{
    for (const dg_node *node = statement->node->parent; node; node = node->parent) {
        const char *own = dg_text_of(node, "name");
        if ((dg_same(node->tag, "folder") || dg_same(node->tag, "connections")) && own &&
            dg_same(own, name))
            return statement->sheet->scope == scope;
    }
    return false;
}

static bool is_preset(const dg_statement *statement, const dg_scope *scope, const void *name)
{
    return dg_same(statement->node->tag, "preset") && statement->scope == scope &&
           dg_same(dg_text_of(statement->node, "name"), name);
}

static bool remove_entry(dg_compiler *c, dg_member *interface, const char *name, const dg_sheet *by,
                         const dg_node *node)
{
    bool found = false;
    dg_spend(c->pool, DG_NOWHERE, c->entries.count);
    DG_EACH (dg_statement *, each, c->entries) {
        const char *own = dg_text_of((*each)->node, "name");
        if ((*each)->member != interface || (*each)->sheet == by || !own || !dg_same(own, name))
            continue;
        if (!(*each)->hidden_by && may_remove(c, node, by, (*each)->sheet->seal))
            (*each)->hidden_by = by;
        found = true;
    }
    interface->altered_by = by;
    return found;
}

void dg_apply_removal(dg_compiler *c, const dg_sheet *sheet, const dg_node *node)
{
    dg_check_attributes(c, node, "name");
    dg_check_childless(c, node);
    const dg_attribute *name = dg_require(c, node, "name");
    if (!name)
        return;
    dg_spend(c->pool, name->where, 1);
    c->last_remover = sheet;
    dg_lookup lookup = {c->pool, c->errors, sheet->scope, sheet, name->where, false, NULL};
    const char *path = name->value, *dot = strrchr(path, '.'), *last = dot ? dot + 1 : path;
    dg_member *owner =
        dot ? dg_find_member(&lookup, dg_copy_part(c->pool, path, (size_t)(dot - path))) : NULL;
    if (dot && !owner)
        return;
    if (owner && owner->is_interface) {
        if (!remove_entry(c, owner, last, sheet, node))
            dg_report(c->errors, name->where, "%s: the interface has no entry named '%s'", path,
                      last);
        return;
    }
    const dg_scope *scope = owner ? owner->inner : sheet->scope;
    if (scope && !dg_map_get(&scope->by_name, last) &&
        (drop(c, is_in_container, scope, last, sheet, node) ||
         drop(c, is_preset, scope, last, sheet, node)))
        return;
    dg_member *member = dg_find_member(&lookup, path);
    if (member && may_remove(c, node, sheet, member->seal))
        remove_member(c, member, sheet);
}

static void note_ranks(int *ranks, const dg_field *field, const dg_statement *statement)
{
    DG_EACH (dg_target, target, field->targets)
        if (ranks[target->field->index] < statement->sheet->rank)
            ranks[target->field->index] = statement->sheet->rank;
}

/* For each field, the rank of the outermost graph that gives it a value, a body, or a wire that
 * does not combine with the hidden ones. */
static const int *find_last_words(dg_compiler *c)
{
    int *ranks = DG_NEW(c->pool, int, c->model->fields.count);
    DG_EACH (dg_statement *, set, c->sets) {
        dg_lookup lookup = dg_lookup_at(c, *set, (*set)->node->where);
        dg_fields fields = {0};
        lookup.errors = NULL;
        if (!(*set)->dropped)
            dg_resolve_all(&lookup, dg_text_of((*set)->node, "field"), &fields);
        DG_EACH (dg_field *, field, fields)
            note_ranks(ranks, *field, *set);
    }
    DG_EACH (dg_statement *, entry, c->entries)
        if ((*entry)->alias && dg_text_of((*entry)->node, "value"))
            note_ranks(ranks, (*entry)->alias, *entry);
    dg_combine *hidden = DG_NEW(c->pool, dg_combine, c->model->fields.count);
    DG_EACH (dg_wire, wire, c->wires)
        hidden[wire->to->index] = wire->hidden_by ? wire->combine : hidden[wire->to->index];
    DG_EACH (dg_wire, wire, c->wires)
        if (wire->combine == DG_SOLE || wire->combine != hidden[wire->to->index])
            note_ranks(ranks, wire->to, wire->statement);
    DG_EACH (dg_net, net, c->nets)
        DG_EACH (dg_field *, port, net->ports)
            if (*port && (*port)->info.type == DG_BODY && !dg_same((*port)->info.name, "body"))
                note_ranks(ranks, *port, net->statement);
    return ranks;
}

void dg_yield_hidden_connections(dg_compiler *c)
{
    bool any = false;
    DG_EACH (dg_statement *, entry, c->entries)
        any |= (*entry)->hidden_by != NULL;
    if (!any)
        return;
    const int *ranks = find_last_words(c);
    size_t kept = 0;
    DG_EACH (dg_wire, wire, c->wires)
        if (!wire->hidden_by || ranks[wire->to->index] < wire->hidden_by->rank)
            c->wires.items[kept++] = *wire;
    c->wires.count = kept;
    DG_EACH (dg_net, net, c->nets)
        DG_EACH (dg_field *, port, net->ports)
            if (*port && net->hidden_by && ranks[(*port)->index] >= net->hidden_by->rank)
                *port = NULL;
}
