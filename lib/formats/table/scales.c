/* A column's unit: in its heading, in a row of units under that, or in a title. */
#include "formats/table/table.h"

#include <strings.h>

#define MAX_TITLES 200 /* rows that are searched */
#define MAX_TITLE 400  /* bytes of each */
#define MAX_SPAN 3     /* words of a unit: "miles per hour" */
#define BREAKS " \t,;:=|\"'()[]{}<>"
#define OTHER_KINDS "wind air top max maximum peak average mean lap rated"
#define ALSO_WORDS "min second minute minutes hour hours mile miles foot std grad rev"

dg_verdict dg_row_unit(const dg_table *table, const dg_row *row, size_t index, dg_unit wanted,
                       double *scale)
{
    const char *heading = dg_cell(row, index);
    if (!row->is_aligned)
        return DG_SILENT;
    const dg_verdict verdict = dg_heading_unit(heading, wanted, scale);
    const bool is_bare_unit = verdict == DG_SILENT && heading[strspn(heading, "-[]() ")] &&
                              row->holds_units && !dg_same_dimension(wanted, (dg_unit){0}) &&
                              dg_heading_naming(table->reader->pool, heading, wanted) != DG_NAMED;
    return is_bare_unit ? dg_other_unit(heading, strlen(heading)) : verdict;
}

/* ---- Titles ---- */

typedef struct title {
    const dg_table *table;
    const dg_chosen *column;
    const char *text;
    dg_words words;
} title;

/* Whether a word is the column's heading, its quantity, or a word for all columns. */
static bool names_column(const title *t, const char *word)
{
    bool found = dg_is_among(word, "unit units all values") ||
                 dg_word_quantity(word, t->column->unit) == DG_FITS;
    DG_EACH (dg_row, row, t->table->headings)
        found |= row->is_aligned && strcasecmp(word, dg_cell(row, t->column->index)) == 0;
    const size_t length = strlen(word);
    const char *singular =
        dg_copy_part(t->table->reader->pool, word, length - (word[length - 1] == 's'));
    const dg_words parts = dg_heading_words(t->table->reader->pool, singular);
    DG_EACH (const char *, part, parts)
        found |= dg_word_quantity(*part, t->column->unit) == DG_FITS;
    return found;
}

/* As in "speed in km/h", "v [km/h]", "Units: s, km/h" and "converted to km/h". */
static bool is_stated(const title *t, size_t at)
{
    const char *const *words = t->words.items;
    if (at > 0 && strcasecmp(words[at - 1], "to") == 0)
        return strcasecmp(words[0], "converted") == 0;
    while (at > 0 && dg_is_among(words[at - 1], "in is are given measured"))
        at--;
    return at > 0 && !(at > 1 && dg_is_among(words[at - 2], OTHER_KINDS)) &&
           (names_column(t, words[at - 1]) || strcasecmp(words[0], "units") == 0);
}

/* The words from `at` that make the longest unit which fits; 0 if none do. */
static size_t unit_at(const title *t, size_t at, double *scale)
{
    if (strcasecmp(t->words.items[at], "in") == 0 && at + 1 < t->words.count)
        return 0;
    const char *text = "";
    size_t longest = 0;
    for (size_t n = 1; n <= MAX_SPAN && at + n <= t->words.count; n++) {
        text = dg_format(t->table->reader->pool, "%s%s%s", text, n > 1 ? " " : "",
                         t->words.items[at + n - 1]);
        if (dg_loose_unit(text, strlen(text), t->column->unit, scale))
            longest = n;
    }
    return longest;
}

typedef struct finding {
    double scale;        /* that a title states; 0 if none does */
    const char *mention; /* of another unit that would fit */
    bool is_rival;       /* that one is stated too */
    int line;
} finding;

/* In "Launch to 100 km/h" and "Duration in minutes: 20", but not in "Cycle 3 (km/h)". */
static bool belongs_to_number(const title *t, const char *start, const char *end)
{
    while (start > t->text && start[-1] == ' ')
        start--;
    const char *next = end + strspn(end, " \t:=");
    return (start > t->text && dg_is_digit(start[-1])) ||
           (dg_is_digit(*next) && !next[strspn(next, "0123456789. \t")]);
}

