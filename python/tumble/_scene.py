"""Scenes: described by keywords, or loaded."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import tomli_w

from . import _native
from ._arguments import whole
from ._errors import InputError
from ._tables import Table, appendix, body_tables, inline, plain, plain_table
from ._worlds import Backend, Worlds


class Source(ABC):
    """What worlds are built from: a `Scene`, described or loaded. It can be built any number of times."""

    _name = "scene"

    @abstractmethod
    def _open(self) -> _native.Source: ...

    def build(self, worlds: int | None = None, *, backend: Backend = "auto") -> Worlds:
        """A batch of this many copies of the scene or snapshot. Without a number, a lone world or a saved batch.

        A lone world's arrays have a world axis too, of length 1. `"auto"` is a hardware GPU if there is one, and else
        the CPU.
        """
        source, count = self._open(), whole("worlds", worlds)
        return Worlds(self._name, lambda chosen: source.build(count, chosen), backend)

    def compare(self, steps: int = 120) -> dict[str, Any]:
        """Checks the GPU against the CPU reference, stage by stage, as `tumble compare` does.

        The report has `agrees`, a `conclusion`, and the errors and tolerances of its `stages`.
        """
        report: dict[str, Any] = json.loads(self._open().compare(whole("steps", steps, 1)))
        return report

    def bench(self, steps: int = 600, *, worlds: int | None = None, backend: Backend = "auto") -> dict[str, Any]:
        """Times each step and stage. The result is that of `tumble bench --json`."""
        timing: dict[str, Any] = json.loads(
            self._open().bench(self._name, whole("steps", steps, 1), whole("worlds", worlds), backend)
        )
        return timing

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a scene file that needs no other, for `load` or the `tumble` command."""
        if not os.fspath(path).lower().endswith(".toml"):
            raise InputError(f"{os.fspath(path)}: end a scene file's name with .toml")
        self._open().save(path)


class Scene(Source):
    """A scene that is described table by table. Each method takes its table's keys in a scene file as keywords.

    The constructor takes those of `[world]`, such as `gravity`, `dt` and `substeps`. Values may be NumPy arrays, and
    are copied. They are checked when the scene is built. Paths are relative to the working directory at that time.
    """

    def __init__(self, **world: Any) -> None:
        self._document: Table = {"world": plain_table(world)}

    def _open(self) -> _native.Source:
        return _native.Source.parse(tomli_w.dumps(self._document))

    def __repr__(self) -> str:
        counts = (f"{len(tables)} [{heading}]" for heading, tables in self._document.items() if heading != "world")
        return f"<tumble.Scene: {', '.join([*self._origin(), *counts]) or 'empty'}>"

    def _origin(self) -> list[str]:
        """What it was loaded from, if anything."""
        return []

    def _first_ids(self) -> dict[str, int]:
        """By heading, the id of the first table that is added, unless that is 0."""
        return {}

    def _add(self, heading: str, *tables: Table) -> range:
        first = self._first_ids().get(heading, 0) + len(self._document.get(heading, ()))
        self._document.setdefault(heading, []).extend(tables)
        return range(first, first + len(tables))

    def _define(self, heading: str, name: str, keys: Mapping[str, Any]) -> str:
        self._first_ids()
        definitions = self._document.setdefault(heading, {})
        if name in definitions:
            raise InputError(f"{heading} {name!r} is defined already: give this one another name")
        definitions[name] = plain_table(keys)
        return name

    def body(self, **keys: Any) -> int:
        """Adds a body, and returns its id. Only `shape` is required."""
        return self._add("body", plain_table(keys))[0]

    def bodies(self, **keys: Any) -> range:
        """Adds many bodies, and returns their ids.

        A key with one more axis than `body` takes has an entry for each: `position` of the shape (N, 3), `mass` of
        (N,), a list of N shapes, or `sphere(radii)`. Other keys hold for all of them.
        """
        return self._add("body", *body_tables(keys))

    def joint(self, **keys: Any) -> int:
        """Adds a joint of some `type` between the body `b` and the body `a` or the world, and returns its id."""
        return self._add("joint", plain_table(keys))[0]

    def lattice(self, **keys: Any) -> None:
        """Adds a grid of `counts` bodies. Their ids follow those of all single bodies, so select them by `name`."""
        self._add("lattice", plain_table(keys))

    def chain(self, from_: Any, to: Any, **keys: Any) -> None:
        """Adds a row of joined `links` between two points. Their ids follow those of the lattices."""
        self._add("chain", plain_table({"from": from_, "to": to, **keys}))

    def emitter(self, **keys: Any) -> None:
        """Adds a box from `min` to `max` in which `rate` bodies are born a second."""
        self._add("emitter", plain_table(keys))

    def region(self, **keys: Any) -> None:
        """Adds a box from `min` to `max` that removes bodies."""
        self._add("region", plain_table(keys))

    def event(self, **keys: Any) -> None:
        """Adds a change to a `body` at a given time."""
        self._add("event", plain_table(keys))

    def measure(self, **keys: Any) -> None:
        """Measures the load on a `body`, or the contents of a box, at each step. See `Worlds.take_measurements`."""
        self._add("measure", plain_table(keys))

    def pair(self, **keys: Any) -> None:
        """Gives two `materials` their own `friction` on each other."""
        self._add("pair", plain_table(keys))

    def material(self, name: str, **keys: Any) -> str:
        """Defines a material for bodies to name, and returns that name."""
        return self._define("material", name, keys)

    def shape(self, name: str, shape: Mapping[str, Any]) -> str:
        """Defines a shape for bodies to name, and returns that name. They share one copy of a hull or a mesh."""
        return self._define("shape", name, shape)


