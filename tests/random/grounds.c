/* What would follow `road:` in a scene, and the terrain file that it may name. */
#include "trial.h"

#define CELLS 24

static void key(trial *t, const char *text, double low, double high)
{
    dg_write(&t->road, "%s %.4g", text, uniform(t, low, high));
}

/* Both kinds of file span a square with the origin in its middle. */
static void draw_terrain(trial *t, bool is_mesh)
{
    const double cell = spread(t, 2, 10), corner = -cell * CELLS / 2;
    const double height = cell * spread(t, 0.01, 0.15);
    dg_write(&t->road, "terrain: terrain.%s", is_mesh ? "obj" : "asc");
    if (!is_mesh)
        dg_write(&t->terrain, "ncols %d\nnrows %d\nxllcenter %g\nyllcenter %g\ncellsize %g\n",
                 CELLS, CELLS, corner, corner, cell);
    for (int row = 0; row < CELLS; row++)
        for (int column = 0; column < CELLS; column++) {
            const int last = row * CELLS + column + 1;
            if (is_mesh)
                dg_write(&t->terrain, "v %g %g ", corner + cell * column, corner + cell * row);
            dg_write(&t->terrain, "%.3f\n", uniform(t, 0, height));
            if (is_mesh && row && column)
                dg_write(&t->terrain, "f %d %d %d\nf %d %d %d\n", last, last - 1, last - CELLS - 1,
                         last, last - CELLS - 1, last - CELLS);
        }
}

static void draw_shape(trial *t)
{
    const int shape = pick(t, 9);
    t->on_plane = shape < 2;
    if (shape == 0) {
        dg_write(&t->road, "grade: 0");
    } else if (shape == 1) {
        key(t, "grade:", -0.4, 0.4);
        key(t, ", bank:", -0.25, 0.25);
    } else if (shape == 2) {
        key(t, "hill: {height:", -4, 4);
        key(t, ", sigma:", 6, 20);
        key(t, ", center: [25,", -5, 5);
        dg_write(&t->road, "]}");
    } else if (shape == 3) {
        key(t, "rough: {amplitude:", 0.005, 0.08);
        key(t, ", wavelength:", 2, 10);
        dg_write(&t->road, "}");
    } else if (shape == 4) {
        dg_write(&t->road, "iso_class: %d", pick(t, 6));
    } else if (shape == 5) {
        key(t, "step: {x: 12, height:", -1.5, 0.6);
        dg_write(&t->road, "}");
    } else if (shape == 6) {
        key(t, "ramp: {x_start: 10, x_top: 20, lip: 1, height:", 0.3, 2);
        dg_write(&t->road, "}");
    } else {
        draw_terrain(t, shape == 7);
    }
}

void draw_ground(trial *t)
{
    static const char *const materials[] = {"rigid", "sand", "clay", "snow"};
    dg_write(&t->road, "{");
    draw_shape(t);
    key(t, ", mu:", 0.05, 1.3);
    if (chance(t, 0.2))
        dg_write(&t->road, ", material: %s", materials[1 + pick(t, 3)]);
    if (chance(t, 0.3)) {
        dg_write(&t->road, ", patches: [{x: [10, 30], material: %s", materials[pick(t, 4)]);
        key(t, ", mu:", 0, 1);
        key(t, ", y: [", -3, 1);
        dg_write(&t->road, ", 50]}]");
    }
    t->on_plane &= !strstr(t->road.text, "patches");
    dg_write(&t->road, "}");
}
