/* One live run of a scene, from its loading until a reset or a reload replaces it. */
#ifndef DG_APPS_WEB_STAGE_H
#define DG_APPS_WEB_STAGE_H

#include "apps/web/channels.h"
#include "apps/web/json.h"

#define WEB_KEPT_FRAMES 128

typedef struct web_stage {
    dg_pool pool;
    dg_scene *scene;
    void **owner;      /* its place in the pool that it was rehearsed in */
    json_t *document;  /* what it was loaded from; see draft.h */
    json_t *edits;     /* from the panel, in the order of the changes: {ID: {PATH: text}} */
    json_t *originals; /* what the fields behind those held before: {ID: {PATH: text}} */
    web_channels channels;
    double *frames; /* a ring of the latest */
    uint64_t frame_count, steps;
    bool driven[WEB_MAX_VEHICLES]; /* taken over from the scene */
    bool failed;
} web_stage;

/* Loaded but not started; or NULL and errors. */
web_stage *web_stage_load(const dg_context *context, const char *file, dg_errors *errors);
void web_stage_destroy(web_stage *stage);
bool web_stage_start(web_stage *stage, dg_errors *errors);
/* Keeps a frame some sixty times a second. */
bool web_stage_step(web_stage *stage, dg_errors *errors);
void web_stage_keep_frame(web_stage *stage);
const double *web_stage_frame(const web_stage *stage, uint64_t index);

/* Writes an input of the controls, if the vehicle has it. The scene then leaves that one alone. */
void web_stage_drive(web_stage *stage, size_t vehicle, const char *control, double value);
/* Puts the vehicles that were being driven where they were, at the speed that they had. */
void web_stage_follow(web_stage *stage, const web_stage *old);

#endif
