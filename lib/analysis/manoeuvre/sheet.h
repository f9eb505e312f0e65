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
typedef enum quantity {
    AS_COUNT,
    AS_COEFFICIENT,
    AS_PERCENT,
    AS_TIME,
    AS_SHORT_TIME,
    AS_DISTANCE,
    AS_LENGTH,
    AS_AREA,
    AS_MASS,
    AS_SPEED,
    AS_RPM,
    AS_ACCELERATION,
    AS_ANGLE,
    AS_SMALL_ANGLE,
    AS_GRADIENT,
    AS_GAIN,
    AS_TURN_RATE,
    AS_FORCE,
    AS_FORCE_BY_SPEED,
    AS_FORCE_BY_SPEED_SQUARED
} quantity;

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
