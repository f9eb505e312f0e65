#include "script/sandbox/vectors.h"

#include "base/text.h"

#define VECTOR "vector"
#define TRANSFORM "transform"

static const char *const AXES[] = {"x", "y", "z", NULL};
const char *const dg_vector_members[] = {"x",     "y",      "z",          "dot",
                                         "cross", "length", "normalized", NULL};
const char *const dg_transform_members[] = {"x",   "y",        "z",       "roll",   "pitch",
                                            "yaw", "position", "inverse", "rotate", NULL};

int dg_push_vector(lua_State *lua, dg_vec vector, bool frozen)
{
    dg_boxed_vector *box = dg_push_object(lua, &dg_vector_class, sizeof *box, 0);
    *box = (dg_boxed_vector){{vector.x, vector.y, vector.z}, frozen};
    return 1;
}

int dg_push_transform(lua_State *lua, dg_pose pose)
{
    *(dg_pose *)dg_push_object(lua, &dg_transform_class, sizeof pose, 0) = pose;
    return 1;
}

bool dg_to_vector(lua_State *lua, int index, dg_vec *vector)
{
    const dg_boxed_vector *box = dg_to_object(lua, index, &dg_vector_class);
    double numbers[3] = {0};
    bool complete = lua_istable(lua, index);
    index = lua_absindex(lua, index);
    for (int i = 0; i < 3 && complete; i++) {
        if (lua_getfield(lua, index, AXES[i]) == LUA_TNIL) {
            lua_pop(lua, 1);
            lua_geti(lua, index, i + 1);
        }
        complete = lua_type(lua, -1) == LUA_TNUMBER;
        numbers[i] = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
    *vector = dg_load(box ? box->numbers : numbers);
    return box || complete;
}

bool dg_to_transform(lua_State *lua, int index, dg_pose *pose)
{
    const dg_pose *box = dg_to_object(lua, index, &dg_transform_class);
    *pose = box ? *box : DG_IDENTITY;
    return box || dg_to_vector(lua, index, &pose->position);
}

static dg_vec check_vector(lua_State *lua, int index)
{
    dg_vec vector;
    luaL_argexpected(lua, dg_to_vector(lua, index, &vector), index, VECTOR);
    return vector;
}

static dg_pose check_transform(lua_State *lua, int index)
{
    const dg_pose *pose = dg_to_object(lua, index, &dg_transform_class);
    luaL_argexpected(lua, pose, index, TRANSFORM);
    return pose ? *pose : DG_IDENTITY;
}

static int return_number(lua_State *lua, double number)
{
    lua_pushnumber(lua, number);
    return 1;
}

/* Constructors take three numbers, one vector, or nothing. */
static dg_vec three_arguments(lua_State *lua)
{
    if (lua_gettop(lua) == 0)
        return DG_ZERO;
    if (lua_gettop(lua) == 1)
        return check_vector(lua, 1);
    const double x = luaL_checknumber(lua, 1), y = luaL_checknumber(lua, 2);
    return (dg_vec){x, y, luaL_checknumber(lua, 3)};
}

static int new_vector(lua_State *lua)
{
    return dg_push_vector(lua, three_arguments(lua), false);
}

static int new_translation(lua_State *lua)
{
    return dg_push_transform(lua, (dg_pose){three_arguments(lua), DG_IDENTITY.rotation});
}

static int new_rotation(lua_State *lua)
{
    return dg_push_transform(lua, (dg_pose){DG_ZERO, dg_quat_from_angles(three_arguments(lua))});
}

static int vector_add(lua_State *lua)
{
    return dg_push_vector(lua, dg_add(check_vector(lua, 1), check_vector(lua, 2)), false);
}

static int vector_subtract(lua_State *lua)
{
    return dg_push_vector(lua, dg_sub(check_vector(lua, 1), check_vector(lua, 2)), false);
}

static int vector_negate(lua_State *lua)
{
    return dg_push_vector(lua, dg_scale(check_vector(lua, 1), -1), false);
}

static int vector_multiply(lua_State *lua)
{
    const int number = lua_type(lua, 1) == LUA_TNUMBER ? 1 : 2;
    return dg_push_vector(
        lua, dg_scale(check_vector(lua, 3 - number), luaL_checknumber(lua, number)), false);
}

static int vector_divide(lua_State *lua)
{
    const dg_vec v = check_vector(lua, 1);
    const double divisor = luaL_checknumber(lua, 2);
    return dg_push_vector(lua, (dg_vec){v.x / divisor, v.y / divisor, v.z / divisor}, false);
}

static int vector_equals(lua_State *lua)
{
    dg_vec a, b;
    lua_pushboolean(lua, dg_to_vector(lua, 1, &a) && dg_to_vector(lua, 2, &b) && a.x == b.x &&
                             a.y == b.y && a.z == b.z);
    return 1;
}

static int vector_dot(lua_State *lua)
{
    return return_number(lua, dg_dot(check_vector(lua, 1), check_vector(lua, 2)));
}

static int vector_cross(lua_State *lua)
{
    return dg_push_vector(lua, dg_cross(check_vector(lua, 1), check_vector(lua, 2)), false);
}

static int vector_length(lua_State *lua)
{
    return return_number(lua, dg_length(check_vector(lua, 1)));
}

static int vector_normalized(lua_State *lua)
{
    return dg_push_vector(lua, dg_normalized(check_vector(lua, 1)), false);
}

static int vector_text(lua_State *lua)
{
    const dg_vec v = check_vector(lua, 1);
    lua_pushfstring(lua, "vector(%f, %f, %f)", v.x, v.y, v.z);
    return 1;
}

/* The member's place in `names`; anything else is an error. */
static int check_member(lua_State *lua, const char *kind, const char *const *names)
{
    const char *name = luaL_checkstring(lua, 2);
    const int index = dg_word_index(names, name);
    if (index >= 0)
        return index;
    dg_hint hint = {.word = name};
    dg_hint_offer_all(&hint, names);
    return luaL_error(lua, "a %s has no '%s'%s", kind, name, dg_hint_text(&hint));
}

static int vector_get(lua_State *lua)
{
    static const lua_CFunction methods[] = {vector_dot, vector_cross, vector_length,
                                            vector_normalized};
    const int member = check_member(lua, VECTOR, dg_vector_members);
    if (member < 3)
        return return_number(lua, ((const double *)dg_to_object(lua, 1, &dg_vector_class))[member]);
    lua_pushcfunction(lua, methods[member - 3]);
    return 1;
}

static int vector_set(lua_State *lua)
{
    dg_boxed_vector *box = dg_to_object(lua, 1, &dg_vector_class);
    if (box->frozen)
        return luaL_error(lua,
                          "this vector is a field's value; change a copy, made with vector(v), "
                          "and assign that");
    box->numbers[check_member(lua, VECTOR, AXES)] = luaL_checknumber(lua, 3);
    return 0;
}

static int transform_multiply(lua_State *lua)
{
    const dg_pose outer = check_transform(lua, 1);
    if (dg_to_object(lua, 2, &dg_transform_class))
        return dg_push_transform(lua, dg_pose_times(outer, check_transform(lua, 2)));
    return dg_push_vector(lua, dg_pose_apply(outer, check_vector(lua, 2)), false);
}

static int transform_inverse(lua_State *lua)
{
    return dg_push_transform(lua, dg_pose_inverse(check_transform(lua, 1)));
}

static int transform_rotate(lua_State *lua)
{
    const dg_axes axes = dg_axes_of(check_transform(lua, 1).rotation);
    return dg_push_vector(lua, dg_from_axes(&axes, check_vector(lua, 2)), false);
}

static dg_vec angles_of(dg_pose pose)
{
    const dg_axes axes = dg_axes_of(pose.rotation);
    return dg_angles_of(&axes);
}

static int transform_text(lua_State *lua)
{
    const dg_pose pose = check_transform(lua, 1);
    const dg_vec p = pose.position, a = angles_of(pose);
    lua_pushfstring(lua, "translation(%f, %f, %f) * rotation(%f, %f, %f)", p.x, p.y, p.z, a.x, a.y,
                    a.z);
    return 1;
}

static int transform_get(lua_State *lua)
{
    enum {
        ANGLES = 3,
        POSITION = 6,
        INVERSE
    };
    const dg_pose pose = check_transform(lua, 1);
    const int member = check_member(lua, TRANSFORM, dg_transform_members);
    if (member < POSITION) {
        double numbers[3];
        dg_store(numbers, member < ANGLES ? pose.position : angles_of(pose));
        return return_number(lua, numbers[member % 3]);
    }
    if (member == POSITION)
        return dg_push_vector(lua, pose.position, true);
    lua_pushcfunction(lua, member == INVERSE ? transform_inverse : transform_rotate);
    return 1;
}

static int transform_set(lua_State *lua)
{
    return luaL_error(
        lua, "a transform cannot be changed; make another with translation() * rotation()");
}

static const luaL_Reg VECTOR_METHODS[] = {{"__index", vector_get},     {"__newindex", vector_set},
                                          {"__add", vector_add},       {"__sub", vector_subtract},
                                          {"__unm", vector_negate},    {"__mul", vector_multiply},
                                          {"__div", vector_divide},    {"__eq", vector_equals},
                                          {"__tostring", vector_text}, {NULL, NULL}};
static const luaL_Reg TRANSFORM_METHODS[] = {{"__index", transform_get},
                                             {"__newindex", transform_set},
                                             {"__mul", transform_multiply},
                                             {"__tostring", transform_text},
                                             {NULL, NULL}};

const dg_class dg_vector_class = {VECTOR, VECTOR_METHODS};
const dg_class dg_transform_class = {TRANSFORM, TRANSFORM_METHODS};
const luaL_Reg dg_geometry_constructors[] = {{"vector", new_vector},
                                             {"translation", new_translation},
                                             {"rotation", new_rotation},
                                             {NULL, NULL}};
