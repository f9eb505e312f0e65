/* The text is copied from its start to its end, and patched wherever it does not say what is
 * wanted. An anchor comes before its aliases, so each alias is judged by what the anchor has
 * become. */
#include "apps/web/draft.h"

#include "apps/web/outline.h"

/* For these, {} is as good as no key, and so can stand against one that a merge would bring. */
static const char *const MAY_BE_EMPTY[] = {"set", "tuning", "inputs", NULL};

typedef struct drafter {
    cli_pool *pool;
    const char *text;
    size_t at; /* how far the text is dealt with */
    GString *draft;
} drafter;

static void put(drafter *d, const char *text)
{
    g_string_append(d->draft, text);
}

static void copy_up_to(drafter *d, size_t place)
{
    for (; d->at < place; d->at++)
        g_string_append_c(d->draft, d->text[d->at]);
}

/* Takes back the spaces at the end and this character before them, if it is there. */
static bool take_back(drafter *d, char c)
{
    size_t end = d->draft->len;
    while (end && d->draft->str[end - 1] == ' ')
        end--;
    const bool is_last = end && d->draft->str[end - 1] == c;
    if (is_last)
        g_string_truncate(d->draft, end - 1);
    return is_last;
}

static const char *finish(drafter *d)
{
    return cli_own(d->pool, g_string_free(d->draft, FALSE), g_free);
}

/* ---- Values in flow style ---- */

const char *web_yaml_scalar(cli_pool *pool, const char *text)
{
    const size_t length = strlen(text);
    bool plain = g_ascii_isalnum(text[*text == '-']) && text[length - 1] != ' ';
    for (const char *c = text; *c; c++)
        plain &= g_ascii_isalnum(*c) || strchr(" ._-+*/^;%", *c);
    return plain ? text : web_dump(pool, cli_json_text(pool, text));
}

static void put_value(drafter *d, json_t *value);

static void put_pair(drafter *d, const char *before, const char *key, json_t *value)
{
    put(d, before);
    put(d, web_yaml_scalar(d->pool, key));
    put(d, ": ");
    put_value(d, value);
}

static void put_value(drafter *d, json_t *value)
{
    const char *key;
    size_t index = 0;
    json_t *item;
    if (json_is_object(value)) {
        put(d, "{");
        json_object_foreach (value, key, item)
            put_pair(d, index++ ? ", " : "", key, item);
        put(d, "}");
    } else if (json_is_array(value)) {
        put(d, "[");
        json_array_foreach (value, index, item) {
            put(d, index ? ", " : "");
            put_value(d, item);
        }
        put(d, "]");
    } else {
        put(d, json_is_string(value)   ? web_yaml_scalar(d->pool, json_string_value(value))
               : json_is_number(value) ? cli_number(json_number_value(value)).text
                                       : web_dump(d->pool, json_incref(value)));
    }
}

const char *web_yaml_of(cli_pool *pool, json_t *value)
{
    drafter d = {.pool = pool, .draft = g_string_new("")};
    put_value(&d, value);
    return finish(&d);
}

/* ---- Cutting ---- */

static void cut(web_node *node)
{
    node->cut = true;
    for (size_t i = 0; i < node->count; i++)
        cut(node->children[i]);
}

static void replace(drafter *d, size_t from, const char *before, web_node *node, json_t *wanted)
{
    copy_up_to(d, from);
    put(d, before);
    put_value(d, wanted);
    d->at = node->end;
    cut(node);
}

/* With its comma: the one after it, or else the one before. True if it took that one. */
static bool remove_from_flow(drafter *d)
{
    const char *next = cli_skip_space(d->text + d->at);
    if (*next == ',') {
        d->at = (size_t)(cli_skip_space(next + 1) - d->text);
        return false;
    }
    return take_back(d, ',');
}

/* With its line; or if it stands beside a '-', the key that follows moves up. */
static void remove_from_block(drafter *d, const web_node *next_key)
{
    d->at += strcspn(d->text + d->at, "\r\n");
    if (take_back(d, '\n')) {
        if (g_str_has_suffix(d->draft->str, "\r"))
            take_back(d, '\r');
        return;
    }
    if (next_key && d->text + next_key->start == cli_skip_space(d->text + d->at))
        d->at = next_key->start;
}

/* ---- Patching ---- */

static bool patch(drafter *d, web_node *node, json_t *wanted);

/* Whether a merge of these keys brings none that is unwanted. */
static bool may_inherit(json_t *keys, json_t *wanted)
{
    const char *key;
    json_t *unused;
    json_object_foreach (keys, key, unused)
        if (!json_object_get(wanted, key) && !g_strv_contains(MAY_BE_EMPTY, key))
            return false;
    json_object_foreach (keys, key, unused)
        if (!json_object_get(wanted, key))
            json_object_set_new(wanted, key, json_object());
    return json_is_object(keys);
}

