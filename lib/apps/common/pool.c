#include "apps/common/pool.h"

#include <stdio.h>
#include <stdlib.h>

struct cli_pool {
    struct owned {
        struct owned *earlier;
        void *object;
        GDestroyNotify destroy;
    } * latest;
};

cli_pool *cli_pool_new(void)
{
    return g_new0(cli_pool, 1);
}

void cli_pool_free(cli_pool *pool)
{
    for (struct owned *owned; (owned = pool->latest); g_free(owned)) {
        pool->latest = owned->earlier;
        owned->destroy(owned->object);
    }
    g_free(pool);
}

void *cli_own(cli_pool *pool, void *object, GDestroyNotify destroy)
{
    if (object)
        pool->latest =
            g_memdup2(&(struct owned){pool->latest, object, destroy}, sizeof(struct owned));
    return object;
}

void cli_out_of_memory(void)
{
    fputs("drivegraph: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void *cli_allocated(void *object)
{
    if (!object)
        cli_out_of_memory();
    return object;
}

char *cli_format(cli_pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = cli_allocated(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    return cli_own(pool, text, g_free);
}

GHashTable *cli_table(cli_pool *pool)
{
    return CLI_OWN(pool, g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_unref);
}
