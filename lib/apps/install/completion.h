/* The tables of the completion, as two functions in bash. No word in them has a quote. */
#ifndef DG_APPS_INSTALL_COMPLETION_H
#define DG_APPS_INSTALL_COMPLETION_H

#include <drivegraph.h>

/* `shipped` are the paths of the shipped files, ending in NULL. */
void print_completion_tables(const dg_context *context, char **shipped);

#endif
