#include "script/binding/convert.h"

#include "script/sandbox/vectors.h"

static dg_values *values_of(lua_State *lua)
{
    return dg_runtime_of(lua)->values;
}

/* ---- Reading ---- */

static size_t item_width(lua_State *lua, const dg_field *field)
{
    if (field->info.type == DG_MAP)
        return dg_chart_width(dg_value_of(values_of(lua)->block, field).numbers);
    return field->info.type == DG_TABLE ? 2 : dg_type_width(field->info.type);
}

size_t dg_item_count(lua_State *lua, const dg_field *field)
{
    return field->info.array
               ? field->info.length
               : dg_value_of(values_of(lua)->block, field).count / item_width(lua, field);
}

static void push_row(lua_State *lua, const double *numbers, size_t count)
{
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(lua, numbers[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

void dg_push_item(lua_State *lua, const dg_field *field, size_t item)
{
    DG_ASSERT(!item || item < dg_item_count(lua, field));
    const double *n =
        dg_value_of(values_of(lua)->block, field).numbers + item * item_width(lua, field);
    switch (field->info.type) {
    case DG_INTEGER:
        lua_pushinteger(lua, dg_whole_number(*n));
        break;
    case DG_BOOL:
        lua_pushboolean(lua, *n != 0);
        break;
    case DG_ENUM:
        lua_pushstring(lua, field->info.choices[(size_t)*n]);
        break;
    case DG_STRING:
        lua_pushstring(lua, (const char *)n);
        break;
    case DG_VECTOR:
        dg_push_vector(lua, dg_load(n), true);
        break;
    case DG_TRANSFORM:
        dg_push_transform(lua, (dg_pose){dg_load(n), {n[3], n[4], n[5], n[6]}});
        break;
    case DG_TABLE:
        push_row(lua, n, 2);
        break;
    case DG_MAP:
        dg_count_work(lua, (double)item_width(lua, field));
        push_row(lua, n + !item, item_width(lua, field) - !item);
        break;
    default:
        lua_pushnumber(lua, *n);
    }
}

/* ---- Writing ---- */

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
        dg_count_work(lua, *numbers / 8);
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

static int refuse_value(lua_State *lua, const dg_field_info *info, const char *expected)
{
    const char *got = luaL_typename(lua, -1);
    if (info->type != DG_ENUM || lua_type(lua, -1) != LUA_TSTRING)
        return luaL_error(lua, "%s: got a %s value; expected %s", info->path, got,
                          expected ? expected
                                   : lua_pushfstring(lua, "type %s", dg_type_names[info->type]));
    dg_hint hint = {.word = lua_tostring(lua, -1)};
    dg_watch(dg_sandbox_of(lua));
    dg_hint_offer_all(&hint, info->choices);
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

void dg_write_element(lua_State *lua, const dg_field *field, size_t element)
{
    double numbers[7];
    const dg_value value = {numbers, dg_type_width(field->info.type)};
    if (!to_element(lua, &field->info, numbers))
        refuse_value(lua, &field->info, NULL);
    else if (field->info.type != DG_REAL || !isfinite(numbers[0]))
        check_form(lua, field, value);
    dg_values_write_numbers(values_of(lua), field, field, element, value);
}

static lua_Integer sequence_length(lua_State *lua, const dg_field *field)
{
    const int top = lua_gettop(lua);
    if (!lua_istable(lua, top) && luaL_getmetafield(lua, top, "__len") == LUA_TNIL)
        refuse_value(lua, &field->info, "a sequence, such as { 1, 2 }");
    lua_settop(lua, top);
    const lua_Integer length = luaL_len(lua, top);
    dg_count_work(lua, (double)length);
    return length > 0 ? length : 0;
}

static void write_array(lua_State *lua, const dg_field *field)
{
    const lua_Integer length = sequence_length(lua, field);
    if ((size_t)length != field->info.length)
        luaL_error(lua, "%s: got %I elements; it is wired to %I", field->info.path, length,
                   (lua_Integer)field->info.length);
    for (lua_Integer i = 0; i < length; i++) {
        dg_count_work(lua, 1);
        lua_geti(lua, -1, i + 1);
        dg_write_element(lua, field, (size_t)i);
        lua_pop(lua, 1);
    }
}

static double number_at(lua_State *lua, const dg_field *field, lua_Integer index)
{
    dg_count_work(lua, 1);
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
        numbers[i] = number_at(lua, field, (lua_Integer)(is_table ? i % 2 : i) + 1);
        lua_pop(lua, is_table ? 1 : 0);
    }
    lua_pop(lua, 1);
    return (dg_value){numbers, count};
}

/* Likewise for a map, whose first row has no corner. */
static dg_value to_chart(lua_State *lua, const dg_field *field)
{
    const lua_Integer rows = sequence_length(lua, field);
    lua_geti(lua, -1, 1);
    const lua_Integer columns = sequence_length(lua, field);
    lua_pop(lua, 1);
    if (rows < 2 || (double)rows * ((double)columns + 1) > DG_MAX_CHART_NUMBERS)
        luaL_error(lua, "%s: expected two or more rows, and at most %d numbers", field->info.path,
                   DG_MAX_CHART_NUMBERS);
    const size_t count = (size_t)(rows * (columns + 1));
    double *numbers = lua_newuserdatauv(lua, count * sizeof(double), 0), *next = numbers;
    lua_insert(lua, -2);
    *next++ = (double)columns;
    for (lua_Integer row = 1; row <= rows; row++) {
        lua_geti(lua, -1, row);
        const lua_Integer length = sequence_length(lua, field);
        if (length != columns + (row > 1))
            luaL_error(lua, "%s: the map is ragged: row %I has %I numbers; expected %I",
                       field->info.path, row, length, columns + (row > 1));
        for (lua_Integer i = 1; i <= length; i++)
            *next++ = number_at(lua, field, i);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return (dg_value){numbers, count};
}

void dg_write_field(lua_State *lua, const dg_field *field)
{
    DG_ASSERT(field->info.role == DG_OUTPUT);
    if (field->info.array) {
        write_array(lua, field);
    } else if (!dg_is_indirect(field->info.type)) {
        dg_write_element(lua, field, 0);
    } else {
        const dg_value value =
            field->info.type == DG_MAP ? to_chart(lua, field) : to_numbers(lua, field);
        check_form(lua, field, value);
        if (!dg_values_write(values_of(lua), field, value))
            luaL_error(lua, "%s: there is no room for it in the scripts' memory", field->info.path);
    }
}
