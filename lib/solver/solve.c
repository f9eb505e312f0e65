/* One solve: from the elements' descriptions to new speeds. */
#include <string.h>

#include "solver/internal.h"

/* A rigid row is given this much of the mobility of what it acts on, as a compliance about its
 * remembered force. That makes redundant rows solvable, and it cannot creep: under a steady force
 * it gives way by nothing. */
#define RIGID_COMPLIANCE 1e-8
/* The inertia that holds a shaft still while a vehicle settles, in kg m^2. */
#define HOLDING_INERTIA 1e15

void dg_describe_begin(dg_system *system, double h)
{
    system->h = h;
    memset(system->described, 0, system->described_count * sizeof(double));
    for (int i = 0; i < system->layout->row_count; i++)
        system->rows[i].law.min = system->rows[i].law.max = 0;
    for (size_t i = 0; i < system->layout->bodies.count; i++) {
        dg_body *body = &system->bodies[i];
        body->momentum = DG_ZERO;
        body->turning_stiffness = body->moving_stiffness = 0;
    }
}

/* After a ratio changes, the followers must jump to T u0. Charging that jump to the momentum
 * balance makes the step an inelastic impact, which adds no energy. */
static void add_remeshing_impulse(dg_system *system)
{
    const dg_layout *layout = system->layout;
    double *meshed = system->solved;
    memcpy(meshed, system->speeds, layout->coordinates.count * sizeof(double));
    dg_meshes_follow(system, meshed);
    for (size_t e = 0; e < layout->elements.count; e++) {
        const dg_element *element = &system->elements[e];
        const dg_shape *shape = element->shape;
        if (shape->direct || shape->kind == DG_ROWS_ONLY)
            continue;
        for (int i = 0; i < shape->count; i++) {
            double force = 0;
            for (int j = 0; j < shape->count; j++) {
                const int c = shape->coordinates[j];
                force += element->matrix[i * shape->count + j] * (system->speeds[c] - meshed[c]);
            }
            for (int k = 0; k < shape->width; k++)
                system->smooth_force[shape->support[k]] +=
                    element->map[i * shape->width + k] * force / system->h;
        }
    }
}

static void assemble_smooth_forces(dg_system *system)
{
    const dg_layout *layout = system->layout;
    memcpy(system->smooth_matrix, system->inertia, dg_matrix_size(system));
    memset(system->smooth_force, 0, dg_vector_size(system));
    for (size_t e = 0; e < layout->elements.count; e++) {
        const dg_element *element = &system->elements[e];
        if (element->force) {
            dg_add_element_matrix(element, element->matrix, system->smooth_matrix);
            dg_add_element_force(element, element->force, system->smooth_force);
        }
    }
    if (system->remeshed)
        add_remeshing_impulse(system);
    for (int i = 0; system->shafts_held && i < layout->pattern.size; i++)
        if (layout->coordinates.items[layout->unknowns[i]].owner)
            system->smooth_matrix[layout->pattern.diagonal[i]] += HOLDING_INERTIA;
}

/* Where the row was last, or for a new one, where its present slip would put it. */
static dg_row_state first_guess(const dg_row *row, double slip)
{
    dg_row_state state = row->memory->state;
    if (state == DG_OFF)
        state = slip > 1e-9 ? DG_AT_MIN : slip < -1e-9 ? DG_AT_MAX : DG_HOLDING;
    const bool unbounded = isinf(state == DG_AT_MIN ? row->law.min : row->law.max);
    return unbounded ? DG_HOLDING : state;
}

/* J v1 - target = -compliance F - softening (F - remembered F), solved for F. */
static inline void activate(dg_row *row, int width, dg_system *system, const double *speeds,
                            const double *mobilities)
{
    double slip = -row->law.target, mobility = 0;
#pragma GCC unroll 8
    for (int k = 0; k < width; k++) {
        const double j = row->jacobian[k];
        slip += j * speeds[row->shape->support[k]];
        mobility += j * j * mobilities[row->shape->support[k]];
    }
    const double least = RIGID_COMPLIANCE * system->h * (mobility > 0 ? mobility : 1);
    const double softening = dg_max(least - row->law.compliance, 0);
    dg_row_memory *memory = row->memory;
    memory->force = dg_clamp(memory->force, row->law.min, row->law.max);
    memory->state = first_guess(row, slip);
    row->weight = 1 / (row->law.compliance + softening);
    row->anchor = softening * row->weight;
    row->anchored_force = memory->force;
    row->drive = row->anchor * memory->force - row->weight * slip;
    system->active[system->active_count++] = row;
}

static void activate_rows(dg_system *system)
{
    const dg_layout *layout = system->layout;
    double *speeds = system->change, *mobilities = system->work;
    for (int i = 0; i < layout->pattern.size; i++) {
        const double mass = system->smooth_matrix[layout->pattern.diagonal[i]];
        speeds[i] = system->speeds[layout->unknowns[i]];
        mobilities[i] = mass > 0 ? 1 / mass : 0;
    }
    system->active_count = 0;
    for (size_t e = 0; e < layout->elements.count; e++) {
        const dg_element *element = &system->elements[e];
        for (ptrdiff_t r = 0; r < element->shape->row_count; r++) {
            dg_row *row = &element->rows[r];
            if (!(row->law.min < row->law.max)) {
                *row->memory = (dg_row_memory){0, DG_OFF};
                continue;
            }
            if (element->map)
                dg_to_support(element, element->jacobians + r * element->shape->count,
                              row->jacobian);
            DG_BY_WIDTH(activate, row, system, speeds, mobilities);
        }
    }
}

bool dg_solve(dg_system *system)
{
    const dg_layout *layout = system->layout;
    dg_bodies_describe(system);
    dg_meshes_describe(system);
    assemble_smooth_forces(system);
    activate_rows(system);
    system->recovered = false;
    if (!dg_solve_rows(system))
        return false;
    for (int i = 0; i < layout->pattern.size; i++) {
        const int coordinate = layout->unknowns[i];
        system->solved[coordinate] = system->speeds[coordinate] + system->change[i];
    }
    dg_meshes_follow(system, system->solved);
    return true;
}

void dg_commit(dg_system *system)
{
    dg_bodies_move(system);
    memcpy(system->speeds, system->solved, system->layout->coordinates.count * sizeof(double));
    system->remeshed = false;
}
