/* Lua's compiler has settled which names are local, so this reads what lua_dump writes. The format
 * and the instructions are those of all releases of Lua 5.4. */
#include "script/lint/uses.h"

#include <lauxlib.h>

#include "base/assert.h"
#include "base/bytes.h"

#define HEADER_SIZE (16 + sizeof(lua_Integer) + sizeof(lua_Number))
#define REGISTERS 256
#define NO_UPVALUE (-1)
#define ABSOLUTE_LINE (-128)

enum opcode {
    LOADK = 3,
    GETUPVAL = 9,
    GETTABUP = 11,
    GETTABLE = 12,
    GETFIELD = 14,
    SETTABUP = 15,
    SETFIELD = 18,
    SELF = 20,
    JMP = 56, /* this and the comparisons up to TEST write no register */
    TEST = 66,
    CALL = 68
};

typedef struct instruction {
    unsigned op, a, b, c, bx;
} instruction;

typedef struct reader {
    dg_pool *pool;
    DG_LIST_OF(unsigned char) dump;
    dg_cursor in;
    dg_uses uses;
    dg_use held[REGISTERS]; /* what each register was last loaded by, if that has a name */
} reader;

typedef struct function {
    int first_line; /* 0 for the top level */
    int globals;    /* the upvalue that holds them, or NO_UPVALUE */
    dg_cursor code;
    size_t size;
    const char **constants; /* NULL where one is not a string */
} function;

/* Seven bits to a byte, the highest first; the eighth marks the last. */
static size_t take_size(dg_cursor *in)
{
    size_t size = 0;
    for (unsigned char byte = 0; byte < 0x80 && !in->failed; size = size << 7 | (byte & 0x7f))
        byte = *dg_take(in, 1).at;
    return size;
}

static const char *take_string(reader *r)
{
    const size_t size = take_size(&r->in);
    const dg_cursor text = dg_take(&r->in, size ? size - 1 : 0);
    return dg_copy_part(r->pool, (const char *)text.at, text.left);
}

static const char **take_constants(reader *r)
{
    const size_t count = take_size(&r->in);
    const char **strings = DG_NEW(r->pool, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const unsigned char tag = *dg_take(&r->in, 1).at;
        if ((tag & 0xf) == LUA_TSTRING)
            strings[i] = take_string(r);
        else if ((tag & 0xf) == LUA_TNUMBER)
            dg_take(&r->in, tag == LUA_TNUMBER ? sizeof(lua_Integer) : sizeof(lua_Number));
    }
    return strings;
}

/* An upvalue is one of the parent's locals, or one of its upvalues. */
static int take_upvalues(reader *r, const function *parent)
{
    int globals = parent ? NO_UPVALUE : 0;
    for (int i = 0, count = (int)take_size(&r->in); i < count; i++) {
        const dg_cursor upvalue = dg_take(&r->in, 3);
        if (parent && upvalue.left && !upvalue.at[0] && upvalue.at[1] == parent->globals)
            globals = i;
    }
    return globals;
}

/* Each instruction's line is a byte from the one before, or else in a list that follows. */
static const int *take_lines(reader *r, const function *f)
{
    dg_cursor steps = dg_take(&r->in, take_size(&r->in));
    int *lines = DG_NEW(r->pool, int, f->size), line = f->first_line;
    take_size(&r->in);
    for (size_t pc = 0; pc < f->size; pc++) {
        const int byte = *dg_take(&steps, 1).at, step = byte < 0x80 ? byte : byte - 0x100;
        if (step == ABSOLUTE_LINE)
            take_size(&r->in);
        lines[pc] = line = step == ABSOLUTE_LINE ? (int)take_size(&r->in) : line + step;
    }
    return lines;
}

static void take_variables(reader *r)
{
    for (size_t count = take_size(&r->in); count; count--) {
        const char *name = take_string(r);
        if (dg_is_name(name))
            *DG_PUSH(r->pool, r->uses.locals) = name;
        take_size(&r->in);
        take_size(&r->in);
    }
    for (size_t count = take_size(&r->in); count; count--)
        take_string(r);
}

static instruction decode(const function *f, size_t pc)
{
    uint32_t word = 0;
    if (pc < f->size)
        memcpy(&word, f->code.at + pc * sizeof word, sizeof word);
    return (instruction){word & 0x7f, word >> 7 & 0xff, word >> 16 & 0xff, word >> 24, word >> 15};
}

