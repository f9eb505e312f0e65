/* The heading of a map is its first row of two or more numbers. It is read twice: for the words
 * around it, and then, with the units that those give, for its numbers. */
#include "formats/table/crosstab.h"

#include "formats/table/labels.h"

#define DIGITS "0123456789"
#define ASIDES "total sum mean average avg min max note notes comment comments remark remarks"

typedef struct scan {
    dg_table table;
    dg_map_labels labels;
    dg_crosstab *sheet;
    dg_row heading;
    dg_rows body;
    DG_LIST_OF(size_t) columns; /* of the heading's numbers */
    size_t lead;                /* the bytes of words before each of those: "throttle 0.5" */
    size_t shift;               /* 1 if it has no corner cell, so that the values are further on */
    size_t axis;                /* the first column's index */
} scan;

#define REFUSE(s, row, format, ...)                                                   \
    DG_FAIL((s)->table.reader->errors, dg_row_where(&(s)->table, row), "%s: " format, \
            (s)->labels.what, __VA_ARGS__)

static bool is_number(const scan *s, const char *cell)
{
    double number;
    const char *unit;
    return dg_looks_numeric(&s->table.notation, cell) ||
           (dg_read_cell(&s->table.notation, cell, &number, &unit) == DG_A_NUMBER &&
            dg_other_unit(unit, strcspn(unit, " (")) == DG_MISFITS);
}

static size_t count_numbers(const scan *s, const dg_row *row)
{
    size_t count = 0;
    DG_EACH (const char *, cell, row->cells)
        count += is_number(s, *cell);
    return count;
}

static size_t lead_of(const char *cell)
{
    const size_t length = strcspn(cell, DIGITS);
    return length - (length && cell[length] && strchr("+-.", cell[length - 1]) &&
                     (length == 1 || !dg_is_letter(cell[length - 2])));
}

/* Its numbers stand side by side, and any words before them are the same. */
static bool is_heading(scan *s, const dg_row *row)
{
    s->columns.count = 0;
    for (size_t i = 0; i < row->cells.count; i++) {
        const char *cell = dg_cell(row, i);
        const size_t lead = lead_of(cell);
        const bool has_number = is_number(s, cell + lead) || (!lead && dg_is_digit(*cell) && i);
        if (!*cell)
            continue;
        if (s->columns.count && !(has_number && lead == s->lead &&
                                  !strncmp(cell, dg_cell(row, s->columns.items[0]), lead))) {
            if (s->columns.count > 1)
                break;
            s->columns.count = 0;
        }
        s->lead = lead;
        if (has_number)
            *DG_PUSH(s->table.reader->pool, s->columns) = i;
    }
    return s->columns.count > 1;
}

/* A row with a number tells a fact, such as the peak torque, and nothing about the map. */
static bool read_title(scan *s, const dg_row *row)
{
    const bool is_fact = count_numbers(s, row) > 0;
    for (size_t i = 0; i < row->cells.count && !is_fact; i++) {
        const bool is_over = !row->is_comment && i >= s->columns.items[0] + s->shift &&
                             row->line < s->table.first.line && !*dg_cell(row, s->axis);
        if (!dg_read_label(&s->labels, dg_cell(row, i), is_over ? DG_CHART_Y : DG_CHART_VALUE,
                           row->line))
            return false;
    }
    return true;
}

static bool find_heading(scan *s)
{
    s->table.first = (dg_row){0};
    s->body = s->table.top;
    bool found = false;
    while (!found && dg_next_cells(&s->table, &s->body, &s->heading))
        found = is_heading(s, &s->heading);
    dg_row first = {0};
    for (dg_rows rows = s->body; found && dg_next_cells(&s->table, &rows, &first);)
        if (count_numbers(s, &first)) {
            s->table.first = first;
            return true;
        }
    return REFUSE(s, &s->heading, "%s",
                  "found no map; expected one axis along a row of two or more numbers, and the "
                  "other down the column before them");
}

