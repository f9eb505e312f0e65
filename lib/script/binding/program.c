/* Compiles a script, and runs its top level once to learn its fields and callbacks. */
#include "script/binding/program.h"

#include "fields/value.h"
#include "script/binding/linker.h"
#include "script/sandbox/trace.h"
#include "script/sandbox/vectors.h"

#define MAX_FIELDS 1000
#define USUAL_MEMORY ((size_t)64 << 10)

enum {
    NAME = 1,
    OPTIONS
}; /* the arguments of a declaration */

const char *const dg_callback_names[] = {"on_simulation_start", "paused_update",      "pre_step",
                                         "post_step",           "on_simulation_stop", NULL};
const char *const dg_option_names[] = {"type", "unit",  "default", "min",     "max",
                                       "doc",  "label", "array",   "choices", NULL};

typedef struct loader {
    dg_reader *reader;
    dg_program *program;
    const char *source;
    char *abridged; /* a copy for vehicles, which need no declarations */
    dg_linker linker;
    dg_heap heap;
    dg_sandbox sandbox;
    dg_caller caller;
    dg_where where; /* of the declaration being read */
} loader;

#define REFUSE(l, spec, format, ...) \
    DG_FAIL((l)->reader->errors, (l)->where, "%s: " format, (spec)->name, __VA_ARGS__)

/* Spells the value on top of the stack as a graph file would. False if it has no such spelling. */
static bool spell(lua_State *lua, dg_writer *writer, int depth)
{
    dg_pose pose;
    const int type = lua_type(lua, -1);
    if (type == LUA_TNUMBER) {
        dg_write(writer, "%s", dg_exact(lua_tonumber(lua, -1)).text);
    } else if (type == LUA_TSTRING) {
        dg_count_work(lua, (double)lua_rawlen(lua, -1) / 16);
        dg_write(writer, "%s", lua_tostring(lua, -1));
    } else if (type == LUA_TBOOLEAN) {
        dg_write(writer, "%s", lua_toboolean(lua, -1) ? "true" : "false");
    } else if (type == LUA_TUSERDATA && dg_to_transform(lua, -1, &pose)) {
        const dg_field transform = {.info.type = DG_TRANSFORM};
        double numbers[7];
        memcpy(numbers, &pose, sizeof numbers);
        dg_value_write(writer, &transform, (dg_value){numbers, 7});
    } else if (type != LUA_TTABLE || depth == 2) {
        return false;
    }
    const lua_Integer count = type == LUA_TTABLE ? (lua_Integer)lua_rawlen(lua, -1) : 0;
    bool spelt = true;
    for (lua_Integer i = 1; i <= count && spelt; i++) {
        const bool is_row = lua_rawgeti(lua, -1, i) == LUA_TTABLE;
        dg_count_work(lua, 100);
        dg_write(writer, "%s", i == 1 ? "" : is_row ? "; " : " ");
        spelt = spell(lua, writer, depth + 1);
        lua_pop(lua, 1);
    }
    return spelt;
}

/* An option as text; NULL if it is absent. */
static const char *option(loader *l, const dg_spec *spec, const char *name)
{
    lua_State *lua = l->sandbox.lua;
    dg_writer writer = {0};
    lua_pushstring(lua, name);
    if (lua_rawget(lua, OPTIONS) != LUA_TNIL && spell(lua, &writer, 0)) {
        dg_count_work(lua, (double)writer.length);
        writer =
            (dg_writer){DG_NEW(l->reader->pool, char, writer.length + 1), writer.length + 1, 0};
        spell(lua, &writer, 0);
    } else if (!lua_isnil(lua, -1)) {
        (void)REFUSE(l, spec, "its %s cannot be this %s", name, luaL_typename(lua, -1));
    }
    lua_pop(lua, 1);
    return writer.text;
}

