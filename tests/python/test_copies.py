"""Copies, and what is read before the start."""

import copy
import unittest

from numpy.testing import assert_allclose, assert_array_equal
from support import SOURCE, bench, driving, scratch

import drivegraph as dg

COPIERS = copy.copy, copy.deepcopy


class Copies(unittest.TestCase):
    def test_a_vehicle_s_copy_goes_its_own_way(self):
        for copier in COPIERS:
            vehicle = dg.Vehicle(bench())
            vehicle["t.torque"] = 4
            vehicle.step(1)
            twin = copier(vehicle)
            twin["s.inertia"] = 4
            twin.step(1)
            assert_allclose([vehicle["s.speed"], twin["s.speed"]], [2, 3])
            self.assertEqual((vehicle.time, vehicle["s.inertia"], twin.time), (1, 2, 2))

    def test_a_copy_has_the_ground_gravity_and_state(self):
        moon = dg.Vehicle("awd_4x4", ground=dg.Ground.plane(grade=0.1), gravity=1.62)
        scene = dg.Scene(SOURCE / "examples/hill.yaml")
        scene.step()
        for vehicle in moon, *scene.vehicles.values():
            twin = copy.copy(vehicle)
            logs = [v.run(0.2, dt=0.01, log=["chassis.pose"]) for v in (vehicle, twin)]
            assert_array_equal(logs[0]["chassis.pose"], logs[1]["chassis.pose"])

    def test_a_copy_has_the_scripts_that_were_reloaded(self):
        with scratch() as folder:
            script = "output('y') function pre_step(self) self.outputs.y = {} end"
            (folder / "s.lua").write_text(script.format(1))
            (folder / "g.xml").write_text("<graph><script name='s' file='s.lua'/></graph>")
            vehicle = dg.Vehicle("g.xml")
            vehicle.step(0.01)
            (folder / "s.lua").write_text(script.format(2))
            vehicle.reload_scripts()
            twin = copy.copy(vehicle)
            twin.step(0.01)
            self.assertEqual(twin["s.y"], 2)
            (folder / "s.lua").write_text(script.format(3))
            self.assertRaisesRegex(dg.MisuseError, "changed again", copy.copy, vehicle)

    def test_a_fleet_s_copy_has_vehicles_of_its_own(self):
        for copier in COPIERS:
            fleet = dg.Fleet([dg.Vehicle(bench())], inputs=["t.torque"], outputs=["s.speed"])
            fleet.step(1, 2)
            assert_allclose(copier(fleet).step(1), 2)
            assert_allclose(fleet.read(), 1)
        twin, vehicle = copy.deepcopy((fleet, fleet.vehicles[0]))
        self.assertIs(twin.vehicles[0], vehicle)

    def test_a_graph_s_copy_is_edited_apart(self):
        for copier in COPIERS:
            graph = dg.Graph("g", label="a <b>\n& é")
            node = graph.add("shaft", "s", inertia=2)
            graph.connect("t.shaft", "s.shaft")
            twin, before = copier(graph), graph.xml()
            self.assertEqual(twin.xml(), before)
            twin.connect("u.shaft", "s.shaft")
            self.assertEqual((graph.xml(), twin.xml().count("<connections")), (before, 1))
            self.assertRaises(TypeError, copier, node)

    def test_the_rest_are_shared_copied_or_refused(self):
        model = bench()
        for copier in COPIERS:
            for fixed in model, model.field("s.speed"), dg.Ground.plane(), dg.Context():
                self.assertIs(copier(fixed), fixed)
            self.assertRaisesRegex(TypeError, "restore", copier, dg.Scene("awd_4x4"))
            vehicle = dg.Vehicle(model)
            state = vehicle.save()
            twin = copier(state)
            vehicle.step(1)
            vehicle.save(into=state)
            vehicle.restore(twin)
            self.assertEqual(vehicle.time, 0)


class BeforeTheStart(unittest.TestCase):
    def test_outputs_are_those_of_the_start(self):
        vehicle = driving()
        fleet = dg.Fleet([vehicle], outputs=["wheel_*.load"])
        for _ in range(2):
            read, own = fleet.read()[0], vehicle["wheel_*.load"]
            log = vehicle.run(0.1, dt=0.01, log=["wheel_*.load"])
            self.assertGreater(read.sum(), 9.81 * vehicle["chassis.mass"])
            assert_array_equal([read, own], [log["wheel_*.load"][0]] * 2)
            vehicle.reset()

    def test_reading_does_not_start_it(self):
        vehicle = dg.Vehicle(bench())
        fleet = dg.Fleet([vehicle], outputs=["s.speed"])
        for speed in 3, 5:
            vehicle["s.initial_speed"] = speed
            assert_allclose([fleet.read()[0, 0], vehicle["s.speed"]], speed)

    def test_a_scene_s_vehicle_is_where_the_scene_puts_it(self):
        def placed():
            return dg.Scene("awd_4x4", settings={"x0": 7}).vehicles["awd_4x4"]

        assert_allclose(placed()["chassis.x"], 7, atol=0.01)
        assert_allclose(dg.Fleet([placed()], outputs=["chassis.x"]).read(), 7, atol=0.01)
