"""The package's exceptions, and its warning."""

import re
import sys
import warnings
from types import FrameType


class TumbleError(Exception):
    """The base of Tumble's exceptions. The message names the cause and the remedy."""

    __module__ = "tumble"

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        # The engine's messages are also those of the command line.
        flags = dict.fromkeys(re.findall(r"(?<= )--(worlds?|set|count|seed|every)\b", str(self)))
        if flags:
            self.add_note("In Python, " + ", and ".join(f"--{flag} is the argument `{flag}`" for flag in flags))


class InputError(TumbleError, ValueError):
    """A value, a shape or a file was refused. Nothing was changed."""

    __module__ = "tumble"


class SelectionError(InputError, IndexError):
    """A selector names a world, a body or a joint that is not there."""

    __module__ = "tumble"


class SimulationError(TumbleError, RuntimeError):
    """The device or a world failed. The message says so if the worlds cannot go on."""

    __module__ = "tumble"


class WriteError(TumbleError, OSError):
    """Writing a file failed. An earlier file at that path stays as it was."""

    __module__ = "tumble"


class TumbleWarning(RuntimeWarning):
    """The worlds go on, but perhaps not as was meant."""

    __module__ = "tumble"


def warn(message: str) -> None:
    """Issues a warning that points at the line which called into the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, TumbleWarning, stacklevel=level)
