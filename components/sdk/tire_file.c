/* Checks by the formula that a file describes a tyre, and notes how a vehicle departs from it. */
#include "sdk/tire_file.h"

#include <math.h>

#include "formats/tir/tir.h"

#define MAX_SIZE (1 << 20)

/* Each of these is after its scaling factors, at the nominal load. `axis` is 'X' or 'Y'. */
static bool check_curve(const dg_tir *tir, const char *section, char axis, dg_tire_curve curve)
{
    bool sound =
        dg_tir_check_between(tir, section, dg_format(tir->pool, "PC%c1", axis),
                             "a shape factor, once scaled,", fabs(curve.c), (dg_interval){0.1, 10});
    sound &= dg_tir_check_between(tir, section, dg_format(tir->pool, "PD%c1", axis),
                                  "a peak friction, once scaled,", fabs(curve.d),
                                  (dg_interval){1e-4, 100});
    sound &= dg_tir_check_between(tir, section, dg_format(tir->pool, "PK%c1", axis),
                                  "a stiffness over load, once scaled,", fabs(curve.stiffness),
                                  (dg_interval){1e-2, 1e4});
    return sound;
}

static bool check_curves(const dg_tir *tir)
{
    const dg_tire_point nominal = {.load = tir->tire->nominal_load, .friction = 1};
    const bool along =
        check_curve(tir, DG_TIR_LONGITUDINAL, 'X', dg_longitudinal_curve(tir->tire, &nominal));
    return check_curve(tir, DG_TIR_LATERAL, 'Y', dg_lateral_curve(tir->tire, &nominal)) && along;
}

static void note_signs(const dg_tir *tir, const dg_tire_fit *t)
{
    const double signs[] = {t->force_sign[0], t->force_sign[1], t->moment_sign, t->camber_sign};
    static const char *const names[] = {"Fx", "Fy", "Mz", "camber"};
    static const char *const keys[] = {"PKX1", "PKY1", "QDZ1", "PVY3"};
    for (size_t i = 0; i < DG_COUNT(signs); i++)
        if (signs[i] < 0)
            dg_report(tir->notes, dg_tir_where(tir, NULL, keys[i]),
                      "%s acts against ISO's signs; on a vehicle it is reversed", names[i]);
    if (t->data.qdz1 == 0)
        dg_report(tir->notes, dg_tir_where(tir, DG_TIR_ALIGNING, "QDZ1"),
                  "there is no pneumatic trail (QDZ1), so side force makes no aligning moment");
}

/* Rounding, as in 1.5708 for a right angle, needs no note. */
static void note_end(const dg_tir *tir, const char *key, double given, double used)
{
    const dg_tir_entry *entry = dg_tir_find(tir, NULL, key);
    if (!entry)
        dg_report(tir->notes, tir->end, "ranges that the file does not give take usual values");
    else if (fabs(given - used) > 1e-3 * (1 + fabs(used)))
        dg_report(tir->notes, entry->where, "on a vehicle, %s is %g and not %g, in SI units", key,
                  used, given);
}

static void note_ranges(const dg_tir *tir, const dg_tire_fit *fit)
{
    const dg_tir_data *given = tir->tire;
    note_end(tir, "KPUMIN", given->kpumin, fit->slips[0].low);
    note_end(tir, "KPUMAX", given->kpumax, fit->slips[0].high);
    note_end(tir, "ALPMIN", given->alpmin, fit->angles.low);
    note_end(tir, "ALPMAX", given->alpmax, fit->angles.high);
    note_end(tir, "CAMMIN", given->cammin, fit->cambers.low);
    note_end(tir, "CAMMAX", given->cammax, fit->cambers.high);
    note_end(tir, "FZMIN", given->fzmin, fit->loads.low);
    note_end(tir, "FZMAX", given->fzmax, fit->loads.high);
}

static bool read_fit(dg_tir *tir, const char *text, dg_tire_fit *fit)
{
    if (!dg_tir_read(tir, text) || !check_curves(tir))
        return false;
    *fit = dg_tire_fit_of(tir->tire);
    note_signs(tir, fit);
    note_ranges(tir, fit);
    return true;
}

static void clear_notes(void *notes)
{
    dg_errors_clear(notes);
}

const dg_tire_fit *dg_read_tire_file(dg_reader *reader, const dg_file *file, dg_errors *notes)
{
    if (file->size > MAX_SIZE) {
        dg_report(reader->errors, (dg_where){file->path, 1},
                  "the file is larger than %d MiB; expected a tyre's coefficients", MAX_SIZE >> 20);
        return NULL;
    }
    char *text = dg_file_text(reader, file);
    dg_tire_fit *fit = DG_NEW(reader->pool, dg_tire_fit, 1);
    dg_tir tir = {.tire = &(dg_tir_data){0},
                  .pool = dg_pool_child(reader->pool),
                  .errors = reader->errors,
                  .notes = notes,
                  .end = {file->path, 1}};
    const dg_sources *host = !notes && reader->sources->note ? reader->sources : NULL;
    if (host)
        *dg_pool_adopt(tir.pool, clear_notes) = tir.notes = DG_NEW(tir.pool, dg_errors, 1);
    const bool read = text && read_fit(&tir, dg_make_plain(text), fit);
    for (size_t i = 0; read && host && i < tir.notes->count; i++)
        host->note(host->user, &tir.notes->items[i]);
    dg_pool_free(tir.pool);
    return read ? fit : NULL;
}

bool dg_load_tire_file(dg_reader *reader, const dg_file *file, const void **content, size_t *size)
{
    *content = dg_read_tire_file(reader, file, NULL);
    *size = sizeof(dg_tire_fit);
    return *content != NULL;
}
