#include "analysis/sweep/plan.h"

#include "scene/sections.h"

static const char *const STATISTICS[] = {"last", "min", "max", "mean", NULL};

static bool read_statistics(sweep_plan *plan, const char *given)
{
    bool wanted[SWEEP_STATISTICS] = {false};
    const dg_words words = dg_split(&plan->pool, given ? given : "", "," DG_SPACE);
    DG_EACH (const char *, word, words) {
        const int index = dg_word_index(STATISTICS, *word);
        if (index < 0) {
            dg_hint hint = {.word = *word};
            dg_hint_offer_all(&hint, STATISTICS);
            return DG_FAIL(plan->errors, DG_NOWHERE, "there is no statistic '%s'%s", *word,
                           dg_hint_text(&hint));
        }
        if (!wanted[index])
            *DG_PUSH(&plan->pool, plan->statistics) = (sweep_statistic)index;
        wanted[index] = true;
    }
    if (!words.count)
        *DG_PUSH(&plan->pool, plan->statistics) = SWEEP_LAST;
    return true;
}

dg_status dg_load_variant(dg_pool *pool, const sweep_plan *plan, const dg_setting *more,
                          size_t count, dg_scene **scene, dg_errors *errors)
{
    dg_scene_def def = plan->def;
    const size_t shared = def.setting_count;
    dg_setting *settings = DG_NEW(pool, dg_setting, shared + count);
    for (size_t i = 0; i < shared + count; i++)
        settings[i] = i < shared ? def.settings[i] : more[i - shared];
    def.settings = settings;
    def.setting_count += count;
    const dg_status status = dg_scene_load_like(plan->context, &def, plan->scene, scene, errors);
    if (status == DG_NO_MEMORY)
        dg_pool_exhausted(pool);
    return status;
}

/* Loads the scene with one more setting, only to see whether it can be. */
static bool try_value(sweep_plan *plan, const sweep_axis *axis, const char *text)
{
    const dg_setting setting = {axis->path, text, axis->where.file, 0};
    dg_scene *scene = NULL;
    const dg_status status = dg_load_variant(&plan->pool, plan, &setting, 1, &scene, plan->errors);
    dg_scene_destroy(scene);
    return status == DG_OK;
}

static const dg_field *first_writable(dg_fields fields)
{
    DG_EACH (dg_field *, field, fields)
        if (!(*field)->info.wired && !(*field)->seal && (*field)->info.role < DG_OUTPUT)
            return *field;
    return NULL;
}

/* A path that means no field, or none that can be written, is left to the scene to explain. */
static bool find_field(sweep_plan *plan, sweep_axis *axis)
{
    const char *slash = strchr(axis->path, '/'), *path = slash ? slash + 1 : axis->path;
    const char *id = dg_copy_part(&plan->pool, axis->path, strcspn(axis->path, "/"));
    const dg_entrant *entrant;
    axis->usual = dg_same(path, "mu") ? 1 : 0;
    if (!strpbrk(path, ".*"))
        return true;
    for (size_t i = 0; (entrant = dg_scene_entrant(plan->scene, i)); i++) {
        dg_lookup lookup = {.pool = &plan->pool, .scope = entrant->model->root};
        dg_fields fields = {0};
        if ((slash && !dg_same(id, entrant->id)) || !dg_resolve(&lookup, path, &fields))
            continue;
        const dg_field *field = first_writable(fields);
        axis->field = field;
        axis->entrant = i;
        if (!field)
            break;
        if (dg_axis_is_numeric(axis))
            axis->usual =
                *dg_value_of(entrant->model->values, field->targets.items[0].field).numbers;
    }
    if (!axis->field && try_value(plan, axis, "0"))
        dg_report(plan->errors, axis->where, "%s cannot be varied", axis->path);
    return axis->field != NULL;
}

static bool check_unique(sweep_plan *plan, const sweep_axis *axis)
{
    const dg_scene_def *def = &plan->def;
    const char *other = NULL;
    for (const sweep_axis *earlier = plan->axes.items; earlier < axis; earlier++)
        if (dg_same(earlier->path, axis->path))
            other = earlier->where.file ? earlier->where.file : "another axis";
    for (size_t i = 0; i < def->setting_count; i++)
        if (dg_same(def->settings[i].path, axis->path))
            other = def->settings[i].file ? def->settings[i].file : "a setting";
    if ((def->rate && dg_same(axis->path, "rate")) ||
        (def->duration && dg_same(axis->path, "duration")))
        other = "an option of its own";
    return !other ||
           DG_FAIL(plan->errors, axis->where, "%s is also given by %s", axis->path, other);
}

