#include "apps/install/man.h"

#include <string.h>

#include "apps/cli/commands.h"

/* So that what is copied from the page is the ASCII that a shell expects. */
static void print_text(const char *text)
{
    static const char special[] = "-'`\\^~\"";
    static const char *const escapes[] = {"\\-",   "\\(aq", "\\(ga", "\\e",
                                          "\\(ha", "\\(ti", "\\(dq"};
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*text);
    }
}

static void print_in(char font, const char *text, const char *after)
{
    printf("\\f%c", font);
    print_text(text);
    printf("\\fR%s", after);
}

static void print_option(const cli_option *option)
{
    puts(".TP");
    if (option->alias)
        print_in('B', option->alias, ", ");
    print_in('B', option->name, option->value ? " " : "\n");
    if (option->value)
        print_in('I', option->value, "\n");
    print_in('R', option->help, ".\n");
}

static void print_choices(const cli_choices *choices)
{
    const char *word;
    puts(".PP");
    print_in('I', choices->of, ":\n");
    for (size_t i = 0; (word = choices->word(i)); i++)
        print_in('B', word, choices->word(i + 1) ? ",\n" : ".\n");
}

static void print_command(const cli_command *command)
{
    printf(".SS \"drivegraph %s%s", command->name, *command->operand ? " " : "");
    print_in('I', command->operand, "\"\n");
    print_in('R', command->summary, ".\n");
    for (const cli_option *option = command->options; option && option->name; option++)
        print_option(option);
    if (command->choices.of)
        print_choices(&command->choices);
    puts(".PP\n.EX");
    print_text(command->examples);
    puts(".EE");
}

void print_man_commands(void)
{
    for (const cli_command *const *command = cli_commands; *command; command++)
        print_command(*command);
}
