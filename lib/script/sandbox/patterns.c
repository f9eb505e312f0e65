/* string.find, match, gmatch and gsub, as in Lua's manual, on the matcher that counts. */
#include "script/sandbox/matcher.h"

enum {
    SUBJECT = 1,
    PATTERN,
    THIRD,
    FOURTH
}; /* the arguments, and the upvalues of gmatch's iterator */

static dg_span check_span(lua_State *lua, int index)
{
    size_t length;
    const char *text = luaL_checklstring(lua, index, &length);
    return (dg_span){text, text + length};
}

static void begin(dg_matcher *m, lua_State *lua, int subject, int pattern)
{
    m->lua = lua;
    m->subject = check_span(lua, subject);
    m->pattern = check_span(lua, pattern);
    m->moves = 8;
    m->count = 0;
}

static bool take_anchor(dg_matcher *m)
{
    const bool anchored = *m->pattern.begin == '^';
    m->pattern.begin += anchored;
    return anchored;
}

/* How far into the subject the third argument says to start; -1 if that is past its end. */
static lua_Integer start_of(const dg_matcher *m)
{
    const lua_Integer length = m->subject.end - m->subject.begin;
    const lua_Integer given = luaL_optinteger(m->lua, THIRD, 1);
    if (given > 0)
        return given - 1 <= length ? given - 1 : -1;
    return given == 0 || given < -length ? 0 : length + given;
}

/* The first match from `from` on that does not end at `spent`; all NULL if there is none. */
static dg_span search(dg_matcher *m, const char *from, bool anchored, const char *spent)
{
    const char *const last = anchored ? from : m->subject.end;
    dg_span found = {NULL, NULL};
    for (; !found.end && from <= last; from++) {
        const char *end = dg_match_at(m, from);
        if (end && end != spent)
            found = (dg_span){from, end};
    }
    dg_matcher_settle(m);
    return found;
}

/* Without captures, the whole match stands in for the first. */
static void push_capture(const dg_matcher *m, int index, dg_span whole)
{
    if (index >= m->count)
        lua_pushlstring(m->lua, whole.begin, (size_t)(whole.end - whole.begin));
    else if (m->captures[index].length == DG_STILL_OPEN)
        luaL_error(m->lua, "unfinished capture");
    else if (m->captures[index].length == DG_A_POSITION)
        lua_pushinteger(m->lua, m->captures[index].begin - m->subject.begin + 1);
    else
        lua_pushlstring(m->lua, m->captures[index].begin, (size_t)m->captures[index].length);
}

static int push_captures(const dg_matcher *m, dg_span whole, int least)
{
    const int count = m->count > least ? m->count : least;
    luaL_checkstack(m->lua, count, "too many captures");
    for (int i = 0; i < count; i++)
        push_capture(m, i, whole);
    return count;
}

static int push_failure(lua_State *lua)
{
    luaL_pushfail(lua);
    return 1;
}

static bool is_plain(dg_matcher *m)
{
    static const bool special[UINT8_MAX + 1] = {
        ['^'] = true, ['$'] = true, ['*'] = true, ['+'] = true, ['?'] = true,
        ['.'] = true, ['('] = true, ['['] = true, ['%'] = true, ['-'] = true};
    const char *c = m->pattern.begin;
    while (c < m->pattern.end && !special[(unsigned char)*c])
        c++;
    m->moves += (size_t)(c - m->pattern.begin) / 8;
    return c == m->pattern.end;
}

static int find(lua_State *lua)
{
    dg_matcher m;
    dg_span found;
    begin(&m, lua, SUBJECT, PATTERN);
    const lua_Integer start = start_of(&m);
    if (start < 0)
        return push_failure(lua);
    if (lua_toboolean(lua, FOURTH) || is_plain(&m)) {
        found.begin = dg_find_plain(&m, m.subject.begin + start);
        found.end = found.begin ? found.begin + (m.pattern.end - m.pattern.begin) : NULL;
        dg_matcher_settle(&m);
    } else {
        found = search(&m, m.subject.begin + start, take_anchor(&m), NULL);
    }
    if (!found.end)
        return push_failure(lua);
    lua_pushinteger(lua, found.begin - m.subject.begin + 1);
    lua_pushinteger(lua, found.end - m.subject.begin);
    return 2 + push_captures(&m, found, 0);
}

static int match(lua_State *lua)
{
    dg_matcher m;
    begin(&m, lua, SUBJECT, PATTERN);
    const lua_Integer start = start_of(&m);
    if (start < 0)
        return push_failure(lua);
    const dg_span found = search(&m, m.subject.begin + start, take_anchor(&m), NULL);
    return found.end ? push_captures(&m, found, 1) : push_failure(lua);
}

