/* LuGre's bristles obey dz/dt = v - (|v| / g(v) + |tread speed| / slip_stiffness) F / N, which is
 * the carcass in series with this slider. */
#include "physics/tire/model.h"

/* The curve has no sharp peak. From this slip on it counts as sliding. */
#define SLIDING 0.5
/* The trail is gone where the generic Magic Formula peaks: at this slip, in friction over slip
 * stiffness. */
#define NO_TRAIL 2.907129954921271

void dg_lugre_tire(const dg_tires *tires, const dg_rollings *at, dg_slip_curves *curves)
{
    DG_EACH_LANE (i, dg_bits(at->lanes)) {
        const double slip = dg_slip_size(at, i), reference = dg_slip_reference(at, i);
        const double stiffness = tires->slip_stiffness[i], friction = at->friction[i];
        const double stribeck =
            exp(-sqrt(slip * reference / tires->details->lugre.stribeck_speed[i]));
        const double g = friction * dg_lerp(tires->details->lugre.sliding_ratio[i], 1, stribeck);
        const double viscous = tires->details->lugre.viscosity[i] * reference;
        const double bristles = slip / g + fabs(at->tread_speed[i]) / reference / stiffness;
        const double compliance = bristles / (1 + bristles * viscous);
        dg_set_round_curve(curves, i, compliance, slip / SLIDING,
                           slip < SLIDING ? g + viscous * slip : slip / compliance);
        curves->trail[i] =
            tires->trail[i] * dg_max(1 - stiffness * slip / (NO_TRAIL * friction), 0);
    }
}
