#include "model/names.h"

static bool is_visible(const dg_lookup *lookup, const dg_member *member)
{
    return !member->removed_by && !dg_is_older(lookup->sheet, member->visible_from);
}

/* True if a failure to find something in `member` needs no error. */
static bool is_excused(dg_lookup *lookup, const dg_member *member)
{
    const dg_sheet *change = member->removed_by ? member->removed_by : member->altered_by;
    lookup->waiting |= member->unresolved > 0;
    if (dg_is_older(lookup->sheet, change))
        lookup->lapsed_by = change;
    return member->broken || member->unresolved > 0 || dg_is_older(lookup->sheet, change);
}

static dg_member *find_in_scope(dg_lookup *lookup, const dg_scope *scope, const char *name,
                                const char *path)
{
    dg_member *member = dg_map_get(&scope->by_name, name);
    if (member && is_visible(lookup, member))
        return member;
    if (member && is_excused(lookup, member))
        return NULL;
    dg_hint hint = {.word = name};
    dg_spend(lookup->pool, lookup->where, DG_HINT_COST * scope->members.count);
    DG_EACH (dg_member *, other, scope->members)
        if (is_visible(lookup, *other))
            dg_hint_offer(&hint, (*other)->name);
    dg_report(lookup->errors, lookup->where,
              "%s: there is no component, assembly or interface '%s'%s", path, name,
              member && member->removed_by ? ", since it was removed" : dg_hint_text(&hint));
    return NULL;
}

/* Follows the first `length` characters of `path`. */
static dg_member *follow(dg_lookup *lookup, const char *path, size_t length)
{
    const dg_scope *scope = lookup->scope;
    for (const char *name = path;;) {
        const size_t size = strcspn(name, ".");
        dg_member *member =
            find_in_scope(lookup, scope, dg_copy_part(lookup->pool, name, size), path);
        name += size + 1;
        if (!member || name > path + length)
            return member;
        const dg_member *inner =
            member->inner ? dg_map_get(&member->inner->by_name,
                                       dg_copy_part(lookup->pool, name, strcspn(name, ".")))
                          : NULL;
        if (!inner && is_excused(lookup, member))
            return NULL;
        if (!member->inner) {
            dg_report(lookup->errors, lookup->where,
                      "%s: '%s' is not an assembly; expected %s.FIELD", path, member->name,
                      member->name);
            return NULL;
        }
        scope = member->inner;
    }
}

dg_member *dg_find_member(dg_lookup *lookup, const char *path)
{
    return follow(lookup, path, strlen(path));
}

static void report_missing_field(dg_lookup *lookup, const dg_member *member, const char *path,
                                 const char *name)
{
    if (!member->group) {
        dg_report(lookup->errors, lookup->where,
                  "%s: '%s' is an assembly; expected %s.COMPONENT.FIELD or %s.INTERFACE.FIELD",
                  path, member->name, member->name, member->name);
        return;
    }
    dg_hint hint = {.word = name};
    dg_spend(lookup->pool, lookup->where, DG_HINT_COST * member->group->fields.count);
    DG_EACH (dg_field *, field, member->group->fields)
        dg_hint_offer(&hint, (*field)->info.name);
    dg_report(lookup->errors, lookup->where, "%s: this %s has no field '%s'%s", path,
              member->group->info.type, name, dg_hint_text(&hint));
}

static void resolve_literal(dg_lookup *lookup, const char *path, dg_fields *found)
{
    const char *dot = strrchr(path, '.');
    const dg_member *member = follow(lookup, path, dot ? (size_t)(dot - path) : strlen(path));
    if (member && !dot && !is_excused(lookup, member))
        dg_report(lookup->errors, lookup->where, "%s: expected a field, as in %s.FIELD", path,
                  path);
    if (!member || !dot)
        return;
    dg_field *field = member->group ? dg_group_find(member->group, dot + 1) : NULL;
    if (field)
        *DG_PUSH(lookup->pool, *found) = field;
    else if (!is_excused(lookup, member))
        report_missing_field(lookup, member, path, dot + 1);
}

typedef struct search {
    dg_lookup *lookup;
    const char *pattern;
    const char *owners;    /* the pattern for the fields' owners */
    const char *interface; /* the one name of an interface that it can match */
    dg_fields *found;
    bool spans; /* a `**` at its end lets it match fields of other owners */
    bool excused;
    bool hinting; /* it has failed, and this time looks for what was meant */
    dg_hint field_hint, owner_hint;
} search;

static void charge(const search *s, size_t names)
{
    dg_spend(s->lookup->pool, s->lookup->where, s->hinting ? DG_HINT_COST * names : names);
}

static void search_member(search *s, const dg_member *member, const char *path, bool visible)
{
    const size_t skip = strlen(s->lookup->scope->prefix);
    if (member->is_interface && !dg_same(member->name, s->interface))
        return;
    const bool is_owner = dg_pattern_matches(s->owners, path + skip);
    if (is_owner || (member->broken && !member->group))
        s->excused |= is_excused(s->lookup, member);
    if (!visible || !member->group)
        return;
    if (s->hinting)
        dg_hint_offer(&s->owner_hint, path + skip);
    if (!is_owner && !s->spans)
        return;
    charge(s, member->group->fields.count);
    DG_EACH (dg_field *, field, member->group->fields) {
        if (dg_pattern_matches(s->pattern, (*field)->info.path + skip))
            *DG_PUSH(s->lookup->pool, *s->found) = *field;
        else if (is_owner && s->hinting)
            dg_hint_offer(&s->field_hint, (*field)->info.name);
    }
}

