/* For a host's own tools: to spell, read and write things as the library does. Text is stored as by
 * dg_get_text, and is the same in every locale. */
#ifndef DRIVEGRAPH_TOOLS_H
#define DRIVEGRAPH_TOOLS_H

#include <stdio.h>

#include "model.h"

DG_BEGIN_API

/* ---- Spelling ---- */

/* "input", "real" and so on; NULL for a value that is none of the enum's. */
DG_API const char *dg_role_name(dg_role role);
DG_API const char *dg_type_name(dg_type type);
/* What a field takes: "0 to 1", "above 0", "open, locked", or "" for anything. */
DG_API dg_status dg_range_text(const dg_field *field, char *text, size_t capacity, size_t *length);
/* The end of a message about a `word` that is not among the `known`, which end in NULL:
 * "; did you mean 'x'?", or else "; expected one of x, y, z". */
DG_API dg_status dg_suggest(const char *word, const char *const *known, char *text, size_t capacity,
                            size_t *length);
/* Turns all that a terminal would obey into '?', in place: control characters, but for those in
 * `allowed`, and bytes that are not UTF-8. For what scripts print, and the labels in files. */
DG_API dg_status dg_sanitize_text(char *text, const char *allowed);

/* What scripts can use, as a definition file for lua-language-server. */
DG_API dg_status dg_lua_annotations(char *text, size_t capacity, size_t *length);

enum {
    DG_NUMBER_SIZE = 32
};

/* The shortest of 15, 16 and 17 digits that reads back exactly, as in logs and saved files. */
DG_API dg_status dg_number_text(double value, char text[DG_NUMBER_SIZE]);
/* Reads "80 km/h", or a bare number, into `unit` ("" for none). `what` begins any message. */
DG_API dg_status dg_parse_quantity(const char *text, const char *unit, const char *what,
                                   double *value, dg_errors *errors);

/* A unit is `factor` times the product of these, each to its power. */
typedef struct dg_unit_info {
    size_t size;
    double factor;
    int kg, m, s, rad, A;
} dg_unit_info;

DG_API dg_status dg_unit_describe(const char *unit, dg_unit_info *info, dg_errors *errors);

/* Between a transform's unit quaternion, x y z w, and the roll, pitch and yaw that files and logs
 * have for it. */
DG_API dg_status dg_rotation_to_angles(const double quaternion[4], double angles[3]);
DG_API dg_status dg_rotation_from_angles(const double angles[3], double quaternion[4]);

/* ---- Tables' files, which are looked for as a graph's are ---- */

typedef struct dg_csv_def {
    size_t size;
    const char *file;
    size_t column_count;
    const char *const *columns; /* headings, or numbers from "1" */
    const char *const *units;   /* that each is wanted in, and is in unless the file says */
    /* Receives each row, once all are known to be good. */
    void (*row)(void *user, const double *numbers, const char *file, int line);
    void *user;
} dg_csv_def;

/* Some columns of a table, in any form that a table's file may have. The rest may hold anything. */
DG_API dg_status dg_csv_read(const dg_context *context, const dg_csv_def *def, dg_errors *errors);

/* ---- Writing a file whole, or not at all: beside its place, and then renamed ---- */

typedef struct dg_saving dg_saving;

typedef enum dg_save_mode {
    DG_SAVE_THROUGH = 0, /* a link is followed, and a device or a pipe is written in place */
    DG_SAVE_OVER = 1,    /* whatever has the name is replaced, even a link */
    DG_SAVE_NEW = 2      /* the commit fails with EEXIST if anything has the name */
} dg_save_mode;

typedef struct dg_saving_info {
    FILE *stream;          /* to write to; NULL after the commit */
    const char *path;      /* where it will be, spelled alike however it was named */
    const char *temporary; /* where it is until then; NULL if it is written in place */
} dg_saving_info;

/* With DG_FAILED, these two leave the cause in errno, and any old file as it was. */
DG_API dg_status dg_saving_begin(const char *path, dg_save_mode mode, dg_saving **saving);
/* Syncs it, and puts it in its place; or at `instead`, in the same folder, unless that is NULL. */
DG_API dg_status dg_saving_commit(dg_saving *saving, const char *instead);
/* Removes one that is not committed. */
DG_API void dg_saving_destroy(dg_saving *saving);
DG_API const dg_saving_info *dg_saving_describe(const dg_saving *saving);

/* ---- Heightmaps ---- */

typedef struct dg_bake_def {
    size_t size;
    const double *x, *y; /* two each, from and to [the ground's own, or -100 to 100] */
    double cell;         /* between samples [its own, or 1/512 of the longer side] */
} dg_bake_def;

/* A ground's topmost heights, as the bytes of a .bin terrain. Stores how many those are in `size`,
 * and samples the ground only if they fit in `capacity`. */
DG_API dg_status dg_ground_bake(const dg_ground *ground, const dg_bake_def *def, void *bytes,
                                size_t capacity, size_t *size, dg_errors *errors);

DG_END_API

#endif
