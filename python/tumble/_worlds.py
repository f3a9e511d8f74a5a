"""Running worlds, and their state as arrays."""

import json
import os
import pathlib
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Floats, fill, floats, read_only, whole
from ._errors import InputError, warn
from ._picture import Look, Picture, checked_look
from ._records import Breaks, Contacts, Events, Flow, JointStates, Materials, Motors, Occupants, RayHits, States
from ._selection import Roster, Selection, Selector

Backend: TypeAlias = Literal["auto", "gpu", "cpu"]
Axis: TypeAlias = Literal["x", "y", "z", "rx", "ry", "rz"]
Path: TypeAlias = str | os.PathLike[str]

LAST_GROUP = 31


class _Choice:
    """Some bodies or joints in each of some worlds."""

    def __init__(self, worlds: Selection, things: Selection) -> None:
        self.ids = worlds.ids, things.ids
        self.picks = worlds.ids, (things.ids, things.named)
        self.shape = worlds.shape + things.shape

    def rows(self, table: Floats, width: int) -> Floats:
        return read_only(table).reshape(*self.shape, width)

    def zeros(self, width: int) -> Floats:
        return np.zeros((*self.shape, width))


def _fill(table: Floats, **values: tuple[int | slice, ArrayLike | None]) -> Floats:
    """Puts each value that is given into its column, or its vector's columns. Returns the table, flat."""
    if all(value is None for _, value in values.values()):
        raise InputError(f"there is nothing to write: give {' or '.join(values)}")
    for name, (columns, value) in values.items():
        if value is not None:
            fill(table[..., columns], name, value, is_vector=isinstance(columns, slice))
    return table.ravel()


def _paths(paths: Path | Iterable[Path]) -> list[Path]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


