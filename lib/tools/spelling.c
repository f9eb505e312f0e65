/* Roles, ranges, numbers, units and rotations, as files and messages have them. */
#include "base/geometry.h"
#include "base/number.h"
#include "base/quota.h"
#include "fields/value.h"
#include "script/lint/annotations.h"

const char *dg_role_name(dg_role role)
{
    return (unsigned)role <= DG_PORT ? dg_role_names[role] : NULL;
}

const char *dg_type_name(dg_type type)
{
    for (unsigned i = 0; dg_type_names[i]; i++)
        if (i == type)
            return dg_type_names[i];
    return NULL;
}

dg_status dg_range_text(const dg_field *field, char *text, size_t capacity, size_t *length)
{
    if (!field || (capacity && !text))
        return DG_MISUSE;
    dg_writer writer = {text, capacity, 0};
    dg_write(&writer, "%s", "");
    dg_range_write(&writer, &field->info);
    for (const char *const *choice = field->info.choices; choice && *choice; choice++)
        dg_write(&writer, "%s%s", writer.length ? ", " : "", *choice);
    if (length)
        *length = writer.length;
    return DG_OK;
}

typedef struct annotating {
    dg_pool pool;
    dg_writer writer;
} annotating;

static void annotate(void *argument)
{
    annotating *a = argument;
    dg_write_annotations(&a->pool, &a->writer);
}

dg_status dg_lua_annotations(char *text, size_t capacity, size_t *length)
{
    if (!text && (capacity || !length))
        return DG_MISUSE;
    annotating a = {.writer = {text, capacity, 0}};
    const bool finished = dg_pool_run(&a.pool, annotate, &a);
    dg_pool_free(&a.pool);
    if (length)
        *length = a.writer.length;
    return finished ? DG_OK : DG_NO_MEMORY;
}

dg_status dg_suggest(const char *word, const char *const *known, char *text, size_t capacity,
                     size_t *length)
{
    if (!word || !known || (capacity && !text))
        return DG_MISUSE;
    dg_hint hint = {.word = word};
    dg_writer writer = {text, capacity, 0};
    dg_hint_offer_all(&hint, known);
    dg_write(&writer, "%s", dg_hint_text(&hint));
    if (length)
        *length = writer.length;
    return DG_OK;
}

dg_status dg_sanitize_text(char *text, const char *allowed)
{
    if (!text || !allowed)
        return DG_MISUSE;
    dg_make_printable(text, allowed);
    return DG_OK;
}

static bool parse_unit(const char *text, dg_unit *unit, dg_errors *errors)
{
    dg_hint hint = {.word = text};
    return dg_unit_parse(text, unit, &hint) ||
           DG_FAIL(errors, DG_NOWHERE, "'%s' is not a unit%s", text,
                   hint.nearest ? dg_hint_text(&hint) : "");
}

typedef struct quantity {
    dg_reader reader;
    const char *text, *unit, *what;
    double value;
    bool parsed;
} quantity;

static void parse_quantity(void *argument)
{
    quantity *q = argument;
    q->parsed = dg_quantity_parse(&q->reader, q->what, q->unit, q->text, DG_NOWHERE, &q->value);
}

dg_status dg_parse_quantity(const char *text, const char *unit, const char *what, double *value,
                            dg_errors *errors)
{
    if (!text || !unit || !what || !value)
        return DG_REFUSE(errors, DG_MISUSE, "expected a text, a unit, a name and a place");
    if (!parse_unit(unit, &(dg_unit){0}, errors))
        return DG_BAD_INPUT;
    dg_pool pool = {0};
    quantity q = {{.pool = &pool, .errors = errors}, text, unit, what, 0, false};
    const dg_status status = dg_run_on_quota(&pool, parse_quantity, &q, errors);
    dg_pool_free(&pool);
    if (!q.parsed)
        return status == DG_OK ? DG_BAD_INPUT : status;
    *value = q.value;
    return DG_OK;
}

dg_status dg_unit_describe(const char *unit, dg_unit_info *info, dg_errors *errors)
{
    if (!unit || !info || info->size < sizeof *info)
        return DG_REFUSE(errors, DG_MISUSE, "expected a unit, and a struct with its `size` set");
    dg_unit parsed;
    if (!parse_unit(unit, &parsed, errors))
        return DG_BAD_INPUT;
    *info = (dg_unit_info){.size = info->size,
                           .factor = parsed.scale,
                           .kg = parsed.power[DG_MASS],
                           .m = parsed.power[DG_LENGTH],
                           .s = parsed.power[DG_TIME],
                           .rad = parsed.power[DG_ANGLE],
                           .A = parsed.power[DG_CURRENT]};
    return DG_OK;
}

dg_status dg_rotation_to_angles(const double quaternion[4], double angles[3])
{
    if (!quaternion || !angles)
        return DG_MISUSE;
    const dg_axes axes =
        dg_axes_of((dg_quat){quaternion[0], quaternion[1], quaternion[2], quaternion[3]});
    dg_store(angles, dg_angles_of(&axes));
    return DG_OK;
}

dg_status dg_rotation_from_angles(const double angles[3], double quaternion[4])
{
    if (!angles || !quaternion)
        return DG_MISUSE;
    const dg_quat q = dg_quat_from_angles(dg_load(angles));
    memcpy(quaternion, (double[]){q.x, q.y, q.z, q.w}, sizeof(double[4]));
    return DG_OK;
}