static void check_option_names(loader *l, const dg_spec *spec)
{
    lua_State *lua = l->sandbox.lua;
    for (lua_pushnil(lua); lua_next(lua, OPTIONS); lua_pop(lua, 1)) {
        dg_hint hint = {.word = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "[1]"};
        if (dg_word_index(dg_option_names, hint.word) >= 0)
            continue;
        dg_count_work(lua, 1000 + (double)(strlen(hint.word) + strlen(spec->name)));
        dg_hint_offer_all(&hint, dg_option_names);
        (void)REFUSE(l, spec, "there is no option '%s'%s", hint.word, dg_hint_text(&hint));
    }
}

static bool read_name(loader *l, dg_spec *spec)
{
    spec->name = dg_copy(l->reader->pool, luaL_checkstring(l->sandbox.lua, NAME));
    if (!dg_is_name(spec->name) || dg_is_reserved(spec->name))
        return REFUSE(l, spec, "%s",
                      dg_is_name(spec->name) ? "this name is reserved" : DG_NAME_RULE);
    DG_EACH (dg_spec, other, l->program->fields)
        if (dg_same(other->name, spec->name))
            return REFUSE(l, spec, "already declared, as %s", dg_role_names[other->role]);
    return true;
}

static bool read_type(loader *l, dg_spec *spec)
{
    const char *type = option(l, spec, "type"), *choices = option(l, spec, "choices");
    const int index = dg_word_index(dg_type_names, type ? type : choices ? "enum" : "real");
    if (index < 0 || dg_is_port_type((dg_type)index)) {
        dg_hint hint = {.word = type};
        for (int i = 0; dg_type_names[i]; i++)
            if (!dg_is_port_type((dg_type)i))
                dg_hint_offer(&hint, dg_type_names[i]);
        return REFUSE(l, spec, "'%s' is not a type of value%s", type, dg_hint_text(&hint));
    }
    spec->type = (dg_type)index;
    dg_words words = dg_split(l->reader->pool, choices ? choices : "", DG_SPACE);
    if ((spec->type == DG_ENUM) != (words.count > 0))
        return REFUSE(l, spec, "%s", "an enum, and nothing else, has choices = { \"a\", \"b\" }");
    if (words.count) {
        *DG_PUSH(l->reader->pool, words) = NULL;
        spec->choices = words.items;
    }
    const char *array = option(l, spec, "array");
    if (array && !dg_bool_parse(array, &spec->array))
        return REFUSE(l, spec, "array is '%s'; expected true or false", array);
    return !spec->array || !dg_is_indirect(spec->type) ||
           REFUSE(l, spec, "a %s cannot be an array", dg_type_names[spec->type]);
}

static bool has_magnitude(dg_type type)
{
    return type != DG_BOOL && type != DG_ENUM && type != DG_STRING && type != DG_TRANSFORM;
}

static bool read_unit(loader *l, dg_spec *spec)
{
    dg_unit units[3];
    dg_hint hint;
    spec->unit = option(l, spec, "unit");
    if (!spec->unit || (spec->type == DG_TRANSFORM && dg_same(spec->unit, "m")))
        return true;
    if (!has_magnitude(spec->type))
        return REFUSE(l, spec, "a field of type %s takes no unit", dg_type_names[spec->type]);
    return dg_units_parse(l->reader->pool, spec->unit, spec->type, units, &hint) ||
           REFUSE(l, spec, "'%s' is not a known unit%s", spec->unit, dg_hint_text(&hint));
}

static bool read_limit(loader *l, dg_spec *spec, const char *name, unsigned flag, double *limit)
{
    const char *text = option(l, spec, name), *unit = spec->unit ? spec->unit : "";
    if (!text)
        return true;
    if (!has_magnitude(spec->type))
        return REFUSE(l, spec, "a field of type %s has no %s", dg_type_names[spec->type], name);
    spec->range.flags |= flag;
    return dg_quantity_parse(l->reader, spec->name, dg_unit_of_values(unit), text, l->where,
                             limit) &&
           (spec->type != DG_INTEGER || *limit == floor(*limit) ||
            REFUSE(l, spec, "its %s is %s; expected a whole number", name, text));
}

