"""Notes, and what is printed."""

import contextlib
import io
import re
import unittest

from support import SOURCE

import drivegraph as dg


class Messages(unittest.TestCase):
    def test_each_note_is_told_once(self):
        tire = (SOURCE / "components/wheels/sedan_205_55r16.tir").read_text()
        header = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 9\nnodata_value -9\n"
        files = {"t.tir": re.sub("QDZ1 .*", "QDZ1 = 0", tire), "g.asc": header + "0 -9 0\n0 0 0\n"}
        notes = []
        context = dg.Context(files=files, on_note=notes.append)
        dg.Vehicle(dg.Model("awd_4x4", context=context))["wheel_*.tire_file"] = "t.tir"
        self.assertEqual([note.file for note in notes], ["t.tir"])
        self.assertIn("no pneumatic trail", notes[0].message)
        dg.Ground.load("g.asc", context=context)
        self.assertEqual(notes[-1].file, "g.asc")

    def test_a_restore_tells_what_it_started_afresh(self):
        graph, notes = dg.Graph("g"), []
        graph.add("shaft", "old", inertia=1)
        vehicle = dg.Vehicle(graph)
        vehicle.step(0.01)
        graph.add("shaft", "added", inertia=1)
        model = dg.Model(graph, context=dg.Context(on_note=notes.append))
        dg.Vehicle(model).restore(vehicle.save())
        self.assertIn("added", " ".join(map(str, notes)))

    def test_no_control_character_reaches_the_terminal(self):
        files = {
            "s\x9b.lua": r'function pre_step() print("a\27[2J\155") error("b\27\u{9b}") end',
            "g.xml": "<graph><script name='s' file='s&#x9b;.lua'/></graph>",
        }
        vehicle = dg.Vehicle(dg.Model("g.xml", context=dg.Context(files=files)))
        printed = io.StringIO()
        with contextlib.redirect_stderr(printed), self.assertRaises(dg.Error) as caught:
            vehicle.step(0.01)
        self.assertEqual(printed.getvalue(), "s: a?[2J?\n")
        self.assertIn("s?.lua:1: b??", str(caught.exception))
