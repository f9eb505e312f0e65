#include "world/rope_rows.h"

#include "world/anchors.h"

/* A solve is repeated if a taut rope's estimate was out by more than this, in metres. */
#define TOLERANCE 2e-5

dg_rope_constraint dg_rope_of(const dg_island *island, dg_rope_entry *rope_entry)
{
    dg_rope_constraint rope = {
        .rope_entry = rope_entry, .pull = rope_entry->pull, .length = rope_entry->rope.length};
    for (int i = 0; i < 2; i++) {
        const dg_anchor *anchor = &rope_entry->anchors[i];
        if (anchor->entity >= 0)
            rope.tie.ends[i] =
                (dg_end){&dg_find_islander(island, anchor->entity)->member, anchor->body};
    }
    rope.bearing = (dg_bearing){rope.tie.ends[0].member, .ground = rope.tie.ends[1]};
    if (rope_entry->anchors[0].winch)
        rope.bearing.rows = dg_winch_rope(dg_winch_at(island->world, rope_entry->anchors));
    return rope;
}

/* One end over a substep, at its body's present speeds or its solved ones. */
typedef struct swing {
    dg_vec point, velocity, move;
} swing;

static swing swing_of(const dg_island *island, const dg_rope_constraint *rope, int i, bool solved)
{
    const dg_world *world = island->world;
    const dg_anchor *anchor = &rope->rope_entry->anchors[i];
    const dg_end end = rope->tie.ends[i];
    const dg_vec point = dg_anchor_point(world, anchor, island->elapsed);
    if (!end.member) {
        const dg_vec move =
            dg_sub(dg_anchor_point(world, anchor, island->elapsed + island->h), point);
        return (swing){point, dg_scale(move, 1 / island->h), move};
    }
    const dg_system *system = end.member->system;
    const dg_body *body = dg_body_of(end);
    const double *all = solved ? system->solved : system->speeds;
    const double *own = all + system->layout->bodies.items[end.body].first;
    const dg_vec place = dg_anchor_place(world, anchor), arm = dg_sub(place, body->center);
    return (swing){point,
                   dg_from_axes(&body->axes, dg_add(dg_load(own), dg_cross(dg_load(own + 3), arm))),
                   dg_pose_apply(dg_body_ahead(system, end.body, all, island->h, point), place)};
}

/* Its rows hold where the substep will end, as a joint's do, so a swinging load keeps its energy.
 */
static double curving_of(const dg_island *island, const dg_rope_constraint *rope, bool solved)
{
    const swing a = swing_of(island, rope, 0, solved), b = swing_of(island, rope, 1, solved);
    const dg_vec line = dg_sub(b.point, a.point);
    const double growth = dg_length(dg_add(line, dg_sub(b.move, a.move))) - dg_length(line);
    return dg_dot(dg_normalized(line), dg_sub(b.velocity, a.velocity)) - growth / island->h;
}

void dg_rope_prepare(const dg_island *island, dg_rope_constraint *rope)
{
    rope->curving = curving_of(island, rope, false);
}

static double winding_speed(const dg_island *island, const dg_rope_constraint *rope, bool solved)
{
    const dg_anchor *anchor = rope->rope_entry->anchors;
    if (!anchor->winch)
        return 0;
    const dg_winch *winch = dg_winch_at(island->world, anchor);
    const dg_system *system = rope->bearing.member->system;
    return winch->radius * (solved ? system->solved : system->speeds)[winch->shaft];
}

/* A stretched rope is a spring like a tyre's, which adds no damping. In the substep in which it
 * goes taut or slack, it acts where that ends, which cannot add energy. */
