// Bullet as the host. Pickups drive in its world, and they and its bodies push each other.
//
//     c++ bullet_host.cpp $(pkg-config --cflags --libs drivegraph bullet) -o bullet_host
#include <btBulletDynamicsCommon.h>
#include <drivegraph.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>

namespace
{

const double DT = 1.0 / 60;
dg_errors *const errors = dg_errors_create();

void check(dg_status status)
{
    if (status != DG_OK) {
        std::fputs(dg_errors_text(errors), stderr);
        std::exit(1);
    }
}

btVector3 load(const double *v)
{
    return btVector3(v[0], v[1], v[2]);
}

void store(double *to, const btVector3 &v)
{
    std::copy(v.m_floats, v.m_floats + 3, to);
}

// A box of Bullet's, and what drivegraph is told of it. Its tag is its place among them.
struct Box {
    btBoxShape shape;
    btRigidBody rigid;
    dg_host_body told = {};
    dg_vehicle *truck = nullptr; // if it only mirrors a truck's chassis, for other trucks to touch
    btVector3 lever{0, 0, 0};    // from its middle to that one's centre of mass
    btVector3 linear{0, 0, 0}, angular{0, 0, 0}; // what contacts and joints added in the last step

    Box(const btVector3 &half, btScalar mass) : shape(half), rigid(mass, nullptr, &shape)
    {
        btVector3 inertia;
        shape.calculateLocalInertia(mass, inertia);
        rigid.setMassProps(mass, inertia);
        rigid.setActivationState(DISABLE_DEACTIVATION);
        rigid.setUserPointer(this);
        told.size = sizeof told;
    }

    // What the forces that Bullet has been given will add to its velocity.
    btVector3 pulled() const
    {
        const btVector3 weight = rigid.getGravity() * rigid.getLinearFactor();
        return (rigid.getTotalForce() * rigid.getInvMass() + weight) * DT;
    }

    void expect()
    {
        linear = rigid.getLinearVelocity() + pulled();
        angular = rigid.getAngularVelocity();
    }

    void learn()
    {
        linear = rigid.getLinearVelocity() - linear;
        angular = rigid.getAngularVelocity() - angular;
    }

    void tell()
    {
        store(told.center, rigid.getCenterOfMassPosition() + lever);
        store(told.velocity, rigid.getLinearVelocity());
        store(told.angular_velocity, rigid.getAngularVelocity());
        store(told.acceleration, (linear + pulled()) / DT);
        store(told.angular_acceleration, angular / DT);
        told.inverse_mass = rigid.getInvMass();
        for (int k = 0; k < 3; k++) {
            const btVector3 &turns = rigid.getAngularFactor();
            store(told.inverse_inertia[k], rigid.getInvInertiaTensorWorld()[k] * turns * turns[k]);
            told.is_locked[k] = rigid.getLinearFactor()[k] == 0;
        }
    }

    void mirror()
    {
        dg_body_info body = {};
        dg_shape_info box = {};
        body.size = sizeof body;
        box.size = sizeof box;
        dg_vehicle_get_body(truck, 0, &body);
        dg_vehicle_get_shape(truck, 0, &box);
        const btTransform frame(
            btQuaternion(body.pose[3], body.pose[4], body.pose[5], body.pose[6]), load(body.pose));
        shape.setImplicitShapeDimensions(load(box.extent) - btVector3(1, 1, 1) * shape.getMargin());
        rigid.setMassProps(body.mass,
                           btVector3(body.inertia[0][0], body.inertia[1][1], body.inertia[2][2]));
        rigid.setCenterOfMassTransform(btTransform(frame.getBasis(), frame * load(box.center)));
        rigid.setLinearVelocity(load(body.velocity));
        rigid.setAngularVelocity(load(body.angular_velocity));
        lever = frame.getBasis() * (load(body.center) - load(box.center));
        linear = -pulled(); // its wheels hold it up
        angular.setZero();
    }

