/* OBJ files, and the splitting of their polygons. */
#include "terrain_rig.h"

#define CORNERS "v 0 0 1\nv 2 0 1\nv 2 3 1\nv 0 3 1\n"

static dg_vec area_of(size_t triangle)
{
    const uint32_t *c = land.mesh.corners[triangle];
    const dg_vec *v = land.mesh.vertices;
    return dg_scale(dg_cross(dg_sub(v[c[1]], v[c[0]]), dg_sub(v[c[2]], v[c[0]])), 0.5);
}

/* Triangles that overlap, or stray outside, have too much area or face the other way. */
static void assert_covers(double area, dg_vec normal)
{
    double sum = 0;
    for (size_t i = 0; i < land.mesh.count; i++) {
        ck_assert_double_gt(dg_dot(area_of(i), normal), 0);
        sum += dg_length(area_of(i));
    }
    assert_close(sum, area, 1e-9);
}

static const char *const RECTANGLES[] = {
    CORNERS "f 1 2 3 4",
    CORNERS "f 1// 2// 3//\nf 1/1/1 3/2 4//7\n",
    CORNERS "f -4 -3 -2 -1\nv 9 9 9\n",
    CORNERS "f 1 2 \\\r\n 3\\\n4 # the floor\r\n",
    CORNERS "f 1 2 2 3 4 1\nf 1 1 2\nv 1 0 1\nf 1 5 2\n",
    "f 1 2 3 4\n" CORNERS,
    "\xef\xbb\xbf" CORNERS "vn 0 0 1\nvt 0 0\ng a \\\nf 1 2 3\nl 1 2\n# C:\\\nf 1 2 3 4\n",
    "# H\xf6he\rv 0 0 1 1\r\tv\t2. 0 1 .5 .5 .5\rv 2 3e0 1#\rv 0 \\\r3 +1\rf 1 2 3 4\r",
};

START_TEST(faces_may_be_written_in_any_style)
{
    read_terrain_text("a.obj", RECTANGLES[_i]);
    ck_assert_uint_eq(land.mesh.count, 2);
    assert_covers(6, DG_UP);
    ck_assert_double_eq(land.mesh.vertices[2].z, 1);
}

START_TEST(y_up_is_a_rotation)
{
    land.options.y_up = true;
    read_terrain_text("a.obj", "v 1 2 3\nv 1 2 4\nv 2 2 3\nf 1 2 3\n");
    const dg_vec first = land.mesh.vertices[0];
    ck_assert(first.x == 1 && first.y == -3 && first.z == 2);
    assert_covers(0.5, DG_UP);
}

START_TEST(far_from_zero_only_rounding_counts_as_no_area)
{
    read_terrain_text("a.obj", "v 556440.1 5394932.1 0\nv 556440.2 5394932.3 0\n"
                               "v 556440.4 5394932.7 0\nv 556440.1 5394932.101 0\n"
                               "f 1 2 3\nf 1 2 4\n");
    ck_assert_uint_eq(land.mesh.count, 1);
    ck_assert_double_eq(land.mesh.vertices[land.mesh.corners[0][2]].y, 5394932.101);
}

static const struct {
    int count;
    double area, points[12][2];
} OUTLINES[] = {
    {4, 2, {{0, 0}, {2, 1}, {4, 0}, {2, 2}}},
    {8, 7, {{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}},
    {8, 3, {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}}},
    {7, 4, {{0, 0}, {2, 0}, {2, 1}, {5, 1}, {2, 1}, {2, 2}, {0, 2}}},
    /* A frame, with a bridge to its hole. */
    {10, 8, {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}},
};

START_TEST(a_concave_face_is_covered_once_from_any_corner_in_any_plane)
{
    static const dg_vec planes[][2] = {{{1, 0, 0}, {0, 1, 0}}, {{0, 1, 0}, {1, 0, 0}},
                                       {{0, 1, 0}, {0, 0, 1}}, {{0, 0, 1}, {0, 1, 0}},
                                       {{0, 0, 1}, {1, 0, 0}}, {{1, 0, 0}, {0, 0, 1}}};
    const int count = OUTLINES[_i].count;
    for (size_t p = 0; p < DG_COUNT(planes); p++)
        for (int first = 0; first < count; first++) {
            const char *vertices = "", *face = "f";
            for (int i = 0; i < count; i++) {
                const double *at = OUTLINES[_i].points[(first + i) % count];
                const dg_vec v = dg_add_scaled(dg_scale(planes[p][0], at[0]), at[1], planes[p][1]);
                vertices = text("%sv %g %g %g\n", vertices, v.x, v.y, v.z);
                face = text("%s %d", face, i + 1);
            }
            read_terrain_text("a.obj", text("%s%s", vertices, face));
            assert_covers(OUTLINES[_i].area, dg_cross(planes[p][0], planes[p][1]));
        }
}

