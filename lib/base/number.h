/* Numbers as text, the same in every locale. */
#ifndef DG_BASE_NUMBER_H
#define DG_BASE_NUMBER_H

#include <locale.h>
#include <stdbool.h>

typedef locale_t dg_locale;

/* Switches this thread to the C locale, and returns what to switch back to. */
dg_locale dg_locale_enter(void);
void dg_locale_leave(dg_locale outer);

static inline bool dg_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Reads a finite decimal number from the start of `text`. Returns its end, or NULL. */
const char *dg_scan_number(const char *text, double *value);
/* The same, where nothing else may follow. */
bool dg_parse_number(const char *text, double *value);

typedef struct dg_digits {
    char text[32];
} dg_digits;

/* The shortest of 15, 16 and 17 digits that reads back exactly. */
dg_digits dg_exact(double value);

#endif
