/* Values. Writes read back at once, and take effect together at the next step. */
#ifndef DRIVEGRAPH_VALUES_H
#define DRIVEGRAPH_VALUES_H

#include "errors.h"

DG_BEGIN_API

/* For a real, an integer, a bool or an enum. */
DG_API dg_status dg_get(const dg_vehicle *vehicle, const dg_field *field, double *value);
DG_API dg_status dg_set(dg_vehicle *vehicle, const dg_field *field, double value,
                        dg_errors *errors);

/* For any type but a string. Stores up to `capacity` numbers, and how many exist in `count`
 * (may be NULL). */
DG_API dg_status dg_get_numbers(const dg_vehicle *vehicle, const dg_field *field, double *numbers,
                                size_t capacity, size_t *count);
DG_API dg_status dg_set_numbers(dg_vehicle *vehicle, const dg_field *field, const double *numbers,
                                size_t count, dg_errors *errors);

/* For any type, spelled as in a graph file. Like snprintf, it stores what fits, terminated, and
 * the whole length in `length` (may be NULL). */
DG_API dg_status dg_get_text(const dg_vehicle *vehicle, const dg_field *field, char *text,
                             size_t capacity, size_t *length);
/* Text may carry a unit, and is refused when out of range. */
DG_API dg_status dg_set_text(dg_vehicle *vehicle, const dg_field *field, const char *text,
                             dg_errors *errors);

/* One line of a tuning. */
typedef struct dg_setting {
    const char *path; /* or a pattern, or "preset" */
    const char *value;
    const char *file; /* where it was written, for messages and relative names; may be NULL */
    int line;
} dg_setting;

/* Applies settings as one layer, all or none: a literal path beats a pattern, and any other
 * disagreement is an error. */
DG_API dg_status dg_vehicle_apply(dg_vehicle *vehicle, const dg_setting *settings, size_t count,
                                  dg_errors *errors);
/* Gives the values of presets, whose names spaces separate; a later one wins. Other fields stay as
 * they are. The setting "preset" does the same, before the rest of its layer. */
DG_API dg_status dg_vehicle_set_preset(dg_vehicle *vehicle, const char *names, dg_errors *errors);
/* Applies a YAML mapping of paths to values in the same way. */
DG_API dg_status dg_vehicle_load_tuning(dg_vehicle *vehicle, const char *file, dg_errors *errors);
/* The same, from the YAML itself. */
DG_API dg_status dg_vehicle_set_tuning(dg_vehicle *vehicle, const char *text, dg_errors *errors);

/* Writes as YAML the parameters and constants that differ from the graph's, under their
 * interfaces' names where it can. Sealed ones that no interface gives go under their presets'; if
 * neither can say them, that is DG_FAILED. A failure leaves the file that was there. */
DG_API dg_status dg_vehicle_save_tuning(const dg_vehicle *vehicle, const char *file,
                                        dg_errors *errors);
/* The same, stored as by dg_get_text. */
DG_API dg_status dg_vehicle_get_tuning(const dg_vehicle *vehicle, char *text, size_t capacity,
                                       size_t *length, dg_errors *errors);
/* The same, for a tuning that is to follow these presets (may be NULL): what differs from them. */
DG_API dg_status dg_vehicle_get_tuning_after(const dg_vehicle *vehicle, const char *presets,
                                             char *text, size_t capacity, size_t *length,
                                             dg_errors *errors);

DG_END_API

#endif
