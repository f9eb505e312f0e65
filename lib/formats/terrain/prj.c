/* The .prj beside a grid: well-known text, an EPSG code, PROJ's parameters, or ArcInfo's lines. */
#include <strings.h>

#include "formats/terrain/georeference.h"

#define MAX_PRJ_SIZE 65536
#define ARCGIS_UNKNOWN "{B286C06B-0879-11D2-AACA-00C04FA33C20}"

/* Some of PROJ's parameters name files to open, so only those that define a map are passed on.
 * Those that tie it to other datums do not bear on its scale. NULL if it has any other. */
static const char *plain_parameters(dg_pool *pool, const dg_words *words)
{
    static const char *const plain[] = {"proj",   "zone",     "south",  "lat_0", "lat_1", "lat_2",
                                        "lat_ts", "lon_0",    "lonc",   "alpha", "gamma", "no_uoff",
                                        "k",      "k_0",      "x_0",    "y_0",   "ellps", "datum",
                                        "a",      "b",        "R",      "rf",    "pm",    "axis",
                                        "units",  "to_meter", "vunits", NULL};
    static const char *const idle[] = {"towgs84", "nadgrids", "no_defs", "wktext", "type", NULL};
    const char *text = "+type=crs";
    if (words->count > DG_COUNT(plain))
        return NULL;
    DG_EACH (const char *, word, *words) {
        const char *own = *word + (**word == '+');
        const char *name = dg_copy_part(pool, own, strcspn(own, "="));
        if (dg_word_index(plain, name) >= 0 && !strpbrk(own, ";\"+"))
            text = dg_format(pool, "%s +%s", text, own);
        else if (dg_word_index(idle, name) < 0)
            return NULL;
    }
    return text;
}

static bool read_text(const dg_terrain_reader *r, const char *text, dg_georeference *g)
{
    dg_pool *pool = r->reader->pool;
    const dg_words words = dg_split(pool, text, DG_SPACE);
    const char *first = words.count ? words.items[0] : ARCGIS_UNKNOWN;
    if (dg_same(first, ARCGIS_UNKNOWN))
        return true;
    if (strcasecmp(first, "projection") == 0)
        return dg_crs_from_arc_info(r, text, g);
    if (*first != '+' && strncasecmp(first, "EPSG:", strlen("EPSG:")) != 0)
        return dg_crs_from_wkt(pool, dg_proj_open(r), text, g);
    const char *system = *first == '+' ? plain_parameters(pool, &words) : first;
    return system && dg_crs_from_text(pool, dg_proj_open(r), system, g);
}

bool dg_prj_read(const dg_terrain_reader *r, dg_georeference *g)
{
    const size_t raised = r->reader->errors->raised;
    dg_file file;
    if (!dg_file_load_sidecar(r->reader, r->file, ".prj", &file) &&
        !dg_file_load_sidecar(r->reader, r->file, ".PRJ", &file))
        return r->reader->errors->raised == raised;
    if (!file.size)
        dg_report(r->notes, (dg_where){file.path, 0},
                  "the file is empty, and gives the grid no unit");
    const char *text =
        file.size <= MAX_PRJ_SIZE ? dg_decode(r->reader->pool, file.bytes, file.size) : NULL;
    return (text && read_text(r, text, g)) || r->options.unit > 0 ||
           DG_FAIL(r->reader->errors, ((dg_where){file.path, 1}),
                   "this is no map's coordinate system that PROJ knows; mend it, or give the "
                   "grid's `unit` in the scene");
}
