"""Manoeuvres, sweeps, tests and fits."""

import _thread
import threading
import unittest

import numpy as np

import drivegraph as dg

FILES = {
    "wheel.xml": """<graph><shaft name="s" inertia="2"/><torque_source name="t" torque="1"/>
        <script name="x" file="x.lua"/>
        <connections name="c"><connect from="t.shaft" to="s.shaft"/></connections></graph>""",
    "x.lua": """parameter('word', {type = 'string'})
        function on_simulation_start(self) print(self.parameters.word) end""",
}


def flywheel(on_print=None, duration=2, **options):
    """Its speed is torque * time / inertia."""
    context = dg.Context(files=FILES, on_print=on_print)
    return dg.sweep(
        "wheel.xml", rate=10, duration=duration, log=["s.speed"], context=context, **options
    )


class Sweeps(unittest.TestCase):
    def test_a_grid_is_in_order_and_has_the_closed_form(self):
        vary = {"s.inertia": np.array([1, 500]), "t.torque": "1..3:3"}
        table = flywheel(vary=vary, statistics=["max", "mean"], threads=3)
        self.assertEqual(list(table), [*vary, "s.speed.max", "s.speed.mean", "time", "error"])
        np.testing.assert_array_equal(table["t.torque"], [1, 2, 3, 1, 2, 3])
        np.testing.assert_allclose(table["s.speed.mean"], [1, 2, 3, 0.002, 0.004, 0.006])
        self.assertFalse(any(table["error"]))

    def test_words_stay_words_and_a_failed_run_keeps_its_row(self):
        printed = []
        table = flywheel(
            lambda _, line: printed.append(line),
            vary={"x.word": ["a,b", "c"], "s.inertia": [-1, 4]},
        )
        self.assertEqual(list(table["x.word"]), ["a,b", "a,b", "c", "c"])
        self.assertEqual(sorted(printed), ["a,b", "c"])
        np.testing.assert_allclose(table["s.speed"], [np.nan, 0.5, np.nan, 0.5])
        self.assertRegex(table["error"][0], "s.inertia")

    def test_samples_depend_on_the_seed_alone(self):
        def draw(**options):
            return list(flywheel(sample={"t.torque": "1..2"}, samples=5, **options)["s.speed"])

        self.assertEqual(draw(seed=3, threads=1), draw(seed=3, threads=4))
        self.assertNotEqual(draw(seed=3), draw(seed=4))

    def test_a_mistake_is_raised(self):
        self.assertRaisesRegex(dg.BadInputError, "'inertia'", flywheel, vary={"s.inertai": [1]})
        self.assertRaises(dg.BadInputError, flywheel, vary={"s.inertia": []})
        self.assertRaises(dg.BadInputError, flywheel, vary={"x.word": ['a", "b']})
        self.assertRaises(dg.MisuseError, flywheel)

    def test_ctrl_c_ends_it(self):
        with self.assertRaises(KeyboardInterrupt):
            flywheel(lambda *_: _thread.interrupt_main(), 1e9, vary={"s.inertia": [1]})


class Manoeuvres(unittest.TestCase):
    def test_a_stop_on_ice_has_the_closed_form_and_its_trace(self):
        settings = {"**.tire_type": "coulomb"}
        sheet = dg.manoeuvre(
            "braking", "awd_4x4", settings=settings, rate=60, mu=0.2, speed="36 km/h", trace=True
        )
        stop = sheet.tests["braking"]
        self.assertAlmostEqual(stop.figures["full_pedal_distance"], 100 / (0.4 * 9.81), delta=1.3)
        self.assertEqual((stop.refusal, stop.units["speed"]), (None, "m/s"))
        self.assertEqual(sheet.trace["time"][-1], stop.figures["time"])
        self.assertEqual(set(sheet.trace["run"]), {1, 2})

    def test_a_table_is_by_column(self):
        table = (
            dg.manoeuvre("steady-circle", "awd_4x4", rate=60, radius=40)
            .tests["steady-circle"]
            .table
        )
        np.testing.assert_allclose(
            table["speed"] ** 2 / 40, table["lateral_acceleration"], rtol=0.06
        )
        self.assertGreater(len(table["speed"]), 5)

    def test_a_mistake_is_raised(self):
        self.assertRaisesRegex(dg.BadInputError, "'braking'", dg.manoeuvre, "brakign", "awd_4x4")

    def test_ctrl_c_ends_it(self):
        model = dg.Model("awd_4x4")
        with self.assertRaises(KeyboardInterrupt):
            threading.Timer(0.1, _thread.interrupt_main).start()
            dg.manoeuvre("all", model, rate=10_000)  # which would take minutes


class Fits(unittest.TestCase):
    context = dg.Context(
        files={
            "wheel.xml": FILES["wheel.xml"].replace('<script name="x" file="x.lua"/>', ""),
            "log.csv": "t,w\n5,0\n6,1.5\n7,\n8,4.5\n9,7\n",
            "test.yaml": "fleet: [{blueprint: wheel.xml}]\nexpect: [{always: s.speed < 6}]\n",
        }
    )

    def fit(self, **options):
        options |= {"match": {"s.speed": "w"}, "start": "first", "context": self.context}
        return dg.fit("wheel.xml", "log.csv", **options)

    def test_it_finds_a_torque_and_reports_on_what_is_held_out(self):
        found = self.fit(vary={"t.torque": (0, 9)}, validate=(9, 10), weights={"s.speed": 2})
        self.assertAlmostEqual(found.values["t.torque"].after, 3)
        self.assertAlmostEqual(found.signals["s.speed"].held_out["after"], 1)
        np.testing.assert_allclose(found.signals["s.speed"].after, 1.5 * (found.time - 5))
        self.assertRegex(found.tuning, "^t.torque: [23]")

    def test_mistakes_are_raised_and_so_is_what_progress_raises(self):
        self.assertRaisesRegex(dg.BadInputError, "lower end", self.fit, vary={"t.torque": (9, 0)})
        self.assertRaises(ZeroDivisionError, self.fit, progress=lambda _runs, _error: 1 / 0)

    def test_a_scene_is_a_test(self):
        dg.Scene("test.yaml", context=self.context).test()
        scene = dg.Scene("test.yaml", duration=20, context=self.context)
        self.assertRaisesRegex(dg.SimulationError, "test.yaml:2: .* at 12", scene.test)
