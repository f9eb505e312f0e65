/* Which columns of the data are matched, and which drive the scene. */
#include "analysis/fit/problem.h"
#include "formats/table/headings.h"
#include "scene/sections.h"

/* A sensor's noise may carry an input past its range by this share of the column's extent. */
#define OVERSHOOT 0.1

typedef struct source {
    size_t column;
    double sign, factor; /* 0 to go by its unit */
    dg_where where;
} source;

static bool find_source(fit_loader *l, const dg_setting *given, source *s, bool *used)
{
    char *name = dg_trimmed(l->r.pool, given->value, strlen(given->value));
    char *star = strrchr(name, '*');
    *s = (source){.sign = *name == '-' ? -1 : 1, .where = {given->file, given->line}};
    if (star && dg_parse_number(dg_skip_space(star + 1), &s->factor) && s->factor != 0)
        *star = '\0';
    name += *name == '-';
    if (!dg_series_find(&l->data, dg_trimmed(l->r.pool, name, strlen(name)), s->where, &s->column))
        return false;
    if (s->column < l->data.names.count)
        used[s->column] = true;
    return true;
}

/* For each row of the file, or NULL. */
static double *read_source(fit_loader *l, const source *s, const char *unit)
{
    dg_unit wanted;
    dg_unit_parse(unit, &wanted, NULL);
    double *numbers = dg_series_read(&l->data, s->column, wanted, s->factor);
    size_t count = 0;
    for (size_t i = 0; numbers && i < l->data.count; i++) {
        numbers[i] *= s->sign;
        count += !isnan(numbers[i]);
    }
    if (numbers && !count)
        dg_report(l->r.errors, l->data.where, "column %zu has no numbers", s->column + 1);
    return count ? numbers : NULL;
}

/* ---- Driving ---- */

/* It bridges the gaps. */
static const dg_array *read_curve(fit_loader *l, const source *s, const char *unit)
{
    const double *numbers = read_source(l, s, unit);
    dg_array *curve = numbers ? dg_array_new(l->r.pool, 2 * l->data.count) : NULL;
    size_t count = 0;
    for (size_t i = 0; curve && i < l->data.count; i++)
        if (!isnan(numbers[i])) {
            curve->numbers[count++] = l->data.times[i] - l->fit->info.start;
            curve->numbers[count++] = numbers[i];
        }
    if (curve)
        curve->count = count;
    return curve;
}

static bool check_range(fit_loader *l, const source *s, const fit_drive *drive)
{
    const dg_field_info *info = &drive->gauge.column.field->info;
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 1; i < drive->curve->count; i += 2) {
        least = dg_min(least, drive->curve->numbers[i]);
        most = dg_max(most, drive->curve->numbers[i]);
    }
    const double slack = OVERSHOOT * dg_max(fabs(least), fabs(most));
    char range[96] = "";
    dg_range_write(&(dg_writer){range, sizeof range, 0}, info);
    return (least >= info->min - slack && most <= info->max + slack) ||
           DG_FAIL(
               l->r.errors, s->where,
               "%s: column %zu goes from %g to %g; expected %s. Put its unit in its heading, or "
               "scale it, as in COLUMN*0.01",
               info->path, s->column + 1, least, most, range);
}

static bool is_driven(const dg_fit *fit, const dg_gauge *gauge)
{
    DG_EACH (fit_drive, drive, fit->drives)
        if (dg_gauges_overlap(&drive->gauge, gauge))
            return true;
    return false;
}

static bool add_drive(fit_loader *l, const dg_gauge *gauge, const source *s)
{
    const dg_column *column = &gauge->column;
    dg_errors refusal = {0};
    const bool is_open = dg_check_handle(l->fit->scene->vehicles.items[column->entrant],
                                         column->field, &refusal) == DG_OK;
    dg_errors_move(l->r.errors, &refusal, s->where);
    if (!is_open || !dg_check_adjustable(&l->r, column->field, s->where))
        return false;
    if (!dg_is_scalar(column->field->info.type) || column->field->info.array)
        return DG_FAIL(l->r.errors, s->where, "%s is a part of a field, and cannot be driven",
                       column->name);
    if (dg_unknown_of(l->fit, gauge) || is_driven(l->fit, gauge))
        return DG_FAIL(l->r.errors, s->where, "%s is varied or driven already", column->name);
    const fit_drive drive = {*gauge, read_curve(l, s, column->unit)};
    if (!drive.curve || !check_range(l, s, &drive))
        return false;
    *DG_PUSH(l->r.pool, l->fit->drives) = drive;
    return true;
}