/* Short units are also words and initials, and prose speaks of hours and miles. */
static bool is_surely_unit(const char *before, const char *word)
{
    dg_unit unit;
    if (strcasecmp(before, "in") == 0)
        return strlen(word) > 2 || dg_unit_parse(word, &unit, NULL);
    return strlen(word) > 2 && !dg_is_among(word, ALSO_WORDS);
}

static void search_title(const title *t, int line, finding *f)
{
    const char *const *words = t->words.items, *end = t->text;
    for (size_t at = 0, span; at < t->words.count; at += span ? span : 1) {
        double scale = 1;
        const char *start = strstr(end, words[at]);
        span = unit_at(t, at, &scale);
        for (size_t i = at; i == at || i < at + span; i++)
            end = strstr(end, words[i]) + strlen(words[i]);
        if (!span || belongs_to_number(t, start, end))
            continue;
        const bool stated = is_stated(t, at);
        if (stated && (f->scale == 0 || f->scale == scale))
            f->scale = scale;
        else if (!f->is_rival &&
                 (stated || (scale != 1 && is_surely_unit(at ? words[at - 1] : "", words[at]))))
            *f = (finding){f->scale, words[at], stated, line};
    }
}

static bool is_heading(const dg_table *table, int line)
{
    DG_EACH (dg_row, row, table->headings)
        if (row->line == line && row->is_aligned &&
            (row->cells.count == table->first.cells.count || row == dg_last_heading(table)))
            return true;
    return false;
}

static bool find_in_titles(const dg_table *table, dg_chosen *column)
{
    dg_pool *pool = table->reader->pool;
    finding f = {0};
    dg_rows rows = table->top;
    dg_row row = {0};
    for (int count = 0; count < MAX_TITLES && dg_next_row(&rows, &row);) {
        if ((row.line >= table->first.line && !row.is_comment) || is_heading(table, row.line))
            continue;
        const char *text =
            dg_copy_part(pool, row.text, row.length < MAX_TITLE ? row.length : MAX_TITLE);
        const finding earlier = f;
        search_title(&(title){table, column, text, dg_split(pool, text, BREAKS)}, row.line, &f);
        /* Among the data, a comment that only mentions a unit is about some row. */
        if (row.line > table->first.line && f.scale == earlier.scale)
            f = earlier;
        count++;
    }
    column->scale = f.scale != 0 ? f.scale : 1;
    return !f.mention || (f.scale != 0 && !f.is_rival) ||
           DG_FAIL(
               table->reader->errors, ((dg_where){table->path, f.line}),
               "cannot tell whether '%s' is the unit of column %zu; put its unit in its heading, "
               "in brackets",
               f.mention, column->index + 1);
}

/* A comment may be the heading, or may be anything, so only a unit that fits counts there. */
bool dg_find_scale(const dg_table *table, dg_chosen *column)
{
    bool found = false;
    DG_EACH (dg_row, row, table->headings) {
        const dg_verdict verdict =
            dg_row_unit(table, row, column->index, column->unit, &column->scale);
        const bool is_last = row == dg_last_heading(table);
        found |= verdict == DG_FITS;
        if ((verdict == DG_MISFITS || verdict == DG_UNKNOWN) && !row->is_comment)
            return DG_FAIL(table->reader->errors, dg_row_where(table, row),
                           "the heading '%s' has no unit that column %zu can have; mend it, or "
                           "pick other columns, as in FILE#1,3",
                           dg_cell(row, column->index), column->index + 1);
        const bool has_brackets =
            memchr(row->text, '(', row->length) || memchr(row->text, '[', row->length);
        if (!row->is_aligned && is_last && !row->is_comment && row->cells.count > 1 && has_brackets)
            return DG_FAIL(table->reader->errors, dg_row_where(table, row),
                           "cannot tell which column each unit belongs to; quote the headings, "
                           "or separate the columns with commas");
    }
    return found || find_in_titles(table, column);
}
