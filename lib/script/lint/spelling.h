/* Names in a script that look misspelt. */
#ifndef DG_SCRIPT_LINT_SPELLING_H
#define DG_SCRIPT_LINT_SPELLING_H

#include "script/binding/program.h"

/* Reads its file and those of its modules, which all have the same globals. The warnings go to the
 * reader's errors. */
void dg_lint_program(dg_reader *reader, const dg_program *program);

#endif
