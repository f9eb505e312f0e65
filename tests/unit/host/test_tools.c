/* What the API has for a host's own tools. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "rig.h"

static char buffer[100];
static size_t length;

START_TEST(roles_types_and_ranges_are_spelled)
{
    ck_assert_str_eq(dg_role_name(DG_PARAMETER), "parameter");
    ck_assert_str_eq(dg_type_name(DG_TRANSFORM), "transform");
    ck_assert(!dg_role_name((dg_role)99) && !dg_type_name((dg_type)-1));
    add_file("s.lua", "parameter('a', {min = 0, max = 2.5}) parameter('b', {choices = {'x', 'y'}})"
                      "parameter('c', {})");
    load("<script name='s' file='s.lua'/>");
    assert_ok(dg_range_text(field("s.a"), buffer, 5, &length));
    ck_assert(dg_same(buffer, "0 to") && length == strlen("0 to 2.5"));
    assert_ok(dg_range_text(field("s.b"), buffer, sizeof buffer, NULL));
    ck_assert_str_eq(buffer, "x, y");
    assert_ok(dg_range_text(field("s.c"), buffer, sizeof buffer, NULL));
    ck_assert_str_eq(buffer, "");
}

START_TEST(a_host_s_messages_are_like_the_library_s)
{
    const char *const known[] = {"braking", "grade", NULL};
    assert_ok(dg_suggest("brakign", known, buffer, sizeof buffer, NULL));
    ck_assert_str_eq(buffer, "; did you mean 'braking'?");
    assert_ok(dg_suggest("slalom", known, buffer, sizeof buffer, NULL));
    ck_assert_str_eq(buffer, "; expected one of braking, grade");
    dg_errors_add(rig.errors, "a.txt", 3, "100 %s\n\033[2J");
    dg_errors_add(rig.errors, "a.txt", 3, "100 %s\n\033[2J");
    dg_errors_add(rig.errors, NULL, 0, "late");
    ck_assert_str_eq(dg_errors_text(rig.errors), "a.txt:3: 100 %s ?[2J\nlate\n");
    char line[] = "a\tb\033[2J\xff\n";
    assert_ok(dg_sanitize_text(line, "\n"));
    ck_assert_str_eq(line, "a?b?[2J?\n");
}

START_TEST(numbers_and_units_are_read_and_written)
{
    double value = 0;
    assert_ok(dg_parse_quantity("72 km/h", "m/s", "--speed", &value, rig.errors));
    assert_close(value, 20, 1e-15);
    ck_assert(dg_parse_quantity("3 kg", "m/s", "--speed", &value, rig.errors) == DG_BAD_INPUT);
    assert_errors("--speed|kg");
    ck_assert(dg_parse_quantity("3", "furlong", "--speed", &value, rig.errors) == DG_BAD_INPUT);
    assert_errors("'furlong' is not a unit");
    assert_close(value, 20, 1e-15);

    assert_ok(dg_number_text(0.1 + 0.2, buffer));
    ck_assert_str_eq(buffer, "0.30000000000000004");
    dg_unit_info unit = {.size = sizeof unit};
    assert_ok(dg_unit_describe("kN*m/rad", &unit, rig.errors));
    ck_assert(unit.factor == 1000 && unit.kg == 1 && unit.m == 2 && unit.s == -2 &&
              unit.rad == -1 && unit.A == 0);
}

/* A quarter turn about x and then one about z is a third of a turn about (1, 1, 1). */
START_TEST(rotations_are_yaw_after_pitch_after_roll)
{
    double quaternion[4], angles[3];
    assert_ok(dg_rotation_from_angles((double[]){DG_PI / 2, 0, DG_PI / 2}, quaternion));
    for (int i = 0; i < 4; i++)
        assert_near(quaternion[i], 0.5, 1e-15);
    assert_ok(dg_rotation_to_angles((double[]){0.5, 0.5, 0.5, 0.5}, angles));
    for (int i = 0; i < 3; i++)
        assert_near(angles[i], i == 1 ? 0 : DG_PI / 2, 1e-15);
}

static void print_row(void *writer, const double *numbers, const char *file, int line)
{
    dg_write(writer, "%s:%d %.14g %.14g\n", file, line, numbers[0], numbers[1]);
}

