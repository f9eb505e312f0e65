#include "base/table.h"

dg_array *dg_array_new(dg_pool *pool, size_t count)
{
    dg_array *array = dg_alloc(pool, 1, sizeof(dg_array) + count * sizeof(double));
    array->count = count;
    return array;
}

double dg_table_at(const dg_array *table, double x, double *slope)
{
    const double *first = table->numbers, *last = first + table->count - 2;
    if (slope)
        *slope = 0;
    if (!(x >= first[0]))
        return first[1];
    if (x >= last[0])
        return last[1];

    const double *row = first;
    for (size_t span = table->count / 2 - 1; span > 1; span -= span / 2)
        row += row[2 * (span / 2)] <= x ? 2 * (span / 2) : 0;
    const double rise = (row[3] - row[1]) / (row[2] - row[0]);
    if (slope)
        *slope = rise;
    return row[1] + rise * (x - row[0]);
}