/* As if the scene had `driver: {speed: ...}`. What its overrides set stays as they set it. */
static void give_cycle(fit_loader *l, dg_actor *actor, const dg_array *cycle, dg_where where)
{
    dg_pool *pool = l->r.pool;
    const dg_yaml *speed = dg_new_node(pool, DG_SCALAR, "0", where);
    dg_read_driver(&l->r, actor, dg_with_key(pool, &(dg_yaml){.where = where}, "speed", speed));
    actor->driver.cycle = cycle;
    actor->driver.way = dg_curve_at(cycle, 0, NULL) < 0 ? -1 : 1;
    dg_fields fields = {0};
    dg_lookup lookup = {.pool = pool, .scope = actor->entrant.model->root};
    for (size_t i = actor->first_override; i < actor->settings.count; i++)
        dg_resolve_all(&lookup, actor->settings.items[i].path, &fields);
    DG_EACH (dg_field *, field, fields)
        DG_EACH (dg_target, target, (*field)->targets)
            dg_take_over(actor, target->field);
}

/* Besides fields, there are the driver's speed and the speed at the start. */
static void drive_path(fit_loader *l, const char *path, const source *s)
{
    bool is_speed = false;
    DG_EACH (dg_actor, actor, l->fit->scene->fleet) {
        const char *own = dg_path_within(actor, path);
        if (!own || (!dg_same(own, "vx0") && !dg_same(own, "driver.speed")))
            continue;
        const dg_array *curve = read_curve(l, s, "m/s");
        is_speed = true;
        if (curve && dg_same(own, "vx0"))
            *DG_PUSH(l->r.pool, l->settings) = *dg_copy_settings(
                l->r.pool,
                &(dg_setting){path, dg_exact(dg_curve_at(curve, 0, NULL)).text, s->where.file, 0},
                1);
        else if (curve)
            give_cycle(l, actor, curve, s->where);
    }
    const dg_gauges gauges = is_speed ? (dg_gauges){0} : dg_find_gauges(&l->r, path, s->where);
    for (size_t i = 0; i < gauges.count && add_drive(l, &gauges.items[i], s); i++)
        ;
}

/* ---- Matching ---- */

static void add_signal(fit_loader *l, const char *path, const dg_gauges *gauges, const source *s)
{
    if (gauges->count > 1)
        dg_report(l->r.errors, s->where, "'%s' is %zu numbers, such as %s; a column matches one",
                  path, gauges->count, gauges->items[0].column.name);
    const dg_column *column = gauges->count == 1 ? &gauges->items[0].column : NULL;
    const double *numbers = column ? read_source(l, s, column->unit) : NULL;
    const dg_fit_residual none = {0, NAN, NAN, NAN};
    if (numbers)
        *DG_PUSH(l->r.pool, l->fit->signals) = (fit_signal){
            .info = {column->name, column->unit, 1, numbers + l->skipped, NULL, NULL, none, none},
            .gauge = gauges->items[0],
            .is_heading = dg_has_extension(column->name, ".yaw")};
}

static const char *lowered(dg_pool *pool, const char *text)
{
    char *copy = dg_copy(pool, text);
    for (char *c = copy; *c; c++)
        *c = (char)(dg_is_letter(*c) ? *c | ('a' - 'A') : *c);
    return copy;
}

/* The path that a heading begins with, before any unit: "chassis.vx [km/h]", "chassis.vx_kmh".
 * Its own letters must not pass for a unit, so then they are taken out of the heading. */
static dg_gauges gauges_of_heading(fit_loader *l, const char **heading, const char **path)
{
    dg_scene_reader quiet = {.scene = l->r.scene, .pool = l->r.pool, .world = l->r.world};
    char *name = dg_copy_part(l->r.pool, *heading, strcspn(*heading, DG_SPACE "([{<,"));
    dg_gauges gauges = {0};
    for (char *end = name + strlen(name);
         end && end > name && !gauges.count && !dg_is_pattern(name); end = strrchr(name, '_')) {
        *end = '\0';
        gauges = dg_find_gauges(&quiet, name, DG_NOWHERE);
        if (!gauges.count)
            gauges = dg_find_gauges(&quiet, lowered(l->r.pool, name), DG_NOWHERE);
    }
    const char *rest = *heading + strlen(name);
    dg_unit unit;
    double scale;
    if (!gauges.count || !dg_unit_parse(gauges.items[0].column.unit, &unit, NULL) ||
        (*rest == '_' && !dg_loose_unit(rest + 1, strlen(rest + 1), unit, &scale)))
        return (dg_gauges){0};
    if (dg_heading_unit(name, unit, &scale) != DG_SILENT && !strpbrk(rest, "([{<"))
        *heading = rest;
    *path = name;
    return gauges;
}

/* False if the column is of no use. */
static bool link_by_heading(fit_loader *l, size_t index)
{
    const source s = {index, 1, 0, l->data.where};
    const char *path = NULL;
    const dg_gauges gauges = gauges_of_heading(l, &l->data.names.items[index], &path);
    if (!gauges.count)
        return false;
    const dg_gauge *gauge = &gauges.items[0];
    const dg_field_info *info = &gauge->column.field->info;
    if (info->role == DG_OUTPUT || info->wired) {
        if (!l->fit->def.matched_count)
            add_signal(l, path, &gauges, &s);
        return true;
    }
    if (info->role != DG_INPUT || dg_unknown_of(l->fit, gauge) || is_driven(l->fit, gauge))
        return false;
    dg_note_data(l, s.where, dg_format(l->r.pool, "column %zu drives %s", index + 1, path));
    DG_EACH (dg_gauge, each, gauges)
        add_drive(l, each, &s);
    return true;
}

