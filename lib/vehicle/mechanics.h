/* The mechanical stages of a substep, in their order. Each calls the components, around the ground
 * and the solver, and belongs in a transaction. */
#ifndef DG_VEHICLE_MECHANICS_H
#define DG_VEHICLE_MECHANICS_H

#include "physics/solver/join.h"
#include "vehicle/vehicle.h"

/* Lets the components fill in their queries, without asking the ground. */
void dg_aim_probes(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step);
/* A host's world stands still between its frames, so moving ground is carried on by `elapsed`. */
bool dg_find_contacts(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step,
                      double elapsed, dg_errors *errors);
/* Divides `h` evenly, as far as those contacts call for. */
void dg_choose_substep(const dg_vehicle *vehicle, dg_step *step);
void dg_prepare(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step);
/* Components describe their rows, and review the solve, until they agree. It may shorten `h`.
 * `join` has it and what it bears on, or is NULL. */
bool dg_solve_speeds(dg_vehicle *vehicle, const dg_solve_calls *calls, dg_step *step, dg_join *join,
                     dg_errors *errors);
void dg_integrate(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step);

/* The parts of dg_solve_speeds, for a solve that is shared. Most steps take one solve. A component
 * whose estimate was far off may ask for another. */
#define DG_MAX_SOLVES 5
void dg_describe(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step);
/* Returns false. */
bool dg_refuse_solution(dg_errors *errors);
bool dg_should_halve(const dg_system *system);
bool dg_review(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step);

#endif
