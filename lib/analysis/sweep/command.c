/* `drivegraph sweep`. */
#include <unistd.h>

#include "analysis/sweep/sweep.h"

#define MAX_JOBS 4096

/* The ranks on one machine share its cores, unless mpirun has already bound each to its own. */
static uint64_t usual_jobs(const sweep_ranks *ranks)
{
    const size_t allowed = sweep_count_cores();
    const long share = sysconf(_SC_NPROCESSORS_ONLN) / ranks->neighbours;
    return share < 1 ? 1 : (size_t)share < allowed ? (size_t)share : allowed;
}

static int prepare(cli_call *call, const sweep_ranks *ranks, sweep_plan *plan, sweep_crew **crew)
{
    uint64_t jobs = usual_jobs(ranks);
    if (!sweep_read_count(call, "--jobs", 1, MAX_JOBS, &jobs))
        return EXIT_BAD_INPUT;
    const int status = sweep_make_plan(call, plan);
    if (status != EXIT_OK)
        return status;
    *crew = sweep_crew_start(call->pool, plan, jobs < plan->runs ? (size_t)jobs : plan->runs);
    return *crew ? EXIT_OK : EXIT_FAILED;
}

/* Rank 0 goes first, so that a mistake is reported once. */
static int prepare_all(cli_call *call, const sweep_ranks *ranks, sweep_plan *plan,
                       sweep_crew **crew)
{
    const bool leads = ranks->rank == 0;
    int status = sweep_ranks_agree(ranks, leads ? prepare(call, ranks, plan, crew) : EXIT_OK);
    if (status == EXIT_OK)
        status = sweep_ranks_agree(ranks, leads ? EXIT_OK : prepare(call, ranks, plan, crew));
    if (status != EXIT_OK || sweep_ranks_match(ranks, plan->fingerprint))
        return status;
    return leads ? cli_complain(EXIT_BAD_INPUT, "the ranks do not all have the same options, files "
                                                "and release of drivegraph")
                 : EXIT_BAD_INPUT;
}

/* A rank that gives up midway does not take its leave, and mpirun then ends the others. */
static int sweep(cli_call *call)
{
    sweep_plan *plan = DG_NEW(call->pool, sweep_plan, 1);
    sweep_results *results = DG_NEW(call->pool, sweep_results, 1);
    sweep_crew *crew = NULL;
    sweep_ranks ranks;
    int status = sweep_ranks_join(call, &ranks);
    if (status != EXIT_OK)
        return status;
    const bool leads = ranks.rank == 0;
    status = prepare_all(call, &ranks, plan, &crew);
    if (status == EXIT_OK)
        status =
            sweep_ranks_agree(&ranks, leads ? sweep_results_open(call, plan, results) : EXIT_OK);
    if (status == EXIT_OK) {
        status = leads ? sweep_lead(call, &ranks, crew, results) : sweep_follow(&ranks, crew);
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
    .choices = {"NAMES", sweep_statistic_name}};
