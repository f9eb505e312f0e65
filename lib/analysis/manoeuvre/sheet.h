/* What a test found, and how it is printed. */
#ifndef DG_ANALYSIS_MANOEUVRE_SHEET_H
#define DG_ANALYSIS_MANOEUVRE_SHEET_H

#include "apps/cli/cli.h"
#include "base/geometry.h"

#define GRAVITY 9.81
#define KMH (1 / 3.6)
#define DEGREE (DG_PI / 180)

/* Figures are kept in SI, as JSON gives them. Text shows each kind in its customary unit. */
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

typedef struct figure {
    const char *key, *label;
    quantity kind;
    double value; /* NaN where it does not apply */
} figure;

typedef struct sheet {
    dg_pool *pool;
    const char *name, *title;
    DG_LIST_OF(figure) figures;
    dg_words notes;
    const char *refusal;      /* why there are no figures, or NULL */
    DG_LIST_OF(figure) cells; /* of a table, row after row */
    size_t columns;
} sheet;

typedef struct booklet {
    const char *graph, *label;
    double rate, mu;
    sheet vehicle;
    DG_LIST_OF(sheet) tests;
} booklet;

void sheet_add(sheet *page, const char *key, const char *label, quantity kind, double value);
void sheet_add_row(sheet *page, const figure *cells, size_t count);
#define SHEET_NOTE(page, ...) \
    (*DG_PUSH((page)->pool, (page)->notes) = dg_format((page)->pool, __VA_ARGS__))
#define SHEET_REFUSE(page, ...) ((page)->refusal = dg_format((page)->pool, __VA_ARGS__))

/* One test in full, or several as a data sheet. */
void booklet_print(const booklet *book);
void booklet_print_json(const booklet *book);

#endif
