/* The components of a model that are of the host's own types. */
#include "custom/custom.h"
#include "model/compiler.h"

void dg_bind_customs(dg_compiler *c)
{
    DG_EACH (dg_part *, part, c->model->physical) {
        if (!(*part)->type->is_custom)
            continue;
        dg_custom *instance = (void *)(c->model->values + (*part)->offset);
        instance->type = (const void *)(*part)->type;
        *DG_PUSH(c->pool, c->model->customs) = *part;
    }
}

bool dg_check_customs(const dg_model *model, const unsigned char *values, dg_errors *errors)
{
    DG_EACH (dg_part *, part, model->customs) {
        const dg_custom *instance = (const void *)(values + (*part)->offset);
        if (*instance->fault)
            return DG_FAIL(errors, dg_group_where(&(*part)->group), "%s: %s",
                           (*part)->group.info.path, instance->fault);
    }
    return true;
}
