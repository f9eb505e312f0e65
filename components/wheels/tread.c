#include "wheels/tread.h"

const dg_saved dg_tread_saved[] = {
    DG_SAVED_OF(dg_tread, load),
    DG_SAVED_OF(dg_tread, force.x),
    DG_SAVED_OF(dg_tread, force.y),
    DG_SAVED_OF(dg_tread, direction.x),
    DG_SAVED_OF(dg_tread, direction.y),
    DG_SAVED_OF(dg_tread, slip.x),
    DG_SAVED_OF(dg_tread, slip.y),
    DG_SAVED_OF(dg_tread, sliding),
    DG_SAVED_OF(dg_tread, deflection.x),
    DG_SAVED_OF(dg_tread, deflection.y),
    {0},
};
