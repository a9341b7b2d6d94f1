"""Queries and relevance judgements, in TREC's forms or as tables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kg_thesaurus.errors import InputError
from kg_thesaurus.sources import files, numbers, tables

_ID = ("queryid", "qid", "topicid", "topic", "id")
_QUERIES = {"id": _ID, "text": ("text", "query", "title", "question", "クエリ")}
_JUDGEMENTS = {
    "query": ("query", *_ID),
    "doc": ("doc", "docid", "docno", "document", "documentid", "corpusid"),
    "grade": ("grade", "relevance", "rel", "score", "label", "judgement", "judgment"),
}
_TOPIC = re.compile(r"<num>\s*(?:Number:)?\s*([^\s<]+).*?<title>\s*(?:Topic:)?([^<]+)", re.S | re.I)


def read_queries(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Each query's text, by its id. Without a header, a line is an id, a space or tab, and text."""
    try:
        rows = [
            tuple(row.values())
            for _, row in tables.records(path, _QUERIES, list(_QUERIES), encoding)
        ]
    except InputError:
        lines = list(_lines(path, encoding))
        rows = _TOPIC.findall("\n".join(line for _, line in lines))
        if not rows and not all(re.match(r"[\w.-]*\d[\w.-]*\s", line) for _, line in lines):
            raise
        rows = rows or [tuple(line.split(None, 1)) for _, line in lines]
    queries: dict[str, str] = {}
    for id_, text in rows:
        if not (text := " ".join(text.split())) or queries.setdefault(id_, text) != text:
            raise InputError(f"{path}: the query '{id_}' has no text, or two.")
    if not queries:
        raise InputError(f"{path}: it has no queries.")
    return queries


def read_judgements(path: Path, encoding: str | None = None) -> dict[str, dict[str, float]]:
    """For each query, the grade of each judged document. Without grades, each has 1."""
    try:
        records = tables.records(path, _JUDGEMENTS, ["query", "doc"], encoding)
        rows: list[tuple[Any, ...]] = [(line, *row.values()) for line, row in records]
    except tables.MissingColumnsError:
        split = [(number, line.split()) for number, line in _lines(path, encoding)]
        if any(len(cells) not in (3, 4) for _, cells in split):
            raise
        rows = [(number, cells[0], *cells[-2:]) for number, cells in split]
    grades: defaultdict[str, dict[str, float]] = defaultdict(dict)
    graded = any(grade for *_, grade in rows)
    for line, query, document, grade in rows:
        try:
            if not (query and document):
                raise ValueError("it needs a query and a document")
            grades[query][document] = numbers.score(grade) if graded else 1
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}.") from error
    if not grades:
        raise InputError(f"{path}: it has no judgements.")
    return dict(grades)


def _lines(path: Path, encoding: str | None) -> Iterator[tuple[int, str]]:
    files.check_size(path, whole=True)
    with files.open_text(path, encoding) as text:
        yield from (
            (n, line.strip()) for n, line in enumerate(files.lines(text, path), 1) if line.strip()
        )
