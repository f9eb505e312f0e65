#include "rig.h"

static const char *wheel_name(int index)
{
    return text("wheel_%d%c", index / 2, "lr"[index % 2]);
}

static const char *wheel(truck t, int index)
{
    const int axle = index / 2;
    const double x = TRUCK_LENGTH * (0.5 - (double)axle / (t.axles - 1));
    return text("<wheel name='%s' transform='%.17g %g 0' radius='%g' mass='%g' inertia='%g' "
                "suspension_stiffness='%g' suspension_damping='%g' tire_type='%s' "
                "tire_stiffness='%g' tire_damping='1000' bump_travel='0.4' droop_travel='0.1'/>\n",
                wheel_name(index), x, TRUCK_TRACK * (0.5 - index % 2), WHEEL_RADIUS, WHEEL_MASS,
                WHEEL_INERTIA, TRUCK_SPRING, TRUCK_DAMPER, t.tire ? t.tire : "coulomb", TRUCK_TIRE);
}

/* Adds what drives `count` wheels from `first` on, and returns its input. */
static const char *driveline(int first, int count, const char **graph)
{
    if (count == 1)
        return text("%s.shaft", wheel_name(first));
    const char *name = text("diff_%d_%d", first, count);
    const char *a = driveline(first, count / 2, graph);
    const char *b = driveline(first + count / 2, count / 2, graph);
    *graph = text("%s<differential name='%s'/>%s\n", *graph, name,
                  links(text("%s.output_a %s; %s.output_b %s", name, a, name, b)));
    return text("%s.input", name);
}

const char *truck_graph(truck t)
{
    const char *graph = text("<chassis name='chassis' mass='%g' inertia='1500 5000 5500' "
                             "center_of_mass='0 0 %g'/>%s\n",
                             TRUCK_MASS, TRUCK_CENTER, links("chassis.body wheel_*.mount"));
    for (int i = 0; i < 2 * t.axles; i++)
        graph = text("%s%s", graph, wheel(t, i));
    if (t.driven) {
        const char *input = driveline(2 * t.axles - t.driven, t.driven, &graph);
        graph =
            text("%s<torque_source name='drive'/>%s", graph, links(text("drive.shaft %s", input)));
    }
    return graph;
}

void load_truck(truck t)
{
    load(truck_graph(t));
}

double total_mass(truck t)
{
    return TRUCK_MASS + 2 * t.axles * WHEEL_MASS;
}

double rolling_mass(truck t)
{
    return total_mass(t) + 2 * t.axles * WHEEL_INERTIA / (WHEEL_RADIUS * WHEEL_RADIUS);
}

double wheel_sum(truck t, const char *name)
{
    double sum = 0;
    for (int i = 0; i < 2 * t.axles; i++) {
        char path[64] = "";
        dg_write(&(dg_writer){path, sizeof path, 0}, "wheel_%d%c.%s", i / 2, "lr"[i % 2], name);
        sum += get(path);
    }
    return sum;
}
