#include "sdk/tread.h"

const dg_saved dg_treads_saved[] = {
    DG_SAVED_OF(dg_treads, load),
    DG_SAVED_OF(dg_treads, force.x),
    DG_SAVED_OF(dg_treads, force.y),
    DG_SAVED_OF(dg_treads, direction.x),
    DG_SAVED_OF(dg_treads, direction.y),
    DG_SAVED_OF(dg_treads, slip.x),
    DG_SAVED_OF(dg_treads, slip.y),
    DG_SAVED_OF(dg_treads, sliding),
    DG_SAVED_OF(dg_treads, deflection.x),
    DG_SAVED_OF(dg_treads, deflection.y),
    {0},
};

void dg_treads_release(dg_treads *treads, unsigned lanes)
{
    DG_EACH_LANE (i, lanes) {
        treads->load[i] = treads->force.x[i] = treads->force.y[i] = 0;
        treads->slip.x[i] = treads->slip.y[i] = treads->sliding[i] = 0;
        treads->deflection.x[i] = treads->deflection.y[i] = treads->direction.y[i] = 0;
        treads->direction.x[i] = 1;
    }
}
