/* What a misspelt word was meant to be. */
#include <strings.h>

#include "base/text.h"

#define MAX_SPELLED 96

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits from one word to the other, where swapping neighbours is one edit and case is free. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strlen(a), columns = strlen(b);
    if (rows > MAX_SPELLED || columns > MAX_SPELLED)
        return SIZE_MAX;
    size_t cost[3][MAX_SPELLED + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        size_t *row = cost[i % 3];
        const size_t *above = cost[(i + 2) % 3], *two_above = cost[(i + 1) % 3];
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const bool differs = strncasecmp(&a[i - 1], &b[j - 1], 1) != 0;
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return cost[rows % 3][columns];
}

void dg_hint_offer(dg_hint *hint, const char *candidate)
{
    const size_t length = strlen(hint->word), distance = edit_distance(hint->word, candidate);
    const bool contains = length > 2 && strlen(candidate) > 2 &&
                          (strstr(candidate, hint->word) || strstr(hint->word, candidate));
    const bool close = distance < length && distance <= 1 + length / 4;
    if ((close || contains) && (!hint->nearest || distance < hint->distance)) {
        hint->nearest = candidate;
        hint->distance = distance;
    }
    dg_writer list = {hint->list, sizeof hint->list, hint->listed};
    dg_write(&list, "%s%s", list.length ? ", " : "", candidate);
    hint->listed = list.length;
}

void dg_hint_offer_all(dg_hint *hint, const char *const *candidates)
{
    for (; *candidates; candidates++)
        dg_hint_offer(hint, *candidates);
}

const char *dg_hint_text(dg_hint *hint)
{
    dg_writer text = {hint->text, sizeof hint->text, 0};
    const char *last_comma = strrchr(hint->list, ',');
    if (hint->nearest)
        dg_write(&text, "; did you mean '%s'?", hint->nearest);
    else if (hint->listed >= sizeof hint->list && last_comma)
        dg_write(&text, "; expected one of %.*s, ...", (int)(last_comma - hint->list), hint->list);
    else if (hint->listed)
        dg_write(&text, "; expected %s%s", last_comma ? "one of " : "", hint->list);
    return hint->text;
}
