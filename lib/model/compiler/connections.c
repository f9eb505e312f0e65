/* Turns each <connect> into a net of ports, or into wires. */
#include "model/compiler/compiler.h"

static dg_field *source_of(const dg_field *field)
{
    return field->targets.items[0].field;
}

static bool refuse_pair(dg_compiler *c, const dg_statement *s, const dg_field *from,
                        const dg_field *to)
{
    const bool choices = from->info.type == DG_ENUM && to->info.type == DG_ENUM;
    return DG_FAIL(c->errors, s->node->where, "cannot connect %s, %s, to %s, %s%s", from->info.path,
                   dg_field_kind(c->pool, from), to->info.path, dg_field_kind(c->pool, to),
                   choices ? " with other choices" : "");
}

/* ---- Ports ---- */

static void take_from_older_nets(dg_compiler *c, const dg_statement *s, const dg_field *port)
{
    DG_EACH (dg_net, net, c->nets) {
        dg_spend(c->pool, s->node->where, DG_SCAN_COST(net->ports));
        DG_EACH (dg_field *, held, net->ports)
            if (*held == port && net->statement->sheet->rank < s->sheet->rank &&
                dg_may_undo(c, s->node, s->sheet, net->statement->sheet->seal,
                            dg_format(c->pool, "the connection of %s", port->info.path)))
                *held = NULL;
    }
}

static bool add_ports(dg_compiler *c, dg_net *net, const dg_field *first, const dg_fields *fields)
{
    DG_EACH (dg_field *, field, *fields) {
        if ((*field)->info.type != first->info.type)
            return refuse_pair(c, net->statement, first, *field);
        DG_EACH (dg_target, target, (*field)->targets)
            *DG_PUSH(c->pool, net->ports) = target->field;
    }
    return true;
}

static void connect_ports(dg_compiler *c, const dg_statement *s, const dg_fields *from,
                          const dg_fields *to, const dg_sheet *hidden_by)
{
    if (dg_text_of(s->node, "combine") || dg_text_of(s->node, "delay"))
        dg_report(c->errors, s->node->where,
                  "'combine' and 'delay' are for signals, not for ports");
    const dg_field *first = from->count ? from->items[0] : to->items[0];
    dg_net net = {.statement = s, .hidden_by = hidden_by};
    if (!add_ports(c, &net, first, from))
        return;
    net.first_to = net.ports.count;
    if (!add_ports(c, &net, first, to))
        return;
    if (dg_flag(c, s->node, "replace"))
        for (size_t i = net.first_to; i < net.ports.count; i++)
            take_from_older_nets(c, s, net.ports.items[i]);
    *DG_PUSH(c->pool, c->nets) = net;
}

/* ---- Signals ---- */

static dg_combine read_combine(dg_compiler *c, const dg_node *node)
{
    static const char *const names[] = {"sum", "min", "max", NULL};
    const dg_attribute *combine = dg_attribute_of(node, "combine");
    const int index = combine ? dg_word_index(names, combine->value) : -1;
    if (combine && index < 0)
        dg_report(c->errors, combine->where, "combine: got '%s'; expected sum, min or max",
                  combine->value);
    return index < 0 ? DG_SOLE : (dg_combine)(DG_SUM + index);
}

static bool check_signal(dg_compiler *c, const dg_wire *wire, const dg_field *from,
                         const dg_field *to)
{
    const dg_where where = wire->statement->node->where;
    const dg_type type = to->info.type;
    double scale;
    if (!dg_fields_agree(from, to, &scale))
        return refuse_pair(c, wire->statement, from, to);
    if (to->info.role != DG_INPUT && to->info.role != DG_PARAMETER)
        return DG_FAIL(c->errors, where,
                       "cannot connect %s to %s, %s; expected an input or a parameter",
                       from->info.path, to->info.path,
                       to->info.role == DG_OUTPUT ? "an output" : "a constant");
    if (wire->combine != DG_SOLE && type != DG_REAL && type != DG_INTEGER && type != DG_VECTOR &&
        (type != DG_BOOL || wire->combine == DG_SUM))
        return DG_FAIL(c->errors, where, "%s is %s, which cannot be combined in that way",
                       to->info.path, dg_field_kind(c->pool, to));
    return true;
}

static void drop_older_wires(dg_compiler *c, const dg_statement *s, const dg_field *to)
{
    size_t kept = 0;
    dg_spend(c->pool, s->node->where, DG_SCAN_COST(c->wires));
    DG_EACH (dg_wire, wire, c->wires)
        if (wire->to != to || wire->statement->sheet->rank >= s->sheet->rank)
            c->wires.items[kept++] = *wire;
    c->wires.count = kept;
}

