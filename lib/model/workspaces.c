#include "model/workspaces.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/assert.h"
#include "base/threads.h"

struct dg_workspaces {
    size_t count;
    atomic_size_t provided;
    void *_Atomic idle[]; /* each a block, or NULL */
};

dg_workspaces *dg_workspaces_create(void)
{
    const size_t count = dg_cpu_count();
    dg_workspaces *workspaces = calloc(1, sizeof *workspaces + count * sizeof *workspaces->idle);
    if (workspaces)
        workspaces->count = count;
    return workspaces;
}

void dg_workspaces_destroy(dg_workspaces *workspaces)
{
    for (size_t i = 0; workspaces && i < workspaces->count; i++)
        free(workspaces->idle[i]);
    free(workspaces);
}

bool dg_workspaces_provide(dg_workspaces *workspaces, size_t size)
{
    if (workspaces->provided >= workspaces->count)
        return true;
    void *block = malloc(size);
    if (!block)
        return false;
    workspaces->provided++;
    dg_workspace_return(workspaces, block);
    return true;
}

void *dg_workspace_borrow(dg_workspaces *workspaces, size_t size)
{
    DG_ASSERT(workspaces->provided > 0);
    void *block = NULL;
    for (size_t i = 0; !block && i < workspaces->count; i++)
        block = workspaces->idle[i] ? atomic_exchange(&workspaces->idle[i], NULL) : NULL;
    return block ? block : malloc(size);
}

void dg_workspace_return(dg_workspaces *workspaces, void *block)
{
    for (size_t i = 0; block && i < workspaces->count; i++)
        block = workspaces->idle[i] ? block : atomic_exchange(&workspaces->idle[i], block);
    free(block);
}
