/* This must try at least all that Lua will. Where a pattern is malformed, Lua stops with an error,
 * so what is done from there on does not matter. */
#include "script/sandbox/patterns.h"

#include <ctype.h>

#include "script/sandbox/budget.h"

#define STEPS_AN_INSTRUCTION 8.0
#define STEPS_AT_A_TIME 4096
#define BYTES_A_STEP 64 /* of memchr and memcmp */
#define MOST_CAPTURES 32
#define DEEPEST 250 /* Lua gives up sooner */

typedef const unsigned char *text;

typedef struct matcher {
    lua_State *lua;
    text subject, subject_end, pattern_end; /* each is followed by a zero */
    size_t steps;                           /* that have not been counted yet */
    struct {
        text begin, end; /* a position has no end */
    } captures[MOST_CAPTURES];
} matcher;

/* A place in the subject and in the pattern. */
typedef struct cursor {
    text at; /* NULL once the match has failed */
    text item;
    int captures;
    uint32_t open; /* a bit for each */
} cursor;

static inline void spend(matcher *m, ptrdiff_t steps)
{
    m->steps += (size_t)steps;
    if (m->steps > STEPS_AT_A_TIME) {
        dg_count_work(m->lua, (double)m->steps / STEPS_AN_INSTRUCTION);
        m->steps = 0;
    }
}

static int is_zero(int c)
{
    return !c;
}

/* What follows a '%': a class, its complement in upper case, or else the character itself. */
static bool escape_admits(unsigned char letter, unsigned char c)
{
    static int (*const classes[128])(int) = {
        ['a'] = isalpha, ['c'] = iscntrl,  ['d'] = isdigit, ['g'] = isgraph,
        ['l'] = islower, ['p'] = ispunct,  ['s'] = isspace, ['u'] = isupper,
        ['w'] = isalnum, ['x'] = isxdigit, ['z'] = is_zero};
    int (*const test)(int) = dg_is_letter((char)letter) ? classes[letter | ('a' - 'A')] : NULL;
    return test ? (test(c) != 0) == (letter >= 'a') : letter == c;
}

/* Whether the character, escape or set from `item` to `end` has `c`. */
static inline bool admits(matcher *m, text item, text end, unsigned char c)
{
    spend(m, end - item);
    if (*item != '[')
        return *item == '%' ? escape_admits(item[1], c) : *item == '.' || *item == c;
    const bool wanted = item[1] != '^';
    ptrdiff_t width;
    for (text member = item + (wanted ? 1 : 2); member < end - 1; member += width) {
        width = *member == '%' ? 2 : end - member > 3 && member[1] == '-' ? 3 : 1;
        if (width == 2 ? escape_admits(member[1], c) : *member <= c && c <= member[width - 1])
            return wanted;
    }
    return !wanted;
}

/* A set's first member may be a ']'. */
static text end_of_class(matcher *m, text item)
{
    text last = item + (*item == '%');
    if (*item == '[') {
        const text first = item + (item[1] == '^' ? 2 : 1);
        for (last = first; last < m->pattern_end && (*last != ']' || last == first);)
            last += *last == '%' ? 2 : 1;
    }
    spend(m, last - item);
    return last < m->pattern_end ? last + 1 : m->pattern_end;
}

/* No item has alternatives, so each try passes the same brackets, and nothing need be undone. */
static void pass_bracket(matcher *m, cursor *c)
{
    const bool opens = *c->item++ == '(';
    if (opens && c->captures < MOST_CAPTURES) {
        const bool is_position = *c->item == ')';
        m->captures[c->captures].begin = c->at;
        m->captures[c->captures].end = NULL;
        c->open |= (uint32_t)!is_position << c->captures++;
        c->item += is_position;
    } else if (!opens && c->open) {
        const int latest = 31 - __builtin_clz(c->open);
        m->captures[latest].end = c->at;
        c->open ^= 1U << latest;
    }
}

static text pass_balanced(matcher *m, text at, unsigned char opener, unsigned char closer)
{
    const text begin = at;
    if (at == m->subject_end || *at++ != opener)
        return NULL;
    ptrdiff_t open = 1;
    for (; open && at < m->subject_end; at++)
        open += *at == closer ? -1 : *at == opener;
    spend(m, (at - begin) / 2);
    return open ? NULL : at;
}

