/* GeoTIFFs, written by libtiff and libgeotiff. */
#include <geotiff.h>
#include <geovalues.h>
#include <unistd.h>
#include <xtiffio.h>

#include "terrain_rig.h"

#define WIDTH 21
#define HEIGHT 19
#define TILE 16
#define STRIP 4
#define EAST 556440.25
#define NORTH 5394932.125

typedef struct style {
    const char *mode; /* of TIFFOpen: b is big-endian, and 8 is BigTIFF */
    int format, bits, compression, predictor, bands;
    bool tiled, planar;
} style;

static const style STYLES[] = {
    {"w", SAMPLEFORMAT_IEEEFP, 32, COMPRESSION_NONE, 0, 1, false, false},
    {"w", SAMPLEFORMAT_INT, 16, COMPRESSION_LZW, 2, 1, true, false},
    {"w", SAMPLEFORMAT_UINT, 8, COMPRESSION_PACKBITS, 0, 3, false, false},
    {"w", SAMPLEFORMAT_INT, 8, COMPRESSION_NONE, 0, 1, true, false},
    {"wb", SAMPLEFORMAT_UINT, 16, COMPRESSION_ADOBE_DEFLATE, 2, 2, false, true},
    {"wb8", SAMPLEFORMAT_INT, 32, COMPRESSION_LZW, 0, 2, true, true},
    {"w8", SAMPLEFORMAT_UINT, 32, COMPRESSION_NONE, 0, 2, true, false},
    {"w", SAMPLEFORMAT_IEEEFP, 32, COMPRESSION_ADOBE_DEFLATE, 3, 1, true, false},
    {"wb", SAMPLEFORMAT_IEEEFP, 64, COMPRESSION_NONE, 0, 1, false, false},
    {"w", SAMPLEFORMAT_UINT, 12, COMPRESSION_NONE, 0, 1, false, false},
    {"wb", SAMPLEFORMAT_INT, 11, COMPRESSION_LZW, 0, 3, true, false},
    {"w", SAMPLEFORMAT_UINT, 20, COMPRESSION_NONE, 0, 1, false, false},
};

static struct {
    style style;
    FILE *stream;
    TIFF *tiff;
    GTIF *keys;
    double (*band_at)(size_t x, size_t y, size_t band); /* for those after the first */
    size_t left_out;                                    /* a block, counted from 1 */
    char bytes[32768];
    size_t size;
} file;

/* Unsigned values use their top bit, and signed ones their sign. */
static double value_at(size_t x, size_t y)
{
    const double ramp = (double)(x + 5 * y);
    if (file.style.format == SAMPLEFORMAT_IEEEFP)
        return ramp / 4 - 10;
    return ramp + ldexp(file.style.format == SAMPLEFORMAT_INT ? -1 : 1, file.style.bits - 1) + 1;
}

/* The highest bit first. */
static void store_bits(uint8_t *bytes, size_t start, uint32_t value)
{
    const size_t bits = (size_t)file.style.bits;
    for (size_t k = 0; k < bits; k++)
        bytes[(start + k) / 8] |= (uint8_t)((value >> (bits - 1 - k) & 1) << (7 - (start + k) % 8));
}

static void store(void *samples, size_t i, double value)
{
    const style s = file.style;
    if (s.format == SAMPLEFORMAT_IEEEFP && s.bits == 32)
        ((float *)samples)[i] = (float)value;
    else if (s.format == SAMPLEFORMAT_IEEEFP)
        ((double *)samples)[i] = value;
    else if (s.bits == 8)
        ((uint8_t *)samples)[i] = (uint8_t)(int64_t)value;
    else if (s.bits == 16)
        ((uint16_t *)samples)[i] = (uint16_t)(int64_t)value;
    else if (s.bits == 32)
        ((uint32_t *)samples)[i] = (uint32_t)(int64_t)value;
    else
        store_bits(samples, i * s.bits, (uint32_t)(int64_t)value);
}

