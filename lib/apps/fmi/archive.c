/* An FMU is a zip archive. It is made in memory, and then written like any other output. */
#include <time.h>
#include <zip.h>

#include "apps/fmi/export.h"

static void free_source(void *source)
{
    zip_source_free(source);
}

/* A fixed date keeps the bytes the same from one export to the next. Zip's dates are local. */
static bool add_entry(zip_t *archive, const fmu_entry *entry)
{
    const time_t date = mktime(&(struct tm){.tm_year = 100, .tm_mday = 1, .tm_isdst = -1});
    const zip_uint32_t mode = dg_starts_with(entry->name, "binaries/") ? 0100755 : 0100644;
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

static bool fill(const fmu_export *export, zip_source_t *memory)
{
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    if (!archive)
        dg_pool_exhausted(export->pool);
    zip_source_keep(memory);
    bool whole = true;
    DG_EACH (const fmu_entry, entry, export->entries)
        whole = whole && add_entry(archive, entry);
    if (whole && zip_close(archive) == 0)
        return true;
    cli_complain(EXIT_FAILED, "cannot make the archive: %s", zip_strerror(archive));
    zip_discard(archive);
    return false;
}

int fmu_save(const fmu_export *export, const char *path)
{
    void **owned = dg_pool_adopt(export->pool, free_source);
    zip_source_t *memory = *owned = zip_source_buffer_create(NULL, 0, 0, NULL);
    if (!memory)
        dg_pool_exhausted(export->pool);
    if (!fill(export, memory))
        return EXIT_FAILED;
    zip_stat_t status;
    if (zip_source_stat(memory, &status) != 0 || zip_source_open(memory) != 0)
        dg_pool_exhausted(export->pool);
    char *bytes = DG_NEW(export->pool, char, status.size);
    const zip_int64_t size = zip_source_read(memory, bytes, status.size);
    zip_source_close(memory);
    if (size != (zip_int64_t)status.size)
        dg_pool_exhausted(export->pool);

    return cli_write_binary(export->pool, path, bytes, status.size);
}
