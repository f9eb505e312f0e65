/* Rows arrive in any order. Each goes at once into a journal, FILE.partial:
 *
 *     # drivegraph sweep 1 FINGERPRINT
 *     run,check,HEADER
 *     RUN,CHECK,ROW
 *
 * CHECK is a hash of RUN and ROW, so a line that a crash tore is only a run to do again. FILE
 * itself is written when all rows are there. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "analysis/sweep/sweep.h"

static void release(void *argument)
{
    sweep_results *results = argument;
    for (size_t run = 0; run < results->plan->runs; run++)
        free(results->rows[run]);
    if (results->journal)
        fclose(results->journal);
}

static uint32_t check_of(size_t run, const char *row)
{
    return (uint32_t)(cli_digest(run, row, strlen(row)) >> 24);
}

static void keep(sweep_results *results, size_t run, char *row)
{
    results->rows[run] = row;
    results->done++;
    results->failed += sweep_row_failed(row);
}

static void recover_row(sweep_results *results, char *line)
{
    char *end = NULL;
    line[strcspn(line, "\n")] = '\0';
    const size_t run = strtoull(line, &end, 10);
    if (*end != ',' || run >= results->plan->runs || results->rows[run])
        return;
    const unsigned long check = strtoul(end + 1, &end, 16);
    char *row = *end == ',' && check == check_of(run, end + 1) ? strdup(end + 1) : NULL;
    if (row)
        keep(results, run, row);
}

/* False if the journal is not empty, and is not of this sweep. */
static bool recover(sweep_results *results, const char *title)
{
    char *line = NULL;
    size_t capacity = 0;
    const bool is_ours = getline(&line, &capacity, results->journal) < 0 || dg_same(line, title);
    while (is_ours && getline(&line, &capacity, results->journal) > 0)
        recover_row(results, line);
    free(line);
    return is_ours;
}

/* Where the file system has no locks, it goes on without. */
static bool is_in_use(FILE *journal)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(fileno(journal), F_SETLK, &whole) != 0 && (errno == EACCES || errno == EAGAIN);
}

static int open_journal(const cli_call *call, sweep_results *results)
{
    const sweep_plan *plan = results->plan;
    const char *path = results->journal_path;
    const char *title =
        dg_format(call->pool, "# drivegraph sweep 1 %016" PRIx64 "\n", plan->fingerprint);
    FILE *journal = results->journal = fopen(path, "a+");
    if (!journal)
        return cli_cannot_write(path);
    if (is_in_use(journal))
        return cli_complain(EXIT_FAILED, "another sweep is writing %s", results->path);
    if (cli_value(call, "--restart") && ftruncate(fileno(journal), 0) != 0)
        return cli_cannot_write(path);
    rewind(journal);
    if (!recover(results, title))
        return cli_complain(EXIT_BAD_INPUT,
                            "%s is of a sweep with other options or files, or by "
                            "another release; to discard it, add --restart",
                            path);
    if (results->done)
        cli_complain(EXIT_OK, "resuming: %zu of %zu runs are done", results->done, plan->runs);
    if (fseek(journal, -1, SEEK_END) != 0)
        fprintf(journal, "%srun,check,%s\n", title, plan->header);
    else if (fgetc(journal) != '\n' && fseek(journal, 0, SEEK_END) == 0)
        fputc('\n', journal);
    if (fseek(journal, 0, SEEK_END) == 0 && !ferror(journal))
        return EXIT_OK;
    const int status = cli_cannot_write(path);
    if (!results->done) /* half a title would be taken for that of another sweep */
        unlink(path);
    return status;
}

static int open_output(const cli_call *call, sweep_results *results)
{
    const int status = cli_open(call->pool, &results->output, results->path);
    if (status == EXIT_OK)
        fprintf(results->output.stream, "%s\n", results->plan->header);
    return status;
}

int sweep_results_open(const cli_call *call, const sweep_plan *plan, sweep_results *results)
{
    *results = (sweep_results){.plan = plan,
                               .rows = DG_NEW(call->pool, char *, plan->runs),
                               .path = cli_value(call, "--output")};
    *dg_pool_adopt(call->pool, release) = results;
    if (!results->path || dg_same(results->path, "-") || dg_is_stream(results->path))
        return open_output(call, results);
    results->journal_path = dg_format(call->pool, "%s.partial", results->path);
    if (cli_check_output(results->path) != EXIT_OK ||
        cli_check_output(results->journal_path) != EXIT_OK)
        return EXIT_BAD_INPUT;
    if (access(results->path, W_OK) != 0 && errno != ENOENT)
        return cli_cannot_write(results->path);
    return open_journal(call, results);
}

static void print_rows_in_order(sweep_results *results)
{
    for (; results->printed < results->plan->runs && results->rows[results->printed];
         results->printed++)
        fprintf(results->output.stream, "%s\n", results->rows[results->printed]);
}

int sweep_results_add(sweep_results *results, sweep_outcome outcome)
{
    if (!outcome.row)
        return cli_complain(EXIT_FAILED, "out of memory; try fewer --jobs");
    keep(results, outcome.run, outcome.row);
    if (results->journal) {
        fprintf(results->journal, "%zu,%08" PRIx32 ",%s\n", outcome.run,
                check_of(outcome.run, outcome.row), outcome.row);
        return dg_flush(results->journal) ? EXIT_OK : cli_cannot_write(results->journal_path);
    }
    print_rows_in_order(results);
    return dg_flush(results->output.stream) ? EXIT_OK : cli_cannot_write(results->output.path);
}

int sweep_results_finish(const cli_call *call, sweep_results *results)
{
    if (results->journal && open_output(call, results) != EXIT_OK)
        return EXIT_FAILED;
    print_rows_in_order(results);
    const bool has_results = results->failed < results->plan->runs;
    if ((has_results ? cli_close(&results->output)
                     : cli_close_incomplete(call->pool, &results->output)) != EXIT_OK)
        return EXIT_FAILED;
    if (results->journal)
        unlink(results->journal_path);
    if (results->failed)
        return cli_complain(EXIT_FAILED, "%zu of %zu runs failed; the column 'error' says why",
                            results->failed, results->plan->runs);
    return EXIT_OK;
}
