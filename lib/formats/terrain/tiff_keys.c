/* What the geo keys and GDAL's metadata say of a TIFF's units. */
#include <geo_normalize.h>
#include <geovalues.h>

#include "base/number.h"
#include "formats/terrain/tiff_file.h"

#define MAX_CITATION 4096
#define ESRI_CITATION "ESRI PE String = "

typedef struct keys {
    const dg_terrain_reader *r;
    dg_georeference *g;
    dg_pool *pool;
    dg_proj *proj;
    GTIF *directory;
    const char *metadata; /* GDAL's XML, or "" */
} keys;

/* 0 if it is absent. */
static int code_of(const keys *k, geokey_t key)
{
    unsigned short code = 0;
    return GTIFKeyGetSHORT(k->directory, key, &code, 0, 1) == 1 ? code : 0;
}

static bool is_epsg(int code)
{
    return code > 0 && code != KvUserDefined;
}

/* The text of the first band's <Item name="SCALE" sample="0" role="scale">0.1</Item>, or NULL. */
static const char *band_item(const keys *k, const char *role)
{
    const char *attribute = dg_format(k->pool, "role=\"%s\"", role);
    for (const char *at = k->metadata, *end; (at = strstr(at, "<Item")) && (end = strchr(at, '>'));
         at = end) {
        const char *tag = dg_copy_part(k->pool, at, (size_t)(end - at));
        if (strstr(tag, attribute) && strstr(tag, "sample=\"0\""))
            return dg_trimmed(k->pool, end + 1, strcspn(end + 1, "<"));
    }
    return NULL;
}

static bool read_band_scale(const keys *k)
{
    const char *scale = band_item(k, "scale"), *offset = band_item(k, "offset");
    scale = scale ? scale : "1";
    offset = offset ? offset : "0";
    return (dg_parse_number(scale, &k->g->scale) && dg_parse_number(offset, &k->g->offset)) ||
           DG_BAD_FILE(k->r,
                       "the heights' scale is '%.40s' and their offset '%.40s'; expected numbers",
                       scale, offset);
}

/* Leaves `size` alone if the key is absent. A unit of the file's own has its size in `size_key`. */
static bool read_unit(const keys *k, geokey_t key, geokey_t size_key, double *size)
{
    const int code = code_of(k, key);
    const bool angular = key == GeogAngularUnitsGeoKey;
    double own = 0;
    if (!code)
        return true;
    if (code == KvUserDefined && size_key)
        GTIFKeyGetDOUBLE(k->directory, size_key, &own, 0, 1);
    *size = is_epsg(code) ? dg_crs_unit(k->proj, code, angular) : angular ? own * 180 / DG_PI : own;
    return *size > 0;
}

static void free_text(void *text)
{
    GTIFFreeMemory(text);
}

/* The well-known text in which ArcGIS spells out a system, or NULL. */
static const char *cited_system(const keys *k)
{
    char citation[MAX_CITATION] = "";
    GTIFKeyGetASCII(k->directory, PCSCitationGeoKey, citation, sizeof citation - 1);
    const char *start = strstr(citation, ESRI_CITATION);
    return start ? dg_copy(k->pool, start + strlen(ESRI_CITATION)) : NULL;
}

/* Other programs spell it out in further keys. */
static bool read_own_system(const keys *k)
{
    GTIFDefn definition;
    void **text = dg_pool_adopt(k->pool, free_text);
    const dg_locale outer = dg_locale_enter();
    *text = GTIFGetDefn(k->directory, &definition) ? GTIFGetProj4Defn(&definition) : NULL;
    dg_locale_leave(outer);
    return !*text || !strstr(*text, "+proj=") ||
           dg_crs_from_text(k->pool, k->proj, dg_format(k->pool, "%s +type=crs", (char *)*text),
                            k->g);
}

/* Of a file that may have no key for it, or says that it is of its own kind. */
static int model_of(const keys *k)
{
    const int model = code_of(k, GTModelTypeGeoKey);
    if (is_epsg(model))
        return model;
    if (code_of(k, ProjectedCSTypeGeoKey) || code_of(k, ProjLinearUnitsGeoKey))
        return ModelTypeProjected;
    return !model && code_of(k, GeographicTypeGeoKey) ? ModelTypeGeographic : 0;
}