static dg_row_law law_of(const dg_rope_def *def, double slack, double rate, double h)
{
    dg_row_law law = dg_barrier(slack, h);
    if (def->stiffness > 0) {
        const bool steady = slack < 0 && slack + h * rate < 0;
        const double slope = def->stiffness * (steady ? h / 4 : h);
        law.compliance = 1 / (slope + def->damping);
        if (slack < 0)
            law.target = ((steady ? slope * rate : 0) - def->stiffness * slack) * law.compliance;
    }
    law.max = def->strength > 0 ? def->strength : INFINITY;
    return law;
}

/* Its tension pulls a body into line, as a joint's force does. */
static void pull_on(dg_rope_constraint *rope, int i, dg_vec point, dg_vec way, double distance)
{
    const dg_end end = rope->tie.ends[i];
    dg_body *body = &end.member->system->bodies[end.body];
    const dg_vec arm = dg_sub(point, body->position);
    double jacobian[6];
    dg_store(jacobian, dg_into_axes(&body->axes, way));
    dg_store(jacobian + 3, dg_into_axes(&body->axes, dg_cross(arm, way)));
    for (int k = 0; k < 6; k++)
        rope->tie.jacobian[i][k][0] = jacobian[k];
    const double sideways = rope->pull.force / dg_max(distance, DG_SHORTEST_ROPE);
    body->turning_stiffness += rope->pull.force * dg_length(arm) + sideways * dg_dot(arm, arm);
    body->moving_stiffness += sideways;
}

void dg_rope_describe(const dg_island *island, dg_rope_constraint *rope)
{
    const swing a = swing_of(island, rope, 0, false), b = swing_of(island, rope, 1, false);
    const dg_vec line = dg_sub(b.point, a.point), way = dg_normalized(line);
    const double distance = dg_length(line);
    const double rate = dg_dot(way, dg_sub(a.velocity, b.velocity)) + rope->curving -
                        winding_speed(island, rope, false);
    const dg_anchor *anchor = rope->rope_entry->anchors;
    dg_row_law law = law_of(&rope->rope_entry->def, rope->length - distance, rate, island->h);
    law.target -= rope->curving;
    pull_on(rope, 0, a.point, way, distance);
    if (rope->tie.ends[1].member)
        pull_on(rope, 1, b.point, dg_scale(way, -1), distance);
    if (anchor->winch || !rope->tie.ends[1].member)
        law.target += dg_dot(way, b.velocity);

    rope->bearing.point = b.point;
    if (anchor->winch)
        dg_winch_describe_rope(dg_winch_at(island->world, anchor), rope->bearing.member->system,
                               way, law, rope->length);
    dg_bundle *bundle = &rope->tie.bundle;
    bundle->law = (dg_laws){{0}, {law.max}, {law.target}, {law.compliance}};
    bundle->force = (dg_quad){rope->pull.force};
    bundle->state = (dg_mask){rope->pull.state};
}

bool dg_rope_review(const dg_island *island, dg_rope_constraint *rope)
{
    const dg_rows rows = rope->bearing.rows;
    const dg_system *system = rope->bearing.member->system;
    rope->pull = rows.element
                     ? (dg_pull){dg_row_force(system, rows.element, rows.first), DG_OFF}
                     : (dg_pull){rope->tie.bundle.force[0], (int)rope->tie.bundle.state[0]};
    const double estimate = rope->curving;
    rope->curving = curving_of(island, rope, true);
    return rope->pull.force > 0 && island->h * fabs(rope->curving - estimate) > TOLERANCE;
}

void dg_rope_advance(const dg_island *island, dg_rope_constraint *rope)
{
    const double strength = rope->rope_entry->def.strength;
    rope->impulse += island->h * rope->pull.force;
    rope->length -= island->h * winding_speed(island, rope, true);
    rope->broken = strength > 0 && rope->pull.force >= strength;
}

void dg_rope_keep(const dg_rope_constraint *rope, double dt)
{
    dg_rope *kept = &rope->rope_entry->rope;
    rope->rope_entry->pull = rope->pull;
    kept->length = rope->length;
    kept->tension = rope->impulse / dt;
    kept->broken = rope->broken;
}
