"""Read the documents that a user's query finds in the graph."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import neo4j
from neo4j.graph import Node, Path, Relationship

from kg_thesaurus.errors import InputError
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.sources import nested
from kg_thesaurus.sources.documents import Document
from kg_thesaurus.sources.formats import Reading
from kg_thesaurus.sources.records import COLUMNS, from_records
from kg_thesaurus.sources.values import plain

_EDGE = 40  # characters
_SHAPES = "Return each document's node, as in MATCH (d:Article) RETURN d, or a column named text."


class DocumentNode(NamedTuple):
    """A user's node, with enough to tell it from a later one that has been given its element id."""

    element: str
    labels: tuple[str, ...]
    key: str  # of its longest string or integer
    size: int  # of that value, which starts with `head` and ends with `tail`
    head: str
    tail: str

    @classmethod
    def of(cls, node: Node) -> "DocumentNode":
        """As it is now."""
        values = [(key, str(value)) for key, value in node.items() if type(value) in (str, int)]
        key, value = max(values, key=lambda item: len(item[1]), default=("", ""))
        labels = tuple(node.labels)
        return cls(node.element_id, labels, key, len(value), value[:_EDGE], value[-_EDGE:])


Nodes = Mapping[str, Sequence[DocumentNode | None]]  # by a query's source, for each document


def read(
    database: Database, query: str, reading: Reading, store: Callable[[Iterator[Document]], None]
) -> list[DocumentNode | None]:
    """Stream the query's documents into `store`, and give the node of each, if it has one.

    The transaction cannot write. If it is retried, `store` is called again.
    """

    def work(transaction: neo4j.ManagedTransaction) -> list[DocumentNode | None]:
        nodes: list[DocumentNode | None] = []
        seen: set[tuple[str, int]] = set()
        node: Node | None = None

        def records() -> Iterator[tuple[int, Any]]:
            nonlocal node
            for number, row in enumerate(transaction.run(query), 1):
                node, record = _record(row, reading)
                if node is None or "Kgt" not in node.labels:  # kgt's own words have a `text`
                    yield number, record

        def documents() -> Iterator[Document]:
            for document in from_records("The query", records(), reading, sparse=True):
                if node is not None:  # a pattern can match one node in several ways
                    if (mark := (node.element_id, hash(document.text))) in seen:
                        continue
                    seen.add(mark)
                nodes.append(None if node is None else DocumentNode.of(node))
                yield document

        store(documents())
        return nodes

    try:
        return database.stream(work)
    except InputError as error:
        if str(getattr(error.__cause__, "code", "")).endswith(("AccessMode", "StartFailed")):
            raise InputError("The query for documents writes. It may only read.") from error
        raise


def _record(row: neo4j.Record, reading: Reading) -> tuple[Node | None, dict[str, Any]]:
    """A row's node, and a record of that node's properties and the row's other columns."""
    nodes = [value for value in row if isinstance(value, Node)]
    if len(nodes) > 1 or any(isinstance(value, Relationship | Path) for value in row):
        raise InputError(f"The query returns several nodes, or relationships. {_SHAPES}")
    if not nodes and len(row) == 1:
        if isinstance(row[0], dict):
            return None, plain(row[0])
        if isinstance(row[0], str) and not reading.text_column:
            return None, {"text": row[0]}
    record = dict(nodes[0].items()) if nodes else {}
    for column, value in row.items():
        if not isinstance(value, Node):
            # Without AS, a column is named as it was written: d.title.
            name = column if column in reading.text_columns else re.sub(r"^\w+\.", "", column)
            record[name] = value
    if nodes and record.get(nested.find_key(tuple(record), COLUMNS["id"]) or "id") is None:
        record["id"] = nodes[0].element_id
    return next(iter(nodes), None), plain(dict(sorted(record.items())))
