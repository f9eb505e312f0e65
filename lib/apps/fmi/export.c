/* An FMU is a zip archive: a package of the scene, the binary that loads it, and a description. */
#include "apps/fmi/export.h"

#include <stdlib.h>
#include <time.h>
#include <zip.h>

#include "apps/common/command.h"
#include "apps/common/layout.h"
#include "apps/common/output.h"
#include "apps/common/text.h"
#include "apps/fmi/description.h"

/* The scene is loaded again from the package, as the FMU will load it. */
static const dg_package *load(const cli_call *call, fmu_description *d)
{
    dg_scene_def def = {0};
    dg_package *package = NULL;
    dg_context *context = NULL;
    dg_scene *scene = NULL;
    cli_proceed(cli_read_scene_options(call, &def) ? EXIT_OK : EXIT_BAD_INPUT);
    cli_require(call, dg_package_create(call->context, &def, &package, call->errors));
    CLI_OWN(call->pool, package, dg_package_destroy);
    cli_require(call, dg_context_create(NULL, &context, call->errors));
    dg_package_mount(package, CLI_OWN(call->pool, context, dg_context_destroy));
    cli_require(call, dg_scene_load(context, dg_package_scene(package), &scene, call->errors));
    d->scene = CLI_OWN(call->pool, scene, dg_scene_destroy);

    if (dg_scene_world(scene))
        cli_refuse("%s has a world; an FMU is of one vehicle, without objects or ropes",
                   call->operand);
    const size_t vehicles = dg_scene_describe(scene)->vehicle_count;
    if (vehicles != 1)
        cli_refuse("%s has %zu vehicles; an FMU is of one, and an importer may make several of it",
                   call->operand, vehicles);
    if (!fmu_list_variables(scene, def.log, CLI_OWN(call->pool, &d->variables, fmu_free_variables)))
        cli_out_of_memory();
    if (!d->variables.count)
        cli_refuse(
            "%s has no interfaces, so its FMU would have no variables; add an <interface>, or "
            "outputs with --log",
            call->operand);
    return package;
}

/* It names the binary, and must be a name in C. Importers like it to be that of the FMU too. */
static const char *identifier_of(cli_pool *pool, const char *stem)
{
    char *name = cli_format(pool, "%s%s", g_ascii_isalpha(*stem) ? "" : "vehicle_", stem);
    return g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
}

static bool add_module(const cli_call *call, GArray *entries, const char *built, const char *name)
{
    const char *path = cli_find_module(call, built);
    g_autoptr(GError) error = NULL;
    char *bytes = NULL;
    size_t size = 0;
    if (!path || !g_file_get_contents(path, &bytes, &size, &error))
        return path && cli_fail(call->errors, "%s", error->message);
    *CLI_PUSH(entries, dg_package_entry) =
        (dg_package_entry){name, cli_own(call->pool, bytes, g_free), size};
    return true;
}

/* A hash of the contents, in the usual form, so the same vehicle always makes the same FMU. */
static const char *guid_of(cli_pool *pool, const GArray *entries)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    CLI_EACH (const dg_package_entry, entry, entries) {
        g_checksum_update(sum, (const guchar *)&entry->size, sizeof entry->size);
        g_checksum_update(sum, entry->bytes, (gssize)entry->size);
    }
    const char *hex = g_checksum_get_string(sum);
    return cli_format(pool, "{%.8s-%.4s-%.4s-%.4s-%.12s}", hex, hex + 8, hex + 12, hex + 16,
                      hex + 20);
}

static void add_contents(GArray *entries, const dg_package *package, fmu_description *d)
{
    CLI_ENUMERATE (entry, dg_package_entry_at, package)
        *CLI_PUSH(entries, dg_package_entry) = (dg_package_entry){
            cli_format(d->pool, "resources/%s", entry->name), entry->bytes, entry->size};
    d->guid = guid_of(d->pool, entries);
    *CLI_PUSH(entries, dg_package_entry) =
        (dg_package_entry){"resources/" FMU_GUID_FILE, d->guid, FMU_GUID_LENGTH};

    char *xml = NULL;
    size_t size = 0;
    d->xml = cli_allocated(open_memstream(&xml, &size));
    fmu_describe(d);
    if (ferror(d->xml) || fclose(d->xml) != 0)
        cli_out_of_memory();
    *CLI_PUSH(entries, dg_package_entry) =
        (dg_package_entry){"modelDescription.xml", cli_own(d->pool, xml, free), size};
}