static text pass_copy(matcher *m, const cursor *c, int capture)
{
    if (capture < 0 || capture >= c->captures || c->open >> capture & 1 ||
        !m->captures[capture].end)
        return NULL;
    const ptrdiff_t length = m->captures[capture].end - m->captures[capture].begin;
    if (length > m->subject_end - c->at)
        return NULL;
    spend(m, length / BYTES_A_STEP);
    return memcmp(m->captures[capture].begin, c->at, (size_t)length) ? NULL : c->at + length;
}

/* Passes the next item if it is one that cannot be repeated. */
static bool pass_special(matcher *m, cursor *c)
{
    const text item = c->item;
    if (*item == '(' || *item == ')') {
        pass_bracket(m, c);
    } else if (*item == '$' && item + 1 == m->pattern_end) {
        c->at = c->at == m->subject_end ? c->at : NULL;
        c->item++;
    } else if (*item == '%' && item[1] == 'b' && m->pattern_end - item >= 4) {
        c->at = pass_balanced(m, c->at, item[2], item[3]);
        c->item += 4;
    } else if (*item == '%' && item[1] == 'f' && item[2] == '[') {
        c->item = end_of_class(m, item + 2);
        if (admits(m, item + 2, c->item, c->at > m->subject ? c->at[-1] : 0) ||
            !admits(m, item + 2, c->item, *c->at))
            c->at = NULL;
    } else if (*item == '%' && dg_is_digit((char)item[1])) {
        c->at = pass_copy(m, c, item[1] - '1');
        c->item += 2;
    }
    return c->item != item;
}

/* Where the match ends, or NULL. Each length of a repetition is tried in turn, but the last one
 * needs no recursion. */
static text match(matcher *m, cursor c, int depth)
{
    if (depth > DEEPEST)
        luaL_error(m->lua, "pattern too complex");
    while (c.at && c.item < m->pattern_end) {
        spend(m, 1);
        if (pass_special(m, &c))
            continue;
        const text item = c.item, end = end_of_class(m, item);
        const bool optional = *end == '?' || *end == '*' || *end == '-';
        const bool greedy = *end == '*' || *end == '+';
        const text least = c.at + !optional;
        c.item = end + (optional || greedy);
        while (c.at < m->subject_end && admits(m, item, end, *c.at)) {
            const text found = *end == '-' ? match(m, c, depth + 1) : NULL;
            if (found)
                return found;
            c.at++;
            if (!greedy && *end != '-')
                break;
        }
        for (text found; *end != '-' && c.at > least; c.at--)
            if ((found = match(m, c, depth + 1)))
                return found;
        c.at = c.at < least ? NULL : c.at;
    }
    return c.at;
}

static lua_Integer find_plain(matcher *m, text from, text pattern)
{
    const ptrdiff_t length = m->pattern_end - pattern;
    for (ptrdiff_t same = 0; length && same < length; from += same < length) {
        const ptrdiff_t places = m->subject_end - from - length + 1;
        const text found = places > 0 ? memchr(from, *pattern, (size_t)places) : NULL;
        if (!found)
            return 0;
        for (same = 1; same < length && found[same] == pattern[same];)
            same++;
        spend(m, 2 + same / 4 + (found - from) / BYTES_A_STEP);
        from = found;
    }
    return 1;
}

/* An empty match right after another does not count. */
static lua_Integer find_all(matcher *m, text from, text pattern, dg_search search)
{
    const bool anchored = search.may_anchor && *pattern == '^';
    lua_Integer matches = 0;
    for (text latest = NULL; from <= m->subject_end && matches < search.most;) {
        const text end = match(m, (cursor){from, pattern + anchored, 0, 0}, 0);
        const bool found = end && end != latest;
        spend(m, found ? 4 : 1);
        matches += found;
        latest = found ? end : latest;
        from = found ? end : from + 1;
        if (anchored)
            break;
    }
    return matches;
}

lua_Integer dg_count_search(lua_State *lua, dg_search search)
{
    size_t size, pattern_size;
    matcher m = {.lua = lua, .subject = (text)luaL_checklstring(lua, 1, &size), .steps = 8};
    const text pattern = (text)luaL_checklstring(lua, 2, &pattern_size);
    m.subject_end = m.subject + size;
    m.pattern_end = pattern + pattern_size;
    const lua_Integer length = (lua_Integer)size, start = search.start;
    if (start > length + 1)
        return 0;
    const text from = m.subject + (start > 0                   ? start - 1
                                   : start && start >= -length ? length + start
                                                               : 0);
    const lua_Integer matches =
        search.plain ? find_plain(&m, from, pattern) : find_all(&m, from, pattern, search);
    dg_count_work(lua, (double)m.steps / STEPS_AN_INSTRUCTION);
    return matches;
}
