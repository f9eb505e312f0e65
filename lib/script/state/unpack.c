/* The bytes may come from a stranger, so they can make nothing that a script could not. */
#include "script/state/packing.h"

void dg_unpacker_expect(const dg_unpacker *unpacker, bool fact)
{
    if (!fact || unpacker->cursor.failed)
        luaL_error(unpacker->lua, "the saved data does not suit this script");
}

static void number_object(dg_unpacker *u)
{
    lua_pushvalue(u->lua, -1);
    lua_rawseti(u->lua, u->objects, ++u->count);
}

/* Its size waits in `objects`, under the negative of its number. Each value takes a byte. */
static void begin_table(dg_unpacker *u)
{
    const uint64_t size = dg_take_word(&u->cursor), length = (uint32_t)size, others = size >> 32;
    dg_unpacker_expect(u, length + others <= u->cursor.left && length + others <= INT32_MAX);
    lua_createtable(u->lua, (int)length, (int)others);
    number_object(u);
    if (size) {
        lua_pushinteger(u->lua, (lua_Integer)size);
        lua_rawseti(u->lua, u->objects, -u->count);
    }
}

static void push_geometry(dg_unpacker *u, bool is_vector)
{
    double n[7];
    for (int i = 0; i < (is_vector ? 3 : 7); i++)
        n[i] = dg_take_real(&u->cursor);
    if (is_vector)
        dg_push_vector(u->lua, dg_load(n), dg_take_count(&u->cursor) != 0);
    else
        dg_push_transform(u->lua, (dg_pose){dg_load(n), {n[3], n[4], n[5], n[6]}});
    number_object(u);
}

static dg_module take_module(dg_unpacker *u)
{
    const uint64_t module = dg_take_count(&u->cursor);
    dg_unpacker_expect(u, module < DG_MODULES);
    return (dg_module)module;
}

static void push_builtin(dg_unpacker *u)
{
    const dg_module module = take_module(u);
    const dg_cursor name = dg_take_sized(&u->cursor);
    const dg_builtin *builtin = dg_builtin_named(u->lua, module, (const char *)name.at, name.left);
    const lua_CFunction function = builtin ? builtin->function : NULL;
    dg_unpacker_expect(u, function != NULL);
    lua_pushcfunction(u->lua, function);
}

static void push_fields(dg_unpacker *u, uint64_t role)
{
    dg_unpacker_expect(u, dg_member_for(role) != NULL);
    lua_getfield(u->lua, DG_SELF, dg_member_for(role));
}

static void push_view(dg_unpacker *u)
{
    const dg_cursor name = dg_take_sized(&u->cursor);
    DG_EACH (dg_field *, field, dg_running_instance(u->lua)->group->fields)
        if (dg_has_view(*field) && dg_cursor_spells(name, (*field)->info.name)) {
            push_fields(u, (*field)->info.role);
            lua_getfield(u->lua, -1, (*field)->info.name);
            lua_replace(u->lua, -2);
            return;
        }
    dg_unpacker_expect(u, u->lenient);
    lua_pushlightuserdata(u->lua, NULL);
}

static void push_object(dg_unpacker *u, uint64_t tag)
{
    if (tag == DG_TAG_AGAIN) {
        const uint64_t number = dg_take_count(&u->cursor);
        dg_unpacker_expect(u, number - 1 < (uint64_t)u->count);
        lua_rawgeti(u->lua, u->objects, (lua_Integer)number);
    } else if (tag == DG_TAG_TABLE) {
        begin_table(u);
    } else if (tag == DG_TAG_BUILTIN) {
        push_builtin(u);
    } else if (tag == DG_TAG_VECTOR || tag == DG_TAG_TRANSFORM) {
        push_geometry(u, tag == DG_TAG_VECTOR);
    } else if (tag == DG_TAG_FIELDS) {
        push_fields(u, dg_take_count(&u->cursor));
    } else if (tag == DG_TAG_VIEW) {
        push_view(u);
    } else {
        dg_unpacker_expect(u, tag == DG_TAG_SELF);
        lua_pushvalue(u->lua, DG_SELF);
    }
}

static void push_tagged(dg_unpacker *u, uint64_t tag)
{
    if (tag == DG_TAG_REAL) {
        lua_pushnumber(u->lua, dg_take_real(&u->cursor));
    } else if (tag == DG_TAG_STRING) {
        const dg_cursor text = dg_take_sized(&u->cursor);
        lua_pushlstring(u->lua, (const char *)text.at, text.left);
    } else if (tag == DG_TAG_INTEGER) {
        lua_pushinteger(u->lua, (lua_Integer)dg_take_word(&u->cursor));
    } else if (tag == DG_TAG_FALSE || tag == DG_TAG_TRUE) {
        lua_pushboolean(u->lua, tag == DG_TAG_TRUE);
    } else if (tag == DG_TAG_NIL) {
        lua_pushnil(u->lua);
    } else {
        push_object(u, tag);
    }
}

static void push_value(dg_unpacker *u)
{
    push_tagged(u, dg_take_count(&u->cursor));
}

/* Lua looks for a finalizer at this moment alone, so any that the script added afterwards is taken
 * out meanwhile. */
void dg_attach_metatable(lua_State *lua)
{
    lua_pushliteral(lua, "__gc");
    lua_pushvalue(lua, -1);
    lua_rawget(lua, -3);
    lua_pushvalue(lua, -2);
    lua_pushnil(lua);
    lua_rawset(lua, -5);
    lua_pushvalue(lua, -3);
    lua_setmetatable(lua, -5);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

/* Of the table on top of the stack. */
static void take_metatable(dg_unpacker *u)
{
    const uint64_t tag = dg_take_count(&u->cursor);
    if (tag == DG_TAG_MODULE)
        dg_set_module(u->lua, take_module(u));
    if (tag == DG_TAG_MODULE || tag == DG_TAG_NIL)
        return;
    push_tagged(u, tag);
    dg_unpacker_expect(u, lua_istable(u->lua, -1));
    dg_attach_metatable(u->lua);
}

static void take_contents(dg_unpacker *u, int number)
{
    lua_State *lua = u->lua;
    lua_rawgeti(lua, u->objects, -number);
    const uint64_t size = (uint64_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    take_metatable(u);
    for (lua_Integer i = 1; i <= (uint32_t)size; i++) {
        push_value(u);
        lua_rawseti(lua, -2, i);
    }
    for (uint64_t i = 0; i < size >> 32; i++) {
        push_value(u);
        push_value(u);
        dg_unpacker_expect(u, true);
        lua_rawset(lua, -3);
    }
}

void dg_unpacker_begin(dg_unpacker *unpacker, lua_State *lua, dg_cursor cursor)
{
    lua_createtable(lua, 8, 4);
    *unpacker = (dg_unpacker){lua, lua_gettop(lua), 0, 0, cursor, false};
}

void dg_unpacker_know(dg_unpacker *unpacker)
{
    lua_rawseti(unpacker->lua, unpacker->objects, ++unpacker->count);
    unpacker->finished++;
}

void dg_unpack(dg_unpacker *unpacker)
{
    push_value(unpacker);
    while (unpacker->finished < unpacker->count) {
        if (lua_rawgeti(unpacker->lua, unpacker->objects, ++unpacker->finished) == LUA_TTABLE)
            take_contents(unpacker, unpacker->finished);
        lua_pop(unpacker->lua, 1);
    }
    dg_unpacker_expect(unpacker, true);
}
