/* ESRI ASCII grids: a header of keys, then the heights at the cells' centres, north row first. */
#include <strings.h>

#include "base/number.h"
#include "formats/terrain/georeference.h"

#define DEFAULT_NO_DATA (-9999)
#define OPENING_SIZE 256

typedef enum key {
    NCOLS,
    NROWS,
    XLLCORNER,
    YLLCORNER,
    XLLCENTER,
    YLLCENTER,
    CELLSIZE,
    DX,
    DY,
    NODATA,
    KEY_COUNT
} key;

static const char *const KEYS[KEY_COUNT + 1] = {
    "ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
    "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

typedef struct asc {
    const dg_terrain_reader *r;
    const char *text, *at;
    const char *given_at[KEY_COUNT]; /* NULL for a key that is absent */
    double values[KEY_COUNT];
} asc;

#define FAIL_AT(a, place, ...) DG_BAD_LINE((a)->r, dg_line_at((a)->text, place), __VA_ARGS__)

static inline bool ends_word(char c)
{
    return dg_is_blank(c) || dg_ends_line(c);
}

static inline const char *next_word(const char *text)
{
    while (*text && ends_word(*text))
        text++;
    return text;
}

/* The end of `word` if the text begins with it, in any case, or NULL. */
static const char *after_word(const char *text, const char *word)
{
    const size_t length = strlen(word);
    const dg_locale outer = dg_locale_enter();
    const bool matches = strncasecmp(text, word, length) == 0 && ends_word(text[length]);
    dg_locale_leave(outer);
    return matches ? text + length : NULL;
}

static key key_at(const char *text)
{
    key k = 0;
    while (k < KEY_COUNT && !after_word(text, KEYS[k]))
        k++;
    return k;
}

bool dg_asc_begins(dg_pool *pool, const dg_file *file)
{
    const char *opening =
        dg_decode(pool, file->bytes, file->size < OPENING_SIZE ? file->size : OPENING_SIZE);
    return opening && key_at(next_word(opening)) != KEY_COUNT;
}

/* Reads a word that is a number, or a name for the lack of one. Returns its end, or NULL. */
static inline const char *scan_sample(const char *text, double *value)
{
    static const char *const gaps[] = {"nan", "nan(ind)", "inf", "null"};
    const char *end = NULL, *name = text + (*text == '-' || *text == '+');
    if (*name <= '9') {
        end = dg_scan_number(text, value);
        return end && ends_word(*end) ? end : NULL;
    }
    *value = NAN;
    for (size_t i = 0; i < DG_COUNT(gaps) && !end; i++)
        end = after_word(name, gaps[i]);
    return end;
}

static const char *word(const asc *a, const char *at)
{
    return dg_word_at(a->r->reader->pool, at);
}

static bool read_key(asc *a)
{
    const key k = key_at(a->at);
    if (k == KEY_COUNT) {
        dg_hint hint = {.word = word(a, a->at)};
        dg_hint_offer_all(&hint, KEYS);
        return FAIL_AT(a, a->at, "'%s' is not a key of an ESRI grid%s", hint.word,
                       dg_hint_text(&hint));
    }
    if (a->given_at[k])
        return FAIL_AT(a, a->at, "'%s' is given twice", KEYS[k]);
    const char *value = a->at + strlen(KEYS[k]);
    value += strspn(value, " \t");
    const char *end = scan_sample(value, &a->values[k]);
    if (!end || (isnan(a->values[k]) && k != NODATA))
        return FAIL_AT(a, value, "'%s' is '%s'; expected a number", KEYS[k], word(a, value));
    a->given_at[k] = a->at;
    a->at = next_word(end);
    return true;
}

static bool read_header(asc *a)
{
    double sample;
    a->values[NODATA] = DEFAULT_NO_DATA;
    a->at = next_word(a->text);
    while (*a->at && !strchr("0123456789+-.", *a->at) && !scan_sample(a->at, &sample))
        if (!read_key(a))
            return false;
    return true;
}

static bool has_key(const asc *a, key k)
{
    return a->given_at[k] || FAIL_AT(a, a->at, "the header lacks '%s'", KEYS[k]);
}

static bool read_either(const asc *a, key usual, key other, double *value)
{
    if (!a->given_at[usual] && !a->given_at[other])
        return FAIL_AT(a, a->at, "the header lacks '%s' or '%s'", KEYS[usual], KEYS[other]);
    if (a->given_at[usual] && a->given_at[other])
        return FAIL_AT(a, a->given_at[other], "the header has '%s' and '%s'; expected one of them",
                       KEYS[usual], KEYS[other]);
    *value = a->values[a->given_at[usual] ? usual : other];
    return true;
}

static bool lay_out(const asc *a, dg_grid *grid)
{
    if (!has_key(a, NCOLS) || !has_key(a, NROWS) ||
        !dg_grid_set_counts(a->r, dg_line_at(a->text, a->given_at[NCOLS]), a->values[NCOLS],
                            a->values[NROWS], grid) ||
        !read_either(a, XLLCORNER, XLLCENTER, &grid->x0) ||
        !read_either(a, YLLCORNER, YLLCENTER, &grid->y0) ||
        !read_either(a, CELLSIZE, DX, &grid->dx) || !read_either(a, CELLSIZE, DY, &grid->dy))
        return false;
    grid->x0 += a->given_at[XLLCORNER] ? grid->dx / 2 : 0;
    grid->y0 += a->given_at[YLLCORNER] ? grid->dy / 2 : 0;
    return dg_grid_check_place(a->r, grid);
}

/* Says how many heights there are, which is not how many there should be. */
static bool report_count(const asc *a, const dg_grid *grid, const char *extra)
{
    size_t count = 0;
    const char *last = a->at;
    for (const char *at = a->at; *at; at = next_word(at + strcspn(at, DG_SPACE)), count++)
        last = at;
    return FAIL_AT(a, extra ? extra : last,
                   "the file has %zu heights; expected %zu, in %zu rows of %zu", count,
                   grid->nx * grid->ny, grid->ny, grid->nx);
}

static bool report_word(const asc *a, const char *at)
{
    return FAIL_AT(a, at, "'%s' is not a number; expected heights with spaces between them",
                   word(a, at));
}

static bool read_heights(const asc *a, dg_grid *grid)
{
    /* A height and its separator take two bytes at least. */
    const size_t count = grid->nx * grid->ny, least = 2 * count - 1;
    if (strnlen(a->at, least) < least)
        return report_count(a, grid, NULL);
    grid->heights = DG_NEW(a->r->kept, double, count);
    const char *at = a->at;
    for (size_t iy = grid->ny; iy-- > 0;)
        for (size_t ix = 0; ix < grid->nx; ix++) {
            double sample;
            const char *end = scan_sample(at, &sample);
            if (!end)
                return *at ? report_word(a, at) : report_count(a, grid, NULL);
            grid->heights[iy * grid->nx + ix] = dg_unless_gap(sample, a->values[NODATA]);
            at = next_word(end);
        }
    return !*at || report_count(a, grid, at);
}

/* GIS programs write the decimal mark of their locale. */
static const char *with_decimal_points(dg_pool *pool, const char *text)
{
    if (strchr(text, '.') || !strchr(text, ','))
        return text;
    char *copy = dg_copy(pool, text);
    for (char *c = copy; *c; c++)
        if (*c == ',')
            *c = '.';
    return copy;
}

bool dg_asc_read(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid)
{
    g->is_map = true;
    const char *text = dg_terrain_text(r);
    if (!text)
        return false;
    asc a = {.r = r, .text = with_decimal_points(r->reader->pool, text)};
    return read_header(&a) && lay_out(&a, grid) && read_heights(&a, grid);
}
