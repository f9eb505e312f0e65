/* What the suites of terrain files share: one file read from memory. */
#ifndef DG_TESTS_TERRAIN_RIG_H
#define DG_TESTS_TERRAIN_RIG_H

#include "formats/terrain/terrain.h"
#include "rig.h"

#define SURVEY_FOOT (1200.0 / 3937)

/* Coordinate systems, in ESRI's dialect of well-known text. */
#define WGS_84                                                                                    \
    "GEOGCS[\"GCS_WGS_1984\",DATUM[\"D_WGS_1984\",SPHEROID[\"WGS_1984\",6378137,298.257223563]]," \
    "PRIMEM[\"Greenwich\",0],UNIT[\"Degree\",0.0174532925199433]]"
#define PROJECTED(method, parameters, unit) \
    "PROJCS[\"map\"," WGS_84 ",PROJECTION[\"" method "\"]," parameters "UNIT[" unit "]]"
#define METER "\"Meter\",1"
#define WEB_MERCATOR                                                                    \
    PROJECTED("Mercator_Auxiliary_Sphere",                                              \
              "PARAMETER[\"False_Easting\",0],PARAMETER[\"False_Northing\",0],"         \
              "PARAMETER[\"Central_Meridian\",0],PARAMETER[\"Standard_Parallel_1\",0]," \
              "PARAMETER[\"Auxiliary_Sphere_Type\",0],",                                \
              METER)

typedef struct terrain_rig {
    dg_terrain_options options;
    const char *prj;   /* the text of a.prj; NULL if there is none */
    dg_file companion; /* any other file beside it */
    dg_grid grid;
    dg_triangles mesh;
    const char *notes; /* "" if there were none */
} terrain_rig;

extern terrain_rig land;

/* These fill `land`. The reader's own pool is gone by the time they return. */
bool try_terrain(const char *name, const void *bytes, size_t size);
void read_terrain(const char *name, const void *bytes, size_t size);
void read_terrain_text(const char *name, const char *content);
/* Asserts that the errors name the file, and hold the fragments. */
void refuse_terrain(const char *name, const void *bytes, size_t size, const char *fragments);
void refuse_terrain_text(const char *name, const char *content, const char *fragments);
/* Asserts that every shorter start of a file is refused. */
void refuse_each_cut(const char *name, const void *bytes, size_t size);
/* Asserts that copies with bytes changed at random are refused, or give a usable result. */
void survive_damage(const char *name, const void *bytes, size_t size);

double sample(size_t ix, size_t iy);
void assert_place(double x0, double y0, double dx, double dy);
void assert_note(const char *fragment);

#endif
