/* The fields that joints share, for a struct that begins with a dg_joint_part. */
#ifndef DG_COMPONENTS_JOINTS_FIELDS_H
#define DG_COMPONENTS_JOINTS_FIELDS_H

#include "joints/joint.h"

/* clang-format off */
#define DG_JOINT_FIELD(member, its_role, its_type, its_doc) \
    .name = #member, .offset = offsetof(dg_joint_part, member), .role = its_role, \
    .type = its_type, .doc = its_doc

#define DG_JOINT_FIELDS \
    {DG_JOINT_FIELD(parent, DG_PORT, DG_BODY, "The body that its motion is measured from"), .required = true}, \
    {DG_JOINT_FIELD(child, DG_PORT, DG_BODY, "The body that moves"), .required = true}, \
    {DG_JOINT_FIELD(anchor, DG_CONSTANT, DG_VECTOR, "In the graph's frame, with every joint at zero"), \
     .unit = "m"}, \
    {DG_JOINT_FIELD(axis, DG_CONSTANT, DG_VECTOR, "Likewise; of any length"), .initial = "0 0 1"}, \
    {DG_JOINT_FIELD(locked, DG_INPUT, DG_BOOL, "Holds it rigidly where it is")}, \
    {DG_JOINT_FIELD(load, DG_OUTPUT, DG_REAL, "The size of the force between its bodies"), .unit = "N"}, \
    {DG_JOINT_FIELD(gap, DG_OUTPUT, DG_REAL, "How far it has come apart"), .unit = "m"}

#define DG_FREEDOM_FIELD(prefix, freedom, member, its_role, its_unit, its_doc) \
    .name = prefix #member, .offset = offsetof(dg_joint_part, freedom) + offsetof(dg_freedom, member), \
    .role = its_role, .type = DG_REAL, .unit = its_unit, .doc = its_doc

/* `its_name` is the position's; the others' names begin with `p`. */
#define DG_FREEDOM_FIELDS(its_name, p, f, place, effort, per_place) \
    {DG_FREEDOM_FIELD(p, f, motor_speed, DG_INPUT, place "/s", "What its motor aims at")}, \
    {DG_FREEDOM_FIELD(p, f, motor_limit, DG_INPUT, effort, \
        "The most that its motor gives; at no speed, that is dry friction"), .range = DG_AT_LEAST(0)}, \
    {DG_FREEDOM_FIELD(p, f, min, DG_PARAMETER, place, "A rigid stop; unset, there is none"), .optional = true}, \
    {DG_FREEDOM_FIELD(p, f, max, DG_PARAMETER, place, "Likewise"), .optional = true}, \
    {DG_FREEDOM_FIELD(p, f, stiffness, DG_PARAMETER, effort per_place, "Of its spring"), .range = DG_AT_LEAST(0)}, \
    {DG_FREEDOM_FIELD(p, f, damping, DG_PARAMETER, effort "*s" per_place, "Viscous"), .range = DG_AT_LEAST(0)}, \
    {DG_FREEDOM_FIELD(p, f, rest, DG_PARAMETER, place, "Where its spring is slack")}, \
    {.name = its_name, .offset = offsetof(dg_joint_part, f) + offsetof(dg_freedom, position), \
     .role = DG_OUTPUT, .type = DG_REAL, .unit = place, .doc = "Of the child, relative to the parent"}, \
    {DG_FREEDOM_FIELD(p, f, speed, DG_OUTPUT, place "/s", "The mean over the last step")}, \
    {DG_FREEDOM_FIELD(p, f, force, DG_OUTPUT, effort, "On the child, from motor, spring, stops, lock and any oil")}

#define DG_SLIDE_FIELDS DG_FREEDOM_FIELDS("position", "", slide, "m", "N", "/m")
#define DG_TWIST_FIELDS(its_name, prefix) DG_FREEDOM_FIELDS(its_name, prefix, twist, "rad", "N*m", "/rad")
/* clang-format on */

#endif
