/* Knowing the dimension that is wanted settles what is loose in a spelling: "km_h" is a quotient
 * and "lb_ft" a product, of a force. */
#include "formats/table/headings.h"

#include <strings.h>

#define MAX_WORDS 4 /* in a unit */
#define MAX_WORD 24
#define MAX_HEADING 64
#define MAX_GLUED 5
#define MAX_READINGS 3
#define SEPARATORS " \t\r\n_,.:*/-"
#define JOINTS SEPARATORS "()"

/* Each line is a unit, and then the words for it that are not its symbol. */
static const char *const SPELLINGS[] = {
    "s sec secs second seconds sek sekunde sekunden",
    "ms msec millis millisecond milliseconds",
    "µs us usec micros microsecond microseconds",
    "ns nsec nanos nanosecond nanoseconds",
    "min mins minute minutes minuten",
    "h hr hrs hour hours std stunde stunden",
    "m meter meters metre metres",
    "mm millimeter millimeters millimetre millimetres",
    "cm centimeter centimeters centimetre centimetres",
    "km kilometer kilometers kilometre kilometres",
    "in inch inches",
    "ft foot feet",
    "yd yard yards",
    "mi mile miles",
    "L liter liters litre litres",
    "cm^3 cc ccm",
    "kg kgs",
    "t tonne tonnes",
    "lb lbs lbm pound pounds",
    "slug slugs",
    "lbf lb lbs pound pounds",
    "ozf oz",
    "kgf kg kp",
    "N newton newtons",
    "gn g",
    "lb-ft lbft ftlb lbfft ftlbf ftlbs",
    "lbf*in lbin inlb lbfin inlbf inlbs",
    "kgf*m kgm kgfm kpm mkg",
    "daN*m danm",
    "N*mm nmm",
    "N*cm ncm",
    "ozf*in ozin inoz",
    "N*m*s nms",
    "deg degree degrees grad",
    "rad radian radians",
    "rev r u tr revs",
    "rev/s rps",
    "rad/s radps rads",
    "deg/s degps dps",
    "% percent pct",
    "km/h kmph kmhr kmt kmu stundenkilometer",
    "m/s ms",
    "mm/s mmps",
    "cm/s cmps",
    "km/s kmps",
    "ft/s fps ftps",
    "ft/min fpm",
    "knot knots kn kt kts",
    "hp bhp",
    "PS cv ch",
    "Ω ohm ohms",
    "mΩ mohm",
    "A*h ah",
};

/* Likewise, where the power is that of the second alone. */
static const char *const ACCELERATIONS[] = {"m/s^2 mps2 mpss ms2", "ft/s^2 fps2 ftps2",
                                            "rad/s^2 radps2 rads2", "deg/s^2 degps2 dps2"};

/* One factor of a unit, and the things that it could be. */
typedef struct word {
    dg_unit readings[MAX_READINGS];
    int count, power;
    bool divides, may_divide;
} word;

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

bool dg_spells_unit(const char *name)
{
    bool found = false;
    for (size_t i = 0; i < DG_COUNT(SPELLINGS) && strlen(name) > 2; i++)
        found |= dg_is_among(name, strchr(SPELLINGS[i], ' '));
    return found;
}

static void look_up(const char *name, word *w)
{
    w->count = dg_unit_in_any_case(name, &w->readings[0]);
    for (size_t i = 0; i < DG_COUNT(SPELLINGS) && w->count < MAX_READINGS; i++) {
        char unit[MAX_WORD] = "";
        if (dg_is_among(name, strchr(SPELLINGS[i], ' ')))
            w->count += dg_unit_parse(memcpy(unit, SPELLINGS[i], strcspn(SPELLINGS[i], " ")),
                                      &w->readings[w->count], NULL);
    }
}

/* A name and any power: "m2", "s^-1", "min-1". Returns its end, or NULL if it is no unit. */
static const char *read_word(const char *text, const char *end, word *w)
{
    size_t length = *text == '1' || *text == '%' ? 1 : dg_starts_with(text, "°") ? strlen("°") : 0;
    while (text + length < end && dg_is_letter(*text) && dg_is_letter(text[length]))
        length++;
    char name[MAX_WORD] = "";
    if (!length || length >= sizeof name)
        return NULL;
    look_up(memcpy(name, text, length), w);
    text += length;
    const bool negative = text + 1 < end && *text == '-' && text[1] >= '1' && text[1] <= '3';
    w->power = negative ? '0' - text[1] : text < end ? dg_unit_power(&text) : 1;
    text += negative ? 2 : 0;
    return w->count && w->power && text <= end ? text : NULL;
}

/* Turns a minute are written 1/min. Per second, they could as well be radians. */
static bool fits(dg_unit unit, dg_unit wanted, double *scale)
{
    dg_unit per_minute, rpm;
    dg_unit_parse("1/min", &per_minute, NULL);
    dg_unit_parse("rpm", &rpm, NULL);
    if (dg_same_dimension(wanted, rpm) && dg_same_dimension(unit, per_minute) &&
        unit.scale == per_minute.scale)
        unit = rpm;
    if (dg_same_dimension(unit, wanted))
        *scale = unit.scale / wanted.scale;
    return dg_same_dimension(unit, wanted);
}

