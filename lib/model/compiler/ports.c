/* Gathers connected ports into junctions, and lets the kind of each join it. */
#include "model/compiler/compiler.h"

#include "model/compiler/port_kind.h"

extern const dg_port_kind dg_body_port, dg_shaft_port, dg_suspension_port, dg_fluid_port_kind;

/* In the order in which their coordinates are declared. */
static const dg_port_kind *const KINDS[] = {&dg_body_port, &dg_shaft_port, &dg_suspension_port,
                                            &dg_fluid_port_kind};

/* Union-find, over the model's fields. */
static size_t root_of(size_t *parents, const dg_field *port)
{
    size_t at = port->index;
    while (parents[at] != at)
        at = parents[at] = parents[parents[at]];
    return at;
}

const size_t *dg_number_junctions(dg_compiler *c)
{
    size_t *parents = DG_NEW(c->pool, size_t, c->model->fields.count);
    for (size_t i = 0; i < c->model->fields.count; i++)
        parents[i] = i;
    DG_EACH (dg_net, net, c->nets) {
        const dg_field *first = NULL;
        DG_EACH (dg_field *, port, net->ports) {
            first = first ? first : *port;
            if (*port)
                parents[root_of(parents, *port)] = root_of(parents, first);
        }
    }
    DG_EACH (dg_field *, field, c->model->fields)
        parents[(*field)->index] = root_of(parents, *field);
    return parents;
}

static void mark_exposed(dg_model *model, const size_t *roots, dg_junction **at_root,
                         const dg_group *interface)
{
    DG_EACH (dg_field *, field, interface->fields)
        DG_EACH (dg_target, target, (*field)->targets)
            if ((*field)->info.role == DG_PORT)
                model->exposes_ports = at_root[roots[target->field->index]]->exposed = true;
}

void dg_join_ports(dg_compiler *c)
{
    dg_model *model = c->model;
    const size_t *roots = dg_number_junctions(c);
    dg_junction **at_root = DG_NEW(c->pool, dg_junction *, model->fields.count);
    DG_LIST_OF(dg_junction *) junctions = {0};
    DG_EACH (dg_part *, part, model->physical)
        DG_EACH (dg_field *, port, (*part)->group.fields) {
            if ((*port)->info.role != DG_PORT)
                continue;
            dg_junction **junction = &at_root[roots[(*port)->index]];
            if (!*junction)
                *DG_PUSH(c->pool, junctions) = *junction = DG_NEW(c->pool, dg_junction, 1);
            *DG_PUSH(c->pool, (*junction)->ports) = *port;
            at_root[(*port)->index] = *junction;
        }
    DG_EACH (const dg_group *, interface, model->interfaces)
        if (!strchr((*interface)->info.path, '.'))
            mark_exposed(model, roots, at_root, *interface);
    for (size_t k = 0; k < DG_COUNT(KINDS); k++)
        DG_EACH (dg_junction *, junction, junctions)
            if ((*junction)->ports.items[0]->info.type == KINDS[k]->type)
                KINDS[k]->join(c, *junction);
    for (size_t k = 0; k < DG_COUNT(KINDS) && !c->errors->raised; k++)
        if (KINDS[k]->check)
            KINDS[k]->check(c, at_root);
}
