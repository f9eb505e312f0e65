/* From the command's options to a plan. What cannot be read is refused here; a number that is out
 * of range fails only its own runs. */
#include <inttypes.h>
#include <math.h>

#include "analysis/sweep/sweep.h"
#include "base/errors.h"
#include "base/number.h"

static const char *const STATISTICS[] = {"last", "min", "max", "mean", NULL};

const char *sweep_statistic_name(size_t index)
{
    return index < SWEEP_STATISTICS ? STATISTICS[index] : NULL;
}

bool sweep_read_count(const cli_call *call, const char *option, uint64_t least, uint64_t most,
                      uint64_t *value)
{
    const char *text = cli_value(call, option);
    double number;
    if (!text)
        return true;
    if (!dg_parse_number(text, &number) || number != floor(number) || number < (double)least ||
        number > (double)most) {
        cli_complain(EXIT_BAD_INPUT,
                     "%s: got '%s'; expected a whole number from %" PRIu64 " to %" PRIu64, option,
                     text, least, most);
        return false;
    }
    *value = (uint64_t)number;
    return true;
}

static bool read_statistics(const cli_call *call, sweep_plan *plan)
{
    bool wanted[SWEEP_STATISTICS] = {false};
    const char *given = cli_value(call, "--stats");
    const dg_words words = dg_split(call->pool, given ? given : "", "," DG_SPACE);
    DG_EACH (const char *, word, words) {
        const int index = dg_word_index(STATISTICS, *word);
        if (index < 0) {
            dg_hint hint = {.word = *word};
            dg_hint_offer_all(&hint, STATISTICS);
            cli_complain(EXIT_BAD_INPUT, "--stats: there is no '%s'%s", *word, dg_hint_text(&hint));
            return false;
        }
        if (!wanted[index])
            *DG_PUSH(call->pool, plan->statistics) = (sweep_statistic)index;
        wanted[index] = true;
    }
    if (!words.count)
        *DG_PUSH(call->pool, plan->statistics) = SWEEP_LAST;
    return true;
}

/* Loads the scene with one more setting, only to see whether it can be. */
static bool try_value(const cli_call *call, const sweep_plan *plan, const sweep_axis *axis,
                      const char *text)
{
    dg_scene_def def = plan->scene;
    dg_setting *settings = DG_NEW(call->pool, dg_setting, def.setting_count + 1);
    for (size_t i = 0; i < def.setting_count; i++)
        settings[i] = def.settings[i];
    settings[def.setting_count++] = (dg_setting){axis->path, text, axis->option, 0};
    def.settings = settings;
    dg_scene *scene = NULL;
    const dg_status status = dg_scene_load(call->context, &def, &scene, call->errors);
    dg_scene_destroy(scene);
    return status == DG_OK;
}

static const dg_field *first_writable(dg_pool *pool, const dg_model *model, const char *path)
{
    size_t count = 0;
    dg_model_match(model, path, NULL, 0, &count, NULL);
    const dg_field **fields = DG_NEW(pool, const dg_field *, count);
    dg_model_match(model, path, fields, count, &count, NULL);
    for (size_t i = 0; i < count; i++) {
        const dg_field_info *info = dg_field_describe(fields[i]);
        if (!info->wired && info->role < DG_OUTPUT)
            return fields[i];
    }
    return NULL;
}

static double usual_value(const dg_model *model, const dg_field *field)
{
    dg_vehicle *vehicle = NULL;
    double value = 0;
    if (dg_vehicle_create(model, &vehicle, NULL) == DG_OK)
        dg_get(vehicle, field, &value);
    dg_vehicle_destroy(vehicle);
    return value;
}

