#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

dg_locale dg_locale_enter(void)
{
    /* The C library keeps the "C" locale in a static object: this allocates nothing. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : (locale_t)0;
}

void dg_locale_leave(dg_locale outer)
{
    if (outer)
        freelocale(uselocale(outer));
}

const char *dg_scan_number(const char *text, double *value)
{
    char *end = NULL;
    const dg_locale outer = dg_locale_enter();
    *value = strtod(text, &end);
    dg_locale_leave(outer);

    /* strtod also takes leading space, hexadecimal, "inf" and "nan". */
    const size_t length = (size_t)(end - text);
    const bool decimal = length > 0 && strspn(text, "0123456789+-.eE") >= length;
    return decimal && isfinite(*value) ? end : NULL;
}

bool dg_parse_number(const char *text, double *value)
{
    const char *end = dg_scan_number(text, value);
    return end && !*end;
}

dg_digits dg_exact(double value)
{
    dg_digits digits = {"0"};
    if (value == 0)
        return digits;
    const dg_locale outer = dg_locale_enter();
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits.text, sizeof digits.text, "%.*g", precision, value);
        if (strtod(digits.text, NULL) == value)
            break;
    }
    dg_locale_leave(outer);
    return digits;
}
