/* A Lua file, compiled once for a model, with the fields that it declares. */
#ifndef DG_SCRIPT_PROGRAM_H
#define DG_SCRIPT_PROGRAM_H

#include "base/field.h"

typedef enum dg_callback {
    DG_ON_START,
    DG_PAUSED_UPDATE,
    DG_PRE_STEP,
    DG_POST_STEP,
    DG_ON_STOP,
    DG_CALLBACKS
} dg_callback;

extern const char *const dg_callback_names[];

typedef struct dg_script_options {
    int instructions; /* for one callback */
    size_t memory;    /* for one vehicle */
    dg_print_fn *print;
    void *user;
} dg_script_options;

typedef struct dg_program {
    const char *path;
    DG_LIST_OF(char) code; /* compiled here, so it can be trusted */
    DG_LIST_OF(dg_spec) fields;
    bool has[DG_CALLBACKS];
} dg_program;

/* Runs the file's top level in the sandbox. NULL and errors if anything is wrong with it. */
const dg_program *dg_program_load(dg_reader *reader, const dg_file *file,
                                  const dg_script_options *options);

#endif
