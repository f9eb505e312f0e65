/* A host's type that is wrongly defined, or that makes wrong calls. */
#include "rig.h"

static const struct {
    dg_field_def field;
    const char *error;
} BAD_FIELDS[] = {
    {{.name = NULL}, "a-b: a field has no name"},
    {{.name = "x"}, "a-b.x: declared twice"},
    {{.name = "file"}, "this name is reserved"},
    {{.name = "2nd"}, "does not begin with a digit"},
    {{.name = "y", .role = (dg_role)9}, "its role or its type"},
    {{.name = "y", .type = DG_SHAFT}, "a port, and nothing else"},
    {{.name = "y", .role = DG_PORT}, "a port, and nothing else"},
    {{.name = "y", .type = DG_STRING}, "this input cannot be a string"},
    {{.name = "y", .role = DG_OUTPUT, .type = DG_TABLE}, "this output cannot be a table"},
    {{.name = "y", .type = DG_ENUM}, "an enum, and nothing else"},
    {{.name = "y", .type = DG_ENUM, .choices = (const char *const[]){"a", "a", NULL}}, "twice"},
    {{.name = "y", .type = DG_BOOL, .unit = "m"}, "takes no unit or limit"},
    {{.name = "y", .unit = "rmp"}, "did you mean 'rpm'"},
    {{.name = "y", .unit = "m", .max = "3 kg"}, "the unit 'kg' does not fit"},
    {{.name = "y", .min = "2", .max = "1"}, "is above its max"},
    {{.name = "y", .type = DG_INTEGER, .max = "1.5"}, "limits are whole"},
    {{.name = "y", .min = "1"}, "give it a default within its range"},
    {{.name = "y", .default_text = "many"}, "a-b.y: 'many' is not a finite number"},
    {{.name = "y", .default_text = "1", .required = true}, "has no default"},
};

static dg_type_def type_of(const char *name, const dg_field_def *fields, size_t count)
{
    return (dg_type_def){.size = sizeof(dg_type_def),
                         .name = name,
                         .fields = fields,
                         .field_count = count,
                         .field_size = sizeof *fields};
}

START_TEST(a_wrong_field_is_refused_and_the_name_stays_free)
{
    const dg_field_def fields[] = {{.name = "x"}, BAD_FIELDS[_i].field};
    dg_type_def def = type_of("a-b", fields, 2);
    ck_assert_int_eq(dg_context_add_type(rig.context, &def, rig.errors), DG_BAD_INPUT);
    assert_errors(BAD_FIELDS[_i].error);
    def.field_count = 1;
    assert_ok(dg_context_add_type(rig.context, &def, rig.errors));
}

START_TEST(a_name_needs_a_hyphen_and_must_be_new)
{
    const dg_type_def plain = type_of("fan", NULL, 0), named = type_of("acme-fan", NULL, 0);
    ck_assert_int_eq(dg_context_add_type(rig.context, &plain, rig.errors), DG_BAD_INPUT);
    assert_ok(dg_context_add_type(rig.context, &named, rig.errors));
    ck_assert_int_eq(dg_context_add_type(rig.context, &named, rig.errors), DG_BAD_INPUT);
    assert_errors("'fan' cannot name a type|there is a type 'acme-fan' already");
}

START_TEST(a_definition_is_copied_and_may_be_a_later_releases)
{
    char name[] = "gain", unit[] = "kg";
    const struct {
        dg_field_def field;
        double later;
    } fields[] = {{{.name = "x"}, 1}, {{.name = name, .unit = unit, .default_text = "2 t"}, 1}};
    dg_type_def def = type_of("a-b", &fields->field, 2);
    def.field_size = sizeof *fields;
    assert_ok(dg_context_add_type(rig.context, &def, rig.errors));
    name[0] = unit[0] = '?';
    load("<a-b name='c'/>");
    step();
    ck_assert_double_eq(get("c.gain"), 2000);
}

enum {
    SHAFT,
    ARMED,
    CURVE,
    MODE,
    STEPS
};
enum {
    TUNE,
    DESCRIBE,
    ADVANCE
};

static const struct {
    int when;
    const char *error;
} BAD_CALLS[] = {
    {TUNE, "it is too hot"},
    {TUNE, "writing a field is out of place in `tune`"},
    {TUNE, "reading a port is out of place in `tune`"},
    {TUNE, "dg_component_add_inertia: got -1"},
    {TUNE, "dg_component_add_mass does not take shaft"},
    {DESCRIBE, "dg_component_get: there is no field 99"},
    {DESCRIBE, "dg_component_get does not take curve, whose type is table"},
    {DESCRIBE, "curve was looked up at nan"},
    {DESCRIBE, "dg_component_add_force: expected a finite force"},
    {DESCRIBE, "dg_component_add_force: expected a finite weight"},
    {DESCRIBE, "dg_component_hold: there is no hold 1"},
    {DESCRIBE, "min <= 0 <= max"},
    {DESCRIBE, "dg_component_held is out of place in `describe`"},
    {ADVANCE, "dg_component_add_force is out of place in `advance`"},
    {ADVANCE, "armed is not an output"},
    {ADVANCE, "what it wrote to mode is not a finite, valid enum"},
    {ADVANCE, "steps takes 1 numbers"},
};

