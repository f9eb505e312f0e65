#include "formats/table/rows.h"

#define DELIMITERS ",;|\t "
#define MAX_QUOTED 1024 /* characters; a quote that is not closed by then is only a character */

/* If a quoted cell opens at `c`, its closing quote. The mark in 17" wheel opens none. */
static const char *closing_quote(const char *c, const char *row)
{
    if (*c != '"' || (c > row && !strchr(DELIMITERS, c[-1])))
        return NULL;
    for (const char *end = c + 1; *end && end < c + MAX_QUOTED; end++) {
        if (*end == '"' && end[1] != '"')
            return strchr(DELIMITERS "\r\n", end[1]) ? end : NULL;
        end += *end == '"';
    }
    return NULL;
}

static bool breaks_line(const char *c)
{
    return *c == '\n' || (*c == '\r' && c[1] != '\n');
}

/* A spreadsheet's error, such as #N/A, is a bad cell and not a comment. */
static size_t comment_mark(const char *text)
{
    static const char *const errors[] = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                         "#NUM!",   "#REF!", "#VALUE!"};
    const size_t length = dg_starts_with(text, "//") ? strspn(text, "/") : strspn(text, "#%!");
    for (size_t i = 0; length && i < DG_COUNT(errors); i++)
        if (dg_starts_with(text, errors[i]))
            return 0;
    return length;
}

static bool holds_nothing(const char *text, size_t length)
{
    const char *content = text + strspn(text, DELIMITERS "\":");
    const bool is_rule = dg_starts_with(content, "---") || dg_starts_with(content, "===") ||
                         dg_starts_with(content, "```");
    return strspn(text, is_rule ? DELIMITERS "\":-=+`" : DELIMITERS "\"") >= length;
}

static void read_row(dg_rows *rows, dg_row *row)
{
    const char *const content = rows->next + strspn(rows->next, " \t");
    const size_t mark = comment_mark(content);
    row->text = mark ? content + mark : rows->next;
    row->is_comment = mark > 0;
    row->line = rows->line++;
    const char *end = row->text;
    while (*(end += strcspn(end, "\"\r\n")) == '"') {
        const char *closing = row->is_comment ? NULL : closing_quote(end, row->text);
        for (; closing && end < closing; end++)
            rows->line += breaks_line(end);
        end++;
    }
    row->length = (size_t)(end - row->text);
    rows->next = end + (dg_starts_with(end, "\r\n") ? 2 : *end != '\0');
}

bool dg_next_row(dg_rows *rows, dg_row *row)
{
    while (*rows->next) {
        read_row(rows, row);
        if (!holds_nothing(row->text, row->length))
            return true;
    }
    return false;
}

/* Between spaces, a bracket belongs to the heading before it: "Speed (km/h)". */
static char *end_of_cell(char *cell, char delimiter)
{
    cell += strspn(cell, " ");
    const char *closing = closing_quote(cell, cell);
    char *c = closing ? cell + (closing - cell) : cell;
    if (delimiter != ' ')
        return c + strcspn(c, (char[]){delimiter, '\0'});
    for (int brackets = 0; *c; c++) {
        brackets += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
        const size_t spaces = strspn(c, " \t");
        if (spaces && brackets <= 0 && c[spaces] != '(' && c[spaces] != '[')
            break;
        c += spaces ? spaces - 1 : 0;
    }
    return c;
}

static char *trim(char *start, char *end)
{
    while (end > start && strchr(DG_SPACE, end[-1]))
        end--;
    *end = '\0';
    return start + strspn(start, DG_SPACE);
}

static const char *tidy_cell(char *start, char *end)
{
    char *cell = trim(start, end);
    const size_t length = strlen(cell);
    const bool quoted = length >= 2 && strchr("\"'", *cell) && cell[length - 1] == *cell;
    return quoted ? trim(cell + 1, cell + length - 1) : cell;
}

void dg_split_row(dg_pool *pool, dg_row *row, char delimiter)
{
    if (row->capacity <= row->length) {
        row->capacity = 2 * row->capacity > row->length ? 2 * row->capacity : row->length + 1;
        row->room = DG_NEW(pool, char, row->capacity);
    }
    char *text = memcpy(row->room, row->text, row->length);
    text[row->length] = '\0';
    row->cells.count = 0;
    for (bool more = true; more && row->cells.count <= DG_MAX_COLUMNS;) {
        text += delimiter == ' ' ? strspn(text, " \t") : 0;
        char *end = end_of_cell(text, delimiter);
        more = *end != '\0';
        *DG_PUSH(pool, row->cells) = tidy_cell(text, end);
        text = end + 1;
    }
    row->width = row->cells.count;
    while (row->cells.count && !*row->cells.items[row->cells.count - 1])
        row->cells.count--;
    if (delimiter == ' ')
        row->width = row->cells.count;
}
