#include "base/quantities.h"

#define MAX_HEADING 200 /* bytes that are looked at */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A word rules a column out for the other quantities, so none here has a second meaning. A symbol
 * may have any, and rules nothing out. */
static const struct {
    const char *unit;
    const char *const *words, *const *symbols;
} QUANTITIES[] = {
    {"s", WORDS("time", "timestamp", "zeit", "temps"), WORDS("t", "T")},
    {"m", WORDS("distance", "travel", "displacement", "deflection", "weg"), WORDS("z")},
    {"m/s", WORDS("speed", "velocity", "geschwindigkeit", "vitesse"), WORDS("v", "V", "vx")},
    {"m/s^2", WORDS("acceleration"), WORDS("ax")},
    {"rad", WORDS("angle", "toe", "latitude", "longitude", "lon"), WORDS("delta")},
    {"rpm", WORDS("speed", "velocity", "rpm", "drehzahl", "vitesse"), WORDS("n", "N", "omega")},
    {"N", WORDS("force", "kraft"), WORDS("F")},
    {"N*m", WORDS("torque", "moment", "drehmoment", "couple"), WORDS("M", "Md", "T", "Tq", "TQ")},
    {"W", WORDS("power", "horsepower", "hp", "bhp", "leistung", "puissance"), WORDS("P")},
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
        if (dg_word_index(QUANTITIES[i].words, word) >= 0)
            verdict = measures(i, wanted) ? DG_FITS : DG_MISFITS;
    return verdict;
}

bool dg_names_quantity(dg_pool *pool, const char *heading, dg_unit wanted)
{
    const char *name = dg_trimmed(pool, heading, strcspn(heading, "([{<"));
    const dg_words words = dg_heading_words(pool, name);
    for (size_t i = 0; i < DG_COUNT(QUANTITIES); i++)
        if (dg_word_index(QUANTITIES[i].symbols, name) >= 0 && measures(i, wanted))
            return true;
    return words.count == 1 && dg_word_quantity(words.items[0], wanted) == DG_FITS;
}

bool dg_names_counter(dg_pool *pool, const char *heading)
{
    const char *const *counters = WORDS("index", "idx", "i", "id", "row", "line", "no", "nr", "num",
                                        "number", "sample", "point", "step", "frame", "unnamed");
    const dg_words words = dg_heading_words(pool, heading);
    bool all = words.count > 0 || dg_same(heading, "#");
    DG_EACH (const char *, word, words)
        all &= dg_word_index(counters, *word) >= 0;
    return all;
}
