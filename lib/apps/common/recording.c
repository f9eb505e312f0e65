/* The library asks a context's `read` about each place where it looks for a file, until it finds
 * it. That is enough to learn what it reads. Nothing here may unwind through the library, so the
 * copies are not in a pool. */
#include "apps/common/recording.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "apps/common/output.h"
#include "apps/common/text.h"

static const cli_recorded *find(const cli_recording *recording, const char *path)
{
    for (size_t i = 0; i < recording->count; i++)
        if (g_str_equal(recording->files[i].path, path))
            return &recording->files[i];
    return NULL;
}

/* A file that cannot be opened is left empty: the library is about to report it. */
static char *read_bytes(const char *path, size_t *size)
{
    char *bytes = malloc(*size + 1);
    FILE *stream = bytes ? fopen(path, "rb") : NULL;
    *size = stream ? fread(bytes, 1, *size, stream) : 0;
    if (stream)
        fclose(stream);
    return bytes;
}

static bool add(cli_recording *recording, const char *path, size_t size)
{
    cli_recorded *files = realloc(recording->files, (recording->count + 1) * sizeof *files);
    if (!files)
        return false;
    recording->files = files;
    const cli_recorded *earlier = find(recording, path);
    cli_recorded file = {recording->sought, strdup(path), NULL, earlier ? earlier->size : size};
    if (!file.path)
        return false;
    file.bytes = earlier ? earlier->bytes : read_bytes(path, &file.size);
    files[recording->count++] = file;
    recording->sought = NULL;
    return file.sought && file.bytes;
}

static bool read_file(void *user, const char *path, const void **bytes, size_t *size)
{
    cli_recording *recording = user;
    if (recording->ended) {
        const cli_recorded *file = find(recording, path);
        *bytes = file ? file->bytes : NULL;
        *size = file ? file->size : 0;
        return file != NULL;
    }
    struct stat status;
    cli_note_input(path);
    /* A search may end in nothing, as that for a grid's .prj does. */
    if (recording->sought && !g_str_equal(cli_base_name(recording->sought), cli_base_name(path))) {
        free(recording->sought);
        recording->sought = NULL;
    }
    if (!recording->sought && !(recording->sought = strdup(path)))
        recording->incomplete = true;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        recording->incomplete |= !add(recording, path, (size_t)status.st_size);
    return false;
}

static void release(void *argument)
{
    cli_recording *recording = argument;
    while (recording->count) {
        const cli_recorded *file = &recording->files[--recording->count];
        if (!find(recording, file->path))
            free(file->bytes);
        free(file->sought);
        free(file->path);
    }
    free(recording->files);
    free(recording->sought);
}

cli_recording *cli_record(cli_call *call)
{
    cli_recording *recording = CLI_NEW(call->pool, cli_recording, 1);
    cli_own(call->pool, recording, release);
    call->context_def.read = read_file;
    call->context_def.user = recording;
    if (dg_context_create(&call->context_def, &call->context, NULL) != DG_OK)
        cli_out_of_memory();
    CLI_OWN(call->pool, call->context, dg_context_destroy);
    return recording;
}

void cli_end_recording(const cli_call *call, cli_recording *recording)
{
    (void)call;
    if (recording->incomplete)
        cli_out_of_memory();
    recording->ended = true;
}
