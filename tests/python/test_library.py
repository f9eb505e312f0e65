"""The binding itself: what it declares, and how long its handles live."""

import copy
import gc
import pickle
import typing
import unittest
import weakref
from unittest import mock

from support import SOURCE, bench, driving

import drivegraph as dg
from drivegraph import field
from drivegraph._native import ffi, lib, local

EXPORTS = (SOURCE / "lib/drivegraph.exports").read_text().split()


class Declarations(unittest.TestCase):
    def test_every_function_of_the_c_api_survives_nulls(self):
        """This reads the headers, so it covers a function from the day that it is added."""
        take_no_pointer = {"dg_errors_create", "dg_role_name", "dg_type_name", "dg_version"}
        for name in (
            set(EXPORTS) - take_no_pointer - {"dg_errors_text", "dg_cpu_count", "dg_manoeuvre_name"}
        ):
            with self.subTest(name):
                function = getattr(lib, name)
                kind = ffi.typeof(function)
                result = function(
                    *(ffi.NULL if a.kind in ("pointer", "function") else 0 for a in kind.args)
                )
                if kind.result is ffi.typeof("dg_status"):
                    self.assertEqual(result, lib.DG_MISUSE)
                else:
                    self.assertFalse(result)

    def test_roles_and_types_are_the_headers(self):
        for enum, names in (("dg_role", field.Role), ("dg_type", field.Type)):
            spelt = [f"DG_{name.upper()}" for name in typing.get_args(names)]
            self.assertEqual(dict(enumerate(spelt)), ffi.typeof(enum).elements)


class Lifetimes(unittest.TestCase):
    def test_what_is_in_use_stays_alive(self):
        scene = dg.Scene("awd_4x4", context=dg.Context())
        truck, ground = next(iter(scene.vehicles.values())), scene.ground
        fleet = dg.Fleet([dg.Vehicle(dg.Model("awd_4x4", context=dg.Context()), ground=ground)])
        state, twin = driving().save(), copy.copy(driving())
        watched = weakref.ref(scene._handle)
        del scene, ground
        gc.collect()
        truck.step(0.01)
        fleet.step(0.01)
        twin.restore(state)
        del truck
        self.assertIsNotNone(watched())
        del fleet
        self.assertIsNone(watched())

    def test_a_cycle_of_garbage_is_destroyed_from_the_outside_in(self):
        destroyed = []

        class Recorder:
            def __getattr__(self, name):
                def destroy(handle):
                    destroyed.append(name)
                    getattr(lib, name)(handle)

                return destroy if name.endswith("_destroy") else getattr(lib, name)

        with mock.patch("drivegraph._native.lib", Recorder()):
            context = dg.Context()
            model = dg.Model("awd_4x4", context=context)
            cycle = [context, model, dg.Vehicle(model)]
        cycle.append(cycle)
        del context, model, cycle
        gc.collect()
        self.assertEqual(
            destroyed, [f"dg_{kind}_destroy" for kind in ("vehicle", "model", "context")]
        )


class Errors(unittest.TestCase):
    def test_an_error_has_its_causes_and_can_cross_processes(self):
        context = dg.Context(
            files={"g.xml": "<graph>\n<shaft name='s' inertai='1'/>\n<x/></graph>"}
        )
        with self.assertRaises(ValueError) as caught:
            dg.Model("g.xml", context=context)
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertIsInstance(error, dg.BadInputError)
        self.assertEqual({cause[1:] for cause in error.causes}, {("g.xml", 2), ("g.xml", 3)})
        self.assertRegex(str(error), r"^g.xml:2: .*did you mean 'inertia'")
        self.assertFalse(lib.dg_errors_at(local.errors, 0))

    def test_running_out_of_memory_is_pythons_error(self):
        vehicle = dg.Vehicle(dg.Model("awd_4x4", context=dg.Context(script_memory=1 << 18)))
        with self.assertRaisesRegex(MemoryError, "no room"):
            vehicle["transmission.gear_ratios"] = [1] * 100_000

    def test_a_null_character_does_not_cut_a_name_short(self):
        self.assertRaises(dg.BadInputError, bench().field, "s.speed\0x")
