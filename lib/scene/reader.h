/* What all parts of a scene's reader share. A scene's own keys are read with the same units, ranges
 * and messages as fields. */
#ifndef DG_SCENE_READER_H
#define DG_SCENE_READER_H

#include "base/terrain.h"
#include "formats/yaml/reader.h"
#include "model/layer.h"
#include "physics/ground/ground.h"

/* A terrain file, as it was loaded. All zero for any other ground. */
typedef struct dg_loaded_terrain {
    const char *keys; /* all that the scene said of it, to tell whether another says the same */
    const char *path;
    const dg_ground_shape *shape;
    dg_grid grid;    /* of a heightmap */
    double slope[2]; /* that was added to a mesh */
    const dg_errors *notes;
    size_t first_note, end_note; /* its own among those */
} dg_loaded_terrain;

/* What takes long to load and never changes, so that other scenes may share it. */
typedef struct dg_assets {
    dg_map models; /* by file */
    dg_loaded_terrain terrain;
} dg_assets;

typedef struct dg_scene_reader {
    dg_scene *scene; /* NULL when only a ground or a tyre is read */
    const dg_context *context;
    dg_scene_def def;
    dg_reader reader;
    dg_pool *pool;
    dg_errors *errors;
    dg_assets assets;
    const dg_assets *shared; /* of a scene that outlives this one, or NULL */
    dg_ground *ground;
    dg_world *world; /* the scene's, or NULL */
    double gravity, seed;
    dg_map ids;        /* the entry that has each */
    dg_map hulls;      /* by file */
    dg_map logged;     /* the names of the fields that have columns */
    dg_settings keys;  /* those of the settings that name a key, and not a field */
    bool lost_vehicle; /* to a mistake, so paths into it cannot be checked */
    bool lost_thing;   /* likewise, anything of a world's */
} dg_scene_reader;

/* Runs `job` in the reader's pool, and hands on the errors that it raised. */
dg_status dg_run_reader(dg_scene_reader *r, void (*job)(void *), void *argument, dg_errors *errors);

dg_setting *dg_copy_settings(dg_pool *pool, const dg_setting *settings, size_t count);

dg_lookup dg_lookup_in(dg_scene_reader *r, const dg_model *model, dg_where where);
/* False and an error for a field that cannot be written while the vehicle runs. */
bool dg_check_adjustable(dg_scene_reader *r, const dg_field *field, dg_where where);

/* A list that ends in NULL. */
#define DG_KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The key's text, or NULL. */
const dg_yaml *dg_scalar_key(dg_scene_reader *r, const dg_yaml *mapping, const char *key);
/* Whether `node`, which may be NULL, is a mapping. Reports its keys that are not `known`. */
bool dg_check_keys(dg_scene_reader *r, const dg_yaml *node, const char *what,
                   const char *const *known);

dg_yaml *dg_new_node(dg_pool *pool, dg_yaml_kind kind, const char *text, dg_where where);
/* A copy of `mapping` in which `key` has that value. */
const dg_yaml *dg_with_key(dg_pool *pool, const dg_yaml *mapping, const char *key,
                           const dg_yaml *value);

/* A field of no component, by which values of a key are read. */
dg_field *dg_field_of_key(dg_scene_reader *r, const dg_spec *spec);
/* A field's or a key's value. Each number of a vector may have a unit of its own. */
bool dg_read_node(dg_scene_reader *r, const dg_field *field, const dg_yaml *node, dg_value *value);
/* These leave the value alone if the key is absent or wrong. `spec` gives the key's name, type,
 * unit and range. */
bool dg_read_key(dg_scene_reader *r, const dg_yaml *mapping, dg_spec spec, double *value);
/* Two such values, as in [10, -5]. */
bool dg_read_pair(dg_scene_reader *r, const dg_yaml *mapping, dg_spec spec, double pair[2]);
bool dg_read_text(dg_scene_reader *r, const char *text, dg_where where, dg_spec spec,
                  double *value);

#endif
