/* What a .tir file says of itself: its version, its side and its units. */
#include "formats/tir/tir.h"

#include "base/geometry.h"

#define POUND_FORCE 4.4482216152605
#define VERSIONS "FITTYP = 5, 6 or 21 (5.2), 61 or 62, or PROPERTY_FILE_FORMAT = 'PAC2002'"

typedef struct unit {
    const char *quantity;
    const char *names; /* each may also end in 's' */
    double scale;      /* to SI; 0 where nothing that is read depends on it */
} unit;

static const unit UNITS[] = {
    {"LENGTH", "meter metre m", 1},
    {"LENGTH", "mm millimeter millimetre", 1e-3},
    {"LENGTH", "cm centimeter centimetre", 1e-2},
    {"LENGTH", "km kilometer kilometre", 1e3},
    {"LENGTH", "inch inches in", 0.0254},
    {"LENGTH", "foot feet ft", 0.3048},
    {"LENGTH", "mile", 1609.344},
    {"FORCE", "newton N", 1},
    {"FORCE", "kN knewton kilonewton", 1e3},
    {"FORCE", "daN decanewton dekanewton", 10},
    {"FORCE", "millinewton", 1e-3},
    {"FORCE", "dyne", 1e-5},
    {"FORCE", "kg_force kilogram_force kgf", 9.80665},
    {"FORCE", "pound_force lbf pound", POUND_FORCE},
    {"FORCE", "kpound_force kip", 1e3 * POUND_FORCE},
    {"FORCE", "ounce_force", POUND_FORCE / 16},
    {"ANGLE", "radian rad", 1},
    {"ANGLE", "degree deg", DG_PI / 180},
    {"MASS",
     "kg kilogram gram g tonne megagram pound_mass lbm lb pound kpound_mass ounce_mass slug", 0},
    {"TIME", "second sec s", 1},
    {"TIME", "millisecond ms", 1e-3},
    {"TIME", "minute min", 60},
    {"TIME", "hour h", 3600},
};

/* In capitals, or "" where it is not given. False if it is given twice over. */
static bool read_word(const dg_tir *tir, const char *section, const char *key, const char **word)
{
    const dg_tir_entry *entry = dg_tir_find(tir, section, key);
    *word = entry ? dg_tir_capitals(tir, entry->value) : "";
    return !entry || dg_tir_is_consistent(tir, entry);
}

/* Beside these, FITTYP tells the version. 'MC' marks a motorcycle's tyre. */
static bool may_be_magic_formula(const char *format)
{
    static const char *const starts[] = {"PAC2002", "USER", "MF", "SWIFT", "TNO"};
    bool known = !*format;
    for (size_t i = 0; i < DG_COUNT(starts); i++)
        known |= dg_starts_with(format, starts[i]);
    return known && !strstr(format, "MC");
}

static bool read_fit_type(const dg_tir *tir, const dg_tir_entry *entry)
{
    double type;
    if (!dg_tir_number(tir, entry, &type))
        return false;
    if (type == 62)
        dg_report(tir->notes, entry->where,
                  "version 6.2 is read as 6.1, whose steady forces are the same");
    tir->tire->is_6_1 = type == 61 || type == 62;
    return tir->tire->is_6_1 || type == 5 || type == 6 || type == 21 ||
           DG_FAIL(tir->errors, entry->where, "FITTYP %g is not supported; expected " VERSIONS,
                   type);
}

static bool read_version(const dg_tir *tir)
{
    const char *format;
    const dg_where where = dg_tir_where(tir, "MODEL", "PROPERTY_FILE_FORMAT");
    if (!read_word(tir, "MODEL", "PROPERTY_FILE_FORMAT", &format))
        return false;
    if (!may_be_magic_formula(format))
        return DG_FAIL(tir->errors, where,
                       "the format '%.40s' is not supported; expected " VERSIONS, format);
    const dg_tir_entry *type = dg_tir_find(tir, "MODEL", "FITTYP");
    if (type)
        return read_fit_type(tir, type);
    return dg_same(format, "PAC2002") || dg_same(format, "MF_05") ||
           DG_FAIL(tir->errors, where,
                   "the file names no version; expected [MODEL] with " VERSIONS);
}

