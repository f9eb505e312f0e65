/* The parts of `drivegraph fmu`. */
#ifndef DG_APPS_FMI_EXPORT_H
#define DG_APPS_FMI_EXPORT_H

#include "apps/cli/cli.h"
#include "apps/fmi/variables.h"

typedef struct fmu_entry {
    const char *name;
    const void *bytes;
    size_t size;
} fmu_entry;

typedef struct fmu_export {
    const cli_call *call;
    dg_pool *pool;
    const dg_scene *scene;
    const cli_recording *files; /* that loading it read, its own first */
    fmu_variables variables;
    const char *identifier, *guid;
    DG_LIST_OF(fmu_entry) entries; /* of the archive */
} fmu_export;

/* export.c, or absent.c in a build that cannot. Returns an exit status. */
int fmu_write(cli_call *call);

/* export.c: an entry that is written through a stream. */

typedef struct fmu_draft {
    FILE *stream;
    char *bytes;
    size_t size;
} fmu_draft;

fmu_draft *fmu_draft_begin(dg_pool *pool);
fmu_entry fmu_draft_end(dg_pool *pool, fmu_draft *draft, const char *name);

/* packing.c. Adds the files and their manifest, and makes the GUID of all entries so far. False,
 * with a message, if a file cannot go into an FMU. */
bool fmu_pack(fmu_export *export);

/* places.c */

const char *fmu_path_of(const fmu_export *export, const cli_recorded *file);
/* Where the search that found a file may begin, in the FMU. */
dg_words fmu_places_of(const fmu_export *export, const cli_recorded *file);
/* A value that was given on the command line, which may be the name of a file. */
const char *fmu_setting_of(const fmu_export *export, const char *value);

/* description.c. Adds modelDescription.xml. */
void fmu_describe(fmu_export *export);

/* archive.c. Returns an exit status. */
int fmu_save(const fmu_export *export, const char *path);

#endif
