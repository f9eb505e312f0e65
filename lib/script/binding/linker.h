/* Gathers a script's code as its model loads: finds and compiles each module that its top level
 * requires, and notes which file each name meant. A vehicle then goes by those notes. */
#ifndef DG_SCRIPT_BINDING_LINKER_H
#define DG_SCRIPT_BINDING_LINKER_H

#include "formats/file/files.h"
#include "script/binding/code.h"
#include "script/sandbox/sandbox.h"

typedef DG_LIST_OF(unsigned char) dg_byte_list;

typedef struct dg_linked_file {
    const char *name;
    dg_file file;
    dg_byte_list links, bytecode; /* as in dg_chunk */
    const dg_lua_prototype *prototype;
} dg_linked_file;

typedef struct dg_linker {
    dg_reader *reader;
    DG_LIST_OF(dg_linked_file *) files; /* the script's is first */
    int searches;
    uint64_t hash;
    dg_errors failures; /* of the latest search; for the owner to clear */
} dg_linker;

void dg_linker_begin(dg_linker *linker, dg_reader *reader, const dg_file *file, const char *source);
/* These two are as in dg_binder. */
void dg_link_module(dg_linker *linker, lua_State *lua, const char *from, const char *name);
const char *dg_linked_path(const dg_linker *linker, const char *chunk);
/* Takes the script's own chunk from the top of the stack. */
dg_code dg_linker_finish(dg_linker *linker, lua_State *lua, dg_prototypes *prototypes);

#endif
