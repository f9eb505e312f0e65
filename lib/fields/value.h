/* A field's value: reading it from text, checking it, converting it and writing it. */
#ifndef DG_FIELDS_VALUE_H
#define DG_FIELDS_VALUE_H

#include "fields/field.h"

/* One value of any type, in its field's unit. It does not own its numbers. */
typedef struct dg_value {
    const double *numbers;
    size_t count;
} dg_value;

/* Reads text as a graph file spells it, and checks the result. */
bool dg_value_parse(dg_reader *reader, const dg_field *field, const char *text, dg_where where,
                    dg_value *value);
/* Reads one number with an optional unit into `unit`. `what` begins any message. */
bool dg_quantity_parse(dg_reader *reader, const char *what, const char *unit, const char *text,
                       dg_where where, double *value);
bool dg_bool_parse(const char *text, bool *value);

/* True if the value has the field's shape, is finite and is whole where it must be. */
bool dg_value_check_form(const dg_field *field, dg_value value, dg_where where, dg_errors *errors);
/* The same, and that it is within the field's range. */
bool dg_value_check(const dg_field *field, dg_value value, dg_where where, dg_errors *errors);
/* The `index` to give the three below for a number of a value. In a map, it is a dg_chart_part. */
static inline size_t dg_place_in(const dg_field *field, dg_value value, size_t index)
{
    return field->info.type == DG_MAP ? dg_chart_part_at(value.numbers, index) : index;
}

bool dg_check_range(const dg_field *field, size_t index, double number, dg_where where,
                    dg_errors *errors);
/* The number at `index` of a value, brought into the field's range. */
double dg_value_limit(const dg_field *field, size_t index, double number);
/* What turns the number at `index` of a value from one field's unit into the other's. */
double dg_value_scale(const dg_field *from, const dg_field *to, size_t index);
dg_value dg_value_convert(dg_pool *pool, const dg_field *from, const dg_field *to, dg_value value);
bool dg_values_equal(dg_value a, dg_value b);

/* Writes text that reads back as the same value. */
void dg_value_write(dg_writer *writer, const dg_field *field, dg_value value);
const char *dg_value_text(dg_pool *pool, const dg_field *field, dg_value value);
/* "0 to 1", "above 0", or nothing where there is no limit. */
void dg_range_write(dg_writer *writer, const dg_field_info *info);

#endif
