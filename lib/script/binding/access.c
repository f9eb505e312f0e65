/* A script's view of its fields. Nothing is copied: each read and write goes to the vehicle.
 *
 * An array, a list or a table is seen through a view. self.inputs and its like keep those as their
 * user values. */
#include "script/binding/instance.h"

typedef struct role_fields {
    const dg_names *names;
    const dg_group *group;
    dg_role role;
} role_fields;

static const dg_class FIELDS, VIEW;

static dg_values *values_of(lua_State *lua)
{
    return ((const dg_runtime *)dg_sandbox_of(lua)->owner)->values;
}

static dg_value value_of(lua_State *lua, const dg_field *field)
{
    return dg_value_of(values_of(lua)->block, field);
}

static int push_element(lua_State *lua, const dg_field_info *info, const double *numbers)
{
    switch (info->type) {
    case DG_INTEGER:
        lua_pushinteger(lua, (lua_Integer)dg_clamp(*numbers, -0x1p62, 0x1p62));
        break;
    case DG_BOOL:
        lua_pushboolean(lua, *numbers != 0);
        break;
    case DG_ENUM:
        lua_pushstring(lua, info->choices[(size_t)*numbers]);
        break;
    case DG_STRING:
        lua_pushstring(lua, (const char *)numbers);
        break;
    case DG_VECTOR:
        dg_push_vector(lua, dg_load(numbers), true);
        break;
    case DG_TRANSFORM:
        dg_push_transform(
            lua, (dg_pose){dg_load(numbers), {numbers[3], numbers[4], numbers[5], numbers[6]}});
        break;
    default:
        lua_pushnumber(lua, *numbers);
    }
    return 1;
}

/* Converts the value on top of the stack. False if it has the wrong type. */
static bool to_element(lua_State *lua, const dg_field_info *info, double numbers[7])
{
    dg_pose pose;
    const int type = lua_type(lua, -1);
    switch (info->type) {
    case DG_BOOL:
        *numbers = lua_toboolean(lua, -1);
        return type == LUA_TBOOLEAN;
    case DG_ENUM:
        *numbers = type == LUA_TSTRING ? dg_word_index(info->choices, lua_tostring(lua, -1)) : -1;
        dg_charge(lua, *numbers * (1 + dg_weight(lua, -1)) / 8);
        return *numbers >= 0;
    case DG_VECTOR:
    case DG_TRANSFORM:
        if (!(info->type == DG_VECTOR ? dg_to_vector(lua, -1, &pose.position)
                                      : dg_to_transform(lua, -1, &pose)))
            return false;
        memcpy(numbers, &pose, dg_type_width(info->type) * sizeof(double));
        return true;
    default:
        *numbers = lua_tonumber(lua, -1);
        return type == LUA_TNUMBER;
    }
}

/* For comparing a wrong word with one that might have been meant. */
static void charge_hint(lua_State *lua, int word, const char *candidate)
{
    dg_charge(lua, 50 + (double)(lua_rawlen(lua, word) + strlen(candidate)) / 64);
}

static int refuse_value(lua_State *lua, const dg_field_info *info, const char *expected)
{
    const char *got = luaL_typename(lua, -1);
    if (info->type != DG_ENUM || lua_type(lua, -1) != LUA_TSTRING)
        return luaL_error(lua, "%s: got a %s value; expected %s", info->path, got,
                          expected ? expected
                                   : lua_pushfstring(lua, "type %s", dg_type_names[info->type]));
    dg_hint hint = {.word = lua_tostring(lua, -1)};
    for (const char *const *choice = info->choices; *choice; choice++) {
        charge_hint(lua, -1, *choice);
        dg_hint_offer(&hint, *choice);
    }
    return luaL_error(lua, "%s: '%s' is not one of its choices%s", info->path, hint.word,
                      dg_hint_text(&hint));
}

static void check_form(lua_State *lua, const dg_field *field, dg_value value)
{
    if (dg_value_check_form(field, value, DG_NOWHERE, NULL))
        return;
    char message[256] = "";
    dg_errors errors = {0};
    dg_value_check_form(field, value, DG_NOWHERE, &errors);
    dg_write(&(dg_writer){message, sizeof message, 0}, "%s",
             errors.count ? errors.items->message : field->info.path);
    dg_errors_clear(&errors);
    luaL_error(lua, "%s", message);
}

static void write_any_element(lua_State *lua, const dg_field *field, size_t element)
{
    double numbers[7];
    const dg_value value = {numbers, dg_type_width(field->info.type)};
    if (!to_element(lua, &field->info, numbers))
        refuse_value(lua, &field->info, NULL);
    else if (field->info.type != DG_REAL || !isfinite(numbers[0]))
        check_form(lua, field, value);
    dg_values_write_numbers(values_of(lua), field, field, element, value);
}

/* Nearly every write is of a real within its range, which needs no more than a store. */
static inline void write_element(lua_State *lua, const dg_field *field, size_t element)
{
    const dg_field_info *info = &field->info;
    const double number =
        info->type == DG_REAL && lua_type(lua, -1) == LUA_TNUMBER ? lua_tonumber(lua, -1) : NAN;
    if (isfinite(number) && number >= info->min && number <= info->max)
        dg_numbers_at(values_of(lua)->block, field->offset)[element] = number;
    else
        write_any_element(lua, field, element);
}

