/* Units, the text of each type, patterns and the vehicle's heap. */
#include <stdlib.h>

#include "base/heap.h"
#include "base/number.h"
#include "rig.h"

static void load_field(const char *options)
{
    add_file("s.lua", text("parameter('p', { %s })", options));
    load("<script name='s' file='s.lua'/>");
}

static const struct {
    const char *unit, *text;
    double value;
} QUANTITIES[] = {
    {"rad", "30 deg", DG_PI / 6},
    {"m/s", "90 km/h", 25},
    {"m", "550mm", 0.55},
    {"kg", "12 t", 12000},
    {"N*m", "1.2 kN*m", 1200},
    {"N*m", "900 Nm", 900},
    {"rpm", "40 rad/s", 1200 / DG_PI},
    {"rpm", "1500", 1500},
    {"", "35 %", 0.35},
    {"N*m", "100 lbf*ft", 135.58179483314},
    {"N*m", "100 lb-ft", 135.58179483314},
    {"N*m", "100 ft. lbs.", 135.58179483314},
    {"N*m", "1200 in-lb", 135.58179483314},
    {"N*m", "1 oz-in", 0.0070615518142260},
    {"N*m", "10 kg-m", 98.0665},
    {"N*m", "9 N.m", 9},
    {"N*m", "9 NM", 9},
    {"kg*m^2", "1 lb-ft^2", 0.0421401100938048},
    {"kg*m^2", "1 lb·in²", 2.926396534292e-4},
    {"kg*m^2", "1 slug-ft2", 1.3558179483314},
    {"kg*m^2", "1 lb-ft-sec^2", 1.3558179483314},
    {"kg*m^2", "3 kgm2", 3},
    {"kg*m^2", "3 kgm²", 3},
    {"kg", "100 lbs", 45.359237},
    {"N/m", "1 lb/in", 175.126835246476},
    {"N/m", "1 kg/mm", 9806.65},
    {"N*m*s/rad", "2 Nms/rad", 2},
    {"rpm", "1500 1/min", 1500},
    {"rpm", "1500/min", 1500},
    {"rpm", "1500 min\u207b\u00b9", 1500},
    {"rad/s", "30 r/min", DG_PI},
    {"1/s", "30 1/min", 0.5},
    {"m/s", "90 Km/hr", 25},
    {"m/s^2", "0.5 g", 4.903325},
    {"kg/J", "360 g/kW-h", 1e-7},
    {"kg/J", "1 lb/(bhp hr)", 0.45359237 / 745.69987158227 / 3600},
    {"W", "1 CV", 735.49875},
    {"W", "2 KW", 2000},
    {"W", "2 mW", 0.002},
    {"V/A", "50 mΩ", 0.05},
    {"V/A", "2 ohm", 2},
    {"m/s", "60 mph", 26.8224},
    {"W", "1 hp", 745.69987158227},
    {"kg*m^2", "2 t m²", 2000},
    {"N*s/m", "3 kN/(m/s)", 3000},
    {"N/m", "45 N/mm", 45000},
    {"1/rad", "2 1/deg", 360 / DG_PI},
    {"m", " -1.5e-1 m ", -0.15},
    {"s", ".5 min", 30},
    {"m", "\u22125\u00a0km", -5000},
    {"N", "\uff11\uff10\u202fkgf", 98.0665},
};

START_TEST(text_may_carry_any_unit_of_the_dimension)
{
    load_field(text("unit = '%s'", QUANTITIES[_i].unit));
    set_text("s.p", QUANTITIES[_i].text);
    assert_close(get("s.p"), QUANTITIES[_i].value, 1e-12);
}

static const char *const SPELLINGS[][3] = {
    {"type = 'vector', unit = 'm'", "1000 0 500 mm", "1 0 0.5"},
    {"type = 'list'", "3.5, 1.9, 1.4", "3.5 1.9 1.4"},
    {"type = 'list'", "none", ""},
    {"type = 'transform'", "100 0 0 cm, 0 0 0 deg", "1 0 0"},
    {"type = 'table', unit = 's, m'", "[min, km] 1 2; 2 3;", "60 2000; 120 3000"},
    {"type = 'bool'", "Yes", "true"},
    {"type = 'integer'", "-3", "-3"},
    {"choices = { 'low', 'high' }", "high", "high"},
    {"type = 'string'", "eight chars & more", "eight chars & more"},
    {"", "0.1", "0.1"},
};

START_TEST(each_type_reads_and_writes_its_text)
{
    load_field(SPELLINGS[_i][0]);
    set_text("s.p", SPELLINGS[_i][1]);
    ck_assert_str_eq(get_text("s.p"), SPELLINGS[_i][2]);
}

START_TEST(a_transform_turns_by_yaw_then_pitch_then_roll)
{
    double numbers[7];
    load_field("type = 'transform'");
    set_text("s.p", "1 2 3, 90 0 90 deg");
    assert_ok(dg_get_numbers(rig.vehicle, field("s.p"), numbers, 7, NULL));
    for (int i = 0; i < 7; i++)
        assert_near(numbers[i], i < 3 ? i + 1 : 0.5, 1e-15);
}

