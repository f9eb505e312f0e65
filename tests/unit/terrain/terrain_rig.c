#include "terrain_rig.h"

#define DAMAGED_COPIES 300

terrain_rig land;

static bool offer_file(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    if (land.companion.path && dg_same(path, land.companion.path)) {
        *bytes = land.companion.bytes;
        *size = land.companion.size;
        return true;
    }
    *bytes = land.prj;
    *size = land.prj ? strlen(land.prj) : 0;
    return land.prj && dg_same(path, "a.prj");
}

bool try_terrain(const char *name, const void *bytes, size_t size)
{
    dg_reader reader = {.pool = dg_pool_child(test_pool()),
                        .errors = rig.errors,
                        .sources = &(dg_sources){.read = offer_file}};
    const dg_file file = {
        .path = name, .bytes = dg_copy_part(reader.pool, bytes, size), .size = size};
    const dg_terrain_reader r = {&reader, test_pool(), dg_errors_create(), &file, land.options};
    dg_terrain terrain = {0};
    const bool read = dg_terrain_read(&r, &terrain);
    land.grid = terrain.grid;
    land.mesh = terrain.triangles;
    land.notes = text("%s", dg_errors_text(r.notes));
    dg_errors_destroy(r.notes);
    dg_pool_free(reader.pool);
    return read;
}

void read_terrain(const char *name, const void *bytes, size_t size)
{
    const bool read = try_terrain(name, bytes, size);
    ck_assert_msg(read && !error_count(), "%s", dg_errors_text(rig.errors));
}

void read_terrain_text(const char *name, const char *content)
{
    read_terrain(name, content, strlen(content));
}

void refuse_terrain(const char *name, const void *bytes, size_t size, const char *fragments)
{
    ck_assert_msg(!try_terrain(name, bytes, size), "%zu bytes of %s were read", size, name);
    assert_errors(text("%s|%s", name, fragments));
}

void refuse_terrain_text(const char *name, const char *content, const char *fragments)
{
    refuse_terrain(name, content, strlen(content), fragments);
}

void refuse_each_cut(const char *name, const void *bytes, size_t size)
{
    for (size_t cut = 0; cut < size; cut++)
        refuse_terrain(name, bytes, cut, "");
}

static bool is_usable(void)
{
    const dg_grid *g = &land.grid;
    bool usable = land.mesh.count || (g->nx >= 2 && g->ny >= 2 && g->dx > 0 && g->dy > 0);
    for (size_t i = 0; i < g->nx * g->ny; i++)
        usable &= fabs(g->heights[i]) <= DG_MAX_COORDINATE;
    for (size_t i = 0; i < 3 * land.mesh.count; i++)
        usable &= land.mesh.corners[i / 3][i % 3] < land.mesh.vertex_count;
    return usable;
}

void survive_damage(const char *name, const void *bytes, size_t size)
{
    seed_random(1);
    for (int i = 0; i < DAMAGED_COPIES; i++) {
        char *copy = dg_copy_part(test_pool(), bytes, size);
        for (int changes = 1 + pick(3); changes > 0; changes--)
            copy[pick((int)size)] = (char)(pick(2) ? pick(256) : '0' + pick(10));
        if (try_terrain(name, copy, size))
            ck_assert(is_usable());
        else
            assert_errors(name);
    }
}

double sample(size_t ix, size_t iy)
{
    ck_assert(ix < land.grid.nx && iy < land.grid.ny);
    return land.grid.heights[iy * land.grid.nx + ix];
}

void assert_place(double x0, double y0, double dx, double dy)
{
    assert_near(land.grid.x0, x0, 1e-8);
    assert_near(land.grid.y0, y0, 1e-8);
    assert_close(land.grid.dx, dx, 1e-12);
    assert_close(land.grid.dy, dy, 1e-12);
}

void assert_note(const char *fragment)
{
    ck_assert_msg(strstr(land.notes, fragment), "expected \"%s\" in: %s", fragment, land.notes);
}
