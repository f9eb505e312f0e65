/* Raw and ESRI grids, gaps, and the numbers in text. */
#include <stdlib.h>

#include "base/number.h"
#include "terrain_rig.h"

#define COUNTS "ncols 3\nnrows 2\n"
#define HEADER COUNTS "xllcorner 10\nyllcorner 20\ncellsize 2\n"
#define BIN_SIZE (40 + 6 * 8)

static void put_bytes(unsigned char *at, uint64_t bits, int count)
{
    for (int i = 0; i < count; i++)
        at[i] = (unsigned char)(bits >> 8 * i);
}

/* The heights are 0 to 5, but for the second. */
static const unsigned char *bin(int32_t nx, int32_t ny, double dx, double second)
{
    const double numbers[] = {556440.125, 5394932.001, dx, 0.25, 0, second, 2, 3, 4, 5};
    unsigned char *bytes = DG_NEW(test_pool(), unsigned char, BIN_SIZE + 1);
    put_bytes(bytes, (uint32_t)nx, 4);
    put_bytes(bytes + 4, (uint32_t)ny, 4);
    for (size_t i = 0; i < DG_COUNT(numbers); i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        put_bytes(bytes + 8 + 8 * i, bits, 8);
    }
    return bytes;
}

static void assert_zero_to_five(void)
{
    ck_assert(land.grid.nx == 3 && land.grid.ny == 2);
    for (size_t i = 0; i < 6; i++)
        ck_assert_double_eq(land.grid.heights[i], (double)i);
    ck_assert_str_eq(land.notes, "");
}

START_TEST(a_raw_grid_is_read_as_stored)
{
    read_terrain("a.dat", bin(3, 2, 0.5, 1), BIN_SIZE);
    assert_zero_to_five();
    assert_place(556440.125, 5394932.001, 0.5, 0.25);
    read_terrain("a.bin", bin(3, 2, 0.5, NAN), BIN_SIZE);
    ck_assert(sample(1, 0) > 0 && sample(1, 0) < 5);
    assert_note("a.bin: filled 1 of 6");
}

START_TEST(a_raw_grid_must_agree_with_its_header)
{
    refuse_each_cut("a.bin", bin(3, 2, 1, 1), BIN_SIZE);
    refuse_terrain("a.bin", bin(3, 2, 1, 1), BIN_SIZE + 1, "89 bytes; expected 88");
    refuse_terrain("a.bin", bin(8000, 8000, 1, 1), BIN_SIZE, "expected 512000040");
    refuse_terrain("a.bin", bin(INT32_MAX, INT32_MAX, 1, 1), BIN_SIZE, "at most");
    refuse_terrain("a.bin", bin(-3, -2, 1, 1), BIN_SIZE, "-3 x -2|at least 2");
    refuse_terrain("a.bin", bin(3, 2, NAN, 1), BIN_SIZE, "apart");
    refuse_terrain("a.bin", bin(3, 2, 1e8, 1), BIN_SIZE, "within 1e+08 m");
    survive_damage("a.bin", bin(3, 2, 1, 1), BIN_SIZE);
}

static const char *const SAME_GRID[] = {
    HEADER "3 4 5\n0 1 2\n",
    HEADER "3. +4 .5e1 0\n\n1.000\t20E-1",
    HEADER "NODATA_value nan\n3 4 5 0 1 2",
    "\xef\xbb\xbf CellSize\t2\r\nYLLCENTER 21\r\nNROWS 2\r\nXLLCENTER 11\r\nNCOLS 3\r\n3 4 5 0 1 "
    "2\r\n",
    "ncols 3\rnrows 2\rxllcenter 11\ryllcorner 20\rdx 2\rdy 2\r3 4 5\r0 1 2\r",
    COUNTS "xllcorner 10,0\nyllcorner 20\ncellsize 2,0\n3,0 4 5\n0 1 2,000\n",
};

START_TEST(esri_samples_are_cell_centres_from_the_north)
{
    read_terrain_text("named.otherwise", SAME_GRID[_i]);
    assert_zero_to_five();
    assert_place(11, 21, 2, 2);
}

