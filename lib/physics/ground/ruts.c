/* Pieces stand in a ring, and are numbered as they come. Each belongs to the square metre that its
 * middle is in; squares are hashed, and a bucket's pieces are chained from the newest back. A chain
 * ends at a number that has been forgotten, so nothing is ever unlinked. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): for MAP_ANONYMOUS */
#define _DEFAULT_SOURCE
#include "physics/ground/ruts.h"

#include <sys/mman.h>

#include "base/assert.h"

#define FRESH_RUTS 2048
#define PIECES_PER_BUCKET 8
/* Of a square's pieces, only so many of the newest are felt. That bounds the time of a reading. */
#define CROWD 128
/* In metres: a piece's greatest length, width and depth; how far apart in height two grounds are
 * that keep their own ruts; what is a leap, and no rut; and the edge of the map. */
#define LONGEST 1.0
#define WIDEST 4.0
#define DEEPEST 10.0
#define STOREY 1.0
#define LEAP 64.0
#define FARTHEST 1e9
/* A piece goes on past its ends by this share of its width, which closes the gaps in a bend. */
#define OVERHANG 0.08
/* A rut that is shallower by less than this share is as deep. */
#define AS_DEEP 0.02
#define SAVED_REALS 9

typedef struct piece {
    double x, y; /* its middle */
    float z;
    float half[3]; /* from there to its end */
    float width, pressed, dug;
    uint32_t back; /* how much older the next of its bucket is; 0 if there is none */
} piece;

struct dg_ruts {
    size_t capacity;     /* a power of two */
    uint64_t first, end; /* the numbers that it holds, from 1 */
    uint64_t base;       /* the number that first had the ring's first place */
    double reach;        /* no piece goes further from its middle */
    uint64_t newest[];   /* of each bucket; the ring follows */
};

static size_t size_for(size_t capacity, size_t pieces)
{
    return sizeof(dg_ruts) + capacity / PIECES_PER_BUCKET * sizeof(uint64_t) +
           pieces * sizeof(piece);
}

static piece *piece_at(const dg_ruts *ruts, uint64_t number)
{
    DG_ASSERT(number >= ruts->first && number < ruts->end);
    piece *ring = (piece *)(void *)(ruts->newest + ruts->capacity / PIECES_PER_BUCKET);
    return &ring[(number - ruts->base) & (ruts->capacity - 1)];
}

static size_t bucket_of(const dg_ruts *ruts, int64_t x, int64_t y)
{
    const uint64_t hash = (uint64_t)x * 0x9e3779b97f4a7c15U + (uint64_t)y * 0xc2b2ae3d27d4eb4fU;
    return (hash >> 32) & (ruts->capacity / PIECES_PER_BUCKET - 1);
}

static int64_t square_of(double coordinate)
{
    return (int64_t)floor(coordinate);
}

static bool is_on_map(dg_vec point)
{
    return fabs(point.x) < FARTHEST && fabs(point.y) < FARTHEST && fabs(point.z) < FARTHEST;
}

static double reach_of(const piece *p)
{
    return dg_hypot(dg_hypot(p->half[0], p->half[1]) + OVERHANG * p->width, p->width / 2);
}

static void add(dg_ruts *ruts, piece p)
{
    uint64_t *newest = &ruts->newest[bucket_of(ruts, square_of(p.x), square_of(p.y))];
    const uint64_t number = ruts->end++;
    ruts->first += ruts->end - ruts->first > ruts->capacity;
    p.back = *newest >= ruts->first ? (uint32_t)(number - *newest) : 0;
    *piece_at(ruts, *newest = number) = p;
    ruts->reach = dg_max(ruts->reach, reach_of(&p));
}

/* ---- Reading ---- */

typedef struct gauge {
    dg_vec point;
    double step[2]; /* from one strand to the next */
    double strand;  /* the width of each */
    double reach;   /* of the pieces that may lie under it */
    dg_rut_section *section;
} gauge;

