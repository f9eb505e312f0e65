/* Pieces stand in a ring, and are numbered as they come. Each belongs to the square metre that its
 * middle is in; squares are hashed, and a bucket's pieces are chained from the newest back. A chain
 * ends at a number that has been forgotten. A piece that others have buried leaves its chain, so
 * the time of a reading does not grow with the traffic that has passed. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): for MAP_ANONYMOUS */
#define _DEFAULT_SOURCE
#include "physics/ground/ruts.h"

#include <sys/mman.h>

#include "base/assert.h"
#include "base/quads.h"

#define FRESH_RUTS 2048
#define PIECES_PER_BUCKET 8
/* A square's oldest pieces are buried past so many. Whatever a file holds, a reading follows a
 * chain no further than the second. */
#define CROWD 128
#define LONGEST_CHAIN 1024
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
/* A piece is tried for burial, at so many places along it, once its middle is within this share of
 * the width from the centre line of one that is as deep. */
#define ALIGNED 0.2
#define STATIONS 8
#define SAVED_REALS 9
#define BURIED UINT32_MAX

typedef struct piece {
    double x, y; /* its middle */
    float z;
    float half[3]; /* from there to its end */
    float width, pressed, dug;
    uint32_t back; /* how much older the next of its bucket is, up to the capacity; or BURIED */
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

static uint32_t link_of(const dg_ruts *ruts, uint64_t back)
{
    return (uint32_t)(back < ruts->capacity ? back : ruts->capacity);
}

/* Returns its place. */
static piece *add(dg_ruts *ruts, piece p)
{
    const uint64_t number = ruts->end++;
    ruts->first += ruts->end - ruts->first > ruts->capacity;
    if (p.back != BURIED) {
        uint64_t *newest = &ruts->newest[bucket_of(ruts, square_of(p.x), square_of(p.y))];
        p.back = link_of(ruts, number - *newest);
        *newest = number;
        ruts->reach = dg_max(ruts->reach, reach_of(&p));
    }
    *piece_at(ruts, number) = p;
    return piece_at(ruts, number);
}

/* ---- Reading ---- */

/* `x` and `y` lead from the piece's middle to the point that is searched around. */
typedef void visit_fn(void *user, const piece *p, double x, double y);

DG_INLINE void visit_chain(const dg_ruts *ruts, uint64_t number, dg_vec point, double reach,
                           visit_fn *visit, void *user)
{
    for (int i = 0; i < LONGEST_CHAIN && number >= ruts->first; i++) {
        const piece *p = piece_at(ruts, number);
        const double x = point.x - p->x, y = point.y - p->y;
        if (x * x + y * y <= reach * reach && fabs(point.z - p->z) <= STOREY)
            visit(user, p, x, y);
        number -= p->back;
    }
}

/* All that come within `radius` of the point, and some more, perhaps twice. The reach has room to
 * spare, so a result does not depend on it, or on what has been forgotten. */
DG_INLINE void visit_near(const dg_ruts *ruts, dg_vec point, double radius, visit_fn *visit,
                          void *user)
{
    const double reach = 1.001 * (ruts->reach + radius);
    const int64_t east = square_of(point.x + reach), north = square_of(point.y + reach);
    const int64_t south = square_of(point.y - reach);
    for (int64_t x = square_of(point.x - reach); x <= east; x++)
        for (int64_t y = south; y <= north; y++)
            visit_chain(ruts, ruts->newest[bucket_of(ruts, x, y)], point, reach, visit, user);
}

_Static_assert(DG_STRIPS == 4, "a strand is a lane");
static const dg_quad LANES = {-1.5, -0.5, 0.5, 1.5};

typedef struct gauge {
    dg_vec point;
    double strip; /* the width of each */
    dg_quad x, y; /* from the point to each */
    dg_quad pressed, dug;
} gauge;

/* A strip that a piece covers in part is as deep as its mean. */
DG_INLINE void feel(void *user, const piece *p, double x, double y)
{
    gauge *g = user;
    const double length = dg_hypot(p->half[0], p->half[1]);
    const double ux = p->half[0] / length, uy = p->half[1] / length;
    const dg_quad sx = x + g->x, sy = y + g->y;
    const dg_mask is_beside = dg_abs4(sx * ux + sy * uy) <= length + OVERHANG * p->width;
    if (!dg_any(is_beside))
        return;
    const dg_quad overlap = (p->width + g->strip) / 2 - dg_abs4(sy * ux - sx * uy);
    const dg_quad share =
        dg_keep(is_beside, dg_at_most(overlap, dg_min(p->width, g->strip)) / g->strip);
    g->pressed = dg_max4(share * (double)p->pressed, g->pressed);
    g->dug = dg_max4(share * (double)p->dug, g->dug);
}

static DG_WIDE void feel_store(gauge *restrict g, const dg_ruts *ruts)
{
    visit_near(ruts, g->point, (DG_STRIPS - 1) / 2.0 * g->strip, feel, g);
}

static bool is_empty(const dg_ruts *ruts)
{
    return !ruts || ruts->first == ruts->end;
}

void dg_read_ruts(const dg_rutting *rutting, dg_vec point, dg_vec heading, double width,
                  dg_rut_section *section)
{
    DG_ASSERT(width > 0);
    const double length = dg_hypot(heading.x, heading.y);
    *section = (dg_rut_section){{0}, {0}};
    if (!rutting || !is_on_map(point) || !(length > 0))
        return;
    const double strip = dg_min(width, WIDEST) / DG_STRIPS, scale = strip / length;
    gauge g = {point, strip, LANES * (-heading.y * scale), LANES * (heading.x * scale), {0}, {0}};
    if (!is_empty(dg_store_of(rutting)))
        feel_store(&g, dg_store_of(rutting));
    if (!is_empty(rutting->fresh))
        feel_store(&g, rutting->fresh);
    DG_QUAD(section->pressed) = g.pressed;
    DG_QUAD(section->dug) = g.dug;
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
        for (int k = 0; k < DG_STRIPS; k++)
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

/* ---- Burying ---- */

/* At each station, a piece is crossed by four windows, which overlap so that any strip on it is
 * wholly in one. These are their width and their spacing, as shares of its own. */
#define WINDOW (1.75 / DG_STRIPS)
#define WINDOW_STEP (0.75 / DG_STRIPS)

typedef struct burial {
    const piece *old;
    dg_quad x, y;          /* from a station to the middle of each window */
    uint32_t pressed, dug; /* a bit for each window that is wholly in a piece as deep */
} burial;

DG_INLINE void cover(void *user, const piece *p, double x, double y)
{
    burial *b = user;
    const piece *old = b->old;
    const double slack = AS_DEEP * (old->pressed + old->dug);
    const bool is_pressed = old->pressed <= p->pressed + slack, is_dug = old->dug <= p->dug + slack;
    if (p == old || !((is_pressed && ~b->pressed) || (is_dug && ~b->dug)))
        return;
    const double length = dg_hypot(p->half[0], p->half[1]);
    const double ux = p->half[0] / length, uy = p->half[1] / length;
    const double room = (p->width - (WINDOW - AS_DEEP / 2) * old->width) / 2;
    const dg_quad sx = x + b->x, sy = y + b->y, along = sx * ux + sy * uy,
                  across = sy * ux - sx * uy;
    const double ahead = old->half[0] * ux + old->half[1] * uy;
    const double aside = old->half[1] * ux - old->half[0] * uy;
    if (!dg_any(dg_abs4(across) <= room + fabs(aside)))
        return;
    uint32_t windows = 0;
    DG_UNROLL
    for (int k = 0; k < STATIONS; k++) {
        const double share = 2.0 * k / (STATIONS - 1) - 1;
        windows |= dg_bits((dg_abs4(along + share * ahead) <= length + OVERHANG * p->width) &
                           (dg_abs4(across + share * aside) <= room))
                   << 4 * k;
    }
    b->pressed |= is_pressed ? windows : 0;
    b->dug |= is_dug ? windows : 0;
}

/* Whether the others are as deep all over it. */
static DG_WIDE bool is_buried(const dg_ruts *ruts, const piece *p)
{
    const double length = dg_hypot(p->half[0], p->half[1]), step = WINDOW_STEP * p->width;
    burial b = {p, LANES * (-p->half[1] * step / length), LANES * (p->half[0] * step / length), 0,
                0};
    visit_near(ruts, (dg_vec){p->x, p->y, p->z}, dg_hypot(length, 1.5 * step), cover, &b);
    return (b.pressed & b.dug) == UINT32_MAX;
}

static bool is_under(const piece *old, const piece *p)
{
    const double x = old->x - p->x, y = old->y - p->y, length = dg_hypot(p->half[0], p->half[1]);
    const double slack = AS_DEEP * (old->pressed + old->dug);
    return old->pressed <= p->pressed + slack && old->dug <= p->dug + slack &&
           fabs(x * p->half[0] + y * p->half[1]) <= length * length &&
           fabs(y * p->half[0] - x * p->half[1]) <= length * ALIGNED * p->width;
}

/* Unchains those of its square that the newest piece has buried. */
static void bury(dg_ruts *ruts, piece *newest)
{
    const double west = floor(newest->x), south = floor(newest->y);
    piece *newer = newest;
    uint64_t number = ruts->end - 1;
    for (int i = 0, kept = 1; i < LONGEST_CHAIN && number - newer->back >= ruts->first; i++) {
        piece *p = piece_at(ruts, number - newer->back);
        const bool is_here = p->x >= west && p->x < west + 1 && p->y >= south && p->y < south + 1;
        if (is_here && (kept == CROWD || (is_under(p, newest) && is_buried(ruts, p)))) {
            newer->back = link_of(ruts, (uint64_t)newer->back + p->back);
            p->back = BURIED;
        } else {
            kept += is_here;
            number -= newer->back;
            newer = p;
        }
    }
}

static void move_all(dg_ruts *from, dg_ruts *to)
{
    const dg_rut_range range = dg_ruts_range(from);
    for (uint64_t number = range.first; number < range.end; number++) {
        piece *p = add(to, *piece_at(from, number));
        if (p->back != BURIED)
            bury(to, p);
    }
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

/* One that is buried has the negative of its width. */
void dg_ruts_save(const dg_ruts *ruts, dg_bytes *bytes)
{
    const dg_rut_range range = dg_ruts_range(ruts);
    for (uint64_t number = range.first; number < range.end; number++) {
        const piece *p = piece_at(ruts, number);
        const double width = p->back == BURIED ? -p->width : p->width;
        const double reals[SAVED_REALS] = {p->x,       p->y,  p->z,       p->half[0], p->half[1],
                                           p->half[2], width, p->pressed, p->dug};
        for (int i = 0; i < SAVED_REALS; i++)
            dg_put_real(bytes, reals[i]);
    }
}

static piece take_piece(dg_cursor *saved)
{
    double reals[SAVED_REALS];
    for (int i = 0; i < SAVED_REALS; i++)
        reals[i] = dg_take_real(saved);
    piece p = piece_of(dg_load(reals), dg_load(reals + 3), fabs(reals[6]), reals[7], reals[8]);
    p.back = reals[6] < 0 ? BURIED : 0;
    return p;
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
