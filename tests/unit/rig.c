#include "rig.h"

#include "base/number.h"

#include <stdarg.h>

#define MAX_TEXT 65536

typedef struct memory_file {
    const char *name, *bytes;
    size_t size;
} memory_file;

test_rig rig;
static dg_pool pool;
static DG_LIST_OF(memory_file) files;
static uint64_t random_state;

dg_pool *test_pool(void)
{
    return &pool;
}

const char *text(const char *format, ...)
{
    static char buffer[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    const dg_locale outer = dg_locale_enter();
    const int length = vsnprintf(buffer, sizeof buffer, format, arguments);
    dg_locale_leave(outer);
    va_end(arguments);
    if (length >= MAX_TEXT)
        ck_abort_msg("the text is too long");
    return dg_copy(&pool, buffer);
}

void add_bytes(const char *name, const char *bytes, size_t size)
{
    *DG_PUSH(&pool, files) = (memory_file){name, bytes, size};
}

void add_file(const char *name, const char *content)
{
    add_bytes(name, content, strlen(content));
}

void add_graph(const char *name, const char *body)
{
    add_file(name, text("<graph format='1'>\n%s\n</graph>\n", body));
}

const char *links(const char *pairs)
{
    const char *all = "";
    const dg_words words = dg_split(&pool, pairs, ";");
    DG_EACH (const char *, pair, words) {
        const int length = (int)strcspn(*pair, " ");
        all = text("%s<connect from='%.*s' to='%s'/>", all, length, *pair, *pair + length);
    }
    return text("<connections name='links'>%s</connections>", all);
}

/* The latest of a name wins. */
static bool read_file(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    for (size_t i = files.count; i-- > 0;)
        if (dg_same(files.items[i].name, path)) {
            *bytes = files.items[i].bytes;
            *size = files.items[i].size;
            return true;
        }
    return false;
}

static void keep_line(void *user, const char *path, const char *line)
{
    (void)user;
    dg_write(&(dg_writer){rig.printed, sizeof rig.printed, strlen(rig.printed)}, "%s: %s\n", path,
             line);
}

static void unload(void)
{
    dg_vehicle_destroy(rig.vehicle);
    dg_model_destroy(rig.model);
    rig.vehicle = NULL;
    rig.model = NULL;
}

void use_instruction_budget(uint32_t instructions)
{
    const dg_context_def def = {.size = sizeof def,
                                .search_path = "",
                                .data_directory = DG_SOURCE_TREE,
                                .read = read_file,
                                .print = keep_line,
                                .script_instructions = instructions};
    dg_context_destroy(rig.context);
    assert_ok(dg_context_create(&def, &rig.context, rig.errors));
}

static void set_up(void)
{
    rig = (test_rig){.errors = dg_errors_create(), .rate = 60};
    use_instruction_budget(0);
}

static void tear_down(void)
{
    unload();
    dg_scene_destroy(rig.scene);
    dg_ground_destroy(rig.ground);
    dg_context_destroy(rig.context);
    dg_errors_destroy(rig.errors);
    dg_pool_free(&pool);
    memset(&files, 0, sizeof files);
}

Suite *make_suite(const char *name, void (*add_tests)(TCase *))
{
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 300);
    tcase_set_tags(tests, name); /* for CK_EXCLUDE_TAGS */
    add_tests(tests);
    suite_add_tcase(suite, tests);
    return suite;
}

dg_status try_file(const char *name)
{
    unload();
    const dg_status status = dg_model_load(rig.context, name, &rig.model, rig.errors);
    return status == DG_OK ? dg_vehicle_create(rig.model, &rig.vehicle, rig.errors) : status;
}

dg_status try_graph(const char *body)
{
    add_graph("graph.xml", body);
    return try_file("graph.xml");
}

void load_file(const char *name)
{
    assert_ok(try_file(name));
}

void load(const char *body)
{
    assert_ok(try_graph(body));
}

