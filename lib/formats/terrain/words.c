/* The text of a file, and the line and word that a message is about. Lines are counted only then.
 */
#include "formats/table/headings.h"
#include "formats/terrain/georeference.h"

#define MAX_QUOTED 40 /* bytes */

static bool is_ascii(const char *bytes, size_t size)
{
    uint64_t seen = 0, word;
    size_t i = 0;
    for (; i + sizeof word <= size; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        seen |= word;
    }
    for (; i < size; i++)
        seen |= (unsigned char)bytes[i];
    return !(seen & 0x8080808080808080);
}

const char *dg_terrain_text(const dg_terrain_reader *r)
{
    const dg_file *file = r->file;
    return is_ascii(file->bytes, file->size) && strlen(file->bytes) == file->size
               ? file->bytes
               : dg_file_text(r->reader, file);
}

int dg_line_at(const char *text, const char *at)
{
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return line;
}

static bool continues_character(char c)
{
    return ((unsigned char)c & 0xc0) == 0x80;
}

const char *dg_word_at(dg_pool *pool, const char *at)
{
    int length = 0;
    while (!dg_is_blank(at[length]) && !dg_ends_line(at[length]) &&
           (length < MAX_QUOTED || continues_character(at[length])))
        length++;
    return dg_format(pool, "%.*s", length, at);
}

bool dg_length_named(const char *name, double *metres)
{
    static const char *const survey_feet[] = {
        "ussurveyfoot", "ussurveyfeet", "ussurveyft", "surveyfoot", "surveyfeet", "usfoot",
        "usfeet",       "usft",         "footus",     "feetus",     "ftus",       NULL};
    char letters[MAX_QUOTED] = "";
    size_t count = 0;
    for (const char *c = name; *c && count + 1 < sizeof letters; c++)
        if (dg_is_letter(*c))
            letters[count++] = (char)(*c | ('a' - 'A'));
    if (dg_word_index(survey_feet, letters) < 0)
        return dg_loose_unit(name, strlen(name), (dg_unit){1, {[DG_LENGTH] = 1}}, metres);
    *metres = DG_SURVEY_FOOT;
    return true;
}
