/* One live run of a scene, from its loading until a reset or a reload replaces it. */
#ifndef DG_APPS_WEB_SIMULATION_H
#define DG_APPS_WEB_SIMULATION_H

#include "apps/web/ruts.h"

#define WEB_KEPT_FRAMES 128
#define WEB_PRESET "preset" /* among the edits, it stands for that key of the vehicle's entry */

typedef struct web_simulation {
    cli_pool *pool;
    dg_scene *scene;
    json_t *document;  /* what it was loaded from; see draft.h */
    json_t *edits;     /* from the panel, in the order of the changes: {ID: {PATH: text}} */
    json_t *originals; /* what the fields behind those held before: {ID: {PATH: text}} */
    web_channels channels;
    web_ruts *ruts;
    double *frames; /* a ring of the latest */
    uint64_t frame_count, steps;
    bool driven[WEB_MAX_VEHICLES]; /* taken over from the scene */
    bool failed;
    bool astray; /* sealed values could not be put back, so only a new run has them */
} web_simulation;

/* Loaded but not started; or NULL and errors. It is counted by reference, as a GRcBox. */
web_simulation *web_simulation_load(const dg_context *context, const char *file,
                                    const GArray *settings, dg_errors *errors);
void web_simulation_release(web_simulation *sim);
/* Keeps a frame some sixty times a second. */
bool web_simulation_step(web_simulation *sim, dg_errors *errors);
void web_simulation_keep_frame(web_simulation *sim);
const double *web_simulation_frame(const web_simulation *sim, uint64_t index);

/* Writes an input of the controls, if the vehicle has it. The scene then leaves that one alone. */
void web_simulation_drive(web_simulation *sim, size_t vehicle, const char *control, double value);
/* Puts the vehicles that were being driven where they were, at the speed that they had. A world is
 * left as it starts, since one might be put inside something, or beyond the reach of its rope. */
void web_simulation_follow(web_simulation *sim, const web_simulation *old);

#endif
