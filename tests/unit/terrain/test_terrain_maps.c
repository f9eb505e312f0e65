/* The units and the distortion of maps, through ESRI grids and their .prj. */
#include <proj.h>
#include <stdlib.h>

#include "formats/terrain/georeference.h"
#include "terrain_rig.h"

#define DEGREE (DG_PI / 180)
#define RADIUS 6378137.0
#define TRANSVERSE(unit) PROJECTED("Transverse_Mercator", "PARAMETER[\"Scale_Factor\",1],", unit)

/* It rises to the east. */
static const char *grid_at(double x, double y, double cell, double rise)
{
    return text(
        "ncols 2\nnrows 3\nxllcenter %.12f\nyllcenter %.12f\ncellsize %.12f\n1 %g 1 %g 1 %g", x, y,
        cell, 1 + rise, 1 + rise, 1 + rise);
}

static const struct {
    const char *prj;
    double ground, height;
} SYSTEMS[] = {
    {TRANSVERSE(METER), 1, 1},
    {TRANSVERSE("\"Foot_US\",0.304800609601219"), SURVEY_FOOT, SURVEY_FOOT},
    {TRANSVERSE(
         "\"Foot\",0.3048") ",VERTCS[\"NAVD_1988\",VDATUM[\"North_American_Vertical_Datum_1988\"],"
                            "PARAMETER[\"Direction\",1],UNIT[\"Meter\",1]]\r\n",
     0.3048, 1},
    {"\xef\xbb\xbfLOCAL_CS[\"site\",UNIT[\"foot\",0.3048]]", 0.3048, 0.3048},
    {"Projection STATEPLANE\nFipszone 403\nZunits METERS\nUnits FEET\nParameters\n", SURVEY_FOOT,
     1},
    {"Projection UTM\r\nZone 11\r\nZunits 100\r\nUnits METERS\r\n", 1, 0.01},
    {"+proj=tmerc +ellps=GRS80 +towgs84=0,0,0 +units=us-ft +vunits=m +no_defs", SURVEY_FOOT, 1},
    {"Projection UNKNOWN\nUnits METERS\n", 1, 1},
    {"{B286C06B-0879-11D2-AACA-00C04FA33C20}", 1, 1},
    {"\n", 1, 1},
};

START_TEST(a_prj_gives_the_units)
{
    const double unit = SYSTEMS[_i].ground;
    land.prj = SYSTEMS[_i].prj;
    read_terrain_text("a.asc", grid_at(1000, 2000, 10, 2));
    assert_place(1000 * unit, 2000 * unit, 10 * unit, 10 * unit);
    assert_close(sample(1, 0), 3 * SYSTEMS[_i].height, 1e-12);
}

START_TEST(an_aux_xml_gives_the_scale_the_unit_and_the_gaps)
{
    const char *xml = "<PAMDataset>\n<PAMRasterBand band=\"1\">\n<NoDataValue>1.0E+00</NoDataValue>"
                      "<UnitType>ft</UnitType><Offset>5</Offset><Scale>0.1</Scale>"
                      "</PAMRasterBand></PAMDataset>";
    land.companion = (dg_file){.path = "a.asc.aux.xml", .bytes = xml, .size = strlen(xml)};
    read_terrain_text("a.asc", grid_at(1000, 2000, 10, 29));
    assert_close(sample(1, 0), 8 * 0.3048, 1e-12);
    assert_note("filled 3 of 6");
}

START_TEST(a_companion_that_a_failed_export_left_gets_a_note)
{
    land.prj = "";
    land.companion = (dg_file){.path = "a.asc.aux.xml", .bytes = "<PAMDataset>", .size = 12};
    read_terrain_text("a.asc", grid_at(1000, 2000, 10, 2));
    assert_note("a.prj: the file is empty");
    assert_note("a.asc.aux.xml: the file is empty or cut short");
}

START_TEST(utm_keeps_its_coordinates)
{
    land.prj = "EPSG:32611";
    read_terrain_text("a.asc", grid_at(170000, 100000, 10, 2));
    assert_place(170000, 100000, 10, 10);
    ck_assert_str_eq(land.notes, "");
}

