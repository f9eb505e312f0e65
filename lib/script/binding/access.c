/* Each read and write that comes here goes to the vehicle. */
#include "script/binding/access.h"

#include "script/binding/convert.h"
#include "script/binding/period.h"
#include "script/binding/slots.h"

enum {
    OBJECT = 1,
    KEY,
    VALUE
}; /* the arguments of a metamethod */

/* The first three are in the order of ROLES. */
const char *const dg_self_members[] = {"inputs", "parameters", "outputs", "state",
                                       "time",   "dt",         NULL};
static const dg_role ROLES[] = {DG_INPUT, DG_PARAMETER, DG_OUTPUT};

enum {
    STATE = 3,
    TIME,
    DT
};

const char *dg_member_for(uint64_t role)
{
    for (size_t i = 0; i < DG_COUNT(ROLES); i++)
        if (ROLES[i] == role)
            return dg_self_members[i];
    return NULL;
}

bool dg_has_view(const dg_field *field)
{
    return field->info.array || field->info.type == DG_LIST || dg_has_rows(field->info.type);
}

/* ---- Handles ---- */

void dg_push_handle(lua_State *lua, int handle)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed */
    lua_pushlightuserdata(lua, (void *)(uintptr_t)handle);
}

int dg_to_handle(lua_State *lua, int index)
{
    if (lua_islightuserdata(lua, index)) {
        const uintptr_t number = (uintptr_t)lua_touserdata(lua, index);
        const size_t fields = dg_running_instance(lua)->group->fields.count;
        return number >= DG_SELF_HANDLE && number < DG_VIEW_HANDLE + fields ? (int)number : 0;
    }
    const int *handle = dg_to_object(lua, index, &dg_handle_class);
    return handle ? *handle : 0;
}

const dg_field *dg_viewed_field(lua_State *lua, int handle)
{
    const dg_group *group = dg_running_instance(lua)->group;
    DG_ASSERT(handle < DG_VIEW_HANDLE + (int)group->fields.count);
    return handle >= DG_VIEW_HANDLE ? group->fields.items[handle - DG_VIEW_HANDLE] : NULL;
}

/* Of a metamethod's object. The table behind `self` has none. */
static int own_handle(lua_State *lua)
{
    if (!lua_istable(lua, OBJECT))
        return dg_to_handle(lua, OBJECT);
    lua_rawgetp(lua, OBJECT, &dg_handle_class);
    const int handle = dg_to_handle(lua, -1);
    lua_pop(lua, 1);
    return handle ? handle : DG_SELF_HANDLE;
}

/* ---- Self ---- */

/* Most scripts never ask for one. */
void dg_push_state(lua_State *lua, int self)
{
    if (lua_getiuservalue(lua, self, DG_OWN_STATE) == LUA_TTABLE)
        return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, self, DG_OWN_STATE);
}

void dg_set_state(lua_State *lua, int self)
{
    DG_ASSERT(lua_istable(lua, -1) && dg_to_object(lua, self, &dg_handle_class));
    dg_heap_touch(dg_sandbox_of(lua)->heap);
    if (luaL_getmetafield(lua, self, "__index") == LUA_TTABLE) {
        lua_pushvalue(lua, -2);
        lua_setfield(lua, -2, dg_self_members[STATE]);
    }
    lua_pop(lua, 1);
    lua_setiuservalue(lua, self, DG_OWN_STATE);
}

static int check_member(lua_State *lua, const char *advice)
{
    const char *name = luaL_checkstring(lua, KEY);
    const int member = dg_word_index(dg_self_members, name);
    if (member >= 0)
        return member;
    dg_hint hint = {.word = name};
    dg_hint_offer_all(&hint, dg_self_members);
    return luaL_error(lua, "self has no '%s'%s", name, hint.nearest ? dg_hint_text(&hint) : advice);
}

static void get_member(lua_State *lua)
{
    const int member = check_member(lua, "");
    if (member < STATE)
        dg_push_handle(lua, DG_ROLE_HANDLE + (int)ROLES[member]);
    else if (member == STATE)
        dg_push_state(lua, OBJECT);
    else if (member == TIME)
        lua_pushnumber(lua, dg_runtime_of(lua)->time);
    else
        lua_pushnumber(lua, dg_dt_of(dg_runtime_of(lua), dg_running_instance(lua)));
}

static void set_member(lua_State *lua)
{
    const int member = check_member(lua, "; keep the script's own data in self.state");
    if (member != STATE)
        luaL_error(lua, "self.%s cannot be replaced", dg_self_members[member]);
    luaL_checktype(lua, VALUE, LUA_TTABLE);
    dg_set_state(lua, OBJECT);
}

/* ---- Fields ---- */