static void search_scope(search *s, const dg_scope *scope, bool visible)
{
    charge(s, scope->members.count);
    DG_EACH (dg_member *, each, scope->members) {
        const dg_member *member = *each;
        const bool seen = visible && is_visible(s->lookup, member);
        if (member->inner && !member->broken) {
            if (member->removed_by || member->altered_by)
                s->excused |= is_excused(s->lookup, member);
            search_scope(s, member->inner, seen);
        } else {
            search_member(s, member, member->group ? member->group->info.path : scope->prefix,
                          seen);
        }
    }
}

static void report_no_match(search *s)
{
    s->hinting = true;
    search_scope(s, s->lookup->scope, true);
    const bool has_owners = s->field_hint.listed > 0;
    dg_report(s->lookup->errors, s->lookup->where, "the pattern '%s' matches no field%s",
              s->pattern, dg_hint_text(has_owners ? &s->field_hint : &s->owner_hint));
}

int dg_by_path(const void *a, const void *b)
{
    return strcmp((*(dg_field *const *)a)->info.path, (*(dg_field *const *)b)->info.path);
}

static void resolve_pattern(dg_lookup *lookup, const char *pattern, dg_fields *found)
{
    const char *dot = strrchr(pattern, '.');
    const char *owners = dot ? dg_copy_part(lookup->pool, pattern, (size_t)(dot - pattern)) : "**";
    const char *inner = strrchr(owners, '.');
    search s = {.lookup = lookup,
                .pattern = pattern,
                .owners = owners,
                .interface = inner ? inner + 1 : owners,
                .found = found,
                .spans = !dot || strstr(dot, "**") || dg_has_extension(owners, "**"),
                .field_hint = {.word = dot ? dot + 1 : pattern},
                .owner_hint = {.word = owners}};
    search_scope(&s, lookup->scope, true);
    if (!found->count && !s.excused)
        report_no_match(&s);
}

static bool has_path(dg_lookup *lookup, const dg_fields *fields, const char *path)
{
    dg_spend(lookup->pool, lookup->where, DG_SCAN_COST(*fields));
    DG_EACH (dg_field *, field, *fields)
        if (dg_same((*field)->info.path, path))
            return true;
    return false;
}

/* Adds the hidden fields that a path or pattern names, unless others have taken their names. */
static void search_hidden(dg_lookup *lookup, const dg_scope *scope, const char *path,
                          dg_fields *found)
{
    const char *owners = dg_copy_part(lookup->pool, path, (size_t)(strrchr(path, '.') - path));
    const char *dot = strrchr(owners, '.');
    const size_t skip = strlen(lookup->scope->prefix);
    dg_spend(lookup->pool, lookup->where, scope->members.count);
    DG_EACH (dg_member *, each, scope->members) {
        const dg_member *member = *each;
        if (member->inner && is_visible(lookup, member))
            search_hidden(lookup, member->inner, path, found);
        if (!member->is_interface || !dg_same(member->name, dot ? dot + 1 : owners) ||
            dg_is_older(lookup->sheet, member->visible_from) ||
            !dg_pattern_matches(owners, member->group->info.path + skip))
            continue;
        lookup->waiting |= member->unresolved > 0;
        dg_spend(lookup->pool, lookup->where, member->hidden.count);
        DG_EACH (dg_hidden, hidden, member->hidden)
            if (dg_is_older(lookup->sheet, hidden->by) &&
                dg_pattern_matches(path, hidden->alias->info.path + skip) &&
                !has_path(lookup, found, hidden->alias->info.path))
                *DG_PUSH(lookup->pool, *found) = hidden->alias;
    }
}

bool dg_resolve(dg_lookup *lookup, const char *path, dg_fields *found)
{
    dg_spend(lookup->pool, lookup->where, 1);
    dg_fields own = {0};
    const bool waited = lookup->waiting, is_pattern = dg_is_pattern(path);
    if (is_pattern)
        resolve_pattern(lookup, path, &own);
    else
        resolve_literal(lookup, path, &own);
    if (lookup->lapsed_by && strchr(path, '.'))
        search_hidden(lookup, lookup->scope, path, &own);
    if (own.count && !is_pattern)
        lookup->waiting = waited;
    dg_sort(own.items, own.count, sizeof *own.items, dg_by_path);
    DG_EACH (dg_field *, field, own)
        *DG_PUSH(lookup->pool, *found) = *field;
    return own.count > 0;
}

bool dg_resolve_all(dg_lookup *lookup, const char *paths, dg_fields *found)
{
    const dg_words words = dg_split(lookup->pool, paths, DG_SPACE);
    if (!words.count)
        return DG_FAIL(lookup->errors, lookup->where, "expected a path, such as engine.throttle");
    bool any = false;
    DG_EACH (const char *, path, words)
        any |= dg_resolve(lookup, *path, found);
    return any;
}
