#include "script/binding/linker.h"

#include "script/sandbox/prototypes.h"

#define MOST_SEARCHES 200

static void append(dg_pool *pool, dg_byte_list *list, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *DG_PUSH(pool, *list) = ((const unsigned char *)bytes)[i];
}

static dg_cursor cursor_over(dg_byte_list list)
{
    return (dg_cursor){list.items, list.count, false};
}

static dg_linked_file *find_named(const dg_linker *linker, const char *name)
{
    DG_EACH (dg_linked_file *, linked, linker->files)
        if (dg_same((*linked)->name, name))
            return *linked;
    return NULL;
}

/* One name may mean two files, from two folders. */
static dg_linked_file *add_file(dg_linker *linker, const char *name, const dg_file *file)
{
    dg_pool *pool = linker->reader->pool;
    DG_EACH (dg_linked_file *, linked, linker->files)
        if (dg_same((*linked)->file.identity, file->identity))
            return *linked;
    dg_linked_file *linked = DG_NEW(pool, dg_linked_file, 1);
    *linked = (dg_linked_file){dg_copy(pool, name), .file = *file};
    for (int number = 2; find_named(linker, linked->name); number++)
        linked->name = dg_format(pool, "%s#%d", name, number);
    return *DG_PUSH(pool, linker->files) = linked;
}

void dg_linker_begin(dg_linker *linker, dg_reader *reader, const dg_file *file, const char *source)
{
    *linker = (dg_linker){reader, .hash = dg_source_hash(source)};
    add_file(linker, DG_SCRIPT_CHUNK, file);
}

const char *dg_linked_path(const dg_linker *linker, const char *chunk)
{
    const dg_linked_file *linked = find_named(linker, chunk);
    return linked ? linked->file.path : NULL;
}

typedef struct dumping {
    dg_pool *pool;
    dg_byte_list *bytecode;
} dumping;

static int keep_bytes(lua_State *lua, const void *bytes, size_t size, void *context)
{
    (void)lua;
    const dumping *d = context;
    append(d->pool, d->bytecode, bytes, size);
    return 0;
}

/* The chunk on top of the stack. */
static void keep(const dg_linker *linker, lua_State *lua, dg_linked_file *linked)
{
    lua_dump(lua, keep_bytes, &(dumping){linker->reader->pool, &linked->bytecode}, false);
    linked->prototype = dg_keep_prototype(linker->reader->pool, lua);
}

/* As any file is found. Lua's own names all start from one folder, so the script's comes last. */
static const char *read_module(dg_linker *linker, const dg_linked_file *from, const char *name,
                               dg_file *file)
{
    dg_reader *reader = linker->reader;
    const dg_linked_file *script = linker->files.items[0];
    char *path = dg_format(reader->pool, "%s.lua", name);
    for (size_t i = 0; name[i]; i++)
        if (name[i] == '.')
            path[i] = '/';
    dg_errors *const errors = reader->errors;
    dg_errors_clear(reader->errors = &linker->failures);
    const bool found =
        dg_file_load(reader, path, (dg_where){from->file.path, 0}, file) ||
        (from != script && dg_file_load(reader, path, (dg_where){script->file.path, 0}, file));
    if (found)
        dg_errors_clear(reader->errors);
    const char *source = found ? dg_file_text(reader, file) : NULL;
    reader->errors = errors;
    return source;
}

/* A search that fails counts in the hash too, since the script may have caught the error. */
static dg_linked_file *search(dg_linker *linker, lua_State *lua, dg_linked_file *from,
                              const char *name)
{
    dg_file file;
    if (++linker->searches > MOST_SEARCHES)
        luaL_error(lua, "a script and its modules may require at most %d names", MOST_SEARCHES);
    linker->hash = dg_hash_bytes(linker->hash, name, strlen(name) + 1);
    const char *source = read_module(linker, from, name, &file);
    if (!source) {
        luaL_error(lua, "the module '%s': %s", name,
                   linker->failures.count ? linker->failures.items->message : "out of memory");
        return NULL;
    }
    const uint64_t hash = dg_little_endian(dg_source_hash(source));
    linker->hash = dg_hash_bytes(linker->hash, &hash, sizeof hash);
    dg_linked_file *module = add_file(linker, name, &file);
    if (module == from)
        luaL_error(lua, "the module '%s' is this file itself; rename it, to reach another", name);
    if (!module->prototype && module != linker->files.items[0]) {
        dg_compile_chunk(lua, source, module->name);
        keep(linker, lua, module);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, module);
    }
    append(linker->reader->pool, &from->links, name, strlen(name) + 1);
    append(linker->reader->pool, &from->links, module->name, strlen(module->name) + 1);
    return module;
}

void dg_link_module(dg_linker *linker, lua_State *lua, const char *from, const char *name)
{
    dg_linked_file *requirer = find_named(linker, from);
    const char *known = dg_follow_link(cursor_over(requirer->links), name);
    const dg_linked_file *module =
        known ? find_named(linker, known) : search(linker, lua, requirer, name);
    lua_pushstring(lua, module->name);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, module);
}

dg_code dg_linker_finish(dg_linker *linker, lua_State *lua, dg_prototypes *prototypes)
{
    dg_pool *pool = linker->reader->pool;
    dg_bytes bytes = {0};
    keep(linker, lua, linker->files.items[0]);
    DG_EACH (dg_linked_file *, each, linker->files)
        bytes.capacity += DG_CHUNK_OVERHEAD + strlen((*each)->name) + strlen((*each)->file.path) +
                          (*each)->links.count + (*each)->bytecode.count;
    bytes.data = DG_NEW(pool, unsigned char, bytes.capacity);
    DG_EACH (dg_linked_file *, each, linker->files) {
        const dg_linked_file *linked = *each;
        dg_put_chunk(&bytes,
                     &(dg_chunk){linked->name, linked->file.path, cursor_over(linked->links),
                                 .bytecode = cursor_over(linked->bytecode)});
        *DG_PUSH(pool, *prototypes) = linked->prototype;
    }
    return (dg_code){(char *)bytes.data, bytes.size, linker->hash};
}