/* The wanted pairs that `given` lacks, or has with another value. */
static void put_missing(drafter *d, json_t *given, json_t *wanted, const char *first,
                        const char *between)
{
    const char *key;
    json_t *value;
    json_object_foreach (wanted, key, value)
        if (!json_equal(json_object_get(given, key), value)) {
            put_pair(d, first, key, value);
            first = between;
        }
}

/* Adds what the pair then stands for to `given`. False if it must go. */
static bool patch_pair(drafter *d, web_node *const *pair, json_t *wanted, json_t *given)
{
    if (g_str_equal(pair[0]->scalar, WEB_MERGE_KEY)) {
        json_t *keys = web_merged_keys(d->pool, pair[1]);
        return may_inherit(keys, wanted) && json_object_update_missing(given, keys) == 0;
    }
    json_t *value = json_object_get(wanted, pair[0]->scalar);
    if (value && !patch(d, pair[1], value))
        replace(d, pair[0]->end, ": ", pair[1], value);
    return value && json_object_set(given, pair[0]->scalar, value) == 0;
}

static void patch_mapping(drafter *d, const web_node *mapping, json_t *wanted)
{
    const size_t count = mapping->count;
    json_t *given = web_keep(d->pool, json_object());
    bool needs_comma = false;
    for (size_t i = 0; i < count; i += 2) {
        web_node *const *pair = &mapping->children[i];
        needs_comma = patch_pair(d, pair, wanted, given);
        if (needs_comma)
            continue;
        copy_up_to(d, pair[0]->start);
        d->at = pair[1]->end;
        cut(pair[0]);
        cut(pair[1]);
        if (mapping->flow)
            needs_comma = remove_from_flow(d);
        else
            remove_from_block(d, i + 2 < count ? pair[2] : NULL);
    }
    copy_up_to(d, count ? mapping->children[count - 1]->end : mapping->end - 1);
    if (mapping->flow || !count) {
        put_missing(d, given, wanted, needs_comma ? ", " : "", ", ");
        return;
    }
    copy_up_to(d, d->at + strcspn(d->text + d->at, "\r\n"));
    const bool has_returns = d->text[strcspn(d->text, "\r\n")] == '\r';
    const char *line = cli_format(d->pool, "%s\n%*s", has_returns ? "\r" : "",
                                  (int)mapping->children[0]->column, "");
    put_missing(d, given, wanted, line, line);
}

/* One of a mapping stays as a merge, with what differs beside it. */
static bool patch_alias(drafter *d, web_node *alias, json_t *wanted)
{
    json_t *value = web_value_of(d->pool, alias);
    if (json_equal(value, wanted))
        return true;
    if (!json_is_object(wanted) || !may_inherit(value, wanted))
        return false;
    copy_up_to(d, alias->start);
    put(d, "{" WEB_MERGE_KEY ": ");
    copy_up_to(d, alias->end);
    put_missing(d, value, wanted, ", ", ", ");
    put(d, "}");
    return true;
}

/* False, with nothing done, if the node must be replaced whole. */
static bool patch(drafter *d, web_node *node, json_t *wanted)
{
    const size_t count = node->count;
    if (node->type == YAML_ALIAS_EVENT)
        return patch_alias(d, node, wanted);
    if (node->type == YAML_SCALAR_EVENT)
        return json_is_string(wanted) && g_str_equal(node->scalar, json_string_value(wanted));
    if (node->type == YAML_MAPPING_START_EVENT) {
        if (!json_is_object(wanted) || !(node->flow || json_object_size(wanted)))
            return false;
        patch_mapping(d, node, wanted);
    } else {
        if (!json_is_array(wanted) || json_array_size(wanted) != count)
            return false;
        for (size_t i = 0; i < count; i++) {
            web_node *item = node->children[i];
            if (!patch(d, item, json_array_get(wanted, i)))
                replace(d, item->start, "", item, json_array_get(wanted, i));
        }
    }
    node->value = wanted;
    return true;
}

json_t *web_draft_read(cli_pool *pool, const char *text)
{
    g_autoptr(cli_pool) scratch = cli_pool_new();
    web_node *root = web_outline(scratch, text);
    return root ? web_keep(pool, json_deep_copy(web_value_of(scratch, root))) : NULL;
}

const char *web_draft_write(cli_pool *pool, const char *text, json_t *document)
{
    drafter d = {.pool = pool, .text = text, .draft = g_string_new("")};
    web_node *root = web_outline(pool, text);
    const bool patched = root && patch(&d, root, document);
    copy_up_to(&d, strlen(text));
    const char *draft = finish(&d);
    return patched && json_equal(web_draft_read(pool, draft), document) ? draft : NULL;
}

json_t *web_mapping_at(json_t *mapping, const char *key)
{
    const json_t *old = json_object_get(mapping, key);
    if (!old || (json_is_string(old) && !json_string_length(old)))
        json_object_set_new(mapping, key, json_object());
    return json_object_get(mapping, key);
}

json_t *web_fleet_entry(const json_t *document, size_t index)
{
    return json_array_get(json_object_get(document, "fleet"), index);
}
