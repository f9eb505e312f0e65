/* From YAML nodes to values and settings. */
#include "formats/yaml/reader.h"

#define MAX_PATH_LENGTH 1024

static bool write_value(dg_writer *writer, const dg_yaml *node, int depth)
{
    if (node->kind == DG_MAPPING || (node->kind == DG_SEQUENCE && depth == 2))
        return false;
    dg_write(writer, "%s", node->text);
    DG_EACH (dg_yaml_item, item, node->items) {
        if (item != node->items.items)
            dg_write(writer, "%s", item->value->kind == DG_SEQUENCE ? "; " : " ");
        if (!write_value(writer, item->value, depth + 1))
            return false;
    }
    return true;
}

const char *dg_yaml_value_text(dg_reader *reader, const dg_yaml *node, const char *what)
{
    if (node->kind == DG_SCALAR)
        return node->text;
    dg_writer writer = {0};
    if (!write_value(&writer, node, 0)) {
        dg_report(reader->errors, node->where,
                  "%s: expected a value, a list of numbers or a list of rows", what);
        return NULL;
    }
    writer = (dg_writer){DG_NEW(reader->pool, char, writer.length + 1), writer.length + 1, 0};
    write_value(&writer, node, 0);
    return writer.text;
}

static void collect(dg_reader *reader, const dg_yaml *mapping, const char *prefix,
                    dg_settings *settings)
{
    DG_EACH (dg_yaml_item, item, mapping->items) {
        const char *path = dg_format(reader->pool, "%s%s%s", prefix, *prefix ? "." : "", item->key);
        if (item->value->kind == DG_MAPPING && strlen(path) < MAX_PATH_LENGTH) {
            collect(reader, item->value, path, settings);
            continue;
        }
        const char *text = dg_yaml_value_text(reader, item->value, path);
        if (text)
            *DG_PUSH(reader->pool, *settings) =
                (dg_setting){path, text, item->where.file, item->where.line};
    }
}

const dg_yaml *dg_yaml_load_tuning(dg_reader *reader, const char *name, dg_where named_at)
{
    dg_file file;
    if (!dg_file_load(reader, name, named_at, &file))
        return NULL;
    if (file.size)
        return dg_yaml_read(reader, &file);
    dg_report(reader->errors, (dg_where){file.path, 1},
              "the file is empty; a tuning that changes nothing is written {}");
    return NULL;
}

dg_settings dg_yaml_settings(dg_reader *reader, const dg_yaml *mapping, const char *what)
{
    dg_settings settings = {0};
    if (mapping && dg_yaml_expect(reader, mapping, DG_MAPPING, what))
        collect(reader, mapping, "", &settings);
    return settings;
}
