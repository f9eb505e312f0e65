/* `make validate`: prints each figure of chrono.csv with our error, as Markdown. It fails if one is
 * outside its tolerance at 200 Hz, or outside twice that at 60 Hz. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "replay.h"

#define RATES 2

static const struct {
    double rate, leeway;
} AT[RATES] = {{200, 1}, {60, 2}};

typedef struct reference {
    char graph[32], run[32], figure[32], unit[32];
    double value;
    double percent, absolute; /* NaN where there is none */
} reference;

static double number(const char *text)
{
    char *end;
    const double value = strtod(text, &end);
    if (strcmp(text, "-") == 0)
        return NAN;
    if (*end)
        fail("not a number: ", text);
    return value;
}

static bool read_reference(FILE *file, reference *r)
{
    char line[256], value[32], percent[32], absolute[32];
    do {
        if (!fgets(line, sizeof line, file))
            return false;
    } while (line[0] == '#' || strncmp(line, "graph,", 6) == 0);
    if (sscanf(line, "%31[^,],%31[^,],%31[^,],%31[^,],%31[^,],%31[^,],%31s", r->graph, r->run,
               r->figure, value, r->unit, percent, absolute) != 7)
        fail("expected seven columns: ", line);
    r->value = number(value);
    r->percent = number(percent);
    r->absolute = number(absolute);
    return true;
}

static void print_heading(const char *graph)
{
    printf("\n### %s\n\n| Run | Figure | Chrono | Tolerance |", graph);
    for (int i = 0; i < RATES; i++)
        printf(" Error at %g Hz |", AT[i].rate);
    puts("\n|---|---|--:|---|--:|--:|");
}

static void print_reference(const reference *r)
{
    char figure[80], tolerance[64] = "";
    snprintf(figure, sizeof figure, strcmp(r->unit, "-") != 0 ? "%s, %s" : "%s", r->figure,
             r->unit);
    if (r->percent > 0 && r->absolute > 0)
        snprintf(tolerance, sizeof tolerance, "%g %% or %g", r->percent, r->absolute);
    else if (r->percent > 0)
        snprintf(tolerance, sizeof tolerance, "%g %%", r->percent);
    else if (r->absolute >= 0)
        snprintf(tolerance, sizeof tolerance, "%g", r->absolute);
    printf("| %-13s | %-28s | %9.4g | %-12s |", r->run, figure, r->value, tolerance);
}

/* Counts it in `counts`, failed and passed, if it has a tolerance. */
static void compare(const reference *r, double ours, double leeway, int counts[2])
{
    const double tolerance = fmax(r->percent / 100 * fabs(r->value), r->absolute);
    const double error = ours - r->value;
    const bool within = fabs(error) <= leeway * tolerance;
    if (isnan(ours))
        printf(" %9s", "never");
    else if (isnan(r->percent) && !isnan(r->absolute))
        printf(" %9.2g", error);
    else
        printf(" %+7.1f %%", round(1000 * error / r->value) / 10 + 0.0);
    fputs(within || isnan(tolerance) ? " |" : " **outside** |", stdout);
    if (!isnan(tolerance))
        counts[within]++;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        fail("expected the table of references, ", "chrono.csv");
    int counts[2] = {0};
    trace traces[RATES] = {{0}};
    for (reference r, last = {0}; read_reference(file, &r); last = r) {
        const bool new_graph = strcmp(r.graph, last.graph) != 0;
        if (new_graph)
            print_heading(r.graph);
        print_reference(&r);
        for (int i = 0; i < RATES; i++) {
            if (new_graph || strcmp(r.run, last.run) != 0) {
                free(traces[i].rows);
                traces[i] = replay(r.graph, r.run, AT[i].rate);
            }
            compare(&r, figure_of(&traces[i], r.figure), AT[i].leeway, counts);
        }
        putchar('\n');
    }
    for (int i = 0; i < RATES; i++)
        free(traces[i].rows);
    fclose(file);
    printf("\n%d passed, %d failed\n", counts[1], counts[0]);
    return counts[0] > 0 || counts[1] == 0;
}
