/* A world's own numbers, as a scene logs and watches them: "rope/tension", "wall/contact_force".
 * Each has a field that is of no model. */
#ifndef DG_SCENE_READINGS_H
#define DG_SCENE_READINGS_H

#include "scene/reader.h"

typedef DG_LIST_OF(dg_column) dg_readings;

/* Whether a path is meant for one: a field's has a dot. */
bool dg_names_reading(const dg_scene_reader *r, const char *path);
/* Of "ID/NAME"; or of "NAME", for everything that has it. Either may be a pattern. If there are
 * none, that is reported. */
dg_readings dg_find_readings(dg_scene_reader *r, const char *path, dg_where where);

static inline bool dg_is_reading_field(const dg_field *field)
{
    return !field->group->model;
}

double dg_read_reading(const dg_world *world, const dg_field *field);

#endif
