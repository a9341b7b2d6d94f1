"""A backup: JSON Lines, each a kind and a value. `kgt restore` reads it."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, replace
from typing import Any

from kg_thesaurus.exports.options import ExportOptions
from kg_thesaurus.graph import owned, taxonomy
from kg_thesaurus.graph.fields import DECISION
from kg_thesaurus.graph.kept import KeptDocuments
from kg_thesaurus.graph.snapshot import Snapshot
from kg_thesaurus.relations.relation import renamed


def lines(source: Snapshot, _: ExportOptions) -> Iterator[str]:
    """The lines of a backup. It ends in a row `end`, so that a cut file is noticed."""
    encoder = json.JSONEncoder(
        ensure_ascii=False, check_circular=False, sort_keys=True, default=str
    )
    return (encoder.encode(row) + "\n" for row in _rows(source))


def _rows(source: Snapshot) -> Iterator[tuple[str, Any]]:
    database, name = source.database, source.header.name
    nodes = owned.Nodes(database, name, owned.WORD)
    with closing(KeptDocuments(database, source.header)) as kept:
        sources = kept.import_format2(source.header.sources)
        yield "thesaurus", vars(replace(source.header, sources=sources, ledger=kept.ledger.key))
        yield from _documents(kept)
    for word, items in source.lists(curated=False):
        edges = [item[:DECISION] for item in items]
        key = source.keys[word.word]
        yield "word", {**_own(nodes.stored[key]), "key": key, "edges": edges}
    yield from (("community", community) for community in source.communities())
    yield from (
        ("relation", [*r.words, *r.evidence]) for r in renamed(source.suggestions[0], source.keys)
    )
    for key, concept in sorted(taxonomy.read_concepts(database, name).items()):
        yield "concept", {"key": key, **concept._asdict()}
    decisions = database.read("internal/curation", prefix=nodes.prefix)
    decided = {key for row in decisions for key in (row["a"], row["b"])}
    decided.update(label.word for one in source.descriptions for label in one.labels)
    for key, node in sorted(nodes.stored.items()):
        if "retired" in node and (key in decided or "kgt_edit" in node):
            yield "retired", {**_own(node), "key": key}
    yield from (("decision", row) for row in decisions)
    for key, node in sorted(owned.Nodes(database, name, owned.NAME).live().items()):
        yield "name", {"key": key, **{field: node[field] for field in owned.NAME.properties}}
    yield from (("description", one.to_json()) for one in source.descriptions)
    yield "end", None


def _documents(kept: KeptDocuments) -> Iterator[tuple[str, Any]]:
    if not kept.ledger.key:
        return
    kept.check_whole()
    yield "ledger", kept.ledger.to_json()
    named = {batch.key for batch in kept.ledger.batches}
    documents = [d for _, d in sorted(kept.documents.items()) if not named.isdisjoint(d.batches)]
    for document, line in zip(documents, kept.lines(documents), strict=True):
        batches = sorted(named.intersection(document.batches))
        yield "document", {**asdict(document), "batches": batches, "record": line.decode()}


def _own(node: dict[str, Any]) -> dict[str, Any]:
    """A word's properties, less the user's and those that a restore works out."""
    derived = ("thesaurus", "kgt_name", "community", "definition")
    return {k: node[k] for k in owned.WORD.properties if k in node and k not in derived}