/* A strand that a piece covers in part is as deep as its mean. */
static void feel(const gauge *g, const piece *p)
{
    const double x = g->point.x - p->x, y = g->point.y - p->y;
    if (x * x + y * y > g->reach * g->reach || fabs(g->point.z - p->z) > STOREY)
        return;
    const double length = dg_hypot(p->half[0], p->half[1]);
    const double ux = p->half[0] / length, uy = p->half[1] / length;
    for (int k = 0; k < DG_STRANDS; k++) {
        const double offset = k - (DG_STRANDS - 1) / 2.0;
        const double sx = x + offset * g->step[0], sy = y + offset * g->step[1];
        if (fabs(sx * ux + sy * uy) > length + OVERHANG * p->width)
            continue;
        const double overlap = (p->width + g->strand) / 2 - fabs(sy * ux - sx * uy);
        const double share = dg_min(dg_min(overlap, p->width) / g->strand, 1);
        g->section->pressed[k] = dg_max(share * p->pressed, g->section->pressed[k]);
        g->section->dug[k] = dg_max(share * p->dug, g->section->dug[k]);
    }
}

static void feel_square(const gauge *g, const dg_ruts *ruts, int64_t x, int64_t y)
{
    const double west = (double)x, south = (double)y;
    int felt = 0;
    for (uint64_t number = ruts->newest[bucket_of(ruts, x, y)];
         number >= ruts->first && felt < CROWD;) {
        const piece *p = piece_at(ruts, number);
        if (p->x >= west && p->x < west + 1 && p->y >= south && p->y < south + 1) {
            feel(g, p);
            felt++;
        }
        number = p->back ? number - p->back : 0;
    }
}

/* The reach has room to spare, so a result does not depend on it, or on what has been forgotten. */
static void feel_store(gauge *g, const dg_ruts *ruts)
{
    if (!ruts || ruts->first == ruts->end)
        return;
    const double reach = g->reach = 1.001 * (ruts->reach + DG_STRANDS / 2.0 * g->strand);
    const int64_t east = square_of(g->point.x + reach), north = square_of(g->point.y + reach);
    const int64_t south = square_of(g->point.y - reach);
    for (int64_t x = square_of(g->point.x - reach); x <= east; x++)
        for (int64_t y = south; y <= north; y++)
            feel_square(g, ruts, x, y);
}

void dg_read_ruts(const dg_rutting *rutting, dg_vec point, dg_vec heading, double width,
                  dg_rut_section *section)
{
    DG_ASSERT(width > 0);
    const double length = dg_hypot(heading.x, heading.y);
    *section = (dg_rut_section){{0}, {0}};
    if (!rutting || !is_on_map(point) || !(length > 0))
        return;
    const double strand = dg_min(width, WIDEST) / DG_STRANDS, scale = strand / length;
    gauge g = {point, {-heading.y * scale, heading.x * scale}, strand, 0, section};
    feel_store(&g, dg_store_of(rutting));
    feel_store(&g, rutting->fresh);
}

/* ---- Pressing ---- */

/* At its end, its middle or its start. */
static bool deepens(const dg_rutting *rutting, const piece *p)
{
    const dg_vec middle = {p->x, p->y, p->z}, half = {p->half[0], p->half[1], p->half[2]};
    const double slack = AS_DEEP * (p->pressed + p->dug);
    for (int end = 1; end >= -1; end--) {
        dg_rut_section there;
        dg_read_ruts(rutting, dg_add_scaled(middle, end, half), half, p->width, &there);
        for (int k = 0; k < DG_STRANDS; k++)
            if (p->pressed > there.pressed[k] + slack || p->dug > there.dug[k] + slack)
                return true;
    }
    return false;
}

static bool is_sound(const piece *p)
{
    return is_on_map((dg_vec){p->x, p->y, p->z}) && dg_hypot(p->half[0], p->half[1]) > 0 &&
           dg_length((dg_vec){p->half[0], p->half[1], p->half[2]}) < LONGEST && p->width > 0 &&
           p->width <= WIDEST && p->pressed >= 0 && p->dug >= 0 && p->pressed + p->dug < DEEPEST;
}

static piece piece_of(dg_vec middle, dg_vec half, double width, double pressed, double dug)
{
    return (piece){.x = middle.x,
                   .y = middle.y,
                   .z = (float)middle.z,
                   .half = {(float)half.x, (float)half.y, (float)half.z},
                   .width = (float)width,
                   .pressed = (float)pressed,
                   .dug = (float)dug};
}

