/* `drivegraph ground` and `drivegraph bake`. */
#include <math.h>

#include "apps/cli/cli.h"
#include "base/number.h"
#include "fields/value.h"
#include "formats/terrain/terrain.h"

/* What is baked of a ground that has no edges and no cells of its own. */
#define DEFAULT_EXTENT 100.0
#define DEFAULT_CELLS 512

static void destroy_ground(void *ground)
{
    dg_ground_destroy(ground);
}

static int load_ground(const cli_call *call, dg_ground **ground)
{
    const dg_ground_def def = {.size = sizeof def, .file = call->operand};
    void **owned = dg_pool_adopt(call->pool, destroy_ground);
    const dg_status status = dg_ground_load(call->context, &def, ground, call->errors);
    *owned = *ground;
    cli_note_ground(*ground);
    return cli_report(call, status);
}

/* Reads lengths that are separated by commas. Returns how many, or 0 after a mistake. */
static size_t read_lengths(const cli_call *call, const char *option, const char *text,
                           const char *form, size_t least, double numbers[3])
{
    dg_reader reader = {.pool = call->pool, .errors = call->errors};
    const dg_words words = dg_split(call->pool, text, ",");
    size_t most = 1;
    for (const char *c = form; *c; c++)
        most += *c == ',';
    if (words.count < least || words.count > most) {
        dg_report(call->errors, DG_NOWHERE, "%s: got '%s'; expected %s", option, text, form);
        return 0;
    }
    for (size_t i = 0; i < words.count; i++)
        if (!dg_quantity_parse(&reader, option, "m", words.items[i], DG_NOWHERE, &numbers[i]))
            return 0;
    return words.count;
}

static void print_summary(const dg_ground_info *info)
{
    printf("%s\n", info->kind);
    for (int i = 0; info->bounded && i < 3; i++) {
        printf("  %c from %.10g to %.10g m", "xyz"[i], info -> min[i], info -> max[i]);
        if (i < 2 && info->cell[i] > 0)
            printf(", %.0f samples %.6g m apart", (info->max[i] - info->min[i]) / info->cell[i] + 1,
                   info->cell[i]);
        putchar('\n');
    }
}

/* Where there is no ground, all but x and y is empty. */
static dg_status add_row(const cli_call *call, const dg_ground *ground, const char *text,
                         dg_words *rows)
{
    double at[] = {0, 0, INFINITY};
    dg_touch touch;
    bool found = false;
    if (!read_lengths(call, "--at", text, "X,Y[,Z]", 2, at))
        return DG_BAD_INPUT;
    const dg_status status =
        dg_ground_sample(ground, at[0], at[1], at[2], &touch, &found, call->errors);
    const double rest[] = {touch.point[2], touch.normal[0], touch.normal[1], touch.normal[2],
                           touch.friction};
    const char *row = dg_format(call->pool, "%s,%s", dg_exact(at[0]).text, dg_exact(at[1]).text);
    for (size_t i = 0; i < DG_COUNT(rest); i++)
        row = dg_format(call->pool, "%s,%s", row, found ? dg_exact(rest[i] + 0.0).text : "");
    *DG_PUSH(call->pool, *rows) = row;
    return status;
}

static int sample(cli_call *call)
{
    dg_ground *ground = NULL;
    const int exit_status = load_ground(call, &ground);
    if (exit_status != EXIT_OK)
        return exit_status;
    dg_words rows = {0};
    DG_EACH (cli_given, given, call->options) {
        const dg_status status = add_row(call, ground, given->value, &rows);
        if (status != DG_OK)
            return cli_report(call, status);
    }
    if (!rows.count)
        print_summary(dg_ground_describe(ground));
    else
        puts("x,y,z,nx,ny,nz,mu");
    DG_EACH (const char *, row, rows)
        puts(*row);
    return EXIT_OK;
}

typedef struct lattice {
    double first[2], cell[2];
    uint32_t count[2];
} lattice;

static bool read_spans(const cli_call *call, const dg_ground_info *info, double spans[2][3])
{
    for (int i = 0; i < 2; i++) {
        const char *option = i ? "--y" : "--x", *text = cli_value(call, option);
        spans[i][0] = info->bounded ? info->min[i] : -DEFAULT_EXTENT;
        spans[i][1] = info->bounded ? info->max[i] : DEFAULT_EXTENT;
        if (text && !read_lengths(call, option, text, "MIN,MAX", 2, spans[i]))
            return false;
        if (!(spans[i][0] < spans[i][1]))
            return DG_FAIL(call->errors, DG_NOWHERE, "%s: from %g to %g; expected MIN below MAX",
                           option, spans[i][0], spans[i][1]);
    }
    return true;
}

