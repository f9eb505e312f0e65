/* The numbers that are read from a .tir file: where each stands, its unit and its default. */
#include "formats/tir/coefficients.h"

#include <math.h>
#include <strings.h>

#include "base/number.h"

#define LARGEST 1e9 /* keeps every product in the formula finite */

typedef enum presence {
    EITHER,
    REQUIRED,
    ONLY_5_2,
    ONLY_6_1
} presence;

typedef enum quantity {
    PLAIN,
    LENGTH,
    FORCE,
    ANGLE
} quantity;

typedef struct term {
    const char *name;
    size_t offset;
    presence presence;
    double neutral;
} term;

typedef struct section {
    const char *name;
    quantity quantity;
    const term *terms; /* ending in one without a name */
} section;

/* clang-format off */
#define AT(member) offsetof(dg_tir_data, member)
#define TERM(member, presence) {#member, AT(member), presence, 0}
#define FACTOR(member, presence) {#member, AT(member), presence, 1}
#define ONE(member) (const term[]){TERM(member, REQUIRED), {0}}
#define PAIR(a, b) (const term[]){TERM(a, EITHER), TERM(b, EITHER), {0}}
/* clang-format on */

static const term SCALING[] = {
    FACTOR(lfzo, EITHER), FACTOR(lcx, EITHER),    FACTOR(lmux, EITHER),  FACTOR(lex, EITHER),
    FACTOR(lkx, EITHER),  FACTOR(lhx, EITHER),    FACTOR(lvx, EITHER),   FACTOR(lgax, ONLY_5_2),
    FACTOR(lxal, EITHER), FACTOR(lcy, EITHER),    FACTOR(lmuy, EITHER),  FACTOR(ley, EITHER),
    FACTOR(lky, EITHER),  FACTOR(lhy, EITHER),    FACTOR(lvy, EITHER),   FACTOR(lgay, ONLY_5_2),
    FACTOR(lkyc, EITHER), FACTOR(lyka, EITHER),   FACTOR(lvyka, EITHER), FACTOR(ltr, EITHER),
    FACTOR(lres, EITHER), FACTOR(lgaz, ONLY_5_2), FACTOR(lkzc, EITHER),  FACTOR(ls, EITHER),
    FACTOR(lkyg, EITHER), FACTOR(lip, EITHER),    TERM(lmuv, EITHER),    {0}};

static const term LONGITUDINAL[] = {
    TERM(pcx1, REQUIRED), TERM(pdx1, REQUIRED), TERM(pdx2, EITHER),
    TERM(pdx3, EITHER),   TERM(pex1, EITHER),   TERM(pex2, EITHER),
    TERM(pex3, EITHER),   TERM(pex4, EITHER),   TERM(pkx1, REQUIRED),
    TERM(pkx2, EITHER),   TERM(pkx3, EITHER),   TERM(phx1, EITHER),
    TERM(phx2, EITHER),   TERM(pvx1, EITHER),   TERM(pvx2, EITHER),
    TERM(ppx1, EITHER),   TERM(ppx2, EITHER),   TERM(ppx3, EITHER),
    TERM(ppx4, EITHER),   TERM(rbx1, EITHER),   TERM(rbx2, EITHER),
    TERM(rbx3, ONLY_6_1), TERM(rcx1, EITHER),   TERM(rex1, EITHER),
    TERM(rex2, EITHER),   TERM(rhx1, EITHER),   {0}};

static const term LATERAL[] = {TERM(pcy1, REQUIRED),
                               TERM(pdy1, REQUIRED),
                               TERM(pdy2, EITHER),
                               TERM(pdy3, EITHER),
                               TERM(pey1, EITHER),
                               TERM(pey2, EITHER),
                               TERM(pey3, EITHER),
                               TERM(pey4, EITHER),
                               TERM(pey5, ONLY_6_1),
                               TERM(pky1, REQUIRED),
                               TERM(pky2, REQUIRED),
                               TERM(pky3, EITHER),
                               {"pky4", AT(pky4), ONLY_6_1, 2},
                               TERM(pky5, ONLY_6_1),
                               TERM(pky6, ONLY_6_1),
                               TERM(pky7, ONLY_6_1),
                               TERM(phy1, EITHER),
                               TERM(phy2, EITHER),
                               TERM(phy3, ONLY_5_2),
                               TERM(pvy1, EITHER),
                               TERM(pvy2, EITHER),
                               TERM(pvy3, EITHER),
                               TERM(pvy4, EITHER),
                               TERM(ppy1, EITHER),
                               TERM(ppy2, EITHER),
                               TERM(ppy3, EITHER),
                               TERM(ppy4, EITHER),
                               TERM(ppy5, ONLY_6_1),
                               TERM(rby1, EITHER),
                               TERM(rby2, EITHER),
                               TERM(rby3, EITHER),
                               TERM(rby4, ONLY_6_1),
                               TERM(rcy1, EITHER),
                               TERM(rey1, EITHER),
                               TERM(rey2, EITHER),
                               TERM(rhy1, EITHER),
                               TERM(rhy2, EITHER),
                               TERM(rvy1, EITHER),
                               TERM(rvy2, EITHER),
                               TERM(rvy3, EITHER),
                               TERM(rvy4, EITHER),
                               TERM(rvy5, EITHER),
                               TERM(rvy6, EITHER),
                               {0}};

