"""Keep start-up quick: a heavy module is named at the top of a file, and loaded on first use."""

import builtins
import importlib
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

_patching = threading.RLock()


class _Module:
    """Stands in for a module, and imports it when one of its attributes is read."""

    def __init__(self, name: str) -> None:
        self.__name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(importlib.import_module(self.__name), attribute)


@contextmanager
def deferred() -> Iterator[None]:
    """Inside this block, `import a` and `from a.b import module` load nothing yet.

    Only modules can be imported so, not the names in them. An annotation that uses one needs
    `from __future__ import annotations`. Type checkers and linters see ordinary imports.
    """
    caller = sys._getframe(2).f_globals
    with _patching:
        usual = builtins.__import__

        def stand_in(
            name: str,
            globals: Any = None,
            locals: Any = None,
            fromlist: Sequence[str] | None = (),
            level: int = 0,
        ) -> Any:
            if globals is not caller:  # another thread's import
                return usual(name, globals, locals, fromlist or (), level)
            if fromlist:
                return SimpleNamespace(**{item: _Module(f"{name}.{item}") for item in fromlist})
            return _Module(name)

        builtins.__import__ = stand_in
        try:
            yield
        finally:
            builtins.__import__ = usual
