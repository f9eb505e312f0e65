/* Records a run, and writes it into one page. */
#include <math.h>

#include "apps/common/dynamometer.h"
#include "apps/web/assets.h"
#include "apps/web/describe.h"
#include "apps/web/ruts.h"
#include "apps/web/terrain.h"
#include "apps/web/web.h"

#define FRAME_RATE 100 /* at most, Hz */
#define MAX_FRAMES 20000
#define MAX_SAMPLES 4000000
#define MIN_FRAMES 16
#define FIGURES 4 /* that are kept of a channel's range */
#define CURVE_ROWS 100

/* Deflated bytes. With base 64's third more, and the script, the page stays under 5 MB. */
#define DATA_BUDGET 3000000
#define TILE_BUDGET 1000000
#define MAX_TRIANGLES 50000

struct web_report {
    const cli_call *call;
    web_channels channels;
    web_ruts *ruts;
    json_t *data;
    double *frames;
    size_t width, count, capacity;
    uint64_t steps, stride; /* one step in `stride` makes a frame */
};

static json_t *describe_curve(size_t vehicle, const dg_group *group, const GArray *curve)
{
    json_t *points = json_array();
    CLI_EACH (cli_curve_point, p, curve)
        json_array_append_new(points,
                              web_numbers((double[]){p->rpm, p->torque, p->power, p->braking}, 4));
    return json_pack("{sI ss so}", "vehicle", (json_int_t)vehicle, "path",
                     dg_group_describe(group)->path, "points", points);
}

/* A component that cannot be put on a bench has no curve, which is no fault of the run. */
static json_t *describe_curves(const dg_scene *scene)
{
    json_t *curves = json_array();
    const dg_entrant *entrant;
    for (size_t i = 0; i < WEB_PLOTTED_VEHICLES && (entrant = web_entrant(scene, i)); i++)
        CLI_ENUMERATE (group, dg_model_component, entrant->model) {
            g_autoptr(cli_pool) pool = cli_pool_new();
            const cli_bench *bench =
                cli_has_curve(group) ? cli_open_bench(pool, entrant->vehicle, group, NULL) : NULL;
            if (bench)
                json_array_append_new(
                    curves, describe_curve(i, group, cli_measure_curve(bench, CURVE_ROWS)));
        }
    return curves;
}

web_report *web_report_open(const cli_call *call, dg_scene *scene)
{
    cli_pool *pool = call->pool;
    web_report *r = CLI_NEW(pool, web_report, 1);
    r->call = call;
    r->channels = web_channels_of(pool, scene);
    r->ruts = web_ruts_of(pool, scene);
    r->width = r->channels.list->len;
    r->capacity = 2 * (size_t)(CLAMP(MAX_SAMPLES / (double)r->width, MIN_FRAMES, MAX_FRAMES) / 2);
    r->frames = CLI_NEW(pool, double, (r->capacity + 1) * r->width);
    r->stride = (uint64_t)ceil(dg_scene_describe(scene)->rate / FRAME_RATE);
    r->data = web_keep(pool, json_pack("{ss so so so}", "version", dg_version(), "scene",
                                       web_describe_scene(pool, &r->channels), "ground",
                                       web_describe_ground(pool, scene, MAX_TRIANGLES), "curves",
                                       describe_curves(scene)));
    return r;
}

static double *frame_at(const web_report *r, size_t index)
{
    return r->frames + index * r->width;
}

/* Drops every other frame. */
static void thin(web_report *r)
{
    r->count = (r->count + 1) / 2;
    r->stride *= 2;
    for (size_t i = 1; i < r->count; i++)
        memcpy(frame_at(r, i), frame_at(r, 2 * i), r->width * sizeof(double));
}

/* Makes the present the last frame, unless it is that already. */
static void record(web_report *r)
{
    const double time = dg_scene_describe(r->channels.scene)->time;
    if (!r->count || *frame_at(r, r->count - 1) < time)
        web_read_frame(&r->channels, time, frame_at(r, r->count++));
}

void web_report_observe(web_report *r)
{
    web_gather_ruts(r->ruts, dg_scene_describe(r->channels.scene)->time);
    if (r->steps++ % r->stride)
        return;
    if (r->count == r->capacity)
        thin(r);
    record(r);
}

/* A power of ten. */
static double step_for(const web_report *r, size_t index)
{
    const web_channel *channel = &g_array_index(r->channels.list, web_channel, index);
    if (channel->resolution > 0 || channel->discrete)
        return channel->discrete ? 1 : channel->resolution;
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < r->count; i++)
        if (isfinite(frame_at(r, i)[index])) {
            least = MIN(least, frame_at(r, i)[index]);
            most = MAX(most, frame_at(r, i)[index]);
        }
    const double range = least <= most ? MAX(most - least, 1e-5 * fabs(most)) : 0;
    return pow(10, ceil(log10(CLAMP(range, 1e-8, 1e300))) - FIGURES);
}

static json_t *pack_frames(const web_report *r)
{
    json_t *series = json_array();
    for (size_t i = 0; i < r->width; i++)
        json_array_append_new(series, web_pack(r->frames + i, r->count, r->width, step_for(r, i)));
    return series;
}

/* The tiles around everywhere that a body has been. */
static json_t *sample_tiles(const web_report *r)
{
    cli_pool *pool = r->call->pool;
    const json_t *ground = json_object_get(r->data, "ground");
    if (!json_is_null(json_object_get(ground, "triangles")) ||
        !json_is_null(json_object_get(ground, "loop")))
        return json_array();
    GArray *places = CLI_ARRAY(pool, web_place);
    for (size_t k = 0; k < r->width; k++)
        if (cli_has_extension(g_array_index(r->channels.list, web_channel, k).name, ".pose.qx"))
            for (size_t i = 0; i < r->count; i++)
                *CLI_PUSH(places, web_place) =
                    (web_place){frame_at(r, i)[k - 3], frame_at(r, i)[k - 2]};
    return web_sample_around(pool, dg_scene_ground(r->channels.scene), places, TILE_BUDGET);
}

static web_bytes compress_to_fit(web_report *r)
{
    for (;;) {
        json_object_set_new(r->data, "series", pack_frames(r));
        const web_bytes data =
            web_deflate(r->call->pool, web_dump(r->call->pool, json_incref(r->data)));
        if (data.size <= DATA_BUDGET || r->count <= MIN_FRAMES)
            return data;
        thin(r);
        record(r);
    }
}

/* All that came from files is inside the base 64, so none of it can be taken for markup. */
void web_report_write(web_report *r, FILE *stream, const char *problem)
{
    record(r);
    json_object_set_new(r->data, "problem", cli_json_text(r->call->pool, problem));
    json_object_set_new(r->data, "tiles", sample_tiles(r));
    json_object_set_new(r->data, "ruts", web_pack_ruts(r->ruts, 0, WEB_MAX_RUTS));
    const web_bytes data = compress_to_fit(r);
    fputs(WEB_PAGE_HEAD, stream);
    fprintf(stream,
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<style>%s</style>\n<body>\n<script id=\"report\" type=\"text/plain\">",
            (const char *)web_page_css);
    g_autofree char *base64 = g_base64_encode(data.bytes, data.size);
    fputs(base64, stream);
    fprintf(stream, "</script>\n<script>%s</script>\n", (const char *)web_page_js);
}
