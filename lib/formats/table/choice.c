/* Which of a table's columns are meant, by all that stands above the data. */
#include "formats/table/table.h"

#define NO_COLUMN SIZE_MAX
#define STEM 4 /* letters, which "steer" and "steering_input" share */

/* How well a column suits. */
typedef enum rank {
    UNFIT,
    SILENT,
    AKIN,    /* its heading shares a word with the name of what is wanted, but says more */
    FIT,     /* by its unit, or a word of its heading */
    PLAIN,   /* its heading is the quantity, or its unit, and no more */
    BY_NAME, /* it shares a word and says no more; each further one that it shares counts 1 */
} rank;

/* "" if it has none. */
static const char *heading_of(const dg_table *table, size_t index)
{
    DG_EACH (dg_row, row, table->headings)
        if (row->holds_names)
            return dg_cell(row, index);
    return "";
}

/* pandas and R write the row's number under no heading. */
static bool is_counter(const dg_table *table, size_t index)
{
    const dg_row *names = dg_last_heading(table);
    const bool is_unnamed = index == 0 && names && names->is_aligned && !*dg_cell(names, 0) &&
                            !*dg_cell(table->headings.items, 0) && names->cells.count > 2;
    return is_unnamed || (table->first.cells.count > 2 && index < DG_MAX_SEARCHED_COLUMNS &&
                          dg_names_counter(table->reader->pool, heading_of(table, index)));
}

/* Passes over those that are empty or count the rows. */
static size_t next_column(const dg_table *table, size_t index)
{
    const dg_row *names = dg_last_heading(table);
    for (; index < table->first.cells.count; index++)
        if ((*dg_cell(&table->first, index) || (names && *dg_cell(names, index))) &&
            !is_counter(table, index))
            break;
    return index;
}

/* "input" and "table" do not tell one field from another. */
static bool is_in_name(const dg_words *name, const char *word)
{
    DG_EACH (const char *, own, *name)
        if (strncmp(*own, dg_is_among(word, "accelerator gas pedal") ? "throttle" : word, STEM) ==
            0)
            return !dg_is_among(*own, "input table");
    return false;
}

/* SILENT if the heading shares no word with the name, but for that of the quantity. */
static int rank_by_name(dg_pool *pool, const dg_words *heading, const dg_chosen *wanted)
{
    const dg_words name = dg_heading_words(pool, wanted->name);
    int shared = 0, others = 0;
    DG_EACH (const char *, word, *heading) {
        dg_unit unit;
        if (dg_word_quantity(*word, wanted->unit) == DG_FITS)
            continue;
        if (is_in_name(&name, *word))
            shared++;
        else
            others += !dg_same(*word, "input") && !dg_unit_in_any_case(*word, &unit);
    }
    return !shared ? SILENT : others ? AKIN : BY_NAME + shared - 1;
}

/* A unit outweighs words, and a word that fits outweighs one that does not. */
static dg_verdict judge(const dg_table *table, size_t index, const dg_words *words, dg_unit wanted)
{
    dg_verdict by_unit = DG_SILENT, by_word = DG_SILENT;
    DG_EACH (dg_row, row, table->headings) {
        double scale;
        const dg_verdict own = dg_row_unit(table, row, index, wanted, &scale);
        by_unit = own == DG_SILENT || own == DG_UNKNOWN || (own == DG_MISFITS && row->is_comment)
                      ? by_unit
                      : own;
    }
    /* A field without a unit may stand for anything. */
    if (dg_same_dimension(wanted, (dg_unit){0}))
        return by_unit == DG_MISFITS ? DG_MISFITS : DG_SILENT;
    DG_EACH (const char *, word, *words) {
        const dg_verdict own = dg_word_quantity(*word, wanted);
        by_word = own == DG_SILENT || by_word == DG_FITS ? by_word : own;
    }
    /* A rate of travel is no length. */
    DG_EACH (const char *, word, *words)
        by_word = by_word == DG_MISFITS && dg_same(*word, "rate") ? DG_SILENT : by_word;
    return by_unit == DG_SILENT ? by_word : by_unit;
}

