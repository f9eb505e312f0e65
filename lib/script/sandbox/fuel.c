/* The statements go into the text on its way to Lua's compiler, each on the line that it guards. */
#include "script/sandbox/fuel.h"

#include <lauxlib.h>

#define FUEL "dg_fuel"
#define REFUEL "dg_refuel"
#define SPEND " " FUEL " = " REFUEL "(" FUEL "); "
#define TAKE_ONE " do local _ = " FUEL " - 1 " FUEL " = _ if _ < 0 then" SPEND "end end "
#define OPENING "local " FUEL ", " REFUEL " return function(...)" TAKE_ONE "local _ENV = ...; "
#define CLOSING "\nend"

/* It only ever reads text that has compiled, so every string and comment ends. */
typedef struct scanner {
    const char *at;        /* NULL after the end */
    const char *insertion; /* to come before what is there */
    const char *prologue;  /* of the function whose parameters it is among */
} scanner;

/* The end of the [==[ text ]==] that begins at `at`, or NULL if none does. */
static const char *skip_long_bracket(const char *at)
{
    const size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[')
        return NULL;
    do
        at = strchr(at + 1, ']');
    while (strspn(at + 1, "=") != level || at[level + 1] != ']');
    return at + level + 2;
}

/* A word, a string, a comment, or else one character. */
static const char *skip_token(const char *at)
{
    const bool is_comment = dg_starts_with(at, "--");
    const char *end = skip_long_bracket(is_comment ? at + 2 : at);
    if (end || is_comment)
        return end ? end : at + strcspn(at, "\r\n");
    end = at + 1;
    if (*at == '"' || *at == '\'') {
        while (*end != *at)
            end += *end == '\\' ? 2 : 1;
        return end + 1;
    }
    while (dg_is_word_character(*at) && dg_is_word_character(*end))
        end++;
    return end;
}

static bool is_word(const char *token, const char *word)
{
    return dg_starts_with(token, word) && !dg_is_word_character(token[strlen(word)]);
}

/* One instruction can pass on any number of values from `...`, so a function that has it spends all
 * its fuel at once. */
static void note_token(lua_State *lua, scanner *s, const char *token)
{
    if (is_word(token, FUEL) || is_word(token, REFUEL)) {
        luaL_error(lua, "the names " FUEL " and " REFUEL " are reserved");
    } else if (is_word(token, "function")) {
        s->prologue = TAKE_ONE;
    } else if (is_word(token, "do") || is_word(token, "repeat")) {
        s->insertion = TAKE_ONE;
    } else if (s->prologue && dg_starts_with(token, "...")) {
        s->prologue = SPEND;
    } else if (s->prologue && *token == ')') {
        s->insertion = s->prologue;
        s->prologue = NULL;
    }
}

/* A lua_Reader. */
static const char *read_piece(lua_State *lua, void *context, size_t *size)
{
    scanner *s = context;
    const char *piece = s->insertion ? s->insertion : s->at;
    if (s->insertion) {
        s->insertion = NULL;
        *size = strlen(piece);
    } else if (piece && *piece) {
        s->at = skip_token(piece);
        *size = (size_t)(s->at - piece);
        note_token(lua, s, piece);
        if (is_word(piece, "goto"))
            *size = strlen(piece = TAKE_ONE "goto");
    } else if (piece) {
        s->at = NULL;
        *size = strlen(piece = CLOSING);
    }
    return piece;
}

void dg_compile_with_fuel(lua_State *lua, const char *source, const char *chunk)
{
    char name[LUA_IDSIZE];
    dg_write(&(dg_writer){name, sizeof name, 0}, "=%s", chunk);
    if (luaL_loadbufferx(lua, source, strlen(source), name, "t") != LUA_OK)
        lua_error(lua);
    lua_pop(lua, 1);
    if (lua_load(lua, read_piece, &(scanner){source, OPENING, NULL}, name, "t") != LUA_OK)
        lua_error(lua);
    lua_call(lua, 0, 1);
}
