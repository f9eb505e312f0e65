/* What a .tir file says of itself. */
#ifndef DG_FORMATS_TIR_HEADER_H
#define DG_FORMATS_TIR_HEADER_H

#include "formats/tir/syntax.h"

/* Reads the version, the side, the mode and the units. */
bool dg_tir_read_header(dg_tir *tir);

#endif