class Worlds:
    """Copies of a scene that are stepped together and never meet, or a lone world. `Source.build` makes them.

    Methods choose among `worlds`, `bodies` and `joints` with a `Selector`, and take all by default. Arrays have the
    shape (worlds, bodies, ...), less the axis of a selector that is a single id. Values that are written broadcast to
    that shape, and if one is refused nothing is changed. Arrays that are read are read-only copies.

    Steps, writes and resets are queued in order, and reads wait for the device. Every call releases the GIL, and
    threads that share a `Worlds` take turns.
    """

    def __init__(self, name: str, start: Callable[[str], _native.Worlds], backend: Backend) -> None:
        self._name, self._native = name, start(backend)
        self._file = os.path.realpath(name)
        size = self._native.batch_size()
        self._worlds = Roster("worlds", range(size or 1))
        # A batch resets itself, and need not keep its source alive.
        self._start_again = start if size is None else None
        self._rosters: dict[str, tuple[int, Roster]] = {}
        if warning := self._native.tuning_warning():
            warn(warning)

    def __len__(self) -> int:
        return self._worlds.ids.size

    def __repr__(self) -> str:
        worlds = f"a batch of {len(self)}" if self._start_again is None else "a lone world"
        place = self.adapter or "the CPU"
        return f"<tumble.Worlds: {worlds}, {self.body_ids.size} bodies each, at step {self.step_count} on {place}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles and copies go through a snapshot, and so resume exactly."""
        return _restore, (self.snapshot(), self.backend, None)

    @property
    def adapter(self) -> str | None:
        """The name of the GPU, or None on the CPU."""
        return self._native.adapter()

    @property
    def backend(self) -> Literal["gpu", "cpu"]:
        """Where the worlds are stepped."""
        return "cpu" if self.adapter is None else "gpu"

    @property
    def step_count(self) -> int:
        """The steps queued so far. A batch's count goes on through resets."""
        return self._native.clock()[0]

    @property
    def time(self) -> float:
        """The simulated time after those steps, s."""
        return self._native.clock()[1]

    @property
    def dt(self) -> float:
        """The length of a step, s."""
        return self._native.clock()[2]

    @property
    def body_ids(self) -> NDArray[np.int64]:
        """The ids along an array's body axis. They are 0, 1, 2, ... unless a lone world has removed bodies.

        In a batch they number slots. The scene's bodies have the first, and emitters add more. A slot in which a
        world has no body reads as NaN, and `occupants` says what is in each. An id chooses whatever is in its slot,
        and a name only the body that began there.
        """
        return self._roster("bodies").ids

    @property
    def body_names(self) -> tuple[str, ...]:
        """The names along that axis. A body without one has ""."""
        return self._roster("bodies").names

    @property
    def joint_ids(self) -> NDArray[np.int64]:
        """The ids along an array's joint axis."""
        return self._roster("joints").ids

    @property
    def joint_names(self) -> tuple[str, ...]:
        """The names along that axis."""
        return self._roster("joints").names

    def _roster(self, things: Literal["bodies", "joints"]) -> Roster:
        # A batch's joints never change, and its bodies' slots only in number.
        slots = self._native.slot_count() if things == "bodies" else 0
        age = slots if self._start_again is None else self.step_count
        known = self._rosters.get(things)
        if known is None or known[0] != age:
            entries = self._native.bodies() if things == "bodies" else self._native.joints()
            known = self._rosters[things] = age, Roster.of(things, entries)
        return known[1]

    def _bodies(self, worlds: Selector, bodies: Selector) -> _Choice:
        return _Choice(self._worlds.select(worlds), self._roster("bodies").select(bodies))

    def _joints(self, worlds: Selector, joints: Selector) -> _Choice:
        return _Choice(self._worlds.select(worlds), self._roster("joints").select(joints))

    def step(self, steps: int = 1) -> None:
        """Queues this many steps. On a GPU it returns while the last few are still running.

        Ctrl-C stops it between two steps, and `step_count` then says how far it got. A world of a batch that fails
        raises nothing: see `failures`.
        """
        left = whole("steps", steps)
        while left != 0:
            left -= self._native.step(left)

    def wait(self) -> None:
        """Returns when the device has finished all that is queued."""
        self._native.wait()

    def reset(self, worlds: Selector = None) -> None:
        """Puts these worlds back to their first poses and velocities, with no contact, force or failure.

        The worlds of a batch keep the masses, coefficients and motors that were written, even while their bodies were
        gone. Their clocks go back too, and all is undone that events, emitters, regions and breaks have done. A lone
        world is built again, and keeps nothing.
        """
        chosen = self._worlds.select(worlds).ids
        if self._start_again is None:
            self._native.reset(chosen)
        elif chosen.size > 0:
            self._native, self._rosters = self._start_again(self.backend), {}

    def failures(self) -> dict[int, str]:
        """Each world that has been stopped, and why. What is read from one means nothing until it is reset."""
        return dict(self._native.failures())

    def states(self, *, worlds: Selector = None, bodies: Selector = None) -> States:
        """The bodies' poses, velocities, loads and sleep."""
        choice = self._bodies(worlds, bodies)
        return States._of(choice.rows(self._native.read("states", *choice.picks), 15))

    def poses(self, *, worlds: Selector = None) -> NDArray[np.float32]:
        """Every body's position and rotation, as seven float32: x, y, z and x, y, z, w. It is the quickest read."""
        chosen = self._worlds.select(worlds)
        table = read_only(self._native.poses(chosen.ids))
        return table.reshape(*chosen.shape, -1 if table.size else self.body_ids.size, 7)

    def joint_states(self, *, worlds: Selector = None, joints: Selector = None) -> JointStates:
        """The joints' coordinates, speeds and loads."""
        choice = self._joints(worlds, joints)
        return JointStates._of(choice.rows(self._native.read("joint_states", *choice.picks), 15))

    def contact_forces(self, *, worlds: Selector = None, bodies: Selector = None) -> Floats:
        """The net contact force on bodies of any kind over the last step, N."""
        choice = self._bodies(worlds, bodies)
        return choice.rows(self._native.read("contact_forces", *choice.picks), 3)

    def materials(self, *, worlds: Selector = None, bodies: Selector = None) -> Materials:
        """The bodies' coefficients, as last set."""
        choice = self._bodies(worlds, bodies)
        rows = choice.rows(self._native.read("materials", *choice.picks), 3)
        return Materials(rows[..., 0], rows[..., 1], rows[..., 2])

    def masses(self, *, worlds: Selector = None, bodies: Selector = None) -> Floats:
        """The bodies' masses, kg. One that is not dynamic has 0."""
        choice = self._bodies(worlds, bodies)
        return choice.rows(self._native.read("masses", *choice.picks), 1)[..., 0]

    def motors(self, *, axis: Axis | None = None, worlds: Selector = None, joints: Selector = None) -> Motors:
        """The joints' motors, as last set. A general joint needs an `axis`."""
        choice = self._joints(worlds, joints)
        rows = choice.rows(self._native.motors(*choice.ids, axis), 6)
        return Motors(*(rows[..., column] for column in range(5)))

    def occupants(self, *, worlds: Selector = None, bodies: Selector = None) -> Occupants:
        """The id and the name of each body. They differ by world in a batch whose bodies come and go.

        So `occupants().name == "grain"` is a mask of an emitter's bodies, for any array that `states` gives.
        """
        choice = self._bodies(worlds, bodies)
        ids, names = self._native.occupants(*choice.picks)
        arrays = np.array(ids, np.int64).reshape(choice.shape), np.array(names, np.str_).reshape(choice.shape)
        return Occupants(read_only(arrays[0]), read_only(arrays[1]))

    def flow(self, *, worlds: Selector = None) -> Flow:
        """How many bodies have been emitted and removed. A reset takes the counts back."""
        chosen = self._worlds.select(worlds)
        rows = read_only(self._native.flow(chosen.ids)).reshape(*chosen.shape, 3)
        return Flow(rows[..., 0], rows[..., 1], rows[..., 2])

    def breaks(self, *, worlds: Selector = None) -> Breaks:
        """The joints that have broken, and when. A reset mends them."""
        return Breaks(*read_only(self._native.breaks(self._worlds.select(worlds).ids)).reshape(-1, 3).T)

    def contacts(self, *, worlds: Selector = None) -> Contacts:
        """The last step's contacts, world after world."""
        return Contacts._of(read_only(self._native.contacts(self._worlds.select(worlds).ids)).reshape(-1, 13))

    def take_events(self) -> Events:
        """The contacts that began or ended since the last call: sensors', and those above `event_threshold`."""
        return Events._of_events(read_only(self._native.take_events()).reshape(-1, 16))

    def take_measurements(self) -> dict[str, NDArray[Any]]:
        """What the scene's measures read in each step since the last call.

        `step` and `time` have the shape (steps,), and each column, such as `floor.force_y`, has (worlds, steps).
        """
        headings, table = self._native.take_measurements()
        if not headings:
            raise InputError("the scene measures nothing: add a measure")
        step, time, *columns = read_only(table).reshape(-1, len(self), 2 + len(headings)).T
        measured = dict(zip(headings, columns, strict=True))
        return {"step": read_only(step[0].astype(np.int64)), "time": time[0], **measured}

    def cast_rays(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        *,
        reach: ArrayLike = np.inf,
        mask: Iterable[int] | None = None,
        worlds: Selector = None,
    ) -> RayHits:
        """What each ray hits first in its own world, within `reach` metres, among the groups in `mask`.

        `origin` and `direction` broadcast to (3,) for one ray in each world, to (rays, 3) for the same rays in each,
        or to (worlds, rays, 3).
        """
        chosen = self._worlds.select(worlds)
        origin, direction = floats("origin", origin, 3), floats("direction", direction, 3)
        counts = [vectors.shape[-2] for vectors in (origin, direction) if vectors.ndim > 1]
        each = (0 if 0 in counts else max(counts),) if counts else ()
        table = np.zeros((*chosen.shape, *each, 7))
        rays = _fill(table, origin=(np.s_[:3], origin), direction=(np.s_[3:6], direction), reach=(6, reach))
        groups = range(LAST_GROUP + 1) if mask is None else {whole("a group", it, 0, LAST_GROUP) for it in mask}
        hits = self._native.cast_rays(chosen.ids, rays, sum(1 << group for group in groups))
        return RayHits._of(read_only(hits).reshape(*chosen.shape, *each, 8))

    def _states_unless(self, choice: _Choice, columns: slice, *values: ArrayLike | None) -> Floats:
        """A table to write into. It holds these columns of the present state if a value is left out."""
        if all(value is not None for value in values):
            return choice.zeros(columns.stop - columns.start)
        return choice.rows(self._native.read("states", *choice.picks), 15)[..., columns].copy()

    def set_poses(
        self,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        *,
        worlds: Selector = None,
        bodies: Selector = None,
    ) -> None:
        """Teleports bodies, which keep their velocities. What is left out is first read, and that waits."""
        choice = self._bodies(worlds, bodies)
        table = self._states_unless(choice, np.s_[0:7], position, rotation)
        table = _fill(table, position=(np.s_[:3], position), rotation=(np.s_[3:], rotation))
        self._native.write("poses", *choice.picks, table)

    def set_velocities(
        self,
        velocity: ArrayLike | None = None,
        angular_velocity: ArrayLike | None = None,
        *,
        worlds: Selector = None,
        bodies: Selector = None,
    ) -> None:
        """Sets velocities, m/s and rad/s. A static body's must be 0. What is left out is first read, and that waits."""
        choice = self._bodies(worlds, bodies)
        table = self._states_unless(choice, np.s_[7:13], velocity, angular_velocity)
        table = _fill(table, velocity=(np.s_[:3], velocity), angular_velocity=(np.s_[3:], angular_velocity))
        self._native.write("velocities", *choice.picks, table)

    def apply_forces(
        self,
        force: ArrayLike | None = None,
        torque: ArrayLike | None = None,
        *,
        worlds: Selector = None,
        bodies: Selector = None,
    ) -> None:
        """Pushes dynamic bodies at their centres of mass, N and N·m, throughout the next step only. Calls add up."""
        choice = self._bodies(worlds, bodies)
        table = _fill(choice.zeros(6), force=(np.s_[:3], force), torque=(np.s_[3:], torque))
        self._native.write("forces", *choice.picks, table)

    def set_masses(self, mass: ArrayLike, *, worlds: Selector = None, bodies: Selector = None) -> None:
        """Sets dynamic bodies' masses, kg. Their inertia follows, unless the scene gives it."""
        choice = self._bodies(worlds, bodies)
        self._native.write("masses", *choice.picks, _fill(choice.zeros(1), mass=(0, mass)))

    def set_materials(
        self,
        *,
        friction: ArrayLike | None = None,
        restitution: ArrayLike | None = None,
        rolling_resistance: ArrayLike | None = None,
        worlds: Selector = None,
        bodies: Selector = None,
    ) -> None:
        """Sets these coefficients, and keeps the others."""
        choice = self._bodies(worlds, bodies)
        table = choice.zeros(6)
        table[..., 3:] = [value is not None for value in (friction, restitution, rolling_resistance)]
        table = _fill(
            table, friction=(0, friction), restitution=(1, restitution), rolling_resistance=(2, rolling_resistance)
        )
        self._native.write("coefficients", *choice.picks, table)

    def set_motors(
        self,
        *,
        position: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        stiffness: ArrayLike | None = None,
        damping: ArrayLike | None = None,
        max_force: ArrayLike | None = None,
        axis: Axis | None = None,
        worlds: Selector = None,
        joints: Selector = None,
    ) -> None:
        """Sets these values of the joints' motors, and keeps the others. A general joint needs an `axis`.

        A motor gives stiffness × (position − x) + damping × (velocity − x′), up to `max_force`. A joint that has none
        gets one: a servo if `stiffness` is given, and otherwise one that holds its velocity.
        """
        choice = self._joints(worlds, joints)
        table = choice.rows(self._native.motors(*choice.ids, axis), 6)
        new_motor = [0, 0, 0, np.inf if stiffness is None else 0, np.inf, 0]
        table = _fill(
            np.where(np.isnan(table), new_motor, table),
            position=(0, position),
            velocity=(1, velocity),
            stiffness=(2, stiffness),
            damping=(3, damping),
            max_force=(4, max_force),
        )
        if position is not None and stiffness is None and (table[2::6] == 0).any():
            raise InputError("position is for a motor with no stiffness, which would ignore it: give stiffness too")
        self._native.set_motors(*choice.ids, axis, table)

    def picture(self, *, worlds: Selector = None, **look: Unpack[Look]) -> Picture:
        """Draws these worlds side by side, row by row in a square. It needs an adapter, if only a software one.

        The keywords are those of `Look`. What they leave open is fitted to the bodies as they are now, so give
        `target`, `distance` and `spacing` for pictures that hold still from one step to the next.
        """
        checked = checked_look(look)
        width, height = checked["size"]
        pixels = self._native.picture(self._drawn(worlds), checked)
        return read_only(pixels.reshape(height, width, 4)[..., :3].copy()).view(Picture)

    def film(
        self, path: Path, steps: int, *, every: int | None = None, worlds: Selector = None, **look: Unpack[Look]
    ) -> list[pathlib.Path]:
        """Steps on and draws these worlds side by side, as `tumble render` does. Returns the files that it wrote.

        A `.gif` gets about 30 frames a simulated second. A `.png` gets the last step, or with `every` a numbered file
        for the first and for every so many. The camera holds still, and shows all the steps.
        """
        counts = whole("steps", steps), whole("every", every, 1)
        return self._native.film(self._drawn(worlds), checked_look(look), path, *counts)

    def _drawn(self, worlds: Selector) -> NDArray[np.uintp]:
        chosen = self._worlds.select(worlds).ids
        if chosen.size == 0:
            raise InputError("there is nothing to draw: choose at least one world")
        return chosen

    def run(
        self,
        steps: int | None = None,
        *,
        until_settled: bool = False,
        out: Path | Iterable[Path] = (),
        every: int | None = None,
        measure: Path | Iterable[Path] = (),
        measure_every: int | None = None,
        save: Path | None = None,
        checkpoint_every: int | None = None,
    ) -> dict[str, Any]:
        """Steps on and writes files, as `tumble run` does with the like-named options. Returns its JSON summary.

        `out` takes `.csv`, `.npz`, `.glb` and `.pvd` files. With 0 steps it exports the present state.
        After Ctrl-C the files hold the steps up to there. A world that fails raises `SimulationError`.
        """
        counts = {"steps": steps, "every": every, "measure_every": measure_every, "checkpoint_every": checkpoint_every}
        options = {"until_settled": bool(until_settled), "save": save}
        files = {"out": _paths(out), "measure": _paths(measure)}
        # A `.glb` can be both a scene and an export, and an export holds no physics.
        if any(os.path.realpath(path) == self._file for path in files["out"]):
            raise InputError(f"{self._name}: is the scene itself: give out another name")
        checked = {name: whole(name, count) for name, count in counts.items()}
        summary: dict[str, Any] = json.loads(self._native.run(self._name, {**options, **files, **checked}))
        return summary

    def snapshot(self) -> bytes:
        """The whole state, from which `restore` resumes exactly. Events that have not been taken are left out."""
        return self._native.snapshot()

    def save(self, path: Path) -> None:
        """Writes that as a `.tumble` file, whole or not at all, for `load` or the `tumble` command."""
        if not os.fspath(path).lower().endswith(".tumble"):
            raise InputError(f"{os.fspath(path)}: end a snapshot's name with .tumble")
        self._native.save(path)


def restore(
    snapshot: bytes, *, backend: Backend = "auto", world: int | None = None, copies: int | None = None
) -> Worlds:
    """The worlds that gave this `Worlds.snapshot`. With `world`, that one of a batch, as a lone world.

    With `copies`, a batch of so many copies of that lone world. Each goes on with its bits, and `reset` goes back to
    the snapshot's poses and velocities.
    """
    if not isinstance(snapshot, bytes):
        raise InputError(f"snapshot is {snapshot!r:.80}: give the bytes of one, or open a file with `load`")
    return _restore(snapshot, backend, whole("world", world), whole("copies", copies))


def _restore(snapshot: bytes, backend: Backend, world: int | None, copies: int | None = None) -> Worlds:
    return Worlds("snapshot", lambda chosen: _native.Worlds.restore(snapshot, world, copies, chosen), backend)
