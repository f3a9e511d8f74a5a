"""Turns keywords into the tables of a scene file."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import tomli_w

from ._errors import InputError

Table = dict[str, Any]

# The keys of a body or a shape whose value for a single body is already a list.
LIST_KEYS = frozenset(
    {
        *("position", "rotation", "velocity", "angular_velocity", "force", "torque", "surface_velocity"),
        *("centre_of_mass", "center_of_mass", "inertia", "inertia_rotation"),
        *("groups", "mask", "lock", "keyframes", "size"),
    }
)
ROTATION_KEYS = ("rotation", "inertia_rotation")
SIZE_KEYS = ("size", "radius", "length")


def plain_table(keys: Mapping[str, Any]) -> Table:
    """A copy that holds only what TOML can. A key that is None is left out."""
    return {str(key): plain(key, value) for key, value in keys.items() if value is not None}


def plain(key: str, value: Any) -> Any:
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind in "biuU":
            return array.tolist()
        if array.dtype.kind == "f":
            return array.astype(np.float64).tolist()
        value = array.tolist()
    if isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return plain_table(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return [plain(key, item) for item in value]
    raise InputError(f"{key} holds {value!r:.80}: use numbers, text, lists, arrays and dictionaries")


def _is_by_body(key: str, value: Any) -> bool:
    if not isinstance(value, list):
        return False
    if key not in LIST_KEYS:
        return True
    return any(isinstance(item, list) or (key in ROTATION_KEYS and isinstance(item, dict)) for item in value[:1])


def _spread(table: Table, columns: dict[str, list[Any]]) -> list[Table]:
    counts = {key: len(column) for key, column in columns.items()}
    if len(set(counts.values())) > 1:
        lengths = ", ".join(f"{key} has {count}" for key, count in counts.items())
        raise InputError(f"the arrays differ in length ({lengths}): give each one entry a body")
    return [table | dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def body_tables(keys: Mapping[str, Any]) -> list[Table]:
    """A table for each body, from keys of which some have one more axis than a single body's."""
    table = plain_table(keys)
    if isinstance(shape := table.get("shape"), dict):
        sizes = {key: shape[key] for key in SIZE_KEYS if _is_by_body(key, shape.get(key))}
        table["shape"] = _spread(shape, sizes) if sizes else shape
    # An empty array of vectors has lost its last axis by now.
    empty = [key for key, value in keys.items() if getattr(value, "shape", ())[:1] == (0,) and value.ndim > 1]
    columns = {key: value for key, value in table.items() if key in empty or _is_by_body(key, value)}
    if not columns:
        raise InputError("no key has an entry for each body: give one, such as a position of the shape (N, 3)")
    return _spread(table, columns)


def quoted(key: str) -> str:
    return key if key.isascii() and key.isidentifier() else inline(key)


def inline(value: Any) -> str:
    """A plain value as TOML on one line. tomli-w writes only whole documents, with tables under headings."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{quoted(key)} = {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    if type(value) in (int, float):
        return repr(value)
    return tomli_w.dumps({"value": value}).removeprefix("value = ").rstrip("\n")


def appendix(document: Table) -> str:
    """Its lists and definitions, each table under a heading, so that they can follow those of another scene file."""
    lines = []
    for heading, tables in document.items():
        named = tables.items() if isinstance(tables, dict) else ((None, table) for table in tables)
        for name, table in named:
            lines.append(f"[[{heading}]]" if name is None else f"[{heading}.{quoted(name)}]")
            lines.extend(f"{quoted(key)} = {inline(value)}" for key, value in table.items())
    return "".join(f"\n{line}" for line in lines)
