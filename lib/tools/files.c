/* Files that a host's tool names, found and read as those that a graph names are. */
#include <stdlib.h>

#include "base/quota.h"
#include "formats/table/columns.h"
#include "vehicle/vehicle.h"

/* Runs a job that has failed if it reports an error. */
static dg_status run(dg_reader *reader, void (*job)(void *), void *argument, dg_errors *errors)
{
    dg_errors found = {0};
    reader->errors = &found;
    dg_status status = dg_run_on_quota(reader->pool, job, argument, &found);
    if (status == DG_OK && found.raised)
        status = DG_BAD_INPUT;
    dg_errors_move(errors, &found, DG_NOWHERE);
    reader->errors = NULL;
    return status;
}

typedef struct lookup {
    dg_reader reader;
    const char *name;
    bool wants_text; /* and not the path */
    const char *answer;
} lookup;

static void look_up(void *argument)
{
    lookup *l = argument;
    dg_file file;
    if (dg_file_load(&l->reader, l->name, DG_NOWHERE, &file))
        l->answer = l->wants_text ? dg_file_text(&l->reader, &file) : file.path;
}

static dg_status answer(const dg_context *context, lookup l, dg_writer writer, size_t *length,
                        dg_errors *errors)
{
    if (!l.name || (writer.capacity && !writer.text))
        return DG_REFUSE(errors, DG_MISUSE, "expected a file's name, and a place for the text");
    dg_pool pool = {0};
    l.reader = (dg_reader){.pool = &pool, .sources = dg_sources_of(context)};
    const dg_status status = run(&l.reader, look_up, &l, errors);
    if (status == DG_OK)
        dg_write(&writer, "%s", l.answer);
    if (status == DG_OK && length)
        *length = writer.length;
    dg_pool_free(&pool);
    return status;
}

dg_status dg_find_file(const dg_context *context, const char *file, char *path, size_t capacity,
                       size_t *length, dg_errors *errors)
{
    return answer(context, (lookup){.name = file}, (dg_writer){path, capacity, 0}, length, errors);
}

dg_status dg_read_file_text(const dg_context *context, const char *file, char *text,
                            size_t capacity, size_t *length, dg_errors *errors)
{
    return answer(context, (lookup){.name = file, .wants_text = true},
                  (dg_writer){text, capacity, 0}, length, errors);
}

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
    l.reader = (dg_reader){.pool = &l.csv->pool, .sources = dg_sources_of(context)};
    const dg_status status = run(&l.reader, read_csv, &l, errors);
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
