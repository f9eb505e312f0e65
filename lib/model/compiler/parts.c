/* Makes a component from its element: finds its type or script, and its part files. */
#include "model/compiler/compiler.h"
#include "script/binding/period.h"

static const dg_component_type *find_type(dg_compiler *c, const dg_node *node)
{
    static const char *const others[] = {"script", "assembly", "connections", "interface", "folder",
                                         "set",    "remove",   "preset",      NULL};
    for (const dg_component_type *const *type = c->model->types; *type; type++)
        if (dg_same((*type)->name, node->tag))
            return *type;
    dg_hint hint = {.word = node->tag};
    for (const dg_component_type *const *type = c->model->types; *type; type++)
        dg_hint_offer(&hint, (*type)->name);
    dg_hint_offer_all(&hint, others);
    dg_report(c->errors, node->where, "there is no component type <%s>%s", node->tag,
              strchr(node->tag, '-') && !hint.nearest
                  ? "; a type with a hyphen is a host's own, which it must add to its context"
                  : dg_hint_text(&hint));
    return NULL;
}

static bool is_script(const dg_node *node)
{
    return dg_same(node->tag, "script");
}

static const dg_node *last_element(const dg_statement *statement)
{
    const size_t count = statement->part_files.count;
    return count ? statement->part_files.items[count - 1] : statement->node;
}

/* A part file may itself name one. A script's chain ends at a file that is not XML. */
static bool follow_part_files(dg_compiler *c, dg_statement *statement)
{
    for (;;) {
        const dg_node *node = last_element(statement);
        const dg_attribute *file = dg_attribute_of(node, "file");
        dg_check_childless(c, node);
        if (!file || (is_script(node) && !dg_has_extension(file->value, ".xml")))
            return true;
        const char *identity = NULL;
        const dg_node *root = dg_load_document(c, file, &identity);
        if (!root)
            return false;
        if (!dg_same(root->tag, node->tag))
            return DG_FAIL(c->errors, file->where, "'%s' holds a <%s>; expected a <%s>",
                           file->value, root->tag, node->tag);
        DG_EACH (const dg_node *, earlier, statement->part_files)
            if (*earlier == root)
                return DG_FAIL(c->errors, file->where, "'%s' would be based on itself",
                               file->value);
        if (statement->part_files.count == DG_MAX_NESTING)
            return DG_FAIL(c->errors, file->where, "part files are nested more than %d deep",
                           DG_MAX_NESTING);
        *DG_PUSH(c->pool, statement->part_files) = root;
    }
}

static const dg_program *find_program(dg_compiler *c, const dg_node *node)
{
    static const dg_program faulty;
    const dg_attribute *name = dg_require(c, node, "file");
    dg_file file;
    if (!name || !dg_file_load(&c->reader, name->value, name->where, &file))
        return NULL;
    const dg_program *program = dg_map_get(&c->programs, file.identity);
    if (!program) {
        program = dg_program_load(&c->reader, &file, c->model->script_options);
        dg_map_put(c->pool, &c->programs, file.identity, (void *)(program ? program : &faulty));
    }
    return program == &faulty ? NULL : program;
}

static const char *inherited(const dg_statement *statement, const char *name, const char *otherwise)
{
    const char *text = dg_text_of(statement->node, name);
    for (size_t i = 0; !text && i < statement->part_files.count; i++)
        text = dg_text_of(statement->part_files.items[i], name);
    return text ? text : otherwise;
}

void dg_make_component(dg_compiler *c, dg_statement *statement, dg_pose placement)
{
    const dg_node *node = statement->node;
    dg_member *member = statement->member;
    dg_part *part = DG_NEW(c->pool, dg_part, 1);
    part->placement = placement;
    part->type = is_script(node) ? NULL : find_type(c, node);
    const bool followed = (part->type || is_script(node)) && follow_part_files(c, statement);
    if (followed && is_script(node))
        part->program = find_program(c, last_element(statement));
    if (!member)
        return;
    member->broken = !part->type && !part->program;
    if (member->broken)
        return;

    statement->resolved = followed;
    statement->part = part;
    member->group = &part->group;
    part->group.model = c->model;
    part->group.info =
        (dg_group_info){.path = dg_format(c->pool, "%s%s", statement->scope->prefix, member->name),
                        .type = node->tag,
                        .label = inherited(statement, "label", member->name),
                        .doc = inherited(statement, "doc", ""),
                        .file = node->where.file,
                        .line = node->where.line};
    if (part->type)
        dg_describe_type(c->pool, part->type, &part->group);
    else
        DG_EACH (dg_spec, spec, part->program->fields)
            dg_field_add(c->pool, &part->group, spec);
    if (part->program && inherited(statement, dg_period_spec.name, NULL))
        dg_field_add(c->pool, &part->group, &dg_period_spec);
    DG_EACH (dg_field *, field, part->group.fields)
        dg_seal_field(*field, member->seal);
}
