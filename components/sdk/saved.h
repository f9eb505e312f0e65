/* Declares what a struct carries from one step to the next besides its fields, so that a state file
 * can hold it by name. What `tune` derives, and what a step writes before it reads, is left out.
 *
 *     static const dg_saved SAVED[] = {DG_SAVED(wear), DG_SAVED(heat), {0}};
 *
 * Files outlive releases: a member that is renamed or moved keeps its name, with DG_SAVED_AS. */
#ifndef DG_COMPONENTS_SDK_SAVED_H
#define DG_COMPONENTS_SDK_SAVED_H

#include "base/quads.h"

typedef enum dg_saved_kind {
    DG_SAVED_REALS,
    DG_SAVED_BOOL,
    DG_SAVED_INT, /* or unsigned */
    DG_SAVED_UINT64,
    DG_SAVED_LANES, /* of a batch: the instance's own number in each of some quads */
    DG_SAVED_MASK,  /* likewise, a flag */
    DG_SAVED_STRUCTS
} dg_saved_kind;

/* A table of these ends in {0}. */
typedef struct dg_saved {
    const char *name;
    size_t offset, size;
    dg_saved_kind kind;
    bool are_batches;               /* each struct stands for four items, a lane each */
    const struct dg_saved *members; /* of each struct */
    size_t count;                   /* of structs */
} dg_saved;

/* clang-format off */
#define DG_SAVED_KIND(value)                                                              \
    _Generic(value, double: DG_SAVED_REALS, double *: DG_SAVED_REALS,                     \
             dg_vec: DG_SAVED_REALS, dg_quat: DG_SAVED_REALS, dg_pose: DG_SAVED_REALS,    \
             dg_axes: DG_SAVED_REALS, bool: DG_SAVED_BOOL, int: DG_SAVED_INT,             \
             unsigned: DG_SAVED_INT, uint64_t: DG_SAVED_UINT64,                           \
             dg_quad: DG_SAVED_LANES, dg_vec4: DG_SAVED_LANES, dg_mask: DG_SAVED_MASK)

#define DG_SAVED_MEMBER(type, member) (((type *)NULL)->member)
#define DG_SAVED_PLACE(type, its_name, member)           \
    .name = #its_name, .offset = offsetof(type, member), \
    .size = sizeof DG_SAVED_MEMBER(type, member)

/* A number, a vector, a pose or an array of doubles in `type`. */
#define DG_SAVED_IN(type, name, member) \
    {DG_SAVED_PLACE(type, name, member), .kind = DG_SAVED_KIND(DG_SAVED_MEMBER(type, member))}
#define DG_SAVED_OF(type, member) DG_SAVED_IN(type, member, member)
/* A struct in `type`, or an array of them, that has a table of its own. Their count comes last. */
#define DG_SAVED_STRUCTS_OF(type, member, table, ...) \
    {DG_SAVED_PLACE(type, member, member), .kind = DG_SAVED_STRUCTS, .members = (table), \
     .count = __VA_ARGS__}
/* clang-format on */

/* The same, in the struct that the file calls `self_type`. */
#define DG_SAVED(member) DG_SAVED_OF(self_type, member)
#define DG_SAVED_AS(name, member) DG_SAVED_IN(self_type, name, member)
#define DG_SAVED_PART(member, table) DG_SAVED_STRUCTS_OF(self_type, member, table, 1)
#define DG_SAVED_PARTS(member, table) \
    DG_SAVED_STRUCTS_OF(self_type, member, table, DG_COUNT(DG_SAVED_MEMBER(self_type, member)))
#define DG_SAVED_BATCHES(member, table) DG_SAVED_BATCHES_AS(member, member, table)
#define DG_SAVED_BATCHES_AS(name, member, table)                                       \
    {                                                                                  \
        DG_SAVED_PLACE(self_type, name, member),                                       \
            .kind = DG_SAVED_STRUCTS, .members = (table),                              \
            .count = DG_COUNT(DG_SAVED_MEMBER(self_type, member)), .are_batches = true \
    }

#endif
