/* A column's unit: in its heading, in a row of units under that, or in a title. */
#include <strings.h>

#include "base/choice.h"
#include "base/quantities.h"

#define MAX_TITLES 200 /* rows that are searched */
#define MAX_TITLE 400  /* bytes of each */
#define MAX_SPAN 3     /* words of a unit: "miles per hour" */
#define BREAKS " \t,;:=|\"'()[]{}<>"

dg_verdict dg_row_unit(const dg_survey *s, const dg_row *row, size_t index, dg_unit wanted,
                       double *scale)
{
    const char *heading = dg_cell(row, index);
    if (!row->is_aligned)
        return DG_SILENT;
    const dg_verdict verdict = dg_heading_unit(heading, wanted, scale);
    const bool is_bare_unit = verdict == DG_SILENT && heading[strspn(heading, "-[]() ")] &&
                              row->holds_units && !dg_same_dimension(wanted, (dg_unit){0}) &&
                              !dg_names_quantity(s->reader->pool, heading, wanted);
    return is_bare_unit ? dg_other_unit(heading, strlen(heading)) : verdict;
}

/* ---- Titles ---- */

typedef struct title {
    const dg_survey *s;
    const dg_chosen *column;
    dg_words words;
} title;

static bool is_among(const char *word, const char *const *words)
{
    while (*words && strcasecmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

/* Whether a word is the column's heading, its quantity, or a word for all columns. */
static bool is_subject(const title *t, const char *word)
{
    static const char *const all[] = {"unit", "units", "all", "values", NULL};
    bool found = is_among(word, all);
    DG_EACH (dg_row, row, t->s->headings)
        found |= row->is_aligned && strcasecmp(word, dg_cell(row, t->column->index)) == 0;
    const dg_words parts = dg_heading_words(t->s->reader->pool, word);
    DG_EACH (const char *, part, parts)
        found |= dg_word_quantity(*part, t->column->unit) == DG_FITS;
    return found;
}

/* As in "speed in km/h", "v [km/h]" and "Units: s, km/h". */
static bool is_stated(const title *t, size_t at)
{
    static const char *const fillers[] = {"in", "is", "are", "given", "measured", NULL};
    while (at > 0 && is_among(t->words.items[at - 1], fillers))
        at--;
    return at > 0 &&
           (is_subject(t, t->words.items[at - 1]) || strcasecmp(t->words.items[0], "units") == 0);
}

/* The words from `at` that make the longest unit which fits; 0 if none do. */
static size_t unit_at(const title *t, size_t at, double *scale)
{
    if (strcasecmp(t->words.items[at], "in") == 0 && at + 1 < t->words.count)
        return 0;
    const char *text = "";
    size_t longest = 0;
    for (size_t n = 1; n <= MAX_SPAN && at + n <= t->words.count; n++) {
        text = dg_format(t->s->reader->pool, "%s%s%s", text, n > 1 ? " " : "",
                         t->words.items[at + n - 1]);
        if (dg_loose_unit(text, strlen(text), t->column->unit, scale))
            longest = n;
    }
    return longest;
}

typedef struct finding {
    double scale; /* that a title states; 1 if none does */
    bool is_stated;
    const char *mention; /* of another unit that would fit */
    int line;
} finding;

/* A unit after a number is that number's: "Launch to 100 km/h". Short ones are also words. */
static void search_title(const title *t, int line, finding *f)
{
    static const char *const also_words[] = {"min",  "second", "minute", "hour", "mile",
                                             "foot", "std",    "grad",   "rev",  NULL};
    for (size_t at = 0, span; at < t->words.count; at += span ? span : 1) {
        double scale = 1;
        const char *word = t->words.items[at], *before = at ? t->words.items[at - 1] : "";
        span = unit_at(t, at, &scale);
        if (!span || (*before && dg_is_digit(before[strlen(before) - 1])))
            continue;
        if (is_stated(t, at)) {
            f->scale = f->scale == 1 ? scale : f->scale;
            f->is_stated = true;
        } else if (scale != 1 && (strcasecmp(before, "in") == 0 ||
                                  (strlen(word) > 2 && !is_among(word, also_words)))) {
            f->mention = word;
            f->line = line;
        }
    }
}

static bool is_heading(const dg_survey *s, int line)
{
    DG_EACH (dg_row, row, s->headings)
        if (row->line == line && row->is_aligned &&
            (row->cells.count == s->first.cells.count ||
             row + 1 == s->headings.items + s->headings.count))
            return true;
    return false;
}

static bool find_in_titles(const dg_survey *s, dg_chosen *column)
{
    dg_pool *pool = s->reader->pool;
    finding f = {.scale = 1};
    dg_rows rows = s->top;
    dg_row row = {0};
    for (int i = 0; i < MAX_TITLES && dg_next_row(&rows, &row) && row.line < s->first.line; i++) {
        const char *text =
            dg_copy_part(pool, row.text, row.length < MAX_TITLE ? row.length : MAX_TITLE);
        if (!is_heading(s, row.line))
            search_title(&(title){s, column, dg_split(pool, text, BREAKS)}, row.line, &f);
    }
    column->scale = f.scale;
    return f.is_stated || !f.mention ||
           DG_FAIL(
               s->reader->errors, ((dg_where){s->path, f.line}),
               "cannot tell whether '%s' is the unit of column %zu; put its unit in its heading, "
               "in brackets",
               f.mention, column->index + 1);
}

/* A comment may be the heading, or may be anything, so only a unit that fits counts there. */
bool dg_find_scale(const dg_survey *s, dg_chosen *column)
{
    bool found = false;
    DG_EACH (dg_row, row, s->headings) {
        const dg_verdict verdict = dg_row_unit(s, row, column->index, column->unit, &column->scale);
        const bool is_last = row == &s->headings.items[s->headings.count - 1];
        found |= verdict == DG_FITS;
        if ((verdict == DG_MISFITS || verdict == DG_UNKNOWN) && !row->is_comment)
            return DG_FAIL(s->reader->errors, dg_row_where(s, row),
                           "the heading '%s' has no unit that column %zu can have; mend it, or "
                           "pick other columns, as in FILE#1,3",
                           dg_cell(row, column->index), column->index + 1);
        const bool has_brackets =
            memchr(row->text, '(', row->length) || memchr(row->text, '[', row->length);
        if (!row->is_aligned && is_last && !row->is_comment && row->cells.count > 1 && has_brackets)
            return DG_FAIL(s->reader->errors, dg_row_where(s, row),
                           "cannot tell which column each unit belongs to; quote the headings, "
                           "or separate the columns with commas");
    }
    return found || find_in_titles(s, column);
}
