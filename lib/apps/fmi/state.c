/* An FMU state is a snapshot of the vehicle, with the instance's phase and clock. Serialized, it is
 * a line of text and then the bytes of a state file, which has a check of its own:
 *
 *     drivegraph FMU state GUID PHASE TIME CHECK
 *
 * The last three are in hexadecimal. CHECK is the complement of the sum of the two before it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "apps/fmi/instance.h"

#define TITLE "drivegraph FMU state "
#define NUMBERS_AT (sizeof TITLE + FMU_GUID_LENGTH)
#define HEADER_SIZE (NUMBERS_AT + sizeof "P TTTTTTTTTTTTTTTT CCCCCCCCCCCCCCCC")

struct fmu_state {
    dg_snapshot *snapshot;
    fmu_phase phase;
    double time;
};

typedef struct header {
    char text[HEADER_SIZE + 1];
} header;

static header header_of(const fmu *unit, unsigned phase, double time)
{
    header line;
    uint64_t bits;
    memcpy(&bits, &time, sizeof bits);
    snprintf(line.text, sizeof line.text, TITLE "%s %x %016" PRIx64 " %016" PRIx64 "\n", unit->guid,
             phase & FMU_ANY_PHASE, bits, ~(bits + phase));
    return line;
}

static bool is_given(const fmu *unit, const void *pointer, const char *what)
{
    if (unit && !pointer)
        fmu_say(unit, FMU_ERROR, "%s is null", what);
    return unit && pointer;
}

static void destroy(fmu_state *state)
{
    if (state)
        dg_snapshot_destroy(state->snapshot);
    free(state);
}

static dg_status create(const fmu *unit, fmu_state **state)
{
    *state = calloc(1, sizeof **state);
    if (!*state)
        fmu_say(unit, FMU_ERROR, "out of memory");
    return *state ? dg_snapshot_create(&(*state)->snapshot, unit->errors) : DG_NO_MEMORY;
}

/* One that the importer passes in is used again. */
fmu_status fmi2GetFMUstate(fmu *unit, fmu_state **state)
{
    if (!is_given(unit, state, "the place for the state"))
        return FMU_ERROR;
    fmu_state *saved = *state;
    dg_status status = fmu_end_preview(unit);
    if (status == DG_OK && !saved)
        status = create(unit, &saved);
    if (status == DG_OK)
        status = dg_vehicle_save(unit->vehicle, saved->snapshot, unit->errors);
    if (status == DG_OK) {
        saved->phase = unit->phase;
        saved->time = unit->time;
        *state = saved;
    } else if (saved != *state) {
        destroy(saved);
    }
    return fmu_report(unit, status);
}

fmu_status fmi2SetFMUstate(fmu *unit, fmu_state *state)
{
    if (!is_given(unit, state, "the state") ||
        fmu_report(unit, dg_vehicle_restore(unit->vehicle, state->snapshot, unit->errors)) !=
            FMU_OK)
        return FMU_ERROR;
    unit->phase = state->phase;
    unit->time = state->time;
    unit->previewing = false;
    return FMU_OK;
}

fmu_status fmi2FreeFMUstate(fmu *unit, fmu_state **state)
{
    if (state) {
        destroy(*state);
        *state = NULL;
    }
    return unit ? FMU_OK : FMU_ERROR;
}

static bool encode(const fmu *unit, fmu_state *state, const void **bytes, size_t *size)
{
    return is_given(unit, state, "the state") &&
           fmu_report(unit, dg_snapshot_encode(state->snapshot, bytes, size, unit->errors)) ==
               FMU_OK;
}

fmu_status fmi2SerializedFMUstateSize(fmu *unit, fmu_state *state, size_t *size)
{
    const void *encoded;
    if (!is_given(unit, size, "the place for the size") || !encode(unit, state, &encoded, size))
        return FMU_ERROR;
    *size += HEADER_SIZE;
    return FMU_OK;
}

fmu_status fmi2SerializeFMUstate(fmu *unit, fmu_state *state, char bytes[], size_t size)
{
    const void *encoded;
    size_t length;
    if (!is_given(unit, bytes, "the place for the bytes") ||
        !encode(unit, state, &encoded, &length))
        return FMU_ERROR;
    if (size < HEADER_SIZE + length)
        return fmu_say(unit, FMU_ERROR, "the state takes %zu bytes, and there is room for %zu",
                       HEADER_SIZE + length, size);
    memcpy(bytes, header_of(unit, state->phase, state->time).text, HEADER_SIZE);
    memcpy(bytes + HEADER_SIZE, encoded, length);
    return FMU_OK;
}

/* A header is good if writing what it says gives the same header. */
static bool read_header(const fmu *unit, const char *bytes, size_t size, fmu_state *state)
{
    header line = {""};
    if (size < HEADER_SIZE)
        return false;
    memcpy(line.text, bytes, HEADER_SIZE);
    char *end = NULL;
    const unsigned phase = (unsigned)strtoul(line.text + NUMBERS_AT, &end, 16);
    const uint64_t bits = strtoull(end, NULL, 16);
    memcpy(&state->time, &bits, sizeof bits);
    state->phase = (fmu_phase)phase;
    return strcmp(line.text, header_of(unit, phase, state->time).text) == 0;
}

fmu_status fmi2DeSerializeFMUstate(fmu *unit, const char bytes[], size_t size, fmu_state **state)
{
    if (!is_given(unit, bytes, "the serialized state") ||
        !is_given(unit, state, "the place for the state"))
        return FMU_ERROR;
    fmu_state *read = NULL;
    dg_status status = create(unit, &read);
    if (status == DG_OK && !read_header(unit, bytes, size, read)) {
        fmu_say(unit, FMU_ERROR, "the state is damaged, or of another FMU");
        status = DG_BAD_INPUT;
    }
    if (status == DG_OK)
        status = dg_snapshot_decode(read->snapshot, bytes + HEADER_SIZE, size - HEADER_SIZE,
                                    unit->errors);
    if (status == DG_OK)
        *state = read;
    else
        destroy(read);
    return fmu_report(unit, status);
}