START_TEST(an_esri_grid_may_be_utf16)
{
    char wide[200] = "\xff\xfe";
    const size_t length = strlen(SAME_GRID[0]);
    for (size_t i = 0; i < length; i++)
        wide[2 + 2 * i] = SAME_GRID[0][i];
    read_terrain("a.txt", wide, 2 + 2 * length);
    assert_zero_to_five();
}

START_TEST(utm_coordinates_keep_their_millimetres)
{
    read_terrain_text("a.asc", COUNTS "xllcorner 556440.001\nyllcorner 9394932.003\n"
                                      "dx 0.01\ndy 0.02\n3 4 5 0 1 2");
    assert_place(556440.006, 9394932.013, 0.01, 0.02);
}

static const char *const NO_DATA[][2] = {
    {"", "-9999"},
    {"", "-3.4028234663852886e+38"},
    {"", "NaN"},
    {"NODATA_value nan", "-nan"},
    {"nodata_value 0", "0.0"},
    {"NODATA_VALUE -9999.9", "-9999.900390625"},
};

START_TEST(no_data_is_never_a_height)
{
    read_terrain_text("a.asc", text(HEADER "%s\n%s 7 7 7 7 7", NO_DATA[_i][0], NO_DATA[_i][1]));
    ck_assert_double_eq(sample(0, 1), 7);
    assert_note("filled 1 of 6");
}

START_TEST(a_declared_no_data_replaces_the_default)
{
    read_terrain_text("a.asc", HEADER "NODATA_value -1\n-9999 -9990 -9980 -9990 -9980 -9970");
    ck_assert_double_eq(sample(0, 1), -9999);
}

/* The first sample of each, and whether it is a void. */
static const struct {
    const char *heights;
    bool is_void;
} UNDECLARED[] = {
    {"-32768 7 7 7 7 7", true},       {"-32767 -32768 7 7 7 7", true},
    {"32767 7 8 7 8 7", true},        {"65535 7 8 7 8 7", true},
    {"-9999 7 7 7 7 7", true},        {"-999 7 8 7 8 7", true},
    {"-999.25 7 8 7 8 7", true},      {"9999 7 8 7 8 7", true},
    {"-88888 7 8 7 8 7", true},       {"-100000 7 8 7 8 7", true},
    {"-2147483648 7 8 7 8 7", true},  {"0 540 541 540 542 541", true},
    {"0 40 41 40 42 41", false},      {"0 540 540 0 540 540", false},
    {"0 300 600 200 500 800", false}, {"999 980 970 985 975 960", false},
    {"-2000 7 8 7 8 7", true},        {"-2000 7 7 7 7 7", false},
    {"-9998 7 7 7 7 7", true},        {"20000 7 7 7 7 7", true},
    {"1000 7 8 7 8 7", false},        {"999 0 0 0 0 0", false},
    {"0 150 151 0 152 151", false},   {"999 999 999 999 999 999", false},
};

START_TEST(an_undeclared_void_is_told_from_a_height)
{
    double first;
    dg_scan_number(UNDECLARED[_i].heights, &first);
    read_terrain_text("a.asc", text(HEADER "NODATA_value -1\n%s", UNDECLARED[_i].heights));
    if (UNDECLARED[_i].is_void)
        assert_near(sample(0, 1), sample(2, 0), 2);
    else
        ck_assert_double_eq(sample(0, 1), first);
}

START_TEST(a_shaft_is_a_void_and_a_pit_is_not)
{
    read_terrain_text("a.asc", text("ncols 3 nrows 3 xllcenter 0 yllcenter 0 cellsize %d\n"
                                    "60 60 60 60 0 60 60 60 60",
                                    _i ? 50 : 1));
    assert_near(sample(1, 1), _i ? 0 : 60, 1e-9);
}

START_TEST(a_raw_grid_may_have_undeclared_voids)
{
    read_terrain("a.bin", bin(3, 2, 0.5, -32768), BIN_SIZE);
    ck_assert(sample(1, 0) > 0 && sample(1, 0) < 5);
}

