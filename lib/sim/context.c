#include <limits.h>
#include <stdlib.h>

#include "sim/vehicle.h"

#define LEAST_SCRIPT_MEMORY ((size_t)64 << 10)

struct dg_context {
    dg_pool pool;
    dg_context_def def;
    dg_sources sources;
    dg_script_options script_options;
    DG_LIST_OF(dg_group *) types;
};

static const dg_context DEFAULTS = {
    .script_options = {.instructions = 10000000, .memory = (size_t)8 << 20}};

const char *dg_version(void)
{
    return PACKAGE_VERSION;
}

const dg_sources *dg_sources_of(const dg_context *context)
{
    return &(context ? context : &DEFAULTS)->sources;
}

const dg_script_options *dg_script_options_of(const dg_context *context)
{
    return &(context ? context : &DEFAULTS)->script_options;
}

bool dg_copy_sized(void *to, size_t size, const void *from, dg_errors *errors)
{
    memset(to, 0, size);
    if (!from)
        return true;
    const size_t given = *(const size_t *)from;
    if (given < sizeof given)
        return DG_FAIL(errors, DG_NOWHERE, "set the struct's member `size` to its sizeof");
    memcpy(to, from, given < size ? given : size);
    return true;
}

static void fill(void *argument)
{
    dg_context *context = argument;
    dg_pool *pool = &context->pool;
    const dg_context_def *def = &context->def;
    dg_script_options *scripts = &context->script_options;
    context->sources = (dg_sources){dg_copy(pool, def->search_path),
                                    dg_copy(pool, def->data_directory), def->read, def->user};
    scripts->print = def->print;
    scripts->user = def->user;
    if (def->script_instructions)
        scripts->instructions =
            def->script_instructions < INT_MAX ? (int)def->script_instructions : INT_MAX;
    if (def->script_memory)
        scripts->memory =
            def->script_memory > LEAST_SCRIPT_MEMORY ? def->script_memory : LEAST_SCRIPT_MEMORY;
    for (const dg_component_type *const *type = dg_component_types; *type; type++) {
        dg_group *group = DG_NEW(pool, dg_group, 1);
        dg_describe_type(pool, *type, group);
        *DG_PUSH(pool, context->types) = group;
    }
}

dg_status dg_context_create(const dg_context_def *def, dg_context **context, dg_errors *errors)
{
    dg_context draft = DEFAULTS;
    if (!context)
        return DG_REFUSE(errors, DG_MISUSE, "a context needs a place to be stored");
    *context = NULL;
    if (!dg_copy_sized(&draft.def, sizeof draft.def, def, errors))
        return DG_MISUSE;
    if (dg_pool_run(&draft.pool, fill, &draft))
        *context = malloc(sizeof draft);
    if (!*context) {
        dg_pool_free(&draft.pool);
        return DG_OUT_OF_MEMORY(errors);
    }
    **context = draft;
    return DG_OK;
}

void dg_context_destroy(dg_context *context)
{
    if (context)
        dg_pool_free(&context->pool);
    free(context);
}

const dg_group *dg_context_type(const dg_context *context, size_t index)
{
    return context && index < context->types.count ? context->types.items[index] : NULL;
}