static dg_use member_of(const dg_use *table, const char *name, bool is_write)
{
    return (dg_use){name, table->name ? table->name : "", .is_write = is_write,
                    .of_global = table->name && !table->owner};
}

/* A long name, or one past a function's first 256 constants, is loaded by an instruction of its
 * own, after the table of globals. */
static dg_use far_use(reader *r, const function *f, size_t pc)
{
    const instruction key = decode(f, pc + 1), next = decode(f, pc + 2);
    const char *name = key.op == LOADK ? f->constants[key.bx] : NULL;
    r->uses.is_dynamic |= !name;
    return (dg_use){name, .is_write = next.op != GETTABLE || next.b != decode(f, pc).a};
}

/* Its name is NULL if the instruction has none. */
static dg_use use_at(reader *r, const function *f, size_t pc)
{
    const instruction i = decode(f, pc);
    switch (i.op) {
    case GETUPVAL:
        return (int)i.b == f->globals ? far_use(r, f, pc) : (dg_use){0};
    case GETTABUP:
        return (dg_use){f->constants[i.c], .owner = (int)i.b == f->globals ? NULL : ""};
    case SETTABUP:
        return (dg_use){f->constants[i.b], (int)i.a == f->globals ? NULL : "", .is_write = true};
    case GETFIELD:
        return member_of(&r->held[i.b], f->constants[i.c], false);
    case SETFIELD:
        return member_of(&r->held[i.a], f->constants[i.b], true);
    default:
        return (dg_use){0};
    }
}

static void list_uses(reader *r, const function *f, const int *lines)
{
    memset(r->held, 0, sizeof r->held);
    for (size_t pc = 0; pc < f->size; pc++) {
        const instruction i = decode(f, pc);
        dg_use use = use_at(r, f, pc);
        use.line = lines[pc];
        use.in_function = f->first_line > 0;
        if (use.name)
            *DG_PUSH(r->pool, r->uses.list) = use;
        r->uses.is_dynamic |= use.name && !use.owner && dg_same(use.name, "_G");
        if (i.op == CALL || i.op == SELF) /* which write the registers that follow too */
            memset(r->held + i.a, 0, (REGISTERS - i.a) * sizeof *r->held);
        else if (!use.is_write && (i.op < JMP || i.op > TEST))
            r->held[i.a] = use;
    }
}

/* Lua nests functions at most 200 deep. */
static void take_function(reader *r, const function *parent)
{
    take_string(r);
    function f = {.first_line = (int)take_size(&r->in)};
    take_size(&r->in);
    dg_take(&r->in, 3);
    f.size = take_size(&r->in);
    f.code = dg_take(&r->in, f.size * sizeof(uint32_t));
    f.constants = take_constants(r);
    f.globals = take_upvalues(r, parent);
    for (size_t count = take_size(&r->in); count; count--)
        take_function(r, &f);
    list_uses(r, &f, take_lines(r, &f));
    take_variables(r);
}

static int keep(lua_State *lua, const void *bytes, size_t size, void *context)
{
    (void)lua;
    reader *r = context;
    for (size_t i = 0; i < size; i++)
        *DG_PUSH(r->pool, r->dump) = ((const unsigned char *)bytes)[i];
    return 0;
}

static void close_state(void *lua)
{
    lua_close(lua);
}

static int by_line(const void *left, const void *right)
{
    const dg_use *a = left, *b = right;
    return a->line != b->line ? a->line - b->line : strcmp(a->name, b->name);
}

dg_uses dg_find_uses(dg_pool *pool, const char *source)
{
    void **state = dg_pool_adopt(pool, close_state);
    lua_State *lua = *state = luaL_newstate();
    const int status = lua ? luaL_loadbufferx(lua, source, strlen(source), "=", "t") : LUA_ERRMEM;
    if (status == LUA_ERRMEM)
        dg_pool_exhausted(pool);
    reader r = {.pool = pool};
    if (status != LUA_OK)
        return r.uses;
    lua_dump(lua, keep, &r, false);
    r.in = (dg_cursor){r.dump.items, r.dump.count, false};
    dg_take(&r.in, HEADER_SIZE);
    take_function(&r, NULL);
    DG_ASSERT(!r.in.failed && !r.in.left);
    dg_sort(r.uses.list.items, r.uses.list.count, sizeof(dg_use), by_line);
    return r.uses;
}
