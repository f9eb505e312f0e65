#include "model/seal.h"

#include "model/model.h"

bool dg_is_open(const dg_seal *seal, const dg_sheet *to)
{
    const dg_seal *around = to ? to->seal : NULL;
    while (around && around != seal)
        around = around->outer;
    return around == seal;
}

const dg_seal *dg_seal_on_offers(const dg_sheet *sheet)
{
    const dg_seal *seal = sheet->seal;
    while (seal && seal->scope == sheet->scope)
        seal = seal->outer;
    return seal;
}

void dg_seal_field(dg_field *field, const dg_seal *seal)
{
    field->seal = field->info.role == DG_OUTPUT ? NULL : seal;
    field->info.sealed = field->seal != NULL;
}

static bool writes(const dg_field *alias, const dg_field *field)
{
    DG_EACH (dg_target, target, alias->targets)
        if (target->field == field)
            return alias->info.role != DG_OUTPUT && !field->info.wired;
    return false;
}

/* Of the open aliases for a component's field, the one that writes least besides. */
static const dg_field *find_alias(const dg_lookup *from, const dg_scope *scope,
                                  const dg_field *field, const dg_field *best)
{
    DG_EACH (dg_member *, each, scope->members) {
        const dg_member *member = *each;
        if (from->pool)
            dg_spend(from->pool, from->where,
                     member->is_interface ? 1 + member->group->fields.count : 1);
        if (member->inner && !member->removed_by)
            best = find_alias(from, member->inner, field, best);
        if (!member->is_interface || member->removed_by)
            continue;
        DG_EACH (dg_field *, alias, member->group->fields)
            if (dg_is_open((*alias)->seal, from->sheet) && writes(*alias, field) &&
                (!best || (*alias)->targets.count < best->targets.count))
                best = *alias;
    }
    return best;
}

bool dg_check_open(const dg_lookup *from, const dg_field *field)
{
    if (dg_is_open(field->seal, from->sheet))
        return true;
    const dg_field *alias = find_alias(from, from->scope, field->targets.items[0].field, NULL);
    const size_t skip = strlen(from->scope->prefix);
    const dg_where seal = field->seal->where;
    return DG_FAIL(from->errors, from->where, "%s is sealed, at %s:%d%s%s", field->info.path + skip,
                   seal.file, seal.line, alias ? "; use " : ", and no interface offers it",
                   alias ? alias->info.path + skip : "");
}

bool dg_check_open_to_hosts(const dg_field *field, dg_errors *errors)
{
    return !field->seal ||
           dg_check_open(&(dg_lookup){.errors = errors, .scope = field->group->model->root}, field);
}
