/* Follows assemblies and `extends`, and sorts every element into scopes and statements. */
#include "model/compiler/compiler.h"
#include "model/preset.h"

typedef struct context {
    dg_sheet *sheet;
    dg_pose placement;
} context;

static bool expand_graph(dg_compiler *c, dg_scope *scope, const dg_attribute *naming,
                         dg_pose placement);

static dg_statement *add_statement(dg_compiler *c, dg_statements *list, const context *at,
                                   const dg_node *node)
{
    dg_statement *statement = DG_NEW(c->pool, dg_statement, 1);
    *statement = (dg_statement){
        .node = node, .sheet = at->sheet, .scope = at->sheet->scope, .order = list->count};
    *DG_PUSH(c->pool, *list) = statement;
    return statement;
}

/* False once the graph has outgrown either limit. */
static bool has_room(dg_compiler *c, const dg_node *node)
{
    const bool crowded = c->member_count > DG_MAX_MEMBERS;
    if (!c->too_large && (crowded || c->element_count > DG_MAX_ELEMENTS)) {
        dg_report(c->errors, node->where, "the graph expands to more than %d %s",
                  crowded ? DG_MAX_MEMBERS : DG_MAX_ELEMENTS,
                  crowded ? "components, assemblies and interfaces" : "elements");
        c->too_large = true;
    }
    return !c->too_large;
}

static size_t count_elements(const dg_node *node)
{
    size_t count = 1;
    DG_EACH (dg_node *, child, node->children)
        count += count_elements(*child);
    return count;
}

/* A member that takes the name of a removed one takes its place in older graphs too. */
static dg_member *add_member(dg_compiler *c, const context *at, const dg_node *node)
{
    dg_scope *scope = at->sheet->scope;
    const char *name = dg_require_name(c, node);
    c->member_count++;
    if (!name || !has_room(c, node))
        return NULL;
    const dg_member *earlier = dg_map_get(&scope->by_name, name);
    if (earlier && !earlier->removed_by) {
        dg_report(c->errors, node->where, "the name '%s' is taken, at %s:%d%s", name,
                  earlier->where.file, earlier->where.line,
                  earlier->where.file == node->where.file
                      ? ""
                      : "; change it with <set>, or <remove> it");
        return NULL;
    }
    dg_member *member = DG_NEW(c->pool, dg_member, 1);
    *member = (dg_member){.name = name,
                          .where = node->where,
                          .seal = at->sheet->seal,
                          .visible_from = earlier ? earlier->visible_from : at->sheet,
                          .altered_by = earlier ? at->sheet : NULL};
    dg_map_put(c->pool, &scope->by_name, name, member);
    *DG_PUSH(c->pool, scope->members) = member;
    return member;
}

/* Names or paths from this graph; after a slash, from the outermost. */
static dg_words read_former_paths(dg_compiler *c, const dg_scope *scope, const dg_node *node,
                                  const char *name)
{
    const dg_attribute *attribute = dg_attribute_of(node, name);
    if (!attribute)
        return (dg_words){0};
    dg_words paths = dg_split(c->pool, attribute->value, DG_SPACE ",");
    DG_EACH (const char *, path, paths) {
        const bool outermost = **path == '/';
        const dg_words names = dg_split(c->pool, *path + outermost, ".");
        bool valid = names.count > 0;
        DG_EACH (const char *, each, names)
            valid &= dg_is_name(*each);
        if (!valid)
            dg_report(c->errors, attribute->where,
                      "%s: '%s' is not a name or a path; " DG_NAME_RULE, name, *path);
        *path = dg_format(c->pool, "%s%s", outermost ? "" : scope->prefix, *path + outermost);
    }
    return paths;
}

static void note_renamings(dg_compiler *c, const context *at, const dg_node *node, const char *name)
{
    const dg_scope *scope = at->sheet->scope;
    const dg_words paths = read_former_paths(c, scope, node, "was");
    DG_EACH (const char *, former, paths)
        *DG_PUSH(c->pool, c->model->renamings) =
            (dg_renaming){dg_format(c->pool, "%s%s", scope->prefix, name), *former};
}