static const char *const BAD_GRIDS[][2] = {
    {"", "empty"},
    {HEADER "3 4 5\n0 1\n", "a.asc:7|has 5 heights; expected 6"},
    {HEADER "3.0 4.0 5.0\r\n0.0 1.0\r\n", "a.asc:7|has 5 heights"},
    {HEADER "3 4 5\n0 1 2\n8\n9\n", "a.asc:8|has 8 heights; expected 6"},
    {HEADER "3 4 5\n0 1m 2\n", "a.asc:7|'1m' is not a number"},
    {HEADER "3.0,4.0,5.0\n0.0,1.0,2.0\n", "a.asc:6|spaces between"},
    {HEADER "nan nan nan -9999 1e30 null", "all 6 samples are gaps"},
    {HEADER "ncols 3\n", "a.asc:6|'ncols' is given twice"},
    {HEADER "xllcenter 3\n", "a.asc:6|'xllcorner' and 'xllcenter'"},
    {COUNTS "celsize 2\n", "a.asc:3|did you mean 'cellsize'"},
    {COUNTS "cellsize\n1 2 3", "a.asc:3|expected a number"},
    {COUNTS "xllcorner 0\nyllcorner 0\ndx 1\n1 2 3", "lacks 'cellsize' or 'dy'"},
    {COUNTS "xllcorner 0\nyllcorner 0\ncellsize -1\n", "apart"},
    {"ncols 3\n1 2 3", "lacks 'nrows'"},
    {"ncols 2.5\nnrows 2\n", "a.asc:1|whole number"},
    {"ncols 1e9\nnrows 1e9\n", "at most"},
    {"ncols 8000\nnrows 8000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2", "has 2 heights"},
};

START_TEST(a_bad_esri_grid_is_refused_with_its_line)
{
    refuse_terrain_text("a.asc", BAD_GRIDS[_i][0], BAD_GRIDS[_i][1]);
}

START_TEST(a_damaged_esri_grid_does_no_harm)
{
    survive_damage("a.asc", SAME_GRID[0], strlen(SAME_GRID[0]));
}

START_TEST(an_unknown_format_is_refused)
{
    refuse_terrain_text("a.xyz", "1 2 3\n", "cannot tell|GeoTIFF");
    refuse_terrain_text("a.png", "not an image", "not a PNG");
    refuse_terrain_text("a.tif", "not an image", "TIFF is damaged");
}

static dg_grid empty_grid(size_t nx, size_t ny)
{
    const dg_grid grid = {nx, ny, 0, 0, 1, 1, DG_NEW(test_pool(), double, nx *ny)};
    for (size_t i = 0; i < nx * ny; i++)
        grid.heights[i] = NAN;
    return grid;
}

/* A plane solves Laplace's equation. The fill may miss it by 2 % of its rise across the hole. */
START_TEST(a_hole_in_a_slope_is_filled_along_it)
{
    land.grid = empty_grid(101, 90);
    size_t gaps = 0;
    for (size_t iy = 0; iy < 90; iy++)
        for (size_t ix = 0; ix < 101; ix++)
            if (dg_hypot((double)ix - 47, (double)iy - 41) < 24)
                gaps++;
            else
                land.grid.heights[iy * 101 + ix] = 0.3 * (double)ix - 0.2 * (double)iy;
    ck_assert_uint_eq(dg_grid_fill_gaps(test_pool(), &land.grid), gaps);
    for (size_t iy = 0; iy < 90; iy++)
        for (size_t ix = 0; ix < 101; ix++)
            assert_near(sample(ix, iy), 0.3 * (double)ix - 0.2 * (double)iy,
                        0.02 * 48 * hypot(0.3, 0.2));
}