/* Its corners lie at even angles, at 10 from the middle or up to `dent` nearer. */
static const char *star(int count, double dent, double *area)
{
    const size_t capacity = 60 * (size_t)count;
    dg_writer file = {DG_NEW(test_pool(), char, capacity), capacity, 0};
    const double step = 2 * DG_PI / count;
    double last = 10;
    *area = 0;
    for (int i = 1; i <= count; i++) {
        const double radius = i < count ? 10 - uniform(0, dent) : 10;
        dg_write(&file, "v %.17g %.17g 0\n", radius * cos(i * step), radius * sin(i * step));
        *area += last * radius * sin(step) / 2;
        last = radius;
    }
    dg_write(&file, "f");
    for (int i = 1; i <= count; i++)
        dg_write(&file, " %d", i);
    return file.text;
}

START_TEST(a_star_keeps_its_area)
{
    double area;
    seed_random((unsigned)_i);
    read_terrain_text("a.obj", star(5 + 40 * _i, 9, &area));
    assert_covers(area, DG_UP);
}

START_TEST(only_concave_faces_have_a_limit)
{
    double area;
    seed_random(1);
    read_terrain_text("a.obj", star(5000, 0, &area));
    assert_covers(area, DG_UP);
    refuse_terrain_text("a.obj", star(5000, 1, &area), "a.obj:5001|concave with 5000 corners");
}

START_TEST(a_raised_corner_on_a_straight_edge_makes_no_wall)
{
    read_terrain_text("a.obj", CORNERS "v 1 0 1.2\nf 1 5 2 3 4\n");
    ck_assert_uint_eq(land.mesh.count, 3);
    for (size_t i = 0; i < land.mesh.count; i++)
        ck_assert_double_gt(area_of(i).z, 0);
}

static const char *const BAD_MESHES[][2] = {
    {CORNERS, "no faces"},
    {CORNERS "f 1 1 2\n", "no face has any area"},
    {CORNERS "f 1 2\n", "a.obj:5|has 2 corners"},
    {CORNERS "f 1 2 3\r\nf 1 2 5\n", "a.obj:6|no vertex 5; the file has 4"},
    {CORNERS "f 1 2 -5\n", "a.obj:5|no vertex -5"},
    {CORNERS "f 0 1 2\n", "a.obj:5|'0' is not a corner"},
    {CORNERS "f 1 2 3.5\n", "'3.5' is not a corner"},
    {CORNERS "f 1 2 18446744073709551619\n", "is not a corner"},
    {"\nv 1 2\n", "a.obj:2|has 2 coordinates"},
    {"v 1,5 2 3\n", "a.obj:1|'1,5' is not a coordinate"},
    {"v 1 nan 3\n", "'nan' is not a coordinate"},
    {"v 1 2 3e9\n", "within 1e+08"},
};

START_TEST(a_bad_mesh_is_refused_with_its_line)
{
    refuse_terrain_text("a.obj", BAD_MESHES[_i][0], BAD_MESHES[_i][1]);
}

START_TEST(a_damaged_mesh_does_no_harm)
{
    survive_damage("a.obj", RECTANGLES[4], strlen(RECTANGLES[4]));
}

SUITE(terrain_meshes)
{
    ADD_LOOP(tests, faces_may_be_written_in_any_style, RECTANGLES);
    tcase_add_test(tests, y_up_is_a_rotation);
    tcase_add_test(tests, far_from_zero_only_rounding_counts_as_no_area);
    ADD_LOOP(tests, a_concave_face_is_covered_once_from_any_corner_in_any_plane, OUTLINES);
    tcase_add_loop_test(tests, a_star_keeps_its_area, 0, 8);
    tcase_add_test(tests, only_concave_faces_have_a_limit);
    tcase_add_test(tests, a_raised_corner_on_a_straight_edge_makes_no_wall);
    ADD_LOOP(tests, a_bad_mesh_is_refused_with_its_line, BAD_MESHES);
    tcase_add_test(tests, a_damaged_mesh_does_no_harm);
}
