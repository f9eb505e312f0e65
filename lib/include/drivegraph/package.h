/* Packages: a scene with every file that it reads, to be loaded where those files are not. A
 * package holds no path of the machine that made it, and is read only by the release that did. */
#ifndef DRIVEGRAPH_PACKAGE_H
#define DRIVEGRAPH_PACKAGE_H

#include "scene.h"

DG_BEGIN_API

typedef struct dg_package dg_package;

/* One file of a package's folder. */
typedef struct dg_package_entry {
    const char *name;
    const void *bytes;
    size_t size;
} dg_package_entry;

/* Loads the scene, and keeps what that reads. Nothing else may use the context meanwhile. */
DG_API dg_status dg_package_create(dg_context *context, const dg_scene_def *def,
                                   dg_package **package, dg_errors *errors);
/* From a folder into which its entries were written. */
DG_API dg_status dg_package_read(const char *folder, dg_package **package, dg_errors *errors);
/* Destroy the contexts that use it first. */
DG_API void dg_package_destroy(dg_package *package);
/* NULL past the last. */
DG_API const dg_package_entry *dg_package_entry_at(const dg_package *package, size_t index);

/* Has the context look in the package before anywhere else. */
DG_API dg_status dg_package_mount(const dg_package *package, dg_context *context);
/* What to give dg_scene_load with such a context. */
DG_API const dg_scene_def *dg_package_scene(const dg_package *package);

DG_END_API

#endif
