/* `drivegraph ground` and `drivegraph bake`. */
#include <math.h>

#include "apps/common/command.h"
#include "apps/common/output.h"
#include "apps/common/text.h"

static int load_ground(const cli_call *call, dg_ground **ground)
{
    const dg_ground_def def = {.size = sizeof def, .file = call->operand};
    const dg_status status = dg_ground_load(call->context, &def, ground, call->errors);
    CLI_OWN(call->pool, *ground, dg_ground_destroy);
    cli_note_ground(*ground);
    return cli_report(call, status);
}

/* Reads `least` to `most` lengths, which commas separate. A NULL text is no mistake. */
static bool read_lengths(const cli_call *call, const char *option, const char *text, size_t least,
                         size_t most, double *numbers)
{
    if (!text)
        return true;
    g_auto(GStrv) words = g_strsplit(text, ",", 0);
    size_t count = 0;
    for (char **word = words; *word; word++)
        if (*g_strstrip(*word) && count++ < most &&
            dg_parse_quantity(*word, "m", option, &numbers[count - 1], call->errors) != DG_OK)
            return false;
    return (count >= least && count <= most) ||
           cli_fail(call->errors, "%s: got '%s'; expected %s", option, text,
                    most == 3   ? "X,Y[,Z]"
                    : most == 2 ? "MIN,MAX"
                                : "a length");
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
                         GPtrArray *rows)
{
    double at[] = {0, 0, INFINITY};
    dg_touch touch;
    bool found = false;
    if (!read_lengths(call, "--at", text, 2, 3, at))
        return DG_BAD_INPUT;
    const dg_status status =
        dg_ground_sample(ground, at[0], at[1], at[2], &touch, &found, call->errors);
    const double rest[] = {touch.point[2], touch.normal[0], touch.normal[1], touch.normal[2],
                           touch.friction};
    char *row = cli_format(call->pool, "%s,%s", cli_number(at[0]).text, cli_number(at[1]).text);
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++)
        row = cli_format(call->pool, "%s,%s", row, found ? cli_number(rest[i] + 0.0).text : "");
    g_ptr_array_add(rows, row);
    return status;
}

static int sample(cli_call *call)
{
    dg_ground *ground = NULL;
    const int exit_status = load_ground(call, &ground);
    if (exit_status != EXIT_OK)
        return exit_status;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    CLI_EACH_OPTION (given, call) {
        const dg_status status = add_row(call, ground, given->value, rows);
        if (status != DG_OK)
            return cli_report(call, status);
    }
    if (!rows->len)
        print_summary(dg_ground_describe(ground));
    else
        puts("x,y,z,nx,ny,nz,mu");
    for (size_t i = 0; i < rows->len; i++)
        puts(rows->pdata[i]);
    return EXIT_OK;
}

/* `spans` receives what `def` points to. */
static bool read_area(const cli_call *call, double spans[2][2], dg_bake_def *def)
{
    const char *x = cli_value(call, "--x"), *y = cli_value(call, "--y"),
               *cell = cli_value(call, "--cell");
    *def = (dg_bake_def){.size = sizeof *def, .x = x ? spans[0] : NULL, .y = y ? spans[1] : NULL};
    return read_lengths(call, "--x", x, 2, 2, spans[0]) &&
           read_lengths(call, "--y", y, 2, 2, spans[1]) &&
           read_lengths(call, "--cell", cell, 1, 1, &def->cell) &&
           (!cell || def->cell > 0 ||
            cli_fail(call->errors, "--cell: got %g; expected above 0", def->cell));
}

static int bake(cli_call *call)
{
    const char *path = cli_value(call, "--output");
    if (!path)
        return cli_complain(EXIT_BAD_INPUT, "bake needs a file to write, as in -o terrain.bin");
    dg_ground *ground = NULL;
    int exit_status = load_ground(call, &ground);
    if (exit_status != EXIT_OK)
        return exit_status;
    double spans[2][2];
    dg_bake_def def;
    size_t size = 0;
    if (!read_area(call, spans, &def) ||
        dg_ground_bake(ground, &def, NULL, 0, &size, call->errors) != DG_OK)
        return cli_report(call, DG_BAD_INPUT);
    char *bytes = CLI_NEW(call->pool, char, size);
    exit_status = cli_report(call, dg_ground_bake(ground, &def, bytes, size, &size, call->errors));
    return exit_status == EXIT_OK ? cli_write_binary(call->pool, path, bytes, size) : exit_status;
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
