/* A kind of port. To add one, give it a dg_type and a name, write one file like port_shaft.c, and
 * list it in ports.c. */
#ifndef DG_MODEL_COMPILER_PORT_KIND_H
#define DG_MODEL_COMPILER_PORT_KIND_H

#include "model/compiler/compiler.h"

/* Ports of one kind that are connected together. */
typedef struct dg_junction {
    dg_fields ports; /* bodies' first, and then by path */
    bool exposed;    /* the outermost graph has a <port> to it, so more may be connected later */
} dg_junction;

typedef struct dg_port_kind {
    dg_type type;
    /* Checks a junction, declares what the solver needs for it, and gives each port its number. */
    void (*join)(dg_compiler *c, const dg_junction *junction);
    /* Then checks them together, given the junction of each port by its index. May be NULL. */
    void (*check)(dg_compiler *c, dg_junction *const *junctions);
} dg_port_kind;

#endif
