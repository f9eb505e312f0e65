#include "rig.h"

static void answer(void *user, dg_ground_query *const *queries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        dg_touch *touch = &queries[i]->touches[queries[i]->count++];
        *touch = *(const dg_touch *)user;
        memcpy(touch->point, queries[i]->center, 2 * sizeof(double));
    }
}

void load_belt(double load_on_it, dg_vec velocity, double slip_ratio, const dg_soil *soil)
{
    static dg_touch belt;
    belt = (dg_touch){.normal = {0, 0, 1},
                      .velocity = {-velocity.x, -velocity.y, 0},
                      .friction = BELT_FRICTION,
                      .soil = soil};
    load(text("<chassis name='chassis' mass='1e12' inertia='1e15 1e15 1e15'/>"
              "<dynamometer name='dyno' speed='%.17g'/>"
              "<wheel name='w' radius='%g' mass='0' inertia='1' suspension_stiffness='1e-3' "
              "suspension_damping='100' suspension_preload='%g' tire_stiffness='1e6'/>%s",
              velocity.x * (1 + slip_ratio) / BELT_RADIUS, BELT_RADIUS, load_on_it,
              links("chassis.body w.mount; dyno.shaft w.shaft")));
    dg_ground_destroy(rig.ground);
    assert_ok(dg_ground_create_custom(answer, &belt, &rig.ground, rig.errors));
    assert_ok(dg_vehicle_set_ground(rig.vehicle, rig.ground));
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
}
