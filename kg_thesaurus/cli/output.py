"""Results on standard output; notes, progress and errors on standard error.

Nothing here reads Rich markup, so a user's brackets stay brackets.
"""

import dataclasses
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus._runtime.progress import Advance, Progress
from kg_thesaurus.text.normalise import visible

with deferred():
    from rich import cells, console, progress


def say(message: str) -> None:
    """Print a result."""
    print(visible(message))


def note(message: str) -> None:
    """Print a remark on standard error."""
    print(visible(message), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    """Print a value, dataclasses included, as JSON on one line."""
    print(json.dumps(value, ensure_ascii=False, allow_nan=False, default=dataclasses.asdict))


def show(rows: Iterable[Any], as_json: bool, columns: Sequence[str] = (), empty: str = "") -> None:
    """Rows are dataclasses or dicts. A table has `columns`, or all, less those that are empty."""
    records = [row if isinstance(row, Mapping) else dataclasses.asdict(row) for row in rows]
    if not records and empty:
        note(empty)
    if as_json:
        print_json(records)
    elif records:
        names = columns or list(dict.fromkeys(name for record in records for name in record))
        _table(records, [n for n in names if any(r.get(n) is not None for r in records)] or names)


def _table(records: Sequence[Mapping[str, Any]], names: Sequence[str]) -> None:

    lines = [list(map(visible, names)), *([cell(r.get(name)) for name in names] for r in records)]
    widths = [min(60, max(map(cells.cell_len, column))) for column in zip(*lines, strict=True)]
    numeric = [any(isinstance(r.get(name), int | float) for r in records) for name in names]
    for number, line in enumerate(lines):
        pads = (
            " " * (width - cells.cell_len(text)) for text, width in zip(line, widths, strict=True)
        )
        padded = (
            p + t if right else t + p for t, p, right in zip(line, pads, numeric, strict=True)
        )
        text = "  ".join(padded).rstrip()
        print(f"\x1b[1m{text}\x1b[0m" if not number and sys.stdout.isatty() else text)


def cell(value: Any) -> str:
    """A value as a table shows it."""
    if isinstance(value, float):
        small = 0 < abs(value) < 0.001
        return format(value, ",.0f" if abs(value) >= 100 else ".2g" if small else ".3f")
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    if isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else " ".join(visible(str(value)).split())


class Terminal(Progress):
    """A bar on a terminal; in a log, a line for each stage."""

    def note(self, message: str) -> None:
        """Keep a note, and print it."""
        super().note(message)
        note(message)

    def agrees(self, question: str) -> bool:
        """Ask, if there is a terminal to ask at."""
        if self.yes or not sys.stdin.isatty():
            return self.yes
        print(f"{visible(question)} Go ahead? [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    @contextmanager
    def show(self, name: str, total: float | None) -> Iterator[Advance]:
        """Draw a bar, or print a line."""
        if not sys.stderr.isatty():
            note(f"{name}...")
            yield lambda amount: None
            return

        columns = (progress.TextColumn(name, markup=False), progress.BarColumn())
        clocks = (progress.TaskProgressColumn(), progress.TimeElapsedColumn())
        screen = console.Console(stderr=True, markup=False, emoji=False, highlight=False)
        with progress.Progress(*columns, *clocks, console=screen, transient=True) as bar:
            task = bar.add_task(name, total=total)
            yield lambda amount: bar.advance(task, amount)
