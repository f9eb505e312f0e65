/* Turns the text of a .tir file into plain data. */
#ifndef DG_FORMATS_TIR_READ_H
#define DG_FORMATS_TIR_READ_H

#include "formats/tir/syntax.h"

/* Fills `tir->tire`, and keeps the entries for later messages. False, with errors that name the
 * line and the cause, if the text is no tyre's. What had to be assumed goes to `tir->notes`. */
bool dg_tir_read(dg_tir *tir, const char *text);

/* False, with an error at the key's line, unless `what` it gives is within `allowed`. */
bool dg_tir_check_between(const dg_tir *tir, const char *section, const char *key, const char *what,
                          double value, dg_interval allowed);

#endif
