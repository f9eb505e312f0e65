/* Tables, cycles and input logs, as people and their programs save them. */
#include "formats/table/columns.h"
#include "rig.h"
#include "vehicle/vehicle.h"

#define LB_FT 1.3558179483314

static dg_status try_table(const char *units, const char *content, const char *pick)
{
    add_file("s.lua", text("parameter('p', { type = 'table', unit = '%s' })", units));
    load("<script name='s' file='s.lua'/>");
    add_file("t.csv", content);
    return try_set("s.p", text("t.csv%s", pick));
}

static const char *const SAME_TABLE[][2] = {
    {"", "800,10.5\n1500,20\n"},
    {"", "  800   10.5\n 1500   20"},
    {"", "800, 10.5\r1500, 20\r"},
    {"", "\xef\xbb\xbfrpm,torque\r\n800,10.5\r\n\r\n1500,20\r\n,\r\n"},
    {"", "Engine data\n# measured\nn;M\n800;10,5\n1500;20\n"},
    {"", "sep=;\nn;M\n800;10,5\n1500;20\n"},
    {"", "800 10,5\n1500 20,0\n"},
    {"", "800\t10,5\n1500\t20,0\n"},
    {"", "\"800\",\"10,5\"\n\"1500\",\"20\"\n"},
    {"", "'800','10.5'\n'1500','20'\n"},
    {"", "Speed (rpm)  Torque [kN*m]\n800 0.0105\n1500 0.02\n"},
    {"", "speed\ttorque\nrpm\tkNm\n800\t0.0105\n1500\t0.02\n"},
    {"", "Drehzahl|Drehmoment \xfc\n800|10.5\n1500|20\n"},
    {"", "EngineSpeedRpm Torque\r\n800\t10.5\r\n1500\t20\r\n"},
    {"", "| n | M [kNm] |\n|--:|---|\n| 800 | 0.0105 |\n| 1500 | 0.02 |\n"},
    {"", "# n, M [kNm]\n800,0.0105\n1500,0.02\n"},
    {"", "# measured, twice (warm)\n800,10.5\n1500,20\n"},
    {"", "Test,17\" wheel\nSample rate,100\nn,M\n800,10.5\n1500,20\n"},
    {"", "n,\"M\n[kNm]\",note\n800,0.0105,\"two\r\nlines, \"\"quoted\"\"\"\n1500,0.02,a; b\n"},
    {"", ";;\n;n;;M\n;800;;10,5\n;1500;;20\n"},
    {"", ",n,M\n0,800,10.5\n1,1500,20\n"},
    {"", "800;10,5\n1\u00a0500;20\n"},
    {"", "800;10.5\n1'500;20\n"},
    {"", "800,10.5\n\"1,500.0\",20\n"},
    {"", "800,0;10,5\n1.500,0;20\n"},
    {"", "800 rpm,10.5 Nm\n1500 rpm,0.02 kNm\n"},
    {"", "\uff18\uff10\uff10\uff0c10.5\n1500\uff0c20\n"},
    {"", "torque,rpm\n10.5,800\n20,1500\n"},
    {"", "note,M [Nm],n [1/min]\nidle,10.5,800\npeak,20,1500\n"},
    {"", "n [rpm],P [kW],M [Nm]\n800,0.9,10.5\n1500,3.1,20\n"},
    {"", "n,M,friction [Nm]\n800,10.5,1\n1500,20,2\n"},
    {"", "RPM,HP,Torque\n800,1.2,10.5\n1500,4.2,20\n"},
    {"", "Drehzahl;Leistung;Drehmoment\n800;0,9;10,5\n1500;3,1;20\n"},
    {"", "rpm,BMEP,Torque\n800,3,10.5\n1500,6,20\n"},
    {"", "Row No.,a,b\n1,800,10.5\n2,1500,20\n"},
    {"", "time,Engine speed,Net torque\n1,800,10.5\n2,1500,20\n"},
    {"", "rpm,Net torque,Gross torque\n800,10.5,11\n1500,20,22\n"},
    {"", "a,b,c\nrpm,W,kNm\n800,1,0.0105\n1500,2,0.02\n"},
    {"", "M,n\n10.5,800\n20,1500\n"},
    {"", "Torque is in kN m\nn,M\n800,0.0105\n1500,0.02\n"},
    {"", "# Units: rpm, kNm\n# Bench 2\n800,0.0105\n1500,0.02\n"},
    {"", "Rated at 15 lb-ft\nn,M\n800,10.5\n1500,20\n"},
    {"", "Converted from lb-ft\nn,M [Nm]\n800,10.5\n1500,20\n"},
    {"", "No,n,M\n1,800,10.5\n2,1500,20\nTotal,2300,30.5\n"},
    {"", "note,n,M\nmin,800,10.5\nmax,1500,20\n"},
    {"", "RPM,WHP,WTQ\n800,1.2,10.5\n1500,4.2,20\n"},
    {"", "RPM,Load,Torque_Nm\n800,1,10.5\n1500,1,20\n"},
    {"", "RPM,Boost,Engine torque\n800,1,10.5\n1500,1,20\n"},
    {"", "rpm,full load,friction torque\n800,10.5,1\n1500,20,2\n"},
    {"", "rpm,T_max,drag torque\n800,10.5,1\n1500,20,2\n"},
    {"", "# Power curve\n800 10.5\n1500 20\n"},
    {"", "# Diesel engine torque\n800 10.5 1\n1500 20 2\n"},
    {"#1,2", "rpm,power\n800,10.5\n1500,20\n"},
    {"#3,1", "10.5 7 800\n20 7 1500\n"},
    {"#speed,torque", "note,Torque [Nm],Speed\nidle,10.5,800\npeak,20,1500\n"},
};

