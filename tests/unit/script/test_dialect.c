/* The manual's list of differences, and the annotations, against the system's own Lua. */
#include <lualib.h>

#include "formats/file/files.h"
#include "script/sandbox/modules.h"

#include "rig.h"

static const char *const LIBRARIES[] = {"_G", "math", "string", "table"};

/* Asserts that the first column under a heading has just those names. */
static void assert_listed(const char *heading, dg_words names)
{
    dg_reader reader = {.pool = test_pool(), .errors = rig.errors, .sources = &(dg_sources){0}};
    dg_file file;
    ck_assert(dg_file_load(&reader, DG_SOURCE_TREE "/doc/reference/lua-differences.md", DG_NOWHERE,
                           &file));
    const char *start = strstr(file.bytes, text("\n## %s\n", heading)), *listed = "";
    ck_assert_ptr_nonnull(start);
    const char *end = strstr(start + 1, "\n## ");
    for (const char *row = start; (row = strstr(row + 1, "\n| `")) && row < end;)
        listed = text("%s%.*s", listed, (int)strcspn(row + 2, "|"), row + 2);
    DG_EACH (const char *, name, names)
        ck_assert_msg(strstr(listed, text("`%s`", *name)), "%s lacks %s", heading, *name);
    ck_assert_uint_eq(dg_split(test_pool(), listed, "`, ").count, names.count);
}

static const char *full_name(dg_module module, const char *name)
{
    return module ? text("%s.%s", LIBRARIES[module], name) : text("%s", name);
}

START_TEST(the_manual_lists_what_is_missing_added_and_replaced)
{
    const dg_library *library = dg_library_new(test_pool());
    dg_words missing = {0}, added = {0}, replaced = {0};
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    for (dg_module module = DG_GLOBALS; module < DG_MODULES; module++, lua_settop(lua, 0)) {
        lua_getglobal(lua, LIBRARIES[module]);
        DG_EACH (dg_builtin, ours, library->builtins) {
            if (ours->module != module)
                continue;
            if (lua_getfield(lua, 1, ours->name) == LUA_TNIL)
                *DG_PUSH(test_pool(), added) = full_name(module, ours->name);
            else if (lua_tocfunction(lua, 2) != ours->function)
                *DG_PUSH(test_pool(), replaced) = full_name(module, ours->name);
            lua_settop(lua, 1);
        }
        for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
            bool found = dg_same(lua_tostring(lua, 2), "_G");
            DG_EACH (dg_builtin, ours, library->builtins)
                found |= ours->module == module && dg_same(ours->name, lua_tostring(lua, 2));
            if (!found)
                *DG_PUSH(test_pool(), missing) = full_name(module, lua_tostring(lua, 2));
        }
    }
    lua_close(lua);
    assert_listed("Missing", missing);
    assert_listed("Added", added);
    assert_listed("Replaced", replaced);
}

/* Each holds here, and not in standard Lua. */
static const char *const DIFFERENCES[] = {
    "tostring({}) == 'table' and ('%s'):format(print) == 'function'",
    "getmetatable('') == false and not pcall(setmetatable, _G, {})",
    "rawget(math, 'tan') == nil and math.tan and rawget(math, 'tan')",
    "(function() function string.f() end string.len = 0 return not ('').f and ('a'):len() end)()",
    "(function() type = nil return type end)()",
    "select('#', pairs({})) == 1 and not pcall(next, { [{}] = 1, [{}] = 2 })",
    "not pcall(math.randomseed) and not pcall(math.random, 0)",
    "... == _G",
    "select(2, pcall(function() error('x') end)) == 'script:1: x'",
};

START_TEST(it_differs_as_the_manual_says)
{
    add_file("s.lua", text("assert(%s)", DIFFERENCES[_i]));
    load("<script name='s' file='s.lua'/>");
}

START_TEST(every_binding_is_annotated)
{
    static char annotations[16384];
    size_t length;
    assert_ok(dg_lua_annotations(annotations, sizeof annotations, &length));
    ck_assert_uint_eq(length, strlen(annotations));
    ck_assert_msg(!strstr(annotations, "unknown"), "%.60s", strstr(annotations, "unknown"));
    ck_assert(strstr(annotations, "\nclamp = ") && strstr(annotations, "---@field dt number") &&
              strstr(annotations, "---@deprecated\nload = ") && !strstr(annotations, "\nprint"));
}

SUITE(dialect)
{
    tcase_add_test(tests, the_manual_lists_what_is_missing_added_and_replaced);
    ADD_LOOP(tests, it_differs_as_the_manual_says, DIFFERENCES);
    tcase_add_test(tests, every_binding_is_annotated);
}