START_TEST(a_prj_that_is_not_understood_is_refused_unless_the_scene_gives_the_unit)
{
    land.prj = (const char *[]){"PROJCS[\"cut short", "+init=other:1", "EPSG:5703",
                                "Projection MERCATOR", "+proj=tmerc +geoidgrids=a.gtx"}[_i];
    ck_assert(!try_terrain("a.asc", grid_at(0, 0, 1, 1), strlen(grid_at(0, 0, 1, 1))));
    assert_errors("a.prj:1: |`unit`");
    land.options.unit = 0.001;
    read_terrain_text("a.asc", grid_at(0, 0, 10, 2));
    assert_place(0, 0, 0.01, 0.01);
    assert_close(sample(1, 0), 0.003, 1e-12);
}

START_TEST(a_scene_may_state_the_units)
{
    add_file("a.asc", grid_at(0, 0, 0.001, 0.001));
    use_road("{terrain: a.asc, unit: Degrees, height_unit: ftUS}");
    assert_close(dg_ground_describe(rig.ground)->cell[0], 0.001 * DEGREE * RADIUS, 1e-8);
    assert_close(ground_at(0, 0).point[2], SURVEY_FOOT, 1e-12);
    add_file("a.obj", profile_mesh("-9000 0, 9000 1800"));
    use_road("{terrain: a.obj, unit: mm}");
    assert_near(ground_at(1, 0).point[2], 1, 1e-12);
}

enum {
    METRES,
    DEGREES,
    DOUBT
};

static const struct {
    double x, y, cell, rise;
    int unit;
} PLACES[] = {
    {-105.5, 40.1, 3.0 / 3600, 1, DEGREES},
    {250, -33, 1.0 / 60, 20, DEGREES},
    {8.5, 47.3, 0.001, 5, DEGREES},
    {10, 20, 0.01, 5, DEGREES},
    {-67, -20, 3.0 / 3600, 0.002, DEGREES},
    {-97, 40, 30.0 / 3600, 0.1, DEGREES},
    {8.5, 47.3, 0.001, 0.002, METRES},
    {8.5, 47.3, 0.0004, 0.0001, METRES},
    {10, 20, 1.0 / 12, 0.01, METRES},
    {0, 0, 0.01, 0.2, METRES},
    {10, 20, 1, 500, METRES},
    {500, 40, 3.0 / 3600, 1, METRES},
    {8.5, 47.3, 0.001, 0.01, DOUBT},
    {-1, -1, 1.0 / 1200, 5, DOUBT},
    {10, 20, 0.25, 300, DOUBT},
};

START_TEST(without_a_unit_the_slopes_tell_degrees_from_metres)
{
    const char *grid = grid_at(PLACES[_i].x, PLACES[_i].y, PLACES[_i].cell, PLACES[_i].rise);
    if (PLACES[_i].unit == DOUBT) {
        refuse_terrain_text("a.asc", grid, "names no unit|`unit: deg`");
        land.prj = _i % 2 ? WGS_84 : "Projection GEOGRAPHIC\nUnits DD";
    }
    read_terrain_text("a.asc", grid);
    ck_assert_int_eq(land.grid.dy > 1000 * PLACES[_i].cell, PLACES[_i].unit != METRES);
}

START_TEST(a_wall_on_a_fine_grid_is_in_metres)
{
    read_terrain_text("a.asc", "ncols 6 nrows 2 xllcenter 30 yllcenter 0 cellsize 0.01\n"
                               "0 0 0 3 3 3 0 0 0 3 3 3");
    assert_place(30, 0, 0.01, 0.01);
}

/* Midway between standard parallels at 20 and 60 degrees south, a parallel's scale on a sphere is
 * sqrt(C - 2 n sin 40) / cos 40 by Albers, and n F / (cos 40 tan^n 65) by Lambert. */