static bool check_set(dg_compiler *c, const dg_node *node)
{
    if (!dg_same(node->tag, "set")) {
        dg_refuse_element(c, node, "set");
        return false;
    }
    dg_check_attributes(c, node, "field value");
    dg_check_childless(c, node);
    const bool has_field = dg_require(c, node, "field"), has_value = dg_require(c, node, "value");
    return has_field && has_value;
}

static void expand_set(dg_compiler *c, const context *at, const dg_node *node,
                       const dg_scope *scope)
{
    dg_statement *statement = add_statement(c, &c->sets, at, node);
    statement->scope = scope;
    statement->dropped = !check_set(c, node);
}

static void expand_preset(dg_compiler *c, const context *at, const dg_node *node)
{
    dg_check_attributes(c, node, "name");
    const char *name = dg_require_name(c, node);
    if (name && dg_same(name, DG_NO_PRESET))
        dg_report(c->errors, node->where, "'%s' chooses no preset, so it cannot name one", name);
    DG_EACH (dg_node *, child, node->children)
        check_set(c, *child);
    if (name)
        add_statement(c, &c->presets, at, node);
}

static void expand_choice(dg_compiler *c, const context *at, const dg_node *node,
                          const dg_scope *scope)
{
    if (dg_text_of(node, DG_PRESET))
        add_statement(c, &c->choices, at, node)->scope = scope;
}

static dg_pose read_placement(dg_compiler *c, const dg_node *node)
{
    const dg_attribute *transform = dg_attribute_of(node, "transform");
    dg_pose pose = DG_IDENTITY;
    if (!transform)
        return pose;
    dg_group group = {.info.path = dg_text_of(node, "name")};
    const dg_field *field =
        dg_field_add(c->pool, &group, &(dg_spec){.name = "transform", .type = DG_TRANSFORM});
    dg_value value;
    if (dg_value_parse(&c->reader, field, transform->value, transform->where, &value))
        memcpy(&pose, value.numbers, sizeof pose);
    return pose;
}

static void expand_assembly(dg_compiler *c, const context *at, const dg_node *node)
{
    dg_check_attributes(c, node, "name file transform preset was");
    const dg_attribute *file = dg_require(c, node, "file");
    dg_member *member = add_member(c, at, node);
    if (!member)
        return;
    add_statement(c, &c->assemblies, at, node)->member = member;
    note_renamings(c, at, node, member->name);
    member->inner = DG_NEW(c->pool, dg_scope, 1);
    member->inner->prefix = dg_format(c->pool, "%s%s.", at->sheet->scope->prefix, member->name);
    const dg_pose placement = dg_pose_times(at->placement, read_placement(c, node));
    member->broken = !file || !expand_graph(c, member->inner, file, placement);
    if (member->broken)
        return;
    expand_choice(c, at, node, member->inner);
    DG_EACH (dg_node *, child, node->children)
        expand_set(c, at, *child, member->inner);
}

static void expand_connections(dg_compiler *c, const context *at, const dg_node *node)
{
    dg_check_attributes(c, node, "name");
    dg_require_name(c, node);
    DG_EACH (dg_node *, child, node->children) {
        if (!dg_same((*child)->tag, "connect")) {
            dg_refuse_element(c, *child, "connect");
            continue;
        }
        dg_check_attributes(c, *child, "from to combine delay replace");
        dg_check_childless(c, *child);
        const bool has_from = dg_require(c, *child, "from"), has_to = dg_require(c, *child, "to");
        add_statement(c, &c->connects, at, *child)->dropped = !has_from || !has_to;
    }
}

/* A graph that extends another adds to its interfaces by naming them again. */
static dg_member *open_interface(dg_compiler *c, const context *at, const dg_node *node)
{
    const char *name = dg_text_of(node, "name");
    dg_member *member = name ? dg_map_get(&at->sheet->scope->by_name, name) : NULL;
    if (member && member->is_interface && !member->removed_by &&
        member->where.file != node->where.file)
        return member;
    member = add_member(c, at, node);
    if (!member)
        return NULL;
    member->is_interface = true;
    member->group = DG_NEW(c->pool, dg_group, 1);
    member->group->model = c->model;
    member->group->info =
        (dg_group_info){dg_format(c->pool, "%s%s", at->sheet->scope->prefix, member->name),
                        "interface",
                        member->name,
                        "",
                        node->where.file,
                        node->where.line};
    return member;
}

