/* Three versions of the data are walked together, name by name: the saved one, the old script's at
 * a fresh start, and the new script's. What differs between the first two is state, and goes into
 * the third. The rest stays as the new script has it, so that an edited constant takes effect.
 *
 * The old script's functions are only numbers here, as light userdata. Each stands for the function
 * that the new script has under the same name. Tables are matched likewise, so an object keeps its
 * class. A snapshot of release 1.0 lacks the fresh start, and all of its data counts as state. */
#include "script/state/merge.h"

#include "script/sandbox/fuel.h"
#include "script/state/packing.h"
#include "script/state/scopes.h"

enum {
    SUCCESSORS = DG_JOB + 1, /* of the saved tables and functions, in the new script */
    MATCHES, /* of the fresh tables: the saved ones. Also of the new ones that are taken. */
    DECLARED,
    DROPPED, /* the variables that hold what the new script has no counterpart of */
    SCANNED, /* for each table: the variable that it was last searched for */
    SCANS,   /* a queue of the tables to search */
    VISITS,  /* a queue of: each version of a table, and the variable that it is under */
    CHANGES, /* a queue of: a new table, a key, a saved value, and the variable */
    ADOPTED, /* a queue of: a saved table that goes over whole, and the variable */
    FIRST_SCOPE
};

enum {
    SAVED,
    FRESH,
    NEW,
    VERSIONS
};

typedef struct merger {
    lua_State *lua;
    dg_instance *instance;
    const dg_old_script *old;
    bool lacks_start; /* so the saved data stands in for the fresh */
    int lengths[FIRST_SCOPE];
} merger;

/* One key of one table. These are places on the stack, each of the first two with all VERSIONS. */
typedef struct entry {
    int tables, values, key, variable;
    int scope; /* that the table is, or DG_SCOPES */
} entry;

/* Its address is the key under which a table's metatable is merged. */
static const char METATABLE = 0;

/* Lua dumps a short string after one byte: 0x80, plus its length, plus 1. */
static void put_words(dg_bytes *bytes, dg_cursor bytecode)
{
    for (const unsigned char *at = bytecode.at, *const end = at + bytecode.left; at < end; at++) {
        const size_t length = *at > 0x81 ? *at - 0x81u : 0;
        size_t run = 0;
        while (run < length && at + 1 + run < end && dg_is_word_character((char)at[1 + run]))
            run++;
        if (length && run == length) {
            dg_put(bytes, at + 1, length);
            dg_put(bytes, " ", 1);
        }
    }
}

void dg_put_words(dg_bytes *bytes, const dg_code *code)
{
    dg_put(bytes, " ", 1);
    DG_EACH_CHUNK (chunk, code)
        put_words(bytes, chunk.bytecode);
}

static bool mentions(lua_State *lua, dg_cursor words, const char *name)
{
    const size_t length = strcspn(name, " ");
    dg_count_traffic(lua, (double)words.left);
    for (size_t i = 0; i + length + 2 <= words.left; i++)
        if (words.at[i] == ' ' && words.at[i + length + 1] == ' ' &&
            memcmp(words.at + i + 1, name, length) == 0)
            return true;
    return false;
}

static bool code_mentions(lua_State *lua, const dg_code *code, const char *name)
{
    const size_t length = strlen(name);
    dg_count_traffic(lua, (double)code->size);
    for (size_t i = 0; i + length < code->size; i++)
        if ((unsigned char)code->bytes[i] == length + 0x81 &&
            memcmp(code->bytes + i + 1, name, length) == 0)
            return true;
    return false;
}

static void enqueue(merger *m, int queue, const int *places, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        lua_pushvalue(m->lua, places[i]);
        lua_rawseti(m->lua, queue, ++m->lengths[queue]);
    }
}

/* Returns where the first of them now is. */
static int dequeue(const merger *m, int queue, int first, int count)
{
    luaL_checkstack(m->lua, count + 2 * LUA_MINSTACK, NULL);
    for (int i = 0; i < count; i++)
        lua_rawgeti(m->lua, queue, first + i);
    return lua_gettop(m->lua) - count + 1;
}

static int look_up(lua_State *lua, int table, int key)
{
    lua_pushvalue(lua, key);
    return lua_rawget(lua, table);
}

static bool has(lua_State *lua, int table, int key)
{
    const bool found = look_up(lua, table, key) != LUA_TNIL;
    lua_pop(lua, 1);
    return found;
}

