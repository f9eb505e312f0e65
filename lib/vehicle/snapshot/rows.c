/* The solver's warm start in a file: each row that is on, under a name within its component. */
#include "vehicle/snapshot/restoring.h"

/* Goes through one component's rows. Those without a name, such as a host's, go by their number, as
 * all do in the snapshots of release 1.0. */
typedef struct namer {
    const char *const *names;
    size_t number;
} namer;

static void archive_element(dg_archive *rows, const dg_system *system, const dg_element *element,
                            namer *n)
{
    for (int k = 0; k < element->row_count; k++, n->number++) {
        const char *name = n->names && *n->names ? *n->names++ : NULL;
        const int i = element->first_row + (element->is_lane ? 4 * k : k);
        size_t state = system->row_states[i];
        if (dg_is_reading(rows) ? !rows->records.left
                                : state == DG_OFF && system->row_forces[i] == 0)
            continue;
        dg_archive row = name ? dg_enter_group(rows, name) : dg_enter_numbered(rows, n->number);
        dg_archive_reals(&row, "force", &system->row_forces[i], 1);
        dg_archive_index(&row, "state", &state, DG_AT_MAX);
        system->row_states[i] = (uint8_t)state;
        dg_leave_group(&row);
    }
}

/* A mesh has a row only where it closes a loop. */
void dg_archive_rows(dg_archive *archive, const dg_system *system, const dg_part *part)
{
    const dg_layout *layout = system->layout;
    dg_archive rows = dg_enter_group(archive, "named_rows");
    namer n = {rows.found ? part->type->row_names : NULL, 0};
    if (!rows.found)
        rows = dg_enter_group(archive, "rows");
    for (int i = part->first.elements; i < part->end.elements; i++)
        archive_element(&rows, system, layout->elements.items[i], &n);
    for (int i = part->first.meshes; i < part->end.meshes; i++)
        if (layout->meshes.items[i].element)
            archive_element(&rows, system, layout->meshes.items[i].element, &n);
    dg_leave_group(&rows);
}