START_TEST(a_table_is_the_same_however_it_was_saved)
{
    assert_ok(try_table("rpm, N*m", SAME_TABLE[_i][1], SAME_TABLE[_i][0]));
    ck_assert_str_eq(get_text("s.p"), "800 10.5; 1500 20");
}

START_TEST(a_table_file_may_be_utf_16)
{
    static const char bytes[] = {'\xff', '\xfe', '1', 0, '\t', 0, '2', 0, '\n', 0};
    assert_ok(try_table("s, m", "3,4", ""));
    add_bytes("t.txt", bytes, sizeof bytes);
    set_text("s.p", "t.txt");
    ck_assert_str_eq(get_text("s.p"), "1 2");
}

/* What a 1 under each heading is worth. */
static const struct {
    const char *unit, *heading;
    double value;
} HEADINGS[] = {
    {"N*m", "Torque [lb-ft]", LB_FT},
    {"N*m", "Torque (Lb Ft)", LB_FT},
    {"N*m", "Torque (net) [ft.lbs]", LB_FT},
    {"N*m", "torque_lb_ft", LB_FT},
    {"N*m", "TorqueLbFt", LB_FT},
    {"N*m", "Couple (daN\u00b7m)", 10},
    {"N*m", "M / kNm", 1000},
    {"N*m", "torque_a", 1},
    {"m/s", "Speed (km/h)", 1 / 3.6},
    {"m/s", "Speed\uff08km/h\uff09", 1 / 3.6},
    {"m/s", "Speed {KM/H}", 1 / 3.6},
    {"m/s", "Speed in km/hr", 1 / 3.6},
    {"m/s", "speed_km_h", 1 / 3.6},
    {"m/s", "speed_km_per_h", 1 / 3.6},
    {"m/s", "v (km h-1)", 1 / 3.6},
    {"m/s", "Speed (miles per hour)", 0.44704},
    {"m/s", "TargetSpeedMph", 0.44704},
    {"m/s", "speed_m_s", 1},
    {"m/s", "speed_ms", 1},
    {"m/s", "v_min", 1},
    {"m/s", "speed_knots", 1852.0 / 3600},
    {"m/s", "speed_km_h_target", 1 / 3.6},
    {"m/s", "SpeedKmPerHour", 1 / 3.6},
    {"m/s", "Speed.km.h.", 1 / 3.6},
    {"m/s", "speed_ftps", 0.3048},
    {"m/s", "speed_mmps", 0.001},
    {"s", "timeMinutes", 60},
    {"s", "time_micros", 1e-6},
    {"rpm", "speed_radps", 30 / DG_PI},
    {"rpm", "krpm", 1000},
    {"rpm", "crankrpm", 1},
    {"N*m", "simNm", 1},
    {"m/s", "cycMps", 1},
    {"m/s", "SpeedCmps", 0.01},
    {"s", "durationsec", 1},
    {"N*m", "torque_Ncm", 0.01},
    {"m/s", "MPH target", 0.44704},
    {"s", "time_us", 1e-6},
    {"s", "time_ns", 1e-9},
    {"N", "F [mN]", 0.001},
    {"N*m", "Torque (kgm)", 9.80665},
    {"m", "wheel_ft_travel", 1},
    {"m/s", "Speed [-]", 1},
    {"rad/s", "Drehzahl [1/min]", DG_PI / 30},
    {"rad/s", "n (min\u207b\u00b9)", DG_PI / 30},
    {"rad/s", "SPEED [REV/MIN]", DG_PI / 30},
    {"rad/s", "U/min", DG_PI / 30},
    {"rad", "Winkel [Grad]", DG_PI / 180},
    {"rad", "steer (\xb0)", DG_PI / 180},
    {"N*s/m", "c [kN/(m/s)]", 1000},
    {"N/m", "rate_lb_in", 175.126835246},
    {"m", "TravelMm", 0.001},
    {"m", "x_in_m", 1},
    {"", "Throttle (%)", 0.01},
    {"", "throttle_pct", 0.01},
    {"", "slip_in_m", 1},
};

