#include "apps/common/recording.h"

#include "apps/common/output.h"

/* The library asks here about each place where it looks for a file, until it finds it. What cannot
 * be read is left for it to report. */
static bool read_file(void *user, const char *path, const void **bytes, size_t *size)
{
    const cli_recording *r = user;
    cli_recorded *file = g_hash_table_lookup(r->by_path, path);
    char *read = NULL;
    if (file && r->ended) {
        *bytes = file->bytes;
        *size = file->size;
        return true;
    }
    if (file || r->ended)
        return false;
    cli_note_input(path);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &read, size, NULL)) {
        *(file = CLI_NEW(r->pool, cli_recorded, 1)) =
            (cli_recorded){cli_own(r->pool, read, g_free), *size};
        g_hash_table_insert(r->by_path, cli_copy(r->pool, path), file);
        g_ptr_array_add(r->files, file);
    }
    return false;
}

cli_recording *cli_record(cli_call *call)
{
    cli_pool *pool = CLI_OWN(call->pool, cli_pool_new(), cli_pool_free);
    cli_recording *recording = CLI_NEW(pool, cli_recording, 1);
    *recording = (cli_recording){pool, cli_table(pool),
                                 CLI_OWN(pool, g_ptr_array_new(), g_ptr_array_unref), false};
    call->context_def.read = read_file;
    call->context_def.user = recording;
    dg_context_create(&call->context_def, &call->context, NULL);
    CLI_OWN(call->pool, cli_allocated(call->context), dg_context_destroy);
    return recording;
}