static void store(lua_State *lua, int table, int key, int value)
{
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, value);
    lua_rawset(lua, table);
}

static void tell(const merger *m, dg_merge_note note, int variable)
{
    if (m->old->tell)
        m->old->tell(m->old->listener, note, lua_tostring(m->lua, variable));
}

/* Of a function of the old script, or of a field that is gone. */
static bool is_placeholder(lua_State *lua, int index)
{
    return lua_islightuserdata(lua, index) && !dg_to_handle(lua, index);
}

/* A chunk has this variable for as long as one of its functions uses a global. */
static bool is_environment(const char *variable)
{
    const char *dot = strrchr(variable, '.');
    return dg_same(dot ? dot + 1 : variable, "_ENV");
}

static bool is_metatable_key(lua_State *lua, int key)
{
    return lua_touserdata(lua, key) == &METATABLE;
}

/* A module's metatable is the library's, and counts as none. */
static void push_entry(lua_State *lua, int table, int key)
{
    const int top = lua_gettop(lua);
    if (lua_istable(lua, table) && !is_metatable_key(lua, key))
        look_up(lua, table, key);
    else if (lua_istable(lua, table) && dg_module_of(lua, table) == DG_MODULES)
        lua_getmetatable(lua, table);
    lua_settop(lua, top + 1);
}

/* ---- Finding the state ---- */

static bool is_same_geometry(lua_State *lua, int a, int b, const dg_class *its_class, size_t size)
{
    const void *first = dg_to_object(lua, a, its_class), *second = dg_to_object(lua, b, its_class);
    return first && second && memcmp(first, second, size) == 0;
}

static bool is_same(lua_State *lua, int a, int b)
{
    if (lua_type(lua, a) == LUA_TNUMBER && lua_type(lua, b) == LUA_TNUMBER)
        return lua_isinteger(lua, a) == lua_isinteger(lua, b) &&
               (lua_rawequal(lua, a, b) ||
                (isnan(lua_tonumber(lua, a)) && isnan(lua_tonumber(lua, b))));
    return lua_rawequal(lua, a, b) ||
           is_same_geometry(lua, a, b, &dg_vector_class, sizeof(dg_vec)) ||
           is_same_geometry(lua, a, b, &dg_transform_class, sizeof(dg_pose));
}

static bool is_state(const merger *m, const entry *e)
{
    lua_State *lua = m->lua;
    const int saved = e->values + SAVED, fresh = e->values + FRESH;
    if (m->lacks_start && lua_isnil(lua, saved))
        return lua_isinteger(lua, e->key);
    if (m->lacks_start)
        return !is_placeholder(lua, saved) && !lua_iscfunction(lua, saved) &&
               !is_same(lua, saved, e->values + NEW);
    if (!lua_istable(lua, fresh))
        return !is_same(lua, saved, fresh);
    return look_up(lua, MATCHES, fresh) == LUA_TNIL || !lua_rawequal(lua, -1, saved);
}

/* A name that the old code spelt out, and the new does not, will never be read again. */
static bool has_place(const merger *m, const entry *e)
{
    lua_State *lua = m->lua;
    if (e->scope == DG_IN_LOCALS)
        return has(lua, DECLARED, e->key);
    if (!lua_istable(lua, e->tables + NEW))
        return false;
    if (lua_type(lua, e->key) != LUA_TSTRING || !lua_isnil(lua, e->values + NEW) ||
        lua_iscfunction(lua, e->values + SAVED))
        return true;
    const char *name = lua_tostring(lua, e->key);
    return code_mentions(lua, dg_code_of(m->instance), name) ||
           (m->old->words.left && !mentions(lua, m->old->words, name));
}

/* Without a fresh start, one function under two names that now differ cannot be told apart. */
static void match_function(const merger *m, const entry *e)
{
    lua_State *lua = m->lua;
    const int fresh = e->values + FRESH, new = e->values + NEW;
    if (!is_placeholder(lua, fresh) || !lua_touserdata(lua, fresh) || !lua_isfunction(lua, new))
        return;
    if (look_up(lua, SUCCESSORS, fresh) == LUA_TNIL)
        store(lua, SUCCESSORS, fresh, new);
    else if (m->lacks_start && !lua_rawequal(lua, -1, new))
        tell(m, DG_WOULD_BE_LOST, e->variable);
}

