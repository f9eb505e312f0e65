/* A host's component type, dressed as a built-in one. This folder is all that stands between the
 * public interface, which is kept, and the solver, which is free to change. */
#ifndef DG_COMPONENTS_CUSTOM_H
#define DG_COMPONENTS_CUSTOM_H

#include "sdk/component.h"

#define DG_MAX_CUSTOM_SPEEDS 64
#define DG_MAX_CUSTOM_HOLDS 64

typedef struct dg_custom_type {
    dg_component_type type;
    dg_type_def def; /* but for its text and its fields */
    dg_group group;  /* the fields, with their offsets in an instance */
} dg_custom_type;

/* An instance begins with this, and its fields follow. */
typedef struct dg_custom {
    const dg_custom_type *type;
    const dg_element *element; /* over the speeds of its connected ports; NULL if there are none */
    char fault[120];           /* why this step must fail; empty between steps */
} dg_custom;

typedef struct dg_custom_port {
    int index; /* of its shaft, or of its body or DG_NO_BODY */
    int load;  /* its rotor on a shaft, or its mass on a body; -1 if there is no body to bear it */
    dg_pose frame; /* the component's, in the body's or else in the world */
} dg_custom_port;

/* Which callback is running. As bits, so that a call can say where it belongs. */
typedef enum dg_moment {
    DG_IN_TUNE = 1 << 0,
    DG_IN_RESET = 1 << 1,
    DG_IN_DESCRIBE = 1 << 2,
    DG_IN_ADVANCE = 1 << 3,
    DG_IN_PUBLISH = 1 << 4
} dg_moment;

struct dg_component {
    dg_custom *instance;
    dg_moment moment;
    dg_system *system; /* NULL in `reset`, and when `tune` only checks */
    double h;
    dg_writer fault;
    dg_conditions *conditions; /* in a `describe` that is only asked for its rigid holds; or NULL */
};

static inline void *dg_custom_at(dg_custom *instance, const dg_field *field)
{
    return (unsigned char *)instance + field->offset;
}

/* define.c: NULL and errors if the definition has mistakes. */
const dg_custom_type *dg_custom_define(dg_pool *pool, const dg_type_def *def, dg_errors *errors);

/* callbacks.c */
void dg_custom_bind(dg_component_type *type);

/* Each fails the component unless all is well. `call` is the caller's name. */
bool dg_custom_allows(dg_component *self, const char *call, unsigned moments);
/* NULL unless the field is there, and has one of the `types`, as bits. */
const dg_field *dg_custom_field(dg_component *self, const char *call, size_t index, unsigned types);

#define DG_CUSTOM_FAIL(self, ...) \
    ((self)->fault.length ? (void)0 : dg_write(&(self)->fault, __VA_ARGS__))

/* mechanics.c: stores one speed or six, and returns which. */
size_t dg_custom_speeds(const dg_component *self, const dg_field *port, double *speeds);

#endif
