/* Columns of a table's file, found and read as one that a graph names is. */
#include "base/quota.h"
#include "formats/table/columns.h"
#include "vehicle/vehicle.h"

typedef struct csv_loading {
    dg_reader reader;
    dg_csv_def def;
} csv_loading;

static void read_csv(void *argument)
{
    csv_loading *l = argument;
    const size_t width = l->def.column_count;
    dg_unit *units = DG_NEW(l->reader.pool, dg_unit, width);
    for (size_t i = 0; i < width; i++)
        if (!dg_unit_parse(l->def.units[i], &units[i], NULL)) {
            dg_report(l->reader.errors, DG_NOWHERE, "'%s' is not a unit", l->def.units[i]);
            return;
        }
    dg_columns columns;
    if (!dg_columns_pick(&l->reader, l->def.file, DG_NOWHERE,
                         &(dg_column_choice){width, l->def.columns, units}, &columns))
        return;
    for (size_t i = 0; i * width < columns.rows->count; i++)
        l->def.row(l->def.user, columns.rows->numbers + i * width, columns.path, columns.lines[i]);
}

static bool is_complete(const dg_csv_def *def)
{
    bool complete = def->file && def->column_count && def->columns && def->units && def->row;
    for (size_t i = 0; complete && i < def->column_count; i++)
        complete = def->columns[i] && def->units[i];
    return complete;
}

dg_status dg_csv_read(const dg_context *context, const dg_csv_def *def, dg_errors *errors)
{
    dg_pool pool = {0};
    dg_errors found = {0};
    csv_loading l = {
        .reader = {.pool = &pool, .errors = &found, .sources = dg_sources_of(context)}};
    if (!dg_copy_sized(&l.def, sizeof l.def, def, errors))
        return DG_MISUSE;
    if (!is_complete(&l.def))
        return DG_REFUSE(errors, DG_MISUSE, "expected a file, columns with their units, and `row`");
    const dg_status status = dg_run_on_quota(&pool, read_csv, &l, &found);
    const bool is_bad = status == DG_OK && found.raised;
    dg_errors_move(errors, &found, DG_NOWHERE);
    dg_pool_free(&pool);
    return is_bad ? DG_BAD_INPUT : status;
}
