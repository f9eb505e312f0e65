/* Tables in two dimensions: as they are written and saved, and wherever a field goes. */
#include "rig.h"

#define CLEAN "0 0.5 1; 1000 -20 120.5 200; 3000 -40 160 400"
#define TORQUE "rpm, 1, N*m"
#define EFFICIENCY "rpm, N*m, 1"

static void load_map(const char *units)
{
    add_file("s.lua", text("parameter('p', { type = 'map', unit = '%s', %s })", units,
                           strcmp(units, EFFICIENCY) ? "" : "min = 0, max = 1"));
    load("<script name='s' file='s.lua'/>");
}

static dg_status try_saved(const char *units, const char *content)
{
    load_map(units);
    add_file("m.csv", content);
    return try_set("s.p", "m.csv");
}

static void assert_map(const char *path, const double *wanted, size_t count)
{
    double numbers[16];
    size_t found;
    assert_ok(dg_get_numbers(rig.vehicle, field(path), numbers, 16, &found));
    ck_assert_uint_eq(found, count);
    for (size_t i = 0; i < count; i++)
        assert_near(numbers[i], wanted[i], 1e-9);
}

static const double NUMBERS[] = {3, 0, 0.5, 1, 1000, -20, 120.5, 200, 3000, -40, 160, 400};

#define BODY "1000,-20,120.5,200\n3000,-40,160,400\n"
#define KILO "1000,-0.02,0.1205,0.2\n3000,-0.04,0.16,0.4\n"

static const char *const SAVED[] = {
    "rpm,0,0.5,1\n" BODY,
    ",0,0.5,1\n" BODY,
    "0,0.5,1\n" BODY,
    "0,0,0.5,1\n" BODY,
    "nan,0,0.5,1\n" BODY,
    "\xef\xbb\xbfrpm,0%,50%,100%\r\n\r\n1000,-20,120.5,200\r\n,,,\r\n3000,-40,160,400\r\n",
    "rpm \\ throttle [%],0,50,100\n" BODY,
    "rpm/throttle %,0,50,100\n" BODY,
    "Throttle (%),0,50,100\n" BODY,
    ",Throttle in %,,\nSpeed [1/min],0,50,100\n" BODY,
    "rpm,throttle 0,throttle 0.5,throttle 1\n" BODY,
    "rpm,0% load,50% load,100% load\n" BODY,
    "rpm,M at 0% [kNm],M at 50% [kNm],M at 100% [kNm]\n" KILO,
    "rpm,0 (kNm),0.5 (kNm),1 (kNm)\n" KILO,
    "Diesel 205 kW (rev. B)\nPeak torque [lb-ft],295\nRated at 295 lb-ft\nrpm,0,0.5,1\n" BODY,
    "Torque [kN*m] vs speed and throttle\nrpm,0,0.5,1\n" KILO,
    "# torque in kNm, throttle in %\n0,50,100\n" KILO,
    "Torque (kNm),0,0.5,1\n" KILO,
    "n,0,0.5,1\nrpm,kNm,kNm,kNm\n" KILO,
    "n [krpm],0,0.5,1\n1,-20,120.5,200\n3,-40,160,400\n",
    "Kennfeld;;;\nn / min-1;0;0,5;1\n1.000,0;-20;120,5;200\n3.000,0;-40;160;400\n",
    "  0 0.5 1\n1000 -20 120.5 200\n3000 -40 160 400\n",
    "\t0\t0.5\t1\n1000 rpm\t-20 Nm\t120.5 Nm\t0.2 kNm\n3000 rpm\t-40\t160\t400\n",
    "rpm,1,0.5,0\n3000,400,160,-40\n1000,200,120.5,-20\n",
    ",,,Throttle [%],,\n,,,0,50,100\n,Speed [krpm],1,-20,120.5,200\n,,3,-40,160,400\n",
    ",rpm,0,0.5,1,note\n0,1000,-20,120.5,200,7\n1,3000,-40,160,400,warm\n",
    "rpm,0,0.5,1\n" BODY "Max,-20,160,400\nMeasured warm\n",
    "throttle \\ rpm,1000,3000\n0,-20,-40\n0.5,120.5,160\n1,200,400\n",
    ",3000 rpm,1000 rpm\n0%,-40,-20\n50%,160,120.5\n100%,400,200\n",
};

START_TEST(a_map_is_the_same_however_it_was_saved)
{
    assert_ok(try_saved(TORQUE, SAVED[_i]));
    assert_map("s.p", NUMBERS, DG_COUNT(NUMBERS));
}