/* Without a default, a field starts as near zero as its range allows. */
static bool read_default(loader *l, dg_spec *spec)
{
    dg_group group = {.info.path = ""};
    dg_field *field = dg_field_add(l->reader->pool, &group, spec);
    if (field->info.min > field->info.max)
        return REFUSE(l, spec, "its min, %g, is above its max", field->info.min);
    const double least = dg_clamp(0, field->info.min, field->info.max);
    spec->initial = option(l, spec, "default");
    if (!spec->initial && least != 0 && spec->type != DG_LIST) {
        const dg_digits n = dg_exact(least);
        spec->initial = spec->type == DG_VECTOR
                            ? dg_format(l->reader->pool, "%s %s %s", n.text, n.text, n.text)
                            : dg_format(l->reader->pool, "%s%s",
                                        spec->type == DG_MAP     ? "0; 0 "
                                        : spec->type == DG_TABLE ? "0 "
                                                                 : "",
                                        n.text);
    }
    dg_value value;
    field->info.path = dg_format(l->reader->pool, "the default of %s", spec->name);
    return !spec->initial || dg_value_parse(l->reader, field, spec->initial, l->where, &value);
}

/* The closing bracket of arguments that are all literals, or else NULL. */
static char *end_of_literals(char *at)
{
    for (char quote = 0; *at && *at != '\\' && (quote || *at != ')'); at++) {
        const size_t word = dg_is_letter(*at) ? strspn(at, "abcdefghijklmnopqrstuvwxyz") : 0;
        const char *after = at + word + strspn(at + word, " ");
        if (quote || *at == '"' || *at == '\'')
            quote = (char)(!quote ? *at : *at == quote ? 0 : quote);
        else if (word && ((after[0] == '=' && after[1] != '=') ||
                          (word == 4 && dg_starts_with(at, "true"))))
            at += word - 1;
        else if (!strchr(" \t\r\n{},=.0123456789-", *at) || dg_starts_with(at, "--"))
            return NULL;
    }
    return *at == ')' ? at : NULL;
}

/* The strings and tables of declarations would add a fifth to a vehicle's Lua, if only while it
 * starts. So one that begins its line, as `input("name"`, has its arguments blanked. */
static void abridge(const loader *l, const dg_spec *spec)
{
    char *line = l->where.file == l->program->path ? l->abridged : NULL;
    for (int number = 1; line && number < l->where.line; number++)
        line = (line = strchr(line, '\n')) ? line + 1 : NULL;
    const char *start =
        dg_format(l->reader->pool, "%s(\"%s\"", dg_role_names[spec->role], spec->name);
    char *at = line && dg_starts_with(line, start) ? strchr(line, '"') : NULL;
    for (const char *end = at ? end_of_literals(at) : NULL; end && at < end; at++)
        if (*at != '\n' && *at != '\r')
            *at = ' ';
}

static void declare(dg_sandbox *sandbox, dg_role role)
{
    loader *l = sandbox->owner;
    lua_State *lua = sandbox->lua;
    if (l->program->fields.count == MAX_FIELDS)
        luaL_error(lua, "a script may declare at most %d fields", MAX_FIELDS);
    luaL_checkstring(lua, NAME);
    dg_count_work(lua, 1000 + 16 * (double)lua_rawlen(lua, NAME));
    if (lua_gettop(lua) == NAME)
        lua_newtable(lua);
    luaL_checktype(lua, OPTIONS, LUA_TTABLE);
    l->where = dg_current_place(lua);

    dg_spec spec = {.role = role};
    if (!read_name(l, &spec))
        return;
    abridge(l, &spec);
    check_option_names(l, &spec);
    spec.doc = option(l, &spec, "doc");
    spec.label = option(l, &spec, "label");
    if (read_type(l, &spec) && read_unit(l, &spec) &&
        read_limit(l, &spec, "min", DG_HAS_MIN, &spec.range.min) &&
        read_limit(l, &spec, "max", DG_HAS_MAX, &spec.range.max) && read_default(l, &spec))
        *DG_PUSH(l->reader->pool, l->program->fields) = spec;
}

