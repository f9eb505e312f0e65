"""Worlds, and a vehicle's bodies, shapes and ruts."""

import copy
import gc
import itertools
import math
import pickle
import typing
import unittest
import weakref

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import driving

import drivegraph as dg
from drivegraph import bodies
from drivegraph._native import ffi

CRATE = dg.Model("crate")
WEIGHT = 200.001 * 9.81
CUBE = list(itertools.product((-1, 1), repeat=3))


def run(world, seconds):
    for _ in range(round(seconds * 60)):
        world.step(1 / 60)


def hanging(world, **rope):
    crate = world.add_vehicle(dg.Vehicle(CRATE), z=5, settle=False)
    return crate, world.add_rope(dg.End(crate), dg.End(at=[0, 0, 8]), **rope)


class Worlds(unittest.TestCase):
    def test_a_blow_keeps_momentum_and_can_be_read(self):
        world, ice = dg.World(), dg.Ground.plane(friction=0)
        first = world.add_vehicle(dg.Vehicle(CRATE, ground=ice), speed=4)
        second = world.add_vehicle(dg.Vehicle(CRATE, ground=ice), id="b", x=1.5)
        self.assertEqual(list(world.vehicles), ["vehicle_0", "b"])
        impulse = np.zeros(3)
        for _ in range(20):
            world.step(1 / 60)
            for contact in world.contacts:
                self.assertEqual(contact[:2], ((first, second), ("shape", "shape")))
                impulse += contact.force / 60
        assert_allclose(impulse, [-400, 0, 0], atol=0.01)
        assert_allclose(second.bodies["chassis"].velocity, [2, 0, 0], atol=1e-5)

    def test_a_crate_starts_on_each_kind_of_object(self):
        upended = {"cylinder": (2, 4), "rotation": [0, 0, 1]}
        tipped = {"box": [4, 4, 2], "rotation": [math.sqrt(0.5), 0, 0, math.sqrt(0.5)]}
        for shape in ({"box": [4, 4, 4]}, {"hull": 2 * np.array(CUBE)}, upended, tipped):
            with self.subTest(shape):
                world = dg.World(threads=1)
                plinth = world.add_object(**shape, position=[0, 0, 1])
                crate = world.add_vehicle(dg.Vehicle(CRATE), z=9)
                self.assertAlmostEqual(crate["chassis.z"], 3.5, 3)
                run(world, 0.1)
                self.assertAlmostEqual(plinth.contact_force, WEIGHT, 1)
                self.assertEqual(world.contacts[0].parties, (crate, plinth))

    def test_an_object_moves_as_it_is_told(self):
        world = dg.World()
        ball = world.add_object(sphere=1, position=[1, 2, 3], velocity=[1, 0, 0])
        ball.move(spin=[0, 0, math.pi])
        run(world, 1)
        assert_allclose(ball.position, [2, 2, 3])
        assert_allclose(ball.rotation, [0, 0, 1, 0], atol=1e-9)
        assert_array_equal([ball.velocity, ball.spin], [[1, 0, 0], [0, 0, math.pi]])

    def test_a_rope_stretches_and_breaks(self):
        world = dg.World()
        _, rope = hanging(world, stiffness=2e4, damping=4e3)
        run(world, 2)
        assert_allclose([rope.tension, rope.length], [WEIGHT, 3], rtol=1e-4)
        assert_allclose(rope.ends[:, 2], [5 - WEIGHT / 2e4, 8], rtol=1e-4)
        world = dg.World()
        _, rope = hanging(world, strength=0.9 * WEIGHT)
        run(world, 0.1)
        self.assertTrue(rope.broken)

    def test_a_snapshot_resumes_in_another_world(self):
        worlds = dg.World(), dg.World()
        crates = [hanging(world, stiffness=2e4)[0] for world in worlds]
        crates[0].push([5e4, 0, 0])
        run(worlds[0], 0.3)
        worlds[1].restore(pickle.loads(pickle.dumps(worlds[0].save())))
        for world in worlds:
            run(world, 0.3)
        self.assertGreater(crates[0]["chassis.x"], 0.5)
        assert_array_equal(crates[0]["chassis.pose"], crates[1]["chassis.pose"])
        self.assertRaises(TypeError, copy.copy, worlds[0])

    def test_what_is_removed_is_gone(self):
        world = dg.World()
        crate, rope = hanging(world)
        post = world.add_object(sphere=1, position=[9, 0, 0])
        run(world, 0.1)
        world.remove(crate)
        self.assertTrue(rope.broken)
        for thing in (rope, post):
            world.remove(thing)
            self.assertRaises(dg.MisuseError, world.remove, thing)
        self.assertRaisesRegex(dg.MisuseError, "removed", lambda: post.position)
        self.assertRaisesRegex(dg.MisuseError, "removed", lambda: rope.tension)
        self.assertFalse(world.vehicles or world.objects or world.ropes)
        dg.World([crate]).step(0.01)

    def test_what_is_in_use_stays_alive(self):
        world = dg.World()
        crate, rope = hanging(world)
        run(world, 0.1)
        watched = weakref.ref(crate._handle)
        del world, crate
        gc.collect()
        self.assertAlmostEqual(rope.tension, WEIGHT, 1)
        self.assertIsNotNone(watched())
        del rope
        self.assertIsNone(watched())

    def test_mistakes_are_refused(self):
        world, other = dg.World(), dg.World()
        crate = world.add_vehicle(dg.Vehicle(CRATE), id="crate")
        here, post = dg.End(crate), other.add_object(sphere=1)
        for error, text, mistake in [
            (dg.BadInputError, "already", lambda: world.add_object(id="crate", sphere=1)),
            (dg.BadInputError, "one of", lambda: world.add_object(sphere=1, box=[1, 1, 1])),
            (dg.BadInputError, "length", lambda: world.add_object(cylinder=(1, 0))),
            (dg.BadInputError, "flat", lambda: world.add_object(hull=CUBE[:4])),
            (dg.MisuseError, "rows of three", lambda: world.add_object(hull=[1, 2, 3])),
            (dg.BadInputError, "strength", lambda: world.add_rope(here, dg.End(), strength=0)),
            (dg.BadInputError, "cab", lambda: world.add_rope(dg.End(crate, component="cab"), here)),
            (dg.Error, "world", lambda: world.add_rope(here, dg.End(post))),
            (dg.MisuseError, "already", lambda: other.add_vehicle(crate)),
            (dg.MisuseError, "dt", lambda: world.step(1)),
        ]:
            with self.subTest(text):
                self.assertRaisesRegex(error, text, mistake)
        world.add_object(id="wall", box=[1, 1, 1], position=[0, 0, 0.5])
        self.assertRaisesRegex(dg.BadInputError, "crate.*wall|wall.*crate", world.start)
        self.assertRaisesRegex(dg.MisuseError, "started", other.add_vehicle, crate, x=1)

    def test_a_vehicle_that_fails_is_named(self):
        files = {
            "bad.xml": "<graph><script name='s' file='s.lua'/></graph>",
            "s.lua": "function pre_step(self) error('no') end",
        }
        bad = dg.Vehicle(dg.Model("bad.xml", context=dg.Context(files=files)))
        world = dg.World([dg.Vehicle(CRATE), bad])
        self.assertRaises(dg.SimulationError, world.step, 0.01)
        self.assertEqual((world.failed, world.vehicles["vehicle_0"].time), (["vehicle_1"], 0.01))

    def test_a_scenes_world_can_be_read(self):
        text = """{fleet: [{id: c, blueprint: crate.xml, z0: 3}],
                   world: {objects: [{id: table, box: [4, 4, 2]}]}}"""
        scene = dg.Scene("s.yaml", context=dg.Context(files={"s.yaml": text}))
        scene.step()
        (contact,) = scene.world.contacts
        self.assertEqual(contact.parties, (scene.vehicles["c"], scene.world.objects["table"]))
        self.assertIsNone(dg.Scene("crate").world)


