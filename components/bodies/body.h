/* What placing and posing need to know of a chassis or a body. */
#ifndef DG_COMPONENTS_BODY_H
#define DG_COMPONENTS_BODY_H

#include "sdk/component.h"

/* Its frame in the outermost graph's, with every joint at zero. */
dg_pose dg_home_of(const void *self);

#endif
