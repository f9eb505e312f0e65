/* Finding and reading the files that other files name. */
#ifndef DG_FORMATS_FILE_FILES_H
#define DG_FORMATS_FILE_FILES_H

#include "base/errors.h"
#include "base/map.h"
#include "base/text.h"

#define DG_MAX_FILE_SIZE ((size_t)64 << 20)

typedef struct dg_file {
    const char *path;
    const char *identity; /* the same for every path to one file */
    const char *bytes;
    size_t size;
    /* These two are of a file that comes decoded, from a package. */
    const dg_node *root;
    bool is_raw_grid;
} dg_file;

/* Takes part in every search. Either member may be NULL. */
typedef struct dg_file_store dg_file_store;
struct dg_file_store {
    /* Is asked first. */
    const dg_file *(*find)(const dg_file_store *store, const char *name, dg_where named_at);
    /* Is told what was found. False if memory ran out. */
    bool (*keep)(const dg_file_store *store, const char *name, dg_where named_at,
                 const dg_file *file);
};

/* Where files come from. NULL members take the defaults of dg_context_def. */
typedef struct dg_sources {
    const char *search_path;
    const char *data_directory;
    dg_read_fn *read;
    void *user;
    dg_note_fn *note;
    const dg_file_store *store;
} dg_sources;

#define DG_SHIPPED_FOLDERS 3

typedef struct dg_subfolders {
    dg_words paths;
    bool listed;
} dg_subfolders;

/* What every reader of input needs. */
typedef struct dg_reader {
    dg_pool *pool;
    dg_errors *errors;
    const dg_sources *sources;
    dg_words files;      /* those read so far */
    dg_map named, paths; /* of those: by the folder and name that found them, and by path */
    size_t max_size;     /* of a file; 0 for DG_MAX_FILE_SIZE */
    dg_subfolders shipped[DG_SHIPPED_FOLDERS];
} dg_reader;

/* Looks beside the file that names it, along the search path, then among the shipped files. */
bool dg_file_load(dg_reader *reader, const char *name, dg_where named_at, dg_file *file);
/* The file whose path is that of `beside` but for its extension, as "a.prj" is of "a.asc". False if
 * there is none, which is no error, or if it cannot be read. */
bool dg_file_load_sidecar(dg_reader *reader, const dg_file *beside, const char *extension,
                          dg_file *file);
/* A copy of the file as UTF-8, or NULL and an error. */
char *dg_file_text(dg_reader *reader, const dg_file *file);

const char *dg_base_name(const char *path);
/* Turns a catalogue name, "NAME" or "vehicle.NAME", into "NAME.xml". Leaves others as they are. */
const char *dg_graph_file_name(dg_pool *pool, const char *name);

#endif
