/* Writes numbers exactly. A log is mostly this, and printf with strtod is many times slower. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/assert.h"
#include "base/bytes.h"
#include "base/number.h"
#include "drivegraph.h"

#define FIGURES 17
#define POINT 59 /* binary places of a gap */
#define LEADING_BIT (1ULL << (DBL_MANT_DIG - 1))
#define TEN_TO_8 100000000U
#define TEN_TO_17 100000000000000000ULL

#ifdef __SIZEOF_INT128__
#define FOUR_POWERS(first) (first), 5 * (first), 25 * (first), 125 * (first)

static const uint64_t POWERS_OF_FIVE[] = {FOUR_POWERS(1ULL),
                                          FOUR_POWERS(625ULL),
                                          FOUR_POWERS(390625ULL),
                                          FOUR_POWERS(244140625ULL),
                                          FOUR_POWERS(152587890625ULL),
                                          FOUR_POWERS(95367431640625ULL),
                                          FOUR_POWERS(59604644775390625ULL)};

/* The gap from m 2^e 10^k to the next double is 5^k 2^(e+k). For 17 figures that is below 23, so it
 * is exact with POINT binary places, and so is m times it. */
static inline uint64_t gap_of(int binade, int power)
{
    const int k = FIGURES - 1 - power, shift = POINT + binade - (DBL_MANT_DIG - 1) + k;
    DG_ASSERT(k >= 0 && k < (int)(sizeof POWERS_OF_FIVE / sizeof(uint64_t)));
    DG_ASSERT(shift >= 0 && shift < 64);
    return POWERS_OF_FIVE[k] << shift;
}

/* Rounds a magnitude from 2^-33 to 2^46 to the fewest of 15, 16 and 17 figures that read back as
 * it, with ties to even. Returns those padded to 17, and stores the power of ten of the first. */
static uint64_t round_to_figures(uint64_t mantissa, int binade, int *power)
{
    *power = binade * 1233 >> 12; /* floor(binade log10(2)) */
    uint64_t gap = gap_of(binade, *power);
    __uint128_t exact = (__uint128_t)(mantissa << (64 - POINT)) * gap;
    if (exact >> 64 >= TEN_TO_17) {
        gap = gap_of(binade, ++*power);
        exact = (__uint128_t)(mantissa << (64 - POINT)) * gap;
    }
    /* All that is within half a gap reads back. */
    const uint64_t whole = (uint64_t)(exact >> 64), rest = (uint64_t)exact >> (64 - POINT);
    const uint64_t least = whole - (uint64_t)((int64_t)(gap / 2 - rest) >> POINT);
    const uint64_t most = whole + ((rest + gap / 2) >> POINT);

    const uint64_t ones = whole + ((rest + whole % 2 + (1ULL << (POINT - 1)) - 1) >> POINT);
    const uint64_t tens = (whole + 4 + (rest || whole / 10 % 2)) / 10 * 10;
    const uint64_t hundreds = most / 100 * 100; /* at most one is within reach */
    const uint64_t rounded = hundreds >= least              ? hundreds
                             : tens - least <= most - least ? tens
                                                            : ones;
    DG_ASSERT(rounded >= TEN_TO_17 / 10 && rounded <= TEN_TO_17);
    if (rounded < TEN_TO_17)
        return rounded;
    ++*power;
    return TEN_TO_17 / 10;
}

typedef uint16_t shorts __attribute__((vector_size(16)));
typedef uint64_t words __attribute__((vector_size(16)));

/* n / 10^4 in the low half of a word and n % 10^4 in the high, for n below 10^8. */
#define IN_FOURS(n) (((n) << 32) - ((n)*109951163 >> 40) * ((10000ULL << 32) - 1))
#define TOP_BYTE(word) ((63 ^ __builtin_clzll(word)) >> 3)

/* Writes all 17, and returns how many are left without the zeros at their end. Behind the first,
 * two words hold eight each, and are halved until each byte has one, the first in the lowest. */
static inline int write_figures(uint64_t rounded, char *text)
{
    const uint64_t high = rounded / TEN_TO_8, first = (uint32_t)high / TEN_TO_8;
    const words eights = {high - first * TEN_TO_8, rounded % TEN_TO_8};
    const shorts fours = (shorts)(words){IN_FOURS(eights[0]), IN_FOURS(eights[1])};
    const shorts twos = fours / 100 | (shorts)((words)(fours % 100) << 16);
    const words ones = (words)(twos / 10 | twos % 10 << 8), shown = ones | 0x3030303030303030;
    text[0] = (char)('0' + first);
    memcpy(text + 1, &(words){dg_little_endian(shown[0]), dg_little_endian(shown[1])}, 16);
    return eights[1] ? 10 + TOP_BYTE(ones[1]) : eights[0] ? 2 + TOP_BYTE(ones[0]) : 1;
}

/* As "%g" lays them out. Those behind the point move right, to make room for it. */
static void lay_out(uint64_t rounded, int power, char *text)
{
    if (power < 0 && power >= -4) {
        memcpy(text, "0.00000", 8);
        text += 1 - power;
        text[write_figures(rounded, text)] = '\0';
        return;
    }
    const int count = write_figures(rounded, text), point = power < 0 ? 1 : power + 1;
    char *end = text + (count > point ? count + 1 : point);
    memmove(text + point + 1, text + point, FIGURES - 1);
    text[point] = '.';
    *end = '\0';
    if (power < 0)
        memcpy(end, (char[]){'e', '-', (char)('0' - power / 10), (char)('0' - power % 10), 0}, 5);
}
#endif

__attribute__((noinline)) static dg_status print_and_compare(double value, char *text)
{
    const dg_locale outer = dg_locale_enter();
    for (int precision = 15; precision <= FIGURES; precision++) {
        snprintf(text, DG_NUMBER_SIZE, "%.*g", precision, value);
        if (strtod(text, NULL) == value)
            break;
    }
    dg_locale_leave(outer);
    return DG_OK;
}

dg_status dg_number_text(double value, char text[DG_NUMBER_SIZE])
{
    if (!text)
        return DG_MISUSE;
#ifdef __SIZEOF_INT128__
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int binade = (int)(bits << 1 >> DBL_MANT_DIG) - (DBL_MAX_EXP - 1);
    /* Below a power of two the gap is narrower, which matters only if it has over 15 figures. */
    if (binade >= -33 && binade < 46 && (binade >= -21 || bits % LEADING_BIT)) {
        int power;
        const uint64_t rounded = round_to_figures(bits % LEADING_BIT + LEADING_BIT, binade, &power);
        text[0] = '-';
        lay_out(rounded, power, text + (bits >> 63));
        return DG_OK;
    }
#endif
    if (value != 0)
        return print_and_compare(value, text);
    memcpy(text, "0", 2);
    return DG_OK;
}

dg_digits dg_exact(double value)
{
    dg_digits digits = {0};
    _Static_assert(sizeof digits.text == DG_NUMBER_SIZE, "it has room for them");
    dg_number_text(value, digits.text);
    return digits;
}