static const char *const EFFICIENCIES[] = {
    "rpm \\ N*m,50,100\n1000,0,0.8\n2000,0.85,0.9\n",
    "rpm,50,100\n1000,0,80\n2000,85,90\n",
    "Efficiency [%]\n,50 Nm,100 Nm\n1000,0,80\n2000,85,90\n",
    "Nm/rpm,1000,2000\n50,0%,85%\n100,80%,90%\n",
    "Torque \\ Speed,1000,2000\n50,0,0.85\n100,0.8,0.9\n",
    ",Speed (rpm),\nTorque (Nm),1000,2000\n50,0,0.85\n100,0.8,0.9\n",
};

START_TEST(its_labels_tell_which_axis_is_which)
{
    assert_ok(try_saved(EFFICIENCY, EFFICIENCIES[_i]));
    assert_map("s.p", (const double[]){2, 50, 100, 1000, 0, 0.8, 2000, 0.85, 0.9}, 9);
}

static const char *const REFUSED[][3] = {
    {TORQUE, "rpm,0,0.5,1\n1000,1,2,3\n2000,1,2\n", "m.csv:3|s.p|ragged|has 2 values|3 columns"},
    {TORQUE, "rpm,0,0.5,1\n1000,1,2,3,4\n2000,1,2,3\n", "m.csv:2|s.p|ragged|has 4 values"},
    {TORQUE, "rpm,0,0.5,1\n1000,1,,3\n", "m.csv:2|s.p|ragged|column 3 is empty"},
    {TORQUE, "rpm,0,0.5,1\n1000,1,#N/A,3\n", "m.csv:2|'#N/A' in column 3 is not a number"},
    {TORQUE, "rpm,0,0.5,1\n1000,1,2,3\n3000,1,2,3\n2000,1,2,3\n", "m.csv:4|2000 follows 3000"},
    {TORQUE, "rpm,0,0.5,0.5\n1000,1,2,3\n", "m.csv:1|0.5 follows 0.5|first row"},
    {TORQUE, "rpm,throttle,torque\n1000,0,1\n1000,1,2\n", "m.csv:2|'1000'|corner"},
    {TORQUE, "Power [kW]\nrpm,0,1\n1000,1,2\n", "m.csv:1|'Power [kW]' fits neither"},
    {TORQUE, "n [m/s],0,1\n1000,1,2\n", "m.csv:1|'n [m/s]' fits neither"},
    {TORQUE, "M [kNm]\nM [Nm],0,1\n1000,1,2\n", "m.csv:2|differs"},
    {TORQUE, "rpm;0;1\n1.000;1;2\n", "m.csv:2|ambiguous"},
    {TORQUE, "rpm,NaN,0.5,1\n1000,1,2,3\n", "m.csv:1|column 2 is headed 'NaN'"},
    {TORQUE, "rpm,0,0.5,WOT\n1000,1,2,3\n", "m.csv:1|column 4 is headed 'WOT'"},
    {TORQUE, ",0,0.5,1\n,1,2,3\n2000,1,2,3\n", "m.csv:1|corner"},
    {TORQUE, "rpm,0,1\n", "found no map"},
    {EFFICIENCY, "rpm \\ throttle,0,1\n1000,0.8,0.9\n", "m.csv:1|fits neither"},
    {EFFICIENCY, "Torque [Nm],1000,2000\n50,0.8,0.9\n", "m.csv:1|which axis is which"},
    {EFFICIENCY, "rpm,50,100\n1000,0.8,0.9\n2000,0.8,92\n", "m.csv:3|92 is out of range"},
};

START_TEST(a_faulty_map_is_refused_with_its_line)
{
    ck_assert_int_eq(try_saved(REFUSED[_i][0], REFUSED[_i][1]), DG_BAD_INPUT);
    assert_errors(REFUSED[_i][2]);
}

static const char *const INLINE[] = {
    CLEAN,
    "rpm " CLEAN,
    "0 " CLEAN,
    "3 " CLEAN,
    "[krpm, %, kN*m] 100 50 0; 3 0.4 0.16 -0.04; 1 0.2 0.1205 -0.02",
    "0, 0.5, 1\n1000, -20, 120.5, 200\n3000, -40, 160, 400\n",
};

START_TEST(a_map_is_written_inline)
{
    load_map(TORQUE);
    set_text("s.p", INLINE[_i]);
    assert_map("s.p", NUMBERS, DG_COUNT(NUMBERS));
    ck_assert_int_eq(try_set("s.p", "0 1; 1000 1 2; 2000 1"), DG_BAD_INPUT);
    assert_errors("s.p|ragged|row 3 is '2000 1'|2 values");
}

