/* Measured soils, from J. Y. Wong, Theory of Ground Vehicles. The shear moduli are typical
 * values, and the snow's depth is a choice. */
#include "base/text.h"
#include "physics/ground/ground.h"

#define DEGREE (DG_PI / 180)

const char *const dg_soil_names[] = {"sand", "clay", "snow", NULL};

static const dg_soil SOILS[] = {
    {sizeof(dg_soil), 0.99e3, 1528.43e3, 1.1, 1040, 28 * DEGREE, 0.025, INFINITY}, /* dry */
    {sizeof(dg_soil), 13.19e3, 692.15e3, 0.5, 4140, 13 * DEGREE, 0.006, INFINITY}, /* 38 % wet */
    {sizeof(dg_soil), 4.37e3, 196.72e3, 1.6, 1030, 19.7 * DEGREE, 0.04, 0.25},
};

const dg_soil *dg_soil_named(const char *name)
{
    const int index = name ? dg_word_index(dg_soil_names, name) : -1;
    return index < 0 ? NULL : &SOILS[index];
}
