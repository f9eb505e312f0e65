/* Wavefront OBJ: the vertices and faces. Other statements are passed over. */
#include "base/number.h"
#include "formats/terrain/internal.h"

#define MAX_VERTICES (3 * DG_MAX_TRIANGLES)

typedef struct face {
    const char *text;
    size_t count; /* of its corners, which follow those of the face before */
} face;

typedef struct obj {
    const dg_terrain_reader *r;
    dg_pool *pool;
    const char *text, *at;
    double unit, height_unit; /* m */
    DG_LIST_OF(dg_vec) vertices;
    DG_LIST_OF(uint32_t) corners;
    DG_LIST_OF(face) faces;
    size_t triangle_count; /* those without area too */
} obj;

#define FAIL_AT(o, place, ...) DG_BAD_LINE((o)->r, dg_line_at((o)->text, place), __VA_ARGS__)

/* The next line's start if the backslash at `at` ends its own, or NULL. */
static const char *continuation(const char *at)
{
    at += 1 + strspn(at + 1, " \t");
    return dg_ends_line(*at) ? at + (*at != '\0') + (*at == '\r' && at[1] == '\n') : NULL;
}

static inline bool ends_statement(char c)
{
    return dg_ends_line(c) || c == '#';
}

static inline bool ends_word(const char *at)
{
    return *at == '\\' ? continuation(at) != NULL
                       : *at <= '#' && (dg_is_blank(*at) || ends_statement(*at));
}

/* Moves to the statement's next word. False if it has no more. */
static inline bool find_word(obj *o)
{
    const char *at = o->at;
    for (const char *next = at; next; next = *at == '\\' ? continuation(at) : NULL)
        for (at = next; dg_is_blank(*at);)
            at++;
    o->at = at;
    return !ends_statement(*at);
}

static inline void skip_word(obj *o)
{
    const char *at = o->at;
    while (!ends_word(at))
        at++;
    o->at = at;
}

/* A weight or a colour may follow the coordinates. */
static bool read_vertex(obj *o)
{
    double c[3];
    for (int i = 0; i < 3; i++) {
        if (!find_word(o))
            return FAIL_AT(o, o->at, "the vertex has %d coordinates; expected x, y and z", i);
        const char *end = dg_scan_number(o->at, &c[i]);
        if (!end || !ends_word(end) || !dg_is_coordinate(c[i]))
            return FAIL_AT(o, o->at,
                           "'%s' is not a coordinate; expected a number within %g of zero",
                           dg_word_at(o->pool, o->at), DG_MAX_COORDINATE);
        o->at = end;
    }
    const dg_vec v = o->r->options.y_up ? (dg_vec){c[0], -c[2], c[1]} : dg_load(c);
    const dg_vec scaled = {v.x * o->unit, v.y * o->unit, v.z * o->height_unit};
    *DG_PUSH(o->pool, o->vertices) = scaled;
    return (dg_is_coordinate(scaled.x) && dg_is_coordinate(scaled.y) &&
            dg_is_coordinate(scaled.z)) ||
           FAIL_AT(o, o->at, "in its unit, the vertex is over %g m from zero", DG_MAX_COORDINATE);
}

/* v, v/vt, v//vn or v/vt/vn. A negative v counts back from the latest vertex. */
static bool read_corner(obj *o)
{
    const bool backwards = *o->at == '-';
    const char *end = o->at + (backwards || *o->at == '+');
    size_t number = 0;
    for (; *end >= '0' && *end <= '9' && number <= MAX_VERTICES; end++)
        number = 10 * number + (size_t)(*end - '0');
    if (!number || number > MAX_VERTICES || (*end != '/' && !ends_word(end)))
        return FAIL_AT(o, o->at, "'%s' is not a corner; expected the number of a vertex, from 1",
                       dg_word_at(o->pool, o->at));
    if (backwards && number > o->vertices.count)
        return FAIL_AT(o, o->at, "there is no vertex -%zu; only %zu come before this face", number,
                       o->vertices.count);
    *DG_PUSH(o->pool, o->corners) = (uint32_t)(backwards ? o->vertices.count - number : number - 1);
    o->at = end;
    skip_word(o);
    return true;
}