/* clang-format off */
static void blunder(dg_component *self, int which)
{
    const double one[] = {1};
    switch (which) {
    case 0: dg_component_fail(self, "it is too hot"); break;
    case 1: dg_component_set(self, STEPS, 1); break;
    case 2: dg_component_get(self, SHAFT); break;
    case 3: dg_component_add_inertia(self, SHAFT, -1); break;
    case 4: dg_component_add_mass(self, SHAFT, 1, NULL); break;
    case 5: dg_component_get(self, 99); break;
    case 6: dg_component_get(self, CURVE); break;
    case 7: dg_component_look_up(self, CURVE, NAN, NULL); break;
    case 8: dg_component_add_force(self, one, NAN, 0); break;
    case 9: dg_component_add_force(self, NULL, 1, 0); break;
    case 10: dg_component_hold(self, 1, one, 0, -1, 1); break;
    case 11: dg_component_hold(self, 0, one, 0, 1, -1); break;
    case 12: dg_component_held(self, 0); break;
    case 13: dg_component_add_force(self, one, 1, 0); break;
    case 14: dg_component_set(self, ARMED, 0); break;
    case 15: dg_component_set(self, MODE, 2); break;
    default: dg_component_set_numbers(self, STEPS, one, 0); break;
    }
}
/* clang-format on */

static void blunder_if_due(dg_component *self, int now, const void *user)
{
    const int which = *(const int *)user;
    if (BAD_CALLS[which].when == now && dg_component_get(self, ARMED))
        blunder(self, which);
}

static void tune(dg_component *self, void *user)
{
    dg_component_add_inertia(self, SHAFT, 1);
    blunder_if_due(self, TUNE, user);
}

static void describe(dg_component *self, double dt, void *user)
{
    (void)dt;
    dg_component_add_force(self, (double[]){1}, 60, 0);
    blunder_if_due(self, DESCRIBE, user);
}

static void advance(dg_component *self, double dt, void *user)
{
    (void)dt;
    dg_component_set(self, STEPS, dg_component_get(self, STEPS) + 1);
    blunder_if_due(self, ADVANCE, user);
}

static void load_blunderer(dg_context *context, int *which, dg_model **model)
{
    const dg_field_def fields[] = {
        [SHAFT] = {.name = "shaft", .role = DG_PORT, .type = DG_SHAFT},
        [ARMED] = {.name = "armed", .role = DG_PARAMETER, .type = DG_BOOL},
        [CURVE] = {.name = "curve", .role = DG_PARAMETER, .type = DG_TABLE},
        [MODE] = {"mode", DG_OUTPUT, DG_ENUM, .choices = (const char *const[]){"a", "b", NULL}},
        [STEPS] = {.name = "steps", .role = DG_OUTPUT, .type = DG_INTEGER}};
    dg_type_def def = type_of("a-b", fields, DG_COUNT(fields));
    def.hold_count = 1;
    def.user = which;
    def.tune = tune;
    def.describe = describe;
    def.advance = advance;
    assert_ok(dg_context_add_type(context, &def, rig.errors));
    add_graph("graph.xml", text("<a-b name='c'/><shaft name='s'/>%s", links("c.shaft s.shaft")));
    assert_ok(dg_model_load(context, "graph.xml", model, rig.errors));
}

START_TEST(a_wrong_call_fails_the_step_by_name_and_leaves_no_trace)
{
    load_blunderer(rig.context, &_i, &rig.model);
    assert_ok(dg_vehicle_create(rig.model, &rig.vehicle, rig.errors));
    step();
    set("c.armed", 1);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 1, rig.errors), DG_FAILED);
    assert_errors(text("graph.xml:2: c: |%s", BAD_CALLS[_i].error));
    set("c.armed", 0);
    step();
    ck_assert_double_eq(get("c.steps"), 2);
    assert_close(get("s.speed"), 2, 1e-14);
}

SUITE(custom_mistakes)
{
    ADD_LOOP(tests, a_wrong_field_is_refused_and_the_name_stays_free, BAD_FIELDS);
    tcase_add_test(tests, a_name_needs_a_hyphen_and_must_be_new);
    tcase_add_test(tests, a_definition_is_copied_and_may_be_a_later_releases);
    ADD_LOOP(tests, a_wrong_call_fails_the_step_by_name_and_leaves_no_trace, BAD_CALLS);
}
