/* A pattern is a row of items, with no alternatives. The machine goes along it, and keeps a trail
 * of the choices that it has made. When an item fails, it revises the latest choice that has an
 * option left. */
#include "script/sandbox/matcher.h"

#include <ctype.h>

#define MOVES_TO_AN_INSTRUCTION 8.0
#define MOVES_BETWEEN_CHARGES 4096
#define BYTES_TO_A_MOVE 64 /* of memchr and memcmp */

typedef struct choice {
    char kind;          /* '?', '*' or '-'; or '(' or ')', which can only be undone */
    int capture;        /* that was closed */
    dg_span item;       /* without its suffix */
    const char *least;  /* where the shortest repetition ends */
    const char *chosen; /* and the present one */
} choice;

typedef struct machine {
    dg_matcher *m;
    const char *at, *next; /* in the subject, and in the pattern */
    int depth;
    choice trail[DG_MOST_CHOICES];
} machine;

void dg_matcher_settle(dg_matcher *matcher)
{
    const size_t moves = matcher->moves;
    matcher->moves = 0;
    dg_charge(matcher->lua, (double)moves / MOVES_TO_AN_INSTRUCTION);
}

static inline void spend(dg_matcher *m, ptrdiff_t moves)
{
    m->moves += (size_t)moves;
    if (m->moves > MOVES_BETWEEN_CHARGES)
        dg_matcher_settle(m);
}

static bool refuse(dg_matcher *m, const char *format, int number)
{
    dg_matcher_settle(m);
    return luaL_error(m->lua, format, number);
}

/* ---- Single characters ---- */

/* What follows a '%': a class, its complement in upper case, or else the character itself. */
static inline bool escape_admits(unsigned char letter, unsigned char c)
{
    const bool wanted = letter >= 'a';
    switch (letter | ('a' - 'A')) {
    case 'a':
        return !!isalpha(c) == wanted;
    case 'c':
        return !!iscntrl(c) == wanted;
    case 'd':
        return !!isdigit(c) == wanted;
    case 'g':
        return !!isgraph(c) == wanted;
    case 'l':
        return !!islower(c) == wanted;
    case 'p':
        return !!ispunct(c) == wanted;
    case 's':
        return !!isspace(c) == wanted;
    case 'u':
        return !!isupper(c) == wanted;
    case 'w':
        return !!isalnum(c) == wanted;
    case 'x':
        return !!isxdigit(c) == wanted;
    case 'z':
        return !c == wanted;
    default:
        return letter == c;
    }
}

/* `set` includes its brackets. */
static bool set_admits(dg_span set, unsigned char c)
{
    const bool wanted = set.begin[1] != '^';
    const unsigned char *member = (const unsigned char *)set.begin + (wanted ? 1 : 2);
    for (ptrdiff_t left = (const unsigned char *)set.end - 1 - member, width; left > 0;
         left -= width, member += width) {
        width = *member == '%' ? 2 : left > 2 && member[1] == '-' ? 3 : 1;
        if (width == 2 ? escape_admits(member[1], c) : *member <= c && c <= member[width - 1])
            return wanted;
    }
    return !wanted;
}

static inline bool admits(dg_matcher *m, dg_span item, const char *at)
{
    spend(m, item.end - item.begin);
    if (at == m->subject.end)
        return false;
    if (*item.begin == '%')
        return escape_admits((unsigned char)item.begin[1], (unsigned char)*at);
    if (*item.begin == '[')
        return set_admits(item, (unsigned char)*at);
    return *item.begin == '.' || *item.begin == *at;
}

/* A set's first member may be a ']'. */
static dg_span read_set(dg_matcher *m, const char *begin)
{
    const char *const first = begin + (begin[1] == '^' ? 2 : 1), *c = first;
    while (c < m->pattern.end && (*c != ']' || c == first))
        c += *c == '%' && c + 1 < m->pattern.end ? 2 : 1;
    spend(m, c - begin);
    if (c == m->pattern.end)
        refuse(m, "malformed pattern (missing ']')", 0);
    return (dg_span){begin, c + 1};
}

static inline dg_span read_item(dg_matcher *m, const char *begin)
{
    if (*begin == '[')
        return read_set(m, begin);
    if (*begin == '%' && begin + 1 == m->pattern.end)
        refuse(m, "malformed pattern (ends with '%%')", 0);
    return (dg_span){begin, begin + (*begin == '%' ? 2 : 1)};
}

/* ---- Items: each moves the machine on, or returns false ---- */

static inline bool choose(machine *x, choice made)
{
    if (x->depth == DG_MOST_CHOICES)
        return refuse(x->m, "pattern too complex", 0);
    x->trail[x->depth++] = made;
    return true;
}

static inline bool take_characters(machine *x)
{
    const dg_span item = read_item(x->m, x->next);
    const char suffix = *item.end;
    const bool optional = suffix == '?' || suffix == '*' || suffix == '-';
    const bool plain = !optional && suffix != '+';
    x->next = item.end + !plain;
    if (!admits(x->m, item, x->at))
        return optional;
    const char *least = x->at + !optional;
    x->at += suffix != '-';
    if (plain)
        return true;
    const bool greedy = suffix == '*' || suffix == '+';
    while (greedy && admits(x->m, item, x->at))
        x->at++;
    return choose(x, (choice){(char)(greedy ? '*' : suffix), 0, item, least, x->at});
}

