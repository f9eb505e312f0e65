/* Writing a file whole, or not at all. */
#ifndef DG_BASE_SAVE_H
#define DG_BASE_SAVE_H

#include "base/errors.h"

/* A failure leaves what was there. A link is followed, and a device or a pipe written in place. */
bool dg_file_save(const char *path, const void *bytes, size_t size, dg_errors *errors);

#endif