START_TEST(filling_keeps_the_data_and_its_range)
{
    seed_random((unsigned)_i);
    dg_grid grid = empty_grid(2 + (size_t)pick(70), 2 + (size_t)pick(70));
    const size_t count = grid.nx * grid.ny;
    ck_assert_uint_eq(dg_grid_fill_gaps(test_pool(), &grid), count);
    ck_assert(isnan(grid.heights[0]));
    const double low = 0.1, high = _i % 2 ? low : 0.7;
    for (int i = 0; i <= _i * _i * _i; i++)
        grid.heights[pick((int)count)] = pick(2) ? low : high;
    const double *before =
        memcpy(DG_NEW(test_pool(), double, count), grid.heights, count * sizeof(double));
    dg_grid_fill_gaps(test_pool(), &grid);
    for (size_t i = 0; i < count; i++)
        ck_assert(isnan(before[i]) ? grid.heights[i] >= low && grid.heights[i] <= high
                                   : grid.heights[i] == before[i]);
}

static void assert_scans_as_strtod(const char *number)
{
    char *end;
    double got = NAN;
    const double wanted = strtod(number, &end);
    if (dg_scan_number(number, &got) != end || got != wanted || !signbit(got) != !signbit(wanted))
        ck_abort_msg("%s gave %a; expected %a", number, got, wanted);
}

START_TEST(numbers_round_as_the_c_library_does)
{
    setlocale(LC_NUMERIC, "C"); /* for strtod, which is the reference */
    static const char *const edges[] = {"-0",
                                        "1e",
                                        "1e+",
                                        "1.e2",
                                        "1e0005",
                                        "1e23",
                                        "1.5.2",
                                        "9007199254740993",
                                        "0e9",
                                        "5.",
                                        "-.5e1",
                                        "1e-400",
                                        "9007199254740993.0000001",
                                        "4503599627370497.5",
                                        "9999999999999999999",
                                        "18446744073709551616"};
    for (size_t i = 0; i < DG_COUNT(edges); i++)
        assert_scans_as_strtod(edges[i]);
    seed_random(1);
    for (int i = 0; i < 100000; i++) {
        /* Half way between two doubles is where rounding goes wrong. */
        const double value = uniform(-1, 1) * pow(10, pick(30) - 10);
        const long double half_way = ((long double)value + nextafter(value, 0)) / 2;
        char number[80];
        snprintf(number, sizeof number, i % 2 ? "%.*Le" : "%.*Lf", pick(26), half_way);
        assert_scans_as_strtod(number);
    }
}

START_TEST(other_text_is_no_number)
{
    static const char *const others[] = {"", ".", "-", "-.e1", " 1", "0x10", "nan", "1e999"};
    double value;
    for (size_t i = 0; i < DG_COUNT(others); i++)
        ck_assert_msg(!dg_scan_number(others[i], &value), "%s", others[i]);
}

SUITE(terrain_files)
{
    tcase_add_test(tests, a_raw_grid_is_read_as_stored);
    tcase_add_test(tests, a_raw_grid_must_agree_with_its_header);
    ADD_LOOP(tests, esri_samples_are_cell_centres_from_the_north, SAME_GRID);
    tcase_add_test(tests, an_esri_grid_may_be_utf16);
    tcase_add_test(tests, utm_coordinates_keep_their_millimetres);
    ADD_LOOP(tests, no_data_is_never_a_height, NO_DATA);
    tcase_add_test(tests, a_declared_no_data_replaces_the_default);
    ADD_LOOP(tests, a_bad_esri_grid_is_refused_with_its_line, BAD_GRIDS);
    tcase_add_test(tests, a_damaged_esri_grid_does_no_harm);
    tcase_add_test(tests, an_unknown_format_is_refused);
    ADD_LOOP(tests, an_undeclared_void_is_told_from_a_height, UNDECLARED);
    tcase_add_loop_test(tests, a_shaft_is_a_void_and_a_pit_is_not, 0, 2);
    tcase_add_test(tests, a_raw_grid_may_have_undeclared_voids);
    tcase_add_test(tests, a_hole_in_a_slope_is_filled_along_it);
    tcase_add_loop_test(tests, filling_keeps_the_data_and_its_range, 0, 12);
    tcase_add_test(tests, numbers_round_as_the_c_library_does);
    tcase_add_test(tests, other_text_is_no_number);
}
