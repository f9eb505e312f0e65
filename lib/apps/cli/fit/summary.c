/* A fit's results as text. */
#include <math.h>

#include "apps/cli/fit/report.h"
#include "apps/common/text.h"

#define POOR 0.5 /* an error, as a share of the signals' standard deviation */

static void add(fit_table *table, const char *cell)
{
    *CLI_PUSH(table->cells, const char *) = cell;
}

static fit_table new_table(cli_pool *pool, const char *const *headings)
{
    fit_table table = {.cells = CLI_ARRAY(pool, const char *)};
    for (; headings[table.width]; table.width++)
        add(&table, headings[table.width]);
    return table;
}

static const char *figure(cli_pool *pool, double value, int digits)
{
    if (!isfinite(value))
        return "-";
    return fabs(value) >= pow(10, digits) - 0.5 && fabs(value) < 1e9
               ? cli_format(pool, "%.0f", value)
               : cli_format(pool, "%.*g", digits, value);
}

static const char *remark_on(cli_pool *pool, const dg_fit_value *v)
{
    const char *doubt = "";
    for (size_t i = 0; v->rivals[i]; i++)
        doubt = cli_format(pool, "%s%s%s", doubt, i ? ", " : "cannot be told apart from ",
                           v->rivals[i]);
    if (v->is_idle)
        doubt = "has no effect on the signals";
    else if (!*doubt && v->uncertainty > (v->high - v->low) / 2)
        doubt = "the data hardly determine it";
    return !v->bound ? doubt
                     : cli_format(pool, "at its %s bound%s%s", v->bound < 0 ? "lower" : "upper",
                                  *doubt ? "; " : "", doubt);
}

static fit_table list_values(cli_pool *pool, const dg_fit *fit)
{
    fit_table table =
        new_table(pool, (const char *[]){"Value", "Unit", "Before", "After", "+-", "", NULL});
    CLI_ENUMERATE (v, dg_fit_value_at, fit) {
        add(&table, v->path);
        add(&table, v->unit);
        add(&table, figure(pool, v->before, 5));
        add(&table, figure(pool, v->after, 5));
        add(&table, isinf(v->uncertainty) ? "any" : figure(pool, v->uncertainty, 2));
        add(&table, remark_on(pool, v));
    }
    return table;
}

static const char *error_text(cli_pool *pool, double error, double measured)
{
    if (isnan(error) || measured == 0)
        return isnan(error) ? "failed" : figure(pool, error, 3);
    return cli_format(pool, "%s (%s %%)", figure(pool, error, 3),
                      figure(pool, 100 * error / measured, 3));
}

static fit_table list_signals(cli_pool *pool, const dg_fit *fit)
{
    const bool varies = dg_fit_value_at(fit, 0) != NULL;
    fit_table table = new_table(pool, (const char *[]){"Signal", "Unit", "Rows",
                                                       varies ? "RMS error before" : "RMS error",
                                                       varies ? "After" : NULL, NULL});
    for (int held_out = 0; held_out < 2; held_out++)
        CLI_ENUMERATE (s, dg_fit_signal_at, fit) {
            const dg_fit_residual *r = held_out ? &s->held_out : &s->fitted;
            const char *use = held_out        ? " held out"
                              : !varies       ? ""
                              : s->weight > 0 ? " fitted"
                                              : " with no weight";
            if (!r->count)
                continue;
            add(&table, s->path);
            add(&table, s->unit);
            add(&table, cli_format(pool, "%zu%s", r->count, use));
            add(&table, error_text(pool, r->before, r->measured));
            if (varies)
                add(&table, error_text(pool, r->after, r->measured));
        }
    return table;
}

fit_summary fit_summarise(cli_pool *pool, const dg_fit *fit)
{
    const dg_fit_info *info = dg_fit_describe(fit);
    const char *work = cli_format(
        pool, "%s after %s and %s%s", info->converged ? "Converged" : "Stopped without converging",
        cli_counted(pool, info->iterations, "iteration"), cli_counted(pool, info->runs, "run"),
        info->failed_runs ? cli_format(pool, ", of which %zu failed", info->failed_runs) : "");
    const char *headline =
        cli_format(pool, "%s, on the data from %.10g to %.10g s.%s",
                   dg_fit_value_at(fit, 0) ? work : "Nothing is varied: one run", info->times[0],
                   info->times[info->row_count - 1],
                   info->error > POOR ? "\nThe match is poor, so the uncertainties mean little. "
                                        "Check units, signs and the start, or try --starts."
                                      : "");
    return (fit_summary){headline, list_values(pool, fit), list_signals(pool, fit)};
}

static void print_table(FILE *stream, const fit_table *table)
{
    const char *const *cells = (const char *const *)table->cells->data;
    const size_t count = table->cells->len;
    g_autoptr(GString) line = g_string_new("\n");
    for (size_t i = 0; count > table->width && i < count; i++) {
        long width = 0;
        for (size_t k = i % table->width; k < count; k += table->width)
            width = MAX(width, g_utf8_strlen(cells[k], -1));
        g_string_append_printf(line, "%s%*s", cells[i],
                               (int)(width + 2 - g_utf8_strlen(cells[i], -1)), "");
        if ((i + 1) % table->width)
            continue;
        cli_print(stream, "%s\n", g_strchomp(line->str));
        g_string_truncate(line, 0);
    }
}

void fit_print_summary(FILE *stream, const fit_summary *summary)
{
    cli_print(stream, "%s\n", summary->headline);
    print_table(stream, &summary->values);
    print_table(stream, &summary->signals);
}

void fit_write_trace(cli_pool *pool, FILE *stream, const dg_fit *fit)
{
    const dg_fit_info *info = dg_fit_describe(fit);
    fputs("time", stream);
    CLI_ENUMERATE (s, dg_fit_signal_at, fit)
        fprintf(stream, ",%s,%s", cli_csv_cell(pool, cli_format(pool, "%s.measured", s->path)),
                cli_csv_cell(pool, s->path));
    for (size_t row = 0; row < info->row_count; row++) {
        fprintf(stream, "\n%s", cli_number(info->times[row]).text);
        CLI_ENUMERATE (s, dg_fit_signal_at, fit)
            fprintf(stream, ",%s,%s",
                    isnan(s->measured[row]) ? "" : cli_number(s->measured[row]).text,
                    isnan(s->after[row]) ? "" : cli_number(s->after[row]).text);
    }
    fputc('\n', stream);
}
