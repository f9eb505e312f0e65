/* The names in a graph, and how paths and patterns find fields among them. */
#ifndef DG_MODEL_NAMES_H
#define DG_MODEL_NAMES_H

#include "base/map.h"
#include "base/quota.h"
#include "fields/field.h"

typedef struct dg_scope dg_scope;
typedef DG_LIST_OF(dg_field *) dg_fields;

/* One use of a sealed graph. It holds all that the graph contains and extends. */
typedef struct dg_seal {
    const dg_scope *scope;
    dg_where where;
    const struct dg_seal *outer;
} dg_seal;

/* One use of one graph file. A scope has one, and one more for each `extends`. */
typedef struct dg_sheet {
    dg_scope *scope;
    int rank;            /* higher for graphs further out, which win */
    const dg_seal *seal; /* the innermost that holds it, or NULL */
} dg_sheet;

/* A field that was removed from an interface. Graphs older than `by` can still use it. */
typedef struct dg_hidden {
    dg_field *alias;
    const dg_sheet *by;
} dg_hidden;

/* A component, an interface or an assembly. */
typedef struct dg_member {
    const char *name;
    dg_where where;
    dg_group *group; /* NULL for an assembly */
    dg_scope *inner; /* of an assembly */
    bool is_interface;
    const dg_seal *seal; /* of the graph that made it */

    /* A graph sees what it and the graphs inside it made, and what has since replaced that. */
    const dg_sheet *visible_from;
    /* What older graphs say about a removed member, or about fields that it has lost, lapses. */
    const dg_sheet *removed_by, *altered_by;
    DG_LIST_OF(dg_hidden) hidden;
    bool broken;    /* has a mistake of its own, which uses of it should not echo */
    int unresolved; /* entries of an interface that wait for another's */
} dg_member;

/* The outermost graph, or an assembly. */
struct dg_scope {
    const char *prefix; /* "" or "rear." */
    dg_map by_name;
    DG_LIST_OF(dg_member *) members;
    DG_LIST_OF(struct dg_preset *) presets; /* from the innermost graph outwards */
};

typedef struct dg_lookup {
    dg_pool *pool;
    dg_errors *errors;
    const dg_scope *scope;
    const dg_sheet *sheet; /* that the path is written in; NULL from outside every graph */
    dg_where where;

    bool waiting;              /* the answer depends on an unresolved interface */
    const dg_sheet *lapsed_by; /* it was removed, by this graph */
} dg_lookup;

/* Ranks are given as graphs are completed; one that has none yet is outside all that have. */
static inline bool dg_is_older(const dg_sheet *one, const dg_sheet *than)
{
    return one && than && one->rank && (!than->rank || one->rank < than->rank);
}

/* Appends the fields that a path or pattern names, sorted by path. If there are none it returns
 * false, and reports that unless it sets `waiting` or `lapsed_by`, or the cause is known. */
bool dg_resolve(dg_lookup *lookup, const char *path, dg_fields *found);
/* The same for several, separated by spaces. True if any was found. */
bool dg_resolve_all(dg_lookup *lookup, const char *paths, dg_fields *found);

static inline bool dg_is_hidden(const dg_field *field)
{
    return dg_group_find(field->group, field->info.name) != field;
}

/* For sorting dg_fields. */
int dg_by_path(const void *a, const void *b);

/* Follows a path of member names. NULL and an error if there is no such member. */
dg_member *dg_find_member(dg_lookup *lookup, const char *path);

#endif
