/* The names come from the lists that the bindings themselves go by. Only their types and
 * descriptions are here, and a name that lacks those is written as `unknown`. */
#include "script/lint/annotations.h"

#include "script/binding/access.h"
#include "script/sandbox/vectors.h"

#define DECLARATION "fun(name: string, options?: dg.Options)"
#define FROM_THREE "fun(x?: number|dg.Triple, y?: number, z?: number): "
#define CALLBACK "fun(self: dg.Self)"

/* Each key is its class, a dot and its name; or that of a global. */
static const struct note {
    const char *key, *type, *doc;
} NOTES[] = {
    {"input", DECLARATION, "Declares a field that may change in each step."},
    {"parameter", DECLARATION, "Declares a field that may be retuned."},
    {"output", DECLARATION, "Declares a field that the script writes."},
    {"require", "fun(name: string): any",
     "Runs a module, once for each instance. For a top level."},
    {"clamp", "fun(x: number, low: number, high: number): number", "x, within two limits."},
    {"vector", FROM_THREE "dg.Vector", "A new vector, or a copy of one."},
    {"translation", FROM_THREE "dg.Transform", "A move, in metres."},
    {"rotation", "fun(roll?: number|dg.Triple, pitch?: number, yaw?: number): dg.Transform",
     "A turn, in radians."},
    {"on_simulation_start", CALLBACK, "Runs first."},
    {"paused_update", CALLBACK, "Runs at the start, and whenever a parameter has a new value."},
    {"pre_step", CALLBACK, "Runs before the mechanics of a step."},
    {"post_step", CALLBACK, "Runs after the mechanics of a step."},
    {"on_simulation_stop", CALLBACK, "Runs last."},
    {"Self.inputs", "table<string, any>", "As declared by input()"},
    {"Self.parameters", "table<string, any>", "As declared by parameter()"},
    {"Self.outputs", "table<string, any>", "They hold until they are written again"},
    {"Self.state", "table", "For the script's own use"},
    {"Self.time", "number", "At the step's start, or in post_step at its end, s"},
    {"Self.dt", "number", "The step's length, or a longer dg_period, s"},
    {"Options.type", "dg.Type?", "By default, real"},
    {"Options.unit", "string?", "That the script works in"},
    {"Options.default", "any", "A value, or text such as \"30 deg\""},
    {"Options.min", "(number|string)?", "An output saturates here"},
    {"Options.max", "(number|string)?", "An output saturates here"},
    {"Options.doc", "string?", "One line of description"},
    {"Options.label", "string?", "Its name for people"},
    {"Options.array", "boolean?", "One element for each match of its wire's pattern"},
    {"Options.choices", "string[]?", "Of an enum"},
    {"Vector.x", "number", "Forward"},
    {"Vector.y", "number", "Left"},
    {"Vector.z", "number", "Up"},
    {"Vector.dot", "fun(self: dg.Vector, v: dg.Triple): number", "The scalar product"},
    {"Vector.cross", "fun(self: dg.Vector, v: dg.Triple): dg.Vector", "The vector product"},
    {"Vector.length", "fun(self: dg.Vector): number", "Its magnitude"},
    {"Vector.normalized", "fun(self: dg.Vector): dg.Vector", "Its direction"},
    {"Vector.__add", "add(dg.Triple): dg.Vector", NULL},
    {"Vector.__sub", "sub(dg.Triple): dg.Vector", NULL},
    {"Vector.__unm", "unm: dg.Vector", NULL},
    {"Vector.__mul", "mul(number): dg.Vector", NULL},
    {"Vector.__div", "div(number): dg.Vector", NULL},
    {"Transform.x", "number", "Forward, m"},
    {"Transform.y", "number", "Left, m"},
    {"Transform.z", "number", "Up, m"},
    {"Transform.roll", "number", "About x, rad"},
    {"Transform.pitch", "number", "About y, rad"},
    {"Transform.yaw", "number", "About z, rad"},
    {"Transform.position", "dg.Vector", "Its origin"},
    {"Transform.inverse", "fun(self: dg.Transform): dg.Transform", "What undoes it"},
    {"Transform.rotate", "fun(self: dg.Transform, v: dg.Triple): dg.Vector", "Turns a direction"},
    {"Transform.__mul", "mul(dg.Transform): dg.Transform", NULL},
    {"Transform.__mul", "mul(dg.Vector): dg.Vector", NULL}};

