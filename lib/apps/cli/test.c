/* `drivegraph test`. */
#include <errno.h>

#include "apps/common/command.h"
#include "apps/common/output.h"
#include "apps/common/text.h"

#define MAX_JOBS 4096
#define MAX_SNIFFED ((size_t)64 << 20) /* bytes: no scene is larger */

typedef enum outcome {
    PASSED,
    SKIPPED,
    FAILED,
    REFUSED,
    OUTCOMES
} outcome;

typedef struct test {
    const char *file;
    bool was_named; /* and not found in a folder */

    bool done;
    outcome outcome;
    size_t expectations;
    double seconds;
    dg_errors *errors;
} test;

typedef struct suite {
    const cli_call *call;
    dg_scene_def def;
    GArray *tests;
    GAsyncQueue *finished; /* of those */
    size_t counts[OUTCOMES];
} suite;

/* Tunings and other YAML lie among the scenes. A file counts if it has a scene's keys anywhere, so
 * that a mistake in one cannot hide it. Without its zeros, UTF-16 will do. */
static bool may_be_scene(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file || g_mapped_file_get_length(file) > MAX_SNIFFED)
        return true;
    g_autoptr(GString) text = g_string_new("");
    const char *bytes = g_mapped_file_get_contents(file);
    for (size_t i = 0; i < g_mapped_file_get_length(file); i++)
        if (bytes[i])
            g_string_append_c(text, bytes[i]);
    return g_regex_match_simple("\\b(fleet|expect|blueprint)[\"']?\\s*:", text->str, G_REGEX_RAW,
                                0);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Hidden names, and links to folders, are passed over. */
static void add_folder(suite *s, const char *folder)
{
    cli_pool *pool = s->call->pool;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        cli_refuse("cannot read %s: %s", folder, strerror(errno));
    GArray *paths = CLI_ARRAY(pool, char *);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (*name != '.')
            *CLI_PUSH(paths, char *) = cli_own(pool, g_build_filename(folder, name, NULL), g_free);
    g_array_sort(paths, by_name);
    CLI_EACH (char *, path, paths)
        if (g_file_test(*path, G_FILE_TEST_IS_DIR) && !g_file_test(*path, G_FILE_TEST_IS_SYMLINK))
            add_folder(s, *path);
        else if ((cli_has_extension(*path, ".yaml") || cli_has_extension(*path, ".yml")) &&
                 (!g_file_test(*path, G_FILE_TEST_IS_REGULAR) || may_be_scene(*path)))
            *CLI_PUSH(s->tests, test) = (test){.file = *path};
}

static void find_tests(suite *s)
{
    for (const char *const *operand = s->call->operands; *operand; operand++) {
        const size_t before = s->tests->len;
        if (g_file_test(*operand, G_FILE_TEST_IS_DIR))
            add_folder(s, *operand);
        else
            *CLI_PUSH(s->tests, test) = (test){.file = *operand, .was_named = true};
        if (s->tests->len == before)
            cli_refuse("there is no scene in %s", *operand);
    }
    CLI_EACH (test, t, s->tests) {
        cli_note_input(t->file);
        t->errors = CLI_OWN(s->call->pool, cli_allocated(dg_errors_create()), dg_errors_destroy);
    }
}

