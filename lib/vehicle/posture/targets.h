/* A joint's target, as files and command lines spell it. */
#ifndef DG_VEHICLE_POSTURE_TARGETS_H
#define DG_VEHICLE_POSTURE_TARGETS_H

#include "model/model.h"

bool dg_read_target(dg_reader *reader, const dg_model *model, const dg_setting *setting,
                    dg_joint_target *target);

#endif
