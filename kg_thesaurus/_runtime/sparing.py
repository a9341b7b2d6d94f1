"""Spare a command the half second in which Neo4j's driver loads pandas and Arrow, if it finds them.

It wants them only to accept their values as parameters. A program that uses kgt as a library may
pass such values itself, so this is for the command line alone.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_UNNEEDED = ("pandas", "pyarrow")
_MACHINERY = ("importlib", "_frozen_importlib", "_frozen_importlib_external")


class _Finder:
    def find_spec(self, name: str, *_: object) -> None:
        if name in _UNNEEDED and _importer(sys._getframe(1)) == "neo4j":
            raise ModuleNotFoundError(f"kgt gives the driver no values of {name}.", name=name)


def _importer(frame: FrameType | None) -> str:
    """The package whose import statement is being run."""
    while frame:
        if (package := frame.f_globals.get("__name__", "").partition(".")[0]) not in _MACHINERY:
            return package
        frame = frame.f_back
    return ""


@contextmanager
def light_driver() -> Iterator[None]:
    """Inside this block, the driver finds neither library. Any other module still does."""
    sys.meta_path.insert(0, finder := _Finder())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
