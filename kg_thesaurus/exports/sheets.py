"""Spreadsheets: every edge, or a sheet of pairs to review."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import IO, Any

from kg_thesaurus.errors import RefusedError, UsageError
from kg_thesaurus.exports.cells import EDGE_COLUMNS, edge_columns, written
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.decisions import prevailing
from kg_thesaurus.graph.fields import COUNT, SCORE, WORD
from kg_thesaurus.graph.gaps import open_gaps
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.lookups.review_order import in_review_order
from kg_thesaurus.sources.reviews import Origin, guarded

REVIEWED = 5
EXCEL_ROWS = 1_048_576
_SPECIAL = re.compile('[",\r\n]')


def edges_csv(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """Every edge, as CSV."""
    return _csv(source, EDGE_COLUMNS, (p.values() for p in edge_columns(source, options)))


def review_csv(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """The pairs to review, as CSV."""
    rows = _review(source, options)
    headings, pages = next(rows), iter(lambda: list(islice(rows, 5000)), [])
    return _csv(source, headings, (zip(*page, strict=True) for page in pages))


def workbook(source: Snapshot, options: ExportOptions, format_: str, stream: IO[bytes]) -> None:
    """Either sheet as .xlsx. A word is a text cell, so Excel does not turn 007 into 7."""
    import openpyxl

    if format_ not in ("csv", "review"):
        raise UsageError("Only the formats csv and review can be written as .xlsx.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(source.header.name[:31])
    for number, row in enumerate((_edges if format_ == "csv" else _review)(source, options), 1):
        if number > EXCEL_ROWS:
            raise RefusedError(f"Excel takes {EXCEL_ROWS:,} rows. Lower -n, or write a .csv file.")
        words = [openpyxl.cell.WriteOnlyCell(sheet, word) for word in row[:2]]
        for cell in words:
            cell.data_type, cell.number_format = "s", "@"
        sheet.append([*words, *row[2:]])
    book.save(stream)


def _edges(source: Snapshot, options: ExportOptions) -> Iterator[tuple[Any, ...]]:
    yield EDGE_COLUMNS
    for page in edge_columns(source, options):
        yield from zip(*page.values(), strict=True)


def _review(source: Snapshot, options: ExportOptions) -> Iterator[tuple[Any, ...]]:
    """Each pair once: users' words, doubtful relations, sure ones, the lists, the rejected."""
    yield "word1", "word2", "decision", "score", "count", "relation", "confidence", "reason", "ref"
    words, decided = source.words, prevailing(source.suggestions[1])
    seen: set[tuple[str, str]] = set()

    def is_new(a: str, b: str) -> bool:
        known = len(seen)
        seen.add((a, b) if a < b else (b, a))
        return len(seen) > known and a in words and b in words

    def row(a: str, b: str, *values: Any, suggested: bool = False) -> tuple[Any, ...]:
        decision = decided.get((a, b) if a < b else (b, a))
        label = decision.label(a) if decision else ""
        origin = Origin(source.keys[a], a, source.keys[b], b, label)
        return a, b, None if suggested else label or None, *values, origin.cell()

    for r in open_gaps(source.database, source.header.name, source.suggestions[1]):
        yield r.word1, r.word2, None, None, None, r.relation, r.confidence, r.reason, None
    for r in in_review_order(source.relations(), words):
        if is_new(r.word1, r.word2):
            evidence = r.relation, r.confidence, r.reason
            yield row(r.word1, r.word2, None, None, *evidence, suggested=True)
    for word, items in source.lists(options.n or REVIEWED):
        for item in options.cut(items, REVIEWED):
            if is_new(word.word, other := item[WORD]):
                yield row(word.word, other, round(item[SCORE], 3), item[COUNT], None, None, None)
    for decision in sorted(decided.values(), key=lambda decision: decision.pair):
        if is_new(decision.a, decision.b):
            yield row(decision.a, decision.b, *[None] * 5)


def _csv(
    source: Snapshot, headings: Sequence[str], pages: Iterable[Iterable[Sequence[Any]]]
) -> Iterator[str]:
    """A sheet from pages of columns, of which the first two hold words."""
    yield "\ufeff" + ",".join(headings) + "\r\n"  # without the mark, Excel misreads UTF-8
    quoted = cache(lambda text: _quoted(guarded(text)))
    for first, second, *rest in pages:
        cells = [map(quoted, column) for column in (first, second)]
        rows = zip(*cells, *(written(column, _quoted) for column in rest), strict=True)
        yield "\r\n".join([*map(",".join, rows), ""])


def _quoted(value: Any) -> str:
    text = str(value)
    return '"' + text.replace('"', '""') + '"' if _SPECIAL.search(text) else text