START_TEST(columns_are_picked_and_converted)
{
    add_file("runs.csv", "name;load [kN];speed [km/h]\na;1,5;36\n\nb;2;72\n");
    const char *columns[] = {"speed", "2"}, *units[] = {"m/s", "N"};
    dg_writer rows = {buffer, sizeof buffer, 0};
    const dg_csv_def def = {sizeof def, "runs.csv", 2, columns, units, print_row, &rows};
    assert_ok(dg_csv_read(rig.context, &def, rig.errors));
    ck_assert_str_eq(buffer, "runs.csv:2 10 1500\nruns.csv:4 20 2000\n");
    columns[0] = "sped";
    ck_assert(dg_csv_read(rig.context, &def, rig.errors) == DG_BAD_INPUT);
    assert_errors("runs.csv:1|did you mean 'speed'");
}

START_TEST(a_baked_ground_reads_back)
{
    char bytes[40 + 8 * 5 * 3] = "untouched";
    dg_bake_def def = {sizeof def, (double[]){-2, 2}, (double[]){1, 3}, 1};
    use_road("{surface: x * y / 4}");
    assert_ok(dg_ground_bake(rig.ground, &def, bytes, sizeof bytes - 1, &length, rig.errors));
    ck_assert(length == sizeof bytes && dg_same(bytes, "untouched"));
    assert_ok(dg_ground_bake(rig.ground, &def, bytes, sizeof bytes, &length, rig.errors));
    add_bytes("baked.bin", bytes, sizeof bytes);
    use_road("{terrain: baked.bin}");
    assert_near(ground_at(1.5, 2.5).point[2], 1.5 * 2.5 / 4, 1e-12);
    def.cell = 1e-4;
    ck_assert(dg_ground_bake(rig.ground, &def, NULL, 0, &length, rig.errors) == DG_BAD_INPUT);
    assert_errors("40001 x 20001 samples");
}

static const char *contents_of(const char *path)
{
    FILE *stream = fopen(path, "r");
    ck_assert(stream && fgets(buffer, sizeof buffer, stream));
    fclose(stream);
    return buffer;
}

static dg_saving *begin_saving(const char *path, dg_save_mode mode, const char *contents)
{
    dg_saving *saving = NULL;
    assert_ok(dg_saving_begin(path, mode, &saving));
    fputs(contents, dg_saving_describe(saving)->stream);
    return saving;
}

START_TEST(a_file_is_replaced_only_by_a_commit)
{
    char folder[] = "/tmp/saving-XXXXXX";
    const char *path = text("%s/log.csv", mkdtemp(folder));
    dg_saving *first = begin_saving(path, DG_SAVE_NEW, "first"),
              *rival = begin_saving(path, DG_SAVE_NEW, "rival"),
              *last = begin_saving(path, DG_SAVE_OVER, "last");
    ck_assert(access(path, F_OK) != 0);
    assert_ok(dg_saving_commit(first, NULL));
    ck_assert(dg_saving_commit(first, NULL) == DG_MISUSE);
    ck_assert(dg_saving_commit(rival, NULL) == DG_FAILED && errno == EEXIST);
    ck_assert_str_eq(contents_of(path), "first");
    assert_ok(dg_saving_commit(last, NULL));
    ck_assert_str_eq(contents_of(path), "last");
    dg_saving_destroy(first);
    dg_saving_destroy(rival);
    dg_saving_destroy(last);
    ck_assert_msg(unlink(path) == 0 && rmdir(folder) == 0, "a temporary file is left");
}

/* Two folders each have a part.xml, and a setting names a file by its whole path. */
static dg_package *make_package(void)
{
    add_file("scene.yaml", "{road: {terrain: g.asc}, fleet: [{blueprint: a/top.xml}]}");
    add_file("g.asc", "ncols 2 nrows 2 xllcenter 0 yllcenter 0 cellsize 9 5 5 -9999 5");
    add_graph("a/top.xml", "<shaft name='s' file='part.xml'/><assembly name='n' file='/b/n.xml'/>"
                           "<script name='c' file='c.lua'/>");
    add_graph("/b/n.xml", "<shaft name='s' file='part.xml'/>");
    add_file("a/part.xml", "<shaft inertia='2'/>");
    add_file("/b/part.xml", "<shaft inertia='3'/>");
    add_file("a/c.lua",
             "parameter('t', {type = 'table'}) assert(require('m') + require('d.m') == 3)");
    add_file("a/m.lua", "return 1");
    add_file("a/d/m.lua", "return require('d.n')");
    add_file("a/d/n.lua", "return 2");
    add_file("/b/t.csv", "0,7\n1,8\n");
    const dg_scene_def def = {.size = sizeof def,
                              .file = "scene.yaml",
                              .rate = "50",
                              .settings = &(dg_setting){"c.t", "/b/t.csv#1,2", NULL, 0},
                              .setting_count = 1};
    dg_package *package = NULL;
    assert_ok(dg_package_create(rig.context, &def, &package, rig.errors));
    return package;
}

