/* Finding components and fields, and their values in words. */
#ifndef DG_APPS_COMMON_FIELDS_H
#define DG_APPS_COMMON_FIELDS_H

#include "apps/common/pool.h"

/* NULL if there is no such field, or no group. */
const dg_field *cli_field(const dg_group *group, const char *name);
/* The path of the component or the interface that has it. */
const char *cli_owner_of(cli_pool *pool, const dg_field *field);
/* The first component of a type, or NULL. */
const dg_group *cli_component(const dg_model *model, const char *type);
/* The same, of those that shafts join to a wheel, which those of a generator set are not. */
const dg_group *cli_find_drive(cli_pool *pool, const dg_model *model, const char *type);

/* NaN if there is no such number. */
double cli_get(const dg_model *model, const dg_vehicle *vehicle, const char *path);
/* dg_range_text, dg_get_text and dg_get_numbers, into the pool. */
const char *cli_range(cli_pool *pool, const dg_field *field);
const char *cli_text_of(cli_pool *pool, const dg_vehicle *vehicle, const dg_field *field);
const double *cli_numbers_of(cli_pool *pool, const dg_vehicle *vehicle, const dg_field *field,
                             size_t *count);
/* Whether the fields behind an interface's field hold different values. */
bool cli_is_mixed(cli_pool *pool, const dg_vehicle *vehicle, const dg_field *field);

#endif
