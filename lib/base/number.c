#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MAX_EXACT_POWER 22                 /* of ten, in a double */
#define FULL_DIGITS 1000000000000000000ULL /* one more digit might not fit 64 bits */

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    long exponent;
    bool cut; /* digits other than 0 were left off its end */
} decimal;

static const double POWERS_OF_TEN[MAX_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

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

/* Each digit that is kept adds `step` to the exponent: 0 before the point, and -1 after it. */
static inline const char *scan_digits(const char *text, int step, decimal *d)
{
    const char *const start = text;
    for (; dg_is_digit(*text) && d->digits < FULL_DIGITS; text++)
        d->digits = 10 * d->digits + (unsigned)(*text - '0');
    d->exponent += step * (text - start);
    for (; dg_is_digit(*text); text++) {
        d->cut |= *text != '0';
        d->exponent += step + 1;
    }
    return text;
}

/* From its 'e'. NULL unless it has one to three digits. */
static const char *scan_exponent(const char *text, decimal *d)
{
    const char *const start = text + 1 + (text[1] == '-' || text[1] == '+'), *end = start;
    int exponent = 0;
    for (; dg_is_digit(*end) && end < start + 3; end++)
        exponent = 10 * exponent + (*end - '0');
    d->exponent += text[1] == '-' ? -exponent : exponent;
    return end > start && !dg_is_digit(*end) ? end : NULL;
}

#ifdef __SIZEOF_INT128__
/* 10^-k is bits * 2^(shift - 127), short by at most one in the last of the 64 bits. */
#define FIVES(k) ((uint64_t)(1e##k / (1 << k)))
#define ZEROS(k) __builtin_clzll(FIVES(k))
#define TENTH(k)                                                                  \
    {                                                                             \
        (uint64_t)((~(__uint128_t)0 >> 1) / (FIVES(k) << ZEROS(k))), ZEROS(k) - k \
    }

static const struct {
    uint64_t bits;
    int shift;
} TENTHS[MAX_EXACT_POWER + 1] = {TENTH(0),  TENTH(1),  TENTH(2),  TENTH(3),  TENTH(4),  TENTH(5),
                                 TENTH(6),  TENTH(7),  TENTH(8),  TENTH(9),  TENTH(10), TENTH(11),
                                 TENTH(12), TENTH(13), TENTH(14), TENTH(15), TENTH(16), TENTH(17),
                                 TENTH(18), TENTH(19), TENTH(20), TENTH(21), TENTH(22)};

/* Brackets the number between two integers of over 60 bits, times a power of two. If they round
 * to the same double, so does the number. */
static bool round_long_fraction(decimal d, double *value)
{
    const int zeros = __builtin_clzll(d.digits); /* at most 4 if digits were cut */
    const int64_t low =
        (int64_t)((__uint128_t)(d.digits << zeros) * TENTHS[-d.exponent].bits >> 66);
    const int64_t high = low + 2 + (d.cut ? 4 : 0);
    const int power = TENTHS[-d.exponent].shift - 127 + 66 - zeros;
    const uint64_t bits = (uint64_t)(DBL_MAX_EXP - 1 + power) << (DBL_MANT_DIG - 1);
    double power_of_two;
    memcpy(&power_of_two, &bits, sizeof bits);
    *value = (double)low * power_of_two;
    return (double)low == (double)high;
}
#endif

/* False where the nearest double cannot be had cheaply. */
static bool round_decimal(decimal d, double *value)
{
    if (FLT_EVAL_METHOD != 0 || labs(d.exponent) > MAX_EXACT_POWER)
        return false;
    if (d.digits <= 1ULL << DBL_MANT_DIG) {
        /* Both operands are exact, so there is one rounding. */
        const double digits = (double)d.digits, power = POWERS_OF_TEN[labs(d.exponent)];
        *value = d.exponent < 0 ? digits / power : digits * power;
        return true;
    }
#ifdef __SIZEOF_INT128__
    if (d.exponent <= 0)
        return round_long_fraction(d, value);
#endif
    return false;
}

/* Gives what strtod would, or else NULL. A terrain file is mostly numbers, and this takes a fifth
 * of the time of glibc 2.36's strtod: 10 ns against 62 for "%.6f", and 17 against 86 for "%.17g".
 */
static const char *scan_quickly(const char *text, double *value)
{
    decimal d = {0};
    const char *const start = text + (*text == '-' || *text == '+');
    if (!dg_is_digit(start[*start == '.']))
        return NULL;
    const char *end = scan_digits(start, 0, &d);
    if (*end == '.')
        end = scan_digits(end + 1, -1, &d);
    if (*end == 'e' || *end == 'E')
        end = scan_exponent(end, &d);
    if (!end || *end == 'x' || *end == 'X' || !round_decimal(d, value))
        return NULL;
    *value = *text == '-' ? -*value : *value;
    return end;
}

static const char *scan_any(const char *text, double *value)
{
    char *end = NULL;
    const dg_locale outer = dg_locale_enter();
    *value = strtod(text, &end);
    dg_locale_leave(outer);

    /* strtod also takes leading space, hexadecimal, "inf" and "nan". */
    const size_t length = (size_t)(end - text);
    const bool is_decimal = length > 0 && strspn(text, "0123456789+-.eE") >= length;
    return is_decimal && isfinite(*value) ? end : NULL;
}

const char *dg_scan_number(const char *text, double *value)
{
    const char *end = scan_quickly(text, value);
    return end ? end : scan_any(text, value);
}

bool dg_parse_number(const char *text, double *value)
{
    const char *end = dg_scan_number(text, value);
    return end && !*end;
}
