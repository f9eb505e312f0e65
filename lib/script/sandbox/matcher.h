/* Lua's patterns, matched by a machine that charges the budget for each move. Lua's own cannot be
 * interrupted, and takes years over some short patterns. */
#ifndef DG_SCRIPT_MATCHER_H
#define DG_SCRIPT_MATCHER_H

#include "script/sandbox/sandbox.h"

/* Both are as in Lua. */
#define DG_MOST_CAPTURES 32
#define DG_MOST_CHOICES 199

/* In place of a capture's length. */
enum {
    DG_STILL_OPEN = -1,
    DG_A_POSITION = -2
};

typedef struct dg_span {
    const char *begin, *end;
} dg_span;

typedef struct dg_matcher {
    lua_State *lua;
    dg_span subject, pattern; /* each is followed by a zero */
    size_t moves;             /* that have not been charged yet */
    int count;
    struct {
        const char *begin;
        ptrdiff_t length;
    } captures[DG_MOST_CAPTURES];
} dg_matcher;

/* Where a match that begins at `from` ends, or NULL. A fault in the pattern is raised when it is
 * reached. A leading '^' is the caller's business. */
const char *dg_match_at(dg_matcher *matcher, const char *from);
/* Where the pattern first occurs as plain text, or NULL. */
const char *dg_find_plain(dg_matcher *matcher, const char *from);
/* Charges for the moves so far. */
void dg_matcher_settle(dg_matcher *matcher);

#endif
