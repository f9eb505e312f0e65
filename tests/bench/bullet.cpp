/* As in drivegraph, each chassis is a box that touches the ground and no other vehicle. */
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <deque>
#include <vector>

#include <drivegraph.h>

extern "C" {
#include "course.h"
#include "rival.h"
}

namespace
{

const int GROUND = btBroadphaseProxy::StaticFilter, CHASSIS = btBroadphaseProxy::DefaultFilter;
const float RELIEF = 3; /* the field's heights are within this of zero, m */

struct build {
    float mass, length, width, height, radius, wheelbase;
};
const build PICKUP = {1900, 5.2F, 1.8F, 1.0F, 0.38F, 3.0F};
const build TRUCK = {12880, 5.2F, 2.5F, 1.6F, 0.55F, 3.475F};

/* Straight at the ground, which spares Bullet a search among the other vehicles. */
struct ground_rays : btVehicleRaycaster {
    explicit ground_rays(btCollisionObject *object) : ground(object)
    {
    }

    void *castRay(const btVector3 &from, const btVector3 &to,
                  btVehicleRaycasterResult &result) override
    {
        btCollisionWorld::ClosestRayResultCallback hit(from, to);
        btCollisionWorld::rayTestSingle(btTransform(btMatrix3x3::getIdentity(), from),
                                        btTransform(btMatrix3x3::getIdentity(), to), ground,
                                        ground->getCollisionShape(), ground->getWorldTransform(),
                                        hit);
        if (!hit.hasHit())
            return nullptr;
        result.m_hitPointInWorld = hit.m_hitPointWorld;
        result.m_hitNormalInWorld = hit.m_hitNormalWorld.normalized();
        result.m_distFraction = hit.m_closestHitFraction;
        return ground;
    }

    btCollisionObject *ground;
};

std::vector<float> sample_field()
{
    std::vector<float> heights;
    for (int j = 0; j < FIELD_SIDE; j++)
        for (int i = 0; i < FIELD_SIDE; i++)
            heights.push_back(
                float(landscape(i + (1 - FIELD_SIDE) / 2.0, j + (1 - FIELD_SIDE) / 2.0)));
    return heights;
}

} // namespace

struct rival {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    std::vector<float> heights = sample_field();
    btHeightfieldTerrainShape field{FIELD_SIDE, FIELD_SIDE, heights.data(), -RELIEF,
                                    RELIEF,     2,          false};
    btRigidBody ground{0, nullptr, &field};
    ground_rays rays{&ground};
    const build kind;
    btBoxShape box{btVector3(kind.length, kind.width, kind.height) / 2};
    std::deque<btRigidBody> bodies;
    std::deque<btRaycastVehicle> vehicles;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};

    explicit rival(const build &b) : kind(b)
    {
    }
};

static btRigidBody &add_body(rival *r, const dg_placement &at)
{
    btVector3 inertia;
    r->box.calculateLocalInertia(r->kind.mass, inertia);
    r->bodies.emplace_back(r->kind.mass, nullptr, &r->box, inertia);
    btRigidBody &body = r->bodies.back();
    const float z = float(landscape(at.x, at.y)) + r->kind.height / 2 + r->kind.radius + 0.3F;
    body.setWorldTransform(btTransform(btQuaternion(btVector3(0, 0, 1), float(at.yaw)),
                                       btVector3(float(at.x), float(at.y), z)));
    body.setActivationState(DISABLE_DEACTIVATION);
    r->world.addRigidBody(&body, CHASSIS, GROUND);
    return body;
}

/* Bullet's springs and dampers are for each kilogram of the chassis. */
static void add_vehicle(rival *r, int wheels, const dg_placement &at)
{
    btRaycastVehicle::btVehicleTuning tuning;
    tuning.m_suspensionStiffness = 80.0F / float(wheels);
    tuning.m_suspensionCompression = tuning.m_suspensionDamping = 8.0F / float(wheels);
    tuning.m_maxSuspensionForce = 10 * r->kind.mass;
    tuning.m_frictionSlip = 1;
    r->vehicles.emplace_back(tuning, &add_body(r, at), &r->rays);
    btRaycastVehicle &vehicle = r->vehicles.back();
    vehicle.setCoordinateSystem(1, 2, 0);
    const int axles = wheels / 2;
    for (int i = 0; i < wheels; i++) {
        const int axle = i / 2;
        const btVector3 mount(r->kind.wheelbase * (0.5F - float(axle) / float(axles - 1)),
                              (i % 2 ? -0.44F : 0.44F) * r->kind.width, 0.3F - r->kind.height / 2);
        vehicle.addWheel(mount, btVector3(0, 0, -1), btVector3(0, -1, 0), 0.45F, r->kind.radius,
                         tuning, axle < axles / 2);
    }
    r->world.addVehicle(&vehicle);
}

rival *rival_create(int wheels, int count)
{
    rival *r = new rival(wheels == 4 ? PICKUP : TRUCK);
    r->world.setGravity(btVector3(0, 0, -9.81F));
    r->world.addRigidBody(&r->ground, GROUND, CHASSIS);
    for (int i = 0; i < count; i++)
        add_vehicle(r, wheels, lap_start(i));
    for (int i = 0; i < RATE; i++)
        rival_step(r, LAP_STEPS);
    return r;
}

void rival_step(rival *r, int step)
{
    for (btRaycastVehicle &vehicle : r->vehicles) {
        double controls[CONTROLS];
        lap_controls(step, vehicle.getRigidBody()->getLinearVelocity().length(), controls);
        const double share = double(r->kind.mass) / vehicle.getNumWheels();
        for (int i = 0; i < vehicle.getNumWheels(); i++) {
            vehicle.applyEngineForce(float(3 * share * controls[THROTTLE]), i);
            vehicle.setBrake(float(8 * share * controls[BRAKE] / RATE), i);
            if (vehicle.getWheelInfo(i).m_bIsFrontWheel)
                vehicle.setSteeringValue(float(0.5 * controls[STEERING]), i);
        }
    }
    r->world.stepSimulation(1.0F / RATE, 0);
}

bool rival_is_driving(const rival *r)
{
    return std::all_of(r->vehicles.begin(), r->vehicles.end(), [](const btRaycastVehicle &v) {
        const btRigidBody *body = v.getRigidBody();
        const btVector3 at = body->getCenterOfMassPosition();
        return body->getWorldTransform().getBasis()[2].z() > 0.9F &&
               std::abs(at.z()) < 2 * RELIEF && body->getLinearVelocity().length() > 2;
    });
}

void rival_destroy(rival *r)
{
    delete r;
}
