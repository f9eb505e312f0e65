#include "world/objects.h"

#include "sdk/hull_file.h"
#include "world/motion.h"
#include "world/names.h"
#include "world/things.h"

/* In metres, and in m/s or rad/s. */
#define SMALLEST 1e-3
#define LARGEST 1e5
#define FURTHEST 1e9
#define FASTEST 1e3

/* What follows a prop in its block, if it is a hull. */
typedef struct hull_of_prop {
    dg_hull hull;
    double corners[DG_MAX_VERTICES][3];
} hull_of_prop;

#define REFUSE(name, errors, format, ...) \
    DG_FAIL(errors, dg_where_of(name), "%s: " format, (name)->id, __VA_ARGS__)

bool dg_read_motion(const dg_name *name, const dg_motion *given, dg_motion *motion,
                    dg_errors *errors)
{
    const double *q = given->rotation, norm = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    if (!(dg_length(dg_load(given->position)) <= FURTHEST) || !isfinite(norm))
        return REFUSE(name, errors, "expected a finite rotation, and a position within %g m",
                      FURTHEST);
    if (!(dg_length(dg_load(given->velocity)) <= FASTEST &&
          dg_length(dg_load(given->spin)) <= FASTEST))
        return REFUSE(name, errors, "expected a velocity and a spin of at most %g", FASTEST);
    const dg_quat rotation = norm > 0 ? (dg_quat){q[0], q[1], q[2], q[3]} : DG_IDENTITY.rotation;
    *motion = *given;
    dg_put_pose(motion,
                (dg_pose){dg_load(given->position),
                          fabs(norm - 1) < 1e-12 ? rotation : dg_quat_normalized(rotation)});
    return true;
}

static bool shape_hull(dg_prop *prop, dg_errors *errors)
{
    dg_object_def *def = &prop->def;
    hull_of_prop *own = (hull_of_prop *)(void *)(prop + 1);
    const dg_hull *hull = &own->hull;
    for (size_t i = 0; i < 3 * def->point_count; i++)
        if (!def->points || !(fabs(def->points[i]) <= FURTHEST))
            return REFUSE(&def->name, errors, "point %zu of its hull is not finite", i / 3 + 1);
    dg_hull_build(&own->hull, (const dg_vec *)(const void *)def->points, def->point_count);
    char fault[256] = "";
    dg_check_hull(hull, 1, "this object", &(dg_writer){fault, sizeof fault, 0});
    if (*fault)
        return REFUSE(&def->name, errors, "%s", fault);
    for (int i = 0; i < hull->vertex_count; i++)
        dg_store(own->corners[i], dg_add(hull->middle, hull->vertices[i]));
    def->points = own->corners[0];
    def->point_count = (size_t)hull->vertex_count;
    prop->shape = dg_convex_of_hull(hull, 1, DG_IDENTITY);
    return true;
}

static bool shape(dg_prop *prop, dg_errors *errors)
{
    const dg_object_def *def = &prop->def;
    const dg_vec box = dg_load(def->box);
    const bool is_box = dg_dot(box, box) != 0, is_round = def->radius != 0 || def->length != 0;
    if (is_box + is_round + (def->point_count > 0) != 1)
        return REFUSE(&def->name, errors, "%s",
                      "expected one shape: a box, a sphere, a cylinder or a hull");
    const double d = 2 * def->radius;
    prop->shape = is_box ? dg_convex_of(DG_BOX_SHAPE, box, DG_IDENTITY)
                  : def->length != 0
                      ? dg_convex_of(DG_CYLINDER_SHAPE, (dg_vec){d, d, def->length}, DG_IDENTITY)
                      : dg_convex_of(DG_SPHERE_SHAPE, (dg_vec){d, d, d}, DG_IDENTITY);
    if (def->point_count && !shape_hull(prop, errors))
        return false;
    const double sizes[] = {2 * prop->shape.half.x, 2 * prop->shape.half.y, 2 * prop->shape.half.z};
    for (int i = 0; i < 3; i++)
        if (!(sizes[i] >= SMALLEST && sizes[i] <= LARGEST))
            return REFUSE(&def->name, errors, "it is %g m across; expected from %g to %g m",
                          sizes[i], SMALLEST, LARGEST);
    return true;
}

static bool fill(dg_prop *prop, dg_errors *errors)
{
    dg_object_def *def = &prop->def;
    def->friction = def->has_friction ? def->friction : 1;
    if (!(def->friction >= 0 && isfinite(def->friction)))
        return REFUSE(&def->name, errors, "friction is %g; expected at least 0", def->friction);
    if (!shape(prop, errors) || !dg_read_motion(&def->name, &def->motion, &def->motion, errors))
        return false;
    prop->object.motion = def->motion;
    return true;
}

dg_status dg_world_add_object(dg_world *world, const dg_object_def *def, const dg_object **object,
                              dg_errors *errors)
{
    dg_object_def own;
    if (!world || !def)
        return DG_REFUSE(errors, DG_MISUSE, "expected a world, and an object to add to it");
    if (!dg_copy_sized(&own, sizeof own, def, errors))
        return DG_MISUSE;
    dg_prop *prop = calloc(1, sizeof *prop + (own.point_count ? sizeof(hull_of_prop) : 0));
    if (!prop || !dg_make_room(world) || !dg_own_name(&own.name, "object", world->props.count)) {
        free(prop);
        return DG_OUT_OF_MEMORY(errors);
    }
    *prop = (dg_prop){{.def = &prop->def}, own, .index = world->props.count, .is_new = true};
    if (!fill(prop, errors)) {
        dg_free_name(&own.name);
        free(prop);
        return DG_BAD_INPUT;
    }
    world->props.items[world->props.count] = prop;
    world->info.object_count = ++world->props.count;
    world->has_news = true;
    if (object)
        *object = &prop->object;
    return DG_OK;
}

dg_status dg_world_move_object(dg_world *world, const dg_object *object, const dg_motion *motion,
                               dg_errors *errors)
{
    const int thing = world ? dg_thing_of_object(world, object) : DG_NO_THING;
    if (thing == DG_NO_THING || !motion)
        return DG_REFUSE(errors, DG_MISUSE, "expected a world, one of its objects, and a motion");
    dg_prop *prop = dg_prop_of(world, thing);
    return dg_read_motion(&prop->def.name, motion, &prop->object.motion, errors) ? DG_OK
                                                                                 : DG_BAD_INPUT;
}
