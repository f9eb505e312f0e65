#include "vehicle/snapshot/rows.h"

#include <stdio.h>

#include "physics/collision/probe.h"

#define CONTACT "normal along across"
#define FREEDOM "low_stop high_stop motor spring"
#define JOINT(type)                                                     \
    {type, "hold", "slide side_y side_z twist swing_y swing_z", 1, 1},  \
        {type, "slide", FREEDOM, 1, 1}, {type, "twist", FREEDOM, 1, 1}, \
    {                                                                   \
        type, "swing", "stop", 1, 1                                     \
    }

/* Each type's rows in the order in which it declares them, in runs that may repeat. Release 1.0
 * numbered them instead: a row that has been added since goes in a run of its own, which it had 0
 * times. Rows past these, such as a host's, go by their number. */
static const struct run {
    const char *type, *name, *rows;
    int times, times_in_1_0;
} RUNS[] = {
    JOINT("ball"),
    {"body", "contact", CONTACT, DG_BOX_TOUCHES, 8},
    {"brake", "pads", "friction", 1, 1},
    {"chassis", "contact", CONTACT, DG_BOX_TOUCHES, 8},
    {"clutch", "plates", "grip catch", 1, 1},
    JOINT("cylindrical"),
    {"differential", "case", "lock drag loss", 1, 1},
    {"dynamometer", "shaft", "hold", 1, 1},
    {"electric_motor", "shaft", "braking", 1, 1},
    {"engine", "crank", "friction governor limiter starter", 1, 1},
    {"gear", "output", "loss", 1, 1},
    JOINT("hinge"),
    JOINT("prismatic"),
    {"torque_converter", "lockup", "friction", 1, 1},
    {"torque_splitter", "coupling", "pack drag", 1, 1},
    {"transfer_case", "case", "drive lock loss", 1, 1},
    {"transmission", "clutch", "friction", 1, 1},
    {"transmission", "output", "loss pawl", 1, 1},
    {"wheel", "contact", CONTACT " rolling rim compaction", DG_WHEEL_TOUCHES, 2},
    {"wheel", "stop", "bump droop", 1, 1},
    {"wheel", "brake", "friction", 1, 1},
};

/* Goes through one component's rows. */
typedef struct namer {
    const char *type;
    const struct run *run; /* NULL past the last */
    const char *word;
    int time;
    size_t number, number_in_1_0; /* how many rows have gone before */
} namer;

static void find_run(namer *n, const struct run *from)
{
    while (from < RUNS + DG_COUNT(RUNS) && !dg_same(from->type, n->type))
        from++;
    n->run = from < RUNS + DG_COUNT(RUNS) ? from : NULL;
    n->word = n->run ? n->run->rows : NULL;
    n->time = 0;
}

static namer first_row(const char *type)
{
    namer n = {.type = type};
    find_run(&n, RUNS);
    return n;
}

static bool was_in_1_0(const namer *n)
{
    return !n->run || n->time < n->run->times_in_1_0;
}

static void next_row(namer *n)
{
    n->number++;
    n->number_in_1_0 += was_in_1_0(n);
    if (!n->run)
        return;
    const char *space = strchr(n->word, ' ');
    n->word = space ? space + 1 : n->run->rows;
    if (!space && ++n->time == n->run->times)
        find_run(n, n->run + 1);
}

static dg_archive enter_row(dg_archive *rows, const namer *n, bool is_of_1_0)
{
    if (is_of_1_0 || !n->run)
        return was_in_1_0(n) ? dg_enter_numbered(rows, n->number_in_1_0)
                             : (dg_archive){.errors = rows->errors};
    char name[64];
    snprintf(name, sizeof name, "%s %d %.*s", n->run->name, n->time + 1, (int)strcspn(n->word, " "),
             n->word);
    return dg_enter_group(rows, name);
}

static void archive_element(dg_archive *rows, const dg_system *system, int element, namer *n,
                            bool is_of_1_0)
{
    const dg_shape *shape = &system->layout->elements.items[element];
    for (int i = shape->first_row; i < shape->first_row + shape->row_count; i++, next_row(n)) {
        size_t state = system->row_states[i];
        if (dg_is_reading(rows) ? !rows->records.left
                                : state == DG_OFF && system->row_forces[i] == 0)
            continue;
        dg_archive row = enter_row(rows, n, is_of_1_0);
        dg_archive_reals(&row, "force", &system->row_forces[i], 1);
        dg_archive_index(&row, "state", &state, DG_AT_MAX);
        system->row_states[i] = (uint16_t)state;
        dg_leave_group(&row);
    }
}

/* A mesh has a row only where it closes a loop. */
void dg_archive_rows(dg_archive *archive, const dg_system *system, const dg_part *part)
{
    dg_archive rows = dg_enter_group(archive, "named_rows");
    const bool is_of_1_0 = !rows.found;
    if (is_of_1_0)
        rows = dg_enter_group(archive, "rows");
    namer n = first_row(part->type->name);
    for (int i = part->first.elements; i < part->end.elements; i++)
        archive_element(&rows, system, i, &n, is_of_1_0);
    for (int i = part->first.meshes; i < part->end.meshes; i++)
        if (system->layout->meshes.items[i].follower < 0)
            archive_element(&rows, system, system->layout->meshes.items[i].element, &n, is_of_1_0);
    dg_leave_group(&rows);
}

size_t dg_count_named_rows(const char *type)
{
    namer n = first_row(type);
    while (n.run)
        next_row(&n);
    return n.number;
}
