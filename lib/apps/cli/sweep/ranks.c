/* MPI is loaded only when a launcher's variables say that this process is one of several. */
#include <dlfcn.h>
#include <stdlib.h>

#include "apps/cli/sweep/sweep.h"
#include "apps/common/layout.h"

/* How many processes were started: 0 if they are several but it is not said. */
static long count_launched(void)
{
    static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const char *size = getenv(sizes[i]);
        if (size)
            return strtol(size, NULL, 10);
    }
    return getenv("PMIX_RANK") ? 0 : 1;
}

/* Open MPI's own plug-ins expect its symbols to be global. */
static const sweep_transport *load_transport(const cli_call *call)
{
    const char *path = cli_find_module(call, "lib/apps/cli/sweep/.libs/mpi.so");
    if (!path) {
        cli_complain(EXIT_FAILED, "to run under mpirun, install Open MPI (libopenmpi-dev), then "
                                  "configure and build drivegraph again");
        return NULL;
    }
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    const sweep_transport *transport = module ? dlsym(module, SWEEP_TRANSPORT_SYMBOL) : NULL;
    if (!transport)
        cli_complain(EXIT_FAILED, "cannot load MPI: %s", dlerror());
    return transport;
}

int sweep_ranks_join(const cli_call *call, sweep_ranks *ranks)
{
    const long launched = count_launched();
    *ranks = (sweep_ranks){.count = 1, .neighbours = 1};
    if (launched == 1)
        return EXIT_OK;
    ranks->transport = load_transport(call);
    if (!ranks->transport)
        return EXIT_FAILED;
    ranks->transport->join(&ranks->rank, &ranks->count, &ranks->neighbours);
    if (launched && launched != ranks->count)
        return cli_complain(EXIT_FAILED,
                            "the %ld ranks cannot find each other; use the mpirun of "
                            "the Open MPI that drivegraph was built with",
                            launched);
    return EXIT_OK;
}

int sweep_ranks_agree(const sweep_ranks *ranks, int status)
{
    return ranks->transport ? (int)ranks->transport->greatest((uint64_t)status) : status;
}

bool sweep_ranks_match(const sweep_ranks *ranks, uint64_t fingerprint)
{
    if (!ranks->transport)
        return true;
    const uint64_t greatest = ranks->transport->greatest(fingerprint);
    const uint64_t least = ~ranks->transport->greatest(~fingerprint);
    return least == greatest;
}
