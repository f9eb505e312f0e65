/* ArcInfo's older .prj: lines of a key and a value, and then a projection's parameters, one to a
 * line. PROJ does not read this form, so it is put in PROJ's own. */
#include <strings.h>

#include "base/number.h"
#include "formats/terrain/georeference.h"

/* With PROJ's names for the parameters, in their order. The rest are true to scale. */
static const char *const PROJECTIONS[][3] = {
    {"albers", "aea", "lat_1 lat_2 lon_0 lat_0 x_0 y_0"},
    {"lambert", "lcc", "lat_1 lat_2 lon_0 lat_0 x_0 y_0"},
    {"transverse", "tmerc", "k_0 lon_0 lat_0 x_0 y_0"},
    {"mercator", "merc", "lon_0 lat_ts x_0 y_0"},
    {"utm"},
    {"stateplane"},
    {"greatbritain_grid"},
    {"newzealand_grid"},
};

static bool is_word(const char *text, const char *word)
{
    return strcasecmp(text, word) == 0;
}

/* "" if it is absent. */
static const char *value_of(const dg_words *words, const char *key)
{
    for (size_t i = 0; i + 1 < words->count; i++)
        if (is_word(words->items[i], key))
            return words->items[i + 1];
    return "";
}

/* ArcInfo's foot is the US survey foot, and a number says how many units make a metre. */
static bool read_length(const char *name, double *metres)
{
    double count = 0;
    if (is_word(name, "feet"))
        *metres = DG_SURVEY_FOOT;
    else if (dg_parse_number(name, &count) && count > 0)
        *metres = 1 / count;
    else
        return !*name || is_word(name, "no") || dg_length_named(name, metres);
    return true;
}

/* A number, or degrees, minutes and seconds, before any remark. False if the line has none. */
static bool read_parameter(dg_pool *pool, const char *line, double *value)
{
    const dg_words parts = dg_split(pool, dg_copy_part(pool, line, strcspn(line, "/")), DG_SPACE);
    double part = 0, share = 1;
    *value = 0;
    DG_EACH (const char *, word, parts) {
        if (!dg_parse_number(*word, &part))
            return false;
        *value += copysign(part * share, *parts.items[0] == '-' ? -1 : 1);
        share /= 60;
    }
    return parts.count > 0;
}

/* A false origin is in metres, and a shift in the map's unit. The scale hardly depends on the
 * ellipsoid. */
static bool read_projection(const dg_terrain_reader *r, const char *text, const dg_words *words,
                            const char *const *projection, dg_georeference *g)
{
    dg_pool *pool = r->reader->pool;
    const dg_words lines = dg_split(pool, text, "\r\n"), names = dg_split(pool, projection[2], " ");
    const char *system = dg_format(pool, "+proj=%s +ellps=WGS84 +type=crs +to_meter=%s",
                                   projection[1], dg_exact(g->unit).text);
    size_t count = 0;
    for (size_t i = 0; i < lines.count && count < names.count; i++) {
        double value, shift = 0;
        if (!read_parameter(pool, lines.items[i], &value))
            continue;
        const char *name = names.items[count++];
        if (*name == 'x' || *name == 'y')
            dg_parse_number(value_of(words, *name == 'x' ? "xshift" : "yshift"), &shift);
        system = dg_format(pool, "%s +%s=%s", system, name, dg_exact(value + shift * g->unit).text);
    }
    return count == names.count && dg_crs_from_text(pool, dg_proj_open(r), system, g);
}

bool dg_crs_from_arc_info(const dg_terrain_reader *r, const char *text, dg_georeference *g)
{
    const dg_words words = dg_split(r->reader->pool, text, DG_SPACE);
    const char *name = value_of(&words, "projection"), *units = value_of(&words, "units");
    if (!read_length(value_of(&words, "zunits"), &g->height_unit))
        return false;
    if (is_word(name, "unknown"))
        return read_length(units, &g->unit);
    g->in_degrees = is_word(name, "geographic");
    g->unit = g->in_degrees && is_word(units, "ds") ? 1.0 / 3600 : 1;
    if (g->in_degrees)
        return !*units || is_word(units, "dd") || is_word(units, "ds");
    for (size_t i = 0; i < DG_COUNT(PROJECTIONS); i++)
        if (is_word(name, PROJECTIONS[i][0]))
            return read_length(units, &g->unit) &&
                   (!PROJECTIONS[i][1] || read_projection(r, text, &words, PROJECTIONS[i], g));
    return false;
}
