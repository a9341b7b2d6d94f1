"""The one way in which kernels are compiled: cached on disk, and free of the interpreter lock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from kg_thesaurus._runtime.progress import Progress


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function with numba on its first call. It may take only arrays and numbers."""
    return cast(Callable[..., Any], numba.njit(cache=True, nogil=True)(function))


def formula(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let kernels call a function on numbers, while Python calls it uncompiled on arrays."""
    return cast(Callable[..., Any], register_jitable(function))


class _Announcer(event.Listener):
    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    def on_start(self, _: event.Event) -> None:
        message = "Compiling for this machine. It happens once; later runs are much faster."
        if message not in self.progress.notes:
            self.progress.note(message)

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def announced(progress: Progress) -> Iterator[None]:
    """Tell the user if a kernel has to be compiled inside this block."""
    with event.install_listener("numba:compile", _Announcer(progress)):
        yield
