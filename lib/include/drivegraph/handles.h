/* The library's opaque handles, and what every part of its API needs. */
#ifndef DRIVEGRAPH_HANDLES_H
#define DRIVEGRAPH_HANDLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The release that these headers are of. */
#define DG_VERSION_MAJOR 1
#define DG_VERSION_MINOR 0

#ifdef __cplusplus
#define DG_BEGIN_API extern "C" {
#define DG_END_API }
#else
#define DG_BEGIN_API
#define DG_END_API
#endif

#if defined(__GNUC__)
#define DG_API __attribute__((visibility("default")))
#else
#define DG_API
#endif

typedef struct dg_errors dg_errors;
typedef struct dg_context dg_context;
typedef struct dg_model dg_model;
typedef struct dg_group dg_group;
typedef struct dg_field dg_field;
typedef struct dg_ground dg_ground;
typedef struct dg_tire dg_tire;
typedef struct dg_vehicle dg_vehicle;
typedef struct dg_posture dg_posture;
typedef struct dg_scene dg_scene;
typedef struct dg_world dg_world;

DG_BEGIN_API

/* "MAJOR.MINOR.PATCH" of the library in use. */
DG_API const char *dg_version(void);

DG_END_API

#endif
