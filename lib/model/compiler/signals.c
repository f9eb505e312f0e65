/* Groups wires into links, one for each target, and puts links and scripts in signal order. */
#include <float.h>

#include "model/compiler/compiler.h"

/* A link or a script, in the graph of what must run before what. */
typedef struct job {
    dg_link *link;
    dg_part *script;
    const dg_wire *first_wire;
    DG_LIST_OF(struct job *) before, after;
    size_t waiting;
    bool done, visited;
    bool from_physics; /* all of its sources are physical outputs, undelayed */
} job;

typedef DG_LIST_OF(job *) jobs;

typedef struct planner {
    dg_compiler *c;
    job ***by_field; /* for each field: a link for each element */
    job **by_part;
    jobs links, scripts;
} planner;

static void depend(planner *p, job *first, job *then)
{
    if (!first || !then)
        return;
    *DG_PUSH(p->c->pool, first->after) = then;
    *DG_PUSH(p->c->pool, then->before) = first;
    then->waiting++;
}

static job **link_slot(planner *p, const dg_field *field, size_t element)
{
    DG_ASSERT(element < field->info.length);
    if (!p->by_field[field->index])
        p->by_field[field->index] = DG_NEW(p->c->pool, job *, field->info.length);
    return &p->by_field[field->index][element];
}

/* Lists, tables and strings are written through an alias in the unit of their source. */
static const dg_field *alias_in_source_units(dg_pool *pool, const dg_wire *wire)
{
    dg_field *alias = DG_NEW(pool, dg_field, 1);
    const double scale = dg_value_scale(wire->via, wire->from, 1);
    *alias = *wire->to;
    memcpy(alias->units, wire->from->units, sizeof alias->units);
    alias->info.unit = wire->from->info.unit;
    alias->info.min = wire->via->info.min * scale;
    alias->info.max = wire->via->info.max * scale;
    return alias;
}

/* The field whose range holds. Combined wires may come by several, unless a seal says which. */
static const dg_field *via_of(dg_pool *pool, const dg_wire *wire)
{
    if (dg_is_indirect(wire->to->info.type))
        return alias_in_source_units(pool, wire);
    return wire->combine == DG_SOLE || !dg_is_open(wire->to->seal, wire->statement->sheet)
               ? wire->via
               : wire->to;
}

static job *new_link(planner *p, const dg_wire *wire, size_t element)
{
    dg_pool *pool = p->c->pool;
    const size_t size = dg_type_width(wire->to->info.type) * sizeof(double);
    job *j = DG_NEW(pool, job, 1);
    *j = (job){.link = DG_NEW(pool, dg_link, 1), .first_wire = wire, .from_physics = true};
    *j->link = (dg_link){.field = wire->to,
                         .via = via_of(pool, wire),
                         .element = element,
                         .offset = wire->to->offset + element * size,
                         .size = size,
                         .combine = wire->combine,
                         .reframing = wire->reframing,
                         .where = wire->statement->node->where};
    *DG_PUSH(pool, p->links) = j;
    return j;
}

/* True if a further wire to a link adds a source to it. Saying the same twice does not. */
static bool may_join(planner *p, const dg_wire *first, const dg_wire *wire)
{
    if (wire->combine != DG_SOLE && wire->combine == first->combine)
        return true;
    if (wire->from != first->from || wire->element != first->element ||
        wire->delayed != first->delayed || wire->combine != first->combine)
        dg_report(p->c->errors, wire->statement->node->where,
                  "%s is wired from %s, and at %s:%d from %s; give every wire to it the same "
                  "combine=\"sum\", \"min\" or \"max\"%s",
                  wire->to->info.path, wire->from->info.path, first->statement->node->where.file,
                  first->statement->node->where.line, first->from->info.path,
                  wire->statement->sheet == first->statement->sheet
                      ? ""
                      : ", or this one replace=\"true\"");
    return false;
}

static void add_source(planner *p, const dg_wire *wire, size_t from_element, size_t to_element)
{
    job **slot = link_slot(p, wire->to, to_element);
    if (*slot && !may_join(p, (*slot)->first_wire, wire))
        return;
    if (!*slot)
        *slot = new_link(p, wire, to_element);
    dg_link *link = (*slot)->link;
    const dg_source source = {(wire->delayed ? wire->latch : wire->from->offset) +
                                  from_element * link->size,
                              wire->from->detail, dg_value_scale(wire->from, link->via, 1)};
    *DG_PUSH(p->c->pool, link->sources) = source;
    link->plain = link->sources.count == 1 && source.scale == 1 && link->via == link->field &&
                  !link->reframing && !source.detail && !link->field->detail;
    (*slot)->from_physics &= !wire->delayed && wire->from->info.role == DG_OUTPUT &&
                             !p->by_part[wire->from->group->index];
}

static void add_dependency(planner *p, const dg_wire *wire, size_t from_element, size_t to_element)
{
    if (wire->delayed)
        return;
    job *writer = wire->from->info.role == DG_OUTPUT ? p->by_part[wire->from->group->index]
                                                     : *link_slot(p, wire->from, from_element);
    depend(p, writer, *link_slot(p, wire->to, to_element));
}