/* A path that means no field, or none that can be written, is left to the scene to explain. */
static bool find_field(const cli_call *call, const sweep_plan *plan, const dg_scene *scene,
                       sweep_axis *axis)
{
    const char *slash = strchr(axis->path, '/'), *path = slash ? slash + 1 : axis->path;
    const char *id = dg_copy_part(call->pool, axis->path, strcspn(axis->path, "/"));
    const dg_entrant *entrant;
    axis->usual = dg_same(path, "mu") ? 1 : 0;
    if (!strpbrk(path, ".*"))
        return true;
    for (size_t i = 0; (entrant = dg_scene_entrant(scene, i)); i++) {
        if (slash && !dg_same(id, entrant->id))
            continue;
        const dg_field *field = first_writable(call->pool, entrant->model, path);
        axis->field = field ? dg_field_describe(field) : NULL;
        if (!field)
            break;
        axis->usual = usual_value(entrant->model, field);
    }
    if (!axis->field && try_value(call, plan, axis, "0"))
        dg_report(call->errors, (dg_where){axis->option, 0}, "%s cannot be varied", axis->path);
    return axis->field != NULL;
}

static bool check_unique(const cli_call *call, const sweep_plan *plan, const sweep_axis *axis)
{
    const char *other = NULL;
    for (const sweep_axis *earlier = plan->axes.items; earlier < axis; earlier++)
        other = dg_same(earlier->path, axis->path) ? earlier->option : other;
    for (size_t i = 0; i < plan->scene.setting_count; i++)
        other = dg_same(plan->scene.settings[i].path, axis->path) ? "--set" : other;
    if ((plan->scene.rate && dg_same(axis->path, "rate")) ||
        (plan->scene.duration && dg_same(axis->path, "duration")))
        other = dg_format(call->pool, "--%s", axis->path);
    return !other || DG_FAIL(call->errors, ((dg_where){axis->option, 0}), "%s is also given by %s",
                             axis->path, other);
}

/* Trying each value that is not a number also records the files that it names. */
static bool read_axis(const cli_call *call, sweep_plan *plan, const dg_scene *scene,
                      const cli_given *given)
{
    dg_setting setting;
    if (!cli_read_setting(call, given, &setting))
        return false;
    sweep_axis *axis = DG_PUSH(call->pool, plan->axes);
    *axis = (sweep_axis){.option = setting.file,
                         .path = setting.path,
                         .is_sampled = dg_same(setting.file, "--sample")};
    if (!check_unique(call, plan, axis) || !find_field(call, plan, scene, axis) ||
        !sweep_read_axis(call, axis, setting.value))
        return false;
    if (sweep_is_numeric(axis) && axis->field)
        return true;
    if (sweep_is_numeric(axis)) /* only a load tells whether the key exists, and its unit */
        return try_value(call, plan, axis,
                         axis->values.count
                             ? axis->values.items[0].text
                             : dg_format(call->pool, "%s %s", dg_exact(axis->a).text, axis->unit));
    bool valid = true;
    DG_EACH (sweep_value, value, axis->values)
        valid &= try_value(call, plan, axis, value->text);
    return valid;
}

static int count_runs(const cli_call *call, sweep_plan *plan)
{
    uint64_t samples = 1;
    bool any_sampled = false;
    DG_EACH (sweep_axis, axis, plan->axes)
        any_sampled |= axis->is_sampled;
    if (!plan->axes.count)
        return cli_complain(EXIT_BAD_INPUT,
                            "sweep needs --vary or --sample; see drivegraph sweep --help");
    if (any_sampled && !cli_value(call, "--samples"))
        return cli_complain(EXIT_BAD_INPUT, "--sample needs --samples N, to say how many");
    if (!any_sampled && (cli_value(call, "--samples") || cli_value(call, "--seed")))
        return cli_complain(EXIT_BAD_INPUT, "--samples and --seed need a --sample; for the "
                                            "scene's own seed, use --set seed=N");
    if (!sweep_read_count(call, "--samples", 1, SWEEP_MAX_RUNS, &samples) ||
        !sweep_read_count(call, "--seed", 0, (uint64_t)1 << 53, &plan->seed))
        return EXIT_BAD_INPUT;
    plan->runs = plan->samples = (size_t)samples;
    for (size_t i = plan->axes.count; i--;) {
        sweep_axis *axis = &plan->axes.items[i];
        const size_t count = axis->is_sampled ? 1 : axis->values.count;
        if (count > SWEEP_MAX_RUNS / plan->runs)
            return cli_complain(EXIT_BAD_INPUT, "that is more than %d runs", SWEEP_MAX_RUNS);
        axis->stride = plan->runs;
        plan->runs *= count;
    }
    return EXIT_OK;
}

