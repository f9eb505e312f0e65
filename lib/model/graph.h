/* Graphs built in code. One is compiled by way of its XML, so that it means what its file would. */
#ifndef DG_MODEL_GRAPH_H
#define DG_MODEL_GRAPH_H

#include "formats/xml/reader.h"

struct dg_graph {
    dg_pool pool;
    dg_node root;
};

/* For the caller to free; NULL when memory runs out. */
char *dg_graph_xml(const dg_graph *graph);

#endif