static const char *const REFUSALS[][3] = {
    {"unit = 'rad/s'", "3 Hz", "'Hz' does not fit|rad/s"},
    {"unit = 'm'", "3 mn", "'mn' is not a known unit|did you mean"},
    {"unit = 'rad/s'", "3 1/s", "'1/s' does not fit"},
    {"unit = 'W'", "3 mw", "'mw' is not a known unit"},
    {"unit = 'kg'", "3 tons", "'tons' is not a known unit"},
    {"", "1/2", "not a finite number"},
    {"", "1,5", "ambiguous"},
    {"", "1.2.3", "not a finite number"},
    {"", "nan", "not a finite number"},
    {"", "1e999", "not a finite number"},
    {"", "0x10", "not a finite number"},
    {"", "", "not a finite number"},
    {"", "1 2", "not a finite number"},
    {"unit = 'm'", "1e308 km", "finite"},
    {"min = 0, max = 50, unit = 'N'", "51", "51 is out of range|0 to 50 N"},
    {"type = 'integer'", "1.5", "whole number"},
    {"type = 'bool'", "maybe", "true or false"},
    {"choices = { 'low', 'high' }", "hihg", "did you mean 'high'"},
    {"type = 'vector'", "1 2", "expected 3 numbers"},
    {"type = 'table'", "1 2; 1 3", "rise"},
    {"type = 'table'", "1 2 3 4", "row 1|';' between rows"},
    {"type = 'table'", "", "one or more rows"},
    {"type = 'table'", "[rpm 1 2", "units of both columns"},
};

START_TEST(wrong_text_is_refused_with_its_cause)
{
    load_field(REFUSALS[_i][0]);
    ck_assert_int_eq(try_set("s.p", REFUSALS[_i][1]), DG_BAD_INPUT);
    assert_errors(text("s.p|%s", REFUSALS[_i][2]));
}

static const struct {
    const char *pattern, *path;
    bool matches;
} PATTERNS[] = {
    {"wheel_*.load", "wheel_fl.load", true},
    {"wheel_*.load", "rear.wheel_l.load", false},
    {"*.load", "rear.wheel_l.load", false},
    {"**.load", "rear.wheel_l.load", true},
    {"**.wheel_*.load", "wheel_fl.load", true},
    {"**.wheel_*.load", "a.b.wheel_l.load", true},
    {"**.wheel.x", "a.big_wheel.x", false},
    {"a.**.x", "a.b.c.x", true},
    {"rear**", "rear.wheel_l.load", true},
    {"w*l*l.x", "wheel_fl.x", true},
    {"*.x", "a.xx", false},
    {"**.*_l.*", "a_l.b.c_l.d", true},
};

START_TEST(patterns_match_by_segment)
{
    ck_assert_int_eq(dg_pattern_matches(PATTERNS[_i].pattern, PATTERNS[_i].path),
                     PATTERNS[_i].matches);
}

static void assert_written_as_by_printf(double number)
{
    char wanted[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(wanted, sizeof wanted, "%.*g", precision, number);
        if (strtod(wanted, NULL) == number)
            break;
    }
    if (strcmp(dg_exact(number).text, wanted) != 0)
        ck_abort_msg("%a: got %s; expected %s", number, dg_exact(number).text, wanted);
}

/* Around powers of two and of ten, at short decimals, at ties between two of them, and anywhere. */
START_TEST(numbers_are_written_as_the_c_library_would)
{
    const dg_locale outer = dg_locale_enter();
    for (int i = 0; i < 60000; i++) {
        const int binade = pick(100) - 45, decade = pick(32) - 15;
        const double kinds[] = {ldexp(1, binade), pow(10, decade),
                                (1 + pick(9999)) * pow(10, decade),
                                ldexp(1 + pick(1 << 20), -pick(30)), ldexp(uniform(1, 2), binade)};
        const double number = kinds[i % 5];
        assert_written_as_by_printf(number);
        assert_written_as_by_printf(-nextafter(number, 0));
        assert_written_as_by_printf(nextafter(number, INFINITY));
    }
    dg_locale_leave(outer);
}

START_TEST(numbers_read_back_exactly)
{
    seed_random(1);
    for (int i = 0; i < 2000; i++) {
        const double exponent = uniform(-300, 300), number = uniform(-1, 1) * pow(10, exponent);
        double back = 0;
        ck_assert(dg_parse_number(dg_exact(number).text, &back) && back == number);
    }
}

/* Each block is filled with its own number, so any overlap shows when it is next resized. */
START_TEST(heap_blocks_never_overlap_and_are_reused)
{
    unsigned char *blocks[64] = {0};
    size_t sizes[64] = {0}, damaged = 0;
    dg_heap heap;
    seed_random(2);
    ck_assert(dg_heap_create(&heap, 10000, (size_t)1 << 20));
    for (int round = 0; round < 20000; round++) {
        const int i = pick(64);
        const size_t size = pick(4) ? (size_t)pow(2, uniform(0, 12)) : 0;
        blocks[i] = dg_heap_resize(&heap, blocks[i], sizes[i], size);
        if (!blocks[i] && size)
            ck_abort_msg("the heap ran out in round %d", round);
        for (size_t k = 0; k < size; k++) {
            damaged += k < sizes[i] && blocks[i][k] != i;
            blocks[i][k] = (unsigned char)i;
        }
        sizes[i] = size;
    }
    ck_assert_uint_eq(damaged, 0);
    dg_heap_destroy(&heap);
}

SUITE(values)
{
    ADD_LOOP(tests, text_may_carry_any_unit_of_the_dimension, QUANTITIES);
    ADD_LOOP(tests, each_type_reads_and_writes_its_text, SPELLINGS);
    tcase_add_test(tests, a_transform_turns_by_yaw_then_pitch_then_roll);
    ADD_LOOP(tests, wrong_text_is_refused_with_its_cause, REFUSALS);
    ADD_LOOP(tests, patterns_match_by_segment, PATTERNS);
    tcase_add_test(tests, numbers_are_written_as_the_c_library_would);
    tcase_add_test(tests, numbers_read_back_exactly);
    tcase_add_test(tests, heap_blocks_never_overlap_and_are_reused);
}