/* Trying each value that is not a number also shows the context the files that it names. */
static bool read_axis(sweep_plan *plan, const dg_sweep_axis *given)
{
    sweep_axis *axis = DG_PUSH(&plan->pool, plan->axes);
    *axis = (sweep_axis){.path = dg_copy(&plan->pool, given->path),
                         .where.file = dg_copy(&plan->pool, given->file),
                         .is_sampled = given->sampled};
    if (!check_unique(plan, axis) || !find_field(plan, axis) ||
        !dg_axis_read(&plan->pool, axis, given->values, plan->errors))
        return false;
    if (dg_axis_is_numeric(axis) && axis->field)
        return true;
    if (dg_axis_is_numeric(axis)) /* only a load tells whether the key exists, and its unit */
        return try_value(plan, axis,
                         axis->values.count
                             ? axis->values.items[0].text
                             : dg_format(&plan->pool, "%s %s", dg_exact(axis->a).text, axis->unit));
    bool valid = true;
    DG_EACH (sweep_value, value, axis->values)
        valid &= try_value(plan, axis, value->text);
    return valid;
}

static bool count_runs(sweep_plan *plan, size_t samples)
{
    bool any_sampled = false;
    plan->runs = plan->samples = samples ? samples : 1;
    for (size_t i = plan->axes.count; i--;) {
        sweep_axis *axis = &plan->axes.items[i];
        const size_t count = axis->is_sampled ? 1 : axis->values.count;
        DG_ASSERT(count > 0);
        if (count > SWEEP_MAX_RUNS / plan->runs)
            return DG_FAIL(plan->errors, DG_NOWHERE, "that is more than %d runs", SWEEP_MAX_RUNS);
        axis->stride = plan->runs;
        plan->runs *= count;
        any_sampled |= axis->is_sampled;
    }
    return any_sampled == (samples > 0) ||
           DG_FAIL(plan->errors, DG_NOWHERE,
                   "a sampled axis and a number of samples need each other");
}

static void name_columns(sweep_plan *plan)
{
    DG_EACH (const sweep_axis, axis, plan->axes)
        *DG_PUSH(&plan->pool, plan->columns) = (dg_column){
            axis->path, axis->field ? axis->field->info.unit : "", axis->field, axis->entrant};
    const dg_column *logged;
    for (size_t i = 0; (logged = dg_scene_column(plan->scene, i)); i++) {
        bool is_varied = false;
        DG_EACH (const sweep_axis, axis, plan->axes)
            is_varied |= dg_same(axis->path, logged->name);
        DG_EACH (const sweep_statistic, statistic, plan->statistics) {
            dg_column *column = DG_PUSH(&plan->pool, plan->columns);
            *column = *logged;
            if (*statistic != SWEEP_LAST || is_varied)
                column->name =
                    dg_format(&plan->pool, "%s.%s", logged->name, STATISTICS[*statistic]);
        }
    }
    *DG_PUSH(&plan->pool, plan->columns) = (dg_column){.name = "time", .unit = "s"};
}

bool dg_plan_sweep(sweep_plan *plan, const dg_sweep_def *def)
{
    dg_pool *pool = &plan->pool;
    dg_scene_def *own = &plan->def;
    *own = (dg_scene_def){.size = sizeof *own,
                          .file = dg_copy(pool, own->file),
                          .rate = dg_copy(pool, own->rate),
                          .duration = dg_copy(pool, own->duration),
                          .log = dg_copy(pool, own->log),
                          .settings = dg_copy_settings(pool, own->settings, own->setting_count),
                          .setting_count = own->setting_count};
    plan->seed = def->seed;
    if (!read_statistics(plan, def->statistics) ||
        dg_load_variant(pool, plan, NULL, 0, &plan->scene, plan->errors) != DG_OK)
        return false;
    bool valid = true;
    for (size_t i = 0; i < def->axis_count; i++)
        valid &= read_axis(plan, &def->axes[i]);
    if (!valid || !count_runs(plan, def->samples))
        return false;
    name_columns(plan);
    return true;
}
