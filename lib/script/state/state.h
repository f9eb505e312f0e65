/* Saves and restores what scripts hold. The runtime must be open. */
#ifndef DG_SCRIPT_STATE_STATE_H
#define DG_SCRIPT_STATE_STATE_H

#include "base/bytes.h"
#include "script/binding/instance.h"

/* Appends a block for each instance. */
bool dg_runtime_save(dg_runtime *runtime, dg_bytes *bytes, dg_errors *errors);
/* From what that wrote for the same code. A failure changes nothing. */
bool dg_runtime_restore(dg_runtime *runtime, dg_cursor blocks, dg_errors *errors);
/* The same, from the contents of one block. */
bool dg_runtime_restore_one(dg_runtime *runtime, size_t instance, dg_cursor data,
                            dg_errors *errors);
/* Fills the empty `bytes` with such contents, marking what cannot be saved as such. */
bool dg_dump_data(dg_sandbox *sandbox, dg_instance *instance, int self, dg_bytes *bytes,
                  dg_errors *errors);

#endif
