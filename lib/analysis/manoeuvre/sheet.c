#include "analysis/manoeuvre/sheet.h"

#include "base/assert.h"

static dg_figure figure_of(const char *key, const char *label, dg_figure kind, double value)
{
    kind.key = key;
    kind.label = label;
    kind.value = isfinite(value) ? value + 0.0 : NAN; /* never -0 */
    return kind;
}

void dg_sheet_add(sheet *page, const char *key, const char *label, dg_figure kind, double value)
{
    *DG_PUSH(page->pool, page->figures) = figure_of(key, label, kind, value);
}

/* The first column's key begins each row. */
void dg_sheet_add_cell(sheet *page, const char *key, const char *label, dg_figure kind,
                       double value)
{
    *DG_PUSH(page->pool, page->cells) = figure_of(key, label, kind, value);
    page->rows += dg_same(key, page->cells.items->key);
}

dg_test_result dg_sheet_result(const sheet *page, const char *name, const char *title)
{
    DG_ASSERT(!page->rows || page->cells.count % page->rows == 0);
    if (page->refusal)
        return (dg_test_result){.name = name, .title = title, .refusal = page->refusal};
    return (dg_test_result){.name = name,
                            .title = title,
                            .figures = page->figures.items,
                            .figure_count = page->figures.count,
                            .notes = page->notes.items,
                            .note_count = page->notes.count,
                            .table = page->cells.items,
                            .row_count = page->rows,
                            .column_count = page->rows ? page->cells.count / page->rows : 0};
}
