"""Tables of pair counts: one pair a row, or a square matrix."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unicodedata import is_normalized

import numpy as np

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import numbers, pairs, tables
from kg_thesaurus.sources.lists import checked_word
from kg_thesaurus.sources.tables import Row
from kg_thesaurus.text.normalise import fold

_COUNT = ("count", "counts", "hits", "n", "frequency", "freq", "件数", "ヒット数", "回数", "頻度")
COLUMNS = {**pairs.WORDS, "count": _COUNT}
_TOTALS = {"total", "totals", "sum", "grand total", "合計", "計", "総計"}
_BLANKS = ("", "-", "–", "—", "−", "―", "－")


class CountTable(NamedTuple):
    """Words with their own counts and their co-occurrence counts."""

    words: list[str]
    singles: list[float]  # n(a), or NaN
    pairs: np.ndarray  # rows (a, b, count), each pair once
    total: float = np.nan  # N

    def digest(self) -> str:
        """A hash that changes when any word or count does."""
        rest = repr((self.words, self.singles, self.total)).encode()
        return hashlib.sha1(self.pairs.tobytes() + rest).hexdigest()


class _Cell(NamedTuple):
    line: int
    first: str
    second: str  # empty for a word's own count
    value: str


def read_counts(path: Path, encoding: str | None = None) -> CountTable:
    """Read the counts in a CSV, TSV or Excel file, whichever layout it has."""
    cells: list[_Cell] = []
    seen: list[Row] = []
    for rows in tables.sheets(path, encoding, COLUMNS):
        head = list(islice(rows, tables.HEAD))
        seen += head
        named = tables.find_header(head, COLUMNS, list(COLUMNS))
        if not named and (square := _square_header(head)):
            cells += _square(path, square[0], square[1], [*head, *rows])
        elif records := pairs.numbered_pairs(path, head, rows, COLUMNS):
            cells += _without_totals([_Cell(line, *row.values()) for line, row in records])
    if seen and not cells and not tables.find_header(seen, COLUMNS, list(COLUMNS)):
        error = tables.MissingColumnsError(path, seen, COLUMNS, list(COLUMNS))
        raise InputError(f"{error} Nor is it a square table with the same words on both sides.")
    table = _collect(path, cells)
    if not len(table.pairs):
        raise InputError(f"{path}: it has no counts of pairs.")
    return table


def _is_total(label: str) -> bool:
    return fold(label).rstrip(":") in _TOTALS


def _without_totals(cells: list[_Cell]) -> list[_Cell]:
    """Leave out a last row of totals. `total` is still a word where it is in a pair."""
    if cells and (last := cells[-1]):
        labels = [label for label in last[1:3] if label]
        paired = {fold(word) for cell in cells[:-1] if cell.second for word in cell[1:3]}
        if len(labels) < 2 and all(_is_total(w) and fold(w) not in paired for w in labels):
            return cells[:-1]
    return cells


def _square_header(head: list[Row]) -> tuple[Row, int] | None:
    """The row that lists the words, and the column that lists them again."""
    for number, row in enumerate(head):
        names, body = set(map(fold, row.cells)) - {""}, head[number + 1 :]
        if not body or sum(map(numbers.is_number, row.cells)) * 2 >= len(row.cells):
            continue
        for place in (0, 1, len(row.cells) - 1):
            labels = [fold(other.cell(place)) for other in body]
            known = len(names.intersection(labels))
            others = [c for o in body[:3] for i, c in enumerate(o.cells) if i != place and c]
            numeric = sum(numbers.is_number(cell) or cell in _BLANKS for cell in others)
            if known >= max(2, len(body) / 2) and numeric > 0.6 * len(others):
                return row, place
    return None


def _square(path: Path, header: Row, place: int, rows: list[Row]) -> Iterator[_Cell]:
    body = [row for row in rows if row.line > header.line]
    names = dict(enumerate(header.cells))
    labels = {fold(row.cell(place)) for row in body}
    if place == 0 and fold(names[0]) in labels and max(len(r.cells) for r in body) > len(names):
        names = dict(enumerate(header.cells, 1))  # as R writes it, with no corner cell
    else:
        del names[place]
    width = max(place, *names) + 1
    names = {  # without columns of remarks
        i: name
        for i, name in names.items()
        if fold(name) in labels or any(numbers.is_number(row.cell(i)) for row in body)
    }
    across = set(map(fold, names.values()))

    def is_margin(label: str, lines: Iterable[list[str]], elsewhere: set[str]) -> bool:
        """Whether a row or column holds totals.

        It must be named like one, and either be the largest in each line or be on one side only.
        """
        sizes = ([numbers.size(cell) for cell in line] for line in lines)
        alone = fold(label) not in elsewhere
        return _is_total(label) and (alone or all(line[-1] == max(line) for line in sizes))

    for columns in (sorted(names), sorted(names, reverse=True)):
        if is_margin(names[columns[-1]], ([r.cell(i) for i in columns] for r in body), labels):
            across.discard(fold(names.pop(columns[-1])))
    while body and is_margin(
        body[-1].cell(place), ([r.cell(i) for r in body] for i in names), across
    ):
        body.pop()

    cells = []
    for row in body:
        if len(row.cells) > width:
            raise InputError(f"{path}, line {row.line}: it has more cells than the header.")
        word = row.cell(place)
        filled = ((name, row.cell(i)) for i, name in names.items() if row.cell(i) not in _BLANKS)
        cells += [_Cell(row.line, word, name, value) for name, value in filled]
    # A triangle of zeros only mirrors the other one.
    order = {fold(name): i for i, name in names.items()}
    above = [order.get(fold(cell.first), -1) < order[fold(cell.second)] for cell in cells]
    used = {side for side, c in zip(above, cells, strict=True) if c.value != "0" and c[1] != c[2]}
    for side, cell in zip(above, cells, strict=True):
        if cell.value != "0" or (cell.first != cell.second and (side in used or not used)):
            yield cell


def _collect(path: Path, cells: list[_Cell]) -> CountTable:
    """Spellings that differ only in case or width are one word, shown in the commonest."""
    points = numbers.groups_by_points(cell.value for cell in cells)
    uses = Counter(word for cell in cells for word in (cell.first, cell.second))
    keys = {"": ""}
    found: dict[tuple[str, str], tuple[int, int]] = {}
    for line, first, second, value in cells:
        for word in (first, second):
            if word not in keys:
                keys[word] = fold(checked_word(word, f"{path}, line {line}"))
        a, b = sorted((keys[first], keys[second]))
        try:
            if not b:
                raise ValueError("it names no word")
            n = numbers.count(value, points=points)
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}.") from error
        if a == b and not n:  # a 0 on the diagonal means no count
            continue
        earlier, where = found.setdefault((a or b, b), (n, line))
        if earlier != n:
            what = " and ".join(repr(word) for word in dict.fromkeys((first, second)) if word)
            raise InputError(
                f"{path}, lines {where} and {line}: they give {what} the counts {earlier:,} "
                f"and {n:,}. Keep one."
            )
    ranked = sorted(
        uses.keys() - {""}, key=lambda word: (uses[word], is_normalized("NFKC", word), word)
    )
    texts = {keys[word]: checked_word(word, str(path)) for word in ranked if keys[word]}
    order = sorted(texts, key=texts.__getitem__)
    number = {key: i for i, key in enumerate(order)}
    rows = ((number[a], number[b], n) for (a, b), (n, _) in found.items() if a != b)
    return CountTable(
        [texts[key] for key in order],
        [found.get((key, key), [np.nan])[0] for key in order],
        np.array(sorted(rows), np.int64).reshape(-1, 3),
    )
