/* Writes numbers exactly. A log is mostly this, and printf with strtod takes twenty times as long.
 */
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/assert.h"
#include "base/number.h"

#define FIGURES 17
#define LEADING_BIT (1ULL << (DBL_MANT_DIG - 1))
#define TEN_TO_8 100000000U
#define TEN_TO_17 100000000000000000ULL

#ifdef __SIZEOF_INT128__
#define FOUR_POWERS(first) (first), 5 * (first), 25 * (first), 125 * (first)
#define TEN_PAIRS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"

static const uint64_t POWERS_OF_FIVE[] = {FOUR_POWERS(1ULL),
                                          FOUR_POWERS(625ULL),
                                          FOUR_POWERS(390625ULL),
                                          FOUR_POWERS(244140625ULL),
                                          FOUR_POWERS(152587890625ULL),
                                          FOUR_POWERS(95367431640625ULL),
                                          FOUR_POWERS(59604644775390625ULL)};

static const char PAIRS[] = TEN_PAIRS("0") TEN_PAIRS("1") TEN_PAIRS("2") TEN_PAIRS("3")
    TEN_PAIRS("4") TEN_PAIRS("5") TEN_PAIRS("6") TEN_PAIRS("7") TEN_PAIRS("8") TEN_PAIRS("9");

/* m 2^e 10^k = m 5^k / 2^shift, whose numerator is exact in 128 bits. That of the next double is
 * greater by 5^k, and all that is within half of that reads back as this one. */
typedef struct scaled {
    uint64_t whole, fraction, one; /* the last is 2^shift, the fraction's denominator */
    uint64_t reach_up, reach_down;
} scaled;

static inline scaled scale(uint64_t mantissa, int binade, int k)
{
    const int shift = DBL_MANT_DIG - 1 - binade - k;
    DG_ASSERT(k >= 0 && k < (int)(sizeof POWERS_OF_FIVE / sizeof(uint64_t)));
    DG_ASSERT(shift > 0 && shift < 64);
    const uint64_t gap = POWERS_OF_FIVE[k], one = 1ULL << shift;
    const __uint128_t exact = (__uint128_t)mantissa * gap;
    return (scaled){(uint64_t)(exact >> (shift & 63)), (uint64_t)exact & (one - 1), one, gap / 2,
                    mantissa == LEADING_BIT ? gap / 4 : gap / 2};
}

/* The nearest multiple of `place`, or the even one, if that reads back; or else `otherwise`. The
 * outcome is as good as random, so it is worked out without branches. */
static inline uint64_t round_to(scaled n, uint64_t place, uint64_t otherwise)
{
    const uint64_t below = n.whole / place;
    const __uint128_t down = (__uint128_t)(n.whole % place) * n.one + n.fraction;
    const __uint128_t up = (__uint128_t)place * n.one - down;
    const bool rises = up < down + below % 2;
    const bool fits = (rises & (up <= n.reach_up)) | (!rises & (down <= n.reach_down));
    return otherwise + fits * ((below + rises) * place - otherwise);
}

/* Rounds a magnitude from 2^-36 to 2^46 to the fewest of 15, 16 and 17 figures that read back as
 * it. Returns those padded to 17, and stores the power of ten of the first. */
static uint64_t round_to_figures(double magnitude, int *power)
{
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    const uint64_t mantissa = bits % LEADING_BIT + LEADING_BIT;
    const int binade = (int)(bits / LEADING_BIT) - (DBL_MAX_EXP - 1);
    *power = (binade * 1233 + 20 * 4096) / 4096 - 20; /* floor(binade log10(2)) */
    *power += scale(mantissa, binade, FIGURES - 1 - *power).whole >= TEN_TO_17;
    const scaled n = scale(mantissa, binade, FIGURES - 1 - *power);
    const uint64_t rounded = round_to(n, 100, round_to(n, 10, round_to(n, 1, 0)));
    DG_ASSERT(rounded >= TEN_TO_17 / 10 && rounded <= TEN_TO_17);
    *power += rounded == TEN_TO_17;
    return rounded < TEN_TO_17 ? rounded : rounded / 10;
}

static inline void write_eight(uint32_t number, char *text)
{
    const uint32_t high = number / 10000, low = number % 10000;
    memcpy(text, PAIRS + 2 * (high / 100), 2);
    memcpy(text + 2, PAIRS + 2 * (high % 100), 2);
    memcpy(text + 4, PAIRS + 2 * (low / 100), 2);
    memcpy(text + 6, PAIRS + 2 * (low % 100), 2);
}

/* As "%g" lays them out. Those ahead of the point move left, to make room for it. */
static void lay_out(uint64_t rounded, int power, char *text)
{
    const bool has_exponent = power < -4;
    const int zeros = power < 0 && !has_exponent ? -power : 0, point = power < 0 ? 1 : power + 1;
    const uint32_t high = (uint32_t)(rounded / TEN_TO_8);
    char *figures = text + 1 + zeros, *end = figures + FIGURES;
    memset(text, '0', sizeof "0.000");
    figures[0] = (char)('0' + high / TEN_TO_8);
    write_eight(high % TEN_TO_8, figures + 1);
    write_eight((uint32_t)(rounded % TEN_TO_8), figures + 9);
    char moved = '.';
    for (int i = point; i >= 0; i--) {
        const char displaced = text[i];
        text[i] = moved;
        moved = displaced;
    }
    while (end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    *end = '\0';
    if (has_exponent)
        memcpy(end, (char[]){'e', '-', PAIRS[-2 * power], PAIRS[1 - 2 * power], '\0'}, 5);
}
#endif

dg_digits dg_exact(double value)
{
    dg_digits digits = {"0"};
    if (value == 0)
        return digits;
#ifdef __SIZEOF_INT128__
    if (fabs(value) >= 0x1p-36 && fabs(value) < 0x1p46) {
        int power;
        const uint64_t rounded = round_to_figures(fabs(value), &power);
        digits.text[0] = '-';
        lay_out(rounded, power, digits.text + (value < 0));
        return digits;
    }
#endif
    const dg_locale outer = dg_locale_enter();
    for (int precision = 15; precision <= FIGURES; precision++) {
        snprintf(digits.text, sizeof digits.text, "%.*g", precision, value);
        if (strtod(digits.text, NULL) == value)
            break;
    }
    dg_locale_leave(outer);
    return digits;
}
