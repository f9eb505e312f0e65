/* A body port holds the number of the body that it is connected to, or DG_NO_BODY. */
#include "model/compiler/port_kind.h"

static int add_body(dg_compiler *c, dg_part *part)
{
    dg_model *model = c->model;
    if (part->type == &dg_chassis_type && model->chassis)
        dg_report(c->errors, dg_group_where(&part->group),
                  "%s is a second chassis, after %s; a graph has at most one",
                  part->group.info.path, model->chassis->group.info.path);
    else if (part->type == &dg_chassis_type)
        model->chassis = part;
    *DG_PUSH(c->pool, model->bodies) = part;
    return dg_declare_body(&model->layout);
}

static void refuse_loose(dg_compiler *c, const dg_junction *junction, const dg_field *port)
{
    const dg_part *chassis = c->model->chassis;
    if (junction->exposed)
        c->model->loose_mount = port;
    else if (!c->lost_connection)
        dg_report(c->errors, dg_group_where(port->group),
                  "%s is not connected to a body; add <connect from=\"%s.body\" to=\"%s\"/>",
                  port->info.path, chassis ? chassis->group.info.path : "chassis", port->info.path);
}

static void join(dg_compiler *c, const dg_junction *junction)
{
    const dg_part *body = NULL, *previous = NULL;
    int number = DG_NO_BODY;
    DG_EACH (dg_field *, port, junction->ports) {
        dg_part *part = dg_part_of(c->model, *port);
        const dg_where where = dg_group_where(&part->group);
        if (part->type->is_body) {
            if (body && part->type != &dg_chassis_type)
                dg_report(c->errors, where,
                          "%s is connected straight to %s; put a joint between two bodies",
                          part->group.info.path, body->group.info.path);
            number = add_body(c, part);
            body = part;
        } else if (!body && (*port)->info.required) {
            refuse_loose(c, junction, *port);
        } else if (body && part == previous && part->type->is_joint) {
            dg_report(c->errors, where, "%s joins %s to itself; expected two bodies",
                      part->group.info.path, body->group.info.path);
        }
        *dg_port_at(c->model, *port) = number;
        previous = part;
    }
}

const dg_port_kind dg_body_port = {DG_BODY, .join = join};