static void push_module(dg_sandbox *sandbox, const char *from, const char *name)
{
    dg_link_module(&((loader *)sandbox->owner)->linker, sandbox->lua, from, name);
}

static const char *path_of(const dg_sandbox *sandbox, const char *chunk)
{
    return dg_linked_path(&((const loader *)sandbox->owner)->linker, chunk);
}

/* A misspelt callback would never run. The global's name and value are on top of the stack. */
static void check_global(loader *l, const char *name)
{
    lua_State *lua = l->sandbox.lua;
    const int callback = dg_word_index(dg_callback_names, name);
    dg_hint hint = {.word = name};
    dg_hint_offer_all(&hint, dg_callback_names);
    const dg_where where = dg_place_defined(lua);
    if (callback >= 0 && !lua_isfunction(lua, -1))
        dg_report(l->reader->errors, where, "%s is a %s; expected a function", name,
                  luaL_typename(lua, -1));
    else if (callback >= 0)
        l->program->has[callback] = true;
    else if (lua_isfunction(lua, -1) && hint.nearest && hint.distance <= 1)
        dg_report(l->reader->errors, where, "'%s' is not a callback%s If not, make it local", name,
                  dg_hint_text(&hint));
}

static int run_top_level(lua_State *lua)
{
    loader *l = dg_sandbox_of(lua)->owner;
    l->abridged = dg_copy(l->reader->pool, l->source);
    dg_compile_chunk(lua, l->source, DG_SCRIPT_CHUNK);
    dg_run_chunk(lua);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            check_global(l, lua_tostring(lua, -2));
    dg_compile_chunk(lua, l->abridged, DG_SCRIPT_CHUNK);
    l->program->code = dg_linker_finish(&l->linker, lua, &l->program->prototypes);
    return 0;
}

static void load(void *context)
{
    static const dg_binder binder = {declare, push_module, path_of};
    loader *l = context;
    l->sandbox.owner = l;
    l->sandbox.binder = &binder;
    l->sandbox.at_top_level = true;
    lua_pushcfunction(l->sandbox.lua, run_top_level);
    dg_sandbox_call(&l->sandbox, &l->caller, 0, 0, "loading", l->reader->errors);
}

const dg_program *dg_program_load(dg_reader *reader, const dg_file *file,
                                  const dg_script_options *options)
{
    loader l = {.reader = reader,
                .program = DG_NEW(reader->pool, dg_program, 1),
                .source = dg_file_text(reader, file),
                .caller = {.file = file->path, .line = 1}};
    if (!l.source)
        return NULL;
    l.program->path = file->path;
    l.program->library = dg_library_new(reader->pool);
    dg_linker_begin(&l.linker, reader, file, l.source);
    dg_errors *const errors = reader->errors;
    const size_t raised = errors->raised;

    /* The state lives in the heap alone, so destroying that is all the cleaning up there is. */
    const dg_locale outer = dg_locale_enter();
    const bool had_memory = dg_heap_create(&l.heap, USUAL_MEMORY, options->memory) &&
                            dg_sandbox_open(&l.sandbox, &l.heap, options, l.program->library) &&
                            dg_pool_run(reader->pool, load, &l);
    dg_heap_destroy(&l.heap);
    dg_locale_leave(outer);
    dg_errors_clear(&l.linker.failures);
    reader->errors = errors; /* in case a search was cut short */
    if (!had_memory)
        dg_pool_exhausted(reader->pool);
    DG_EACH (dg_spec, spec, l.program->fields)
        dg_map_put(reader->pool, &l.program->names, spec->name, spec);
    return reader->errors->raised == raised ? l.program : NULL;
}
