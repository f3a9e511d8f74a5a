"""How a picture looks, and the array of its pixels, which a notebook shows."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import floats, whole
from ._errors import InputError

LONGEST_SIDE = 65_535


class Look(TypedDict, total=False):
    """The keywords of `Worlds.picture` and `Worlds.film`.

    size: the width and the height in pixels, (640, 360) by default.
    target, distance: the point in the middle of the picture, and how far the camera is from it, m. By default they
        frame the bodies.
    yaw, pitch, fov: the camera's bearing, its angle above the target and its vertical field of view, in degrees. By
        default 20, 22 and 35.
    colour: what the bodies' colours show, "body" by default.
    spacing: from one world of a batch to the next, m. By default it keeps them apart.
    """

    size: Sequence[int]
    target: ArrayLike | None
    distance: float | None
    yaw: float
    pitch: float
    fov: float
    colour: Literal["body", "speed", "material", "mass", "load", "sleep"]
    spacing: float | None


def checked_look(look: Look) -> dict[str, Any]:
    """With every key, as the extension takes it."""
    defaults = {"size": (640, 360), "yaw": 20, "pitch": 22, "fov": 35, "colour": "body"}
    keys: dict[str, Any] = {**dict.fromkeys(Look.__annotations__), **defaults, **look}
    if unknown := [key for key in look if key not in Look.__annotations__]:
        raise TypeError(f"a picture has no {unknown[0]!r}: use {', '.join(Look.__annotations__)}")
    if np.shape(keys["size"]) != (2,):
        raise InputError(f"size is {keys['size']!r}: give a width and a height in pixels")
    keys["size"] = [whole("a side of the picture", side, 1, LONGEST_SIDE) for side in keys["size"]]
    if keys["target"] is not None:
        keys["target"] = floats("target", keys["target"], 3).tolist()
    return keys


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """sRGB pixels of the shape (height, width, 3), from the top row down. It shows itself in a notebook."""

    def to_png(self) -> bytes:
        """The contents of a PNG file."""
        if not self._is_whole():
            raise InputError(f"{self.dtype} of the shape {self.shape} is no picture: use uint8 of (height, width, 3)")
        height, width, _ = self.shape
        opaque = np.full((height, width, 1), 255, dtype=np.uint8)
        return _native.encode_png((width, height), np.concatenate([self, opaque], axis=2).tobytes())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a PNG file, whole or not at all."""
        if Path(path).suffix.lower() != ".png":
            raise InputError(f"{os.fspath(path)}: end a picture's name with .png")
        _native.write_file(path, self.to_png())

    def _is_whole(self) -> bool:
        return self.ndim == 3 and self.shape[2] == 3 and self.size > 0 and self.dtype == np.uint8

    def _repr_png_(self) -> bytes | None:
        """A crop is still a picture, but one channel is not, and a notebook then prints it."""
        return self.to_png() if self._is_whole() else None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Arithmetic on a picture gives plain arrays and numbers."""
        plain = array.view(np.ndarray)
        return plain[()] if plain.ndim == 0 else plain
