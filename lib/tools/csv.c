/* Columns of a table's file, found and read as one that a graph names is. */
#include <stdlib.h>

#include "base/quota.h"
#include "formats/table/columns.h"
#include "vehicle/vehicle.h"

struct dg_csv {
    dg_pool pool;
    dg_csv_info info;
};

typedef struct csv_loading {
    dg_reader reader;
    dg_csv_def def;
    dg_csv *csv;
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
    if (dg_columns_pick(&l->reader, l->def.file, DG_NOWHERE,
                        &(dg_column_choice){width, l->def.columns, units}, &columns))
        l->csv->info = (dg_csv_info){columns.path, columns.rows->count / width,
                                     columns.rows->numbers, columns.lines};
}

static bool is_complete(const dg_csv_def *def)
{
    bool complete = def->file && def->column_count && def->columns && def->units;
    for (size_t i = 0; complete && i < def->column_count; i++)
        complete = def->columns[i] && def->units[i];
    return complete;
}

dg_status dg_csv_load(const dg_context *context, const dg_csv_def *def, dg_csv **csv,
                      dg_errors *errors)
{
    csv_loading l = {0};
    if (csv)
        *csv = NULL;
    if (!dg_copy_sized(&l.def, sizeof l.def, def, errors))
        return DG_MISUSE;
    if (!csv || !is_complete(&l.def))
        return DG_REFUSE(errors, DG_MISUSE,
                         "expected a file, columns with their units, and a place for the table");
    if (!(l.csv = calloc(1, sizeof *l.csv)))
        return DG_OUT_OF_MEMORY(errors);
    dg_errors found = {0};
    l.reader =
        (dg_reader){.pool = &l.csv->pool, .errors = &found, .sources = dg_sources_of(context)};
    dg_status status = dg_run_on_quota(l.reader.pool, read_csv, &l, &found);
    if (status == DG_OK && found.raised)
        status = DG_BAD_INPUT;
    dg_errors_move(errors, &found, DG_NOWHERE);
    if (status == DG_OK)
        *csv = l.csv;
    else
        dg_csv_destroy(l.csv);
    return status;
}

void dg_csv_destroy(dg_csv *csv)
{
    if (csv)
        dg_pool_free(&csv->pool);
    free(csv);
}

const dg_csv_info *dg_csv_describe(const dg_csv *csv)
{
    return csv ? &csv->info : NULL;
}
