/* YAML as a tree of scalars, sequences and mappings, each with its own line. */
#ifndef DG_FORMATS_YAML_READER_H
#define DG_FORMATS_YAML_READER_H

#include "formats/file/files.h"

typedef enum dg_yaml_kind {
    DG_SCALAR,
    DG_SEQUENCE,
    DG_MAPPING
} dg_yaml_kind;

typedef struct dg_yaml dg_yaml;

typedef struct dg_yaml_item {
    const char *key; /* NULL in a sequence */
    dg_where where;
    const dg_yaml *value;
} dg_yaml_item;

struct dg_yaml {
    dg_yaml_kind kind;
    dg_where where;
    const char *text; /* of a scalar */
    DG_LIST_OF(dg_yaml_item) items;
    size_t nodes, characters; /* in all, with aliases expanded */
};

typedef DG_LIST_OF(dg_setting) dg_settings;

/* The file's one document, or NULL and an error. An empty file is an empty scalar. */
const dg_yaml *dg_yaml_read(dg_reader *reader, const dg_file *file);

/* A key with nothing after it is an empty scalar, which passes for an empty collection. */
bool dg_yaml_expect(dg_reader *reader, const dg_yaml *node, dg_yaml_kind kind, const char *what);
const dg_yaml *dg_yaml_get(const dg_yaml *mapping, const char *key);

/* A value as a graph file would spell it: [1, 2] is "1 2", and [[1, 2], [3, 4]] is "1 2; 3 4".
 * NULL and an error for anything else. */
const char *dg_yaml_value_text(dg_reader *reader, const dg_yaml *node, const char *what);

/* NULL and an error for a file of no bytes too, which is what a failed copy or export leaves. */
const dg_yaml *dg_yaml_load_tuning(dg_reader *reader, const char *name, dg_where named_at);
/* A mapping of paths to values. A nested mapping continues the path. */
dg_settings dg_yaml_settings(dg_reader *reader, const dg_yaml *mapping, const char *what);

#endif