static bool read_face(obj *o)
{
    face f = {o->at, 0};
    for (; find_word(o); f.count++)
        if (!read_corner(o))
            return false;
    if (f.count < 3)
        return FAIL_AT(o, f.text, "the face has %zu corners; expected at least 3", f.count);
    *DG_PUSH(o->pool, o->faces) = f;
    o->triangle_count += f.count - 2;
    return true;
}

/* Passes the keyword of a vertex or a face, and returns it; for anything else, 0. */
static char open_statement(obj *o)
{
    const bool is_known = find_word(o) && (*o->at == 'v' || *o->at == 'f') && ends_word(o->at + 1);
    return (char)(is_known ? *o->at++ : 0);
}

/* Returns how many words were left in it. */
static size_t close_statement(obj *o)
{
    size_t words = 0;
    for (; find_word(o); words++)
        skip_word(o);
    while (!dg_ends_line(*o->at))
        o->at++;
    o->at += *o->at != '\0';
    return words;
}

/* Before anything is allocated. A triangle takes two bytes at least, so most files are spared it.
 */
static bool check_counts(obj *o)
{
    size_t vertices = 0, triangles = 0;
    if (strlen(o->text) <= 2 * DG_MAX_TRIANGLES)
        return true;
    for (o->at = o->text; *o->at;) {
        const char *start = o->at, kind = open_statement(o);
        const size_t words = close_statement(o);
        if (kind == 'v' && ++vertices > MAX_VERTICES)
            return FAIL_AT(o, start, "too many vertices; expected at most %zu", MAX_VERTICES);
        if (kind == 'f' && words > 2 && (triangles += words - 2) > DG_MAX_TRIANGLES)
            return FAIL_AT(o, start, "too many triangles; expected at most %zu", DG_MAX_TRIANGLES);
    }
    return true;
}

/* A face may name vertices that come after it, so this waits for the file's end. */
static bool split_faces(const obj *o, dg_triangles *mesh)
{
    dg_splitter splitter = {.scratch = o->pool, .mesh = mesh};
    const uint32_t *corners = o->corners.items;
    DG_EACH (const face, f, o->faces) {
        for (size_t i = 0; i < f->count; i++)
            if (corners[i] >= mesh->vertex_count)
                return FAIL_AT(o, f->text, "there is no vertex %u; the file has %zu",
                               corners[i] + 1, mesh->vertex_count);
        if (!dg_polygon_split(&splitter, corners, f->count))
            return FAIL_AT(o, f->text, "the face is concave with %zu corners; expected at most %d",
                           f->count, DG_MAX_CONCAVE_CORNERS);
        corners += f->count;
    }
    return mesh->count || DG_BAD_FILE(o->r, "no face has any area; expected a surface");
}

static bool read_statements(const dg_terrain_reader *r, obj *o)
{
    *o = (obj){.r = r, .pool = r->reader->pool, .text = dg_terrain_text(r)};
    o->unit = r->options.unit > 0 ? r->options.unit : 1;
    o->height_unit = r->options.height_unit > 0 ? r->options.height_unit : o->unit;
    if (!o->text || !check_counts(o))
        return false;
    for (o->at = o->text; *o->at; close_statement(o)) {
        const char kind = open_statement(o);
        if (kind && !(kind == 'v' ? read_vertex(o) : read_face(o)))
            return false;
    }
    return true;
}

bool dg_obj_read_vertices(dg_reader *reader, const dg_file *file, const dg_vec **vertices,
                          size_t *count)
{
    obj o;
    const bool read = read_statements(&(dg_terrain_reader){.reader = reader, .file = file}, &o);
    *vertices = o.vertices.items;
    *count = o.vertices.count;
    return read;
}

bool dg_obj_read(const dg_terrain_reader *r, dg_triangles *triangles)
{
    obj o;
    if (!read_statements(r, &o))
        return false;
    if (!o.faces.count)
        return DG_BAD_FILE(r, "the mesh has no faces; expected lines such as 'f 1 2 3'");
    triangles->vertex_count = o.vertices.count;
    triangles->vertices = DG_NEW(r->kept, dg_vec, o.vertices.count);
    for (size_t i = 0; i < o.vertices.count; i++)
        triangles->vertices[i] = o.vertices.items[i];
    triangles->corners = dg_alloc(r->kept, o.triangle_count, sizeof *triangles->corners);
    return split_faces(&o, triangles);
}
