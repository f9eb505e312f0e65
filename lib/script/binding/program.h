/* A Lua file, compiled once for a model, with the fields that it declares. */
#ifndef DG_SCRIPT_BINDING_PROGRAM_H
#define DG_SCRIPT_BINDING_PROGRAM_H

#include "base/map.h"
#include "fields/field.h"
#include "script/binding/code.h"
#include "script/sandbox/options.h"

typedef enum dg_callback {
    DG_ON_START,
    DG_PAUSED_UPDATE,
    DG_PRE_STEP,
    DG_POST_STEP,
    DG_ON_STOP,
    DG_CALLBACKS
} dg_callback;

/* Each ends in NULL. The options are those of a declaration. */
extern const char *const dg_callback_names[], *const dg_option_names[];

typedef struct dg_program {
    const char *path;
    dg_code code;
    dg_prototypes prototypes;
    const struct dg_library *library;
    DG_LIST_OF(dg_spec) fields;
    dg_map names; /* of those */
    bool has[DG_CALLBACKS];
} dg_program;

/* Runs the file's top level in the sandbox. NULL and errors if anything is wrong with it. */
const dg_program *dg_program_load(dg_reader *reader, const dg_file *file,
                                  const dg_script_options *options);

#endif