class Bodies(unittest.TestCase):
    def test_kinds_are_the_headers(self):
        spelt = [f"DG_{name.upper()}_SHAPE" for name in typing.get_args(bodies.Kind)]
        self.assertEqual(dict(enumerate(spelt)), ffi.typeof("dg_shape_kind").elements)

    def test_a_hull_is_in_its_bodys_frame(self):
        graph = dg.Graph("g")
        graph.add("chassis", "chassis", mass=1, inertia="1 1 1")
        graph.add("shape", "s", kind="hull", mesh="h.obj", scale=2, transform="5 0 0, 0 0 90 deg")
        graph.connect("chassis.body", "s.mount")
        context = dg.Context(files={"h.obj": "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n"})
        shape = dg.Vehicle(dg.Model(graph, context=context)).shapes["s"]
        self.assertEqual(
            (shape.body, shape.kind, shape.triangles.shape), ("chassis", "hull", (4, 3))
        )
        corners = sorted(map(tuple, shape.vertices.round(9)))
        assert_allclose(corners, [(1, 0, 0), (5, 0, 0), (5, 0, 6), (5, 2, 0)], atol=1e-9)

    def test_any_body_can_be_pushed(self):
        graph = dg.Graph("g")
        graph.add("chassis", "chassis", mass=100, inertia="1 2 2")
        graph.add("body", "b", mass=50, inertia="1 1 1")
        graph.add("prismatic", "j", axis="1 0 0")
        graph.connect("chassis.body", "j.parent")
        graph.connect("b.body", "j.child")
        vehicle = dg.Vehicle(graph, gravity=0)
        assert_array_equal(vehicle.bodies["chassis"].inertia, np.diag([1, 2, 2]))
        vehicle.place(z=5, settle=False)
        vehicle.push([500, 0, 0], body="b")
        vehicle.step(0.01)
        assert_allclose([b.velocity[0] for b in vehicle.bodies.values()], [0, 0.1], atol=1e-9)
        self.assertRaisesRegex(dg.BadInputError, "chassis, b", vehicle.push, body="c")

    def test_ruts_lie_behind_the_wheels(self):
        truck = driving()
        truck.ground = dg.Ground.road({"material": "clay"})
        self.assertEqual(truck.ruts().starts.shape, (0, 3))
        truck.place(speed=4)
        truck.run(1, dt=0.02)
        ruts = truck.ruts()
        assert_allclose(abs(ruts.ends[:, 1]), truck["wheel_fl.y"], atol=0.05)
        self.assertTrue(len(ruts.numbers) > 4 and all(ruts.depths > 0) and all(ruts.widths > 0.1))
        assert_array_equal(truck.ruts(since=ruts.numbers[3]).starts, ruts.starts[3:])