static lua_Integer sequence_length(lua_State *lua, const dg_field *field)
{
    if (!lua_istable(lua, -1) && !dg_to_view(lua, -1))
        refuse_value(lua, &field->info, "a sequence, such as { 1, 2 }");
    const lua_Integer length = luaL_len(lua, -1);
    dg_charge(lua, (double)length * (1 + dg_weight(lua, -1)));
    return length > 0 ? length : 0;
}

static void write_array(lua_State *lua, const dg_field *field)
{
    const lua_Integer length = sequence_length(lua, field);
    if ((size_t)length != field->info.length)
        luaL_error(lua, "%s: got %I elements; it is wired to %I", field->info.path, length,
                   (lua_Integer)field->info.length);
    for (lua_Integer i = 0; i < length; i++) {
        if (lua_geti(lua, -1, i + 1) == LUA_TTABLE)
            dg_charge(lua, 6 * dg_weight(lua, -1));
        write_element(lua, field, (size_t)i);
        lua_pop(lua, 1);
    }
}

static double number_at(lua_State *lua, const dg_field *field, lua_Integer index)
{
    if (lua_geti(lua, -1, index) != LUA_TNUMBER)
        refuse_value(lua, &field->info, "numbers");
    const double number = lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return number;
}

/* Replaces the value on top of the stack by a buffer that holds its numbers. */
static dg_value to_numbers(lua_State *lua, const dg_field *field)
{
    const bool is_string = field->info.type == DG_STRING, is_table = field->info.type == DG_TABLE;
    if (is_string && lua_type(lua, -1) != LUA_TSTRING)
        refuse_value(lua, &field->info, NULL);
    const size_t count = is_string ? strlen(lua_tostring(lua, -1)) / sizeof(double) + 1
                                   : (size_t)sequence_length(lua, field) * (is_table ? 2 : 1);
    double *numbers =
        memset(lua_newuserdatauv(lua, count * sizeof(double), 0), 0, count * sizeof(double));
    lua_insert(lua, -2);
    if (is_string)
        memcpy(numbers, lua_tostring(lua, -1), strlen(lua_tostring(lua, -1)));
    for (size_t i = 0; i < count && !is_string; i++) {
        if (is_table && lua_geti(lua, -1, (lua_Integer)(i / 2) + 1) != LUA_TTABLE)
            refuse_value(lua, &field->info, "rows, such as { { 0, 1 }, { 2, 3 } }");
        if (is_table)
            dg_charge(lua, dg_weight(lua, -1));
        numbers[i] = number_at(lua, field, (lua_Integer)(is_table ? i % 2 : i) + 1);
        lua_pop(lua, is_table ? 1 : 0);
    }
    lua_pop(lua, 1);
    return (dg_value){numbers, count};
}

static void write_indirect(lua_State *lua, const dg_field *field)
{
    const dg_value value = to_numbers(lua, field);
    check_form(lua, field, value);
    if (!dg_values_write(values_of(lua), field, value))
        luaL_error(lua, "%s: there is no room for it in the scripts' memory", field->info.path);
}

static inline void check_is_output(lua_State *lua, const dg_field *field)
{
    if (field->info.role != DG_OUTPUT)
        luaL_error(lua, "%s is declared with %s(); a script can write only its outputs",
                   field->info.path, dg_role_names[field->info.role]);
}

/* ---- self.inputs, self.parameters, self.outputs ---- */

static int refuse_name(lua_State *lua)
{
    const role_fields *fields = lua_touserdata(lua, 1);
    const char *role = dg_role_names[fields->role];
    dg_hint hint = {.word = luaL_checkstring(lua, 2)};
    DG_EACH (dg_field *, field, fields->group->fields)
        charge_hint(lua, 2, (*field)->info.name);
    const dg_field *other = dg_group_find(fields->group, hint.word);
    if (other)
        return luaL_error(lua, "'%s' is in self.%ss, not self.%ss", hint.word,
                          dg_role_names[other->info.role], role);
    DG_EACH (dg_field *, field, fields->group->fields)
        if ((*field)->info.role == fields->role)
            dg_hint_offer(&hint, (*field)->info.name);
    return luaL_error(lua, "no %s '%s' is declared%s", role, hint.word, dg_hint_text(&hint));
}

/* The field that the key names, and the number of its view. */
static inline const dg_field *look_up(lua_State *lua, int *view)
{
    const role_fields *fields = lua_touserdata(lua, 1);
    size_t length = 0;
    const char *text = lua_tolstring(lua, 2, &length);
    const dg_name *name = dg_name_slot(fields->names, text ? text : "", length);
    if (!name->text || name->role != fields->role)
        refuse_name(lua);
    *view = name->view;
    return fields->group->fields.items[name->field];
}

static const dg_field *viewed(lua_State *lua, int index)
{
    return *(const dg_field **)lua_touserdata(lua, index);
}

