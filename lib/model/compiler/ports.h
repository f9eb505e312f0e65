/* Gathers connected ports into junctions, and lets the kind of each join it. */
#ifndef DG_MODEL_COMPILER_PORTS_H
#define DG_MODEL_COMPILER_PORTS_H

#include "model/compiler/compiler.h"

void dg_join_ports(dg_compiler *c);

#endif