/* Through a folder, with the manifest cut short by so many bytes. */
static dg_status write_and_read(dg_package *made, size_t lost, dg_package **read)
{
    char folder[] = "/tmp/package-XXXXXX";
    const dg_package_entry *entry;
    ck_assert(mkdtemp(folder));
    for (size_t i = 0; (entry = dg_package_entry_at(made, i)); i++) {
        FILE *stream = fopen(text("%s/%s", folder, entry->name), "wb");
        fwrite(entry->bytes, 1, entry->size - (i ? 0 : lost), stream);
        fclose(stream);
    }
    const dg_status status = dg_package_read(folder, read, rig.errors);
    for (size_t i = 0; (entry = dg_package_entry_at(made, i)); i++)
        unlink(text("%s/%s", folder, entry->name));
    rmdir(folder);
    dg_package_destroy(made);
    return status;
}

static const char *text_in(const dg_scene *scene, const char *path)
{
    const dg_entrant *entrant = dg_scene_entrant(scene, 0);
    const dg_field *found = NULL;
    assert_ok(dg_model_find(entrant->model, path, &found, rig.errors));
    assert_ok(dg_get_text(entrant->vehicle, found, buffer, sizeof buffer, NULL));
    return buffer;
}

START_TEST(a_package_loads_without_its_files)
{
    dg_package *package = NULL;
    dg_context *elsewhere = NULL;
    dg_scene *scene = NULL;
    dg_touch touch;
    assert_ok(write_and_read(make_package(), 0, &package));
    assert_ok(dg_context_create(NULL, &elsewhere, rig.errors));
    assert_ok(dg_package_mount(package, elsewhere));
    assert_ok(dg_scene_load(elsewhere, dg_package_scene(package), &scene, rig.errors));
    ck_assert(dg_scene_describe(scene)->rate == 50);
    ck_assert_str_eq(text_in(scene, "s.inertia"), "2");
    ck_assert_str_eq(text_in(scene, "n.s.inertia"), "3");
    ck_assert_str_eq(text_in(scene, "c.t"), "0 7; 1 8");
    ck_assert(!strstr(dg_package_scene(package)->settings->value, "/b/"));
    assert_ok(dg_ground_sample(dg_scene_ground(scene), 0, 0, 9, &touch, &(bool){0}, rig.errors));
    assert_near(touch.point[2], 5, 1e-12);
    dg_scene_destroy(scene);
    dg_context_destroy(elsewhere);
    dg_package_destroy(package);
}

START_TEST(a_damaged_package_is_refused)
{
    dg_package *made = make_package(), *read = NULL;
    const size_t size = dg_package_entry_at(made, 0)->size;
    ck_assert(write_and_read(made, (size_t[]){1, size / 2, size}[_i], &read) == DG_BAD_INPUT);
    ck_assert(!read);
    assert_errors("the package is damaged");
}

SUITE(tools)
{
    tcase_add_test(tests, roles_types_and_ranges_are_spelled);
    tcase_add_test(tests, a_host_s_messages_are_like_the_library_s);
    tcase_add_test(tests, numbers_and_units_are_read_and_written);
    tcase_add_test(tests, rotations_are_yaw_after_pitch_after_roll);
    tcase_add_test(tests, columns_are_picked_and_converted);
    tcase_add_test(tests, a_baked_ground_reads_back);
    tcase_add_test(tests, a_file_is_replaced_only_by_a_commit);
    tcase_add_test(tests, a_package_loads_without_its_files);
    tcase_add_loop_test(tests, a_damaged_package_is_refused, 0, 3);
}
