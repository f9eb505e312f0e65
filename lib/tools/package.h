/* A package is the files of a scene, and a manifest in the encoding of base/bytes.h:
 *
 *     the title;  the scene's file, rate, duration, every and log;  its settings
 *     the files:  path, whether it is a grid, and its elements if it is XML
 *     the links:  key, and the number of a file
 *     a hash of all that
 *
 * XML is parsed and grids are decoded already, so a program that loads nothing else can be linked
 * without dg_xml_read and dg_grid_read, and the libraries behind them. */
#ifndef DG_TOOLS_PACKAGE_H
#define DG_TOOLS_PACKAGE_H

#include "base/assert.h"
#include "base/bytes.h"
#include "formats/file/files.h"

#define DG_PACKAGE_MANIFEST "manifest"
#define DG_PACKAGE_TITLE "drivegraph package " PACKAGE_VERSION

/* Where a search ended when the package was made. */
typedef struct dg_package_link {
    uint64_t key;
    size_t file;
} dg_package_link;

struct dg_package {
    dg_file_store store; /* first, so that its callbacks can find the rest */
    dg_pool pool;
    DG_LIST_OF(dg_package_entry) entries; /* the manifest, then one for each file */
    DG_LIST_OF(dg_file) files;            /* whose paths are "NUMBER/NAME" */
    DG_LIST_OF(dg_package_link) links;
    dg_scene_def scene;
};

/* Of a name, as the file at `by` gives it; "" for a name that no file gives. It is a hash, since
 * the name may be an absolute path. */
uint64_t dg_package_key(const char *by, const char *name);
const dg_package_link *dg_package_link_of(const dg_package *package, uint64_t key);
/* The name of a file's entry, which any file system takes. */
const char *dg_package_entry_name(dg_pool *pool, const char *path);
/* Fills a package that has only its entries; with a `folder`, it reads those too. False if it is
 * damaged. */
bool dg_package_open(dg_package *package, const char *folder, dg_errors *errors);

#endif
