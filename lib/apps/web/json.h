/* Making JSON for the page. */
#ifndef DG_APPS_WEB_JSON_H
#define DG_APPS_WEB_JSON_H

#include "apps/common/text.h"

#define WEB_JSON_FLAGS (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(11))

/* With null for each that is not finite. */
json_t *web_numbers(const double *numbers, size_t count);

/* Evenly spaced samples, rounded to multiples of `step`, in a form that deflates well:
 * {base, step, digits}. page/data/unpack.ts reads it. */
json_t *web_pack(const double *samples, size_t count, size_t stride, double step);

/* These hand `json` to the pool, and take NULL for a want of memory. */
json_t *web_keep(cli_pool *pool, json_t *json);
char *web_dump(cli_pool *pool, json_t *json);

typedef struct web_bytes {
    const unsigned char *bytes;
    size_t size;
} web_bytes;

/* In zlib's format. */
web_bytes web_deflate(cli_pool *pool, const char *text);

#endif
