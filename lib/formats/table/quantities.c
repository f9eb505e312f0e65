/* What the words of a heading say that a column holds. */
#include "formats/table/headings.h"

#define MAX_HEADING 200 /* bytes that are looked at */
#define AIMS "target ref reference set setpoint cmd demand desired value soll"
#define SYMBOLS(...) ((const char *const[]){__VA_ARGS__, NULL}) /* their case counts */

/* A word rules a column out for the other quantities, so none here has a second meaning. A symbol
 * may have any, and rules nothing out. Nor does an epithet, which marks the usual one of its kind:
 * "vehicle speed", but not "wind speed". */
static const struct {
    const char *unit, *words, *const *symbols, *epithets;
} QUANTITIES[] = {
    {"s", "time timestamp elapsed zeit temps tempo tiempo", SYMBOLS("t", "T"), "total rel"},
    {"m", "distance dist odometer travel stroke displacement deflection weg", SYMBOLS("z"),
     "wheel"},
    {"m/s", "speed spd velocity vel geschwindigkeit vitesse velocidad",
     SYMBOLS("v", "V", "vx", "u"), "vehicle veh"},
    {"m/s^2", "acceleration accel", SYMBOLS("ax"), "vehicle veh"},
    {"rad", "angle toe latitude longitude", SYMBOLS("delta"), "steering"},
    {"rpm", "speed spd velocity vel vitesse rpm drehzahl giri", SYMBOLS("n", "N", "omega"),
     "engine motor"},
    {"N", "force kraft", SYMBOLS("F"), "load"},
    {"N*m", "torque trq tq wtq moment drehmoment couple coppia",
     SYMBOLS("M", "Md", "T", "par", "Par"), "engine motor max full load wot"},
    {"W", "power pwr horsepower hp bhp whp leistung puissance potenza potencia", SYMBOLS("P"),
     "engine motor max"},
};

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

dg_words dg_heading_words(dg_pool *pool, const char *heading)
{
    char spaced[2 * MAX_HEADING + 1], *out = spaced;
    for (size_t i = 0; heading[i] && i < MAX_HEADING; i++) {
        if (i && is_capital(heading[i]) && !is_capital(heading[i - 1]))
            *out++ = ' ';
        *out++ = (char)(dg_is_letter(heading[i]) ? heading[i] | ('a' - 'A') : ' ');
    }
    *out = '\0';
    return dg_split(pool, spaced, " ");
}

static bool measures(size_t quantity, dg_unit wanted)
{
    dg_unit unit;
    return dg_unit_parse(QUANTITIES[quantity].unit, &unit, NULL) && dg_same_dimension(unit, wanted);
}

dg_verdict dg_word_quantity(const char *word, dg_unit wanted)
{
    dg_verdict verdict = DG_SILENT;
    for (size_t i = 0; i < DG_COUNT(QUANTITIES) && verdict != DG_FITS; i++)
        if (dg_is_among(word, QUANTITIES[i].words))
            verdict = measures(i, wanted) ? DG_FITS : DG_MISFITS;
    return verdict;
}

/* The first quantity that has the word, which is what it means alone: "speed" is not a shaft's. */
static size_t first_meaning(const char *word)
{
    size_t i = 0;
    while (i < DG_COUNT(QUANTITIES) && !dg_is_among(word, QUANTITIES[i].words))
        i++;
    return i;
}

static dg_naming naming_of(dg_pool *pool, const char *name, size_t quantity)
{
    const char *start = dg_copy_part(pool, name, strcspn(name, " _"));
    const bool has_symbol = dg_word_index(QUANTITIES[quantity].symbols, start) >= 0;
    const dg_words words = dg_heading_words(pool, name + (has_symbol ? strlen(start) : 0));
    size_t own = has_symbol, borrowed = 0, epithets = 0, aimed = 0;
    DG_EACH (const char *, word, words) {
        dg_unit unit;
        if (dg_is_among(*word, QUANTITIES[quantity].words))
            ++*(first_meaning(*word) == quantity ? &own : &borrowed);
        else if (dg_is_among(*word, QUANTITIES[quantity].epithets))
            epithets++;
        else if (dg_is_among(*word, AIMS))
            aimed++;
        else if (dg_same(*word, "min") ||
                 !(dg_unit_in_any_case(*word, &unit) || dg_spells_unit(*word)))
            return has_symbol ? DG_HINTED : DG_UNNAMED;
    }
    return own || (borrowed && epithets) ? DG_NAMED
           : aimed                       ? DG_AIMED
           : epithets || borrowed        ? DG_HINTED
                                         : DG_UNNAMED;
}

const char *dg_without_unit(dg_pool *pool, const char *heading)
{
    return dg_trimmed(pool, heading, strcspn(heading, "([{<"));
}

dg_naming dg_heading_naming(dg_pool *pool, const char *heading, dg_unit wanted)
{
    for (size_t i = 0; i < DG_COUNT(QUANTITIES); i++)
        if (measures(i, wanted))
            return naming_of(pool, dg_without_unit(pool, heading), i);
    return DG_UNNAMED;
}

bool dg_names_any_quantity(dg_pool *pool, const char *heading)
{
    const char *name = dg_without_unit(pool, heading);
    const dg_words words = dg_heading_words(pool, name);
    bool found = false;
    for (size_t i = 0; i < DG_COUNT(QUANTITIES); i++)
        found |= dg_word_index(QUANTITIES[i].symbols, name) >= 0;
    DG_EACH (const char *, word, words)
        found |= first_meaning(*word) < DG_COUNT(QUANTITIES);
    return found;
}

bool dg_names_counter(dg_pool *pool, const char *heading)
{
    const char *counters = "index idx i id row line no nr num number sample point frame unnamed "
                           "seq count counter record";
    const dg_words words = dg_heading_words(pool, heading);
    bool all = words.count > 0 || dg_same(heading, "#");
    DG_EACH (const char *, word, words)
        all &= dg_is_among(*word, counters);
    return all;
}
