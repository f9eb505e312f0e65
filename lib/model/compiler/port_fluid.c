/* Fluid ports that are connected make a line. Each holds the distance to the next, in a ring. The
 * lines that parts join make a circuit, which is checked as a whole. */
#include "hydraulics/line.h"
#include "model/compiler/port_kind.h"

static bool has_a(const dg_compiler *c, const dg_junction *line, const char *type)
{
    DG_EACH (dg_field *, port, line->ports)
        if (dg_is_a(dg_part_of(c->model, *port), type))
            return true;
    return false;
}

static void join(dg_compiler *c, const dg_junction *line)
{
    const size_t count = line->ports.count;
    dg_field *const *ports = line->ports.items;
    if (has_a(c, line, "tank"))
        return;
    if (count > DG_MAX_LINE_PORTS) {
        dg_report(c->errors, dg_group_where(ports[0]->group),
                  "the line at %s has %zu ports; the limit is %d", ports[0]->info.path, count,
                  DG_MAX_LINE_PORTS);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        dg_fluid_port *port = (dg_fluid_port *)(void *)dg_port_at(c->model, ports[i]);
        port->next = (int)ports[(i + 1) % count]->offset - (int)ports[i]->offset;
        port->describes = i + 1 == count;
    }
}

/* A walk from line to line. */
typedef struct search {
    dg_compiler *c;
    dg_junction *const *lines; /* of each port, by its index */
    const void **marks;        /* likewise, at a line's first port: the last walk to reach it */
    DG_LIST_OF(const dg_junction *) reached;
} search;

static const dg_junction *line_at(const search *s, const dg_part *part, const char *port)
{
    return s->lines[dg_group_find(&part->group, port)->index];
}

static void reach(search *s, const dg_junction *line, const void *walk)
{
    const void **mark = &s->marks[line->ports.items[0]->index];
    dg_spend(s->c->pool, dg_group_where(line->ports.items[0]->group), line->ports.count);
    if (*mark != walk)
        *DG_PUSH(s->c->pool, s->reached) = line;
    *mark = walk;
}

/* Rams and warmth change how much oil a circuit holds, so it needs somewhere to keep the rest. */
static void check_store(search *s, const dg_field *first)
{
    bool has_store = false;
    s->reached.count = 0;
    reach(s, s->lines[first->index], s);
    for (size_t i = 0; i < s->reached.count; i++) {
        const dg_junction *line = s->reached.items[i];
        has_store |= line->exposed || has_a(s->c, line, "tank") || has_a(s->c, line, "accumulator");
        DG_EACH (dg_field *, port, line->ports)
            DG_EACH (dg_field *, other, (*port)->group->fields)
                if ((*other)->info.type == DG_FLUID && *other != *port &&
                    !s->marks[s->lines[(*other)->index]->ports.items[0]->index])
                    reach(s, s->lines[(*other)->index], s);
    }
    if (!has_store)
        dg_report(s->c->errors, dg_group_where(first->group),
                  "%s is in a circuit that has no tank or accumulator to take its oil from; "
                  "connect a <tank> to the circuit's low side",
                  first->group->info.path);
}

static double number_of(const dg_model *model, const dg_part *part, const char *name)
{
    return *dg_numbers_at(model->values, dg_group_find(&part->group, name)->offset);
}

static const dg_field *outlet_of(const dg_model *model, const dg_part *pump)
{
    return dg_group_find(&pump->group, number_of(model, pump, "stroke") < 0 ? "a" : "b");
}

static bool is_poppet(const dg_part *part)
{
    return dg_is_a(part, "relief_valve") || dg_is_a(part, "check_valve");
}

/* Whether a port takes a pump's oil. A motor may return it through a valve, which then holds it. */
static bool takes_oil(const search *s, const dg_field *port, const dg_part *pump)
{
    const dg_model *model = s->c->model;
    const dg_part *part = dg_part_of(model, port);
    const bool is_a = dg_same(port->info.name, "a");
    if (dg_is_a(part, "pump"))
        return port != outlet_of(model, part) ||
               line_at(s, part, "shaft") != line_at(s, pump, "shaft");
    if (dg_is_a(part, "valve"))
        return is_a || dg_same(port->info.name, "b");
    if (!part->type->is_joint)
        return dg_is_a(part, "tank") || dg_is_a(part, "accumulator");
    const dg_junction *behind = line_at(s, part, is_a ? "b" : "a");
    return behind->ports.count > 1 || behind->exposed ||
           number_of(model, part, is_a ? "area_b" : "area_a") == 0;
}

static void check_outlet(search *s, const dg_part *pump)
{
    const dg_field *outlet = outlet_of(s->c->model, pump);
    s->reached.count = 0;
    reach(s, s->lines[outlet->index], pump);
    for (size_t i = 0; i < s->reached.count; i++) {
        const dg_junction *line = s->reached.items[i];
        DG_EACH (dg_field *, port, line->ports) {
            const dg_part *part = dg_part_of(s->c->model, *port);
            if (line->exposed || takes_oil(s, *port, pump))
                return;
            if (is_poppet(part) && dg_same((*port)->info.name, "a"))
                reach(s, line_at(s, part, "b"), pump);
        }
    }
    dg_report(s->c->errors, dg_group_where(&pump->group),
              "%s drives into a closed line with no relief; connect %s to the `a` of a "
              "<relief_valve> whose `b` leads to a tank",
              pump->group.info.path, outlet->info.path);
}

static void check(dg_compiler *c, dg_junction *const *lines)
{
    const dg_model *model = c->model;
    search s = {c, lines, .marks = DG_NEW(c->pool, const void *, model->fields.count)};
    DG_EACH (dg_field *, port, model->fields)
        if ((*port)->info.type == DG_FLUID &&
            !s.marks[lines[(*port)->index]->ports.items[0]->index])
            check_store(&s, *port);
    DG_EACH (dg_part *, part, model->physical)
        if (dg_is_a(*part, "pump"))
            check_outlet(&s, *part);
}

const dg_port_kind dg_fluid_port_kind = {DG_FLUID, .join = join, .check = check};