    void take(const dg_reaction &reaction)
    {
        if (truck) {
            double force[3], torque[3];
            store(force, load(reaction.impulse) / DT);
            store(torque, load(reaction.angular_impulse) / DT);
            check(dg_vehicle_push_body(truck, 0, force, nullptr, torque, errors));
        } else {
            rigid.applyCentralImpulse(load(reaction.impulse));
            rigid.applyTorqueImpulse(load(reaction.angular_impulse));
        }
    }
};

// Keeps the deepest contacts of a probe that is larger than the query's by `margin`.
struct Touches : btCollisionWorld::ContactResultCallback {
    dg_ground_query &query;
    btCollisionObject probe;
    double margin;
    uint64_t own = 0; // the tag of the truck that asks

    Touches(dg_ground_query &asked, double more) : query(asked), margin(more)
    {
    }

    btScalar addSingleResult(btManifoldPoint &at, const btCollisionObjectWrapper *a, int, int,
                             const btCollisionObjectWrapper *b, int, int) override
    {
        const bool is_a = a->getCollisionObject() == &probe;
        const Box &box =
            *static_cast<Box *>((is_a ? b : a)->getCollisionObject()->getUserPointer());
        if (box.truck && box.told.tag <= own)
            return 0; // each pair of trucks is solved once, by the earlier
        dg_touch touch = {};
        store(touch.point, is_a ? at.getPositionWorldOnB() : at.getPositionWorldOnA());
        store(touch.normal, is_a ? at.m_normalWorldOnB : -at.m_normalWorldOnB);
        touch.depth = -at.getDistance() - margin;
        touch.friction = 1;
        dg_touch *place = query.touches + query.count;
        if (query.count < query.capacity)
            query.count++;
        else if ((place = std::min_element(query.touches, place, is_shallower))->depth >
                 touch.depth)
            return 0;
        *place = touch;
        query.bodies[place - query.touches] = &box.told;
        return 0;
    }

    static bool is_shallower(const dg_touch &a, const dg_touch &b)
    {
        return a.depth < b.depth;
    }
};

struct Host {
    std::deque<Box> boxes;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
    dg_ground *ground = nullptr;
    dg_model *model = nullptr;

    Host()
    {
        world.setGravity(btVector3(0, 0, -9.81));
        const auto answer_all = [](void *host, dg_ground_query *const *queries, size_t count) {
            for (size_t i = 0; i < count; i++)
                static_cast<Host *>(host)->answer(*queries[i]);
        };
        check(dg_ground_create_custom(answer_all, this, &ground, errors));
        check(dg_model_load(nullptr, "awd_4x4.xml", &model, errors));
        add_box({-30, 0, -1}, {50, 10, 1}, 0); // the floor, which ends at x = 20
    }

    ~Host()
    {
        for (Box &box : boxes)
            dg_vehicle_destroy(box.truck);
        dg_model_destroy(model);
        dg_ground_destroy(ground);
    }

