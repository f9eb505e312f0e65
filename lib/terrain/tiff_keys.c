/* What the geo keys and GDAL's metadata say of a TIFF's units. Nothing is reprojected. */
#include <geotiff.h>
#include <geovalues.h>

#include "base/number.h"
#include "terrain/tiff_file.h"

#define FOOT 0.3048
#define SURVEY_FOOT (1200.0 / 3937)

/* EPSG's codes, with each unit in metres or degrees. A list ends in zero. */
typedef struct coded_unit {
    int code;
    double size;
} coded_unit;

static const coded_unit LENGTHS[] = {{Linear_Meter, 1},
                                     {Linear_Foot, FOOT},
                                     {Linear_Foot_US_Survey, SURVEY_FOOT},
                                     {1025, 0.001},
                                     {1033, 0.01},
                                     {9036, 1000},
                                     {0, 0}};
static const coded_unit ANGLES[] = {{Angular_Degree, 1},
                                    {9122, 1},
                                    {Angular_Radian, 180 / DG_PI},
                                    {Angular_Arc_Minute, 1.0 / 60},
                                    {Angular_Arc_Second, 1.0 / 3600},
                                    {Angular_Grad, 0.9},
                                    {0, 0}};
/* NGVD 29, and NAVD 88 twice. */
static const coded_unit DATUMS_IN_FEET[] = {
    {5702, SURVEY_FOOT}, {6360, SURVEY_FOOT}, {8228, FOOT}, {0, 0}};

typedef struct keys {
    dg_tiff *t;
    GTIF *directory;
    const char *metadata; /* GDAL's XML, or "" */
    char citation[256];   /* the system's name, as in "NAD83 / Ohio North (ftUS) + NAVD88 height" */
} keys;

static double size_of(const coded_unit *unit, int code)
{
    while (unit->code && unit->code != code)
        unit++;
    return unit->size;
}

/* 0 if it is absent. */
static int code_of(const keys *k, geokey_t key)
{
    unsigned short code = 0;
    return GTIFKeyGetSHORT(k->directory, key, &code, 0, 1) == 1 ? code : 0;
}

/* The text of the first band's <Item name="SCALE" sample="0" role="scale">0.1</Item>, or NULL. */
static const char *band_item(const keys *k, const char *role)
{
    dg_pool *pool = k->t->r->reader->pool;
    const char *attribute = dg_format(pool, "role=\"%s\"", role);
    for (const char *at = k->metadata, *end; (at = strstr(at, "<Item")) && (end = strchr(at, '>'));
         at = end) {
        const char *tag = dg_copy_part(pool, at, (size_t)(end - at));
        if (strstr(tag, attribute) && strstr(tag, "sample=\"0\""))
            return dg_trimmed(pool, end + 1, strcspn(end + 1, "<"));
    }
    return NULL;
}

static bool read_band_number(const keys *k, const char *role, double *value)
{
    const char *text = band_item(k, role);
    return !text || dg_parse_number(text, value) ||
           DG_BAD_FILE(k->t->r, "the %s of the heights is '%.40s'; expected a number", role, text);
}

static double band_unit(const keys *k)
{
    static const char *const names[] = {"m",    "metre",          "meter", "ft", "foot", "feet",
                                        "ftUS", "US survey foot", "us-ft", "cm", "mm",   NULL};
    static const double sizes[] = {1,           1,           1,           FOOT, FOOT, FOOT,
                                   SURVEY_FOOT, SURVEY_FOOT, SURVEY_FOOT, 0.01, 0.001};
    const char *name = band_item(k, "unittype");
    const int index = name ? dg_word_index(names, name) : -1;
    return index < 0 ? 0 : sizes[index];
}

/* EPSG's names give any unit but the metre in brackets. */
static double cited_unit(const char *name)
{
    return strstr(name, "(ftUS)") ? SURVEY_FOOT : strstr(name, "(ft)") ? FOOT : 1;
}