static bool read_lattice(const cli_call *call, const dg_ground_info *info, lattice *l)
{
    double spans[2][3], cell[3] = {0}, counts[2];
    const char *text = cli_value(call, "--cell");
    if (!read_spans(call, info, spans) ||
        (text && !read_lengths(call, "--cell", text, "a length", 1, cell)))
        return false;
    if (text && !(cell[0] > 0))
        return DG_FAIL(call->errors, DG_NOWHERE, "--cell: got %g; expected above 0", cell[0]);
    const double widest = fmax(spans[0][1] - spans[0][0], spans[1][1] - spans[1][0]);
    for (int i = 0; i < 2; i++) {
        l->first[i] = spans[i][0];
        l->cell[i] = text ? cell[0] : info->cell[i] > 0 ? info->cell[i] : widest / DEFAULT_CELLS;
        counts[i] = fmax(ceil((spans[i][1] - spans[i][0]) / l->cell[i] - 1e-6), 1) + 1;
    }
    if (!(counts[0] * counts[1] <= (double)DG_MAX_GRID_SAMPLES))
        return DG_FAIL(call->errors, DG_NOWHERE,
                       "that makes %.0f x %.0f samples; the most is 8193 x 8193, so give a larger "
                       "--cell or a smaller area",
                       counts[0], counts[1]);
    l->count[0] = (uint32_t)counts[0];
    l->count[1] = (uint32_t)counts[1];
    return true;
}

/* A place without ground is NaN, which is read back as a gap. */
static dg_status survey(const cli_call *call, const dg_ground *ground, const lattice *l,
                        double *heights)
{
    for (uint32_t j = 0; j < l->count[1]; j++)
        for (uint32_t i = 0; i < l->count[0]; i++) {
            dg_touch touch;
            bool found = false;
            const dg_status status =
                dg_ground_sample(ground, l->first[0] + i * l->cell[0], l->first[1] + j * l->cell[1],
                                 INFINITY, &touch, &found, call->errors);
            if (status != DG_OK)
                return status;
            *heights++ = found ? touch.point[2] + 0.0 : NAN;
        }
    return DG_OK;
}

static int bake(cli_call *call)
{
    const char *path = cli_value(call, "--output");
    if (!path)
        return cli_complain(EXIT_BAD_INPUT, "bake needs a file to write, as in -o terrain.bin");
    dg_ground *ground = NULL;
    lattice l;
    int exit_status = load_ground(call, &ground);
    if (exit_status != EXIT_OK)
        return exit_status;
    if (!read_lattice(call, dg_ground_describe(ground), &l))
        return cli_report(call, DG_BAD_INPUT);
    const size_t count = (size_t)l.count[0] * l.count[1];
    double *heights = DG_NEW(call->pool, double, count);
    if ((exit_status = cli_report(call, survey(call, ground, &l, heights))) != EXIT_OK)
        return exit_status;

    cli_output output;
    const int opened = cli_open_binary(call->pool, &output, path);
    if (opened != EXIT_OK)
        return opened;
    dg_bin_write(output.stream, &(dg_grid){l.count[0], l.count[1], l.first[0], l.first[1],
                                           l.cell[0], l.cell[1], heights});
    return cli_close(&output);
}

const cli_command cli_ground = {
    .name = "ground",
    .operand = "SCENE|TERRAIN",
    .summary = "Samples a ground, or says how far it extends",
    .options =
        (const cli_option[]){
            {"--at", "X,Y[,Z]", "Prints the topmost ground there, or that below Z; repeats", NULL},
            {0}},
    .examples = "  echo 'road: {surface: 2 * sin(x / 10)}' >hills.yaml\n"
                "  drivegraph ground hills.yaml --at 0,0 --at 30,2.5\n",
    .run = sample};

const cli_command cli_bake = {
    .name = "bake",
    .operand = "SCENE|TERRAIN",
    .summary = "Writes a ground's topmost heights as a .bin heightmap",
    .options =
        (const cli_option[]){
            {"--output", "FILE", "The heightmap to write", "-o"},
            {"--x", "MIN,MAX", "The extent along x [its own, or -100,100]", NULL},
            {"--y", "MIN,MAX", "The extent along y [its own, or -100,100]", NULL},
            {"--cell", "METRES", "Between samples [its own, or 1/512 of the longer side]", NULL},
            {0}},
    .examples = "  echo 'road: {surface: 2 * sin(x / 10)}' >hills.yaml\n"
                "  drivegraph bake hills.yaml --x 0,60 --y -15,15 -o hills.bin\n"
                "  drivegraph ground hills.bin\n",
    .run = bake};
