"""Models, graphs, contexts and grounds."""

import math
import unittest

import numpy as np
from numpy.testing import assert_allclose
from support import bench, scratch

import drivegraph as dg


class Models(unittest.TestCase):
    def test_interfaces_describe_their_fields(self):
        model = dg.Model("awd_4x4")
        controls = model.interfaces["vehicle_control"]
        throttle, speed = controls.fields["throttle"], controls.fields["speed"]
        self.assertEqual(controls.label, "Vehicle Control")
        self.assertEqual((throttle.role, throttle.min, throttle.max), ("input", 0, 1))
        self.assertEqual((speed.role, speed.unit, speed.max), ("output", "m/s", math.inf))
        self.assertEqual({throttle}, {model.field("vehicle_control.throttle")})
        self.assertIn("manual", model.components["transmission"].fields["mode"].choices)
        self.assertEqual([f.shape for f in model.match("wheel_f*.pose")], [(7,), (7,)])

    def test_a_sealed_graph_takes_its_presets_and_its_interfaces(self):
        model = dg.Model(dg.Graph("sealed", extends="awd_8x8.xml", sealed="true"))
        self.assertTrue(model.sealed and model.field("chassis.mass").sealed)
        self.assertIn(model.field("chassis.mass"), model.presets["laden"].fields)
        vehicle = dg.Vehicle(model, preset="laden")
        with self.assertRaisesRegex(dg.MisuseError, "use wheel_and_suspension_tuning.radius"):
            vehicle["wheel_*.radius"] = 0.6
        with self.assertRaisesRegex(dg.BadInputError, "did you mean 'sport'"):
            vehicle.set_preset("sprot")
        vehicle["engine_tuning.torque_scale"] = 2
        self.assertEqual(vehicle["chassis.mass"], 11850)
        self.assertEqual(vehicle.tuning(), "preset: laden\nengine_tuning.torque_scale: 2\n")

    def test_likely_mistakes_are_listed(self):
        graph = dg.Graph("spare", extends="awd_4x4.xml")
        graph.add("engine", "spare", file="diesel_133kw.xml")
        (warning,) = dg.Model(graph).lint()
        self.assertIn("spare reaches no wheel", warning.message)
        self.assertEqual((warning.file, warning.line), ("spare.xml", 2))
        self.assertEqual(dg.Scene("awd_4x4").lint(), ())
        self.assertEqual(len(dg.Scene("awd_4x4", settings={"*.rolling_resistance": 0}).lint()), 1)

    def test_an_unknown_path_is_a_key_error_with_a_hint(self):
        with self.assertRaisesRegex(KeyError, r"^s.sped: .*did you mean 'speed'\?$"):
            bench().field("s.sped")
        self.assertRaises(dg.BadInputError, bench().field, "*.speed")
        self.assertRaises(TypeError, bench().match, 3)


class Graphs(unittest.TestCase):
    def test_values_of_each_kind_are_spelt_and_read_back(self):
        rows = [[800, 0.1 + 0.2], [6000, 1e22]]
        graph = dg.Graph("tuned", extends="awd_4x4.xml", label="é & <b>")
        graph.add("set", field="engine.torque_table", value=np.array(rows))
        graph.add("set", field="engine.can_stall", value=True)
        graph.add("set", field="chassis.inertia", value=(1, 2, np.float32(2.5)))
        graph.add("interface", "extra").add("output", "height", from_="chassis.z")
        with scratch() as folder:
            graph.save(folder / "tuned.xml")
            self.assertEqual((folder / "tuned.xml").read_text("utf-8"), graph.xml())
            vehicle = dg.Vehicle(folder / "tuned.xml")
        self.assertEqual(vehicle.model.label, "é & <b>")
        self.assertEqual(vehicle["engine.torque_table"].tolist(), rows)
        self.assertEqual(vehicle["chassis.inertia"].tolist(), [1, 2, 2.5])
        self.assertIs(vehicle["engine.can_stall"], True)
        self.assertIn("extra.height", vehicle)


class Contexts(unittest.TestCase):
    def test_scripts_come_from_memory_print_and_are_reloaded(self):
        script = "output('n') function pre_step(s) s.outputs.n = s.outputs.n + {} print('hi') end"
        files = {"a/g.xml": b"<graph><script name='s' file='../s.lua'/></graph>"}
        files["s.lua"], lines = script.format(1), []
        context = dg.Context(files=files, on_print=lambda *line: lines.append(line))
        vehicle = dg.Vehicle(dg.Model("a/g.xml", context=context))
        vehicle.step(1)
        self.assertEqual(lines, [("s", "hi")])
        files["s.lua"] = script.format(10)
        self.assertEqual(vehicle.reload_scripts(), 1)
        files["s.lua"] = "not Lua"
        self.assertRaisesRegex(dg.BadInputError, "s.lua:1", vehicle.reload_scripts)
        vehicle.step(1)
        self.assertEqual(vehicle["s.n"], 11)

    def test_the_search_path_is_followed(self):
        with scratch() as folder:
            (folder / "parts").mkdir()
            dg.Graph("far").save("parts/far.xml")
            self.assertRaises(dg.BadInputError, dg.Model, "far")
            context = dg.Context(search_path=[folder / "parts"])
            self.assertEqual(dg.Model("far", context=context).name, "far")


class Grounds(unittest.TestCase):
    def test_each_kind_has_its_heights(self):
        plane = dg.Ground.plane(grade=0.1, bank=0.2)
        assert_allclose(plane.height([1, 2], 3), np.array([1, 2]) * np.tan(0.1) + 3 * np.tan(0.2))
        hill = dg.Ground.road({"hill": {"height": 2, "center": np.array([5, 0]), "sigma": "3 m"}})
        assert_allclose(hill.height(8, 0), 2 / math.e)
        assert_allclose(dg.Ground.road("{surface: x * y}").height(2, 3), 6)

    def test_a_grids_rows_run_along_x(self):
        grid = dg.Ground.grid([[0, 1, 2], [10, 11, 12]], cell=2, origin=(100, 50))
        assert_allclose(grid.height([100, 104, 100, 103], [50, 50, 52, 51]), [0, 2, 10, 6.5])
        holed = dg.Ground.grid([[4, 4, 4], [4, np.nan, 4], [4, 4, 4]], cell=1)
        assert_allclose(holed.height(1, 1), 4)
        self.assertRaises(dg.BadInputError, dg.Ground.grid, [1, 2], cell=1)
        self.assertRaises(dg.BadInputError, dg.Ground.grid, np.ones((2, 2)), cell=0)
