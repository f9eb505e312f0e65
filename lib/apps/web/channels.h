/* The numbers that the page gets for each moment, which together are a frame. */
#ifndef DG_APPS_WEB_CHANNELS_H
#define DG_APPS_WEB_CHANNELS_H

#include "apps/common/fields.h"

/* Of a larger fleet, only these are drawn. */
#define WEB_MAX_VEHICLES 12
#define WEB_CONTROLS "vehicle_control"

typedef struct web_channel {
    const char *name, *unit;
    size_t vehicle;
    bool logged;       /* a column of the scene's log */
    bool discrete;     /* holds between frames */
    double resolution; /* that drawing needs of it; 0 if it is only plotted */
} web_channel;

/* A field that gives one channel, or for a pose several. */
typedef struct web_source {
    const dg_vehicle *vehicle;
    const dg_field *field;
    const dg_field *chassis_pose; /* if it is a wheel's pose */
} web_source;

/* The time comes first, and the log's columns last. */
typedef struct web_channels {
    dg_scene *scene;
    GArray *list;    /* of web_channel */
    GArray *sources; /* of web_source */
} web_channels;

web_channels web_channels_of(cli_pool *pool, dg_scene *scene);
void web_read_frame(const web_channels *channels, double time, double *frame);

/* NULL past the last that is drawn. */
const dg_entrant *web_entrant(const dg_scene *scene, size_t index);

#endif
