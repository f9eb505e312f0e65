/* What a test found, as it is written down. */
#ifndef DG_ANALYSIS_MANOEUVRE_SHEET_H
#define DG_ANALYSIS_MANOEUVRE_SHEET_H

#include "base/geometry.h"
#include "base/text.h"
#include "drivegraph.h"

#define GRAVITY 9.81
#define KMH (1 / 3.6)
#define DEGREE (DG_PI / 180)

/* Figures are kept in SI. Each kind has a customary unit, that unit's size, and its decimals. */
#define QUANTITY(si, shown, scale, places) \
    ((dg_figure){.unit = (si), .shown_unit = (shown), .shown_scale = (scale), .decimals = (places)})

#define AS_COUNT QUANTITY("", "", 1, 0)
#define AS_COEFFICIENT QUANTITY("", "", 1, 4)
#define AS_PERCENT QUANTITY("", "%", 0.01, 1)
#define AS_TIME QUANTITY("s", "s", 1, 2)
#define AS_SHORT_TIME QUANTITY("s", "s", 1, 3)
#define AS_DISTANCE QUANTITY("m", "m", 1, 1)
#define AS_LENGTH QUANTITY("m", "m", 1, 2)
#define AS_AREA QUANTITY("m^2", "m^2", 1, 2)
#define AS_MASS QUANTITY("kg", "kg", 1, 0)
#define AS_SPEED QUANTITY("m/s", "km/h", KMH, 1)
#define AS_RPM QUANTITY("rpm", "rpm", 1, 0)
#define AS_ACCELERATION QUANTITY("m/s^2", "m/s^2", 1, 2)
#define AS_ANGLE QUANTITY("rad", "deg", DEGREE, 1)
#define AS_SMALL_ANGLE QUANTITY("rad", "deg", DEGREE, 3)
#define AS_GRADIENT QUANTITY("rad*s^2/m", "deg/g", DEGREE / GRAVITY, 2)
#define AS_GAIN QUANTITY("1/s", "1/s", 1, 2)
#define AS_TURN_RATE QUANTITY("rad/s", "deg/s", DEGREE, 2)
#define AS_FORCE QUANTITY("N", "N", 1, 1)
#define AS_FORCE_BY_SPEED QUANTITY("N*s/m", "N/(m/s)", 1, 2)
#define AS_FORCE_BY_SPEED_SQUARED QUANTITY("N*s^2/m^2", "N/(m/s)^2", 1, 3)

typedef struct sheet {
    dg_pool *pool;
    DG_LIST_OF(dg_figure) figures;
    dg_words notes;
    const char *refusal;         /* why there are no figures, or NULL */
    DG_LIST_OF(dg_figure) cells; /* of a table, row after row */
    size_t rows;                 /* that those make up */
} sheet;

/* A value is NaN where it does not apply. */
void dg_sheet_add(sheet *page, const char *key, const char *label, dg_figure kind, double value);
void dg_sheet_add_cell(sheet *page, const char *key, const char *label, dg_figure kind,
                       double value);
#define SHEET_NOTE(page, ...) \
    (*DG_PUSH((page)->pool, (page)->notes) = dg_format((page)->pool, __VA_ARGS__))
#define SHEET_REFUSE(page, ...) ((page)->refusal = dg_format((page)->pool, __VA_ARGS__))

/* Of a sheet with a refusal, that alone. */
dg_test_result dg_sheet_result(const sheet *page, const char *name, const char *title);

#endif