    Box &add_box(const btVector3 &at, const btVector3 &half, btScalar mass)
    {
        boxes.emplace_back(half, mass);
        Box &box = boxes.back();
        box.told.tag = boxes.size() - 1;
        box.rigid.setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), at));
        world.addRigidBody(&box.rigid);
        return box;
    }

    Box &add_truck(double x, double speed)
    {
        dg_placement at = {};
        at.size = sizeof at;
        at.x = x;
        at.speed = speed;
        Box &box = add_box({0, 0, 0}, {1, 1, 1}, 1);
        box.rigid.setCollisionFlags(btCollisionObject::CF_NO_CONTACT_RESPONSE);
        check(dg_vehicle_create(model, &box.truck, errors));
        check(dg_vehicle_set_ground(box.truck, ground));
        check(dg_vehicle_start(box.truck, &at, errors));
        box.mirror();
        return box;
    }

    void answer(dg_ground_query &query)
    {
        if (query.probe == DG_PLUMB_PROBE) {
            query.touches[query.count++] = {
                {query.center[0], query.center[1], 0}, {0, 0, 1}, 0, {}, 1, nullptr};
            return; // trucks start on the floor; cast a ray to start them anywhere
        }
        // Whatever moves at up to 5 m/s is seen before it arrives.
        const btScalar margin = std::min(query.reach + 5 * query.dt, 0.5);
        btSphereShape ball(query.extent[0] + margin);
        btBoxShape block(load(query.extent) + btVector3(margin, margin, margin));
        btMatrix3x3 axes;
        for (int k = 0; k < 3; k++)
            axes[k] = load(query.axes[k]);
        Touches touches(query, margin);
        for (const Box &box : boxes)
            touches.own = box.truck == query.vehicle ? box.told.tag : touches.own;
        touches.probe.setWorldTransform(btTransform(axes.transpose(), load(query.center)));
        touches.probe.setCollisionShape(
            query.probe == DG_WHEEL_PROBE ? static_cast<btCollisionShape *>(&ball) : &block);
        world.contactTest(&touches.probe, touches);
    }

    // Trucks go first. Bullet then moves its bodies, with their reactions.
    void step()
    {
        for (Box &box : boxes)
            box.tell();
        for (Box &box : boxes) {
            if (!box.truck)
                continue;
            check(dg_vehicle_step(box.truck, DT, errors));
            const dg_reaction *reaction;
            for (size_t i = 0; (reaction = dg_vehicle_reaction(box.truck, i)); i++)
                boxes[reaction->tag].take(*reaction);
        }
        for (Box &box : boxes)
            box.expect();
        world.stepSimulation(DT, 0);
        for (Box &box : boxes)
            box.truck ? box.mirror() : box.learn();
        world.updateAabbs();
    }
};

void meet_a_crate()
{
    Host host;
    const Box &crate = host.add_box({3.2, 0, 0.5}, {0.5, 0.5, 0.5}, 200);
    host.add_truck(0, 2.84);
    btScalar fastest = 0;
    for (int i = 0; i < 2 / DT; i++) {
        host.step();
        fastest = std::max(fastest, crate.rigid.getLinearVelocity().length());
    }
    std::printf("crate: hit at 2.84 m/s, it reaches %.2f m/s\n", fastest);
}

void meet_a_truck()
{
    Host host;
    const Box &first = host.add_truck(0, 5), &second = host.add_truck(5, 0);
    for (int i = 0; i < 0.5 / DT; i++)
        host.step();
    std::printf("trucks: from 5 and 0 m/s, to %.2f and %.2f m/s\n",
                first.rigid.getLinearVelocity().x(), second.rigid.getLinearVelocity().x());
}

void drive_onto_a_sprung_deck()
{
    Host host;
    Box &deck = host.add_box({26.01, 0, -0.1}, {6, 2, 0.1}, 300);
    deck.rigid.setLinearFactor({0, 0, 1});
    deck.rigid.setAngularFactor(0);
    dg_vehicle *truck = host.add_truck(16, 3).truck;
    const dg_field *brake;
    check(dg_model_find(host.model, "vehicle_control.brake_input", &brake, errors));
    double load = 0, most = 0;
    for (int i = 0; i < 8 / DT; i++) {
        const double sag = -0.1 - deck.rigid.getCenterOfMassPosition().z();
        const double spring = 300 * 9.81 + 4e5 * sag - 8e3 * deck.rigid.getLinearVelocity().z();
        deck.rigid.applyCentralForce(btVector3(0, 0, spring));
        check(dg_set(truck, brake, i * DT > 3 ? 0.2 : 0, errors));
        host.step();
        const dg_reaction *reaction;
        for (size_t k = 0; (reaction = dg_vehicle_reaction(truck, k)); k++)
            if (reaction->tag == deck.told.tag)
                most = std::max(most, load = -reaction->impulse[2] / DT);
    }
    std::printf("deck: it bears %.1f kN at most, and %.1f kN at rest\n", most / 1e3, load / 1e3);
}

} // namespace

int main()
{
    meet_a_crate();
    meet_a_truck();
    drive_onto_a_sprung_deck();
    dg_errors_destroy(errors);
}
