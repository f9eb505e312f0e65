#include "script/lint/spelling.h"

#include "script/lint/uses.h"
#include "script/sandbox/modules.h"

#define MAX_OFFERS 1000000 /* to all of a script's hints; further warnings go without */
#define SLIP 2             /* the most edits that a slip of the fingers makes */

static const char *const LIBRARIES[] = {[DG_GLOBALS] = "_G",
                                        [DG_MATH] = "math",
                                        [DG_STRING_MODULE] = "string",
                                        [DG_TABLE_MODULE] = "table",
                                        NULL};
static const char *const ROLES[] = {[DG_INPUT] = "inputs",
                                    [DG_PARAMETER] = "parameters",
                                    [DG_CONSTANT] = "constants",
                                    [DG_OUTPUT] = "outputs",
                                    NULL};

typedef struct speller {
    dg_reader *reader;
    const dg_program *program;
    dg_map read, set, members; /* globals, and the members that it writes, of any table */
    dg_words globals;          /* those that it both sets and reads */
    bool is_dynamic;
    const char *path; /* these three are of the chunk at hand */
    dg_words locals;
    dg_map judged;
    size_t offers;
} speller;

#define WARN(s, use, ...) \
    dg_report((s)->reader->errors, (dg_where){(s)->path, (use)->line}, __VA_ARGS__)

static void offer(speller *s, dg_hint *hint, const char *name)
{
    if (s->offers++ < MAX_OFFERS)
        dg_hint_offer(hint, name);
}

static void offer_variables(speller *s, dg_hint *hint)
{
    for (size_t i = 0; i < s->locals.count && s->offers < MAX_OFFERS; i++)
        offer(s, hint, s->locals.items[i]);
    for (size_t i = 0; i < s->globals.count && s->offers < MAX_OFFERS; i++)
        offer(s, hint, s->globals.items[i]);
}

/* True if the hint's word is one of the module's own. */
static bool offer_builtins(speller *s, dg_hint *hint, dg_module module)
{
    DG_EACH (dg_builtin, builtin, s->program->library->builtins) {
        if (builtin->module == module && dg_same(builtin->name, hint->word))
            return true;
        if (builtin->module == module)
            offer(s, hint, builtin->name);
    }
    return false;
}

static bool is_slip(const dg_hint *hint)
{
    return hint->nearest && hint->distance <= SLIP && strlen(hint->word) > SLIP;
}

static const char *advice(dg_hint *hint)
{
    return hint->nearest ? dg_hint_text(hint) : "";
}

static void check_read(speller *s, const dg_use *use)
{
    dg_hint hint = {.word = use->name};
    if (dg_map_get(&s->set, use->name) || offer_builtins(s, &hint, DG_GLOBALS))
        return;
    offer_variables(s, &hint);
    const dg_spec *field = dg_map_get(&s->program->names, use->name);
    const bool is_local = hint.nearest && dg_same(hint.nearest, use->name);
    WARN(s, use, "the global '%s' is read, and never set%s", use->name,
         is_local ? "; the local of that name is not in scope here"
         : field  ? dg_format(s->reader->pool, "; did you mean 'self.%s.%s'?", ROLES[field->role],
                              field->name)
                  : advice(&hint));
}

/* By itself it is harmless. Beside a name that is nearly the same, an update goes astray. */
static void check_write(speller *s, const dg_use *use)
{
    dg_hint hint = {.word = use->name};
    if (!use->in_function || dg_map_get(&s->read, use->name) ||
        dg_word_index(dg_callback_names, use->name) >= 0)
        return;
    const dg_spec *field = dg_map_get(&s->program->names, use->name);
    offer_variables(s, &hint);
    if (field && field->role == DG_OUTPUT)
        WARN(s, use, "the global '%s' is set, and never read; did you mean 'self.outputs.%s'?",
             use->name, use->name);
    else if (is_slip(&hint))
        WARN(s, use, "the global '%s' is set, and never read%s", use->name,
             dg_same(hint.nearest, use->name) ? "; the local of that name is not in scope here"
                                              : advice(&hint));
}

