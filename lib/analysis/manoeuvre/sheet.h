/* What a test found, as it is written down. */
#ifndef DG_ANALYSIS_MANOEUVRE_SHEET_H
#define DG_ANALYSIS_MANOEUVRE_SHEET_H

#include "base/geometry.h"
#include "base/text.h"
#include "drivegraph.h"

#define GRAVITY 9.81
#define KMH (1 / 3.6)
#define DEGREE (DG_PI / 180)

/* Figures are kept in SI, and each kind has its customary unit. */
typedef struct quantity {
    const char *unit, *shown_unit;
    double shown_scale; /* one shown unit, in SI */
    int decimals;
} quantity;

#define AS_COUNT ((quantity){"", "", 1, 0})
#define AS_COEFFICIENT ((quantity){"", "", 1, 4})
#define AS_PERCENT ((quantity){"", "%", 0.01, 1})
#define AS_TIME ((quantity){"s", "s", 1, 2})
#define AS_SHORT_TIME ((quantity){"s", "s", 1, 3})
#define AS_DISTANCE ((quantity){"m", "m", 1, 1})
#define AS_LENGTH ((quantity){"m", "m", 1, 2})
#define AS_AREA ((quantity){"m^2", "m^2", 1, 2})
#define AS_MASS ((quantity){"kg", "kg", 1, 0})
#define AS_SPEED ((quantity){"m/s", "km/h", KMH, 1})
#define AS_RPM ((quantity){"rpm", "rpm", 1, 0})
#define AS_ACCELERATION ((quantity){"m/s^2", "m/s^2", 1, 2})
#define AS_ANGLE ((quantity){"rad", "deg", DEGREE, 1})
#define AS_SMALL_ANGLE ((quantity){"rad", "deg", DEGREE, 3})
#define AS_GRADIENT ((quantity){"rad*s^2/m", "deg/g", DEGREE / GRAVITY, 2})
#define AS_GAIN ((quantity){"1/s", "1/s", 1, 2})
#define AS_TURN_RATE ((quantity){"rad/s", "deg/s", DEGREE, 2})
#define AS_FORCE ((quantity){"N", "N", 1, 1})
#define AS_FORCE_BY_SPEED ((quantity){"N*s/m", "N/(m/s)", 1, 2})
#define AS_FORCE_BY_SPEED_SQUARED ((quantity){"N*s^2/m^2", "N/(m/s)^2", 1, 3})

typedef struct cell {
    const char *key, *label;
    quantity kind;
    double value; /* NaN where it does not apply */
} cell;

typedef struct sheet {
    dg_pool *pool;
    DG_LIST_OF(dg_figure) figures;
    dg_words notes;
    const char *refusal;         /* why there are no figures, or NULL */
    DG_LIST_OF(dg_figure) cells; /* of a table, row after row */
    size_t columns;
} sheet;

void dg_sheet_add(sheet *page, const char *key, const char *label, quantity kind, double value);
void dg_sheet_add_row(sheet *page, const cell *cells, size_t count);
#define SHEET_NOTE(page, ...) \
    (*DG_PUSH((page)->pool, (page)->notes) = dg_format((page)->pool, __VA_ARGS__))
#define SHEET_REFUSE(page, ...) ((page)->refusal = dg_format((page)->pool, __VA_ARGS__))

/* Of a sheet with a refusal, that alone. */
dg_test_result dg_sheet_result(const sheet *page, const char *name, const char *title);

#endif
