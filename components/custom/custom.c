#include "custom/custom.h"

void dg_component_fail(dg_component *self, const char *message)
{
    if (self)
        DG_CUSTOM_FAIL(self, "%s", message && *message ? message : "it failed");
}

bool dg_custom_allows(dg_component *self, const char *call, unsigned moments)
{
    static const char *const names[] = {"tune", "reset", "describe", "advance", "publish"};
    if (self && !(self->moment & moments))
        DG_CUSTOM_FAIL(self, "%s is out of place in `%s`", call,
                       names[__builtin_ctz(self->moment)]);
    return self && self->moment & moments;
}

const dg_field *dg_custom_field(dg_component *self, const char *call, size_t index, unsigned types)
{
    if (!self)
        return NULL;
    const dg_group *group = &self->instance->type->group;
    const dg_field *field = index < group->fields.count ? group->fields.items[index] : NULL;
    if (field && types & 1U << field->info.type)
        return field;
    if (field)
        DG_CUSTOM_FAIL(self, "%s does not take %s, whose type is %s", call, field->info.name,
                       dg_type_names[field->info.type]);
    else
        DG_CUSTOM_FAIL(self, "%s: there is no field %zu", call, index);
    return NULL;
}
