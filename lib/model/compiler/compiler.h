/* The passes that turn graph files into a model. Each goes on after a mistake, so that one run
 * reports them all. */
#ifndef DG_MODEL_COMPILER_COMPILER_H
#define DG_MODEL_COMPILER_COMPILER_H

#include "formats/xml/reader.h"
#include "model/model.h"
#include "model/seal.h"

#define DG_MAX_MEMBERS 10000
#define DG_MAX_ELEMENTS 200000
#define DG_MAX_NESTING 32
#define DG_MAX_NAME 100

/* An element of a graph file, in one use of that file. */
typedef struct dg_statement {
    const dg_node *node;
    const dg_sheet *sheet;
    const dg_scope *scope; /* that its paths start from */
    dg_member *member;     /* that it makes, or is an entry of */
    size_t order;          /* of reading */
    bool dropped;
    const dg_sheet *hidden_by; /* that removed or replaced this entry or preset, or NULL */
    dg_part *part;
    DG_LIST_OF(const dg_node *) part_files; /* the nearest first */
    dg_fields fields;                       /* that an interface's entry made */
    const dg_field *alias; /* the one of an entry that has a name, even if it is hidden */
    bool resolved;
} dg_statement;

typedef DG_LIST_OF(dg_statement *) dg_statements;

/* One signal to one component's field. Between arrays it carries every element. */
typedef struct dg_wire {
    const dg_statement *statement;
    dg_field *from, *to;
    const dg_field *via; /* the target as it was named */
    size_t element;      /* of whichever end is an array, */
    size_t count;        /* out of this many; 0 if neither is, or both */
    bool fills;          /* from one field, to every element of an array */
    dg_combine combine;
    bool delayed;
    size_t latch;                   /* where a delayed value is kept */
    struct dg_reframing *reframing; /* or NULL */
    const dg_sheet *hidden_by;      /* that removed an interface which it passes through, or NULL */
} dg_wire;

/* The ports that one <connect> joins. One that a later graph took away is NULL. */
typedef struct dg_net {
    const dg_statement *statement;
    dg_fields ports;
    size_t first_to;
    const dg_sheet *hidden_by; /* as a wire's */
} dg_net;

/* A crossing, until the part that it belongs to declares it as `mesh`. */
typedef struct dg_planned_crossing {
    const dg_part *part;
    dg_crossing crossing;
    int mesh;
} dg_planned_crossing;

typedef struct dg_compiler {
    dg_model *model;
    dg_pool *pool;
    dg_reader reader;
    dg_errors *errors;
    const char *xml; /* stands in for the first file that is loaded */

    dg_map documents, programs; /* by file */
    dg_words open_files;
    size_t member_count, element_count;
    bool too_large;
    int rank;
    const dg_seal *seal;          /* around the graph that is being expanded */
    const dg_sheet *last_remover; /* the latest graph with a <remove> */

    /* Once expanded, these run from the innermost graph outwards. */
    dg_statements components, assemblies, entries, connects, sets, presets;
    dg_statements choices; /* the elements that have a `preset` attribute */
    DG_LIST_OF(dg_wire) wires;
    DG_LIST_OF(dg_net) nets;
    DG_LIST_OF(dg_planned_crossing) crossings;
    bool lost_connection; /* to a mistake, so a loose wheel may be only its echo */
} dg_compiler;

/* The passes, in order. */
void dg_expand(dg_compiler *c, const char *file);
void dg_resolve_interfaces(dg_compiler *c);
void dg_resolve_connections(dg_compiler *c);
void dg_size_arrays(dg_compiler *c);
void dg_define_presets(dg_compiler *c);
void dg_form_batches(dg_compiler *c);
void dg_assign_values(dg_compiler *c);
void dg_build_mechanics(dg_compiler *c);
/* Finds the rotor whose axis each crossing's shaft has. */
void dg_aim_crossings(dg_compiler *c);
void dg_find_supplies(dg_compiler *c);
void dg_reframe_wires(dg_compiler *c);
void dg_order_signals(dg_compiler *c);
/* Lists what a step calls, and the outputs that it checks. */
void dg_schedule_calls(dg_compiler *c);

