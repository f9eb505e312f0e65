#include "world/grid.h"

/* A cell is so many typical boxes wide. A box that is in more cells than the most is in none. */
#define CELL_SIZE 2
#define MOST_CELLS 256
#define FURTHEST_CELL 1e9

typedef struct dg_grid_entry {
    int32_t x, y;
    int box;
} entry;

typedef struct span {
    int32_t x[2], y[2];
} span;

#define EACH_CELL(cx, cy, cells)                              \
    for (int32_t cx = (cells).x[0]; cx <= (cells).x[1]; cx++) \
        for (int32_t cy = (cells).y[0]; cy <= (cells).y[1]; cy++)

static int32_t cell_at(const dg_grid_of_boxes *grid, double place)
{
    return (int32_t)(dg_clamp(place * grid->per_metre, -FURTHEST_CELL, FURTHEST_CELL) +
                     FURTHEST_CELL);
}

static span span_of(const dg_grid_of_boxes *grid, const dg_bounds *box)
{
    return (span){{cell_at(grid, box->low.x), cell_at(grid, box->high.x)},
                  {cell_at(grid, box->low.y), cell_at(grid, box->high.y)}};
}

static bool is_large(span cells)
{
    return (int64_t)(cells.x[1] - cells.x[0] + 1) * (cells.y[1] - cells.y[0] + 1) > MOST_CELLS;
}

static uint32_t bucket_of(const dg_grid_of_boxes *grid, int32_t x, int32_t y)
{
    return ((uint32_t)x * 0x9e3779b1U + (uint32_t)y) & grid->mask;
}

/* Counts the entries of each bucket in `starts`; or once there is room, stores them backwards. */
static void enter_all(const dg_grid_of_boxes *grid)
{
    for (int i = 0; i < grid->count; i++) {
        if (dg_is_empty(&grid->boxes[i]))
            continue;
        const span own = span_of(grid, &grid->boxes[i]);
        const bool large = is_large(own);
        const span cells = large ? (span){0} : own;
        EACH_CELL(x, y, cells)
        {
            int *start = &grid->starts[large ? grid->mask + 1 : bucket_of(grid, x, y)];
            if (grid->entries)
                grid->entries[--*start] = (entry){x, y, i};
            else
                ++*start;
        }
    }
}

dg_grid_of_boxes dg_grid_boxes(dg_arena *arena, const dg_bounds *boxes, int count, int typical)
{
    double sum = 1, sized = 1;
    for (const dg_bounds *box = boxes; box < boxes + typical; box++)
        if (!dg_is_empty(box)) {
            sum += dg_max(box->high.x - box->low.x, box->high.y - box->low.y);
            sized++;
        }
    uint32_t buckets = 1;
    while (buckets < 2 * (uint32_t)count)
        buckets *= 2;
    dg_grid_of_boxes grid = {boxes, count, sized / (CELL_SIZE * sum), buckets - 1,
                             .starts = DG_TAKE_ZEROED(arena, int, buckets + 2)};
    enter_all(&grid);
    for (uint32_t i = 0; i <= buckets; i++)
        grid.starts[i + 1] += grid.starts[i];
    grid.entries = DG_TAKE(arena, entry, grid.starts[buckets]);
    enter_all(&grid);
    return grid;
}

static bool overlap(const dg_bounds *a, const dg_bounds *b)
{
    return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
           b->low.y <= a->high.y && a->low.z <= b->high.z && b->low.z <= a->high.z;
}

/* Two boxes may share several cells. The one that counts has the low corner of their overlap. */
void dg_visit_boxes(const dg_grid_of_boxes *grid, const dg_bounds *around, dg_visit_fn *visit,
                    void *user)
{
    if (dg_is_empty(around))
        return;
    const span cells = span_of(grid, around);
    if (is_large(cells)) {
        for (int i = 0; i < grid->count; i++)
            if (overlap(around, &grid->boxes[i]))
                visit(user, i);
        return;
    }
    EACH_CELL(x, y, cells)
    {
        const int *start = &grid->starts[bucket_of(grid, x, y)];
        for (const entry *e = grid->entries + start[0]; e < grid->entries + start[1]; e++) {
            const dg_bounds *box = &grid->boxes[e->box];
            if (e->x == x && e->y == y && overlap(around, box) &&
                cell_at(grid, dg_max(around->low.x, box->low.x)) == x &&
                cell_at(grid, dg_max(around->low.y, box->low.y)) == y)
                visit(user, e->box);
        }
    }
    const int *large = &grid->starts[grid->mask + 1];
    for (const entry *e = grid->entries + large[0]; e < grid->entries + large[1]; e++)
        if (overlap(around, &grid->boxes[e->box]))
            visit(user, e->box);
}
