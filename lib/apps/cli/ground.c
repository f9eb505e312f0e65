/* `drivegraph ground` and `drivegraph bake`. */
#include <math.h>

#include "apps/common/command.h"
#include "apps/common/output.h"
#include "apps/common/text.h"

static const dg_ground *load_ground(const cli_call *call)
{
    const dg_ground_def def = {.size = sizeof def, .file = call->operand};
    dg_ground *ground = NULL;
    cli_require(call, dg_ground_load(call->context, &def, &ground, call->errors));
    cli_note_ground(ground);
    return CLI_OWN(call->pool, ground, dg_ground_destroy);
}

/* Reads `least` to `most` lengths, which commas separate, into `numbers`, and returns those. NULL
 * for a NULL text. */
static double *read_lengths(const cli_call *call, const char *option, const char *text,
                            size_t least, size_t most, double *numbers)
{
    if (!text)
        return NULL;
    size_t count = 0;
    for (char **word = CLI_OWN(call->pool, g_strsplit(text, ",", 0), g_strfreev); *word; word++)
        if (*g_strstrip(*word) && count++ < most)
            cli_require(call,
                        dg_parse_quantity(*word, "m", option, &numbers[count - 1], call->errors));
    if (count < least || count > most)
        cli_refuse("%s: got '%s'; expected %s", option, text,
                   most == 3   ? "X,Y[,Z]"
                   : most == 2 ? "MIN,MAX"
                               : "a length");
    return numbers;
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
static const char *row_at(const cli_call *call, const dg_ground *ground, const char *text)
{
    double at[] = {0, 0, INFINITY};
    dg_touch touch = {0};
    bool found = false;
    read_lengths(call, "--at", text, 2, 3, at);
    cli_require(call, dg_ground_sample(ground, at[0], at[1], at[2], &touch, &found, call->errors));
    const double rest[] = {touch.point[2], touch.normal[0], touch.normal[1], touch.normal[2],
                           touch.friction};
    char *row = cli_format(call->pool, "%s,%s", cli_number(at[0]).text, cli_number(at[1]).text);
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++)
        row = cli_format(call->pool, "%s,%s", row, found ? cli_number(rest[i] + 0.0).text : "");
    return row;
}

static int sample(cli_call *call)
{
    const dg_ground *ground = load_ground(call);
    g_autoptr(GString) rows = g_string_new("x,y,z,nx,ny,nz,mu");
    CLI_EACH_OPTION (given, call)
        g_string_append_printf(rows, "\n%s", row_at(call, ground, given->value));
    if (call->options.count)
        puts(rows->str);
    else
        print_summary(dg_ground_describe(ground));
    return EXIT_OK;
}

static int bake(cli_call *call)
{
    const char *path = cli_value(call, "--output");
    if (!path)
        cli_refuse("bake needs a file to write, as in -o terrain.bin");
    const dg_ground *ground = load_ground(call);
    double x[2], y[2];
    dg_bake_def def = {.size = sizeof def};
    def.x = read_lengths(call, "--x", cli_value(call, "--x"), 2, 2, x);
    def.y = read_lengths(call, "--y", cli_value(call, "--y"), 2, 2, y);
    if (read_lengths(call, "--cell", cli_value(call, "--cell"), 1, 1, &def.cell) && !(def.cell > 0))
        cli_refuse("--cell: got %g; expected above 0", def.cell);
    size_t size = 0;
    cli_require(call, dg_ground_bake(ground, &def, NULL, 0, &size, call->errors));
    char *bytes = CLI_NEW(call->pool, char, size);
    cli_require(call, dg_ground_bake(ground, &def, bytes, size, &size, call->errors));
    return cli_write_binary(call->pool, path, bytes, size);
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
