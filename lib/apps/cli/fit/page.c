/* The page of `fit --report`: its tables, and for each signal a plot and a plot of its error. They
 * are SVG, so the page has no script, and needs no web part. */
#include <math.h>

#include "apps/cli/fit/report.h"
#include "apps/common/text.h"

#define WIDTH 1200
#define LEFT 64
#define RIGHT 16
#define BUCKETS \
    2400 /* across a plot; of the samples in each, the least and the greatest are drawn */
#define FEW_SAMPLES 300 /* which are drawn as dots */

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<style>body{font:15px system-ui,sans-serif;color:#1c2430;max-width:1200px;margin:24px "
    "auto;padding:0 16px}\n"
    "h1{font-size:22px}h2{font-size:16px;margin:28px 0 "
    "4px}table{border-collapse:collapse;margin:16px 0}\n"
    "th,td{text-align:left;padding:3px 20px 3px 0;border-bottom:1px solid #e1e5ea}\n"
    "h2 span{font-weight:400;margin-left:16px}svg{display:block}text{font-size:12px;fill:#5b6675}\n"
    "path{fill:none;stroke:currentColor;stroke-linejoin:round;stroke-linecap:round}\n"
    ".grid{color:#e1e5ea}.measured{color:#1c2430}.before{color:#e0a040}.after{color:#1f77e0}\n"
    "path.after{stroke-width:1.8}path.dots{stroke-width:3.5}rect{fill:#e9f6ec}.held{color:#2d8a47}<"
    "/style>\n";

typedef struct plot {
    FILE *stream;
    const dg_fit_info *info;
    const double *measured;
    bool shows_error; /* each value less what was measured */
    double top, height;
    double low, high;
} plot;

static double value_at(const plot *p, const double *values, size_t row)
{
    return values[row] - (p->shows_error ? p->measured[row] : 0);
}

static double x_of(const plot *p, double time)
{
    const double first = p->info->times[0], last = p->info->times[p->info->row_count - 1];
    return LEFT + (WIDTH - LEFT - RIGHT) * (last > first ? (time - first) / (last - first) : 0);
}

/* What lies far outside is brought nearer, and clipped. */
static double y_of(const plot *p, double value)
{
    return p->top + p->height * CLAMP((p->high - value) / (p->high - p->low), -9, 10);
}

static void make_room(plot *p, const double *values)
{
    for (size_t row = 0; row < p->info->row_count; row++)
        if (fabs(value_at(p, values, row)) < 1e100) {
            p->low = MIN(p->low, value_at(p, values, row));
            p->high = MAX(p->high, value_at(p, values, row));
        }
}

/* 1, 2 or 5 times a power of ten, for at most `count` of them. */
static double tick_for(double extent, double count)
{
    const double power = pow(10, floor(log10(extent / count))), least = extent / count / power;
    return power * (least <= 1 ? 1 : least <= 2 ? 2 : least <= 5 ? 5 : 10);
}

static void draw_grid(const plot *p, bool labels_time)
{
    const double first = p->info->times[0], last = p->info->times[p->info->row_count - 1];
    const double dy = tick_for(p->high - p->low, p->height / 24), dt = tick_for(last - first, 14);
    for (int i = 0; i < 20 && (ceil(p->low / dy) + i) * dy <= p->high; i++) {
        const double value = (ceil(p->low / dy) + i) * dy, y = y_of(p, value);
        fprintf(p->stream,
                "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" "
                "text-anchor=\"end\">%g</text>\n",
                LEFT, y, WIDTH - RIGHT, LEFT - 6, y + 4, value + 0.0);
    }
    for (int i = 0; i < 20 && (ceil(first / dt) + i) * dt <= last; i++) {
        const double time = (ceil(first / dt) + i) * dt, x = x_of(p, time);
        fprintf(p->stream, "<path class=\"grid\" d=\"M%.1f %gv%g\"/>", x, p->top, p->height);
        if (labels_time)
            fprintf(p->stream, "<text x=\"%.1f\" y=\"%g\" text-anchor=\"middle\">%.10g s</text>\n",
                    x, p->top + p->height + 16, time + 0.0);
    }
}

static void shade_held_out(const plot *p)
{
    double from = INFINITY, to = -INFINITY;
    for (size_t row = 0; row < p->info->row_count; row++)
        if (p->info->is_held_out[row]) {
            from = MIN(from, p->info->times[row]);
            to = p->info->times[row];
        }
    if (from < to)
        fprintf(p->stream, "<rect x=\"%.1f\" y=\"%g\" width=\"%.1f\" height=\"%g\"/>\n",
                x_of(p, from), p->top, x_of(p, to) - x_of(p, from), p->height);
}

static int bucket_of(const plot *p, size_t row)
{
    return (int)(x_of(p, p->info->times[row]) * BUCKETS / WIDTH);
}

static void draw_curve(const plot *p, const char *kind, const double *values, bool dots)
{
    const size_t count = p->info->row_count;
    bool has_begun = false;
    fprintf(p->stream, "<path class=\"%s%s\" d=\"", kind, dots ? " dots" : "");
    for (size_t row = 0, end; row < count; row = end) {
        size_t least = count, most = count;
        for (end = row; end < count && bucket_of(p, end) == bucket_of(p, row); end++) {
            const double value = value_at(p, values, end);
            if (isfinite(value)) {
                least = least == count || value < value_at(p, values, least) ? end : least;
                most = most == count || value > value_at(p, values, most) ? end : most;
            }
        }
        for (int i = 0; least < count && i < 1 + (least != most); i++, has_begun = true) {
            const size_t at = i ? MAX(least, most) : MIN(least, most);
            fprintf(p->stream, "%c%.1f %.1f%s", has_begun && !dots ? 'L' : 'M',
                    x_of(p, p->info->times[at]), y_of(p, value_at(p, values, at)),
                    dots ? "h0" : "");
        }
    }
    fputs("\"/>\n", p->stream);
}

/* The scale is that of what was measured and what was fitted. */
static void draw_plot(plot p, const dg_fit_signal *s, bool varies)
{
    p.low = INFINITY;
    p.high = -INFINITY;
    make_room(&p, s->measured);
    make_room(&p, s->after);
    if (p.low > p.high)
        return;
    const double margin = MAX(MAX(0.06 * (p.high - p.low), 1e-5 * fabs(p.high)), 1e-12);
    p.low -= margin;
    p.high += margin;
    shade_held_out(&p);
    draw_grid(&p, p.shows_error);
    fprintf(p.stream, "<svg y=\"%g\" width=\"%d\" height=\"%g\" viewBox=\"0 %g %d %g\">\n", p.top,
            WIDTH, p.height, p.top, WIDTH, p.height);
    if (varies && !p.shows_error)
        draw_curve(&p, "before", s->before, false);
    draw_curve(&p, "after", s->after, false);
    if (p.shows_error)
        fprintf(p.stream, "<text x=\"%d\" y=\"%g\">simulated less measured</text>", LEFT + 6,
                p.top + 12);
    else
        draw_curve(&p, "measured", s->measured, s->fitted.count + s->held_out.count <= FEW_SAMPLES);
    fputs("</svg>\n", p.stream);
}

static void write_table(cli_pool *pool, FILE *stream, const fit_table *table)
{
    if (table->cells->len == table->width)
        return;
    fputs("<table>", stream);
    for (size_t i = 0; i < table->cells->len; i++)
        fprintf(stream, "%s<%s>%s", i % table->width ? "" : "\n<tr>",
                i < table->width ? "th" : "td",
                cli_markup(pool, g_array_index(table->cells, const char *, i)));
    fputs("\n</table>\n", stream);
}

void fit_write_page(const cli_call *call, FILE *stream, const dg_fit *fit,
                    const fit_summary *summary)
{
    cli_pool *pool = call->pool;
    const dg_fit_info *info = dg_fit_describe(fit);
    const bool varies = dg_fit_value_at(fit, 0) != NULL;
    const char *title =
        cli_markup(pool, cli_format(pool, "%s against %s", cli_base_name(call->operand),
                                    cli_base_name(cli_value(call, "--data"))));
    fprintf(stream, "%s<title>%s</title>\n<h1>%s</h1>\n<p>%s %s</p>\n", HEAD, title, title,
            summary->headline, cli_markup(pool, dg_errors_text(call->errors)));
    write_table(pool, stream, &summary->values);
    write_table(pool, stream, &summary->signals);
    CLI_ENUMERATE (s, dg_fit_signal_at, fit) {
        fprintf(stream,
                "<h2>%s%s%s<span class=\"measured\">&mdash; measured</span>"
                "<span class=\"after\">&mdash; simulated</span>%s%s</h2>\n<svg viewBox=\"0 0 %d "
                "372\">\n",
                cli_markup(pool, s->path), *s->unit ? ", " : "", cli_markup(pool, s->unit),
                varies ? "<span class=\"before\">&mdash; before the fit</span>" : "",
                s->held_out.count ? "<span class=\"held\">shaded: held out</span>" : "", WIDTH);
        draw_plot((plot){stream, info, s->measured, .top = 6, .height = 240}, s, varies);
        draw_plot((plot){stream, info, s->measured, true, .top = 260, .height = 90}, s, varies);
        fputs("</svg>\n", stream);
    }
}
