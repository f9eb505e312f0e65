/* Where the run lies on the data's clock, and which rows are fitted or held out. */
#include "analysis/fit/problem.h"

static dg_where where_is(const fit_loader *l, size_t row)
{
    return (dg_where){l->data.where.file, l->data.lines[row]};
}

/* Data that begin late and end after the run may be a later part of it, or have another clock. */
static bool read_start(fit_loader *l)
{
    const char *text = l->fit->def.start;
    const double *times = l->data.times, first = times[0], last = times[l->data.count - 1];
    const double duration = l->fit->scene->info.duration;
    const double interval = (last - first) / dg_max((double)l->data.count - 1, 1);
    if (text && dg_same(text, "first"))
        l->fit->info.start = first;
    else if (text)
        return dg_quantity_parse(&l->r.reader, "start", "s", text, DG_NOWHERE, &l->fit->info.start);
    else if (first > duration || (first > 1.5 * interval && last > duration + DG_SAME_TIME))
        return DG_FAIL(l->r.errors, where_is(l, 0),
                       "the data, from %.10g to %.10g s, %s the run, from 0 to %g s. Say when the "
                       "run starts by their clock, as with --start first or --start 0",
                       first, last, first > duration ? "do not overlap" : "only partly overlap",
                       duration);
    return true;
}

/* Leaves `span` alone if there is no text. */
static bool read_span(fit_loader *l, const char *name, const char *text, double span[2])
{
    const char *unit = "";
    double scale = 1;
    if (text && (!dg_read_bounds(l, &(dg_setting){.path = name, .value = text}, span, &unit) ||
                 !dg_quantity_parse(&l->r.reader, name, "s", dg_format(l->r.pool, "1 %s", unit),
                                    DG_NOWHERE, &scale)))
        return false;
    span[0] *= scale;
    span[1] *= scale;
    return true;
}

static bool is_within(const double span[2], double time)
{
    return time >= span[0] - DG_SAME_TIME && time <= span[1] + DG_SAME_TIME;
}

static bool mark_rows(fit_loader *l, const double span[2], const double validation[2])
{
    dg_fit *fit = l->fit;
    dg_fit_info *info = &fit->info;
    bool *is_fitted = DG_NEW(l->r.pool, bool, info->row_count), any_held_out = false;
    bool *is_held_out = DG_NEW(l->r.pool, bool, info->row_count);
    const double from = info->times[0], to = info->times[info->row_count - 1];
    size_t needed = 0;
    for (size_t row = 0; row < info->row_count; row++) {
        any_held_out |= is_held_out[row] = is_within(validation, info->times[row]);
        is_fitted[row] = !is_held_out[row] && is_within(span, info->times[row]);
        fit->first_row = is_fitted[row] && !fit->end_row ? row : fit->first_row;
        fit->end_row = is_fitted[row] ? row + 1 : fit->end_row;
        needed = is_fitted[row] || is_held_out[row] ? row + 1 : needed;
    }
    info->is_fitted = is_fitted;
    info->is_held_out = is_held_out;
    info->row_count = needed;
    const bool lacks_fitted = !fit->end_row && (fit->unknowns.count || !needed);
    if (lacks_fitted || (fit->def.validation && !any_held_out))
        return DG_FAIL(l->r.errors, DG_NOWHERE,
                       "no row is left to %s: the data overlap the run from %.10g to %.10g s",
                       lacks_fitted ? "fit" : "validate on", from, to);
    return true;
}

/* A scene that gives no duration lasts as long as the data. */
bool dg_choose_rows(fit_loader *l)
{
    dg_fit *fit = l->fit;
    dg_fit_info *info = &fit->info;
    double span[2] = {-INFINITY, INFINITY}, validation[2] = {INFINITY, -INFINITY};
    if (!read_start(l) || !read_span(l, "span", fit->def.span, span) ||
        !read_span(l, "validation", fit->def.validation, validation))
        return false;
    const double *times = l->data.times, last = times[l->data.count - 1];
    const double run[2] = {info->start, fit->scene->has_duration
                                            ? info->start + fit->scene->info.duration
                                            : dg_max(last, info->start)};
    for (size_t row = 0; row < l->data.count; row++) {
        info->row_count += is_within(run, times[row]);
        l->skipped += !info->row_count;
    }
    if (info->row_count < 2)
        return DG_FAIL(l->r.errors, where_is(l, 0),
                       "the data, from %.10g to %.10g s, do not overlap the run, from %.10g to "
                       "%.10g s, by two rows or more",
                       times[0], last, run[0], run[1]);
    info->times = times + l->skipped;
    if (info->times[0] == info->times[info->row_count - 1])
        return DG_FAIL(l->r.errors, where_is(l, l->skipped),
                       "every row is at %.10g s; expected a column of times that rise",
                       info->times[0]);
    const size_t after = l->skipped + info->row_count;
    const double wanted = dg_max(span[1], validation[1]);
    if (after < l->data.count && times[after] <= wanted)
        dg_note_data(l, where_is(l, after),
                     dg_format(l->r.pool,
                               "the scene's duration ends the run at %.10g s, so the last %zu of "
                               "%zu rows are not used",
                               run[1], l->data.count - after, l->data.count));
    if (!fit->def.start && times[0] > 1.5 * (times[1] - times[0]))
        dg_note_data(l, where_is(l, 0),
                     dg_format(l->r.pool, "the data begin %.10g s into the run", times[0]));
    return mark_rows(l, span, validation);
}
