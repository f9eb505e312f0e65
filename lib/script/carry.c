/* Carries a script's data over to a new version of it. Three instances take part: the running one,
 * a fresh one of the same code, and a fresh one of the new code. What differs between the first two
 * is the script's state, and is copied to the third by name. The rest is as the new code has it, so
 * that an edited constant takes effect. */
#include "script/packing.h"

typedef struct carrying {
    lua_State *lua;
    dg_carry *carry;
    int scopes[DG_VERSIONS]; /* for each, the first of its tables on the stack */
    int changed;             /* a list of scopes and keys, in turn */
    int count;
} carrying;

/* The anchors are the arguments. */
static int anchor_of(int version)
{
    return 1 + version;
}

static void begin_packing(const carrying *c, dg_packer *packer, int version, dg_bytes *bytes)
{
    dg_bytes_clear(bytes);
    dg_packer_begin(packer, c->lua, bytes, false);
    for (int scope = 0; scope < DG_IN_LOCALS; scope++) {
        lua_pushvalue(c->lua, c->scopes[version] + scope);
        dg_packer_know(packer);
    }
}

/* False if it holds one of the script's functions, which belong to their own version. */
static bool pack_alone(const carrying *c, int version, int scope, int key)
{
    dg_packer packer;
    begin_packing(c, &packer, version, &c->carry->bytes[version]);
    lua_pushvalue(c->lua, key);
    lua_rawget(c->lua, c->scopes[version] + scope);
    dg_pack(&packer, "");
    lua_pop(c->lua, 1);
    c->carry->out_of_memory |= packer.bytes->failed;
    return !packer.refused;
}

static bool has_changed(const carrying *c, int scope, int key)
{
    const dg_bytes *bytes = c->carry->bytes;
    return lua_type(c->lua, key) <= LUA_TSTRING && pack_alone(c, DG_RUNNING_ONE, scope, key) &&
           (!pack_alone(c, DG_FRESH_OLD, scope, key) ||
            !dg_cursor_equals(dg_cursor_over(&bytes[DG_RUNNING_ONE]), bytes[DG_FRESH_OLD].data,
                              bytes[DG_FRESH_OLD].size));
}

static void list_changes(carrying *c, int version, int scope)
{
    lua_State *lua = c->lua;
    for (lua_pushnil(lua); lua_next(lua, c->scopes[version] + scope);) {
        lua_pop(lua, 1);
        if (!has_changed(c, scope, lua_gettop(lua)))
            continue;
        lua_pushinteger(lua, scope);
        lua_rawseti(lua, c->changed, ++c->count);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, c->changed, ++c->count);
    }
}

/* Pushes a change's key, and returns where the version's table for it is. */
static int push_key(const carrying *c, int change, int version)
{
    lua_rawgeti(c->lua, c->changed, change);
    const int scope = (int)lua_tointeger(c->lua, -1);
    lua_pop(c->lua, 1);
    lua_rawgeti(c->lua, c->changed, change + 1);
    return c->scopes[version] + scope;
}

/* All in one go, so that two names for one table stay so. */
static void copy_changes(const carrying *c)
{
    lua_State *lua = c->lua;
    dg_packer packer;
    begin_packing(c, &packer, DG_RUNNING_ONE, c->carry->bytes);
    for (int i = 1; i < c->count; i += 2) {
        lua_rawget(lua, push_key(c, i, DG_RUNNING_ONE));
        dg_pack(&packer, "");
    }
    c->carry->out_of_memory |= packer.bytes->failed;
    if (c->carry->out_of_memory)
        return;
    dg_unpacker unpacker;
    dg_unpacker_begin(&unpacker, lua, c->carry->instances[DG_FRESH_NEW], anchor_of(DG_FRESH_NEW),
                      dg_cursor_over(packer.bytes));
    for (int scope = 0; scope < DG_IN_LOCALS; scope++) {
        lua_pushvalue(lua, c->scopes[DG_FRESH_NEW] + scope);
        dg_unpacker_know(&unpacker);
    }
    for (int i = 1; i < c->count; i += 2) {
        const int table = push_key(c, i, DG_FRESH_NEW);
        dg_unpack(&unpacker);
        lua_rawset(lua, table);
    }
}

int dg_carry_data(lua_State *lua)
{
    carrying c = {.lua = lua, .carry = lua_touserdata(lua, anchor_of(DG_VERSIONS))};
    luaL_checkstack(lua, DG_VERSIONS * DG_SCOPES + 2 * LUA_MINSTACK, NULL);
    for (int version = 0; version < DG_VERSIONS; version++)
        c.scopes[version] = dg_push_scopes(lua, c.carry->instances[version], anchor_of(version));
    lua_newtable(lua);
    c.changed = lua_gettop(lua);
    for (int scope = 0; scope < DG_SCOPES; scope++) {
        list_changes(&c, DG_RUNNING_ONE, scope);
        list_changes(&c, DG_FRESH_OLD, scope); /* for what has become nil */
    }
    copy_changes(&c);
    dg_set_locals(lua, c.carry->instances[DG_FRESH_NEW], anchor_of(DG_FRESH_NEW),
                  c.scopes[DG_FRESH_NEW] + DG_IN_LOCALS);
    return 0;
}
