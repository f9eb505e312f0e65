#include "rig.h"

const char *body_at(const char *name, const char *position, double mass, double inertia)
{
    return text("<body name='%s' position='%s' mass='%g' inertia='%g %g %g'/>\n", name, position,
                mass, inertia, inertia, inertia);
}

const char *joint(const char *type, const char *name, const char *bodies, const char *more)
{
    const dg_words ends = dg_split(test_pool(), bodies, " ");
    return text(
        "<%s name='%s' %s/><connections name='%s_ends'><connect from='%s.body' to='%s.parent'/>"
        "<connect from='%s.body' to='%s.child'/></connections>\n",
        type, name, more, name, ends.items[0], name, ends.items[1], name);
}

const char *boom_and_ram(void)
{
    return text("%s%s%s%s%s%s%s", body_at("boom", "5 0 0", 1000, 2000),
                body_at("barrel", "0 0 -3", 1, 0.1), body_at("rod", "4 0 0", 1, 0.1),
                joint("hinge", "lift", "base boom", "axis='0 -1 0'"),
                joint("hinge", "foot", "base barrel", "anchor='0 0 -3' axis='0 -1 0'"),
                joint("prismatic", "ram", "barrel rod", "anchor='0 0 -3' axis='4 0 3'"),
                joint("hinge", "eye", "rod boom", "anchor='4 0 0' axis='0 -1 0'"));
}

static void destroy_posture(void *posture)
{
    dg_posture_destroy(posture);
}

dg_status try_posture(const char *targets, dg_posture_def def, const dg_posture **posture)
{
    const dg_words words = dg_split(test_pool(), targets, ",=");
    dg_joint_target *parsed = DG_NEW(test_pool(), dg_joint_target, words.count);
    for (size_t i = 0; i < words.count / 2; i++) {
        const dg_setting setting = {words.items[2 * i], words.items[2 * i + 1], NULL, 0};
        assert_ok(dg_joint_target_parse(rig.model, &setting, &parsed[i], rig.errors));
    }
    def.size = sizeof def;
    def.targets = parsed;
    def.target_count = words.count / 2;
    dg_posture *computed = NULL;
    const dg_status status = dg_posture_compute(rig.vehicle, &def, &computed, rig.errors);
    *posture = *dg_pool_adopt(test_pool(), destroy_posture) = computed;
    return status;
}

void pose(const char *targets)
{
    const dg_posture *posture;
    assert_ok(try_posture(targets, (dg_posture_def){0}, &posture));
    assert_ok(dg_posture_apply(posture, rig.vehicle, 0, rig.errors));
}
