"""Accepted and rejected pairs, with a journal for undo. No sync writes these."""

import json
from collections.abc import Sequence

import neo4j

from kg_thesaurus.errors import InputError, UsageError
from kg_thesaurus.graph import owned, queries, words
from kg_thesaurus.graph.connection import Database
from kg_thesaurus.graph.decisions import prevailing
from kg_thesaurus.graph.header import Header

Decision = tuple[str, str, str | None]  # two words, and accept, synonym, reject or None
_STORED = {
    "accept": ("ACCEPTED", None),
    "synonym": ("ACCEPTED", True),
    "reject": ("REJECTED", None),
    None: (None, None),
}


def decide(database: Database, header: Header, decisions: Sequence[Decision]) -> int:
    """All or none of the decisions are stored. Gives the number of pairs that changed."""
    given = list(dict.fromkeys(word for row in decisions for word in row[:2]))
    texts = dict(zip(given, words.require(database, header, given), strict=True))
    rows = database.read("internal/by_text", thesaurus=header.name, words=list(texts.values()))
    identities = {row["word"]: row["identity"] for row in rows}
    pairs: dict[tuple[str, ...], Decision] = {}
    for word, other, decision in decisions:
        a, b = identities[texts[word]], identities[texts[other]]
        if decision not in _STORED:
            raise UsageError(f"A decision is accept, synonym or reject, not '{decision}'.")
        if a == b:
            raise InputError(f"'{word}' and '{other}' are the same word.")
        if pairs.setdefault(tuple(sorted((a, b))), (a, b, decision))[2] != decision:
            raise InputError(f"There are two decisions for '{word}' and '{other}'. Keep one.")

    def work(transaction: neo4j.ManagedTransaction) -> int:
        before = apply(transaction, list(pairs.values()))
        if before:
            entry = {"prefix": _journal(header.name), "decisions": json.dumps(before)}
            transaction.run(queries.text("internal/journal_push"), entry).consume()
        return len(before)

    return database.transact(work)


def undo(database: Database, name: str) -> int:
    """Take back the last step, and return the number of pairs put back."""

    def work(transaction: neo4j.ManagedTransaction) -> int:
        entry = transaction.run(
            queries.text("internal/journal_pop"), prefix=_journal(name)
        ).single()
        if entry is None:
            raise InputError(f"There is no curation of '{name}' to undo.")
        return len(apply(transaction, json.loads(entry["decisions"])))

    return database.transact(work)


def apply(transaction: neo4j.ManagedTransaction, decisions: Sequence[Decision]) -> list[Decision]:
    """Store decisions on words given by identity. Gives the earlier state of those that changed."""
    pairs = [row[:2] for row in decisions]
    earlier = transaction.run(queries.text("internal/decided"), pairs=pairs)
    stored = prevailing(((a, b), type_, synonym) for a, b, type_, synonym in earlier)
    changed = [row for row in decisions if stored.get((row[0], row[1])) != row[2]]
    rows = [(a, b, *_STORED[decision]) for a, b, decision in changed]
    transaction.run(queries.text("internal/decide"), rows=rows).consume()
    return [(a, b, stored.get((a, b))) for a, b, _ in changed]


def _journal(name: str) -> str:
    return f"{name}/{owned.UNDO.name}/"
