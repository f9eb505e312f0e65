#include "script/runtime.h"

#define MEMBERS "dg.members"

static int refuse_member(lua_State *lua, const char *problem)
{
    static const char *const members[] = {"inputs", "parameters", "outputs", "state",
                                          "time",   "dt",         NULL};
    dg_hint hint = {.word = luaL_checkstring(lua, 2)};
    if (dg_word_index(members, hint.word) >= 0)
        return luaL_error(lua, "self.%s cannot be replaced", hint.word);
    dg_hint_offer_all(&hint, members);
    return luaL_error(lua, "self has no '%s'%s", hint.word,
                      hint.nearest || !problem ? dg_hint_text(&hint) : problem);
}

static int get_clock(lua_State *lua)
{
    const dg_runtime *runtime = dg_sandbox_of(lua)->owner;
    const char *name = luaL_checkstring(lua, 2);
    if (!dg_same(name, "dt") && !dg_same(name, "time"))
        return refuse_member(lua, NULL);
    lua_pushnumber(lua, *name == 'd' ? runtime->dt : runtime->time);
    return 1;
}

/* Its upvalue is the table of members. */
static int set_member(lua_State *lua)
{
    if (!dg_same(luaL_checkstring(lua, 2), "state"))
        return refuse_member(lua, "; keep the script's own data in self.state");
    luaL_checktype(lua, 3, LUA_TTABLE);
    lua_rawset(lua, lua_upvalueindex(1));
    return 0;
}

/* `self` is an empty table, so that every write is seen, in front of a table of members, so that
 * reading them stays inside the interpreter. */
static void push_self(lua_State *lua, const dg_group *group)
{
    static const struct {
        const char *name;
        dg_role role;
    } roles[] = {{"inputs", DG_INPUT}, {"parameters", DG_PARAMETER}, {"outputs", DG_OUTPUT}};
    lua_newtable(lua);
    lua_createtable(lua, 0, 3);
    lua_createtable(lua, 0, 4);
    for (size_t i = 0; i < DG_COUNT(roles); i++) {
        dg_push_fields(lua, group, roles[i].role);
        lua_setfield(lua, -2, roles[i].name);
    }
    lua_newtable(lua);
    lua_setfield(lua, -2, "state");
    luaL_setmetatable(lua, MEMBERS);

    lua_pushvalue(lua, -1);
    lua_pushcclosure(lua, set_member, 1);
    lua_setfield(lua, -3, "__newindex");
    lua_setfield(lua, -2, "__index");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
}

static int instantiate(lua_State *lua)
{
    dg_instance *instance = lua_touserdata(lua, 1);
    const dg_program *program = instance->program;
    dg_register_class(lua, MEMBERS, (const luaL_Reg[]){{"__index", get_clock}, {NULL, NULL}});
    dg_open_access(lua);
    if (luaL_loadbufferx(lua, program->code.items, program->code.count, "=script", "b") != LUA_OK)
        return lua_error(lua);
    dg_run_chunk(lua);
    for (int i = 0; i < DG_CALLBACKS; i++) {
        lua_getfield(lua, -1, dg_callback_names[i]);
        instance->lines[i] = dg_line_defined(lua);
        instance->callbacks[i] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    push_self(lua, instance->group);
    instance->self = luaL_ref(lua, LUA_REGISTRYINDEX);
    return 0;
}

/* The model knows the fields already. */
static void skip_declaration(dg_sandbox *sandbox, dg_role role)
{
    (void)sandbox, (void)role;
}

bool dg_runtime_open(dg_runtime *runtime, const dg_script_options *options, uint64_t seed,
                     dg_errors *errors)
{
    dg_sandbox *sandbox = &runtime->sandbox;
    if (!runtime->count)
        return true;
    if (!dg_sandbox_open(sandbox, &runtime->values->heap, options))
        return DG_FAIL(errors, DG_NOWHERE, "the scripts' memory budget is too small to start Lua");
    sandbox->owner = runtime;
    sandbox->declare = skip_declaration;
    for (size_t i = 0; i < runtime->count; i++) {
        dg_instance *instance = &runtime->instances[i];
        const char *path = instance->group->info.path;
        instance->caller = (dg_caller){instance->program->path, path, dg_hash(path) + seed, 1};
        lua_pushcfunction(sandbox->lua, instantiate);
        lua_pushlightuserdata(sandbox->lua, instance);
        if (!dg_sandbox_call(sandbox, &instance->caller, 1, "the top level", errors))
            return false;
    }
    sandbox->declare = NULL;
    return true;
}

void dg_runtime_close(dg_runtime *runtime)
{
    dg_sandbox_close(&runtime->sandbox);
}

bool dg_runtime_call(dg_runtime *runtime, size_t index, dg_callback callback, dg_errors *errors)
{
    dg_instance *instance = &runtime->instances[index];
    if (instance->callbacks[callback] == LUA_REFNIL)
        return true;
    instance->caller.line = instance->lines[callback];
    lua_rawgeti(runtime->sandbox.lua, LUA_REGISTRYINDEX, instance->callbacks[callback]);
    lua_rawgeti(runtime->sandbox.lua, LUA_REGISTRYINDEX, instance->self);
    return dg_sandbox_call(&runtime->sandbox, &instance->caller, 1, dg_callback_names[callback],
                           errors);
}
