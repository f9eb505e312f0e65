#include "apps/fmi/archive.h"

#include <time.h>
#include <zip.h>

#include "apps/common/messages.h"
#include "apps/common/output.h"

/* A fixed date keeps the bytes the same from one export to the next. Zip's dates are local. */
static bool add_entry(zip_t *archive, const dg_package_entry *entry)
{
    const time_t date = mktime(&(struct tm){.tm_year = 100, .tm_mday = 1, .tm_isdst = -1});
    const zip_uint32_t mode = g_str_has_prefix(entry->name, "binaries/") ? 0100755 : 0100644;
    zip_source_t *source = zip_source_buffer(archive, entry->bytes, entry->size, 0);
    const zip_int64_t added = source ? zip_file_add(archive, entry->name, source, 0) : -1;
    if (added < 0) {
        zip_source_free(source);
        return false;
    }
    const zip_uint64_t index = (zip_uint64_t)added;
    return zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 6) == 0 &&
           zip_file_set_mtime(archive, index, date, 0) == 0 &&
           zip_file_set_external_attributes(archive, index, 0, ZIP_OPSYS_UNIX, mode << 16) == 0;
}

static bool fill(zip_source_t *memory, const GArray *entries)
{
    zip_t *archive = cli_allocated(zip_open_from_source(memory, ZIP_TRUNCATE, NULL));
    zip_source_keep(memory);
    bool whole = true;
    CLI_EACH (const dg_package_entry, entry, entries)
        whole = whole && add_entry(archive, entry);
    if (whole && zip_close(archive) == 0)
        return true;
    cli_complain(EXIT_FAILED, "cannot make the archive: %s", zip_strerror(archive));
    zip_discard(archive);
    return false;
}

int fmu_write_archive(cli_pool *pool, const GArray *entries, const char *path)
{
    zip_source_t *memory = cli_allocated(zip_source_buffer_create(NULL, 0, 0, NULL));
    zip_stat_t status;
    if (!fill(CLI_OWN(pool, memory, zip_source_free), entries))
        return EXIT_FAILED;
    if (zip_source_stat(memory, &status) != 0 || zip_source_open(memory) != 0)
        cli_out_of_memory();
    char *bytes = CLI_NEW(pool, char, status.size);
    if (zip_source_read(memory, bytes, status.size) != (zip_int64_t)status.size)
        cli_out_of_memory();
    zip_source_close(memory);
    return cli_write_binary(pool, path, bytes, status.size);
}
