/* Single numbers of a scene, found by path once and then read as it runs. */
#ifndef DG_SCENE_GAUGES_H
#define DG_SCENE_GAUGES_H

#include "scene/reader.h"

/* It serves every scene that shares its scene's models. */
typedef struct dg_gauge {
    dg_column column; /* without a field, it is the time */
    size_t index;     /* among the field's numbers */
} dg_gauge;

typedef DG_LIST_OF(dg_gauge) dg_gauges;

/* Those of a path or a pattern, as `log` takes it, which may end in a part: "chassis.inertia.z",
 * "gearbox.gear_ratios.2". If there are none, that is reported. */
dg_gauges dg_find_gauges(dg_scene_reader *r, const char *path, dg_where where);
/* NaN if it is unset. */
double dg_read_gauge(const dg_scene *scene, const dg_gauge *gauge);

#endif
