"""How long jobs report. The library prints nothing: the command line supplies a subclass."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kg_thesaurus.errors import Hint, RefusedError

Advance = Callable[[float], None]


class Progress:
    """A silent reporter that keeps the notes and the seconds spent in each stage.

    With `yes`, it agrees to jobs that are past a budget; otherwise it refuses them.
    """

    def __init__(self, *, yes: bool = False) -> None:
        self.yes = yes
        self.notes: list[str] = []
        self.seconds: dict[str, float] = {}

    @contextmanager
    def stage(self, name: str, total: float | None = None) -> Iterator[Advance]:
        """Time a stage. The block calls the yielded function as it works through `total`."""
        start = time.perf_counter()
        with self.show(name, total) as advance:
            yield advance
        self.seconds[name] = self.seconds.get(name, 0.0) + time.perf_counter() - start

    @contextmanager
    def show(self, name: str, total: float | None) -> Iterator[Advance]:
        """Display a stage while it runs. A subclass overrides this."""
        yield lambda amount: None

    def note(self, message: str) -> None:
        """Tell the user something."""
        self.notes.append(message)

    def agrees(self, question: str) -> bool:
        """Whether the user agrees to go ahead."""
        return self.yes

    def confirm(self, question: str) -> None:
        """Go on only if the user agrees."""
        if not self.agrees(question):
            raise RefusedError(f"{question} Nothing was changed.", Hint.CONFIRM)
