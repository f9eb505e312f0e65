#include "base/units.h"

#include <stdlib.h>
#include <strings.h>

#include "base/geometry.h"

#define POUND 0.45359237
#define POUND_FORCE (POUND * 9.80665)
#define FOOT 0.3048
#define INCH 0.0254
#define GALLON (231 * INCH * INCH * INCH) /* of the US */
#define MAX_NESTING 4
#define MAX_POWER 9

/* clang-format off */
#define NUMBER   {0}
#define MASS     {1}
#define LENGTH   {0, 1}
#define VOLUME   {0, 3}
#define FLOW     {0, 3, -1}
#define TIME     {0, 0, 1}
#define RATE     {0, 0, -1}
#define ANGLE    {0, 0, 0, 1}
#define SPEED    {0, 1, -1}
#define SPIN     {0, 0, -1, 1}
#define FORCE    {1, 1, -2}
#define IMPULSE  {1, 1, -1}
#define INERTIA  {1, 2}
#define TORQUE   {1, 2, -2}
#define POWER    {1, 2, -3}
#define PRESSURE {1, -1, -2}
#define CURRENT  {0, 0, 0, 0, 1}
#define VOLTAGE  {1, 2, -3, 0, -1}
#define OHMS     {1, 2, -3, 0, -2}

static const struct symbol {
    const char *name;
    dg_unit unit;
} SYMBOLS[] = {
    {"1", {1, NUMBER}}, {"%", {0.01, NUMBER}},
    {"kg", {1, MASS}}, {"g", {1e-3, MASS}}, {"t", {1e3, MASS}}, {"lb", {POUND, MASS}},
    {"oz", {POUND / 16, MASS}}, {"slug", {POUND_FORCE / FOOT, MASS}},
    {"m", {1, LENGTH}}, {"mm", {1e-3, LENGTH}}, {"cm", {1e-2, LENGTH}}, {"km", {1e3, LENGTH}},
    {"in", {INCH, LENGTH}}, {"ft", {FOOT, LENGTH}}, {"mi", {5280 * FOOT, LENGTH}},
    {"dm", {0.1, LENGTH}}, {"yd", {3 * FOOT, LENGTH}}, {"µm", {1e-6, LENGTH}},
    {"L", {1e-3, VOLUME}}, {"mL", {1e-6, VOLUME}}, {"gal", {GALLON, VOLUME}},
    {"lpm", {1e-3 / 60, FLOW}}, {"gpm", {GALLON / 60, FLOW}},
    {"s", {1, TIME}}, {"ms", {1e-3, TIME}}, {"min", {60, TIME}}, {"h", {3600, TIME}},
    {"µs", {1e-6, TIME}}, {"ns", {1e-9, TIME}}, {"Hz", {1, RATE}}, {"kHz", {1e3, RATE}},
    {"rad", {1, ANGLE}}, {"deg", {DG_PI / 180, ANGLE}}, {"°", {DG_PI / 180, ANGLE}},
    {"rev", {2 * DG_PI, ANGLE}}, {"mrad", {1e-3, ANGLE}},
    {"mph", {5280 * FOOT / 3600, SPEED}}, {"kph", {1 / 3.6, SPEED}},
    {"kmh", {1 / 3.6, SPEED}}, {"mps", {1, SPEED}}, {"knot", {1852.0 / 3600, SPEED}},
    {"gn", {9.80665, {0, 1, -2}}},
    {"rpm", {DG_RPM, SPIN}}, {"RPM", {DG_RPM, SPIN}}, {"krpm", {1e3 * DG_RPM, SPIN}},
    {"N", {1, FORCE}}, {"kN", {1e3, FORCE}}, {"MN", {1e6, FORCE}}, {"lbf", {POUND_FORCE, FORCE}},
    {"daN", {10, FORCE}}, {"kgf", {9.80665, FORCE}}, {"mN", {1e-3, FORCE}},
    {"ozf", {POUND_FORCE / 16, FORCE}}, {"kip", {1e3 * POUND_FORCE, FORCE}},
    {"kgm2", {1, INERTIA}}, {"kgm²", {1, INERTIA}}, {"kgm^2", {1, INERTIA}},
    {"Ns", {1, IMPULSE}}, {"kNs", {1e3, IMPULSE}},
    {"Nm", {1, TORQUE}}, {"kNm", {1e3, TORQUE}}, {"mNm", {1e-3, TORQUE}},
    {"lb-ft", {POUND_FORCE * FOOT, TORQUE}}, {"ft-lb", {POUND_FORCE * FOOT, TORQUE}},
    {"J", {1, TORQUE}}, {"kJ", {1e3, TORQUE}}, {"MJ", {1e6, TORQUE}},
    {"Wh", {3600, TORQUE}}, {"kWh", {3.6e6, TORQUE}},
    {"W", {1, POWER}}, {"kW", {1e3, POWER}}, {"MW", {1e6, POWER}}, {"mW", {1e-3, POWER}},
    {"hp", {550 * POUND_FORCE * FOOT, POWER}}, {"PS", {75 * 9.80665, POWER}},
    {"Pa", {1, PRESSURE}}, {"kPa", {1e3, PRESSURE}}, {"MPa", {1e6, PRESSURE}},
    {"hPa", {100, PRESSURE}}, {"GPa", {1e9, PRESSURE}}, {"mbar", {100, PRESSURE}},
    {"bar", {1e5, PRESSURE}}, {"psi", {POUND_FORCE / (INCH * INCH), PRESSURE}},
    {"A", {1, CURRENT}}, {"mA", {1e-3, CURRENT}},
    {"V", {1, VOLTAGE}}, {"mV", {1e-3, VOLTAGE}}, {"kV", {1e3, VOLTAGE}},
    {"Ω", {1, OHMS}}, {"mΩ", {1e-3, OHMS}},
};
/* clang-format on */

