"""Results on standard output; notes, progress and errors on standard error.

Nothing here reads Rich markup, so a user's brackets stay brackets.
"""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from kg_thesaurus._runtime.progress import Advance, Progress
from kg_thesaurus.text.normalise import visible


def say(message: str) -> None:
    """Print a result."""
    print(visible(message))


def note(message: str) -> None:
    """Print a remark on standard error."""
    print(visible(message), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    """Print a value, dataclasses included, as JSON on one line."""
    print(json.dumps(value, ensure_ascii=False, allow_nan=False, default=_record))


def show(rows: Iterable[Any], as_json: bool, columns: Sequence[str] = (), empty: str = "") -> None:
    """Rows are dataclasses or dicts. A table has `columns`, or all, less those that are empty."""
    records = [row if isinstance(row, Mapping) else _record(row) for row in rows]
    if not records and empty:
        note(empty)
    if as_json:
        print_json(records)
    elif records:
        names = columns or list(dict.fromkeys(name for record in records for name in record))
        _table(records, [n for n in names if any(r.get(n) is not None for r in records)] or names)


def _record(row: Any) -> dict[str, Any]:
    """A dataclass's fields. Unlike `dataclasses.asdict`, this copies none of them."""
    return {name: getattr(row, name) for name in row.__dataclass_fields__}


def _table(records: Sequence[Mapping[str, Any]], names: Sequence[str]) -> None:
    from rich import cells

    columns = []
    for place, name in enumerate(names, 1):
        values = [record.get(name) for record in records]
        texts = [visible(name), *map(cell, values)]
        right = any(isinstance(value, int | float) for value in values)
        if right or place < len(names):
            sizes = [len(text) if text.isascii() else cells.cell_len(text) for text in texts]
            width = min(60, max(sizes))
            pads = zip(texts, (" " * (width - size) for size in sizes), strict=True)
            texts = [pad + text if right else text + pad for text, pad in pads]
        columns.append(texts)
    heading, *lines = ("  ".join(line).rstrip() for line in zip(*columns, strict=True))
    print(f"\x1b[1m{heading}\x1b[0m" if sys.stdout.isatty() else heading, *lines, sep="\n")


def cell(value: Any) -> str:
    """A value as a table shows it."""
    if isinstance(value, str) and value.isprintable():
        return " ".join(value.split())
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
        from rich import console, progress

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
