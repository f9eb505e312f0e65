/* From a map's own units to metres of ground. Functions that return bool report why they fail. */
#ifndef DG_FORMATS_TERRAIN_GEOREFERENCE_H
#define DG_FORMATS_TERRAIN_GEOREFERENCE_H

#include "formats/terrain/internal.h"

#define DG_DEGREE (DG_PI / 180)
#define DG_SURVEY_FOOT (1200.0 / 3937)

typedef struct dg_projection dg_projection;

/* What a file says of its numbers. A unit that it does not name is 0. */
struct dg_georeference {
    bool is_map;
    double unit; /* of x and y, in metres or in degrees */
    bool in_degrees;
    double height_unit; /* m */
    bool is_depth;
    double offset, scale; /* a height in that unit is offset + scale * sample */

    double radius, flattening;       /* of the ellipsoid */
    const dg_projection *projection; /* NULL unless it is known */
};

/* ---- crs.c: PROJ ---- */

typedef struct pj_ctx dg_proj;

/* A context that is silent and has no network. It is closed with the reader's pool. */
dg_proj *dg_proj_open(const dg_terrain_reader *r);

/* Each fills in what a system says. False, with no report, if PROJ knows no map, or no system of
 * heights, by that text or code. */
bool dg_crs_from_wkt(dg_pool *pool, dg_proj *proj, const char *text, dg_georeference *g);
bool dg_crs_from_text(dg_pool *pool, dg_proj *proj, const char *text, dg_georeference *g);
bool dg_crs_of_heights(dg_pool *pool, dg_proj *proj, int code, dg_georeference *g);
/* EPSG's unit in metres or in degrees; 0 if it is none of that kind. */
double dg_crs_unit(dg_proj *proj, int code, bool angular);

/* Between metres of the map, and longitude and latitude in degrees. Not finite where it fails. */
dg_vec dg_unproject(const dg_projection *projection, dg_vec place);
dg_vec dg_project(const dg_projection *projection, dg_vec place);

/* ---- arc_info.c ---- */

bool dg_crs_from_arc_info(const dg_terrain_reader *r, const char *text, dg_georeference *g);

/* ---- The steps, in their order ---- */

/* Reads the .prj beside the file, if there is one. */
bool dg_prj_read(const dg_terrain_reader *r, dg_georeference *g);
/* Likewise the .aux.xml, with the scale, the unit and the gaps of the samples. */
bool dg_aux_xml_read(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid);
/* Settles the units, and leaves the heights in metres, and x and y in metres or degrees. */
bool dg_grid_convert(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid);
/* Takes the map's distortion out of a grid without gaps. */
bool dg_grid_flatten(const dg_terrain_reader *r, const dg_georeference *g, dg_grid *grid);

#endif
