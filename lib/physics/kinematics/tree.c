/* Finds how bodies hang from the first: a tree of joints, and the loops that other joints close. */
#include "physics/solver/layout.h"

static int body_above(const dg_layout *layout, int body)
{
    const dg_joint_shape *joint = &layout->joints.items[layout->bodies.items[body].joint];
    return joint->parent == body ? joint->child : joint->parent;
}

/* Breadth first. Stores each body's distance from the first, plus one; 0 if it is not reached. */
static void grow(dg_layout *layout, int *depths)
{
    depths[0] = 1;
    *DG_PUSH(layout->pool, layout->descent) = 0;
    for (size_t next = 0; next < layout->descent.count; next++) {
        const int from = layout->descent.items[next];
        DG_EACH (dg_joint_shape, joint, layout->joints) {
            const int to = joint->parent == from ? joint->child : joint->parent;
            if ((joint->parent != from && joint->child != from) || depths[to])
                continue;
            depths[to] = depths[from] + 1;
            joint->in_tree = true;
            layout->bodies.items[to].joint = (int)(joint - layout->joints.items);
            *DG_PUSH(layout->pool, layout->descent) = to;
        }
    }
}

/* Loops that share a joint move together, and become one. */
static void add_to_loop(dg_layout *layout, dg_joint_shape *member, int loop)
{
    const int former = member->loop;
    member->loop = loop;
    for (size_t i = 0; former && former != loop && i < layout->joints.count; i++)
        if (layout->joints.items[i].loop == former)
            layout->joints.items[i].loop = loop;
}

static void mark_loop(dg_layout *layout, const int *depths, dg_joint_shape *closing)
{
    const int loop = closing->loop = ++layout->loop_count;
    int ends[] = {closing->parent, closing->child};
    while (ends[0] != ends[1]) {
        int *deeper = &ends[depths[ends[1]] > depths[ends[0]]];
        add_to_loop(layout, &layout->joints.items[layout->bodies.items[*deeper].joint], loop);
        *deeper = body_above(layout, *deeper);
    }
}

int dg_layout_tree(dg_layout *layout)
{
    if (!layout->bodies.count)
        return DG_NO_BODY;
    int *depths = DG_NEW(layout->pool, int, layout->bodies.count);
    grow(layout, depths);
    for (int i = 0; i < (int)layout->bodies.count; i++)
        if (!depths[i])
            return i;
    DG_EACH (dg_joint_shape, joint, layout->joints)
        if (!joint->in_tree)
            mark_loop(layout, depths, joint);
    for (int i = 0; i < (int)layout->bodies.count; i++)
        for (int at = i; at && layout->bodies.items[i].has_running_gear;
             at = body_above(layout, at))
            layout->joints.items[layout->bodies.items[at].joint].carries_running_gear = true;
    return DG_NO_BODY;
}
