/* An instance's block has the state of its generator, the
 * number of its functions, self.state, its globals, and each variable after its name.
 *
 * Restoring builds all the data anew beside the old, and only then puts it in place. */
#include "script/state/state.h"

#include "script/state/packing.h"

enum {
    RANDOM = 1,
    STATE,
    GLOBALS,
    FIRST_VARIABLE
}; /* in what has been built */

static void pack_instance(lua_State *lua, dg_packer *packer, bool explains)
{
    const dg_instance *instance = dg_running_instance(lua);
    dg_bytes *bytes = lua_touserdata(lua, DG_JOB);
    dg_packer_begin(packer, lua, bytes, explains);
    dg_put_word(bytes, instance->caller.random);
    dg_put_count(bytes, (uint64_t)instance->function_count);
    for (int i = 0; i < instance->function_count; i++) {
        lua_getiuservalue(lua, DG_SELF, DG_FIRST_FUNCTION + i);
        dg_packer_know(packer);
    }
    dg_push_state(lua, DG_SELF);
    dg_pack(packer, "self.state");
    lua_getiuservalue(lua, DG_SELF, DG_OWN_GLOBALS);
    dg_pack(packer, "");
    for (int i = 0; i < instance->variable_count; i++, lua_pop(lua, 1)) {
        char text[DG_VARIABLE_NAME_SIZE];
        const char *name = dg_push_variable(lua, instance, DG_SELF, i, text);
        dg_put_text(bytes, name);
        dg_pack(packer, name);
    }
}

/* Names cost time, so they are kept only on a second pass. */
static int save(lua_State *lua)
{
    dg_packer packer;
    pack_instance(lua, &packer, false);
    if (!packer.refused)
        return 0;
    pack_instance(lua, &packer, true);
    return luaL_error(lua,
                      "%s cannot be saved: it is a function that was made while the script ran; "
                      "make it at the top of the file, and keep its data in a table",
                      packer.culprit);
}

static int dump(lua_State *lua)
{
    pack_instance(lua, &(dg_packer){0}, false);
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
    const dg_instance *instance = dg_running_instance(lua);
    dg_unpacker u;
    dg_unpacker_begin(&u, lua, *(const dg_cursor *)lua_touserdata(lua, DG_JOB));
    lua_createtable(lua, GLOBALS + instance->variable_count, 0);
    const int built = lua_gettop(lua);
    lua_pushinteger(lua, (lua_Integer)dg_take_word(&u.cursor));
    lua_rawseti(lua, built, RANDOM);
    dg_unpacker_expect(&u, dg_take_count(&u.cursor) == (uint64_t)instance->function_count);
    for (int i = 0; i < instance->function_count; i++) {
        lua_getiuservalue(lua, DG_SELF, DG_FIRST_FUNCTION + i);
        dg_unpacker_know(&u);
    }
    build_table(&u, built, STATE);
    build_table(&u, built, GLOBALS);
    for (int i = 0; i < instance->variable_count; i++, lua_settop(lua, built)) {
        char text[DG_VARIABLE_NAME_SIZE];
        const char *name = dg_push_variable(lua, instance, DG_SELF, i, text);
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
    DG_ASSERT(lua_istable(lua, built));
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

bool dg_dump_data(dg_sandbox *sandbox, dg_instance *instance, int self, dg_bytes *bytes,
                  dg_errors *errors)
{
    return dg_run_on(sandbox, instance, self, dump, bytes, "handing over the data", errors);
}

bool dg_runtime_save(dg_runtime *runtime, dg_bytes *bytes, dg_errors *errors)
{
    for (size_t i = 0; i < runtime->count; i++) {
        const size_t start = dg_begin_block(bytes);
        if (!dg_run_on(&runtime->sandbox, &runtime->instances[i], dg_place_of_self(i), save, bytes,
                       "a snapshot", errors))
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
    for (size_t i = first; built && i < first + count; i++)
        built = dg_run_on(&runtime->sandbox, &runtime->instances[i], dg_place_of_self(i), build,
                          (dg_cursor[]){are_blocks ? dg_take_block(&bytes) : bytes}, "a snapshot",
                          errors);
    for (size_t i = 0; built && i < count; i++)
        install(lua, &runtime->instances[first + i], dg_place_of_self(first + i), top + 1 + (int)i);
    lua_settop(lua, top);
    return built;
}

bool dg_runtime_restore(dg_runtime *runtime, dg_cursor blocks, dg_errors *errors)
{
    if (!runtime->count)
        return true;
    const bool restored = restore(runtime, 0, runtime->count, blocks, true, errors);
    dg_end_starting(&runtime->sandbox);
    return restored;
}

bool dg_runtime_restore_one(dg_runtime *runtime, size_t instance, dg_cursor data, dg_errors *errors)
{
    return restore(runtime, instance, 1, data, false, errors);
}
