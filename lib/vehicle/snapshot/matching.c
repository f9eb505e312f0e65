/* Finds which component takes which of a snapshot's: by path, or by a path that it has had. */
#include "vehicle/snapshot/restoring.h"

/* Renamings of nested assemblies multiply. This many paths are tried for one component. */
#define MAX_TRIES 256

typedef struct search {
    const dg_model *model;
    dg_archive *components;
    int tries;
    dg_archive found;
    dg_cursor path;
} search;

static bool try_path(search *s, const char *path)
{
    s->found = dg_enter_group(s->components, path);
    s->path = s->components->latest;
    return s->found.found;
}

/* Undoes one renaming of the path's first `reach` characters or fewer, and then any further out. */
static bool try_former_paths(search *s, const char *path, size_t reach)
{
    DG_EACH (dg_renaming, renaming, s->model->renamings) {
        const size_t length = strlen(renaming->path);
        if (length > reach || !dg_starts_with(path, renaming->path) ||
            (path[length] && path[length] != '.') || s->tries++ >= MAX_TRIES)
            continue;
        char former[4096] = "";
        dg_write(&(dg_writer){former, sizeof former, 0}, "%s%s", renaming->former, path + length);
        if (try_path(s, former) || try_former_paths(s, former, length - 1))
            return true;
    }
    return false;
}

static dg_part *match_to(const dg_restoring *r, dg_cursor path, size_t hint)
{
    const dg_parts *parts = &r->spare->model->parts;
    for (size_t i = 0; i < parts->count; i++)
        if (r->matches[(hint + i) % parts->count].path.at == path.at)
            return parts->items[(hint + i) % parts->count];
    return NULL;
}

/* A component that was renamed comes before one that has since been given its name. */
static void follow_renamings(dg_restoring *r, dg_archive *components, const dg_part *part)
{
    search s = {.model = r->spare->model, .components = components};
    const char *path = part->group.info.path;
    if (!try_former_paths(&s, path, strlen(path)))
        return;
    const dg_part *rival = match_to(r, s.path, 0);
    if (rival && !dg_cursor_spells(s.path, rival->group.info.path))
        dg_report(r->errors, dg_group_where(&part->group), "both %s and %s say that they were %.*s",
                  rival->group.info.path, path, DG_SPELT(s.path));
    if (rival)
        *dg_match_of(r, rival) = (dg_match){.records.errors = r->errors};
    *dg_match_of(r, part) = (dg_match){s.found, s.path};
}

static void check_match(dg_restoring *r, dg_cursor path, size_t hint)
{
    const dg_part *part = match_to(r, path, hint);
    char reason[400] = "";
    dg_writer writer = {reason, sizeof reason, 0};
    if (part) {
        dg_match *match = dg_match_of(r, part);
        const dg_cursor type = dg_archive_text(&match->records, "type", "");
        if (dg_cursor_spells(type, part->group.info.type))
            return;
        dg_write(&writer, "it was a <%.*s>, and %s is a <%s>", DG_SPELT(type),
                 part->group.info.path, part->group.info.type);
        match->records.found = false;
    } else {
        dg_write(&writer, "the graph has no such component, and none with was=\"%.*s\"",
                 DG_SPELT(path));
    }
    dg_lose(r, path, (dg_cursor){0}, reason);
}

void dg_match_components(dg_restoring *r, dg_archive *components)
{
    const dg_model *model = r->spare->model;
    DG_EACH (dg_part *, part, model->parts) {
        const dg_archive records = dg_enter_group(components, (*part)->group.info.path);
        *dg_match_of(r, *part) =
            (dg_match){records, records.found ? components->latest : (dg_cursor){0}};
    }
    DG_EACH (dg_part *, part, model->parts)
        if (!dg_match_of(r, *part)->records.found)
            follow_renamings(r, components, *part);
    dg_archive all = dg_archive_to_read(components->records, r->errors);
    dg_cursor path, block;
    for (size_t i = 0; dg_next_record(&all, &path, &block); i++)
        check_match(r, path, i);
    DG_EACH (dg_part *, part, model->parts)
        if (!dg_match_of(r, *part)->records.found)
            dg_list(r, DG_AFRESH, dg_path_of(*part), (dg_cursor){0});
}
