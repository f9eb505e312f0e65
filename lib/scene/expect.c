#include "scene/expect.h"

#include "formats/table/headings.h"
#include "scene/scene.h"

typedef DG_LIST_OF(dg_claim) claims;
typedef DG_LIST_OF(dg_expectation) expectations;

static const char *const QUANTIFIERS[] = {"that", "always", "ever", "never", NULL};

static dg_gauges find(dg_scene_reader *r, const char *path, dg_where where)
{
    dg_gauges time = {0};
    if (!dg_same(path, "time"))
        return dg_find_gauges(r, path, where);
    *DG_PUSH(r->pool, time) = (dg_gauge){.column = {.name = "time", .unit = "s"}};
    return time;
}

/* Takes any "+- MARGIN" off the end of `value`. A percentage of what has a unit is a share. */
static bool read_margin(dg_scene_reader *r, char *value, dg_where where, dg_claim *claim)
{
    char *sign = strstr(value, "+-") ? strstr(value, "+-") : strstr(value, "±");
    if (!sign)
        return true;
    const dg_column *column = &claim->gauge.column;
    const char *text = sign + 2; /* both signs have two bytes */
    const bool is_share = strchr(text, '%') && *column->unit;
    *sign = '\0';
    if (!dg_quantity_parse(&r->reader, column->name, is_share ? "" : column->unit, text, where,
                           is_share ? &claim->share : &claim->margin))
        return false;
    const bool is_equality = claim->comparison == DG_EQUAL || claim->comparison == DG_UNEQUAL;
    return (is_equality && claim->margin >= 0 && claim->share >= 0) ||
           DG_FAIL(r->errors, where,
                   "'%s': expected a margin of at least 0, after == or !=", claim->text);
}

/* The path in "PATH" or "FACTOR * PATH", or NULL if it is a value, as "5 km/h" and "locked" are. */
static const char *path_in(const char *value, double *factor)
{
    const char *end = dg_scan_number(value, factor);
    if (end && *dg_skip_space(end) == '*')
        return dg_skip_space(dg_skip_space(end) + 1);
    *factor = 1;
    const char *dot = strrchr(value, '.');
    const bool is_path = end ? *end == '/' && dot && dot > end : dot || strchr(value, '/');
    return is_path && !strpbrk(value, DG_SPACE) ? value : NULL;
}

/* The claim is number `index` of `count`. The other side has one number for all, or one each. */
static bool read_other(dg_scene_reader *r, const char *path, dg_where where, size_t index,
                       size_t count, dg_claim *claim)
{
    const dg_gauges others = find(r, path, where);
    if (others.count != 1 && others.count != count)
        return others.count && DG_FAIL(r->errors, where, "'%s' compares %zu numbers with %zu",
                                       claim->text, count, others.count);
    claim->other = &others.items[others.count > 1 ? index : 0];
    const char *left = claim->gauge.column.unit, *right = claim->other->column.unit;
    dg_unit own, other;
    if (!dg_unit_parse(left, &own, NULL) || !dg_unit_parse(right, &other, NULL) ||
        !dg_same_dimension(own, other))
        return DG_FAIL(r->errors, where, "'%s' compares %s with %s", claim->text,
                       dg_unit_name(left), dg_unit_name(right));
    claim->number *= other.scale / own.scale;
    return true;
}

static bool read_value(dg_scene_reader *r, const char *value, dg_where where, dg_claim *claim)
{
    double number;
    dg_unit own;
    const char *end = dg_scan_number(value, &number), *unit = end ? dg_skip_space(end) : "";
    if (dg_unit_parse(claim->unit, &own, NULL) &&
        dg_loose_unit(unit, strlen(unit), own, &claim->scale))
        claim->unit = unit;
    return dg_read_threshold(r, &claim->gauge.column, value, where, &claim->number);
}

static bool read_right_side(dg_scene_reader *r, const char *text, dg_where where, size_t index,
                            size_t count, dg_claim *claim)
{
    char *whole = dg_copy(r->pool, text);
    if (!read_margin(r, whole, where, claim))
        return false;
    const char *value = dg_trimmed(r->pool, whole, strlen(whole));
    const char *path = path_in(value, &claim->number);
    if (path)
        return read_other(r, path, where, index, count, claim);
    return read_value(r, value, where, claim);
}

