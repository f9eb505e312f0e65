#include "apps/web/ruts.h"

#include <math.h>

#define RESOLUTION 2e-3 /* m, s, and of a unit vector */
#define HEADROOM 0.5    /* m: the ground is sought from this far above a piece */

/* The page gets a series for each number. */
typedef struct piece {
    double time;
    double middle[3], half[3]; /* and from there to its end */
    double normal[2];          /* of the ground: x and y */
    double width, depth;
} piece;

#define SERIES (sizeof(piece) / sizeof(double))

web_ruts *web_ruts_of(cli_pool *pool, const dg_scene *scene)
{
    web_ruts *ruts = CLI_NEW(pool, web_ruts, 1);
    ruts->scene = scene;
    ruts->pieces = CLI_ARRAY(pool, piece);
    return ruts;
}

static void add_piece(web_ruts *ruts, const dg_rut *rut, double time)
{
    piece p = {.time = time, .width = rut->width, .depth = rut->depth};
    for (int i = 0; i < 3; i++) {
        p.middle[i] = (rut->from[i] + rut->to[i]) / 2;
        p.half[i] = rut->to[i] - p.middle[i];
    }
    dg_touch touch;
    bool found = false;
    dg_ground_sample(dg_scene_ground(ruts->scene), p.middle[0], p.middle[1], p.middle[2] + HEADROOM,
                     &touch, &found, NULL);
    if (found)
        memcpy(p.normal, touch.normal, sizeof p.normal);
    if (ruts->pieces->len == WEB_MAX_RUTS)
        g_array_remove_range(ruts->pieces, 0, WEB_MAX_RUTS / 16);
    g_array_append_val(ruts->pieces, p);
    ruts->end++;
}

/* The vehicles of a world share one store. */
void web_gather_ruts(web_ruts *ruts, double time)
{
    const size_t stores = dg_scene_world(ruts->scene) ? 1 : WEB_MAX_VEHICLES;
    const dg_entrant *entrant;
    for (size_t i = 0; i < stores && (entrant = web_entrant(ruts->scene, i)); i++) {
        dg_rut_range range = {0};
        dg_rut rut = {.size = sizeof rut};
        dg_vehicle_get_ruts(entrant->vehicle, &range);
        for (uint64_t number = MAX(range.first, ruts->seen[i]);
             dg_vehicle_get_rut(entrant->vehicle, number, &rut); number++)
            add_piece(ruts, &rut, time);
        ruts->seen[i] = range.end;
    }
}

json_t *web_pack_ruts(const web_ruts *ruts, uint64_t from, size_t most)
{
    const uint64_t oldest = ruts->end - ruts->pieces->len, first = CLAMP(from, oldest, ruts->end);
    const size_t count = MIN(most, ruts->end - first);
    json_t *series = json_array();
    for (size_t k = 0; count && k < SERIES; k++) {
        const double *numbers = (void *)&g_array_index(ruts->pieces, piece, first - oldest);
        json_array_append_new(series, web_pack(numbers + k, count, SERIES, RESOLUTION));
    }
    return json_pack("{sI so}", "next", (json_int_t)first + (json_int_t)count, "series", series);
}
