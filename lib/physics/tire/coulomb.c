/* Dry friction: it sticks, or slides. */
#include "physics/tire/model.h"

void dg_coulomb_tire(const dg_tires *tires, const dg_rollings *at, dg_slip_curves *curves)
{
    (void)tires;
    DG_EACH_LANE (i, dg_bits(at->lanes))
        dg_set_round_curve(curves, i, 0, 0, at->friction[i]);
}