static bool match_tables(merger *m, int values, int variable)
{
    lua_State *lua = m->lua;
    const int saved = values + SAVED, fresh = values + FRESH, new = values + NEW;
    if (!lua_istable(lua, saved) || !lua_istable(lua, fresh) || has(lua, SUCCESSORS, saved) ||
        has(lua, MATCHES, fresh) ||
        (lua_istable(lua, new) ? has(lua, MATCHES, new) : m->lacks_start))
        return false;
    store(lua, MATCHES, fresh, saved);
    if (lua_istable(lua, new)) {
        store(lua, SUCCESSORS, saved, new);
        store(lua, MATCHES, new, saved);
    }
    enqueue(m, VISITS, (const int[]){saved, fresh, new, variable}, VERSIONS + 1);
    return true;
}

/* What the library would hand the new script under a global's name is its own, too. */
static void push_values(const merger *m, entry *e)
{
    lua_State *lua = m->lua;
    if (e->scope == DG_IN_GLOBALS && lua_type(lua, e->key) == LUA_TSTRING) {
        lua_pushvalue(lua, e->key);
        lua_gettable(lua, e->tables + NEW);
    }
    e->values = lua_gettop(lua) + 1;
    for (int version = 0; version < VERSIONS; version++)
        push_entry(lua, e->tables + version, e->key);
}

static void name_variable(lua_State *lua, entry *e)
{
    const char *name = lua_type(lua, e->key) == LUA_TSTRING ? lua_tostring(lua, e->key) : NULL;
    if (e->scope == DG_SCOPES || !name)
        return;
    lua_pushlstring(lua, name, strcspn(name, " "));
    e->variable = lua_gettop(lua);
}

static bool is_derived(const merger *m, const entry *e)
{
    const char *names = m->old->derived;
    return m->lacks_start && names && e->scope != DG_SCOPES &&
           mentions(m->lua, (dg_cursor){(const unsigned char *)names, strlen(names), false},
                    lua_tostring(m->lua, e->variable));
}

static void visit_entry(merger *m, entry e)
{
    lua_State *lua = m->lua;
    const int top = lua_gettop(lua);
    name_variable(lua, &e);
    push_values(m, &e);
    const int saved = e.values + SAVED, new = e.values + NEW;
    match_function(m, &e);
    if (!is_derived(m, &e) && !match_tables(m, e.values, e.variable) && is_state(m, &e)) {
        if (has_place(m, &e))
            enqueue(m, CHANGES, (const int[]){e.tables + NEW, e.key, saved, e.variable}, 4);
        else if (!lua_isnil(lua, saved) && !is_environment(lua_tostring(lua, e.variable)))
            tell(m, DG_WOULD_BE_LOST, e.variable);
        if (m->lacks_start && !lua_isnil(lua, new) && !lua_istable(lua, saved))
            tell(m, DG_KEPT_UNSURE, e.variable);
    }
    lua_settop(lua, top);
}

/* Keys that are objects have no names to go by, so the saved ones replace the new. */
static void visit_object_key(merger *m, const entry *e, int version)
{
    if (version == NEW) {
        lua_pushvalue(m->lua, e->key);
        lua_pushnil(m->lua);
        lua_rawset(m->lua, e->tables + NEW);
    } else if (version == SAVED && lua_istable(m->lua, e->tables + NEW)) {
        enqueue(m, CHANGES, (const int[]){e->tables + NEW, e->key, e->key + 1, e->variable}, 4);
    } else if (version == SAVED) {
        tell(m, DG_WOULD_BE_LOST, e->variable);
    }
}

static void visit_addition(merger *m, entry e)
{
    lua_State *lua = m->lua;
    const int top = lua_gettop(lua);
    if (e.scope == DG_SCOPES) {
        if (m->lacks_start)
            visit_entry(m, e);
        return;
    }
    name_variable(lua, &e);
    const char *name = lua_tostring(lua, e.variable);
    if (!lua_isfunction(lua, e.key + 1) && !is_environment(name) &&
        !dg_builtin_named(lua, DG_GLOBALS, name, strlen(name)))
        tell(m, DG_STARTED_AFRESH, e.variable);
    lua_settop(lua, top);
}

