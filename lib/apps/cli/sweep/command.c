/* `drivegraph sweep`. */
#include <inttypes.h>
#include <unistd.h>

#include "apps/cli/sweep/sweep.h"
#include "apps/common/command.h"
#include "apps/common/recording.h"
#include "apps/common/text.h"

#define MAX_JOBS 4096
#define MAX_SAMPLES 10000000

typedef struct loaded {
    dg_sweep *sweep;
    uint64_t fingerprint; /* of all that the rows depend on */
} loaded;

static const char *statistic_at(size_t index)
{
    static const char *const names[] = {"last", "min", "max", "mean"};
    return index < G_N_ELEMENTS(names) ? names[index] : NULL;
}

static int read_axes(const cli_call *call, dg_sweep_def *def)
{
    dg_sweep_axis *axes = CLI_NEW(call->pool, dg_sweep_axis, call->options.count);
    bool any_sampled = false;
    def->axes = axes;
    CLI_EACH_OPTION (given, call) {
        const bool sampled = g_str_equal(given->option->name, "--sample");
        dg_setting setting;
        if (!sampled && !g_str_equal(given->option->name, "--vary"))
            continue;
        if (!cli_read_setting(call, given, &setting))
            return EXIT_BAD_INPUT;
        axes[def->axis_count++] =
            (dg_sweep_axis){setting.path, setting.value, sampled, setting.file};
        any_sampled |= sampled;
    }
    if (!def->axis_count)
        return cli_complain(EXIT_BAD_INPUT,
                            "sweep needs --vary or --sample; see drivegraph sweep --help");
    if (any_sampled && !cli_value(call, "--samples"))
        return cli_complain(EXIT_BAD_INPUT, "--sample needs --samples N, to say how many");
    if (!any_sampled && (cli_value(call, "--samples") || cli_value(call, "--seed")))
        return cli_complain(EXIT_BAD_INPUT, "--samples and --seed need a --sample; for the "
                                            "scene's own seed, use --set seed=N");
    return EXIT_OK;
}

/* The ranks on one machine share its cores, unless mpirun has already bound each to its own. */
static bool read_counts(const cli_call *call, const sweep_ranks *ranks, dg_sweep_def *def)
{
    const long share = MAX(sysconf(_SC_NPROCESSORS_ONLN) / ranks->neighbours, 1);
    uint64_t jobs = MIN((size_t)share, dg_cpu_count()), samples = 0;
    const bool valid = cli_read_count(call, "--jobs", 1, MAX_JOBS, &jobs) &&
                       cli_read_count(call, "--samples", 1, MAX_SAMPLES, &samples) &&
                       cli_read_count(call, "--seed", 0, (uint64_t)1 << 53, &def->seed);
    def->threads = (size_t)jobs;
    def->samples = (size_t)samples;
    return valid;
}

/* The size keeps one piece from running into the next. */
static void digest(GChecksum *sum, const void *bytes, size_t size)
{
    g_checksum_update(sum, (const guchar *)&size, sizeof size);
    g_checksum_update(sum, bytes, (gssize)size);
}

static void digest_text(GChecksum *sum, const char *text)
{
    digest(sum, text ? text : "", text ? strlen(text) : 0);
}

/* Files count by their contents, so that they may be elsewhere on another machine. */
static uint64_t take_fingerprint(cli_pool *pool, const dg_sweep_def *def, const dg_sweep *sweep,
                                 const cli_recording *recording)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    const dg_scene_def *scene = def->scene;
    digest_text(sum, cli_format(pool, "%s %zu %" PRIu64, dg_version(), def->samples, def->seed));
    digest_text(sum, scene->rate);
    digest_text(sum, scene->duration);
    for (const dg_setting *s = scene->settings; s != scene->settings + scene->setting_count; s++)
        digest_text(sum, cli_format(pool, "%s=%s", s->path, s->value));
    for (const dg_sweep_axis *axis = def->axes; axis < def->axes + def->axis_count; axis++)
        digest_text(sum, cli_format(pool, "%s %s", axis->file, axis->values));
    CLI_ENUMERATE (column, dg_sweep_column, sweep)
        digest_text(sum, column->name);
    for (size_t i = 0; i < recording->files->len; i++) {
        const cli_recorded *file = recording->files->pdata[i];
        digest(sum, file->bytes, file->size);
    }
    return g_ascii_strtoull(cli_copy_part(pool, g_checksum_get_string(sum), 16), NULL, 16);
}

