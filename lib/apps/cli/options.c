/* A command's words and its help, both from one table of options. */
#include <ctype.h>

#include "apps/cli/cli.h"

#define HELP_WIDTH 78

const cli_command *const cli_commands[] = {
#define COMMAND(name) &cli_##name,
#include "apps/cli/commands.h"
    NULL};

static const cli_option *find_option(const cli_command *command, const char *name)
{
    dg_hint hint = {.word = name};
    for (const cli_option *option = command->options; option && option->name; option++) {
        if (dg_same(option->name, name) || (option->alias && dg_same(option->alias, name)))
            return option;
        dg_hint_offer(&hint, option->name);
    }
    cli_complain(EXIT_BAD_INPUT, "%s has no option '%s'%s", command->name, name,
                 dg_hint_text(&hint));
    return NULL;
}

static bool is_joined(const cli_command *command, const char *word)
{
    for (const cli_option *option = command->options; option && option->name; option++)
        if (option->alias && option->value && dg_starts_with(word, option->alias))
            return isdigit((unsigned char)word[strlen(option->alias)]);
    return false;
}

/* Takes "--name value", "--name=value" or "-j4", and moves past the value's word if it has its own.
 * Only a number may be joined on, so that "-output" is a mistake and not the file "utput". */
static bool parse_option(const cli_command *command, char ***word, cli_call *call)
{
    const bool joined = is_joined(command, **word);
    const size_t length = strcspn(**word, joined ? "0123456789" : "=");
    const char *value = (**word)[length] ? **word + length + !joined : NULL;
    const cli_option *option = find_option(command, dg_copy_part(call->pool, **word, length));
    if (!option)
        return false;
    if (option->value && !value && (*word)[1])
        value = *++*word;
    if (!option->value != !value) {
        cli_complain(EXIT_BAD_INPUT, "%s %s%s", option->name,
                     value ? "takes no value" : "needs a value: ", value ? "" : option->value);
        return false;
    }
    *DG_PUSH(call->pool, call->options) = (cli_given){option, value ? value : ""};
    return true;
}

bool cli_parse(const cli_command *command, char **words, cli_call *call)
{
    const bool takes_two = strchr(command->operand, ' ') != NULL;
    bool options_ended = false;
    for (char **word = words; *word; word++) {
        if (!options_ended && dg_same(*word, "--")) {
            options_ended = true;
        } else if (!options_ended && **word == '-' && (*word)[1]) {
            if (!parse_option(command, &word, call))
                return false;
        } else if (!call->operand && *command->operand) {
            call->operand = *word;
        } else if (!call->second_operand && takes_two) {
            call->second_operand = *word;
        } else {
            cli_complain(EXIT_BAD_INPUT, "unexpected '%s'; see drivegraph %s --help", *word,
                         command->name);
            return false;
        }
    }
    const bool missing = (!call->operand && *command->operand && *command->operand != '[') ||
                         (takes_two && !call->second_operand);
    if (missing)
        cli_complain(EXIT_BAD_INPUT, "%s needs %s; see drivegraph %s --help", command->name,
                     command->operand, command->name);
    return !missing;
}

const char *cli_value(const cli_call *call, const char *name)
{
    const char *value = NULL;
    DG_EACH (cli_given, given, call->options)
        if (dg_same(given->option->name, name))
            value = given->value;
    return value;
}

static void print_choices(const cli_choices *choices)
{
    const char *word;
    int column = printf("\n%s:", choices->of);
    for (size_t i = 0; (word = choices->word(i)); i++) {
        if (column + strlen(word) > HELP_WIDTH)
            column = printf("\n ");
        column += printf(" %s%s", word, choices->word(i + 1) ? "," : "\n");
    }
}

void cli_print_help(const cli_command *command)
{
    printf("Usage: drivegraph %s%s%s%s\n%s.\n", command->name, *command->operand ? " " : "",
           command->operand, command->options ? " [OPTION]..." : "", command->summary);
    for (const cli_option *option = command->options; option && option->name; option++) {
        char form[64] = "";
        dg_write(&(dg_writer){form, sizeof form, 0}, "%s%s%s %s",
                 option->alias ? option->alias : "", option->alias ? ", " : "", option->name,
                 option->value ? option->value : "");
        printf("%s  %-22s%s\n", option == command->options ? "\n" : "", form, option->help);
    }
    if (command->choices.of)
        print_choices(&command->choices);
    printf("\nExamples:\n%s", command->examples);
}

bool cli_read_setting(const cli_call *call, const cli_given *given, dg_setting *setting)
{
    const char *equals = strchr(given->value, '=');
    if (!equals) {
        cli_complain(EXIT_BAD_INPUT, "%s: got '%s'; expected %s", given->option->name, given->value,
                     given->option->value);
        return false;
    }
    const char *path = dg_trimmed(call->pool, given->value, (size_t)(equals - given->value));
    *setting = (dg_setting){path, equals + 1, given->option->name, 0};
    return true;
}