static void expand_interface(dg_compiler *c, const context *at, const dg_node *node)
{
    dg_check_attributes(c, node, "name");
    dg_member *member = open_interface(c, at, node);
    if (!member)
        return;
    if (dg_text_of(node, "label"))
        member->group->info.label = dg_text_of(node, "label");
    if (dg_text_of(node, "doc"))
        member->group->info.doc = dg_text_of(node, "doc");
    DG_EACH (dg_node *, child, node->children)
        add_statement(c, &c->entries, at, *child)->member = member;
}

static void expand_component(dg_compiler *c, const context *at, const dg_node *node)
{
    static const char *const strays[][2] = {{"connect", "connections"}, {"input", "interface"},
                                            {"parameter", "interface"}, {"output", "interface"},
                                            {"port", "interface"},      {"expose", "interface"}};
    for (size_t i = 0; i < DG_COUNT(strays); i++)
        if (dg_same(node->tag, strays[i][0])) {
            dg_report(c->errors, node->where, "<%s> belongs inside <%s name=\"...\">", node->tag,
                      strays[i][1]);
            return;
        }
    dg_statement *statement = add_statement(c, &c->components, at, node);
    statement->member = add_member(c, at, node);
    dg_make_component(c, statement, at->placement);
    if (statement->part && !dg_group_find(&statement->part->group, "was"))
        note_renamings(c, at, node, statement->member->name);
}

static void expand_children(dg_compiler *c, const context *at, const dg_node *parent)
{
    DG_EACH (dg_node *, child, parent->children) {
        const dg_node *node = *child;
        dg_spend(c->pool, node->where, 1);
        if (c->too_large)
            return;
        if (dg_same(node->tag, "folder")) {
            dg_check_attributes(c, node, "name");
            dg_require(c, node, "name");
            expand_children(c, at, node);
        } else if (dg_same(node->tag, "assembly")) {
            expand_assembly(c, at, node);
        } else if (dg_same(node->tag, "connections")) {
            expand_connections(c, at, node);
        } else if (dg_same(node->tag, "interface")) {
            expand_interface(c, at, node);
        } else if (dg_same(node->tag, "set")) {
            expand_set(c, at, node, at->sheet->scope);
        } else if (dg_same(node->tag, "preset")) {
            expand_preset(c, at, node);
        } else if (!dg_same(node->tag, "remove")) {
            expand_component(c, at, node);
        }
    }
}

/* What a graph removes from its base goes before it adds anything; what it removes from its own
 * assemblies goes after. */
static void expand_removals(dg_compiler *c, const dg_sheet *sheet, const dg_node *parent, bool own)
{
    DG_EACH (dg_node *, child, parent->children) {
        const char *name = dg_text_of(*child, "name");
        if (dg_same((*child)->tag, "folder"))
            expand_removals(c, sheet, *child, own);
        else if (dg_same((*child)->tag, "remove") && own == (name && strchr(name, '.')))
            dg_apply_removal(c, sheet, *child);
    }
}

static bool check_root(dg_compiler *c, const dg_node *root, const dg_attribute *naming)
{
    if (!dg_same(root->tag, "graph"))
        return DG_FAIL(c->errors, naming->where.file ? naming->where : root->where,
                       "'%s' begins with <%s>; expected <graph>", naming->value, root->tag);
    const dg_attribute *format = dg_attribute_of(root, "format");
    if (format && !dg_same(format->value, "1"))
        return DG_FAIL(c->errors, format->where, "format '%s' is not known; this release reads 1",
                       format->value);
    dg_check_attributes(c, root, "name format extends sealed preset drops");
    return true;
}

