/* Writing a file whole, or not at all. drivegraph/tools.h has the steps. */
#ifndef DG_FORMATS_FILE_SAVE_H
#define DG_FORMATS_FILE_SAVE_H

#include "base/errors.h"

/* As DG_SAVE_THROUGH. A closed pipe or a limit on size is an error, not a signal. */
bool dg_file_save(const char *path, const void *bytes, size_t size, dg_errors *errors);

#endif