/* A heading that begins over the first column lacks its corner, or has a number there. */
static bool find_axis(scan *s)
{
    const dg_row *first = &s->table.first;
    s->axis = s->columns.items[0];
    for (size_t i = s->axis; i-- > 0;)
        if (*dg_cell(&s->heading, i) || is_number(s, dg_cell(first, i))) {
            s->axis = i;
            return true;
        }
    s->shift = count_numbers(s, first) != s->columns.count;
    if (s->shift)
        return true;
    const char *corner = dg_cell(&s->heading, s->axis), *unit;
    double number = 1;
    s->columns.items++;
    s->columns.count--;
    dg_read_cell(&s->table.notation, corner, &number, &unit);
    return (!s->axis && s->columns.count > 1 &&
            (number == 0 || number == (double)s->columns.count)) ||
           REFUSE(s, &s->heading,
                  "this row begins with '%s', where a map has its corner; expected one axis along "
                  "the first row, and the other down the first column",
                  corner);
}

static const char *after_number(const scan *s, const char *cell)
{
    const char *rest = "";
    dg_read_cell(&s->table.notation, cell, &(double){0}, &rest);
    return rest;
}

/* The length of the unit that `rest` begins with, if it is one of an axis: "% load". */
static size_t axis_unit_length(const scan *s, const char *rest)
{
    const size_t lengths[] = {strlen(rest), strcspn(rest, " (["), 0};
    const size_t *length = lengths;
    while (*length && !dg_loose_unit(rest, *length, s->labels.units[DG_CHART_X], &(double){1}) &&
           !dg_loose_unit(rest, *length, s->labels.units[DG_CHART_Y], &(double){1}))
        length++;
    return *length;
}

static bool read_heading_labels(scan *s)
{
    dg_pool *pool = s->table.reader->pool;
    const int line = s->heading.line;
    DG_EACH (size_t, column, s->columns)
        dg_learn_notation(&s->table.notation, dg_cell(&s->heading, *column) + s->lead);
    const char *last = dg_cell(&s->heading, s->columns.items[s->columns.count - 1]);
    const char *rest = after_number(s, last + s->lead), *corner = dg_cell(&s->heading, s->axis);
    const size_t unit = axis_unit_length(s, rest);
    dg_note_axis_unit(&s->labels, dg_copy_part(pool, rest, unit), DG_CHART_Y, line);
    dg_note_axis_unit(&s->labels, after_number(s, dg_cell(&s->table.first, s->axis)), DG_CHART_X,
                      s->table.first.line);
    return dg_read_label(&s->labels, dg_copy_part(pool, last, s->lead), DG_CHART_VALUE, line) &&
           dg_read_label(&s->labels, rest + unit, DG_CHART_VALUE, line) &&
           (s->shift || is_number(s, corner) ||
            dg_read_label(&s->labels, corner, DG_CHART_CORNER, line));
}

static bool read_labels(scan *s)
{
    dg_row row = {0};
    for (dg_rows rows = s->table.top; dg_next_row(&rows, &row);) {
        dg_split_row(s->table.reader->pool, &row, s->table.notation.delimiter);
        const bool is_data =
            !row.is_comment && row.line > s->heading.line && count_numbers(s, &row);
        if (!is_data && s->table.notation.delimiter == ' ')
            dg_split_row(s->table.reader->pool, &row, '\t');
        for (size_t i = 0; is_data && i < s->axis; i++)
            if (!is_number(s, dg_cell(&row, i)) &&
                !dg_read_label(&s->labels, dg_cell(&row, i), DG_CHART_X, row.line))
                return false;
        if (!is_data &&
            !(row.line == s->heading.line ? read_heading_labels(s) : read_title(s, &row)))
            return false;
    }
    return dg_labels_agree(&s->labels);
}

/* What else follows a heading's number is a label, if it is set apart and is no bare unit. */
static size_t heading_unit_length(const scan *s, const char *cell, const char *rest)
{
    const size_t length = axis_unit_length(s, rest);
    const bool is_label = *rest && rest[-1] == ' ' && (*rest == '(' || !is_number(s, cell));
    return length || is_label ? length : strlen(rest);
}