/* The runs are given copies of the files, so that editing those does not disturb them. */
static int load(cli_call *call, const sweep_ranks *ranks, loaded *result)
{
    dg_scene_def scene;
    dg_sweep_def def = {
        .size = sizeof def, .scene = &scene, .statistics = cli_value(call, "--stats")};
    if (!cli_read_scene_options(call, &scene) || !read_counts(call, ranks, &def) ||
        read_axes(call, &def) != EXIT_OK)
        return EXIT_BAD_INPUT;
    cli_recording *files = cli_record(call);
    const dg_status status = dg_sweep_load(call->context, &def, &result->sweep, call->errors);
    if (status != DG_OK)
        return cli_report(call, status);
    const dg_sweep_info *info =
        dg_sweep_describe(CLI_OWN(call->pool, result->sweep, dg_sweep_destroy));
    files->ended = true;
    result->fingerprint = take_fingerprint(call->pool, &def, result->sweep, files);
    if (info->threads < MIN(def.threads, info->run_count))
        cli_complain(0, "warning: could start only %zu of %zu threads", info->threads, def.threads);
    return EXIT_OK;
}

/* Rank 0 goes first, so that a mistake is reported once. */
static int load_on_all(cli_call *call, const sweep_ranks *ranks, loaded *result)
{
    const bool leads = ranks->rank == 0;
    int status = sweep_ranks_agree(ranks, leads ? load(call, ranks, result) : EXIT_OK);
    if (status == EXIT_OK)
        status = sweep_ranks_agree(ranks, leads ? EXIT_OK : load(call, ranks, result));
    if (status != EXIT_OK || sweep_ranks_match(ranks, result->fingerprint))
        return status;
    return leads ? cli_complain(EXIT_BAD_INPUT, "the ranks do not all have the same options, files "
                                                "and release of drivegraph")
                 : EXIT_BAD_INPUT;
}

/* A rank that gives up midway does not take its leave, and mpirun then ends the others. */
static int sweep(cli_call *call)
{
    sweep_results *results = CLI_NEW(call->pool, sweep_results, 1);
    loaded own = {0};
    sweep_ranks ranks;
    int status = sweep_ranks_join(call, &ranks);
    if (status != EXIT_OK)
        return status;
    const bool leads = ranks.rank == 0;
    status = load_on_all(call, &ranks, &own);
    if (status == EXIT_OK)
        status = sweep_ranks_agree(
            &ranks,
            leads ? sweep_results_open(call, own.sweep, own.fingerprint, results) : EXIT_OK);
    if (status == EXIT_OK) {
        status =
            leads ? sweep_lead(call, &ranks, own.sweep, results) : sweep_follow(&ranks, own.sweep);
        if (status != EXIT_OK)
            return status;
        status = leads ? sweep_results_finish(call, results) : EXIT_OK;
    }
    if (ranks.transport)
        ranks.transport->leave();
    return leads ? status : EXIT_OK;
}

const cli_command cli_sweep = {
    .name = "sweep",
    .operand = "SCENE|GRAPH",
    .summary = "Runs a grid or a random sample of values, on all cores",
    .options =
        (const cli_option[]){
            {"--vary", "PATH=VALUES", "A,B,C or FROM..TO:COUNT, in every combination; repeats",
             NULL},
            {"--sample", "PATH=RANGE", "Draws from FROM..TO, MEAN+-DEVIATION or A,B,C; repeats",
             NULL},
            {"--samples", "N", "How many draws, for each combination", NULL},
            {"--seed", "N", "Of the draws [0]", NULL},
            {"--stats", "NAMES", "Of each logged path, separated by commas [last]", NULL},
            {"--output", "FILE", "The CSV, one row a run; resumes if it was interrupted", "-o"},
            {"--restart", NULL, "Discards what an interrupted sweep has done", NULL},
            {"--jobs", "N", "Runs at a time, in each rank under mpirun [the cores]", "-j"},
            {"--progress", NULL, "Shows the bar even without a terminal, as under mpirun", NULL},
            CLI_SET_OPTION,
            CLI_LOG_OPTION,
            CLI_RATE_OPTION,
            CLI_DURATION_OPTION,
            {0}},
    .examples = "  drivegraph new my_truck\n"
                "  drivegraph sweep my_truck/drive.yaml --log chassis.x \\\n"
                "      --vary mu=0.4,0.9 --vary grade=0..10%:3\n"
                "  drivegraph sweep my_truck/drive.yaml --stats max -o mass.csv \\\n"
                "      --sample chassis.mass=1.6..2.4t --samples 10\n"
                "  mpirun -n 2 drivegraph sweep my_truck/drive.yaml \\\n"
                "      --vary vx0=0..20:5 -o speeds.csv\n",
    .run = sweep,
    .choices = {"NAMES", statistic_at}};