static bool enter_file(dg_compiler *c, const char *identity, const dg_attribute *naming)
{
    DG_EACH (const char *, open, c->open_files)
        if (dg_same(*open, identity))
            return DG_FAIL(c->errors, naming->where, "'%s' would contain itself", naming->value);
    if (c->open_files.count == DG_MAX_NESTING)
        return DG_FAIL(c->errors, naming->where, "graphs are nested more than %d deep",
                       DG_MAX_NESTING);
    *DG_PUSH(c->pool, c->open_files) = identity;
    return true;
}

static void name_model(dg_compiler *c, const dg_node *root)
{
    const char *file = dg_base_name(root->where.file), *name = dg_text_of(root, "name");
    const char *label = dg_text_of(root, "label"), *doc = dg_text_of(root, "doc");
    name = name ? name : dg_copy_part(c->pool, file, strcspn(file, "."));
    c->model->info = (dg_model_info){name, label ? label : name, doc ? doc : "", c->seal != NULL};
}

static const dg_seal *open_seal(dg_compiler *c, const dg_scope *scope, const dg_node *root)
{
    if (!dg_flag(c, root, "sealed"))
        return c->seal;
    dg_seal *seal = DG_NEW(c->pool, dg_seal, 1);
    *seal = (dg_seal){scope, dg_attribute_of(root, "sealed")->where, c->seal};
    return seal;
}

/* Once its base is expanded. */
static void refuse_unsealing(dg_compiler *c, const dg_scope *scope, const dg_node *root)
{
    const dg_attribute *sealed = dg_attribute_of(root, "sealed");
    if (!sealed || dg_flag(c, root, "sealed"))
        return;
    DG_EACH (dg_member *, member, scope->members)
        if ((*member)->seal != c->seal) {
            dg_report(c->errors, sealed->where, "the base is sealed, at %s:%d, and stays so",
                      (*member)->seal->where.file, (*member)->seal->where.line);
            return;
        }
}

/* False if too little of it could be read for its names to be known. */
static bool expand_graph(dg_compiler *c, dg_scope *scope, const dg_attribute *naming,
                         dg_pose placement)
{
    const char *identity = NULL;
    const dg_node *root = dg_load_document(c, naming, &identity);
    if (!root || !check_root(c, root, naming))
        return false;
    c->element_count += count_elements(root);
    if (!has_room(c, root) || !enter_file(c, identity, naming))
        return false;
    const dg_seal *outer = c->seal;
    c->seal = open_seal(c, scope, root);
    if (c->open_files.count == 1)
        name_model(c, root);
    const dg_words drops = read_former_paths(c, scope, root, "drops");
    DG_EACH (const char *, path, drops)
        *DG_PUSH(c->pool, c->model->drops) = *path;

    const dg_attribute *base = dg_attribute_of(root, "extends");
    const bool complete = !base || expand_graph(c, scope, base, placement);
    if (complete) {
        const context at = {DG_NEW(c->pool, dg_sheet, 1), placement};
        *at.sheet = (dg_sheet){.scope = scope, .seal = c->seal};
        refuse_unsealing(c, scope, root);
        expand_removals(c, at.sheet, root, false);
        expand_children(c, &at, root);
        expand_removals(c, at.sheet, root, true);
        expand_choice(c, &at, root, scope);
        at.sheet->rank = ++c->rank;
    }
    c->seal = outer;
    c->open_files.count--;
    return complete;
}

static int by_rank(const void *left, const void *right)
{
    const dg_statement *a = *(dg_statement *const *)left, *b = *(dg_statement *const *)right;
    if (a->sheet != b->sheet)
        return a->sheet->rank - b->sheet->rank;
    return (a->order > b->order) - (a->order < b->order);
}

void dg_expand(dg_compiler *c, const char *file)
{
    dg_scope *root = DG_NEW(c->pool, dg_scope, 1);
    root->prefix = "";
    const bool complete = expand_graph(c, root, &(dg_attribute){.value = file}, DG_IDENTITY);
    c->model->root = complete && !c->too_large ? root : NULL;
    dg_statements *lists[] = {&c->components, &c->entries, &c->connects,
                              &c->sets,       &c->presets, &c->choices};
    for (size_t i = 0; i < DG_COUNT(lists); i++)
        dg_sort(lists[i]->items, lists[i]->count, sizeof(dg_statement *), by_rank);
}