static void begin(style s)
{
    XTIFFInitialize();
    memset(&file, 0, sizeof file);
    file.style = s;
    file.stream = tmpfile();
    ck_assert_ptr_nonnull(file.stream);
    TIFF *t = file.tiff = TIFFFdOpen(dup(fileno(file.stream)), "a.tif", s.mode);
    file.keys = GTIFNew(t);
    TIFFSetField(t, TIFFTAG_IMAGEWIDTH, WIDTH);
    TIFFSetField(t, TIFFTAG_IMAGELENGTH, HEIGHT);
    TIFFSetField(t, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(t, TIFFTAG_SAMPLEFORMAT, s.format);
    TIFFSetField(t, TIFFTAG_BITSPERSAMPLE, s.bits);
    TIFFSetField(t, TIFFTAG_SAMPLESPERPIXEL, s.bands);
    TIFFSetField(t, TIFFTAG_PLANARCONFIG, s.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(t, TIFFTAG_COMPRESSION, s.compression);
    if (s.predictor)
        TIFFSetField(t, TIFFTAG_PREDICTOR, s.predictor);
    if (s.tiled)
        TIFFSetField(t, TIFFTAG_TILEWIDTH, TILE);
    TIFFSetField(t, s.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, s.tiled ? TILE : STRIP);
}

static void set_key(geokey_t key, int code)
{
    GTIFKeySet(file.keys, key, TYPE_SHORT, 1, code);
}

static void set_gdal_tag(uint32_t tag, const char *value)
{
    const TIFFFieldInfo info = {tag, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GDAL"};
    TIFFMergeFieldInfo(file.tiff, &info, 1);
    TIFFSetField(file.tiff, tag, value);
}

/* Ties the pixel (1, 2), so that the image's own corner is at (x, y). */
static void tie(double x, double y, double dx, double dy)
{
    TIFFSetField(file.tiff, TIFFTAG_GEOPIXELSCALE, 3, (double[]){dx, dy, 0});
    TIFFSetField(file.tiff, TIFFTAG_GEOTIEPOINTS, 6, (double[]){1, 2, 0, x + dx, y - 2 * dy, 0});
}

static void begin_map(style s)
{
    begin(s);
    set_key(GTModelTypeGeoKey, ModelTypeProjected);
    tie(EAST, NORTH, 2, 3);
}

static double sample_of(size_t x, size_t y, size_t band)
{
    return !band ? value_at(x, y) : file.band_at ? file.band_at(x, y, band) : 0;
}

static void write_blocks(void)
{
    const style s = file.style;
    const size_t width = s.tiled ? TILE : WIDTH, height = s.tiled ? TILE : STRIP;
    const size_t across = (WIDTH - 1) / width + 1, count = across * ((HEIGHT - 1) / height + 1);
    const size_t stride = s.planar ? 1 : (size_t)s.bands;
    for (uint32_t b = 0; b < count * s.bands / stride; b++) {
        const size_t left = b % across * width, top = b % count / across * height;
        const size_t rows = s.tiled || top + height <= HEIGHT ? height : HEIGHT - top;
        const size_t row_size = (width * stride * s.bits + 7) / 8, size = rows * row_size;
        char *samples = dg_alloc(test_pool(), size, 1);
        for (size_t y = 0; y < rows; y++)
            for (size_t i = 0; i < width * stride; i++)
                store(samples + y * row_size, i,
                      sample_of(left + i / stride, top + y, b / count + i % stride));
        if (b + 1 != file.left_out)
            (s.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file.tiff, b, samples,
                                                                     (tmsize_t)size);
    }
}

static void close_file(void)
{
    GTIFWriteKeys(file.keys);
    GTIFFree(file.keys);
    TIFFClose(file.tiff);
    ck_assert_int_eq(fseek(file.stream, 0, SEEK_SET), 0);
    file.size = fread(file.bytes, 1, sizeof file.bytes, file.stream);
    fclose(file.stream);
}

static void read_it(void)
{
    write_blocks();
    close_file();
    read_terrain("a.tif", file.bytes, file.size);
}

static void refuse_it(const char *fragments)
{
    write_blocks();
    close_file();
    refuse_terrain("a.tif", file.bytes, file.size, fragments);
}

static void assert_heights(double offset, double scale)
{
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            assert_near(sample(x, HEIGHT - 1 - y), offset + scale * value_at(x, y), 1e-9);
}

START_TEST(the_first_band_is_read_however_it_is_stored)
{
    const double scale = STYLES[_i].bits == 32 ? 1.0 / 64 : 1;
    begin_map(STYLES[_i]);
    set_gdal_tag(TIFFTAG_GDAL_METADATA,
                 text("<GDALMetadata><Item name=\"SCALE\" sample=\"1\" role=\"scale\">9</Item>"
                      "<Item name=\"SCALE\" sample=\"0\" role=\"scale\">%g</Item>"
                      "<Item name=\"OFFSET\" sample=\"0\" role=\"offset\">7</Item></GDALMetadata>",
                      scale));
    read_it();
    assert_heights(7, scale);
    assert_place(EAST + 1, NORTH - 3 * (HEIGHT - 0.5), 2, 3);
    ck_assert_str_eq(land.notes, "");
}

START_TEST(a_point_pixel_lies_on_its_tiepoint)
{
    begin_map(STYLES[0]);
    set_key(GTRasterTypeGeoKey, RasterPixelIsPoint);
    read_it();
    assert_place(EAST, NORTH - 3 * (HEIGHT - 1), 2, 3);
}

START_TEST(a_matrix_may_mirror_but_not_rotate)
{
    double matrix[16] = {-2, 0, 0, EAST, 0, 3, 0, NORTH, [15] = 1};
    begin(STYLES[0]);
    TIFFSetField(file.tiff, TIFFTAG_GEOTRANSMATRIX, 16, matrix);
    read_it();
    assert_place(EAST - 2 * (WIDTH - 0.5), NORTH + 1.5, 2, 3);
    ck_assert_double_eq(sample(WIDTH - 3, 1), value_at(2, 1));
    matrix[1] = 0.1;
    begin(STYLES[0]);
    TIFFSetField(file.tiff, TIFFTAG_GEOTRANSMATRIX, 16, matrix);
    refuse_it("rotated");
}

/* EPSG:2227 is in US survey feet, 6360 is a height in those, and 5715 a depth in metres. */
static const struct {
    int system, linear, vertical, datum;
    const char *band;
    double ground, height;
} UNITS[] = {
    {0, Linear_Foot, 0, 0, "", 0.3048, 0.3048},
    {0, Linear_Foot_US_Survey, Linear_Meter, 0, "", SURVEY_FOOT, 1},
    {0, Linear_Meter, Linear_Foot, 0, "", 1, 0.3048},
    {0, Linear_Fathom, 0, 0, "", 1.8288, 1},
    {0, 0, 0, 6360, "", 1, SURVEY_FOOT},
    {0, 0, 0, 5715, "", 1, -1},
    {2227, 0, 0, 0, "", SURVEY_FOOT, SURVEY_FOOT},
    {2227, 0, 0, 5703, "", SURVEY_FOOT, 1},
    {2227, 0, 0, 0, "Meters", SURVEY_FOOT, 1},
    {2227, Linear_Meter, 0, GCS_WGS_84, "", 1, 1},
    {2227, Linear_Meter, 0, Datum_WGS84, "", 1, 1},
    {2227, Linear_Meter, 0, VertCS_North_American_Vertical_Datum_1988, "", 1, 1},
    {0, 0, 0, 0, "FEET", 1, 0.3048},
    {0, 0, 0, 0, "Foot_US", 1, SURVEY_FOOT},
    {0, 0, 0, 0, "US Survey Feet", 1, SURVEY_FOOT},
    {0, 0, 0, 0, "centimetre", 1, 0.01},
};

static void set_band_unit(const char *name)
{
    set_gdal_tag(TIFFTAG_GDAL_METADATA,
                 text("<Item name=\"UNITTYPE\" sample=\"0\" role=\"unittype\">%s</Item>", name));
}

START_TEST(every_unit_becomes_metres)
{
    const double unit = UNITS[_i].ground, east = 1.85e6 / unit, north = 6.4e5 / unit;
    begin_map(STYLES[0]);
    tie(east, north, 2, 3);
    set_key(ProjectedCSTypeGeoKey, UNITS[_i].system);
    set_key(ProjLinearUnitsGeoKey, UNITS[_i].linear);
    set_key(VerticalUnitsGeoKey, UNITS[_i].vertical);
    set_key(VerticalCSTypeGeoKey, UNITS[_i].datum);
    set_band_unit(UNITS[_i].band);
    read_it();
    assert_place((east + 1) * unit, (north - 3 * (HEIGHT - 0.5)) * unit, 2 * unit, 3 * unit);
    assert_heights(0, UNITS[_i].height);
}

START_TEST(a_prj_counts_only_where_the_keys_name_no_system)
{
    land.prj = "LOCAL_CS[\"site\",UNIT[\"foot\",0.3048]]";
    begin_map(STYLES[0]);
    read_it();
    assert_close(land.grid.dx, 2, 1e-12);
    begin(STYLES[0]);
    tie(EAST, NORTH, 2, 3);
    read_it();
    assert_close(land.grid.dx, 2 * 0.3048, 1e-12);
}

START_TEST(an_unknown_unit_is_refused_unless_the_scene_gives_one)
{
    static const char *const complaints[] = {
        "'cubit'|height_unit", "system with code 9|height_unit", "unit with code 9102|height_unit",
        "system with code 9|`unit`", "unit with code 9102|`unit`"};
    static const geokey_t keys[] = {VerticalDatumGeoKey, VerticalCSTypeGeoKey, VerticalUnitsGeoKey,
                                    ProjectedCSTypeGeoKey, ProjLinearUnitsGeoKey};
    begin_map(STYLES[0]);
    set_band_unit(_i ? "" : "cubit");
    set_key(keys[_i], _i % 2 ? 9 : Angular_Degree);
    refuse_it(complaints[_i]);
    land.options = (dg_terrain_options){.unit = 1, .height_unit = 0.5};
    read_terrain("a.tif", file.bytes, file.size);
    assert_heights(0, 0.5);
}

/* Mercator's, by its code, in ArcGIS's words, and key by key. At 60 degrees north a metre of the
 * map is half a metre of ground, or up to 0.3 % more on the ellipsoid. */
START_TEST(a_projections_scale_is_taken_out)
{
    begin_map(STYLES[0]);
    tie(1e6, 6378137 * log(tan(75 * DG_PI / 180)), 20, 20);
    set_key(GTModelTypeGeoKey, _i == 1 ? KvUserDefined : ModelTypeProjected);
    set_key(ProjectedCSTypeGeoKey, (const int[]){3857, 0, KvUserDefined}[_i]);
    if (_i == 1)
        GTIFKeySet(file.keys, PCSCitationGeoKey, TYPE_ASCII, 0, "ESRI PE String = " WEB_MERCATOR);
    if (_i == 2) {
        set_key(GeographicTypeGeoKey, GCS_WGS_84);
        set_key(ProjectionGeoKey, KvUserDefined);
        set_key(ProjCoordTransGeoKey, CT_Mercator);
        set_key(ProjLinearUnitsGeoKey, Linear_Meter);
        GTIFKeySet(file.keys, ProjScaleAtNatOriginGeoKey, TYPE_DOUBLE, 1, 1.0);
    }
    read_it();
    assert_close(land.grid.dx, 10, 0.003);
    assert_close(land.grid.dy, 10, 0.003);
    assert_heights(0, 1);
}

/* By the pixel scale, by the matrix, and by the scale once more where GDAL repeats it. */
START_TEST(the_tags_scale_the_heights)
{
    begin(STYLES[0]);
    if (_i == 1) {
        TIFFSetField(file.tiff, TIFFTAG_GEOTRANSMATRIX, 16,
                     (double[16]){2, 0, 0, EAST, 0, -3, 0, NORTH, 0, 0, 0.1, 98, [15] = 1});
    } else {
        TIFFSetField(file.tiff, TIFFTAG_GEOPIXELSCALE, 3, (double[]){2, 3, 0.1});
        TIFFSetField(file.tiff, TIFFTAG_GEOTIEPOINTS, 6, (double[]){0, 0, 20, EAST, NORTH, 100});
    }
    if (_i == 2)
        set_gdal_tag(TIFFTAG_GDAL_METADATA, "<Item sample=\"0\" role=\"scale\">0.1</Item>"
                                            "<Item sample=\"0\" role=\"offset\">98</Item>");
    read_it();
    assert_heights(98, 0.1);
}

static double clear_at_one_place(size_t x, size_t y, size_t band)
{
    return band + 1 == (size_t)file.style.bands && x == 17 && y == 5 ? 0 : 1;
}

START_TEST(a_transparent_sample_is_a_gap)
{
    const style s = STYLES[(const int[]){2, 4, 10}[_i]];
    begin_map(s);
    TIFFSetField(file.tiff, TIFFTAG_EXTRASAMPLES, s.bands - 1,
                 (uint16_t[]){0, EXTRASAMPLE_UNASSALPHA} + 3 - s.bands);
    file.band_at = clear_at_one_place;
    read_it();
    assert_note("filled 1 of");
    assert_near(sample(16, HEIGHT - 6), value_at(16, 5), 1e-9);
}

START_TEST(a_mask_marks_gaps)
{
    uint8_t bits[HEIGHT][(WIDTH + 7) / 8];
    begin_map(STYLES[0]);
    write_blocks();
    GTIFWriteKeys(file.keys);
    TIFFWriteDirectory(file.tiff);
    TIFFSetField(file.tiff, TIFFTAG_SUBFILETYPE, FILETYPE_MASK);
    TIFFSetField(file.tiff, TIFFTAG_IMAGEWIDTH, WIDTH);
    TIFFSetField(file.tiff, TIFFTAG_IMAGELENGTH, HEIGHT);
    TIFFSetField(file.tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK);
    TIFFSetField(file.tiff, TIFFTAG_BITSPERSAMPLE, 1);
    memset(bits, 0xff, sizeof bits);
    bits[0][0] = 0x7f;
    TIFFWriteEncodedStrip(file.tiff, 0, bits, sizeof bits);
    close_file();
    read_terrain("a.tif", file.bytes, file.size);
    assert_note("filled 1 of");
    ck_assert_double_gt(sample(0, HEIGHT - 1), value_at(0, 0));
}

START_TEST(a_mask_may_be_a_file_of_its_own)
{
    uint8_t shades[HEIGHT][WIDTH];
    memset(shades, 0xff, sizeof shades);
    shades[0][0] = 0;
    begin((style){"w", SAMPLEFORMAT_UINT, 8, COMPRESSION_NONE, 0, 1, false, false});
    for (uint32_t y = 0; y < HEIGHT; y++)
        TIFFWriteScanline(file.tiff, shades[y], y, 0);
    close_file();
    land.companion = (dg_file){.path = "a.tif.msk",
                               .bytes = dg_copy_part(test_pool(), file.bytes, file.size),
                               .size = file.size};
    begin_map(STYLES[0]);
    write_blocks();
    GTIFWriteKeys(file.keys);
    close_file();
    read_terrain("a.tif", file.bytes, file.size);
    assert_note("filled 1 of");
    ck_assert_double_gt(sample(0, HEIGHT - 1), value_at(0, 0));
}

static double green_and_blue(size_t x, size_t y, size_t band)
{
    return band == 1 ? (double)x : (double)y;
}

/* Interleaved, in planes, and on a map. */
START_TEST(colour_counts_by_its_brightness)
{
    const style s = {"w", SAMPLEFORMAT_UINT, 8, COMPRESSION_NONE, 0, 3, false, _i == 1};
    (_i == 2 ? begin_map : begin)(s);
    TIFFSetField(file.tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    file.band_at = green_and_blue;
    refuse_it("height: [at black, at white]");
    land.options = (dg_terrain_options){
        .has_size = _i < 2, .has_height = true, .size = {9, 9}, .height = {0, 510}};
    read_terrain("a.tif", file.bytes, file.size);
    assert_near(sample(7, HEIGHT - 4), 2 * (0.299 * value_at(7, 3) + 0.587 * 7 + 0.114 * 3), 1e-9);
}

START_TEST(a_palette_counts_by_its_brightness)
{
    uint16_t shades[256];
    for (int i = 0; i < 256; i++)
        shades[i] = (uint16_t)(257 * (255 - i));
    begin((style){"w", SAMPLEFORMAT_UINT, 8, COMPRESSION_NONE, 0, 1, false, false});
    TIFFSetField(file.tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
    TIFFSetField(file.tiff, TIFFTAG_COLORMAP, shades, shades, shades);
    land.options = (dg_terrain_options){
        .has_size = true, .has_height = true, .size = {9, 9}, .height = {0, 255}};
    read_it();
    assert_heights(255, -1);
}

START_TEST(the_keys_say_whether_it_is_in_degrees)
{
    begin(STYLES[0]);
    set_key(GTModelTypeGeoKey, ModelTypeGeographic);
    tie(0, 0.01 * HEIGHT / 2, 0.01, 0.01);
    read_it();
    assert_near(land.grid.dx, 1113.195, 1e-3); /* at the equator */
    assert_near(land.grid.dy, 1105.743, 1e-3);
    assert_note("degrees");
    begin_map(STYLES[0]);
    tie(30, 40, 1.0 / 3600, 1.0 / 3600);
    read_it();
    assert_close(land.grid.dx, 1.0 / 3600, 1e-12);
}

START_TEST(no_data_and_absent_tiles_are_gaps)
{
    begin_map(STYLES[1]);
    set_gdal_tag(TIFFTAG_GDAL_NODATA, text("%g", value_at(0, 0)));
    file.left_out = 4;
    read_it();
    ck_assert_double_gt(sample(0, HEIGHT - 1), value_at(0, 0));
    assert_note(text("filled %d of", 1 + (WIDTH - TILE) * (HEIGHT - TILE)));
}

START_TEST(a_tiff_without_a_place_is_an_image)
{
    begin(STYLES[4]);
    refuse_it("without georeferencing|size: [x, y]|height: [at black, at white]");
    land.options = (dg_terrain_options){.has_size = true,
                                        .has_height = true,
                                        .size = {10, 36},
                                        .height = {5, 25},
                                        .origin = {1, 2}};
    read_terrain("a.tif", file.bytes, file.size);
    assert_place(1, 2, 0.5, 2);
    assert_heights(5, 20.0 / 65535);
    begin(STYLES[3]);
    TIFFSetField(file.tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE);
    read_it();
    assert_heights(25 - 128 * 20.0 / 255, -20.0 / 255);
    begin(STYLES[9]);
    read_it();
    assert_heights(5, 20.0 / 4095);
}

START_TEST(what_cannot_be_placed_is_refused)
{
    begin(STYLES[0]);
    TIFFSetField(file.tiff, TIFFTAG_GEOTIEPOINTS, 6, (double[6]){0});
    refuse_it("georeferencing is incomplete");
    begin_map(STYLES[0]);
    set_key(GTModelTypeGeoKey, ModelTypeGeographic);
    refuse_it("expected longitudes and latitudes");
    begin_map(STYLES[0]);
    set_gdal_tag(TIFFTAG_GDAL_NODATA, "none");
    refuse_it("NODATA is 'none'");
    begin_map((style){"w", SAMPLEFORMAT_COMPLEXINT, 32, COMPRESSION_NONE, 0, 1, false, false});
    refuse_it("32 bits in format 5");
    begin_map((style){"w", SAMPLEFORMAT_UINT, 24, COMPRESSION_NONE, 0, 1, false, false});
    refuse_it("24 bits in format 1");
}

START_TEST(a_header_alone_is_not_believed)
{
    begin_map(STYLES[4]);
    TIFFSetField(file.tiff, TIFFTAG_IMAGEWIDTH, _i ? 3000000 : 9000000);
    TIFFWriteRawStrip(file.tiff, 0, "x", 1);
    close_file();
    refuse_terrain("a.tif", file.bytes, file.size, _i ? "strip 1 of 5" : "at most");
}

START_TEST(a_damaged_tiff_is_refused_without_printing)
{
    begin_map(STYLES[_i]);
    set_gdal_tag(TIFFTAG_GDAL_NODATA, "-9999");
    read_it();
    FILE *printed = tmpfile();
    const int outer = dup(STDERR_FILENO);
    ck_assert(printed && outer >= 0 && dup2(fileno(printed), STDERR_FILENO) >= 0);
    refuse_each_cut("a.tif", file.bytes, file.size);
    survive_damage("a.tif", file.bytes, file.size);
    ck_assert_int_eq(lseek(STDERR_FILENO, 0, SEEK_END), 0);
    dup2(outer, STDERR_FILENO);
    close(outer);
    fclose(printed);
}

SUITE(terrain_tiff)
{
    ADD_LOOP(tests, the_first_band_is_read_however_it_is_stored, STYLES);
    tcase_add_test(tests, a_point_pixel_lies_on_its_tiepoint);
    tcase_add_test(tests, a_matrix_may_mirror_but_not_rotate);
    ADD_LOOP(tests, every_unit_becomes_metres, UNITS);
    tcase_add_loop_test(tests, an_unknown_unit_is_refused_unless_the_scene_gives_one, 0, 5);
    tcase_add_loop_test(tests, a_projections_scale_is_taken_out, 0, 3);
    tcase_add_loop_test(tests, the_tags_scale_the_heights, 0, 3);
    tcase_add_loop_test(tests, a_transparent_sample_is_a_gap, 0, 3);
    tcase_add_test(tests, a_prj_counts_only_where_the_keys_name_no_system);
    tcase_add_test(tests, a_mask_marks_gaps);
    tcase_add_test(tests, a_mask_may_be_a_file_of_its_own);
    tcase_add_loop_test(tests, colour_counts_by_its_brightness, 0, 3);
    tcase_add_test(tests, a_palette_counts_by_its_brightness);
    tcase_add_test(tests, the_keys_say_whether_it_is_in_degrees);
    tcase_add_test(tests, no_data_and_absent_tiles_are_gaps);
    tcase_add_test(tests, a_tiff_without_a_place_is_an_image);
    tcase_add_test(tests, what_cannot_be_placed_is_refused);
    tcase_add_loop_test(tests, a_header_alone_is_not_believed, 0, 2);
    tcase_add_loop_test(tests, a_damaged_tiff_is_refused_without_printing, 0, 2);
}
