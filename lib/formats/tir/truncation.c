/* Tells a file that was cut off from one that leaves terms out on purpose. The format has no end
 * mark, but a file that spells out a family of terms for one force does so for the others too. */
#include "formats/tir/tir.h"

/* A file that gives `witness`, and ends in `section`, should give `last` as well. */
typedef struct family {
    const char *section, *witness, *last;
} family;

static const family FAMILIES[] = {
    {DG_TIR_LONGITUDINAL, "PVY4", "PVX2"}, {DG_TIR_LONGITUDINAL, "RVY6", "RHX1"},
    {DG_TIR_LONGITUDINAL, "PPY5", "PPX4"}, {DG_TIR_LATERAL, "PVX2", "PVY4"},
    {DG_TIR_LATERAL, "RHX1", "RVY6"},      {DG_TIR_LATERAL, "PPX4", "PPY4"},
    {DG_TIR_ALIGNING, "PVY4", "QHZ4"},     {DG_TIR_ALIGNING, "RVY6", "SSZ4"},
    {DG_TIR_ALIGNING, "PPY5", "PPZ2"},
};

static bool gives(const dg_tir *tir, const char *key)
{
    DG_EACH (const dg_tir_entry, entry, tir->entries)
        if (dg_same(entry->key, key))
            return true;
    return false;
}

static bool last_section_is_whole(const dg_tir *tir)
{
    const char *section = tir->sections.items[tir->sections.count - 1].name;
    for (const family *f = FAMILIES; f < FAMILIES + DG_COUNT(FAMILIES); f++)
        if (dg_same(f->section, section) && gives(tir, f->witness) && !gives(tir, f->last))
            return DG_FAIL(tir->errors, tir->end,
                           "the file seems cut off part-way through [%s]; expected it to go on to "
                           "%s, even if that is 0",
                           section, f->last);
    return true;
}

static bool has_its_moment(const dg_tir *tir)
{
    return gives(tir, "QDZ1") || !gives(tir, "PVX2") || !gives(tir, "PVY4") ||
           DG_FAIL(tir->errors, tir->end,
                   "the file seems cut off before its aligning moment; expected [" DG_TIR_ALIGNING
                   "] with QDZ1, even if that is 0");
}

/* Digits may be missing from a last line that lacks the comment which the one before it has. */
static bool last_value_is_whole(const dg_tir *tir)
{
    if (!tir->ends_in_value || tir->entries.count < 2)
        return true;
    const dg_tir_entry *last = &tir->entries.items[tir->entries.count - 1];
    return !dg_tir_reads_section(last->section) || (*last->value && !last[-1].has_comment) ||
           DG_FAIL(tir->errors, tir->end,
                   "the file seems cut off in the value of %s; expected a line break after it",
                   last->key);
}

bool dg_tir_is_whole(const dg_tir *tir)
{
    return last_section_is_whole(tir) && has_its_moment(tir) && last_value_is_whole(tir);
}
