/* Asks PROJ about coordinate reference systems. No datum is changed, so it needs no grids. */
#include <proj.h>

#include "formats/terrain/georeference.h"

struct dg_projection {
    PJ *inverse;        /* from the map to its own longitude and latitude */
    double unit, angle; /* its ends' units, in metres and in degrees */
};

typedef struct inquiry {
    dg_pool *pool;
    PJ_CONTEXT *proj;
    dg_georeference *g;
} inquiry;

static void close_proj(void *proj)
{
    proj_context_destroy(proj);
}

static void ignore_message(void *user, int level, const char *message)
{
    (void)user;
    (void)level;
    (void)message;
}

dg_proj *dg_proj_open(const dg_terrain_reader *r)
{
    void **owner = dg_pool_adopt(r->reader->pool, close_proj);
    PJ_CONTEXT *proj = *owner = proj_context_create();
    if (!proj)
        dg_pool_exhausted(r->reader->pool);
    proj_log_func(proj, NULL, ignore_message);
    proj_context_set_enable_network(proj, false);
    return proj;
}

static void destroy_object(void *object)
{
    proj_destroy(object);
}

/* PROJ's functions take NULL for an object, and then fail. */
static PJ *keep(const inquiry *q, PJ *object)
{
    *dg_pool_adopt(q->pool, destroy_object) = object;
    return object;
}

/* In metres or radians, and negative along an axis that points down; 0 if there is none. */
static double axis_unit(const inquiry *q, const PJ *crs, int axis)
{
    const PJ *axes = keep(q, proj_crs_get_coordinate_system(q->proj, crs));
    const char *direction = "";
    double unit = 0;
    proj_cs_get_axis_info(q->proj, axes, axis, NULL, NULL, &direction, &unit, NULL, NULL, NULL);
    return dg_same(direction, "down") ? -unit : unit;
}

static bool read_heights(const inquiry *q, const PJ *crs, int axis)
{
    const double unit = axis_unit(q, crs, axis);
    if (unit != 0) {
        q->g->height_unit = fabs(unit);
        q->g->is_depth = unit < 0;
    }
    return unit != 0;
}

static bool read_ellipsoid(const inquiry *q, const PJ *crs)
{
    double minor = 0;
    const PJ *ellipsoid = keep(q, proj_get_ellipsoid(q->proj, crs));
    if (!proj_ellipsoid_get_parameters(q->proj, ellipsoid, &q->g->radius, &minor, NULL, NULL))
        return false;
    q->g->flattening = 1 - minor / q->g->radius;
    return true;
}

/* A file's x is the easting, whatever the order of its system's axes. */
static bool read_projection(const inquiry *q, const PJ *crs)
{
    const PJ *globe = keep(q, proj_crs_get_geodetic_crs(q->proj, crs));
    const PJ *as_defined = keep(q, proj_create_crs_to_crs_from_pj(q->proj, crs, globe, NULL, NULL));
    PJ *inverse =
        as_defined ? keep(q, proj_normalize_for_visualization(q->proj, as_defined)) : NULL;
    if (!inverse)
        return false;
    dg_projection *projection = DG_NEW(q->pool, dg_projection, 1);
    *projection = (dg_projection){inverse, q->g->unit, axis_unit(q, globe, 0) / DG_DEGREE};
    q->g->projection = projection;
    return true;
}

static bool read_map(const inquiry *q, const PJ *crs, PJ_TYPE type)
{
    q->g->in_degrees = type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS;
    q->g->unit = axis_unit(q, crs, 0) / (q->g->in_degrees ? DG_DEGREE : 1);
    read_heights(q, crs, 2);
    return q->g->unit > 0 && (type == PJ_TYPE_ENGINEERING_CRS || read_ellipsoid(q, crs)) &&
           (type != PJ_TYPE_PROJECTED_CRS || read_projection(q, crs));
}

static bool read_system(const inquiry *q, const PJ *crs, bool of_heights)
{
    const PJ_TYPE type = crs ? proj_get_type(crs) : PJ_TYPE_UNKNOWN;
    switch (type) {
    case PJ_TYPE_BOUND_CRS:
        return read_system(q, keep(q, proj_get_source_crs(q->proj, crs)), of_heights);
    case PJ_TYPE_COMPOUND_CRS:
        return (of_heights ||
                read_system(q, keep(q, proj_crs_get_sub_crs(q->proj, crs, 0)), false)) &&
               read_system(q, keep(q, proj_crs_get_sub_crs(q->proj, crs, 1)), true);
    case PJ_TYPE_VERTICAL_CRS:
        return of_heights && read_heights(q, crs, 0);
    case PJ_TYPE_GEOGRAPHIC_2D_CRS:
    case PJ_TYPE_GEOGRAPHIC_3D_CRS:
    case PJ_TYPE_PROJECTED_CRS:
    case PJ_TYPE_ENGINEERING_CRS:
        return of_heights ? read_heights(q, crs, 2) : read_map(q, crs, type);
    default:
        return false;
    }
}

bool dg_crs_from_wkt(dg_pool *pool, dg_proj *proj, const char *text, dg_georeference *g)
{
    const inquiry q = {pool, proj, g};
    const char *const options[] = {"STRICT=NO", NULL};
    return read_system(&q, keep(&q, proj_create_from_wkt(proj, text, options, NULL, NULL)), false);
}

bool dg_crs_from_text(dg_pool *pool, dg_proj *proj, const char *text, dg_georeference *g)
{
    const inquiry q = {pool, proj, g};
    return read_system(&q, keep(&q, proj_create(proj, text)), false);
}

bool dg_crs_of_heights(dg_pool *pool, dg_proj *proj, int code, dg_georeference *g)
{
    const inquiry q = {pool, proj, g};
    const char *digits = dg_format(pool, "%d", code);
    const PJ *crs =
        keep(&q, proj_create_from_database(proj, "EPSG", digits, PJ_CATEGORY_CRS, 0, NULL));
    /* Programs also name the datum, or the longitudes and latitudes, that heights are taken on. */
    if (crs)
        return proj_get_type(crs) == PJ_TYPE_GEOGRAPHIC_2D_CRS || read_system(&q, crs, true);
    return keep(&q, proj_create_from_database(proj, "EPSG", digits, PJ_CATEGORY_DATUM, 0, NULL)) !=
           NULL;
}

double dg_crs_unit(dg_proj *proj, int code, bool angular)
{
    char digits[16];
    const char *category = "";
    double size = 0;
    snprintf(digits, sizeof digits, "%d", code);
    proj_uom_get_info_from_database(proj, "EPSG", digits, NULL, &size, &category);
    return !dg_same(category, angular ? "angular" : "linear") ? 0
           : angular                                          ? size / DG_DEGREE
                                                              : size;
}

static dg_vec transform(PJ *operation, PJ_DIRECTION way, dg_vec place, double from, double to)
{
    const PJ_COORD result =
        proj_trans(operation, way, proj_coord(place.x / from, place.y / from, 0, 0));
    return (dg_vec){result.xy.x * to, result.xy.y * to, 0};
}

dg_vec dg_unproject(const dg_projection *p, dg_vec place)
{
    return transform(p->inverse, PJ_FWD, place, p->unit, p->angle);
}

dg_vec dg_project(const dg_projection *p, dg_vec place)
{
    return transform(p->inverse, PJ_INV, place, p->angle, p->unit);
}
