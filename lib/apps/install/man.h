/* The commands' part of the man page, in roff. */
#ifndef DG_APPS_INSTALL_MAN_H
#define DG_APPS_INSTALL_MAN_H

void print_man_commands(void);

#endif