class _Loaded(Scene):
    """Its document holds only what has been added. That is read after the loaded scene's own text."""

    def __init__(self, name: str, read: Callable[[], _native.Source]) -> None:
        self._name, self._read, self._source = name, read, read()
        self._document = {}
        self._text: tuple[str, int, int] | None = None

    def _written(self) -> tuple[str, int, int] | None:
        self._text = self._text or self._source.to_toml()
        return self._text

    def _origin(self) -> list[str]:
        return [repr(self._name)]

    def _first_ids(self) -> dict[str, int]:
        if (written := self._written()) is None:
            raise InputError(f"{self._name}: is a snapshot, which cannot be added to: add to its scene")
        return {"body": written[1], "joint": written[2]}

    def _open(self) -> _native.Source:
        if self._document and (written := self._written()):
            return _native.Source.parse(written[0] + appendix(self._document))
        return self._source

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle or a copy holds the scene's text. That of a snapshot opens its file again."""
        written = self._written()
        read = self._read if written is None else partial(_parse, written[0])
        return _Loaded, (self._name, read), {"_document": self._document}


def _parse(text: str) -> _native.Source:
    return _native.Source.parse(text)


def _read(*arguments: Any) -> _native.Source:
    return _native.Source.open(*arguments)


def load(
    scene: str | os.PathLike[str],
    *,
    count: int | None = None,
    seed: int | None = None,
    set: Mapping[str, Any] | None = None,
    world: int | None = None,
) -> Scene:
    """Opens a built-in scene by name, or a `.toml`, `.gltf`, `.glb` or `.tumble` file.

    `count` and `seed` vary a built-in scene. `set` overrides keys, as in `{"world.dt": 0.01, "body.ball.mass": 5}`.
    `world` takes that world alone from the snapshot of a batch. Anything but a snapshot can be added to, and new ids
    follow all of its own.
    """
    overrides = [f"{key}={inline(plain(key, value))}" for key, value in (set or {}).items()]
    arguments = scene, whole("count", count), whole("seed", seed), overrides, whole("world", world)
    return _Loaded(os.fspath(scene), partial(_read, *arguments))
