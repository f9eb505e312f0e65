/* A script that runs in each step gets proxies in place of light userdata. A proxy holds nothing,
 * so that every access goes to its __index or __newindex. One of those is a table with the slots in
 * it: the first for what the script may read, the second for its outputs. Whatever that table lacks
 * goes on to the functions in access.c. */
#include "script/binding/access.h"
#include "script/binding/slots.h"
#include "script/sandbox/fuel.h"
#include "script/sandbox/prototypes.h"
#include "script/sandbox/trace.h"

/* Filling more would cost a callback more than it is likely to gain. */
#define MOST_SLOTS 1024
#define MOST_SEARCHED_FUNCTIONS 64

/* ---- Proxies ---- */

static void push_proxy(lua_State *lua, int handle)
{
    *(int *)dg_push_object(lua, &dg_handle_class, sizeof handle, 0) = handle;
    dg_push_metatable(lua, handle >= DG_VIEW_HANDLE ? dg_view_methods : dg_proxy_methods, 0);
    lua_setmetatable(lua, -2);
}

/* Pushes a new table, as that metamethod of the proxy on top of the stack. */
static void push_table(lua_State *lua, const char *event, size_t length, int keys)
{
    const int handle = dg_to_handle(lua, -1);
    lua_getmetatable(lua, -1);
    lua_createtable(lua, (int)length, keys + (handle != DG_SELF_HANDLE));
    if (handle != DG_SELF_HANDLE) {
        dg_push_handle(lua, handle);
        lua_rawsetp(lua, -2, &dg_handle_class);
    }
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -3, event);
    lua_remove(lua, -2);
}

/* A value that stands for a slot is the address of the pointer to it. The table gets its metatable
 * last, so that filling it in calls nothing. */
static void pop_table(lua_State *lua, const dg_slots *slots)
{
    const dg_lua_table *table = lua_topointer(lua, -1);
    for (size_t i = 0; i < (size_t)1 << table->log2_of_nodes; i++) {
        dg_slot *slot = &table->nodes[i].value;
        const uintptr_t place = (uintptr_t)slot->pointer - (uintptr_t)slots;
        if (slot->tag == DG_SLOT_POINTER && place < (uintptr_t)slots->end - (uintptr_t)slots)
            *(dg_slot **)slot->pointer = slot;
    }
    dg_set_class(lua, &dg_handle_class);
    lua_pop(lua, 1);
}

/* Pushes what stands for a field in the table of its role. */
static void push_field(lua_State *lua, const dg_field *field, int view, dg_slots *slots)
{
    if (!dg_has_slots(field)) {
        dg_push_handle(lua, view);
        return;
    }
    dg_binding *binding = slots->end++;
    binding->field = field;
    if (!field->info.array) {
        lua_pushlightuserdata(lua, &binding->slot);
        return;
    }
    push_proxy(lua, view);
    push_table(lua, field->info.role == DG_OUTPUT ? "__newindex" : "__index", field->info.length,
               0);
    binding->slot = ((const dg_lua_table *)lua_topointer(lua, -1))->sequence;
    pop_table(lua, slots);
}

static bool belongs(const dg_field *field, dg_role role, bool is_written)
{
    return field->info.role == role && !dg_is_reserved(field->info.name) &&
           (dg_has_view(field) ? !is_written
                               : dg_has_slots(field) && is_written == (role == DG_OUTPUT));
}

/* To the proxy for a role, which is on top of the stack. */
static void add_fields(lua_State *lua, const dg_instance *instance, dg_role role, bool is_written)
{
    int count = 0;
    DG_EACH (dg_field *, field, instance->group->fields)
        count += belongs(*field, role, is_written);
    if (!count)
        return;
    push_table(lua, is_written ? "__newindex" : "__index", 0, count);
    for (size_t i = 0; i < instance->group->fields.count; i++) {
        const dg_field *field = instance->group->fields.items[i];
        if (!belongs(field, role, is_written))
            continue;
        push_field(lua, field, DG_VIEW_HANDLE + (int)i, instance->slots);
        lua_setfield(lua, -2, field->info.name);
    }
    pop_table(lua, instance->slots);
}

/* By any function of `self`, which is on top of the stack. */
static bool is_mentioned(lua_State *lua, const dg_instance *instance, const char *member)
{
    bool mentioned = instance->function_count > MOST_SEARCHED_FUNCTIONS;
    for (int i = 0; i < instance->function_count && !mentioned; i++, lua_pop(lua, 1)) {
        lua_getiuservalue(lua, -1, DG_FIRST_FUNCTION + i);
        mentioned = dg_function_mentions(lua, -1, member);
    }
    return mentioned;
}

static void add_role(lua_State *lua, const dg_instance *instance, dg_role role)
{
    push_proxy(lua, DG_ROLE_HANDLE + (int)role);
    add_fields(lua, instance, role, false);
    add_fields(lua, instance, role, true);
    lua_setfield(lua, -2, dg_member_for(role));
}