/* Returns the place of the field that the key names. */
static int check_field(lua_State *lua, int handle)
{
    const dg_role role = (dg_role)(handle - DG_ROLE_HANDLE);
    const dg_program *program = dg_running_instance(lua)->program;
    const char *name = luaL_checkstring(lua, KEY);
    const dg_spec *spec = dg_map_get(&program->names, name);
    if (spec && spec->role == role)
        return (int)(spec - program->fields.items);
    if (spec)
        luaL_error(lua, "'%s' is in self.%s, not self.%s", name, dg_member_for(spec->role),
                   dg_member_for(role));
    dg_watch(dg_sandbox_of(lua));
    dg_hint hint = {.word = name};
    DG_EACH (dg_spec, other, program->fields)
        if (other->role == role)
            dg_hint_offer(&hint, other->name);
    return luaL_error(lua, "no %s '%s' is declared%s", dg_role_names[role], name,
                      dg_hint_text(&hint));
}

/* What waits in the slots was written first. A bad value stays there until the callback ends. */
static const dg_field *catch_up(lua_State *lua, const dg_field *field)
{
    const dg_instance *instance = dg_running_instance(lua);
    if (instance->slots && field->info.role == DG_OUTPUT && dg_has_slots(field))
        dg_store_outputs(instance->slots, dg_runtime_of(lua)->values);
    return field;
}

static int get(lua_State *lua)
{
    const int handle = own_handle(lua);
    const dg_field *field = dg_viewed_field(lua, handle);
    if (field) {
        const lua_Unsigned item = (lua_Unsigned)luaL_checkinteger(lua, KEY) - 1;
        if (item >= dg_item_count(lua, field))
            return 0;
        dg_push_item(lua, catch_up(lua, field), item);
    } else if (handle == DG_SELF_HANDLE) {
        get_member(lua);
    } else {
        const int view = DG_VIEW_HANDLE + check_field(lua, handle);
        field = dg_viewed_field(lua, view);
        if (dg_has_view(field))
            dg_push_handle(lua, view);
        else
            dg_push_item(lua, catch_up(lua, field), 0);
    }
    return 1;
}

static void set_element(lua_State *lua, const dg_field *field)
{
    const lua_Integer index = luaL_checkinteger(lua, KEY);
    if (!field->info.array)
        luaL_error(lua, "%s: assign the whole %s", field->info.path,
                   dg_type_names[field->info.type]);
    if (index < 1 || (size_t)index > field->info.length)
        luaL_error(lua, "%s has no element %I; it is wired to %I", field->info.path, index,
                   (lua_Integer)field->info.length);
    dg_write_element(lua, field, (size_t)index - 1);
}

static int set(lua_State *lua)
{
    const int handle = own_handle(lua);
    if (handle == DG_SELF_HANDLE) {
        set_member(lua);
        return 0;
    }
    const bool is_view = handle >= DG_VIEW_HANDLE;
    const dg_field *field =
        dg_viewed_field(lua, is_view ? handle : DG_VIEW_HANDLE + check_field(lua, handle));
    if (field->info.role != DG_OUTPUT)
        luaL_error(lua, "%s is declared with %s(); a script can write only its outputs",
                   field->info.path, dg_role_names[field->info.role]);
    (is_view ? set_element : dg_write_field)(lua, catch_up(lua, field));
    return 0;
}

/* ---- Views ---- */

static const dg_field *check_view(lua_State *lua)
{
    const dg_field *field = dg_viewed_field(lua, dg_to_handle(lua, OBJECT));
    if (!field)
        luaL_error(lua, "this is not an array, a list or a table");
    return field;
}

static int view_length(lua_State *lua)
{
    lua_pushinteger(lua, (lua_Integer)dg_item_count(lua, check_view(lua)));
    return 1;
}

static int view_call(lua_State *lua)
{
    const dg_field *field = check_view(lua);
    if (!dg_has_rows(field->info.type))
        return luaL_error(lua, "%s is not a table, so it cannot be called", field->info.path);
    const dg_array *table = *dg_array_at(dg_runtime_of(lua)->values->block, field->offset);
    const double x = luaL_checknumber(lua, 2);
    if (field->info.type == DG_MAP) {
        const double y = luaL_checknumber(lua, 3);
        lua_pushnumber(lua, isnan(x) || isnan(y) ? (double)NAN : dg_chart_at(table, x, y, NULL));
    } else {
        lua_pushnumber(lua, isnan(x) ? x : dg_curve_at(table, x, NULL));
    }
    return 1;
}

static int view_next(lua_State *lua)
{
    const lua_Integer index = (lua_Integer)((lua_Unsigned)luaL_checkinteger(lua, 2) + 1);
    lua_pushinteger(lua, index);
    return lua_geti(lua, 1, index) == LUA_TNIL ? 1 : 2;
}

static int view_pairs(lua_State *lua)
{
    check_view(lua);
    lua_pushcfunction(lua, view_next);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    return 3;
}

/* Each list is the tail of the one before. */
static const luaL_Reg METHODS[] = {{"__call", view_call},  {"__pairs", view_pairs},
                                   {"__len", view_length}, {"__index", get},
                                   {"__newindex", set},    {NULL, NULL}};
const luaL_Reg *const dg_view_methods = METHODS + 1, *const dg_proxy_methods = METHODS + 3;
const dg_class dg_handle_class = {NULL, METHODS};