static void for_each_element(planner *p, void (*visit)(planner *, const dg_wire *, size_t, size_t))
{
    DG_EACH (dg_wire, wire, p->c->wires) {
        const dg_field_info *from = &wire->from->info, *to = &wire->to->info;
        const size_t first = wire->element,
                     count = wire->fills || (from->array && to->array) ? to->length : 1;
        for (size_t i = first; i < first + count; i++)
            if ((!from->array || i < from->length) && (!to->array || i < to->length))
                visit(p, wire, from->array ? i : 0, to->array ? i : 0);
    }
}

static dg_task task_of(const dg_link *link, size_t script)
{
    dg_task task = {link, INFINITY, -INFINITY, .script = (uint32_t)script};
    if (!link || !link->plain)
        return task;
    const dg_field_info *info = &link->field->info;
    if (info->role == DG_INPUT && info->type == DG_REAL) {
        task.lowest =
            dg_max(info->min_excluded ? nextafter(info->min, INFINITY) : info->min, -DBL_MAX);
        task.highest =
            dg_min(info->max_excluded ? nextafter(info->max, -INFINITY) : info->max, DBL_MAX);
    }
    task.from = (uint32_t)link->sources.items->offset;
    task.to = (uint32_t)link->offset;
    task.size = (uint32_t)link->size;
    return task;
}

static bool has_one_cause(const job *j)
{
    return j->link && j->before.count == 1 && j->link->sources.count == 1 && !j->link->reframing;
}

/* Adds a job to the order, then every link that it sets free. */
static void run(planner *p, job *first)
{
    dg_model *model = p->c->model;
    const size_t head = model->tasks.count;
    jobs ready = {0};
    *DG_PUSH(p->c->pool, ready) = first;
    for (size_t i = 0; i < ready.count; i++) {
        job *j = ready.items[i];
        DG_ASSERT(!j->done && !j->waiting);
        j->done = true;
        *DG_PUSH(p->c->pool, model->tasks) = task_of(j->link, model->scripts.count);
        if (j->script)
            *DG_PUSH(p->c->pool, model->scripts) = j->script;
        else if (model->tasks.items[head].followers + 1 == i && has_one_cause(j))
            model->tasks.items[head].followers++;
        DG_EACH (job *, next, j->after)
            if (--(*next)->waiting == 0 && (*next)->link)
                *DG_PUSH(p->c->pool, ready) = *next;
    }
}

static job *first_ready(const jobs *list)
{
    DG_EACH (job *, j, *list)
        if (!(*j)->done && (*j)->waiting == 0)
            return *j;
    return NULL;
}

static job *blocker_of(const job *j)
{
    DG_EACH (job *, earlier, j->before)
        if (!(*earlier)->done)
            return *earlier;
    return NULL;
}

/* Going back from any job that never ran leads into a cycle. */
static void report_cycle(planner *p, job *j)
{
    for (; j && !j->visited; j = blocker_of(j))
        j->visited = true;
    jobs cycle = {0};
    for (job *at = j; at && (at != j || !cycle.count); at = blocker_of(at))
        *DG_PUSH(p->c->pool, cycle) = at;

    char members[600] = "";
    dg_writer writer = {members, sizeof members, 0};
    dg_where where = DG_NOWHERE;
    for (size_t i = cycle.count; i-- > 0;) {
        const dg_wire *wire = cycle.items[i]->first_wire;
        if (!wire)
            continue;
        dg_write(&writer, "%s%s -> %s", writer.length ? ", " : "", wire->from->info.path,
                 wire->to->info.path);
        where = cycle.items[i]->link->where;
    }
    dg_report(p->c->errors, where,
              "signals form a cycle: %s; break it with delay=\"true\" on one wire", members);
}

static void order(planner *p)
{
    DG_EACH (job *, j, p->links)
        if (!(*j)->done && (*j)->waiting == 0)
            run(p, *j);
    for (job *script; (script = first_ready(&p->scripts));)
        run(p, script);
    DG_EACH (job *, j, p->links)
        if (!(*j)->done) {
            report_cycle(p, *j);
            return;
        }
}

void dg_order_signals(dg_compiler *c)
{
    dg_model *model = c->model;
    planner p = {.c = c,
                 .by_field = DG_NEW(c->pool, job **, model->fields.count),
                 .by_part = DG_NEW(c->pool, job *, model->parts.count)};
    DG_EACH (dg_part *, part, model->parts)
        if ((*part)->program) {
            job *j = p.by_part[(*part)->group.index] = DG_NEW(c->pool, job, 1);
            j->script = *part;
            *DG_PUSH(c->pool, p.scripts) = j;
        }
    for_each_element(&p, add_source);
    for_each_element(&p, add_dependency);
    DG_EACH (job *, j, p.links) {
        job *reader = p.by_part[(*j)->link->field->group->index];
        depend(&p, *j, reader);
        if (reader && (*j)->from_physics && reader->script->program->has[DG_POST_STEP])
            *DG_PUSH(c->pool, model->feedback) = (*j)->link;
    }
    order(&p);
}
