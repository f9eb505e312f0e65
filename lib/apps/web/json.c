#include "apps/web/json.h"

#include <math.h>
#include <stdlib.h>
#include <zlib.h>

/* A packed number is digits in base 32, the lowest first. Its last digit counts from '0', and the
 * others from 'P'. */
#define DIGIT_BITS 5
#define DIGIT_BASE (1 << DIGIT_BITS)
#define MAX_DIGITS 11
#define MAX_LEVEL 1e14 /* so that second differences stay exact in a double */
#define DEFLATE_LEVEL 4

json_t *web_numbers(const double *numbers, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, cli_json_number(numbers[i]));
    return list;
}

static char *put_digits(char *at, uint64_t code)
{
    for (; code >= DIGIT_BASE; code >>= DIGIT_BITS)
        *at++ = (char)('0' + DIGIT_BASE + code % DIGIT_BASE);
    *at++ = (char)('0' + code);
    return at;
}

/* Each sample is coded by how far it misses the line through the two before it: 1 for no miss, then
 * 2 for -1, 3 for +1 and so on. 0 is a sample without a value. */
json_t *web_pack(const double *samples, size_t count, size_t stride, double step)
{
    g_autofree char *digits = cli_allocated(g_try_malloc_n(count + 1, MAX_DIGITS));
    char *end = digits;
    double base = NAN;
    int64_t level = 0, slope = 0;
    for (size_t i = 0; i < count; i++) {
        const double sample = samples[i * stride];
        base = isfinite(base) ? base : rint(sample / step) * step;
        const double wanted = rint((sample - base) / step);
        if (!(fabs(wanted) < MAX_LEVEL)) {
            end = put_digits(end, 0);
            continue;
        }
        const int64_t miss = (int64_t)wanted - level - slope;
        end = put_digits(end, (uint64_t)(miss < 0 ? -2 * miss : 2 * miss + 1));
        slope += miss;
        level += slope;
    }
    return json_pack("{sf sf ss%}", "base", isfinite(base) ? base : 0, "step", step, "digits",
                     digits, (size_t)(end - digits));
}

json_t *web_keep(cli_pool *pool, json_t *json)
{
    return CLI_OWN(pool, cli_allocated(json), json_decref);
}

char *web_dump(cli_pool *pool, json_t *json)
{
    return cli_own(pool, cli_allocated(json_dumps(web_keep(pool, json), WEB_JSON_FLAGS)), free);
}

web_bytes web_deflate(cli_pool *pool, const char *text)
{
    const size_t length = strlen(text);
    uLongf size = compressBound(length);
    unsigned char *bytes = CLI_NEW(pool, unsigned char, size);
    if (compress2(bytes, &size, (const Bytef *)text, length, DEFLATE_LEVEL) != Z_OK)
        cli_out_of_memory();
    return (web_bytes){bytes, size};
}
