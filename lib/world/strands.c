#include "world/strands.h"

#include "world/anchors.h"

/* A solve is repeated if a taut rope's estimate was out by more than this, in metres. */
#define TOLERANCE 2e-5

dg_strand dg_strand_of(const dg_island *island, dg_tether *tether)
{
    dg_strand strand = {.tether = tether, .pull = tether->pull, .length = tether->rope.length};
    for (int i = 0; i < 2; i++) {
        const dg_anchor *anchor = &tether->anchors[i];
        if (anchor->thing >= 0)
            strand.tie.ends[i] =
                (dg_end){&dg_find_islander(island, anchor->thing)->member, anchor->body};
    }
    strand.bearing = (dg_bearing){strand.tie.ends[0].member, .ground = strand.tie.ends[1]};
    if (tether->anchors[0].winch)
        strand.bearing.rows = dg_winch_rope(dg_winch_at(island->world, tether->anchors));
    return strand;
}

/* One end over a substep, at its body's present speeds or its solved ones. */
typedef struct swing {
    dg_vec point, velocity, move;
} swing;

static swing swing_of(const dg_island *island, const dg_strand *strand, int i, bool solved)
{
    const dg_world *world = island->world;
    const dg_anchor *anchor = &strand->tether->anchors[i];
    const dg_end end = strand->tie.ends[i];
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
static double curving_of(const dg_island *island, const dg_strand *strand, bool solved)
{
    const swing a = swing_of(island, strand, 0, solved), b = swing_of(island, strand, 1, solved);
    const dg_vec line = dg_sub(b.point, a.point);
    const double growth = dg_length(dg_add(line, dg_sub(b.move, a.move))) - dg_length(line);
    return dg_dot(dg_normalized(line), dg_sub(b.velocity, a.velocity)) - growth / island->h;
}

void dg_strand_prepare(const dg_island *island, dg_strand *strand)
{
    strand->curving = curving_of(island, strand, false);
}

static double winding_speed(const dg_island *island, const dg_strand *strand, bool solved)
{
    const dg_anchor *anchor = strand->tether->anchors;
    if (!anchor->winch)
        return 0;
    const dg_winch *winch = dg_winch_at(island->world, anchor);
    const dg_system *system = strand->bearing.member->system;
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
static void pull_on(dg_strand *strand, int i, dg_vec point, dg_vec way, double distance)
{
    const dg_end end = strand->tie.ends[i];
    dg_body *body = &end.member->system->bodies[end.body];
    const dg_vec arm = dg_sub(point, body->position);
    double jacobian[6];
    dg_store(jacobian, dg_into_axes(&body->axes, way));
    dg_store(jacobian + 3, dg_into_axes(&body->axes, dg_cross(arm, way)));
    for (int k = 0; k < 6; k++)
        strand->tie.jacobian[i][k][0] = jacobian[k];
    const double sideways = strand->pull.force / dg_max(distance, DG_SHORTEST_ROPE);
    body->turning_stiffness += strand->pull.force * dg_length(arm) + sideways * dg_dot(arm, arm);
    body->moving_stiffness += sideways;
}

void dg_strand_describe(const dg_island *island, dg_strand *strand)
{
    const swing a = swing_of(island, strand, 0, false), b = swing_of(island, strand, 1, false);
    const dg_vec line = dg_sub(b.point, a.point), way = dg_normalized(line);
    const double distance = dg_length(line);
    const double rate = dg_dot(way, dg_sub(a.velocity, b.velocity)) + strand->curving -
                        winding_speed(island, strand, false);
    const dg_anchor *anchor = strand->tether->anchors;
    dg_row_law law = law_of(&strand->tether->def, strand->length - distance, rate, island->h);
    law.target -= strand->curving;
    pull_on(strand, 0, a.point, way, distance);
    if (strand->tie.ends[1].member)
        pull_on(strand, 1, b.point, dg_scale(way, -1), distance);
    if (anchor->winch || !strand->tie.ends[1].member)
        law.target += dg_dot(way, b.velocity);

    strand->bearing.point = b.point;
    if (anchor->winch)
        dg_winch_describe_rope(dg_winch_at(island->world, anchor), strand->bearing.member->system,
                               way, law, strand->length);
    dg_bundle *bundle = &strand->tie.bundle;
    bundle->law = (dg_laws){{0}, {law.max}, {law.target}, {law.compliance}};
    bundle->force = (dg_quad){strand->pull.force};
    bundle->state = (dg_mask){strand->pull.state};
}

bool dg_strand_review(const dg_island *island, dg_strand *strand)
{
    const dg_rows rows = strand->bearing.rows;
    const dg_system *system = strand->bearing.member->system;
    strand->pull = rows.element
                       ? (dg_pull){dg_row_force(system, rows.element, rows.first), DG_OFF}
                       : (dg_pull){strand->tie.bundle.force[0], (int)strand->tie.bundle.state[0]};
    const double estimate = strand->curving;
    strand->curving = curving_of(island, strand, true);
    return strand->pull.force > 0 && island->h * fabs(strand->curving - estimate) > TOLERANCE;
}

void dg_strand_advance(const dg_island *island, dg_strand *strand)
{
    const double strength = strand->tether->def.strength;
    strand->impulse += island->h * strand->pull.force;
    strand->length -= island->h * winding_speed(island, strand, true);
    strand->broken = strength > 0 && strand->pull.force >= strength;
}

void dg_strand_keep(const dg_strand *strand, double dt)
{
    dg_rope *rope = &strand->tether->rope;
    strand->tether->pull = strand->pull;
    rope->length = strand->length;
    rope->tension = strand->impulse / dt;
    rope->broken = strand->broken;
}