static int rank_of(const dg_table *table, size_t index, const dg_chosen *wanted)
{
    dg_pool *pool = table->reader->pool;
    const char *heading = heading_of(table, index);
    const dg_words words = dg_heading_words(pool, heading);
    const dg_verdict verdict = judge(table, index, &words, wanted->unit);
    if (verdict == DG_MISFITS)
        return UNFIT;
    const int by_name = rank_by_name(pool, &words, wanted);
    double scale;
    const bool is_plain =
        dg_heading_naming(pool, heading, wanted->unit) == DG_NAMED ||
        (strlen(heading) > 1 && dg_loose_unit(heading, strlen(heading), wanted->unit, &scale));
    const int by_quantity = is_plain ? PLAIN : verdict == DG_FITS ? FIT : SILENT;
    return by_name > by_quantity ? by_name : by_quantity;
}

typedef struct ranking {
    size_t usual, best; /* columns */
    int usual_rank, best_rank;
    size_t ties; /* other columns as good as the best */
} ranking;

static bool holds_numbers(const dg_table *table, size_t index)
{
    return dg_looks_numeric(&table->notation, dg_cell(&table->first, index));
}

static ranking rank_columns(const dg_table *table, const dg_chosen *wanted, size_t usual,
                            size_t taken)
{
    ranking c = {usual, usual, usual == taken ? UNFIT : rank_of(table, usual, wanted), UNFIT, 0};
    /* Text under a heading that says nothing is a column of notes. */
    if (c.usual_rank == SILENT && *heading_of(table, usual) && !holds_numbers(table, usual) &&
        table->first.cells.count > 2)
        c.usual_rank = UNFIT;
    /* A vague heading cannot win a column its place, but may keep it there. */
    const dg_naming naming =
        dg_heading_naming(table->reader->pool, heading_of(table, usual), wanted->unit);
    const int defence = c.usual_rank == UNFIT ? UNFIT
                        : naming == DG_AIMED  ? PLAIN
                        : naming == DG_HINTED ? FIT
                                              : UNFIT;
    c.best_rank = c.usual_rank > defence ? c.usual_rank : defence;
    for (size_t i = next_column(table, 0);
         i < table->first.cells.count && i < DG_MAX_SEARCHED_COLUMNS;
         i = next_column(table, i + 1)) {
        const int own = i == taken || i == usual || !holds_numbers(table, i)
                            ? UNFIT
                            : rank_of(table, i, wanted);
        c.ties = own > c.best_rank ? 0 : c.ties + (own == c.best_rank);
        c.best = own > c.best_rank ? i : c.best;
        c.best_rank = own > c.best_rank ? own : c.best_rank;
    }
    return c;
}

static bool is_decided(const ranking *c)
{
    if (c->best == c->usual)
        return c->usual_rank != UNFIT;
    return !c->ties && c->best_rank >= AKIN &&
           (c->usual_rank == UNFIT || c->best_rank >= BY_NAME ||
            (c->usual_rank == SILENT && c->best_rank == PLAIN));
}

static bool report_doubt(const dg_table *table, const ranking *c)
{
    const dg_where where =
        dg_row_where(table, table->headings.count ? table->headings.items : &table->first);
    if (c->best_rank < AKIN)
        return DG_FAIL(table->reader->errors, where,
                       "the heading '%s' is not of what column %zu should hold; mend it, or pick "
                       "the columns, as in FILE#1,3",
                       heading_of(table, c->usual), c->usual + 1);
    return DG_FAIL(table->reader->errors, where,
                   "cannot tell whether column %zu, '%s', is meant or another; pick the columns, "
                   "as in FILE#1,3",
                   c->best + 1, heading_of(table, c->best));
}

bool dg_choose_columns(const dg_table *table, dg_chosen columns[2])
{
    const size_t first = next_column(table, 0), second = next_column(table, first + 1);
    ranking x = rank_columns(table, &columns[0], first, NO_COLUMN);
    /* "bump" is a table's first column, though the table is that of bump steer. */
    const bool first_stays = x.best == first && x.best_rank != UNFIT;
    ranking y = rank_columns(table, &columns[1], second, first_stays ? first : NO_COLUMN);
    /* A column that both want goes to the one that it suits better, or whose it usually is. */
    if (x.best == y.best &&
        (y.best_rank > x.best_rank || (y.best_rank == x.best_rank && y.best == second)))
        x = rank_columns(table, &columns[0], first, y.best);
    else if (x.best == y.best)
        y = rank_columns(table, &columns[1], second, x.best);
    columns[0].index = x.best;
    columns[1].index = y.best;
    const bool is_swapped_pair = x.best == second && x.best_rank >= AKIN && y.best == first &&
                                 next_column(table, second + 1) >= table->first.cells.count;
    return is_swapped_pair || ((is_decided(&x) || report_doubt(table, &x)) &&
                               (is_decided(&y) || report_doubt(table, &y)));
}
