#include "model/compiler/compile.h"

#include "model/compiler/compiler.h"

static int by_part_path(const void *a, const void *b)
{
    return strcmp((*(dg_part *const *)a)->group.info.path, (*(dg_part *const *)b)->group.info.path);
}

static int by_group_path(const void *a, const void *b)
{
    return strcmp((*(dg_group *const *)a)->info.path, (*(dg_group *const *)b)->info.path);
}

/* Numbering by path is what keeps the order in a file from mattering, to the last bit. */
static void number_parts(dg_compiler *c)
{
    dg_model *model = c->model;
    DG_EACH (dg_statement *, s, c->components)
        if (!(*s)->dropped && (*s)->part)
            *DG_PUSH(c->pool, model->parts) = (*s)->part;
    dg_sort(model->parts.items, model->parts.count, sizeof(dg_part *), by_part_path);
    DG_EACH (dg_part *, part, model->parts) {
        (*part)->group.index = (size_t)(part - model->parts.items);
        DG_EACH (dg_field *, field, (*part)->group.fields) {
            (*field)->index = model->fields.count;
            *DG_PUSH(c->pool, model->fields) = *field;
        }
    }
    for (int rank = 2; rank >= 0; rank--) /* the chassis, other bodies, the rest */
        DG_EACH (dg_part *, part, model->parts)
            if ((*part)->type &&
                (*part)->type->is_body + ((*part)->type == &dg_chassis_type) == rank)
                *DG_PUSH(c->pool, model->physical) = *part;
}

static void list_interfaces(dg_compiler *c, const dg_scope *scope)
{
    DG_EACH (dg_member *, each, scope->members) {
        const dg_member *member = *each;
        if (member->inner && !member->removed_by)
            list_interfaces(c, member->inner);
        if (!member->is_interface || member->removed_by)
            continue;
        *DG_PUSH(c->pool, c->model->interfaces) = member->group;
        DG_EACH (dg_field *, alias, member->group->fields)
            DG_EACH (dg_target, target, (*alias)->targets) {
                (*alias)->info.length = target->field->info.length;
                (*alias)->info.wired |=
                    target->field->info.wired && (*alias)->info.role != DG_OUTPUT;
            }
    }
}

bool dg_compile(dg_model *model, const char *file, const char *xml, dg_errors *errors)
{
    dg_compiler c = {.model = model,
                     .pool = &model->pool,
                     .reader = {.pool = &model->pool, .errors = errors, .sources = model->sources},
                     .errors = errors,
                     .xml = xml};
    dg_expand(&c, dg_graph_file_name(c.pool, file));
    if (!model->root)
        return false;
    number_parts(&c);
    dg_resolve_interfaces(&c);
    dg_resolve_connections(&c);
    dg_size_arrays(&c);
    list_interfaces(&c, model->root);
    dg_sort(model->interfaces.items, model->interfaces.count, sizeof(dg_group *), by_group_path);
    dg_define_presets(&c);
    dg_form_batches(&c);
    dg_assign_values(&c);
    dg_build_mechanics(&c);
    dg_aim_crossings(&c);
    dg_find_supplies(&c);
    dg_reframe_wires(&c);
    dg_order_signals(&c);
    dg_schedule_calls(&c);
    model->files = c.reader.files;
    return errors->raised == 0;
}
