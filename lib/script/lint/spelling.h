/* Names in a chunk of Lua that look misspelt. */
#ifndef DG_SCRIPT_LINT_SPELLING_H
#define DG_SCRIPT_LINT_SPELLING_H

#include "script/binding/program.h"

/* Reads the file at `path`, which has globals of its own, and is `program` or a part of it. The
 * warnings go to the reader's errors. */
void dg_lint_chunk(dg_reader *reader, const char *path, const dg_program *program);

#endif
