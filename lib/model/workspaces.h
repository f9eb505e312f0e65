/* Scratch for vehicles that need more than the stack has. A model keeps as many blocks as can be in
 * use at once, one for each CPU, and any thread may borrow any. */
#ifndef DG_MODEL_WORKSPACES_H
#define DG_MODEL_WORKSPACES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct dg_workspaces dg_workspaces;

/* Empty. NULL if memory runs out. */
dg_workspaces *dg_workspaces_create(void);
void dg_workspaces_destroy(dg_workspaces *workspaces);

/* `size` is the same in every call. */

/* For each new vehicle: adds a block, unless every CPU has one. False if memory runs out. */
bool dg_workspaces_provide(dg_workspaces *workspaces, size_t size);
/* Allocates only if more threads are stepping than there are CPUs; NULL if that fails. */
void *dg_workspace_borrow(dg_workspaces *workspaces, size_t size);
void dg_workspace_return(dg_workspaces *workspaces, void *block);

#endif
