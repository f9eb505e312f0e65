/* The man page and the completion, made from the commands' own tables so that they cannot drift. */
#ifndef DG_APPS_INSTALL_MANUAL_H
#define DG_APPS_INSTALL_MANUAL_H

#include "apps/cli/cli.h"

void print_man_commands(void);
/* `shipped` are the paths of the shipped files, ending in NULL. */
void print_completion_tables(const dg_context *context, char **shipped);

#endif
