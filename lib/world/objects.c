#include "world/objects.h"

#include "sdk/hull_file.h"
#include "world/entities.h"
#include "world/motion.h"
#include "world/names.h"

/* In metres, and in m/s or rad/s. */
#define SMALLEST 1e-3
#define LARGEST 1e5
#define FURTHEST 1e9
#define FASTEST 1e3

/* What follows an object's entry in its block, if it is a hull. */
typedef struct object_hull {
    dg_hull hull;
    double corners[DG_MAX_VERTICES][3];
} object_hull;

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

static bool shape_hull(dg_object_entry *object_entry, dg_errors *errors)
{
    dg_object_def *def = &object_entry->def;
    object_hull *own = (object_hull *)(void *)(object_entry + 1);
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
    object_entry->shape = dg_convex_of_hull(hull, 1, DG_IDENTITY);
    return true;
}

static bool shape(dg_object_entry *object_entry, dg_errors *errors)
{
    const dg_object_def *def = &object_entry->def;
    const dg_vec box = dg_load(def->box);
    const bool is_box = dg_dot(box, box) != 0, is_round = def->radius != 0 || def->length != 0;
    if (is_box + is_round + (def->point_count > 0) != 1)
        return REFUSE(&def->name, errors, "%s",
                      "expected one shape: a box, a sphere, a cylinder or a hull");
    const double d = 2 * def->radius;
    object_entry->shape =
        is_box ? dg_convex_of(DG_BOX_SHAPE, box, DG_IDENTITY)
        : def->length != 0
            ? dg_convex_of(DG_CYLINDER_SHAPE, (dg_vec){d, d, def->length}, DG_IDENTITY)
            : dg_convex_of(DG_SPHERE_SHAPE, (dg_vec){d, d, d}, DG_IDENTITY);
    if (def->point_count && !shape_hull(object_entry, errors))
        return false;
    const double sizes[] = {2 * object_entry->shape.half.x, 2 * object_entry->shape.half.y,
                            2 * object_entry->shape.half.z};
    for (int i = 0; i < 3; i++)
        if (!(sizes[i] >= SMALLEST && sizes[i] <= LARGEST))
            return REFUSE(&def->name, errors, "it is %g m across; expected from %g to %g m",
                          sizes[i], SMALLEST, LARGEST);
    return true;
}

static bool fill(dg_object_entry *object_entry, dg_errors *errors)
{
    dg_object_def *def = &object_entry->def;
    def->friction = def->has_friction ? def->friction : 1;
    if (!(def->friction >= 0 && isfinite(def->friction)))
        return REFUSE(&def->name, errors, "friction is %g; expected at least 0", def->friction);
    if (!shape(object_entry, errors) ||
        !dg_read_motion(&def->name, &def->motion, &def->motion, errors))
        return false;
    object_entry->object.motion = def->motion;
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
    dg_object_entry *object_entry =
        calloc(1, sizeof *object_entry + (own.point_count ? sizeof(object_hull) : 0));
    if (!object_entry || !dg_make_room(world) ||
        !dg_own_name(&own.name, "object", world->objects.count)) {
        free(object_entry);
        return DG_OUT_OF_MEMORY(errors);
    }
    *object_entry = (dg_object_entry){
        {.def = &object_entry->def}, own, .index = world->objects.count, .is_new = true};
    if (!fill(object_entry, errors)) {
        dg_free_name(&own.name);
        free(object_entry);
        return DG_BAD_INPUT;
    }
    world->objects.items[world->objects.count] = object_entry;
    world->info.object_count = ++world->objects.count;
    world->has_news = true;
    if (object)
        *object = &object_entry->object;
    return DG_OK;
}

dg_status dg_world_move_object(dg_world *world, const dg_object *object, const dg_motion *motion,
                               dg_errors *errors)
{
    const int entity = world ? dg_entity_of_object(world, object) : DG_NO_ENTITY;
    if (entity == DG_NO_ENTITY || !motion)
        return DG_REFUSE(errors, DG_MISUSE, "expected a world, one of its objects, and a motion");
    dg_object_entry *object_entry = dg_object_of(world, entity);
    return dg_read_motion(&object_entry->def.name, motion, &object_entry->object.motion, errors)
               ? DG_OK
               : DG_BAD_INPUT;
}