static bool combine(const word *words, const word *end, dg_unit product, dg_unit wanted,
                    double *scale)
{
    if (words == end)
        return fits(product, wanted, scale);
    for (int sign = words->divides ? -1 : 1; sign >= (words->may_divide ? -1 : 1); sign -= 2)
        for (int i = 0; i < words->count; i++) {
            dg_unit next = product;
            if (dg_unit_multiply(&next, words->readings[i], sign * words->power) &&
                combine(words + 1, end, next, wanted, scale))
                return true;
        }
    return false;
}

/* Passes what stands between two words, and notes what that says of the second. */
static const char *read_joint(const char *text, const char *end, word *w)
{
    for (;;) {
        const bool per =
            end - text > 3 && strncasecmp(text, "per", 3) == 0 && !dg_is_letter(text[3]);
        const size_t length = per                         ? 3
                              : dg_starts_with(text, "·") ? strlen("·")
                                                          : strchr(JOINTS, *text) != NULL;
        if (text >= end || !length)
            return text;
        w->divides |= per || *text == '/';
        w->may_divide |= w->divides || strchr("_ .", *text);
        text += length;
    }
}

static bool spells_acceleration(const char *text, dg_unit *unit)
{
    char symbol[MAX_WORD] = "";
    for (size_t i = 0; i < DG_COUNT(ACCELERATIONS); i++)
        if (dg_is_among(text, strchr(ACCELERATIONS[i], ' ')))
            memcpy(symbol, ACCELERATIONS[i], strcspn(ACCELERATIONS[i], " "));
    return *symbol && dg_unit_parse(symbol, unit, NULL);
}

bool dg_loose_unit(const char *text, size_t length, dg_unit wanted, double *scale)
{
    char exact[MAX_WORDS * MAX_WORD] = "";
    dg_unit unit;
    if (!length || length >= sizeof exact)
        return false;
    if (dg_unit_parse(memcpy(exact, text, length), &unit, NULL) && fits(unit, wanted, scale))
        return true;
    if (spells_acceleration(exact, &unit) && fits(unit, wanted, scale))
        return true;
    word words[MAX_WORDS + 1] = {0};
    const char *const end = exact + length;
    size_t count = 0;
    text = dg_skip_space(exact);
    if (*text == '/' || strncasecmp(text, "per ", 4) == 0)
        text = read_joint(text, end, &words[0]);
    for (; text < end && count < MAX_WORDS; count++) {
        if (!(text = read_word(text, end, &words[count])))
            return false;
        /* In "lb/hp-h", the hours divide too. */
        words[count + 1].may_divide = words[count].divides;
        text = read_joint(text, end, &words[count + 1]);
    }
    /* Too many names, such as "x_in_m", would pass for a ratio. */
    const bool is_ratio = count > 1 && dg_same_dimension(wanted, (dg_unit){0});
    return text >= end && count && !is_ratio &&
           combine(words, words + count, (dg_unit){.scale = 1}, wanted, scale);
}

dg_verdict dg_other_unit(const char *text, size_t length)
{
    char name[MAX_WORD] = "";
    dg_unit unit;
    memcpy(name, text, length < MAX_WORD ? length : MAX_WORD - 1);
    return dg_unit_parse(name, &unit, NULL) || dg_unit_in_any_case(name, &unit) ? DG_MISFITS
                                                                                : DG_UNKNOWN;
}

static const char *closing_bracket(const char *open)
{
    for (int depth = 0; *open; open++) {
        depth += (strchr("([{<", *open) != NULL) - (strchr(")]}>", *open) != NULL);
        if (depth == 0)
            break;
    }
    return open;
}

static dg_verdict read_brackets(const char *heading, dg_unit wanted, double *scale)
{
    dg_verdict verdict = DG_SILENT;
    for (const char *open; (open = strpbrk(heading, "([{<"));) {
        heading = closing_bracket(open++);
        const size_t length = (size_t)(heading - open);
        if (strspn(open, " -") >= length)
            continue;
        if (dg_loose_unit(open, length, wanted, scale))
            return DG_FITS;
        verdict = dg_other_unit(open, length);
    }
    return verdict;
}

/* The "h" of "v_km_h" is no time. */
static bool follows_numerator(const char *heading, const char *start)
{
    static const char *const numerators[] = {"m",   "mm",  "km",  "mi", "ft",
                                             "rad", "deg", "rev", "per"};
    for (size_t i = 0; i < DG_COUNT(numerators); i++) {
        const ptrdiff_t length = (ptrdiff_t)strlen(numerators[i]),
                        at = start - heading - 1 - length;
        /* At the start, "km/h" is a speed, but "m/kg" is a mass in kilograms. */
        if ((at > 0 ? strchr(SEPARATORS, heading[at - 1])
             : at   ? NULL
                    : strchr("shmSHM", *start)) &&
            strncasecmp(heading + at, numerators[i], (size_t)length) == 0)
            return true;
    }
    return false;
}

