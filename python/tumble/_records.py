"""What reads give: named, read-only arrays. Each is made from one of the extension's tables."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ._arguments import Floats, read_only

Flags = NDArray[np.bool_]
Integers = NDArray[np.int64]


def _flags(column: Floats) -> Flags:
    return read_only(column.astype(np.bool_))


def _integers(column: Floats) -> Integers:
    return read_only(column.astype(np.int64))


@dataclass(frozen=True, eq=False)
class States:
    """Bodies' poses and motions. Each array's shape begins with (worlds, bodies)."""

    position: Floats
    """Of the shape's origin, m."""
    rotation: Floats
    """Unit quaternions x, y, z, w."""
    velocity: Floats
    """Of the centre of mass, m/s."""
    angular_velocity: Floats
    """About world axes, rad/s."""
    load: Floats
    """The sum of the sizes of the normal forces on a dynamic body, N."""
    asleep: Flags

    @classmethod
    def _of(cls, rows: Floats) -> Self:
        vectors = rows[..., 0:3], rows[..., 3:7], rows[..., 7:10], rows[..., 10:13]
        return cls(*vectors, rows[..., 13], _flags(rows[..., 14]))


@dataclass(frozen=True, eq=False)
class JointStates:
    """Joints' coordinates and loads. Each array's shape begins with (worlds, joints)."""

    coordinate: Floats
    """A hinge's angle, a slider's travel, and so on: rad or m. It is 0 for a fixed or a general joint."""
    speed: Floats
    """The rate of the coordinate."""
    offset: Floats
    """Of b's anchor from a's, along the axes of a's frame, m."""
    angles: Floats
    """Of b's frame about the axes of a's, rad."""
    force: Floats
    """What b received at its anchor, as the mean over the last step, along world axes, N."""
    torque: Floats
    """Likewise, about that anchor, N·m."""
    broken: Flags

    @classmethod
    def _of(cls, rows: Floats) -> Self:
        vectors = rows[..., 2:5], rows[..., 5:8], rows[..., 8:11], rows[..., 11:14]
        return cls(rows[..., 0], rows[..., 1], *vectors, _flags(rows[..., 14]))


@dataclass(frozen=True, eq=False)
class Materials:
    """Bodies' coefficients. Each array's shape is (worlds, bodies)."""

    friction: Floats
    restitution: Floats
    rolling_resistance: Floats


@dataclass(frozen=True, eq=False)
class Motors:
    """Joints' motors. Each array's shape is (worlds, joints), and a joint that has no motor is NaN in all."""

    position: Floats
    velocity: Floats
    stiffness: Floats
    damping: Floats
    max_force: Floats


@dataclass(frozen=True, eq=False)
class Occupants:
    """Which body is at each place of the body axis. Each array's shape is (worlds, bodies)."""

    id: Integers
    """As contacts, events, rays and exports give it. It is -1 where a world has no body."""
    name: NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Flow:
    """What the emitters and regions have done so far. Each array has a count of bodies for each world."""

    emitted: Integers
    removed: Integers
    waiting: Integers
    """Those that found no room when the emitters last acted. They are born later."""


@dataclass(frozen=True, eq=False)
class Breaks:
    """Joints that have broken. Each array has a row for each: by world, and then by step."""

    world: Integers
    joint: Integers
    step: Integers
    """The number of steps done when it broke."""

    def __len__(self) -> int:
        return len(self.world)


@dataclass(frozen=True, eq=False)
class Contacts:
    """Patches where two bodies touch, or nearly do. Worlds have different numbers, so each array has a row a patch."""

    world: Integers
    bodies: Integers
    """The two ids."""
    point: Floats
    """The middle of the patch, m."""
    normal: Floats
    """From the first body to the second."""
    impulse: Floats
    """What the second body received in the step, friction included, N·s."""
    gap: Floats
    """Between the surfaces, m. Negative is overlap."""

    def __len__(self) -> int:
        return len(self.world)

    @classmethod
    def _of(cls, rows: Floats, *more: NDArray[Any]) -> Self:
        vectors = rows[:, 3:6], rows[:, 6:9], rows[:, 9:12]
        return cls(_integers(rows[:, 0]), _integers(rows[:, 1:3]), *vectors, rows[:, 12], *more)


@dataclass(frozen=True, eq=False)
class Events(Contacts):
    """Contacts that began or ended, by step and then by world."""

    step: Integers
    """The number of steps done when it happened."""
    begins: Flags
    """False for an end."""
    sensor: Flags
    """Whether one of the bodies is a sensor."""

    @classmethod
    def _of_events(cls, rows: Floats) -> Self:
        return cls._of(rows, _integers(rows[:, 13]), _flags(rows[:, 14]), _flags(rows[:, 15]))


@dataclass(frozen=True, eq=False)
class RayHits:
    """The first surface that each ray enters. Each array's shape begins with (worlds, rays)."""

    hit: Flags
    body: Integers
    """Its id, or -1 for a miss."""
    distance: Floats
    """From the ray's origin, m. It is infinite for a miss."""
    point: Floats
    """NaN for a miss."""
    normal: Floats
    """Facing the ray, or NaN for a miss."""

    @classmethod
    def _of(cls, rows: Floats) -> Self:
        body = rows[..., 0]
        return cls(_flags(np.asarray(body + 1)), _integers(body), rows[..., 1], rows[..., 2:5], rows[..., 5:8])
