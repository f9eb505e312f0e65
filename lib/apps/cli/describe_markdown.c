/* `drivegraph describe --markdown`. */
#include "apps/cli/reference.h"

#include <string.h>

#include "apps/common/fields.h"

static void print_escaped(const char *text)
{
    bool in_code = false;
    for (; *text; text++) {
        in_code ^= *text == '`';
        if (!in_code && strchr("*|<", *text))
            putchar('\\');
        putchar(*text);
    }
}

static void print_cell(const char *text)
{
    print_escaped(text);
    fputs(*text ? " | " : "| ", stdout);
}

static void print_field(const cli_call *call, const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    const char *initial = info->default_text;
    printf("| `%s` | %s | %s | ", info->name, dg_role_name(info->role), dg_type_name(info->type));
    print_cell(info->unit);
    print_cell(info->required        ? "required"
               : initial && *initial ? cli_format(call->pool, "`%s`", initial)
                                     : "");
    print_cell(cli_range(call->pool, field));
    print_escaped(info->doc);
    puts(" |");
}

void cli_print_markdown(const cli_call *call)
{
    puts("# Components\n\n"
         "<!-- Made from the field tables in components/ by `make update-docs`. -->\n\n"
         "`drivegraph describe TYPE` prints the same. See [graphs](graphs.md#conventions) for\n"
         "roles, [values](values.md) for types and units, and [the powertrain](powertrain.md)\n"
         "and [the solver](../explanation/solver.md) for the equations.\n");
    CLI_ENUMERATE (type, dg_context_type, call->context)
        printf("- [%s](#%s)\n", dg_group_describe(type)->type, dg_group_describe(type)->type);
    CLI_ENUMERATE (type, dg_context_type, call->context) {
        printf("\n## %s\n\n", dg_group_describe(type)->type);
        print_escaped(dg_group_describe(type)->doc);
        puts("\n\n| Field | Role | Type | Unit | Default | Range | Meaning |\n"
             "|---|---|---|---|---|---|---|");
        CLI_ENUMERATE (field, dg_group_field, type)
            print_field(call, field);
    }
}
