#include "script/state/packing.h"

/* A table is written by index for as long as it has no more holes than this beyond its values. */
#define SPARE_HOLES 16

/* Where a value was found: under a name, or in an object at a key or an index. */
typedef struct place {
    const char *name;
    int owner, key;
    lua_Integer index;
} place;

static void spell(const dg_packer *p, place at, char text[sizeof p->culprit])
{
    lua_State *lua = p->lua;
    dg_writer writer = {text, sizeof p->culprit, 0};
    const int key = at.key ? lua_type(lua, at.key) : LUA_TNONE;
    const bool owned = lua_rawgeti(lua, p->paths, at.owner) == LUA_TSTRING;
    dg_write(&writer, "%.100s", owned ? lua_tostring(lua, -1) : "");
    lua_pop(lua, 1);
    if (at.name)
        dg_write(&writer, "%s", at.name);
    else if (key == LUA_TSTRING)
        dg_write(&writer, "%s%s", writer.length ? "." : "", lua_tostring(lua, at.key));
    else if (key == LUA_TNUMBER || key == LUA_TNONE)
        dg_write(&writer, "[%g]", at.key ? lua_tonumber(lua, at.key) : (double)at.index);
    else
        dg_write(&writer, "[a %s]", lua_typename(lua, key));
}

static void refuse(dg_packer *p, place at)
{
    if (p->paths && !p->refused)
        spell(p, at, p->culprit);
    p->refused = true;
    dg_put_count(p->bytes, DG_TAG_VIEW);
    dg_put_text(p->bytes, "");
}

/* An object's address leads to its number, and in the upper half to where its size belongs. */
static void number_object(dg_packer *p, int index, size_t position)
{
    const void *address = lua_topointer(p->lua, index);
    const uint64_t entry = (uint64_t)position << 32 | (uint64_t)++p->count;
    lua_pushinteger(p->lua, (lua_Integer)entry);
    lua_rawsetp(p->lua, p->objects, address);
}

static uint64_t entry_of(const dg_packer *p, int index)
{
    lua_rawgetp(p->lua, p->objects, lua_topointer(p->lua, index));
    const uint64_t entry = (uint64_t)lua_tointeger(p->lua, -1);
    lua_pop(p->lua, 1);
    return entry;
}

static void begin_table(dg_packer *p, int index, place at)
{
    dg_put_count(p->bytes, DG_TAG_TABLE);
    number_object(p, index, p->bytes->size);
    dg_put_word(p->bytes, 0);
    lua_pushvalue(p->lua, index);
    lua_rawseti(p->lua, p->objects, p->count);
    if (p->paths) {
        char path[sizeof p->culprit];
        spell(p, at, path);
        lua_pushstring(p->lua, path);
        lua_rawseti(p->lua, p->paths, p->count);
    }
}

static void put_function(dg_packer *p, int index, place at)
{
    const lua_CFunction function = lua_tocfunction(p->lua, index);
    const dg_builtin *builtin = function ? dg_builtin_of(p->lua, function) : NULL;
    if (!builtin) {
        refuse(p, at);
        return;
    }
    dg_put_count(p->bytes, DG_TAG_BUILTIN);
    dg_put_count(p->bytes, builtin->module);
    dg_put_text(p->bytes, builtin->name);
}

static void put_reals(dg_packer *p, int index, dg_tag tag, const void *data, size_t count)
{
    double numbers[7];
    memcpy(numbers, data, count * sizeof(double));
    number_object(p, index, 0);
    dg_put_count(p->bytes, tag);
    for (size_t i = 0; i < count; i++)
        dg_put_real(p->bytes, numbers[i]);
}

/* Scripts can reach no other kinds of userdata than these. */
static void put_userdata(dg_packer *p, int index)
{
    const dg_boxed_vector *vector = dg_to_object(p->lua, index, &dg_vector_class);
    const dg_pose *pose = dg_to_object(p->lua, index, &dg_transform_class);
    const int handle = dg_to_handle(p->lua, index);
    if (vector) {
        put_reals(p, index, DG_TAG_VECTOR, vector->numbers, 3);
        dg_put_count(p->bytes, vector->frozen);
    } else if (pose) {
        put_reals(p, index, DG_TAG_TRANSFORM, pose, 7);
    } else if (handle >= DG_VIEW_HANDLE) {
        dg_put_count(p->bytes, DG_TAG_VIEW);
        dg_put_text(p->bytes, dg_viewed_field(p->lua, handle)->info.name);
    } else if (handle >= DG_ROLE_HANDLE) {
        dg_put_count(p->bytes, DG_TAG_FIELDS);
        dg_put_count(p->bytes, (uint64_t)(handle - DG_ROLE_HANDLE));
    } else {
        DG_ASSERT(handle == DG_SELF_HANDLE);
        dg_put_count(p->bytes, DG_TAG_SELF);
    }
}

