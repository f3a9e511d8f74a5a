"""A 3D rigid-body engine that steps thousands of worlds at once, on any GPU or none.

Describe a `Scene`, or `load` one, and build it into `Worlds`. Units are SI, y is up, and quaternions are x, y, z, w.

>>> import tumble
>>> scene = tumble.Scene()
>>> floor = scene.body(shape=tumble.plane(), kind="static")
>>> cube = scene.body(shape=tumble.box([1, 1, 1]), position=[0, 0.5, 0], velocity=[2, 0, 0])
>>> worlds = scene.build(3, backend="cpu")
>>> worlds.set_materials(friction=[[0.2], [0.4], [0.7]])
>>> worlds.step(120)
>>> worlds.states(bodies=cube).position[:, 0].round(1)
array([1. , 0.5, 0.3])
"""

from ._errors import InputError, SelectionError, SimulationError, TumbleError, TumbleWarning, WriteError
from ._native import __version__
from ._picture import Look, Picture
from ._records import Breaks, Contacts, Events, Flow, JointStates, Materials, Motors, Occupants, RayHits, States
from ._scene import Scene, Source, load
from ._selection import Selector
from ._shapes import box, capsule, compound, cylinder, hull, mesh, plane, sphere
from ._worlds import Backend, Worlds, restore

__all__ = [
    "Backend",
    "Breaks",
    "Contacts",
    "Events",
    "Flow",
    "InputError",
    "JointStates",
    "Look",
    "Materials",
    "Motors",
    "Occupants",
    "Picture",
    "RayHits",
    "Scene",
    "SelectionError",
    "Selector",
    "SimulationError",
    "Source",
    "States",
    "TumbleError",
    "TumbleWarning",
    "Worlds",
    "WriteError",
    "__version__",
    "box",
    "capsule",
    "compound",
    "cylinder",
    "hull",
    "load",
    "mesh",
    "plane",
    "restore",
    "sphere",
]