/* Its third upvalue is where to go on, and its fourth whether a match ended there. */
static int next_match(lua_State *lua)
{
    dg_matcher m;
    begin(&m, lua, lua_upvalueindex(SUBJECT), lua_upvalueindex(PATTERN));
    const lua_Integer start = lua_tointeger(lua, lua_upvalueindex(THIRD));
    if (start < 0)
        return 0;
    const char *from = m.subject.begin + start;
    const dg_span found =
        search(&m, from, false, lua_toboolean(lua, lua_upvalueindex(FOURTH)) ? from : NULL);
    if (!found.end)
        return 0;
    lua_pushinteger(lua, found.end - m.subject.begin);
    lua_copy(lua, -1, lua_upvalueindex(THIRD));
    lua_replace(lua, lua_upvalueindex(FOURTH));
    return push_captures(&m, found, 1);
}

static int each_match(lua_State *lua)
{
    dg_matcher m;
    begin(&m, lua, SUBJECT, PATTERN);
    const lua_Integer start = start_of(&m);
    lua_settop(lua, PATTERN);
    lua_pushinteger(lua, start);
    lua_pushnil(lua);
    lua_pushcclosure(lua, next_match, FOURTH);
    return 1;
}

/* ---- gsub ---- */

static void add_span(luaL_Buffer *out, const char *from, const char *to)
{
    luaL_addlstring(out, from, (size_t)(to - from));
}

static void add_template(const dg_matcher *m, luaL_Buffer *out, dg_span found)
{
    lua_State *lua = m->lua;
    dg_span rest = check_span(lua, THIRD);
    for (const char *mark; (mark = memchr(rest.begin, '%', (size_t)(rest.end - rest.begin)));) {
        const int number = mark[1] - '0';
        dg_charge(lua, 1);
        add_span(out, rest.begin, mark + (mark[1] == '%'));
        if (mark[1] != '%' && (number < 0 || number > 9)) {
            luaL_error(lua, "invalid use of '%%' in replacement string");
        } else if (number > 1 && number > m->count) {
            luaL_error(lua, "invalid capture index %%%d", number);
        } else if (number == 0) {
            add_span(out, found.begin, found.end);
        } else if (number > 0) {
            push_capture(m, number - 1, found);
            luaL_addvalue(out);
        }
        rest.begin = mark + 2;
    }
    add_span(out, rest.begin, rest.end);
}

/* What a function or a table gives for a match. Nil and false keep it as it is. */
static void add_answer(const dg_matcher *m, luaL_Buffer *out, dg_span found)
{
    lua_State *lua = m->lua;
    dg_charge(lua, 1 + m->count + dg_weight(lua, THIRD));
    if (lua_istable(lua, THIRD)) {
        push_capture(m, 0, found);
        lua_gettable(lua, THIRD);
    } else {
        lua_pushvalue(lua, THIRD);
        lua_call(lua, push_captures(m, found, 1), 1);
    }
    if (lua_isstring(lua, -1)) {
        dg_charge(lua, lua_type(lua, -1) == LUA_TNUMBER ? DG_NUMERAL_WORK : 0);
        luaL_addvalue(out);
    } else if (lua_toboolean(lua, -1)) {
        luaL_error(lua, "invalid replacement value (a %s)", luaL_typename(lua, -1));
    } else {
        lua_pop(lua, 1);
        add_span(out, found.begin, found.end);
    }
}

static int substitute(lua_State *lua)
{
    dg_matcher m;
    luaL_Buffer out;
    begin(&m, lua, SUBJECT, PATTERN);
    const lua_Integer most = luaL_optinteger(lua, FOURTH, LUA_MAXINTEGER);
    const bool is_template = lua_isstring(lua, THIRD), anchored = take_anchor(&m);
    luaL_argexpected(lua, is_template || lua_istable(lua, THIRD) || lua_isfunction(lua, THIRD),
                     THIRD, "string/function/table");
    luaL_buffinit(lua, &out);
    const char *done = m.subject.begin;
    lua_Integer count = 0;
    for (; count < most && !(anchored && count); count++) {
        m.moves += 4;
        const dg_span found = search(&m, done, anchored, count ? done : NULL);
        if (!found.end)
            break;
        add_span(&out, done, found.begin);
        (is_template ? add_template : add_answer)(&m, &out, found);
        done = found.end;
    }
    if (count) {
        add_span(&out, done, m.subject.end);
        luaL_pushresult(&out);
    } else {
        lua_pushvalue(lua, SUBJECT);
    }
    lua_pushinteger(lua, count);
    return 2;
}

void dg_open_patterns(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"find", find},
                                         {"match", match},
                                         {"gmatch", each_match},
                                         {"gsub", substitute},
                                         {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
}