START_TEST(a_heading_gives_its_unit)
{
    double row[2];
    assert_ok(
        try_table(text("A, %s", HEADINGS[_i].unit), text("x,%s\n1,1\n", HEADINGS[_i].heading), ""));
    assert_ok(dg_get_numbers(rig.vehicle, field("s.p"), row, 2, NULL));
    assert_close(row[1], HEADINGS[_i].value, 1e-10);
}

static const char *const SAME_CYCLE[] = {
    "speed_km_h,Time\n0,0\n36,5\n",
    "time,distance,speed\ns,m,km/h\n0,0,0\n5,25,36\n",
    "time,a,b\ns,m,km/h\n0,0,0\n5,25,36\n",
    "Total time,Phase time,Speed\ns,s,km/h\n0,0,0\n5,2,36\n",
    "Index,time,speed\n1,0,0\n2,5,10\n",
    "n,t,v\n1,0,0\n2,5,10\n",
    "time,gear,acceleration,velocity\n0,1,2,0\n5,2,2,10\n",
    "Speed in km/h\ntime,speed\n0,0\n5,36\n",
    "# time in ms, speed in kilometres per hour\n\nt,v\n0,0\n5000,36\n",
    "speed,distance,time\nkm/h,m,s\n0,0,0\n36,25,5\n",
    "time,gear,vel\n0,1,0\n5,2,10\n",
    "time,altitude,speed_kmh\n0,1,0\n5,2,36\n",
    "Seq,Elapsed,Speed\n1,0,0\n2,5,10\n",
    "Phase,Total time,Phase time,WLTC speed\n-,s,s,km/h\nLow,0,0,0\nHigh,5,1,36\n",
    "Zeit,v\nSekunden,Stundenkilometer\n0,0\n5,36\n",
    "All speeds in km/h\ntime,speed\n0,0\n5,36\n",
    "Temps (ms)\n0,0\n5000,10\n",
    "time,speed\n0,0\n5,36\n# speed in km/h\n",
    "time,target,speed\n0,0,0\n5,10,9\n",
    "time,v_ref,speed\n0,0,0\n5,10,9\n",
    "time,u,v\n0,0,0\n5,10,1\n",
    "time,v_lon\n0,0\n5,10\n",
    "elapsed,speed,timestamp\n0,0,1700000000\n5,10,1700000005\n",
    "Power test, low speed\ntime,speed\n0,0\n5,10\n",
    "# speed vs time\n0 0 1\n5 10 2\n",
    "# Top speed in km/h: 36\n# Ten minutes in US\ntime,speed\n0,0\n5,10\n",
    "# speed in m/s, wind speed in km/h\ntime,speed\n0,0\n5,10\n",
    "# Converted from km/h to m/s\ntime,speed\n0,0\n5,10\n",
    "Launch to 36 km/h, second run\ntime,speed\n0,0\n5,10\n",
};