/* expand.c calls these. */
void dg_make_component(dg_compiler *c, dg_statement *statement, dg_pose placement);
void dg_apply_removal(dg_compiler *c, const dg_sheet *sheet, const dg_node *node);

/* remove.c: false and an error if `node`, in the graph `by`, would remove or replace something that
 * a seal holds. */
bool dg_may_undo(dg_compiler *c, const dg_node *node, const dg_sheet *by, const dg_seal *seal,
                 const char *what);

/* remove.c, for connections.c: what was connected through a removed interface gives way to what
 * the graph that removed it, or a later one, says of the same target. */
void dg_yield_hidden_connections(dg_compiler *c);

/* assign.c: reports a value that a wire would overwrite, and returns false. */
bool dg_refuse_overwritten(dg_compiler *c, const dg_wire *wire, dg_where given);

/* mounts.c, for mechanics.c */

/* Once ports are numbered: mounts the parts that have no body, corrects their `placements`, and
 * gives a shaft a coordinate on each body that it reaches. */
void dg_mount_parts(dg_compiler *c, dg_pose *placements);
/* After a part's own declarations. */
void dg_declare_crossings(dg_compiler *c, const dg_part *part);

/* Its shaft or its body, once ports are numbered. */
static inline int *dg_port_at(const dg_model *model, const dg_field *port)
{
    DG_ASSERT(port->info.role == DG_PORT && port->offset < model->values_size);
    return (int *)(void *)(model->values + port->offset);
}

#define DG_EACH_SHAFT_PORT(port, part)               \
    DG_EACH (dg_field *, port, (part)->group.fields) \
        if ((*(port))->info.type == DG_SHAFT)

/* alias.c */

/* Type, unit and description come from the first target. NULL and an error if they disagree. */
dg_field *dg_make_alias(dg_compiler *c, dg_statement *entry, const char *name, dg_role role,
                        const dg_fields *targets);
/* Narrows its range by the attribute "min" or "max", if the node has that. */
void dg_limit_alias(dg_compiler *c, const dg_node *node, dg_field *alias, const char *name);

/* syntax.c */

/* Parses a file once, however often it is used. */
const dg_node *dg_load_document(dg_compiler *c, const dg_attribute *naming, const char **identity);
/* `allowed` is a list of names separated by spaces; `label` and `doc` are allowed anywhere. */
void dg_check_attributes(dg_compiler *c, const dg_node *node, const char *allowed);
void dg_check_childless(dg_compiler *c, const dg_node *node);
/* Reports an element that does not belong in its parent. */
void dg_refuse_element(dg_compiler *c, const dg_node *node, const char *allowed);
/* NULL and an error if it is missing. */
const dg_attribute *dg_require(dg_compiler *c, const dg_node *node, const char *name);
/* The `name` attribute, or NULL and an error. */
const char *dg_require_name(dg_compiler *c, const dg_node *node);
bool dg_flag(dg_compiler *c, const dg_node *node, const char *name);

static inline dg_part *dg_part_of(const dg_model *model, const dg_field *field)
{
    DG_ASSERT(&model->parts.items[field->group->index]->group == field->group);
    return model->parts.items[field->group->index];
}

static inline bool dg_is_a(const dg_part *part, const char *type)
{
    return part->type && dg_same(part->type->name, type);
}

static inline dg_lookup dg_lookup_at(dg_compiler *c, const dg_statement *statement, dg_where where)
{
    return (dg_lookup){c->pool, c->errors, statement->scope, statement->sheet, where, false, NULL};
}

/* ---- ports.c ---- */

/* For each field, the index of one port that stands for all that are connected with it. */
const size_t *dg_number_junctions(dg_compiler *c);
void dg_join_ports(dg_compiler *c);

#endif
