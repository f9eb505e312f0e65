/* Graphs built in code. A graph is the tree of elements that its file would hold, so all that a
 * file can say, it can. What the elements mean is checked when it is compiled. */
#ifndef DRIVEGRAPH_GRAPH_H
#define DRIVEGRAPH_GRAPH_H

#include "model.h"

DG_BEGIN_API

typedef struct dg_graph dg_graph;
/* An element. It lives as long as its graph. Wherever one is asked for, NULL is <graph> itself. */
typedef struct dg_node dg_node;

DG_API dg_status dg_graph_create(const char *name, dg_graph **graph, dg_errors *errors);
DG_API void dg_graph_destroy(dg_graph *graph);

/* Appends <tag name="name"/> to `parent`. `name` and `node` may be NULL. */
DG_API dg_status dg_graph_add(dg_graph *graph, dg_node *parent, const char *tag, const char *name,
                              dg_node **node, dg_errors *errors);
/* Appends a <connect> to the <connections> named `container`, which is added if need be. `node`
 * may be NULL. */
DG_API dg_status dg_graph_connect(dg_graph *graph, const char *container, const char *from,
                                  const char *to, dg_node **node, dg_errors *errors);
/* Gives an attribute its text, in UTF-8; NULL takes it away. */
DG_API dg_status dg_graph_set(dg_graph *graph, dg_node *node, const char *attribute,
                              const char *text, dg_errors *errors);
/* The same, from numbers as dg_set_numbers takes them. Not for an enum or a string. */
DG_API dg_status dg_graph_set_numbers(dg_graph *graph, dg_node *node, const char *attribute,
                                      dg_type type, const double *numbers, size_t count,
                                      dg_errors *errors);

/* Stores its XML, as dg_get_text stores a value. */
DG_API dg_status dg_graph_get_xml(const dg_graph *graph, char *text, size_t capacity,
                                  size_t *length, dg_errors *errors);
/* A failure leaves the file that was there. */
DG_API dg_status dg_graph_save(const dg_graph *graph, const char *file, dg_errors *errors);
/* Loads it as if it had been saved as `file` (NULL: NAME.xml), for the files that it names and
 * for the lines in messages. The model does not depend on the graph afterwards. */
DG_API dg_status dg_graph_compile(const dg_graph *graph, const dg_context *context,
                                  const char *file, dg_model **model, dg_errors *errors);

DG_END_API

#endif
