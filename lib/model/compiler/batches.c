/* Puts the instances of a batched type that are on one body into lanes, by their paths. */
#include "model/compiler/compiler.h"

static const dg_field *mount_of(const dg_part *part)
{
    dg_field *const *port = part->group.fields.items;
    while ((*port)->info.type != DG_BODY)
        port++;
    return *port;
}

void dg_form_batches(dg_compiler *c)
{
    const size_t *junctions = dg_number_junctions(c);
    dg_part **latest = DG_NEW(c->pool, dg_part *, c->model->fields.count);
    DG_EACH (dg_part *, each, c->model->parts) {
        dg_part *part = *each;
        part->leader = part;
        if (!part->type || !part->type->is_batched)
            continue;
        dg_part **last = &latest[junctions[mount_of(part)->index]];
        if (*last && (*last)->type == part->type && (*last)->lane + 1 < DG_LANES) {
            part->leader = (*last)->leader;
            part->lane = (*last)->lane + 1;
            (*last)->next_lane = part;
        }
        *last = part;
    }
}