static void write_header(dg_pool *pool, dg_writer *header, const sweep_plan *plan,
                         const dg_scene *scene)
{
    const dg_column *column;
    DG_EACH (const sweep_axis, axis, plan->axes)
        dg_write(header, "%s,", cli_csv_cell(pool, axis->path));
    for (size_t i = 0; (column = dg_scene_column(scene, i)); i++) {
        bool is_varied = false;
        DG_EACH (const sweep_axis, axis, plan->axes)
            is_varied |= dg_same(axis->path, column->name);
        DG_EACH (const sweep_statistic, statistic, plan->statistics)
            if (*statistic == SWEEP_LAST && !is_varied)
                dg_write(header, "%s,", cli_csv_cell(pool, column->name));
            else
                dg_write(header, "%s,",
                         cli_csv_cell(
                             pool, dg_format(pool, "%s.%s", column->name, STATISTICS[*statistic])));
    }
    dg_write(header, "time,error");
}

static const char *make_header(dg_pool *pool, const sweep_plan *plan, const dg_scene *scene)
{
    dg_writer header = {0};
    write_header(pool, &header, plan, scene);
    header = (dg_writer){DG_NEW(pool, char, header.length + 1), header.length + 1, 0};
    write_header(pool, &header, plan, scene);
    return header.text;
}

static uint64_t digest_text(uint64_t hash, const char *text)
{
    return cli_digest(hash, text, text ? strlen(text) : 0);
}

/* Files count by their contents, so that they may be elsewhere on another machine. */
static uint64_t take_fingerprint(dg_pool *pool, const sweep_plan *plan, const cli_recording *files)
{
    const dg_scene_def *def = &plan->scene;
    uint64_t hash = digest_text(0, dg_format(pool, "%s %zu %zu %" PRIu64 " %s", dg_version(),
                                             plan->runs, plan->samples, plan->seed, plan->header));
    hash = digest_text(digest_text(hash, def->rate), def->duration);
    for (size_t i = 0; i < def->setting_count; i++)
        hash = digest_text(digest_text(hash, def->settings[i].path), def->settings[i].value);
    DG_EACH (const sweep_axis, axis, plan->axes) {
        hash = digest_text(hash, dg_format(pool, "%s %d %a %a", axis->option, (int)axis->spread,
                                           axis->a, axis->b));
        hash = digest_text(hash, axis->unit);
        DG_EACH (const sweep_value, value, axis->values)
            hash = digest_text(hash, value->text);
    }
    for (size_t i = 0; i < files->count; i++)
        hash = cli_digest(hash, files->files[i].bytes, files->files[i].size);
    return hash;
}

static void destroy_scene(void *scene)
{
    dg_scene_destroy(scene);
}

int sweep_make_plan(cli_call *call, sweep_plan *plan)
{
    if (!read_statistics(call, plan) || !cli_read_scene_options(call, &plan->scene))
        return EXIT_BAD_INPUT;
    cli_recording *files = cli_record(call);
    plan->context = call->context;
    dg_scene *scene = NULL;
    void **owned = dg_pool_adopt(call->pool, destroy_scene);
    const dg_status loaded = dg_scene_load(call->context, &plan->scene, &scene, call->errors);
    *owned = scene;
    if (loaded != DG_OK)
        return cli_report(call, loaded);

    bool valid = true;
    DG_EACH (cli_given, given, call->options)
        if (dg_same(given->option->name, "--vary") || dg_same(given->option->name, "--sample"))
            valid &= read_axis(call, plan, scene, given);
    const int status = valid ? count_runs(call, plan) : cli_report(call, DG_BAD_INPUT);
    if (status != EXIT_OK)
        return status;
    cli_end_recording(call, files);
    plan->columns = dg_scene_describe(scene)->column_count;
    plan->header = make_header(call->pool, plan, scene);
    plan->fingerprint = take_fingerprint(call->pool, plan, files);
    return EXIT_OK;
}
