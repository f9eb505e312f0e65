#include "scene/comparison.h"

#include <math.h>

/* Within this, a value equals a threshold. */
#define ROUNDING 1e-9

/* In the order of dg_comparison, with the longer spellings first. */
static const char *const OPERATORS[] = {">=", "<=", "==", "!=", ">", "<", NULL};

dg_phrase dg_split_condition(dg_pool *pool, const char *text)
{
    const size_t length = strcspn(text, "<>=!");
    const char *rest = text + length, *path = dg_trimmed(pool, text, length);
    int index = 0;
    while (OPERATORS[index] && !dg_starts_with(rest, OPERATORS[index]))
        index++;
    if (!*path || strpbrk(path, DG_SPACE) || (*rest && !OPERATORS[index]))
        return (dg_phrase){0};
    return *rest ? (dg_phrase){path, (dg_comparison)index, rest + strlen(OPERATORS[index])}
                 : (dg_phrase){path, DG_UNEQUAL, NULL};
}

void dg_refuse_condition(dg_scene_reader *r, const char *key, const dg_yaml *node)
{
    dg_report(r->errors, node->where,
              "%s: got '%s'; expected a path, one of < <= == != >= >, and a value", key,
              node->text);
}

bool dg_read_threshold(dg_scene_reader *r, const dg_column *column, const char *text,
                       dg_where where, double *threshold)
{
    const dg_field *field = column->field;
    dg_value value;
    if (!field || (field->info.type != DG_BOOL && field->info.type != DG_ENUM))
        return dg_quantity_parse(&r->reader, column->name, column->unit, text, where, threshold);
    if (!dg_value_parse(&r->reader, field, text, where, &value))
        return false;
    *threshold = value.numbers[0];
    return true;
}

bool dg_compare(dg_comparison comparison, double now, double before)
{
    const bool equal = fabs(now) < ROUNDING || before * now < 0;
    const bool holds[] = {
        [DG_AT_OR_ABOVE] = now >= 0, [DG_AT_OR_BELOW] = now <= 0, [DG_EQUAL] = equal,
        [DG_UNEQUAL] = now != 0,     [DG_ABOVE] = (now > 0),      [DG_BELOW] = (now < 0)};
    return holds[comparison];
}
