/* The only file that knows MPI. One thread calls it. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/sweep/transport.h"

#define TAG 0

static void join(int *rank, int *count, int *neighbours)
{
    int provided;
    MPI_Comm machine;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, neighbours);
    MPI_Comm_free(&machine);
}

static void leave(void)
{
    MPI_Finalize();
}

static uint64_t greatest(uint64_t value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

static void send_text(int to, const char *text)
{
    MPI_Send(text, (int)strlen(text) + 1, MPI_CHAR, to, TAG, MPI_COMM_WORLD);
}

static bool receive_text(int *from, char **text)
{
    int arrived = 0, size = 0;
    MPI_Status status;
    /* A probe that finds nothing may have brought in what the next one finds. */
    for (int attempt = 0; attempt < 2 && !arrived; attempt++)
        MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &arrived, &status);
    if (!arrived)
        return false;
    MPI_Get_count(&status, MPI_CHAR, &size);
    *from = status.MPI_SOURCE;
    *text = malloc((size_t)size);
    if (!*text) {
        fputs("drivegraph: out of memory\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    MPI_Recv(*text, size, MPI_CHAR, *from, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return true;
}

__attribute__((visibility("default")))
const sweep_transport sweep_transport_1 = {join, leave, greatest, send_text, receive_text};