static bool read_number(scan *s, const dg_row *row, size_t column, dg_chart_part part)
{
    const bool is_heading = row == &s->heading;
    const char *text = dg_cell(row, column) + (is_heading ? s->lead : 0), *unit = "";
    if (part != DG_CHART_VALUE && s->labels.swapped)
        part = part == DG_CHART_X ? DG_CHART_Y : DG_CHART_X;
    double number, scale = s->labels.scales[part] != 0 ? s->labels.scales[part] : 1;
    if (!*text)
        return REFUSE(s, row, "the map is ragged: column %zu is empty; expected a number",
                      column + 1);
    const dg_reading reading = dg_read_cell(&s->table.notation, text, &number, &unit);
    if (reading == DG_AMBIGUOUS)
        return REFUSE(s, row, "'%s' is ambiguous; use one decimal mark, and none between thousands",
                      text);
    const size_t length = is_heading ? heading_unit_length(s, text, unit) : strlen(unit);
    if (reading != DG_A_NUMBER ||
        (length && !dg_loose_unit(unit, length, s->labels.units[part], &scale)))
        return REFUSE(s, row, "'%s' in column %zu %s", text, column + 1,
                      is_number(s, text) ? "has a unit that does not fit" : "is not a number");
    s->sheet->has_value_unit |= part == DG_CHART_VALUE && (length || s->labels.scales[part] != 0);
    *DG_PUSH(s->table.reader->pool, s->sheet->numbers) = number * scale;
    return s->sheet->numbers.count <= DG_MAX_CHART_NUMBERS ||
           REFUSE(s, row, "the map has more than %d numbers; thin it out", DG_MAX_CHART_NUMBERS);
}

/* Numbers outside the map must be plainly none of it, or a mistyped heading would cut it short. */
static bool is_aside(const scan *s, const dg_row *row, size_t column)
{
    dg_pool *pool = s->table.reader->pool;
    const char *name = column < s->shift ? "" : dg_cell(&s->heading, column - s->shift);
    if (!is_number(s, dg_cell(row, column)))
        return true;
    if (column > s->axis)
        return dg_is_among(name, ASIDES);
    const double place = (double)s->sheet->lines.count - 2;
    double number = -1;
    dg_parse_number(dg_cell(row, column), &number);
    return (!*name && (number == place || number == place + 1)) || dg_names_counter(pool, name);
}

static bool check_width(scan *s, const dg_row *row)
{
    size_t values = 0;
    const size_t *column = s->columns.items, *const end = column + s->columns.count;
    for (size_t i = 0; i < row->cells.count; i++) {
        const bool is_own = column < end && i == *column + s->shift;
        column += is_own;
        if (i == s->axis || (!is_own && is_aside(s, row, i)))
            continue;
        if (!is_own && (i < s->axis || *dg_cell(&s->heading, i - s->shift))) {
            const size_t doubtful = i < s->axis ? s->axis : i;
            return REFUSE(
                s, &s->heading,
                "column %zu is headed '%s'; expected a number over each column but the first",
                doubtful + 1, dg_cell(&s->heading, i < s->axis ? doubtful : i - s->shift));
        }
        values++;
    }
    return values == s->columns.count ||
           REFUSE(s, row,
                  "the map is ragged: this row has %zu values, and line %d heads %zu columns",
                  values, s->heading.line, s->columns.count);
}

static bool read_row(scan *s, const dg_row *row)
{
    const bool is_heading = row == &s->heading;
    *DG_PUSH(s->table.reader->pool, s->sheet->lines) = row->line;
    if (is_heading)
        *DG_PUSH(s->table.reader->pool, s->sheet->numbers) = (double)s->columns.count;
    else if (!check_width(s, row) || !read_number(s, row, s->axis, DG_CHART_X))
        return false;
    DG_EACH (size_t, column, s->columns)
        if (!read_number(s, row, *column + (is_heading ? 0 : s->shift),
                         is_heading ? DG_CHART_Y : DG_CHART_VALUE))
            return false;
    return true;
}

bool dg_crosstab_read(dg_reader *reader, const char *name, dg_where named_at, const char *what,
                      const dg_unit *units, dg_crosstab *sheet)
{
    scan s = {.labels = {&s.table, what, units}, .sheet = sheet};
    if (!dg_table_open(reader, name, named_at, false, &s.table))
        return false;
    if (s.table.count > DG_MAX_CHART_NUMBERS)
        return REFUSE(&s, &s.table.first, "the map has more than %d numbers; thin it out",
                      DG_MAX_CHART_NUMBERS);
    if (!find_heading(&s) || !find_axis(&s) || !read_labels(&s))
        return false;
    *sheet = (dg_crosstab){s.table.path, .is_swapped = s.labels.swapped};
    bool valid = read_row(&s, &s.heading);
    for (dg_row row = {0}; valid && dg_next_cells(&s.table, &s.body, &row);)
        valid = !count_numbers(&s, &row) || read_row(&s, &row);
    return valid;
}