static void visit_table(merger *m, entry e)
{
    lua_State *lua = m->lua;
    const int top = lua_gettop(lua);
    for (int version = 0; version < VERSIONS && lua_istable(lua, e.tables + version); version++) {
        dg_entries entries;
        dg_push_entries(lua, e.tables + version, 0, &entries);
        luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
        for (size_t i = 0; i < entries.count; i++) {
            e.key = entries.items[i].key;
            if (!dg_has_order(&entries.items[i]))
                visit_object_key(m, &e, version);
            else if (version > SAVED && has(lua, e.tables + SAVED, e.key))
                continue;
            else if (version < NEW)
                visit_entry(m, e);
            else if (!has(lua, e.tables + FRESH, e.key))
                visit_addition(m, e);
        }
        lua_settop(lua, top);
    }
    lua_pushlightuserdata(lua, (void *)&METATABLE);
    visit_entry(m, (entry){e.tables, 0, lua_gettop(lua), e.variable, DG_SCOPES});
}

/* ---- Carrying it over ---- */

static void scan_value(merger *m, int value, int variable)
{
    lua_State *lua = m->lua;
    const int top = lua_gettop(lua);
    const bool is_table = lua_istable(lua, value);
    if ((!is_table && !is_placeholder(lua, value)) || is_metatable_key(lua, value) ||
        has(lua, SUCCESSORS, value))
        return;
    look_up(lua, SCANNED, value);
    if (!is_table) {
        store(lua, DROPPED, variable, variable);
        tell(m, DG_WOULD_BE_LOST, variable);
    } else if (!lua_rawequal(lua, -1, variable)) {
        store(lua, SCANNED, value, variable);
        enqueue(m, SCANS, &value, 1);
    }
    lua_settop(lua, top);
}

/* An object without one of its functions is of no use, so none of its variable goes over. */
static void scan_change(merger *m, int key, int value, int variable)
{
    lua_State *lua = m->lua;
    const int table = lua_gettop(lua) + 1;
    m->lengths[SCANS] = 0;
    scan_value(m, key, variable);
    scan_value(m, value, variable);
    for (int i = 1; i <= m->lengths[SCANS]; i++, lua_settop(lua, table - 1)) {
        lua_rawgeti(lua, SCANS, i);
        for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
            dg_count_traffic(lua, 64);
            scan_value(m, table + 1, variable);
            scan_value(m, table + 2, variable);
        }
        if (lua_getmetatable(lua, table))
            scan_value(m, table + 1, variable);
    }
}

/* Pushes what a saved value is in the new script. */
static void push_successor(merger *m, int value, int variable)
{
    lua_State *lua = m->lua;
    if (!lua_istable(lua, value) && !is_placeholder(lua, value)) {
        lua_pushvalue(lua, value);
    } else if (look_up(lua, SUCCESSORS, value) != LUA_TNIL) {
        return;
    } else if (lua_istable(lua, value)) {
        lua_copy(lua, value, -1);
        store(lua, SUCCESSORS, value, value);
        enqueue(m, ADOPTED, (const int[]){value, variable}, 2);
    }
}

static void carry(merger *m, int table, int key, int value, int variable)
{
    lua_State *lua = m->lua;
    const int top = lua_gettop(lua);
    if (is_metatable_key(lua, key)) {
        lua_pushvalue(lua, table);
        push_successor(m, value, variable);
        if (lua_istable(lua, -1))
            dg_attach_metatable(lua);
        else if (lua_isnil(lua, -1))
            lua_setmetatable(lua, -2);
    } else {
        push_successor(m, key, variable);
        push_successor(m, value, variable);
        if (!lua_isnil(lua, -2))
            lua_rawset(lua, table);
    }
    lua_settop(lua, top);
}

/* A table that the script made as it ran stays, but what it holds is the new script's. */
static void adopt(merger *m, int table, int variable)
{
    lua_State *lua = m->lua;
    dg_entries entries;
    dg_push_entries(lua, table, 0, &entries);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    for (size_t i = 0; i < entries.count; i++) {
        const int key = entries.items[i].key;
        if (!dg_has_order(&entries.items[i])) {
            lua_pushvalue(lua, key);
            lua_pushnil(lua);
            lua_rawset(lua, table);
        }
        carry(m, table, key, key + 1, variable);
    }
    lua_pushlightuserdata(lua, (void *)&METATABLE);
    const int key = lua_gettop(lua);
    push_entry(lua, table, key);
    if (!lua_isnil(lua, -1))
        carry(m, table, key, key + 1, variable);
}

/* ---- The whole ---- */

