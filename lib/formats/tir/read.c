/* Turns the text of a .tir file into plain data, and checks what its terms give together. */
#include "formats/tir/tir.h"

#include <math.h>

bool dg_tir_check_between(const dg_tir *tir, const char *section, const char *key, const char *what,
                          double value, dg_interval allowed)
{
    return (value >= allowed.low && value <= allowed.high) ||
           DG_FAIL(tir->errors, dg_tir_where(tir, section, key),
                   "%s gives %s of %g; expected %g to %g", key, what, value, allowed.low,
                   allowed.high);
}

static bool read_size(const dg_tir *tir)
{
    dg_tir_data *t = tir->tire;
    t->nominal_load = t->fnomin * t->lfzo;
    bool sound = dg_tir_check_between(tir, "DIMENSION", "UNLOADED_RADIUS", "a radius, in m,",
                                      t->unloaded_radius, (dg_interval){0.005, 10});
    sound &= dg_tir_check_between(tir, "VERTICAL", "FNOMIN", "a nominal load, in N,", t->fnomin,
                                  (dg_interval){0.1, 1e8});
    sound &= dg_tir_check_between(tir, NULL, "LFZO", "a scale for the nominal load", t->lfzo,
                                  (dg_interval){1e-3, 1e3});
    return sound;
}

/* PAC2002 has names of its own for the pressures, and for three terms. */
static bool read_pressure(const dg_tir *tir)
{
    dg_tir_data *t = tir->tire;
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
    return dg_tir_check_between(tir, NULL, key, dg_format(tir->pool, "a ratio to %s", nominal_key),
                                1 + t->dpi, (dg_interval){0.1, 10});
}

/* LMUV is for sliding speeds in units of LONGVL, the speed at which the tyre was measured. */
static bool read_speed(const dg_tir *tir)
{
    dg_tir_data *t = tir->tire;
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
    return dg_tir_check_between(tir, "MODEL", "LONGVL", "a speed, in m/s,", t->longvl,
                                (dg_interval){0.01, 1e3}) &&
           dg_tir_check_between(tir, NULL, "LMUV", "a fall of friction", t->lmuv,
                                (dg_interval){0, 100});
}

/* Without both its slope and its shape, a weighting function is 1 everywhere. */
static bool read_combined_slip(const dg_tir *tir, int axis, double slope, double shape)
{
    const char *slope_key = axis ? "RBY1" : "RBX1", *shape_key = axis ? "RCY1" : "RCX1";
    const dg_where where =
        dg_tir_where(tir, axis ? DG_TIR_LATERAL : DG_TIR_LONGITUDINAL, slope_key);
    if (tir->tire->on_ellipse[axis])
        return true;
    if (slope != 0 && !dg_tir_find(tir, NULL, shape_key))
        return DG_FAIL(tir->errors, where, "%s comes without %s; expected both or neither",
                       slope_key, shape_key);
    tir->tire->on_ellipse[axis] = slope == 0 || shape == 0;
    if (tir->tire->on_ellipse[axis])
        dg_report(tir->notes, where,
                  "there are no combined-slip terms for the %s force (%s, %s); it follows a "
                  "friction ellipse",
                  axis ? "lateral" : "longitudinal", slope_key, shape_key);
    return true;
}

bool dg_tir_read(dg_tir *tir, const char *text)
{
    if (!dg_tir_parse(tir, text, dg_tir_reads_section) || !dg_tir_read_header(tir) ||
        !dg_tir_is_whole(tir) || !dg_tir_read_coefficients(tir) || !read_size(tir) ||
        !read_pressure(tir) || !read_speed(tir))
        return false;
    const bool along = read_combined_slip(tir, 0, tir->tire->rbx1, tir->tire->rcx1);
    return read_combined_slip(tir, 1, tir->tire->rby1, tir->tire->rcy1) && along;
}