static void put_object(dg_packer *p, int index, int type, place at)
{
    const uint32_t number = type == LUA_TLIGHTUSERDATA ? 0 : (uint32_t)entry_of(p, index);
    if (number) {
        dg_put_count(p->bytes, DG_TAG_AGAIN);
        dg_put_count(p->bytes, number);
    } else if (type == LUA_TTABLE) {
        begin_table(p, index, at);
    } else if (type == LUA_TFUNCTION) {
        put_function(p, index, at);
    } else {
        put_userdata(p, index);
    }
}

static void put_value(dg_packer *p, int index, place at)
{
    lua_State *lua = p->lua;
    const int type = lua_type(lua, index);
    /* A string is written wherever it is used, so the bytes can far outgrow the scripts' memory. */
    dg_count_traffic(lua, 64 + (type == LUA_TSTRING ? 8 * (double)lua_rawlen(lua, index) : 0));
    if (type == LUA_TNUMBER && lua_isinteger(lua, index)) {
        dg_put_count(p->bytes, DG_TAG_INTEGER);
        dg_put_word(p->bytes, (uint64_t)lua_tointeger(lua, index));
    } else if (type == LUA_TNUMBER) {
        dg_put_count(p->bytes, DG_TAG_REAL);
        dg_put_real(p->bytes, lua_tonumber(lua, index));
    } else if (type == LUA_TSTRING) {
        size_t length;
        const char *text = lua_tolstring(lua, index, &length);
        dg_put_count(p->bytes, DG_TAG_STRING);
        dg_put_sized(p->bytes, text, length);
    } else if (type == LUA_TBOOLEAN) {
        dg_put_count(p->bytes, lua_toboolean(lua, index) ? DG_TAG_TRUE : DG_TAG_FALSE);
    } else if (type == LUA_TNIL) {
        dg_put_count(p->bytes, DG_TAG_NIL);
    } else {
        put_object(p, index, type, at);
    }
}

/* What `#` gives, so that it gives the same afterwards; or 0 for a table that is mostly holes. */
static lua_Integer length_of(lua_State *lua, int table)
{
    const lua_Integer length = (lua_Integer)lua_rawlen(lua, table);
    lua_Integer spare = SPARE_HOLES;
    for (lua_Integer i = 1; spare >= 0 && spare <= length - i; i++, lua_pop(lua, 1))
        spare += lua_rawgeti(lua, table, i) == LUA_TNIL ? -1 : 1;
    return spare >= 0 ? length : 0;
}

static void put_metatable(dg_packer *p, int table, int number)
{
    if (!lua_getmetatable(p->lua, table)) {
        dg_put_count(p->bytes, DG_TAG_NIL);
        return;
    }
    const dg_module module = dg_module_of(p->lua, table);
    if (module == DG_MODULES) {
        put_value(p, lua_gettop(p->lua), (place){.name = "[its metatable]", .owner = number});
    } else {
        dg_put_count(p->bytes, DG_TAG_MODULE);
        dg_put_count(p->bytes, module);
    }
    lua_pop(p->lua, 1);
}

static void put_contents(dg_packer *p, int table, int number)
{
    lua_State *lua = p->lua;
    const lua_Integer length = length_of(lua, table);
    put_metatable(p, table, number);
    for (lua_Integer i = 1; i <= length; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, table, i);
        put_value(p, table + 1, (place){.owner = number, .index = i});
    }
    dg_entries entries;
    dg_push_entries(lua, table, length, &entries);
    for (size_t i = 0; i < entries.count; i++) {
        const place at = {.owner = number, .key = entries.items[i].key};
        put_value(p, at.key, at);
        put_value(p, at.key + 1, at);
    }
    dg_patch_word(p->bytes, entry_of(p, table) >> 32,
                  (uint64_t)entries.count << 32 | (uint64_t)length);
}

void dg_packer_begin(dg_packer *packer, lua_State *lua, dg_bytes *bytes, bool explains)
{
    lua_createtable(lua, 8, 8);
    packer->lua = lua;
    packer->objects = lua_gettop(lua);
    packer->paths = explains ? packer->objects + 1 : 0;
    packer->count = packer->finished = 0;
    packer->bytes = bytes;
    packer->refused = false;
    if (explains)
        lua_newtable(lua);
}

void dg_packer_know(dg_packer *packer)
{
    number_object(packer, -1, 0);
    packer->finished++;
    lua_pop(packer->lua, 1);
}

void dg_pack(dg_packer *packer, const char *name)
{
    lua_State *lua = packer->lua;
    const int top = lua_gettop(lua);
    put_value(packer, top, (place){.name = name});
    while (packer->finished < packer->count) {
        lua_settop(lua, top - 1);
        if (lua_rawgeti(lua, packer->objects, ++packer->finished) == LUA_TTABLE)
            put_contents(packer, top, packer->finished);
    }
    lua_settop(lua, top - 1);
}
