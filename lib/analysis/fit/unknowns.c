/* What a fit varies, and between which bounds. */
#include "analysis/fit/problem.h"
#include "analysis/sweep/axes.h"
#include "scene/sections.h"

/* Bounds further apart than this factor are searched by ratios, and not by differences. */
#define WIDE 100

double dg_value_at_share(const fit_unknown *unknown, double share)
{
    const double low = unknown->value.low, high = unknown->value.high;
    if (share >= 1)
        return high;
    return unknown->is_logarithmic ? low * pow(high / low, share) : dg_lerp(low, high, share);
}

double dg_share_of_value(const fit_unknown *unknown, double value)
{
    const double low = unknown->value.low, high = unknown->value.high;
    value = dg_clamp(value, low, high);
    return unknown->is_logarithmic ? log(value / low) / log(high / low)
                                   : (value - low) / (high - low);
}

bool dg_gauges_overlap(const dg_gauge *a, const dg_gauge *b)
{
    if (a->column.entrant != b->column.entrant || a->index != b->index)
        return false;
    DG_EACH (dg_target, target, a->column.field->targets)
        if (dg_leads_to(b->column.field, target->field))
            return true;
    return false;
}

const fit_unknown *dg_unknown_of(const dg_fit *fit, const dg_gauge *gauge)
{
    DG_EACH (fit_unknown, unknown, fit->unknowns)
        DG_EACH (dg_gauge, target, unknown->targets)
            if (dg_gauges_overlap(target, gauge))
                return unknown;
    return NULL;
}

/* They are spelled as a sweep's. */
bool dg_read_bounds(fit_loader *l, const dg_setting *setting, double bounds[2], const char **unit)
{
    const dg_where where = {setting->file, setting->line};
    sweep_axis axis = {.path = setting->path, .where = where, .is_sampled = true};
    const bool is_range = strstr(setting->value, "..") && !strstr(setting->value, "...") &&
                          !strpbrk(setting->value, ",:");
    if (is_range && !dg_axis_read(l->r.pool, &axis, setting->value, l->r.errors))
        return false;
    bounds[0] = axis.a;
    bounds[1] = axis.b;
    *unit = axis.unit;
    return (axis.spread == SWEEP_UNIFORM && axis.a < axis.b) ||
           DG_FAIL(l->r.errors, where,
                   "%s: got '%s'; expected a lower and a higher number, as in 0.5..2, and any unit",
                   setting->path, setting->value);
}

static bool check_target(fit_loader *l, fit_unknown *u, size_t index, dg_where where)
{
    const dg_gauge *target = &u->targets.items[index];
    const dg_field *field = target->column.field;
    const dg_field_info *info = &field->info;
    const char *name = target->column.name;
    dg_errors refusal = {0};
    const bool is_open = dg_check_handle(l->fit->scene->vehicles.items[target->column.entrant],
                                         field, &refusal) == DG_OK;
    dg_errors_move(l->r.errors, &refusal, where);
    if (!is_open ||
        !dg_quantity_parse(&l->r.reader, name, info->unit,
                           dg_format(l->r.pool, "1 %s", u->value.unit), where, &u->scales[index]))
        return false;
    if (dg_is_scalar(info->type) && info->type != DG_REAL)
        return DG_FAIL(l->r.errors, where, "%s is not a real number, so sweep it instead", name);
    dg_spend(l->r.pool, where, u->targets.count * l->fit->unknowns.count);
    const fit_unknown *other = dg_unknown_of(l->fit, target);
    if (other)
        return DG_FAIL(l->r.errors, where, "'%s' and '%s' both vary %s", other->value.path,
                       u->value.path, name);
    /* A bound may be a limit that is itself excluded: a run there fails, and is passed over. */
    const double low = u->value.low * u->scales[index], high = u->value.high * u->scales[index];
    char range[96] = "";
    dg_range_write(&(dg_writer){range, sizeof range, 0}, info);
    return (low >= info->min - 1e-14 * fabs(low) && high <= info->max + 1e-14 * fabs(high)) ||
           DG_FAIL(l->r.errors, where, "%s: %g..%g is out of range; expected %s%s%s", name, low,
                   high, range, *info->unit ? " " : "", info->unit);
}

/* It starts from the mean of what it stands for. */
static bool find_targets(fit_loader *l, fit_unknown *u, dg_where where)
{
    u->targets = dg_find_gauges(&l->r, u->value.path, where);
    if (!u->targets.count)
        return false;
    if (!*u->value.unit)
        u->value.unit = u->targets.items[0].column.unit;
    u->scales = DG_NEW(l->r.pool, double, u->targets.count);
    double sum = 0;
    for (size_t i = 0; i < u->targets.count; i++) {
        if (!check_target(l, u, i, where))
            return false;
        sum += dg_read_gauge(l->fit->scene, &u->targets.items[i]) / u->scales[i];
    }
    u->value.before = sum / (double)u->targets.count;
    return true;
}

/* Only a load tells whether a key exists, and what it takes. */
static bool check_key(fit_loader *l, const fit_unknown *u, dg_where where)
{
    const char *path = u->value.path;
    if (dg_is_among(path, "rate duration seed"))
        return DG_FAIL(l->r.errors, where, "%s cannot be fitted", path);
    DG_EACH (fit_unknown, other, l->fit->unknowns)
        if (dg_same(other->value.path, path))
            return DG_FAIL(l->r.errors, where, "%s is varied twice", path);
    const size_t count = l->settings.count;
    dg_scene_def def = l->fit->scene_def;
    dg_status status = DG_OK;
    for (int end = 0; end < 2 && status == DG_OK; end++) {
        const dg_digits bound = dg_exact(dg_value_at_share(u, end));
        *DG_PUSH(l->r.pool, l->settings) = (dg_setting){
            path, dg_format(l->r.pool, "%s %s", bound.text, u->value.unit), where.file, where.line};
        def.settings = l->settings.items;
        def.setting_count = l->settings.count;
        dg_scene *scene = NULL;
        status = dg_scene_load_like(l->fit->context, &def, l->fit->scene, &scene, l->r.errors);
        dg_scene_destroy(scene);
        l->settings.count = count;
    }
    return status == DG_OK;
}

static bool read_unknown(fit_loader *l, const dg_setting *given)
{
    const dg_where where = {given->file, given->line};
    double bounds[2];
    fit_unknown u = {.value = {.path = dg_copy(l->r.pool, given->path),
                               .before = NAN,
                               .after = NAN,
                               .uncertainty = NAN,
                               .rivals = DG_NEW(l->r.pool, const char *, 1)}};
    if (!dg_read_bounds(l, given, bounds, &u.value.unit))
        return false;
    u.value.low = bounds[0];
    u.value.high = bounds[1];
    u.is_logarithmic =
        bounds[0] > 0 && bounds[1] > WIDE * bounds[0] && isfinite(bounds[1] / bounds[0]);
    if (strpbrk(given->path, ".*") ? !find_targets(l, &u, where) : !check_key(l, &u, where))
        return false;
    *DG_PUSH(l->r.pool, l->fit->unknowns) = u;
    return true;
}

bool dg_read_unknowns(fit_loader *l)
{
    const dg_fit_def *def = &l->fit->def;
    if (def->varied_count > FIT_MAX_UNKNOWNS)
        return DG_FAIL(l->r.errors, DG_NOWHERE, "a fit varies at most %d values", FIT_MAX_UNKNOWNS);
    bool valid = true;
    for (size_t i = 0; i < def->varied_count; i++)
        valid &= read_unknown(l, &def->varied[i]);
    return valid;
}
