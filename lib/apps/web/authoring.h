/* The requests that change the ground, and copy in a terrain. */
#ifndef DG_APPS_WEB_AUTHORING_H
#define DG_APPS_WEB_AUTHORING_H

#include "apps/web/request.h"

web_handler web_change_ground, web_list_terrains, web_upload_terrain;

#endif
