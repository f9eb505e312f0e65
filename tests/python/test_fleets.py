"""Fleets."""

import multiprocessing
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import bench, driving

import drivegraph as dg


def benches(count, **options):
    model = bench()
    return dg.Fleet([dg.Vehicle(model) for _ in range(count)], outputs=["s.speed"], **options)


class Fleets(unittest.TestCase):
    def test_rows_go_in_and_out_whatever_their_layout(self):
        fleet = benches(3, inputs=["t.torque", "s.inertia"])
        columns = np.array([[2, 6, 12], [1, 2, 3]])
        assert_allclose(fleet.step(0.5, columns.T, steps=2), [[2], [3], [4]])
        assert_allclose(fleet.step(1), [[4], [6], [8]])
        assert_allclose(fleet.step(1, [-4, 1]), [[0], [2], [4]], atol=1e-14)
        assert_allclose(benches(3, inputs=["t.torque"]).step(1, [2, 4, 6]), [[1], [2], [3]])

    def test_a_wrong_shape_or_field_is_refused(self):
        fleet = benches(3, inputs=["t.torque", "s.inertia"])
        for inputs in np.ones(3), np.ones((2, 3)), np.ones((4, 2)):
            self.assertRaises(dg.MisuseError, fleet.step, 1, inputs)
        self.assertRaises(dg.MisuseError, benches, 2, inputs=["s.speed"])
        self.assertRaises(dg.MisuseError, benches, 0)
        self.assertRaises(dg.MisuseError, dg.Fleet, [driving(), driving()], outputs=["chassis.x"])

    def test_one_failure_is_raised_and_the_others_go_on(self):
        fleet = benches(3, inputs=["t.torque"])
        self.assertRaisesRegex(
            dg.BadInputError, "vehicle 1: t.torque", fleet.step, 1, [2, np.nan, 6]
        )
        assert_allclose(fleet.read(), [[1], [0], [3]])
        assert_array_equal(fleet.failed, [False, True, False])
        fleet.step(1, 0)
        assert_array_equal(fleet.failed, [False] * 3)

    def test_threads_give_the_bits_of_a_vehicle_by_itself(self):
        model = dg.Model("awd_4x4")
        alone, steering = driving(model), "vehicle_control.steering_input"
        vehicles = [driving(model) for _ in range(5)]
        fleet = dg.Fleet(vehicles, inputs=[steering], outputs=["wheel_*.pose"], threads=3)
        poses = fleet.step(0.02, np.linspace(0, 0.5, 5), steps=50)
        alone[steering] = 0.5
        for _ in range(50):
            alone.step(0.02)
        assert_array_equal(poses[4], alone["wheel_*.pose"].ravel())

    def test_it_works_in_a_forked_child(self):
        fleet = benches(4, inputs=["t.torque"], threads=2)
        fleet.step(1, 2)

        def work():
            assert_allclose(fleet.step(1), 2)

        child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
        child.start()
        child.join(60)
        self.assertEqual(child.exitcode, 0)
