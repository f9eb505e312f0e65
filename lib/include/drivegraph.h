/* drivegraph: modular vehicle dynamics.
 *
 *     graph file --load--> dg_model (immutable, shared) --create--> dg_vehicle (state)
 *
 * Axes follow ISO 8855 (x forward, y left, z up). Numbers are in the unit that their field
 * declares; everything else is SI.
 *
 * A call that can fail returns a dg_status and changes nothing unless it returns DG_OK. Its last
 * argument, `errors`, receives the causes and may be NULL. One without that can only be misused.
 *
 * Zero a struct that begins with `size`, and set that to its sizeof. Such structs may gain members
 * at the end. So may those that the library returns, which live as long as their owner.
 *
 * Models and grounds may be shared between threads. A vehicle or an error list belongs to one
 * thread at a time. */
#ifndef DRIVEGRAPH_H
#define DRIVEGRAPH_H

#include "drivegraph/bodies.h"
#include "drivegraph/component.h"
#include "drivegraph/context.h"
#include "drivegraph/errors.h"
#include "drivegraph/fit.h"
#include "drivegraph/fleet.h"
#include "drivegraph/graph.h"
#include "drivegraph/ground.h"
#include "drivegraph/manoeuvre.h"
#include "drivegraph/model.h"
#include "drivegraph/package.h"
#include "drivegraph/posture.h"
#include "drivegraph/scene.h"
#include "drivegraph/snapshot.h"
#include "drivegraph/sweep.h"
#include "drivegraph/tire.h"
#include "drivegraph/tools.h"
#include "drivegraph/values.h"
#include "drivegraph/vehicle.h"
#include "drivegraph/world.h"

#endif
