/* Fields: how they are declared, and what a model knows about each. */
#ifndef DG_FIELDS_FIELD_H
#define DG_FIELDS_FIELD_H

#include "base/assert.h"
#include "base/chart.h"
#include "base/units.h"
#include "formats/file/files.h"

enum dg_spec_flag {
    DG_HAS_MIN = 1 << 0,
    DG_HAS_MAX = 1 << 1,
    DG_MIN_EXCLUDED = 1 << 2,
    DG_MAX_EXCLUDED = 1 << 3,
};

typedef struct dg_range {
    unsigned flags;
    double min, max;
} dg_range;

/* clang-format off */
#define DG_POSITIVE {DG_HAS_MIN | DG_MIN_EXCLUDED, 0, 0}
#define DG_AT_LEAST(min) {DG_HAS_MIN, min, 0}
#define DG_BETWEEN(min, max) {DG_HAS_MIN | DG_HAS_MAX, min, max}
#define DG_POSITIVE_UP_TO(max) {DG_HAS_MIN | DG_MIN_EXCLUDED | DG_HAS_MAX, 0, max}
#define DG_STRICTLY_BETWEEN(min, max) \
    {DG_HAS_MIN | DG_MIN_EXCLUDED | DG_HAS_MAX | DG_MAX_EXCLUDED, min, max}
/* clang-format on */

/* Reads the file that a string field names into plain bytes, in the reader's pool. */
typedef bool dg_load_fn(dg_reader *reader, const dg_file *file, const void **content, size_t *size);

/* One line of a type's table of fields. Members left out mean no unit, no limit, and zero. */
typedef struct dg_spec {
    const char *name;
    size_t offset; /* in the type's struct */
    dg_role role;
    dg_type type;
    const char *doc;
    const char *unit;
    dg_range range;
    const char *initial; /* the default, as text */
    const char *const *choices;
    const char *label;
    dg_load_fn *load; /* for a constant that names a file; see dg_content_of */
    bool required;
    bool optional; /* until it is set, a real or a vector is NaN and a table is empty */
    bool array;
    bool derived;  /* an output that is worked out only when it is read */
    bool is_mount; /* a body port that finds its own body, if it is not connected */
    /* Of a detail: where it is in the struct that `offset` points to, and the size of that. */
    uint16_t detail, details_size;
} dg_spec;

typedef struct dg_target {
    dg_field *field;
    double scale; /* from the alias's unit to the target's */
} dg_target;

struct dg_field {
    dg_field_info info;
    dg_unit units[3]; /* [1] is the value's; [0] and [2] are those of a table's x and a map's y */
    dg_load_fn *load;
    bool derived, is_mount;
    uint16_t detail; /* if not 0, it is at that byte of the array that `offset` points to */
    bool is_given;   /* a value by its graph */
    const struct dg_seal *seal; /* from outside of which it cannot be written, or NULL */
    const dg_group *group;
    size_t index;  /* among the model's component fields */
    size_t offset; /* of its value, in a vehicle's block of values */
    DG_LIST_OF(dg_target) targets;
};

struct dg_group {
    dg_group_info info;
    const dg_model *model;
    size_t index; /* among the model's components */
    DG_LIST_OF(dg_field *) fields;
};

/* Each ends in NULL, and is indexed by its enum. */
extern const char *const dg_role_names[];
extern const char *const dg_type_names[];

/* Makes the field that `spec` declares, as the next of `group`. Its unit must be valid. */
dg_field *dg_field_add(dg_pool *pool, dg_group *group, const dg_spec *spec);
dg_field *dg_group_find(const dg_group *group, const char *name);
/* Splits "rpm, N*m" for a table, and "rpm, %, N*m" for a map, which alone has a third. On failure
 * `hint` (may be NULL) has the nearest symbol. */
bool dg_units_parse(dg_pool *pool, const char *text, dg_type type, dg_unit *units, dg_hint *hint);
/* Of those, the values'. */
const char *dg_unit_of_values(const char *units);
/* The attributes that every element of a graph has, and no field may be named after. */
bool dg_is_reserved(const char *name);

/* True if a value can pass from one field to the other; `scale` then converts it. */
bool dg_fields_agree(const dg_field *from, const dg_field *to, double *scale);
/* "real in N*m", "shaft port" */
const char *dg_field_kind(dg_pool *pool, const dg_field *field);

static inline dg_where dg_group_where(const dg_group *group)
{
    return (dg_where){group->info.file, group->info.line};
}

static inline bool dg_is_scalar(dg_type type)
{
    return type <= DG_ENUM;
}

static inline bool dg_has_rows(dg_type type)
{
    return type == DG_TABLE || type == DG_MAP;
}

/* Whether it is a real input that needs no check, limit or retuning for this number. */
static inline bool dg_takes_as_it_is(const dg_field_info *info, double number)
{
    return info->role == DG_INPUT && info->type == DG_REAL && number * 0 == 0 &&
           (number > info->min || (number == info->min && !info->min_excluded)) &&
           (number < info->max || (number == info->max && !info->max_excluded));
}

/* Stored as a pointer to a dg_array, and not as numbers. */
static inline bool dg_is_indirect(dg_type type)
{
    return type == DG_LIST || type == DG_STRING || dg_has_rows(type);
}

static inline bool dg_is_port_type(dg_type type)
{
    return type >= DG_SHAFT && type != DG_MAP;
}

/* A string's value holds its text, and after that what `load` made of the file. NULL if nothing. */
static inline const void *dg_content_of(const dg_array *string)
{
    DG_ASSERT(string->count > 0);
    const size_t text =
        string->count > 1 ? strlen((const char *)string->numbers) / sizeof(double) + 1 : 1;
    return string->count > text ? string->numbers + text : NULL;
}

/* Doubles that one value takes in a block. */
static inline size_t dg_type_width(dg_type type)
{
    return type == DG_TRANSFORM ? 7 : type == DG_VECTOR ? 3 : 1;
}

static inline size_t dg_field_width(const dg_field *field)
{
    return dg_type_width(field->info.type) * field->info.length;
}

/* The bytes that it takes in a block. */
static inline size_t dg_field_size(const dg_field *field)
{
    return field->detail ? sizeof(dg_array *) : dg_field_width(field) * sizeof(double);
}

#endif