START_TEST(a_map_has_a_limit)
{
    static char content[1 << 19];
    dg_writer writer = {content, sizeof content, 0};
    dg_write(&writer, "rpm,0,0.5,1\n");
    for (int row = 1; row < 25000; row++)
        dg_write(&writer, "%d,1,2,3\n", row);
    assert_ok(try_saved(TORQUE, content));
    dg_write(&writer, "25000,1,2,3\n");
    add_file("more.csv", content);
    ck_assert_int_eq(try_set("s.p", "more.csv"), DG_BAD_INPUT);
    assert_errors("more.csv:25001|more than 100000 numbers");
}

START_TEST(a_host_exchanges_a_map_as_numbers_text_and_tunings)
{
    char tuning[200];
    load_map(TORQUE);
    assert_ok(dg_set_numbers(rig.vehicle, field("s.p"), NUMBERS, DG_COUNT(NUMBERS), rig.errors));
    ck_assert_str_eq(get_text("s.p"), CLEAN);
    assert_ok(dg_vehicle_get_tuning(rig.vehicle, tuning, sizeof tuning, NULL, rig.errors));
    set_text("s.p", "0; 0 7");
    assert_ok(dg_vehicle_set_tuning(rig.vehicle, tuning, rig.errors));
    ck_assert_str_eq(get_text("s.p"), CLEAN);
    ck_assert_int_ne(dg_set_numbers(rig.vehicle, field("s.p"), NUMBERS, 11, rig.errors), DG_OK);
    assert_errors("s.p|whole rows");
    const double falling[] = {2, 1, 0, 5, 1, 2};
    ck_assert_int_ne(dg_set_numbers(rig.vehicle, field("s.p"), falling, 6, rig.errors), DG_OK);
    assert_errors("s.p|each axis to rise");
}

/* Its values are 2 + x + 3 y + x y, which is bilinear. */
START_TEST(scripts_look_maps_up_and_pass_them_on_in_other_units)
{
    add_file("a.lua", "parameter('p', { type = 'map', unit = 'm, s, N',\n"
                      "  default = { { 0, 1, 3 }, { 0, 2, 5, 11 }, { 2, 4, 9, 19 } } })\n"
                      "output('out', { type = 'map', unit = 'm, s, N' })\n"
                      "function pre_step(self) self.outputs.out = self.parameters.p end");
    add_file("b.lua",
             "input('map', { type = 'map', unit = 'mm, ms, kN' })\n"
             "output('inside') output('beyond') output('rows')\n"
             "function pre_step(self) local map, out = self.inputs.map, self.outputs\n"
             "  out.inside, out.beyond, out.rows = map(500, 2500), map(9e9, -1), #map end");
    load(text("<script name='a' file='a.lua'/><script name='b' file='b.lua'/>%s",
              links("a.out b.map")));
    step();
    assert_close(get("b.inside"), (2 + 0.5 + 7.5 + 1.25) / 1000, 1e-12);
    assert_close(get("b.beyond"), 0.004, 1e-12);
    ck_assert_double_eq(get("b.rows"), 3);
}

static void publish_map(dg_component *self, void *user)
{
    double *found = user;
    found[0] = dg_component_look_up_map(self, 0, 0.5, 2.5, found + 1);
}

START_TEST(a_host_s_type_looks_a_map_up_with_its_slopes)
{
    double found[3] = {0};
    const dg_field_def map = {"map",        DG_PARAMETER,    DG_MAP, .unit = "m, s, N",
                              .min = "1 N", .required = true};
    const dg_type_def type = {sizeof type,
                              "acme-pad",
                              .fields = &map,
                              .field_count = 1,
                              .field_size = sizeof map,
                              .user = found,
                              .publish = publish_map};
    assert_ok(dg_context_add_type(rig.context, &type, rig.errors));
    load("<acme-pad name='pad' map='0 1 3; 0 2 5 11; 2 4 9 19'/>");
    step();
    assert_close(found[0], 11.25, 1e-12);
    assert_close(found[1], 1 + 2.5, 1e-12);
    assert_close(found[2], 3 + 0.5, 1e-12);
}

SUITE(maps)
{
    ADD_LOOP(tests, a_map_is_the_same_however_it_was_saved, SAVED);
    ADD_LOOP(tests, its_labels_tell_which_axis_is_which, EFFICIENCIES);
    ADD_LOOP(tests, a_faulty_map_is_refused_with_its_line, REFUSED);
    ADD_LOOP(tests, a_map_is_written_inline, INLINE);
    tcase_add_test(tests, a_map_has_a_limit);
    tcase_add_test(tests, a_host_exchanges_a_map_as_numbers_text_and_tunings);
    tcase_add_test(tests, scripts_look_maps_up_and_pass_them_on_in_other_units);
    tcase_add_test(tests, a_host_s_type_looks_a_map_up_with_its_slopes);
}