static void link_by_headings(fit_loader *l, const bool *used)
{
    const dg_words *names = &l->data.names;
    char unused[300] = "";
    dg_writer list = {unused, sizeof unused, 0};
    for (size_t i = 0; i < names->count; i++) {
        const char *heading = names->items[i];
        if (*heading && i != l->data.clock && !used[i] && !link_by_heading(l, i))
            dg_write(&list, "%s'%s'", list.length ? ", " : "", heading);
    }
    const dg_where where = l->data.where;
    if (!l->fit->signals.count && !l->r.errors->raised)
        dg_report(l->r.errors, where,
                  "no column is named after an output of the scene%s%s. Say what one measures, as "
                  "with --match chassis.vx=COLUMN",
                  *unused ? "; there are " : "", unused);
    else if (*unused && !l->fit->def.matched_count)
        dg_note_data(l, where, dg_format(l->r.pool, "these columns are not used: %s", unused));
}

static void read_weight(fit_loader *l, const dg_setting *given)
{
    const dg_where where = {given->file, given->line};
    const dg_gauges gauges = dg_find_gauges(&l->r, given->path, where);
    double weight = 1;
    bool found = !gauges.count;
    dg_read_text(&l->r, given->value, where,
                 (dg_spec){.name = given->path, .range = DG_BETWEEN(0, 1e12)}, &weight);
    DG_EACH (dg_gauge, gauge, gauges)
        DG_EACH (fit_signal, signal, l->fit->signals)
            if (dg_same(gauge->column.name, signal->info.path)) {
                signal->info.weight = weight;
                found = true;
            }
    if (!found)
        dg_report(l->r.errors, where, "%s is matched to no column, so it has no weight",
                  given->path);
}

/* A signal's residuals square to its weight if its errors are as large as its own standard
 * deviation. So neither its unit nor its number of samples counts. Returns that number. */
static size_t scale_signal(const dg_fit *fit, fit_signal *signal, double total_weight)
{
    double count = 0, mean = 0, squares = 0;
    for (size_t row = fit->first_row; row < fit->end_row; row++) {
        const double value = signal->info.measured[row], change = value - mean;
        if (!fit->info.is_fitted[row] || isnan(value))
            continue;
        mean += change / ++count;
        squares += change * (value - mean);
    }
    if (squares <= 1e-18 * count * mean * mean) /* it is constant */
        squares = count * (mean != 0 ? mean * mean : 1);
    signal->factor = count && total_weight ? sqrt(signal->info.weight / total_weight / squares) : 0;
    return signal->factor > 0 ? (size_t)count : 0;
}

static bool scale_signals(fit_loader *l)
{
    dg_fit *fit = l->fit;
    const size_t rows = fit->info.row_count, unknowns = fit->unknowns.count;
    if (rows * fit->signals.count > FIT_MAX_NUMBERS / (unknowns + 4))
        return DG_FAIL(l->r.errors, l->data.where,
                       "%zu rows of %zu signals are too many for %zu values: rows x signals x "
                       "(values + 4) may be %d; thin the data out",
                       rows, fit->signals.count, unknowns, FIT_MAX_NUMBERS);
    double total_weight = 0;
    size_t samples = 0;
    DG_EACH (fit_signal, signal, fit->signals)
        total_weight += signal->info.weight;
    DG_EACH (fit_signal, signal, fit->signals) {
        samples += scale_signal(fit, signal, total_weight);
        signal->info.before = signal->before = DG_NEW(l->r.pool, double, rows);
        signal->info.after = signal->after = DG_NEW(l->r.pool, double, rows);
        for (size_t row = 0; row < rows; row++)
            signal->before[row] = signal->after[row] = NAN;
    }
    return !unknowns || samples > unknowns ||
           DG_FAIL(l->r.errors, l->data.where,
                   "%zu samples with any weight are too few to fit %zu values", samples, unknowns);
}

bool dg_link_columns(fit_loader *l)
{
    const dg_fit_def *def = &l->fit->def;
    bool *used = DG_NEW(l->r.pool, bool, l->data.names.count);
    source s;
    for (size_t i = 0; i < def->driven_count; i++)
        if (find_source(l, &def->driven[i], &s, used))
            drive_path(l, def->driven[i].path, &s);
    for (size_t i = 0; i < def->matched_count; i++)
        if (find_source(l, &def->matched[i], &s, used)) {
            const dg_gauges gauges = dg_find_gauges(&l->r, def->matched[i].path, s.where);
            add_signal(l, def->matched[i].path, &gauges, &s);
        }
    link_by_headings(l, used);
    for (size_t i = 0; i < def->weight_count && !l->r.errors->raised; i++)
        read_weight(l, &def->weights[i]);
    return !l->r.errors->raised && scale_signals(l);
}
