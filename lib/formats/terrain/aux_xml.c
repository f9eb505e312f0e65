/* The .aux.xml in which GDAL and ArcGIS put what a grid's own format has no room for. As in GDAL,
 * it overrules the grid. */
#include "base/number.h"
#include "formats/terrain/georeference.h"

typedef struct aux {
    dg_reader *reader;
    dg_where where;
    const char *band; /* the element of the first */
} aux;

/* The content of the first such element, or NULL. */
static const char *content_of(dg_pool *pool, const char *text, const char *tag)
{
    const char *open = strstr(text, dg_format(pool, "<%s", tag));
    const char *start = open ? strchr(open, '>') : NULL;
    const char *end = start ? strstr(start, dg_format(pool, "</%s>", tag)) : NULL;
    return end ? dg_trimmed(pool, start + 1, (size_t)(end - start - 1)) : NULL;
}

/* Leaves `value` alone if the element is absent. */
static bool read_number(const aux *a, const char *tag, double *value)
{
    const char *text = content_of(a->reader->pool, a->band, tag);
    return !text || dg_parse_number(text, value) ||
           DG_FAIL(a->reader->errors, a->where, "%s is '%.40s'; expected a number", tag, text);
}

bool dg_aux_xml_read(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid)
{
    dg_pool *pool = r->reader->pool;
    const size_t raised = r->reader->errors->raised;
    dg_file file;
    if (!dg_load_companion(r, ".aux.xml", &file))
        return r->reader->errors->raised == raised;
    const char *text = dg_file_text(r->reader, &file);
    if (!text)
        return false;
    if (!strstr(text, "</PAMDataset>"))
        dg_report(r->notes, (dg_where){file.path, 0},
                  "the file is empty or cut short, so the heights may lack their scale or unit");
    const char *first = strstr(text, "<PAMRasterBand band=\"1\"");
    const aux a = {
        r->reader, {file.path, 0}, first ? content_of(pool, first, "PAMRasterBand") : NULL};
    if (!a.band)
        return true;
    const char *gap = content_of(pool, a.band, "NoDataValue");
    double no_data;
    if (gap && dg_parse_number(gap, &no_data)) /* one that is not finite is a gap in any case */
        for (size_t i = 0; i < grid->nx * grid->ny; i++)
            grid->heights[i] = dg_unless_gap(grid->heights[i], no_data);
    const char *unit = content_of(pool, a.band, "UnitType");
    return read_number(&a, "Scale", &g->scale) && read_number(&a, "Offset", &g->offset) &&
           (!unit || !*unit || dg_length_named(unit, &g->height_unit) ||
            r->options.height_unit > 0 ||
            DG_FAIL(
                r->reader->errors, a.where,
                "the heights are in '%.40s', which is not known; give `height_unit` in the scene",
                unit));
}