static void check_library_member(speller *s, const dg_use *use, dg_module module)
{
    dg_hint hint = {.word = use->name};
    if (!dg_map_get(&s->members, use->name) && !dg_map_get(&s->set, use->owner) &&
        !offer_builtins(s, &hint, module))
        WARN(s, use, "there is no %s.%s%s", use->owner, use->name, advice(&hint));
}

/* It would fail only once that line ran. A table of the script's own may be called `inputs` too,
 * so the name must be a field's, or nearly. */
static void check_field(speller *s, const dg_use *use, dg_role role)
{
    const dg_spec *field = dg_map_get(&s->program->names, use->name);
    dg_hint hint = {.word = use->name};
    if (dg_map_get(&s->members, use->owner) || (field && field->role == role))
        return;
    DG_EACH (dg_spec, other, s->program->fields)
        if (other->role == role)
            offer(s, &hint, other->name);
    if (field)
        WARN(s, use, "'%s' is in self.%s, not self.%s", use->name, ROLES[field->role], use->owner);
    else if (is_slip(&hint))
        WARN(s, use, "no %s '%s' is declared%s", dg_role_names[role], use->name, advice(&hint));
}

static void check(speller *s, const dg_use *use)
{
    const int module = use->of_global ? dg_word_index(LIBRARIES, use->owner) : -1;
    const int role = use->owner && !use->of_global ? dg_word_index(ROLES, use->owner) : -1;
    if (!use->owner && !s->is_dynamic)
        (use->is_write ? check_write : check_read)(s, use);
    else if (module > DG_GLOBALS)
        check_library_member(s, use, (dg_module)module);
    else if (role >= 0 && role != DG_CONSTANT)
        check_field(s, use, (dg_role)role);
}

static void index_uses(speller *s, const dg_uses *uses)
{
    dg_pool *pool = s->reader->pool;
    s->is_dynamic |= uses->is_dynamic;
    DG_EACH (dg_use, use, uses->list) {
        dg_map *own = use->owner ? &s->members : use->is_write ? &s->set : &s->read;
        const dg_map *other = use->is_write ? &s->read : &s->set;
        if (!use->owner && !dg_map_get(own, use->name) && dg_map_get(other, use->name))
            *DG_PUSH(pool, s->globals) = use->name;
        if (!use->owner || use->is_write)
            dg_map_put(pool, own, use->name, use);
    }
}

static void lint_chunk(speller *s, const char *path, const dg_uses *uses)
{
    dg_pool *pool = s->reader->pool;
    s->path = path;
    s->locals = uses->locals;
    s->judged = (dg_map){0};
    DG_EACH (dg_use, use, uses->list) {
        const char *key = dg_format(pool, "%d%s%s.%s", use->is_write, use->owner ? "." : "",
                                    use->owner ? use->owner : "", use->name);
        if (!dg_map_get(&s->judged, key))
            check(s, use);
        dg_map_put(pool, &s->judged, key, use);
    }
}

void dg_lint_program(dg_reader *reader, const dg_program *program)
{
    speller s = {reader, .program = program};
    dg_uses *uses = DG_NEW(reader->pool, dg_uses, program->prototypes.count);
    DG_EACH_CHUNK (chunk, &program->code) {
        dg_file file;
        const char *source = dg_file_load(reader, chunk.path, DG_NOWHERE, &file)
                                 ? dg_file_text(reader, &file)
                                 : NULL;
        if (!source)
            return;
        uses[chunk.index] = dg_find_uses(reader->pool, source);
        index_uses(&s, &uses[chunk.index]);
    }
    DG_EACH_CHUNK (chunk, &program->code)
        lint_chunk(&s, chunk.path, &uses[chunk.index]);
}
