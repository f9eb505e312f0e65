/* Fleets: many vehicles, stepped together on threads. */
#ifndef DRIVEGRAPH_FLEET_H
#define DRIVEGRAPH_FLEET_H

#include "errors.h"

DG_BEGIN_API

DG_END_API

#endif
