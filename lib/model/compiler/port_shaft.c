/* Shaft ports that are connected turn as one. Each holds the coordinate of that speed. */
#include "model/compiler/port_kind.h"

static void join(dg_compiler *c, const dg_junction *junction)
{
    const int shaft = dg_declare_shaft(&c->model->layout, junction->ports.items[0]);
    DG_EACH (dg_field *, port, junction->ports)
        *dg_port_at(c->model, *port) = shaft;
}

const dg_port_kind dg_shaft_port = {DG_SHAFT, .join = join};
