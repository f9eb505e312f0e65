"""One vehicle: its values, its life and its snapshots."""

import math
import pickle
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import bench, driving, scratch

import drivegraph as dg

PICKUP = dg.Model("awd_4x4")


class Values(unittest.TestCase):
    def setUp(self):
        self.car = dg.Vehicle(PICKUP)

    def test_each_type_is_pythons_own(self):
        for path, given, wanted in [
            ("chassis.mass", "1.5 t", 1500.0),
            ("chassis.mass", np.float32(1024), 1024.0),
            ("vehicle_control.throttle", 7, 1.0),
            ("transmission.gear_selection", np.int64(-1), -1),
            ("transmission.park", np.True_, True),
            ("transmission.mode", "manual", "manual"),
            ("wheel_fl.tire_file", "sedan_205_55r16.tir", "sedan_205_55r16.tir"),
            ("engine.limiter_rpm", None, None),
            ("chassis.size", None, None),
        ]:
            self.car[path] = given
            self.assertEqual((self.car[path], type(self.car[path])), (wanted, type(wanted)))

    def test_arrays_keep_their_shape_whatever_their_layout(self):
        for path, value in [
            ("chassis.inertia", np.arange(1, 7)[::2]),
            ("transmission.gear_ratios", [3.0]),
            ("transmission.reverse_ratios", []),
            ("engine.torque_table", np.array([[0, 900, 5000], [7, 8, 9]]).T),
        ]:
            self.car[path] = value
            assert_array_equal(self.car[path], np.array(value, dtype=float), strict=True)

    def test_a_map_is_a_matrix_with_or_without_its_corner(self):
        matrix = [[2, 0, 1], [1000, -20, 200], [3000, -40, 400]]
        for rows in (matrix, [[0, 1], *matrix[1:]], np.array([[np.nan, 0, 1], *matrix[1:]])):
            self.car["engine.torque_map"] = None
            self.assertIsNone(self.car["engine.torque_map"])
            self.car["engine.torque_map"] = rows
            assert_array_equal(self.car["engine.torque_map"], matrix)

    def test_a_pattern_takes_one_value_or_a_row_for_each(self):
        self.car["wheel_*.friction"] = 0.5
        self.car["wheel_f*.friction"] = [0.1, 0.2]
        self.car["diff_*.shaft_axis"] = [0, 1, 0]
        self.car["diff_*.kind"] = "locked"
        assert_array_equal(self.car["wheel_*.friction"], [0.1, 0.2, 0.5, 0.5])
        assert_array_equal(self.car["diff_*.shaft_axis"], [[0, 1, 0]] * 3)
        self.assertEqual(self.car["diff_*.kind"], ["locked"] * 3)

    def test_a_refusal_changes_nothing(self):
        for error, key, value in [
            (dg.BadInputError, "chassis.mass", -1),
            (dg.BadInputError, "chassis.mass", math.nan),
            (dg.BadInputError, "chassis.mass", None),
            (dg.BadInputError, "chassis.mass", "3 m"),
            (dg.BadInputError, "wheel_*.friction", [0.1, 0.2, 0.3, -1]),
            (dg.MisuseError, "wheel_*.friction", [0.1, 0.2]),
            (dg.MisuseError, "chassis.mass", [1, 2]),
            (dg.MisuseError, "chassis.inertia", 1),
            (dg.MisuseError, "engine.torque_table", [[1, 2, 3], [4, 5, 6]]),
            (dg.MisuseError, "chassis.x", 1),
            (dg.MisuseError, "engine.shaft", 1),
            (dg.MisuseError, "wheel_fl.tire_file", 1),
            (dg.MisuseError, bench().field("s.inertia"), 1),
            (KeyError, "chassis.weight", 1),
            (TypeError, "chassis.mass", {}),
        ]:
            with self.subTest(key=key, value=value), self.assertRaises(error):
                self.car[key] = value
        for key in ("engine.shaft", bench().field("s.inertia")):
            self.assertRaises(dg.MisuseError, self.car.__getitem__, key)
        self.assertEqual(self.car.tuning(), "{}\n")

    def test_a_tuning_passes_through_text_and_files(self):
        self.car.tune({"chassis.mass": "2 t", "transmission.gear_ratios": [3, 1 / 3]})
        by_text, by_file = dg.Vehicle(PICKUP), dg.Vehicle(PICKUP)
        by_text.tune(self.car.tuning())
        with scratch() as folder:
            self.car.save_tuning(folder / "t.yaml")
            by_file.load_tuning(folder / "t.yaml")
        for car in by_text, by_file:
            self.assertEqual(car["chassis.mass"], 2000)
            assert_array_equal(car["transmission.gear_ratios"], [3, 1 / 3])


