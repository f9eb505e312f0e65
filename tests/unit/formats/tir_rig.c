#include "tir_rig.h"

#include "sdk/tire_file.h"
#include "vehicle/vehicle.h"

/* The sections, each with the changes that make the plain tyre. */
static const char *const PLAIN[][2] = {
    {"UNITS", "LENGTH='meter' FORCE='newton' ANGLE='radians' MASS='kg' TIME='second'"},
    {"MODEL", "FITTYP=61 PROPERTY_FILE_FORMAT='USER' TYRESIDE='LEFT' USE_MODE=4"},
    {"DIMENSION", "UNLOADED_RADIUS=0.3"},
    {"VERTICAL", "FNOMIN=4000"},
    {"OPERATING_CONDITIONS", "INFLPRES=2e5 NOMPRES=2e5"},
    {"LONGITUDINAL_COEFFICIENTS", "PCX1=1.6 PDX1=1.2 PKX1=20"},
    {"LATERAL_COEFFICIENTS", "PCY1=1.4 PDY1=1 PKY1=-20 PKY2=2"},
    {"ALIGNING_COEFFICIENTS", "QBZ1=10 QCZ1=1.2 QDZ1=0.1"},
    {"SCALING_COEFFICIENTS", "LFZO=1"},
    {"LONG_SLIP_RANGE", "KPUMIN=-1 KPUMAX=1"},
    {"SLIP_ANGLE_RANGE", "ALPMIN=-0.8 ALPMAX=0.8"},
    {"INCLINATION_ANGLE_RANGE", "CAMMIN=-0.2 CAMMAX=0.2"},
    {"VERTICAL_FORCE_RANGE", "FZMIN=200 FZMAX=9000"},
};

static dg_tire *tire;

static bool same_key(const char *a, const char *b)
{
    return strncmp(a, b, strcspn(a, "=") + 1) == 0;
}

static bool is_plain(const char *change)
{
    for (size_t i = 0; i < DG_COUNT(PLAIN); i++) {
        const dg_words lines = dg_split(test_pool(), PLAIN[i][1], " ");
        DG_EACH (const char *, line, lines)
            if (same_key(*line, change))
                return true;
    }
    return false;
}

/* A coefficient's name tells its section: L..., or else ..X., ..Y. or ..Z. */
static const char *section_of(const char *change)
{
    return *change == 'L'     ? "SCALING_COEFFICIENTS"
           : change[2] == 'X' ? "LONGITUDINAL_COEFFICIENTS"
           : change[2] == 'Y' ? "LATERAL_COEFFICIENTS"
                              : "ALIGNING_COEFFICIENTS";
}

static const char *last_word_on(const char *line, dg_words changes)
{
    DG_EACH (const char *, change, changes)
        if (same_key(line, *change))
            line = *change;
    return dg_same(strchr(line, '='), "=-") ? "" : line;
}

const char *tir_text(const char *changes)
{
    const dg_words words = dg_split(test_pool(), changes, " ");
    const char *all = "";
    for (size_t i = 0; i < DG_COUNT(PLAIN); i++) {
        dg_words lines = dg_split(test_pool(), PLAIN[i][1], " ");
        DG_EACH (const char *, change, words)
            if (!is_plain(*change) && dg_same(section_of(*change), PLAIN[i][0]))
                *DG_PUSH(test_pool(), lines) = *change;
        all = text("%s[%s]\n", all, PLAIN[i][0]);
        DG_EACH (const char *, line, lines)
            all = text("%s%s\n", all, last_word_on(*line, words));
    }
    return all;
}

static void destroy_tire(void *object)
{
    dg_tire_destroy(object);
}

dg_status try_tir(const char *content)
{
    add_file("t.tir", content);
    const dg_status status = dg_tire_load(rig.context, "t.tir", &tire, rig.errors);
    *dg_pool_adopt(test_pool(), destroy_tire) = tire;
    return status;
}

const dg_tire *load_tir(const char *changes)
{
    assert_ok(try_tir(tir_text(changes)));
    return tire;
}

tir_forces forces_at(double load, double kappa, double alpha, double gamma)
{
    double forces[3];
    if (dg_tire_forces(tire, load, kappa, alpha, gamma, forces, rig.errors) != DG_OK)
        ck_abort_msg("%s", dg_errors_text(rig.errors));
    return (tir_forces){forces[0], forces[1], forces[2]};
}

const dg_tire_fit *tir_formula(void)
{
    dg_reader reader = {
        .pool = test_pool(), .errors = rig.errors, .sources = dg_sources_of(rig.context)};
    dg_file file;
    ck_assert(dg_file_load(&reader, "t.tir", DG_NOWHERE, &file));
    const dg_tire_fit *formula = dg_read_tire_file(&reader, &file, NULL);
    ck_assert_ptr_nonnull(formula);
    return formula;
}

const char *tir_notes(void)
{
    const char *all = "";
    const dg_error *note;
    for (size_t i = 0; (note = dg_tire_note(tire, i)); i++)
        all = text("%s%s\n", all, note->message);
    return all;
}

const char *shipped_tir(void)
{
    dg_reader reader = {
        .pool = test_pool(), .errors = rig.errors, .sources = dg_sources_of(rig.context)};
    dg_file file;
    ck_assert(dg_file_load(&reader, "sedan_205_55r16.tir", DG_NOWHERE, &file));
    return file.bytes;
}
