#include "apps/common/command.h"

#include <inttypes.h>
#include <math.h>

#include "apps/common/text.h"

#define HELP_WIDTH 78

static const cli_option *find_option(cli_pool *pool, const cli_command *command, const char *name)
{
    GArray *known = CLI_ARRAY(pool, const char *);
    for (const cli_option *option = command->options; option && option->name; option++) {
        if (g_str_equal(option->name, name) || (option->alias && g_str_equal(option->alias, name)))
            return option;
        g_array_append_val(known, option->name);
    }
    cli_refuse("%s has no option '%s'%s", command->name, name, cli_hint(pool, name, known));
}

static bool is_joined(const cli_command *command, const char *word)
{
    for (const cli_option *option = command->options; option && option->name; option++)
        if (option->alias && option->value && g_str_has_prefix(word, option->alias))
            return g_ascii_isdigit(word[strlen(option->alias)]);
    return false;
}

/* Takes "--name value", "--name=value" or "-j4", and moves past the value's word if it has its own.
 * Only a number may be joined on, so that "-output" is a mistake and not the file "utput". */
static void parse_option(const cli_command *command, char ***word, cli_call *call)
{
    const bool joined = is_joined(command, **word);
    const size_t length = strcspn(**word, joined ? "0123456789" : "=");
    const char *value = (**word)[length] ? **word + length + !joined : NULL;
    const cli_option *option =
        find_option(call->pool, command, cli_copy_part(call->pool, **word, length));
    if (option->value && !value && (*word)[1])
        value = *++*word;
    if (value && !option->value)
        cli_refuse("%s takes no value", option->name);
    if (option->value && !value)
        cli_refuse("%s needs a value: %s", option->name, option->value);
    call->options.items[call->options.count++] = (cli_given){option, value ? value : ""};
}

void cli_parse(const cli_command *command, char **words, cli_call *call)
{
    const bool takes_two = strchr(command->operand, ' ') != NULL;
    const bool takes_many = g_str_has_suffix(command->operand, "...");
    bool options_ended = false;
    const char **next = call->operands =
        CLI_NEW(call->pool, const char *, g_strv_length(words) + 1);
    call->options.items = CLI_NEW(call->pool, cli_given, g_strv_length(words));
    for (char **word = words; *word; word++) {
        if (!options_ended && g_str_equal(*word, "--"))
            options_ended = true;
        else if (!options_ended && **word == '-' && (*word)[1])
            parse_option(command, &word, call);
        else if (!call->operand && *command->operand)
            call->operand = *next++ = *word;
        else if (takes_many)
            *next++ = *word;
        else if (!call->second_operand && takes_two)
            call->second_operand = *word;
        else
            cli_refuse("unexpected '%s'; see drivegraph %s --help", *word, command->name);
    }
    if ((!call->operand && *command->operand && *command->operand != '[') ||
        (takes_two && !call->second_operand))
        cli_refuse("%s needs %s; see drivegraph %s --help", command->name, command->operand,
                   command->name);
}

const char *cli_value(const cli_call *call, const char *name)
{
    const char *value = NULL;
    CLI_EACH_OPTION (given, call)
        if (g_str_equal(given->option->name, name))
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
        g_autofree char *form = g_strdup_printf("%s%s%s %s", option->alias ? option->alias : "",
                                                option->alias ? ", " : "", option->name,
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
    const char *path =
        g_strstrip(cli_copy_part(call->pool, given->value, (size_t)(equals - given->value)));
    *setting = (dg_setting){path, equals + 1, given->option->name, 0};
    return true;
}

bool cli_read_count(const cli_call *call, const char *option, uint64_t least, uint64_t most,
                    uint64_t *value)
{
    const char *text = cli_value(call, option);
    double number;
    if (!text)
        return true;
    if (!cli_parse_number(text, &number) || number != floor(number) || number < (double)least ||
        number > (double)most) {
        cli_complain(EXIT_BAD_INPUT,
                     "%s: got '%s'; expected a whole number from %" PRIu64 " to %" PRIu64, option,
                     text, least, most);
        return false;
    }
    *value = (uint64_t)number;
    return true;
}

int cli_report(const cli_call *call, dg_status status)
{
    const char *line = dg_errors_text(call->errors);
    for (size_t i = 0; *line; i++) {
        const dg_error *error = dg_errors_at(call->errors, i);
        const size_t length = strcspn(line, "\n");
        fprintf(stderr, "%s%.*s\n", error && error->file ? "" : "drivegraph: ", (int)length, line);
        line += length + (line[length] != '\0');
    }
    dg_errors_clear(call->errors);
    return status == DG_OK ? EXIT_OK : status == DG_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED;
}

void cli_require(const cli_call *call, dg_status status)
{
    cli_proceed(cli_report(call, status));
}

bool cli_read_scene_options(const cli_call *call, dg_scene_def *def)
{
    dg_setting *settings = CLI_NEW(call->pool, dg_setting, call->options.count);
    size_t count = 0;
    const char *log = NULL;
    CLI_EACH_OPTION (given, call) {
        if (g_str_equal(given->option->name, "--log"))
            log = cli_format(call->pool, "%s,%s", log ? log : "", given->value);
        if (g_str_equal(given->option->name, "--set") &&
            !cli_read_setting(call, given, &settings[count++]))
            return false;
    }
    *def = (dg_scene_def){.size = sizeof *def,
                          .file = call->operand,
                          .rate = cli_value(call, "--rate"),
                          .duration = cli_value(call, "--duration"),
                          .log = log,
                          .settings = settings,
                          .setting_count = count};
    return true;
}

dg_scene *cli_load_scene(const cli_call *call)
{
    dg_scene_def def = {0};
    dg_scene *scene = NULL;
    cli_proceed(cli_read_scene_options(call, &def) ? EXIT_OK : EXIT_BAD_INPUT);
    def.every = cli_value(call, "--every");
    cli_require(call, dg_scene_load(call->context, &def, &scene, call->errors));
    cli_note_ground(dg_scene_ground(scene));
    return CLI_OWN(call->pool, scene, dg_scene_destroy);
}

const dg_model *cli_load_model(const cli_call *call, const char *file)
{
    dg_model *model = NULL;
    cli_require(call, dg_model_load(call->context, file, &model, call->errors));
    return CLI_OWN(call->pool, model, dg_model_destroy);
}
