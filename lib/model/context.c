#include <limits.h>
#include <stdlib.h>

#include "custom/custom.h"
#include "model/context.h"

#define LEAST_SCRIPT_MEMORY ((size_t)64 << 10)

struct dg_context {
    dg_pool pool;
    dg_context_def def;
    dg_sources sources;
    dg_script_options script_options;
    DG_LIST_OF(const dg_group *) groups;
    const dg_component_type *const *types; /* one for each of those, then NULL */
};

static const dg_context DEFAULTS = {
    .types = dg_component_types,
    .script_options = {.instructions = 10000000, .memory = (size_t)8 << 20}};

const char *dg_version(void)
{
    return PACKAGE_VERSION;
}

const dg_sources *dg_sources_of(const dg_context *context)
{
    return &(context ? context : &DEFAULTS)->sources;
}

void dg_set_store(dg_context *context, const dg_file_store *store)
{
    context->sources.store = store;
}

const dg_script_options *dg_script_options_of(const dg_context *context)
{
    return &(context ? context : &DEFAULTS)->script_options;
}

const dg_component_type *const *dg_types_of(const dg_context *context)
{
    return (context ? context : &DEFAULTS)->types;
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
                                    dg_copy(pool, def->data_directory),
                                    def->read,
                                    def->user,
                                    def->note,
                                    NULL};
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
        *DG_PUSH(pool, context->groups) = group;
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
    return context && index < context->groups.count ? context->groups.items[index] : NULL;
}

typedef struct addition {
    dg_context *context;
    dg_type_def def;
    dg_errors errors;
} addition;

static void add_type(void *argument)
{
    addition *a = argument;
    dg_context *context = a->context;
    const char *name = a->def.name;
    const size_t count = context->groups.count;
    if (!dg_is_tag(name) || !strchr(name, '-'))
        dg_report(&a->errors, DG_NOWHERE,
                  "'%s' cannot name a type; " DG_TAG_RULE ", and with a hyphen as in acme-fan",
                  name);
    for (size_t i = 0; i < count; i++)
        if (dg_same(context->types[i]->name, name))
            dg_report(&a->errors, DG_NOWHERE, "there is a type '%s' already", name);
    const dg_custom_type *custom = dg_custom_define(&context->pool, &a->def, &a->errors);
    if (a->errors.raised)
        return;
    const dg_component_type **types = DG_NEW(&context->pool, const dg_component_type *, count + 2);
    memcpy(types, context->types, count * sizeof *types);
    types[count] = &custom->type;
    *DG_PUSH(&context->pool, context->groups) = &custom->group;
    context->types = types;
}

dg_status dg_context_add_type(dg_context *context, const dg_type_def *def, dg_errors *errors)
{
    addition a = {.context = context};
    if (!dg_copy_sized(&a.def, sizeof a.def, def, errors))
        return DG_MISUSE;
    if (!context || !a.def.name)
        return DG_REFUSE(errors, DG_MISUSE, "expected a context, and a type with a name");
    if (a.def.field_count &&
        (!a.def.fields || a.def.field_size <= offsetof(dg_field_def, required)))
        return DG_REFUSE(errors, DG_MISUSE,
                         "%s: expected `fields`, and `field_size` set to sizeof(dg_field_def)",
                         a.def.name);
    const dg_status status = !dg_pool_run(&context->pool, add_type, &a)
                                 ? DG_OUT_OF_MEMORY(&a.errors)
                             : a.errors.raised ? DG_BAD_INPUT
                                               : DG_OK;
    dg_errors_move(errors, &a.errors, DG_NOWHERE);
    return status;
}
