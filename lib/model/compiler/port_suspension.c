/* A suspension joins one axle's port, which is required, to one wheel's, which is not. Each then
 * holds the distance in bytes from its own struct to the other's. A tandem takes axles just as
 * an axle takes wheels. */
#include "model/compiler/port_kind.h"

typedef struct ends {
    int wheels, axles;
    const dg_part *wheel, *axle; /* the last of each */
} ends;

static void check_axle(dg_compiler *c, const dg_junction *junction, const dg_field *port,
                       ends found)
{
    const dg_where where = dg_group_where(port->group);
    if (found.wheels == 0 && junction->exposed)
        c->model->loose_mount = port;
    else if (found.wheels != 1 && !c->lost_connection)
        dg_report(c->errors, where,
                  "%s is connected to %d wheels; expected the `suspension` of one", port->info.path,
                  found.wheels);
    else if (found.axles > 1)
        dg_report(c->errors, where,
                  "%s shares its wheel with another axle's port; a wheel is one end of one axle",
                  port->info.path);
}

static void check_tandem(dg_compiler *c, const dg_junction *junction, const dg_field *port,
                         ends found)
{
    if (found.wheels == 0 && junction->exposed)
        c->model->loose_mount = port;
    else if (found.axles > 1 || (found.wheel ? found.wheels > 1 || !dg_is_a(found.wheel, "axle")
                                             : !c->lost_connection))
        dg_report(
            c->errors, dg_group_where(port->group),
            "%s: expected it to be connected to the `tandem` of one axle, and to nothing else",
            port->info.path);
}

static void join(dg_compiler *c, const dg_junction *junction)
{
    ends found = {0};
    DG_EACH (dg_field *, port, junction->ports) {
        ++*((*port)->info.required ? &found.axles : &found.wheels);
        *((*port)->info.required ? &found.axle : &found.wheel) = dg_part_of(c->model, *port);
    }
    DG_EACH (dg_field *, each, junction->ports) {
        const dg_field *port = *each;
        const dg_part *other = port->info.required ? found.wheel : found.axle;
        if (other)
            *dg_port_at(c->model, port) =
                (int)other->offset - (int)dg_part_of(c->model, port)->offset;
        if (dg_is_a(dg_part_of(c->model, port), "tandem"))
            check_tandem(c, junction, port, found);
        else if (dg_same(port->info.name, "tandem") && junction->ports.count > 1 &&
                 !(other && dg_is_a(other, "tandem")))
            dg_report(c->errors, dg_group_where(port->group),
                      "%s: expected it to be connected to the `front` or the `rear` of a <tandem>",
                      port->info.path);
        else if (port->info.required)
            check_axle(c, junction, port, found);
        else if (found.wheels > 1 && found.axles == 0 && dg_same(port->info.name, "suspension"))
            dg_report(c->errors, dg_group_where(port->group),
                      "%s is connected to another wheel's; put an <axle> between them",
                      port->info.path);
    }
}

const dg_port_kind dg_suspension_port = {DG_SUSPENSION, .join = join};
