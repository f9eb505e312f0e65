/* Graphs, scenes and tunings, as editors on any system save them. */
#include <iconv.h>

#include "formats/file/files.h"
#include "rig.h"

#define BENCH "<graph label='Prüfstand'>\n<shaft name='s' inertia='2.5'/>\n</graph>\n"
#define DECLARING(encoding) "<?xml version='1.0' encoding='" encoding "'?>\n"

static dg_file encoded(const char *encoding, const char *content)
{
    size_t left = strlen(content), room = 4 * left;
    char *const bytes = DG_NEW(test_pool(), char, room), *in = (char *)content, *out = bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    ck_assert_uint_eq(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    return (dg_file){.bytes = bytes, .size = (size_t)(out - bytes)};
}

static void add_encoded(const char *name, const char *encoding, const char *content)
{
    const dg_file file = encoded(encoding, content);
    add_bytes(name, file.bytes, file.size);
}

/* The encoding that it is really in, and its text. */
static const char *const GRAPHS[][2] = {
    {"UTF-8", "\ufeff" DECLARING("UTF-8") BENCH},
    {"UTF-8", "\n  " DECLARING("UTF-8") BENCH},
    {"UTF-8", DECLARING("utf-16") BENCH},
    {"UTF-8", DECLARING("ISO-8859-1") BENCH},
    {"UTF-16", BENCH},
    {"UTF-16", DECLARING("UTF-8") BENCH},
    {"UTF-16BE", "\ufeff" DECLARING("UTF-16") BENCH},
    {"LATIN1", BENCH},
    {"LATIN1", DECLARING("UTF-8") BENCH},
    {"LATIN1", DECLARING("ISO-8859-1") BENCH},
    {"CP850", DECLARING("IBM850") BENCH},
};

START_TEST(a_graph_is_the_same_in_any_encoding)
{
    add_encoded("g.xml", GRAPHS[_i][0], GRAPHS[_i][1]);
    load_file("g.xml");
    ck_assert_str_eq(dg_model_describe(rig.model)->label, "Prüfstand");
    ck_assert_double_eq(get("s.inertia"), 2.5);
}

/* One character that is not ASCII, in a unit or a name, is all that shows the encoding. */
START_TEST(a_short_heading_is_the_same_in_any_encoding)
{
    const char *encoding = (const char *[]){"UTF-8", "WINDOWS-1252", "UTF-16"}[_i];
    const char *const headings[] = {"t,angle [°]", "t [µs],v",   "t,a [m/s²]",
                                    "n,M [N·m]",   "Höhe;Länge", "café",
                                    "t,v – km/h",  "t,v…",       "Maß\x1a"};
    dg_reader reader = {.pool = test_pool(), .errors = rig.errors};
    for (size_t i = 0; i < DG_COUNT(headings); i++) {
        const char *table = text("%s\n0,1\n1,2.5\n", headings[i]);
        const dg_file file = encoded(encoding, table);
        ck_assert_pstr_eq(dg_file_text(&reader, &file), table);
    }
}

START_TEST(utf_16_without_its_mark_is_refused_by_name)
{
    add_encoded("g.xml", _i ? "UTF-16BE" : "UTF-16LE", BENCH);
    ck_assert_int_eq(try_file("g.xml"), DG_BAD_INPUT);
    assert_errors("g.xml:1:|UTF-16 with a byte order mark");
}

START_TEST(what_only_looks_like_utf_8_is_not_printed)
{
    char forged[] = "\xe0\x9f\xbf \xed\xa0\x80 \xf0\x8f\xbf\xbf \xf4\x90\x80\x80";
    char edges[] = "\u0800\ud7ff\U00010000\U0010ffff";
    ck_assert(dg_is_utf_8(edges) && !dg_is_utf_8(forged));
    ck_assert_str_eq(dg_make_printable(forged, ""), "??? ??? ???? ????");
    ck_assert_uint_eq(strlen(dg_make_printable(edges, "")), 14);
}

static const char *const LINE_ENDS[] = {"\n", "\r\n", "\r"};

START_TEST(lines_are_counted_whatever_ends_them)
{
    const char *end = LINE_ENDS[_i];
    add_file("g.xml",
             text("%s<?xml version='1.0'?>%s<graph>%s<shaft name='s'%s inertia='x'/></graph>", end,
                  end, end, end));
    ck_assert_int_eq(try_file("g.xml"), DG_BAD_INPUT);
    assert_errors("g.xml:5:");
}

START_TEST(paths_may_hold_spaces_accents_and_backslashes)
{
    add_file("my parts/côté/arbre lourd.xml", "<shaft inertia='7'/>");
    add_graph("my parts/bench é.xml", "<shaft name='s' file='côté\\arbre lourd.xml'/>");
    add_file("g.xml", "<graph extends='my parts\\bench é.xml'/>");
    load_file("g.xml");
    ck_assert_double_eq(get("s.inertia"), 7);
}

static void load_knobs(void)
{
    add_file("s.lua", "parameter('on', { type = 'bool' }) parameter('mass', { unit = 'kg' })"
                      "parameter('note', { type = 'string' })");
    load("<script name='a' file='s.lua'/><script name='b' file='s.lua'/>");
}

static const char *const TUNINGS[][2] = {
    {"UTF-8", "\ufeffb.on: True\r\nb.mass: 1.5 t\r\nb.note: é\r\n"},
    {"UTF-16", "b.on: YES\r\nb.mass: '1500'\r\nb.note: é\r\n"},
    {"LATIN1", "---\n# é\nb: {on: on, mass: 1.5e3\u00a0kg, note: \"é\"}\n...\n"},
    {"UTF-8", "a: &base {on: yes, mass: 9, note: é}\nb:\n  mass: 1500\n  <<: *base\n"},
    {"UTF-8", "b: {<<: [{on: yes, mass: 1500}, {mass: 9, note: é}]}"},
};

START_TEST(a_tuning_is_the_same_however_it_was_saved)
{
    load_knobs();
    add_encoded("t.yaml", TUNINGS[_i][0], TUNINGS[_i][1]);
    assert_ok(dg_vehicle_load_tuning(rig.vehicle, "t.yaml", rig.errors));
    ck_assert_double_eq(get("b.on"), 1);
    ck_assert_double_eq(get("b.mass"), 1500);
    ck_assert_str_eq(get_text("b.note"), "é");
}

START_TEST(a_saved_tuning_reads_back_whatever_its_text_holds)
{
    const char *note = "\"é\"\n\\ \xc2\x85 \u2028 \uffff # \U0001f69a";
    add_file("s.lua", "parameter('note', { type = 'string' }) parameter('k', { unit = 'N\\n/m' })");
    load("<script name='s' file='s.lua'/>");
    set_text("s.note", note);
    set("s.k", 3);
    char saved[200];
    assert_ok(dg_vehicle_get_tuning(rig.vehicle, saved, sizeof saved, NULL, rig.errors));
    load("<script name='s' file='s.lua'/>");
    assert_ok(dg_vehicle_set_tuning(rig.vehicle, saved, rig.errors));
    ck_assert_str_eq(get_text("s.note"), note);
    ck_assert_double_eq(get("s.k"), 3);
}

static const char *const WRONG_TUNINGS[][2] = {
    {"a.on:\u00a0yes\na.mass: 1\n", "line 1 has a no-break space"},
    {"```yaml\na.mass: 1\n```\n", "the fence around code in Markdown"},
    {"a:\n\ton: yes\n", "t.yaml:2:|not tabs"},
    {"a.on: yes\na.note: \"C:\\my\"\n", "t.yaml:2:|write /"},
    {"a.on: yes\n\na.note: \x01\n", "t.yaml:3:|control characters"},
    {"a.mass: 1,5\n", "t.yaml:1:|ambiguous"},
    {"", "t.yaml:1:|the file is empty"},
    {"a: {<<: 3}\n", "<<: got '3'; expected a mapping"},
};

START_TEST(a_wrong_tuning_says_how_to_mend_it)
{
    load_knobs();
    add_file("t.yaml", WRONG_TUNINGS[_i][0]);
    ck_assert_int_eq(dg_vehicle_load_tuning(rig.vehicle, "t.yaml", rig.errors), DG_BAD_INPUT);
    assert_errors(WRONG_TUNINGS[_i][1]);
}

START_TEST(a_backslash_that_yaml_took_for_an_escape_is_named)
{
    add_file("s.yaml", "fleet: [{blueprint: \"graphs\\truck.xml\"}]");
    const dg_scene_def def = {.size = sizeof def, .file = "s.yaml"};
    ck_assert_int_eq(dg_scene_load(rig.context, &def, &rig.scene, rig.errors), DG_BAD_INPUT);
    assert_errors("s.yaml:1:|escape|write /");
}

START_TEST(a_message_that_cuts_a_character_short_is_still_utf_8)
{
    load_knobs();
    ck_assert_int_eq(dg_vehicle_set_tuning(rig.vehicle, text("%059dé", 0), rig.errors),
                     DG_BAD_INPUT);
    assert_errors(text("'%059d?'", 0));
}

SUITE(saved_files)
{
    tcase_add_loop_test(tests, a_short_heading_is_the_same_in_any_encoding, 0, 3);
    tcase_add_test(tests, what_only_looks_like_utf_8_is_not_printed);
    tcase_add_loop_test(tests, utf_16_without_its_mark_is_refused_by_name, 0, 2);
    ADD_LOOP(tests, a_graph_is_the_same_in_any_encoding, GRAPHS);
    ADD_LOOP(tests, lines_are_counted_whatever_ends_them, LINE_ENDS);
    tcase_add_test(tests, paths_may_hold_spaces_accents_and_backslashes);
    ADD_LOOP(tests, a_tuning_is_the_same_however_it_was_saved, TUNINGS);
    tcase_add_test(tests, a_saved_tuning_reads_back_whatever_its_text_holds);
    ADD_LOOP(tests, a_wrong_tuning_says_how_to_mend_it, WRONG_TUNINGS);
    tcase_add_test(tests, a_backslash_that_yaml_took_for_an_escape_is_named);
    tcase_add_test(tests, a_message_that_cuts_a_character_short_is_still_utf_8);
}