START_TEST(a_cycles_columns_are_found)
{
    assert_ok(try_table("s, m/s", SAME_CYCLE[_i], ""));
    ck_assert_str_eq(get_text("s.p"), "0 0; 5 10");
}

/* The names of what is wanted, its units, and a file in which it is 7 and 8. */
static const char *const NAMED[][4] = {
    {"", "throttle", "s, ", "time,steering,throttle,brake\n7,1,8,2\n"},
    {"", "steering_input", "s, ", "time,brake input,Steer\n7,1,8\n"},
    {"", "braking_torque_table", "rpm, N*m", "rpm,torque,braking torque\n7,1,8\n"},
    {"", "torque_ratio_table", ",", "speed ratio,capacity,torque ratio\n7,1,8\n"},
    {"", "throttle", "s, ", "time,brake,accelerator\n7,1,8\n"},
    {"", "throttle", "s, ", "time,speed,pedal\n7,1,8\n"},
    {"", "bump_steer_table", "m, rad", "bump,toe\n7,8\n"},
    {"", "spring_table", "m, N", "spring compression,load,spring rate\n7,8,1\n"},
    {"", "damper_table", "m/s, N", "rate of travel,force\n7,8\n"},
    {"", "gain", "m, m", "a,b [m]\n7,8\n"},
    {"x east", "y north", "m, m", "time,x,y\n1,7,8\n"},
    {"x east", "y north", "m, m", "s_m,x_m,y_m\n1,7,8\n"},
    {"x east", "y north", "m, m", "Northing,Easting\n8,7\n"},
};

START_TEST(a_fields_name_tells_its_column)
{
    dg_unit units[2];
    dg_columns columns;
    dg_reader reader = {
        .pool = test_pool(), .errors = rig.errors, .sources = dg_sources_of(rig.context)};
    add_file("t.csv", NAMED[_i][3]);
    ck_assert(dg_units_parse(reader.pool, NAMED[_i][2], DG_TABLE, units, NULL));
    const bool read = dg_columns_read(&reader, "t.csv", DG_NOWHERE,
                                      &(dg_column_choice){2, NAMED[_i], units}, &columns);
    ck_assert_msg(read, "%s", dg_errors_text(rig.errors));
    ck_assert(columns.rows->numbers[0] == 7 && columns.rows->numbers[1] == 8);
}

START_TEST(a_heading_that_is_only_akin_to_the_name_leaves_a_doubt)
{
    ck_assert_int_eq(try_table("s, ", "time,pedal,p_actual\n0,1,2\n", ""), DG_BAD_INPUT);
    assert_errors("t.csv:1:|'p_actual'|FILE#1,3");
}

START_TEST(a_spreadsheets_percentages_are_shares)
{
    assert_ok(try_table("s, ", "time,pedal\n0,0%\n1,25%\n", ""));
    ck_assert_str_eq(get_text("s.p"), "0 0; 1 0.25");
}

static const char *const NAMES[][2] = {
    {"2024 dyno run.csv", "2024 dyno run.csv"},
    {"run #2.csv", "run #2.csv"},
    {"run #2.csv", "run #2.csv#1,2"},
    {"[old] Prüfstand.txt", "[old] Prüfstand.txt"},
    {"my data/côte\uff081\uff09.csv", "my data\\côte\uff081\uff09.csv"}};

START_TEST(a_files_name_may_hold_anything)
{
    assert_ok(try_table("s, m", "3,4", ""));
    add_file(NAMES[_i][0], "1,2\n");
    set_text("s.p", NAMES[_i][1]);
    ck_assert_str_eq(get_text("s.p"), "1 2");
}

