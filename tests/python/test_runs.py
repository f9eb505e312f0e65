"""Logs, of a vehicle and of a scene."""

import csv
import os
import subprocess
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import SOURCE, bench, driving

import drivegraph as dg


class VehicleLogs(unittest.TestCase):
    def test_an_input_acts_on_the_step_of_its_row(self):
        rig = dg.Vehicle(bench())
        log = rig.run(1.5, dt=0.5, inputs={"t.torque": [4, 8, -12]}, log=["s.speed"])
        assert_allclose(log["s.speed"], [0, 1, 3, 0], atol=1e-14)
        log = rig.run(1, dt=0.5, inputs={"t.torque": "400 N*cm"}, log="s.speed")
        assert_array_equal(log["time"], [1.5, 2, 2.5])
        assert_allclose(log["s.speed"], [0, 1, 2], atol=1e-14)
        self.assertEqual(rig.run(0, dt=1, inputs={"t.torque": 4})["time"].tolist(), [2.5])

    def test_rows_are_as_the_key_would_be_read(self):
        car, keys = driving(), ["chassis.x", "chassis.pose", "wheel_*.load", "wheel_f*.pose"]
        log = car.run(0.06, dt=0.02, inputs={"wheel_*.friction": [0.7, 0.8, 0.9]}, log=keys)
        self.assertEqual([a.shape for a in log.values()], [(4,), (4,), (4, 7), (4, 4), (4, 2, 7)])
        for key in keys:
            assert_array_equal(log[key][-1], car[key])
        assert_array_equal(car["wheel_*.friction"], [0.9] * 4)
        self.assertGreater(log["wheel_*.load"][0].min(), 3000)

    def test_a_wrong_request_takes_no_step(self):
        car = driving()
        for request in (
            {"dt": 0},
            {"dt": 0.1, "log": ["engine.torque_table"]},
            {"dt": 0.1, "log": ["chassis.*"]},
            {"dt": 0.1, "inputs": {"engine.throttle": np.ones(11)}},
        ):
            self.assertRaises(dg.MisuseError, car.run, 1, **request)
        self.assertEqual(car.time, 0)

    def test_a_failure_keeps_the_rows_before_it(self):
        with self.assertRaisesRegex(
            dg.SimulationError, r"^bench.xml:\d: s.\w+ is no longer finite"
        ) as caught:
            dg.Vehicle(bench()).run(30, dt=10, inputs={"t.torque": [2, 1e308, 0]}, log=["s.speed"])
        assert_allclose(caught.exception.log["s.speed"], [0, 10])


class Scenes(unittest.TestCase):
    def test_its_log_is_the_commands_csv(self):
        file = SOURCE / "examples/fleet.yaml"
        command = [f"{os.environ['BUILD']}/drivegraph", "run", file, "-o", "-", "--duration", "1"]
        command += ["--every", "0.1", "--set", "vehicle_control.steering_input=0.25"]
        names, *rows = csv.reader(subprocess.check_output(command, text=True).splitlines())
        settings = {"vehicle_control.steering_input": 0.25}
        log = dg.Scene(file, duration=1, every="100 ms", settings=settings).run()
        self.assertEqual(list(log), names)
        assert_array_equal(np.transpose(list(log.values())), np.array(rows, dtype=float))

    def test_it_is_stepped_tuned_and_rewound(self):
        scene = dg.Scene(SOURCE / "examples/demo.yaml", duration=3, rate=50, log=["chassis.speed"])
        while scene.time < 2:
            scene.step()
        state = scene.save()
        light = scene.run()
        self.assertTrue(scene.finished)
        self.assertEqual((light["time"][0], scene.units["chassis.speed"]), (2, "m/s"))
        scene.restore(state)
        np.testing.assert_equal(scene.run(), light)
        scene.restore(state)
        scene.vehicles["truck"]["chassis.mass"] *= 2
        self.assertLess(scene.run()["chassis.speed"][-1], light["chassis.speed"][-1])

    def test_a_failure_keeps_the_rows_before_it(self):
        files = {
            "g.xml": "<graph><script name='s' file='s.lua'/></graph>",
            "s.lua": "output('n') function pre_step(self) assert(self.time < 2) end",
        }
        scene = dg.Scene("g.xml", rate=1, log=["s.n"], context=dg.Context(files=files))
        with self.assertRaisesRegex(dg.SimulationError, "s.lua:1") as caught:
            scene.run()
        assert_array_equal(caught.exception.log["time"], [0, 1, 2])
