#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include "base/bytes.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

bool dg_has_extension(const char *name, const char *extension)
{
    const size_t length = strlen(name), ending = strlen(extension);
    return length >= ending && strcasecmp(name + length - ending, extension) == 0;
}

bool dg_is_name(const char *text)
{
    return strspn(text, LETTERS) > 0 && !text[strspn(text, LETTERS "0123456789")];
}

bool dg_is_tag(const char *text)
{
    return strspn(text, LETTERS) > 0 && !text[strspn(text, LETTERS "0123456789-")];
}

int dg_word_index(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (dg_same(words[i], word))
            return i;
    return -1;
}

bool dg_is_among(const char *word, const char *words)
{
    while (*(words += strspn(words, ", "))) {
        const size_t length = strcspn(words, ", ");
        size_t i = 0;
        while (i < length && (word[i] == words[i] ||
                              (dg_is_letter(word[i]) && (word[i] ^ ('a' - 'A')) == words[i])))
            i++;
        if (i == length && !word[i])
            return true;
        words += length;
    }
    return false;
}

uint64_t dg_hash(const char *text)
{
    return dg_hash_bytes(DG_FIRST_HASH, text, strlen(text));
}

/* Backtracking only to the latest `*`, and from there only to the latest `**`, is enough, and
 * keeps the cost polynomial. */
bool dg_pattern_matches(const char *pattern, const char *path)
{
    const char *near_pattern = NULL, *near_path = NULL, *far_pattern = NULL, *far_path = NULL;
    bool whole_segments = false;
    for (const char *const start = pattern; *pattern || *path;) {
        if (pattern[0] == '*' && pattern[1] == '*') {
            whole_segments = (pattern == start || pattern[-1] == '.') && pattern[2] == '.';
            far_pattern = pattern += whole_segments ? 3 : 2;
            far_path = path;
            near_pattern = NULL;
        } else if (*pattern == '*') {
            near_pattern = ++pattern;
            near_path = path;
        } else if (*pattern == *path) {
            pattern++;
            path++;
        } else if (near_pattern && *near_path && *near_path != '.') {
            pattern = near_pattern;
            path = ++near_path;
        } else {
            if (!far_pattern)
                return false;
            far_path += whole_segments ? strcspn(far_path, ".") : 0;
            if (!*far_path)
                return false;
            pattern = far_pattern;
            path = ++far_path;
            near_pattern = NULL;
        }
    }
    return true;
}

char *dg_trimmed(dg_pool *pool, const char *text, size_t length)
{
    for (; length && strchr(DG_SPACE, *text); length--)
        text++;
    while (length && strchr(DG_SPACE, text[length - 1]))
        length--;
    return dg_copy_part(pool, text, length);
}

size_t dg_character_size(const char *text)
{
    const unsigned char lead = (unsigned char)*text;
    const size_t size = lead < 0xc2 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 1;
    for (size_t i = 1; i < size; i++)
        if (((unsigned char)text[i] & 0xc0) != 0x80)
            return 1;
    /* Overlong forms, surrogates, and what is past the last character. */
    const unsigned char next = (unsigned char)text[size > 1];
    const bool is_unused = (lead == 0xe0 && next < 0xa0) || (lead == 0xed && next >= 0xa0) ||
                           (lead == 0xf0 && next < 0x90) || (lead == 0xf4 && next >= 0x90);
    return is_unused ? 1 : size;
}

bool dg_is_utf_8(const char *text)
{
    while (*text && (!(*text & 0x80) || dg_character_size(text) > 1))
        text += dg_character_size(text);
    return !*text;
}

unsigned dg_character_code(const char *text)
{
    const size_t size = dg_character_size(text);
    unsigned code = (unsigned char)*text & (size > 1 ? 0x7fU >> size : 0xffU);
    for (size_t i = 1; i < size; i++)
        code = code << 6 | ((unsigned char)text[i] & 0x3f);
    return code;
}

char *dg_make_printable(char *text, const char *allowed)
{
    char *out = text;
    for (const char *c = text, *next; *c; c = next) {
        const unsigned code = dg_character_code(c);
        next = c + dg_character_size(c);
        const bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0);
        if (is_control ? !strchr(allowed, *c) : code > 0x7f && next == c + 1)
            *out++ = '?';
        else
            while (c < next)
                *out++ = *c++;
    }
    *out = '\0';
    return text;
}

dg_words dg_split(dg_pool *pool, const char *text, const char *separators)
{
    dg_words words = {0};
    while (*text) {
        const size_t length = strcspn(text, separators);
        const char *word = dg_trimmed(pool, text, length);
        if (*word)
            *DG_PUSH(pool, words) = word;
        text += length + (text[length] != '\0');
    }
    return words;
}

void dg_write(dg_writer *writer, const char *format, ...)
{
    const size_t room = writer->length < writer->capacity ? writer->capacity - writer->length : 0;
    va_list arguments;
    va_start(arguments, format);
    const dg_locale outer = dg_locale_enter();
    const int length =
        vsnprintf(room ? writer->text + writer->length : NULL, room, format, arguments);
    dg_locale_leave(outer);
    va_end(arguments);
    writer->length += length > 0 ? (size_t)length : 0;
}
