/* Objects that are freed together, the latest first. A command keeps what it makes in a pool, and
 * so can return from anywhere. When memory runs out, the command ends. */
#ifndef DG_APPS_COMMON_POOL_H
#define DG_APPS_COMMON_POOL_H

#include <drivegraph.h>
#include <glib.h>

typedef struct cli_pool cli_pool;

cli_pool *cli_pool_new(void);
void cli_pool_free(cli_pool *pool);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cli_pool, cli_pool_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dg_errors, dg_errors_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dg_ground, dg_ground_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dg_snapshot, dg_snapshot_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dg_vehicle, dg_vehicle_destroy)

_Noreturn void cli_out_of_memory(void);
/* Returns what was just allocated, unless it is NULL. */
void *cli_allocated(void *object) __attribute__((returns_nonnull));

/* Gives an object to the pool, and returns it. It may be NULL. */
void *cli_own(cli_pool *pool, void *object, GDestroyNotify destroy);
#define CLI_OWN(pool, object, destroy) cli_own(pool, object, (GDestroyNotify)(destroy))

/* Zeroed, and never NULL. */
#define CLI_NEW(pool, type, count) \
    ((type *)cli_own(pool, cli_allocated(g_try_new0(type, MAX((size_t)(count), 1))), g_free))

char *cli_format(cli_pool *pool, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define cli_copy(pool, text) ((char *)cli_own(pool, g_strdup(text), g_free))
#define cli_copy_part(pool, text, length) ((char *)cli_own(pool, g_strndup(text, length), g_free))

/* From text, which is not copied, to pointers. */
GHashTable *cli_table(cli_pool *pool);

#define CLI_ARRAY(pool, type) \
    ((GArray *)CLI_OWN(pool, g_array_new(TRUE, TRUE, sizeof(type)), g_array_unref))
/* Appends a zeroed item, and yields its address. That may move the others. */
#define CLI_PUSH(array, type) \
    (g_array_set_size(array, (array)->len + 1), &g_array_index(array, type, (array)->len - 1))
#define CLI_EACH(type, item, array)                                                            \
    for (type *item = (void *)(array)->data; item < &g_array_index(array, type, (array)->len); \
         item++)

/* Over what the library enumerates: `at(owner, 0)` and so on, until that is NULL. */
#define CLI_ENUMERATE(item, at, owner)                             \
    for (size_t item##_index = 0, item##_once = 1; item##_once--;) \
        for (__typeof__(at(owner, 0)) item; (item = at(owner, item##_index)); item##_index++)

#endif
