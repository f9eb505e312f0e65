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
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "apps/cli/sweep/sweep.h"
#include "apps/common/text.h"

#define CHECK_LENGTH 8

static void release(void *argument)
{
    sweep_results *results = argument;
    for (size_t run = 0; run < results->runs; run++)
        g_free(results->rows[run]);
    if (results->journal)
        fclose(results->journal);
}

char *sweep_line_of(const dg_sweep *sweep, const dg_sweep_row *row)
{
    g_autoptr(cli_pool) pool = cli_pool_new();
    GString *line = g_string_new("");
    for (size_t i = 0; i < dg_sweep_describe(sweep)->column_count; i++) {
        if (row->texts[i])
            g_string_append(line, cli_csv_cell(pool, row->texts[i]));
        else if (!isnan(row->values[i]))
            g_string_append(line, cli_number(row->values[i]).text);
        g_string_append_c(line, ',');
    }
    return g_string_free(g_string_append(line, row->error ? cli_csv_cell(pool, row->error) : ""),
                         FALSE);
}

static const char *header_of(cli_pool *pool, const dg_sweep *sweep)
{
    GString *line = g_string_new("");
    CLI_ENUMERATE (column, dg_sweep_column, sweep)
        g_string_append_printf(line, "%s,", cli_csv_cell(pool, column->name));
    return CLI_OWN(pool, g_string_free(g_string_append(line, "error"), FALSE), g_free);
}

/* The journal's line for a row, for the caller to free. */
static char *entry_of(size_t run, const char *row)
{
    g_autofree char *plain = g_strdup_printf("%zu,%s", run, row);
    g_autofree char *check = g_compute_checksum_for_string(G_CHECKSUM_MD5, plain, -1);
    return g_strdup_printf("%zu,%.*s,%s", run, CHECK_LENGTH, check, row);
}

/* The last cell is the error. */
static void keep(sweep_results *results, size_t run, const char *row)
{
    results->rows[run] = g_strdup(row);
    results->done++;
    results->failed += !g_str_has_suffix(row, ",");
}

static void recover_row(sweep_results *results, char *line)
{
    char *end = NULL;
    line[strcspn(line, "\n")] = '\0';
    const size_t run = strtoull(line, &end, 10);
    if (strlen(end) < CHECK_LENGTH + 2 || run >= results->runs || results->rows[run])
        return;
    const char *row = end + CHECK_LENGTH + 2;
    g_autofree char *entry = entry_of(run, row);
    if (g_str_equal(entry, line))
        keep(results, run, row);
}

/* False if the journal is not empty, and is not of this sweep. */
static bool recover(sweep_results *results, const char *title)
{
    char *line = NULL;
    size_t capacity = 0;
    const bool is_ours =
        getline(&line, &capacity, results->journal) < 0 || g_str_equal(line, title);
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

static int open_journal(const cli_call *call, uint64_t fingerprint, sweep_results *results)
{
    const char *path = results->journal_path;
    const char *title =
        cli_format(call->pool, "# drivegraph sweep 1 %016" PRIx64 "\n", fingerprint);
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
        cli_complain(EXIT_OK, "resuming: %zu of %zu runs are done", results->done, results->runs);
    if (fseek(journal, -1, SEEK_END) != 0)
        fprintf(journal, "%srun,check,%s\n", title, results->header);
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
        fprintf(results->output.stream, "%s\n", results->header);
    return status;
}

int sweep_results_open(const cli_call *call, const dg_sweep *sweep, uint64_t fingerprint,
                       sweep_results *results)
{
    const size_t runs = dg_sweep_describe(sweep)->run_count;
    *results = (sweep_results){.header = header_of(call->pool, sweep),
                               .rows = CLI_NEW(call->pool, char *, runs),
                               .runs = runs,
                               .path = cli_value(call, "--output")};
    cli_own(call->pool, results, release);
    const int status = open_output(call, results);
    if (status != EXIT_OK || cli_is_stream(&results->output))
        return status;
    cli_discard(&results->output); /* it can be written, and will be at the end */
    results->journal_path = cli_format(call->pool, "%s.partial", results->path);
    if (cli_check_output(results->journal_path) != EXIT_OK)
        return EXIT_BAD_INPUT;
    return open_journal(call, fingerprint, results);
}

static void print_rows_in_order(sweep_results *results)
{
    for (; results->printed < results->runs && results->rows[results->printed]; results->printed++)
        fprintf(results->output.stream, "%s\n", results->rows[results->printed]);
}

int sweep_results_add(sweep_results *results, size_t run, const char *line)
{
    keep(results, run, line);
    if (results->journal) {
        g_autofree char *entry = entry_of(run, line);
        fprintf(results->journal, "%s\n", entry);
        return cli_flush(results->journal) ? EXIT_OK : cli_cannot_write(results->journal_path);
    }
    print_rows_in_order(results);
    return cli_flush(results->output.stream) ? EXIT_OK : cli_cannot_write(results->output.path);
}

int sweep_results_finish(const cli_call *call, sweep_results *results)
{
    if (results->journal && open_output(call, results) != EXIT_OK)
        return EXIT_FAILED;
    print_rows_in_order(results);
    const bool has_results = results->failed < results->runs;
    if ((has_results ? cli_close(&results->output)
                     : cli_close_incomplete(call->pool, &results->output)) != EXIT_OK)
        return EXIT_FAILED;
    if (results->journal)
        unlink(results->journal_path);
    if (results->failed)
        return cli_complain(EXIT_FAILED, "%zu of %zu runs failed; the column 'error' says why",
                            results->failed, results->runs);
    return EXIT_OK;
}