static const char *const WRONG[][2] = {
    {"800,10\n1500,2o\n", "t.csv:2:|'2o' in column 2 is not a number"},
    {"800,1o\n1500,20\n", "t.csv:1:|'1o'"},
    {"n,M\n800,NaN\n1500,20\n", "t.csv:2:|'NaN'"},
    {"800,10\n700,20\n", "t.csv:2:|rise"},
    {"800;1,250\n900;2,500\n", "t.csv:1:|'1,250' is ambiguous"},
    {"1.000;200\n1.500;300\n", "t.csv:1:|'1.000' is ambiguous"},
    {"800;10,5\n1.500;20\n", "t.csv:2:|'1.500' is ambiguous"},
    {"800,10\n900\n1000,5\n", "t.csv:2:|column 2 is empty"},
    {"800,10,5\n900,11\n", "t.csv:2:|2 columns"},
    {"800,10 kW\n", "t.csv:1:|'10 kW'|does not fit"},
    {"n [rpm],M [kW]\n800,10\n", "t.csv:1:|'M [kW]'|column 2"},
    {"n,power_kW\n800,10\n", "t.csv:1:|'power_kW'"},
    {"n [1/s],M\n800,10\n", "t.csv:1:|'n [1/s]'"},
    {"n,M [dyn cm]\n800,10\n", "t.csv:1:|'M [dyn cm]'"},
    {"n,M\nrpm,dyncm\n800,10\n", "t.csv:2:|'dyncm'|column 2"},
    {"rpm,Torque [dyn cm],Friction torque\n800,1,2\n", "t.csv:1:|'Torque [dyn cm]'"},
    {"rpm,P [kW],note\n800,1,2\n", "t.csv:1:|'P [kW]'"},
    {"rpm,power\n800,10\n", "t.csv:1:|'power'|column 2"},
    {"rpm,a,b [Nm]\n800,1,2\n", "t.csv:1:|'b [Nm]'|FILE#1,3"},
    {"rpm,Friction torque,Torque\n800,1,2\n", "t.csv:1:|'Torque'|FILE#1,3"},
    {"Converted from lb-ft\nn,M\n800,10\n", "t.csv:1:|'lb-ft'|column 2"},
    {"Run 3 (lb-ft)\nn,M\n800,10\n", "t.csv:1:|'lb-ft'|column 2"},
    {"Torque in Nm\n# Torque in lb-ft\nn,M\n800,10\n", "t.csv:2:|'lb-ft'|column 2"},
    {"rpm,power,torque\nrpm,W,\n800,1,\n", "t.csv:1:|'power'"},
    {"RPM x1000,Torque\n2,10\n", "t.csv:1:|'RPM x1000'"},
    {"Speed,RPM,Torque\n30,800,10\n", "t.csv:1:|'RPM'|FILE#1,3"},
    {"n,a_kW,b [Nm],c [Nm]\n800,1,2,3\n", "t.csv:1:|FILE#1,3"},
    {"Engine speed (rpm) Torque (lb-ft)\n800 10\n", "t.csv:1:|which column"},
    {"800,10\n#N/A,15\n900,20\n", "t.csv:2:|'#N/A'"},
    {"800,10,\"a\nb\"\n900,x,c\n", "t.csv:3:|'x'"},
    {"800,10\nn,M\n900,20\n", "t.csv:2:|'n'"},
    {"rpm,torque\n", "t.csv:1:|no row of numbers"},
    {"# nothing\n", "t.csv:1:|no rows"},
};

START_TEST(a_wrong_table_file_is_refused_at_its_line)
{
    ck_assert_int_eq(try_table("rpm, N*m", WRONG[_i][0], ""), DG_BAD_INPUT);
    assert_errors(WRONG[_i][1]);
}

SUITE(table_files)
{
    ADD_LOOP(tests, a_table_is_the_same_however_it_was_saved, SAME_TABLE);
    tcase_add_test(tests, a_table_file_may_be_utf_16);
    ADD_LOOP(tests, a_heading_gives_its_unit, HEADINGS);
    ADD_LOOP(tests, a_cycles_columns_are_found, SAME_CYCLE);
    ADD_LOOP(tests, a_fields_name_tells_its_column, NAMED);
    tcase_add_test(tests, a_heading_that_is_only_akin_to_the_name_leaves_a_doubt);
    tcase_add_test(tests, a_spreadsheets_percentages_are_shares);
    ADD_LOOP(tests, a_files_name_may_hold_anything, NAMES);
    ADD_LOOP(tests, a_wrong_table_file_is_refused_at_its_line, WRONG);
}
