/* An instance's block has the state of its generator, the
 * number of its functions, self.state, its globals, and each variable after its name.
 *
 * Restoring builds all the data anew beside the old, and only then puts it in place. */
#include "script/state/state.h"

#include "script/state/packing.h"

enum {
    SELF = 1,
    JOB
}; /* the arguments */

enum {
    RANDOM = 1,
    STATE,
    GLOBALS,
    FIRST_VARIABLE
}; /* in what has been built */

typedef struct job {
    const dg_instance *instance;
    dg_bytes *bytes;
    dg_cursor cursor;
} job;

static void pack_instance(lua_State *lua, const job *j, dg_packer *packer, bool explains)
{
    const dg_instance *instance = j->instance;
    dg_packer_begin(packer, lua, j->bytes, explains);
    dg_put_word(j->bytes, instance->caller.random);
    dg_put_count(j->bytes, (uint64_t)instance->function_count);
    for (int i = 0; i < instance->function_count; i++) {
        lua_getiuservalue(lua, SELF, DG_FIRST_FUNCTION + i);
        dg_packer_know(packer);
    }
    dg_push_state(lua, SELF);
    dg_pack(packer, "self.state");
    lua_getiuservalue(lua, SELF, DG_OWN_GLOBALS);
    dg_pack(packer, "");
    for (int i = 0; i < instance->variable_count; i++, lua_pop(lua, 1)) {
        const int upvalue = dg_push_owner(lua, instance, SELF, i);
        const char *name = lua_getupvalue(lua, -1, upvalue);
        dg_put_text(j->bytes, name);
        dg_pack(packer, name);
    }
}

/* Names cost time, so they are kept only on a second pass. */
static int save(lua_State *lua)
{
    dg_packer packer;
    pack_instance(lua, lua_touserdata(lua, JOB), &packer, false);
    if (!packer.refused)
        return 0;
    pack_instance(lua, lua_touserdata(lua, JOB), &packer, true);
    return luaL_error(lua,
                      "%s cannot be saved: it is a function that was made while the script ran; "
                      "make it at the top of the file, and keep its data in a table",
                      packer.culprit);
}

static int dump(lua_State *lua)
{
    pack_instance(lua, lua_touserdata(lua, JOB), &(dg_packer){0}, false);
    return 0;
}

static void build_table(dg_unpacker *u, int built, int place)
{
    dg_unpack(u);
    dg_unpacker_expect(u, lua_istable(u->lua, -1));
    lua_rawseti(u->lua, built, place);
}

static int build(lua_State *lua)
{
    const job *j = lua_touserdata(lua, JOB);
    const dg_instance *instance = j->instance;
    dg_unpacker u;
    dg_unpacker_begin(&u, lua, instance, SELF, j->cursor);
    lua_createtable(lua, GLOBALS + instance->variable_count, 0);
    const int built = lua_gettop(lua);
    lua_pushinteger(lua, (lua_Integer)dg_take_word(&u.cursor));
    lua_rawseti(lua, built, RANDOM);
    dg_unpacker_expect(&u, dg_take_count(&u.cursor) == (uint64_t)instance->function_count);
    for (int i = 0; i < instance->function_count; i++) {
        lua_getiuservalue(lua, SELF, DG_FIRST_FUNCTION + i);
        dg_unpacker_know(&u);
    }
    build_table(&u, built, STATE);
    build_table(&u, built, GLOBALS);
    for (int i = 0; i < instance->variable_count; i++, lua_settop(lua, built)) {
        const int upvalue = dg_push_owner(lua, instance, SELF, i);
        const char *name = lua_getupvalue(lua, -1, upvalue);
        dg_unpacker_expect(&u, dg_cursor_spells(dg_take_sized(&u.cursor), name));
        dg_unpack(&u);
        lua_rawseti(lua, built, FIRST_VARIABLE + i);
    }
    dg_unpacker_expect(&u, u.cursor.left == 0);
    return 1;
}

/* Takes no memory, and so cannot fail. */
static void install(lua_State *lua, dg_instance *instance, int self, int built)
{
    lua_rawgeti(lua, built, RANDOM);
    instance->caller.random = (uint64_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    lua_rawgeti(lua, built, STATE);
    dg_set_state(lua, self);
    lua_rawgeti(lua, built, GLOBALS);
    lua_setiuservalue(lua, self, DG_OWN_GLOBALS);
    for (int i = 0; i < instance->variable_count; i++, lua_pop(lua, 1)) {
        const int upvalue = dg_push_owner(lua, instance, self, i);
        lua_rawgeti(lua, built, FIRST_VARIABLE + i);
        lua_setupvalue(lua, -2, upvalue);
    }
}

static bool run_on(dg_sandbox *sandbox, dg_instance *instance, int self, lua_CFunction function,
                   job *j, dg_errors *errors)
{
    lua_State *lua = sandbox->lua;
    j->instance = instance;
    instance->caller.line = 0;
    lua_pushcfunction(lua, function);
    lua_pushvalue(lua, self);
    lua_pushlightuserdata(lua, j);
    return dg_sandbox_call(sandbox, &instance->caller, JOB, function == build,
                           function == dump ? "handing over the data" : "a snapshot", errors);
}

static bool run(dg_runtime *runtime, size_t index, lua_CFunction function, job *j,
                dg_errors *errors)
{
    return run_on(&runtime->sandbox, &runtime->instances[index], dg_place_of_self(index), function,
                  j, errors);
}

bool dg_dump_data(dg_sandbox *sandbox, dg_instance *instance, int self, dg_bytes *bytes,
                  dg_errors *errors)
{
    return run_on(sandbox, instance, self, dump, &(job){.bytes = bytes}, errors);
}

bool dg_runtime_save(dg_runtime *runtime, dg_bytes *bytes, dg_errors *errors)
{
    for (size_t i = 0; i < runtime->count; i++) {
        const size_t start = dg_begin_block(bytes);
        if (!run(runtime, i, save, &(job){.bytes = bytes}, errors))
            return false;
        dg_end_block(bytes, start);
    }
    return true;
}

static bool restore(dg_runtime *runtime, size_t first, size_t count, dg_cursor bytes,
                    bool are_blocks, dg_errors *errors)
{
    lua_State *lua = runtime->sandbox.lua;
    if (!lua_checkstack(lua, (int)count + DG_SPARE_SLOTS))
        return DG_FAIL(errors, DG_NOWHERE, "there is no room in the scripts' memory");
    const int top = lua_gettop(lua);
    bool built = true;
    for (size_t i = 0; built && i < count; i++)
        built = run(runtime, first + i, build,
                    &(job){.cursor = are_blocks ? dg_take_block(&bytes) : bytes}, errors);
    for (size_t i = 0; built && i < count; i++)
        install(lua, &runtime->instances[first + i], dg_place_of_self(first + i), top + 1 + (int)i);
    lua_settop(lua, top);
    return built;
}

bool dg_runtime_restore(dg_runtime *runtime, dg_cursor blocks, dg_errors *errors)
{
    return !runtime->count || restore(runtime, 0, runtime->count, blocks, true, errors);
}

bool dg_runtime_restore_one(dg_runtime *runtime, size_t instance, dg_cursor data, dg_errors *errors)
{
    return restore(runtime, instance, 1, data, false, errors);
}
