#include "script/sandbox/prototypes.h"

#include <string.h>

static dg_lua_prototype *prototype_at(lua_State *lua, int index)
{
    DG_ASSERT(lua_isfunction(lua, index) && !lua_iscfunction(lua, index));
    return ((const dg_lua_closure *)lua_topointer(lua, index))->prototype;
}

static void *copy(dg_pool *pool, const void *items, size_t count, size_t size)
{
    return count ? memcpy(dg_alloc(pool, count, size), items, count * size) : NULL;
}

#define COPY(pool, items, count) copy(pool, items, (size_t)(count), sizeof *(items))

/* Names are only ever read as text. With no colour, they are passed over by every collector. */
static dg_lua_variable *keep_variables(dg_pool *pool, const dg_lua_variable *variables, int count)
{
    dg_lua_variable *kept = COPY(pool, variables, count);
    for (int i = 0; i < count; i++) {
        const dg_lua_string *name = variables[i].name;
        kept[i].name = copy(pool, name, offsetof(dg_lua_string, text) + strlen(name->text) + 1, 1);
        kept[i].name->colour = 0;
    }
    return kept;
}

static dg_lua_prototype *keep(dg_pool *pool, const dg_lua_prototype *p)
{
    dg_lua_prototype *kept = COPY(pool, p, 1);
    kept->code = COPY(pool, p->code, p->code_count);
    kept->lines = COPY(pool, p->lines, p->line_count);
    kept->upvalues = keep_variables(pool, p->upvalues, p->upvalue_count);
    kept->locals = keep_variables(pool, p->locals, p->local_count);
    kept->inner = DG_NEW(pool, dg_lua_prototype *, (size_t)p->inner_count);
    for (int i = 0; i < p->inner_count; i++)
        kept->inner[i] = keep(pool, p->inner[i]);
    return kept;
}

const dg_lua_prototype *dg_keep_prototype(dg_pool *pool, lua_State *lua)
{
    return keep(pool, prototype_at(lua, -1));
}

/* Lua counts the bytes as its own until it frees them, which dg_allocate then ignores. */
#define SHARE(items, count)                                                 \
    dg_heap_resize(heap, p->items, (size_t)p->count * sizeof *p->items, 0); \
    p->items = kept->items

static void share(dg_heap *heap, dg_lua_prototype *p, const dg_lua_prototype *kept)
{
    DG_ASSERT(p->code_count == kept->code_count && p->inner_count == kept->inner_count);
    SHARE(code, code_count);
    SHARE(lines, line_count);
    SHARE(upvalues, upvalue_count);
    SHARE(locals, local_count);
    for (int i = 0; i < p->inner_count; i++)
        share(heap, p->inner[i], kept->inner[i]);
}

void dg_share_prototype(lua_State *lua, const dg_lua_prototype *kept)
{
    share(dg_sandbox_of(lua)->heap, prototype_at(lua, -1), kept);
}

static bool mentions(const dg_lua_prototype *p, const char *word)
{
    for (int i = 0; i < p->constant_count; i++)
        if (p->constants[i].tag == DG_SLOT_SHORT_STRING &&
            strcmp(((const dg_lua_string *)p->constants[i].pointer)->text, word) == 0)
            return true;
    for (int i = 0; i < p->inner_count; i++)
        if (mentions(p->inner[i], word))
            return true;
    return false;
}

bool dg_function_mentions(lua_State *lua, int index, const char *word)
{
    return mentions(prototype_at(lua, index), word);
}
