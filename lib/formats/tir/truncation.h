/* Whether a .tir file has been cut off. */
#ifndef DG_FORMATS_TIR_TRUNCATION_H
#define DG_FORMATS_TIR_TRUNCATION_H

#include "formats/tir/syntax.h"

bool dg_tir_is_whole(const dg_tir *tir);

#endif
