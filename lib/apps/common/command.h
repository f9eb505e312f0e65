/* A command: its table of options, and one call of it. */
#ifndef DG_APPS_COMMON_COMMAND_H
#define DG_APPS_COMMON_COMMAND_H

#include "apps/common/messages.h"

typedef struct cli_option {
    const char *name;  /* "--rate" */
    const char *value; /* "HZ", or NULL for a switch */
    const char *help;
    const char *alias; /* "-o" */
} cli_option;

#define CLI_SET_OPTION                                                \
    {                                                                 \
        "--set", "PATH=VALUE", "Gives a field a value; repeats", NULL \
    }
#define CLI_LOG_OPTION                                                                \
    {                                                                                 \
        "--log", "PATHS", "What to log: paths or patterns, separated by commas", NULL \
    }
#define CLI_RATE_OPTION                              \
    {                                                \
        "--rate", "HZ", "Steps a second [200]", NULL \
    }
#define CLI_DURATION_OPTION                                        \
    {                                                              \
        "--duration", "SECONDS", "How long to simulate [10]", NULL \
    }

typedef struct cli_given {
    const cli_option *option;
    const char *value;
} cli_given;

typedef struct cli_call {
    cli_pool *pool;
    dg_context *context;
    dg_context_def context_def; /* what that was made from */
    const char *folder;         /* of the executable; NULL if it is not known */
    dg_errors *errors;
    const char *operand; /* NULL if there is none */
    struct {
        cli_given *items;
        size_t count;
    } options;
    const char *second_operand; /* of a command whose `operand` is two words */
    const char **operands;      /* all, ending in NULL; of one whose `operand` ends in "..." */
} cli_call;

#define CLI_EACH_OPTION(given, call)                     \
    for (const cli_given *given = (call)->options.items; \
         given != (call)->options.items + (call)->options.count; given++)

typedef struct cli_choices {
    const char *of;                    /* an operand or an option's value, as in "NAME"; or NULL */
    const char *(*word)(size_t index); /* NULL past the last */
} cli_choices;

/* The help, the man page and the completion are all made from this. */
typedef struct cli_command {
    const char *name;
    const char *operand; /* in brackets if it may be left out */
    const char *summary;
    const cli_option *options; /* ending in one without a name */
    const char *examples;      /* a shell session that works in an empty folder */
    int (*run)(cli_call *call);
    cli_choices choices;
} cli_command;

/* Ends the command if the words are not what it takes. */
void cli_parse(const cli_command *command, char **words, cli_call *call);
/* The last value given for an option, "" for a switch, or NULL. */
const char *cli_value(const cli_call *call, const char *name);
/* Splits an option's NAME=VALUE. False, with a message, if it is not that. */
bool cli_read_setting(const cli_call *call, const cli_given *given, dg_setting *setting);
/* Leaves `value` alone if the option is absent. False, with a message, if it is out of range. */
bool cli_read_count(const cli_call *call, const char *option, uint64_t least, uint64_t most,
                    uint64_t *value);
void cli_print_help(const cli_command *command);

/* Prints and clears the call's errors, and returns the exit status that goes with the library's. */
int cli_report(const cli_call *call, dg_status status);
/* The same, but it ends the command unless all is well. */
void cli_require(const cli_call *call, dg_status status);

/* The operand, and the options that override it. False, with a message, if one is malformed. */
bool cli_read_scene_options(const cli_call *call, dg_scene_def *def);

/* These two end the command if they fail. */
dg_scene *cli_load_scene(const cli_call *call);
const dg_model *cli_load_model(const cli_call *call, const char *file);

#endif