class Life(unittest.TestCase):
    def test_it_is_placed_and_placed_again_while_its_clock_runs(self):
        car = dg.Vehicle(PICKUP, ground=dg.Ground.plane(grade=0.1))
        car.place(x=100, yaw=0.5, speed=3)
        assert_allclose(
            [car["chassis.x"], car["chassis.yaw"], car["chassis.speed"]], [100, 0.5, 3], 1e-2
        )
        assert_allclose(
            car["wheel_fl.contact_point"][2], car["wheel_fl.contact_point"][0] * np.tan(0.1)
        )
        car.step(0.25)
        car.ground = None
        car.place(z=50, settle=False, roll=1)
        assert_allclose([car.time, car["chassis.z"], car["chassis.roll"]], [0.25, 50, 1])

    def test_gravity_and_pushes_act(self):
        graph = dg.Graph("rock")
        graph.add("chassis", "c", mass=10, inertia=[2, 2, 2])
        rock = dg.Vehicle(graph, gravity=1.62)
        rock.place(z=100, settle=False)
        rock.push([30, 0, 0])
        rock.step(0.5)
        assert_allclose([rock["c.vx"], rock["c.vz"]], [1.5, -0.81])
        self.assertRaises(dg.MisuseError, rock.push, [1, 2])
        self.assertRaises(dg.BadInputError, dg.Vehicle, graph, gravity=math.nan)

    def test_a_failed_step_raises_and_a_stopped_vehicle_needs_a_reset(self):
        rig = dg.Vehicle(bench())
        rig["t.torque"] = 1e308
        self.assertRaisesRegex(dg.SimulationError, "no longer finite", rig.step, 100)
        self.assertRaises(dg.MisuseError, rig.step, 0)
        rig["t.torque"] = 4
        rig.step(1)
        rig.stop()
        self.assertRaisesRegex(dg.MisuseError, "has stopped", rig.place)
        rig.reset()
        rig.step(2)
        self.assertAlmostEqual(rig["s.speed"], 4, places=12)
        self.assertEqual((rig.time, rig.statistics.steps), (2, 1))


class Snapshots(unittest.TestCase):
    def test_every_way_of_keeping_one_continues_to_the_bit(self):
        car = driving(PICKUP)
        car.run(2, dt=0.02)
        state = car.save()
        wanted = car.run(2, dt=0.02, log=["wheel_*.pose"])
        with scratch():
            state.write("a.state")
            read = dg.Snapshot.read("a.state")
        for kept in state, read, dg.Snapshot(bytes(state)), pickle.loads(pickle.dumps(state)):
            other = dg.Vehicle("awd_4x4")
            other.restore(kept)
            np.testing.assert_equal(other.run(2, dt=0.02, log=["wheel_*.pose"]), wanted)
        self.assertIs(car.save(state), state)

    def test_a_damaged_or_foreign_one_is_refused(self):
        state = driving(PICKUP).save()
        self.assertRaises(dg.BadInputError, dg.Snapshot, bytes(state)[:-9])
        self.assertRaises(dg.BadInputError, dg.Vehicle(bench()).restore, state)
