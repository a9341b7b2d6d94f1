"""Spreadsheets: every edge, or a sheet of pairs to review."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from kg_thesaurus._runtime.imports import deferred
from kg_thesaurus.errors import RefusedError, UsageError
from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph.decisions import prevailing
from kg_thesaurus.graph.fields import EDGE_FIELDS, edge_values
from kg_thesaurus.graph.relations import Relation
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.sources.reviews import Origin, guarded

with deferred():
    import openpyxl

REVIEWED = 5
EXCEL_ROWS = 1_048_576


def edges_csv(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """Every edge, as CSV."""
    return _csv(_edges(source, options))


def review_csv(source: Snapshot, options: ExportOptions) -> Iterator[str]:
    """The pairs to review, as CSV."""
    return _csv(_review(source, options))


def workbook(source: Snapshot, options: ExportOptions, format_: str, stream: IO[bytes]) -> None:
    """Either sheet as .xlsx. A word is a text cell, so Excel does not turn 007 into 7."""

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
    yield "word1", "word2", "rank", *EDGE_FIELDS, "decision"
    for word, items in source.lists():
        for rank, r in enumerate(options.cut(items), 1):
            yield word.text, r.word, rank, *edge_values(r), r.decision


def _review(source: Snapshot, options: ExportOptions) -> Iterator[tuple[Any, ...]]:
    """Each pair once: the doubtful relations, the sure ones, the lists, and the rejected pairs."""
    yield "word1", "word2", "decision", "score", "count", "relation", "confidence", "reason", "ref"
    words, decided = source.words, prevailing(source.suggestions[1])
    seen: set[tuple[str, str]] = set()

    def row(a: str, b: str, *values: Any, suggested: bool = False) -> Iterator[tuple[Any, ...]]:
        if (pair := (min(a, b), max(a, b))) not in seen and a in words and b in words:
            seen.add(pair)
            label = decided[pair].label(a) if pair in decided else ""
            origin = Origin(words[a].key, a, words[b].key, b, label)
            yield (
                a,
                b,
                None if suggested else label or None,
                *(*values, *[None] * 5)[:5],
                origin.cell(),
            )

    def usefulness(r: Relation) -> tuple[bool, float]:
        """Likely to be accepted, not yet in the exports, and between terms that matter."""
        matter = (words[r.word1].termhood or 0) * (words[r.word2].termhood or 0)
        return r.sure, -r.confidence * matter**0.5

    for r in sorted((r for r in source.relations() if not r.decided), key=usefulness):
        yield from row(
            r.word1, r.word2, None, None, r.relation, r.confidence, r.reason, suggested=True
        )
    for word, items in source.lists():
        for item in options.cut(items, REVIEWED):
            yield from row(word.text, item.word, round(item.score, 3), item.count)
    for decision in sorted(decided.values(), key=lambda decision: decision.pair):
        yield from row(decision.a, decision.b)


def _csv(rows: Iterator[tuple[Any, ...]]) -> Iterator[str]:
    yield "\ufeff"  # without it, Excel misreads UTF-8
    while page := list(islice(rows, 5000)):
        text = io.StringIO()
        csv.writer(text).writerows((guarded(row[0]), guarded(row[1]), *row[2:]) for row in page)
        yield text.getvalue()
