/* The requests for watching, driving and tuning. */
#ifndef DG_APPS_WEB_DRIVING_H
#define DG_APPS_WEB_DRIVING_H

#include "apps/web/request.h"

web_handler web_poll, web_get_scene, web_get_values, web_get_ground, web_get_tiles, web_set,
    web_pause, web_step, web_reset;

#endif
