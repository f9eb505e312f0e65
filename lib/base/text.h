/* Names, patterns, encodings and spelling hints. */
#ifndef DG_BASE_TEXT_H
#define DG_BASE_TEXT_H

#include <stdint.h>
#include <string.h>

#include "base/number.h"
#include "base/pool.h"

#define DG_SPACE " \t\r\n"
#define DG_NAME_RULE "a name is letters, digits and '_', and does not begin with a digit"
#define DG_TAG_RULE "expected letters, digits, '_' and '-', beginning with a letter"

/* Unlike ctype.h's, it knows no locale. */
static inline bool dg_is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool dg_same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool dg_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline const char *dg_skip_space(const char *text)
{
    return text + strspn(text, DG_SPACE);
}

static inline bool dg_is_pattern(const char *path)
{
    return strchr(path, '*') != NULL;
}

/* Ignores case, as file names' endings do. */
bool dg_has_extension(const char *name, const char *extension);
bool dg_is_name(const char *text);
/* A name that may have hyphens, as an element's may. */
bool dg_is_tag(const char *text);
/* The position of `word` in a list that ends in NULL, or -1. */
int dg_word_index(const char *const *words, const char *word);
/* Whether `word` is, in any case, one of `words`, which spaces or commas divide. */
bool dg_is_among(const char *word, const char *words);
uint64_t dg_hash(const char *text);

/* `*` matches within a segment of a dotted path, and `**` across segments, or none at all. */
bool dg_pattern_matches(const char *pattern, const char *path);

typedef DG_LIST_OF(const char *) dg_words;

char *dg_trimmed(dg_pool *pool, const char *text, size_t length);
/* Splits at any of `separators`, trims the pieces, and drops the empty ones. */
dg_words dg_split(dg_pool *pool, const char *text, const char *separators);

/* Converts UTF-16, Latin-1 or UTF-8, with or without a byte order mark, to plain UTF-8.
 * NULL if the bytes are not text. */
char *dg_decode(dg_pool *pool, const char *bytes, size_t size);
/* Turns what only looks like ASCII into it, in place: no-break spaces, minus signs and dashes,
 * curly quotes, and the full-width forms of East Asian keyboards. */
char *dg_make_plain(char *text);
/* Turns all that a terminal would obey into '?', in place: control characters, C1 included, but for
 * those in `allowed`, and bytes that are not UTF-8. */
char *dg_make_printable(char *text, const char *allowed);
/* The bytes of the UTF-8 character that `text` begins with; 1 if it is not one. */
size_t dg_character_size(const char *text);
unsigned dg_character_code(const char *text);
bool dg_is_utf_8(const char *text);

/* Text appended to a fixed buffer. As with snprintf, `length` counts what did not fit too. */
typedef struct dg_writer {
    char *text;
    size_t capacity, length;
} dg_writer;

void dg_write(dg_writer *writer, const char *format, ...) DG_PRINTF(2, 3);

/* Finds what a misspelt word was meant to be. Start from `(dg_hint){.word = word}`. */
typedef struct dg_hint {
    const char *word;
    const char *nearest;
    size_t distance;
    size_t listed; /* the length of `list` */
    char list[240];
    char text[300];
} dg_hint;

void dg_hint_offer(dg_hint *hint, const char *candidate);
void dg_hint_offer_all(dg_hint *hint, const char *const *candidates);
/* "; did you mean 'x'?", or else "; expected one of x, y, z", or "" with nothing to offer. */
const char *dg_hint_text(dg_hint *hint);

#endif
