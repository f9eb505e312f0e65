#include "apps/web/solids.h"

static json_t *describe_solid(dg_shape_kind kind, const double extent[3], const double *points,
                              size_t point_count)
{
    static const char *const kinds[] = {[DG_BOX_SHAPE] = "box",
                                        [DG_SPHERE_SHAPE] = "sphere",
                                        [DG_CYLINDER_SHAPE] = "cylinder",
                                        [DG_HULL_SHAPE] = "hull"};
    return json_pack("{ss so so}", "kind", kinds[kind], "extent", web_numbers(extent, 3), "points",
                     web_numbers(points, 3 * point_count));
}

static json_t *describe_shape(cli_pool *pool, const dg_shape_info *shape, const dg_group *body)
{
    double *points = CLI_NEW(pool, double, 3 * shape->vertex_count);
    for (size_t i = 0; i < 3 * shape->vertex_count; i++)
        points[i] = shape->scale * shape->vertices[i / 3][i % 3];
    return json_pack("{ss so s[ooo] so}", "body", dg_group_describe(body)->path, "center",
                     web_numbers(shape->center, 3), "axes", web_numbers(shape->axes[0], 3),
                     web_numbers(shape->axes[1], 3), web_numbers(shape->axes[2], 3), "solid",
                     describe_solid(shape->kind, shape->extent, points, shape->vertex_count));
}

json_t *web_describe_shapes(cli_pool *pool, const dg_vehicle *vehicle)
{
    json_t *shapes = json_array();
    dg_shape_info shape = {.size = sizeof shape};
    dg_body_info body = {.size = sizeof body};
    for (size_t i = 0; dg_vehicle_get_shape(vehicle, i, &shape); i++)
        if (dg_vehicle_get_body(vehicle, shape.body, &body) && body.component != shape.component)
            json_array_append_new(shapes, describe_shape(pool, &shape, body.component));
    return shapes;
}

static json_t *describe_object(cli_pool *pool, const dg_object *object)
{
    const dg_object_def *def = object->def;
    const dg_shape_kind kind = def->point_count  ? DG_HULL_SHAPE
                               : def->length > 0 ? DG_CYLINDER_SHAPE
                               : def->radius > 0 ? DG_SPHERE_SHAPE
                                                 : DG_BOX_SHAPE;
    const double box[] = {def->box[0] / 2, def->box[1] / 2, def->box[2] / 2};
    const double round[] = {def->radius, def->radius, def->length / 2};
    return json_pack(
        "{so so so so}", "id", cli_json_text(pool, def->name.id), "position",
        web_numbers(object->motion.position, 3), "rotation",
        web_numbers(object->motion.rotation, 4), "solid",
        describe_solid(kind, kind == DG_BOX_SHAPE ? box : round, def->points, def->point_count));
}

json_t *web_describe_world(cli_pool *pool, const dg_scene *scene)
{
    const dg_world_info *info = dg_world_describe(dg_scene_world(scene));
    if (!info)
        return json_null();
    json_t *objects = json_array(), *ropes = json_array();
    CLI_ENUMERATE (object, web_object, scene)
        json_array_append_new(objects, describe_object(pool, object));
    CLI_ENUMERATE (rope, web_rope, scene)
        json_array_append_new(ropes, cli_json_text(pool, rope->def->name.id));
    return json_pack("{so so sI sI}", "objects", objects, "ropes", ropes, "objectCount",
                     (json_int_t)info->object_count, "ropeCount", (json_int_t)info->rope_count);
}
