/* Loads the vehicle as `run` would, and gathers an FMU around the files that this reads. */
#include "apps/fmi/export.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/file/files.h"

static void release_draft(void *argument)
{
    fmu_draft *draft = argument;
    if (draft->stream)
        fclose(draft->stream);
    free(draft->bytes);
}

fmu_draft *fmu_draft_begin(dg_pool *pool)
{
    fmu_draft *draft = DG_NEW(pool, fmu_draft, 1);
    *dg_pool_adopt(pool, release_draft) = draft;
    draft->stream = open_memstream(&draft->bytes, &draft->size);
    if (!draft->stream)
        dg_pool_exhausted(pool);
    return draft;
}

fmu_entry fmu_draft_end(dg_pool *pool, fmu_draft *draft, const char *name)
{
    if (fflush(draft->stream) != 0 || ferror(draft->stream))
        dg_pool_exhausted(pool);
    return (fmu_entry){name, draft->bytes, draft->size};
}

static const char *stem_of(dg_pool *pool, const char *path)
{
    const char *name = dg_base_name(path), *dot = strrchr(name, '.');
    return dg_copy_part(pool, name, dot ? (size_t)(dot - name) : strlen(name));
}

/* It names the binary, and must be a name in C. Importers like it to be that of the FMU too. */
static const char *identifier_of(dg_pool *pool, const char *stem)
{
    char *name = dg_format(pool, "%s%s", isalpha((unsigned char)*stem) ? "" : "vehicle_", stem);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '_';
    return name;
}

static bool add_module(fmu_export *export, const char *built, const char *name)
{
    const char *path = cli_find_module(export->call, built);
    dg_reader reader = {
        .pool = export->pool, .errors = export->call->errors, .sources = &(dg_sources){0}};
    dg_file file;
    if (!path || !dg_file_load(&reader, path, DG_NOWHERE, &file))
        return false;
    *DG_PUSH(export->pool, export->entries) = (fmu_entry){name, file.bytes, file.size};
    return true;
}

static bool add_binary(fmu_export *export)
{
    const char *name =
        dg_format(export->pool, "binaries/linux%zu/%s.so", 8 * sizeof(void *), export->identifier);
    return add_module(export, "lib/apps/fmi/fmu.so", name) &&
           add_module(export, "lib/apps/fmi/notices.txt", "documentation/licenses/license.txt");
}

static void print_summary(const fmu_export *export, const char *path)
{
    size_t counts[DG_PORT] = {0};
    DG_EACH (const fmu_variable, variable, export->variables.all)
        counts[variable->role == DG_CONSTANT ? DG_PARAMETER : variable->role]++;
    const size_t inputs = counts[DG_INPUT], parameters = counts[DG_PARAMETER];
    cli_print(stdout, "%s: %zu input%s, %zu parameter%s and %zu output%s, at %g Hz\n", path, inputs,
              inputs == 1 ? "" : "s", parameters, parameters == 1 ? "" : "s", counts[DG_OUTPUT],
              counts[DG_OUTPUT] == 1 ? "" : "s", dg_scene_describe(export->scene)->rate);
    if (!dg_scene_describe(export->scene)->is_graph)
        puts("The scene's inputs, driver and events only set it up; the importer drives.");
}

static int load(cli_call *call, fmu_export *export)
{
    dg_scene *scene = NULL;
    const int status = cli_load_scene(call, &scene);
    if (status != EXIT_OK)
        return status;
    const size_t vehicles = dg_scene_describe(scene)->vehicle_count;
    if (vehicles != 1)
        return cli_complain(EXIT_BAD_INPUT,
                            "%s has %zu vehicles; an FMU is of one, and an "
                            "importer may make several of it",
                            call->operand, vehicles);
    export->scene = scene;
    export->variables = fmu_list_variables(call->pool, scene, cli_value(call, "--log"));
    if (!export->variables.all.count)
        return cli_complain(EXIT_BAD_INPUT,
                            "%s has no interfaces, so its FMU would have no "
                            "variables; add an <interface>, or outputs with --log",
                            call->operand);
    return EXIT_OK;
}

int fmu_write(cli_call *call)
{
    dg_pool *pool = call->pool;
    fmu_export export = {.call = call, .pool = pool};
    cli_recording *files = cli_record(call);
    const int status = load(call, &export);
    if (status != EXIT_OK)
        return status;
    cli_end_recording(call, files);
    export.files = files;

    const char *path = cli_value(call, "--output");
    const char *own_name = stem_of(pool, dg_graph_file_name(pool, call->operand));
    path = path ? path : dg_format(pool, "%s.fmu", own_name);
    const bool is_piped = dg_same(path, "-");
    export.identifier = identifier_of(pool, is_piped ? own_name : stem_of(pool, path));
    if (!add_binary(&export))
        return cli_report(call, DG_FAILED);
    if (!fmu_pack(&export))
        return EXIT_BAD_INPUT;
    fmu_describe(&export);
    const int saved = fmu_save(&export, path);
    if (saved == EXIT_OK && !is_piped)
        print_summary(&export, path);
    return saved;
}
