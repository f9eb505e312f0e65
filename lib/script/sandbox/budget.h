/* What a callback may spend. There are two accounts, and neither reads a clock:
 *
 * - Work, in instructions: Lua's own, and what library functions charge, at about one for 50 ns.
 * - Traffic, in bytes that are allocated or searched. Like memory, it depends on what the state has
 *   been through, and so is kept apart.
 *
 * Behind them stands a limit on processor time, for work that Lua's interface hides, such as
 * looking among keys that were chosen to collide. It is ten times what the work's account should
 * take. */
#ifndef DG_SCRIPT_BUDGET_H
#define DG_SCRIPT_BUDGET_H

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

/* Instructions for writing a number as text. */
#define DG_NUMERAL_WORK 4

typedef enum dg_overrun {
    DG_WITHIN_BUDGET,
    DG_PAST_WORK,
    DG_PAST_TRAFFIC,
    DG_PAST_MEMORY,
    DG_PAST_TIME,
    DG_LOST_ENTRIES /* a weak table was collected */
} dg_overrun;

typedef struct dg_budget {
    double work, traffic;
    uint32_t longest, largest; /* bytes of any string or chunk so far, and of any other block */
    uint32_t collects_at;      /* KiB; 0 for as long as Lua runs its collector by itself */
    uint32_t allowance;        /* bytes to allocate before that is looked at early */
    uint32_t began;    /* the thread's time in ms, once the callback has proved long; or 0 */
    uint16_t interval; /* instructions until the next look */
    uint16_t dice;
    uint8_t overrun;  /* a dg_overrun */
    uint8_t refusals; /* of the latest allocations, in a row */
    bool starved;     /* one was refused even after a collection */
    bool unguarded;   /* Lua has collected by itself, to make room */
} dg_budget;

struct dg_sandbox;

/* budget.c */

/* A lua_Alloc, whose context is a sandbox. */
void *dg_allocate(void *context, void *block, size_t old_size, size_t new_size);
void dg_budget_renew(struct dg_sandbox *sandbox);
/* Raises the error. From then on every instruction fails, so nothing can catch it and carry on. */
void dg_exhaust(lua_State *lua, dg_overrun overrun);
void dg_describe_overrun(const struct dg_sandbox *sandbox, dg_overrun overrun, dg_writer *writer);
/* These count what the instruction hook cannot see, and raise an error if it is too much. */
void dg_charge(lua_State *lua, double instructions);
void dg_charge_traffic(lua_State *lua, double bytes);
void dg_charge_caught_error(lua_State *lua);
/* The instructions beyond one that it may take to compare, convert or index a value. */
double dg_weight(lua_State *lua, int index);
/* Takes note of a chunk's size, since Lua searches a function's code to word an error. */
void dg_note_code(lua_State *lua, size_t size);

/* collector.c */

/* Must be told of every metatable that a script can write to, before it is set. */
void dg_watch_metatable(lua_State *lua, int index);
/* A full collection, in which no table is weak. */
void dg_collect(lua_State *lua);
/* Collects if that is due. False if a weak table may have lost entries. Raises no error. */
bool dg_tend_collector(lua_State *lua);

#endif
