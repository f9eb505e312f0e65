/* Power that goes nowhere. A train is all the components that shafts, or any other ports that carry
 * power, join together. */
#include "analysis/lint/rules.h"

typedef struct train {
    size_t leader; /* union-find, over the components */
    bool works;    /* on the ground, on a body, or on whatever is connected later */
    bool has_running_gear;
    size_t loads;          /* that end a shaft, and have inputs or rows: no mere flywheel */
    const dg_field *loose; /* a shaft that is connected to nothing */
} train;

typedef struct survey {
    const dg_linter *l;
    train *trains; /* for each component */
    bool *joined;  /* for each port */
} survey;

static bool carries_power(const dg_field *field)
{
    return field->info.role == DG_PORT && field->info.type != DG_BODY &&
           field->info.type != DG_SUSPENSION;
}

static train *train_of(const survey *s, const dg_group *group)
{
    size_t at = group->index;
    while (s->trains[at].leader != at)
        at = s->trains[at].leader = s->trains[s->trains[at].leader].leader;
    return &s->trains[at];
}

static void join_trains(const survey *s)
{
    const dg_model *model = s->l->model;
    for (size_t i = 0; i < model->parts.count; i++)
        s->trains[i].leader = i;
    DG_EACH (const dg_connection, link, model->connections)
        if (carries_power(link->from) && link->from != link->to) {
            s->joined[link->from->index] = s->joined[link->to->index] = true;
            train *from = train_of(s, link->from->group);
            from->leader = train_of(s, link->to->group)->leader;
        }
    DG_EACH (const dg_group *, interface, model->interfaces)
        DG_EACH (dg_field *, alias, (*interface)->fields)
            DG_EACH (dg_target, target, (*alias)->targets)
                if (carries_power(*alias) && !strchr((*interface)->info.path, '.'))
                    s->joined[target->field->index] = train_of(s, target->field->group)->works =
                        true;
}

/* A body that a part needs is one that it pushes on. A host's type may do anything. */
static void add_part(const survey *s, const dg_part *part)
{
    train *own = train_of(s, &part->group);
    size_t ports = 0;
    bool is_active = part->type->row_names != NULL;
    DG_EACH (dg_field *, each, part->group.fields) {
        const dg_field *field = *each;
        own->works |= field->info.type == DG_BODY && field->info.required;
        ports += carries_power(field);
        is_active |= field->info.role == DG_INPUT;
        if (field->info.type == DG_SHAFT && !s->joined[field->index] && !own->loose)
            own->loose = field;
    }
    own->has_running_gear |= dg_is_running_gear(part);
    own->works |= dg_is_running_gear(part) || part->type->is_unversioned;
    own->loads += ports == 1 && is_active;
}

/* One that turns a generator or a dynamometer, and has no loose end, is meant to. */
static void check_mover(const survey *s, const dg_part *part)
{
    const train *own = train_of(s, &part->group);
    if (!own->works && own->loose)
        DG_WARN(s->l, part, " reaches no wheel: %s is not connected", own->loose->info.path);
    else if (!own->works && own->loads < 2)
        DG_WARN(s->l, part, " reaches no wheel%s", ", and drives nothing else");
}

static bool divides_torque(const dg_model *model, const dg_part *part, const dg_field *port)
{
    int shaft;
    memcpy(&shaft, model->values + port->offset, sizeof shaft);
    for (int i = part->first.meshes; i < part->end.meshes; i++) {
        const dg_mesh *mesh = &model->layout.meshes.items[i];
        for (int k = 0; mesh->count > 2 && k < mesh->count; k++)
            if (mesh->shafts[k] == shaft)
                return true;
    }
    return false;
}

/* A mesh's torques are in fixed proportion, so one free shaft leaves the others none. Without its
 * input, a differential is only that of an axle which is not driven. */
static void check_meshes(const survey *s, const dg_part *part)
{
    DG_EACH (dg_field *, each, part->group.fields) {
        const dg_field *port = *each;
        if (port->info.type == DG_SHAFT && !s->joined[port->index] &&
            !dg_same(port->info.name, "input") && divides_torque(s->l->model, part, port))
            DG_WARN(s->l, part, ".%s is not connected, so it spins freely and takes the drive",
                    port->info.name);
    }
}

void dg_lint_driveline(const dg_linter *l)
{
    const dg_model *model = l->model;
    const survey s = {l, DG_NEW(l->pool, train, model->parts.count),
                      DG_NEW(l->pool, bool, model->fields.count)};
    bool is_vehicle = false;
    join_trains(&s);
    DG_EACH (dg_part *, part, model->physical) {
        add_part(&s, *part);
        is_vehicle |= model->chassis && dg_is_running_gear(*part);
    }
    DG_EACH (dg_part *, part, model->physical) {
        if (is_vehicle && (*part)->type->prime_mover)
            check_mover(&s, *part);
        if (is_vehicle && train_of(&s, &(*part)->group)->has_running_gear)
            check_meshes(&s, *part);
    }
}