/* Pushes the scopes of a block of state.c's. Returns the state of its generator. */
static uint64_t push_saved_scopes(const merger *m, dg_cursor cursor)
{
    lua_State *lua = m->lua;
    dg_unpacker u;
    lua_newtable(lua);
    const int taken = lua_gettop(lua);
    dg_unpacker_begin(&u, lua, cursor);
    u.lenient = true;
    const uint64_t random = dg_take_word(&u.cursor);
    for (uintptr_t left = dg_take_count(&u.cursor); left; left--) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): a number that no script can make */
        lua_pushlightuserdata(lua, (void *)(uintptr_t)(u.count + 1));
        dg_unpacker_know(&u);
    }
    for (int scope = 0; scope < DG_IN_LOCALS; scope++) {
        dg_unpack(&u);
        dg_unpacker_expect(&u, lua_istable(lua, -1));
    }
    for (lua_newtable(lua); u.cursor.left; lua_rawset(lua, -3)) {
        const dg_cursor name = dg_take_sized(&u.cursor);
        lua_pushlstring(lua, (const char *)name.at, name.left);
        dg_make_local_key(lua, taken);
        dg_unpack(&u);
    }
    lua_remove(lua, taken);
    lua_remove(lua, taken);
    return random;
}

static void match_scopes(merger *m)
{
    static const char *const names[DG_SCOPES] = {"state", "_G", "_ENV"};
    lua_State *lua = m->lua;
    const int top = lua_gettop(lua);
    for (int scope = 0; scope < DG_SCOPES; scope++, lua_settop(lua, top)) {
        for (int version = 0; version < VERSIONS; version++)
            lua_pushvalue(lua, FIRST_SCOPE + version * DG_SCOPES + scope);
        lua_pushstring(lua, names[scope]);
        store(lua, SUCCESSORS, top + 1 + SAVED, top + 1 + NEW);
        store(lua, MATCHES, top + 1 + FRESH, top + 1 + SAVED);
        store(lua, MATCHES, top + 1 + NEW, top + 1 + SAVED);
        enqueue(m, VISITS, (const int[]){top + 1, top + 2, top + 3, top + 4}, VERSIONS + 1);
    }
}

static int merge(lua_State *lua)
{
    merger *m = lua_touserdata(lua, DG_JOB);
    luaL_checkstack(lua, FIRST_SCOPE + VERSIONS * DG_SCOPES + 2 * LUA_MINSTACK, NULL);
    for (int place = SUCCESSORS; place < FIRST_SCOPE; place++)
        if (place == DECLARED)
            dg_push_declared(lua);
        else
            lua_newtable(lua);
    const uint64_t random = push_saved_scopes(m, m->old->data);
    for (int scope = 0; m->lacks_start && scope < DG_SCOPES; scope++)
        lua_pushvalue(lua, FIRST_SCOPE + scope);
    if (!m->lacks_start)
        push_saved_scopes(m, m->old->start);
    const int locals = dg_push_scopes(lua) + DG_IN_LOCALS;

    match_scopes(m);
    for (int i = 0; 4 * i < m->lengths[VISITS]; i++, lua_settop(lua, locals)) {
        const int at = dequeue(m, VISITS, 4 * i + 1, 4);
        visit_table(m, (entry){at, 0, 0, at + VERSIONS, i < DG_SCOPES ? i : DG_SCOPES});
    }
    for (int i = 1; i < m->lengths[CHANGES]; i += 4, lua_settop(lua, locals)) {
        const int at = dequeue(m, CHANGES, i, 4);
        scan_change(m, at + 1, at + 2, at + 3);
    }
    for (int i = 1; i < m->lengths[CHANGES]; i += 4, lua_settop(lua, locals)) {
        const int at = dequeue(m, CHANGES, i, 4);
        if (!has(lua, DROPPED, at + 3))
            carry(m, at, at + 1, at + 2, at + 3);
    }
    for (int i = 1; i < m->lengths[ADOPTED]; i += 2, lua_settop(lua, locals)) {
        const int at = dequeue(m, ADOPTED, i, 2);
        adopt(m, at, at + 1);
    }
    dg_set_locals(lua, locals);
    m->instance->caller.random = random;
    return 0;
}

bool dg_merge(dg_sandbox *sandbox, dg_instance *instance, int self, const dg_old_script *old,
              dg_errors *errors)
{
    merger m = {sandbox->lua, instance, old, !old->start.left, {0}};
    return dg_run_on(sandbox, instance, self, merge, &m, "taking over the data", errors);
}