/* To `self`, which is on top of the stack. What it does not mention is left to access.c. */
static void add_members(lua_State *lua, const dg_instance *instance)
{
    dg_slots *slots = instance->slots;
    const int self = lua_gettop(lua);
    const bool has_parameters = is_mentioned(lua, instance, "parameters");
    const bool has_clock = is_mentioned(lua, instance, "time") || is_mentioned(lua, instance, "dt");
    dg_push_metatable(lua, dg_proxy_methods, 0);
    lua_setmetatable(lua, self);
    push_table(lua, "__index", 0, 3 + has_parameters + 2 * has_clock);
    slots->end = slots->bindings;
    add_role(lua, instance, DG_INPUT);
    if (has_parameters)
        add_role(lua, instance, DG_PARAMETER);
    slots->outputs = slots->end;
    add_role(lua, instance, DG_OUTPUT);
    dg_push_state(lua, self);
    lua_setfield(lua, -2, "state");
    if (has_clock) {
        lua_pushlightuserdata(lua, &slots->time);
        lua_setfield(lua, -2, "time");
        lua_pushlightuserdata(lua, &slots->dt);
        lua_setfield(lua, -2, "dt");
    }
    pop_table(lua, slots);
    for (const dg_binding *binding = slots->bindings; binding < slots->end; binding++)
        DG_ASSERT(dg_heap_holds(dg_sandbox_of(lua)->heap, binding->slot));
    dg_fill_slots(instance, dg_runtime_of(lua));
    dg_clear_outputs(slots, false);
}

/* ---- Self ---- */

/* In bytes; 0 if it gets none. */
static size_t size_of_slots(const dg_instance *instance)
{
    size_t count = 0, bindings = 0;
    DG_EACH (dg_field *, field, instance->group->fields) {
        bindings += dg_has_slots(*field);
        count += dg_has_slots(*field) ? (*field)->info.length : 0;
    }
    const bool steps = instance->callbacks[DG_PRE_STEP] || instance->callbacks[DG_POST_STEP];
    return steps && count <= MOST_SLOTS ? sizeof(dg_slots) + bindings * sizeof(dg_binding) : 0;
}

/* Returns how many user values that makes. */
static int push_callbacks(lua_State *lua, dg_instance *instance, int globals)
{
    int count = DG_FIRST_FUNCTION - 1 + instance->function_count;
    luaL_checkstack(lua, DG_CALLBACKS + DG_SPARE_SLOTS, NULL);
    for (int i = 0; i < DG_CALLBACKS; i++) {
        lua_pushstring(lua, dg_callback_names[i]);
        instance->callbacks[i] = lua_rawget(lua, globals) == LUA_TFUNCTION ? (uint16_t)++count : 0;
        const dg_where where = dg_place_defined(lua);
        instance->lines[i] = where.file == instance->caller.file ? where.line : 0;
        lua_pop(lua, instance->callbacks[i] ? 0 : 1);
    }
    return count;
}

void dg_push_self(lua_State *lua, dg_instance *instance, int globals)
{
    const bool was_stable = instance->caller.is_stable;
    instance->caller.is_stable = true;
    const int first = dg_push_functions(lua, instance, globals);
    const int user_values = push_callbacks(lua, instance, globals), self = lua_gettop(lua) + 1;

    /* Its data is its handle, its slots and its variables. */
    const size_t head = sizeof(dg_slot *), slots = size_of_slots(instance);
    const size_t size = head + slots + (size_t)instance->variable_count * sizeof(dg_variable);
    unsigned char *data = memset(dg_push_object(lua, &dg_handle_class, size, user_values), 0, size);
    *(int *)(void *)data = DG_SELF_HANDLE;
    instance->slots = slots ? (dg_slots *)(void *)(data + head) : NULL;
    dg_variable *variable = instance->variables = (dg_variable *)(void *)(data + head + slots);

    uint16_t function = DG_FIRST_FUNCTION - 1;
    for (int i = first; i < self; i++)
        if (lua_isfunction(lua, i)) {
            lua_pushvalue(lua, i);
            lua_setiuservalue(lua, self, ++function);
        } else {
            *variable++ = (dg_variable){function, (uint8_t)lua_tointeger(lua, i)};
        }
    DG_ASSERT(function == user_values &&
              variable - instance->variables == instance->variable_count);
    if (instance->function_count)
        instance->caller.fuel = ((dg_lua_upvalue *)lua_upvalueid(lua, first, DG_FUEL))->value;
    lua_pushvalue(lua, globals);
    lua_setiuservalue(lua, self, DG_OWN_GLOBALS);
    lua_replace(lua, globals + 1);
    lua_settop(lua, globals + 1);

    instance->caller.is_stable = was_stable;
    if (!instance->slots)
        return;
    dg_push_state(lua, globals + 1);
    lua_pop(lua, 1);
    instance->caller.is_stable = true;
    add_members(lua, instance);
    instance->caller.is_stable = was_stable;
}