/* Letters that a name and a commoner unit make by chance: "cycMps", "crankRpm", "durationsec". */
static bool may_be_chance(const char *start, size_t length)
{
    char ending[MAX_GLUED + 1] = "";
    memcpy(ending, start, length);
    return !(is_lower(start[-1]) && !is_lower(*start)) &&
           dg_is_among(ending, "cmps mmps kmps ftps krpm nsec ncm mnm mrad rads dps");
}

/* The longest ending that fits: whole words, or letters that run on, as in "cycMps" or "TimeMs". */
static bool read_ending(const char *heading, size_t length, dg_unit wanted, double *scale)
{
    for (size_t rest = length < MAX_WORD ? length : MAX_WORD; rest > 0; rest--) {
        const char *start = heading + length - rest;
        const bool is_word = start == heading || strchr(SEPARATORS, start[-1]);
        const bool is_glued =
            !is_word && dg_is_letter(start[-1]) && rest >= 2 && rest <= MAX_GLUED &&
            dg_is_letter(start[0]) && dg_is_letter(start[1]) &&
            (rest > 2 ? dg_is_letter(start[2])
                      : is_lower(start[-1]) && !(is_lower(start[0]) && is_lower(start[1])));
        if ((is_word ? !follows_numerator(heading, start)
                     : is_glued && !may_be_chance(start, rest)) &&
            dg_loose_unit(start, rest, wanted, scale))
            return true;
    }
    return false;
}

/* As in "SpeedKmPerHour". A shorter ending may be anything. */
static bool read_capitals(const char *heading, size_t length, dg_unit wanted, double *scale)
{
    char parted[2 * MAX_HEADING + 1] = "", *end = parted;
    for (size_t i = 0; i < length && length <= MAX_HEADING; i++) {
        if (i && is_lower(heading[i - 1]) && dg_is_letter(heading[i]) && !is_lower(heading[i]))
            *end++ = '_';
        *end++ = heading[i];
    }
    for (const char *at = parted; (at = strchr(at, '_')) && end - ++at >= MAX_GLUED;)
        if (!follows_numerator(parted, at) && dg_loose_unit(at, (size_t)(end - at), wanted, scale))
            return true;
    return false;
}

/* As in "speed_kmh_target". There, single letters, "in", "ft" and "min" may be anything. */
static bool read_middle(const char *heading, size_t length, dg_unit wanted, double *scale)
{
    for (size_t end = length < MAX_HEADING ? length : MAX_HEADING; end-- > 0;) {
        if (!strchr(" _.", heading[end]))
            continue;
        for (size_t start = end > MAX_WORD - 1 ? end - MAX_WORD + 1 : 0; start + 1 < end; start++) {
            char part[MAX_WORD] = "";
            memcpy(part, heading + start, end - start);
            if ((!start || strchr(" _.", heading[start - 1])) &&
                !dg_is_among(part, "in ft min us rev std second") &&
                dg_loose_unit(heading + start, end - start, wanted, scale))
                return true;
        }
    }
    return false;
}

/* "power_kW" and "speed km/stunde" do. A single letter, "in" and "min" may be anything. */
static bool ends_in_a_unit(const char *heading, size_t length)
{
    const char *last = heading + length;
    while (last > heading && !strchr(" _,", last[-1]))
        last--;
    const size_t rest = (size_t)(heading + length - last), symbol = strcspn(last, "/");
    char name[MAX_WORD] = "";
    dg_unit unit;
    if (rest < 2 || rest >= sizeof name)
        return false;
    if (symbol < rest && (unsigned char)*last >= 0x80) /* a quotient in another script */
        return true;
    memcpy(name, last, symbol < rest ? symbol : rest);
    return *name && !dg_same(name, "in") && !dg_same(name, "min") &&
           dg_unit_parse(name, &unit, NULL);
}

/* "RPM x1000" may count thousands, and "speed_x10" tenths. */
static bool has_factor(const char *heading)
{
    for (const char *at = heading; (at = strstr(at + 1, "10"));) {
        const char *sign = at - 1 - (at - heading > 1 && at[-1] == ' ');
        if (sign > heading && strchr("xX*", *sign) && strchr(" _", sign[-1]))
            return true;
    }
    return false;
}

dg_verdict dg_heading_unit(const char *heading, dg_unit wanted, double *scale)
{
    const dg_verdict bracketed = read_brackets(heading, wanted, scale);
    size_t length = strcspn(heading, "([{<");
    while (length && strchr(SEPARATORS, heading[length - 1]))
        length--;
    if (bracketed != DG_SILENT)
        return bracketed;
    if (length && has_factor(heading))
        return DG_UNKNOWN;
    if (read_capitals(heading, length, wanted, scale) ||
        read_ending(heading, length, wanted, scale))
        return DG_FITS;
    const bool has_dimension = !dg_same_dimension(wanted, (dg_unit){0});
    if (has_dimension && ends_in_a_unit(heading, length))
        return DG_MISFITS;
    return read_middle(heading, length, wanted, scale) ? DG_FITS : DG_SILENT;
}
