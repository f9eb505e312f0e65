/* A .tir file as sections and entries that know their lines. */
#ifndef DG_FORMATS_TIR_SYNTAX_H
#define DG_FORMATS_TIR_SYNTAX_H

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

/* Each line must make sense in a section that `is_read`. Reports all that is wrong. */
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
