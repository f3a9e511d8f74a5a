"""The one way of choosing worlds, bodies and joints."""

import difflib
from collections.abc import Sequence
from functools import cached_property
from types import EllipsisType
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arguments import read_only
from ._errors import SelectionError

Selector: TypeAlias = int | np.integer[Any] | str | slice | Sequence[int | str] | NDArray[Any] | EllipsisType | None
"""All (None or `...`), an id, a name, a slice, a list of ids and names, or a Boolean mask."""


class Selection(NamedTuple):
    ids: NDArray[np.uintp]
    shape: tuple[int, ...]
    """What it adds to an array's shape: one axis, or none for a single id."""
    named: NDArray[np.uintp]
    """The ids that were chosen by name."""


class Roster:
    """The worlds, bodies or joints that there are, in order of id."""

    def __init__(self, things: str, ids: Sequence[int], names: Sequence[str] = ()) -> None:
        self.things = things
        self.ids = read_only(np.array(ids, dtype=np.int64))
        self.names = tuple(names)
        self._no_name = "choose by id" + (", or find an emitter's with `occupants`" if things == "bodies" else "")
        self._all = Selection(self.ids.astype(np.uintp), self.ids.shape, np.zeros(0, np.uintp))

    @classmethod
    def of(cls, things: str, entries: list[tuple[int, str]]) -> "Roster":
        return cls(things, [entry[0] for entry in entries], [entry[1] for entry in entries])

    def select(self, selector: Selector) -> Selection:
        if selector is None or selector is Ellipsis:
            return self._all
        ids = self._ids_of(selector)
        return Selection(ids.astype(np.uintp).ravel(), ids.shape, np.array(self._named_in(selector), np.uintp))

    def _named_in(self, selector: Any) -> list[int]:
        """The ids that the names in a valid selector choose."""
        if isinstance(selector, str):
            return self._ids_by_name[selector]
        if isinstance(selector, list | tuple | np.ndarray) and self._has_names(selector):
            return [found for item in selector for found in self._named_in(item)]
        return []

    def _ids_of(self, selector: Any) -> NDArray[np.int64]:
        if isinstance(selector, slice):
            return self.ids[selector]
        if isinstance(selector, str):
            return self._named(selector).squeeze()
        if isinstance(selector, list | tuple | np.ndarray) and self._has_names(selector):
            return np.concatenate([self._ids_of(item).ravel() for item in selector])
        try:
            array = np.asarray(selector)
        except ValueError:
            array = np.asarray(None)
        if array.shape == (0,):
            return self.ids[:0]
        if array.dtype.kind == "b" and array.ndim == 1:
            if array.shape != self.ids.shape:
                problem = f"{self.things} is a mask of {array.size}, and there are {self.ids.size}"
                raise SelectionError(f"{problem}: give one entry for each")
            return np.compress(array, self.ids)
        if array.dtype.kind not in "iu" or array.ndim > 1:
            remedy = "give an id, a name, a slice, a flat list of ids or names, or a Boolean mask"
            raise SelectionError(f"{self.things} is {selector!r:.80}: {remedy}")
        return self._numbered(array.ravel()).reshape(array.shape)

    @staticmethod
    def _has_names(selector: Any) -> bool:
        if isinstance(selector, np.ndarray):
            return selector.ndim == 1 and selector.dtype.kind == "U"
        return any(isinstance(item, str) for item in selector)

    def _numbered(self, numbers: NDArray[Any]) -> NDArray[np.int64]:
        """A negative number counts from the end. Any other is an id, which is its index unless bodies were removed."""
        ids, count = numbers.astype(np.int64), self.ids.size
        from_end = (numbers < 0) & (ids >= -count)
        ids[from_end] = self.ids[ids[from_end]]
        is_missing = np.searchsorted(self.ids, ids, "left") == np.searchsorted(self.ids, ids, "right")
        if is_missing.any():
            present = f"there are {count}, with ids from {self.ids[0]} to {self.ids[-1]}" if count else "there are none"
            raise SelectionError(f"{self.things} include {numbers[is_missing][0]}, which is not there: {present}")
        return ids

    @cached_property
    def _ids_by_name(self) -> dict[str, list[int]]:
        by_name: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            if name:
                by_name.setdefault(name, []).append(int(self.ids[index]))
        return by_name

    def _named(self, name: str) -> NDArray[np.int64]:
        if name not in self._ids_by_name:
            close = difflib.get_close_matches(name, self._ids_by_name, n=1)
            remedy = f"did you mean {close[0]!r}?" if close else self._no_name
            raise SelectionError(f"none of the {self.things} is named {name!r}: {remedy}")
        return np.array(self._ids_by_name[name], dtype=np.int64)
