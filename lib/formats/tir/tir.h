/* A .tir file as sections and entries that know their lines. */
#ifndef DG_FORMATS_TIR_TIR_H
#define DG_FORMATS_TIR_TIR_H

#include "formats/file/files.h"
#include "formats/tir/data.h"

#define DG_TIR_LONGITUDINAL "LONGITUDINAL_COEFFICIENTS"
#define DG_TIR_LATERAL "LATERAL_COEFFICIENTS"
#define DG_TIR_ALIGNING "ALIGNING_COEFFICIENTS"

/* KEY = value, without quotes or comment. Sections and keys are in capitals. */
typedef struct dg_tir_entry {
    const char *section, *key, *value;
    dg_where where;
    bool has_comment;
} dg_tir_entry;

typedef struct dg_tir_section {
    const char *name;
    dg_where where;
} dg_tir_section;

typedef struct dg_tir {
    dg_pool *pool;
    dg_errors *errors, *notes;
    DG_LIST_OF(dg_tir_section) sections;
    DG_LIST_OF(dg_tir_entry) entries;
    dg_where end;                         /* the last line */
    bool ends_in_value;                   /* with no comment or line break after it */
    double metre, newton, radian, second; /* the file's units, in SI */
    dg_tir_data *tire;
} dg_tir;

/* Fills `tir->tire`, and keeps the entries for later messages. False, with errors that name the
 * line and the cause, if the text is no tyre's. What had to be assumed goes to `tir->notes`. */
bool dg_tir_read(dg_tir *tir, const char *text);
/* False, with an error at the key's line, unless `what` it gives is within `allowed`. */
bool dg_tir_check_between(const dg_tir *tir, const char *section, const char *key, const char *what,
                          double value, dg_interval allowed);

/* The stages of reading, a file each. The header has the version, side, mode and units. */
bool dg_tir_read_header(dg_tir *tir);
bool dg_tir_is_whole(const dg_tir *tir);
bool dg_tir_read_coefficients(const dg_tir *tir);
bool dg_tir_reads_section(const char *name);

/* syntax.c. Each line must make sense in a section that `is_read`. Reports all that is wrong. */
bool dg_tir_parse(dg_tir *tir, const char *text, bool (*is_read)(const char *section));
/* The first entry that has a value, or NULL. A NULL section stands for any. */
const dg_tir_entry *dg_tir_find(const dg_tir *tir, const char *section, const char *key);
const dg_tir_section *dg_tir_section_named(const dg_tir *tir, const char *name);
/* The entry's line; or else its section's; or else the last. */
dg_where dg_tir_where(const dg_tir *tir, const char *section, const char *key);
/* False, with an error, if its section gives the key another value too. */
bool dg_tir_is_consistent(const dg_tir *tir, const dg_tir_entry *entry);
bool dg_tir_number(const dg_tir *tir, const dg_tir_entry *entry, double *value);
const char *dg_tir_capitals(const dg_tir *tir, const char *text);

#endif
