/* The little that a sweep needs of MPI. A module supplies it; a failure there ends every rank. */
#ifndef DG_APPS_CLI_SWEEP_TRANSPORT_H
#define DG_APPS_CLI_SWEEP_TRANSPORT_H

#include <stdbool.h>
#include <stdint.h>

#define SWEEP_TRANSPORT_SYMBOL "sweep_transport_1"

typedef struct sweep_transport {
    void (*join)(int *rank, int *count, int *neighbours);
    void (*leave)(void);
    /* Of the values that all ranks pass. */
    uint64_t (*greatest)(uint64_t value);
    void (*send)(int to, const char *text);
    /* Does not wait. The caller frees the text. */
    bool (*receive)(int *from, char **text);
} sweep_transport;

#endif