static bool take(const char **text, const char *token)
{
    const bool found = dg_starts_with(*text, token);
    *text += found ? strlen(token) : 0;
    return found;
}

static bool read_symbol(const char **text, dg_unit *unit)
{
    size_t longest = 0;
    for (size_t i = 0; i < DG_COUNT(SYMBOLS); i++) {
        const size_t length = *SYMBOLS[i].name == **text ? strlen(SYMBOLS[i].name) : 0;
        if (length > longest && dg_starts_with(*text, SYMBOLS[i].name) &&
            !dg_is_letter((*text)[length])) {
            longest = length;
            *unit = SYMBOLS[i].unit;
        }
    }
    *text += longest;
    return longest > 0;
}

int dg_unit_power(const char **text)
{
    if (take(text, "²"))
        return 2;
    if (take(text, "³"))
        return 3;
    if (!take(text, "^") && (**text < '2' || **text > '9'))
        return 1;
    char *end = NULL;
    const long power = strtol(*text, &end, 10);
    *text = end;
    return power >= -MAX_POWER && power <= MAX_POWER ? (int)power : 0;
}

bool dg_unit_multiply(dg_unit *product, dg_unit factor, int power)
{
    for (int i = 0; i < abs(power); i++)
        product->scale = power > 0 ? product->scale * factor.scale : product->scale / factor.scale;
    bool modest = power != 0 && isnormal(product->scale);
    for (int i = 0; i < DG_DIMENSIONS; i++) {
        product->power[i] += power * factor.power[i];
        modest = modest && abs(product->power[i]) <= MAX_POWER;
    }
    return modest;
}

/* Factors joined by '*', '/', '·', '-' or a space, from left to right. */
static bool read_product(const char **text, dg_unit *unit, int depth)
{
    *unit = (dg_unit){.scale = 1};
    for (int sign = 1;;) {
        dg_unit factor;
        *text = dg_skip_space(*text);
        const bool read =
            take(text, "(")
                ? depth < MAX_NESTING && read_product(text, &factor, depth + 1) && take(text, ")")
                : read_symbol(text, &factor);
        if (!read || !dg_unit_multiply(unit, factor, sign * dg_unit_power(text)))
            return false;
        *text = dg_skip_space(*text);
        if (!**text || **text == ')')
            return true;
        sign = take(text, "/") ? -1 : 1;
        if (sign > 0 && !take(text, "*") && !take(text, "·") && !take(text, "-") &&
            !dg_is_letter(**text))
            return false;
    }
}

bool dg_unit_parse(const char *text, dg_unit *unit, dg_hint *hint)
{
    *unit = (dg_unit){.scale = 1};
    const char *rest = dg_skip_space(text);
    if (!*rest || (read_product(&rest, unit, 0) && !*rest))
        return true;
    if (hint) {
        *hint = (dg_hint){.word = text};
        for (size_t i = 1; i < DG_COUNT(SYMBOLS); i++)
            dg_hint_offer(hint, SYMBOLS[i].name);
        hint->listed = 0; /* too many to be of help */
    }
    return false;
}

/* "mw" could be a milliwatt or a megawatt, and so is neither. */
bool dg_unit_in_any_case(const char *symbol, dg_unit *unit)
{
    size_t found = 0;
    for (size_t i = 0; i < DG_COUNT(SYMBOLS); i++) {
        if (strcasecmp(symbol, SYMBOLS[i].name) != 0)
            continue;
        found += !found || unit->scale != SYMBOLS[i].unit.scale;
        *unit = SYMBOLS[i].unit;
        if (dg_same(symbol, SYMBOLS[i].name))
            return true;
    }
    return found == 1;
}

bool dg_same_dimension(dg_unit a, dg_unit b)
{
    return memcmp(a.power, b.power, sizeof a.power) == 0;
}
