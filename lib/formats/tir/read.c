/* Reads a .tir file, checks that it describes a tyre, and works out its conventions. */
#include "base/geometry.h"
#include "formats/tir/tir.h"
#include "physics/tire/formula.h"

#define MAX_SIZE (1 << 20)

const size_t dg_magic_formula_size = sizeof(dg_magic_formula);

/* The keys that matter most to the force in one direction. */
typedef struct direction {
    const char *name, *section;
    const char *shape, *peak, *stiffness, *weight_slope, *weight_shape;
} direction;

static const direction DIRECTIONS[2] = {
    {"longitudinal", DG_TIR_LONGITUDINAL, "PCX1", "PDX1", "PKX1", "RBX1", "RCX1"},
    {"lateral", DG_TIR_LATERAL, "PCY1", "PDY1", "PKY1", "RBY1", "RCY1"},
};

static bool check_between(const dg_tir *tir, const char *section, const char *key, const char *what,
                          double value, dg_interval allowed)
{
    return (value >= allowed.low && value <= allowed.high) ||
           DG_FAIL(tir->errors, dg_tir_where(tir, section, key),
                   "%s gives %s of %g; expected %g to %g", key, what, value, allowed.low,
                   allowed.high);
}

static bool settle_size(const dg_tir *tir)
{
    dg_magic_formula *t = tir->tire;
    t->nominal_load = t->fnomin * t->lfzo;
    bool sound = check_between(tir, "DIMENSION", "UNLOADED_RADIUS", "a radius, in m,",
                               t->unloaded_radius, (dg_interval){0.005, 10});
    sound &= check_between(tir, "VERTICAL", "FNOMIN", "a nominal load, in N,", t->fnomin,
                           (dg_interval){0.1, 1e8});
    sound &= check_between(tir, NULL, "LFZO", "a scale for the nominal load", t->lfzo,
                           (dg_interval){1e-3, 1e3});
    return sound;
}

/* PAC2002 has names of its own for the pressures, and for three terms. */
static bool settle_pressure(const dg_tir *tir)
{
    dg_magic_formula *t = tir->tire;
    t->ppz1 = t->qpz1 != 0 ? t->qpz1 : t->ppz1;
    t->ppz2 = t->qpz2 != 0 ? t->qpz2 : t->ppz2;
    t->lkyc *= t->lkyg;
    const bool by_ip = t->ip_nom != 0 || (t->ip != 0 && t->nompres == 0);
    const char *key = by_ip ? "IP" : "INFLPRES", *nominal_key = by_ip ? "IP_NOM" : "NOMPRES";
    const double given = by_ip ? t->ip : t->inflpres, nominal = by_ip ? t->ip_nom : t->nompres;
    if (nominal == 0 && given != 0)
        dg_report(tir->notes, dg_tir_where(tir, NULL, key),
                  "%s is ignored, as there is no %s to compare it with", key, nominal_key);
    if (nominal == 0)
        return true;
    t->dpi = (given != 0 ? given : nominal) / (nominal * t->lip) - 1;
    return check_between(tir, NULL, key, dg_format(tir->pool, "a ratio to %s", nominal_key),
                         1 + t->dpi, (dg_interval){0.1, 10});
}

/* LMUV is for sliding speeds in units of LONGVL, the speed at which the tyre was measured. */
static bool settle_speed(const dg_tir *tir)
{
    dg_magic_formula *t = tir->tire;
    const dg_tir_entry *entry = dg_tir_find(tir, "MODEL", "LONGVL");
    t->longvl = 1;
    if (t->lmuv == 0)
        return true;
    if (entry && !dg_tir_number(tir, entry, &t->longvl))
        return false;
    t->longvl = entry ? t->longvl * tir->metre / tir->second : sqrt(9.81 * t->unloaded_radius);
    if (!entry)
        dg_report(tir->notes, dg_tir_where(tir, NULL, "LMUV"),
                  "LMUV comes without LONGVL, which is taken to be sqrt(g R), or %.3g m/s",
                  t->longvl);
    return check_between(tir, "MODEL", "LONGVL", "a speed, in m/s,", t->longvl,
                         (dg_interval){0.01, 1e3}) &&
           check_between(tir, NULL, "LMUV", "a fall of friction", t->lmuv, (dg_interval){0, 100});
}

/* Each of these is after its scaling factors, at the nominal load. */
static bool check_curve(const dg_tir *tir, const direction *d, const dg_tire_curve *curve)
{
    bool sound = check_between(tir, d->section, d->shape, "a shape factor, once scaled,",
                               fabs(curve->c), (dg_interval){0.1, 10});
    sound &= check_between(tir, d->section, d->peak, "a peak friction, once scaled,",
                           fabs(curve->d), (dg_interval){1e-4, 100});
    sound &= check_between(tir, d->section, d->stiffness, "a stiffness over load, once scaled,",
                           fabs(curve->stiffness), (dg_interval){1e-2, 1e4});
    return sound;
}

