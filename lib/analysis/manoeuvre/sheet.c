#include "analysis/manoeuvre/sheet.h"

#include "base/assert.h"

static dg_figure figure_of(cell given)
{
    return (dg_figure){.key = given.key,
                       .label = given.label,
                       .value = isfinite(given.value) ? given.value + 0.0 : NAN, /* never -0 */
                       .unit = given.kind.unit,
                       .shown_unit = given.kind.shown_unit,
                       .shown_scale = given.kind.shown_scale,
                       .decimals = given.kind.decimals};
}

void dg_sheet_add(sheet *page, const char *key, const char *label, quantity kind, double value)
{
    *DG_PUSH(page->pool, page->figures) = figure_of((cell){key, label, kind, value});
}

void dg_sheet_add_row(sheet *page, const cell *cells, size_t count)
{
    DG_ASSERT(!page->columns || page->columns == count);
    page->columns = count;
    for (size_t i = 0; i < count; i++)
        *DG_PUSH(page->pool, page->cells) = figure_of(cells[i]);
}

dg_test_result dg_sheet_result(const sheet *page, const char *name, const char *title)
{
    if (page->refusal)
        return (dg_test_result){.name = name, .title = title, .refusal = page->refusal};
    return (dg_test_result){.name = name,
                            .title = title,
                            .figures = page->figures.items,
                            .figure_count = page->figures.count,
                            .notes = page->notes.items,
                            .note_count = page->notes.count,
                            .table = page->cells.items,
                            .row_count = page->columns ? page->cells.count / page->columns : 0,
                            .column_count = page->columns};
}