START_TEST(arc_infos_conic_maps_are_not_true_to_scale)
{
    const double a = 20 * DEGREE, b = 60 * DEGREE, at = 40 * DEGREE;
    const double n = _i ? log(cos(a) / cos(b)) / log(tan(75 * DEGREE) / tan(55 * DEGREE))
                        : (sin(a) + sin(b)) / 2;
    const double scale = (_i ? cos(a) * pow(tan(55 * DEGREE) / tan(65 * DEGREE), n)
                             : sqrt(cos(a) * cos(a) + 2 * n * (sin(a) - sin(at)))) /
                         cos(at);
    land.prj = text("Projection %s\r\nUnits METERS\r\nYshift 1e6\r\nParameters\r\n"
                    "-19 59 60.0 /* 1st standard parallel\r\n-60 0 0 /* 2nd\r\n-96 0 0\r\n"
                    "-40 0 0 /* origin\r\n500000 /* false easting\r\n2000000\r\n",
                    _i ? "LAMBERT" : "ALBERS");
    read_terrain_text("a.asc", grid_at(5e5, 3e6, 10, 2));
    assert_close(land.grid.dx, 10 / scale, 1e-3);
    assert_close(land.grid.dy, _i ? 10 / scale : 10 * scale, 1e-3);
}

/* A point of the ellipsoid, given its axes. */
static dg_vec in_space(double longitude, double latitude)
{
    const double minor = 6356752.314245, reduced = atan(minor / RADIUS * tan(latitude * DEGREE));
    return (dg_vec){RADIUS * cos(reduced) * cos(longitude * DEGREE),
                    RADIUS * cos(reduced) * sin(longitude * DEGREE), minor * sin(reduced)};
}

static double chord(double latitude, double north, double east)
{
    return dg_length(
        dg_sub(in_space(east, latitude + north / 2), in_space(0, latitude - north / 2)));
}

START_TEST(degrees_become_metres_at_the_middle_latitude)
{
    const double latitude = -70 + 35 * _i, cell = 0.002;
    read_terrain_text("a.asc", grid_at(30, latitude - cell, cell, 9));
    ck_assert(land.grid.x0 == 0 && land.grid.y0 == 0);
    assert_close(land.grid.dx, chord(latitude, 0, cell), 1e-8);
    assert_close(land.grid.dy, chord(latitude, cell, 0), 1e-8);
    assert_note(text("%.1f m by %.1f m", land.grid.dx, 2 * land.grid.dy));
}

START_TEST(the_moon_has_its_own_radius)
{
    land.prj = "GEOGCS[\"Moon\",DATUM[\"D_Moon\",SPHEROID[\"Moon\",1737400,0]],"
               "PRIMEM[\"Reference_Meridian\",0],UNIT[\"Degree\",0.0174532925199433]]";
    read_terrain_text("a.asc", grid_at(0, 0, 0.001, 1));
    assert_close(land.grid.dy, 1737400 * 0.001 * DEGREE, 1e-8);
}

START_TEST(mercator_is_stretched_about_its_middle)
{
    const double north = RADIUS * log(tan(75 * DEGREE));
    land.prj = WEB_MERCATOR;
    read_terrain_text("a.asc", grid_at(1e6, north - 20, 20, 2));
    assert_close(land.grid.dx, chord(60, 0, 20 / RADIUS / DEGREE), 1e-6);
    assert_close(land.grid.dy, chord(60, 10 / RADIUS / DEGREE, 0), 1e-6);
    assert_near(land.grid.y0 + land.grid.dy, north, 1e-6);
}

#define HALF 20 /* samples each way from the middle */
#define SIDE (2 * HALF + 1)

/* The sinusoidal projection of a sphere: x = R longitude cos(latitude), and y = R latitude. */
static dg_vec under_sinusoidal(double x, double y)
{
    const double latitude = y / RADIUS, longitude = x / RADIUS / cos(latitude);
    return dg_scale(
        (dg_vec){cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)},
        RADIUS);
}

/* The ground is a cone about its middle, which rises by 1 in 100. One map is sheared by 48 degrees,
 * and the other narrows by a tenth from south to north. */
