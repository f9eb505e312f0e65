#include "scene/speed_controller.h"

#include "base/assert.h"
#include "base/geometry.h"

#define GAIN 0.6        /* of pedal, for each m/s */
#define TRIM 0.4        /* for each m/s, each second */
#define DAMPING 0.2     /* for each m/s^2 */
#define FEEL 0.1        /* how long it takes to feel an acceleration, s */
#define BRAKE_SHARE 0.5 /* brakes are about twice as strong as engines */
#define HOLDING_BRAKE 0.6
#define STANDSTILL 0.1 /* m/s */

dg_pedals dg_control_speed(dg_speed_controller *controller, double speed, dg_speed_target target,
                           double h)
{
    DG_ASSERT(h > 0 && target.now >= 0 && target.ahead >= 0);
    if (!controller->has_begun)
        controller->felt_speed = speed;
    controller->has_begun = true;
    const double gaining = (speed - controller->felt_speed) / (FEEL + h), own = target.way * speed;
    controller->felt_speed += gaining * h;
    if (target.ahead == 0 && (target.now == 0 || own < STANDSTILL) && own < 5 * STANDSTILL) {
        controller->trim = 0;
        return (dg_pedals){0, HOLDING_BRAKE};
    }
    const double lagging = (target.ahead - target.now) / DG_SPEED_PREVIEW - target.way * gaining;
    const double pedal = GAIN * (target.ahead - own) + DAMPING * lagging + controller->trim;
    if (pedal < 1 && pedal > -1 / BRAKE_SHARE) /* no wind-up against a pedal's stop */
        controller->trim += TRIM * (target.now - own) * h;
    return (dg_pedals){dg_clamp(pedal, 0, 1), dg_clamp(-pedal * BRAKE_SHARE, 0, 1)};
}
