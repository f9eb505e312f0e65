/* The numbers that are read from a .tir file: where each stands, its unit and its default. */
#include "formats/tir/tir.h"

#include <math.h>

#define LARGEST 1e9 /* keeps every product in the formula finite */

#define REQUIRED "UNLOADED_RADIUS FNOMIN PCX1 PDX1 PKX1 PCY1 PDY1 PKY1 PKY2"
#define ONLY_5_2 "LGAX LGAY LGAZ PHY3"
#define ONLY_6_1 "RBX3 PEY5 PKY4 PKY5 PKY6 PKY7 PPY5 RBY4 QDZ10 QDZ11"

typedef enum quantity {
    PLAIN,
    LENGTH,
    FORCE,
    ANGLE
} quantity;

typedef struct section {
    const char *name;
    quantity quantity;
    size_t offset;       /* of its first member */
    const char *members; /* one after another in dg_tir_data */
} section;

#define MEMBERS(first, ...) offsetof(dg_tir_data, first), #first " " #__VA_ARGS__
#define TERMS(list) MEMBERS(list)

static const section SECTIONS[] = {
    {"DIMENSION", LENGTH, MEMBERS(unloaded_radius, )},
    {"VERTICAL", FORCE, MEMBERS(fnomin, )},
    {"OPERATING_CONDITIONS", PLAIN, MEMBERS(inflpres, nompres)},
    {"TIRE_CONDITIONS", PLAIN, MEMBERS(ip, ip_nom)},
    {"LONG_SLIP_RANGE", PLAIN, MEMBERS(kpumin, kpumax)},
    {"SLIP_ANGLE_RANGE", ANGLE, MEMBERS(alpmin, alpmax)},
    {"INCLINATION_ANGLE_RANGE", ANGLE, MEMBERS(cammin, cammax)},
    {"VERTICAL_FORCE_RANGE", FORCE, MEMBERS(fzmin, fzmax)},
    {"SCALING_COEFFICIENTS", PLAIN, TERMS(DG_TIR_SCALING_TERMS)},
    {DG_TIR_LONGITUDINAL, PLAIN, TERMS(DG_TIR_LONGITUDINAL_TERMS)},
    {DG_TIR_LATERAL, PLAIN, TERMS(DG_TIR_LATERAL_TERMS)},
    {DG_TIR_ALIGNING, PLAIN, TERMS(DG_TIR_ALIGNING_TERMS)},
};

/* The value at which a term has no effect. Those that begin with L are factors, but for LMUV. */
static double neutral_value(const char *key)
{
    return dg_same(key, "PKY4") ? 2 : *key == 'L' && !dg_same(key, "LMUV");
}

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

static bool read_term(const dg_tir *tir, const section *s, const char *key, double *member)
{
    const double scales[] = {1, tir->metre, tir->newton, tir->radian};
    double value;
    *member = neutral_value(key);
    const dg_tir_entry *entry = dg_tir_find(tir, s->name, key);
    if (!entry && dg_is_among(key, REQUIRED))
        return report_missing(tir, s, key);
    /* A term under a misspelt or missing heading would otherwise be lost without a word. */
    if (!entry && (entry = dg_tir_find(tir, NULL, key)))
        dg_report(tir->notes, entry->where, "%s is read from [%.40s], though it belongs in [%s]",
                  key, entry->section, s->name);
    if (!entry)
        return true;
    if (!dg_tir_number(tir, entry, &value))
        return false;
    if (!dg_is_among(key, tir->tire->is_6_1 ? ONLY_5_2 : ONLY_6_1))
        *member = value * scales[s->quantity];
    else if (value != *member)
        dg_report(tir->notes, entry->where, "%s is ignored, as version %s has no such term", key,
                  tir->tire->is_6_1 ? "6.1" : "5.2");
    return fabs(*member) <= LARGEST || strstr(s->name, "_RANGE") ||
           DG_FAIL(tir->errors, entry->where, "%s is %g; expected a size below %g", key, value,
                   LARGEST);
}

bool dg_tir_read_coefficients(const dg_tir *tir)
{
    bool read = true;
    for (const section *s = SECTIONS; s < SECTIONS + DG_COUNT(SECTIONS); s++) {
        const dg_words keys = dg_split(tir->pool, dg_tir_capitals(tir, s->members), ", ");
        double *member = (double *)((char *)tir->tire + s->offset);
        DG_EACH (const char *, key, keys)
            read &= read_term(tir, s, *key, member++);
        DG_EACH (const dg_tir_entry, entry, tir->entries)
            if (!*entry->value && dg_same(entry->section, s->name) &&
                dg_is_among(entry->key, s->members))
                dg_report(tir->notes, entry->where, "%s has no value, and counts as left out",
                          entry->key);
    }
    return read;
}