/* What a sealed graph wires is no more open to another wire than to a host. */
static bool check_sealed_wires(dg_compiler *c, const dg_statement *s, const dg_field *to)
{
    if (!to->seal)
        return true;
    dg_spend(c->pool, s->node->where, DG_SCAN_COST(c->wires));
    DG_EACH (dg_wire, wire, c->wires) {
        const dg_where other = wire->statement->node->where;
        if (wire->to == to && !dg_is_open(wire->statement->sheet->seal, s->sheet))
            return DG_FAIL(c->errors, s->node->where, "%s is written by a sealed wire, at %s:%d",
                           to->info.path, other.file, other.line);
    }
    return true;
}

static bool add_wires(dg_compiler *c, dg_wire wire, const dg_field *from, const dg_field *to)
{
    if (!check_signal(c, &wire, from, to))
        return false;
    wire.from = source_of(from);
    wire.via = to;
    DG_EACH (dg_target, target, to->targets) {
        wire.to = target->field;
        if (!check_sealed_wires(c, wire.statement, wire.to))
            return false;
        if (dg_flag(c, wire.statement->node, "replace"))
            drop_older_wires(c, wire.statement, wire.to);
        *DG_PUSH(c->pool, c->wires) = wire;
    }
    return true;
}

/* An array at one end takes one element for each field at the other, but a single path fills it. */
static void connect_signals(dg_compiler *c, const dg_statement *s, const dg_fields *from,
                            const dg_fields *to, const dg_sheet *hidden_by)
{
    dg_wire wire = {.statement = s,
                    .combine = read_combine(c, s->node),
                    .delayed = dg_flag(c, s->node, "delay")};
    for (size_t i = 0; i < from->count; i++)
        for (size_t k = 0; k < to->count; k++) {
            const bool scatters = from->items[i]->info.array, gathers = to->items[k]->info.array;
            wire.element = scatters == gathers ? 0 : scatters ? k : i;
            wire.count = scatters == gathers ? 0 : scatters ? to->count : from->count;
            wire.fills = gathers && !scatters && from->count == 1 &&
                         !dg_is_pattern(dg_text_of(s->node, "from"));
            wire.count = wire.fills ? 0 : wire.count;
            wire.hidden_by =
                hidden_by && (dg_is_hidden(from->items[i]) || dg_is_hidden(to->items[k]))
                    ? hidden_by
                    : NULL;
            if (!add_wires(c, wire, from->items[i], to->items[k]))
                return;
        }
}

/* A port is written at either end, and a signal only read at its source. */
static bool check_open(const dg_lookup *from, const dg_fields *fields, bool are_targets)
{
    DG_EACH (dg_field *, field, *fields)
        if ((are_targets || (*field)->info.role == DG_PORT) && !dg_check_open(from, *field))
            return false;
    return true;
}

static void resolve_connect(dg_compiler *c, const dg_statement *s)
{
    dg_fields ends[2] = {{0}, {0}};
    const dg_sheet *hidden_by = NULL;
    for (int i = 0; i < 2; i++) {
        const dg_attribute *paths = dg_attribute_of(s->node, i ? "to" : "from");
        dg_lookup lookup = dg_lookup_at(c, s, paths->where);
        const size_t raised = c->errors->raised;
        const bool found = dg_resolve_all(&lookup, paths->value, &ends[i]);
        if (!check_open(&lookup, &ends[i], i))
            ends[i].count = 0;
        c->lost_connection |= c->errors->raised > raised || (!found && !lookup.lapsed_by);
        DG_EACH (dg_field *, field, ends[i])
            hidden_by = lookup.lapsed_by && dg_is_hidden(*field) ? lookup.lapsed_by : hidden_by;
    }
    const dg_fields *known = ends[0].count ? &ends[0] : &ends[1];
    if (known->count && known->items[0]->info.role == DG_PORT)
        connect_ports(c, s, &ends[0], &ends[1], hidden_by);
    else
        connect_signals(c, s, &ends[0], &ends[1], hidden_by);
}

/* ---- The list for hosts ---- */

static const char *container_of(dg_compiler *c, const dg_statement *s)
{
    const char *name = dg_text_of(s->node->parent, "name");
    return dg_format(c->pool, "%s%s", s->scope->prefix, name ? name : "");
}

/* A net is listed as links from the first of its ports to each of the others. */
static void list_connections(dg_compiler *c)
{
    DG_EACH (dg_net, net, c->nets) {
        const dg_field *first = NULL;
        DG_EACH (dg_field *, port, net->ports) {
            if (first && *port)
                *DG_PUSH(c->pool, c->model->connections) =
                    (dg_connection){container_of(c, net->statement), first, *port, false};
            first = first ? first : *port;
        }
    }
    DG_EACH (dg_wire, wire, c->wires)
        *DG_PUSH(c->pool, c->model->connections) =
            (dg_connection){container_of(c, wire->statement), wire->from, wire->to, wire->delayed};
}

void dg_resolve_connections(dg_compiler *c)
{
    DG_EACH (dg_statement *, s, c->connects)
        if (!(*s)->dropped)
            resolve_connect(c, *s);
    dg_yield_hidden_connections(c);
    DG_EACH (dg_wire, wire, c->wires)
        wire->to->info.wired = true;
    list_connections(c);
}