static int get_field(lua_State *lua)
{
    int view;
    const dg_field *field = look_up(lua, &view);
    if (view)
        lua_getiuservalue(lua, 1, view);
    else if (field->info.type == DG_REAL)
        lua_pushnumber(lua, *dg_numbers_at(values_of(lua)->block, field->offset));
    else
        push_element(lua, &field->info, value_of(lua, field).numbers);
    return 1;
}

static int set_field(lua_State *lua)
{
    int view;
    const dg_field *field = look_up(lua, &view);
    check_is_output(lua, field);
    if (field->info.array)
        write_array(lua, field);
    else if (dg_is_indirect(field->info.type))
        write_indirect(lua, field);
    else
        write_element(lua, field, 0);
    return 0;
}

/* ---- Views of arrays, lists and tables ---- */

static size_t item_width(const dg_field *field)
{
    return field->info.type == DG_TABLE ? 2 : dg_type_width(field->info.type);
}

static lua_Integer item_count(lua_State *lua, const dg_field *field)
{
    return (lua_Integer)(field->info.array ? field->info.length
                                           : value_of(lua, field).count / item_width(field));
}

static int view_length(lua_State *lua)
{
    lua_pushinteger(lua, item_count(lua, viewed(lua, 1)));
    return 1;
}

static int view_get(lua_State *lua)
{
    const dg_field *field = viewed(lua, 1);
    const lua_Integer index = luaL_checkinteger(lua, 2);
    if (index < 1 || index > item_count(lua, field))
        return 0;
    const double *numbers = value_of(lua, field).numbers + (size_t)(index - 1) * item_width(field);
    if (field->info.type != DG_TABLE)
        return push_element(lua, &field->info, numbers);
    lua_createtable(lua, 2, 0);
    for (int i = 0; i < 2; i++) {
        lua_pushnumber(lua, numbers[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int view_set(lua_State *lua)
{
    const dg_field *field = viewed(lua, 1);
    const lua_Integer index = luaL_checkinteger(lua, 2);
    check_is_output(lua, field);
    if (!field->info.array)
        return luaL_error(lua, "%s: assign the whole %s", field->info.path,
                          dg_type_names[field->info.type]);
    if (index < 1 || (size_t)index > field->info.length)
        return luaL_error(lua, "%s has no element %I; it is wired to %I", field->info.path, index,
                          item_count(lua, field));
    write_element(lua, field, (size_t)index - 1);
    return 0;
}

static int view_call(lua_State *lua)
{
    const dg_field *field = viewed(lua, 1);
    if (field->info.type != DG_TABLE)
        return luaL_error(lua, "%s is not a table, so it cannot be called", field->info.path);
    const dg_array *table = *dg_array_at(values_of(lua)->block, field->offset);
    const double x = luaL_checknumber(lua, 2);
    lua_pushnumber(lua, isnan(x) ? x : dg_curve_at(table, x, NULL));
    return 1;
}

static int view_next(lua_State *lua)
{
    const lua_Integer index = (lua_Integer)((lua_Unsigned)luaL_checkinteger(lua, 2) + 1);
    lua_pushinteger(lua, index);
    return lua_geti(lua, 1, index) == LUA_TNIL ? 1 : 2;
}

static int view_pairs(lua_State *lua)
{
    lua_pushcfunction(lua, view_next);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    return 3;
}

static const luaL_Reg FIELDS_METHODS[] = {
    {"__index", get_field}, {"__newindex", set_field}, {NULL, NULL}};
static const luaL_Reg VIEW_METHODS[] = {{"__index", view_get},   {"__newindex", view_set},
                                        {"__len", view_length},  {"__call", view_call},
                                        {"__pairs", view_pairs}, {NULL, NULL}};
static const dg_class FIELDS = {"fields", FIELDS_METHODS}, VIEW = {"field", VIEW_METHODS};

static bool is_viewed(const dg_field *field, dg_role role)
{
    return field->info.role == role && dg_has_view(field->info.type, field->info.array);
}

void dg_push_fields(lua_State *lua, const dg_instance *instance, dg_role role)
{
    int views = 0;
    DG_EACH (dg_field *, field, instance->group->fields)
        views += is_viewed(*field, role);
    *(role_fields *)lua_newuserdatauv(lua, sizeof(role_fields), views) =
        (role_fields){&instance->program->names, instance->group, role};
    dg_set_class(lua, &FIELDS);
    views = 0;
    DG_EACH (dg_field *, field, instance->group->fields)
        if (is_viewed(*field, role)) {
            *(const dg_field **)lua_newuserdatauv(lua, sizeof(const dg_field *), 0) = *field;
            dg_set_class(lua, &VIEW);
            lua_setiuservalue(lua, -2, ++views);
        }
}

bool dg_to_fields(lua_State *lua, int index, dg_role *role)
{
    const role_fields *fields = dg_to_class(lua, index, &FIELDS);
    if (fields)
        *role = fields->role;
    return fields != NULL;
}

const dg_field *dg_to_view(lua_State *lua, int index)
{
    return dg_to_class(lua, index, &VIEW) ? viewed(lua, index) : NULL;
}
