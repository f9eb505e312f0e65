/* A state file: a signature, the version of its format, its size, its records, and a checksum. */
#include "vehicle/snapshot/snapshot.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/file/save.h"
#include "vehicle/snapshot/restoring.h"

#define SIGNATURE "drivegraph state"
#define FORMAT 1
#define SIGNATURE_SIZE (sizeof SIGNATURE - 1)
#define WORD sizeof(uint64_t)
#define HEADER_SIZE (SIGNATURE_SIZE + 2 * WORD)
#define READ_SIZE 65536

dg_status dg_write_file(const dg_snapshot *snapshot, dg_bytes *file, dg_errors *errors)
{
    dg_errors raised = {0};
    dg_status status = DG_OK;
    dg_archive root = dg_archive_to_write(file, &raised);
    dg_bytes_clear(file);
    dg_put(file, SIGNATURE, SIGNATURE_SIZE);
    dg_put_word(file, FORMAT);
    const size_t start = dg_begin_block(file);
    dg_archive_text(&root, "release", dg_version());
    dg_cursor scene = dg_cursor_over(&snapshot->scene);
    if (scene.left)
        dg_archive_block(&root, "scene", DG_GROUP_RECORD, &scene);
    dg_archive vehicles = dg_enter_group(&root, "vehicles");
    for (size_t i = 0; status == DG_OK && i < snapshot->count; i++) {
        dg_archive vehicle = dg_enter_numbered(&vehicles, i);
        status = dg_write_image(&vehicle, &snapshot->images[i]);
        dg_leave_group(&vehicle);
    }
    dg_leave_group(&vehicles);
    dg_end_block(file, start);
    dg_put_word(file, dg_hash_bytes(DG_FIRST_HASH, file->data, file->size));
    dg_errors_move(errors, &raised, DG_NOWHERE);
    if (status == DG_OK && file->failed)
        status = DG_OUT_OF_MEMORY(errors);
    if (status != DG_OK)
        dg_bytes_clear(file);
    return status;
}

dg_cursor dg_records_of(const dg_bytes *file)
{
    return (dg_cursor){file->data + HEADER_SIZE, file->size - HEADER_SIZE - WORD, false};
}

static bool has_signature(const unsigned char *bytes, size_t size)
{
    return size >= SIGNATURE_SIZE && memcmp(bytes, SIGNATURE, SIGNATURE_SIZE) == 0;
}

static bool check(const unsigned char *bytes, size_t size, dg_where where, dg_errors *errors)
{
    if (!has_signature(bytes, size))
        return DG_FAIL(errors, where, "this is not a drivegraph state file");
    dg_cursor cursor = {bytes + SIGNATURE_SIZE, size - SIGNATURE_SIZE, false};
    const uint64_t format = dg_take_word(&cursor);
    dg_take_block(&cursor);
    const uint64_t checksum = dg_take_word(&cursor);
    if (cursor.failed)
        return DG_FAIL(errors, where, "the state file is damaged: it is cut short");
    if (cursor.left || checksum != dg_hash_bytes(DG_FIRST_HASH, bytes, size - WORD))
        return DG_FAIL(errors, where, "the state file is damaged: its checksum is wrong");
    return format == FORMAT ||
           DG_FAIL(errors, where, "the state file has format %llu, and this release reads %d",
                   (unsigned long long)format, FORMAT);
}

dg_status dg_snapshot_encode(dg_snapshot *snapshot, const void **bytes, size_t *size,
                             dg_errors *errors)
{
    if (!snapshot || !bytes || !size)
        return DG_REFUSE(errors, DG_MISUSE, "encoding needs a snapshot, and places for the bytes");
    if (!snapshot->count && !snapshot->file.size)
        return DG_REFUSE(errors, DG_MISUSE, "the snapshot is empty");
    const dg_status status =
        snapshot->file.size ? DG_OK : dg_write_file(snapshot, &snapshot->file, errors);
    *bytes = snapshot->file.data;
    *size = snapshot->file.size;
    return status;
}

/* Takes the bytes over, or frees them. */
static dg_status adopt(dg_snapshot *snapshot, dg_bytes *file, const char *path, dg_errors *errors)
{
    char *copy = path ? strdup(path) : NULL;
    const dg_status status = file->failed || (path && !copy) ? DG_OUT_OF_MEMORY(errors)
                             : check(file->data, file->size, (dg_where){path, 0}, errors)
                                 ? DG_OK
                                 : DG_BAD_INPUT;
    if (status != DG_OK) {
        free(copy);
        dg_bytes_free(file);
        return status;
    }
    dg_snapshot_clear(snapshot);
    dg_bytes_free(&snapshot->file);
    snapshot->file = *file;
    snapshot->path = copy;
    return DG_OK;
}

dg_status dg_snapshot_decode(dg_snapshot *snapshot, const void *bytes, size_t size,
                             dg_errors *errors)
{
    if (!snapshot || (!bytes && size))
        return DG_REFUSE(errors, DG_MISUSE, "decoding needs a snapshot and bytes");
    dg_bytes file = {0};
    dg_put(&file, bytes, size);
    return adopt(snapshot, &file, NULL, errors);
}

dg_status dg_snapshot_write(dg_snapshot *snapshot, const char *file, dg_errors *errors)
{
    const void *bytes = NULL;
    size_t size = 0;
    if (!file)
        return DG_REFUSE(errors, DG_MISUSE, "the file's name is null");
    const dg_status status = dg_snapshot_encode(snapshot, &bytes, &size, errors);
    return status != DG_OK ? status : dg_file_save(file, bytes, size, errors) ? DG_OK : DG_FAILED;
}

/* It stops early at what is plainly something else, which may have no end. Returns any errno. */
static int read_all(FILE *stream, dg_bytes *bytes)
{
    while (!feof(stream) && dg_bytes_reserve(bytes, READ_SIZE)) {
        bytes->size += fread(bytes->data + bytes->size, 1, READ_SIZE, stream);
        if (ferror(stream))
            return errno;
        if (!has_signature(bytes->data, bytes->size))
            break;
    }
    return 0;
}

dg_status dg_snapshot_read(dg_snapshot *snapshot, const char *file, dg_errors *errors)
{
    if (!snapshot || !file)
        return DG_REFUSE(errors, DG_MISUSE, "reading needs a snapshot and a file's name");
    dg_bytes bytes = {0};
    FILE *stream = fopen(file, "rb");
    const int problem = stream ? read_all(stream, &bytes) : errno;
    if (stream)
        fclose(stream);
    if (!problem)
        return adopt(snapshot, &bytes, file, errors);
    dg_bytes_free(&bytes);
    dg_report(errors, (dg_where){file, 0}, "it cannot be read: %s", strerror(problem));
    return problem == ENOMEM ? DG_NO_MEMORY : DG_BAD_INPUT;
}
