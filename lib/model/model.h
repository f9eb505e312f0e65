/* A compiled graph: everything that its vehicles share. */
#ifndef DG_MODEL_MODEL_H
#define DG_MODEL_MODEL_H

#include "fields/values.h"
#include "model/names.h"
#include "model/workspaces.h"
#include "script/binding/program.h"
#include "sdk/component.h"

/* How many of each a layout has so far. */
typedef struct dg_layout_mark {
    int coordinates, elements, meshes, rotors;
} dg_layout_mark;

/* A component: physical if it has a type, a script if it has a program. */
typedef struct dg_part {
    dg_group group;
    const dg_component_type *type;
    const dg_program *program;
    dg_pose placement;            /* in the outermost graph's frame */
    int body;                     /* that it is, or is mounted on; or DG_NO_BODY */
    size_t offset;                /* of its struct, in the block of values */
    const struct dg_part *leader; /* the first of its batch; in none, itself */
    struct dg_part *next_lane;    /* or NULL */
    int lane;
    dg_layout_mark first, end; /* what it declared, which state files name after it */
} dg_part;

typedef enum dg_combine {
    DG_SOLE,
    DG_SUM,
    DG_MIN,
    DG_MAX
} dg_combine;

typedef struct dg_source {
    size_t offset, detail; /* as in dg_field */
    double scale;
} dg_source;

/* Everything that is wired to one field, or to one element of an array. */
typedef struct dg_link {
    const dg_field *field;
    const dg_field *via; /* gives the range, and the unit that the sources are scaled to */
    size_t element;
    size_t offset, size; /* of that element's bytes */
    dg_combine combine;
    DG_LIST_OF(dg_source) sources;
    bool plain; /* one source, which needs no conversion: equal bytes mean nothing to do */
    const struct dg_reframing *reframing; /* of a wheel's place, or NULL; see frames.h */
    dg_where where;
} dg_link;

/* Keeps a value for a delayed wire. */
typedef struct dg_latch {
    const dg_field *field;
    size_t from, to, size;
} dg_latch;

/* One entry of the signal order: a link to update, or else a script to run. */
typedef struct dg_task {
    const dg_link *link;
    double lowest, highest;  /* a number between these is copied, with nothing more to do */
    uint32_t from, to, size; /* of a plain link, at hand; otherwise `size` is 0 */
    uint32_t script;
    uint32_t followers; /* the next so many are links that only the script can give news */
} dg_task;

typedef DG_LIST_OF(dg_part *) dg_parts;

/* One callback of one component. A list of them ends in one without a function. */
typedef struct dg_call {
    union {
        dg_probe_fn *probe;
        dg_pace_fn *pace;
        dg_prepare_fn *prepare;
        dg_describe_fn *describe;
        dg_review_fn *review;
        dg_advance_fn *advance;
        dg_publish_fn *publish;
    };
    uint32_t offset;
    int16_t query;   /* its place among those that probe, or -1 */
    uint8_t lanes;   /* how many queries it has */
    uint8_t touches; /* that each of their queries has room for */
} dg_call;

typedef DG_LIST_OF(dg_call) dg_calls;

/* The calls around the solver. Stepping has one set, and settling another. */
typedef struct dg_solve_calls {
    dg_calls probe, prepare, describe, review, advance;
    bool (*solve)(dg_system *system);
} dg_solve_calls;

/* What a component or an assembly is called in earlier snapshots. */
typedef struct dg_renaming {
    const char *path, *former;
} dg_renaming;

struct dg_model {
    dg_pool pool;
    dg_model_info info;
    const dg_sources *sources;
    const dg_script_options *script_options;
    const dg_component_type *const *types; /* while it is compiled */
    dg_words files;

    const dg_scope *root;
    dg_parts parts;          /* by path */
    dg_parts physical;       /* bodies first */
    dg_parts bodies, joints; /* in the layout's order: the chassis is body 0 */
    dg_parts probing;        /* those of them that have a probe, once for each query */
    dg_parts solids;         /* those that may have a shape */
    dg_parts dependent;      /* those that are retuned with any other */
    dg_parts fallible;       /* those that can fail a step */
    dg_parts scripts;        /* in signal order */
    const dg_part *chassis;
    size_t touch_count; /* that all the probes have room for */
    DG_LIST_OF(const dg_group *) interfaces;
    dg_fields fields; /* of the components */
    DG_LIST_OF(dg_preset_info) presets;
    DG_LIST_OF(dg_connection) connections;
    DG_LIST_OF(dg_renaming) renamings;
    dg_words drops; /* the paths of what a snapshot may hold and lose */

    unsigned char *values; /* the block that each vehicle starts with */
    size_t values_size;
    dg_offsets indirect;
    dg_offsets output_quads, output_numbers; /* which cover what physical components publish */
    dg_offsets means; /* the numbers among their outputs that are means over a step */

    DG_LIST_OF(dg_task) tasks;
    DG_LIST_OF(const dg_link *) feedback; /* from physical outputs to scripts with a post_step */
    DG_LIST_OF(dg_latch) latches;

    dg_calls pace, publish;
    dg_solve_calls stepping, settling;
    dg_parts deriving, always_derived; /* leaders with derived outputs; those that wires read */
    dg_lines state_lines, other_lines; /* of the block: those that a step changes, and the rest */
    dg_layout layout;
    dg_workspaces *workspaces; /* the one part that changes */
    /* A graph that exposes ports is an assembly, and may need what is connected to them. */
    bool exposes_ports;
    const dg_field *loose_mount; /* exposed, and with no body in this graph: it cannot run */
};

/* How many queries its probe fills, if it has one. */
static inline size_t dg_queries_of(const dg_model *model, const dg_part *part)
{
    return part->type->probe_count ? part->type->probe_count(model->values + part->offset) : 1;
}

/* A wheel or a track. */
static inline bool dg_is_running_gear(const dg_part *part)
{
    return part->type && part->type->add_traction;
}

/* The group of a component type, on its own. */
void dg_describe_type(dg_pool *pool, const dg_component_type *type, dg_group *group);

#endif
