/* Making ropes. */
#include "base/text.h"
#include "couplings/winch.h"
#include "world/entities.h"
#include "world/names.h"

#define FURTHEST 1e9 /* m */

#define REFUSE(def, errors, format, ...) \
    DG_FAIL(errors, dg_where_of(&(def)->name), "%s: " format, (def)->name.id, __VA_ARGS__)

static bool takes_ropes(const dg_part *part)
{
    return part->type->is_body || part->type == &dg_winch_type;
}

static bool find_component(const dg_world *world, const dg_rope_def *def, dg_rope_end *end,
                           dg_anchor *anchor, dg_errors *errors)
{
    const dg_model *model = end->vehicle->model;
    const char *id = dg_name_of(world, anchor->entity)->id;
    const dg_part *found = end->component ? NULL : model->chassis;
    dg_hint hint = {.word = end->component ? end->component : "chassis"};
    DG_EACH (dg_part *, part, model->physical)
        if (takes_ropes(*part) && !found) {
            found = dg_same((*part)->group.info.path, hint.word) ? *part : NULL;
            dg_hint_offer(&hint, (*part)->group.info.path);
        }
    if (!found)
        return REFUSE(def, errors, "'%s' has no body or winch '%s'%s", id, hint.word,
                      dg_hint_text(&hint));
    end->component = found->group.info.path;
    anchor->body = found->body;
    anchor->winch = found->type->is_body ? NULL : found;
    return found->body != DG_NO_BODY ||
           REFUSE(def, errors, "%s/%s is not mounted on a body", id, end->component);
}

static bool find_anchor(const dg_world *world, const dg_rope_def *def, dg_rope_end *end,
                        dg_anchor *anchor, dg_errors *errors)
{
    *anchor = (dg_anchor){end->vehicle ? dg_entity_of_vehicle(world, end->vehicle)
                                       : dg_entity_of_object(world, end->object),
                          .at = dg_load(end->at)};
    if ((end->vehicle && end->object) ||
        ((end->vehicle || end->object) && anchor->entity == DG_NO_ENTITY))
        return REFUSE(def, errors, "%s",
                      "an end is on one vehicle or object of its world, or none");
    if (!(dg_length(anchor->at) <= FURTHEST))
        return REFUSE(def, errors, "expected its ends within %g m", FURTHEST);
    if (end->vehicle)
        return find_component(world, def, end, anchor, errors);
    end->component = NULL;
    return true;
}

static bool check_ends(const dg_world *world, const dg_rope_entry *own, dg_errors *errors)
{
    const dg_anchor *a = &own->anchors[0], *b = &own->anchors[1];
    const dg_rope_def *def = &own->def;
    if (a->entity < 0)
        return REFUSE(def, errors, "%s", "neither end is on a vehicle, so it could pull nothing");
    if (a->entity == b->entity && a->body == b->body)
        return REFUSE(def, errors, "both ends are on one body of '%s'",
                      dg_name_of(world, a->entity)->id);
    if (b->winch)
        return REFUSE(def, errors, "%s", "both ends are on winches; expected one at most");
    for (size_t i = 0; a->winch && i < world->ropes.count; i++) {
        const dg_rope_entry *other = world->ropes.items[i];
        if (other->anchors->entity == a->entity && other->anchors->winch == a->winch &&
            !other->rope.broken)
            return REFUSE(def, errors, "%s/%s has the rope '%s' already",
                          dg_name_of(world, a->entity)->id, a->winch->group.info.path,
                          other->def.name.id);
    }
    return true;
}

static bool fill(const dg_world *world, dg_rope_entry *own, dg_errors *errors)
{
    dg_rope_def *def = &own->def;
    const double numbers[] = {def->length, def->stiffness, def->damping, def->strength};
    static const char *const names[] = {"length", "stiffness", "damping", "strength"};
    for (size_t i = 0; i < DG_COUNT(numbers); i++)
        if (!(numbers[i] >= 0 && isfinite(numbers[i])))
            return REFUSE(def, errors, "%s is %g; expected at least 0", names[i], numbers[i]);
    if (def->damping > 0 && def->stiffness == 0)
        return REFUSE(def, errors, "%s", "damping acts on its stretch, so it needs a stiffness");
    dg_anchor from, to;
    if (!find_anchor(world, def, &def->from, &from, errors) ||
        !find_anchor(world, def, &def->to, &to, errors))
        return false;
    own->is_reversed = from.entity < 0 || to.winch;
    own->anchors[own->is_reversed] = from;
    own->anchors[!own->is_reversed] = to;
    return check_ends(world, own, errors);
}

dg_status dg_world_add_rope(dg_world *world, const dg_rope_def *def, const dg_rope **rope,
                            dg_errors *errors)
{
    dg_rope_def own;
    if (!world || !def)
        return DG_REFUSE(errors, DG_MISUSE, "expected a world, and a rope to add to it");
    if (!dg_copy_sized(&own, sizeof own, def, errors))
        return DG_MISUSE;
    dg_rope_entry *rope_entry = malloc(sizeof *rope_entry);
    if (!rope_entry || !dg_make_room(world) ||
        !dg_own_name(&own.name, "rope", world->ropes.count)) {
        free(rope_entry);
        return DG_OUT_OF_MEMORY(errors);
    }
    *rope_entry =
        (dg_rope_entry){{.def = &rope_entry->def, .length = own.length}, own, .is_new = true};
    if (!fill(world, rope_entry, errors)) {
        dg_free_name(&own.name);
        free(rope_entry);
        return DG_BAD_INPUT;
    }
    world->ropes.items[world->ropes.count] = rope_entry;
    world->info.rope_count = ++world->ropes.count;
    world->has_news = true;
    if (rope)
        *rope = &rope_entry->rope;
    return DG_OK;
}