/* Check records every assertion that passes, which is too slow for what runs at each step. */
static void require(dg_status status, const char *what)
{
    if (status != DG_OK)
        ck_abort_msg("%s: status %d: %s", what, status, dg_errors_text(rig.errors));
}

const dg_field *field(const char *path)
{
    const dg_field *found = NULL;
    require(dg_model_find(rig.model, path, &found, rig.errors), path);
    return found;
}

double get(const char *path)
{
    double value = NAN;
    require(dg_get(rig.vehicle, field(path), &value), path);
    return value;
}

const char *get_text(const char *path)
{
    char buffer[512];
    require(dg_get_text(rig.vehicle, field(path), buffer, sizeof buffer, NULL), path);
    return text("%s", buffer);
}

dg_status try_set(const char *path, const char *value)
{
    return dg_vehicle_apply(rig.vehicle, &(dg_setting){path, value, NULL, 0}, 1, rig.errors);
}

void set_text(const char *path, const char *value)
{
    require(try_set(path, value), path);
}

void set(const char *path, double value)
{
    set_text(path, text("%.17g", value));
}

void use_ground(double grade, double bank, double friction)
{
    dg_ground_destroy(rig.ground);
    assert_ok(dg_ground_create_plane(grade, bank, friction, &rig.ground, rig.errors));
    assert_ok(dg_vehicle_set_ground(rig.vehicle, rig.ground));
}

dg_status try_road(const char *road)
{
    const dg_ground_def def = {.size = sizeof def, .road = road};
    dg_ground_destroy(rig.ground);
    const dg_status status = dg_ground_load(rig.context, &def, &rig.ground, rig.errors);
    dg_vehicle_set_ground(rig.vehicle, rig.ground);
    return status;
}

void use_road(const char *road)
{
    assert_ok(try_road(road));
}

dg_touch ground_at(double x, double y)
{
    dg_touch touch;
    bool found = false;
    assert_ok(dg_ground_sample(rig.ground, x, y, INFINITY, &touch, &found, rig.errors));
    ck_assert_msg(found, "there is no ground at %g, %g", x, y);
    return touch;
}

const char *profile_mesh(const char *profile)
{
    const char *mesh = "";
    const dg_words points = dg_split(&pool, profile, ",");
    for (size_t i = 0; i < points.count; i++) {
        const dg_words xz = dg_split(&pool, points.items[i], " ");
        mesh = text("%sv %s -20 %s\nv %s 20 %s\n%s", mesh, xz.items[0], xz.items[1], xz.items[0],
                    xz.items[1], i ? "f -4 -2 -1 -3\n" : "");
    }
    return mesh;
}

void start_at(dg_placement placement)
{
    placement.size = sizeof placement;
    assert_ok(dg_vehicle_start(rig.vehicle, &placement, rig.errors));
}

void start(double speed, double yaw)
{
    start_at((dg_placement){.speed = speed, .yaw = yaw});
}

void step(void)
{
    require(dg_vehicle_step(rig.vehicle, 1 / rig.rate, rig.errors), "step");
}

void run(double seconds)
{
    for (long i = lround(seconds * rig.rate); i > 0; i--)
        step();
}

double slope(const char *path, double seconds)
{
    const double before = get(path);
    run(seconds);
    return (get(path) - before) / seconds;
}

void assert_errors(const char *fragments)
{
    const char *all = dg_errors_text(rig.errors);
    const dg_words words = dg_split(&pool, fragments, "|");
    DG_EACH (const char *, word, words)
        ck_assert_msg(strstr(all, *word), "expected \"%s\" in: %.600s", *word, all);
    dg_errors_clear(rig.errors);
}

size_t error_count(void)
{
    size_t count = 0;
    while (dg_errors_at(rig.errors, count))
        count++;
    return count;
}

void seed_random(unsigned seed)
{
    random_state = dg_hash(text("seed %u.", seed));
}

double uniform(double low, double high)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return dg_lerp(low, high, (double)(random_state >> 11) * 0x1p-53);
}

int pick(int count)
{
    return (int)uniform(0, count);
}
