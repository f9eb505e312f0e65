#include "hydraulics/line.h"

const dg_saved dg_fluid_port_saved[] = {
    DG_SAVED_OF(dg_fluid_port, shares),
    DG_SAVED_OF(dg_fluid_port, pressure),
    DG_SAVED_OF(dg_fluid_port, cavity),
    {0},
};

double dg_port_flow(const dg_fluid_port *port, const dg_system *system)
{
    double flow = 0;
    for (int i = 0; i < port->flow_count; i++)
        flow += port->shares[i] * system->speeds[port->flows[i]];
    return flow * DG_LITRE;
}

double dg_ports_power(const dg_fluid_port *ports, int count, const dg_system *system)
{
    double power = 0;
    for (const dg_fluid_port *port = ports; port < ports + count; port++)
        power += dg_line_pressure(port, system) * dg_port_flow(port, system);
    return power;
}

/* Every port has a row, so that snapshots know them by name, though only one of a line uses it. */
void dg_port_declare(dg_fluid_port *port, dg_layout *layout, const int *flows, int count)
{
    DG_ASSERT(count <= (int)DG_COUNT(port->flows));
    port->flow_count = count;
    for (int i = 0; i < count; i++)
        port->flows[i] = flows[i];
    if (!port->describes) {
        dg_declare_element(layout, flows, 1, 1);
        return;
    }
    int all[2 * DG_MAX_LINE_PORTS], total = 0;
    dg_fluid_port *each = port;
    do
        for (int i = 0; i < each->flow_count; i++)
            all[total++] = each->flows[i];
    while ((each = (dg_fluid_port *)dg_next_port(each)) != port);
    const dg_element *line = dg_declare_element(layout, all, total, 1);
    do
        each->line = line;
    while ((each = (dg_fluid_port *)dg_next_port(each)) != port);
}

void dg_ports_reset(dg_fluid_port *ports, int count)
{
    for (dg_fluid_port *port = ports; port < ports + count; port++)
        port->pressure = port->cavity = 0;
}

/* Oil that is trapped may be at any pressure, so the row begins from the one that settling left.
 * That leaves no cavity, which it would first have to close. */
static void describe_line(const dg_fluid_port *port, const dg_step *step)
{
    double jacobian[2 * DG_MAX_LINE_PORTS], *share = jacobian;
    const dg_fluid_port *each = port;
    do {
        share[0] = each->shares[0];
        share[1] = each->shares[1];
        share += each->flow_count;
    } while ((each = dg_next_port(each)) != port);
    dg_row_law law = {.max = INFINITY};
    if (!dg_is_settling(step)) {
        law.min = -DG_ATMOSPHERE / DG_KILOPASCAL;
        law.target = -port->cavity / step->h;
    }
    if (step->system->row_states[port->line->first_row] == DG_OFF)
        dg_guess_force(step->system, port->line, 0, port->pressure / DG_KILOPASCAL);
    dg_add_row(step->system, port->line, 0, jacobian, law);
}

void dg_ports_describe(const dg_fluid_port *ports, int count, const dg_step *step)
{
    for (const dg_fluid_port *port = ports; port < ports + count; port++)
        if (port->describes)
            describe_line(port, step);
}

void dg_ports_advance(dg_fluid_port *ports, int count, const dg_step *step)
{
    const dg_system *system = step->system;
    for (dg_fluid_port *port = ports; port < ports + count; port++) {
        if (!port->line)
            continue;
        port->pressure = dg_line_pressure(port, system);
        port->cavity = dg_row_is_saturated(system, port->line, 0) && !dg_is_settling(step)
                           ? dg_max(step->h * dg_row_slip(system, port->line, 0), 0)
                           : 0;
    }
}
