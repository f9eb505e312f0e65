/* What a .tir file holds: its coefficients under their own names, in SI units. It is all doubles,
 * so that it can be copied and compared as a field's value. Flags are 0 or 1. */
#ifndef DG_FORMATS_TIR_DATA_H
#define DG_FORMATS_TIR_DATA_H

typedef struct dg_interval {
    double low, high;
} dg_interval;

/* The coefficients of each of the long sections. These lists make both the members and the keys. */
#define DG_TIR_SCALING_TERMS                                                                    \
    lfzo, lcx, lmux, lex, lkx, lhx, lvx, lgax, lxal, lcy, lmuy, ley, lky, lhy, lvy, lgay, lkyc, \
        lyka, lvyka, ltr, lres, lgaz, lkzc, ls, lkyg, lip, lmuv
#define DG_TIR_LONGITUDINAL_TERMS                                                             \
    pcx1, pdx1, pdx2, pdx3, pex1, pex2, pex3, pex4, pkx1, pkx2, pkx3, phx1, phx2, pvx1, pvx2, \
        ppx1, ppx2, ppx3, ppx4, rbx1, rbx2, rbx3, rcx1, rex1, rex2, rhx1
#define DG_TIR_LATERAL_TERMS                                                                      \
    pcy1, pdy1, pdy2, pdy3, pey1, pey2, pey3, pey4, pey5, pky1, pky2, pky3, pky4, pky5, pky6,     \
        pky7, phy1, phy2, phy3, pvy1, pvy2, pvy3, pvy4, ppy1, ppy2, ppy3, ppy4, ppy5, rby1, rby2, \
        rby3, rby4, rcy1, rey1, rey2, rhy1, rhy2, rvy1, rvy2, rvy3, rvy4, rvy5, rvy6
#define DG_TIR_ALIGNING_TERMS                                                                  \
    qbz1, qbz2, qbz3, qbz4, qbz5, qbz6, qbz9, qbz10, qcz1, qdz1, qdz2, qdz3, qdz4, qdz6, qdz7, \
        qdz8, qdz9, qdz10, qdz11, qez1, qez2, qez3, qez4, qez5, qhz1, qhz2, qhz3, qhz4, ppz1,  \
        ppz2, qpz1, qpz2, ssz1, ssz2, ssz3, ssz4

typedef struct dg_tir_data {
    double unloaded_radius, fnomin, longvl, inflpres, nompres, ip, ip_nom;
    double kpumin, kpumax, alpmin, alpmax, cammin, cammax, fzmin, fzmax;
    double DG_TIR_SCALING_TERMS;
    double DG_TIR_LONGITUDINAL_TERMS;
    double DG_TIR_LATERAL_TERMS;
    double DG_TIR_ALIGNING_TERMS;

    double is_6_1;
    double mirrored;          /* by a negative USE_MODE */
    double measured_on_right; /* the side that the coefficients suit */
    double nominal_load;      /* Fz0' = FNOMIN LFZO */
    double dpi;               /* the pressure over the nominal one, less 1 */
    double on_ellipse[2];     /* by FE_METHOD, or for want of combined-slip terms */
} dg_tir_data;

#endif
