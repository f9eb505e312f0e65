/* Gathers connected ports into junctions, and lets the kind of each join it. */
#ifndef DG_MODEL_COMPILER_PORTS_H
#define DG_MODEL_COMPILER_PORTS_H

#include "model/compiler/compiler.h"

/* For each field, the index of one port that stands for all that are connected with it. */
const size_t *dg_number_junctions(dg_compiler *c);
void dg_join_ports(dg_compiler *c);

#endif
