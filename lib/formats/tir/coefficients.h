/* The numbers that are read from a .tir file. */
#ifndef DG_FORMATS_TIR_COEFFICIENTS_H
#define DG_FORMATS_TIR_COEFFICIENTS_H

#include "formats/tir/syntax.h"

bool dg_tir_read_coefficients(const dg_tir *tir);
/* Whether any of them stands in this section. */
bool dg_tir_reads_section(const char *name);

#endif