/* On any thread. */
static void run_test(void *own, void *shared)
{
    test *t = own;
    const suite *s = shared;
    const gint64 began = g_get_monotonic_time();
    dg_scene_def def = s->def;
    dg_scene *scene = NULL;
    def.file = t->file;
    dg_status status = dg_scene_load(s->call->context, &def, &scene, t->errors);
    t->expectations = scene ? dg_scene_describe(scene)->expectation_count : 0;
    const bool skips = scene && !t->expectations && !t->was_named;
    if (scene && !skips) {
        cli_note_ground(dg_scene_ground(scene));
        status = dg_scene_test(scene, t->errors);
    }
    dg_scene_destroy(scene);
    t->outcome = skips                    ? SKIPPED
                 : status == DG_OK        ? PASSED
                 : status == DG_BAD_INPUT ? REFUSED
                                          : FAILED;
    t->seconds = (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC;
    g_async_queue_push(s->finished, t);
}

static void print_test(cli_pool *pool, const test *t)
{
    static const char *const words[] = {"ok", "skip", "FAIL", "ERROR"};
    cli_print(stdout, "%-6s%s%s\n", words[t->outcome], t->file,
              t->outcome == SKIPPED ? ": it expects nothing"
              : t->outcome == PASSED
                  ? cli_format(pool, ": %s", cli_counted(pool, t->expectations, "expectation"))
                  : "");
    cli_print(stdout, "%s", dg_errors_text(t->errors));
    fflush(stdout);
}

/* They are printed in their order, whichever ends first. */
static void run_tests(suite *s, size_t jobs)
{
    g_autoptr(GError) error = NULL;
    GThreadPool *threads = g_thread_pool_new(run_test, s, (int)jobs, TRUE, &error);
    if (error)
        cli_proceed(cli_complain(EXIT_FAILED, "%s; try fewer --jobs", error->message));
    CLI_EACH (test, t, s->tests)
        g_thread_pool_push(threads, t, NULL);
    CLI_EACH (test, t, s->tests) {
        while (!t->done)
            ((test *)g_async_queue_pop(s->finished))->done = true;
        print_test(s->call->pool, t);
        s->counts[t->outcome]++;
    }
    g_thread_pool_free(threads, FALSE, TRUE);
}

static void write_junit(const suite *s, FILE *stream)
{
    static const char *const elements[] = {NULL, "skipped", "failure", "error"};
    cli_pool *pool = s->call->pool;
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite "
            "name=\"drivegraph\" tests=\"%u\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            s->tests->len, s->counts[FAILED], s->counts[REFUSED], s->counts[SKIPPED]);
    CLI_EACH (test, t, s->tests) {
        const char *file = cli_markup(pool, t->file), *element = elements[t->outcome];
        const char *text = t->outcome == SKIPPED ? "it expects nothing" : dg_errors_text(t->errors);
        fprintf(stream, "<testcase classname=\"drivegraph\" name=\"%s\" file=\"%s\" time=\"%.3f\">",
                file, file, t->seconds);
        if (element)
            fprintf(stream, "<%s message=\"%s\">%s</%s>", element,
                    cli_markup(pool, cli_copy_part(pool, text, strcspn(text, "\n"))),
                    cli_markup(pool, text), element);
        fputs("</testcase>\n", stream);
    }
    fputs("</testsuite>\n</testsuites>\n", stream);
}

static int test_scenes(cli_call *call)
{
    suite s = {.call = call,
               .tests = CLI_ARRAY(call->pool, test),
               .finished = CLI_OWN(call->pool, g_async_queue_new(), g_async_queue_unref)};
    const char *junit = cli_value(call, "--junit");
    uint64_t jobs = dg_cpu_count();
    if (!cli_read_scene_options(call, &s.def) ||
        !cli_read_count(call, "--jobs", 1, MAX_JOBS, &jobs))
        return EXIT_BAD_INPUT;
    if (junit && g_str_equal(junit, "-"))
        cli_refuse("--junit needs a file of its own, as in results.xml");
    find_tests(&s);
    run_tests(&s, MIN(jobs, s.tests->len));
    const size_t *counts = s.counts;
    printf("%zu passed, %zu failed", counts[PASSED], counts[FAILED] + counts[REFUSED]);
    printf(counts[SKIPPED] ? ", %zu skipped\n" : "\n", counts[SKIPPED]);
    if (counts[SKIPPED] == s.tests->len)
        return cli_complain(EXIT_BAD_INPUT, "no scene has an 'expect', so nothing was tested");
    if (junit) { /* only here are all inputs known, which it must not replace */
        cli_output output;
        cli_proceed(cli_open(call->pool, &output, junit));
        write_junit(&s, output.stream);
        cli_proceed(cli_close(&output));
    }
    return counts[REFUSED] ? EXIT_BAD_INPUT : counts[FAILED] ? EXIT_FAILED : EXIT_OK;
}

const cli_command cli_test = {
    .name = "test",
    .operand = "SCENE...",
    .summary = "Checks what scenes, or folders of them, expect",
    .options = (const cli_option[]){{"--junit", "FILE", "Writes the results as JUnit XML", NULL},
                                    {"--jobs", "N", "Scenes at a time [the cores]", "-j"},
                                    CLI_SET_OPTION,
                                    CLI_RATE_OPTION,
                                    CLI_DURATION_OPTION,
                                    {0}},
    .examples = "  echo 'fleet: [{blueprint: awd_4x4.xml}]' >parked.yaml\n"
                "  echo 'expect: [{always: chassis.speed < 0.01}]' >>parked.yaml\n"
                "  drivegraph test parked.yaml\n"
                "  drivegraph test . --rate 30 --junit results.xml\n",
    .run = test_scenes};