START_TEST(a_map_that_no_stretch_makes_true_is_resampled)
{
    const double x = _i ? 20 : -8.5e6, y = _i ? 70 : 4.4e6, cell = _i ? 0.05 : 100;
    dg_vec (*place)(double, double) = _i ? in_space : under_sinusoidal;
    const char *grid = text("ncols %d nrows %d xllcenter %g yllcenter %g cellsize %g", SIDE, SIDE,
                            x - HALF * cell, y - HALF * cell, cell);
    for (int j = HALF; j >= -HALF; j--) {
        const char *row = "";
        for (int i = -HALF; i <= HALF; i++)
            row = text("%s %.4f", row,
                       dg_length(dg_sub(place(x + i * cell, y + j * cell), place(x, y))) / 100);
        grid = text("%s\n%s", grid, row);
    }
    add_file("a.asc", grid);
    add_file(
        "a.prj",
        _i ? WGS_84
           : "PROJCS[\"map\",GEOGCS[\"globe\",DATUM[\"sphere\",SPHEROID[\"sphere\",6378137,0]],"
             "PRIMEM[\"Greenwich\",0],UNIT[\"Degree\",0.0174532925199433]],PROJECTION["
             "\"Sinusoidal\"],UNIT[" METER "]]");
    use_road("terrain: a.asc");
    const dg_ground_info *info = dg_ground_describe(rig.ground);
    const double reach = _i ? 33e3 : 1200;
    /* The first sample is 1 degree west and south of the middle. */
    const dg_vec to_middle = dg_sub(in_space(0, 70), in_space(-1, 69));
    const double middle[] = {_i ? to_middle.y : x,
                             _i ? sqrt(dg_dot(to_middle, to_middle) - to_middle.y * to_middle.y)
                                : y};
    for (int k = 0; k < 16; k++)
        assert_close(ground_at(middle[0] + reach * cos(k), middle[1] + reach * sin(k)).point[2],
                     reach / 100, 0.01);
    ck_assert_double_lt(info->min[2], reach / 1000);
}

START_TEST(too_much_of_the_globe_is_refused)
{
    land.prj = WGS_84;
    refuse_terrain_text("a.asc", grid_at(0, 0, 30, 1), "too much of the globe");
}

START_TEST(proj_has_no_network_whatever_the_environment_says)
{
    dg_reader reader = {.pool = test_pool()};
    setenv("PROJ_NETWORK", "ON", 1);
    ck_assert(
        !proj_context_is_network_enabled(dg_proj_open(&(dg_terrain_reader){.reader = &reader})));
    unsetenv("PROJ_NETWORK");
}

SUITE(terrain_maps)
{
    ADD_LOOP(tests, a_prj_gives_the_units, SYSTEMS);
    tcase_add_test(tests, an_aux_xml_gives_the_scale_the_unit_and_the_gaps);
    tcase_add_test(tests, a_companion_that_a_failed_export_left_gets_a_note);
    tcase_add_test(tests, utm_keeps_its_coordinates);
    tcase_add_loop_test(
        tests, a_prj_that_is_not_understood_is_refused_unless_the_scene_gives_the_unit, 0, 5);
    tcase_add_test(tests, a_scene_may_state_the_units);
    ADD_LOOP(tests, without_a_unit_the_slopes_tell_degrees_from_metres, PLACES);
    tcase_add_loop_test(tests, degrees_become_metres_at_the_middle_latitude, 0, 5);
    tcase_add_test(tests, a_wall_on_a_fine_grid_is_in_metres);
    tcase_add_loop_test(tests, arc_infos_conic_maps_are_not_true_to_scale, 0, 2);
    tcase_add_test(tests, the_moon_has_its_own_radius);
    tcase_add_test(tests, mercator_is_stretched_about_its_middle);
    tcase_add_loop_test(tests, a_map_that_no_stretch_makes_true_is_resampled, 0, 2);
    tcase_add_test(tests, proj_has_no_network_whatever_the_environment_says);
    tcase_add_test(tests, too_much_of_the_globe_is_refused);
}
