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

/* Rounds a magnitude from 2^-36 to 2^46 to the fewest of 15, 16 and 17 figures that read back as
 * it. Returns those padded to 17, and stores the power of ten of the first.
 *
 * For m 2^e, and k that gives it 17 or 18 figures, m 2^e 10^k = m 5^k / 2^shift. The numerator is
 * exact in 128 bits, and that of the next double is greater by 5^k. */
static uint64_t round_to_figures(double magnitude, int *power)
{
    const uint64_t leading = 1ULL << (DBL_MANT_DIG - 1);
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    const int binade = (int)(bits / leading) - (DBL_MAX_EXP - 1);
    *power = (binade * 1233 + 20 * 4096) / 4096 - 20; /* floor(binade log10(2)) */
    const int k = FIGURES - 1 - *power, shift = DBL_MANT_DIG - 1 - binade - k;
    DG_ASSERT(k >= 0 && k < (int)(sizeof POWERS_OF_FIVE / sizeof(uint64_t)));
    DG_ASSERT(shift > 0 && shift < 64);
    const uint64_t gap = POWERS_OF_FIVE[k], gap_below = bits % leading ? gap : gap / 2;
    const __uint128_t exact = (__uint128_t)(bits % leading + leading) * gap;
    const uint64_t whole = (uint64_t)(exact >> (shift & 63)), one = 1ULL << shift;
    const uint64_t last = whole < TEN_TO_17 ? 1 : 10; /* the place of the 17th figure */

    uint64_t rounded, place = 100 * last;
    for (;; place /= 10) {
        const __uint128_t down = (__uint128_t)(whole % place) * one + ((uint64_t)exact & (one - 1));
        const __uint128_t up = (__uint128_t)place * one - down;
        const bool rises = up < down || (up == down && whole / place % 2);
        rounded = (whole / place + rises) * place;
        if (place == last || (rises ? up <= gap / 2 : down <= gap_below / 2))
            break;
    }
    *power += rounded >= TEN_TO_17;
    return rounded < TEN_TO_17 ? rounded : rounded / 10;
}

/* As "%g" lays them out. Whole blocks are copied, and the text is then cut short. */
static void lay_out(uint64_t rounded, int power, char *text)
{
    char figures[2 * FIGURES] = "";
    for (int i = FIGURES - 2; i > 0; i -= 2, rounded /= 100)
        memcpy(figures + i, PAIRS + 2 * (rounded % 100), 2);
    figures[0] = (char)('0' + rounded);
    int count = FIGURES;
    while (figures[count - 1] == '0')
        count--;
    if (power < 0 && power >= -4) {
        memcpy(text, "0.000", sizeof "0.000");
        memcpy(text + 1 - power, figures, FIGURES);
        text[1 - power + count] = '\0';
        return;
    }
    const int point = power < 0 ? 1 : power + 1, length = count > point ? count + 1 : point;
    memcpy(text, figures, FIGURES);
    memcpy(text + point + 1, figures + point, FIGURES - 1);
    text[point] = '.';
    text[length] = '\0';
    if (power < 0)
        memcpy(text + length, (char[]){'e', '-', PAIRS[-2 * power], PAIRS[1 - 2 * power], 0}, 5);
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
