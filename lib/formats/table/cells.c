/* Numbers in the cells of a table. */
#include "base/units.h"
#include "formats/table/rows.h"

#define DIGITS "0123456789"
#define MAX_NUMBER 400 /* characters; the largest double has 309 digits */

/* True if the mark at `c` has one to three digits before it, and three after. */
static bool could_group(const char *cell, const char *c)
{
    const char *first = c;
    while (first > cell && dg_is_digit(first[-1]) && c - first <= 3)
        first--;
    const bool leads = first == cell || strchr("+-", first[-1]);
    return first < c && c - first <= 3 && (leads ? *first != '0' : first[-1] == *c) &&
           strspn(c + 1, DIGITS) == 3;
}

/* Between commas, "800 100,5" is more likely two numbers than a number and a half. */
static bool is_gap_in_number(const dg_notation *n, const char *cell, const char *c)
{
    return (*c == '\'' || (*c == ' ' && n->delimiter != ',')) && could_group(cell, c);
}

static size_t number_length(const dg_notation *n, const char *cell)
{
    const char *c = cell;
    while (dg_is_digit(*c) || (*c && strchr("+-.,", *c)) || is_gap_in_number(n, cell, c) ||
           ((*c == 'e' || *c == 'E') && c > cell && (dg_is_digit(c[1]) || strspn(c + 1, "+-"))))
        c++;
    return (size_t)(c - cell);
}

bool dg_looks_numeric(const dg_notation *notation, const char *cell)
{
    const size_t length = number_length(notation, cell);
    const char *rest = dg_skip_space(cell + length);
    dg_unit unit;
    return strcspn(cell, DIGITS) < length &&
           (!*rest || (!dg_is_digit(*rest) && dg_unit_parse(rest, &unit, NULL)));
}

/* "1,5" and "0,125" prove a decimal comma. In "1,234" it may as well group thousands. */
void dg_learn_notation(dg_notation *n, const char *cell)
{
    const char *last = NULL;
    if (!strpbrk(cell, ".,") || !dg_looks_numeric(n, cell))
        return;
    for (const char *c = cell + number_length(n, cell); c-- > cell;) {
        if (*c != '.' && *c != ',')
            continue;
        if (last && *c == *last)
            return;
        if (last) {
            n->grouped = true;
            *(*last == ',' ? &n->decimal_comma : &n->decimal_point) = true;
            return;
        }
        last = c;
    }
    if (last && !could_group(cell, last))
        *(*last == ',' ? &n->decimal_comma : &n->decimal_point) = true;
}

/* Semicolons come from the countries where 1.500 is fifteen hundred. */
static bool is_doubtful_point(const dg_notation *n, const char *cell, const char *c)
{
    return *c == '.' && n->delimiter == ';' && !n->decimal_point && could_group(cell, c);
}

dg_reading dg_read_cell(const dg_notation *n, const char *cell, double *number, const char **unit)
{
    const char mark = n->decimal_comma ? ',' : '.', other = n->decimal_comma ? '.' : ',';
    const bool other_groups = n->grouped && n->decimal_comma != n->decimal_point;
    const size_t length = number_length(n, cell);
    char plain[MAX_NUMBER], *out = plain;
    if (length >= sizeof plain)
        return DG_NOT_A_NUMBER;
    for (const char *c = cell; c < cell + length; c++) {
        if (*c == other ? !other_groups || !could_group(cell, c) : is_doubtful_point(n, cell, c))
            return dg_looks_numeric(n, cell) ? DG_AMBIGUOUS : DG_NOT_A_NUMBER;
        if (*c != other && *c != ' ' && *c != '\'')
            *out++ = (char)(*c == mark ? '.' : *c);
    }
    *out = '\0';
    *unit = dg_skip_space(cell + length);
    return dg_parse_number(plain, number) && !dg_is_digit(**unit) ? DG_A_NUMBER : DG_NOT_A_NUMBER;
}
