/* The parts of the library that a component may use, besides those that component.h brings. */
#ifndef DG_COMPONENTS_SDK_LIBRARY_H
#define DG_COMPONENTS_SDK_LIBRARY_H

#include "base/random.h"
#include "base/trig.h"
#include "fields/value.h"
#include "physics/collision/convex_ground.h"
#include "physics/ground/ground.h"
#include "physics/solver/joint.h"
#include "physics/solver/six.h"
#include "physics/tire/soil.h"

#endif