static bool read_side(const dg_tir *tir)
{
    static const char *const sides[] = {"LEFT", "RIGHT", "SYMMETRIC", "UNKNOWN", NULL};
    const char *side;
    if (!read_word(tir, "MODEL", "TYRESIDE", &side))
        return false;
    const dg_where where = dg_tir_where(tir, "MODEL", "TYRESIDE");
    tir->tire->measured_on_right = dg_same(side, "RIGHT");
    if (!*side || dg_word_index(sides, side) >= 0)
        return true;
    dg_hint hint = {.word = side};
    dg_hint_offer_all(&hint, sides);
    return DG_FAIL(tir->errors, where, "TYRESIDE cannot be '%.40s'%s", side, dg_hint_text(&hint));
}

/* The last digit of USE_MODE is 4 for combined slip. A minus sign asks for the tyre's mirror image,
 * which is then what stands on TYRESIDE. */
static bool read_mode(const dg_tir *tir)
{
    dg_tir_data *t = tir->tire;
    const dg_tir_entry *entry = dg_tir_find(tir, "MODEL", "USE_MODE");
    const char *ellipse;
    double mode = 4;
    if ((entry && !dg_tir_number(tir, entry, &mode)) ||
        !read_word(tir, "MODEL", "FE_METHOD", &ellipse))
        return false;
    t->on_ellipse[0] = t->on_ellipse[1] = dg_same(ellipse, "YES");
    t->mirrored = mode < 0;
    t->measured_on_right = t->measured_on_right != t->mirrored;
    if (entry && fmod(fabs(mode), 10) != 4)
        dg_report(
            tir->notes, entry->where,
            "of USE_MODE %g only the sign counts; forces are for combined slip, without turn slip",
            mode);
    return true;
}

static bool read_unit(const dg_tir *tir, const char *quantity, double *scale)
{
    const dg_tir_entry *entry = dg_tir_find(tir, "UNITS", quantity);
    *scale = 1;
    if (!entry)
        return true;
    const char *word = entry->value;
    const size_t last = strlen(word) - 1;
    const char *singular =
        last > 2 && strchr("sS", word[last]) ? dg_copy_part(tir->pool, word, last) : word;
    dg_hint hint = {.word = word};
    for (const unit *u = UNITS; u < UNITS + DG_COUNT(UNITS); u++) {
        if (!dg_same(u->quantity, quantity))
            continue;
        if (dg_is_among(word, u->names) || dg_is_among(singular, u->names)) {
            *scale = u->scale;
            return dg_tir_is_consistent(tir, entry);
        }
        dg_hint_offer(&hint, *dg_split(tir->pool, u->names, " ").items);
    }
    return DG_FAIL(tir->errors, entry->where, "'%.40s' is not a unit of %s%s", entry->value,
                   quantity, dg_hint_text(&hint));
}

/* Pressures enter only as a ratio, so their unit does not matter. */
static bool read_units(dg_tir *tir)
{
    double unused;
    bool known = read_unit(tir, "LENGTH", &tir->metre);
    known &= read_unit(tir, "FORCE", &tir->newton);
    known &= read_unit(tir, "ANGLE", &tir->radian);
    known &= read_unit(tir, "MASS", &unused);
    known &= read_unit(tir, "TIME", &tir->second);
    if (!dg_tir_find(tir, "UNITS", "LENGTH") || !dg_tir_find(tir, "UNITS", "FORCE"))
        dg_report(tir->notes, dg_tir_where(tir, "UNITS", "LENGTH"),
                  "units that [UNITS] does not give are taken to be SI");
    if (tir->radian != 1)
        dg_report(tir->notes, dg_tir_where(tir, "UNITS", "ANGLE"),
                  "degrees apply to the ranges; the coefficients are taken to be for radians");
    return known;
}

bool dg_tir_read_header(dg_tir *tir)
{
    if (!read_version(tir))
        return false;
    const bool has_side = read_side(tir) && read_mode(tir);
    return read_units(tir) && has_side;
}
