/* Models, and what is in them. */
#ifndef DRIVEGRAPH_MODEL_H
#define DRIVEGRAPH_MODEL_H

#include "errors.h"

DG_BEGIN_API

typedef enum dg_role {
    DG_INPUT = 0,     /* may change each step; saturates */
    DG_PARAMETER = 1, /* may be retuned while running; refused when out of range */
    DG_CONSTANT = 2,  /* fixed once the vehicle has started */
    DG_OUTPUT = 3,
    DG_PORT = 4
} dg_role;

/* Each type, and the numbers that dg_get_numbers and dg_set_numbers exchange for it. */
typedef enum dg_type {
    DG_REAL = 0,        /* 1 */
    DG_INTEGER = 1,     /* 1, whole */
    DG_BOOL = 2,        /* 1: 0 or 1 */
    DG_ENUM = 3,        /* 1: an index into `choices` */
    DG_VECTOR = 4,      /* 3 */
    DG_TRANSFORM = 5,   /* 7: position, then quaternion x y z w */
    DG_LIST = 6,        /* any number */
    DG_TABLE = 7,       /* x y, x y, ... */
    DG_STRING = 8,      /* text only */
    DG_SHAFT = 9,       /* a port: no value */
    DG_BODY = 10,       /* a port: no value */
    DG_SUSPENSION = 11, /* a port: no value */
    DG_MAP = 12,        /* n, then n of y; then rows, each an x and n values */
    DG_FLUID = 13       /* a port: no value */
} dg_type;

typedef struct dg_field_info {
    const char *path; /* "engine.throttle" */
    const char *name; /* "throttle" */
    const char *label;
    const char *doc;
    const char *unit; /* "" for none; a table has two, as in "rpm, N*m", a map three */
    dg_role role;
    dg_type type;
    double min, max; /* infinite where there is no limit; of a table or a map, its values' */
    bool min_excluded, max_excluded;
    bool required; /* has no default */
    bool optional; /* may be unset, which reads as NaN or "none" */
    bool wired;    /* a wire writes it, so nothing else may */
    bool array;    /* holds `length` values of its type, one after another */
    size_t length;
    const char *default_text;   /* as a graph file would spell it; NULL if there is none */
    const char *const *choices; /* of an enum, ending in NULL */
    bool sealed;                /* inside a sealed graph: a host can only read it */
} dg_field_info;

/* A group of fields: a component, an interface or a component type. */
typedef struct dg_group_info {
    const char *path; /* "rear.wheel_l" */
    const char *type; /* "wheel", "script", "interface", ... */
    const char *label;
    const char *doc;
    const char *file; /* where it is defined; NULL for a type */
    int line;
} dg_group_info;

/* One wire or mechanical link, with patterns and interfaces resolved. */
typedef struct dg_connection {
    const char *container;
    const dg_field *from;
    const dg_field *to;
    bool delayed;
} dg_connection;

typedef struct dg_model_info {
    const char *name;
    const char *label;
    const char *doc;
    bool sealed; /* the graph itself, whatever those that it contains or extends are */
} dg_model_info;

/* A named set of values. The setting {"preset", name} chooses it. */
typedef struct dg_preset_info {
    const char *name; /* "laden"; an assembly's is "trailer.laden" */
    const char *label;
    const char *doc;
    const char *file;
    int line;
    const dg_field *const *fields; /* of components: those that it gives values */
    size_t field_count;
} dg_preset_info;

/* Reads and checks a graph, reporting every mistake. `context` may be NULL for the defaults. A
 * catalogue name will do for a file: "awd_8x8" and "vehicle.awd_8x8" mean "awd_8x8.xml". */
DG_API dg_status dg_model_load(const dg_context *context, const char *file, dg_model **model,
                               dg_errors *errors);
/* Destroy its vehicles first. */
DG_API void dg_model_destroy(dg_model *model);
DG_API const dg_model_info *dg_model_describe(const dg_model *model);

/* Appends to `warnings` what is valid, but likely to be a mistake. Finding some is DG_OK. */
DG_API dg_status dg_model_lint(const dg_model *model, dg_errors *warnings, dg_errors *errors);

/* These enumerate, and return NULL past the last. Groups come sorted by path. */
DG_API const dg_group *dg_model_component(const dg_model *model, size_t index);
DG_API const dg_group *dg_model_interface(const dg_model *model, size_t index);
DG_API const dg_connection *dg_model_connection(const dg_model *model, size_t index);
/* Those that a host may choose, as they were written. */
DG_API const dg_preset_info *dg_model_preset(const dg_model *model, size_t index);
/* The files that were read, the graph itself first. */
DG_API const char *dg_model_file(const dg_model *model, size_t index);
/* The component types that graphs may use. */
DG_API const dg_group *dg_context_type(const dg_context *context, size_t index);

DG_API const dg_group_info *dg_group_describe(const dg_group *group);
DG_API const dg_field *dg_group_field(const dg_group *group, size_t index);
DG_API const dg_field_info *dg_field_describe(const dg_field *field);
/* The component fields that a field stands for: itself, unless it belongs to an interface. Its
 * values times `scale` (may be NULL) are in the target's unit. */
DG_API const dg_field *dg_field_target(const dg_field *field, size_t index, double *scale);

/* Resolves a path. The handle serves every vehicle of the model. */
DG_API dg_status dg_model_find(const dg_model *model, const char *path, const dg_field **field,
                               dg_errors *errors);
/* Resolves a path or pattern. Stores up to `capacity` matches, and how many exist in `count`. */
DG_API dg_status dg_model_match(const dg_model *model, const char *pattern, const dg_field **fields,
                                size_t capacity, size_t *count, dg_errors *errors);

DG_END_API

#endif