/* The basic functions and the libraries of Lua 5.4, which the server knows. */
static const char *const STANDARD[] = {
    "_VERSION",     "assert",  "collectgarbage", "coroutine",    "debug",    "dofile",   "error",
    "getmetatable", "io",      "ipairs",         "load",         "loadfile", "math",     "next",
    "os",           "package", "pairs",          "pcall",        "print",    "rawequal", "rawget",
    "rawlen",       "rawset",  "select",         "setmetatable", "string",   "table",    "tonumber",
    "tostring",     "type",    "utf8",           "warn",         "xpcall",   NULL};

static const struct note *note_on(const char *key)
{
    static const struct note missing = {NULL, "unknown", ""};
    for (size_t i = 0; i < DG_COUNT(NOTES); i++)
        if (dg_same(NOTES[i].key, key))
            return &NOTES[i];
    return &missing;
}

static void write_class(dg_pool *pool, dg_writer *writer, const char *name,
                        const char *const *members, const dg_class *its_class)
{
    dg_write(writer, "\n---@class (exact) dg.%s\n", name);
    for (; *members; members++) {
        const struct note *note = note_on(dg_format(pool, "%s.%s", name, *members));
        dg_write(writer, "---@field %s %s %s\n", *members, note->type, note->doc);
    }
    for (const luaL_Reg *each = its_class ? its_class->methods : NULL; each && each->name; each++) {
        const char *key = dg_format(pool, "%s.%s", name, each->name);
        for (size_t i = 0; i < DG_COUNT(NOTES); i++)
            if (dg_same(NOTES[i].key, key))
                dg_write(writer, "---@operator %s\n", NOTES[i].type);
    }
}

static void write_global(dg_writer *writer, const char *name)
{
    dg_write(writer, "\n---%s\n---@type %s\n%s = nil\n", note_on(name)->doc, note_on(name)->type,
             name);
}

static bool has_global(const dg_library *library, const char *name)
{
    DG_EACH (dg_builtin, builtin, library->builtins)
        if (builtin->module == DG_GLOBALS && dg_same(builtin->name, name))
            return true;
    return false;
}

void dg_write_annotations(dg_pool *pool, dg_writer *writer)
{
    const dg_library *library = dg_library_new(pool);
    dg_write(writer,
             "---@meta _\n-- What drivegraph gives its scripts, for lua-language-server.\n\n"
             "---@alias dg.Triple dg.Vector|number[]|{ x: number, y: number, z: number }\n"
             "\n---@alias dg.Type\n");
    for (int type = 0; dg_type_names[type]; type++)
        if (!dg_is_port_type((dg_type)type))
            dg_write(writer, "---| \"%s\"\n", dg_type_names[type]);
    write_class(pool, writer, "Options", dg_option_names, NULL);
    write_class(pool, writer, "Self", dg_self_members, NULL);
    write_class(pool, writer, "Vector", dg_vector_members, &dg_vector_class);
    write_class(pool, writer, "Transform", dg_transform_members, &dg_transform_class);
    DG_EACH (dg_builtin, builtin, library->builtins)
        if (builtin->module == DG_GLOBALS && dg_word_index(STANDARD, builtin->name) < 0)
            write_global(writer, builtin->name);
    for (const char *const *name = dg_callback_names; *name; name++)
        write_global(writer, *name);
    for (const char *const *name = STANDARD; *name; name++)
        if (!has_global(library, *name))
            dg_write(writer, "\n---Scripts cannot use this.\n---@deprecated\n%s = nil\n", *name);
}
