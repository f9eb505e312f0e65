/* The .prj beside a grid: well-known text, or ArcInfo's lines of a key and a value. */
#include <strings.h>

#include "base/number.h"
#include "terrain/georeference.h"

#define MAX_PRJ_SIZE 65536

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

/* PROJ does not read this form, so only projections that are made to be true to scale are taken. */
static bool read_arc_info(const dg_words *words, dg_georeference *g)
{
    static const char *const surveys[] = {"utm", "stateplane", "transverse", "lambert", "albers"};
    const char *projection = value_of(words, "projection"), *units = value_of(words, "units");
    bool is_true = false;
    for (size_t i = 0; i < DG_COUNT(surveys); i++)
        is_true |= is_word(projection, surveys[i]);
    g->in_degrees = is_word(projection, "geographic");
    g->unit = g->in_degrees && is_word(units, "ds") ? 1.0 / 3600 : 1;
    return (g->in_degrees ? !*units || is_word(units, "dd") || is_word(units, "ds")
                          : is_true && read_length(units, &g->unit)) &&
           read_length(value_of(words, "zunits"), &g->height_unit);
}

static bool read_text(const dg_terrain_reader *r, const char *text, dg_georeference *g)
{
    dg_pool *pool = r->reader->pool;
    const dg_words words = dg_split(pool, text, DG_SPACE);
    if (!words.count)
        return true;
    if (is_word(words.items[0], "projection"))
        return read_arc_info(&words, g);
    /* PROJ's own strings may name files to open, so of all but WKT only a code is passed on. */
    return strncasecmp(words.items[0], "EPSG:", strlen("EPSG:")) == 0
               ? dg_crs_from_text(pool, dg_proj_open(r), words.items[0], g)
               : dg_crs_from_wkt(pool, dg_proj_open(r), text, g);
}

bool dg_prj_read(const dg_terrain_reader *r, dg_georeference *g)
{
    const size_t raised = r->reader->errors->raised;
    dg_file file;
    if (!dg_file_load_sidecar(r->reader, r->file, ".prj", &file) &&
        !dg_file_load_sidecar(r->reader, r->file, ".PRJ", &file))
        return r->reader->errors->raised == raised;
    const char *text =
        file.size <= MAX_PRJ_SIZE ? dg_decode(r->reader->pool, file.bytes, file.size) : NULL;
    return (text && read_text(r, text, g)) || r->options.unit > 0 ||
           DG_FAIL(r->reader->errors, ((dg_where){file.path, 1}),
                   "this is no map's coordinate system that PROJ knows; mend it, or give the "
                   "grid's `unit` in the scene");
}