static bool read_map(const keys *k)
{
    dg_georeference *g = k->g;
    const int model = model_of(k);
    const char *wkt = cited_system(k);
    if (model == ModelTypeGeocentric)
        return DG_BAD_FILE(k->r, "the coordinates are geocentric; expected a map projection, or "
                                 "longitude and latitude");
    if (!model && !wkt)
        return true;
    g->in_degrees = model == ModelTypeGeographic;
    g->unit = 1;
    const int code = code_of(k, g->in_degrees ? GeographicTypeGeoKey : ProjectedCSTypeGeoKey);
    const char *name = dg_format(k->pool, "EPSG:%d", code);
    const bool known = is_epsg(code) ? dg_crs_from_text(k->pool, k->proj, name, g)
                       : wkt         ? dg_crs_from_wkt(k->pool, k->proj, wkt, g)
                                     : read_own_system(k);
    const geokey_t key = g->in_degrees ? GeogAngularUnitsGeoKey : ProjLinearUnitsGeoKey;
    const geokey_t size_key = g->in_degrees ? GeogAngularUnitSizeGeoKey : ProjLinearUnitSizeGeoKey;
    return (known && read_unit(k, key, size_key, &g->unit)) || k->r->options.unit > 0 ||
           DG_BAD_FILE(
               k->r, "PROJ does not know the %s with code %d; give the grid's `unit` in the scene",
               known ? "unit" : "coordinate system", known ? code_of(k, key) : code);
}

/* The key for the unit, or else the band's unit, or else that of the vertical system. GeoTIFF 1.0
 * also gave codes of datums and ellipsoids for that system, which name no unit. */
static bool read_height_unit(const keys *k)
{
    const int system = code_of(k, VerticalCSTypeGeoKey), unit = code_of(k, VerticalUnitsGeoKey);
    const char *name = band_item(k, "unittype");
    const bool is_old = system >= VertCS_Airy_1830_ellipsoid && system <= VertCS_Caspian_Sea;
    const bool known =
        !is_epsg(system) || is_old || dg_crs_of_heights(k->pool, k->proj, system, k->g);
    const char *unknown = NULL;
    if (unit && !read_unit(k, VerticalUnitsGeoKey, 0, &k->g->height_unit))
        unknown = dg_format(k->pool, "unit with code %d", unit);
    else if (!unit && name && *name && !dg_length_named(name, &k->g->height_unit))
        unknown = dg_format(k->pool, "unit '%.40s'", name);
    else if (!known && k->g->height_unit == 0)
        unknown = dg_format(k->pool, "system with code %d", system);
    return !unknown || k->r->options.height_unit > 0 ||
           DG_BAD_FILE(
               k->r,
               "the heights are in the %s, which is not known; give `height_unit` in the scene",
               unknown);
}

static void ignore_message(GTIF *directory, int level, const char *format, ...)
{
    (void)directory;
    (void)level;
    (void)format;
}

static void free_directory(void *directory)
{
    GTIFFree(directory);
}

bool dg_tiff_read_keys(dg_tiff *t, dg_georeference *g, dg_grid *grid)
{
    const char *metadata = dg_tiff_text(t, TIFFTAG_GDAL_METADATA);
    keys k = {t->r, g, t->r->reader->pool, dg_proj_open(t->r),
              .metadata = metadata ? metadata : ""};
    void **owner = dg_pool_adopt(k.pool, free_directory);
    *owner = k.directory = GTIFNewEx(t->handle, ignore_message, NULL);
    if (!k.directory)
        return DG_BAD_FILE(t->r, "the TIFF is damaged: its geo keys cannot be read");
    GTIFAttachPROJContext(k.directory, k.proj);
    if (code_of(&k, GTRasterTypeGeoKey) != RasterPixelIsPoint) {
        grid->x0 += (t->east_first ? -grid->dx : grid->dx) / 2;
        grid->y0 += (t->south_first ? grid->dy : -grid->dy) / 2;
    }
    return read_band_scale(&k) && read_map(&k) && read_height_unit(&k);
}
