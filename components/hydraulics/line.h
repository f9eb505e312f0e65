/* Fluid ports, and the line that connected ones make.
 *
 * Each part has a coordinate for each flow through it, and says what share of that comes in at each
 * port. A line is one row: what leaves it adds up to nothing, and the row's force is its pressure.
 * One share gives both the flow and the force, so a line conserves power. The row is one-sided: at
 * vacuum, oil parts and leaves a cavity, which must be filled before the pressure rises again.
 *
 * The solver's tolerances suit numbers near 1, so it is given litres and kilopascals, whose product
 * is still a joule. */
#ifndef DG_COMPONENTS_HYDRAULICS_LINE_H
#define DG_COMPONENTS_HYDRAULICS_LINE_H

#include "sdk/component.h"

#define DG_LITRE 1e-3
#define DG_KILOPASCAL 1e3
#define DG_ATMOSPHERE 101325.0 /* Pa; all pressures are above this */
#define DG_MAX_LINE_PORTS 64   /* unless it has a tank */

/* How a part takes a steady flow. */
typedef enum dg_intake {
    DG_TAKES_FREELY,
    DG_TAKES_NONE,      /* until it is forced to */
    DG_TAKES_BY_TURNING /* it is a pump */
} dg_intake;

typedef struct dg_fluid_port {
    int next; /* bytes to the line's next port, in a ring; 0 at a tank */
    dg_intake intake;
    int flow_count, flows[2];
    bool describes;         /* the line: it is the last of the ring to be declared */
    const dg_element *line; /* NULL at a tank */

    double shares[2]; /* of each flow, in this step */
    double pressure;  /* Pa */
    double cavity;    /* in the line, L */
} dg_fluid_port;

/* For a type whose struct has an array `ports`. */
/* clang-format off */
#define DG_FLUID_PORT(its_name, index, its_doc) \
    {DG_MEMBER(its_name, ports[index].next, DG_PORT, DG_FLUID, its_doc)}
#define DG_GAUGE(its_name, index) \
    {DG_MEMBER(pressure_##its_name, ports[index].pressure, DG_OUTPUT, DG_REAL, \
               "In the line at `" #its_name "`"), .unit = "Pa"}
/* clang-format on */

/* The name of the row that each port declares. */
#define DG_LINE_ROW(port) #port " 1 line"

extern const dg_saved dg_fluid_port_saved[];

static inline const dg_fluid_port *dg_next_port(const dg_fluid_port *port)
{
    return (const dg_fluid_port *)(const void *)((const char *)port + port->next);
}

/* In the last solve, in Pa. */
static inline double dg_line_pressure(const dg_fluid_port *port, const dg_system *system)
{
    return port->line ? DG_KILOPASCAL * dg_row_force(system, port->line, 0) : 0;
}

/* Into the part, in m^3/s. */
double dg_port_flow(const dg_fluid_port *port, const dg_system *system);
/* Into it at all its ports, in W. */
double dg_ports_power(const dg_fluid_port *ports, int count, const dg_system *system);

/* These serve the callbacks of the same names. `flows` are the coordinates that a port may pass. */
void dg_port_declare(dg_fluid_port *port, dg_layout *layout, const int *flows, int count);
void dg_ports_reset(dg_fluid_port *ports, int count);
void dg_ports_describe(const dg_fluid_port *ports, int count, const dg_step *step);
void dg_ports_advance(dg_fluid_port *ports, int count, const dg_step *step);

/* A flow needs no inertia but this trace, in kPa s^2/L, which decides how it divides between ways
 * that are equally open. It is that of a few millimetres of pipe. */
#define DG_INERTANCE 0.01
/* What rigid rows take for a flow's mobility: about that of the machines that oil drives. */
#define DG_FLOW_MOBILITY 0.01

/* Opposes the element's flow `i` with drop + slope (flow - estimate), in the solver's units. */
static inline void dg_add_drop(const dg_step *step, const dg_element *element, int i, double drop,
                               double slope, double estimate)
{
    const double flow = step->system->speeds[element->coordinates[i]];
    dg_add_force(step->system, element, i, -drop - slope * (flow - estimate));
    dg_add_matrix(step->system, element, i, i, DG_INERTANCE + step->h * slope);
}

#endif
