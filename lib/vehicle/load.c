/* Loads a model: compiles it, and tries a vehicle of it. */
#include <stdlib.h>

#include "base/quota.h"
#include "model/compiler/compile.h"
#include "model/graph.h"
#include "vehicle/retune.h"
#include "vehicle/vehicle.h"

typedef struct loading {
    dg_model *model;
    const char *file, *xml;
    dg_errors errors;
    bool compiled;
} loading;

static void compile(void *argument)
{
    loading *l = argument;
    l->compiled = dg_compile(l->model, l->file, l->xml, &l->errors);
}

/* Some mistakes, such as a shaft that has no inertia anywhere, show only in a vehicle. An
 * assembly is spared those that depend on what it will be connected to. */
static dg_status check_a_vehicle(const dg_model *model, dg_errors *errors)
{
    dg_vehicle *vehicle = NULL;
    bool all_known;
    dg_status status = dg_vehicle_create(model, &vehicle, errors);
    if (status == DG_OK && model->exposes_ports)
        status = dg_check_parameters(vehicle, &all_known, errors) ? DG_OK : DG_BAD_INPUT;
    else if (status == DG_OK)
        status = dg_vehicle_check(vehicle, errors);
    dg_vehicle_destroy(vehicle);
    return status;
}

static dg_status load(const dg_context *context, const char *file, const char *xml,
                      dg_model **model, dg_errors *errors)
{
    *model = NULL;
    loading l = {.model = calloc(1, sizeof(dg_model)), .file = file, .xml = xml};
    if (!l.model || !(l.model->workspaces = dg_workspaces_create())) {
        free(l.model);
        return DG_OUT_OF_MEMORY(errors);
    }
    l.model->sources = dg_sources_of(context);
    l.model->script_options = dg_script_options_of(context);
    l.model->types = dg_types_of(context);
    dg_status status = dg_run_on_quota(&l.model->pool, compile, &l, &l.errors);
    if (status == DG_OK)
        status = l.compiled ? check_a_vehicle(l.model, &l.errors) : DG_BAD_INPUT;
    dg_errors_move(errors, &l.errors, DG_NOWHERE);
    if (status == DG_OK)
        *model = l.model;
    else
        dg_model_destroy(l.model);
    return status;
}

dg_status dg_model_load(const dg_context *context, const char *file, dg_model **model,
                        dg_errors *errors)
{
    if (!file || !model)
        return DG_REFUSE(errors, DG_MISUSE, "loading needs a file, and a place for the model");
    return load(context, file, NULL, model, errors);
}

dg_status dg_graph_compile(const dg_graph *graph, const dg_context *context, const char *file,
                           dg_model **model, dg_errors *errors)
{
    if (!graph || !model)
        return DG_REFUSE(errors, DG_MISUSE, "compiling needs a graph, and a place for the model");
    *model = NULL;
    const char *name = dg_text_of(&graph->root, "name");
    name = name && dg_is_name(name) ? name : "graph";
    char *xml = dg_graph_xml(graph);
    const dg_status status =
        xml ? load(context, file ? file : name, xml, model, errors) : DG_OUT_OF_MEMORY(errors);
    free(xml);
    return status;
}

void dg_model_destroy(dg_model *model)
{
    if (!model)
        return;
    dg_workspaces_destroy(model->workspaces);
    dg_pool_free(&model->pool);
    free(model);
}
