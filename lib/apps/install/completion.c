#include "apps/install/completion.h"

#include "apps/cli/commands.h"
#include "apps/common/text.h"

static void print_syntax(const cli_command *command)
{
    printf("    %s) operands='%s' options='", command->name, command->operand);
    for (const cli_option *option = command->options; option && option->name; option++) {
        printf("%s=%s ", option->name, option->value ? option->value : "");
        if (option->alias)
            printf("%s=%s ", option->alias, option->value ? option->value : "");
    }
    puts("--help=' ;;");
}

static void print_choices(const cli_command *command)
{
    const char *word;
    printf("    %s:%s) echo '", command->name, command->choices.of);
    for (size_t i = 0; (word = command->choices.word(i)); i++)
        printf("%s ", word);
    puts("' ;;");
}

static void print_shipped(const char *kind, char **shipped, const char *folder, const char *ending)
{
    printf("    *:%s) echo '", kind);
    for (; *shipped; shipped++)
        if (g_str_has_prefix(*shipped, folder) && cli_has_extension(*shipped, ending))
            printf("%s ", cli_base_name(*shipped));
    puts("' ;;");
}

void print_completion_tables(const dg_context *context, char **shipped)
{
    const cli_command *const *command;
    const dg_group *type;
    puts("_drivegraph_syntax() {\n    case $1 in");
    for (command = cli_commands; *command; command++)
        print_syntax(*command);
    puts("    esac\n}\n\n_drivegraph_words() {\n    case $1 in");
    for (command = cli_commands; *command; command++)
        if ((*command)->choices.of)
            print_choices(*command);
    fputs("    *:COMMAND) echo '", stdout);
    for (command = cli_commands; *command; command++)
        printf("%s ", (*command)->name);
    fputs("' ;;\n    *:TYPE) echo '", stdout);
    for (size_t i = 0; (type = dg_context_type(context, i)); i++)
        printf("%s ", dg_group_describe(type)->type);
    puts("' ;;");
    print_shipped("GRAPH", shipped, "graphs/", ".xml");
    print_shipped("FILE.tir", shipped, "components/", ".tir");
    puts("    esac\n}");
}