static void read_claims(dg_scene_reader *r, const char *key, const dg_yaml *node, claims *all)
{
    if (!dg_yaml_expect(&r->reader, node, DG_SCALAR, key))
        return;
    const dg_phrase phrase = dg_split_condition(r->pool, node->text);
    if (phrase.value && strpbrk(phrase.value, "<>=") && !dg_same(key, "while")) {
        dg_report(r->errors, node->where,
                  "%s: '%s' compares more than once; write a list, as in [a.x > -1, a.x < 1]", key,
                  node->text);
        return;
    }
    const dg_gauges gauges = phrase.path ? find(r, phrase.path, node->where) : (dg_gauges){0};
    bool is_condition = phrase.path != NULL;
    for (size_t i = 0; i < gauges.count && is_condition; i++) {
        const dg_column *column = &gauges.items[i].column;
        dg_claim claim = {.text = node->text,
                          .gauge = gauges.items[i],
                          .comparison = phrase.comparison,
                          .unit = column->unit,
                          .scale = 1};
        if (phrase.value && !read_right_side(r, phrase.value, node->where, i, gauges.count, &claim))
            return;
        is_condition = phrase.value || (column->field && column->field->info.type == DG_BOOL);
        *DG_PUSH(r->pool, *all) = claim;
    }
    if (!is_condition)
        dg_refuse_condition(r, key, node);
}

static const dg_claim *read_guard(dg_scene_reader *r, const dg_yaml *node)
{
    claims all = {0};
    if (node)
        read_claims(r, "while", node, &all);
    if (all.count > 1)
        dg_report(r->errors, node->where, "while: '%s' is about %zu numbers; expected one",
                  node->text, all.count);
    return all.items;
}

/* `last` is the latest time that could be checked. */
static void read_time(dg_scene_reader *r, const dg_yaml *entry, const char *key, double last,
                      double *time)
{
    const dg_yaml *node = dg_scalar_key(r, entry, key);
    const dg_spec spec = {.name = key, .unit = "s", .range = DG_AT_LEAST(0)};
    if (node && dg_same(node->text, "end"))
        *time = INFINITY;
    else if (node && dg_read_key(r, entry, spec, time) && *time > last + DG_SAME_TIME)
        dg_report(r->errors, node->where, "%s: %g s is past the end of the scene, at %g s", key,
                  *time, last);
}

/* The node of its conditions, or NULL. */
static const dg_yaml *read_form(dg_scene_reader *r, const dg_yaml *entry, double last,
                                dg_expectation *e)
{
    const dg_yaml *conditions = NULL;
    int count = 0;
    for (int i = 0; QUANTIFIERS[i]; i++)
        if (dg_yaml_get(entry, QUANTIFIERS[i])) {
            conditions = dg_yaml_get(entry, QUANTIFIERS[i]);
            e->quantifier = (dg_quantifier)i;
            count++;
        }
    const bool is_instant = e->quantifier == DG_AT;
    if (count != 1 || is_instant != (dg_yaml_get(entry, "at") != NULL) ||
        (is_instant && entry->items.count > 2)) {
        dg_report(r->errors, entry->where,
                  "an expectation has 'at' and 'that'; or one of 'always', 'ever' and 'never', "
                  "with any of 'from', 'until' and 'while'");
        return NULL;
    }
    read_time(r, entry, is_instant ? "at" : "from", last, &e->from);
    read_time(r, entry, is_instant ? "at" : "until", last, &e->until);
    if (e->from > e->until)
        dg_report(r->errors, entry->where, "'from' is later than 'until'");
    e->guard = read_guard(r, dg_yaml_get(entry, "while"));
    return conditions;
}

static void add(dg_scene_reader *r, const dg_yaml *node, dg_expectation e, expectations *all)
{
    claims each = {0};
    read_claims(r, QUANTIFIERS[e.quantifier], node, &each);
    e.where = node->where;
    DG_EACH (dg_claim, claim, each) {
        e.claim = *claim;
        *DG_PUSH(r->pool, *all) = e;
    }
}

/* A run may be cut short by an override, which is no mistake until it is tested. */
static double last_time(const dg_scene_reader *r)
{
    bool is_overridden = r->def.duration != NULL;
    DG_EACH (dg_setting, key, r->keys)
        is_overridden |= dg_same(key->path, "duration");
    return is_overridden ? INFINITY : r->scene->info.duration;
}

void dg_read_expectations(dg_scene_reader *r, const dg_yaml *root)
{
    const dg_yaml *list = dg_yaml_get(root, "expect");
    expectations all = {0};
    if (!list || !r->scene->fleet.count || r->lost_vehicle ||
        !dg_yaml_expect(&r->reader, list, DG_SEQUENCE, "expect"))
        return;
    DG_EACH (dg_yaml_item, item, list->items) {
        dg_expectation e = {.until = INFINITY};
        const dg_yaml *conditions = dg_check_keys(r, item->value, "an expectation",
                                                  DG_KEYS("at", "that", "always", "ever", "never",
                                                          "from", "until", "while"))
                                        ? read_form(r, item->value, last_time(r), &e)
                                        : NULL;
        if (conditions && conditions->kind == DG_SEQUENCE && conditions->items.count)
            DG_EACH (dg_yaml_item, each, conditions->items)
                add(r, each->value, e, &all);
        else if (conditions)
            add(r, conditions, e, &all);
    }
    r->scene->info.expectation_count = all.count;
    r->scene->expectations = all.items;
}
