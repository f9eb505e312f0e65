/* A label is cut into phrases, and each goes to the part of the map whose quantity it names, or
 * whose unit it has. Where that could be several, the label's place decides. */
#include "formats/table/labels.h"

#include <strings.h>

#define MAX_LABELS 400 /* that are read */
#define MAX_LABEL 200  /* bytes of each */
#define OPENINGS "([{<"
#define CLOSINGS ")]}>"
#define JOINING_WORDS "vs vs. versus against over by and for with über"

#define REFUSE(l, line, format, ...)                                                         \
    DG_FAIL((l)->table->reader->errors, ((dg_where){(l)->table->path, line}), "%s: " format, \
            (l)->what, __VA_ARGS__)

typedef struct meaning {
    dg_chart_part part; /* DG_CHART_CORNER for none */
    double scale;       /* 0 if it states no unit */
    bool misfits;
} meaning;

static bool is_unit_of_any(const dg_map_labels *l, const char *text, size_t length)
{
    bool found = false;
    for (int part = 0; part < DG_CHART_CORNER; part++)
        found |= dg_loose_unit(text, length, l->units[part], &(double){1});
    return found;
}

/* The one in "rpm/throttle" does, but not the one in "rad/s". */
static bool slash_divides(const dg_map_labels *l, const char *text, const char *slash)
{
    const char *start = slash;
    while (start > text && !strchr(" _/", start[-1]))
        start--;
    const size_t length = (size_t)(slash + 1 - start) + strcspn(slash + 1, " _/");
    return start == slash ||
           (!is_unit_of_any(l, start, length) && dg_other_unit(start, length) != DG_MISFITS) ||
           (is_unit_of_any(l, start, (size_t)(slash - start)) &&
            is_unit_of_any(l, slash + 1, strcspn(slash + 1, " _/")));
}

static dg_words phrases_of(const dg_map_labels *l, const char *label)
{
    dg_pool *pool = l->table->reader->pool;
    char *text = dg_copy_part(pool, label, strnlen(label, MAX_LABEL));
    int depth = 0;
    for (char *c = text; *c; c++) {
        depth += (strchr(OPENINGS, *c) != NULL) - (depth > 0 && strchr(CLOSINGS, *c));
        const size_t word = *c == ' ' ? strcspn(c + 1, " ") : 0;
        if (!depth && word && dg_is_among(dg_copy_part(pool, c + 1, word), JOINING_WORDS))
            memset(c, '\\', word + 1);
        else if (!depth && (strchr(",;|", *c) || (*c == '/' && slash_divides(l, text, c))))
            *c = '\\';
    }
    return dg_split(pool, text, "\\");
}

/* Prose has a unit only in brackets or as its last words, and not that of a number: "205 kW". */
static dg_verdict unit_in_title(const char *phrase, dg_unit wanted, double *scale)
{
    if (strpbrk(phrase, OPENINGS))
        return dg_heading_unit(phrase, wanted, scale);
    dg_verdict verdict = DG_SILENT;
    for (const char *word = phrase; *word; word += strspn(word, " _:=")) {
        const size_t length = strlen(word);
        const bool is_told = word - phrase > 3 && strncasecmp(word - 4, " in ", 4) == 0;
        if ((length > 1 || is_told || *word == '%') && !dg_starts_with(word, "in ") &&
            dg_loose_unit(word, length, wanted, scale))
            return word - phrase > 1 && dg_is_digit(word[-2]) ? DG_SILENT : DG_FITS;
        verdict = is_told ? dg_other_unit(word, length) : verdict;
        word += strcspn(word, " _:=");
    }
    return verdict;
}

static bool is_a_share(const dg_map_labels *l, dg_chart_part part)
{
    return dg_same_dimension(l->units[part], (dg_unit){0});
}

