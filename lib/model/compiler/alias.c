/* An interface's field is an alias, which is flattened to the component fields behind it. */
#include "model/compiler/compiler.h"

static void narrow(dg_field_info *info, double min, bool min_excluded, double max,
                   bool max_excluded)
{
    if (min > info->min || (min == info->min && min_excluded)) {
        info->min = min;
        info->min_excluded = min_excluded;
    }
    if (max < info->max || (max == info->max && max_excluded)) {
        info->max = max;
        info->max_excluded = max_excluded;
    }
}

static bool suits_role(dg_role alias, dg_role target)
{
    if (alias == DG_PORT || target == DG_PORT)
        return alias == target;
    return alias == DG_OUTPUT || target == DG_INPUT || target == DG_PARAMETER ||
           (target == DG_CONSTANT && alias != DG_INPUT);
}

static bool add_target(dg_compiler *c, dg_field *alias, const dg_field *target, dg_where where)
{
    const dg_field_info *theirs = &target->info;
    double scale;
    if (!suits_role(alias->info.role, theirs->role))
        return DG_FAIL(
            c->errors, where, "%s: %s is %s %s, which an interface's %s cannot stand for",
            alias->info.path, theirs->path, strchr("io", *dg_role_names[theirs->role]) ? "an" : "a",
            dg_role_names[theirs->role], dg_role_names[alias->info.role]);
    if (alias->targets.count &&
        (alias->info.role == DG_OUTPUT || alias->info.array || theirs->array))
        return DG_FAIL(c->errors, where,
                       "%s: an output or an array stands for one field, not for "
                       "both %s and %s",
                       alias->info.path, alias->targets.items[0].field->info.path, theirs->path);
    if (!dg_fields_agree(alias, target, &scale))
        return DG_FAIL(c->errors, where, "%s: %s is %s, but %s is %s", alias->info.path,
                       alias->targets.items[0].field->info.path, dg_field_kind(c->pool, alias),
                       theirs->path, dg_field_kind(c->pool, target));

    narrow(&alias->info, theirs->min / scale, theirs->min_excluded, theirs->max / scale,
           theirs->max_excluded);
    alias->info.optional &= theirs->optional;
    if (theirs->role == DG_CONSTANT && alias->info.role != DG_OUTPUT)
        alias->info.role = DG_CONSTANT;
    const size_t count = alias->info.role == DG_OUTPUT ? 1 : target->targets.count;
    for (size_t i = 0; i < count; i++)
        *DG_PUSH(c->pool, alias->targets) =
            (dg_target){target->targets.items[i].field, scale * target->targets.items[i].scale};
    return true;
}

dg_field *dg_make_alias(dg_compiler *c, dg_statement *entry, const char *name, dg_role role,
                        const dg_fields *targets)
{
    const dg_field_info *first = &targets->items[0]->info;
    const dg_spec spec = {.name = name,
                          .role = role,
                          .type = first->type,
                          .doc = first->doc,
                          .unit = first->unit,
                          .choices = first->choices,
                          .label = dg_same(name, first->name) ? first->label : NULL,
                          .load = targets->items[0]->load,
                          .optional = first->optional,
                          .array = first->array};
    dg_group unlisted = {.info = entry->member->group->info};
    dg_field *alias = dg_field_add(c->pool, &unlisted, &spec);
    alias->group = entry->member->group;
    alias->info.default_text = NULL;
    alias->targets.count = 0;
    dg_seal_field(alias, dg_seal_on_offers(entry->sheet));
    const dg_lookup from = dg_lookup_at(c, entry, entry->node->where);
    DG_EACH (dg_field *, target, *targets)
        if ((role != DG_OUTPUT && !dg_check_open(&from, *target)) ||
            !add_target(c, alias, *target, entry->node->where))
            return NULL;
    return alias;
}

void dg_limit_alias(dg_compiler *c, const dg_node *node, dg_field *alias, const char *name)
{
    const dg_attribute *limit = dg_attribute_of(node, name);
    dg_field_info *info = &alias->info;
    if (!limit)
        return;
    if (info->type != DG_REAL && info->type != DG_INTEGER && info->type != DG_VECTOR &&
        info->type != DG_LIST) {
        dg_report(c->errors, limit->where, "%s is %s, which has no %s", info->path,
                  dg_field_kind(c->pool, alias), name);
        return;
    }
    dg_field number = *alias;
    number.info.path = dg_format(c->pool, "%s of %s", name, info->path);
    number.info.type = info->type == DG_INTEGER ? DG_INTEGER : DG_REAL;
    number.info.optional = false;
    dg_value value;
    if (dg_value_parse(&c->reader, &number, limit->value, limit->where, &value))
        narrow(info, dg_same(name, "min") ? value.numbers[0] : -INFINITY, false,
               dg_same(name, "max") ? value.numbers[0] : INFINITY, false);
}