static const term ALIGNING[] = {TERM(qbz1, EITHER),
                                TERM(qbz2, EITHER),
                                TERM(qbz3, EITHER),
                                TERM(qbz4, EITHER),
                                TERM(qbz5, EITHER),
                                TERM(qbz6, EITHER),
                                TERM(qbz9, EITHER),
                                TERM(qbz10, EITHER),
                                TERM(qcz1, EITHER),
                                TERM(qdz1, EITHER),
                                TERM(qdz2, EITHER),
                                TERM(qdz3, EITHER),
                                TERM(qdz4, EITHER),
                                TERM(qdz6, EITHER),
                                TERM(qdz7, EITHER),
                                TERM(qdz8, EITHER),
                                TERM(qdz9, EITHER),
                                TERM(qdz10, ONLY_6_1),
                                TERM(qdz11, ONLY_6_1),
                                TERM(qez1, EITHER),
                                TERM(qez2, EITHER),
                                TERM(qez3, EITHER),
                                TERM(qez4, EITHER),
                                TERM(qez5, EITHER),
                                TERM(qhz1, EITHER),
                                TERM(qhz2, EITHER),
                                TERM(qhz3, EITHER),
                                TERM(qhz4, EITHER),
                                TERM(ppz1, EITHER),
                                TERM(ppz2, EITHER),
                                TERM(qpz1, EITHER),
                                TERM(qpz2, EITHER),
                                TERM(ssz1, EITHER),
                                TERM(ssz2, EITHER),
                                TERM(ssz3, EITHER),
                                TERM(ssz4, EITHER),
                                {0}};

static const section SECTIONS[] = {
    {"DIMENSION", LENGTH, ONE(unloaded_radius)},
    {"VERTICAL", FORCE, ONE(fnomin)},
    {"OPERATING_CONDITIONS", PLAIN, PAIR(inflpres, nompres)},
    {"TIRE_CONDITIONS", PLAIN, PAIR(ip, ip_nom)},
    {"LONG_SLIP_RANGE", PLAIN, PAIR(kpumin, kpumax)},
    {"SLIP_ANGLE_RANGE", ANGLE, PAIR(alpmin, alpmax)},
    {"INCLINATION_ANGLE_RANGE", ANGLE, PAIR(cammin, cammax)},
    {"VERTICAL_FORCE_RANGE", FORCE, PAIR(fzmin, fzmax)},
    {"SCALING_COEFFICIENTS", PLAIN, SCALING},
    {DG_TIR_LONGITUDINAL, PLAIN, LONGITUDINAL},
    {DG_TIR_LATERAL, PLAIN, LATERAL},
    {DG_TIR_ALIGNING, PLAIN, ALIGNING},
};

bool dg_tir_reads_section(const char *name)
{
    for (size_t i = 0; i < DG_COUNT(SECTIONS); i++)
        if (dg_same(SECTIONS[i].name, name))
            return true;
    return dg_same(name, "UNITS") || dg_same(name, "MODEL");
}

static bool report_missing(const dg_tir *tir, const section *s, const char *key)
{
    const dg_tir_section *heading = dg_tir_section_named(tir, s->name);
    if (!heading)
        return DG_FAIL(tir->errors, tir->end, "the file ends without [%s]; expected it, with %s",
                       s->name, key);
    return DG_FAIL(tir->errors, heading->where, "[%s] lacks %s; expected a number for it", s->name,
                   key);
}

/* A term under a misspelt or missing heading would otherwise be lost without a word. */
static const dg_tir_entry *find_stray(const dg_tir *tir, const section *s, const char *key)
{
    const dg_tir_entry *entry = dg_tir_find(tir, NULL, key);
    if (entry)
        dg_report(tir->notes, entry->where, "%s is read from [%.40s], though it belongs in [%s]",
                  key, entry->section, s->name);
    return entry;
}

static bool read_term(const dg_tir *tir, const section *s, const term *t)
{
    const double scales[] = {1, tir->metre, tir->newton, tir->radian};
    const char *key = dg_tir_capitals(tir, t->name);
    double *member = (double *)((char *)tir->tire + t->offset), value;
    *member = t->neutral;
    const dg_tir_entry *entry = dg_tir_find(tir, s->name, key);
    if (!entry && t->presence == REQUIRED)
        return report_missing(tir, s, key);
    if (!entry && !(entry = find_stray(tir, s, key)))
        return true;
    if (!dg_tir_number(tir, entry, &value))
        return false;
    if (t->presence != (tir->tire->is_6_1 ? ONLY_5_2 : ONLY_6_1))
        *member = value * scales[s->quantity];
    else if (value != t->neutral)
        dg_report(tir->notes, entry->where, "%s is ignored, as version %s has no such term", key,
                  tir->tire->is_6_1 ? "6.1" : "5.2");
    return fabs(*member) <= LARGEST || strstr(s->name, "_RANGE") ||
           DG_FAIL(tir->errors, entry->where, "%s is %g; expected a size below %g", key, value,
                   LARGEST);
}

static void note_blanks(const dg_tir *tir, const section *s)
{
    DG_EACH (const dg_tir_entry, entry, tir->entries) {
        if (*entry->value || !dg_same(entry->section, s->name))
            continue;
        for (const term *t = s->terms; t->name; t++)
            if (strcasecmp(t->name, entry->key) == 0)
                dg_report(tir->notes, entry->where, "%s has no value, and counts as left out",
                          entry->key);
    }
}

bool dg_tir_read_coefficients(const dg_tir *tir)
{
    bool read = true;
    for (const section *s = SECTIONS; s < SECTIONS + DG_COUNT(SECTIONS); s++) {
        for (const term *t = s->terms; t->name; t++)
            read &= read_term(tir, s, t);
        note_blanks(tir, s);
    }
    return read;
}
