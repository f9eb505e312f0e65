/* The numbers that the page gets for each moment, which together are a frame. */
#ifndef DG_APPS_WEB_CHANNELS_H
#define DG_APPS_WEB_CHANNELS_H

#include "apps/common/fields.h"

/* Of a larger fleet, only the first have plots, and only in a world are others drawn. */
#define WEB_PLOTTED_VEHICLES 12
#define WEB_MAX_VEHICLES 200
#define WEB_MAX_THINGS 1000 /* a world's objects, and its ropes */

typedef struct web_channel {
    const char *name, *unit;
    ptrdiff_t vehicle; /* -1 for an object or a rope */
    bool logged;       /* a column of the scene's log */
    bool discrete;     /* holds between frames */
    double resolution; /* that drawing needs of it; 0 if it is only plotted */
} web_channel;

/* A field, an object or a rope. Each gives a channel for each of its numbers. */
typedef struct web_source {
    const dg_vehicle *vehicle;
    const dg_field *field;
    const dg_field *chassis_pose; /* if it is a wheel's pose */
    const dg_object *object;
    const dg_rope *rope;
} web_source;

/* The time comes first, and the log's columns last. */
typedef struct web_channels {
    dg_scene *scene;
    GArray *list;    /* of web_channel */
    GArray *sources; /* of web_source */
} web_channels;

web_channels web_channels_of(cli_pool *pool, dg_scene *scene);
void web_read_frame(const web_channels *channels, double time, double *frame);

/* These enumerate, and return NULL past the last that is drawn. */
const dg_entrant *web_entrant(const dg_scene *scene, size_t index);
const dg_object *web_object(const dg_scene *scene, size_t index);
const dg_rope *web_rope(const dg_scene *scene, size_t index);
/* The interface that it is driven by, or NULL. */
const dg_group *web_controls_of(const dg_model *model);

#endif
