/* The `drivegraph` command. It reaches the library through drivegraph.h alone. */
#ifndef DG_APPS_CLI_CLI_H
#define DG_APPS_CLI_CLI_H

#include <stdio.h>

#include "base/text.h"
#include "drivegraph.h"
#include "formats/file/files.h"
#include "formats/file/save.h"

enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2
};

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
    dg_pool *pool;
    dg_context *context;
    dg_context_def context_def; /* what that was made from */
    const char *folder;         /* of the executable; NULL if it is not known */
    dg_errors *errors;
    const char *operand; /* NULL if there is none */
    DG_LIST_OF(cli_given) options;
    const char *second_operand; /* of a command whose `operand` is two words */
} cli_call;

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

#define COMMAND(name) extern const cli_command cli_##name;
#include "apps/cli/commands.h"
#undef COMMAND

/* layout.c: where the program's own files are, installed or in a build folder. */

/* The folder of the executable that was called by `name`, or NULL. */
const char *cli_find_folder(dg_pool *pool, const char *name);
/* The shipped files. NULL leaves the choice to the library. */
const char *cli_find_data(dg_pool *pool, const char *folder);
/* A binary that is built as `built`, a path within the build folder. NULL, with a message, if it is
 * missing. */
const char *cli_find_module(const cli_call *call, const char *built);

/* recording.c: the files that loading reads. */

typedef struct cli_recorded {
    char *sought; /* the first place where it was looked for */
    char *path;   /* where it was found */
    char *bytes;
    size_t size;
} cli_recorded;

typedef struct cli_recording {
    cli_recorded *files; /* in the order of reading, repeats included */
    size_t count;
    char *sought;
    bool ended, incomplete;
} cli_recording;

/* From now on, the call's context keeps a copy of each file that it reads. */
cli_recording *cli_record(cli_call *call);
/* From now on, it is given those copies, on any thread. */
void cli_end_recording(const cli_call *call, cli_recording *recording);
/* Continues a hash, which begins as 0, over some bytes. */
uint64_t cli_digest(uint64_t hash, const void *bytes, size_t size);

/* options.c */

/* In the order of the help, ending in NULL. */
extern const cli_command *const cli_commands[];

/* False, with a message, if the words are not what the command takes. */
bool cli_parse(const cli_command *command, char **words, cli_call *call);
/* The last value given for an option, "" for a switch, or NULL. */
const char *cli_value(const cli_call *call, const char *name);
/* Splits an option's NAME=VALUE. False, with a message, if it is not that. */
bool cli_read_setting(const cli_call *call, const cli_given *given, dg_setting *setting);
void cli_print_help(const cli_command *command);

/* report.c */

/* As fprintf, for all that may hold text from a file: a terminal gets nothing that it would obey.
 */
void cli_print(FILE *stream, const char *format, ...) DG_PRINTF(2, 3);
/* A dg_note_fn. It prints each note once, to standard error. */
void cli_note(void *unused, const dg_error *note);
/* `ground` may be NULL. */
void cli_note_ground(const dg_ground *ground);

/* These print to standard error, and return the exit status that goes with it. */
int cli_complain(int status, const char *format, ...) DG_PRINTF(2, 3);
int cli_report(const cli_call *call, dg_status status);

/* output.c: a file that replaces an old one only once it is complete. */

typedef struct cli_output {
    FILE *stream;      /* NULL unless it is open */
    const char *path;  /* NULL for standard output */
    dg_saving *saving; /* likewise */
} cli_output;

/* Keeps a file that is read from being written. */
void cli_note_input(const char *path);

/* These six return an exit status, and say what went wrong. */

int cli_check_output(const char *path);
/* NULL or "-" is standard output. The pool discards what is left open. */
int cli_open(dg_pool *pool, cli_output *output, const char *path);
/* The same, but not for a terminal. */
int cli_open_binary(dg_pool *pool, cli_output *output, const char *path);
int cli_close(cli_output *output);
/* For what a run that failed has written. It goes beside earlier results, and not over them. */
int cli_close_incomplete(dg_pool *pool, cli_output *output);
/* Reports errno. */
int cli_cannot_write(const char *path);

/* Leaves the old file. */
void cli_discard(cli_output *output);

/* signals.c */

/* From now on, an interrupt removes unfinished files before it ends the process. */
void cli_handle_signals(void);
/* From now on, the first only makes cli_interrupted true, so that work so far can be kept. */
void cli_defer_interrupts(void);
bool cli_interrupted(void);
/* Lists an unfinished file. False if another is bound for the same place. */
bool cli_guard(const dg_saving *saving);
void cli_unguard(const dg_saving *saving);

/* quoting.c */

struct json_t;

/* A script's texts and files' names may be any bytes. */
const char *cli_utf8(dg_pool *pool, const char *text);
/* On one line, quoted if need be, and after a ' if a spreadsheet would take it for a formula. */
const char *cli_csv_cell(dg_pool *pool, const char *text);

/* To standard output. Takes `root` over; if it is NULL, memory has run out. */
void cli_dump_json(dg_pool *pool, struct json_t *root, int digits);

/* topology.c */

typedef DG_LIST_OF(const dg_group *) cli_groups;

/* The paths of all that ports of one type join to a component of the type `from`, but not by way
 * of the component at `barrier`. */
dg_map cli_reach(dg_pool *pool, const dg_model *model, dg_type port, const char *from,
                 const char *barrier);
/* The components of a type that shafts join to a wheel, which those of a generator set are not. */
cli_groups cli_find_drives(dg_pool *pool, const dg_model *model, const char *type);
/* The first of them, or NULL. */
const dg_group *cli_find_drive(dg_pool *pool, const dg_model *model, const char *type);

/* fields.c */

/* NULL if there is no such field, or no group. */
const dg_field *cli_field(const dg_group *group, const char *name);
/* The first component of a type, or NULL. */
const dg_group *cli_component(const dg_model *model, const char *type);
const char *cli_role_name(dg_role role);
const char *cli_type_name(dg_type type);
/* "0 to 1", "above 0", "open, locked" or "". */
const char *cli_range(dg_pool *pool, const dg_field_info *info);
const char *cli_text_of(dg_pool *pool, const dg_vehicle *vehicle, const dg_field *field);
/* Whether the fields behind an interface's field hold different values. */
bool cli_is_mixed(dg_pool *pool, const dg_vehicle *vehicle, const dg_field *field);
/* For reading a file as the call's context would. */
dg_sources cli_sources(const cli_call *call);
/* Loads a graph that the pool then owns. */
int cli_load_model(const cli_call *call, const char *file, const dg_model **model);

/* The other files. */

/* The operand, and the options that override it. */
bool cli_read_scene_options(const cli_call *call, dg_scene_def *def);
/* Loads those as a scene that the pool then owns. */
int cli_load_scene(const cli_call *call, dg_scene **scene);
/* Of a model, with the values in `vehicle`; or with neither, of a type. */
void cli_print_json(const cli_call *call, const dg_model *model, const dg_vehicle *vehicle,
                    const dg_group *type);
void cli_print_markdown(const cli_call *call);
void cli_write_schema(const cli_call *call, FILE *stream);

#endif