static bool open_capture(machine *x)
{
    dg_matcher *m = x->m;
    const bool is_position = x->next[1] == ')';
    if (m->count == DG_MOST_CAPTURES)
        return refuse(m, "too many captures", 0);
    m->captures[m->count].begin = x->at;
    m->captures[m->count++].length = is_position ? DG_A_POSITION : DG_STILL_OPEN;
    x->next += 1 + is_position;
    return choose(x, (choice){.kind = '('});
}

static bool close_capture(machine *x)
{
    dg_matcher *m = x->m;
    int open = m->count - 1;
    while (open >= 0 && m->captures[open].length != DG_STILL_OPEN)
        open--;
    if (open < 0)
        return refuse(m, "invalid pattern capture", 0);
    spend(m, m->count - open);
    m->captures[open].length = x->at - m->captures[open].begin;
    x->next++;
    return choose(x, (choice){.kind = ')', .capture = open});
}

static bool take_balanced(machine *x)
{
    dg_matcher *m = x->m;
    if (m->pattern.end - x->next < 4)
        return refuse(m, "malformed pattern (missing arguments to '%%b')", 0);
    const char opener = x->next[2], closer = x->next[3], *const begin = x->at;
    x->next += 4;
    if (begin == m->subject.end || *begin != opener)
        return false;
    ptrdiff_t open = 1;
    for (x->at++; open && x->at < m->subject.end; x->at++)
        open += *x->at == closer ? -1 : *x->at == opener;
    spend(m, (x->at - begin) / 2);
    return !open;
}

/* Beyond both ends of the subject there is a zero. */
static bool pass_frontier(machine *x)
{
    dg_matcher *m = x->m;
    if (x->next[2] != '[')
        return refuse(m, "missing '[' after '%%f' in pattern", 0);
    const dg_span set = read_set(m, x->next + 2);
    x->next = set.end;
    return set_admits(set, (unsigned char)*x->at) &&
           !set_admits(set, x->at == m->subject.begin ? 0 : (unsigned char)x->at[-1]);
}

static bool take_again(machine *x)
{
    dg_matcher *m = x->m;
    const int number = x->next[1] - '0';
    if (number < 1 || number > m->count || m->captures[number - 1].length == DG_STILL_OPEN)
        return refuse(m, "invalid capture index %%%d", number);
    const ptrdiff_t length = m->captures[number - 1].length;
    if (length == DG_A_POSITION || length > m->subject.end - x->at)
        return false;
    spend(m, length / BYTES_TO_A_MOVE);
    x->next += 2;
    x->at += length;
    return memcmp(m->captures[number - 1].begin, x->at - length, (size_t)length) == 0;
}

static inline bool advance(machine *x)
{
    const char *const item = x->next;
    if (*item == '(')
        return open_capture(x);
    if (*item == ')')
        return close_capture(x);
    if (*item == '$' && item + 1 == x->m->pattern.end) {
        x->next++;
        return x->at == x->m->subject.end;
    }
    if (*item == '%' && item[1] == 'b')
        return take_balanced(x);
    if (*item == '%' && item[1] == 'f')
        return pass_frontier(x);
    return *item == '%' && item[1] >= '0' && item[1] <= '9' ? take_again(x) : take_characters(x);
}

/* False when no choice is left. */
static inline bool revise(machine *x)
{
    for (; x->depth; x->depth--) {
        choice *latest = &x->trail[x->depth - 1];
        if (latest->kind == '(') {
            x->m->count--;
        } else if (latest->kind == ')') {
            x->m->captures[latest->capture].length = DG_STILL_OPEN;
        } else if (latest->kind == '-' ? admits(x->m, latest->item, latest->chosen)
                                       : latest->chosen > latest->least) {
            x->at = latest->chosen += latest->kind == '-' ? 1 : -1;
            x->next = latest->item.end + 1;
            x->depth -= latest->kind == '?';
            return true;
        }
    }
    return false;
}

const char *dg_match_at(dg_matcher *matcher, const char *from)
{
    machine x;
    x.m = matcher;
    x.at = from;
    x.next = matcher->pattern.begin;
    x.depth = matcher->count = 0;
    while (x.next < matcher->pattern.end) {
        spend(matcher, 1);
        if (!advance(&x) && !revise(&x))
            return NULL;
    }
    return x.at;
}

const char *dg_find_plain(dg_matcher *matcher, const char *from)
{
    const char *const text = matcher->pattern.begin;
    const ptrdiff_t length = matcher->pattern.end - text;
    for (ptrdiff_t places; length; from++) {
        places = matcher->subject.end - from - length + 1;
        const char *found = places > 0 ? memchr(from, *text, (size_t)places) : NULL;
        ptrdiff_t same = 1;
        while (found && same < length && found[same] == text[same])
            same++;
        spend(matcher,
              2 + same / 4 + ((found ? found : matcher->subject.end) - from) / BYTES_TO_A_MOVE);
        if (!found || same == length)
            return found;
        from = found;
    }
    return from;
}