/* Leaves `size` alone if the key is absent. */
static bool read_unit(const keys *k, geokey_t key, const coded_unit *units, double *size)
{
    const int code = code_of(k, key);
    if (code)
        *size = size_of(units, code);
    if (code == KvUserDefined && key == ProjLinearUnitsGeoKey)
        GTIFKeyGetDOUBLE(k->directory, ProjLinearUnitSizeGeoKey, size, 0, 1);
    return !code || *size > 0 ||
           DG_BAD_FILE(k->t->r, "the unit with EPSG code %d is not known; expected %s", code,
                       units == ANGLES ? "degrees" : "metres or feet");
}

static bool read_ground_unit(const keys *k, double *unit)
{
    const int model = code_of(k, GTModelTypeGeoKey);
    const bool projected = code_of(k, ProjectedCSTypeGeoKey) || code_of(k, ProjLinearUnitsGeoKey);
    if (model == ModelTypeGeocentric)
        return DG_BAD_FILE(k->t->r, "the coordinates are geocentric; expected a map projection, "
                                    "or longitude and latitude");
    k->t->in_degrees =
        model ? model == ModelTypeGeographic : !projected && code_of(k, GeographicTypeGeoKey);
    k->t->states_units = model == ModelTypeProjected || projected || k->t->in_degrees;
    *unit = k->t->in_degrees ? 1 : cited_unit(k->citation);
    return k->t->in_degrees ? read_unit(k, GeogAngularUnitsGeoKey, ANGLES, unit)
                            : read_unit(k, ProjLinearUnitsGeoKey, LENGTHS, unit);
}

/* Where the keys give no unit outright; 0 if nothing else does. */
static double implied_height_unit(const keys *k, const char *cited_datum)
{
    const int datum = code_of(k, VerticalCSTypeGeoKey);
    const double of_band = band_unit(k), of_datum = size_of(DATUMS_IN_FEET, datum);
    if (of_band > 0 || of_datum > 0)
        return of_band > 0 ? of_band : of_datum;
    return cited_datum ? cited_unit(cited_datum) : datum ? 1 : 0;
}

/* A survey in feet that does not say otherwise has its heights in feet too. */
static bool read_units(keys *k, double *ground, double *height)
{
    GTIFKeyGetASCII(k->directory, GTCitationGeoKey, k->citation, sizeof k->citation - 1);
    char *cited_datum = strstr(k->citation, " + ");
    if (cited_datum)
        *cited_datum++ = '\0';
    *height = implied_height_unit(k, cited_datum);
    if (!read_ground_unit(k, ground) || !read_unit(k, VerticalUnitsGeoKey, LENGTHS, height))
        return false;
    const double length = k->t->in_degrees ? 1 : *ground;
    const bool assumed = *height == 0;
    if (assumed)
        *height = fabs(length - FOOT) < 1e-4 ? length : 1;
    if (length != 1 || *height != 1)
        DG_TERRAIN_NOTE(k->t->r,
                        "converted to metres from units of %.7g m across and %.7g m in height%s",
                        length, *height, assumed ? "; the file names no unit of height" : "");
    return true;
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

bool dg_tiff_read_keys(dg_tiff *t, dg_grid *grid)
{
    const char *metadata = dg_tiff_text(t, TIFFTAG_GDAL_METADATA);
    keys k = {.t = t, .metadata = metadata ? metadata : ""};
    void **owner = dg_pool_adopt(t->r->reader->pool, free_directory);
    *owner = k.directory = GTIFNewEx(t->handle, ignore_message, NULL);
    if (!k.directory)
        return DG_BAD_FILE(t->r, "the TIFF is damaged: its geo keys cannot be read");
    double ground = 1, height = 1;
    if (!read_band_number(&k, "scale", &t->scale) || !read_band_number(&k, "offset", &t->offset) ||
        !read_units(&k, &ground, &height))
        return false;
    t->scale *= height;
    t->offset *= height;
    if (code_of(&k, GTRasterTypeGeoKey) != RasterPixelIsPoint) {
        grid->x0 += (t->east_first ? -grid->dx : grid->dx) / 2;
        grid->y0 += (t->south_first ? grid->dy : -grid->dy) / 2;
    }
    grid->x0 *= ground;
    grid->y0 *= ground;
    grid->dx *= ground;
    grid->dy *= ground;
    return true;
}
