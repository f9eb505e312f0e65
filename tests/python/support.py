"""What the tests share. As a program it runs them all, or those that match a pattern."""

import contextlib
import os
import signal
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import drivegraph as dg

SOURCE = Path(__file__).resolve().parents[2]


def bench():
    """A torque `t` on an inertia `s` of 2, whose speed has a closed form."""
    graph = dg.Graph("bench")
    graph.add("torque_source", "t")
    graph.add("shaft", "s", inertia=2)
    graph.connect("t.shaft", "s.shaft")
    return dg.Model(graph)


def driving(model="awd_4x4"):
    vehicle = dg.Vehicle(model)
    vehicle.tune({"vehicle_control.gear_selection": 5, "vehicle_control.throttle": 1})
    return vehicle


@contextlib.contextmanager
def scratch():
    """Works in an empty folder."""
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            yield Path(folder)
        finally:
            os.chdir(before)


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    tests = unittest.defaultTestLoader.discover(SOURCE / "tests/python", *sys.argv[1:])
    result = unittest.TextTestRunner(sys.stdout).run(tests)
    failed = len(result.failures) + len(result.errors)
    print(f"{result.testsRun - failed} passed, {failed} failed")
    sys.exit(failed > 0 or result.testsRun == 0)