static meaning meaning_of(const dg_map_labels *l, const char *phrase, dg_chart_part place)
{
    const dg_chart_part order[] = {place, DG_CHART_VALUE, DG_CHART_X, DG_CHART_Y};
    meaning found = {DG_CHART_CORNER, 0, false};
    for (size_t i = 0; i < DG_COUNT(order); i++) {
        const dg_unit unit = l->units[order[i]];
        double scale = 1;
        const dg_verdict verdict = place == DG_CHART_VALUE ? unit_in_title(phrase, unit, &scale)
                                                           : dg_heading_unit(phrase, unit, &scale);
        if (verdict == DG_FITS)
            return (meaning){order[i], scale, false};
        found.misfits |=
            verdict == DG_MISFITS || (verdict == DG_UNKNOWN && place != DG_CHART_VALUE);
        if (found.part == DG_CHART_CORNER &&
            dg_heading_naming(l->table->reader->pool, phrase, unit) == DG_NAMED)
            found.part = order[i];
    }
    if (place != DG_CHART_VALUE && dg_is_among(phrase, "throttle pedal")) {
        found.misfits = !is_a_share(l, DG_CHART_X) && !is_a_share(l, DG_CHART_Y);
        found.part = is_a_share(l, DG_CHART_X) == is_a_share(l, DG_CHART_Y) ? DG_CHART_CORNER
                     : is_a_share(l, DG_CHART_X)                            ? DG_CHART_X
                                                                            : DG_CHART_Y;
    }
    return found;
}

static void note_axis(dg_map_labels *l, dg_chart_part part, dg_chart_part place, int line)
{
    if ((part != DG_CHART_X && part != DG_CHART_Y) || place == DG_CHART_VALUE)
        return;
    *(part == place ? &l->straight : &l->swapped) = true;
    l->line = line;
}

void dg_note_axis_unit(dg_map_labels *l, const char *unit, dg_chart_part place, int line)
{
    if (*unit && l->count++ < MAX_LABELS)
        note_axis(l, meaning_of(l, unit, place).part, place, line);
}

static bool take_unit(dg_map_labels *l, const char *phrase, meaning m, int line)
{
    if (m.misfits && !l->misfit) {
        l->misfit = phrase;
        l->misfit_line = line;
    }
    if (m.scale == 0)
        return true;
    const double earlier = l->scales[m.part];
    l->scales[m.part] = m.scale;
    return earlier == 0 || earlier == m.scale ||
           REFUSE(l, line, "the unit in '%s' differs from one that is given before it", phrase);
}

/* A corner names the rows and then the columns. If it names only y, that may be either. */
bool dg_read_label(dg_map_labels *l, const char *text, dg_chart_part place, int line)
{
    if (!*text || l->count++ >= MAX_LABELS)
        return true;
    const dg_words phrases = phrases_of(l, text);
    const bool is_corner = place == DG_CHART_CORNER;
    dg_chart_part first = DG_CHART_CORNER;
    for (size_t i = 0; i < phrases.count; i++) {
        const dg_chart_part own = !is_corner ? place : i ? DG_CHART_Y : DG_CHART_X;
        const meaning m = meaning_of(l, phrases.items[i], own);
        if (!take_unit(l, phrases.items[i], m, line) ||
            (m.misfits && place != DG_CHART_VALUE &&
             !REFUSE(l, line, "the heading '%s' fits neither this map's axes nor its values",
                     text)))
            return false;
        if (is_corner && phrases.count == 1 && m.part == DG_CHART_Y) {
            l->doubt = phrases.items[i];
            l->line = line;
        } else if (m.part != first) {
            note_axis(l, m.part, own, line);
        }
        first = i ? first : m.part;
    }
    return true;
}

/* A share, such as a throttle, has limits by which its owner can tell a map that is swapped. */
bool dg_labels_agree(const dg_map_labels *l)
{
    if (l->misfit && l->scales[DG_CHART_VALUE] == 0)
        return REFUSE(l, l->misfit_line, "'%s' fits neither this map's axes nor its values",
                      l->misfit);
    if (l->straight ? l->swapped : !l->swapped && l->doubt && !is_a_share(l, DG_CHART_Y))
        return REFUSE(l, l->line, "%s",
                      "cannot tell which axis is which; name both in the corner, the first "
                      "column's and then the first row's, as in 'rpm \\ torque'");
    return true;
}