/* A fixed date keeps the bytes the same from one export to the next. Zip's dates are local. */
static bool add_entry(zip_t *archive, const dg_package_entry *entry)
{
    const time_t date = mktime(&(struct tm){.tm_year = 100, .tm_mday = 1, .tm_isdst = -1});
    const zip_uint32_t mode = g_str_has_prefix(entry->name, "binaries/") ? 0100755 : 0100644;
    zip_source_t *source = zip_source_buffer(archive, entry->bytes, entry->size, 0);
    const zip_int64_t added = source ? zip_file_add(archive, entry->name, source, 0) : -1;
    if (added < 0) {
        zip_source_free(source);
        return false;
    }
    const zip_uint64_t index = (zip_uint64_t)added;
    return zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, 6) == 0 &&
           zip_file_set_mtime(archive, index, date, 0) == 0 &&
           zip_file_set_external_attributes(archive, index, 0, ZIP_OPSYS_UNIX, mode << 16) == 0;
}

static bool fill(zip_source_t *memory, const GArray *entries)
{
    zip_t *archive = cli_allocated(zip_open_from_source(memory, ZIP_TRUNCATE, NULL));
    zip_source_keep(memory);
    bool whole = true;
    CLI_EACH (const dg_package_entry, entry, entries)
        whole = whole && add_entry(archive, entry);
    if (whole && zip_close(archive) == 0)
        return true;
    cli_complain(EXIT_FAILED, "cannot make the archive: %s", zip_strerror(archive));
    zip_discard(archive);
    return false;
}

/* It is made in memory, and then written like any other output. */
static int write_archive(cli_pool *pool, const GArray *entries, const char *path)
{
    zip_source_t *memory = cli_allocated(zip_source_buffer_create(NULL, 0, 0, NULL));
    zip_stat_t status;
    if (!fill(CLI_OWN(pool, memory, zip_source_free), entries))
        return EXIT_FAILED;
    if (zip_source_stat(memory, &status) != 0 || zip_source_open(memory) != 0)
        cli_out_of_memory();
    char *bytes = CLI_NEW(pool, char, status.size);
    if (zip_source_read(memory, bytes, status.size) != (zip_int64_t)status.size)
        cli_out_of_memory();
    zip_source_close(memory);
    return cli_write_binary(pool, path, bytes, status.size);
}

static void print_summary(const fmu_description *d, const char *path)
{
    size_t counts[DG_PORT] = {0};
    FMU_EACH (variable, d->variables)
        counts[variable->role == DG_CONSTANT ? DG_PARAMETER : variable->role]++;
    cli_print(stdout, "%s: %s, %s and %s, at %g Hz\n", path,
              cli_counted(d->pool, counts[DG_INPUT], "input"),
              cli_counted(d->pool, counts[DG_PARAMETER], "parameter"),
              cli_counted(d->pool, counts[DG_OUTPUT], "output"), dg_scene_describe(d->scene)->rate);
    if (!dg_scene_describe(d->scene)->is_graph)
        puts("The scene's inputs, driver and events only set it up; the importer drives.");
}

int fmu_write(cli_call *call)
{
    cli_pool *pool = call->pool;
    fmu_description *d = CLI_NEW(pool, fmu_description, 1);
    d->pool = pool;
    const dg_package *package = load(call, d);

    const char *own_name = cli_stem(pool, dg_package_scene(package)->file);
    const char *given = cli_value(call, "--output");
    const char *path = given ? given : cli_format(pool, "%s.fmu", own_name);
    const bool is_piped = g_str_equal(path, "-");
    d->identifier = identifier_of(pool, is_piped ? own_name : cli_stem(pool, path));
    GArray *entries = CLI_ARRAY(pool, dg_package_entry);
    const char *binary =
        cli_format(pool, "binaries/linux%zu/%s.so", 8 * sizeof(void *), d->identifier);
    if (!add_module(call, entries, "lib/apps/fmi/fmu.so", binary) ||
        !add_module(call, entries, "lib/apps/fmi/notices.txt",
                    "documentation/licenses/license.txt"))
        return cli_report(call, DG_FAILED);
    add_contents(entries, package, d);
    cli_proceed(write_archive(pool, entries, path));
    if (!is_piped)
        print_summary(d, path);
    return EXIT_OK;
}
