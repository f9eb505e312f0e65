"""Modular vehicle dynamics.

    import drivegraph as dg

    vehicle = dg.Vehicle("awd_8x8")
    vehicle["vehicle_control.gear_selection"] = 5
    vehicle["vehicle_control.throttle"] = 1
    log = vehicle.run(10, dt=0.01, log=["chassis.speed", "wheel_*.load"])

Axes follow ISO 8855: x forward, y left, z up. Numbers are in the unit that their field declares,
and all else is SI. Models and grounds may be shared between threads; a vehicle, a fleet, a world or
a scene belongs to one thread at a time. The interpreter's lock is released while the library works.
"""

from ._native import lib as _lib
from ._native import to_str as _to_str
from .bodies import Body, Ruts, Shape
from .context import Context
from .errors import BadInputError, Cause, Error, MisuseError, SimulationError, UnknownFieldError
from .field import Field, Group, Preset
from .fitting import Fit, FittedSignal, FittedValue, fit
from .fleet import Fleet
from .graph import Graph, Node
from .ground import Ground
from .log import Log
from .manoeuvres import DataSheet, Result, manoeuvre
from .model import Model
from .scene import Scene
from .snapshot import Snapshot
from .sweeps import sweep
from .things import Contact, End, Object, Rope
from .vehicle import Statistics, Vehicle
from .world import World, WorldView

__version__ = _to_str(_lib.dg_version())

__all__ = [
    "BadInputError",
    "Body",
    "Cause",
    "Contact",
    "Context",
    "DataSheet",
    "End",
    "Error",
    "Field",
    "Fit",
    "FittedSignal",
    "FittedValue",
    "Fleet",
    "Graph",
    "Ground",
    "Group",
    "Log",
    "MisuseError",
    "Model",
    "Node",
    "Object",
    "Preset",
    "Result",
    "Rope",
    "Ruts",
    "Scene",
    "Shape",
    "SimulationError",
    "Snapshot",
    "Statistics",
    "UnknownFieldError",
    "Vehicle",
    "World",
    "WorldView",
    "fit",
    "manoeuvre",
    "sweep",
]