void dg_press_rut(dg_rutting *rutting, dg_vec from, dg_vec to, double width, double pressed,
                  double dug)
{
    const dg_vec along = dg_sub(to, from);
    const double length = dg_length(along);
    const int count = rutting && length < LEAP ? (int)ceil(length / LONGEST) : 0;
    for (int i = 0; i < count; i++) {
        const piece p = piece_of(dg_add_scaled(from, (i + 0.5) / count, along),
                                 dg_scale(along, 0.5 / count), dg_min(width, WIDEST), pressed, dug);
        if (!is_sound(&p) || !deepens(rutting, &p))
            continue;
        if (dg_ruts_provide(&rutting->fresh, FRESH_RUTS) &&
            (rutting->shared || dg_ruts_provide(&rutting->own, DG_VEHICLE_RUTS)))
            add(rutting->fresh, p);
        else
            rutting->lacks_memory = true;
    }
}

static void move_all(dg_ruts *from, dg_ruts *to)
{
    const dg_rut_range range = dg_ruts_range(from);
    for (uint64_t number = range.first; number < range.end; number++)
        add(to, *piece_at(from, number));
    dg_ruts_clear(from);
}

void dg_keep_fresh_ruts(dg_rutting *rutting)
{
    if (rutting->shared)
        move_all(rutting->own, rutting->shared);
    move_all(rutting->fresh, rutting->shared ? rutting->shared : rutting->own);
}

void dg_drop_fresh_ruts(dg_rutting *rutting)
{
    dg_ruts_clear(rutting->fresh);
    rutting->lacks_memory = false;
}

/* ---- Stores ---- */

bool dg_ruts_provide(dg_ruts **ruts, size_t capacity)
{
    DG_ASSERT(capacity >= PIECES_PER_BUCKET && !(capacity & (capacity - 1)));
    if (*ruts)
        return true;
    void *pages = mmap(NULL, size_for(capacity, capacity), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    *ruts = pages;
    **ruts = (dg_ruts){.capacity = capacity, .first = 1, .end = 1, .base = 1};
    return true;
}

void dg_ruts_destroy(dg_ruts *ruts)
{
    if (ruts)
        munmap(ruts, size_for(ruts->capacity, ruts->capacity));
}

void dg_ruts_clear(dg_ruts *ruts)
{
    if (!ruts)
        return;
    ruts->first = ruts->base = ruts->end;
    ruts->reach = 0;
}

size_t dg_ruts_memory(const dg_ruts *ruts)
{
    return ruts ? size_for(ruts->capacity, ruts->end - ruts->first) : 0;
}

dg_rut_range dg_ruts_range(const dg_ruts *ruts)
{
    return ruts ? (dg_rut_range){ruts->first, ruts->end} : (dg_rut_range){1, 1};
}

bool dg_ruts_get(const dg_ruts *ruts, uint64_t number, dg_rut *rut)
{
    if (!ruts || number < ruts->first || number >= ruts->end)
        return false;
    const piece *p = piece_at(ruts, number);
    const dg_vec middle = {p->x, p->y, p->z}, half = {p->half[0], p->half[1], p->half[2]};
    dg_store(rut->from, dg_sub(middle, half));
    dg_store(rut->to, dg_add(middle, half));
    rut->width = p->width;
    rut->depth = (double)p->pressed + p->dug;
    return true;
}

/* ---- In snapshots ---- */

void dg_ruts_save(const dg_ruts *ruts, dg_bytes *bytes)
{
    const dg_rut_range range = dg_ruts_range(ruts);
    for (uint64_t number = range.first; number < range.end; number++) {
        const piece *p = piece_at(ruts, number);
        const double reals[SAVED_REALS] = {p->x,       p->y,     p->z,       p->half[0], p->half[1],
                                           p->half[2], p->width, p->pressed, p->dug};
        for (int i = 0; i < SAVED_REALS; i++)
            dg_put_real(bytes, reals[i]);
    }
}

static piece take_piece(dg_cursor *saved)
{
    double reals[SAVED_REALS];
    for (int i = 0; i < SAVED_REALS; i++)
        reals[i] = dg_take_real(saved);
    return piece_of(dg_load(reals), dg_load(reals + 3), reals[6], reals[7], reals[8]);
}

bool dg_ruts_are_sound(dg_cursor saved)
{
    while (saved.left) {
        const piece p = take_piece(&saved);
        if (saved.failed || !is_sound(&p))
            return false;
    }
    return true;
}

void dg_ruts_restore(dg_ruts *ruts, dg_cursor saved)
{
    dg_ruts_clear(ruts);
    while (saved.left)
        add(ruts, take_piece(&saved));
}