/* Without both its slope and its shape, a weighting function is 1 everywhere. */
static bool settle_combined_slip(const dg_tir *tir, int axis, double slope, double shape)
{
    const direction *d = &DIRECTIONS[axis];
    const dg_where where = dg_tir_where(tir, d->section, d->weight_slope);
    if (tir->tire->on_ellipse[axis])
        return true;
    if (slope != 0 && !dg_tir_find(tir, NULL, d->weight_shape))
        return DG_FAIL(tir->errors, where, "%s comes without %s; expected both or neither",
                       d->weight_slope, d->weight_shape);
    tir->tire->on_ellipse[axis] = slope == 0 || shape == 0;
    if (tir->tire->on_ellipse[axis])
        dg_report(tir->notes, where,
                  "there are no combined-slip terms for the %s force (%s, %s); it follows a "
                  "friction ellipse",
                  d->name, d->weight_slope, d->weight_shape);
    return true;
}

static double camber_thrust(const dg_magic_formula *t, double camber)
{
    const dg_tire_curve y = dg_lateral_curve(t, &(dg_tire_point){t->nominal_load, {0}, camber, 1});
    return y.stiffness * y.sh + y.sv;
}

/* In ISO's signs, Fx rises with kappa, Fy falls with alpha and gamma, and the trail is positive. */
static void settle_signs(const dg_tir *tir, const dg_tire_curve curves[2])
{
    dg_magic_formula *t = tir->tire;
    const double nudge = 1e-4;
    t->force_sign[0] = copysign(1, curves[0].stiffness);
    t->force_sign[1] = -copysign(1, curves[1].stiffness);
    t->moment_sign = t->qdz1 * t->ltr < 0 ? -t->force_sign[1] : t->force_sign[1];
    const double thrust = t->force_sign[1] * (camber_thrust(t, nudge) - camber_thrust(t, -nudge));
    t->camber_sign = thrust > 0 ? -1 : 1;

    const double signs[] = {t->force_sign[0], t->force_sign[1], t->moment_sign, t->camber_sign};
    static const char *const names[] = {"Fx", "Fy", "Mz", "camber"};
    static const char *const keys[] = {"PKX1", "PKY1", "QDZ1", "PVY3"};
    for (size_t i = 0; i < DG_COUNT(signs); i++)
        if (signs[i] < 0)
            dg_report(tir->notes, dg_tir_where(tir, NULL, keys[i]),
                      "%s acts against ISO's signs; on a vehicle it is reversed", names[i]);
}

static bool settle_curves(const dg_tir *tir)
{
    dg_magic_formula *t = tir->tire;
    const dg_tire_point nominal = {.load = t->nominal_load, .friction = 1};
    const dg_tire_curve curves[2] = {dg_longitudinal_curve(t, &nominal),
                                     dg_lateral_curve(t, &nominal)};
    bool sound = settle_combined_slip(tir, 0, t->rbx1, t->rcx1);
    sound &= settle_combined_slip(tir, 1, t->rby1, t->rcy1);
    for (int i = 0; i < 2; i++) {
        const double shape = fabs(curves[i].c);
        sound &= check_curve(tir, &DIRECTIONS[i], &curves[i]);
        t->peak_tangent[i] = shape > 1.01 ? tan(DG_PI / 2 / shape) : 0;
    }
    settle_signs(tir, curves);
    if (t->qdz1 == 0)
        dg_report(tir->notes, dg_tir_where(tir, DG_TIR_ALIGNING, "QDZ1"),
                  "there is no pneumatic trail (QDZ1), so side force makes no aligning moment");
    return sound;
}

static bool read_text(dg_tir *tir, const char *text)
{
    if (!dg_tir_parse(tir, text) || !dg_tir_read_header(tir) || !dg_tir_is_whole(tir) ||
        !dg_tir_read_coefficients(tir) || !settle_size(tir) || !settle_pressure(tir) ||
        !settle_speed(tir) || !settle_curves(tir))
        return false;
    dg_tir_settle_ranges(tir);
    return true;
}

static void clear_notes(void *notes)
{
    dg_errors_clear(notes);
}

static dg_errors *new_notes(dg_pool *pool)
{
    dg_errors *notes = DG_NEW(pool, dg_errors, 1);
    *dg_pool_adopt(pool, clear_notes) = notes;
    return notes;
}

const dg_magic_formula *dg_tir_read(dg_reader *reader, const dg_file *file, dg_errors *notes)
{
    if (file->size > MAX_SIZE) {
        dg_report(reader->errors, (dg_where){file->path, 1},
                  "the file is larger than %d MiB; expected a tyre's coefficients", MAX_SIZE >> 20);
        return NULL;
    }
    char *text = dg_file_text(reader, file);
    dg_tir tir = {.tire = DG_NEW(reader->pool, dg_magic_formula, 1),
                  .pool = dg_pool_child(reader->pool),
                  .errors = reader->errors,
                  .notes = notes,
                  .end = {file->path, 1}};
    const dg_sources *host = !notes && reader->sources->note ? reader->sources : NULL;
    if (host)
        tir.notes = new_notes(tir.pool);
    const bool read = text && read_text(&tir, dg_make_plain(text));
    for (size_t i = 0; read && host && i < tir.notes->count; i++)
        host->note(host->user, &tir.notes->items[i]);
    dg_pool_free(tir.pool);
    return read ? tir.tire : NULL;
}
